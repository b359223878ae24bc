//! Maps from other tools: Tiled, Universal VTT, OpenStreetMap, GeoJSON and ESRI's grids of heights.

mod buildings;
mod features;
mod geojson;
mod heights;
mod osm;
mod passages;
mod reading;
mod reimport;
mod report;
mod sea;
mod shapes;
mod tiled;
mod town;
mod vtt;

use std::path::Path;

pub use reimport::Renewed;
use sandtable_model::map::{ImportOptions, Source, Spot};
use sandtable_model::paths::Shown;
use sandtable_model::{Map, limits};
use sandtable_site::{Numbers, Site, generation};
pub use tiled::TileChoices;

use reading::{Refusal, refuse};
use report::Report;

/// The extensions of the files that can be imported.
pub const EXTENSIONS: &[&str] =
    &["tmx", "tmj", "dd2vtt", "df2vtt", "uvtt", "osm", "geojson", "asc", "json"];
/// The most metres from one side of a map to the other.
const WIDEST_M: f64 = 40_000.0;
const FIRST_SEED: u64 = 1;

/// A map that is not yet in a project.
#[derive(Debug, Default)]
pub struct Imported {
    pub map: Map,
    /// The extension and the bytes of the picture that the map's one `Picture` is for.
    pub picture: Option<(&'static str, Vec<u8>)>,
    /// What was made up or left out, a sentence each.
    pub notes: Vec<String>,
    /// What the scale is the length of, and the scale that was used, if the format has one.
    pub scale: Option<(&'static str, f64)>,
    /// Whether anything is made up from the seed.
    pub uses_the_seed: bool,
    pub tiles: Option<TileChoices>,
    /// The point of the file that is the map's origin.
    origin: Option<Spot>,
}

/// What a reader is given besides the text.
#[derive(Clone, Copy)]
struct Request<'a> {
    path: &'a Path,
    options: &'a ImportOptions,
    earlier: Option<&'a Source>,
}

impl Request<'_> {
    /// The origin of an earlier import, which this one keeps, so that the author's markers stay in their places.
    fn origin(&self) -> Option<Spot> {
        self.earlier?.origin
    }
}

/// Whether two files may be versions of one map, by their extensions.
pub fn are_of_one_kind(a: &Path, b: &Path) -> bool {
    const KINDS: [&[&str]; 4] = [
        &["tmx", "tmj", "json"],
        &["dd2vtt", "df2vtt", "uvtt", "json"],
        &["osm", "geojson", "json"],
        &["asc"],
    ];
    KINDS.iter().any(|kind| has_an_extension(a, kind) && has_an_extension(b, kind))
}

fn has_an_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

pub fn is_named_as_one(path: &Path) -> bool {
    has_an_extension(path, EXTENSIONS)
}

/// Imports a file. `earlier` is the source of the map that it renews. An error is a whole message.
pub fn import(
    path: &Path,
    options: &ImportOptions,
    earlier: Option<&Source>,
) -> Result<Imported, String> {
    let request = Request { path, options, earlier };
    let imported =
        reading::text(path).and_then(|text| read(&text, request)).and_then(require_usable);
    let mut imported = imported.map_err(|Refusal { cause, remedy }| {
        format!("{} cannot be imported: {cause}. {remedy}", path.shown())
    })?;
    let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    imported.map.source = Some(Source {
        file,
        options: options.clone(),
        origin: imported.origin,
        scale: imported.scale.map(|(_, scale)| scale),
        ..Source::default()
    });
    Ok(imported)
}

/// A whole building that is made up from a seed.
pub fn generate(options: &ImportOptions) -> Imported {
    let seed = options.seed.unwrap_or(FIRST_SEED);
    let source = Some(Source {
        options: ImportOptions { seed: Some(seed), ..ImportOptions::default() },
        ..Source::default()
    });
    let map = Map {
        help: format!("A made-up building, from seed {seed}."),
        source,
        ..generation::building(seed)
    };
    Imported { map, uses_the_seed: true, ..Imported::default() }
}

/// The picture that a Universal VTT file holds, if it is one.
pub fn picture_in(path: &Path) -> Option<Vec<u8>> {
    is_named_as_one(path)
        .then(|| import(path, &ImportOptions::default(), None))?
        .ok()?
        .picture
        .map(|(_, bytes)| bytes)
}

fn read(text: &str, request: Request) -> Result<Imported, Refusal> {
    if request.options.scale.is_some_and(|scale| !(0.001..=1_000.0).contains(&scale)) {
        return refuse("the scale is out of range", "Give one from 0.001 to 1,000 metres.");
    }
    let extension = request.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "tmx" | "tmj" => tiled::read(text, request),
        "dd2vtt" | "df2vtt" | "uvtt" => vtt::read(text, request),
        "osm" => town::build(osm::read(text)?, request),
        "geojson" => town::build(geojson::read(text)?, request),
        "asc" => heights::read(text, request),
        // All three of these are also saved with the plain extension.
        _ => match reading::json::<reading::Keys>(text)? {
            keys if keys.contains_key("layers") => tiled::read(text, request),
            keys if keys.contains_key("resolution") => vtt::read(text, request),
            keys if keys.contains_key("type") => town::build(geojson::read(text)?, request),
            keys if keys.contains_key("elements") => refuse(
                "it is Overpass's own JSON",
                "Export the same query as GeoJSON, or as OpenStreetMap's XML.",
            ),
            _ => refuse(
                "it is not from Tiled, and is neither a Universal VTT plan nor GeoJSON",
                "Check that it is the right file.",
            ),
        },
    }
}

/// Refuses a map that no project could hold, or that could not be built.
fn require_usable(imported: Imported) -> Result<Imported, Refusal> {
    let map = &imported.map;
    let counts = [
        ("walls", map.walls.len()),
        ("doors", map.doors.len()),
        ("windows", map.windows.len()),
        ("obstacles", map.obstacles.len()),
        ("grounds", map.grounds.len()),
        ("markers", map.markers.len()),
        ("trees", map.trees.len()),
    ];
    if let Some((list, count)) =
        counts.into_iter().find(|(list, count)| *count > limits::items(list))
    {
        return Err(reading::too_many(list, count, limits::items(list)));
    }
    match Site::new("", map, &Numbers::default()) {
        Ok(_) => Ok(imported),
        Err(problems) => refuse(
            format!("it makes no usable map, as {}", problems[0].cause),
            "Check its coordinates, and the scale.",
        ),
    }
}
