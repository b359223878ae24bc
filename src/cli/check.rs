use std::io::Write;
use std::path::PathBuf;

use sandtable_model::paths::Shown;
use sandtable_model::{File, Locator, MANIFEST_PATH, Problem, Project};
use serde_json::{Value, json};

use super::report::{Reporter, tally};
use super::{Failure, Outcome, compile_with_history};

/// List every problem in a project. Exits with 1 if any is an error.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sandtable check demo")]
pub(super) struct Check {
    /// The project's folder.
    project: PathBuf,
    /// Print an array with an object for each place that has a problem.
    #[arg(long)]
    json: bool,
    /// Exit with 1 for a warning too.
    #[arg(long)]
    deny_warnings: bool,
}

impl Check {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let folder = Project::folder_of(&self.project);
        let project = Project::read(folder)?;
        // Without a readable manifest nothing else can be trusted.
        let problems = match project.file(MANIFEST_PATH).and_then(File::problem) {
            Some(problem) => vec![problem.clone()],
            None => compile_with_history(&project, folder).problems,
        };
        if self.json {
            writeln!(out, "{:#}", as_json(&project, &problems))?;
        } else {
            let reporter = Reporter::new(&project, folder);
            let causes = reporter.once_for_each_cause(&problems);
            reporter.problems(&causes);
            writeln!(out, "{}: {}", folder.shown(), tally(&causes))?;
        }
        let has_failed = problems.iter().any(|it| it.is_error() || self.deny_warnings);
        if has_failed { Err(Failure::Reported) } else { Ok(()) }
    }
}

fn as_json(project: &Project, problems: &[Problem]) -> Value {
    let mut all = Vec::new();
    for of_one_file in problems.chunk_by(|a, b| a.place.file == b.place.file) {
        let file = project.file(&of_one_file[0].place.file);
        let text = file.map(File::text).unwrap_or_default();
        let locator = Locator::new(&text);
        let line_starts: Vec<usize> = text.match_indices('\n').map(|(at, _)| at + 1).collect();
        all.extend(of_one_file.iter().map(|problem| {
            let stored =
                file.map_or_else(|| problem.place.clone(), |it| it.stored_place(&problem.place));
            let offset = locator.find(&stored).start;
            json!({
                "rule": problem.rule,
                "severity": if problem.is_error() { "error" } else { "warning" },
                "file": problem.place.file,
                "line": 1 + line_starts.partition_point(|start| *start <= offset),
                "message": problem.cause,
                "remedy": problem.remedy,
            })
        }));
    }
    all.into()
}
