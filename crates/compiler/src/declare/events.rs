//! Groups, their shared variables, and events.

use sandtable_model::expression::{self as syntax, Role, build};
use sandtable_model::{Catalog, Event, Group, Place, Problem};
use sandtable_runtime::code::{EventType, Expr, Op, Shared, Type};

use super::Declarer;
use super::callables::layout_of;
use crate::symbols::{Named, SharedVariable, Target};
use crate::{Callable, CallableKind, Scope};

impl<'a> Declarer<'a> {
    fn groups(&self) -> Vec<(Place, &'a Group)> {
        let catalogs = self.project.all::<Catalog>();
        catalogs
            .flat_map(|(path, catalog)| Place::file(path).items("groups", &catalog.groups))
            .collect()
    }

    /// Comes after the constants, on which first values may be built.
    pub(super) fn group_variables(&mut self) {
        for (place, group) in self.groups() {
            if !self.claim(self.symbols.values.contains_key(&group.name), &group.name, Some(&place))
            {
                continue;
            }
            self.symbols.values.insert(group.name.clone(), Named::Group);
            for (place, variable) in place.items("shared", &group.shared) {
                let name = &variable.name;
                if !self.claim(self.symbols.values.contains_key(name), name, Some(&place)) {
                    continue;
                }
                let ty = self.symbols.resolve_type(
                    &variable.type_name,
                    place.field("type"),
                    self.problems,
                );
                let item_type = self.symbols.item_type_in(&variable.type_name);
                let first = self.symbols.fixed_value(
                    &variable.value,
                    (ty, item_type),
                    place.field("value"),
                    self.problems,
                );
                self.symbols.code.shared.push(Shared {
                    group: group.name.clone(),
                    name: name.clone(),
                    formerly: variable.formerly.clone(),
                    ty,
                    first: first.clone().unwrap_or_else(|| ty.zero()),
                });
                let shared = SharedVariable {
                    group: group.name.clone(),
                    ty,
                    first,
                    formerly: variable.formerly.clone(),
                };
                self.symbols.item_types.extend(item_type.map(|ty| (name.clone(), ty)));
                self.symbols.values.insert(name.clone(), Named::Shared(shared));
            }
        }
    }

    /// Comes after the signatures, since a `per` may ask a predicate.
    pub(super) fn group_names(&mut self) {
        let mut names = Vec::new();
        for (place, group) in
            self.groups().into_iter().filter(|(_, group)| !group.per.trim().is_empty())
        {
            let mut scope = Scope::global(&self.symbols);
            scope.formula(&group.per, Type::Any, Role::Per, "this");
            let is_sound = !scope.has_mistakes();
            scope.report(&place.field("per"), self.problems);
            let name = match syntax::parse(&group.per) {
                Ok(mut per) if is_sound => {
                    forget_spans(&mut per);
                    let prefix = build::text(&format!("{}/", group.name));
                    scope.expression(
                        &prefix.binary(syntax::Binary::Add, build::core("Text", [per])),
                        None,
                    )
                }
                _ => Expr::new(
                    Op::Broken(format!("the `per` of the group `{}` has an error", group.name)),
                    Type::Text,
                ),
            };
            names.push((group.name.clone(), name));
        }
        self.symbols.group_names.extend(names);
    }

    pub(super) fn events(&mut self) {
        for (path, catalog) in self.project.all::<Catalog>() {
            for (place, event) in Place::file(path).items("events", &catalog.events) {
                let name = &event.name;
                let mut functions =
                    self.project.all::<Catalog>().flat_map(|(_, it)| it.functions());
                let is_taken = self.symbols.events.contains_key(name)
                    || self.symbols.is_behavior(name)
                    || functions.any(|(other, _)| other == name);
                if self.claim(is_taken, name, Some(&place)) {
                    self.event(&place, event);
                }
            }
        }
    }

    fn event(&mut self, place: &Place, event: &Event) {
        for (place, _) in
            place.items("parameters", &event.parameters).filter(|(_, it)| it.name == Event::SENDER)
        {
            let cause = "every event has a `sender` already, which is the agent that sent it";
            self.problems.push(Problem::error(
                "duplicate-name",
                place.field("name"),
                cause,
                "Rename or delete it.",
            ));
        }
        let keeps = event.keeps.unwrap_or(Event::USUAL_KEEPS);
        if !(keeps.is_finite() && keeps >= 0.0) {
            let cause = format!("`{}` cannot wait for {keeps} s", event.name);
            self.problems.push(Problem::error(
                "range",
                place.field("keeps"),
                cause,
                "Give a time of 0 or more.",
            ));
        }
        let parameters = self.parameters(&event.parameters, place, false);
        let declared = &mut self.symbols.code.events;
        let callable = Callable {
            name: event.name.clone(),
            help: event.help.clone(),
            phrase: event.phrase.clone(),
            negation: String::new(),
            folder: String::new(),
            kind: CallableKind::Action,
            item_type: None,
            target: Target::Event(declared.len()),
            parameters,
        };
        let keeps = if keeps.is_finite() { keeps } else { Event::USUAL_KEEPS };
        declared.push(EventType {
            name: event.name.clone(),
            parameters: layout_of(&callable.parameters),
            keeps,
        });
        self.symbols.events.insert(event.name.clone(), callable);
    }
}

/// The expression is copied into other texts, where its own bytes would mean something else.
fn forget_spans(expr: &mut syntax::Expr) {
    expr.span = 0..0;
    expr.children_mut().into_iter().for_each(forget_spans);
}
