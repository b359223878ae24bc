use std::io::Write;
use std::path::PathBuf;

use sandtable_model::{Behavior, counted};

use super::report::{Reporter, tally};
use super::{Failure, Outcome};
use crate::importing;

/// Make a project from a SimBionic one, and report what needs attention.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sandtable import Guards.sbj guards")]
pub(super) struct Import {
    /// A .sbj file, or the bare XML of one.
    file: PathBuf,
    /// A folder that is new or empty.
    dir: PathBuf,
}

impl Import {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let imported = importing::read(&self.file).map_err(Failure::Message)?;
        imported.project.write_new(&self.dir)?;
        Reporter::new(&imported.project, &self.dir).problems(&imported.report);
        let behaviors = counted(imported.project.all::<Behavior>().count(), "behavior");
        Ok(writeln!(
            out,
            "Imported {behaviors} into {}, with {}.",
            self.dir.display(),
            tally(&imported.report)
        )?)
    }
}
