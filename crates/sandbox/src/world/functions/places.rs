//! Places that are worked out from other places, so that a chart needs no arithmetic on vectors.

use std::iter::once;

use glam::{DVec2, DVec3};
use sandtable_planner::geometry::direction_of;
use sandtable_runtime::Value;

use super::Function::Ask;
use super::{Answer, Table, in_space, list};

fn vector(place: DVec3) -> Answer {
    Ok(Value::Vector(place.into()))
}

fn swung(way: DVec3, degrees: f64) -> DVec3 {
    direction_of(degrees.to_radians()).rotate(way.truncate()).extend(way.z)
}

fn on_bearing(centre: DVec3, distance_m: f64, degrees: f64) -> Answer {
    vector(centre + swung(DVec3::X * distance_m, degrees))
}

/// How far apart the places of `PlacesOnArc` are.
const ARC_STEP_DEGREES: f64 = 10.0;

fn places(all: impl Iterator<Item = DVec3>) -> Answer {
    list(all.map(|place| Value::Vector(place.into())))
}

#[rustfmt::skip]
pub(super) const ALL: Table = &[
    ("Ahead", Ask(|_, me, given| {
        vector(in_space(me.position) + (direction_of(me.facing) * given.number(0)?).extend(0.0))
    })),
    ("Along", Ask(|_, me, given| vector(in_space(me.position) + given.vector(0)? * given.number(1)?))),
    ("OnBearing", Ask(|_, _, given| on_bearing(given.vector(0)?, given.number(1)?, given.number(2)?))),
    ("InRing", Ask(|_, _, given| {
        let between_degrees = 360.0 / given.number_within(3, "places", 1.0..=f64::INFINITY)?;
        on_bearing(given.vector(0)?, given.number(1)?, between_degrees * given.number(2)?)
    })),
    ("Swung", Ask(|_, _, given| {
        let centre = given.vector(1)?;
        vector(centre + swung(given.vector(0)? - centre, given.number(2)?))
    })),
    ("Halfway", Ask(|_, _, given| vector((given.vector(0)? + given.vector(1)?) / 2.0))),
    ("PlacesOnArc", Ask(|_, _, given| {
        let (middle, centre) = (given.vector(0)?, given.vector(1)?);
        let steps = (given.number_within(2, "degrees", 0.0..=180.0)? / ARC_STEP_DEGREES) as i32;
        let turns = once(0).chain((1..=steps).flat_map(|step| [step, -step]));
        places(turns.map(|turn| centre + swung(middle - centre, f64::from(turn) * ARC_STEP_DEGREES)))
    })),
    ("FloorOf", Ask(|_, _, given| Ok(i32::from(given.place(0)?.floor).into()))),
    ("IsInCone", Ask(|_, _, given| {
        let (place, from) = (given.vector(0)?, given.vector(1)?);
        let (range_m, axis) = (place.distance(from), DVec2::normalize_or_zero((given.vector(2)? - from).truncate()));
        let half_width_m = given.amount(3, "width")? + given.amount(4, "widening")? * range_m;
        Ok((place.distance(from + (axis * range_m).extend(0.0)) < half_width_m).into())
    })),
];
