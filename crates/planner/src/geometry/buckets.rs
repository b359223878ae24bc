//! Which squares of a grid a line touches, and an index of things by those squares.

use std::ops::Range;

use glam::DVec2;

use super::Segment;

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
    pub fn touched(self, segment: Segment, pad: f64) -> impl Iterator<Item = Range<usize>> {
        let [from, to] = segment.ends().map(|end| (end - self.origin) / self.side);
        let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
        let pad = pad / self.side + 1e-9;
        let is_level = high.y - low.y < 1e-9;
        let lean = (high.x - low.x) / (high.y - low.y);
        let x_at = move |y: f64| low.x + (y.clamp(low.y, high.y) - low.y) * lean;
        span(low.y - pad, high.y + pad, self.rows).map(move |row| {
            let y = row as f64;
            let (a, b) =
                if is_level { (low.x, high.x) } else { (x_at(y - pad), x_at(y + 1.0 + pad)) };
            self.run(row, a.min(b) - pad, a.max(b) + pad)
        })
    }

    /// The squares that a box overlaps, given its diagonal.
    fn covered(self, diagonal: Segment) -> impl Iterator<Item = Range<usize>> {
        let [low, high] = diagonal.ends().map(|end| (end - self.origin) / self.side);
        span(low.y, high.y, self.rows).map(move |row| self.run(row, low.x, high.x))
    }

    fn run(self, row: usize, from: f64, to: f64) -> Range<usize> {
        let columns = span(from, to, self.columns);
        row * self.columns + columns.start..row * self.columns + columns.end
    }
}

fn span(from: f64, to: f64, count: usize) -> Range<usize> {
    (from as usize).min(count)..((to + 1.0) as usize).min(count)
}

/// Finds the things near a line. One thing may be found more than once.
#[derive(Debug)]
pub(crate) struct Buckets {
    raster: Raster,
    /// Where each square's part of `things` begins.
    starts: Vec<u32>,
    things: Vec<u32>,
}

impl Buckets {
    /// Each segment is filed wherever it is within `pad`.
    pub fn of_segments(segments: &[Segment], pad: f64) -> Self {
        Self::new(segments, pad, |raster, segment| raster.touched(segment, pad))
    }

    pub fn of_boxes(diagonals: &[Segment]) -> Self {
        Self::new(diagonals, 0.0, Raster::covered)
    }

    fn new<I: Iterator<Item = Range<usize>>>(
        segments: &[Segment],
        pad: f64,
        squares: impl Fn(Raster, Segment) -> I,
    ) -> Self {
        const LEAST_SIDE_M: f64 = 4.0;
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
        let mut raster = raster_of(LEAST_SIDE_M.max(size.max_element() / most_across));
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
            filed.extend(squares(raster, *segment).flatten().map(|square| (square, thing)));
        }
        filed.sort_unstable();
        let mut starts = vec![0; columns * rows + 1];
        filed.iter().for_each(|(square, _)| starts[square + 1] += 1);
        (1..starts.len()).for_each(|square| starts[square] += starts[square - 1]);
        Self { raster, starts, things: filed.into_iter().map(|(_, thing)| thing).collect() }
    }

    /// What was filed within `pad` of a segment.
    pub fn near(&self, segment: Segment, pad: f64) -> impl Iterator<Item = usize> {
        let runs = self.raster.touched(segment, pad);
        runs.flat_map(|run| {
            &self.things[self.starts[run.start] as usize..self.starts[run.end] as usize]
        })
        .map(|thing| *thing as usize)
    }

    pub fn at(&self, point: DVec2) -> impl Iterator<Item = usize> {
        self.near(Segment::point(point), 0.0)
    }
}
