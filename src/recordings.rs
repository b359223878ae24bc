//! Opens a recording or a game's trace, for the command line and the window alike.

use std::path::Path;
use std::sync::Arc;

use sandtable_compiler::Compiled;
use sandtable_debugger::{Debugger, HistoryRecorder, Recording, Setup};
use sandtable_exchange::{charts, traces};
use sandtable_model::paths::Shown;
use sandtable_model::{Place, Project, Scenario, limits, read_bytes, read_text};
use sandtable_runtime::FlightRecording;
use std::fmt::Display;

use crate::worlds;

pub struct Opened {
    pub ending: Ending,
    /// Before the first tick.
    pub debugger: Debugger,
    /// A recording's own, as it stood at the end.
    #[cfg_attr(not(feature = "gui"), expect(dead_code, reason = "only the window edits it"))]
    pub project: Option<Project>,
    /// Whether it is to be played by a trainee, and not watched.
    #[cfg_attr(not(feature = "gui"), expect(dead_code, reason = "only the window plays it"))]
    pub is_a_lesson: bool,
}

/// Where the file's run ends, and how.
pub struct Ending {
    recording: Option<Recording>,
    is_cut_short: bool,
}

impl Ending {
    /// A trace ends by itself.
    pub fn tick(&self) -> u64 {
        self.recording.as_ref().map_or(u64::MAX, Recording::ticks)
    }

    /// Plays a run a little past a tick, and says whether the recording shows that it is right so far.
    pub fn confirms(&self, debugger: &mut Debugger, tick: u64) -> bool {
        self.recording.as_ref().is_some_and(|it| it.is_matched_past(tick, debugger))
    }

    /// The run from its recorded history, if one that has been played to here is not what happened.
    pub fn correction(&self, debugger: &Debugger) -> Option<Debugger> {
        let recording = self.recording.as_ref().filter(|_| !debugger.is_shown_as_recorded())?;
        (!recording.is_matched_by(debugger)).then(|| recording.open_as_recorded(worlds::FACTORY))?
    }

    /// What the user should know of a run that has been played to here.
    pub fn doubt(&self, debugger: &Debugger) -> Option<String> {
        if debugger.is_shown_as_recorded() {
            let tick = debugger.moment().tick;
            let extent = match tick < self.tick() {
                true => format!(" It can be shown only up to tick {tick} of {}.", self.tick()),
                false => String::new(),
            };
            return Some(format!(
                "this Sandtable would play the run differently, so it is shown as it was recorded. It cannot be changed, and the agents' senses are left out.{extent}"
            ));
        }
        if let Some(divergence) = debugger.rehearsal().divergence() {
            return Some(format!(
                "this project decides otherwise than the game did, so the trace ends early: {divergence}."
            ));
        }
        if self.is_cut_short {
            return Some(
                "this flight recording is damaged, and is shown only as far as it is sound."
                    .to_owned(),
            );
        }
        let differs = self.recording.as_ref().is_some_and(|it| !it.is_matched_by(debugger));
        differs.then(|| "this Sandtable plays the recording differently from the one that made it, so what you see may not be what happened.".to_owned())
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

pub const LESSON_EXTENSION: &str = "sandlesson";

pub fn is_named_as_a_lesson(path: &Path) -> bool {
    has_extension(path, LESSON_EXTENSION)
}

/// The text of a lesson, which is a recording of a scored scenario that has not begun.
pub fn lesson(
    project: &Project,
    compiled: &Compiled,
    scenario: &str,
    seed: u64,
) -> Result<String, String> {
    let is_scored = project
        .get::<Scenario>(scenario)
        .is_some_and(|it| !it.scoring.rules.is_empty() && !it.map.is_empty());
    if !is_scored {
        return Err(
            "a lesson needs a scenario with a map and scoring rules. Add those to the scenario."
                .to_owned(),
        );
    }
    let setup = Setup { scenario: scenario.to_owned(), seed, ..Setup::default() };
    let scoring = Place::file(scenario).field("scoring");
    let wrong_rules: Vec<_> = compiled
        .problems
        .iter()
        .filter(|it| it.is_error() && it.place.is_within(&scoring))
        .cloned()
        .collect();
    let started = if wrong_rules.is_empty() {
        worlds::FACTORY.start_setup(project, compiled, &setup)
    } else {
        Err(wrong_rules)
    };
    let mut start = started.map_err(|problems| {
        format!("the lesson could not be played: {}. {}", problems[0].cause, problems[0].remedy)
    })?;
    Ok(Recording::text_of(project, &setup, HistoryRecorder::default(), &mut start))
}

pub fn is_named_as_one(path: &Path) -> bool {
    has_extension(path, sandtable_debugger::EXTENSION)
}

pub fn is_named_as_a_trace(path: &Path) -> bool {
    has_extension(path, traces::EXTENSION)
}

pub fn is_named_as_a_flight_recording(path: &Path) -> bool {
    has_extension(path, charts::FLIGHT_EXTENSION)
}

/// Opens a sandbox's recording or a game's flight recording. Each holds its own project.
pub fn open(path: &Path) -> Result<Opened, String> {
    if is_named_as_a_flight_recording(path) {
        return open_flight_recording(path, None);
    }
    let text = read_text(path).map_err(|error| error.to_string())?;
    let refusal = |reason| format!("{} {reason}", path.shown());
    let recording = Recording::read(&text).map_err(refusal)?;
    let (debugger, project) = recording.open(worlds::FACTORY).map_err(refusal)?;
    Ok(Opened {
        ending: Ending { recording: Some(recording), is_cut_short: false },
        debugger,
        project: Some(project),
        is_a_lesson: is_named_as_a_lesson(path),
    })
}

/// A trace holds no charts, so it is played in the project that the game's library was exported from.
pub fn open_trace(path: &Path, project: &Project) -> Result<Opened, String> {
    match is_named_as_a_flight_recording(path) {
        true => open_flight_recording(path, Some(project)),
        false => play(path, read_text(path).map_err(|error| error.to_string())?, project),
    }
}

/// It is played in its own charts, and in `otherwise` only if the game gave it none.
fn open_flight_recording(path: &Path, otherwise: Option<&Project>) -> Result<Opened, String> {
    let refusal = |reason: &dyn Display| format!("{} cannot be played: {reason}.", path.shown());
    let bytes = read_bytes(path).map_err(|error| refusal(&error))?;
    let FlightRecording { charts, trace, is_whole } =
        FlightRecording::read(&bytes, limits::FILE_BYTES).map_err(|fault| refusal(&fault))?;
    let own = charts::project(&charts);
    let advice = "the game gave it no charts. Open it together with its project";
    let opened = play(path, trace, own.as_ref().or(otherwise).ok_or_else(|| refusal(&advice))?)?;
    Ok(Opened {
        project: own,
        ending: Ending { is_cut_short: !is_whole, ..opened.ending },
        ..opened
    })
}

fn play(path: &Path, text: String, project: &Project) -> Result<Opened, String> {
    let setup = Setup { trace: Some(text.into()), ..Setup::default() };
    let compiled = Arc::new(worlds::compile(project));
    let debugger =
        Debugger::start(worlds::FACTORY, project, compiled, setup).map_err(|problems| {
            format!(
                "{} cannot be played: {}. {}",
                path.shown(),
                problems[0].cause,
                problems[0].remedy
            )
        })?;
    Ok(Opened {
        ending: Ending { recording: None, is_cut_short: false },
        debugger,
        project: None,
        is_a_lesson: false,
    })
}
