//! Opens a recording's file, for the command line and the window alike.

use std::path::Path;

use sandtable_debugger::{Debugger, Recording};
use sandtable_model::{Project, read_text};
use sandtable_sandbox::Sandbox;

use crate::worlds;

pub const PLAYS_DIFFERENTLY: &str = "this Sandtable plays the recording differently from the one that made it, so what you see may not be what happened.";

pub struct Opened {
    pub recording: Recording,
    /// Before the first tick.
    pub debugger: Debugger<Sandbox>,
    /// As it stood at the end.
    #[cfg_attr(not(feature = "gui"), expect(dead_code, reason = "only the window edits it"))]
    pub project: Project,
}

#[cfg(feature = "gui")]
pub fn is_named_as_one(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(sandtable_debugger::EXTENSION))
}

pub fn open(path: &Path) -> Result<Opened, String> {
    let text = read_text(path).map_err(|error| error.to_string())?;
    let refusal = |reason| format!("{} {reason}", path.display());
    let recording = Recording::read(&text).map_err(refusal)?;
    let (debugger, project) = recording.open(worlds::STAGE).map_err(refusal)?;
    Ok(Opened { recording, debugger, project })
}
