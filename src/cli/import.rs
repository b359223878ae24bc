use std::io::Write;
use std::path::PathBuf;

use sandtable_exchange::maps;
use sandtable_model::paths::Shown;
use sandtable_model::{Behavior, MANIFEST_PATH, counted};

use super::force::Force;
use super::new_map::add_map;
use super::report::{Reporter, tally};
use super::{Failure, Outcome, read_project};
use crate::importing::{self, maps::MapImport};

/// Add a map from Tiled, a Universal VTT plan, OpenStreetMap, GeoJSON or a grid of heights; or make a project from a SimBionic one.
#[derive(clap::Args)]
#[command(
    after_help = "Importing a map again keeps what you have added to it, and the options that you gave.

Examples:
  sandtable import bristol.osm demo
  sandtable import dungeon.tmx demo --solid-layer Walls --open-tile 6,7
  sandtable import Guards.sbj guards"
)]
pub(super) struct Import {
    /// A map (.tmx, .tmj, .dd2vtt, .uvtt, .osm, .geojson, .asc or .json), or a .sbj file or its bare XML.
    file: PathBuf,
    /// For a map, the project's folder. For SimBionic, a folder that is new or empty.
    project: PathBuf,
    /// The map's name, in place of the file's.
    #[arg(long)]
    name: Option<String>,
    /// The metres to a tile (1), to a square of a floor plan (1.524), or to a unit of a grid or of projected GeoJSON (1).
    #[arg(long, value_name = "METRES")]
    scale: Option<f64>,
    /// The seed of the insides of buildings, and of the trees in woods. The default is 1.
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A layer of a Tiled map that is solid. May be repeated.
    #[arg(long, value_name = "NAME")]
    solid_layer: Vec<String>,
    /// A layer that is not solid, whatever the file says. May be repeated.
    #[arg(long, value_name = "NAME")]
    open_layer: Vec<String>,
    /// Tiles that are solid, by Tiled's numbers. One of a later tileset is TILESET:NUMBER.
    #[arg(long, value_name = "TILES", value_delimiter = ',')]
    solid_tile: Vec<String>,
    /// Tiles that are not solid, even on a solid layer.
    #[arg(long, value_name = "TILES", value_delimiter = ',')]
    open_tile: Vec<String>,
    #[command(flatten)]
    force: Force,
}

impl Import {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        if maps::is_named_as_one(&self.file) {
            return self.add_map(out);
        }
        if self.project.join(MANIFEST_PATH).is_file()
            && self.file.extension().is_none_or(|it| !it.eq_ignore_ascii_case("sbj"))
        {
            let (file, kinds) = (self.file.shown(), maps::EXTENSIONS.join(", ."));
            return Err(Failure::Message(format!(
                "{file} is not named as a map that can be imported (.{kinds}). osmium turns .pbf into .osm, and gdal_translate turns .tif into .asc."
            )));
        }
        let imported = importing::read(&self.file).map_err(Failure::Message)?;
        imported.project.write_new(&self.project)?;
        Reporter::new(&imported.project, &self.project).problems(&imported.report);
        let behaviors = counted(imported.project.all::<Behavior>().count(), "behavior");
        Ok(writeln!(
            out,
            "Imported {behaviors} into {}, with {}.",
            self.project.shown(),
            tally(&imported.report)
        )?)
    }

    fn add_map(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let mut import = MapImport::new(&project, Some(&self.file), self.name.as_deref());
        let options = &mut import.options;
        (options.scale, options.seed) = (self.scale.or(options.scale), self.seed.or(options.seed));
        let choices = [
            (&mut options.solid_layers, self.solid_layer, self.open_layer),
            (&mut options.solid_tiles, self.solid_tile, self.open_tile),
        ];
        for (chosen, solid, open) in
            choices.into_iter().filter(|(_, solid, open)| solid.len() + open.len() > 0)
        {
            *chosen = solid
                .into_iter()
                .map(|name| (name, true))
                .chain(open.into_iter().map(|name| (name, false)))
                .collect();
        }
        add_map(&import, project, folder, &self.force, out)
    }
}
