//! Reads, builds and prints the expressions that every step of the import works on.

use sandtable_model::expression::{Call, Expr, ExprKind, Name, Statement, parse_statements};

/// A text's statements, or none if it cannot be read.
pub(super) fn statements(text: &str) -> Vec<Statement> {
    parse_statements(text).unwrap_or_default()
}

pub(super) fn print(statements: &[Statement]) -> String {
    statements.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}

/// Keeps the author's own spacing and comments wherever nothing had to change.
pub(super) fn print_unless_same(text: &str, statements: &[Statement]) -> String {
    let printed = print(statements);
    if parse_statements(text).is_ok_and(|original| print(&original) == printed) {
        text.to_owned()
    } else {
        printed
    }
}

/// One of our built-in functions. It is written as `Core.Name` until [`super::types`] knows that nothing hides it.
pub(super) fn built_in(name: &str, arguments: Vec<Expr>) -> Expr {
    let (receiver, name) = (
        Some(Box::new(ExprKind::Name("Core".into()).into())),
        Name { text: name.into(), span: 0..0 },
    );
    ExprKind::Call(Call::new(receiver, name, arguments)).into()
}

pub(super) fn as_built_in(expression: &Expr) -> Option<&Call> {
    let ExprKind::Call(call) = &expression.kind else { return None };
    (call.receiver.as_ref()?.as_name() == Some("Core")).then_some(call)
}

/// The first of the children whose value may become the expression's own, untested and unchanged.
pub(super) fn first_outcome(expression: &Expr) -> usize {
    match &expression.kind {
        ExprKind::Choice(_) => 1,
        ExprKind::Sequence(items) => items.len() - 1,
        // Past `Core` and the test.
        _ if as_built_in(expression).is_some_and(|call| call.name.text == "If") => 2,
        _ => usize::MAX,
    }
}
