//! Bindings, and the steps that a node takes.

use std::sync::Arc;

use sandtable_model::expression::{self as syntax, Name, Statement, parse_statements};
use sandtable_runtime::code::{Binding, Call, Expr, Formula, Step, Type};

use super::holders::FlowKind;
use super::{Role, Scope};
use crate::CallableKind;
use crate::symbols::Target;

impl Scope<'_> {
    pub(crate) fn steps(&mut self, text: &str, role: Role) -> Vec<Step> {
        self.role = role;
        let text: Arc<str> = text.into();
        let formula = |expr| Formula { text: text.clone(), expr };
        let statements = match parse_statements(&text) {
            Ok(statements) => statements,
            Err(error) => return vec![Step::Do(formula(self.broken_as(Type::Any, error.into())))],
        };
        let step = |(index, statement): (usize, &Statement)| {
            let step = match statement {
                Statement::Binding(name, value) => self.binding(name, value, &formula),
                Statement::Expr(other) if role == Role::Binding => {
                    self.record_unchecked(std::slice::from_ref(other));
                    let remedy = "Write it as `variable = value`.";
                    let cause = "this binding has no variable to bind";
                    Err(self.mistake("syntax", other.span.clone(), cause, remedy))
                }
                Statement::Expr(source) => {
                    let can_wait = role == Role::Step || index + 1 == statements.len();
                    let waiting = can_wait.then(|| self.waiting_step(source, &formula)).flatten();
                    waiting.unwrap_or_else(|| Ok(Step::Do(formula(self.expression(source, None)))))
                }
            };
            step.unwrap_or_else(|broken| Step::Do(formula(broken)))
        };
        statements.iter().enumerate().map(step).collect()
    }

    fn binding(
        &mut self,
        name: &Name,
        value: &syntax::Expr,
        formula: &impl Fn(Expr) -> Formula,
    ) -> Result<Step, Expr> {
        if let Some(holder) = self.holder(&name.text) {
            self.flow(value, &holder, FlowKind::Given);
        }
        if let Some(variable) = self.shared_variable(&name.text) {
            let types = (variable.ty, self.item_type_of_variable(&name.text));
            let bound = self.expect_with_items(value, types, format_args!("`{}`", name.text));
            return Ok(Step::Do(formula(self.write_shared(name, &variable, bound))));
        }
        let target = self.target(name);
        let ty = target.as_ref().map_or(Type::Any, |slot| slot.ty);
        let types = (ty, self.item_type_of_variable(&name.text));
        let bound = self.expect_with_items(value, types, format_args!("`{}`", name.text));
        if self.locals.find(&name.text).is_none() {
            self.check_attribute(&name.text, &bound, &value.span);
        }
        let value = formula(bound);
        Ok(Step::Bind(Binding { name: name.text.clone(), slot: target?, value }))
    }

    /// The call of a behavior or the start of a lasting action, if the expression is one.
    fn waiting_step(
        &mut self,
        source: &syntax::Expr,
        formula: &impl Fn(Expr) -> Formula,
    ) -> Option<Result<Step, Expr>> {
        let (syntax::ExprKind::Call(call), Some(callable)) = (&source.kind, self.called_by(source))
        else {
            return None;
        };
        if !matches!(callable.kind, CallableKind::Behavior | CallableKind::LastingAction) {
            return None;
        }
        self.record_call(callable, call);
        Some(self.arguments(callable, call, source.span.clone()).map(|found| {
            let mut arguments: Vec<Formula> = found.values.into_iter().map(formula).collect();
            match callable.target {
                Target::Behavior(behavior) => {
                    Step::Call(Call { behavior, arguments, outputs: found.outputs })
                }
                Target::Host(function) => Step::Start { function, arguments },
                _ => Step::Wait(arguments.remove(0)),
            }
        }))
    }
}
