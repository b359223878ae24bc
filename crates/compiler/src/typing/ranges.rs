//! Warns of a fixed number that would be truncated, wrapped or clamped where it goes.
//!
//! The code stays as it is written, so a project runs the same with these warnings as it did without them.

use std::fmt::Display;
use std::ops::Range;

use sandtable_model::Remedy;
use sandtable_model::expression::{Call, ExprKind};
use sandtable_runtime::code::{Arithmetic, Core, Expr, MOST_FREQUENCY, Op, Pure, Type};
use sandtable_runtime::{Value, fold};

use super::{Mistake, Role, Scope};
use crate::symbols::Target;
use crate::{Callable, Takes};

type Span = Range<usize>;

const INT: (f64, f64) = (i32::MIN as f64, i32::MAX as f64);
/// A mask may be written with a sign or without one.
const BITS: (f64, f64) = (i32::MIN as f64, u32::MAX as f64);
const SHARE: (f64, f64) = (0.0, 1.0);

impl Scope<'_> {
    fn warn(&mut self, rule: &'static str, span: &Span, cause: String, remedy: impl Into<Remedy>) {
        self.warnings.push(Mistake::new(rule, span.clone(), cause, remedy));
    }

    fn printed(&self, number: f64) -> String {
        self.symbols.literal(&number.into())
    }

    /// The numbers that an expression is known to give, whichever way its choices go.
    fn known_numbers(&self, expr: &Expr) -> Vec<f64> {
        let branches = match &expr.op {
            Op::Choice(_) | Op::Pure(Pure::If, _) => &expr.operands()[1..],
            Op::Sequence(items) => &items[items.len().saturating_sub(1)..],
            Op::Convert(_) => expr.operands(),
            _ => {
                // A first value may be built on those of others.
                let folded = || {
                    (self.role == Role::FirstValue).then(|| fold(&self.symbols.code, expr).ok())?
                };
                return match expr.as_constant().or_else(folded) {
                    Some(Value::Int(int)) if expr.ty == Type::Any => vec![int.into()],
                    // As a value, an int would already be clamped.
                    Some(Value::Int(int)) => {
                        vec![if let Op::Number(number) = expr.op { number } else { int.into() }]
                    }
                    Some(Value::Float(float)) => vec![float],
                    _ => Vec::new(),
                };
            }
        };
        branches.iter().flat_map(|branch| self.known_numbers(branch)).collect()
    }

    pub(super) fn check_literal(&mut self, number: f64, span: &Span) {
        if number.is_infinite() {
            let cause = "this number is too large for a float, so it becomes Infinity".to_owned();
            self.warn("out-of-range", span, cause, "Write a smaller one, or `1 / 0` for Infinity.");
        }
    }

    /// Checks a value that is about to be converted to a type. Only an int loses anything.
    pub(super) fn check_fit(&mut self, value: &Expr, ty: Type, span: &Span, purpose: &dyn Display) {
        if ty != Type::Int {
            return;
        }
        let remedy =
            "Give a whole number, use a float there, or round it with `Round(…)` or `Int(…)`.";
        for number in self.known_numbers(value) {
            let kept = f64::from(number as i32);
            if kept == number {
                continue;
            }
            let [given, becomes] = [number, kept].map(|number| self.printed(number));
            let cause = format!("{purpose} is an int, so {given} becomes {becomes}");
            match (INT.0..=INT.1).contains(&number) {
                true => self.warn("truncated", span, cause, remedy),
                false => self.warn(
                    "out-of-range",
                    span,
                    cause,
                    "An int is from -2147483648 to 2147483647. Use a float for more.",
                ),
            }
        }
        if let Op::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, pair) = &value.op
            && self.role != Role::FirstValue
            && pair.iter().any(|side| side.ty == Type::Int)
            && let Some(Value::Float(step)) =
                pair.iter().find(|side| side.ty == Type::Float).and_then(Expr::as_constant)
            && step.fract() != 0.0
        {
            let cause =
                format!("{purpose} is an int, so the fraction of {} is lost", self.printed(step));
            self.warn("truncated", span, cause, remedy);
        }
    }

    fn check_range(
        &mut self,
        value: &Expr,
        (least, most): (f64, f64),
        span: &Span,
        what: &dyn Display,
    ) {
        for number in
            self.known_numbers(value).into_iter().filter(|number| !(least..=most).contains(number))
        {
            let [given, from, to] = [number, least, most].map(|number| self.printed(number));
            let range = match (least.is_finite(), most.is_finite()) {
                (true, true) => format!("from {from} to {to}"),
                (true, false) => format!("at least {from}"),
                (false, _) => format!("at most {to}"),
            };
            let remedy = match (least, most) == SHARE && (1.0..=100.0).contains(&number) {
                true => {
                    let share = sandtable_model::trimmed(number / 100.0, 8);
                    Remedy::from(format!("Write {given}% as {share}.")).with_rewrite(&given, share)
                }
                false => format!("Give a number that is {range}.").into(),
            };
            let cause = format!("{what} must be {range}, but is {given}");
            self.warn("out-of-range", span, cause, remedy);
        }
    }

    /// Checks a value that is bound to a global, which may be one of the world's attributes.
    pub(super) fn check_attribute(&mut self, global: &str, value: &Expr, span: &Span) {
        let symbols = self.symbols;
        if symbols.world_attributes.iter().any(|attribute| attribute.name == global)
            && symbols.attributes.iter().any(|name| name == global)
        {
            self.check_range(value, SHARE, span, &format_args!("the attribute `{global}`"));
        }
    }

    /// The operators on bits take the low 32 of a number's whole part, and a shift the low 5 of its count.
    pub(super) fn check_bits(
        &mut self,
        operator: Arithmetic,
        operands: &[Expr; 2],
        spans: [&Span; 2],
    ) {
        use Arithmetic::{BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight, ShiftRightUnsigned};
        let right = match operator {
            BitAnd | BitOr | BitXor => (BITS, "a set of bits"),
            ShiftLeft | ShiftRight | ShiftRightUnsigned => ((0.0, 31.0), "the count of a shift"),
            _ => return,
        };
        for ((operand, span), (range, what)) in
            operands.iter().zip(spans).zip([(BITS, "a set of bits"), right])
        {
            self.check_range(operand, range, span, &what);
            self.check_whole(operand, span, what);
        }
    }

    fn check_whole(&mut self, value: &Expr, span: &Span, what: &str) {
        for number in
            self.known_numbers(value).into_iter().filter(|number| number.fract().abs() > 0.0)
        {
            let cause = format!(
                "{what} is a whole number, so the fraction of {} is lost",
                self.printed(number)
            );
            self.warn("truncated", span, cause, "Give a whole number.");
        }
    }

    /// `values` has one for each parameter.
    pub(super) fn check_arguments(&mut self, callable: &Callable, call: &Call, values: &[Expr]) {
        for ((parameter, source), value) in
            callable.parameters.iter().zip(&call.arguments).zip(values)
        {
            if let Some(range) = self.range_of(callable, &parameter.name) {
                let what = format_args!("`{}` of `{}`", parameter.name, callable.name);
                self.check_range(value, range, &source.span, &what);
            }
        }
        let span =
            |index: usize| call.arguments.get(index).map_or(&call.name.span, |source| &source.span);
        match callable.target {
            Target::Core(Core::Random | Core::RandomInt) => {
                self.check_order(callable, values, 0, span(1))
            }
            Target::Pure(Pure::Clamp) => self.check_order(callable, values, 1, span(2)),
            Target::Pure(Pure::Item) => self.check_fit(&values[1], Type::Int, span(1), &"an index"),
            Target::Pure(Pure::Agent) => self.check_whole(&values[0], span(0), "an agent's id"),
            Target::Core(Core::SetAgentGlobal) => {
                if let Some(Value::Text(global)) = values[1].as_constant()
                    && let Some(slot) = self.symbols.code.globals.find(&global)
                {
                    self.check_fit(&values[2], slot.ty, span(2), &format_args!("`{global}`"));
                    self.check_attribute(&global, &values[2], span(2));
                }
            }
            Target::Core(Core::SetBehavior | Core::PushBehavior | Core::CreateAgent) => {
                self.check_listed_arguments(call, values, 1)
            }
            Target::Core(Core::StartParallel) => self.check_listed_arguments(call, values, 0),
            _ => {}
        }
    }

    fn range_of(&self, callable: &Callable, parameter: &str) -> Option<(f64, f64)> {
        match (callable.target, parameter) {
            (Target::Core(Core::Chance), _) => Some(SHARE),
            // It is true once a tick at most.
            (Target::Core(Core::Rate), _) => {
                Some((0.0, self.symbols.code.rules.ticks_per_second.into()))
            }
            (Target::Core(_) | Target::Wait, "seconds") => Some((0.0, f64::INFINITY)),
            (Target::Core(_), "frequency") => Some((f64::NEG_INFINITY, MOST_FREQUENCY.into())),
            (Target::Pure(Pure::Int), _) => Some(INT),
            (Target::Pure(Pure::Agent), _) => Some((0.0, u32::MAX.into())),
            _ => match self.symbols.constraint(callable, parameter)? {
                Takes::Range(least, most) => Some((least, most)),
                Takes::NameOf(_) => None,
            },
        }
    }

    /// Checks two bounds, of which the lower is the argument at `low`.
    fn check_order(&mut self, callable: &Callable, values: &[Expr], low: usize, span: &Span) {
        if let (Op::Number(first), Op::Number(second)) = (&values[low].op, &values[low + 1].op)
            && first > second
        {
            let [first, second] = [*first, *second].map(|number| self.printed(number));
            let cause = format!(
                "the range of `{}` runs backwards, from {first} to {second}",
                callable.name
            );
            self.warn("out-of-range", span, cause, "Give both bounds, with the lower one first.");
        }
    }

    /// Checks the list that follows a behavior's name, which is the argument at `name`.
    fn check_listed_arguments(&mut self, call: &Call, values: &[Expr], name: usize) {
        let (Some(Value::Text(behavior)), Some(list)) =
            (values[name].as_constant(), call.arguments.get(name + 1))
        else {
            return;
        };
        if let Some(callable) = self.symbols.callable(&behavior) {
            if let ExprKind::List(items) = &list.kind {
                let objection = super::labels::objection(
                    self.symbols,
                    callable,
                    &call.listed(&behavior, items),
                    Some(list),
                );
                if let Some((cause, remedy)) = objection {
                    self.mistake("argument-order", list.span.clone(), cause, remedy);
                    return;
                }
            } else if callable.parameters.iter().any(|it| it.moved_from.is_some()) {
                let cause = format!(
                    "the parameters of `{behavior}` have moved, and the order of this list cannot be checked"
                );
                self.warn(
                    "argument-order",
                    &list.span,
                    cause,
                    "Write the list out here, with its labels.",
                );
            }
        }
        let items: Vec<Expr> = match &values[name + 1].op {
            Op::List(items) => items.clone(),
            Op::Constant(Value::List(items)) => {
                items.iter().map(|item| Expr::constant(item.clone(), Type::Any)).collect()
            }
            _ => return,
        };
        let sources =
            if let ExprKind::List(sources) = &list.kind { sources.as_slice() } else { &[] };
        let parameters =
            self.symbols.callable(&behavior).map_or(&[][..], |callable| &callable.parameters);
        for (index, (item, parameter)) in items.iter().zip(parameters).enumerate() {
            let purpose = format_args!("`{}` of `{behavior}`", parameter.name);
            self.check_fit(item, parameter.ty, &sources.get(index).unwrap_or(list).span, &purpose);
        }
    }
}
