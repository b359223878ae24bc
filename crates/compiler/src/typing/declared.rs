//! The type and the fixed value that a declaration gives.

use sandtable_model::{Place, Problem, did_you_mean, item_type_span};
use sandtable_runtime::Value;
use sandtable_runtime::code::{Expr, Op, Type};

use super::{Mistake, Scope};
use crate::Symbols;

impl Symbols {
    /// A type that does not exist is reported, and taken as `any`.
    pub(crate) fn resolve_type(
        &self,
        name: &str,
        place: Place,
        problems: &mut Vec<Problem>,
    ) -> Type {
        self.type_named(name).unwrap_or_else(|| {
            let usual = "Use bool, int, float, text, vector, list, agent, any, or an enum or handle of the catalog.";
            let (name, place) = match item_type_span(name) {
                Some(span) => (&name[span.clone()], place.within(span)),
                None => (name, place),
            };
            let remedy = did_you_mean(name, self.type_names(), usual);
            problems.push(Problem::error("unknown-name", place, format!("there is no type `{name}`"), remedy));
            Type::Any
        })
    }

    /// A default or a local's first value, which is its type's zero if the text is empty. One that is wrong is reported.
    pub(crate) fn fixed_value(
        &self,
        text: &str,
        (ty, item_type): (Type, Option<Type>),
        place: Place,
        problems: &mut Vec<Problem>,
    ) -> Option<Value> {
        if text.trim().is_empty() {
            return Some(ty.zero());
        }
        let mut scope = Scope::global(self).wanting_items(item_type);
        let value = scope.constant(text, ty);
        problems.extend(scope.warnings(&place));
        let report = |mistakes: Vec<Mistake>| {
            problems.extend(mistakes.into_iter().map(|mistake| mistake.at(&place)))
        };
        value.map_err(report).ok()
    }
}

/// Whether a first value is built on what may differ from one agent to the next.
pub(super) fn follows_the_agent(formula: &Expr) -> bool {
    formula.any(&|op| matches!(op, Op::Variable(_)) || category_read(op).is_some())
}

/// The category whose descriptor an operation reads.
pub(crate) fn category_read(op: &Op) -> Option<usize> {
    match op {
        Op::Descriptor(category) | Op::IsUnder(category, _) => Some(*category as usize),
        _ => None,
    }
}
