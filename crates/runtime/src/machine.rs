//! Runs agents through a tick. This file has the loop of passes; its parts have a file each.

mod builtins;
mod choices;
mod each;
mod engine;
mod events;
mod execute;
mod first_pass;
mod frames;
mod inbox;
mod interpret;
mod messaging;
mod readings;
mod recover;
mod requests;
mod search;
mod timers;
mod turns;
mod variables;

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

use events::Listening;
use first_pass::Handover;
use inbox::Looks;
use recover::Recovery;
pub(crate) use requests::Change;
use requests::Request;
use search::{Fork, Scan, Way};

use crate::agent::Extras;
use crate::bytecode::{Address, ChartCode, Detail, Registers, SCAN, TIME};
use crate::code::{Code, Mode, Slot};
use crate::probe::{FrameRef, RuntimeView, Signal};
use crate::stack::{Frame, Stack};
use crate::state::State;
use crate::{AgentId, Event, Fault, Host, Program, Status, Tracer, Value};

/// How many of its last passes are kept, to name the loop that spent an agent's budget.
const TRAIL_PASSES: u32 = 64;
/// The budget of conditions for a tick, as a multiple of the budget of passes.
const TESTS_PER_PASS: i64 = 100;

/// What the machine keeps between ticks, only so that it need not make it again.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    scratch: Scratch,
    /// The registers, with the code whose constants they have.
    registers: Option<(Arc<ChartCode>, Registers)>,
}

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Debug, Default)]
struct Scratch {
    /// The old value of each variable that the search has bound.
    undo: Vec<(Slot, Value)>,
    path: Vec<Fork>,
    /// The connectors of each choice on the path, with their ranks, in the order in which they are tried.
    ranked: Vec<(f64, u32)>,
    listening: Listening,
    requests: VecDeque<Request>,
    trail: Vec<u32>,
    /// What agents needed only while they had a message.
    #[expect(clippy::vec_box, reason = "it is the boxes that are used again")]
    spare_extras: Vec<Box<Extras>>,
}

/// Where the running stack's code is at work.
#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    /// The frame whose variables expressions see.
    frame: usize,
    /// The frame at which a scan begins.
    floor: usize,
    /// Where the words of the agent's globals begin, and those of the frame's locals while code runs.
    globals: usize,
    locals: u32,
    /// The address of the instruction that is being carried out. Only a probe needs it.
    at: Address,
    tests_left: i64,
}

pub(crate) struct Machine<'a, H, T> {
    code: &'a Code,
    lowered: &'a ChartCode,
    /// The interpreter takes them while it runs.
    registers: Option<&'a mut Registers>,
    state: &'a mut State,
    scratch: &'a mut Scratch,
    host: &'a mut H,
    tracer: &'a mut T,
    agent: AgentId,
    seat: usize,
    /// Which of the agent's stacks is running. It is held here, and the agent has an empty one meanwhile.
    lane: usize,
    stack: Stack,
    cursor: Cursor,
    /// How many ticks this turn of the agent stands for.
    gap: u32,
    tick_seconds: f64,
    passes_left: u32,
    test_budget: i64,
    /// The part of the tests left which is out of reach while the path is as long as it may be.
    tests_withheld: i64,
    items_spent: u32,
    /// How many always blocks of aborted frames are running, one inside the other.
    cleanups: u32,
    recovery: Option<(Recovery, usize)>,
    /// Present while a search is under way.
    looks: Option<Looks>,
    /// Whether that search has done more than work on registers and call the host.
    has_searched: bool,
    found: Option<Way>,
    /// The error at which a first pass has handed the turn over.
    raised: Option<Fault>,
    /// How many frames a scan can search without spending the budget of conditions, if none holds.
    most_plain_frames: usize,
    /// Whether the host has generated source for this very code.
    has_source: bool,
}

impl<'a, H: Host, T: Tracer> Machine<'a, H, T> {
    /// Whether the tracer is told of every try, so that none may be passed over.
    const SEES_TRIES: bool = T::SEES_OPERANDS || T::IS_PROBE;

    pub fn new(
        program: &'a Program,
        state: &'a mut State,
        Workspace { scratch, registers }: &'a mut Workspace,
        host: &'a mut H,
        tracer: &'a mut T,
    ) -> Self {
        let detail = match Self::SEES_TRIES {
            false => Detail::Deeds,
            true if T::SEES_OPERANDS || tracer.probes_any_operands() => Detail::Operands,
            true if tracer.probes_tries() => Detail::Tries,
            true => Detail::Tests,
        };
        let (code, lowered) = (program.code(), program.lowered(detail));
        registers.take_if(|(of, _)| !Arc::ptr_eq(of, lowered));
        let (_, registers) =
            registers.get_or_insert_with(|| (lowered.clone(), lowered.registers.clone()));
        registers.words[TIME as usize] =
            state.tick.saturating_sub(1) as f64 / f64::from(code.rules.ticks_per_second);
        let test_budget = i64::from(code.rules.passes_per_tick) * TESTS_PER_PASS;
        Self {
            code,
            lowered,
            registers: Some(registers),
            state,
            scratch,
            host,
            tracer,
            agent: AgentId(0),
            seat: 0,
            lane: 0,
            stack: Stack::default(),
            cursor: Cursor::default(),
            gap: 1,
            tick_seconds: code.rules.seconds_in(1),
            passes_left: 0,
            test_budget,
            tests_withheld: 0,
            items_spent: 0,
            cleanups: 0,
            recovery: None,
            looks: None,
            has_searched: false,
            found: None,
            raised: None,
            most_plain_frames: test_budget as usize / lowered.most_exits.max(1),
            has_source: H::generated_for().is_some_and(|it| it == lowered.fingerprint()),
        }
    }

    /// Gives an agent a turn between two ticks.
    pub fn run_out_of_turn(&mut self, seat: usize) {
        let gap = self.state.bring_turn_forward(seat);
        // An event that has waited for this turn lasts through it.
        self.expire_events(seat, gap.max(1));
        if self.state.agents[seat].status == Status::Running {
            self.run_agent(seat, gap, Handover::Nowhere);
        } else {
            self.replay_effects(seat);
        }
    }

    /// Changes an agent's stacks between two ticks.
    pub fn change_for_the_game(&mut self, seat: usize, change: Change) {
        (self.gap, self.items_spent) = (0, 0);
        self.fill_budgets();
        self.load(seat, 0);
        self.request(seat, change);
        self.serve_requests();
        self.store();
        if let Some(extras) = &mut self.state.agents[seat].extras {
            extras.remove_ended_stacks();
        }
    }

    #[inline]
    fn fill_budgets(&mut self) {
        self.passes_left = self.code.rules.passes_per_tick;
        self.cursor.tests_left = self.test_budget;
        self.scratch.trail.clear();
    }

    #[inline(always)]
    fn load(&mut self, seat: usize, lane: usize) {
        let agent = &mut self.state.agents[seat];
        (self.agent, self.seat, self.lane) = (agent.id, seat, lane);
        self.cursor.globals = seat * self.code.globals.numbers.len();
        mem::swap(&mut self.stack, agent.stack_mut(lane));
    }

    #[inline(always)]
    fn store(&mut self) {
        if !self.code.timed_nodes.is_empty() {
            self.stack.settle_timers(self.state.tick);
        }
        self.stack.plan_sleep(self.lowered, self.state.tick);
        let agent = &mut self.state.agents[self.seat];
        let has_ended = self.stack.frames.is_empty();
        mem::swap(&mut self.stack, agent.stack_mut(self.lane));
        if has_ended
            && agent.status == Status::Running
            && agent.stacks().all(|stack| stack.frames.is_empty())
        {
            agent.status = Status::Finished;
        }
    }

    /// Repeats passes until the stack yields, or has no more than `bottom` frames. An error stops the agent.
    #[inline(always)]
    fn run_passes(
        &mut self,
        bottom: usize,
        mut again: bool,
        mut begun: Option<Address>,
    ) -> Result<(), Fault> {
        let mut interruption = None;
        'passes: while self.stack.frames.len() > bottom {
            self.spend_pass()?;
            let mut start = if interruption.is_some() {
                None
            } else {
                begun.take().or_else(|| self.begin_plain_pass())
            };
            if start.is_none() {
                again |= match interruption.take() {
                    Some(interruption) => self.start_handler(interruption)?,
                    None => self.execute()?,
                };
            }
            loop {
                if start.is_none() {
                    self.settle()?;
                    if self.stack.frames.len() <= bottom {
                        break 'passes;
                    }
                }
                match self.scan(start.take().unwrap_or(SCAN))? {
                    Scan::NotBegun => continue,
                    Scan::Interrupted(found) => (interruption, again) = (Some(found), true),
                    Scan::Moved(mode) => again |= mode == Mode::UntilBlocked,
                    Scan::Stayed => {}
                }
                break;
            }
            // A request could take away the frame that the handler is about to be pushed for.
            if interruption.is_none() {
                self.settle()?;
            }
            let is_hurried = self.stack.mode() == Mode::OneTick
                && self.stack.frames.last().is_some_and(Frame::has_work);
            if !mem::take(&mut again) && !is_hurried {
                break;
            }
        }
        Ok(())
    }

    /// Carries out what expressions have asked for, now that none is being evaluated.
    #[inline]
    fn settle(&mut self) -> Result<(), Fault> {
        if let Some((recovery, frame)) = self.recovery.take() {
            self.recover(recovery, frame)?;
        }
        if !self.scratch.requests.is_empty() && self.cleanups == 0 {
            self.serve_requests();
        }
        Ok(())
    }

    #[inline]
    fn spend_pass(&mut self) -> Result<(), Fault> {
        if self.passes_left <= TRAIL_PASSES {
            self.watch_for_loop()?;
        }
        self.passes_left -= 1;
        Ok(())
    }

    #[cold]
    fn watch_for_loop(&mut self) -> Result<(), Fault> {
        let node = self.top().node;
        if !self.scratch.trail.contains(&node) {
            self.scratch.trail.push(node);
        }
        if self.passes_left > 0 {
            return Ok(());
        }
        let name = |node: &u32| {
            format!("{}: {}", self.code.site(*node).behavior, self.code.node(*node).label)
        };
        let round = name_loop(self.scratch.trail.iter().map(name));
        let passes = self.code.rules.passes_per_tick;
        Err(Fault::fatal(format!(
            "this loop ran {passes} passes in one tick without waiting: {round}"
        ))
        .at(self.code.site(node)))
    }

    /// Stops the agent: cancels its actions, innermost first, and empties its stacks.
    #[cold]
    fn halt(&mut self, fault: Fault) {
        let (seat, lane) = (self.seat, self.lane);
        self.state.agents[seat].status = Status::Stopped;
        self.state.stops += 1;
        self.drop_frames(0);
        self.store();
        for other in 0..self.state.agents[seat].stack_count() {
            self.load(seat, other);
            self.drop_frames(0);
            self.store();
        }
        self.load(seat, lane);
        (self.recovery, self.cleanups) = (None, 0);
        self.emit(|_| Event::Stopped(&fault));
        self.state.agents[seat].extras_mut().fault = Some(fault);
    }

    #[inline]
    fn top(&self) -> &Frame {
        &self.stack.frames[self.stack.frames.len() - 1]
    }

    #[inline(always)]
    fn emit<'e>(&mut self, event: impl FnOnce(&'e Code) -> Event<'e>)
    where
        'a: 'e,
    {
        if T::IS_ON {
            let event = event(self.code);
            self.tracer.event(self.agent, event);
            self.signal(Signal::Event(event));
        }
    }

    #[inline(always)]
    fn signal_binding(&mut self, owner: AgentId, name: &str, slot: Slot, old: &Value) {
        if T::IS_PROBE {
            let on_trial_in = self.looks.map(|_| self.lowered.spot(self.cursor.at));
            self.signal(Signal::Bound { owner, name, slot, old, on_trial_in });
        }
    }

    /// The running stack goes back to its agent meanwhile, so that the probe sees the whole run.
    #[inline(always)]
    fn signal(&mut self, signal: Signal) {
        if T::IS_PROBE && self.tracer.wants(signal) {
            mem::swap(&mut self.stack, self.state.agents[self.seat].stack_mut(self.lane));
            let run = RuntimeView { code: self.code, state: self.state };
            self.tracer.signal(
                self.agent,
                signal,
                run,
                FrameRef { lane: self.lane, depth: self.cursor.frame },
            );
            mem::swap(&mut self.stack, self.state.agents[self.seat].stack_mut(self.lane));
        }
    }
}

/// Each name once, in order, and the first again to close the loop.
fn name_loop(names: impl Iterator<Item = String>) -> String {
    const MOST_NAMES: usize = 12;
    let mut round: Vec<String> = Vec::new();
    for name in names {
        if !round.contains(&name) && round.len() < MOST_NAMES {
            round.push(name);
        }
    }
    round.extend(round.first().cloned());
    round.join(" > ")
}
