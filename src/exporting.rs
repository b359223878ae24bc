//! Exports a project, for the command line and the window alike.

use std::path::Path;

use sandtable_compiler::Compiled;
use sandtable_exchange::{Export, Format, Source, traces};
use sandtable_model::{DiskError, Problem, Project, Scenario, counted};

use crate::worlds;

/// The seed that a run has unless another is asked for.
const SEED: u64 = 1;

pub fn export(
    format: Format,
    project: &Project,
    compiled: &Compiled,
) -> Result<Export, Vec<Problem>> {
    let record = &|path: &str, scenario: &Scenario| {
        let run = (worlds::BENCH.start)(project, compiled, path, scenario, SEED).ok()?;
        Some(traces::rehearsed(run))
    };
    format.export(Source { project, compiled, record })
}

/// Says what it has written.
pub fn write(export: &Export, path: &Path) -> Result<String, DiskError> {
    let what = match export {
        Export::File(_) => "the library".to_owned(),
        Export::Folder(files) => {
            let new = files.starters.keys().filter(|it| !path.join(it).exists());
            counted(files.made.len() + new.count(), "file")
        }
    };
    export.write(path)?;
    Ok(format!("Exported {what} to {}", path.display()))
}
