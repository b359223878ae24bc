//! Splits a chart into the parts that flow from one root each, in rows and columns.

use crate::ShapeKind;
use crate::outline::Outline;

/// What can be reached from a root and from no earlier one. The root is the first member.
pub(super) struct Tree {
    /// The members, in the order in which a walk by priority meets them.
    pub members: Vec<Member>,
}

pub(super) struct Member {
    pub shape: usize,
    /// The member from which the walk came.
    pub parent: Option<usize>,
    /// The members that it leads to, by priority, without those that close a loop.
    pub successors: Vec<usize>,
    pub row: usize,
}

pub(super) fn trees(outline: &Outline) -> Vec<Tree> {
    let mut targets = vec![Vec::new(); outline.shapes.len()];
    let mut is_entered = vec![false; outline.shapes.len()];
    for link in outline.links.iter().filter(|link| link.from != link.to) {
        targets[link.from].push(link.to);
        is_entered[link.to] = true;
    }
    let mut roots: Vec<usize> = (0..outline.shapes.len()).collect();
    roots.sort_by_key(|&number| {
        let shape = &outline.shapes[number];
        let is_marked = shape.marks.catch || shape.marks.always;
        (!shape.marks.initial, shape.kind == ShapeKind::Note, !is_marked, is_entered[number])
    });

    let mut visits = vec![Visit::Pending; outline.shapes.len()];
    let mut trees = Vec::new();
    for root in roots {
        if visits[root] == Visit::Pending {
            trees.push(Tree::walk(root, &targets, &mut visits));
        }
    }
    trees
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Pending,
    /// On the walk's present path, or in an earlier tree.
    Barred,
    Finished(usize),
}

impl Tree {
    /// Keeps its own stack, because a chart may be one chain of thousands.
    fn walk(root: usize, targets: &[Vec<usize>], visits: &mut [Visit]) -> Self {
        let member = |shape, parent| Member { shape, parent, successors: Vec::new(), row: 0 };
        let mut members = vec![member(root, None)];
        let mut finished = Vec::new();
        let mut path = vec![(0, targets[root].iter())];
        visits[root] = Visit::Barred;
        while let Some((current, remaining)) = path.last_mut() {
            let current = *current;
            match remaining.next().map(|&target| (target, visits[target])) {
                Some((target, Visit::Pending)) => {
                    let new = members.len();
                    visits[target] = Visit::Barred;
                    members[current].successors.push(new);
                    members.push(member(target, Some(current)));
                    path.push((new, targets[target].iter()));
                }
                Some((_, Visit::Finished(known))) => members[current].successors.push(known),
                Some((_, Visit::Barred)) => {}
                None => {
                    visits[members[current].shape] = Visit::Finished(current);
                    finished.push(current);
                    path.pop();
                }
            }
        }
        for &current in finished.iter().rev() {
            visits[members[current].shape] = Visit::Barred;
            for successor in members[current].successors.clone() {
                members[successor].row = members[successor].row.max(members[current].row + 1);
            }
        }
        Self { members }
    }

    /// Chains of members that stand one straight below the other. The root's comes first.
    pub fn columns(&self) -> Vec<Vec<usize>> {
        let mut below = vec![None; self.members.len()];
        let mut is_claimed = vec![false; self.members.len()];
        // First choices are served before any other may take a place.
        for choices in [1, usize::MAX] {
            for (member, below) in self.members.iter().zip(&mut below) {
                let mut successors = member.successors.iter().take(choices);
                let is_near = |&&next: &&usize| self.members[next].row == member.row + 1;
                let free = |next: &&usize| !is_claimed[**next] && (choices == 1 || is_near(next));
                if let (None, Some(&next)) = (*below, successors.find(free)) {
                    *below = Some(next);
                    is_claimed[next] = true;
                }
            }
        }
        (0..self.members.len())
            .filter(|&head| !is_claimed[head])
            .map(|head| std::iter::successors(Some(head), |&member| below[member]).collect())
            .collect()
    }
}
