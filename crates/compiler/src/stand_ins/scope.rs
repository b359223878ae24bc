//! What each of a stand-in's texts may read and change.

use sandtable_model::expression::Role;
use sandtable_model::{NameKind, Remedy};
use sandtable_runtime::code::{Core, Expr, Formula, Op, Step, Type};

use crate::symbols::stand_ins::{StandIns, without_handles};
use crate::{Callable, Mistake, Scope, Symbols};

impl StandIns {
    /// The scope of a stand-in, with the parameters of one of the program's functions, or with none.
    pub fn scope<'a>(&'a self, function: Option<&'a Callable>) -> Scope<'a> {
        let mut scope = Scope::of_function(&self.symbols, function);
        for parameter in function.iter().flat_map(|it| &it.parameters) {
            let ty = without_handles(parameter.ty);
            scope.locals.add(&parameter.name, false, ty, ty.zero());
        }
        scope
    }

    /// A text of an event, or one that is given by hand. It belongs to no call, and perhaps to no agent.
    pub fn outside_a_call(
        &self,
        text: &str,
        ty: Type,
        has_agent: bool,
    ) -> Result<Expr, Vec<Mistake>> {
        let expr = self.scope(None).expression_of(text, ty)?.expr;
        let is_shared = |slot| self.values.iter().any(|it| it.is_shared && it.slot == slot);
        let needs_agent = |op: &Op| match op {
            Op::Variable(slot) => !is_shared(*slot),
            Op::Descriptor(_) | Op::IsUnder(..) | Op::Core(Core::Me | Core::MyName, _) => true,
            _ => false,
        };
        if expr.any(&|op| matches!(op, Op::Host(..))) {
            let remedy = "Use the stand-ins' values, constants and `Time()`.";
            Err(whole(text, "an event cannot use the sandbox's functions", remedy))
        } else if !has_agent && expr.any(&needs_agent) {
            let remedy = "Use the stand-ins' world values, constants and `Time()`.";
            Err(whole(
                text,
                "this is about the whole world, so it cannot use what is one agent's",
                remedy,
            ))
        } else {
            Ok(expr)
        }
    }

    /// An expression that only looks.
    pub(super) fn question(
        &self,
        scope: &mut Scope,
        text: &str,
        ty: Type,
    ) -> Result<Formula, Vec<Mistake>> {
        let formula = scope.expression_of(text, ty)?;
        let acts = |op: &Op| matches!(op, Op::Host(it, _) if self.code().functions[*it as usize].returns.is_none());
        if formula.expr.any(&acts) {
            let remedy = "Use predicates here, and actions in what an action's stand-in does.";
            return Err(whole(text, "this only gives a value, so it cannot act", remedy));
        }
        Ok(formula)
    }

    /// `waiting` says what is wrong with a lasting action here, and the remedy, if anything is.
    pub(super) fn statements(
        &self,
        scope: &mut Scope,
        text: &str,
        waiting: Option<(&str, &str)>,
    ) -> Result<Vec<Step>, Vec<Mistake>> {
        let steps = scope.steps(text, Role::Node);
        scope.finish(())?;
        for step in &steps {
            match (step, waiting) {
                (Step::Bind(it), _) if self.values.iter().all(|value| value.slot != it.slot) => {
                    let cause = format!(
                        "a stand-in changes only its own values, and `{}` is none of them",
                        it.name
                    );
                    let remedy =
                        "Declare a value among the stand-ins, and a predicate that gives it.";
                    return Err(whole(text, &cause, remedy));
                }
                (Step::Start { .. }, Some((cause, remedy))) => {
                    return Err(whole(text, cause, remedy));
                }
                _ => {}
            }
        }
        Ok(steps)
    }
}

fn whole(text: &str, cause: &str, remedy: &str) -> Vec<Mistake> {
    vec![Mistake::new("stand-in", 0..text.len(), cause, remedy)]
}

/// Rewords an unknown name, whose usual remedies would have the author declare it where no stand-in can see it.
pub(super) fn reworded(mistake: Mistake, text: &str, program: &Symbols) -> Mistake {
    let Some(unknown) = mistake.kind.unknown_name() else { return mistake };
    let name = text.get(mistake.span.clone()).unwrap_or_default();
    let (cause, remedy) = match unknown.of {
        NameKind::Callable if program.callable(name).is_some() => (
            format!("a stand-in takes the game's place, so it cannot use `{name}`"),
            "Use the stand-ins' values, or the sandbox's actions and predicates.",
        ),
        _ if unknown.meant.is_some() => return mistake,
        NameKind::Callable => (
            format!("the sandbox has no action or predicate `{name}`"),
            "Use one of the sandbox's, or a value of the stand-ins.",
        ),
        NameKind::Variable => (
            mistake.cause,
            "Declare it among the stand-ins' values; if it is text, put it in quotation marks.",
        ),
        _ => return mistake,
    };
    Mistake::new(mistake.rule, mistake.span, cause, Remedy::for_unknown(&unknown.name, remedy))
}
