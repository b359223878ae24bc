//! What each name of a project means.

mod rosters;

pub(crate) mod stand_ins;

use std::collections::BTreeMap;
use std::sync::Arc;

use sandtable_model::expression::{self as syntax, ExprKind};
use sandtable_model::map::NamedPart;
use sandtable_model::{Attribute, Direction, NameKind, Remedy, did_you_mean, item_type_span};
use sandtable_runtime::Value;
use sandtable_runtime::code::{Code, Core, Expr, Origin, Over, Pure, Slot, Type, Watch};

use stand_ins::StandIns;

#[derive(Clone, Debug, Default)]
pub struct Symbols {
    pub(crate) attributes: Vec<String>,
    pub(crate) declared_attributes: Vec<Attribute>,
    pub(crate) rosters: Vec<crate::Roster>,
    /// The program, but for its charts.
    pub(crate) code: Code,
    pub(crate) types: BTreeMap<String, Type>,
    pub(crate) values: BTreeMap<String, Named>,
    /// The type of the items of each global or constant that is a list with one.
    pub(crate) item_types: BTreeMap<String, Type>,
    /// The globals whose first value is wrong. Reading one is an error, since its zero would pass for that value.
    pub(crate) unset: Vec<Slot>,
    /// The constants that are built on an agent's globals. Each is a global that nothing may bind.
    pub(crate) read_only: Vec<Slot>,
    /// The enums and categories that have a value of each name.
    pub(crate) choices: BTreeMap<String, Vec<u32>>,
    pub(crate) callables: BTreeMap<String, Callable>,
    /// The built-in ones, which `Core.Name()` reaches even where the project hides them.
    pub(crate) core: BTreeMap<String, Callable>,
    pub(crate) events: BTreeMap<String, Callable>,
    /// For each group that has a `per`, what gives its name in the run.
    pub(crate) group_names: BTreeMap<String, Expr>,
    /// The outcomes that each behavior's final nodes name.
    pub(crate) outcomes: BTreeMap<String, Vec<String>>,
    pub(crate) constraints: Vec<Constraint>,
    /// The world reads each of these as a number from 0 to 1.
    pub(crate) world_attributes: &'static [Attribute],
    /// The compiled stand-ins. Their own symbols have none.
    pub(crate) stand_ins: Option<Arc<StandIns>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Named {
    Variable(Slot),
    Constant(Expr),
    Category(u32),
    Group,
    Shared(SharedVariable),
}

/// A variable of which a group has one copy.
#[derive(Clone, Debug)]
pub(crate) struct SharedVariable {
    pub group: String,
    pub ty: Type,
    /// Its first value, or `None` if that has an error.
    pub first: Option<Value>,
    pub formerly: Vec<String>,
}

/// A function's name, one of its parameters' names, and what that parameter takes.
pub type Constraint = (&'static str, &'static str, Takes);

/// What a parameter takes, where that is less than its type allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    /// A number from the first to the second.
    Range(f64, f64),
    NameOf(NamedPart),
}

/// A behavior, action or predicate.
#[derive(Clone, Debug)]
pub struct Callable {
    pub name: String,
    pub help: String,
    /// How a call reads, and how it reads after `!`. Either may be empty.
    pub phrase: String,
    pub negation: String,
    pub folder: String,
    pub parameters: Vec<Parameter>,
    pub kind: CallableKind,
    /// The type of the items of its answer, if that is a list with one.
    pub(crate) item_type: Option<Type>,
    pub(crate) target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallableKind {
    Behavior,
    Action,
    LastingAction,
    Predicate(Type),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Behavior(u32),
    Host(u32),
    Pure(Pure),
    Core(Core),
    Over(Over),
    Watch(Watch),
    /// The built-in lasting action.
    Wait,
    /// `Is(descriptor)`, whose argument is read while compiling.
    Is,
    Events(EventFunction),
    /// An event, by its position in the program. Only `Send` takes a call of one.
    Event(usize),
}

/// A built-in function whose arguments name groups, events or outcomes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EventFunction {
    Join,
    Leave,
    Send,
    On,
    Sends,
    Takes,
    Lapses,
    Ends,
}

impl EventFunction {
    pub fn named(name: &str) -> Option<Self> {
        let all = [
            Self::Join,
            Self::Leave,
            Self::Send,
            Self::On,
            Self::Sends,
            Self::Takes,
            Self::Lapses,
            Self::Ends,
        ];
        all.into_iter().find(|function| format!("{function:?}") == name)
    }

    fn is_a_tally(self) -> bool {
        matches!(self, Self::Sends | Self::Takes | Self::Lapses | Self::Ends)
    }
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    /// The type of its items, if it is a list with one.
    pub(crate) item_type: Option<Type>,
    pub direction: Direction,
    pub default: Option<Value>,
    /// The default is wrong and only its type's zero stands in, so a call that relies on it is an error.
    pub(crate) has_broken_default: bool,
    pub help: String,
    pub(crate) formerly: Vec<String>,
    /// Its first position, counted from 1, if it has moved.
    pub moved_from: Option<usize>,
}

impl Parameter {
    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name == name || self.formerly.iter().any(|it| it == name)
    }
}

impl Callable {
    pub(crate) fn can_be_watched(&self) -> bool {
        match self.target {
            Target::Core(function) => function.can_be_watched(),
            Target::Over(function) => function != Over::OneOf,
            Target::Events(function) => function.is_a_tally(),
            _ => matches!(self.kind, CallableKind::Predicate(_)),
        }
    }

    pub fn is_only_for_conditions(&self) -> bool {
        matches!(self.target, Target::Core(function) if function.is_timer())
            || self.target == Target::Events(EventFunction::On)
    }

    /// Whether this argument names an event.
    pub fn takes_an_event(&self, argument: usize) -> bool {
        self.has_event_parameter(argument, &["event"])
    }

    /// Whether this argument names a group. That of `Send` may be an agent too.
    pub fn takes_a_group(&self, argument: usize) -> bool {
        self.has_event_parameter(argument, &["group", "to"])
    }

    pub fn sends_an_event(&self) -> bool {
        self.target == Target::Events(EventFunction::Send)
    }

    /// What can follow the dot after an event's name: its parameters, and then its sender.
    pub fn parts(&self) -> impl Iterator<Item = (&str, Type)> {
        let parameters = self.parameters.iter().map(|it| (it.name.as_str(), it.ty));
        parameters.chain([(sandtable_model::Event::SENDER, Type::Agent)])
    }

    fn has_event_parameter(&self, argument: usize, names: &[&str]) -> bool {
        matches!(self.target, Target::Events(_))
            && self.parameters.get(argument).is_some_and(|it| names.contains(&it.name.as_str()))
    }

    /// Whether this argument is worked out for each item of a list, which it knows as `it`.
    pub fn has_an_item_in(&self, argument: usize) -> bool {
        argument == 1 && matches!(self.target, Target::Over(_))
    }

    /// Whether it gives one of a list's items, whose type only the run knows.
    pub fn gives_an_item(&self) -> bool {
        matches!(self.target, Target::Over(function) if function.needs_an_item())
    }

    /// Whether it is `Of`, which has the type of the value that it works out for another agent.
    pub fn speaks_for_another(&self) -> bool {
        self.is_only_for_watching() && self.name == "Of"
    }

    /// Whether a parameter takes a condition, which an agent or a handle can be too.
    pub fn takes_a_test(&self, parameter: &Parameter) -> bool {
        self.is_built_in() && parameter.ty == Type::Bool
    }

    /// Whether it is a built-in function that came after version 1 of the format, when its name was free.
    pub(crate) fn is_newer_than_version_1(&self) -> bool {
        self.is_only_for_conditions()
            || matches!(
                self.target,
                Target::Over(_) | Target::Wait | Target::Events(_) | Target::Core(Core::Exists)
            )
    }

    pub fn is_only_for_watching(&self) -> bool {
        match self.target {
            Target::Events(function) => function.is_a_tally(),
            other => matches!(other, Target::Watch(_)),
        }
    }

    pub fn is_built_in(&self) -> bool {
        !matches!(self.target, Target::Behavior(_) | Target::Host(_) | Target::Event(_))
    }
}

impl Symbols {
    pub fn callable(&self, name: &str) -> Option<&Callable> {
        self.callables.get(name)
    }

    /// A built-in function, even one that the project hides.
    pub fn built_in(&self, name: &str) -> Option<&Callable> {
        self.core.get(name)
    }

    pub fn event(&self, name: &str) -> Option<&Callable> {
        self.events.get(name)
    }

    /// Whatever has parameters under this name. An event hides the world's function and the built-in one.
    pub fn event_or_callable(&self, name: &str) -> Option<&Callable> {
        self.event(name).or_else(|| self.callable(name))
    }

    /// The events, sorted by name.
    pub fn events(&self) -> impl Iterator<Item = &Callable> {
        self.events.values()
    }

    pub fn is_group(&self, name: &str) -> bool {
        matches!(self.values.get(name), Some(Named::Group))
    }

    /// Whether a name is a group's or a shared variable's.
    pub fn is_of_a_group(&self, name: &str) -> bool {
        matches!(self.values.get(name), Some(Named::Group | Named::Shared(_)))
    }

    /// The names of the groups, sorted.
    pub fn groups(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str).filter(|name| self.is_group(name))
    }

    /// The outcomes that a behavior's final nodes name, sorted.
    pub fn outcomes_of(&self, behavior: &str) -> &[String] {
        self.outcomes.get(behavior).map_or(&[], Vec::as_slice)
    }

    /// What an expression is the opposite of, if it is `!x`, `not x` or `not(x)`. A project's own function `not` hides the last.
    pub fn negated_by<'e>(&self, source: &'e syntax::Expr) -> Option<&'e syntax::Expr> {
        if let ExprKind::Unary(syntax::Unary::Not, inner) = &source.kind {
            return Some(inner);
        }
        let call = source.as_call().filter(|call| call.name.text == "not")?;
        call.arguments
            .first()
            .filter(|_| call.arguments.len() == 1 && self.callable("not").is_none())
    }

    /// What a chart can call, sorted by name.
    pub fn callables(&self) -> impl Iterator<Item = &Callable> {
        self.callables.values().filter(|callable| match callable.target {
            // A default's mistake is worded while the behaviors are still being declared.
            Target::Behavior(_) => Origin::of_name(&callable.name).is_authored(),
            _ => !callable.is_only_for_watching(),
        })
    }

    /// What an expectation can call, sorted by name.
    pub fn watchables(&self) -> impl Iterator<Item = &Callable> {
        self.callables.values().filter(|it| it.can_be_watched())
    }

    /// The project's own, then its world's.
    pub fn attributes(&self) -> &[String] {
        &self.attributes
    }

    /// The attributes with their defaults and help.
    pub fn declared_attributes(&self) -> &[Attribute] {
        &self.declared_attributes
    }

    pub fn populations(&self) -> &[sandtable_runtime::code::Population] {
        &self.code.populations
    }

    pub fn is_behavior(&self, name: &str) -> bool {
        self.callable(name).is_some_and(|callable| callable.kind == CallableKind::Behavior)
    }

    pub fn type_name(&self, ty: Type) -> &str {
        self.code.type_name(ty)
    }

    pub fn type_names(&self) -> impl Iterator<Item = &str> {
        self.types.keys().map(String::as_str)
    }

    /// The type that a declaration names. The run knows `list<vector>` only as a list.
    pub(crate) fn type_named(&self, name: &str) -> Option<Type> {
        self.types.get(name).copied().or_else(|| self.item_type_in(name).map(|_| Type::List))
    }

    /// The type of the items, in a name such as `list<vector>`.
    pub(crate) fn item_type_in(&self, name: &str) -> Option<Type> {
        let item = &name[item_type_span(name).filter(|_| !self.types.contains_key(name))?];
        self.types.get(item).copied()
    }

    /// The values of an enum, or the descriptors of a category.
    pub fn choices_of(&self, ty: Type) -> &[String] {
        if let Type::Enum(index) = ty { &self.code.enums[index as usize].values } else { &[] }
    }

    /// The indices of a category and of one of its descriptors, or else a cause and a remedy.
    pub(crate) fn find_descriptor(
        &self,
        category: &str,
        descriptor: &str,
    ) -> Result<(u32, u32), (String, Remedy)> {
        let categories = &self.code.enums[..self.code.categories.len()];
        let index = categories.iter().position(|it| it.name == category).ok_or_else(|| {
            let names = categories.iter().map(|it| it.name.as_str());
            let remedy = did_you_mean(category, names, "Add it to the descriptors.");
            (format!("there is no category `{category}`"), remedy)
        })?;
        let names = || categories[index].values.iter().map(String::as_str);
        let position = names().position(|it| it == descriptor).ok_or_else(|| {
            let remedy = did_you_mean(descriptor, names(), "Add it to that category.");
            (format!("`{category}` has no descriptor `{descriptor}`"), remedy)
        })?;
        Ok((index as u32, position as u32))
    }

    /// The type of a global, an attribute or a category's variable, or else a remedy.
    pub fn global_type(&self, name: &str) -> Result<Type, Remedy> {
        let globals = &self.code.globals;
        let names = globals.variables.iter().map(|(name, _)| name.as_str());
        globals
            .find(name)
            .map(|slot| slot.ty)
            .ok_or_else(|| did_you_mean(name, names, "Declare it among the globals."))
    }

    /// The type of anything that a scenario can set, which takes in the stand-ins' values, or else a remedy.
    pub fn settable_type(&self, name: &str) -> Result<Type, Remedy> {
        let values = &self.stand_ins().values;
        let kept = values.iter().map(|it| (it.name.as_str(), it.slot.ty));
        let all = self
            .code
            .globals
            .variables
            .iter()
            .map(|(name, slot)| (name.as_str(), slot.ty))
            .chain(kept);
        let found = all.clone().find(|it| it.0 == name).map(|it| it.1);
        found.ok_or_else(|| did_you_mean(name, all.map(|it| it.0), "Declare it among the globals."))
    }

    pub fn stand_ins(&self) -> &Arc<StandIns> {
        self.stand_ins.as_ref().unwrap_or_else(|| StandIns::none())
    }

    /// The program, but for its charts.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// A remedy for a behavior's name that does not exist.
    pub(crate) fn suggest_behavior(&self, name: &str) -> Remedy {
        let names = self.code.behaviors.iter().map(|behavior| behavior.name.as_str());
        did_you_mean(name, names, "Name one of the project's behaviors, or make one of this name.")
            .expecting(NameKind::Behavior)
    }

    /// A function's name and parameters, as in `SprayFire(seconds: float, arc: float = 30)`.
    pub fn signature(&self, callable: &Callable) -> String {
        let parameters: Vec<String> =
            callable.parameters.iter().map(|it| self.parameter_text(it)).collect();
        format!("{}({})", callable.name, parameters.join(", "))
    }

    pub fn parameter_text(&self, parameter: &Parameter) -> String {
        let direction = match parameter.direction {
            Direction::In => "",
            Direction::Out => "out ",
            Direction::InOut => "in-out ",
        };
        let default = parameter
            .default
            .as_ref()
            .map(|value| format!(" = {}", self.literal(value)))
            .unwrap_or_default();
        let items = parameter.item_type.map(|ty| format!("<{}>", self.type_name(ty)));
        let (ty, items) = (self.type_name(parameter.ty), items.unwrap_or_default());
        format!("{direction}{}: {ty}{items}{default}", parameter.name)
    }

    /// A value as an author would write it.
    pub fn literal(&self, value: &Value) -> String {
        match value {
            Value::Text(text) => sandtable_model::expression::quote_text(text),
            Value::Vector(_) => format!("Vector{}", self.code.print(value)),
            _ => self.code.print(value).into_owned(),
        }
    }
}
