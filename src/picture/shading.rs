//! What makes flat colours read as materials and as hills.

use glam::{DVec2, DVec3};
use sandtable_model::map::Surface;
use sandtable_planner::{Point, Terrain};

use super::Mark;

/// A floor that would need more seams than this each way is left plain.
const MOST_SEAMS: f64 = 200.0;
const MOST_POINTS_EACH_WAY: f64 = 96.0;

/// The joints between a floor's boards or tiles.
pub(super) fn seams(outline: &[Point], surface: Surface) -> Vec<[Point; 2]> {
    let spacings_m: &[(usize, f64)] = match surface {
        Surface::Boards => &[(1, 0.4)],
        Surface::Tile => &[(0, 1.0), (1, 1.0)],
        _ => &[],
    };
    spacings_m.iter().flat_map(|(axis, spacing_m)| hatching(outline, *axis, *spacing_m)).collect()
}

/// The parts within an outline of the lines at which one coordinate is a multiple of a spacing.
fn hatching(outline: &[Point], axis: usize, spacing_m: f64) -> Vec<[Point; 2]> {
    let levels = outline.iter().map(|corner| corner[axis] / spacing_m);
    let (first, last) = (levels.clone().fold(f64::MAX, f64::min), levels.fold(f64::MIN, f64::max));
    let mut lines = Vec::new();
    for level in
        (first.floor() as i64 + 1..last.ceil() as i64).take_while(|_| last - first <= MOST_SEAMS)
    {
        let level = level as f64 * spacing_m;
        let sides = outline.iter().zip(outline.iter().cycle().skip(1));
        let crossed = sides.filter(|(a, b)| (a[axis] < level) != (b[axis] < level));
        let mut crossings: Vec<Point> = crossed
            .map(|(a, b)| {
                DVec2::from(*a).lerp((*b).into(), (level - a[axis]) / (b[axis] - a[axis])).into()
            })
            .collect();
        crossings.sort_by(|a, b| a[1 - axis].total_cmp(&b[1 - axis]));
        lines.extend(crossings.as_chunks().0);
    }
    lines
}

/// The light on slopes, with the sun in the north-west. The steepest is the brightest or the darkest, however gentle it is.
pub(super) fn of_hills(terrain: &Terrain) -> Option<Mark> {
    let relief = terrain.layout().relief.as_ref()?;
    let [least, greatest] = terrain.layout().extent.map(DVec2::from);
    let cells =
        DVec2::new(relief.columns as f64, (relief.heights_m.len() / relief.columns) as f64) - 1.0;
    let origin = DVec2::from(relief.origin).max(least);
    let size = (DVec2::from(relief.origin) + cells * relief.spacing_m).min(greatest) - origin;
    let spacing_m =
        Some(size.max_element() / MOST_POINTS_EACH_WAY).filter(|_| size.min_element() > 0.0)?;
    let [columns, rows] = (size / spacing_m).to_array().map(|it| it as usize + 1);
    let slope = |index: usize| {
        let at =
            origin + DVec2::new((index % columns) as f64, (index / columns) as f64) * spacing_m;
        let rise = |way: DVec2| {
            relief.height_at((at + way * spacing_m).into())
                - relief.height_at((at - way * spacing_m).into())
        };
        DVec3::new(-rise(DVec2::X), -rise(DVec2::Y), 2.0 * spacing_m)
            .normalize()
            .truncate()
            .dot(DVec2::new(-1.0, 1.0))
    };
    let slopes: Vec<f64> = (0..columns * rows).map(slope).collect();
    let steepest = slopes.iter().fold(0.1, |most, it| it.abs().max(most));
    let light = slopes.iter().map(|it| (it / steepest) as f32).collect();
    Some(Mark::Shading { origin: origin.into(), spacing_m, columns, light })
}
