//! An index of outlines for one question: which of them hold a point?

use glam::DVec2;

use super::{Segment, SpatialIndex, box_around, enclose, sides};
use crate::Point;

const SIDES_TO_A_BAND: usize = 8;
const MOST_BANDS: usize = 256;

#[derive(Debug)]
pub struct Polygons {
    all: Vec<Polygon>,
    index: SpatialIndex,
}

/// An outline's sides, in level bands from south to north. Only those in a point's band can pass east of it.
#[derive(Debug)]
struct Polygon {
    bounds: Segment,
    bands: Vec<Vec<Segment>>,
}

impl Polygon {
    fn new(outline: &[Point]) -> Self {
        let count = (outline.len() / SIDES_TO_A_BAND).clamp(1, MOST_BANDS);
        let mut polygon = Self { bounds: box_around(outline), bands: vec![Vec::new(); count] };
        for side in sides(outline) {
            let [a, b] = side.ends().map(|end| polygon.band_of(end));
            polygon.bands[a.min(b)..=a.max(b)].iter_mut().for_each(|band| band.push(side));
        }
        polygon
    }

    #[inline]
    fn band_of(&self, point: DVec2) -> usize {
        let share = (point.y - self.bounds.from.y) / self.bounds.vector().y;
        ((share * self.bands.len() as f64) as usize).min(self.bands.len() - 1)
    }

    #[inline]
    fn holds(&self, point: DVec2) -> bool {
        (point.cmpge(self.bounds.from) & point.cmple(self.bounds.to)).all()
            && enclose(self.bands[self.band_of(point)].iter().copied(), point)
    }
}

impl Polygons {
    pub fn new<'a>(outlines: impl Iterator<Item = &'a [Point]>) -> Self {
        let all: Vec<Polygon> = outlines.map(Polygon::new).collect();
        let boxes: Vec<Segment> = all.iter().map(|polygon| polygon.bounds).collect();
        Self { all, index: SpatialIndex::of_boxes(&boxes) }
    }

    /// The positions of the outlines that hold a point.
    #[inline]
    pub fn at(&self, point: DVec2) -> impl Iterator<Item = usize> {
        self.index.at(point).filter(move |polygon| self.all[*polygon].holds(point))
    }

    /// The outlines whose boxes come within a distance of a line, and perhaps a few more.
    pub(crate) fn near(&self, line: Segment, distance_m: f64) -> Vec<usize> {
        self.index.each_near(line, distance_m)
    }
}
