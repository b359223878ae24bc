//! Reads the helpers that our own export calls back as built-in functions and operators.

use sandtable_compiler::core_catalog;
use sandtable_model::expression::{Expr, ExprKind, parse};

use super::syntax::built_in;
use crate::sbj::vocabulary::IS_FINISHED_OR_REMOVED;

/// The helpers that are no built-in function, each as an expression of its arguments `a` and `b`.
const MEANINGS: [(&str, &str); 16] = [
    ("Add", "Core.Any(a) + b"),
    ("Subtract", "Core.Any(a) - b"),
    ("Multiply", "Core.Any(a) * b"),
    ("Divide", "Core.Any(a) / b"),
    ("Equal", "Core.Any(a) == b"),
    ("NotEqual", "Core.Any(a) != b"),
    ("Identical", "Core.Any(a) === b"),
    ("Scalar", "Core.Any(a)"),
    ("NumberOrNull", "a"),
    (IS_FINISHED_OR_REMOVED, "Core.IsFinished(a)"),
    // An imported project has the default of 30 ticks a second.
    ("Rate", "Core.Rate(a * 30 / b)"),
    // These convert their argument and give it back unchanged.
    ("AsNumber", "Core.Max(Core.Any(a), -1 / 0)"),
    ("AsVector", "Core.Turned(Core.Any(a), 0)"),
    ("AsList", "Core.Remove(Core.Any(a), 0 / 0)"),
    ("OneOf", "Core.Text(Core.Any(a) || b[0])"),
    ("NoVariant", "Core.Item([], Core.Length(a))"),
];

pub(super) fn call(name: &str, arguments: Vec<Expr>) -> Option<Expr> {
    if name == "AsBool" {
        return is_true(arguments);
    }
    if let Some((_, meaning)) = MEANINGS.iter().find(|it| it.0 == name) {
        let mut expression = parse(meaning).ok()?;
        return fill(&mut expression, &arguments).map(|()| expression);
    }
    core_catalog().functions().any(|it| it.0 == name).then(|| built_in(name, arguments))
}

fn fill(expression: &mut Expr, arguments: &[Expr]) -> Option<()> {
    match ["a", "b"].iter().position(|it| expression.as_name() == Some(it)) {
        Some(position) => *expression = arguments.get(position)?.clone(),
        None => expression.children_mut().into_iter().try_for_each(|it| fill(it, arguments))?,
    }
    Some(())
}

/// Whether a value prints as `true`, in any case.
fn is_true(arguments: Vec<Expr>) -> Option<Expr> {
    let spelling = |capitals: u8| {
        let letter = |(at, c): (usize, char)| {
            if capitals >> at & 1 == 1 { c.to_ascii_uppercase() } else { c }
        };
        ExprKind::Text("true".char_indices().map(letter).collect()).into()
    };
    let spellings = ExprKind::List((0..16).map(spelling).collect()).into();
    (arguments.len() == 1)
        .then(|| built_in("Contains", vec![spellings, built_in("Text", arguments)]))
}
