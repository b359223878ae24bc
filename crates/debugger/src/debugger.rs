//! A run under the author's control: playing, stepping, seeking and intervening.

use std::sync::Arc;

use sandtable_compiler::Compiled;
use sandtable_model::{Problem, Project};
use sandtable_rehearsal::{Input, Line, Rehearsal, Topic};
use sandtable_runtime::AgentId;
use sandtable_runtime::probe::FrameRef;

use crate::breakpoints::Armed;
use crate::intervention::Intervention;
use crate::matcher::{BreakpointMatcher, Goal};
use crate::timeline::Timeline;
use crate::version::Version;
use crate::{
    Breakpoint, Forcing, Ghost, Halt, Moment, RunLog, RunState, Setting, Setup, StepCommand,
    WorldFactory,
};

const SHOWN_AS_RECORDED: &str = "This run is shown as it was recorded, and cannot be changed. Reset it to play its scenario anew.";

/// A clone is a second run, which goes on as the first would.
#[derive(Clone)]
pub struct Debugger {
    pub(crate) factory: WorldFactory,
    pub(crate) setup: Setup,
    pub(crate) first: Arc<Version>,
    pub(crate) timeline: Timeline,
    log: RunLog,
    ghost: Option<Ghost>,
    breakpoints: Vec<Armed>,
    goal: Option<Goal>,
    halt: Option<Halt>,
    /// The run as it was at the halt, if that is inside a tick. The timeline is then at that tick's end.
    inside: Option<RunState>,
    course: u64,
    /// The last tick that an attached game has streamed whole.
    pub(crate) horizon: Option<u64>,
    /// The text of the recording whose history it shows, if it does not play the run anew.
    pub(crate) shown_recording: Option<Arc<str>>,
}

impl Debugger {
    pub fn start(
        factory: WorldFactory,
        project: &Project,
        compiled: Arc<Compiled>,
        setup: Setup,
    ) -> Result<Self, Vec<Problem>> {
        let first = Version::new(&factory, project, compiled, &setup)?;
        Ok(Self::with_interventions(factory, setup, first, Vec::new()))
    }

    pub(crate) fn with_interventions(
        factory: WorldFactory,
        setup: Setup,
        first: Arc<Version>,
        interventions: Vec<(u64, Intervention)>,
    ) -> Self {
        let (timeline, mut lines) = Timeline::new(RunState::first(first.clone()), interventions);
        lines.extend(first.start.stops.iter().map(|it| Line {
            agent: it.agent.clone(),
            ..first.start.line(None, format!("cannot start: {}", it.fault), Topic::Error)
        }));
        let mut log = RunLog::default();
        log.note(&timeline.now, lines);
        let (ghost, breakpoints) = (None, Vec::new());
        Self {
            factory,
            setup,
            first,
            timeline,
            log,
            ghost,
            breakpoints,
            goal: None,
            halt: None,
            inside: None,
            course: 0,
            horizon: None,
            shown_recording: None,
        }
    }

    /// The run at the present moment.
    pub fn state(&self) -> &RunState {
        self.inside.as_ref().unwrap_or(&self.timeline.now)
    }

    pub fn rehearsal(&self) -> &Rehearsal {
        &self.state().rehearsal
    }

    /// The project that is running at the present moment.
    pub fn project(&self) -> &Project {
        &self.state().version.project
    }

    pub fn moment(&self) -> Moment {
        self.halt.as_ref().map_or(Moment::after(self.timeline.now.tick()), |it| it.moment)
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// How many ticks had run before it began. Only a game's trace can begin later than the game did.
    pub fn first_tick(&self) -> u64 {
        self.first.start.runtime.ticks()
    }

    pub fn log(&self) -> &RunLog {
        &self.log
    }

    pub fn ghost(&self) -> Option<&Ghost> {
        self.ghost.as_ref()
    }

    pub fn dismiss_ghost(&mut self) {
        self.ghost = None;
    }

    /// Why it has stopped, if a step or a breakpoint stopped it.
    pub fn halt(&self) -> Option<&Halt> {
        self.halt.as_ref()
    }

    /// A count that grows whenever the run takes another course.
    pub fn course(&self) -> u64 {
        self.course
    }

    pub fn is_over(&self) -> bool {
        self.inside.is_none() && self.timeline.now.rehearsal.is_over()
    }

    /// Whether it plays a game that is still attached.
    pub fn is_live(&self) -> bool {
        self.horizon.is_some()
    }

    /// Whether it shows a recording's history, in which nothing can be changed.
    pub fn is_shown_as_recorded(&self) -> bool {
        self.shown_recording.is_some()
    }

    /// Whether it has played all that an attached game has streamed.
    pub fn is_waiting(&self) -> bool {
        self.inside.is_none() && self.horizon.is_some_and(|last| self.timeline.now.tick() >= last)
    }

    /// The world's inputs, each with the number of ticks before it.
    pub fn inputs(&self) -> impl DoubleEndedIterator<Item = (u64, &Input)> {
        self.timeline.interventions.iter().filter_map(|(tick, it)| match it {
            Intervention::Input(input) => Some((*tick, input)),
            _ => None,
        })
    }

    /// Whether inputs of the author's are still to come.
    pub fn is_replaying(&self) -> bool {
        self.timeline.now.rehearsal.has_test_inputs_to_come()
            || self.inputs().next_back().is_some_and(|(tick, _)| tick > self.timeline.now.tick())
    }

    /// Replaces the breakpoints. One that is unchanged keeps its hits.
    pub fn set_breakpoints(&mut self, breakpoints: &[Breakpoint]) {
        let mut old = std::mem::take(&mut self.breakpoints);
        let arm = |new: &Breakpoint| {
            let counts_alike = |Armed { breakpoint: it, .. }: &&mut Armed| {
                (&it.on, &it.who, &it.condition) == (&new.on, &new.who, &new.condition)
            };
            let hits = old.iter_mut().find(counts_alike).map(|it| std::mem::take(&mut it.hits));
            Armed { breakpoint: new.clone(), hits: hits.unwrap_or_default() }
        };
        self.breakpoints = breakpoints.iter().map(arm).collect();
    }

    /// How often a breakpoint has been hit up to now, since it was set.
    pub fn hits(&self, breakpoint: usize) -> usize {
        self.breakpoints.get(breakpoint).map_or(0, |it| it.hits.range(..=self.moment()).count())
    }

    /// Makes [`advance`](Self::advance) stop at the end of a step, which may take many ticks.
    pub fn aim(&mut self, step: StepCommand, agent: AgentId, frame: FrameRef) {
        self.goal = Some(Goal { step, agent, frame });
    }

    pub fn is_stepping(&self) -> bool {
        self.goal.is_some()
    }

    pub fn stop_stepping(&mut self) {
        self.goal = None;
    }

    /// Runs a tick, or the rest of one. Says whether it may go on: not after a step, a breakpoint or the end.
    pub fn advance(&mut self) -> bool {
        if self.is_over() {
            self.goal = None;
            return false;
        }
        if self.is_waiting() {
            return true;
        }
        let since = self.moment();
        if self.inside.take().is_some() {
            self.timeline.wind_to(since.tick - 1);
        }
        let before = self.timeline.now.rehearsal.runtime.look();
        let mut matcher =
            BreakpointMatcher::new(self.goal.as_ref(), &mut self.breakpoints, since, before);
        let lines = match matcher.is_looking() {
            true => self.timeline.run_tick(Some(&mut |current| matcher.check(current))),
            false => self.timeline.run_tick(None),
        };
        matcher.finish(&self.timeline.now);
        (self.halt, self.inside) =
            matcher.found.map_or((None, None), |(halt, state)| (Some(halt), state));
        self.note_tick(lines);
        let ends_with_tick = self.goal.as_ref().is_some_and(|it| it.step == StepCommand::Tick);
        let goes_on = self.halt.is_none() && !ends_with_tick && !self.is_over();
        self.goal.take_if(|_| !goes_on);
        goes_on
    }

    fn note_tick(&mut self, lines: Vec<Line>) {
        if self.timeline.now.tick() > self.log.last_tick() {
            self.log.note(&self.timeline.now, lines);
        }
        self.ghost.iter_mut().for_each(|it| it.keep_up(&self.timeline.now.rehearsal));
    }

    /// Goes to the end of a tick, past any breakpoint. One that has not been run yet is run to.
    pub fn seek(&mut self, tick: u64) {
        (self.goal, self.halt, self.inside) = (None, None, None);
        self.timeline.wind_to(tick.min(self.log.last_tick()));
        self.note_tick(Vec::new());
        while self.timeline.now.tick() < tick && !self.is_over() && !self.is_waiting() {
            let lines = self.timeline.run_tick(None);
            self.note_tick(lines);
        }
    }

    /// Goes back to the end of the tick before.
    pub fn step_back(&mut self) {
        self.seek(self.moment().tick.saturating_sub(1));
    }

    /// Gives the world an input, which takes the place of whatever the author did later.
    pub fn input(&mut self, input: impl Into<Input>) {
        // An input is never refused.
        let _ = self.intervene(Intervention::Input(input.into()), |_| false);
    }

    pub fn set(&mut self, setting: Setting) -> Result<(), String> {
        self.intervene(Intervention::Set(setting), |_| true).map(drop)
    }

    pub fn force(&mut self, forcing: Forcing) -> Result<(), String> {
        self.intervene(Intervention::Force(forcing), |_| true).map(drop)
    }

    /// Inside a tick, it comes when that tick has ended. `stays` says which later interventions still come.
    pub(crate) fn intervene(
        &mut self,
        new: Intervention,
        stays: fn(&Intervention) -> bool,
    ) -> Result<Vec<Line>, String> {
        if self.is_live() {
            return Err(
                "An attached game keeps its own values. Only edits of the charts reach it."
                    .to_owned(),
            );
        }
        if self.is_shown_as_recorded() {
            return Err(SHOWN_AS_RECORDED.to_owned());
        }
        let earlier = self.earlier_course();
        let lines = self.timeline.now.apply(&new)?;
        self.timeline.branch(Some(new), stays);
        self.turn_from(earlier);
        self.log.write(lines.clone());
        Ok(lines)
    }

    /// The timeline as it is, if it has a future that a change would overwrite.
    pub(crate) fn earlier_course(&self) -> Option<Timeline> {
        (self.timeline.now.tick() < self.log.last_tick()).then(|| self.timeline.clone())
    }

    /// Lets go of all that was known of the future.
    pub(crate) fn turn_from(&mut self, earlier: Option<Timeline>) {
        let now = &self.timeline.now;
        if let Some(timeline) = earlier {
            // A second try at one moment is still compared with the run before the first.
            let first = self.ghost.take().filter(|it| it.from >= now.tick());
            self.ghost = Some(Ghost::new(first.map_or(timeline, |it| it.timeline), now.tick()));
            self.breakpoints.iter_mut().for_each(|it| it.hits.retain(|it| it.tick <= now.tick()));
        }
        self.ghost.iter_mut().for_each(|it| it.keep_up(&now.rehearsal));
        self.log.forget_after(now);
        (self.halt, self.inside, self.course) = (None, None, self.course + 1);
    }

    /// This run with another as its ghost. Neither has begun.
    pub fn with_ghost(mut self, earlier: Self) -> Self {
        self.ghost.insert(Ghost::new(earlier.timeline, 0)).keep_up(&self.timeline.now.rehearsal);
        self
    }

    /// This run from its start, with the inputs that another run's world was given and nothing else.
    pub fn with_inputs_of(self, other: &Self) -> Self {
        let inputs = other.inputs().map(|(tick, input)| (tick, Intervention::Input(input.clone())));
        Self::with_interventions(self.factory, self.setup, self.first, inputs.collect())
    }
}
