//! One thing on which two versions of a document disagree.

use super::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Base,
    Ours,
    Theirs,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Mode {
    ThreeWay,
    /// The ancestor is unknown, so every difference is a conflict. Theirs stands in for the base.
    TwoWay,
    /// The same, and the connectors and marks that come and go with an element are listed too.
    Comparison,
}

/// One step into a document: a field, an entry of a map, or an item of the list that the step before led to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Field(String),
    Entry(String),
    /// Its id or name, if it has one, and its position in the first of ours, theirs and the base that has it.
    Item {
        name: Option<String>,
        position: usize,
        side: Side,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Value,
    /// One side has added or removed it, and the other has built on how things were.
    Dependence,
    /// The order of a list's items. For connectors, it is that of those which leave this element.
    Order(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    pub path: Vec<Step>,
    pub reason: Reason,
    /// What the base, ours and theirs have there.
    pub(super) values: [Option<Tree>; 3],
}

impl Conflict {
    pub fn value(&self, side: Side) -> Option<&Tree> {
        self.values[side as usize].as_ref()
    }

    /// Ours, unless only theirs has anything. A chart that takes this side shows all that is in conflict.
    pub fn fuller_side(&self) -> Side {
        if self.value(Side::Ours).is_some() { Side::Ours } else { Side::Theirs }
    }

    /// Whether the two are about the same thing, whatever has been chosen elsewhere.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.path, &self.reason) == (&other.path, &other.reason)
    }

    /// The name of the item of this list that the path passes through.
    pub fn item_of(&self, list: &str) -> Option<&str> {
        self.path.windows(2).find_map(|pair| match pair {
            [Step::Field(field), Step::Item { name, .. }] if field == list => name.as_deref(),
            _ => None,
        })
    }

    /// The id of the element or connector that it is about.
    pub fn part(&self) -> Option<&str> {
        let source = match &self.reason {
            Reason::Order(source) if !source.is_empty() => Some(source.as_str()),
            _ => None,
        };
        self.item_of("elements").or(self.item_of("connectors")).or(source)
    }

    /// The last field of the path, which holds the value or its list.
    pub fn field(&self) -> &str {
        let field = self.path.iter().rev().find_map(|step| match step {
            Step::Field(field) => Some(field.as_str()),
            _ => None,
        });
        field.unwrap_or_default()
    }
}
