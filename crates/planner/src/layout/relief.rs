//! The height of the ground.

use glam::DVec2;

use crate::Point;
use crate::geometry::Segment;

/// Heights at the points of a square grid. Between them the ground runs smoothly, and beyond the
/// grid it stays as it is at the edge.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Relief {
    /// The grid's south-west point.
    pub origin: Point,
    /// The distance from one point to the next: at least 0.1.
    pub spacing_m: f64,
    /// How many points a row has.
    pub columns: usize,
    /// The heights, row by row from the south, and each row from the west.
    pub heights_m: Vec<f64>,
}

impl Relief {
    /// A grid of heights, from its fields in their order.
    pub fn new(origin: Point, spacing_m: f64, columns: usize, heights_m: Vec<f64>) -> Self {
        Self { origin, spacing_m, columns, heights_m }
    }

    /// The ground's height at a point. It is 0 everywhere if there is not one whole row.
    #[doc(hidden)]
    pub fn height_at(&self, point: Point) -> f64 {
        let rows = self.heights_m.len().checked_div(self.columns).unwrap_or(0);
        if rows == 0 {
            return 0.0;
        }
        let last = [self.columns - 1, rows - 1];
        let within = (DVec2::from(point) - DVec2::from(self.origin)) / self.spacing_m;
        let [(west, east, across), (south, north, up)] = [0, 1].map(|axis| {
            let exact = within[axis].clamp(0.0, last[axis] as f64);
            let before = exact as usize;
            (before, (before + 1).min(last[axis]), exact - before as f64)
        });
        let [below, above] = [south, north].map(|row| {
            let row = &self.heights_m[row * self.columns..];
            row[west] + (row[east] - row[west]) * across
        });
        below + (above - below) * up
    }

    /// The shares of a line's length at which it crosses a row or a column of the grid.
    pub(crate) fn lines_along(&self, line: Segment) -> impl Iterator<Item = f64> + use<> {
        let [from, to] = line.ends().map(|end| (end - DVec2::from(self.origin)) / self.spacing_m);
        (0..2).flat_map(move |axis| {
            let (from, to) = (from[axis], to[axis]);
            let crossed = from.min(to).floor() as i64 + 1..from.max(to).ceil() as i64;
            crossed.map(move |nth| (nth as f64 - from) / (to - from))
        })
    }

    /// The slope over the metre round a point, as rise over run.
    pub(crate) fn slope_at(&self, point: DVec2) -> f64 {
        let rise = |half: DVec2| {
            self.height_at((point + half).into()) - self.height_at((point - half).into())
        };
        DVec2::new(rise(DVec2::X / 2.0), rise(DVec2::Y / 2.0)).length()
    }

    /// An upper bound on the slope anywhere, as rise over run.
    pub(crate) fn steepest(&self) -> f64 {
        let rows = self.heights_m.chunks(self.columns);
        let eastward = rows.flat_map(|row| row.iter().zip(&row[1..]));
        let northward = self.heights_m.iter().zip(&self.heights_m[self.columns..]);
        let rise = eastward.chain(northward).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        rise * std::f64::consts::SQRT_2 / self.spacing_m
    }
}
