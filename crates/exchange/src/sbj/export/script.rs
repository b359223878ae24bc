//! Writes typed expressions as JavaScript.

use std::fmt::{self, Write};

use sandtable_runtime::Value;
use sandtable_runtime::code::{Arithmetic, Code, Comparison, Expr, Op, Operator, Type};

use super::kinds::{self, BOOL, COMPOSITE, Kinds, NULL, NUMBER, Storage, TEXT, is_action};
use super::names::CHOICE_POINT;
use super::scope::Scope;
use super::{Refusal, refuse};
use crate::sbj::vocabulary::HELPERS;

const CHOICE: u8 = 1;
const NEGATION: u8 = 12;
const ATOM: u8 = 13;
/// From the loosest to the tightest, above a choice.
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

    /// As a variable of this storage takes it. A whole number comes as an `Integer`, which no `Double` takes.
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

/// Its symbol, and the helper that takes lists and vectors too, if they are more to it than NaN.
fn spelling(operator: Operator) -> (&'static str, Option<&'static str>) {
    match operator {
        Operator::Identical => ("===", Some("Identical")),
        Operator::Compare(comparison) => match comparison {
            Comparison::Equal => ("==", Some("Equal")),
            Comparison::NotEqual => ("!=", Some("NotEqual")),
            Comparison::Less => ("<", None),
            Comparison::LessOrEqual => ("<=", None),
            Comparison::Greater => (">", None),
            Comparison::GreaterOrEqual => (">=", None),
        },
        Operator::Arithmetic(arithmetic) => match arithmetic {
            Arithmetic::Add => ("+", Some("Add")),
            Arithmetic::Subtract => ("-", Some("Subtract")),
            Arithmetic::Multiply => ("*", Some("Multiply")),
            Arithmetic::Divide => ("/", Some("Divide")),
            Arithmetic::Remainder => ("%", None),
            Arithmetic::BitAnd => ("&", None),
            Arithmetic::BitOr => ("|", None),
            Arithmetic::BitXor => ("^", None),
            Arithmetic::ShiftLeft => ("<<", None),
            Arithmetic::ShiftRight => (">>", None),
            Arithmetic::ShiftRightUnsigned => (">>>", None),
        },
    }
}

pub(super) fn refuse_printed_handle(operands: &[Expr]) -> Result<(), Refusal> {
    if operands.iter().any(|it| matches!(it.ty, Type::Handle(_))) {
        let remedy = "Add a predicate to the catalog that gives its name.";
        return refuse("a handle would print as the SimBionic host's own object does", remedy);
    }
    Ok(())
}

impl Scope<'_> {
    pub fn kinds(&self, expr: &Expr) -> Kinds {
        self.library.possible_kinds.expression(self.variant, expr)
    }

    pub fn values(&mut self, all: &[Expr]) -> Result<Vec<Js>, Refusal> {
        all.iter().map(|it| self.value(it)).collect()
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Js, Refusal> {
        let js = self.effect(expr)?;
        // In JavaScript it would be `undefined`, or whatever the host left behind.
        Ok(if is_action(self.library.code, expr) {
            Js::in_turn([js, Js::atom("null")])
        } else {
            js
        })
    }

    /// The value as a binding or an argument of this type has it.
    pub fn value_as(&mut self, expr: &Expr, ty: Type) -> Result<Js, Refusal> {
        let code = self.library.code;
        match expr.as_constant().map(|it| code.convert(it, ty)) {
            Some(Ok(value)) => Ok(Js::value(code, &value)),
            _ if expr.ty == ty && ty != Type::Int => self.value(expr),
            _ => Ok(self.value(expr)?.converted(code, self.kinds(expr), ty)),
        }
    }

    /// An expression whose value nothing uses.
    pub fn effect(&mut self, expr: &Expr) -> Result<Js, Refusal> {
        let code = self.library.code;
        Ok(match &expr.op {
            Op::Number(_) | Op::Constant(_) => {
                Js::value(code, &expr.as_constant().unwrap_or_default())
            }
            Op::Variable(slot) => self.read(*slot),
            Op::Descriptor(category) => self.descriptor(*category)?,
            Op::IsUnder(category, ancestor) => self.is_under(*category, *ancestor)?,
            Op::Arithmetic(it, pair) => self.operation(Operator::Arithmetic(*it), pair)?,
            Op::Compare(it, pair) => self.operation(Operator::Compare(*it), pair)?,
            Op::Dynamic(operator, pair) => {
                if expr.ty == Type::Text {
                    refuse_printed_handle(&**pair)?;
                }
                self.operation(*operator, pair)?
            }
            Op::Not(inner) => self.value(inner)?.negated(),
            Op::And(pair) => self.value(&pair[0])?.binary("&&", self.value(&pair[1])?),
            Op::Or(pair) => self.value(&pair[0])?.binary("||", self.value(&pair[1])?),
            Op::Choice(it) => self.value(&it[0])?.choose(self.value(&it[1])?, self.value(&it[2])?),
            Op::Sequence(items) => {
                let (first, last) = items.split_at(items.len() - 1);
                let first: Vec<Js> =
                    first.iter().map(|it| self.effect(it)).collect::<Result<_, _>>()?;
                Js::in_turn(first.into_iter().chain(self.values(last)?))
            }
            Op::List(items) => Js::list(self.values(items)?),
            Op::Convert(inner) => self.value_as(inner, expr.ty)?,
            Op::Pure(function, arguments) => self.pure(*function, arguments)?,
            Op::Core(function, _) => self.core(*function, expr)?,
            Op::Host(function, arguments) => {
                Js::call(&self.library.names.functions[*function as usize], self.values(arguments)?)
            }
            Op::Watch(..) => {
                return refuse("only a test can use this", "Take it out of the chart.");
            }
            Op::Broken(message) => return refuse(message, "Mend that first."),
        })
    }

    fn operation(&mut self, operator: Operator, pair: &[Expr; 2]) -> Result<Js, Refusal> {
        let (symbol, helper) = spelling(operator);
        let kinds = pair.each_ref().map(|it| self.kinds(it));
        let (left, right) = (self.value(&pair[0])?, self.value(&pair[1])?);
        let is_null_test = ["==", "!=", "==="].contains(&symbol) && kinds.contains(&NULL);
        let scalar =
            |js, kinds| if kinds & COMPOSITE == 0 { js } else { Js::helper("Scalar", [js]) };
        let js = match helper {
            _ if is_null_test || (kinds[0] | kinds[1]) & COMPOSITE == 0 => {
                left.binary(symbol, right)
            }
            Some(helper) => Js::helper(helper, [left, right]),
            None => scalar(left, kinds[0]).binary(symbol, scalar(right, kinds[1])),
        };
        // Older releases of Nashorn give a `Long`, which no variable takes.
        Ok(if symbol == ">>>" { Js::call("Number", [js]) } else { js })
    }

    /// The value as a variable of this storage takes it.
    pub fn stored(&mut self, expr: &Expr, storage: Storage) -> Result<Js, Refusal> {
        match &expr.op {
            // A binding to an `Integer` converts as ours does.
            Op::Convert(inner) if storage == Storage::Integer && self.kinds(inner) == NUMBER => {
                self.value(inner)
            }
            _ => Ok(self.value(expr)?.stored(storage, self.kinds(expr))),
        }
    }
}

pub(super) fn stored_value(code: &Code, value: &Value, storage: Storage) -> Js {
    Js::value(code, value).stored(storage, kinds::of_value(value))
}
