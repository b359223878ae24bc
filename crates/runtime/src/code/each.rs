//! The step with which an Each node begins a round of its list.

use super::{Formula, Node, NodeKind, Slot, Step};

/// Its progress is kept in variables that the compiler adds. They are globals if it resumes, and otherwise locals.
#[derive(Clone, Debug, PartialEq)]
pub struct Each {
    pub list: Formula,
    /// The list as it was given, and in the order in which it is gone through.
    pub given: Slot,
    pub order: Slot,
    /// The int that says which item of `order` is under way.
    pub position: Slot,
    pub forever: bool,
    pub shuffle: bool,
    pub resume: bool,
}

impl Node {
    /// Its [`Step::Each`], with the position of that step.
    #[inline]
    pub fn each(&self) -> Option<(u16, &Each)> {
        if self.kind != NodeKind::Each {
            return None;
        }
        (0..).zip(&self.steps).find_map(|(index, step)| match step {
            Step::Each(each) => Some((index, &**each)),
            _ => None,
        })
    }
}
