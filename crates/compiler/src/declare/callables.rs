//! Behaviors, actions and predicates.

use std::collections::BTreeMap;

use sandtable_model::{self as model, Behavior, Catalog, Direction, Place, Problem};
use sandtable_runtime::code::{self, Core, Function, Layout, Mode, Pure};

use super::Declarer;
use crate::repeats::report_repeats;
use crate::symbols::{EventFunction, Parameter, Target};
use crate::{Callable, CallableKind, core_catalog};

/// An action or predicate of a catalog.
struct Entry<'a> {
    name: &'a str,
    help: &'a str,
    phrase: &'a str,
    negation: &'a str,
    folder: &'a str,
    parameters: &'a [model::Parameter],
    returns: Option<&'a str>,
    lasting: bool,
    place: Option<Place>,
}

fn entries<'a>(file: Option<&Place>, catalog: &'a Catalog) -> Vec<Entry<'a>> {
    let actions = catalog.actions.iter().enumerate().map(|(index, it)| Entry {
        name: &it.name,
        help: &it.help,
        folder: &it.folder,
        parameters: &it.parameters,
        phrase: &it.phrase,
        negation: "",
        returns: None,
        lasting: it.lasting,
        place: file.map(|file| file.item("actions", index)),
    });
    let predicates = catalog.predicates.iter().enumerate().map(|(index, it)| Entry {
        name: &it.name,
        help: &it.help,
        folder: &it.folder,
        parameters: &it.parameters,
        phrase: &it.phrase,
        negation: &it.negation,
        returns: Some(&it.returns),
        lasting: false,
        place: file.map(|file| file.item("predicates", index)),
    });
    actions.chain(predicates).collect()
}

pub(super) fn layout_of(parameters: &[Parameter]) -> Layout {
    let mut layout = Layout::default();
    for parameter in parameters {
        let first = parameter.default.clone().unwrap_or(parameter.ty.zero());
        layout.add(&parameter.name, false, parameter.ty, first);
    }
    layout
}

impl<'a> Declarer<'a> {
    pub(super) fn core(&mut self) {
        for entry in entries(None, core_catalog()) {
            let target = EventFunction::named(entry.name)
                .map(Target::Events)
                .or(Pure::named(entry.name).map(Target::Pure))
                .or(Core::named(entry.name).map(Target::Core))
                .or(code::Over::named(entry.name).map(Target::Over))
                .or(code::Watch::named(entry.name).map(Target::Watch))
                .or(entry.lasting.then_some(Target::Wait));
            let mut callable = self.callable(&entry, target.unwrap_or(Target::Is));
            callable.parameters = self.parameters(entry.parameters, &Place::default(), false);
            self.symbols.core.insert(callable.name.clone(), callable);
        }
    }

    /// The behaviors that count, by name.
    fn behaviors(&self) -> BTreeMap<&'a str, (&'a str, &'a Behavior)> {
        let mut behaviors = BTreeMap::new();
        for (path, behavior) in self.project.behaviors_by_precedence() {
            behaviors.entry(behavior.name.as_str()).or_insert((path, behavior));
        }
        behaviors
    }

    fn host_entries(&self) -> Vec<Entry<'a>> {
        self.catalogs.iter().flat_map(|(file, catalog)| entries(file.as_ref(), catalog)).collect()
    }

    /// Claims every name before any expression is read. Parameters follow, as their defaults may name constants.
    pub(super) fn callable_names(&mut self) {
        let all = self.project.behaviors_by_precedence().into_iter();
        report_repeats(
            all.map(|(path, it)| (it.name.as_str(), Place::file(path).field("name"))),
            self.problems,
        );
        for (index, (name, (path, behavior))) in self.behaviors().into_iter().enumerate() {
            let folder = path
                .rsplit_once('/')
                .and_then(|(folder, _)| folder.split_once('/'))
                .map_or("", |(_, inner)| inner);
            let callable = Callable {
                name: name.to_owned(),
                help: behavior.help.clone(),
                phrase: behavior.phrase.clone(),
                negation: String::new(),
                folder: folder.to_owned(),
                parameters: Vec::new(),
                kind: CallableKind::Behavior,
                item_type: None,
                target: Target::Behavior(index as u32),
            };
            self.symbols.callables.insert(name.to_owned(), callable);
        }
        for entry in self.host_entries() {
            if self.claim(
                self.symbols.callables.contains_key(entry.name),
                entry.name,
                entry.place.as_ref(),
            ) {
                let callable =
                    self.callable(&entry, Target::Host(self.symbols.code.functions.len() as u32));
                let returns =
                    if let CallableKind::Predicate(ty) = callable.kind { Some(ty) } else { None };
                self.symbols.code.functions.push(Function {
                    name: callable.name.clone(),
                    parameters: Vec::new(),
                    returns,
                    is_lasting: callable.kind == CallableKind::LastingAction,
                });
                self.symbols.callables.insert(callable.name.clone(), callable);
            }
        }
        for (name, callable) in &self.symbols.core {
            self.symbols.callables.entry(name.clone()).or_insert_with(|| callable.clone());
        }
    }

    pub(super) fn signatures(&mut self) {
        for (name, (path, behavior)) in self.behaviors() {
            let parameters = self.parameters(&behavior.parameters, &Place::file(path), true);
            let outcomes = behavior.outcomes().into_iter().map(str::to_owned).collect();
            self.symbols.outcomes.insert(name.to_owned(), outcomes);
            self.symbols.code.behaviors.push(code::Behavior {
                name: name.to_owned(),
                origin: code::Origin::of_name(name),
                mode: match behavior.mode {
                    model::Mode::MultiTick => Mode::MultiTick,
                    model::Mode::UntilBlocked => Mode::UntilBlocked,
                    model::Mode::OneTick => Mode::OneTick,
                },
                interruptible: !behavior.non_interruptible,
                parameters: layout_of(&parameters),
                variants: Vec::new(),
            });
            self.symbols
                .callables
                .entry(name.to_owned())
                .and_modify(|callable| callable.parameters = parameters);
        }
        let mut next = 0;
        for entry in self.host_entries() {
            if self
                .symbols
                .callable(entry.name)
                .is_some_and(|callable| callable.target == Target::Host(next))
            {
                let parameters =
                    self.parameters(entry.parameters, &entry.place.unwrap_or_default(), false);
                self.symbols.code.functions[next as usize].parameters =
                    parameters.iter().map(|it| (it.name.clone(), it.ty)).collect();
                self.symbols
                    .callables
                    .entry(entry.name.to_owned())
                    .and_modify(|it| it.parameters = parameters);
                next += 1;
            }
        }
    }

    fn callable(&mut self, entry: &Entry, target: Target) -> Callable {
        let kind = match entry.returns {
            Some(name) => {
                let place = entry.place.clone().unwrap_or_default().field("returns");
                CallableKind::Predicate(self.symbols.resolve_type(name, place, self.problems))
            }
            None if entry.lasting => CallableKind::LastingAction,
            None => CallableKind::Action,
        };
        let (name, help, folder) = (entry.name.into(), entry.help.into(), entry.folder.into());
        let (phrase, negation) = (entry.phrase.into(), entry.negation.into());
        let item_type = entry.returns.and_then(|name| self.symbols.item_type_in(name));
        Callable {
            name,
            help,
            phrase,
            negation,
            folder,
            parameters: Vec::new(),
            kind,
            item_type,
            target,
        }
    }

    pub(super) fn parameters(
        &mut self,
        declared: &[model::Parameter],
        owner: &Place,
        can_hand_back: bool,
    ) -> Vec<Parameter> {
        let placed = || owner.items("parameters", declared);
        let names = placed().map(|(place, it)| (it.name.as_str(), place.field("name")));
        report_repeats(names, self.problems);
        let parameter = |(place, it): (Place, &model::Parameter)| {
            let ty = self.symbols.resolve_type(&it.type_name, place.field("type"), self.problems);
            let item_type = self.symbols.item_type_in(&it.type_name);
            let value = self.symbols.fixed_value(
                &it.default,
                (ty, item_type),
                place.field("default"),
                self.problems,
            );
            let has_broken_default = value.is_none();
            let default = (!it.default.trim().is_empty()).then(|| value.unwrap_or(ty.zero()));
            if it.direction != Direction::In && !can_hand_back {
                let cause = "only a behavior can hand a value back through a parameter";
                let remedy = "Declare a predicate that returns the value.";
                let place = place.field("direction");
                self.problems.push(Problem::error("wrong-type", place, cause, remedy));
            }
            let direction = if can_hand_back { it.direction } else { Direction::In };
            Parameter {
                name: it.name.clone(),
                ty,
                item_type,
                direction,
                default,
                has_broken_default,
                help: it.help.clone(),
                formerly: it.formerly.clone(),
                moved_from: it.moved_from,
            }
        };
        placed().map(parameter).collect()
    }
}
