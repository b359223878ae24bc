//! Events, groups and shared variables.
//!
//! The run knows events. A group is only a text, and its shared variables are entries on the blackboard of that name.

use std::ops::Range;

use sandtable_model::expression::{self as syntax, Call, ExprKind, Name};
use sandtable_model::{NameKind, ProblemKind, Remedy, did_you_mean};
use sandtable_runtime::code::{Core, Expr, Op, Type, Watch};
use sandtable_runtime::watch::Tallied;

use super::holders::{FlowKind, Holder, Shared, Side};
use super::references::Expected;
use super::{Referent, Role, Scope};
use crate::Callable;
use crate::symbols::{EventFunction, Named, SharedVariable, Target};

/// Each former name of a shared variable nests its reading one level deeper.
const MOST_FORMER_NAMES: usize = 20;

fn number(index: usize) -> Expr {
    Expr::new(Op::Number(index as f64), Type::Int)
}

fn text(text: impl ToString) -> Expr {
    Expr::constant(text.to_string().into(), Type::Text)
}

fn position(event: &Callable) -> usize {
    if let Target::Event(index) = event.target { index } else { 0 }
}

fn on(event: &Callable) -> Expr {
    Expr::new(Op::Core(Core::On, vec![number(position(event))]), Type::Bool)
}

fn times(tallied: Tallied) -> Expr {
    Expr::new(Op::Watch(Watch::Starts, vec![text(tallied)]), Type::Int)
}

impl<'a> Scope<'a> {
    /// A call of a built-in function whose arguments name groups, events or outcomes. It has the right number of them.
    pub(super) fn event_call(
        &mut self,
        function: EventFunction,
        call: &Call,
        span: Range<usize>,
    ) -> Result<Expr, Expr> {
        let first = &call.arguments[0];
        let core = |function, operands| Expr::new(Op::Core(function, operands), Type::Any);
        Ok(match function {
            EventFunction::Join => {
                core(Core::JoinGroup, vec![self.group(first, Side::Makes, false)])
            }
            EventFunction::Leave => {
                core(Core::LeaveGroup, vec![self.group(first, Side::Uses, false)])
            }
            EventFunction::Send => {
                let to = self.group(first, Side::Uses, true);
                let (event, arguments) = self.sending(&call.arguments[1])?;
                core(
                    Core::Send,
                    vec![to, number(position(event)), Expr::new(Op::List(arguments), Type::List)],
                )
            }
            EventFunction::On => {
                let event = self.event_named(first)?;
                if self.role != Role::Condition {
                    let cause = "`On` waits for an event, so it belongs in a condition";
                    let remedy = Remedy::new(
                        ProblemKind::NotAllowedHere,
                        "Put it in a condition after this node.",
                    );
                    return Err(self.mistake("wrong-type", span, cause, remedy));
                }
                on(event)
            }
            EventFunction::Sends => times(Tallied::Sent(&self.event_named(first)?.name)),
            EventFunction::Takes => times(Tallied::Taken(&self.event_named(first)?.name)),
            EventFunction::Lapses => times(Tallied::Lapsed(&self.event_named(first)?.name)),
            EventFunction::Ends => self.endings(first, &call.arguments[1])?,
        })
    }

    /// A group, or where that is allowed an agent. A text in quotation marks is refused, since nothing would check its spelling.
    fn group(&mut self, source: &syntax::Expr, side: Side, takes_an_agent: bool) -> Expr {
        let symbols = self.symbols;
        let unknown = match &source.kind {
            ExprKind::Text(name) if symbols.is_group(name) => {
                let remedy = Remedy::from("Take the quotation marks away.")
                    .with_rewrite(source, syntax::quote_name(name));
                return self.mistake(
                    "wrong-type",
                    source.span.clone(),
                    "a group is named without quotation marks",
                    remedy,
                );
            }
            ExprKind::Text(name) => Some(name),
            ExprKind::Name(name) if !self.is_variable(name) => Some(name),
            _ => None,
        };
        if let Some(name) = unknown {
            self.record(name, Referent::Variable, &source.span);
            let agents = self.variables().filter(|(_, ty)| takes_an_agent && *ty == Type::Agent);
            let candidates = symbols.groups().chain(agents.map(|(name, _)| name));
            let remedy = did_you_mean(name, candidates, "Declare it among the catalog's groups.");
            let cause = format!("there is no group `{name}`");
            return self.mistake(
                "unknown-name",
                source.span.clone(),
                cause,
                remedy.expecting(NameKind::Group),
            );
        }
        let found = self.expression(source, None);
        if found.ty == Type::Text {
            self.flow(source, &Holder::Shared(Shared::Group, side), FlowKind::Given);
        } else if found.ty != Type::Any && !(takes_an_agent && found.ty == Type::Agent) {
            let wanted = if takes_an_agent { "a group or an agent" } else { "a group" };
            let cause = format!("this needs {wanted}, but it is {}", self.type_name(found.ty));
            return self.mistake(
                "wrong-type",
                source.span.clone(),
                cause,
                "Name one of the catalog's groups.",
            );
        }
        found
    }

    /// The event in `Alert(place)` or `Alert`, and a value for each of its parameters.
    fn sending(&mut self, source: &syntax::Expr) -> Result<(&'a Callable, Vec<Expr>), Expr> {
        let call = match (source.as_call(), source.as_name()) {
            (Some(call), _) => call.clone(),
            (_, Some(name)) => {
                let name = Name { text: name.to_owned(), span: source.span.clone() };
                Call::new(None, name, Vec::new())
            }
            _ => return Err(self.no_event(source)),
        };
        let event =
            self.event(&call.name).inspect_err(|_| self.record_unchecked(&call.arguments))?;
        Ok((event, self.arguments(event, &call, source.span.clone())?.values))
    }

    fn event_named(&mut self, source: &syntax::Expr) -> Result<&'a Callable, Expr> {
        let Some(name) = source.as_name() else { return Err(self.no_event(source)) };
        self.event(&Name { text: name.to_owned(), span: source.span.clone() })
    }

    fn no_event(&mut self, source: &syntax::Expr) -> Expr {
        let remedy =
            Remedy::from("Give the name of one of the catalog's events, with nothing round it.");
        let name = match &source.kind {
            ExprKind::Text(name) => Some(name),
            ExprKind::Call(call) => Some(&call.name.text),
            _ => None,
        };
        let remedy = match name.filter(|name| self.symbols.event(name).is_some()) {
            Some(name) => remedy.with_rewrite(source, syntax::quote_name(name)),
            None => remedy,
        };
        self.mistake("wrong-type", source.span.clone(), "this needs the name of an event", remedy)
    }

    fn event(&mut self, Name { text: name, span }: &Name) -> Result<&'a Callable, Expr> {
        self.record(name, Referent::Event, span);
        let symbols = self.symbols;
        symbols.event(name).ok_or_else(|| {
            let names = symbols.events().map(|event| event.name.as_str());
            let remedy = did_you_mean(name, names, "Declare it among the catalog's events.");
            let cause = format!("there is no event `{name}`");
            self.mistake("unknown-name", span.clone(), cause, remedy.expecting(NameKind::Event))
        })
    }

    /// The event that stands before a dot. A variable hides it.
    pub fn event_before_a_dot(&self, of: &syntax::Expr) -> Option<&'a Callable> {
        self.symbols.event(of.as_name().filter(|name| !self.is_variable(name))?)
    }

    /// `Alert.place` or `Alert.sender`.
    pub(super) fn event_part(&mut self, event: &Callable, of: &Range<usize>, part: &Name) -> Expr {
        self.record(&event.name, Referent::Event, of);
        if !self.sees_the_run() {
            return self.not_here(&event.name, of.clone());
        }
        let Some((index, (_, ty))) =
            event.parts().enumerate().find(|(_, (name, _))| *name == part.text)
        else {
            let names: Vec<&str> = event.parts().map(|(name, _)| name).collect();
            let remedy = did_you_mean(
                &part.text,
                names.iter().copied(),
                &format!("Use one of {}.", names.join(", ")),
            );
            let cause = format!("the event `{}` has no part `{}`", event.name, part.text);
            return self.mistake("unknown-name", part.span.clone(), cause, remedy);
        };
        self.record(&part.text, Referent::EventPart(position(event)), &part.span);
        let read =
            Expr::new(Op::Core(Core::EventPart, vec![number(position(event)), number(index)]), ty);
        if !self.awaited.contains(&event.name) {
            return read;
        }
        // A condition's bindings come before its test, and would otherwise read the occurrence before this one.
        Expr::new(Op::Choice(Box::new([on(event), read, Expr::constant(ty.zero(), ty)])), ty)
    }

    /// Notes the events that a condition waits for, while its bindings are checked.
    pub(crate) fn await_events_of(&mut self, test: &str) {
        let mut awaited = Vec::new();
        if let Ok(test) = syntax::parse(test) {
            test.visit(&mut |part| {
                let is_on = self
                    .called_by(part)
                    .is_some_and(|it| it.target == Target::Events(EventFunction::On));
                let arguments = part.children().into_iter().filter(|_| is_on);
                awaited.extend(arguments.filter_map(|event| event.as_name().map(str::to_owned)));
            });
        }
        self.awaited = awaited;
    }

    /// `Ends("Chase", "Lost")`. A misspelt name would make `Never` pass for good, so both must be written out.
    fn endings(&mut self, behavior: &syntax::Expr, outcome: &syntax::Expr) -> Result<Expr, Expr> {
        self.record_expected(behavior, Expected::BehaviorName);
        let (ExprKind::Text(name), ExprKind::Text(wanted)) = (&behavior.kind, &outcome.kind) else {
            let remedy = r#"Write it as in `Ends("Chase", "Lost")`."#;
            let span = behavior.span.start..outcome.span.end;
            return Err(self.mistake(
                "wrong-type",
                span,
                "`Ends` needs two names in quotation marks",
                remedy,
            ));
        };
        let symbols = self.symbols;
        if !symbols.is_behavior(name) {
            let cause = format!("there is no behavior `{name}`");
            return Err(self.mistake(
                "unknown-name",
                behavior.span.clone(),
                cause,
                symbols.suggest_behavior(name),
            ));
        }
        if let Ok(index) = symbols.code.find_behavior(name) {
            self.record_as(wanted, Referent::Outcome(index), &outcome.span, true);
        }
        let outcomes = symbols.outcomes_of(name);
        if !outcomes.contains(wanted) {
            let remedy = did_you_mean(
                wanted,
                outcomes.iter().map(String::as_str),
                "Name an outcome of one of its final nodes.",
            );
            let cause = format!("`{name}` never ends with the outcome `{wanted}`");
            return Err(self.mistake("unknown-name", outcome.span.clone(), cause, remedy));
        }
        Ok(times(Tallied::Ended(name, wanted)))
    }

    /// The name under which the run knows a group, for the agent that asks.
    pub(super) fn group_name(&self, group: &str) -> Expr {
        self.symbols.group_names.get(group).cloned().unwrap_or_else(|| text(group))
    }

    /// A former name's entry serves until the present one is written, so that a saved game outlives a rename.
    pub(super) fn read_shared(&self, name: &str, variable: &SharedVariable) -> Expr {
        let Some(first) = variable.first.clone() else {
            return Expr::new(
                Op::Broken(format!("the first value of `{name}` has an error")),
                variable.ty,
            );
        };
        let latest =
            &variable.formerly[variable.formerly.len().saturating_sub(MOST_FORMER_NAMES)..];
        let keys = latest
            .iter()
            .map(String::as_str)
            .filter(|former| !self.symbols.values.contains_key(*former));
        let entry =
            keys.chain([name]).fold(Expr::constant(first, variable.ty), |otherwise, key| {
                let operands = vec![self.group_name(&variable.group), text(key), otherwise];
                Expr::new(Op::Core(Core::ReadBoard, operands), Type::Any)
            });
        self.convert(entry, variable.ty)
    }

    pub(super) fn shared_variable(&self, name: &str) -> Option<SharedVariable> {
        if let Some(Named::Shared(variable)) = self.lookup(name) { Some(variable) } else { None }
    }

    pub(super) fn write_shared(
        &mut self,
        name: &Name,
        variable: &SharedVariable,
        value: Expr,
    ) -> Expr {
        if self.is_on_trial {
            let cause = format!(
                "`{}` is shared, so a path that is only being tried cannot set it",
                name.text
            );
            let remedy = Remedy::new(
                ProblemKind::NotAllowedHere,
                "Set it in the node that this path leads to.",
            );
            return self.mistake("wrong-type", name.span.clone(), cause, remedy);
        }
        let board = self.group_name(&variable.group);
        let core = |function, operands| Expr::new(Op::Core(function, operands), Type::Any);
        let steps = vec![
            core(Core::CreateBoard, vec![board.clone()]),
            core(Core::PostToBoard, vec![board, text(&name.text), value]),
        ];
        Expr::new(Op::Sequence(steps), Type::Any)
    }
}
