//! Where the texts within expressions go, and what the expressions call. The checker records this as it resolves the names.

use sandtable_model::Place;
use sandtable_model::expression::{Binary, Expr, ExprKind, parse};
use sandtable_runtime::code::{Core, Type};

use super::Scope;
use super::holders::{Flow, FlowKind, Holder, Shared, Side, Source};
use crate::symbols::{Named, Target};
use crate::{Callable, Takes};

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

impl Scope<'_> {
    /// Hands over the flows that have been recorded in the last text, which is at this place.
    pub(crate) fn take_flows(&mut self, text: &Place) -> impl Iterator<Item = Flow> {
        let placed =
            |flow: Flow| Flow { place: Place { span: flow.place.span, ..text.clone() }, ..flow };
        self.flows.drain(..).map(placed)
    }

    /// The holder that a variable is, if it can hold a text.
    pub(crate) fn holder(&self, name: &str) -> Option<Holder> {
        let (ty, is_global) = match self.lookup(name) {
            Some(Named::Variable(slot)) => (slot.ty, slot.is_global),
            Some(Named::Constant(value)) => (value.ty, true),
            // A scenario sets the stand-ins' values too.
            None if self.function.is_none() => {
                (self.symbols.stand_ins().value(name)?.slot.ty, true)
            }
            _ => return None,
        };
        let name = holds_text(ty).then(|| name.to_owned())?;
        Some(match self.function.filter(|_| !is_global) {
            None => Holder::Global(name),
            Some(function) if function.parameters.iter().any(|it| it.name == name) => {
                Holder::Parameter { function: function.name.clone(), name }
            }
            Some(function) => {
                Holder::Local { behavior: function.name.clone(), variant: self.variant, name }
            }
        })
    }

    /// Records the flows of a text that is a fixed value, such as a default.
    pub(crate) fn flow_of_value(&mut self, text: &str, to: &Holder, how: FlowKind) {
        parse(text).iter().for_each(|value| self.flow(value, to, how));
    }

    pub(super) fn flow(&mut self, value: &Expr, to: &Holder, how: FlowKind) {
        let from = match &value.kind {
            _ if let Some(branches) = self.branches(value) => {
                return branches.iter().for_each(|branch| self.flow(branch, to, how));
            }
            // A list stands for all its items. One that holds other things too may hold texts that are no names.
            ExprKind::List(items) if !matches!(to, Holder::Shared(..)) => {
                let are_all_texts = items.iter().all(|item| matches!(item.kind, ExprKind::Text(_)));
                let how = if are_all_texts { how } else { FlowKind::Compared };
                return items.iter().for_each(|item| self.flow(item, to, how));
            }
            ExprKind::Index(list, _) if !matches!(to, Holder::Shared(..)) => {
                return self.flow(list, to, how);
            }
            ExprKind::Text(text) => Source::Literal(text.clone()),
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Int(_) | ExprKind::Float(_) => return,
            ExprKind::Name(name) if matches!(self.lookup(name), Some(Named::Group)) => {
                Source::Literal(name.clone())
            }
            ExprKind::Name(name) if let Some(holder) = self.holder(name) => {
                Source::Variable(holder)
            }
            _ => Source::Computed { beginning: beginning(value).to_owned() },
        };
        let place = Place::default().within(value.span.clone());
        self.flows.push(Flow { from, to: to.clone(), how, place });
    }

    pub(super) fn flow_of_comparison(&mut self, subject: &Expr, other: &Expr) {
        if self.called_by(subject).is_some_and(|it| it.target == Target::Core(Core::MessageType)) {
            self.flow(other, &Holder::Shared(Shared::MessageType, Side::Uses), FlowKind::Compared);
        } else if let ExprKind::Text(_) = other.kind
            && let Some(holder) = subject.as_name().and_then(|name| self.holder(name))
        {
            self.flow(other, &holder, FlowKind::Compared);
        }
    }

    pub(super) fn flows_of_call(&mut self, callable: &Callable, arguments: &[Expr]) {
        if let Target::Core(function) = callable.target {
            return self.flows_of_built_in(function, callable, arguments);
        } else if callable.is_built_in() {
            return;
        }
        if !self.callees.contains(&callable.name) {
            self.callees.insert(callable.name.clone());
        }
        let parameters = callable.parameters.iter().enumerate();
        for (index, parameter) in parameters.filter(|(_, parameter)| holds_text(parameter.ty)) {
            let (function, name) = (callable.name.clone(), parameter.name.clone());
            let to = match self.symbols.constraint(callable, &name) {
                Some(Takes::NameOf(part)) => Holder::Map(part),
                _ => Holder::Parameter { function: function.clone(), name: name.clone() },
            };
            if let Some(argument) = arguments.get(index) {
                self.flow(argument, &to, FlowKind::Given);
            } else {
                let from = Source::Variable(Holder::Default { function, name });
                self.flows.push(Flow { from, to, how: FlowKind::Given, place: Place::default() });
            }
        }
    }

    fn flows_of_built_in(&mut self, function: Core, callable: &Callable, arguments: &[Expr]) {
        for (index, (parameter, argument)) in callable.parameters.iter().zip(arguments).enumerate()
        {
            if let Some(holder) = shared_by(function, &parameter.name) {
                self.flow(argument, &holder, FlowKind::Given);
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
                    self.flows_of_call(behavior, listed);
                }
                "global" if let Some(value) = next => {
                    self.flow(value, &Holder::Global(name.clone()), FlowKind::Given)
                }
                _ => {}
            }
        }
    }
}
