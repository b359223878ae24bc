//! Decides where shapes stand, when the author has not or their positions no longer fit.

mod columns;
mod ordering;
mod placing;
mod spreading;
mod tree;

use std::collections::BTreeMap;

use sandtable_model::{ElementId, Point, Variant};

pub use self::placing::clear_position;
pub(crate) use self::placing::place;
use crate::outline::Outline;

const GRID: f32 = 10.0;
/// Holds a badge and an arrowhead, or a lane with room on both sides.
const ROW_GAP: f32 = 44.0;
const COLUMN_GAP: f32 = 60.0;

/// A top-down layout of every element on a 10-point grid, whatever its present position.
///
/// The initial node is on top, and a first choice stands straight below its source if it can.
/// Bends are not looked at, and rarely suit the result.
pub fn arrange(
    variant: &Variant,
    is_behavior: &dyn Fn(&str) -> bool,
) -> BTreeMap<ElementId, Point> {
    let mut outline = Outline::new(variant, is_behavior);
    columns::arrange(&mut outline);
    outline.positions()
}

/// Positions for every element that keep the author's arrangement but leave room between shapes.
///
/// A chart that has room keeps its positions. One with all at a single point is arranged anew.
pub fn make_room(
    variant: &Variant,
    is_behavior: &dyn Fn(&str) -> bool,
) -> BTreeMap<ElementId, Point> {
    let mut outline = Outline::new(variant, is_behavior);
    let given: Vec<&Point> =
        outline.shapes.iter().filter_map(|shape| variant.positions.get(&shape.id)).collect();
    if given.len() > 1 && given.iter().all(|&point| point == given[0]) {
        columns::arrange(&mut outline);
    } else {
        place(&mut outline);
        spreading::spread(&mut outline);
    }
    outline.positions()
}

fn up_to_grid(length: f32) -> f32 {
    (length / GRID).ceil() * GRID
}
