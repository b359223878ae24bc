//! Constants, globals and attributes.

use std::collections::BTreeSet;

use sandtable_model::expression::parse;
use sandtable_model::{Globals, Place, Problem, Variable};
use sandtable_runtime::Value;
use sandtable_runtime::code::{Expr, Op, Type};

use super::Declarer;
use crate::Scope;
use crate::symbols::Named;

struct Pending<'a> {
    variable: &'a Variable,
    place: Place,
    is_constant: bool,
    /// The names that its first value mentions.
    needs: Vec<String>,
}

impl<'a> Declarer<'a> {
    pub(super) fn values(&mut self) {
        let mut names = BTreeSet::new();
        let mut pending = Vec::new();
        for (path, globals) in self.project.all::<Globals>() {
            for (place, variable) in globals.placed(&Place::file(path)) {
                let is_taken = self.symbols.values.contains_key(&variable.name)
                    || !names.insert(variable.name.as_str());
                if self.claim(is_taken, &variable.name, Some(&place)) {
                    let is_constant = place.index_in("constants").is_some();
                    pending.push(Pending { variable, place, is_constant, needs: needs(variable) });
                }
            }
        }
        self.attributes(&names);
        // One value may be built on another, wherever the two stand.
        while !pending.is_empty() {
            let count = pending.len();
            pending.retain(|it| {
                let must_wait = it.needs.iter().any(|name| names.contains(name.as_str()));
                if !must_wait {
                    self.value(it, true);
                    names.remove(it.variable.name.as_str());
                }
                must_wait
            });
            if pending.len() == count {
                pending.drain(..).for_each(|it| self.value(&it, false));
            }
        }
    }

    fn attributes(&mut self, globals: &BTreeSet<&str>) {
        for (file, catalog) in self.catalogs.clone() {
            for (index, attribute) in catalog.attributes.iter().enumerate() {
                let name = &attribute.name;
                let is_taken =
                    self.symbols.values.contains_key(name) || globals.contains(name.as_str());
                let place = file.as_ref().map(|file| file.item("attributes", index));
                if self.claim(is_taken, name, place.as_ref()) {
                    let first = Value::Float(attribute.default);
                    let slot = self.symbols.code.globals.add(name, true, Type::Float, first);
                    self.symbols.values.insert(name.clone(), Named::Variable(slot));
                    self.symbols.attributes.push(name.clone());
                    let problem = place.and_then(|place| problem_of_range(attribute, &place));
                    let range = attribute.range.filter(|_| problem.is_none());
                    self.symbols
                        .declared_attributes
                        .push(sandtable_model::Attribute { range, ..attribute.clone() });
                    self.problems.extend(problem);
                }
            }
        }
    }

    fn value(&mut self, Pending { variable, place, is_constant, .. }: &Pending, is_ready: bool) {
        let name = &variable.name;
        let ty = self.symbols.resolve_type(&variable.type_name, place.field("type"), self.problems);
        let item_type = self.symbols.item_type_in(&variable.type_name);
        self.symbols.item_types.extend(item_type.map(|ty| (name.clone(), ty)));
        let mut formula = None;
        let first = if !is_ready {
            let cause = format!(
                "the value of `{name}` rests on a circle of values that are built on each other"
            );
            let remedy = "Give one of them a plain value.";
            self.problems.push(Problem::error("unknown-name", place.field("value"), cause, remedy));
            None
        } else if variable.value.trim().is_empty() {
            Some(ty.zero())
        } else {
            let mut scope = Scope::global(&self.symbols).wanting_items(item_type);
            let value;
            (value, formula) = scope.first_value(&variable.value, ty);
            scope.report(&place.field("value"), self.problems);
            value
        };
        let is_unset = first.is_none();
        let named = match (*is_constant && formula.is_none(), first) {
            (true, Some(value)) => Named::Constant(Expr::constant(value, ty)),
            (true, None) => Named::Constant(Expr::new(
                Op::Broken(format!("the constant `{name}` has no value")),
                ty,
            )),
            (false, first) => Named::Variable(self.symbols.code.globals.add(
                name,
                true,
                ty,
                first.unwrap_or(ty.zero()),
            )),
        };
        if let Named::Variable(slot) = named {
            self.symbols.unset.extend(is_unset.then_some(slot));
            self.symbols.read_only.extend(is_constant.then_some(slot));
            self.symbols.code.first_values.extend(formula.map(|formula| (slot, formula)));
        }
        self.symbols.values.insert(name.clone(), named);
    }
}

fn needs(variable: &Variable) -> Vec<String> {
    let mut names = Vec::new();
    if let Ok(value) = parse(&variable.value) {
        value.visit(&mut |part| names.extend(part.as_name().map(str::to_owned)));
    }
    names
}

fn problem_of_range(attribute: &sandtable_model::Attribute, place: &Place) -> Option<Problem> {
    let (name, (least, most)) = (&attribute.name, attribute.range?);
    let (field, cause, remedy) = if !(least < most && (most - least).is_finite()) {
        (
            "range",
            format!("the range of `{name}` must go from a lesser number to a greater"),
            "Give one such as 18 to 65.",
        )
    } else if !(least..=most).contains(&attribute.default) {
        (
            "default",
            format!("the default of `{name}` is not from {least} to {most}"),
            "Change the default, or the range.",
        )
    } else {
        return None;
    };
    Some(Problem::error("range", place.field(field), cause, remedy))
}
