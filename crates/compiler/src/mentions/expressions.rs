//! Notes where the texts within expressions go.

use std::collections::BTreeMap;

use sandtable_model::expression::{
    Binary, Call, Expr, ExprKind, Statement, parse, parse_statements,
};
use sandtable_model::{Place, Variable};
use sandtable_runtime::code::{Core, Pure, Type};

use super::{Flow, Holder, How, Owner, Shared, Side, Source, Unit};
use crate::symbols::{Named, Target};
use crate::{Callable, Symbols, Takes};

/// Gives the place of the text that is being read. Few are needed, and each costs more than the reading.
type Locate<'a> = &'a dyn Fn() -> Place;

pub(super) struct Reader<'a> {
    symbols: &'a Symbols,
    /// The locals and parameters in sight. One that cannot hold a text has no holder.
    locals: BTreeMap<String, Option<Holder>>,
    pub unit: Unit,
}

fn holds_text(ty: Type) -> bool {
    matches!(ty, Type::Text | Type::List | Type::Any)
}

fn shared_by(function: Core, parameter: &str) -> Option<Holder> {
    let (kind, makers): (_, &[Core]) = match parameter {
        "group" => (Shared::Group, &[Core::JoinGroup]),
        "board" => (Shared::Board, &[Core::CreateBoard]),
        "key" => (Shared::Key, &[Core::PostToBoard]),
        "type" => (Shared::MessageType, &[Core::SendMessage, Core::SendToGroup]),
        _ => return None,
    };
    Some(Holder::Shared(kind, if makers.contains(&function) { Side::Makes } else { Side::Uses }))
}

/// The text with which a sum of texts begins.
fn beginning(expr: &Expr) -> &str {
    match &expr.kind {
        ExprKind::Text(text) => text,
        ExprKind::Binary(Binary::Add, left, _) => beginning(left),
        _ => "",
    }
}

impl<'a> Reader<'a> {
    pub fn new(symbols: &'a Symbols, owner: Owner) -> Self {
        let unit = Unit { owner, flows: Vec::new(), callees: Default::default() };
        Self { symbols, locals: BTreeMap::new(), unit }
    }

    /// Puts a function's parameters in sight, in place of all locals.
    pub fn see_parameters(&mut self, function: Option<&Callable>) {
        self.locals.clear();
        let Some(function) = function else { return };
        for parameter in &function.parameters {
            let holder =
                Holder::Parameter { function: function.name.clone(), name: parameter.name.clone() };
            self.locals.insert(parameter.name.clone(), holds_text(parameter.ty).then_some(holder));
        }
    }

    pub fn see_local(&mut self, local: &Variable, holder: Holder) {
        let is_textual = self.symbols.types.get(&local.type_name).copied().is_some_and(holds_text);
        self.locals.entry(local.name.clone()).or_insert(is_textual.then_some(holder));
    }

    pub fn statements(&mut self, text: &str, place: Locate) {
        for statement in parse_statements(text).unwrap_or_default() {
            if let Statement::Binding(name, value) = &statement
                && let Some(holder) = self.variable(&name.text)
            {
                self.flow(value, &holder, How::Given, place);
            }
            statement.value().visit(&mut |part| self.part(part, place));
        }
    }

    pub fn list(&mut self, field: &'static str, texts: &[String], owner: Locate) {
        for (index, text) in texts.iter().enumerate() {
            self.statements(text, &|| owner().item(field, index));
        }
    }

    /// Reads a text whose value goes into a variable.
    pub fn bind(&mut self, variable: &str, text: &str, how: How, place: Locate) {
        if let Some(holder) = self.variable(variable) {
            self.value(&holder, text, how, place);
        }
    }

    pub fn value(&mut self, to: &Holder, text: &str, how: How, place: Locate) {
        if !text.is_empty()
            && let Ok(value) = parse(text)
        {
            self.flow(&value, to, how, place);
        }
    }

    /// Reads a text that starts an agent: `Guard`, or `Guard("north")`.
    pub fn start(&mut self, text: &str, place: Locate) {
        match self.symbols.callable(text.trim()) {
            Some(behavior) => self.pass(behavior, &[], place),
            None => self.statements(text, place),
        }
    }

    fn variable(&self, name: &str) -> Option<Holder> {
        self.locals.get(name).cloned().unwrap_or_else(|| {
            let ty = match self.symbols.values.get(name) {
                Some(Named::Variable(slot)) => slot.ty,
                Some(Named::Constant(value)) => value.ty,
                _ => self.symbols.stand_ins().value(name)?.slot.ty,
            };
            holds_text(ty).then(|| Holder::Global(name.to_owned()))
        })
    }

    fn callee(&self, call: &Call) -> Option<&'a Callable> {
        match call.receiver {
            None => self.symbols.callable(&call.name.text),
            Some(_) => self.symbols.built_in(&call.name.text),
        }
    }

    fn target_of(&self, expr: &Expr) -> Option<Target> {
        let ExprKind::Call(call) = &expr.kind else { return None };
        Some(self.callee(call)?.target)
    }

    fn flow(&mut self, value: &Expr, to: &Holder, how: How, place: Locate) {
        let is_a_choice = matches!(value.kind, ExprKind::Choice(_))
            || self.target_of(value) == Some(Target::Pure(Pure::If));
        let from = match &value.kind {
            _ if is_a_choice => {
                let branches = value.children().into_iter().rev().take(2);
                return branches.for_each(|branch| self.flow(branch, to, how, place));
            }
            // A list stands for all its items. One that holds other things too may hold texts that are no names.
            ExprKind::List(items) if !matches!(to, Holder::Shared(..)) => {
                let are_all_texts = items.iter().all(|item| matches!(item.kind, ExprKind::Text(_)));
                let how = if are_all_texts { how } else { How::Compared };
                return items.iter().for_each(|item| self.flow(item, to, how, place));
            }
            ExprKind::Index(list, _) if !matches!(to, Holder::Shared(..)) => {
                return self.flow(list, to, how, place);
            }
            ExprKind::Text(text) => Source::Literal(text.clone()),
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Float(_) => return,
            ExprKind::Name(name) if let Some(holder) = self.variable(name) => {
                Source::Variable(holder)
            }
            _ => Source::Computed { beginning: beginning(value).to_owned() },
        };
        let is_placed = matches!((&from, to), (Source::Literal(_), _) | (_, Holder::Shared(..)));
        let place = if is_placed { place().within(value.span.clone()) } else { Place::default() };
        self.unit.flows.push(Flow { from, to: to.clone(), how, place });
    }

    fn part(&mut self, part: &Expr, place: Locate) {
        match &part.kind {
            ExprKind::Call(call) if let Some(callable) = self.callee(call) => match callable.target
            {
                Target::Core(function) => self.built_in(function, callable, &call.arguments, place),
                Target::Behavior(_) | Target::Host(_) => {
                    self.pass(callable, &call.arguments, place)
                }
                _ => {}
            },
            ExprKind::Binary(operator, left, right) if operator.is_equality() => {
                self.comparison(left, right, place);
                self.comparison(right, left, place);
            }
            _ => {}
        }
    }

    fn comparison(&mut self, subject: &Expr, other: &Expr, place: Locate) {
        if self.target_of(subject) == Some(Target::Core(Core::MessageType)) {
            self.flow(
                other,
                &Holder::Shared(Shared::MessageType, Side::Uses),
                How::Compared,
                place,
            );
        } else if let ExprKind::Text(_) = other.kind
            && let Some(holder) = subject.as_name().and_then(|name| self.variable(name))
        {
            self.flow(other, &holder, How::Compared, place);
        }
    }

    /// Passes arguments to a behavior, or to a function of a catalog.
    fn pass(&mut self, callable: &Callable, arguments: &[Expr], place: Locate) {
        if !self.unit.callees.contains(&callable.name) {
            self.unit.callees.insert(callable.name.clone());
        }
        for (index, parameter) in
            callable.parameters.iter().enumerate().filter(|(_, parameter)| holds_text(parameter.ty))
        {
            let (function, name) = (callable.name.clone(), parameter.name.clone());
            let to = match self.symbols.constraint(callable, &name) {
                Some(Takes::NameOf(part)) => Holder::Map(part),
                _ => Holder::Parameter { function: function.clone(), name: name.clone() },
            };
            match arguments.get(index) {
                Some(argument) => self.flow(argument, &to, How::Given, place),
                None => {
                    let from = Source::Variable(Holder::Default { function, name });
                    self.unit.flows.push(Flow {
                        from,
                        to,
                        how: How::Given,
                        place: Place::default(),
                    });
                }
            }
        }
    }

    fn built_in(&mut self, function: Core, callable: &Callable, arguments: &[Expr], place: Locate) {
        for (index, (parameter, argument)) in callable.parameters.iter().zip(arguments).enumerate()
        {
            if let Some(holder) = shared_by(function, &parameter.name) {
                self.flow(argument, &holder, How::Given, place);
            }
            let (ExprKind::Text(name), next) = (&argument.kind, arguments.get(index + 1)) else {
                continue;
            };
            match parameter.name.as_str() {
                "behavior"
                    if function != Core::StopParallel
                        && let Some(behavior) = self.symbols.callable(name) =>
                {
                    let listed = match next.map(|list| &list.kind) {
                        Some(ExprKind::List(items)) => items.as_slice(),
                        _ => &[],
                    };
                    self.pass(behavior, listed, place);
                }
                "global" if let Some(value) = next => {
                    self.flow(value, &Holder::Global(name.clone()), How::Given, place)
                }
                _ => {}
            }
        }
    }
}
