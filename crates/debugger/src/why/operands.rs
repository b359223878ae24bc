//! The parts of a condition that decided it, and by how much.

use sandtable_runtime::Value;
use sandtable_runtime::code::{
    Code, Comparison, Condition, Core, Expr, Op, Operator, Pure, Target,
};
use sandtable_runtime::probe::RuntimeView;

use super::record::Try;
use super::{Link, Sentence};
use crate::display::{number, shown};

/// A condition as it was tested.
#[derive(Clone, Copy)]
pub(super) struct Test<'a> {
    pub condition: &'a Condition,
    pub tried: &'a Try,
}

/// A comparison, turned so that what varies stands first.
struct Measure<'a> {
    subject: &'a Expr,
    limit: &'a Expr,
    values: [Value; 2],
    /// What would have given the other result.
    needed: Comparison,
}

fn is_true(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::Text(text) => !text.is_empty(),
        _ => value.as_float().is_none_or(|it| it != 0.0 && !it.is_nan()),
    }
}

impl<'a> Test<'a> {
    pub fn of(code: &'a Code, tried: &'a Try) -> Option<Self> {
        let Target::Condition(index) = code.connectors[tried.connector as usize].target else {
            return None;
        };
        let condition = &code.conditions[index as usize];
        (tried.result.is_some() && condition.choice.is_none()).then_some(Self { condition, tried })
    }

    pub(super) fn truth(self, expr: &Expr) -> Option<bool> {
        self.tried.value(expr).map(|it| is_true(&it))
    }

    /// The smallest parts whose values made it come out as it did.
    pub fn deciding(self) -> Vec<&'a Expr> {
        let (mut found, mut waiting) = (Vec::new(), vec![&self.condition.test.expr]);
        while let Some(expr) = waiting.pop() {
            match &expr.op {
                // What the compiler wrote for a name, such as a shared variable's, has no text of its own.
                Op::Convert(inner) if inner.span.is_empty() && !expr.span.is_empty() => {
                    found.push(expr)
                }
                Op::Not(inner) | Op::Convert(inner) => waiting.push(inner),
                Op::Pure(Pure::Bool, inner) if expr.span.is_empty() => waiting.extend(inner),
                // A timer that is not running has only its test to blame.
                Op::Core(Core::For | Core::Becomes, arguments)
                    if let [.., test, _] = &arguments[..]
                        && self.truth(test) == Some(false) =>
                {
                    waiting.push(test)
                }
                Op::And(pair) | Op::Or(pair) => waiting
                    .extend(pair.iter().rev().filter(|it| self.truth(it) == self.truth(expr))),
                _ => found.push(expr),
            }
        }
        found
    }

    pub(super) fn text(self, expr: &'a Expr) -> &'a str {
        match &expr.op {
            Op::Convert(inner) if expr.span.is_empty() => self.text(inner),
            _ => {
                let text =
                    self.condition.test.text.get(expr.span.start as usize..expr.span.end as usize);
                text.filter(|it| !it.is_empty()).unwrap_or(&self.condition.label)
            }
        }
    }

    fn measure(self, expr: &'a Expr) -> Option<Measure<'a>> {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let (Op::Compare(mut needed, ref pair)
        | Op::Dynamic(Operator::Compare(mut needed), ref pair)) = expr.op
        else {
            return None;
        };
        let swapped = |needed, pairs: &[[Comparison; 2]]| {
            let other = pairs.iter().find(|it| it.contains(&needed));
            other.map_or(needed, |[a, b]| if *a == needed { *b } else { *a })
        };
        let [mut subject, mut limit] = pair.each_ref();
        if subject.as_constant().is_some() {
            (subject, limit) = (limit, subject);
            needed = swapped(needed, &[[Less, Greater], [LessOrEqual, GreaterOrEqual]]);
        }
        if self.truth(expr)? {
            needed = swapped(
                needed,
                &[[Equal, NotEqual], [Less, GreaterOrEqual], [Greater, LessOrEqual]],
            );
        }
        Some(Measure {
            subject,
            limit,
            values: [self.tried.value(subject)?, self.tried.value(limit)?],
            needed,
        })
    }

    /// By how little a number missed, if one did.
    pub fn gap(self) -> Option<f64> {
        let gap = |expr| {
            let Measure { values: [value, limit], .. } = self.measure(expr)?;
            Some((value.as_float()? - limit.as_float()?).abs()).filter(|it| !it.is_nan())
        };
        self.deciding().into_iter().filter_map(gap).min_by(f64::total_cmp)
    }

    /// Its deciding parts with their values, and if it was false, with what was needed.
    /// `reasons` gives the world's for one part.
    pub fn values(
        self,
        run: RuntimeView,
        link: &Link,
        reasons: impl Fn(&'a Expr) -> Sentence,
    ) -> Sentence {
        let code = |expr| Sentence::code(self.text(expr), Some(link.clone()));
        if let Some(list) = self.empty_list() {
            return say![Sentence::code(&list, Some(link.clone())), " was empty"];
        }
        let clause = |expr: &'a Expr| {
            if let Some(account) = self.account_of_built_in(run, expr) {
                return say![code(expr), " ", account];
            }
            let Some(Measure { subject, limit, values, needed }) = self.measure(expr) else {
                return say![code(expr), " was ", shown(run, &self.tried.value(expr).into())];
            };
            let [value, bound] = told_apart(run, &values);
            let is_literal = limit.as_constant().is_some()
                && (values[1].as_float().is_none() || self.text(limit).parse::<f64>().is_ok());
            let bound = if is_literal { say![bound] } else { say![code(limit), " (", bound, ")"] };
            let was = say![code(subject), " was ", value];
            match needed {
                _ if self.tried.result == Some(true) => was,
                Comparison::NotEqual if is_literal => was,
                Comparison::NotEqual => say![was, ", the same as ", code(limit)],
                Comparison::Equal => say![was, ", needed ", bound],
                Comparison::Less => say![was, ", needed under ", bound],
                Comparison::LessOrEqual => say![was, ", needed at most ", bound],
                Comparison::Greater => say![was, ", needed over ", bound],
                Comparison::GreaterOrEqual => say![was, ", needed at least ", bound],
            }
        };
        let deciding = self.deciding();
        let with_reasons = |expr: &&'a Expr| match reasons(expr) {
            reasons if reasons.0.is_empty() => clause(expr),
            reasons if deciding.len() == 1 => say![clause(expr), "; ", reasons],
            reasons => say![clause(expr), " (", reasons, ")"],
        };
        Sentence::join(deciding.iter().map(with_reasons), " and ")
    }
}

/// Two values as text, with as many decimals as it takes for different numbers to read differently.
fn told_apart(run: RuntimeView, values: &[Value; 2]) -> [String; 2] {
    let plain = values.each_ref().map(|it| shown(run, it));
    match values.each_ref().map(Value::as_float) {
        [Some(a), Some(b)] if a != b && plain[0] == plain[1] => {
            let finer = (3..18).map(|decimals| [a, b].map(|it| number(it, decimals)));
            finer.into_iter().find(|[a, b]| a != b).unwrap_or(plain)
        }
        _ => plain,
    }
}

/// An expression and all within it, outermost first.
pub(crate) fn parts_of(expr: &Expr) -> Vec<&Expr> {
    let (mut all, mut next) = (vec![expr], 0);
    while let Some(expr) = all.get(next).copied() {
        all.extend(expr.operands());
        next += 1;
    }
    all
}
