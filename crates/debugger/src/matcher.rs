//! Finds the first event of a tick at which a step ends or a breakpoint is hit.
//!
//! The tick itself always runs whole. The author is shown a copy from that event, and going on
//! plays the tick again and looks only at later events, so stopping cannot change the run.

use sandtable_rehearsal::RunView;
use sandtable_runtime::probe::{FrameRef, RuntimeView, Signal, is_same};
use sandtable_runtime::{AgentId, Event, Status, Value};

use crate::breakpoints::Armed;
use crate::moment::Moment;
use crate::notes::NameKey;
use crate::run_state::TickEvent;
use crate::version::Version;
use crate::{Part, RunState, Trigger, shown};

#[derive(Clone, Debug, PartialEq)]
pub enum StepCommand {
    /// To the next node that the stack runs.
    Into,
    /// To the next node of the frame, or of a caller.
    Over,
    /// To the next node of a caller.
    Out,
    /// To the next condition or node.
    Condition,
    /// To the end of a tick.
    Tick,
    To(Part),
}

#[derive(Clone)]
pub(crate) struct Goal {
    pub step: StepCommand,
    pub agent: AgentId,
    pub frame: FrameRef,
}

/// Where a run has stopped, and why.
#[derive(Clone, Debug)]
pub struct Halt {
    pub moment: Moment,
    pub agent: AgentId,
    pub frame: Option<FrameRef>,
    pub part: Option<Part>,
    /// The position of the breakpoint that was hit, or `None` if a step has ended.
    pub breakpoint: Option<usize>,
    /// What happened, as the words that follow the agent's name.
    pub text: String,
}

pub(crate) struct BreakpointMatcher<'a> {
    goal: Option<&'a Goal>,
    breakpoints: &'a mut [Armed],
    /// The moment after which hits count.
    since: Moment,
    moment: Moment,
    /// For each breakpoint on a global, what each agent has now.
    watched: Vec<(usize, AgentId, Value)>,
    /// The first halt, with the run as it was then if that is inside the tick.
    pub found: Option<(Halt, Option<RunState>)>,
}

impl Goal {
    fn ends_at(&self, current: &TickEvent) -> bool {
        let Signal::Event(event) = current.signal else { return false };
        let is_on_stack = current.frame.lane == self.frame.lane;
        let compiled = &current.version.compiled;
        current.agent == self.agent
            && part_of(event).is_none_or(|site| compiled.origin_of(site).is_authored())
            && match (&self.step, event) {
                (StepCommand::To(part), _) => part_of(event).is_some_and(|it| part.is(it)),
                (StepCommand::Into | StepCommand::Condition, Event::Ran(..))
                | (StepCommand::Condition, Event::Tested(..)) => is_on_stack,
                (StepCommand::Over, Event::Ran(..)) => {
                    is_on_stack && current.frame.depth <= self.frame.depth
                }
                (StepCommand::Out, Event::Ran(..)) => {
                    is_on_stack && current.frame.depth < self.frame.depth
                }
                _ => false,
            }
    }

    /// Why the step can no longer end where it was meant to.
    fn lapse(&self, run: RuntimeView) -> Option<&'static str> {
        let needs_stack = !matches!(self.step, StepCommand::To(_));
        match run.agent(self.agent).map(|it| it.status()) {
            _ if self.step == StepCommand::Tick => None,
            None => Some("is gone"),
            Some(Status::Stopped) => Some("is stopped by an error"),
            Some(Status::Running)
                if needs_stack && run.standings(self.agent, self.frame.lane).next().is_none() =>
            {
                Some("has nothing more on this stack")
            }
            Some(Status::Running) => None,
            Some(_) => Some("has nothing more to run"),
        }
    }
}

fn part_of(event: Event<'_>) -> Option<sandtable_runtime::Site<'_>> {
    match event {
        Event::Ran(site, _) | Event::Tested(site, _) | Event::Followed(site, _) => Some(site),
        _ => None,
    }
}

impl<'a> BreakpointMatcher<'a> {
    /// A matcher for the next tick of `run`.
    pub fn new(
        goal: Option<&'a Goal>,
        breakpoints: &'a mut [Armed],
        since: Moment,
        run: RuntimeView,
    ) -> Self {
        let mut watched = Vec::new();
        for (index, armed) in breakpoints.iter().enumerate().filter(|it| it.1.breakpoint.is_enabled)
        {
            if let Trigger::Change(name) = &armed.breakpoint.on {
                watched
                    .extend(run.agents().filter_map(|it| Some((index, it.id(), it.global(name)?))));
            }
        }
        let moment = Moment { tick: run.tick() + 1, event: 0 };
        Self { goal, breakpoints, since, moment, watched, found: None }
    }

    pub fn is_looking(&self) -> bool {
        self.goal.is_some() || self.breakpoints.iter().any(|it| it.breakpoint.is_enabled)
    }

    pub fn check(&mut self, current: TickEvent) {
        self.moment.event = (self.moment.event + 1).min(u32::MAX - 1);
        if self.found.is_some() {
            return;
        }
        let mut changes = Vec::new();
        for (owner, name) in &current.notes.changed {
            changes.extend(self.changed_globals(current.seen.run, Some(*owner)));
            changes.extend(self.changed_local(&current, *name));
        }
        if self.moment <= self.since {
            return;
        }
        let (mut part, mut text) = (None, String::new());
        let mut hits = changes;
        if let Signal::Event(event) = current.signal {
            let is_it = |armed: &Armed| match (&armed.breakpoint.on, event) {
                (Trigger::Part(part), _) => part_of(event).is_some_and(|it| part.is(it)),
                (Trigger::Error, Event::Raised(_)) => true,
                // Any other has been raised before.
                (Trigger::Error, Event::Stopped(fault)) => fault.is_fatal(),
                _ => false,
            };
            let enabled =
                self.breakpoints.iter().enumerate().filter(|it| it.1.breakpoint.is_enabled);
            let on_event: Vec<usize> = enabled.filter(|it| is_it(it.1)).map(|it| it.0).collect();
            if !on_event.is_empty() || self.goal.is_some_and(|it| it.ends_at(&current)) {
                (part, text) = describe(event, current.version);
            }
            hits.extend(on_event.into_iter().map(|index| (index, current.agent, text.clone())));
        }
        let frame_of = |agent| (agent == current.agent).then_some(current.frame);
        let at_breakpoint = self.first_to_stop(hits, frame_of, current.seen, current.version);
        let at_goal = || {
            self.goal.filter(|it| it.ends_at(&current))?;
            let (moment, frame) = (self.moment, Some(current.frame));
            Some(Halt { moment, agent: current.agent, frame, part: None, breakpoint: None, text })
        };
        self.found =
            at_breakpoint.or_else(at_goal).map(|it| (Halt { part, ..it }, Some(current.freeze())));
    }

    /// Looks at what the world has done, once the tick is over.
    pub fn finish(&mut self, state: &RunState) {
        if self.found.is_some() {
            return;
        }
        let seen = state.rehearsal.run_view();
        self.moment = Moment::after(state.tick());
        let changes = self.changed_globals(seen.run, None);
        let at_breakpoint = self.first_to_stop(changes, |_| None, &seen, &state.version);
        let lapsed = || {
            let (goal, moment) = (self.goal?, self.moment);
            let text = goal.lapse(seen.run)?.to_owned();
            Some(Halt {
                moment,
                agent: goal.agent,
                frame: None,
                part: None,
                breakpoint: None,
                text,
            })
        };
        self.found = at_breakpoint.or_else(lapsed).map(|it| (it, None));
    }

    /// Every breakpoint counts its hit, and the first that is due stops the run.
    fn first_to_stop(
        &mut self,
        hits: Vec<(usize, AgentId, String)>,
        frame_of: impl Fn(AgentId) -> Option<FrameRef>,
        seen: &RunView,
        version: &Version,
    ) -> Option<Halt> {
        let moment = self.moment;
        let halts = hits.into_iter().filter_map(|(index, agent, text)| {
            let frame = frame_of(agent);
            let text = match self.breakpoints[index].hit(moment, (agent, frame), seen, version) {
                Ok(is_due) => Some(text).filter(|_| is_due)?,
                Err(mistake) => {
                    format!("{text}, and the breakpoint's condition is wrong: {mistake}")
                }
            };
            Some(Halt { moment, agent, frame, part: None, breakpoint: Some(index), text })
        });
        halts.collect::<Vec<_>>().into_iter().next()
    }

    fn changed_globals(
        &mut self,
        run: RuntimeView,
        owner: Option<AgentId>,
    ) -> Vec<(usize, AgentId, String)> {
        let watched = self.watched.iter_mut().filter(|it| owner.is_none_or(|owner| owner == it.1));
        let change = |(index, agent, last): &mut (usize, AgentId, Value)| {
            let Trigger::Change(name) = &self.breakpoints[*index].breakpoint.on else {
                return None;
            };
            let now = run.agent(*agent)?.global(name).filter(|it| !is_same(it, last))?;
            let text =
                format!("has `{name}` changed from {} to {}", shown(run, last), shown(run, &now));
            *last = now;
            Some((*index, *agent, text))
        };
        watched.filter_map(change).collect()
    }

    fn changed_local(&self, current: &TickEvent, key: NameKey) -> Vec<(usize, AgentId, String)> {
        let is_it = |(_, it): &(usize, &Armed)| {
            it.breakpoint.is_enabled
                && matches!(&it.breakpoint.on, Trigger::Change(it) if key == it.as_str().into())
        };
        let (run, FrameRef { lane, depth }) = (current.seen.run, current.frame);
        let change = |(index, _)| {
            let frame = run.agent(current.agent)?.stacks().nth(lane)?.nth(depth)?;
            let (name, now) = frame.variables().find(|it| key == it.0.into())?;
            Some((index, current.agent, format!("has `{name}` changed to {}", shown(run, &now))))
        };
        self.breakpoints.iter().enumerate().filter(is_it).filter_map(change).collect()
    }
}

fn describe(event: Event, version: &Version) -> (Option<Part>, String) {
    let label = |site| Part::from(site).label(version.compiled.whole(&version.project));
    let text = match event {
        Event::Ran(site, _) => format!("is about to run `{}`", label(site)),
        Event::Tested(site, holds) => format!("has found `{}` {holds}", label(site)),
        Event::Followed(site, _) => format!("follows the connector `{}`", label(site)),
        Event::Raised(fault) | Event::Stopped(fault) => {
            let part = fault.location().map(Part::from);
            return (part, format!("has met an error: {}", fault.message()));
        }
        _ => String::new(),
    };
    (part_of(event).map(Part::from), text)
}
