//! Exports a project, for the command line and the window alike.

use std::cell::OnceCell;
use std::path::Path;

use sandtable_compiler::Compiled;
use sandtable_exchange::traces::{self, Coverage, Recorded};
use sandtable_exchange::{Export, Format, Source};
use sandtable_model::{DiskError, Problem, Project, counted, read_text};
use sandtable_runtime::Program;

use crate::worlds;

pub struct PreparedExport {
    export: Export,
    program: Program,
    /// The coverage of its traces, if the format has any.
    coverage: Option<Coverage>,
}

pub fn export(
    format: Format,
    project: &Project,
    compiled: &Compiled,
    most_trace_bytes: usize,
) -> Result<PreparedExport, Vec<Problem>> {
    let covered = OnceCell::new();
    let record = &|| {
        let Recorded { files, coverage } =
            traces::record(project, compiled, worlds::FACTORY, most_trace_bytes);
        covered.get_or_init(|| coverage);
        files
    };
    let export = format.export(Source { project, compiled, record })?;
    Ok(PreparedExport { export, program: compiled.program.clone(), coverage: covered.into_inner() })
}

impl PreparedExport {
    /// Writes the export. Says what it has written, and on further lines what the user should know.
    pub fn write(&self, path: &Path, force: bool) -> Result<String, DiskError> {
        let (what, library) = match &self.export {
            Export::File(_) => ("the library".to_owned(), path.to_owned()),
            Export::Folder(files) => {
                let new = files.starters.keys().filter(|it| !path.join(it).exists());
                let library =
                    files.made.contains_key("library.json").then(|| path.join("library.json"));
                (counted(files.made.len() + new.count(), "file"), library.unwrap_or_default())
            }
        };
        let earlier = read_text(&library).ok().and_then(|it| Program::from_json(&it).ok());
        self.export.write(path, force)?;
        let mut lines = vec![format!("Exported {what} to {}.", path.display())];
        lines.extend(earlier.iter().flat_map(|it| reordered(it, &self.program)));
        lines.extend(self.coverage.iter().map(Coverage::summary));
        Ok(lines.join("\n"))
    }
}

/// A warning for each function whose parameters have changed places, which no compiler may notice.
fn reordered(earlier: &Program, now: &Program) -> Vec<String> {
    let told = now.code().functions.iter().filter_map(|function| {
        let old = &earlier.code().functions.iter().find(|it| it.name == function.name)?.parameters;
        let names: Vec<&str> = function.parameters.iter().map(|it| it.0.as_str()).collect();
        let mut shared = old.iter().zip(&names);
        shared.any(|((old, _), new)| old != new && names.contains(&old.as_str())).then(|| {
            let (name, names) = (&function.name, names.join(", "));
            format!("The parameters of `{name}` have changed places. Make your game's method take ({names}).")
        })
    });
    told.collect()
}
