//! Holds the labels of a call's arguments against the parameters in their places.

use sandtable_model::Remedy;
use sandtable_model::expression::{Call, Expr, ExprKind, quote_name};

use crate::{Callable, Parameter, Symbols};

/// Why the arguments may not stand for the parameters in their places, and the call as it was probably meant.
/// `list` is the list in which they are passed on, if they are not in a call of their own.
pub(super) fn objection(
    symbols: &Symbols,
    callable: &Callable,
    call: &Call,
    list: Option<&Expr>,
) -> Option<(String, Remedy)> {
    let (name, signature) = (&callable.name, || symbols.signature(callable));
    let mut given = callable.parameters.iter().take(call.arguments.len()).enumerate();
    let (cause, advice) = given.find_map(|(index, parameter)| match call.label_of(index) {
        Some(label) if !parameter.is_called(label) => Some((
            format!("the argument labelled `{label}` stands where `{name}` takes `{}`", parameter.name),
            format!("Give the arguments in the order of {}.", signature()),
        )),
        None if parameter.moved_from == Some(0) => Some((
            format!("another parameter of `{name}` has had the place of `{}`, and this call may be written for that one", parameter.name),
            format!("Label this argument `{}:` if it is meant for that. The parameters are now {}.", parameter.name, signature()),
        )),
        None if parameter.moved_from.is_some() => Some((
            format!("the parameters of `{name}` have moved, and this call may be written for their earlier order"),
            format!("Give the arguments in the order of {}, and label this one `{}:`.", signature(), parameter.name),
        )),
        _ => None,
    })?;
    // Nothing says for which parameter an argument in such a place was meant.
    let mut given = callable.parameters.iter().take(call.arguments.len()).enumerate();
    let is_open =
        given.any(|(index, it)| it.moved_from == Some(0) && call.label_of(index).is_none());
    let meant = reordered(symbols, callable, call).filter(|_| !is_open);
    let remedy = Remedy::from(meant.as_ref().map_or(advice, |meant| {
        format!("If it was written for the earlier order, write its arguments as `{meant}`. If they are right for {}, label them as they stand.", signature())
    }));
    Some(match (meant, list) {
        (Some(meant), Some(list)) => {
            (cause, remedy.with_rewrite(list.clone(), format!("[{meant}]")))
        }
        (Some(meant), None) => (
            cause,
            remedy.with_rewrite(
                Expr::from(ExprKind::Call(call.clone())),
                format!("{}({meant})", quote_name(&call.name.text)),
            ),
        ),
        (None, _) => (cause, remedy),
    })
}

/// The arguments in the present order. An argument with no label is taken for the parameter that first had its place.
fn reordered(symbols: &Symbols, callable: &Callable, call: &Call) -> Option<String> {
    let argument_for = |(now, parameter): (usize, &Parameter)| {
        let is_it = |index: &usize| match call.label_of(*index) {
            Some(label) => parameter.is_called(label),
            None => parameter.moved_from.unwrap_or(now + 1) == index + 1,
        };
        (0..call.arguments.len()).find(is_it).map(|index| call.arguments[index].to_string())
    };
    let mut found: Vec<Option<String>> =
        callable.parameters.iter().enumerate().map(argument_for).collect();
    while found.pop_if(|it| it.is_none()).is_some() {}
    let written = |(argument, parameter): (Option<String>, &Parameter)| {
        let value = argument.or_else(|| Some(symbols.literal(parameter.default.as_ref()?)))?;
        Some(if parameter.moved_from.is_some() {
            format!("{}: {value}", quote_name(&parameter.name))
        } else {
            value
        })
    };
    let arguments =
        found.into_iter().zip(&callable.parameters).map(written).collect::<Option<Vec<_>>>()?;
    Some(arguments.join(", "))
}
