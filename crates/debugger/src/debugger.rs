//! A run under the author's control: playing, stepping, seeking and intervening.

use std::sync::Arc;

use sandtable_compiler::Compiled;
use sandtable_model::{Problem, Project};
use sandtable_rehearsal::{Line, Rehearsal, Topic, World};
use sandtable_runtime::AgentId;
use sandtable_runtime::probe::FrameRef;

use crate::breakpoints::Armed;
use crate::intervention::Intervention;
use crate::lookout::{Goal, Lookout};
use crate::reel::Reel;
use crate::version::Version;
use crate::{
    Breakpoint, Chronicle, Forcing, Ghost, Halt, Moment, Setting, Setup, Stage, Step, Take,
};

/// A clone is a second run, which goes on as the first would.
#[derive(Clone)]
pub struct Debugger<W: World> {
    pub(crate) stage: Stage<W>,
    pub(crate) setup: Setup,
    pub(crate) first: Arc<Version<W>>,
    pub(crate) reel: Reel<W>,
    chronicle: Chronicle,
    ghost: Option<Ghost<W>>,
    breakpoints: Vec<Armed>,
    goal: Option<Goal>,
    halt: Option<Halt>,
    /// The run as it was at the halt, if that is inside a tick. The reel is then at that tick's end.
    inside: Option<Take<W>>,
    course: u64,
}

impl<W: World> Debugger<W> {
    pub fn start(
        stage: Stage<W>,
        project: &Project,
        compiled: Arc<Compiled>,
        setup: Setup,
    ) -> Result<Self, Vec<Problem>> {
        let first = Version::new(&stage, project, compiled, &setup)?;
        Ok(Self::with_interventions(stage, setup, first, Vec::new()))
    }

    pub(crate) fn with_interventions(
        stage: Stage<W>,
        setup: Setup,
        first: Arc<Version<W>>,
        interventions: Vec<(u64, Intervention<W>)>,
    ) -> Self {
        let (reel, mut lines) = Reel::new(Take::first(first.clone()), interventions);
        lines.extend(first.start.stops.iter().map(|it| Line {
            agent: it.agent.clone(),
            ..first.start.line(None, format!("cannot start: {}", it.fault), Topic::Error)
        }));
        let mut chronicle = Chronicle::default();
        chronicle.note(&reel.now, lines);
        let (ghost, breakpoints) = (None, Vec::new());
        Self {
            stage,
            setup,
            first,
            reel,
            chronicle,
            ghost,
            breakpoints,
            goal: None,
            halt: None,
            inside: None,
            course: 0,
        }
    }

    /// The run at the present moment.
    pub fn take(&self) -> &Take<W> {
        self.inside.as_ref().unwrap_or(&self.reel.now)
    }

    pub fn rehearsal(&self) -> &Rehearsal<W> {
        &self.take().rehearsal
    }

    /// The project that is running at the present moment.
    pub fn project(&self) -> &Project {
        &self.take().version.project
    }

    pub fn moment(&self) -> Moment {
        self.halt.as_ref().map_or(Moment::after(self.reel.now.tick()), |it| it.moment)
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// How many ticks had run before it began. Only a game's trace can begin later than the game did.
    pub fn first_tick(&self) -> u64 {
        self.first.start.runtime.ticks()
    }

    pub fn chronicle(&self) -> &Chronicle {
        &self.chronicle
    }

    pub fn ghost(&self) -> Option<&Ghost<W>> {
        self.ghost.as_ref()
    }

    pub fn dismiss_ghost(&mut self) {
        self.ghost = None;
    }

    /// Why it has stopped, if a step or a breakpoint stopped it.
    pub fn halt(&self) -> Option<&Halt> {
        self.halt.as_ref()
    }

    /// Grows whenever the run takes another course.
    pub fn course(&self) -> u64 {
        self.course
    }

    pub fn is_over(&self) -> bool {
        self.inside.is_none() && self.reel.now.rehearsal.is_over()
    }

    /// The world's inputs, each with the number of ticks before it.
    pub fn inputs(&self) -> impl DoubleEndedIterator<Item = (u64, &W::Input)> {
        self.reel.interventions.iter().filter_map(|(tick, it)| match it {
            Intervention::Input(input) => Some((*tick, input)),
            _ => None,
        })
    }

    /// Whether inputs of the author's are still to come.
    pub fn is_replaying(&self) -> bool {
        self.inputs().next_back().is_some_and(|(tick, _)| tick > self.reel.now.tick())
    }

    /// One that is unchanged keeps its hits.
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
    pub fn aim(&mut self, step: Step, agent: AgentId, frame: FrameRef) {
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
        let since = self.moment();
        if self.inside.take().is_some() {
            self.reel.wind_to(since.tick - 1);
        }
        let before = self.reel.now.rehearsal.runtime.look();
        let mut lookout = Lookout::new(self.goal.as_ref(), &mut self.breakpoints, since, before);
        let lines = self.reel.run_tick(&mut |beat| lookout.hear(beat));
        lookout.finish(&self.reel.now);
        (self.halt, self.inside) =
            lookout.found.map_or((None, None), |(halt, take)| (Some(halt), take));
        self.note_tick(lines);
        let ends_with_tick = self.goal.as_ref().is_some_and(|it| it.step == Step::Tick);
        let goes_on = self.halt.is_none() && !ends_with_tick && !self.is_over();
        self.goal.take_if(|_| !goes_on);
        goes_on
    }

    fn note_tick(&mut self, lines: Vec<Line>) {
        if self.reel.now.tick() > self.chronicle.last_tick() {
            self.chronicle.note(&self.reel.now, lines);
        }
        self.ghost.iter_mut().for_each(|it| it.keep_up(&self.reel.now.rehearsal));
    }

    /// Goes to the end of a tick, past any breakpoint. One that has not been run yet is run to.
    pub fn seek(&mut self, tick: u64) {
        (self.goal, self.halt, self.inside) = (None, None, None);
        self.reel.wind_to(tick.min(self.chronicle.last_tick()));
        self.note_tick(Vec::new());
        while self.reel.now.tick() < tick && !self.is_over() {
            let lines = self.reel.run_tick(&mut |_| ());
            self.note_tick(lines);
        }
    }

    /// To the end of the tick before.
    pub fn step_back(&mut self) {
        self.seek(self.moment().tick.saturating_sub(1));
    }

    /// It takes the place of whatever the author did later.
    pub fn input(&mut self, input: W::Input) {
        // An input is never refused.
        let _ = self.intervene(Intervention::Input(input), |_| false);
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
        new: Intervention<W>,
        stays: fn(&Intervention<W>) -> bool,
    ) -> Result<Vec<Line>, String> {
        let earlier = self.earlier_course();
        let lines = self.reel.now.undergo(&new)?;
        self.reel.branch(Some(new), stays);
        self.turn_from(earlier);
        self.chronicle.write(lines.clone());
        Ok(lines)
    }

    /// The reel as it is, if it has a future that a change would overwrite.
    pub(crate) fn earlier_course(&self) -> Option<Reel<W>> {
        (self.reel.now.tick() < self.chronicle.last_tick()).then(|| self.reel.clone())
    }

    /// Lets go of all that was known of the future.
    pub(crate) fn turn_from(&mut self, earlier: Option<Reel<W>>) {
        let now = &self.reel.now;
        if let Some(reel) = earlier {
            // A second try at one moment is still compared with the run before the first.
            let first = self.ghost.take().filter(|it| it.from >= now.tick());
            self.ghost = Some(Ghost::new(first.map_or(reel, |it| it.reel), now.tick()));
            self.breakpoints.iter_mut().for_each(|it| it.hits.retain(|it| it.tick <= now.tick()));
        }
        self.ghost.iter_mut().for_each(|it| it.keep_up(&now.rehearsal));
        self.chronicle.forget_after(now);
        (self.halt, self.inside, self.course) = (None, None, self.course + 1);
    }

    /// A new run that has only this one's inputs to the world.
    pub fn replay_in(&self, other: &mut Self) {
        let inputs =
            self.inputs().map(|(tick, it)| (tick, Intervention::Input(it.clone()))).collect();
        let Self { stage, setup, first, .. } = other;
        *other = Self::with_interventions(stage.clone(), setup.clone(), first.clone(), inputs);
    }
}
