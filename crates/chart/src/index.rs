//! Finds the rectangles in an area without looking at all of them.

use std::cell::Cell;

use glam::Vec2;

use crate::Rect;

const CELL_SIZE: f32 = 256.0;

/// A grid of buckets that wraps round, so that its size does not depend on the coordinates.
pub(crate) struct Index {
    side: i64,
    buckets: Vec<Vec<usize>>,
    rects: Vec<Rect>,
    effort: Cell<usize>,
}

impl Index {
    pub fn new(expected_count: usize) -> Self {
        let side = expected_count.isqrt().clamp(1, 128);
        let buckets = vec![Vec::new(); side * side];
        Self { side: side as i64, buckets, rects: Vec::new(), effort: Cell::new(0) }
    }

    pub fn of(rects: impl IntoIterator<Item = Rect>) -> Self {
        let rects: Vec<Rect> = rects.into_iter().collect();
        let mut index = Self::new(rects.len());
        for rect in rects {
            index.insert(rect);
        }
        index
    }

    /// Returns its number, counted from 0.
    pub fn insert(&mut self, rect: Rect) -> usize {
        for bucket in buckets_under(rect, self.side) {
            self.buckets[bucket].push(self.rects.len());
        }
        self.rects.push(rect);
        self.rects.len() - 1
    }

    /// The other rectangles keep their numbers.
    pub fn remove(&mut self, number: usize) {
        self.rects[number] = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
    }

    pub fn is_free(&self, area: Rect) -> bool {
        self.hits(area).next().is_none()
    }

    /// The rectangles that overlap the area, oldest first.
    pub fn overlapping(&self, area: Rect) -> impl Iterator<Item = Rect> {
        self.numbers_overlapping(area).into_iter().map(|number| self.rects[number])
    }

    /// The numbers of the entries that overlap an area.
    pub fn numbers_overlapping(&self, area: Rect) -> Vec<usize> {
        let mut numbers: Vec<usize> = self.hits(area).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// How many entries all queries have looked at, for callers that keep to a budget.
    pub fn effort(&self) -> usize {
        self.effort.get()
    }

    fn hits(&self, area: Rect) -> impl Iterator<Item = usize> {
        buckets_under(area, self.side)
            .flat_map(|bucket| {
                let numbers = &self.buckets[bucket];
                self.effort.set(self.effort.get().saturating_add(1 + numbers.len()));
                numbers.iter().copied()
            })
            .filter(move |&number| self.rects[number].overlaps(area))
    }
}

fn buckets_under(area: Rect, side: i64) -> impl Iterator<Item = usize> {
    let cells = move |axis: usize| {
        let first = (area.min[axis] / CELL_SIZE) as i64;
        let last = ((area.max[axis] / CELL_SIZE) as i64).min(first + side - 1);
        (first..=last).map(move |cell| cell.rem_euclid(side))
    };
    cells(1).flat_map(move |row| cells(0).map(move |column| (row * side + column) as usize))
}
