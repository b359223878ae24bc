//! Finds the variables whose being null makes a difference, and gives them the type `any`.
//!
//! In SimBionic every variable can be null and locals start so, while ours start at zero.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_compiler::core_catalog;
use sandtable_model::expression::{Binary, Expr, ExprKind, Statement, Unary};
use sandtable_model::{Behavior, Place, Variant};

use super::draft::Draft;
use super::syntax::{as_built_in, first_outcome, statements};

/// One variable of the project. Behaviors and variants are named by their position.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Var {
    Global(String),
    Parameter(usize, String),
    Local(usize, usize, String),
}

/// Says which variable a name means within one variant.
#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    pub behavior: (usize, &'a Behavior),
    pub variant: usize,
}

impl Names<'_> {
    pub fn var(self, name: &str) -> Var {
        let (index, behavior) = self.behavior;
        if behavior.parameters.iter().any(|it| it.name == name) {
            Var::Parameter(index, name.into())
        } else if behavior.variants[self.variant].locals.iter().any(|it| it.name == name) {
            Var::Local(index, self.variant, name.into())
        } else {
            Var::Global(name.into())
        }
    }
}

#[derive(Default)]
struct Findings {
    /// The actions, whose value is null.
    actions: BTreeSet<String>,
    nullable: BTreeSet<Var>,
    /// From each variable to those that are given its value as it is.
    flows: BTreeMap<Var, Vec<Var>>,
    written: BTreeSet<Var>,
    /// `SetEntityGlobal` converts nothing. Each global that it sets, with the value's type where that is plain.
    set_unconverted: Vec<(String, &'static str)>,
    /// A global is set by a name that is only known in the run.
    writes_anything: bool,
}

/// Also turns constants that are written into globals. Gives the type that each variable was declared with.
pub(super) fn loosen(draft: &mut Draft) -> BTreeMap<Var, String> {
    let built_in = core_catalog().actions.iter().filter(|action| !action.lasting);
    let actions = draft.catalog.actions.iter().chain(built_in);
    let mut findings =
        Findings { actions: actions.map(|it| it.name.clone()).collect(), ..Findings::default() };
    for (index, (_, behavior)) in draft.behaviors.iter().enumerate() {
        for (position, variant) in behavior.variants.iter().enumerate() {
            let names = Names { behavior: (index, behavior), variant: position };
            for (_, _, text) in variant.clone().texts_mut(&Place::default()) {
                statements(text)
                    .iter()
                    .for_each(|statement| findings.note(statement, names, &draft.behaviors));
            }
            let unbound = variant
                .locals
                .iter()
                .filter(|local| is_read_unbound(variant, &local.name, &local.type_name));
            findings.nullable.extend(unbound.map(|local| names.var(&local.name)));
        }
    }
    let globals = &mut draft.globals;
    let is_written = |name: &str| {
        findings.writes_anything || findings.written.contains(&Var::Global(name.into()))
    };
    globals
        .variables
        .extend(globals.constants.extract_if(.., |constant| is_written(&constant.name)));
    let start_null =
        globals.variables.iter().chain(&globals.constants).filter(|global| global.value == "null");
    findings.nullable.extend(start_null.map(|global| Var::Global(global.name.clone())));
    for (name, given) in &findings.set_unconverted {
        if globals.variables.iter().any(|global| global.name == *name && global.type_name != *given)
        {
            findings.nullable.insert(Var::Global(name.clone()));
        }
    }
    findings.spread();

    let mut declared = BTreeMap::new();
    let mut retype = |var: Var, type_name: &mut String| {
        let old = if findings.nullable.contains(&var) {
            std::mem::replace(type_name, "any".into())
        } else {
            type_name.clone()
        };
        declared.insert(var, old);
    };
    for global in globals.variables.iter_mut().chain(&mut globals.constants) {
        retype(Var::Global(global.name.clone()), &mut global.type_name);
    }
    for (index, (_, behavior)) in draft.behaviors.iter_mut().enumerate() {
        for parameter in &mut behavior.parameters {
            retype(Var::Parameter(index, parameter.name.clone()), &mut parameter.type_name);
        }
        for (position, variant) in behavior.variants.iter_mut().enumerate() {
            for local in &mut variant.locals {
                retype(Var::Local(index, position, local.name.clone()), &mut local.type_name);
            }
        }
    }
    declared
}

impl Findings {
    fn note(&mut self, statement: &Statement, names: Names, behaviors: &[(String, Behavior)]) {
        if let Statement::Binding(name, value) = statement {
            self.written.insert(names.var(&name.text));
            self.give(names.var(&name.text), value, names);
        }
        statement.value().visit(&mut |part| {
            if let ExprKind::Binary(operator, left, right) = &part.kind {
                let is_null = |side: &Expr| operator.is_equality() && side.kind == ExprKind::Null;
                let compared =
                    [(left, right), (right, left)].into_iter().filter(|(_, other)| is_null(other));
                self.nullable.extend(
                    compared.filter_map(|(side, _)| side.as_name()).map(|name| names.var(name)),
                );
            }
            if let Some(call) = part.as_call()
                && let Some(callee) = behaviors.iter().position(|(_, it)| it.name == call.name.text)
            {
                for (parameter, argument) in
                    behaviors[callee].1.parameters.iter().zip(&call.arguments)
                {
                    self.give(Var::Parameter(callee, parameter.name.clone()), argument, names);
                }
            }
            match as_built_in(part)
                .filter(|call| call.name.text == "SetAgentGlobal")
                .map(|call| call.arguments.as_slice())
            {
                Some([_, Expr { kind: ExprKind::Text(name), .. }, value]) => {
                    self.written.insert(Var::Global(name.clone()));
                    let literal_type = match value.kind {
                        ExprKind::Bool(_) => "bool",
                        ExprKind::Int(_) => "int",
                        ExprKind::Text(_) => "text",
                        _ => "any",
                    };
                    self.set_unconverted.push((name.clone(), literal_type));
                }
                Some(_) => self.writes_anything = true,
                None => {}
            }
        });
    }

    fn give(&mut self, target: Var, value: &Expr, names: Names) {
        match &value.kind {
            ExprKind::Null => drop(self.nullable.insert(target)),
            ExprKind::Name(name) => self.flows.entry(names.var(name)).or_default().push(target),
            ExprKind::Call(call) if self.actions.contains(&call.name.text) => {
                self.nullable.insert(target);
            }
            ExprKind::Binary(Binary::And | Binary::Or, left, right) => {
                self.give(target.clone(), left, names);
                self.give(target, right, names);
            }
            _ => {
                for outcome in value.children().into_iter().skip(first_outcome(value)) {
                    self.give(target.clone(), outcome, names);
                }
            }
        }
    }

    fn spread(&mut self) {
        let mut waiting: Vec<Var> = self.nullable.iter().cloned().collect();
        while let Some(var) = waiting.pop() {
            let receivers = self.flows.remove(&var).unwrap_or_default();
            waiting.extend(
                receivers.into_iter().filter(|receiver| self.nullable.insert(receiver.clone())),
            );
        }
    }
}

/// Whether some path reads a local before binding it, in a place where null and zero would differ.
fn is_read_unbound(variant: &Variant, name: &str, type_name: &str) -> bool {
    // Whether the first statement that touches the local reads it, or none if none does.
    let first_touch = |texts: Vec<&String>| {
        texts.into_iter().flat_map(|text| statements(text)).find_map(|statement| {
            let binds = matches!(&statement, Statement::Binding(target, _) if target.text == name);
            let reads = tells_null_from_zero(statement.value(), name, type_name);
            (reads || binds).then_some(reads)
        })
    };
    let mut waiting: Vec<_> =
        [&variant.initial, &variant.catch, &variant.always].into_iter().flatten().collect();
    let mut seen = BTreeSet::new();
    while let Some(id) = waiting.pop() {
        let Some(element) = variant.element(id).filter(|_| seen.insert(id)) else { continue };
        match first_touch(element.texts().collect()) {
            Some(true) => return true,
            Some(false) => continue,
            None => {}
        }
        for connector in variant.leaving(id) {
            match first_touch(connector.bindings.iter().collect()) {
                Some(true) => return true,
                Some(false) => {}
                None => waiting.push(&connector.to),
            }
        }
    }
    false
}

fn tells_null_from_zero(expression: &Expr, name: &str, type_name: &str) -> bool {
    let is_number = |side: &Expr| matches!(side.kind, ExprKind::Int(_) | ExprKind::Float(_));
    let counts_null_as_zero = match &expression.kind {
        ExprKind::Name(other) => return other == name,
        ExprKind::Unary(Unary::Not, _) => type_name != "list",
        _ if !["int", "float"].contains(&type_name) => false,
        ExprKind::Binary(Binary::Add, left, right) => is_number(left) || is_number(right),
        ExprKind::Binary(Binary::And | Binary::Or, ..) => false,
        ExprKind::Binary(operator, ..) => !operator.is_equality(),
        _ => false,
    };
    let mut children = expression
        .children()
        .into_iter()
        .filter(|child| !(counts_null_as_zero && child.as_name().is_some()));
    children.any(|child| tells_null_from_zero(child, name, type_name))
}
