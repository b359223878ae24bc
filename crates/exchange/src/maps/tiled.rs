//! Tiled's maps. Solid tiles and shapes become obstacles, and objects become walls, doors, markers and patrols.

mod element;
mod normalising;
mod objects;
mod tile_data;

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine2, DMat2, DVec2};
use sandtable_model::Map;
use sandtable_model::map::{ImportOptions, Outline};
use sandtable_site::{bounds, spot_of};
use tiled::{
    ChunkData, Layer, LayerTile, LayerType, Orientation, Properties, PropertyValue, TileLayer,
};

use super::reading::{Refusal, damaged, refuse};
use super::shapes::{self, Names};
use super::{Imported, Report, Request};

/// The words that say that something is solid, as a property or in a name.
const SOLID_WORDS: [&str; 8] =
    ["collides", "collision", "collide", "collider", "solid", "wall", "obstacle", "blocked"];

/// What an author can choose to be solid, and how it is now.
#[derive(Debug, Default)]
pub struct TileChoices {
    /// Each layer's name, and whether all of it is solid.
    pub layers: Vec<(String, bool)>,
    /// Each tile that is used, and whether any of it is solid.
    pub tiles: Vec<(String, bool)>,
    /// The middle of each cell, with the position of its topmost tile in that list.
    pub cells: Vec<(DVec2, usize)>,
    pub cell_m: DVec2,
}

/// A cell's row and column.
type Cell = [i32; 2];

struct Reader<'a> {
    options: &'a ImportOptions,
    /// From tiles, with rows downward, to metres.
    placed: DAffine2,
    /// The size of a tile in the pixels that objects are placed in.
    tile_px: DVec2,
    map: Map,
    report: Report,
    names: Names,
    solid: BTreeSet<Cell>,
    layers: Vec<(String, bool)>,
    /// By tileset and number: each tile's position in the list of those used.
    numbers: BTreeMap<(usize, u32), usize>,
    tiles: Vec<(String, bool)>,
    topmost: BTreeMap<Cell, usize>,
}

/// What a layer takes from the groups that it is in.
#[derive(Clone, Copy)]
struct Inherited {
    offset_px: DVec2,
    is_visible: bool,
    is_solid: bool,
}

fn words(name: &str) -> Vec<String> {
    let words = heck::AsSnakeCase(name).to_string();
    words
        .split('_')
        .map(|word| word.trim_end_matches(|it: char| it.is_ascii_digit()).to_owned())
        .collect()
}

fn has_a_word(name: &str, wanted: &[&str]) -> bool {
    words(name)
        .iter()
        .any(|word| wanted.iter().any(|it| word == it || word.strip_suffix('s') == Some(it)))
}

/// Whether some properties say that a thing is solid, if they say.
fn is_solid_by(properties: &Properties) -> Option<bool> {
    let verdict = |(name, value): (&String, &PropertyValue)| {
        let holds = match value {
            PropertyValue::BoolValue(holds) => *holds,
            PropertyValue::IntValue(number) => *number != 0,
            PropertyValue::StringValue(text) => {
                ["true", "1", "yes"].contains(&text.to_lowercase().as_str())
            }
            _ => return None,
        };
        if has_a_word(name, &["walkable", "passable"]) {
            Some(!holds)
        } else {
            has_a_word(name, &SOLID_WORDS).then_some(holds)
        }
    };
    properties.iter().filter_map(verdict).max()
}

pub(super) fn read(text: &str, request: Request) -> Result<Imported, Refusal> {
    let mut report = Report::default();
    let tiled = normalising::load(text, request.path, &mut report)?;
    let tile_px = match tiled.orientation {
        Orientation::Orthogonal => DVec2::new(tiled.tile_width.into(), tiled.tile_height.into()),
        Orientation::Isometric => DVec2::splat(tiled.tile_height.into()),
        other => {
            return refuse(
                format!("its orientation is {other}"),
                "Only orthogonal and isometric maps can be imported.",
            );
        }
    };
    if tile_px.min_element() == 0.0 {
        return Err(damaged("its tiles have no size"));
    }
    let (scale, origin) = (
        request.options.scale.unwrap_or(1.0),
        request.origin().unwrap_or((0.0, tiled.height.into())),
    );
    let tile_m = DMat2::from_diagonal(DVec2::new(scale, -scale * tile_px.y / tile_px.x));
    let placed = DAffine2::from_mat2(tile_m) * DAffine2::from_translation(-DVec2::from(origin));
    let (map, names, solid, layers, numbers, tiles, topmost) = Default::default();
    let mut reader = Reader {
        options: request.options,
        placed,
        tile_px,
        map,
        report,
        names,
        solid,
        layers,
        numbers,
        tiles,
        topmost,
    };
    tiled.layers().for_each(|layer| {
        reader.add_layer(
            layer,
            Inherited { offset_px: DVec2::ZERO, is_visible: true, is_solid: false },
        )
    });
    if request.earlier.is_none_or(|it| {
        (&it.options.solid_layers, &it.options.solid_tiles)
            != (&request.options.solid_layers, &request.options.solid_tiles)
    }) {
        reader.require_known_choices()?;
    }

    let Reader { mut map, mut report, solid, layers, tiles, topmost, .. } = reader;
    let corner =
        |[row, column]: Cell| placed.transform_point2(DVec2::new(column.into(), row.into()));
    let boxes = shapes::boxes_of(solid)
        .into_iter()
        .map(|cells| Outline(cells.map(|cell| spot_of(corner(cell))).into()));
    map.obstacles.extend(boxes.map(objects::solid));
    let stated = [[0, 0], [tiled.height, tiled.width].map(|it| it as i32)]
        .into_iter()
        .filter(|_| !tiled.infinite() || topmost.is_empty());
    let cells = topmost.keys().flat_map(|&[row, column]| [[row, column], [row + 1, column + 1]]);
    map.extent = Some(
        bounds(cells.chain(stated).map(corner).chain(map.spots().map(DVec2::from)))
            .map(spot_of)
            .into(),
    );
    let credits =
        ["credit", "copyright", "author", "license", "licence"].into_iter().filter_map(|key| {
            match tiled.properties.get(key)? {
                PropertyValue::StringValue(text) => Some(text.as_str()),
                _ => None,
            }
        });
    map.credit = credits.collect::<Vec<_>>().join(", ");
    if map.obstacles.is_empty() && map.walls.is_empty() {
        report.note(nothing_is_solid(&layers, &tiles, &topmost));
    }
    let cells = topmost.into_iter().map(|([row, column], tile)| {
        (corner([row, column]).midpoint(corner([row + 1, column + 1])), tile)
    });
    let tiles = Some(TileChoices {
        layers,
        tiles,
        cells: cells.collect(),
        cell_m: (tile_m * DVec2::ONE).abs(),
    });
    Ok(Imported {
        map,
        notes: report.sentences(),
        scale: Some(("tile", scale)),
        tiles,
        origin: Some(origin),
        ..Imported::default()
    })
}

fn nothing_is_solid(
    layers: &[(String, bool)],
    tiles: &[(String, bool)],
    topmost: &BTreeMap<Cell, usize>,
) -> String {
    let mut counts = vec![0; tiles.len()];
    topmost.values().for_each(|tile| counts[*tile] += 1);
    let mut commonest: Vec<usize> = (0..tiles.len()).collect();
    commonest.sort_by_key(|tile| std::cmp::Reverse(counts[*tile]));
    let commonest: Vec<&str> =
        commonest.iter().take(8).map(|tile| tiles[*tile].0.as_str()).collect();
    let layers: Vec<String> = layers.iter().map(|(name, _)| format!("“{name}”")).collect();
    format!(
        "Nothing is solid, so choose the solid layers or tiles. Its layers are {}, and its commonest tiles are {}.",
        layers.join(", "),
        commonest.join(", ")
    )
}

impl Reader<'_> {
    /// A misspelt choice would otherwise do nothing. One that is kept from an earlier import may be of something that has gone.
    fn require_known_choices(&self) -> Result<(), Refusal> {
        let all = [
            ("layer", &self.options.solid_layers, &self.layers),
            ("tile", &self.options.solid_tiles, &self.tiles),
        ];
        for (noun, chosen, known) in all {
            if let Some(name) = chosen.keys().find(|name| known.iter().all(|(it, _)| it != *name)) {
                let known: Vec<&str> = known.iter().map(|it| it.0.as_str()).take(40).collect();
                return refuse(
                    format!("it uses no {noun} `{name}`, but has {}", known.join(", ")),
                    "Choose among those.",
                );
            }
        }
        Ok(())
    }

    fn add_layer(&mut self, layer: Layer, outer: Inherited) {
        let is_visible = outer.is_visible && layer.visible;
        // A layer of collisions is often hidden, and any other hidden one is no part of the level.
        let is_named_so =
            has_a_word(&layer.name, if is_visible { &SOLID_WORDS } else { &SOLID_WORDS[..4] })
                || has_a_word(&layer.user_type, &SOLID_WORDS);
        let chosen = self.options.solid_layers.get(&layer.name).copied();
        let is_solid =
            chosen.or(is_solid_by(&layer.properties)).unwrap_or(is_named_so || outer.is_solid);
        let own = Inherited {
            offset_px: outer.offset_px + DVec2::new(layer.offset_x.into(), layer.offset_y.into()),
            is_visible,
            is_solid,
        };
        if !matches!(layer.layer_type(), LayerType::Image(_)) {
            self.layers.push((layer.name.clone(), is_solid));
        }
        match layer.layer_type() {
            LayerType::Group(group) => group.layers().for_each(|inner| self.add_layer(inner, own)),
            LayerType::Image(_) => self.report.leave_out("layers of pictures"),
            LayerType::Objects(objects) => {
                objects.objects().for_each(|object| self.add_object(&object, &layer.name, own))
            }
            LayerType::Tiles(_) if !is_visible && !is_solid => {
                self.report.leave_out(format!("the hidden layer “{}”", layer.name))
            }
            LayerType::Tiles(tiles) => {
                let size = [ChunkData::HEIGHT, ChunkData::WIDTH].map(|it| it as i32);
                let blocks: BTreeSet<[Cell; 2]> = match &tiles {
                    TileLayer::Finite(finite) => {
                        [[[0, 0], [finite.height(), finite.width()].map(|it| it as i32)]].into()
                    }
                    TileLayer::Infinite(infinite) => infinite
                        .chunks()
                        .map(|((x, y), _)| [[y * size[0], x * size[1]], size])
                        .collect(),
                };
                for [[top, left], [rows, columns]] in blocks {
                    for cell @ [row, column] in (top..top + rows)
                        .flat_map(|row| (left..left + columns).map(move |column| [row, column]))
                    {
                        tiles
                            .get_tile(column, row)
                            .into_iter()
                            .for_each(|tile| self.add_tile(&tile, cell, own, chosen));
                    }
                }
            }
        }
    }

    /// `chosen` is what the author has said of its layer.
    fn add_tile(
        &mut self,
        tile: &LayerTile,
        [row, column]: Cell,
        layer: Inherited,
        chosen: Option<bool>,
    ) {
        let used = *self.numbers.entry((tile.tileset_index(), tile.id())).or_insert_with(|| {
            let tileset = if tile.tileset_index() == 0 {
                String::new()
            } else {
                format!("{}:", tile.get_tileset().name)
            };
            self.tiles.push((format!("{tileset}{}", tile.id()), false));
            self.tiles.len() - 1
        });
        let shift = layer.offset_px / self.tile_px;
        let cell = [row + shift.y.round() as i32, column + shift.x.round() as i32];
        self.topmost.insert(cell, used);
        let (data, chosen) = (
            tile.get_tile(),
            self.options.solid_tiles.get(&self.tiles[used].0).copied().or(chosen),
        );
        let collisions = data
            .as_ref()
            .and_then(|it| it.collision.as_ref())
            .map(|it| it.object_data())
            .filter(|it| chosen.is_none() && !it.is_empty());
        let by_the_file = data.as_ref().and_then(|it| {
            is_solid_by(&it.properties).or(has_a_word(&it.user_type, &SOLID_WORDS).then_some(true))
        });
        let is_solid = chosen.or(by_the_file).unwrap_or(layer.is_solid || collisions.is_some());
        self.tiles[used].1 |= is_solid;
        let tileset = tile.get_tileset();
        let size_px = data
            .as_ref()
            .and_then(|it| it.image.as_ref())
            .map_or([tileset.tile_width, tileset.tile_height].map(f64::from), |it| {
                [it.width, it.height].map(f64::from)
            });
        match collisions {
            _ if !is_solid => {}
            Some(shapes)
                if self.tile_px.x == f64::from(tile.map().tile_width)
                    && !objects::fill_a_tile(shapes, self.tile_px) =>
            {
                // A tile's picture stands on the bottom left corner of its cell.
                let corner = DVec2::new(column.into(), f64::from(row) + 1.0) * self.tile_px
                    + layer.offset_px
                    - DVec2::Y * size_px[1];
                let flips =
                    objects::flipping(size_px.into(), [tile.flip_d, tile.flip_h, tile.flip_v]);
                shapes.iter().for_each(|shape| {
                    self.add_solid(shape, DAffine2::from_translation(corner) * flips)
                });
            }
            _ => _ = self.solid.insert(cell),
        }
    }
}
