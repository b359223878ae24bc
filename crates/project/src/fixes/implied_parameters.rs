//! Guesses the parameters of a behavior that is called but does not exist.

use std::ops::Range;

use sandtable_compiler::{Scope, Type};
use sandtable_model::Parameter;
use sandtable_model::expression::{Expr, ExprKind, parse_statements};
use sandtable_model::sentence::words_of;

use crate::free_name;

/// A parameter for each argument that a text gives to the behavior whose name is at these bytes.
pub(super) fn implied_parameters(
    scope: &mut Scope,
    text: &str,
    name: &Range<usize>,
) -> Option<Vec<Parameter>> {
    let (statements, mut arguments) = (parse_statements(text).ok()?, None);
    for statement in &statements {
        statement.value().visit(&mut |part| arguments = arguments.or(arguments_in(part, name)));
    }
    let (symbols, mut parameters) = (scope.symbols(), Vec::<Parameter>::new());
    let outside = Scope::global(symbols);
    // A parameter would hide these.
    let is_global =
        |name: &str| outside.is_variable(name) || outside.choices().any(|it| it == name);
    for argument in arguments? {
        let ty = scope.type_of(argument).unwrap_or(Type::Any);
        let type_name = symbols.type_name(ty).to_owned();
        let own = name_for(argument, &is_global).filter(|name| !is_global(name));
        let name = own.unwrap_or_else(|| usual_name(ty, &type_name));
        let name =
            free_name(&name, |name| is_global(name) || parameters.iter().any(|it| it.name == name));
        parameters.push(Parameter { name, type_name, ..Parameter::default() });
    }
    Some(parameters)
}

/// The arguments of a call of that name, or the list that follows the name in a call such as `StartParallel`.
fn arguments_in<'e>(part: &'e Expr, name: &Range<usize>) -> Option<&'e [Expr]> {
    let ExprKind::Call(call) = &part.kind else { return None };
    if call.name.span == *name {
        return Some(&call.arguments);
    }
    let next = call.arguments.iter().skip_while(|argument| argument.span != *name).nth(1)?;
    if let ExprKind::List(items) = &next.kind { Some(items) } else { None }
}

fn snake_case(name: &str) -> String {
    words_of(name).replace(' ', "_")
}

/// The name that an argument suggests: that of its variable, or of the predicate that it asks.
fn name_for(argument: &Expr, is_global: &dyn Fn(&str) -> bool) -> Option<String> {
    match &argument.kind {
        ExprKind::Name(name) if !is_global(name) => Some(name.clone()),
        ExprKind::Call(call) if call.arguments.is_empty() => Some(snake_case(&call.name.text)),
        _ => None,
    }
}

fn usual_name(ty: Type, type_name: &str) -> String {
    match ty {
        Type::Bool => "flag".into(),
        Type::Int | Type::Float => "number".into(),
        Type::Vector => "place".into(),
        Type::Any => "value".into(),
        _ => snake_case(type_name),
    }
}
