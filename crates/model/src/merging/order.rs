//! Merges the orders that two sides have given to the items of a list.

use std::collections::BTreeSet;

use super::conflict::Side;

/// The items that both sides have, in each side's order, and each side's own in the gaps between those.
pub(super) struct Orders {
    shared: [Vec<usize>; 2],
    gaps: [Vec<Vec<usize>>; 2],
    /// Whether each side has the shared items in another order than the base.
    has_reordered: [bool; 2],
}

impl Orders {
    pub fn new([base, ours, theirs]: &[Vec<usize>; 3]) -> Self {
        let [in_base, in_ours, in_theirs] = [base, ours, theirs].map(BTreeSet::from_iter);
        let is_shared = |row: &&usize| in_ours.contains(row) && in_theirs.contains(row);
        let shared: [Vec<usize>; 2] =
            [ours, theirs].map(|it| it.iter().filter(is_shared).copied().collect());
        let gaps =
            [ours, theirs].map(|it| it.split(|row| is_shared(&row)).map(<[_]>::to_vec).collect());
        let has_reordered = shared.each_ref().map(|order| {
            !order.iter().filter(|row| in_base.contains(row)).eq(base.iter().filter(is_shared))
        });
        Self { shared, gaps, has_reordered }
    }

    pub fn differ(&self) -> bool {
        self.shared[0] != self.shared[1]
    }

    /// Whether they differ, and not by one side's doing alone.
    pub fn clash(&self) -> bool {
        self.differ() && self.has_reordered[0] == self.has_reordered[1]
    }

    /// Whether both have added in one place, or one has added amid what the other has reordered.
    pub fn leave_a_place_open(&self) -> bool {
        let [ours, theirs] = &self.gaps;
        let adds_amid = |side: usize| {
            let mut inner = self.gaps[side].iter().skip(1).rev().skip(1);
            self.differ() && self.has_reordered[1 - side] && inner.any(|gap| !gap.is_empty())
        };
        ours.iter().zip(theirs).any(|(a, b)| !a.is_empty() && !b.is_empty())
            || adds_amid(0)
            || adds_amid(1)
    }

    /// One order of all. A chosen side has its way, and otherwise `comes_first` settles two additions in one place.
    pub fn joined(
        &self,
        chosen: Option<Side>,
        comes_first: impl Fn(usize, usize) -> bool,
    ) -> Vec<usize> {
        let is_theirs =
            chosen.map_or(self.has_reordered == [false, true], |side| side == Side::Theirs);
        let mut shared = self.shared[usize::from(is_theirs)].iter();
        let mut all = Vec::new();
        for (ours, theirs) in self.gaps[0].iter().zip(&self.gaps[1]) {
            let is_ours_first = match (chosen, ours.first().zip(theirs.first())) {
                (None, Some((ours, theirs))) => comes_first(*ours, *theirs),
                _ => !is_theirs,
            };
            let runs = if is_ours_first { [ours, theirs] } else { [theirs, ours] };
            all.extend(runs.into_iter().flatten().chain(shared.next()));
        }
        all
    }
}
