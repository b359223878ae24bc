//! The scenario that is running in the window, under the debugger.

mod controls;
mod whereabouts;
mod working;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use controls::Control;
use sandtable_compiler::Compiled;
use sandtable_debugger::{Breakpoint, Debugger, Setup};
use sandtable_model::experiment::Experiment;
use sandtable_model::{Problem, Project, Scenario};
use sandtable_project::Session;
use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::{AgentId, AgentView};
use sandtable_sandbox::Sandbox;
use serde::{Deserialize, Serialize};
pub use whereabouts::chart_of;
use working::{Done, Work};

use crate::recordings::Ending;
use crate::worlds;

pub const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0, f64::INFINITY];

pub struct Run {
    /// The scenario's path.
    pub scenario: Option<String>,
    /// Which of its tests it runs as.
    pub test: Option<usize>,
    /// Or which combination of an experiment.
    pub trial: Option<Trial>,
    /// The text of a game's trace, which then runs in the scenario's place.
    pub trace: Option<Arc<str>>,
    /// Or why it cannot start.
    pub debugger: Result<Debugger<Sandbox>, String>,
    /// Grows with each new start.
    pub number: u64,
    pub selected: Option<AgentId>,
    pub is_playing: bool,
    pub speed: f64,
    pub seed: u64,
    pub marks: Marks,
    /// Why the project as it stands is not what runs.
    pub refusal: Option<String>,
    /// Whether it has been rewound to before an edit.
    pub is_before_an_edit: bool,
    /// Whether there are edits that only a new run would have.
    pub needs_reset: bool,
    /// The recording that is being played to its end, to fill the timeline.
    pub loading: Option<Ending>,
    /// For the window to act on.
    pub news: Vec<News>,
    /// How long a frame waits for work on the run.
    pub patience: Duration,
    work: Option<Work>,
    /// Held by the thread that works, so that dropped work never piles up.
    turn: Arc<Mutex<()>>,
    /// What the author has asked for while there was work.
    waiting: VecDeque<Control>,
    /// The project as it stood when last looked at, and its revision.
    known: (Project, u64),
    /// That project, with the trial's levels.
    played: (Project, Arc<Compiled>),
    is_edited: bool,
    /// Whether the author is going tick by tick, and so wants to see even the briefest call.
    is_close_up: bool,
    ticks_owed: f64,
}

/// What the author has set up to debug a project. It is kept outside the project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    pub breakpoints: Vec<Breakpoint>,
    pub watches: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Trial {
    /// Its path.
    pub experiment: String,
    pub combination: usize,
}

pub enum News {
    /// At a breakpoint or the end of a step.
    Halted,
    Done(String),
    Trouble(String),
}

impl Run {
    pub fn new(session: &Session, marks: Marks) -> Self {
        let mut run = Self {
            scenario: None,
            test: None,
            debugger: Err(String::new()),
            number: 0,
            selected: None,
            is_playing: false,
            speed: 1.0,
            seed: 1,
            marks,
            refusal: None,
            is_before_an_edit: false,
            needs_reset: false,
            loading: None,
            news: Vec::new(),
            patience: working::PATIENCE,
            work: None,
            turn: Arc::default(),
            waiting: VecDeque::new(),
            known: (session.compiled().whole(session.project()).clone(), session.revision()),
            trial: None,
            trace: None,
            played: (session.project().clone(), session.compiled().clone()),
            is_edited: false,
            is_close_up: false,
            ticks_owed: 0.0,
        };
        run.reset(session);
        run
    }

    pub fn load(&mut self, ending: Ending, debugger: Debugger<Sandbox>) {
        let Setup { scenario, test, seed, trace, .. } = debugger.setup().clone();
        (self.scenario, self.seed) =
            if trace.is_some() { (None, self.seed) } else { (Some(scenario), seed) };
        (self.test, self.trial, self.trace, self.selected) = (test, None, trace, None);
        self.waiting.clear();
        self.begin(Ok(debugger));
        self.loading = Some(ending);
    }

    /// A trial ends when its combination is no longer there.
    fn apply_trial(&mut self, session: &Session) {
        let varied = self.trial.as_ref().and_then(|Trial { experiment, combination }| {
            let experiment = session
                .project()
                .get::<Experiment>(experiment)
                .filter(|it| *combination < it.combinations())?;
            experiment.vary(session.project(), *combination)
        });
        self.trial.take_if(|_| varied.is_none());
        self.played = match varied {
            Some((project, scenario)) => {
                self.scenario = Some(scenario);
                (project.clone(), Arc::new(worlds::compile(&project)))
            }
            None => (session.project().clone(), session.compiled().clone()),
        };
    }

    fn reset(&mut self, session: &Session) {
        self.note_edits(session);
        self.apply_trial(session);
        let (project, compiled) = &self.played.clone();
        if self.trace.is_some() {
            let setup = Setup { trace: self.trace.clone(), ..Setup::default() };
            let started = Debugger::start(worlds::WORLD_FACTORY, project, compiled.clone(), setup);
            let refusal = |it: Vec<Problem>| format!("The trace cannot be played: {}", it[0].cause);
            return self.begin(started.map_err(refusal));
        }
        let chosen =
            project.all::<Scenario>().find(|(path, _)| Some(*path) == self.scenario.as_deref());
        self.test = self.test.filter(|index| chosen.is_some_and(|(_, it)| *index < it.tests.len()));
        let first = || project.named::<Scenario>(&project.manifest()?.first_scenario);
        let chosen = chosen.or_else(first).or_else(|| project.all::<Scenario>().next());
        self.scenario = chosen.map(|(path, _)| path.to_owned());
        let Some(scenario) = self.scenario.clone() else {
            let advice = "To run a behavior here, add a scenario with the + in the library.";
            return self.begin(Err(advice.to_owned()));
        };
        let setup = Setup { scenario, test: self.test, seed: self.seed, ..Setup::default() };
        let started = Debugger::start(worlds::WORLD_FACTORY, project, compiled.clone(), setup);
        self.begin(started.map_err(|problems| {
            format!("This scenario cannot start: {}. {}", problems[0].cause, problems[0].remedy)
        }));
    }

    fn begin(&mut self, debugger: Result<Debugger<Sandbox>, String>) {
        (self.debugger, self.number) = (debugger, self.number + 1);
        (self.is_playing, self.is_close_up, self.ticks_owed) = (false, false, 0.0);
        (self.refusal, self.needs_reset, self.is_edited, self.loading) = (None, false, false, None);
        (self.is_before_an_edit, self.work) = (false, None);
        self.arm();
        if self.agent().is_none() {
            let agents = self.rehearsal().into_iter().flat_map(|it| it.runtime.agents());
            self.selected = agents.map(AgentView::id).last();
        }
    }

    fn arm(&mut self) {
        self.debugger.iter_mut().for_each(|it| it.set_breakpoints(&self.marks.breakpoints));
    }

    /// Says whether there are new ones. Breakpoints follow what they were set on.
    fn note_edits(&mut self, session: &Session) -> bool {
        if self.known.1 == session.revision() {
            return false;
        }
        let whole = session.compiled().whole(session.project());
        let (before, _) = std::mem::replace(&mut self.known, (whole.clone(), session.revision()));
        self.marks.breakpoints.iter_mut().for_each(|it| it.follow(&before, whole));
        true
    }

    /// Takes up new edits, in their turn.
    pub fn keep_up(&mut self, session: &Session) {
        if self.known.1 != session.revision() {
            self.control(Control::KeepUp, session);
        }
    }

    /// A run that has not begun starts anew with the edits.
    fn follow_project(&mut self, session: &Session) {
        if !self.note_edits(session) {
            return;
        }
        if !self.has_begun() {
            return self.reset(session);
        }
        self.arm();
        self.is_edited = true;
        self.apply_trial(session);
        self.needs_reset =
            self.debugger.as_ref().is_ok_and(|it| it.began_otherwise(&self.played.0));
        self.take_up_edits();
    }

    /// Also done on running on after a rewind, so that what runs is what is drawn.
    fn take_up_edits(&mut self) {
        if self.is_edited {
            let (project, compiled) = self.played.clone();
            self.work_on(move |it| Done::Edited(it.edit(&project, &compiled)));
        }
    }

    fn compare_with_edits(&mut self) {
        let runs_otherwise =
            |it: &Debugger<Sandbox>| !it.is_running(&self.played.0, &self.played.1);
        self.is_before_an_edit = self.is_edited
            && self.refusal.is_none()
            && self.work.is_none()
            && self.debugger.as_ref().is_ok_and(runs_otherwise);
    }

    pub fn has_begun(&self) -> bool {
        let has_ticks =
            |it: &Debugger<Sandbox>| it.log().last_tick() > it.first_tick() || it.ghost().is_some();
        self.is_playing || self.loading.is_some() || self.debugger.as_ref().is_ok_and(has_ticks)
    }

    pub fn is_moving(&self) -> bool {
        self.is_playing || self.loading.is_some()
    }

    pub fn rehearsal(&self) -> Option<&Rehearsal<Sandbox>> {
        self.debugger.as_ref().ok().map(Debugger::rehearsal)
    }

    pub fn agent(&self) -> Option<AgentView<'_>> {
        self.rehearsal()?.runtime.agent(self.selected?)
    }

    /// What the selected agent has in mind, if it decides from cases.
    pub fn mind(&self) -> Option<sandtable_debugger::cases::Mind> {
        self.debugger.as_ref().ok()?.state().mind(self.selected?)
    }
}
