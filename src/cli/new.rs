use std::io::Write;
use std::path::PathBuf;

use sandtable_model::paths::Shown;

use super::Outcome;
use crate::templates;

/// Make a small starter project, or a copy of a sample.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sandtable new first
  sandtable new demo --sample
  sandtable new shop --own-game")]
pub(super) struct New {
    /// A folder that is new or empty.
    dir: PathBuf,
    /// Copy a sample. Without a name, it is the office.
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "office")]
    sample: Option<Sample>,
    /// Start from a catalog of your own, with stand-ins, in place of the sandbox's.
    #[arg(long, conflicts_with = "sample")]
    own_game: bool,
    /// Start from nothing, for the sandbox.
    #[arg(long, conflicts_with_all = ["sample", "own_game"])]
    empty: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sample {
    /// Guards, visitors and a thief.
    Museum,
    /// The papers' defenders and attackers.
    Office,
    /// A game that is not the sandbox.
    Shop,
}

impl New {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let project = if let Some(sample) = self.sample {
            match sample {
                Sample::Museum => templates::museum(),
                Sample::Office => templates::sample(),
                Sample::Shop => templates::shop(),
            }
        } else if self.own_game {
            templates::own_starter(&templates::name_for(&self.dir))
        } else if self.empty {
            templates::empty(&templates::name_for(&self.dir))
        } else {
            templates::starter(&templates::name_for(&self.dir))
        };
        project.write_new(&self.dir)?;
        Ok(writeln!(
            out,
            "Made a project in {0}. Open it with: sandtable \"{0}\"",
            self.dir.shown()
        )?)
    }
}
