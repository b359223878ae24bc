//! A map's grid of heights and its hills, as one grid.

use std::f64::consts::PI;

use glam::DVec2;
use sandtable_model::limits::grouped;
use sandtable_model::map::{self, Hill, Map};
use sandtable_model::{Place, Problem};
use sandtable_planner::Relief;

const POINTS_TO_A_RADIUS: f64 = 24.0;
const USUAL_POINTS_ACROSS: f64 = 400.0;
/// The fewest points with which a hill keeps its shape.
const LEAST_POINTS_TO_A_RADIUS: f64 = 4.0;
const MOST_POINTS: usize = 4_000_000;

/// Where a map's heights are taken.
struct Lattice {
    least: DVec2,
    size: DVec2,
    spacing_m: f64,
}

impl Lattice {
    fn needed_by(map: &Map) -> Self {
        let of_hills = map
            .hills
            .iter()
            .flat_map(|hill| [-hill.radius, hill.radius].map(|by| DVec2::from(hill.at) + by));
        let of_the_grid =
            map.relief.iter().flat_map(|grid| [grid.origin, grid.north_east()].map(DVec2::from));
        let [least, greatest] = crate::bounds(of_hills.chain(of_the_grid));
        let finest_m = |points_to_a_radius: f64| {
            let of_hills = map.hills.iter().map(|hill| hill.radius / points_to_a_radius);
            of_hills.chain(map.relief.iter().map(|grid| grid.spacing)).fold(f64::MAX, f64::min)
        };
        let size = greatest - least;
        let usual_m =
            finest_m(POINTS_TO_A_RADIUS).max(size.max_element() / USUAL_POINTS_ACROSS).max(0.25);
        Self { least, size, spacing_m: usual_m.min(finest_m(LEAST_POINTS_TO_A_RADIUS)) }
    }
}

fn finest_allowed_m(size: DVec2) -> f64 {
    (size.element_product() / MOST_POINTS as f64).sqrt()
}

/// The error for a map whose small hills or fine relief lie on too much ground to keep their shapes.
pub fn too_fine(map: &Map, file: &Place) -> Option<Problem> {
    let Lattice { size, spacing_m, .. } =
        (!map.hills.is_empty()).then(|| Lattice::needed_by(map))?;
    (spacing_m < finest_allowed_m(size)).then(|| {
        let cause = format!(
            "the hills and the relief need a height every {spacing_m} m, which makes more than {} heights",
            grouped(MOST_POINTS)
        );
        let remedy = "Widen the smallest hills or the relief's spacing, or bring them closer together.";
        Problem::error("range", file.field("hills"), cause, remedy)
    })
}

pub(crate) fn of_the_grid(grid: &map::Relief) -> Relief {
    let heights = grid.rows.iter().rev().flatten().copied().collect();
    Relief::new(grid.origin.into(), grid.spacing, grid.rows[0].len(), heights)
}

pub(super) fn of(map: &Map, file: &Place) -> Result<Option<Relief>, Vec<Problem>> {
    let problems = problems(map, file);
    if !problems.is_empty() {
        return Err(problems);
    }
    let given = map.relief.as_ref().map(of_the_grid);
    if map.hills.is_empty() {
        return Ok(given);
    }
    let Lattice { least, size, spacing_m } = Lattice::needed_by(map);
    // `too_fine` reports a map for which this is too coarse.
    let spacing_m = spacing_m.max(finest_allowed_m(size));
    let [columns, rows] = (size / spacing_m).ceil().to_array().map(|it| it as usize + 1);
    let point =
        |column: usize, row: usize| least + DVec2::new(column as f64, row as f64) * spacing_m;
    let base = |index: usize| {
        given
            .as_ref()
            .map_or(0.0, |grid| grid.height_at(point(index % columns, index / columns).into()))
    };
    let mut heights_m: Vec<f64> = (0..columns * rows).map(base).collect();
    for hill in &map.hills {
        let [[west, south], [east, north]] = [-hill.radius, hill.radius].map(|by| {
            ((DVec2::from(hill.at) + by - least) / spacing_m).to_array().map(|it| it as usize)
        });
        for row in south..=north.min(rows - 1) {
            for column in west..=east.min(columns - 1) {
                heights_m[row * columns + column] += rise(hill, point(column, row));
            }
        }
    }
    Ok(Some(Relief::new(least.into(), spacing_m, columns, heights_m)))
}

/// The height that a hill adds at a point. It is level at the top and at the foot.
fn rise(hill: &Hill, point: DVec2) -> f64 {
    let share = point.distance(hill.at.into()) / hill.radius;
    if share < 1.0 { hill.height * (1.0 + libm::cos(share * PI)) / 2.0 } else { 0.0 }
}

fn problems(map: &Map, file: &Place) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut require = |holds: bool, place: Place, rule: &str| {
        problems.extend(
            (!holds).then(|| Problem::error("map", place, rule, "Correct it, or delete it.")),
        );
    };
    for (index, Hill { at, radius, height }) in map.hills.iter().enumerate() {
        let place = file.item("hills", index);
        require(
            (1.0..=10_000.0).contains(radius),
            place.field("radius"),
            "a hill's radius must be from 1 to 10,000",
        );
        require(
            height.abs() <= 5_000.0,
            place.field("height"),
            "a hill's height must be from -5,000 to 5,000",
        );
        let is_near = DVec2::from(*at).abs().max_element() <= 40_000.0;
        require(is_near, place.field("at"), "a hill's coordinates must be from -40,000 to 40,000");
    }
    if let Some(map::Relief { rows, spacing, .. }) = &map.relief {
        let place = file.field("relief");
        require(
            (0.1..=1_000.0).contains(spacing),
            place.field("spacing"),
            "the spacing must be from 0.1 to 1,000",
        );
        let columns = rows.first().map_or(0, Vec::len);
        require(columns > 0, place.field("rows"), "a relief must have at least one height");
        if let Some(row) = rows.iter().position(|row| row.len() != columns) {
            require(
                false,
                place.item("rows", row),
                &format!("this row must have {columns} heights, as the first does"),
            );
        }
    }
    problems
}
