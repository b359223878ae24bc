//! What the compiler hands to the runtime: graphs and typed expressions, with every name resolved.
//!
//! Internal to Sandtable. The runtime trusts its indexes and types.

mod each;
mod expression;
mod indexes;
mod origin;
mod population;
mod quiet;
mod renamed;
mod timed;
mod words;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use each::Each;
pub use expression::{
    Arithmetic, Comparison, Core, Expr, Formula, Op, Operator, Over, Pure, Watch,
};
pub use indexes::{ConnectorIndex, NodeIndex, PartIndex};
pub use origin::{Origin, Site};
pub use population::{Population, Spread};
pub use renamed::{NameKind, Renamed};

pub use crate::random::key_of;
use crate::{Fault, List, Value};

/// The greatest update frequency, which stands for the longest update period.
pub const MOST_FREQUENCY: i32 = 100;
/// The outcome of a lasting action that failed, and the one after which `Failed()` is true.
pub const FAILED: &str = "Failed";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    pub rules: Rules,
    pub enums: Vec<Enum>,
    pub handles: Vec<String>,
    pub functions: Vec<Function>,
    pub events: Vec<EventType>,
    pub shared: Vec<Shared>,
    pub globals: Layout,
    /// The globals whose first value is built on the agent's other globals, each after those that it reads.
    pub first_values: Vec<(Slot, Expr)>,
    pub categories: Vec<Category>,
    pub populations: Vec<Population>,
    /// The behaviors, sorted by name.
    pub behaviors: Vec<Behavior>,
    pub variants: Vec<Variant>,
    pub nodes: Vec<Node>,
    pub conditions: Vec<Condition>,
    pub connectors: Vec<Connector>,
    pub renamed: Vec<Renamed>,
    /// Whether each node is [timed](Self::is_timed). A program works this out, and leaves it empty if no frame needs timers.
    pub timed_nodes: Vec<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub backtracking: bool,
    pub ticks_per_second: u16,
    pub passes_per_tick: u32,
    pub stack_depth: u16,
    pub queue_length: u32,
    pub longest_update_period: u16,
    /// Whether `IsFinished` holds for an agent that has been removed. In a library of version 1 it does not.
    #[serde(default)]
    pub removed_agents_finish: bool,
}

impl Rules {
    #[inline]
    pub fn seconds_in(&self, ticks: u32) -> f64 {
        f64::from(ticks) / f64::from(self.ticks_per_second)
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            backtracking: true,
            ticks_per_second: 30,
            passes_per_tick: 10_000,
            stack_depth: 1_000,
            queue_length: 10_000,
            longest_update_period: 0,
            removed_agents_finish: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    Bool,
    Int,
    Float,
    Agent,
    Enum(u32),
    Text,
    Vector,
    List,
    Handle(u32),
    Any,
}

impl Type {
    /// How many bare floats a variable of it takes. With none, it is kept as a [`Value`].
    #[inline]
    pub(crate) fn width(self) -> usize {
        match self {
            Self::Text | Self::List | Self::Any => 0,
            Self::Vector => 3,
            Self::Handle(_) => 2,
            _ => 1,
        }
    }

    /// Whether it is kept as one bare float.
    #[inline]
    pub fn is_number(self) -> bool {
        matches!(self, Self::Bool | Self::Int | Self::Float | Self::Agent | Self::Enum(_))
    }

    pub fn zero(self) -> Value {
        match self {
            Self::Text => Value::Text(Default::default()),
            Self::Vector => Value::Vector([0.0; 3]),
            Self::List => Value::List(List::default()),
            Self::Handle(_) | Self::Any => Value::Null,
            _ => Value::from_number(0.0, self),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Enum {
    pub name: String,
    /// The values' names, of which there is at least one.
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<(String, Type)>,
    /// The type of a predicate's answer. An action has none.
    pub returns: Option<Type>,
    pub is_lasting: bool,
}

/// An event as the catalog declares it.
#[derive(Clone, Debug, PartialEq)]
pub struct EventType {
    pub name: String,
    /// The parameters, with their defaults as their first values.
    pub parameters: Layout,
    /// How many seconds it waits to be taken.
    pub keeps: f64,
}

/// A group's shared variable, for a game to read and write. Behaviors know it only as an entry of a blackboard.
#[derive(Clone, Debug, PartialEq)]
pub struct Shared {
    pub group: String,
    pub name: String,
    pub formerly: Vec<String>,
    pub ty: Type,
    pub first: Value,
}

/// The variables of a variant, or the globals, with the values that they start with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub variables: Vec<(String, Slot)>,
    pub numbers: Vec<f64>,
    pub values: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub is_global: bool,
    pub origin: Origin,
    pub ty: Type,
    /// Its position among the numbers or among the values, as its type says.
    pub index: u32,
}

impl Layout {
    pub fn add(&mut self, name: &str, is_global: bool, ty: Type, first: Value) -> Slot {
        let index = if ty.width() > 0 { self.numbers.len() } else { self.values.len() } as u32;
        self.numbers.resize(self.numbers.len() + ty.width(), 0.0);
        self.values.extend((ty.width() == 0).then_some(Value::Null));
        let slot = Slot { is_global, origin: Origin::of_name(name), ty, index };
        slot.write(&mut self.numbers, &mut self.values, first);
        self.variables.push((name.to_owned(), slot));
        slot
    }

    /// The variables that the author declared.
    pub fn authored(&self) -> impl Iterator<Item = &(String, Slot)> {
        self.variables.iter().filter(|(_, slot)| slot.origin.is_authored())
    }

    pub fn find(&self, name: &str) -> Option<Slot> {
        self.variables.iter().find(|(other, _)| other == name).map(|(_, slot)| *slot)
    }

    pub fn name_of(&self, slot: Slot) -> &str {
        self.variables.iter().find(|(_, other)| *other == slot).map_or("", |(name, _)| name)
    }

    pub fn first_value(&self, slot: Slot) -> Value {
        slot.read(&self.numbers, &self.values)
    }
}

impl Slot {
    #[inline]
    pub(crate) fn read(self, numbers: &[f64], values: &[Value]) -> Value {
        match self.ty.width() {
            0 => values[self.index as usize].clone(),
            _ => Value::from_words(&numbers[self.index as usize..], self.ty),
        }
    }

    /// The value must already be of the slot's type.
    #[inline]
    pub(crate) fn write(self, numbers: &mut [f64], values: &mut [Value], value: Value) {
        match self.ty.width() {
            0 => values[self.index as usize] = value,
            _ => value.write_words(&mut numbers[self.index as usize..], self.ty),
        }
    }
}

/// A category of descriptors. They are the values of the enum at the same index, the root first.
#[derive(Clone, Debug, PartialEq)]
pub struct Category {
    /// The global that holds the descriptor which was last bound.
    pub slot: Slot,
    /// Each descriptor's parent. The root is its own.
    pub parents: Vec<u32>,
    /// Each descriptor that has a rule, parents before children.
    pub rules: Vec<(u32, Expr)>,
}

impl Category {
    pub fn is_under(&self, mut descriptor: u32, ancestor: u32) -> bool {
        while descriptor != ancestor && descriptor != 0 {
            descriptor = self.parents[descriptor as usize];
        }
        descriptor == ancestor
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    MultiTick,
    UntilBlocked,
    OneTick,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Behavior {
    pub name: String,
    pub origin: Origin,
    pub mode: Mode,
    pub interruptible: bool,
    /// The parameters, with which each variant's variables begin.
    pub parameters: Layout,
    /// The most specific first, so the first that fits is the one.
    pub variants: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub behavior: u32,
    /// Its position in the author's behavior.
    pub position: usize,
    /// The category and descriptor of each thing that an agent must be.
    pub when: Vec<(u32, u32)>,
    pub variables: Layout,
    pub nodes: Range<u32>,
    pub initial: Option<u32>,
    pub catch: Option<u32>,
    pub always: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub id: String,
    pub label: String,
    pub variant: u32,
    pub kind: NodeKind,
    /// Its bindings, then what it does.
    pub steps: Vec<Step>,
    /// The outcome that a final node names.
    pub outcome: Option<Arc<str>>,
    pub exits: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeKind {
    Action,
    /// Its last step starts a lasting action.
    Lasting,
    /// Its last step calls a behavior.
    Call,
    Compound,
    /// It has a [`Step::Each`], and takes the steps after that once for each item.
    Each,
    Final,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Bind(Binding),
    Do(Formula),
    Start {
        function: u32,
        arguments: Vec<Formula>,
    },
    /// The built-in lasting action, with its seconds.
    Wait(Formula),
    Call(Call),
    Each(Box<Each>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub name: String,
    pub slot: Slot,
    pub value: Formula,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub behavior: u32,
    /// An argument for each parameter.
    pub arguments: Vec<Formula>,
    pub outputs: Vec<Output>,
}

/// A parameter whose last value goes back to a variable of the caller.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub parameter: Slot,
    pub name: String,
    pub slot: Slot,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub id: String,
    pub label: String,
    /// Steps that take no time: a binding, or the error of one that did not compile.
    pub bindings: Vec<Step>,
    pub test: Formula,
    /// How it orders its connectors, if it is a choice. Its test is then `true`.
    pub choice: Option<ChoiceBy>,
    pub exits: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChoiceBy {
    Chance,
    Score,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Connector {
    pub id: String,
    /// Steps that take no time, as a condition's bindings are.
    pub bindings: Vec<Step>,
    pub interrupt: bool,
    /// The outcome with which the frame's call or lasting action must have ended.
    pub on: Option<Arc<str>>,
    /// Its weight or score. Each connector out of a choice has one.
    pub weight: Option<Box<Formula>>,
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    Node(u32),
    Condition(u32),
}

impl Condition {
    /// The key of its `Cooldown`, if it has one.
    pub(crate) fn cooldown_key(&self) -> Option<u32> {
        self.test.expr.find(&|op| matches!(op, Op::Core(Core::Cooldown, _)))?.key()
    }
}

impl Step {
    pub(crate) fn formulas(&self) -> &[Formula] {
        match self {
            Self::Bind(Binding { value: formula, .. })
            | Self::Do(formula)
            | Self::Wait(formula) => std::slice::from_ref(formula),
            Self::Start { arguments, .. } | Self::Call(Call { arguments, .. }) => arguments,
            Self::Each(each) => std::slice::from_ref(&each.list),
        }
    }

    /// Whether it binds an item of a list, and so makes its condition false when the list is empty.
    pub fn picks_an_item(&self) -> bool {
        let picks = |op: &Op| matches!(op, Op::Over(Over::Best | Over::OneOf, _));
        matches!(self, Self::Bind(binding) if binding.value.expr.any(&picks))
    }
}

impl Node {
    /// Whether a direct connector out of it waits for what it started.
    #[inline]
    pub fn waits(&self) -> bool {
        matches!(self.kind, NodeKind::Call | NodeKind::Lasting | NodeKind::Each)
    }
}

impl Code {
    #[inline]
    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline]
    pub fn variant_of(&self, node: u32) -> &Variant {
        &self.variants[self.node(node).variant as usize]
    }

    #[inline]
    pub fn behavior_of(&self, variant: &Variant) -> &Behavior {
        &self.behaviors[variant.behavior as usize]
    }

    /// The names of the behaviors that the author knows, sorted.
    pub fn authored_behaviors(&self) -> impl Iterator<Item = &str> {
        let authored = self.behaviors.iter().filter(|behavior| behavior.origin.is_authored());
        authored.map(|behavior| behavior.name.as_str())
    }

    pub fn find_behavior(&self, name: &str) -> Result<u32, Fault> {
        match self.behaviors.binary_search_by(|behavior| behavior.name.as_str().cmp(name)) {
            Ok(index) => Ok(index as u32),
            Err(_) => Err(Fault::new(format!("there is no behavior `{name}`"))),
        }
    }

    pub fn variant_name(&self, variant: &Variant) -> String {
        let name = &self.behavior_of(variant).name;
        let descriptors: Vec<&str> =
            variant.when.iter().map(|choice| self.descriptor_name(*choice)).collect();
        if descriptors.is_empty() {
            name.clone()
        } else {
            format!("{name} [{}]", descriptors.join(", "))
        }
    }

    /// The root is a descriptor like any other only for agents that start with it.
    pub fn descriptors_to_cover(&self, category: u32) -> Range<u32> {
        let category = &self.categories[category as usize];
        let starts_at_root = self.globals.numbers[category.slot.index as usize] == 0.0;
        u32::from(!starts_at_root)..category.parents.len() as u32
    }

    pub fn descriptor_name(&self, (category, descriptor): (u32, u32)) -> &str {
        &self.enums[category as usize].values[descriptor as usize]
    }

    pub fn type_name(&self, ty: Type) -> &str {
        match ty {
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "float",
            Type::Agent => "agent",
            Type::Text => "text",
            Type::Vector => "vector",
            Type::List => "list",
            Type::Any => "any",
            Type::Enum(index) => &self.enums[index as usize].name,
            Type::Handle(index) => &self.handles[index as usize],
        }
    }

    /// The conditions that can be reached from a variant's nodes.
    pub fn conditions_of(&self, variant: &Variant) -> BTreeSet<u32> {
        let mut exits: Vec<u32> =
            variant.nodes.clone().flat_map(|node| self.node(node).exits.clone()).collect();
        let mut found = BTreeSet::new();
        while let Some(exit) = exits.pop() {
            if let Target::Condition(condition) = self.connectors[exit as usize].target
                && found.insert(condition)
            {
                exits.extend(self.conditions[condition as usize].exits.clone());
            }
        }
        found
    }

    pub fn site(&self, node: u32) -> Site<'_> {
        self.site_beside(node, &self.node(node).id)
    }

    /// The site of a condition or connector in the same variant as a node.
    pub fn site_beside<'a>(&'a self, node: u32, id: &'a str) -> Site<'a> {
        let variant = self.variant_of(node);
        let Behavior { name, origin, .. } = self.behavior_of(variant);
        Site { behavior: name, origin: *origin, variant: variant.position, id }
    }
}
