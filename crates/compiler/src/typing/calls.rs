//! Calls and their arguments.

use std::collections::BTreeMap;
use std::ops::Range;

use sandtable_model::expression::{self as syntax, Call, ExprKind, Name};
use sandtable_model::{Direction, NameKind, Remedy, counted, did_you_mean};
use sandtable_runtime::Value;
use sandtable_runtime::code::{Core, Expr, Op, Output, Pure, Type, Watch};

use super::operators::common_type;
use super::{Mistake, Role, Scope, can_convert};
use crate::symbols::{Parameter, Target};
use crate::{Callable, CallableKind};

/// One expression for each parameter, and where each out parameter goes.
#[derive(Default)]
pub(super) struct Arguments {
    pub values: Vec<Expr>,
    pub outputs: Vec<Output>,
}

impl<'a> Scope<'a> {
    /// A call within an expression, which therefore takes no time.
    pub(super) fn call(&mut self, call: &Call, span: Range<usize>) -> Expr {
        let callable = match self.callee(call) {
            Ok(callable) => callable,
            Err(broken) => return self.check_anyway(call, broken),
        };
        self.record_call(callable, call);
        let is_allowed = match (self.role, callable.target) {
            (_, Target::Pure(_)) => true,
            (Role::Expectation | Role::Watch, _) => callable.can_be_watched(),
            // References are looked for in tests too.
            _ if callable.is_only_for_watching() => self.references.is_some(),
            (Role::Per, _) => callable.can_be_watched(),
            _ => self.is_in_chart(),
        };
        if !is_allowed {
            self.record_unchecked(&call.arguments);
            return self.not_here(&callable.name, span);
        }
        let ty = match callable.kind {
            CallableKind::Predicate(ty) => ty,
            CallableKind::Action => Type::Any,
            CallableKind::Behavior | CallableKind::LastingAction => {
                let what = if callable.kind == CallableKind::Behavior {
                    "a behavior"
                } else {
                    "a lasting action"
                };
                let cause = format!(
                    "`{}` is {what}, which takes time, so nothing can follow it here or use its value",
                    callable.name
                );
                let remedy = match (callable.name.as_str(), self.role) {
                    ("Wait", Role::Condition) => Remedy::from("A condition waits with `After`.")
                        .with_rewrite("Wait", "After"),
                    _ => {
                        "Put it last in a node of its own, or in a step of a compound node.".into()
                    }
                };
                self.record_unchecked(&call.arguments);
                return self.mistake("wrong-type", call.name.span.clone(), cause, remedy);
            }
        };
        if let Target::Events(function) = callable.target {
            let counted = self.check_count(callable, call, span.clone());
            return counted
                .and_then(|()| self.event_call(function, call, span))
                .unwrap_or_else(|broken| broken);
        }
        let mut values = match self.arguments(callable, call, span.clone()) {
            Ok(arguments) => arguments.values,
            Err(broken) => return broken,
        };
        match callable.target {
            Target::Host(function) => Expr::new(Op::Host(function, values), ty),
            Target::Pure(Pure::If) => {
                let ty = common_type(values[1].ty, values[2].ty);
                self.folded(Op::Pure(Pure::If, values), ty)
            }
            Target::Pure(Pure::Append) => {
                let (list, item) = (&call.arguments[0], &call.arguments[1].span);
                let misfit = self.check_items(
                    Some(values[1].ty),
                    self.item_type_of(list),
                    item,
                    &"this list",
                );
                misfit.unwrap_or_else(|| self.folded(Op::Pure(Pure::Append, values), ty))
            }
            Target::Pure(function) => self.folded(Op::Pure(function, values), ty),
            Target::Core(function) if function.is_timer() => self.timer(function, values, span),
            Target::Core(function) => {
                if matches!(function, Core::Chance | Core::Rate) {
                    values.push(Expr::new(Op::Number(self.next_roll_key().into()), Type::Float));
                }
                Expr::new(Op::Core(function, values), ty)
            }
            Target::Watch(function) => self.watch(function, values, ty, call),
            Target::Over(function) => self.over(function, values, ty, call),
            Target::Is
            | Target::Behavior(_)
            | Target::Wait
            | Target::Events(_)
            | Target::Event(_) => {
                self.is_under(values.swap_remove(0), call.arguments[0].span.clone())
            }
        }
    }

    /// The name and arguments in a text that starts an agent: `Guard`, or `Guard(2, "north")`.
    pub fn fixed_call(&mut self, text: &str) -> Result<(String, Vec<Value>), Vec<Mistake>> {
        self.role = Role::Constant;
        let whole = 0..text.len();
        let call = match syntax::parse(text).map(|parsed| parsed.as_call().cloned().ok_or(parsed)) {
            Ok(Ok(call)) => call,
            Ok(Err(ref parsed)) if let Some(name) = parsed.as_name() => {
                Call::new(None, Name { text: name.into(), span: whole.clone() }, Vec::new())
            }
            Err(error) if text.contains('(') => return Err(vec![error.into()]),
            _ => {
                Call::new(None, Name { text: text.trim().into(), span: whole.clone() }, Vec::new())
            }
        };
        let (symbols, name) = (self.symbols, &call.name.text);
        let mut values = Vec::new();
        if let Some(behavior) = symbols.callable(name).filter(|_| symbols.is_behavior(name)) {
            self.record_call(behavior, &call);
            for argument in
                self.arguments(behavior, &call, whole.clone()).unwrap_or_default().values
            {
                values.extend(self.work_out(&argument, whole.clone()));
            }
        } else {
            let cause = format!("there is no behavior `{name}`");
            let remedy = symbols.suggest_behavior(name);
            self.mistake("unknown-name", call.name.span.clone(), cause, remedy);
        }
        self.finish((name.clone(), values))
    }

    pub(super) fn is_in_chart(&self) -> bool {
        !matches!(
            self.role,
            Role::Rule
                | Role::FirstValue
                | Role::Constant
                | Role::Expectation
                | Role::Watch
                | Role::Per
        )
    }

    /// Whether the text is evaluated in a run, where groups and events exist.
    pub(super) fn sees_the_run(&self) -> bool {
        self.is_in_chart() || matches!(self.role, Role::Expectation | Role::Watch)
    }

    /// A misspelt name would make `Never` pass for good, so one that is written out is checked.
    fn watch(&mut self, function: Watch, values: Vec<Expr>, ty: Type, call: &Call) -> Expr {
        let span = call.arguments[0].span.clone();
        let can_be_done = |it: &&Callable| match it.kind {
            CallableKind::Behavior | CallableKind::LastingAction => true,
            CallableKind::Action => !it.is_built_in() && function != Watch::IsDoing,
            CallableKind::Predicate(_) => false,
        };
        let candidates = || self.symbols.callables().filter(can_be_done).map(|it| it.name.as_str());
        match (function, values[0].as_constant()) {
            (Watch::Named | Watch::Of | Watch::Count, Some(Value::Text(who))) => {
                self.addressees.push((who.to_string(), span));
            }
            (_, Some(Value::Text(name))) if candidates().all(|it| it != &*name) => {
                let kind = if function == Watch::IsDoing {
                    "lasting action"
                } else {
                    "action of the catalog"
                };
                let remedy = match self.symbols.callable(&name) {
                    Some(it) if it.kind == CallableKind::Action && !it.is_built_in() => {
                        Remedy::for_unknown(&name, "It takes no time, so count it with `Starts`.")
                    }
                    _ => did_you_mean(
                        &name,
                        candidates(),
                        "Name one that the library or the catalog lists.",
                    ),
                };
                let cause = format!("there is no behavior or {kind} `{name}`");
                return self.mistake("unknown-name", span, cause, remedy);
            }
            _ => {}
        }
        let ty = if function == Watch::Of { values[1].ty } else { ty };
        Expr::new(Op::Watch(function, values), ty)
    }

    fn is_under(&mut self, descriptor: Expr, span: Range<usize>) -> Expr {
        match (&descriptor.op, descriptor.ty) {
            (Op::Number(index), Type::Enum(of))
                if (of as usize) < self.symbols.code.categories.len() =>
            {
                Expr::new(Op::IsUnder(of, *index as u32), Type::Bool)
            }
            (Op::Broken(_), _) => descriptor,
            _ => self.mistake(
                "wrong-type",
                span,
                "`Is` needs the name of a descriptor",
                "Write it as in `Is(Nervous)`.",
            ),
        }
    }

    /// The functions among which a call's name is looked up. A call on a value has none.
    fn callables_for(&self, call: &Call) -> Option<&'a BTreeMap<String, Callable>> {
        match &call.receiver {
            None => Some(&self.symbols.callables),
            Some(receiver) => (receiver.as_name() == Some("Core")).then_some(&self.symbols.core),
        }
    }

    /// The function that an expression is a call of.
    pub fn called_by(&self, source: &syntax::Expr) -> Option<&'a Callable> {
        let ExprKind::Call(call) = &source.kind else { return None };
        self.callables_for(call)?.get(&call.name.text)
    }

    /// The branches of a `?` or an `If`, one of which becomes its value.
    pub(super) fn branches<'e>(&self, source: &'e syntax::Expr) -> Option<&'e [syntax::Expr]> {
        match &source.kind {
            ExprKind::Choice(parts) => Some(&parts[1..]),
            ExprKind::Call(call) if self.called_by(source)?.target == Target::Pure(Pure::If) => {
                call.arguments.get(1..)
            }
            _ => None,
        }
    }

    fn callee(&mut self, call: &Call) -> Result<&'a Callable, Expr> {
        let Name { text: name, span } = &call.name;
        let Some(table) = self.callables_for(call) else {
            self.record_unchecked(
                call.receiver.as_deref().map(std::slice::from_ref).unwrap_or_default(),
            );
            let cause = format!("values have no methods, such as `{name}`");
            let remedy =
                format!("Declare `{name}` in the catalog, and give it the value as an argument.");
            let remedy = Remedy::for_unknown(name, remedy);
            return Err(self.mistake("unknown-name", span.clone(), cause, remedy));
        };
        table.get(name).ok_or_else(|| {
            let otherwise = "Make a behavior of this name, or declare it in the catalog.";
            let remedy = did_you_mean(name, table.keys().map(String::as_str), otherwise);
            if self.symbols.event(name).is_some() {
                let remedy = format!(
                    "Write `Send(group, {name}(…))` in a node, or `On({name})` in a condition."
                );
                return self.mistake(
                    "wrong-type",
                    span.clone(),
                    format!("`{name}` is an event"),
                    remedy,
                );
            }
            let cause = format!("there is no action, predicate or behavior `{name}`");
            self.mistake("unknown-name", span.clone(), cause, remedy.expecting(NameKind::Callable))
        })
    }

    /// Finds the mistakes in the arguments of a call that is itself broken.
    fn check_anyway(&mut self, call: &Call, broken: Expr) -> Expr {
        for argument in &call.arguments {
            self.expression(argument, None);
        }
        broken
    }

    /// Refuses a call that may have been written for another order of the parameters, as one from another branch may.
    fn check_labels(
        &mut self,
        callable: &Callable,
        call: &Call,
        span: Range<usize>,
    ) -> Result<(), Expr> {
        let Some((cause, remedy)) = super::labels::objection(self.symbols, callable, call, None)
        else {
            return Ok(());
        };
        self.record_unchecked(&call.arguments);
        Err(self.mistake("argument-order", span, cause, remedy))
    }

    fn check_count(
        &mut self,
        callable: &Callable,
        call: &Call,
        span: Range<usize>,
    ) -> Result<(), Expr> {
        let (given, most) = (call.arguments.len(), callable.parameters.len());
        let is_required = |parameter: &Parameter| {
            parameter.default.is_none() && parameter.direction != Direction::Out
        };
        let least = callable.parameters.iter().rposition(is_required).map_or(0, |last| last + 1);
        if !(least..=most).contains(&given) {
            let takes = if least == most { most.to_string() } else { format!("{least} to {most}") };
            let plural = if takes == "1" { "" } else { "s" };
            let cause =
                format!("`{}` takes {takes} argument{plural}, but has {given}", callable.name);
            let remedy = format!("Give a value for each in {}.", self.symbols.signature(callable));
            let broken = self.mistake("wrong-count", span, cause, remedy);
            if matches!(callable.target, Target::Events(_)) {
                return Err(broken);
            }
            let list = call.arguments.first().filter(|_| callable.has_an_item_in(1));
            return Err(self.with_item_of(list, |scope| scope.check_anyway(call, broken)));
        }
        Ok(())
    }

    pub(super) fn arguments(
        &mut self,
        callable: &Callable,
        call: &Call,
        span: Range<usize>,
    ) -> Result<Arguments, Expr> {
        self.check_labels(callable, call, span.clone())?;
        self.check_count(callable, call, span.clone())?;
        let mut arguments = Arguments::default();
        for (index, parameter) in callable.parameters.iter().enumerate() {
            let source = call.arguments.get(index);
            if let (Some(source), Target::Behavior(behavior)) = (source, callable.target)
                && parameter.direction != Direction::In
            {
                arguments.outputs.push(self.output(behavior, index, source)?);
                let (gives, holds) = (parameter.item_type, self.item_type_of(source));
                self.check_items(gives, holds, &source.span, &"this variable")
                    .map_or(Ok(()), Err)?;
            }
            if parameter.direction == Direction::Out {
                self.record_unchecked(source.map(std::slice::from_ref).unwrap_or_default());
            }
            let value = match source.filter(|_| parameter.direction != Direction::Out) {
                Some(source) => {
                    let list = call.arguments.first().filter(|_| callable.has_an_item_in(index));
                    self.with_item_of(list, |scope| scope.argument(callable, parameter, source))
                }
                None if parameter.has_broken_default => Expr::new(
                    Op::Broken(format!("the default of `{}` has an error", parameter.name)),
                    parameter.ty,
                ),
                None => Expr::constant(
                    parameter.default.clone().unwrap_or(parameter.ty.zero()),
                    parameter.ty,
                ),
            };
            arguments.values.push(value);
        }
        self.check_arguments(callable, call, &arguments.values);
        self.count_listed_arguments(callable, &arguments.values, span).map_or(Ok(arguments), Err)
    }

    /// A built-in function that starts a behavior takes its arguments as a list, which can be counted where it is written out.
    fn count_listed_arguments(
        &mut self,
        callable: &Callable,
        values: &[Expr],
        span: Range<usize>,
    ) -> Option<Expr> {
        let value = |name: &str| {
            callable.parameters.iter().position(|it| it.name == name).map(|index| &values[index])
        };
        let name = value("behavior").filter(|_| callable.is_built_in())?.as_constant()?;
        let behavior = self.symbols.callable(name.as_text()?)?;
        let given = match &value("arguments")?.op {
            Op::List(items) => items.len(),
            Op::Constant(Value::List(items)) => items.len(),
            _ => return None,
        };
        (given > behavior.parameters.len()).then(|| {
            let cause = format!(
                "`{}` takes {}, but the list has {given}",
                behavior.name,
                counted(behavior.parameters.len(), "argument")
            );
            let remedy = format!("List those of {}.", self.symbols.signature(behavior));
            self.mistake("wrong-count", span, cause, remedy)
        })
    }

    fn argument(
        &mut self,
        callable: &Callable,
        parameter: &Parameter,
        source: &syntax::Expr,
    ) -> Expr {
        if parameter.ty == Type::Any {
            return self.expression(source, None);
        }
        let purpose = format_args!("`{}` of `{}`", parameter.name, callable.name);
        let value = match callable.takes_a_test(parameter) {
            true => self.condition(source, purpose),
            false => self.expect_with_items(source, (parameter.ty, parameter.item_type), purpose),
        };
        // Built-in functions name behaviors and globals by text, which can be checked where it is written out.
        let Some(Value::Text(name)) = value.as_constant().filter(|_| callable.is_built_in()) else {
            return value;
        };
        let remedy = match parameter.name.as_str() {
            "behavior" if !self.symbols.is_behavior(&name) => self.symbols.suggest_behavior(&name),
            "global" => match self.symbols.global_type(&name) {
                Ok(_) => return value,
                Err(remedy) => remedy,
            },
            _ => return value,
        };
        let cause = format!("there is no {} `{name}`", parameter.name);
        self.mistake("unknown-name", source.span.clone(), cause, remedy)
    }

    fn output(
        &mut self,
        behavior: u32,
        index: usize,
        source: &syntax::Expr,
    ) -> Result<Output, Expr> {
        let (parameter_name, parameter) =
            &self.symbols.code.behaviors[behavior as usize].parameters.variables[index];
        let span = source.span.clone();
        let Some(name) = source.as_name() else {
            let cause = format!("`{parameter_name}` hands a value back, so it needs a variable");
            let remedy = "Give the name of a local or a global.";
            return Err(self.mistake("wrong-type", span, cause, remedy));
        };
        let slot = self.target(&Name { text: name.to_owned(), span: span.clone() })?;
        if !can_convert(parameter.ty, slot.ty) {
            let (gives, holds) = (self.type_name(parameter.ty), self.type_name(slot.ty));
            let cause =
                format!("`{parameter_name}` hands back {gives}, but `{name}` holds {holds}");
            let remedy = format!("Give a variable of type {gives}.");
            return Err(self.mistake("wrong-type", span, cause, remedy));
        }
        Ok(Output { parameter: *parameter, name: name.to_owned(), slot })
    }
}
