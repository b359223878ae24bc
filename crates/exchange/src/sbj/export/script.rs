//! The text of JavaScript expressions and values.

use std::fmt::{self, Write};

use sandtable_runtime::Value;
use sandtable_runtime::code::{Code, Type};

use super::kinds::{self, BOOL, COMPOSITE, Kinds, NULL, NUMBER, Storage, TEXT};
use super::names::CHOICE_POINT;
use crate::sbj::vocabulary::HELPERS;

const CHOICE: u8 = 1;
const NEGATION: u8 = 12;
const ATOM: u8 = 13;
/// JavaScript's binary operators, from the loosest to the tightest, above a choice.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!=", "==="],
    &["<", "<=", ">", ">="],
    &["<<", ">>", ">>>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// A JavaScript expression, which knows when it needs brackets.
#[derive(Clone)]
pub(super) struct Js {
    text: String,
    tightness: u8,
}

impl fmt::Display for Js {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn listed(items: impl IntoIterator<Item = Js>) -> String {
    items.into_iter().map(|it| it.text).collect::<Vec<_>>().join(", ")
}

impl Js {
    pub fn atom(text: impl Into<String>) -> Self {
        Self { text: text.into(), tightness: ATOM }
    }

    pub fn call(function: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::atom(format!("{function}({})", listed(arguments)))
    }

    pub fn helper(name: &str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::call(&format!("{HELPERS}.{name}"), arguments)
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::atom(format!("[{}]", listed(items)))
    }

    pub fn in_turn(items: impl IntoIterator<Item = Self>) -> Self {
        Self::call("", items)
    }

    fn at_least(self, tightness: u8) -> String {
        if self.tightness < tightness { format!("({self})") } else { self.text }
    }

    pub fn binary(self, symbol: &str, right: Self) -> Self {
        let tightness =
            CHOICE + 1 + OPERATORS.iter().take_while(|it| !it.contains(&symbol)).count() as u8;
        let (left, right) = (self.at_least(tightness), right.at_least(tightness + 1));
        Self { text: format!("{left} {symbol} {right}"), tightness }
    }

    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        let text = format!("{} ? {then} : {otherwise}", self.at_least(CHOICE + 1));
        Self { text, tightness: CHOICE }
    }

    pub fn negated(self) -> Self {
        Self { text: format!("!{}", self.at_least(NEGATION)), tightness: NEGATION }
    }

    pub fn number(number: f64) -> Self {
        Self::atom(match number.abs() {
            f64::INFINITY => if number > 0.0 { "Infinity" } else { "-Infinity" }.to_owned(),
            size if size.fract() == 0.0 && size <= i32::MAX.into() => number.to_string(),
            _ => format!("{number:?}"),
        })
    }

    pub fn text(text: &str) -> Self {
        let mut quoted = String::from('"');
        for c in text.chars() {
            match c {
                '"' | '\\' => quoted.extend(['\\', c]),
                '\n' => quoted += "\\n",
                // JavaScript ends a line at the first two, and XML cannot hold the rest.
                _ if matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
                    || c.is_control() =>
                {
                    let _ = write!(quoted, "\\u{:04x}", c as u32);
                }
                _ => quoted.push(c),
            }
        }
        Self::atom(quoted.replace(CHOICE_POINT, "choose\\u0044S") + "\"")
    }

    pub fn value(code: &Code, value: &Value) -> Self {
        match value {
            Value::Int(int) => Self::number((*int).into()),
            Value::Float(float) => Self::number(*float),
            Value::Text(_) | Value::Choice(_) => Self::text(&code.print(value)),
            Value::Vector(parts) => Self::helper("Vector", parts.map(Self::number)),
            Value::List(items) => Self::list(items.iter().map(|it| Self::value(code, it))),
            _ => Self::atom(code.print(value)),
        }
    }

    /// The value as a variable of this storage takes it. A whole number comes as an `Integer`, which no `Double` takes.
    pub fn stored(self, storage: Storage, kinds: Kinds) -> Self {
        let is_fraction = self.text.parse::<f64>().is_ok_and(|it| it.fract() != 0.0);
        match storage {
            Storage::Boxed => Self::list([self]),
            Storage::Double if kinds == NULL || is_fraction => self,
            Storage::Double if kinds & NULL == 0 => Self::call("Number", [self]),
            Storage::Double => Self::helper("NumberOrNull", [self]),
            _ => self,
        }
    }

    /// The value in a variable of this storage.
    pub fn variable(name: &str, storage: Storage) -> Self {
        Self::atom(if storage == Storage::Boxed { format!("{name}[0]") } else { name.to_owned() })
    }

    pub fn printed(self, kinds: Kinds) -> Self {
        match kinds {
            TEXT => self,
            _ if kinds & COMPOSITE == 0 => Self::call("String", [self]),
            _ => Self::helper("Text", [self]),
        }
    }

    /// Converts as a binding or an argument does.
    pub fn converted(self, code: &Code, kinds: Kinds, to: Type) -> Self {
        let numeric =
            |js| if kinds & !(NUMBER | NULL) == 0 { js } else { Self::helper("AsNumber", [js]) };
        match to {
            Type::Any | Type::Handle(_) => self,
            Type::Bool if kinds == BOOL => self,
            Type::Bool if kinds & TEXT == 0 => self.binary("===", Self::atom("true")),
            Type::Bool => Self::helper("AsBool", [self]),
            Type::Text => self.printed(kinds),
            Type::Int => Self::helper("Int", [numeric(self)]),
            Type::Float if kinds == NUMBER => self,
            Type::Float => Self::call("Number", [numeric(self)]),
            Type::Agent => Self::helper("Agent", [self]),
            Type::Vector => Self::helper("AsVector", [self]),
            Type::List => Self::helper("AsList", [self]),
            Type::Enum(of) => {
                let names = code.enums[of as usize].values.iter().map(|it| Self::text(it));
                Self::helper("OneOf", [self, Self::list(names)])
            }
        }
    }
}

pub(super) fn stored_value(code: &Code, value: &Value, storage: Storage) -> Js {
    Js::value(code, value).stored(storage, kinds::of_value(value))
}
