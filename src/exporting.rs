//! Exports a project, for the command line and the window alike.

use std::cell::Cell;
use std::path::Path;

use sandtable_compiler::Compiled;
use sandtable_exchange::{Export, Format, Source, traces};
use sandtable_model::{DiskError, Problem, Project, Scenario, counted, read_text};
use sandtable_runtime::Program;

use crate::worlds;

/// The seed that a run has unless another is asked for.
const SEED: u64 = 1;

pub struct Made {
    export: Export,
    program: Program,
    /// How many scenarios have a trace that ends early, and how many have none.
    cut_short: usize,
    unplayable: usize,
}

pub fn export(
    format: Format,
    project: &Project,
    compiled: &Compiled,
    most_trace_bytes: usize,
) -> Result<Made, Vec<Problem>> {
    let (cut_short, unplayable) = (Cell::new(0), Cell::new(0));
    let record = &|path: &str, scenario: &Scenario| {
        let run = (worlds::BENCH.start)(project, compiled, path, scenario, SEED);
        let mut run = run.map_err(|_| unplayable.update(|it| it + 1)).ok()?;
        let trace = traces::rehearsed(&mut run, most_trace_bytes);
        cut_short.update(|it| it + usize::from(!run.is_over()));
        Some(trace)
    };
    let export = format.export(Source { project, compiled, record })?;
    let program = compiled.program.clone();
    Ok(Made { export, program, cut_short: cut_short.get(), unplayable: unplayable.get() })
}

impl Made {
    /// Says what it has written, and on further lines what the user should know.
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
        if self.cut_short > 0 {
            let scenarios = counted(self.cut_short, "scenario");
            lines.push(format!("The library is whole. Only the beginning of {scenarios} is traced as proof, to keep the files small."));
        }
        if self.unplayable > 0 {
            lines.push(format!(
                "There is no trace of {} with errors.",
                counted(self.unplayable, "scenario")
            ));
        }
        Ok(lines.join("\n"))
    }
}

/// No compiler notices when parameters of one type change places.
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
