//! Where a dragged element comes to rest.

use egui::{Pos2, Rect, vec2};
use sandtable_chart::Chart;
use sandtable_model::Point;

use super::camera;

pub const GRID: f32 = 10.0;
/// On screen, how near a centre must come to another's line to jump onto it.
const PULL: f32 = 7.0;

pub fn on_grid(pos: Pos2) -> Point {
    camera::point(((pos.to_vec2() / GRID).round() * GRID).to_pos2())
}

/// The centre on the grid, or in line with other shapes, and the centres of those that it is in line with.
pub fn snap(
    centre: Pos2,
    geometry: &Chart,
    zoom: f32,
    is_moving: impl Fn(&str) -> bool,
) -> (Pos2, Vec<Pos2>) {
    let mut snapped = camera::point_pos(on_grid(centre));
    let others = || {
        geometry
            .shapes
            .iter()
            .filter(|shape| !is_moving(&shape.id))
            .map(|shape| camera::point_pos(shape.position()))
    };
    let mut guides = Vec::new();
    for axis in 0..2 {
        let in_line = others().filter(|other| (other[axis] - centre[axis]).abs() <= PULL / zoom);
        if let Some(nearest) =
            in_line.min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)))
        {
            snapped[axis] = nearest[axis];
            guides.push(nearest);
        }
    }
    (snapped, guides)
}

/// The nearest place to the right of a wish at which a new element of a usual size touches no other.
pub fn free_spot(mut wish: Pos2, geometry: &Chart) -> Pos2 {
    let room = vec2(200.0, 70.0);
    while let Some(taken) = geometry
        .shapes
        .iter()
        .find(|shape| camera::rect(shape.rect).intersects(Rect::from_center_size(wish, room)))
    {
        wish.x = ((taken.rect.max.x + room.x / 2.0) / GRID).ceil() * GRID + 4.0 * GRID;
    }
    wish
}
