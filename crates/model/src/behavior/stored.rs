//! The shapes in which elements and connectors stand in a file, where they differ from the live ones.

use serde::{Deserialize, Serialize};

use super::{ChoiceBy, Each, ElementId, ElementKind};
use crate::is_default;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) enum Element {
    Node {
        id: ElementId,
        #[serde(default, skip_serializing_if = "is_default")]
        title: String,
        #[serde(default, skip_serializing_if = "is_default")]
        bindings: Vec<String>,
        #[serde(rename = "do", default, skip_serializing_if = "is_default")]
        expression: String,
        #[serde(default, skip_serializing_if = "is_default")]
        comment: String,
    },
    Compound {
        id: ElementId,
        #[serde(default, skip_serializing_if = "is_default")]
        title: String,
        #[serde(default, skip_serializing_if = "is_default")]
        steps: Vec<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        comment: String,
    },
    Each {
        id: ElementId,
        #[serde(default, skip_serializing_if = "is_default")]
        title: String,
        #[serde(default, skip_serializing_if = "is_default")]
        bindings: Vec<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        item: String,
        #[serde(default, skip_serializing_if = "is_default")]
        of: String,
        #[serde(rename = "do", default, skip_serializing_if = "is_default")]
        body: String,
        #[serde(default, skip_serializing_if = "is_default")]
        forever: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        shuffle: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        resume: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        comment: String,
    },
    Choice {
        id: ElementId,
        #[serde(default, skip_serializing_if = "is_default")]
        title: String,
        #[serde(default, skip_serializing_if = "is_default")]
        bindings: Vec<String>,
        #[serde(default)]
        by: ChoiceBy,
        #[serde(default, skip_serializing_if = "is_default")]
        comment: String,
    },
    Final {
        id: ElementId,
        #[serde(default, skip_serializing_if = "is_default")]
        title: String,
        #[serde(default, skip_serializing_if = "is_default")]
        outcome: String,
        #[serde(default, skip_serializing_if = "is_default")]
        comment: String,
    },
    Condition {
        id: ElementId,
        #[serde(default, skip_serializing_if = "is_default")]
        title: String,
        #[serde(default, skip_serializing_if = "is_default")]
        bindings: Vec<String>,
        #[serde(rename = "if", default, skip_serializing_if = "is_default")]
        expression: String,
        #[serde(default, skip_serializing_if = "is_default")]
        comment: String,
    },
    Note {
        id: ElementId,
        #[serde(default, skip_serializing_if = "is_default")]
        text: String,
    },
}

impl From<Element> for super::Element {
    fn from(stored: Element) -> Self {
        match stored {
            Element::Node { id, title, bindings, expression, comment } => {
                Self { id, title, kind: ElementKind::Node(expression), bindings, comment }
            }
            Element::Condition { id, title, bindings, expression, comment } => {
                Self { id, title, kind: ElementKind::Condition(expression), bindings, comment }
            }
            Element::Compound { id, title, steps, comment } => {
                Self { title, comment, ..Self::new(id, ElementKind::Compound(steps)) }
            }
            Element::Each {
                id,
                title,
                bindings,
                item,
                of,
                body,
                forever,
                shuffle,
                resume,
                comment,
            } => {
                let kind = ElementKind::Each(Each { item, of, body, forever, shuffle, resume });
                Self { id, title, kind, bindings, comment }
            }
            Element::Choice { id, title, bindings, by, comment } => {
                Self { id, title, kind: ElementKind::Choice(by), bindings, comment }
            }
            Element::Final { id, title, outcome, comment } => {
                Self { title, comment, ..Self::new(id, ElementKind::Final(outcome)) }
            }
            Element::Note { id, text } => Self::new(id, ElementKind::Note(text)),
        }
    }
}

impl From<super::Element> for Element {
    fn from(super::Element { id, title, kind, bindings, comment }: super::Element) -> Self {
        match kind {
            ElementKind::Node(expression) => {
                Self::Node { id, title, bindings, expression, comment }
            }
            ElementKind::Condition(expression) => {
                Self::Condition { id, title, bindings, expression, comment }
            }
            ElementKind::Compound(steps) => Self::Compound { id, title, steps, comment },
            ElementKind::Each(Each { item, of, body, forever, shuffle, resume }) => Self::Each {
                id,
                title,
                bindings,
                item,
                of,
                body,
                forever,
                shuffle,
                resume,
                comment,
            },
            ElementKind::Choice(by) => Self::Choice { id, title, bindings, by, comment },
            ElementKind::Final(outcome) => Self::Final { id, title, outcome, comment },
            ElementKind::Note(text) => Self::Note { id, text },
        }
    }
}

/// A connector's id is written only where its ends do not already give it.
pub(super) mod connectors {
    use std::collections::{BTreeMap, BTreeSet};

    use serde::{Deserialize, Deserializer, Serializer};

    use crate::{Connector, ConnectorId};

    pub fn serialize<S: Serializer>(connectors: &[Connector], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(connectors.iter().map(|connector| {
            let mut stored = connector.clone();
            if stored.id == stored.plain_id() {
                stored.id = ConnectorId::default();
            }
            stored
        }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Connector>, D::Error> {
        let mut connectors = Vec::<Connector>::deserialize(from)?;
        let mut taken = BTreeSet::new();
        // A line that was copied by hand repeats an id, which nothing else in the file refers to.
        for connector in &mut connectors {
            if !taken.insert(connector.id.clone()) {
                connector.id = ConnectorId::default();
            }
        }
        let mut counts = BTreeMap::new();
        for connector in connectors.iter_mut().filter(|connector| connector.id.is_empty()) {
            let count = counts.entry(connector.plain_id()).or_insert(0);
            connector.id = connector.free_id(count, |id| taken.contains(id));
            taken.insert(connector.id.clone());
        }
        Ok(connectors)
    }
}
