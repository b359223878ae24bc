//! An exact search of a whole map, which shares nothing with the planner's own. The importers' tests use it too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sandtable_planner::{Point, Position, Route, Settings, Terrain, Way};

/// A line is measured in pieces of this length, so that no bump of the ground is passed over.
const PIECE_M: f64 = 0.25;

fn pieces([from, to]: [Point; 2]) -> impl Iterator<Item = Point> + Clone {
    let count = (f64::hypot(to[0] - from[0], to[1] - from[1]) / PIECE_M).ceil().max(1.0);
    (0..=count as u32).map(move |nth| {
        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(nth) / count)
    })
}

/// The time to walk a line, with the time lost uphill weighted.
fn line_s(terrain: &Terrain, line: [Point; 2], settings: &Settings) -> f64 {
    let points = pieces(line).map(|at| (at, terrain.elevation(at)));
    let piece_s = |((from, from_m), (to, to_m)): ((Point, f64), (Point, f64))| {
        let (run, rise) = (f64::hypot(to[0] - from[0], to[1] - from[1]), to_m - from_m);
        let ground =
            terrain.ground_at(Position::new(from[0].midpoint(to[0]), from[1].midpoint(to[1])));
        let speed = 1.4 * ground.map_or(1.0, |it| terrain.layout().grounds[it].speed);
        let delay = if rise > 0.0 { (3.5 * (rise / run).min(1.0)).exp_m1() } else { 0.0 };
        run.hypot(rise) / speed * (1.0 + settings.slope_weight * delay)
    };
    points.clone().zip(points.skip(1)).map(piece_s).sum()
}

/// A route's legs, measured as the exact search measures its steps.
pub fn route_s(terrain: &Terrain, route: &Route, settings: &Settings) -> f64 {
    route.legs.iter().map(|leg| line_s(terrain, [leg.from.point(), leg.to.point()], settings)).sum()
}

/// A step along the face of a cliff is level, so it is the ground's slope that counts, and not the step's.
fn is_too_steep(terrain: &Terrain, [x, y]: Point, settings: &Settings) -> bool {
    let [east, north] = [[0.5, 0.0], [0.0, 0.5]]
        .map(|[dx, dy]| terrain.elevation([x + dx, y + dy]) - terrain.elevation([x - dx, y - dy]));
    east.hypot(north) > settings.steepest_degrees.to_radians().tan()
}

/// Dijkstra over every cell of 1 m, to neighbours that are up to `reach` cells away. It takes no door, stairs or climb, and the ends lie on whole metres.
pub fn least_s(
    terrain: &Terrain,
    start: Position,
    goal: Position,
    settings: &Settings,
    reach: i32,
) -> Option<f64> {
    let [[west, south], [east, north]] =
        terrain.layout().extent.map(|corner| corner.map(|it| it as i32));
    let index = |[x, y]: [i32; 2]| ((y - south) * (east - west) + x - west) as usize;
    let place = |[x, y]: [i32; 2]| Position::new(x.into(), y.into());
    let steps: Vec<[i32; 2]> = (-reach..=reach)
        .flat_map(|x| (-reach..=reach).map(move |y| [x, y]))
        .filter(|[x, y]| x % 2 != 0 || y % 2 != 0)
        .collect();

    let [start, goal] = [start, goal].map(|it| [it.x as i32, it.y as i32]);
    let mut best = vec![f64::INFINITY; index([west, north])];
    let mut queue = BinaryHeap::from([Reverse((0, start))]);
    while let Some(Reverse((bits, cell))) = queue.pop() {
        let so_far = f64::from_bits(bits);
        if cell == goal {
            return Some(so_far);
        } else if so_far > best[index(cell)] {
            continue;
        }
        for [x, y] in &steps {
            let next = [cell[0] + x, cell[1] + y];
            if !(west..east).contains(&next[0])
                || !(south..north).contains(&next[1])
                || so_far + f64::from(x * x + y * y).sqrt() / 1.4 >= best[index(next)]
            {
                continue;
            }
            let line = [cell, next].map(|it| place(it).point());
            let seconds = so_far + line_s(terrain, line, settings);
            if seconds < best[index(next)]
                && !pieces(line).skip(1).any(|at| is_too_steep(terrain, at, settings))
                && terrain.way(place(cell), line[1]) == Way::Clear
            {
                best[index(next)] = seconds;
                queue.push(Reverse((seconds.to_bits(), next)));
            }
        }
    }
    None
}
