//! Most turns are one pass, in which nothing happens but waiting or a plain move.
//!
//! So the first pass is made on the stack where it lies, and the rest of the machine takes over only if it must.

use std::collections::BTreeMap;

use super::Machine;
use super::engine::run;
use super::readings::Readings;
use super::search::next_search;
use crate::bytecode::{
    Address, ChartCode, END, Executor, Files, NodeCode, Op, Registers, SCAN, Spot, execute, row,
};
use crate::code::{Code, Mode};
use crate::engine::Outcome;
use crate::globals::Globals;
use crate::stack::{Frame, Origin, Phase, StackExtras};
use crate::timers::CooldownKey;
use crate::{AgentId, Fault, Host, Progress, Tracer, Value};

/// How far a turn has come when the machine takes it over.
#[derive(Clone, Copy)]
pub(super) enum Handover {
    Nowhere,
    /// The top frame's action has been polled, and has ended.
    Ended(Progress),
    /// The pass has come to this address, in the cursor's frame.
    At(Address),
}

/// A stack that is still its agent's. It borrows only what plain instructions need, and stops at any other.
struct InPlace<'a, 's, H> {
    program: &'a Code,
    lowered: &'a ChartCode,
    nodes: &'a [NodeCode],
    host: &'s mut H,
    agent: AgentId,
    globals: &'s mut [f64],
    locals: &'s mut [f64],
    frames: &'s [Frame],
    floor: usize,
    /// The frame under way, and those above it.
    rest: &'s [Frame],
    has_news: bool,
    /// What only some instructions read.
    seat: usize,
    gap: u32,
    extras: &'s Option<Box<StackExtras>>,
    run: &'s Unchanged<'s>,
    stop: Stop,
}

/// The parts of a run that no first pass changes.
struct Unchanged<'s> {
    seed: u64,
    now: u64,
    cooldowns: &'s BTreeMap<CooldownKey, u64>,
    /// Every agent's globals that are kept as values.
    values: &'s [Value],
}

#[derive(Clone, Copy)]
enum Stop {
    AtTheEnd,
    /// The top frame is to move to this node.
    Moving(u32),
    Before(Address),
}

impl<H: Host> InPlace<'_, '_, H> {
    /// Apart, so that the processor's registers are all the loop's.
    #[inline(never)]
    fn run(&mut self, has_source: bool, registers: &mut Registers, start: Address) -> Outcome<()> {
        // Otherwise the compiler copies every field before it begins, which takes as long as a short scan.
        let this = std::hint::black_box(self);
        run(this, (this.lowered, has_source), registers, start)
    }
}

impl<'a, H: Host> Executor<'a> for InPlace<'a, '_, H> {
    type Host = H;

    #[inline(always)]
    fn program(&self) -> &'a Code {
        self.program
    }

    #[inline(always)]
    fn host(&mut self) -> (&mut H, AgentId) {
        (self.host, self.agent)
    }

    #[inline(always)]
    fn load<const N: usize>(&self, is_global: bool, index: u32) -> [f64; N] {
        match is_global {
            true => row(self.globals, index as usize),
            false => row(self.locals, self.rest[0].numbers as usize + index as usize),
        }
    }

    #[inline(always)]
    fn store_word(&mut self, is_global: bool, index: u32, word: f64) {
        match is_global {
            true => self.globals[index as usize] = word,
            false => self.locals[self.rest[0].numbers as usize + index as usize] = word,
        }
    }

    #[inline(never)]
    fn carry_out(
        &mut self,
        op: &Op,
        at: Address,
        (words, values, kept): Files,
    ) -> Result<Option<Address>, Fault> {
        let (code, frame, extras, run) =
            (self.program, &self.rest[0], self.extras.as_deref(), self.run);
        match *op {
            Op::LoadValue { is_global: true, .. } | Op::Descriptor { .. } | Op::IsUnder { .. } => {
                let own = &run.values[self.seat * code.globals.values.len()..];
                return execute(
                    &mut Globals { code, numbers: self.globals, values: own },
                    op,
                    (words, values, kept),
                );
            }
            Op::LoadValue { index, to, .. } if let Some(extras) = extras => {
                values[to as usize] = extras.values[(frame.values + index) as usize].clone();
                return Ok(None);
            }
            Op::CoreNumber { function, arguments, to } => {
                let timers = extras.and_then(|it| it.timers(self.frames.len() - self.rest.len()));
                let Unchanged { seed, now, cooldowns, .. } = *run;
                let readings = Readings {
                    code,
                    seed,
                    now,
                    cooldowns,
                    agent: self.agent,
                    gap: self.gap,
                    frame,
                    timers,
                };
                if let Some(number) =
                    readings.number(function, arguments.map(|it| words[it as usize]))
                {
                    words[to as usize] = number;
                    return Ok(None);
                }
            }
            _ => {}
        }
        self.stop = Stop::Before(at);
        Ok(Some(END))
    }

    #[inline(always)]
    fn has_news(&self) -> bool {
        self.has_news
    }

    #[inline(always)]
    fn is_done(&self) -> bool {
        self.rest[0].done
    }

    #[inline(always)]
    fn take_plain_path(&mut self, node: u32) -> bool {
        let is_plain =
            matches!(self.rest, [Frame { mode: Mode::MultiTick, has_action: false, .. }]);
        if is_plain {
            self.stop = Stop::Moving(node);
        }
        is_plain
    }

    #[inline(always)]
    fn next_search(&mut self, target: Address) -> Address {
        next_search(target, (self.frames, self.floor), &mut self.rest, self.nodes)
    }
}

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    /// For an agent with one stack and no tracer. It gives nothing if the turn is over.
    #[inline(always)]
    pub(super) fn first_pass(&mut self, seat: usize, gap: u32) -> Option<Handover> {
        let (code, lowered, now) = (self.code, self.lowered, self.state.tick);
        let agent = &mut self.state.agents[seat];
        let (has_news, stack) = (agent.has_news(), &mut agent.main);
        if now < stack.sleep.until.into() && !has_news {
            return None;
        }
        let (Some(top), Some(registers)) = (stack.frames.last(), &mut self.registers) else {
            return Some(Handover::Nowhere);
        };
        // This pass does not count its tests, so it must not be able to spend their budget.
        if top.origin == Origin::Aside || stack.frames.len() > self.most_plain_frames {
            return Some(Handover::Nowhere);
        }
        let (index, floor, mut start, mut may_sleep) =
            (stack.frames.len() - 1, top.floor.into(), SCAN, true);
        if top.phase != Phase::Ran {
            let Some(pass) = stack.frames[index].begin_plain_pass(&lowered.nodes) else {
                return Some(Handover::Nowhere);
            };
            start = pass;
        } else if top.has_action {
            match stack.last_action() {
                Some(action) if action.is_the_hosts() => {
                    let seconds =
                        if gap == 1 { self.tick_seconds } else { code.rules.seconds_in(gap) };
                    match self.host.poll_after(agent.id, action.id, seconds) {
                        Progress::Running => may_sleep = false,
                        progress => return Some(Handover::Ended(progress)),
                    }
                }
                _ if stack.wait(index, now).is_none_or(|(waited, needed)| waited < needed) => {}
                _ => return Some(Handover::Nowhere),
            }
        }

        let mut in_place = InPlace {
            program: code,
            lowered,
            nodes: &lowered.nodes,
            host: self.host,
            agent: agent.id,
            has_news: has_news || stack.has_seen_a_message(),
            globals: &mut self.state.numbers[seat * code.globals.numbers.len()..],
            locals: &mut stack.numbers,
            frames: &stack.frames,
            floor,
            rest: &stack.frames[index..],
            seat,
            gap,
            extras: &stack.more,
            run: &Unchanged {
                seed: self.state.seed,
                now,
                cooldowns: &self.state.cooldowns,
                values: &self.state.values,
            },
            stop: Stop::AtTheEnd,
        };
        let outcome = in_place.run(self.has_source, registers, start);
        let InPlace { stop, rest, .. } = in_place;
        let at = match (outcome, stop) {
            (Ok(()), Stop::AtTheEnd) => {
                if may_sleep {
                    stack.plan_sleep(lowered, now);
                }
                return None;
            }
            (Ok(()), Stop::Moving(node)) => {
                (agent.visits, stack.sleep.until) = (agent.visits.wrapping_add(1), 0);
                stack.frames[index].move_to(node, agent.visits);
                return None;
            }
            (Ok(()), Stop::Before(at)) => at,
            (Err((fault, at)), _) => {
                self.raised = Some(fault);
                at
            }
        };
        (self.cursor.frame, self.cursor.locals) = (index + 1 - rest.len(), rest[0].numbers);
        // The machine counts the instruction's own test, if it carries that out.
        let searched = &stack.frames[floor.min(self.cursor.frame)..=self.cursor.frame];
        let is_a_step = start != SCAN && matches!(lowered.spot(at), Spot::Step(_));
        let spent = if is_a_step {
            0
        } else {
            tests_before(searched, lowered, at + u32::from(self.raised.is_some()))
        };
        self.cursor.tests_left = self.test_budget - spent;
        Some(Handover::At(at))
    }
}

/// How many conditions a scan has tested that has found none true before an address in its last frame.
fn tests_before(frames: &[Frame], lowered: &ChartCode, address: Address) -> i64 {
    let Some((last, below)) = frames.split_last() else { return 0 };
    let node = |frame: &Frame| &lowered.nodes[frame.node as usize];
    let own = lowered.code.get(node(last).search as usize..address as usize).unwrap_or_default();
    let below = below.iter().filter(|it| it.is_scanned()).map(|it| i64::from(node(it).tests));
    below.chain(own.iter().map(|it| it.tests.into())).sum()
}

impl Frame {
    /// If its node is due and has a plain pass, counts the node as run, and gives that pass.
    #[inline(always)]
    pub(super) fn begin_plain_pass(&mut self, nodes: &[NodeCode]) -> Option<Address> {
        let NodeCode { plain_pass, steps, .. } = nodes[self.node as usize];
        if plain_pass == END || self.phase != Phase::Entered || self.step > 0 || self.has_action {
            return None;
        }
        (self.phase, self.step) = (Phase::Ran, steps);
        Some(plain_pass)
    }
}
