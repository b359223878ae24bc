//! What each name of a project means.

pub(crate) mod stand_ins;

use std::collections::BTreeMap;
use std::sync::Arc;

use sandtable_model::map::NamedPart;
use sandtable_model::{Attribute, Direction, NameKind, Remedy, did_you_mean};
use sandtable_runtime::Value;
use sandtable_runtime::code::{Code, Core, Expr, Origin, Pure, Slot, Type, Watch};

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
    /// The globals whose first value is wrong. Reading one is an error, since its zero would pass for that value.
    pub(crate) unset: Vec<Slot>,
    /// The constants that are built on an agent's globals. Each is a global that nothing may bind.
    pub(crate) read_only: Vec<Slot>,
    /// The enums and categories that have a value of each name.
    pub(crate) choices: BTreeMap<String, Vec<u32>>,
    pub(crate) callables: BTreeMap<String, Callable>,
    /// The built-in ones, which `Core.Name()` reaches even where the project hides them.
    pub(crate) core: BTreeMap<String, Callable>,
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
    Watch(Watch),
    /// `Is(descriptor)`, whose argument is read while compiling.
    Is,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub direction: Direction,
    pub default: Option<Value>,
    /// The default is wrong and only its type's zero stands in, so a call that relies on it is an error.
    pub(crate) has_broken_default: bool,
    pub help: String,
}

impl Callable {
    pub(crate) fn can_be_watched(&self) -> bool {
        match self.target {
            Target::Core(function) => function.can_be_watched(),
            _ => matches!(self.kind, CallableKind::Predicate(_)),
        }
    }

    pub fn is_only_for_watching(&self) -> bool {
        matches!(self.target, Target::Watch(_))
    }
    pub fn is_built_in(&self) -> bool {
        !matches!(self.target, Target::Behavior(_) | Target::Host(_))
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
            (format!("there is no category `{category}`"), remedy.expecting(NameKind::Category))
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
        format!("{direction}{}: {}{default}", parameter.name, self.type_name(parameter.ty))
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
