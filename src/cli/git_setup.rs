use std::io::Write;
use std::path::PathBuf;

use sandtable_model::paths::Shown;

use super::{Failure, Outcome, read_project};
use crate::review::git;

/// Have git merge a project's files with Sandtable. Each clone needs this once.
#[derive(clap::Args)]
#[command(after_help = "The project must be in a git repository.

Example:
  sandtable git-setup demo")]
pub(super) struct GitSetup {
    /// The project's folder.
    project: PathBuf,
}

impl GitSetup {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (_, folder) = read_project(&self.project)?;
        git::set_up(folder).map_err(Failure::Message)?;
        let attributes = folder.join(".gitattributes");
        Ok(writeln!(
            out,
            "Git now merges this project with Sandtable. Commit {}, and run this in each clone.",
            attributes.shown()
        )?)
    }
}
