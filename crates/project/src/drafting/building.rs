//! Rooms, and the openings in their walls.

use glam::DVec2;
use sandtable_model::map::{Map, Outline, Spot, Wall};
use sandtable_planner::geometry::nearest_on;

use super::{JOINED_M, to_the_centimetre};

/// Adds the walls round a box, like a model one, but for the stretches that already have a wall.
pub fn add_room(map: &mut Map, corners: [Spot; 2], model: &Wall) {
    let corners = Outline(corners.into()).corners();
    for side in 0..4 {
        let [from, to] = [corners[side], corners[(side + 1) % 4]].map(DVec2::from);
        let Some(along) = (to - from).try_normalize() else { continue };
        let is_in_line = |end: Spot| along.perp_dot(DVec2::from(end) - from).abs() <= JOINED_M;
        let standing = map.walls.iter().filter(|it| it.floor == model.floor && it.height.is_none());
        let mut covered: Vec<[f64; 2]> = standing
            .filter(|it| is_in_line(it.from) && is_in_line(it.to))
            .map(|it| {
                [it.from, it.to]
                    .map(|end| along.dot(DVec2::from(end) - from).min(from.distance(to)))
            })
            .map(|[a, b]| [a.min(b), a.max(b)])
            .collect();
        covered.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut reached = 0.0;
        for [start, end] in covered.into_iter().chain([[from.distance(to); 2]]) {
            if start > reached + JOINED_M {
                let [from, to] = [reached, start].map(|it| to_the_centimetre(from + along * it));
                map.walls.push(Wall { from, to, ..model.clone() });
            }
            reached = end.max(reached);
        }
    }
}

/// The jambs of an opening in the nearest wall, if one is within reach of a point.
pub fn opening_near(
    map: &Map,
    point: DVec2,
    floor: u8,
    width_m: f64,
    reach_m: f64,
) -> Option<[Spot; 2]> {
    const STEP_M: f64 = 0.1;
    let distance = |wall: &&Wall| nearest_on([wall.from, wall.to], point).distance(point);
    let walls = map.walls.iter().filter(|it| it.floor == floor && distance(it) <= reach_m);
    let wall = walls.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let [from, to] = [wall.from, wall.to].map(DVec2::from);
    let (along, width_m) = ((to - from).try_normalize()?, width_m.min(from.distance(to)));
    let start_m = ((along.dot(point - from) - width_m / 2.0) / STEP_M).round() * STEP_M;
    let start_m = start_m.clamp(0.0, from.distance(to) - width_m);
    Some([start_m, start_m + width_m].map(|it| to_the_centimetre(from + along * it)))
}
