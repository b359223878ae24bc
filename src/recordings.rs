//! Opens a recording or a game's trace, for the command line and the window alike.

use std::path::Path;
use std::sync::Arc;

use sandtable_debugger::{Debugger, Recording, Setup};
use sandtable_exchange::traces;
use sandtable_model::{Project, read_text};

use crate::worlds;

pub struct Opened {
    pub ending: Ending,
    /// Before the first tick.
    pub debugger: Debugger,
    /// A recording's own, as it stood at the end.
    #[cfg_attr(not(feature = "gui"), expect(dead_code, reason = "only the window edits it"))]
    pub project: Option<Project>,
}

/// Where the file's run ends, and how.
pub struct Ending(Option<Recording>);

impl Ending {
    /// A trace ends by itself.
    pub fn tick(&self) -> u64 {
        self.0.as_ref().map_or(u64::MAX, Recording::ticks)
    }

    /// Why a run that has been played to here may not be what happened.
    pub fn doubt(&self, debugger: &Debugger) -> Option<String> {
        if let Some(divergence) = debugger.rehearsal().divergence() {
            return Some(format!(
                "this project decides otherwise than the game did, so the trace ends early: {divergence}."
            ));
        }
        let differs = self.0.as_ref().is_some_and(|it| !it.is_matched_by(debugger));
        differs.then(|| "this Sandtable plays the recording differently from the one that made it, so what you see may not be what happened.".to_owned())
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

#[cfg(feature = "gui")]
pub fn is_named_as_one(path: &Path) -> bool {
    has_extension(path, sandtable_debugger::EXTENSION)
}

pub fn is_named_as_a_trace(path: &Path) -> bool {
    has_extension(path, traces::EXTENSION)
}

pub fn open(path: &Path) -> Result<Opened, String> {
    let text = read_text(path).map_err(|error| error.to_string())?;
    let refusal = |reason| format!("{} {reason}", path.display());
    let recording = Recording::read(&text).map_err(refusal)?;
    let (debugger, project) = recording.open(worlds::FACTORY).map_err(refusal)?;
    Ok(Opened { ending: Ending(Some(recording)), debugger, project: Some(project) })
}

/// A trace holds no charts, so it is played in the project that the game's library was exported from.
pub fn open_trace(path: &Path, project: &Project) -> Result<Opened, String> {
    let text = read_text(path).map_err(|error| error.to_string())?;
    let setup = Setup { trace: Some(text.into()), ..Setup::default() };
    let compiled = Arc::new(worlds::compile(project));
    let debugger =
        Debugger::start(worlds::FACTORY, project, compiled, setup).map_err(|problems| {
            format!(
                "{} cannot be played: {}. {}",
                path.display(),
                problems[0].cause,
                problems[0].remedy
            )
        })?;
    Ok(Opened { ending: Ending(None), debugger, project: None })
}
