//! Shaping the ground by hand, or from a picture.

use glam::DVec2;
use sandtable_model::map::{Relief, Spot};

const FIRST_SPACING_M: f64 = 2.0;
/// Keeps the file, and each edit of it, small.
const MOST_POINTS_ACROSS: usize = 257;

fn to_the_centimetre(height_m: f64) -> f64 {
    (height_m * 100.0).round() / 100.0 + 0.0
}

/// Raises the ground under a round brush, most in its middle. The grid grows to take the brush in,
/// up to a limit.
pub fn sculpt(relief: &mut Option<Relief>, at: DVec2, radius_m: f64, rise_m: f64) {
    let origin = ((at / FIRST_SPACING_M).round() * FIRST_SPACING_M + 0.0).into();
    let relief = relief.get_or_insert_with(|| Relief {
        origin,
        spacing: FIRST_SPACING_M,
        rows: vec![vec![0.0]],
    });
    if relief.spacing <= 0.0 || relief.rows.is_empty() || relief.rows.iter().any(Vec::is_empty) {
        return;
    }
    grow(relief, at - radius_m, at + radius_m);
    let (west, north) = (relief.origin.0, relief.north_east().1);
    for (row, heights) in relief.rows.iter_mut().enumerate() {
        for (column, height_m) in heights.iter_mut().enumerate() {
            let point = DVec2::new(
                west + column as f64 * relief.spacing,
                north - row as f64 * relief.spacing,
            );
            let nearness = 1.0 - point.distance_squared(at) / (radius_m * radius_m);
            if nearness > 0.0 {
                *height_m = to_the_centimetre(*height_m + rise_m * nearness * nearness);
            }
        }
    }
}

/// Beyond its edge a grid goes on as it is there, so copying the edge changes no height.
fn grow(relief: &mut Relief, least: DVec2, greatest: DVec2) {
    fn pad<T: Clone>(items: &mut Vec<T>, before: usize, after: usize) {
        let [first, last] = [0, items.len() - 1].map(|it| items[it].clone());
        items.splice(..0, std::iter::repeat_n(first, before));
        items.extend(std::iter::repeat_n(last, after));
    }
    let lacking = [DVec2::from(relief.origin) - least, greatest - DVec2::from(relief.north_east())];
    let [before, after] =
        lacking.map(|it| (it / relief.spacing).ceil().to_array().map(|it| it as usize));
    let [(west, east), (south, north)] =
        [(0, relief.rows[0].len()), (1, relief.rows.len())].map(|(axis, count)| {
            let spare = MOST_POINTS_ACROSS.saturating_sub(count);
            (before[axis].min(spare), after[axis].min(spare - before[axis].min(spare)))
        });
    relief.rows.iter_mut().for_each(|row| pad(row, west, east));
    pad(&mut relief.rows, north, south);
    relief.origin = (DVec2::from(relief.origin)
        - DVec2::new(west as f64, south as f64) * relief.spacing)
        .into();
}

/// The relief that a picture of some columns and rows gives. Its brightness runs from 0 to 1, and its top is north.
pub fn relief_from(
    size: [u32; 2],
    brightness: impl Fn(u32, u32) -> f64,
    origin: Spot,
    width_m: f64,
    white_m: f64,
) -> Relief {
    let stride = (size[0].max(size[1]) - 1).div_ceil(MOST_POINTS_ACROSS as u32 - 1).max(1) as usize;
    let row = |y| {
        (0..size[0])
            .step_by(stride)
            .map(|x| to_the_centimetre(brightness(x, y) * white_m))
            .collect()
    };
    let rows: Vec<Vec<f64>> = (0..size[1]).step_by(stride).map(row).collect();
    Relief { origin, spacing: (width_m / (rows[0].len() - 1).max(1) as f64).max(0.1), rows }
}

/// Stretches the heights so that the one furthest from 0 is this far from it.
pub fn rescale(relief: &mut Relief, highest_m: f64) {
    let factor = highest_m / relief.highest().max(f64::MIN_POSITIVE);
    relief
        .rows
        .iter_mut()
        .flatten()
        .filter(|it| **it != 0.0)
        .for_each(|it| *it = to_the_centimetre(*it * factor));
}
