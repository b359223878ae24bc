//! Guesses the type of a variable that is used but not declared.

use sandtable_compiler::{Scope, Symbols, Type};
use sandtable_model::expression::{Binary, Expr, ExprKind, Statement, Unary, parse_statements};
use sandtable_model::{Behavior, ElementKind, Variant};

/// What is bound to a variable says more than how it is read. With no clue at all, it is `any`.
pub(super) fn implied_type(
    symbols: &Symbols,
    behavior: &Behavior,
    variant: &Variant,
    name: &str,
) -> Type {
    let mut guess = Guess { symbols, scope: Scope::of(symbols, behavior, variant), name };
    let texts = variant.texts().filter(|text| text.contains(name));
    let statements: Vec<Statement> = texts.flat_map(|it| parse_statements(it)).flatten().collect();
    let mut clues: Vec<Type> = statements.iter().filter_map(|it| guess.bound_by(it)).collect();
    for statement in &statements {
        statement.value().visit(&mut |part| clues.extend(guess.read_by(part)));
    }
    let is_tested =
        |kind: &ElementKind| matches!(kind, ElementKind::Condition(it) if it.trim() == name);
    clues.extend(variant.elements.iter().any(|it| is_tested(&it.kind)).then_some(Type::Bool));
    match clues.iter().find(|ty| **ty != Type::Any) {
        // An int would silently cut off the fractions that another use has in mind.
        Some(Type::Int) if clues.contains(&Type::Float) => Type::Float,
        first => first.copied().unwrap_or(Type::Any),
    }
}

struct Guess<'a> {
    symbols: &'a Symbols,
    scope: Scope<'a>,
    name: &'a str,
}

impl Guess<'_> {
    fn is_it(&self, expression: &Expr) -> bool {
        expression.as_name() == Some(self.name)
    }

    fn bound_by(&mut self, statement: &Statement) -> Option<Type> {
        match statement {
            Statement::Binding(target, value) if target.text == self.name => {
                self.scope.type_of(value)
            }
            Statement::Binding(target, value) if self.is_it(value) => {
                self.scope.type_of(&ExprKind::Name(target.text.clone()).into())
            }
            _ => None,
        }
    }

    fn read_by(&mut self, parent: &Expr) -> Option<Type> {
        let index = parent.children().into_iter().position(|child| self.is_it(child))?;
        Some(match (&parent.kind, index) {
            (ExprKind::Call(_), _) => {
                self.symbols.callable(&parent.as_call()?.name.text)?.parameters.get(index)?.ty
            }
            (
                ExprKind::Unary(Unary::Not, _) | ExprKind::Binary(Binary::And | Binary::Or, ..),
                _,
            )
            | (ExprKind::Choice(_), 0) => Type::Bool,
            (ExprKind::Binary(Binary::Multiply | Binary::Divide, ..) | ExprKind::Unary(..), _) => {
                Type::Float
            }
            (ExprKind::Binary(_, left, right), _) => match if index == 0 { right } else { left } {
                other if other.kind == ExprKind::Null => Type::Agent,
                other => self.scope.type_of(other)?,
            },
            (ExprKind::Member(..), _) => Type::Vector,
            (ExprKind::Index(..), 0) => Type::List,
            (ExprKind::Index(..), _) => Type::Int,
            _ => return None,
        })
    }
}
