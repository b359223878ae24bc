//! Exports a project, for the command line and the window alike.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use sandtable_compiler::Compiled;
use sandtable_exchange::traces::{self, Coverage, Recorded};
use sandtable_exchange::{Export, Format, Source};
use sandtable_model::paths::Shown;
use sandtable_model::{
    DiskError, Output, OutputKind, Problem, Project, counted, read_bytes, read_text,
};
use sandtable_runtime::Program;

use crate::testing::{ListedTest, objectives};
use crate::worlds;
use sandtable_lab::Batch;
use sandtable_model::training::{Objective, Standing};

const BUILT_RUNTIME: OutputKind = OutputKind {
    name: "a built runtime",
    recognises: |bytes| {
        [&b"\0asm"[..], b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe"]
            .iter()
            .any(|start| bytes.starts_with(start))
    },
};

pub struct PreparedExport {
    format: Format,
    export: Export,
    program: Program,
    /// The coverage of its traces, if the format has any.
    coverage: Option<Coverage>,
}

pub fn export(
    format: Format,
    project: &Project,
    compiled: &Compiled,
    name: Option<&str>,
    most_trace_bytes: usize,
) -> Result<PreparedExport, Vec<Problem>> {
    let covered = OnceCell::new();
    let record = &|| {
        let Recorded { files, coverage } =
            traces::record(project, compiled, worlds::FACTORY, most_trace_bytes);
        covered.get_or_init(|| coverage);
        files
    };
    let test = &|objective: &Objective| {
        let run = |listed: ListedTest| {
            listed.run(project, compiled, listed.test.seeds(), &Batch::new(None))
        };
        let outcomes: Vec<_> = objectives::tests_of(project, objective).map(run).collect();
        objectives::standing(objective, &outcomes.iter().map(Option::as_ref).collect::<Vec<_>>())
    };
    let export = format.export(Source { project, compiled, name, record, test })?;
    Ok(PreparedExport {
        format,
        export,
        program: compiled.program.clone(),
        coverage: covered.into_inner(),
    })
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
        let mut lines = vec![format!("Exported {what} to {}.", path.shown())];
        lines.extend(copy_built_runtime(self.format, path)?);
        lines.extend(earlier.iter().flat_map(|it| reordered(it, &self.program)));
        lines.extend(self.coverage.iter().map(Coverage::summary));
        Ok(lines.join("\n"))
    }
}

/// The files of an export that are out of date. Its traces follow from its library, and are not made again.
pub fn outdated_files(
    format: Format,
    project: &Project,
    compiled: &Compiled,
    name: Option<&str>,
    path: &Path,
) -> Result<Vec<PathBuf>, Vec<Problem>> {
    Ok(format
        .export(Source {
            project,
            compiled,
            name,
            record: &Default::default,
            test: &Standing::of_unrun,
        })?
        .outdated_files(path))
}

/// Where the built runtimes are: as the environment says, or in `lib/sandtable` beside the folder of this program.
fn built_runtimes() -> Option<PathBuf> {
    let beside = || {
        Some(
            std::env::current_exe()
                .ok()?
                .canonicalize()
                .ok()?
                .parent()?
                .parent()?
                .join("lib/sandtable"),
        )
    };
    std::env::var_os("SANDTABLE_RUNTIMES").map(PathBuf::from).or_else(beside)
}

/// Gives a line for the user if the export needs a built runtime, and there is none.
fn copy_built_runtime(format: Format, export: &Path) -> Result<Option<String>, DiskError> {
    let Some(folder) = format.folder_of_built_runtime().map(|within| export.join(within)) else {
        return Ok(None);
    };
    let entries = built_runtimes().and_then(|all| std::fs::read_dir(all.join(format.name())).ok());
    let mut is_missing = true;
    for entry in entries.into_iter().flatten().flatten() {
        let (bytes, copy) = (read_bytes(&entry.path()), folder.join(entry.file_name()));
        let bytes = bytes.map_err(|error| DiskError::writing(&copy, &error))?;
        // A game that is running has the old one open, which some systems do not let anyone replace.
        if !read_bytes(&copy).is_ok_and(|old| old == bytes) {
            Output::new(&copy, BUILT_RUNTIME, false)?.write_bytes(&bytes)?;
        }
        is_missing = false;
    }
    Ok(is_missing.then(|| {
        format!("It lacks the built runtime. Export with a release of Sandtable, or run `runtimes/build {}` in a checkout and export from there.", format.name())
    }))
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
