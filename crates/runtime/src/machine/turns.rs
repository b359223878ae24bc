//! Gives each agent its turn. Most turns are one pass in which nothing happens but waiting or a plain move.
//!
//! So the first pass is made on the stack where it lies, and the rest of the machine takes over only if it must.

use super::Machine;
use crate::bytecode::{Blame, ChartCode, Cursor, END, Exit, Interpreter, Op, SCAN};
use crate::code::Mode;
use crate::stack::{Frame, Origin, Phase, Stack};
use crate::{Fault, Host, Progress, Status, Tracer};

/// How far a turn has come when the machine takes it over.
pub(super) enum Handover {
    Nowhere,
    /// The top frame's action has been polled, and has ended.
    Ended(Progress),
    /// A step of the top frame's node has raised an error.
    Failed(Fault),
    Scanning(Exit),
}

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    pub fn run_agents(&mut self, seats: &[u32]) {
        let (code, now) = (self.code, self.state.tick);
        for seat in seats.iter().map(|it| *it as usize) {
            let Some(gap) = self.state.take_turn(code, seat) else { continue };
            if !code.events.is_empty() {
                self.expire_events(seat, gap);
            }
            let agent = &self.state.agents[seat];
            let sleeps = !Self::SEES_TRIES && now < agent.wakes_at.into() && !agent.has_news();
            if agent.status != Status::Running || agent.is_destroyed || sleeps {
                continue;
            }
            if let Some(handover) = self.first_pass(seat, gap) {
                self.run_agent(seat, gap, handover);
            }
        }
    }

    /// Gives nothing if the turn is over.
    #[inline(always)]
    fn first_pass(&mut self, seat: usize, gap: u32) -> Option<Handover> {
        let (code, lowered, now) = (self.code, self.lowered, self.state.tick);
        let agent = &mut self.state.agents[seat];
        let (has_news, is_alone) =
            (agent.has_news() || agent.main.has_seen_a_message(), agent.stack_count() == 1);
        let (stack, registers) = (&mut agent.main, self.registers.as_mut()?);
        let top = stack.frames.last().copied();
        let Some(top) =
            top.filter(|top| !Self::SEES_TRIES && is_alone && top.origin != Origin::Aside)
        else {
            return Some(Handover::Nowhere);
        };
        // This pass does not count its tests, so it must not be able to spend their budget.
        if stack.frames.len() as i64 * i64::from(lowered.most_tests) > self.test_budget {
            return Some(Handover::Nowhere);
        }
        let (frame, mut next, mut may_sleep) = (stack.frames.len() - 1, SCAN, true);
        match (top.phase, stack.top_action_mut().copied()) {
            (Phase::Ran, Some(action)) if action.is_the_hosts() => {
                let seconds = if gap == 1 { self.tick_seconds } else { code.rules.seconds_in(gap) };
                match self.host.poll_after(agent.id, action.id, seconds) {
                    Progress::Running => may_sleep = false,
                    progress => return Some(Handover::Ended(progress)),
                }
            }
            (Phase::Ran, _)
                if stack.wait(frame, now).is_none_or(|(waited, needed)| waited < needed) => {}
            // A tracer must hear of the node.
            (Phase::Entered, None)
                if !T::IS_ON && lowered.nodes[top.node as usize].plain_pass != END =>
            {
                next = lowered.nodes[top.node as usize].plain_pass;
                let top = &mut stack.frames[frame];
                (top.phase, top.step) = (Phase::Ran, code.node(top.node).steps.len() as u16);
            }
            _ => return Some(Handover::Nowhere),
        }

        let mut interpreter = Interpreter {
            program: code,
            code: &lowered.code,
            nodes: &lowered.nodes,
            words: &mut registers.words,
            values: &mut registers.values,
            agent: agent.id,
            globals: &mut self.state.numbers[seat * code.globals.numbers.len()..],
            locals: &mut stack.numbers,
            frames: &stack.frames,
            has_news,
            tells_of_actions: T::IS_ON,
            cursor: Cursor { next, frame, floor: top.floor.into(), tests_left: 0 },
        };
        let exit = interpreter.run::<false>(self.host);
        // Field by field, since reading two at once that were just written would stall the processor.
        let (next, searched) = (interpreter.cursor.next, interpreter.cursor.frame);

        let at = next.wrapping_sub(1);
        match exit {
            Exit::Ended => {
                if may_sleep {
                    agent.wakes_at =
                        waking_tick(stack, lowered, now).try_into().unwrap_or(u32::MAX);
                }
                None
            }
            Exit::Instruction
                if let Op::Take { node, is_plain: true, .. } = lowered.code[at as usize].op
                    && !T::IS_ON
                    && (searched, top.mode, top.has_action) == (frame, Mode::MultiTick, false) =>
            {
                (agent.visits, agent.wakes_at) = (agent.visits.wrapping_add(1), 0);
                stack.frames[frame].move_to(node, agent.visits);
                None
            }
            Exit::Failed(fault) if let Blame::Step(step) = lowered.blame(at) => {
                stack.frames[frame].step = step + 1;
                Some(Handover::Failed(fault))
            }
            exit => {
                let cursor =
                    Cursor { next, frame: searched, floor: top.floor.into(), tests_left: 0 };
                self.cursor = Cursor {
                    tests_left: self.test_budget - tests_until(stack, lowered, cursor),
                    ..cursor
                };
                Some(Handover::Scanning(exit))
            }
        }
    }

    #[inline(never)]
    pub(super) fn run_agent(&mut self, seat: usize, gap: u32, mut handover: Handover) {
        let tests_left = self.cursor.tests_left;
        (self.gap, self.items_spent) = (gap, 0);
        self.fill_budgets();
        if let Handover::Scanning(_) = handover {
            self.cursor.tests_left = tests_left;
        }
        let mut lane = 0;
        while lane < self.state.agents[seat].stack_count() {
            self.load(seat, lane);
            let (again, begun) = match std::mem::replace(&mut handover, Handover::Nowhere) {
                Handover::Nowhere => (self.poll(), Handover::Nowhere),
                Handover::Ended(progress) => (self.end_action(progress), Handover::Nowhere),
                begun => (false, begun),
            };
            if let Err(fault) = self.run_passes(0, again, begun) {
                self.halt(fault);
                self.serve_requests();
            }
            self.store();
            lane += 1;
        }
        if let Some(extras) = &mut self.state.agents[seat].extras {
            extras.remove_ended_stacks();
        }
    }
}

/// The tick before which a turn of a stack would do nothing, unless a message or an event came.
#[inline]
fn waking_tick(stack: &Stack, lowered: &ChartCode, now: u64) -> u64 {
    let Some(top) = stack.frames.last().filter(|top| !top.has_work()) else { return 0 };
    let mut ticks = u64::from(u32::MAX);
    for (index, frame) in
        stack.frames.iter().enumerate().skip(stack.floor()).filter(|it| it.1.is_scanned())
    {
        let quiet = lowered.nodes[frame.node as usize].quiet_ticks;
        if quiet == 0 || frame.done {
            return 0;
        }
        if quiet < u32::MAX {
            let spent = stack.timers(index).map_or(u64::MAX, |timers| timers.on_node.read(now));
            ticks = ticks.min(u64::from(quiet).saturating_sub(spent));
        }
    }
    match stack.wait(stack.frames.len() - 1, now) {
        Some((waited, needed)) => now + ticks.min(needed.saturating_sub(waited)),
        None if top.has_action => 0,
        None => now + ticks,
    }
}

/// How many conditions a scan has tested that has found none true before the cursor.
fn tests_until(
    stack: &Stack,
    lowered: &ChartCode,
    Cursor { next, frame, floor, .. }: Cursor,
) -> i64 {
    let node = |frame: &Frame| &lowered.nodes[frame.node as usize];
    let below = stack.frames[floor.min(frame)..frame].iter().filter(|it| it.is_scanned());
    let own = lowered
        .code
        .get(node(&stack.frames[frame]).search as usize..next as usize)
        .unwrap_or_default();
    below.map(|it| i64::from(node(it).tests)).sum::<i64>()
        + own.iter().filter(|it| it.begins_a_test).count() as i64
}
