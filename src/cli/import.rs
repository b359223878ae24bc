use std::fs;
use std::io::Write;
use std::path::PathBuf;

use sandtable_exchange::sbj;
use sandtable_model::{Behavior, DiskError, counted};

use super::report::{Reporter, tally};
use super::{Failure, Outcome};

/// Make a project from a SimBionic one, and report what needs attention.
#[derive(clap::Args)]
pub(super) struct Import {
    /// A .sbj file, or the bare XML of one.
    file: PathBuf,
    /// A folder that is new or empty.
    dir: PathBuf,
}

impl Import {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let bytes = fs::read(&self.file).map_err(|error| DiskError::reading(&self.file, &error))?;
        let name = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let refused = |error| {
            Failure::Message(format!("{} cannot be imported: {error}", self.file.display()))
        };
        let imported = sbj::import(&bytes, &name).map_err(refused)?;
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
