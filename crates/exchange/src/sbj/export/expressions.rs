//! Translates typed expressions to JavaScript.

use sandtable_runtime::code::{Arithmetic, Comparison, Expr, Op, Operator, Type};

use super::kinds::{COMPOSITE, Kinds, NULL, NUMBER, Storage, is_action};
use super::refusal::{Refusal, refuse};
use super::scope::Scope;
use super::script::Js;

/// An operator's symbol, and the helper that takes lists and vectors too, if they are more to it than NaN.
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
            Op::Over(function, _) => {
                let cause = format!("SimBionic has nothing like `{function:?}`");
                return refuse(
                    cause,
                    "Draw a loop, or add a predicate to the catalog in its place.",
                );
            }
            Op::Item => return refuse("SimBionic has nothing like `it`", "Draw a loop."),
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
