//! The planner's rules on level ground, done the plain way: A* on a binary heap, and sight lines that
//! are tested against one wall after another. It works out a cell's cover once, when it comes to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use glam::DVec2;
use sandtable_planner::{Cover, Wall};

use super::WAYS;

/// A cell's middle is at its column and row, in metres.
pub const COLUMNS: usize = 250;
pub const ROWS: usize = 200;
/// By the number of exposed cells in a row.
const FACTORS: [f64; 8] = [1.0, 1.2, 1.5, 3.0, 6.0, 12.0, 25.0, 50.0];
pub const RUNS: usize = FACTORS.len();
const CRAWLING: (f64, usize) = (2.8, 4);
const WALK_M_PER_S: f64 = 1.4;
const BODY_RADIUS_M: f64 = 0.25;
const STANDING_M: f64 = 1.6;
const PRONE_M: f64 = 0.3;

pub struct Scene {
    pub walls: Vec<Wall>,
    pub threats: [DVec2; 3],
    pub ends: [DVec2; 2],
}

#[derive(Clone, Copy)]
struct Line {
    from: DVec2,
    vector: DVec2,
}

impl Line {
    fn new(from: DVec2, to: DVec2) -> Self {
        Self { from, vector: to - from }
    }

    /// How far along this line the other crosses it. It divides only once it knows that they cross.
    fn crossing(self, other: Self) -> Option<f64> {
        let (between, slant) = (other.from - self.from, self.vector.perp_dot(other.vector));
        let [theirs, ours] = [self.vector, other.vector].map(|it| between.perp_dot(it));
        (theirs * (slant - theirs) > 0.0 && ours * (slant - ours) > 0.0).then(|| ours / slant)
    }

    fn is_near(self, point: DVec2) -> bool {
        let share = (point - self.from).dot(self.vector) / self.vector.length_squared();
        let nearest = self.from + self.vector * share.clamp(0.0, 1.0);
        nearest.distance_squared(point) < BODY_RADIUS_M * BODY_RADIUS_M
    }

    fn is_struck_by(self, step: Self) -> bool {
        let has_an_end_near = |a: Self, b: Self| b.is_near(a.from) || b.is_near(a.from + a.vector);
        has_an_end_near(step, self) || has_an_end_near(self, step) || self.crossing(step).is_some()
    }
}

fn middle(cell: usize) -> DVec2 {
    DVec2::new((cell % COLUMNS) as f64, (cell / COLUMNS) as f64)
}

/// For each cell, a bit for each way that is shut.
fn draw(walls: &[(Line, f64)]) -> Vec<u8> {
    let mut shut = vec![0; COLUMNS * ROWS];
    for row in 0..ROWS {
        shut[row * COLUMNS] |= 0b0011_1000;
        shut[(row + 1) * COLUMNS - 1] |= 0b1000_0011;
    }
    for column in 0..COLUMNS {
        shut[column] |= 0b1110_0000;
        shut[(ROWS - 1) * COLUMNS + column] |= 0b0000_1110;
    }
    let reach = BODY_RADIUS_M + SQRT_2;
    for (wall, _) in walls {
        let (to, normal) = (wall.from + wall.vector, wall.vector.perp().normalize());
        let (least, greatest) = (wall.from.min(to) - reach, wall.from.max(to) + reach + 1.0);
        for row in least.y as usize..ROWS.min(greatest.y as usize) {
            for column in least.x as usize..COLUMNS.min(greatest.x as usize) {
                let (cell, from) = (row * COLUMNS + column, DVec2::new(column as f64, row as f64));
                if normal.dot(from - wall.from).abs() > reach {
                    continue;
                }
                for (way, stride) in WAYS.into_iter().enumerate().take(4) {
                    let step = Line { from, vector: stride.map(f64::from).into() };
                    if shut[cell] >> way & 1 == 0 && wall.is_struck_by(step) {
                        shut[cell] |= 1 << way;
                        shut[beside(cell, way)] |= 1 << (way + 4);
                    }
                }
            }
        }
    }
    shut
}

fn beside(cell: usize, way: usize) -> usize {
    cell.wrapping_add_signed((WAYS[way][1] * COLUMNS as i32 + WAYS[way][0]) as isize)
}

/// One pass over the walls serves both postures, and ends at the first wall that hides both.
fn cover(walls: &[(Line, f64)], threats: &[DVec2], at: DVec2) -> Cover {
    let mut cover = Cover::Concealed;
    'threats: for threat in threats {
        let (sight, mut hides_prone) = (Line::new(*threat, at), false);
        for (wall, height_m) in walls {
            let Some(share) = sight.crossing(*wall) else { continue };
            if *height_m >= STANDING_M {
                continue 'threats;
            }
            hides_prone |= *height_m >= STANDING_M + (PRONE_M - STANDING_M) * share;
        }
        if !hides_prone {
            return Cover::Exposed;
        }
        cover = Cover::Prone;
    }
    cover
}

/// Of the route that it finds with so many labels to a cell: one, or one for each of the [`RUNS`].
pub fn cost<const LABELS: usize>(scene: &Scene) -> f64 {
    let line = |it: &Wall| Line::new(it.ends[0].into(), it.ends[1].into());
    let walls: Vec<_> =
        scene.walls.iter().map(|it| (line(it), it.height_m.unwrap_or(f64::MAX))).collect();
    let (shut, mut covers) = (draw(&walls), vec![None; COLUMNS * ROWS]);
    let mut cover_of = |cell: usize| {
        *covers[cell].get_or_insert_with(|| cover(&walls, &scene.threats, middle(cell)))
    };
    let [start, goal] = scene.ends.map(|it| it.y as usize * COLUMNS + it.x as usize);
    let label = |cell: usize, run: usize| cell * LABELS + run % LABELS;

    // Each label's cost, its run, and whether it has been expanded.
    let mut labels = vec![(f64::INFINITY, 0_u8, false); COLUMNS * ROWS * LABELS];
    let first_run = if cover_of(start) == Cover::Prone { CRAWLING.1 } else { 0 };
    labels[label(start, first_run)] = (0.0, first_run as u8, false);
    let mut queue = BinaryHeap::from([Reverse((0, label(start, first_run) as u32))]);
    while let Some(Reverse((_, current))) = queue.pop() {
        let (cell, (so_far, run, was_expanded)) =
            (current as usize / LABELS, labels[current as usize]);
        if cell == goal {
            return so_far;
        }
        labels[current as usize].2 = true;
        for way in (0..8).filter(|way| !was_expanded && shut[cell] >> way & 1 == 0) {
            let (to, longer) = (beside(cell, way), (usize::from(run) + 1).min(RUNS - 1));
            let (factor, run) = match cover_of(to) {
                Cover::Concealed => (1.0, 0),
                Cover::Prone => CRAWLING,
                _ => (FACTORS[longer], longer),
            };
            let cost = so_far + [1.0, SQRT_2].map(|it| it / WALK_M_PER_S)[way % 2] * factor;
            let known = &mut labels[label(to, run)];
            if cost < known.0 && !known.2 {
                *known = (cost, run as u8, false);
                let total = cost + middle(to).distance(scene.ends[1]) / WALK_M_PER_S;
                queue.push(Reverse((total.to_bits(), label(to, run) as u32)));
            }
        }
    }
    f64::INFINITY
}
