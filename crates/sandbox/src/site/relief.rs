//! A map's grid of heights and its hills, as one grid.

use std::f64::consts::PI;

use glam::DVec2;
use sandtable_model::map::{self, Hill, Map};
use sandtable_model::{Place, Problem};
use sandtable_planner::Relief;

const POINTS_TO_A_RADIUS: f64 = 24.0;
const MOST_POINTS_ACROSS: f64 = 400.0;

pub(super) fn of(map: &Map, file: &Place) -> Result<Option<Relief>, Vec<Problem>> {
    let problems = problems(map, file);
    if !problems.is_empty() {
        return Err(problems);
    }
    let given = map.relief.as_ref().map(|it| {
        let heights = it.rows.iter().rev().flatten().copied().collect();
        Relief::new(it.origin.into(), it.spacing, it.rows[0].len(), heights)
    });
    if map.hills.is_empty() {
        return Ok(given);
    }
    let of_hills =
        map.hills.iter().flat_map(|it| [-it.radius, it.radius].map(|by| DVec2::from(it.at) + by));
    let corners = of_hills
        .chain(map.relief.iter().flat_map(|it| [it.origin, it.north_east()].map(DVec2::from)));
    let (least, greatest) = corners
        .fold((DVec2::MAX, DVec2::MIN), |(least, greatest), it| (least.min(it), greatest.max(it)));
    let wanted = map.hills.iter().map(|it| it.radius / POINTS_TO_A_RADIUS);
    let spacing_m = (wanted.chain(given.iter().map(|it| it.spacing_m)).fold(f64::MAX, f64::min))
        .max((greatest - least).max_element() / MOST_POINTS_ACROSS)
        .max(0.25);
    let [columns, rows] =
        ((greatest - least) / spacing_m).ceil().to_array().map(|it| it as usize + 1);
    let height_at = |index: usize| {
        let point =
            least + DVec2::new((index % columns) as f64, (index / columns) as f64) * spacing_m;
        let base = given.as_ref().map_or(0.0, |it| it.height_at(point.into()));
        map.hills.iter().fold(base, |sum, hill| sum + rise(hill, point))
    };
    Ok(Some(Relief::new(
        least.into(),
        spacing_m,
        columns,
        (0..columns * rows).map(height_at).collect(),
    )))
}

/// Level at the top and at the foot.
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
