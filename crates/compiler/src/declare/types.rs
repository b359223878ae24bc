//! The types: built-in ones, categories of descriptors, and the catalog's enums and handles.

use sandtable_model::expression::Role;
use sandtable_model::{Category, Descriptor, Descriptors, Place, Problem, did_you_mean};
use sandtable_runtime::code::{self, Enum, Type};
use sandtable_runtime::{Choice, Value};

use super::Declarer;
use crate::Scope;
use crate::repeats::duplicate;
use crate::symbols::Named;

const BUILT_IN: [Type; 8] = [
    Type::Bool,
    Type::Int,
    Type::Float,
    Type::Text,
    Type::Vector,
    Type::List,
    Type::Agent,
    Type::Any,
];

/// A descriptor that counts, with its place and its parent's index.
struct Member<'a> {
    descriptor: &'a Descriptor,
    place: Place,
    parent: u32,
}

impl<'a> Declarer<'a> {
    pub(super) fn types(&mut self) {
        self.symbols
            .types
            .extend(BUILT_IN.map(|ty| (self.symbols.code.type_name(ty).to_owned(), ty)));
        // Categories come first, because each has the index of its enum.
        for (place, category) in self.categories() {
            self.category(&place, category);
        }
        for (file, catalog) in self.catalogs.clone() {
            for (index, it) in catalog.enums.iter().enumerate() {
                let place = file.as_ref().map(|file| file.item("enums", index));
                if self.claim(self.symbols.types.contains_key(&it.name), &it.name, place.as_ref()) {
                    self.enumeration(&it.name, &it.values, &place.unwrap_or_default());
                }
            }
            for (index, it) in catalog.handles.iter().enumerate() {
                let place = file.as_ref().map(|file| file.item("handles", index));
                if self.claim(self.symbols.types.contains_key(&it.name), &it.name, place.as_ref()) {
                    self.symbols.types.insert(
                        it.name.clone(),
                        Type::Handle(self.symbols.code.handles.len() as u32),
                    );
                    self.symbols.code.handles.push(it.name.clone());
                }
            }
        }
    }

    fn categories(&self) -> Vec<(Place, &'a Category)> {
        let files = self.project.all::<Descriptors>();
        let placed = |(path, file): (&'a str, &'a Descriptors)| {
            file.categories
                .iter()
                .enumerate()
                .map(move |(index, it)| (Place::file(path).item("categories", index), it))
        };
        files.flat_map(placed).collect()
    }

    fn enumeration(&mut self, name: &str, values: &[String], place: &Place) -> Type {
        let index = self.symbols.code.enums.len() as u32;
        if values.is_empty() {
            let cause = format!("`{name}` has no values");
            let remedy = "Give it at least one.";
            self.problems.push(Problem::error("wrong-count", place.clone(), cause, remedy));
        }
        for (position, value) in values.iter().enumerate() {
            let owners = self.symbols.choices.entry(value.clone()).or_default();
            if owners.contains(&index) {
                self.problems.push(duplicate(value, place.item("values", position)));
            } else {
                owners.push(index);
            }
        }
        let values = if values.is_empty() { vec![name.to_owned()] } else { values.to_vec() };
        self.symbols.code.enums.push(Enum { name: name.to_owned(), values });
        self.symbols.types.insert(name.to_owned(), Type::Enum(index));
        Type::Enum(index)
    }

    fn category(&mut self, place: &Place, category: &Category) {
        let variable = category.variable_name();
        let is_taken = self.symbols.types.contains_key(&category.name)
            || self.symbols.values.contains_key(variable);
        if !self.claim(is_taken, &category.name, Some(place)) {
            return;
        }
        let members = members(category, place, self.problems);
        let below = members.iter().map(|member| member.descriptor.name.clone());
        let names: Vec<String> = [category.name.clone()].into_iter().chain(below).collect();
        let ty = self.enumeration(&category.name, &names, place);

        let initial = category.initial.as_deref().unwrap_or(&category.name);
        let first = names.iter().position(|name| name == initial).unwrap_or_else(|| {
            let cause = format!("`{}` has no descriptor `{initial}`", category.name);
            let remedy = did_you_mean(
                initial,
                names.iter().map(String::as_str),
                "Name one of its descriptors.",
            );
            let place = place.field("initial");
            self.problems.push(Problem::error("unknown-name", place, cause, remedy));
            0
        });
        let code = &mut self.symbols.code;
        let slot = code.globals.add(variable, true, ty, Value::Choice(Choice::new(first as u32)));
        self.symbols
            .values
            .insert(variable.to_owned(), Named::Category(code.categories.len() as u32));
        let parents = [0].into_iter().chain(members.iter().map(|member| member.parent)).collect();
        code.categories.push(code::Category { slot, parents, rules: Vec::new() });
    }

    /// Comes last, because rules read attributes and globals.
    pub(super) fn descriptor_rules(&mut self) {
        let mut next = 0;
        for (place, category) in self.categories() {
            if next == self.symbols.code.categories.len()
                || self.symbols.code.enums[next].name != category.name
            {
                continue;
            }
            for (index, member) in
                members(category, &place, &mut Vec::new()).into_iter().enumerate()
            {
                if !member.descriptor.rule.trim().is_empty() {
                    let mut scope = Scope::global(&self.symbols);
                    let rule = scope.test(&member.descriptor.rule, Role::Rule).expr;
                    scope.report(&member.place.field("while"), self.problems);
                    self.symbols.code.categories[next].rules.push((index as u32 + 1, rule));
                }
            }
            next += 1;
        }
    }
}

/// The descriptors below the root, parents before children, without those that repeat a name.
fn members<'a>(
    category: &'a Category,
    place: &Place,
    problems: &mut Vec<Problem>,
) -> Vec<Member<'a>> {
    let children = |descriptors: &'a [Descriptor], place: &Place, parent: u32| {
        let member = |(index, descriptor)| Member {
            descriptor,
            place: place.item("descriptors", index),
            parent,
        };
        descriptors.iter().enumerate().rev().map(member).collect::<Vec<_>>()
    };
    let mut found: Vec<Member> = Vec::new();
    let mut waiting = children(&category.descriptors, place, 0);
    while let Some(member) = waiting.pop() {
        let name = &member.descriptor.name;
        if *name == category.name || found.iter().any(|other| other.descriptor.name == *name) {
            problems.push(duplicate(name, member.place.field("name")));
            continue;
        }
        waiting.extend(children(
            &member.descriptor.descriptors,
            &member.place,
            found.len() as u32 + 1,
        ));
        found.push(member);
    }
    found
}
