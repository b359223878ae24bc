//! An exact search of a whole map, which shares nothing with the planner's own. The importers' tests use it too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sandtable_planner::{Position, Settings, Terrain, Way};

/// Dijkstra over every cell of 1 m, to neighbours that are up to `reach` cells away. It takes no door, stairs or climb, and the ends lie on whole metres.
pub fn least_s(
    terrain: &Terrain,
    start: Position,
    goal: Position,
    settings: &Settings,
    reach: i32,
) -> Option<f64> {
    let layout = terrain.layout();
    let [[west, south], [east, north]] = layout.extent.map(|corner| corner.map(|it| it as i32));
    let index = |[x, y]: [i32; 2]| ((y - south) * (east - west) + x - west) as usize;
    let place = |[x, y]: [i32; 2]| Position::new(x.into(), y.into());
    let pace = |at| 1.0 / terrain.ground_at(at).map_or(1.0, |it| layout.grounds[it].speed);
    let cells: Vec<[f64; 2]> = (south..north)
        .flat_map(|y| (west..east).map(move |x| place([x, y])))
        .map(|at| [terrain.elevation(at.point()), pace(at)])
        .collect();
    let steps: Vec<[i32; 2]> = (-reach..=reach)
        .flat_map(|x| (-reach..=reach).map(move |y| [x, y]))
        .filter(|[x, y]| x % 2 != 0 || y % 2 != 0)
        .collect();

    let [start, goal] = [start, goal].map(|it| [it.x as i32, it.y as i32]);
    let (mut best, mut queue) =
        (vec![f64::INFINITY; cells.len()], BinaryHeap::from([Reverse((0, start))]));
    while let Some(Reverse((bits, cell))) = queue.pop() {
        let so_far = f64::from_bits(bits);
        if cell == goal {
            return Some(so_far);
        } else if so_far > best[index(cell)] {
            continue;
        }
        for [x, y] in &steps {
            let next = [cell[0] + x, cell[1] + y];
            if !(west..east).contains(&next[0]) || !(south..north).contains(&next[1]) {
                continue;
            }
            let ([from_m, from_pace], [to_m, to_pace]) = (cells[index(cell)], cells[index(next)]);
            let (run, rise) = (f64::from(x * x + y * y).sqrt(), to_m - from_m);
            let level_s = run.hypot(rise) / 1.4 * (from_pace + to_pace) / 2.0;
            let seconds = so_far
                + level_s * (1.0 + settings.slope_weight * (3.5 * (rise / run).max(0.0)).exp_m1());
            if seconds < best[index(next)]
                && rise.abs() / run <= settings.steepest_degrees.to_radians().tan()
                && terrain.way(place(cell), place(next).point()) == Way::Clear
            {
                best[index(next)] = seconds;
                queue.push(Reverse((seconds.to_bits(), next)));
            }
        }
    }
    None
}
