//! A behavior as it is drawn: variants, their elements and the connectors between them.

mod each;
mod following;
mod ids;
mod overrides;
mod stored;
mod stored_variants;

use std::collections::{BTreeMap, BTreeSet};
use std::slice::from_ref;

use serde::{Deserialize, Serialize};

use crate::expression::{Role, last_called_name};
use crate::{Parameter, Place, Variable, is_default};
pub use each::Each;
pub use ids::{ConnectorId, ElementId, PartId};
pub use overrides::{Change, Difference, Overrides};

/// A place on the canvas, in points at 100% zoom, with y downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(i32, i32)", into = "(i32, i32)")]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl From<(i32, i32)> for Point {
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

impl From<Point> for (i32, i32) {
    fn from(point: Point) -> Self {
        (point.x, point.y)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Behavior {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// How a call of it reads on a chart.
    #[serde(default, skip_serializing_if = "is_default")]
    pub phrase: String,
    /// A name or `#rrggbb`, which marks its calls.
    #[serde(default, skip_serializing_if = "is_default")]
    pub colour: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<Parameter>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mode: Mode,
    /// Whether the connectors of its callers go untested while it runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub non_interruptible: bool,
    /// Its earlier names, the oldest first, under which snapshots may know it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// How many parameters it has had at most, if it now has fewer. A new one in such a place needs a label.
    #[serde(default, skip_serializing_if = "is_default")]
    pub had_parameters: usize,
    #[serde(default, skip_serializing_if = "is_default", with = "stored_variants")]
    pub variants: Vec<Variant>,
}

/// How much of a behavior runs in one tick, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    MultiTick,
    UntilBlocked,
    OneTick,
}

/// One chart of a behavior, for the agents that have certain descriptors.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variant {
    /// Category to descriptor. A category that is left out matches every agent.
    pub when: BTreeMap<String, String>,
    /// The position of the variant that it follows. It is whole here, but its file has only what differs.
    pub follows: Option<usize>,
    pub locals: Vec<Variable>,
    pub initial: Option<ElementId>,
    pub catch: Option<ElementId>,
    pub always: Option<ElementId>,
    pub elements: Vec<Element>,
    /// The connectors. Those that leave one element are tried in the order in which they stand here.
    pub connectors: Vec<Connector>,
    /// The centre of each element that has been placed.
    pub positions: BTreeMap<ElementId, Point>,
    /// The points that a connector passes through, where the author has bent it.
    pub bends: BTreeMap<ConnectorId, Vec<Point>>,
}

/// Anything on a chart but a connector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "stored::Element", into = "stored::Element")]
pub struct Element {
    pub id: ElementId,
    /// A heading in the author's own words. A note has none.
    pub title: String,
    pub kind: ElementKind,
    /// The bindings, each as `variable = expression`. A compound, a final node and a note have none.
    pub bindings: Vec<String>,
    pub comment: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ElementKind {
    /// A call node if the expression calls a behavior, and otherwise an action node.
    Node(String),
    /// Bindings, actions and calls that run within one tick.
    Compound(Vec<String>),
    Each(Each),
    /// It ends the behavior with this outcome, or with none if that is empty.
    Final(String),
    Condition(String),
    /// A path passes through it as through a condition, and it picks among its connectors by their weights.
    Choice(ChoiceBy),
    /// Free text for the reader. It takes no connectors.
    Note(String),
}

/// How a choice picks: at random by weight, or the highest weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChoiceBy {
    #[default]
    Chance,
    Score,
}

/// The outcome of a lasting action that failed. A final node may name it too.
pub const FAILED: &str = "Failed";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Connector {
    /// Left out of the file while it is the one that [`Variant::connect`] would choose.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: ConnectorId,
    pub from: ElementId,
    pub to: ElementId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub interrupt: bool,
    /// The outcome with which its source must have ended. If empty, any will do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: String,
    /// The expression for its weight or score, if it leaves a choice.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bindings: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comment: String,
}

impl Element {
    pub fn new(id: impl Into<ElementId>, kind: ElementKind) -> Self {
        Self {
            id: id.into(),
            title: String::new(),
            kind,
            bindings: Vec::new(),
            comment: String::new(),
        }
    }

    /// Whether execution can rest here.
    pub fn is_node(&self) -> bool {
        !matches!(
            self.kind,
            ElementKind::Condition(_) | ElementKind::Choice(_) | ElementKind::Note(_)
        )
    }

    pub fn is_final(&self) -> bool {
        matches!(self.kind, ElementKind::Final(_))
    }

    /// Its expressions, in the order in which they run.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let (list, own) = match &self.kind {
            ElementKind::Node(text) | ElementKind::Condition(text) => (None, from_ref(text)),
            ElementKind::Compound(steps) => (None, steps.as_slice()),
            ElementKind::Each(each) => (Some(&each.of), from_ref(&each.body)),
            ElementKind::Final(_) | ElementKind::Choice(_) | ElementKind::Note(_) => {
                (None, &[][..])
            }
        };
        self.bindings.iter().chain(list).chain(own)
    }

    /// One of its [`texts`](Self::texts) by its position, with what that is for.
    pub fn text_mut(&mut self, index: usize) -> Option<(Role, &mut String)> {
        let Some(index) = index.checked_sub(self.bindings.len()) else {
            return Some((Role::Binding, &mut self.bindings[index]));
        };
        match &mut self.kind {
            ElementKind::Node(text) if index == 0 => Some((Role::Node, text)),
            ElementKind::Condition(text) if index == 0 => Some((Role::Condition, text)),
            ElementKind::Compound(steps) => Some((Role::Step, steps.get_mut(index)?)),
            ElementKind::Each(each) => {
                [(Role::List, &mut each.of), (Role::Node, &mut each.body)].into_iter().nth(index)
            }
            _ => None,
        }
    }

    /// The name that it ends by calling, if it is a node whose connectors wait for that.
    pub fn last_called_name(&self) -> Option<String> {
        match &self.kind {
            ElementKind::Node(text) | ElementKind::Each(Each { body: text, .. }) => {
                last_called_name(text)
            }
            _ => None,
        }
    }

    /// Its text on one line, for messages and lists.
    pub fn label(&self) -> String {
        let text = match &self.kind {
            ElementKind::Node(text) | ElementKind::Condition(text) | ElementKind::Note(text) => {
                text.clone()
            }
            ElementKind::Compound(steps) => steps.join("; "),
            ElementKind::Each(Each { item, of, body, .. }) => {
                format!("for each {item} of {of}: {body}")
            }
            ElementKind::Final(outcome) if outcome.is_empty() => "Done".to_owned(),
            ElementKind::Final(outcome) => outcome.clone(),
            ElementKind::Choice(by) => by.label().to_owned(),
        };
        let text = if text.trim().is_empty() { self.bindings.join("; ") } else { text };
        let text = if text.trim().is_empty() { &self.title } else { &text };
        let words: Vec<&str> = text.split_whitespace().collect();
        if words.is_empty() { "(empty)".to_owned() } else { words.join(" ") }
    }
}

impl ElementKind {
    /// A final node with no outcome.
    pub const DONE: Self = Self::Final(String::new());
}

impl ChoiceBy {
    pub fn label(self) -> &'static str {
        match self {
            Self::Chance => "by chance",
            Self::Score => "by score",
        }
    }
}

impl Behavior {
    /// The outcomes that the final nodes of its variants name, sorted.
    pub fn outcomes(&self) -> BTreeSet<&str> {
        let elements = self.variants.iter().flat_map(|variant| &variant.elements);
        let outcomes = elements.filter_map(|element| match &element.kind {
            ElementKind::Final(outcome) => Some(outcome.as_str()),
            _ => None,
        });
        outcomes.filter(|outcome| !outcome.is_empty()).collect()
    }
}

impl Connector {
    /// Its weight if it has one, and then its bindings.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        Some(&self.weight).filter(|weight| !weight.is_empty()).into_iter().chain(&self.bindings)
    }

    /// One of its [`texts`](Self::texts) by its position, with what that is for.
    pub fn text_mut(&mut self, index: usize) -> Option<(Role, &mut String)> {
        let weight = Some((Role::Weight, &mut self.weight)).filter(|it| !it.1.is_empty());
        weight.into_iter().chain(self.bindings.iter_mut().map(|it| (Role::Binding, it))).nth(index)
    }

    fn plain_id(&self) -> ConnectorId {
        format!("{}>{}", self.from, self.to).into()
    }

    /// Goes on from a count of the ids that have been tried for these ends.
    fn free_id(&self, tried: &mut usize, is_taken: impl Fn(&str) -> bool) -> ConnectorId {
        loop {
            *tried += 1;
            let id = match *tried {
                1 => self.plain_id(),
                count => format!("{}#{count}", self.plain_id()).into(),
            };
            if !is_taken(&id) {
                return id;
            }
        }
    }
}

impl Variant {
    pub fn element(&self, id: &(impl PartialEq<ElementId> + ?Sized)) -> Option<&Element> {
        self.elements.iter().find(|element| *id == element.id)
    }

    /// The nodes that have its marks, in the order of [`Mark`](crate::Mark).
    pub fn marks_mut(&mut self) -> [&mut Option<ElementId>; 3] {
        [&mut self.initial, &mut self.catch, &mut self.always]
    }

    pub fn element_mut(
        &mut self,
        id: &(impl PartialEq<ElementId> + ?Sized),
    ) -> Option<&mut Element> {
        self.elements.iter_mut().find(|element| *id == element.id)
    }

    pub fn connector(&self, id: &(impl PartialEq<ConnectorId> + ?Sized)) -> Option<&Connector> {
        self.connectors.iter().find(|connector| *id == connector.id)
    }

    /// The connectors out of an element, in the order in which they are tried.
    pub fn leaving(
        &self,
        id: &(impl PartialEq<ElementId> + ?Sized),
    ) -> impl Iterator<Item = &Connector> {
        self.connectors.iter().filter(move |connector| *id == connector.from)
    }

    /// Adds a connector that is tried after the others out of `from`, and stands beside them.
    pub fn connect(
        &mut self,
        from: impl Into<ElementId>,
        to: impl Into<ElementId>,
    ) -> &mut Connector {
        let mut connector = Connector { from: from.into(), to: to.into(), ..Connector::default() };
        let plain = connector.plain_id();
        let ids = self.connectors.iter().map(|it| it.id.as_str());
        let taken: BTreeSet<&str> = ids.filter(|it| it.starts_with(&*plain)).collect();
        connector.id = connector.free_id(&mut 0, |id| taken.contains(id));
        let last_sibling = self.connectors.iter().rposition(|other| other.from == connector.from);
        let index = last_sibling.map_or(self.connectors.len(), |index| index + 1);
        self.connectors.insert(index, connector);
        &mut self.connectors[index]
    }

    /// Every expression on the chart.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let of_connectors = self.connectors.iter().flat_map(Connector::texts);
        self.elements.iter().flat_map(Element::texts).chain(of_connectors)
    }

    /// Whether it has a local of this name, be that declared or the item of an Each node.
    pub fn has_local(&self, name: &str) -> bool {
        self.locals.iter().any(|local| local.name == name)
            || self.each_nodes().any(|(_, each)| each.item == name)
    }

    /// Each of its Each nodes, with its position among the elements.
    pub fn each_nodes(&self) -> impl Iterator<Item = (usize, &Each)> {
        self.elements.iter().enumerate().filter_map(|(index, element)| match &element.kind {
            ElementKind::Each(each) => Some((index, each)),
            _ => None,
        })
    }

    /// Every expression on the chart with its place and role, given the variant's own place.
    pub fn texts_mut(&mut self, place: &Place) -> Vec<(Place, Role, &mut String)> {
        let mut texts = Vec::new();
        let with_role = |role| move |(place, text)| (place, role, text);
        for (place, element) in place.items("elements", &mut self.elements) {
            texts.extend(
                place.items("bindings", &mut element.bindings).map(with_role(Role::Binding)),
            );
            match &mut element.kind {
                ElementKind::Node(text) => texts.push((place.field("do"), Role::Node, text)),
                ElementKind::Condition(text) => {
                    texts.push((place.field("if"), Role::Condition, text))
                }
                ElementKind::Compound(steps) => {
                    texts.extend(place.items("steps", steps).map(with_role(Role::Step)))
                }
                ElementKind::Each(each) => texts.extend([
                    (place.field("of"), Role::List, &mut each.of),
                    (place.field("do"), Role::Node, &mut each.body),
                ]),
                ElementKind::Final(_) | ElementKind::Choice(_) | ElementKind::Note(_) => {}
            }
        }
        for (place, connector) in place.items("connectors", &mut self.connectors) {
            if !connector.weight.is_empty() {
                texts.push((place.field("weight"), Role::Weight, &mut connector.weight));
            }
            texts.extend(
                place.items("bindings", &mut connector.bindings).map(with_role(Role::Binding)),
            );
        }
        texts
    }

    /// Its descriptors, as on its tab.
    pub fn label(&self) -> String {
        if self.when.is_empty() {
            return "Default".to_owned();
        }
        self.when.values().cloned().collect::<Vec<_>>().join(", ")
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Mark {
    Initial,
    Catch,
    Always,
}
