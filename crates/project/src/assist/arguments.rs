//! Calls and their arguments: signature help, the argument form, and the text of a new call.

use sandtable_compiler::{Callable, Parameter, Scope, Symbols, Type};
use sandtable_model::Direction;
use sandtable_model::expression::{Role, quote_name, tokens};
use sandtable_runtime::Value;

use crate::syntax::{brackets, punctuation};

/// A call as a form shows it, with one text for each argument.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallForm {
    pub name: String,
    pub arguments: Vec<String>,
}

impl CallForm {
    /// The text must be one call and nothing else, though its arguments may be half typed.
    pub fn read(text: &str) -> Option<Self> {
        let call = brackets(text).into_iter().next().filter(|call| call.is_closed)?;
        let (name, span) = call.called.clone()?;
        let is_alone = tokens(&text[..span.start]).is_empty()
            && tokens(&text[call.inside.end + 1..]).iter().all(|it| punctuation(Some(it)) == ";");
        let arguments = call.items(text).into_iter().map(|span| text[span].to_owned()).collect();
        is_alone.then_some(Self { name, arguments })
    }

    /// Leaves out empty arguments at the end. Another becomes its default, or its type's zero.
    pub fn to_text(&self, symbols: &Symbols) -> String {
        let parameters = symbols.event_or_callable(&self.name).map_or(&[][..], |it| &it.parameters);
        let arguments: Vec<&str> = self.arguments.iter().map(|it| it.trim()).collect();
        let list = argument_list(&arguments, |at| stand_in_argument(symbols, parameters.get(at)));
        format!("{}({list})", quote_name(&self.name))
    }
}

/// The innermost known call that is open at the cursor, and the index of the argument there.
pub fn signature_at<'a>(
    symbols: &'a Symbols,
    text: &str,
    cursor: usize,
) -> Option<(&'a Callable, usize)> {
    let all = brackets(&text[..text.floor_char_boundary(cursor)]);
    let innermost = all.iter().rfind(|it| !it.is_closed && it.called.is_some())?;
    Some((innermost.callee(symbols)?, innermost.commas.len()))
}

/// The text by which a scenario starts an agent with a behavior: its name, with a zero for each argument that it needs.
pub fn starting_call(symbols: &Symbols, behavior: &str) -> String {
    let parameters = symbols.callable(behavior).map_or(&[][..], |callable| &callable.parameters);
    let argument = |it: &Parameter| {
        if it.default.is_some() || it.direction == Direction::Out {
            String::new()
        } else {
            zero(symbols, it.ty)
        }
    };
    let arguments: Vec<String> = parameters.iter().map(argument).collect();
    if arguments.iter().all(String::is_empty) {
        behavior.to_owned()
    } else {
        CallForm { name: behavior.to_owned(), arguments }.to_text(symbols)
    }
}

/// Whether what was typed for an argument that takes text is simply that text, and no attempt at an expression.
pub fn is_plain_words(scope: &mut Scope, text: &str) -> bool {
    let text = text.trim();
    let has_a_call =
        text.match_indices('(').any(|(at, _)| text[..at].ends_with(char::is_alphanumeric));
    let looks_like_code = !text.starts_with(char::is_alphabetic)
        || has_a_call
        || text.contains(['+', '*', '<', '>', '=']);
    let is_a_choice = scope.choices().any(|choice| choice == text)
        && scope.variables().all(|(name, _)| name != text);
    !looks_like_code && (is_a_choice || !scope.check(text, Role::Argument).is_empty())
}

/// A call with the arguments that it needs. Where no zero would be of use, as for an agent, a
/// variable of that type stands in, or else the parameter's name, so that the author is asked for one.
pub fn call_template(symbols: &Symbols, scope: &Scope, callable: &Callable) -> String {
    let variable = |parameter: &Parameter| {
        let fitting =
            || scope.variables().filter(|(_, ty)| *ty == parameter.ty).map(|(name, _)| name);
        quote_name(
            fitting()
                .find(|name| *name == parameter.name)
                .or_else(|| fitting().next())
                .unwrap_or(&parameter.name),
        )
    };
    let argument = |(index, parameter): (usize, &Parameter)| match parameter.ty {
        _ if callable.takes_an_event(index)
            && let Some(event) = symbols.events().next() =>
        {
            event_argument(scope, callable, event)
        }
        _ if callable.takes_a_group(index) => {
            quote_name(symbols.groups().next().unwrap_or("group"))
        }
        _ if parameter.direction != Direction::In => quote_name(&parameter.name),
        _ if parameter.default.is_some() => String::new(),
        Type::Agent | Type::Handle(_) => variable(parameter),
        Type::Any => quote_name(&parameter.name),
        ty => zero(symbols, ty),
    };
    let arguments = callable.parameters.iter().enumerate().map(argument).collect();
    CallForm { name: callable.name.clone(), arguments }.to_text(symbols)
}

/// A call with an Each node's item as its first argument that is needed and has the item's type.
pub fn with_item(scope: &Scope, call: &str, item: &str) -> Option<String> {
    let (symbols, mut form) = (scope.symbols(), CallForm::read(call)?);
    let (_, ty) = scope.variables().find(|(name, _)| *name == item)?;
    let takes_it = |parameter: &Parameter| {
        parameter.default.is_none() && [ty, Type::Any].contains(&parameter.ty)
    };
    let index = symbols.callable(&form.name)?.parameters.iter().position(takes_it)?;
    *form.arguments.get_mut(index)? = quote_name(item);
    Some(form.to_text(symbols))
}

/// The plainest test of a value that is no bool.
pub fn compared(symbols: &Symbols, value: &str, ty: Type) -> Option<String> {
    match ty {
        Type::Int | Type::Float => Some(format!("{value} > 0")),
        Type::Agent | Type::Handle(_) => Some(format!("{value} != null")),
        Type::Enum(_) | Type::Text => Some(format!("{value} == {}", zero(symbols, ty))),
        Type::Bool | Type::Vector | Type::List | Type::Any => None,
    }
}

/// An event as the argument of a function: with its own arguments where it is sent, and otherwise by name.
pub(super) fn event_argument(scope: &Scope, function: &Callable, event: &Callable) -> String {
    match function.sends_an_event() && !event.parameters.is_empty() {
        true => call_template(scope.symbols(), scope, event),
        false => quote_name(&event.name),
    }
}

/// A call for each event that a function can take, or else its one template.
pub fn call_templates(scope: &Scope, callable: &Callable) -> Vec<String> {
    let symbols = scope.symbols();
    let template = call_template(symbols, scope, callable);
    if callable.is_built_in() && callable.name == "Best" {
        // Its commonest scores have words of their own: the nearest, and the furthest.
        let by_distance =
            ["-", ""].map(|sign| format!("Best([], {sign}Distance(it, Vector(0, 0)))"));
        let from_here = symbols
            .callable("MyPosition")
            .map(|_| "Best([], -Distance(it, MyPosition()))".to_owned());
        return [template].into_iter().chain(from_here).chain(by_distance).collect();
    }
    let index = (0..callable.parameters.len()).find(|index| callable.takes_an_event(*index));
    let (Some(index), Some(form), Some(_)) =
        (index, CallForm::read(&template), symbols.events().next())
    else {
        return vec![template];
    };
    let with = |event: &Callable| {
        let mut form = form.clone();
        form.arguments[index] = event_argument(scope, callable, event);
        form.to_text(symbols)
    };
    symbols.events().map(with).collect()
}

pub(crate) fn argument_list(arguments: &[&str], stand_in: impl Fn(usize) -> String) -> String {
    let count = arguments.iter().rposition(|it| !it.is_empty()).map_or(0, |last| last + 1);
    let filled =
        |(at, it): (usize, &&str)| if it.is_empty() { stand_in(at) } else { it.to_string() };
    arguments[..count].iter().enumerate().map(filled).collect::<Vec<_>>().join(", ")
}

/// What to write for an argument that is missing but cannot be left out.
pub(crate) fn stand_in_argument(symbols: &Symbols, parameter: Option<&Parameter>) -> String {
    let Some(parameter) = parameter else { return "null".into() };
    let default = parameter.default.as_ref().filter(|value| **value != parameter.ty.zero());
    default.map_or_else(|| zero(symbols, parameter.ty), |value| source_text(symbols, value))
}

/// Unlike a printed value, this reads back as an expression.
fn source_text(symbols: &Symbols, value: &Value) -> String {
    match value {
        Value::Choice(_) => quote_name(&symbols.literal(value)),
        Value::List(items) => {
            let items: Vec<String> = items.iter().map(|item| source_text(symbols, item)).collect();
            format!("[{}]", items.join(", "))
        }
        _ => symbols.literal(value),
    }
}

pub(super) fn zero(symbols: &Symbols, ty: Type) -> String {
    let text = match ty {
        Type::Bool => "false",
        Type::Int | Type::Float => "0",
        Type::Text => "\"\"",
        Type::Vector => "Vector(0, 0)",
        Type::List => "[]",
        Type::Agent | Type::Handle(_) | Type::Any => "null",
        Type::Enum(_) => {
            return symbols.choices_of(ty).iter().take(1).map(|it| quote_name(it)).collect();
        }
    };
    text.to_owned()
}
