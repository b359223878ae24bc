//! A run that is playing or paused, and the commands that it takes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sandtable_compiler::Compiled;
use sandtable_model::Project;
use sandtable_rehearsal::{Input, Line};
use sandtable_runtime::AgentId;

use crate::{Breakpoint, Debugger, Edited, Forcing, FrameRef, Setting, StepCommand, Streamed};

/// After a slow frame the run falls behind the clock, so that the window stays responsive.
const LONGEST_FRAME_S: f64 = 0.25;
/// How long one command may go on with further ticks. What does not fit is not made up for.
const TICKING_TIME: Duration = Duration::from_millis(20);
const LOADING_TIME: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Playback {
    pub debugger: Debugger,
    pub is_playing: bool,
    /// The last tick of a recording that is being played through, to fill the timeline.
    pub loading_to: Option<u64>,
    /// Why the edited project is not what runs.
    pub refusal: Option<String>,
    /// Whether the run has been rewound to before an edit.
    pub is_before_an_edit: bool,
    /// The project as it was last edited, if it has been since the run began.
    edited: Option<(Project, Arc<Compiled>)>,
    /// How far the clock is past the last tick, in ticks.
    pub ticks_owed: f64,
}

#[derive(Clone)]
pub enum Command {
    Play,
    Pause,
    /// Plays or loads what is due after so many seconds of real time.
    Advance {
        seconds: f64,
        speed: f64,
    },
    /// Begins a step of an agent, from one of its frames. `Advance` goes on with a long one.
    Step(StepCommand, AgentId, FrameRef),
    StepBack,
    Seek(u64),
    Input(Input),
    Set(Setting),
    Force(Forcing),
    Breakpoints(Vec<Breakpoint>),
    /// The edited project, and the breakpoints by its names.
    Edit(Project, Arc<Compiled>, Vec<Breakpoint>),
    /// Applies the last edit again, at a moment before it was made.
    TakeUpEdits,
    DismissGhost,
    Streamed(Streamed),
}

/// What came of a command that the author should be shown or told.
#[derive(Debug)]
pub enum Report {
    /// A breakpoint or the end of a step has stopped the run at this agent.
    Halted(AgentId),
    /// The recording has been played to its end.
    Loaded,
    /// An edit has made these frames start again.
    Restarted(Vec<Line>),
    /// The rest of this tick had to run before a change could be made.
    FinishedTick(u64),
    /// A change could not be made, for this reason.
    Refused(String),
}

impl Playback {
    /// A run that is paused.
    pub fn new(debugger: Debugger) -> Self {
        Self {
            debugger,
            is_playing: false,
            loading_to: None,
            refusal: None,
            is_before_an_edit: false,
            edited: None,
            ticks_owed: 0.0,
        }
    }

    pub(crate) fn carry_out(&mut self, command: Command) -> Option<Report> {
        let report = self.report_of(command);
        let runs_otherwise =
            |(project, compiled): &(_, Arc<_>)| !self.debugger.is_running(project, compiled);
        self.is_before_an_edit =
            self.refusal.is_none() && self.edited.as_ref().is_some_and(runs_otherwise);
        report
    }

    fn report_of(&mut self, command: Command) -> Option<Report> {
        match command {
            Command::Play => {
                self.resume();
                return self.take_up_edits();
            }
            Command::Pause => self.pause(),
            Command::Advance { seconds, speed } => return self.advance(seconds, speed),
            Command::Step(step, agent, frame) => {
                self.resume();
                self.debugger.aim(step, agent, frame);
                return self.advance(0.0, 1.0);
            }
            Command::StepBack => {
                self.pause();
                self.debugger.step_back();
            }
            Command::Seek(tick) => {
                self.pause();
                self.debugger.seek(tick);
            }
            Command::Input(input) => {
                return self.change(|debugger| {
                    debugger.input(input);
                    Ok(())
                });
            }
            Command::Set(setting) => return self.change(|debugger| debugger.set(setting)),
            Command::Force(forcing) => return self.change(|debugger| debugger.force(forcing)),
            Command::Breakpoints(breakpoints) => self.debugger.set_breakpoints(&breakpoints),
            Command::Edit(project, compiled, breakpoints) => {
                self.debugger.set_breakpoints(&breakpoints);
                self.edited = Some((project, compiled));
                return self.take_up_edits();
            }
            Command::TakeUpEdits => return self.take_up_edits(),
            Command::Streamed(streamed) => self.debugger.hear(streamed),
            Command::DismissGhost => self.debugger.dismiss_ghost(),
        }
        None
    }

    pub(crate) fn pause(&mut self) {
        (self.is_playing, self.loading_to, self.ticks_owed) = (false, None, 0.0);
        self.debugger.stop_stepping();
    }

    /// Whether it plays an attached game's ticks as they come, and not those that it has shown before.
    pub fn keeps_up_with_a_game(&self) -> bool {
        let debugger = &self.debugger;
        self.is_playing
            && debugger.is_live()
            && debugger.moment().tick >= debugger.log().last_tick()
    }

    fn resume(&mut self) {
        self.pause();
        self.is_playing = true;
    }

    fn advance(&mut self, seconds: f64, speed: f64) -> Option<Report> {
        if let Some(last_tick) = self.loading_to {
            return self.load(last_tick);
        }
        if !self.is_playing {
            return None;
        }
        let speed = if self.debugger.is_stepping() || self.keeps_up_with_a_game() {
            f64::INFINITY
        } else {
            speed
        };
        let ticks_per_second = self.debugger.rehearsal().runtime.program().ticks_per_second();
        self.ticks_owed +=
            seconds.clamp(f64::MIN_POSITIVE, LONGEST_FRAME_S) * speed * f64::from(ticks_per_second);
        let began = Instant::now();
        while self.ticks_owed >= 1.0 && !self.debugger.is_waiting() {
            self.ticks_owed -= 1.0;
            if !self.debugger.advance() {
                self.pause();
                return self.debugger.halt().map(|halt| Report::Halted(halt.agent));
            }
            if began.elapsed() > TICKING_TIME {
                break;
            }
        }
        self.ticks_owed = self.ticks_owed.min(1.0);
        None
    }

    fn load(&mut self, last_tick: u64) -> Option<Report> {
        let (began, debugger) = (Instant::now(), &mut self.debugger);
        while debugger.moment().tick < last_tick && !debugger.is_over() {
            debugger.seek(debugger.moment().tick + 1);
            if began.elapsed() > LOADING_TIME {
                return None;
            }
        }
        self.loading_to = None;
        Some(Report::Loaded)
    }

    /// Makes a change by hand. The run is then no longer the recorded one.
    fn change(&mut self, make: impl FnOnce(&mut Debugger) -> Result<(), String>) -> Option<Report> {
        self.loading_to = None;
        let moment = self.debugger.moment();
        match make(&mut self.debugger) {
            Ok(()) => moment.is_inside_a_tick().then_some(Report::FinishedTick(moment.tick)),
            Err(refusal) => Some(Report::Refused(refusal)),
        }
    }

    /// Also done on playing on after a rewind, so that what runs is what is drawn.
    fn take_up_edits(&mut self) -> Option<Report> {
        let (project, compiled) = self.edited.as_ref()?;
        self.refusal = None;
        match self.debugger.edit(project, compiled) {
            Edited::Applied(restarts) if !restarts.is_empty() => {
                return Some(Report::Restarted(restarts));
            }
            Edited::Refused(reason) => self.refusal = Some(reason),
            Edited::Applied(_) | Edited::Same => {}
        }
        None
    }
}
