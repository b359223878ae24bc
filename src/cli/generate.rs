use std::io::Write;
use std::path::PathBuf;

use super::force::Force;
use super::new_map::add_map;
use super::{Outcome, read_project};
use crate::importing::maps::MapImport;

/// Add a made-up building to a project, with rooms, doors, windows, stairs and furniture.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sandtable generate demo farmhouse --seed 7")]
pub(super) struct Generate {
    /// The project's folder.
    project: PathBuf,
    /// The name of the new map.
    map: String,
    /// The same seed always gives the same building.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    force: Force,
}

impl Generate {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let mut import = MapImport::new(&project, None, Some(&self.map));
        import.options.seed = Some(self.seed);
        add_map(&import, project, folder, &self.force, out)
    }
}
