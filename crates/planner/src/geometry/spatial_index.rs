//! Which squares of a grid a line touches, and an index of things by those squares.

use std::ops::Range;

use glam::DVec2;

use super::Segment;

const USUAL_SIDE_M: f64 = 4.0;

/// Squares numbered row by row from `origin`, which is the least corner of the first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Raster {
    pub origin: DVec2,
    pub side: f64,
    pub columns: usize,
    pub rows: usize,
}

impl Raster {
    /// The squares within `pad` of a segment, and perhaps a few more, as a run in each row.
    #[inline]
    pub fn touched(self, segment: Segment, pad: f64) -> impl Iterator<Item = Range<usize>> {
        let (from, to) = (self.in_squares(segment.from), self.in_squares(segment.to));
        let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
        let pad = pad / self.side + 1e-9;
        let is_level = high.y - low.y < 1e-9;
        let lean = (high.x - low.x) / (high.y - low.y);
        let x_at = move |y: f64| low.x + (lesser(greater(y, low.y), high.y) - low.y) * lean;
        span(low.y - pad, high.y + pad, self.rows).map(move |row| {
            let y = f64::from(row as u32);
            let (a, b) =
                if is_level { (low.x, high.x) } else { (x_at(y - pad), x_at(y + 1.0 + pad)) };
            self.run(row, lesser(a, b) - pad, greater(a, b) + pad)
        })
    }

    /// The squares that a box overlaps, given its diagonal.
    fn covered(self, diagonal: Segment) -> impl Iterator<Item = Range<usize>> {
        let [low, high] = diagonal.ends().map(|end| self.in_squares(end));
        span(low.y, high.y, self.rows).map(move |row| self.run(row, low.x, high.x))
    }

    #[inline]
    fn in_squares(self, point: DVec2) -> DVec2 {
        (point - self.origin) / self.side
    }

    #[inline]
    fn run(self, row: usize, from: f64, to: f64) -> Range<usize> {
        let columns = span(from, to, self.columns);
        row * self.columns + columns.start..row * self.columns + columns.end
    }
}

/// The squares between two coordinates. A float converts to `u32` in a third of the instructions.
#[inline]
fn span(from: f64, to: f64, count: usize) -> Range<usize> {
    (from as u32 as usize).min(count)..((to + 1.0) as u32 as usize).min(count)
}

/// `min` without its rule for NaN, which makes it one instruction. `greater` is the same for `max`.
#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Finds the things near a line. One thing may be found more than once.
#[derive(Debug)]
pub(crate) struct SpatialIndex {
    raster: Raster,
    /// Where each square's part of `things` begins.
    starts: Vec<u32>,
    things: Vec<u32>,
}

impl SpatialIndex {
    /// An index in which each segment is filed wherever it is within `pad`.
    pub fn of_segments(segments: &[Segment], pad: f64) -> Self {
        Self::with_side(segments, pad, USUAL_SIDE_M)
    }

    /// An index of segments in squares of at least this size.
    fn with_side(segments: &[Segment], pad: f64, side_m: f64) -> Self {
        Self::new(segments, pad, side_m, |raster, segment| raster.touched(segment, pad))
    }

    /// An index for long lines, which are fastest with about one and a half things to a square, however large.
    pub fn for_long_lines(segments: &[Segment], pad: f64) -> Self {
        const THINGS_TO_A_SQUARE: f64 = 1.5;
        const LEAST_SIDE_M: f64 = 2.0;
        let size = Segment::around(segments.iter().flat_map(|it| it.ends())).vector();
        let area_m2 = size.max(DVec2::ZERO).element_product() / segments.len().max(1) as f64;
        Self::with_side(segments, pad, (area_m2 * THINGS_TO_A_SQUARE).sqrt().max(LEAST_SIDE_M))
    }

    pub fn of_boxes(diagonals: &[Segment]) -> Self {
        Self::new(diagonals, 0.0, USUAL_SIDE_M, Raster::covered)
    }

    fn new<I: Iterator<Item = Range<usize>>>(
        segments: &[Segment],
        pad: f64,
        least_side_m: f64,
        squares: impl Fn(Raster, Segment) -> I,
    ) -> Self {
        const MOST_FILED: usize = 2_000_000;
        // So that a few things far apart do not make a vast index.
        let most_across = (segments.len() as f64).sqrt() * 4.0 + 16.0;
        let all = match segments {
            [] => Segment::point(DVec2::ZERO),
            _ => Segment::around(segments.iter().flat_map(|it| it.ends())),
        };
        let size = all.vector() + 2.0 * pad;
        let raster_of = |side: f64| {
            let [columns, rows] = (size / side).to_array().map(|across| across as usize + 1);
            Raster { origin: all.from - pad, side, columns, rows }
        };
        let mut raster = raster_of(least_side_m.max(size.max_element() / most_across));
        // Nor may many things that each reach across most of it.
        let most_filed = MOST_FILED.max(8 * segments.len());
        let is_too_fine = |raster: Raster| {
            let mut filed = 0;
            segments.len().saturating_mul(raster.columns * raster.rows) > most_filed
                && segments.iter().flat_map(|it| squares(raster, *it)).any(|run| {
                    filed += run.len();
                    filed > most_filed
                })
        };
        while is_too_fine(raster) {
            raster = raster_of(raster.side * 2.0);
        }
        let Raster { columns, rows, .. } = raster;

        let mut filed = Vec::new();
        for (thing, segment) in (0_u32..).zip(segments) {
            filed.extend(squares(raster, *segment).flatten().map(|square| (square as u32, thing)));
        }
        // A counting sort. Each square's part is filled from its end, which leaves its start.
        let mut starts = vec![0_u32; columns * rows + 1];
        filed.iter().for_each(|(square, _)| starts[*square as usize] += 1);
        (1..starts.len()).for_each(|square| starts[square] += starts[square - 1]);
        let mut things = vec![0; filed.len()];
        for (square, thing) in filed.into_iter().rev() {
            starts[square as usize] -= 1;
            things[starts[square as usize] as usize] = thing;
        }
        Self { raster, starts, things }
    }

    /// All that is filed, square by square.
    pub fn things(&self) -> &[u32] {
        &self.things
    }

    /// The parts of [`things`](Self::things) that were filed within `pad` of a segment.
    #[inline]
    pub fn parts_near(&self, segment: Segment, pad: f64) -> impl Iterator<Item = Range<usize>> {
        self.raster.touched(segment, pad).map(|run| self.part(run))
    }

    #[inline]
    fn part(&self, squares: Range<usize>) -> Range<usize> {
        self.starts[squares.start] as usize..self.starts[squares.end] as usize
    }

    /// What was filed within `pad` of a segment.
    #[inline]
    pub fn near(&self, segment: Segment, pad: f64) -> impl Iterator<Item = usize> {
        let things = self.parts_near(segment, pad).flat_map(|part| &self.things[part]);
        things.map(|thing| *thing as usize)
    }

    /// The things of [`near`](Self::near), in order and each only once.
    pub fn each_near(&self, segment: Segment, pad: f64) -> Vec<usize> {
        let mut found: Vec<usize> = self.near(segment, pad).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    #[inline]
    pub fn at(&self, point: DVec2) -> impl Iterator<Item = usize> {
        self.near(Segment::point(point), 0.0)
    }
}
