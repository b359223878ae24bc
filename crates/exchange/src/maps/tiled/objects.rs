//! Tiled's objects, and the shapes with which a tile collides.

use std::f64::consts::TAU;

use glam::{DAffine2, DMat2, DVec2};
use sandtable_model::map::{
    Door, Ground, Marker, Material, Obstacle, Outline, Patrol, Surface, Wall, Window,
};
use sandtable_planner::FLOOR_HEIGHT_M;
use sandtable_planner::geometry::direction_of;
use sandtable_site::{bounds, spot_of};
use tiled::{Object, ObjectData, ObjectShape};

use super::{Inherited, Reader, SOLID_WORDS, has_a_word, is_solid_by};
use crate::maps::shapes::{rectangle, walls_along};

const SURFACES: [(&str, Surface); 5] = [
    ("water", Surface::Water),
    ("mud", Surface::Mud),
    ("sand", Surface::Sand),
    ("brush", Surface::Brush),
    ("road", Surface::Road),
];

pub(super) fn solid(outline: Outline) -> Obstacle {
    Obstacle { outline, height: FLOOR_HEIGHT_M, floor: 0, material: Material::Brick }
}

/// What Tiled's flips, across the diagonal, the width and the height, do to a picture of some size.
pub(super) fn flipping(size: DVec2, [diagonally, across, down]: [bool; 3]) -> DAffine2 {
    let swap = if diagonally { DMat2::from_cols(DVec2::Y, DVec2::X) } else { DMat2::IDENTITY };
    let signs = DMat2::from_diagonal(
        [across, down].map(|is_flipped| if is_flipped { -1.0 } else { 1.0 }).into(),
    );
    DAffine2::from_mat2_translation(signs * swap, swap * size / 2.0)
        * DAffine2::from_translation(-size / 2.0)
}

/// Whether the shapes are one box as large as the tile, so that it can be joined with its neighbours.
pub(super) fn fill_a_tile(shapes: &[ObjectData], tile_px: DVec2) -> bool {
    let [shape] = shapes else { return false };
    let [least, greatest] = bounds(points_of(shape).0);
    matches!(shape.shape, ObjectShape::Rect { .. })
        && least.abs().max((greatest - tile_px).abs()).max_element() <= 1.0
}

fn turning(object: &ObjectData) -> DAffine2 {
    let east = direction_of(f64::from(object.rotation).to_radians());
    DAffine2::from_mat2_translation(
        DMat2::from_cols(east, east.perp()),
        DVec2::new(object.x.into(), object.y.into()),
    )
}

/// An object's points in its layer's pixels, and whether they enclose an area.
fn points_of(object: &ObjectData) -> (Vec<DVec2>, bool) {
    let of = |x: f32, y: f32| DVec2::new(x.into(), y.into());
    let (points, is_closed): (Vec<DVec2>, bool) = match &object.shape {
        &ObjectShape::Rect { width, height } | &ObjectShape::Capsule { width, height }
            if width > 0.0 && height > 0.0 =>
        {
            // An object that shows a tile is placed by its bottom.
            let top =
                DVec2::Y * if object.tile_data().is_some() { -f64::from(height) } else { 0.0 };
            (rectangle([top, top + of(width, height)]).into_iter().map(DVec2::from).collect(), true)
        }
        &ObjectShape::Ellipse { width, height } if width > 0.0 && height > 0.0 => (
            (0..12)
                .map(|nth| {
                    (direction_of(f64::from(nth) * TAU / 12.0) + 1.0) * of(width, height) / 2.0
                })
                .collect(),
            true,
        ),
        ObjectShape::Polygon { points } => {
            (points.iter().map(|&(x, y)| of(x, y)).collect(), points.len() > 2)
        }
        ObjectShape::Polyline { points } => {
            (points.iter().map(|&(x, y)| of(x, y)).collect(), false)
        }
        _ => (vec![DVec2::ZERO], false),
    };
    (points.into_iter().map(|point| turning(object).transform_point2(point)).collect(), is_closed)
}

impl Reader<'_> {
    /// An object's points in metres. `to_pixels` leads from where it is drawn to the map's pixels.
    fn placed_points(&self, object: &ObjectData, to_pixels: DAffine2) -> (Vec<DVec2>, bool) {
        let (points, is_closed) = points_of(object);
        (
            points
                .into_iter()
                .map(|point| {
                    self.placed.transform_point2(to_pixels.transform_point2(point) / self.tile_px)
                })
                .collect(),
            is_closed,
        )
    }

    pub(super) fn add_solid(&mut self, object: &ObjectData, to_pixels: DAffine2) {
        match self.placed_points(object, to_pixels) {
            (points, true) => {
                self.map.obstacles.push(solid(Outline(points.into_iter().map(spot_of).collect())))
            }
            (points, false) => self.map.walls.extend(walls_along(&points, &Wall::default())),
        }
    }

    pub(super) fn add_object(&mut self, object: &Object, layer_name: &str, layer: Inherited) {
        let to_pixels = DAffine2::from_translation(layer.offset_px);
        let (points, is_closed) = self.placed_points(object, to_pixels);
        // Its class says what it is, or else its layer's name does, or its own.
        let is_a = |words: &[&str]| match object.user_type.as_str() {
            "" => has_a_word(layer_name, words) || has_a_word(&object.name, words),
            class => has_a_word(class, words),
        };
        let tile = object.get_tile().and_then(|tile| Some((tile.get_tile()?, tile)));
        let collisions = tile
            .as_ref()
            .and_then(|(data, _)| data.collision.as_ref())
            .map(|it| it.object_data())
            .filter(|it| !it.is_empty());
        let by_the_file =
            is_solid_by(&object.properties).or_else(|| is_solid_by(&tile.as_ref()?.0.properties));
        let is_solid = self.options.solid_layers.get(layer_name).copied().or(by_the_file);
        let is_solid = is_solid.unwrap_or(
            layer.is_solid || collisions.is_some() || has_a_word(&object.user_type, &SOLID_WORDS),
        );
        let name =
            [object.name.trim(), object.user_type.trim()].into_iter().find(|it| !it.is_empty());
        let [least, greatest] = bounds(points.iter().copied());
        let surface = SURFACES.into_iter().find(|(word, _)| is_closed && is_a(&[word]));

        if matches!(object.shape, ObjectShape::Text { .. }) || points.is_empty() {
            self.report.leave_out("texts");
        } else if points.len() > 1 && is_a(&["door", "window"]) {
            self.add_opening(&points, &object.name, is_a(&["window"]));
        } else if is_solid && points.len() > 1 {
            match (collisions, &tile, &object.shape) {
                (Some(shapes), Some((data, tile)), &ObjectShape::Rect { width, height }) => {
                    let tileset = data.tileset();
                    let size =
                        data.image.as_ref().map_or(
                            [tileset.tile_width, tileset.tile_height].map(f64::from),
                            |it| [it.width, it.height].map(f64::from),
                        );
                    let shown = DVec2::new(width.into(), height.into());
                    let stretch = DAffine2::from_mat2_translation(
                        DMat2::from_diagonal(shown / DVec2::from(size).max(DVec2::ONE)),
                        -DVec2::Y * shown.y,
                    );
                    let flips = flipping(size.into(), [tile.flip_d, tile.flip_h, tile.flip_v]);
                    shapes.iter().for_each(|shape| {
                        self.add_solid(shape, to_pixels * turning(object) * stretch * flips)
                    });
                }
                _ => self.add_solid(object, to_pixels),
            }
        } else if let Some((_, surface)) = surface {
            self.map.grounds.push(Ground {
                surface,
                outline: Outline(points.into_iter().map(spot_of).collect()),
                floor: 0,
            });
        } else if points.len() > 1 && (!is_closed || is_a(&["patrol", "path", "route"])) {
            let points = points.into_iter().map(|point| spot_of(point).into()).collect();
            self.map
                .patrols
                .push(Patrol { name: self.names.like(name.unwrap_or("patrol")), points });
        } else if let Some(name) = name.or((!is_closed).then_some("marker")) {
            self.map.markers.push(Marker {
                name: self.names.like(name),
                at: spot_of(least.midpoint(greatest)).into(),
            });
        } else {
            self.report.leave_out("shapes that have no name and are not solid");
        }
    }

    /// A door or a window along a line, or through the middle of a box, with a wall for it to lie on.
    fn add_opening(&mut self, points: &[DVec2], name: &str, is_a_window: bool) {
        let is_solid = |point: DVec2| {
            let tile = self.placed.inverse().transform_point2(point).floor();
            self.solid.contains(&[tile.y as i32, tile.x as i32])
        };
        // In a square, it runs from one solid tile to the other.
        let rating = |[from, to]: &[DVec2; 2]| {
            from.distance(*to) * if is_solid(from.lerp(*to, 1.1)) { 1.1 } else { 1.0 }
        };
        let line = match *points {
            [a, b, c, d] => {
                let lines = [[a.midpoint(b), c.midpoint(d)], [a.midpoint(d), b.midpoint(c)]];
                lines[usize::from(rating(&lines[1]) >= rating(&lines[0]))]
            }
            _ => [points[0], points[points.len() - 1]],
        };
        let Some(wall @ Wall { from, to, .. }) = walls_along(&line, &Wall::default()).pop() else {
            return;
        };
        self.map.walls.push(wall);
        match is_a_window {
            true => self.map.windows.push(Window { from, to, ..Window::default() }),
            false if name.trim().is_empty() => {
                self.map.doors.push(Door { from, to, ..Door::default() })
            }
            false => self.map.doors.push(Door {
                name: self.names.like(name),
                from,
                to,
                ..Door::default()
            }),
        }
    }
}
