//! The run in the window: what the author has chosen to run and to follow. A worker owns the run itself.

mod attachment;
mod choice;
mod controls;
mod frames;
mod pair;

use std::time::Duration;

pub use choice::{Choice, Trial};
pub use controls::Control;
pub use frames::chart_of;
pub use pair::RunPair;
use sandtable_debugger::{Breakpoint, Command, Debugger, Playback, Report, Worker};
use sandtable_model::Project;
use sandtable_project::Session;
use sandtable_rehearsal::{Line, Rehearsal};
use sandtable_runtime::{AgentId, AgentView};
use serde::{Deserialize, Serialize};

use crate::recordings::Ending;

pub const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0, f64::INFINITY];
/// A frame waits a little longer than a batch of ticks takes, so that it shows the ticks that it asked for.
const PATIENCE: Duration = Duration::from_millis(25);
const NOTICEABLE_WAIT: Duration = Duration::from_millis(300);
const MOST_RESTARTS_TOLD: usize = 5;

pub struct Run {
    pub choice: Choice,
    pub worker: Worker,
    /// Present while the editor listens for a game.
    pub attachment: Option<attachment::Attachment>,
    /// Why there is no run, if there is none.
    pub failure: String,
    /// A count that grows with each new start.
    pub number: u64,
    pub selected: Option<AgentId>,
    pub speed: f64,
    pub debug_setup: DebugSetup,
    /// Whether there are edits that only a new run would have.
    pub needs_reset: bool,
    /// How the recording ends that the run was opened from.
    ending: Option<Ending>,
    /// The project as it stood when last looked at, and its revision.
    known: (Project, u64),
    /// Whether the author is going tick by tick, and so wants to see even the briefest call.
    is_close_up: bool,
}

/// What the author has set up to debug a project. It is kept outside the project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DebugSetup {
    pub breakpoints: Vec<Breakpoint>,
    pub watches: Vec<String>,
}

/// What the window is to do about something that has happened in the run.
pub enum RunEvent {
    /// The run has stopped at a breakpoint or the end of a step.
    Halted,
    /// A game's run has taken the last one's place.
    Attached,
    Notice(String),
    Error(String),
}

impl Run {
    pub fn new(session: &Session, debug_setup: DebugSetup) -> Self {
        let mut run = Self {
            choice: Choice::default(),
            worker: Worker::new(PATIENCE),
            attachment: None,
            failure: String::new(),
            number: 0,
            selected: None,
            speed: 1.0,
            debug_setup,
            needs_reset: false,
            ending: None,
            known: (session.compiled().whole(session.project()).clone(), session.revision()),
            is_close_up: false,
        };
        run.reset(session);
        run
    }

    /// Plays a recording or a trace to its end.
    pub fn load(&mut self, ending: Ending, debugger: Debugger) {
        (self.choice, self.selected) = (self.choice.like(debugger.setup()), None);
        let mut playback = Playback::new(debugger);
        playback.loading_to = Some(ending.tick());
        self.begin(Ok(playback));
        self.ending = Some(ending);
    }

    fn reset(&mut self, session: &Session) {
        let started = self.start(session);
        self.begin(started.map(Playback::new));
    }

    fn start(&mut self, session: &Session) -> Result<Debugger, String> {
        self.note_edits(session);
        self.choice.start(session)
    }

    /// A run that the author has chosen takes the place of an attached game.
    fn begin(&mut self, started: Result<Playback, String>) {
        if self.is_live() {
            self.stop_listening();
        }
        self.show(started);
    }

    fn show(&mut self, started: Result<Playback, String>) {
        let mut playback = started.map_err(|failure| self.failure = failure).ok();
        playback
            .iter_mut()
            .for_each(|it| it.debugger.set_breakpoints(&self.debug_setup.breakpoints));
        self.worker.begin(playback);
        self.number += 1;
        (self.is_close_up, self.needs_reset, self.ending) = (false, false, None);
        if self.agent().is_none() {
            let agents = self.rehearsal().into_iter().flat_map(|it| it.runtime.agents());
            // Those that a flight recording leaves out are not running.
            self.selected = agents
                .max_by_key(|it| it.status() == sandtable_runtime::Status::Running)
                .map(AgentView::id);
        }
    }

    /// Says whether there are new edits. Breakpoints follow what they were set on.
    fn note_edits(&mut self, session: &Session) -> bool {
        if self.known.1 == session.revision() {
            return false;
        }
        let whole = session.compiled().whole(session.project());
        let (before, _) = std::mem::replace(&mut self.known, (whole.clone(), session.revision()));
        self.debug_setup.breakpoints.iter_mut().for_each(|it| it.follow(&before, whole));
        true
    }

    /// Carries new edits into the run. One that has not begun starts anew with them.
    pub fn keep_up(&mut self, session: &Session) {
        if !self.note_edits(session) || self.is_live() {
            return;
        }
        if !self.has_begun() {
            return self.reset(session);
        }
        let (project, compiled) = self.choice.project(session);
        self.needs_reset = self.debugger().is_some_and(|it| it.began_otherwise(&project));
        let breakpoints = self.debug_setup.breakpoints.clone();
        self.worker.send(Command::Edit(project, compiled, breakpoints));
    }

    /// Lets the run go on by so many seconds of real time. Says whether another frame is needed.
    pub fn advance(&mut self, seconds: f64) -> bool {
        self.worker.collect(Duration::ZERO);
        if self.is_live() && self.agent().is_none() {
            self.selected =
                self.rehearsal().and_then(|it| it.runtime.agents().next()).map(AgentView::id);
        }
        let is_active = self.is_moving() || self.is_working();
        if self.is_moving() {
            self.worker.send(Command::Advance { seconds, speed: self.speed });
        }
        is_active
    }

    pub fn take_events(&mut self) -> Vec<RunEvent> {
        self.worker.take_reports().into_iter().filter_map(|report| self.event_of(report)).collect()
    }

    fn event_of(&mut self, report: Report) -> Option<RunEvent> {
        Some(match report {
            Report::Halted(agent) => {
                (self.selected, self.is_close_up) = (Some(agent), true);
                RunEvent::Halted
            }
            Report::Loaded => {
                let ending = self.ending.take()?;
                if let Some(recorded) = ending.correction(self.debugger()?) {
                    self.load(ending, recorded);
                    return None;
                }
                // A game may have spawned its first agent only after its first tick.
                let first = self.rehearsal()?.runtime.agents().next().map(AgentView::id);
                let stopped = self
                    .rehearsal()?
                    .runtime
                    .agents()
                    .find(|it| it.fault().is_some())
                    .map(AgentView::id);
                self.selected = stopped.or(self.selected).or(first);
                RunEvent::Error(ending.doubt(self.debugger()?)?)
            }
            Report::Restarted(restarts) => RunEvent::Notice(told_of(&restarts)),
            Report::FinishedTick(tick) => RunEvent::Notice(format!(
                "A change waits for the end of its tick, so the rest of tick {tick} has run first."
            )),
            Report::Refused(reason) => RunEvent::Error(reason),
        })
    }

    /// Whether it plays what a game does or did, and not a scenario.
    pub fn is_a_games(&self) -> bool {
        self.choice.trace.is_some() || self.debugger().is_some_and(|it| it.setup().is_a_games())
    }

    pub fn has_begun(&self) -> bool {
        self.worker.has_begun()
    }

    pub fn is_playing(&self) -> bool {
        self.worker.view().is_some_and(|run| run.is_playing)
    }

    /// Whether a recording is being played through, to fill the timeline.
    pub fn is_loading(&self) -> bool {
        self.worker.view().is_some_and(|run| run.loading_to.is_some())
    }

    pub fn is_moving(&self) -> bool {
        self.is_playing() || self.is_loading()
    }

    pub fn is_working(&self) -> bool {
        self.worker.busy_for().is_some()
    }

    /// Whether it has been working for so long that the author should be told.
    pub fn is_held_up(&self) -> bool {
        self.worker.busy_for() > Some(NOTICEABLE_WAIT)
    }

    pub fn debugger(&self) -> Option<&Debugger> {
        Some(&self.worker.view()?.debugger)
    }

    pub fn rehearsal(&self) -> Option<&Rehearsal> {
        self.debugger().map(Debugger::rehearsal)
    }

    pub fn agent(&self) -> Option<AgentView<'_>> {
        self.rehearsal()?.runtime.agent(self.selected?)
    }

    /// Whether the author has taken an agent over.
    pub fn has_a_player(&self) -> bool {
        self.rehearsal().is_some_and(|run| run.world.played_agent().is_some())
    }

    /// What the selected agent has in mind, if it decides from cases.
    pub fn mind(&self) -> Option<sandtable_debugger::cases::CaseState> {
        self.debugger()?.state().mind(self.selected?)
    }
}

fn told_of(restarts: &[Line]) -> String {
    let mut told: Vec<String> =
        restarts.iter().take(MOST_RESTARTS_TOLD).map(ToString::to_string).collect();
    if restarts.len() > told.len() {
        told.push(format!("and the log has {} more", restarts.len() - told.len()));
    }
    format!("The edit is running: {}.", told.join("; "))
}
