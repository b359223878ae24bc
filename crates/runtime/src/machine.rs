//! Runs agents through a tick. This file has the loop of passes; its parts have a file each.

mod builtins;
mod choices;
mod each;
mod events;
mod execute;
mod frames;
mod inbox;
mod messaging;
mod recover;
mod requests;
mod scan;
mod timers;
mod variables;

use std::collections::VecDeque;
use std::mem;

use events::Listening;
use inbox::Looks;
use recover::Recovery;
pub(crate) use requests::Change;
use requests::Request;
use scan::{Fork, Scan};

use crate::code::{Code, Mode, Slot};
use crate::evaluate::Iteration;
use crate::probe::{FrameRef, RuntimeView, Signal};
use crate::shortcuts::{Handover, Runner, Shortcuts};
use crate::stack::{Frame, Stack};
use crate::state::State;
use crate::{AgentId, Event, Fault, Host, Program, Status, Tracer, Value};

/// How many of its last passes are kept, to name the loop that spent an agent's budget.
const TRAIL_PASSES: u32 = 64;
/// The budget of conditions for a tick, as a multiple of the budget of passes.
const TESTS_PER_PASS: u64 = 100;

/// Buffers that are kept between ticks only for their capacity.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    arguments: Vec<Value>,
    /// The old value of each variable that the search has bound.
    undo: Vec<(Slot, Value)>,
    path: Vec<Fork>,
    /// The connectors of each choice on the path, with their ranks, in the order in which they are tried.
    ranked: Vec<(f64, u32)>,
    listening: Listening,
    requests: VecDeque<Request>,
    trail: Vec<u32>,
}

pub(crate) struct Machine<'a, H, T> {
    code: &'a Code,
    /// The program's shortcuts, which a traced tick does without.
    shortcuts: Option<&'a Shortcuts>,
    state: &'a mut State,
    scratch: &'a mut Scratch,
    host: &'a mut H,
    tracer: &'a mut T,
    agent: AgentId,
    seat: usize,
    /// Which of the agent's stacks is running. It is held here, and the agent has an empty one meanwhile.
    lane: usize,
    stack: Stack,
    /// The frame whose variables expressions see.
    frame: usize,
    /// The source of the expression that is being traced.
    text: &'a str,
    /// How many ticks this turn of the agent stands for.
    gap: u32,
    passes_left: u32,
    tests_left: u64,
    /// How many always blocks of aborted frames are running, one inside the other.
    cleanups: u32,
    recovery: Option<(Recovery, usize)>,
    runners_fault: Option<Fault>,
    /// Present while a search is under way.
    looks: Option<Looks>,
    iteration: Iteration,
}

impl<'a, H: Host, T: Tracer> Machine<'a, H, T> {
    pub fn new(
        program: &'a Program,
        state: &'a mut State,
        scratch: &'a mut Scratch,
        host: &'a mut H,
        tracer: &'a mut T,
    ) -> Self {
        let code = program.code();
        Self {
            code,
            shortcuts: match T::IS_ON {
                true => None,
                false => program.derived.shortcuts.get_or_init(|| Shortcuts::of(code)).as_ref(),
            },
            state,
            scratch,
            host,
            tracer,
            agent: AgentId(0),
            seat: 0,
            lane: 0,
            stack: Stack::default(),
            frame: 0,
            text: "",
            gap: 1,
            passes_left: 0,
            tests_left: 0,
            cleanups: 0,
            recovery: None,
            runners_fault: None,
            looks: None,
            iteration: Iteration::default(),
        }
    }

    pub fn run_agents(&mut self, seats: &[u32]) {
        let (code, shortcuts) = (self.code, self.shortcuts.filter(|_| !T::IS_ON));
        for seat in seats.iter().map(|it| *it as usize) {
            let Some(gap) = self.state.take_turn(code, seat) else { continue };
            if !code.events.is_empty() {
                self.expire_events(seat, gap);
            }
            let agent = &mut self.state.agents[seat];
            if agent.status != Status::Running || agent.is_destroyed {
                continue;
            }
            let Some(shortcuts) = shortcuts.filter(|_| agent.stack_count() == 1) else {
                self.run_agent(seat, gap, 0, Handover::Nowhere);
                continue;
            };
            let globals = &self.state.numbers[seat * code.globals.numbers.len()..];
            let (host, fault) = (&mut *self.host, &mut self.runners_fault);
            let mut runner =
                Runner { code, shortcuts, host, agent: agent.id, globals, tests: 0, fault };
            if let Some(handover) = runner.first_pass(agent, gap) {
                let tests = runner.tests;
                self.run_agent(seat, gap, tests, handover);
            }
        }
    }

    /// Gives an agent a turn between two ticks.
    pub fn run_out_of_turn(&mut self, seat: usize) {
        let gap = self.state.bring_turn_forward(seat);
        // An event that has waited for this turn lasts through it.
        self.expire_events(seat, gap.max(1));
        if self.state.agents[seat].status == Status::Running {
            self.run_agent(seat, gap, 0, Handover::Nowhere);
        }
    }

    /// Changes an agent's stacks between two ticks.
    pub fn change_for_the_game(&mut self, seat: usize, change: Change) {
        (self.gap, self.iteration.items_spent) = (0, 0);
        self.fill_budgets();
        self.load(seat, 0);
        self.request(seat, change);
        self.serve_requests();
        self.store();
        if let Some(extras) = &mut self.state.agents[seat].extras {
            extras.remove_ended_stacks();
        }
    }

    /// A runner of the shortcuts, with the running stack.
    #[inline(always)]
    fn runner(&mut self) -> Option<(Runner<'_, H>, &mut Stack)> {
        let (code, shortcuts) = (self.code, self.shortcuts.filter(|_| !T::IS_ON)?);
        let globals = &self.state.numbers[self.seat * code.globals.numbers.len()..];
        let (host, fault) = (&mut *self.host, &mut self.runners_fault);
        let runner = Runner { code, shortcuts, host, agent: self.agent, globals, tests: 0, fault };
        Some((runner, &mut self.stack))
    }

    #[inline(never)]
    fn run_agent(&mut self, seat: usize, gap: u32, tests: u64, mut handover: Handover) {
        (self.gap, self.iteration.items_spent) = (gap, 0);
        self.fill_budgets();
        self.tests_left -= tests;
        let mut lane = 0;
        while lane < self.state.agents[seat].stack_count() {
            self.load(seat, lane);
            let (again, begun) = match mem::replace(&mut handover, Handover::Nowhere) {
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

    #[inline]
    fn fill_budgets(&mut self) {
        self.passes_left = self.code.rules.passes_per_tick;
        self.tests_left = u64::from(self.passes_left) * TESTS_PER_PASS;
        self.scratch.trail.clear();
    }

    #[inline]
    fn load(&mut self, seat: usize, lane: usize) {
        let agent = &mut self.state.agents[seat];
        (self.agent, self.seat, self.lane) = (agent.id, seat, lane);
        mem::swap(&mut self.stack, agent.stack_mut(lane));
    }

    #[inline]
    fn store(&mut self) {
        if !self.code.timed_nodes.is_empty() {
            self.stack.settle_timers(self.state.tick);
        }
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
    fn run_passes(
        &mut self,
        bottom: usize,
        mut again: bool,
        mut begun: Handover,
    ) -> Result<(), Fault> {
        let mut interruption = None;
        while self.stack.frames.len() > bottom {
            self.spend_pass()?;
            let stop = match mem::replace(&mut begun, Handover::Nowhere) {
                Handover::Scanning(stop) => Some(stop),
                begun => {
                    again |= match (begun, interruption.take()) {
                        (Handover::Failed, _) => self.raise_the_runners()?,
                        (_, Some(interruption)) => self.start_handler(interruption)?,
                        (_, None) => self.execute()?,
                    };
                    self.settle()?;
                    if self.stack.frames.len() <= bottom {
                        break;
                    }
                    None
                }
            };
            match self.scan(stop)? {
                Scan::Interrupted(found) => (interruption, again) = (Some(found), true),
                Scan::Moved(mode) => again |= mode == Mode::UntilBlocked,
                Scan::Stayed => {}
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
        self.scratch.arguments.clear();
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

    /// The running stack goes back to its agent meanwhile, so that the probe sees the whole run.
    #[inline(always)]
    fn signal(&mut self, signal: Signal) {
        if T::IS_PROBE {
            mem::swap(&mut self.stack, self.state.agents[self.seat].stack_mut(self.lane));
            let run = RuntimeView { code: self.code, state: self.state };
            self.tracer.signal(
                self.agent,
                signal,
                run,
                FrameRef { lane: self.lane, depth: self.frame },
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
