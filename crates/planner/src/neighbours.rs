//! The eight neighbours of a square in a grid.

use crate::search::Node;

/// The eight ways out of a square, as columns and rows. Each is four places from its opposite.
pub(crate) const NEIGHBOURS: [(isize, isize); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// What each way adds to the number of a square, with wrapping, if they are numbered row by row.
pub(crate) fn offsets(columns: usize) -> [Node; 8] {
    NEIGHBOURS.map(|(across, up)| (up * columns as isize + across) as Node)
}

/// A bit for each of some of the neighbours.
pub(crate) struct Ways(u32);

impl Ways {
    /// The exits that pass a test. It tests all eight ways, which is faster than a branch for each.
    #[inline(always)]
    pub fn among(exits: u8, passes: impl Fn(usize) -> bool) -> Self {
        let mut passed = 0;
        for way in 0..8 {
            passed |= u32::from(passes(way)) << way;
        }
        Self(passed & u32::from(exits))
    }
}

impl Iterator for Ways {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let way = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % 8)?;
        self.0 &= self.0 - 1;
        Some(way)
    }
}
