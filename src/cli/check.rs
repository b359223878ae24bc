use std::io::Write;
use std::path::PathBuf;

use super::report::{Reporter, tally};
use super::{Failure, Outcome, read_project};
use crate::worlds;

/// List every problem in a project. Exits with 1 if any is an error.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sandtable check demo")]
pub(super) struct Check {
    /// The project's folder.
    project: PathBuf,
}

impl Check {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let compiled = worlds::compile(&project);
        let reporter = Reporter::new(&project, folder);
        let causes = reporter.once_for_each_cause(&compiled.problems);
        reporter.problems(&causes);
        writeln!(out, "{}: {}", folder.display(), tally(&causes))?;
        if compiled.error_count() > 0 { Err(Failure::Reported) } else { Ok(()) }
    }
}
