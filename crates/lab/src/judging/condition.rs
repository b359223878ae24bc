//! One condition of a test: whether it holds, and if not, how near it is to holding.

use sandtable_compiler::{Scope, Symbols};
use sandtable_model::{Place, Problem, trimmed};
use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::code::{Expr, Op, Operator, Type};
use sandtable_runtime::{AgentView, Value};

use crate::Miss;

pub(super) struct Condition<'a> {
    pub text: &'a str,
    /// The agents, groups, teams and sides that it names.
    pub addressees: Vec<String>,
    expr: Expr,
    /// The parts that `&&` joins, or else the whole.
    clauses: Vec<Expr>,
}

/// How a condition fell short at one moment.
#[derive(Clone, Copy)]
pub(super) struct Shortfall {
    seconds: f64,
    /// The first clause that was false.
    clause: usize,
    /// The numbers that the clause compared, if it compares any.
    sides: Option<[f64; 2]>,
}

/// The expression as the author wrote it, without the conversions that the compiler put round it.
fn written(expr: &Expr) -> &Expr {
    match &expr.op {
        Op::Convert(inner) if expr.span.is_empty() => written(inner),
        _ => expr,
    }
}

fn clauses(expr: &Expr) -> Vec<Expr> {
    match &written(expr).op {
        Op::And(pair) => pair.iter().flat_map(clauses).collect(),
        _ => vec![expr.clone()],
    }
}

fn compared_numbers(clause: &Expr) -> Option<&[Expr; 2]> {
    let (Op::Compare(_, sides) | Op::Dynamic(Operator::Compare(_), sides)) = &written(clause).op
    else {
        return None;
    };
    let may_be_a_number = |side: &Expr| matches!(side.ty, Type::Int | Type::Float | Type::Any);
    sides.iter().all(may_be_a_number).then_some(&**sides)
}

impl<'a> Condition<'a> {
    pub fn new(symbols: &Symbols, text: &'a str, place: &Place) -> Result<Self, Vec<Problem>> {
        let mut scope = Scope::global(symbols);
        let expr = scope
            .expectation(text)
            .map_err(|mistakes| mistakes.into_iter().map(|it| it.at(place)).collect::<Vec<_>>())?;
        let addressees = scope.addressees().iter().map(|(who, _)| who.clone()).collect();
        Ok(Self { text, addressees, clauses: clauses(&expr), expr })
    }

    pub fn holds(&self, rehearsal: &Rehearsal, agent: AgentView) -> Result<bool, Miss> {
        let value = rehearsal.watch(agent.id(), &self.expr).map_err(|fault| {
            let reason =
                format!("`{}` cannot be worked out for {}: {fault}", self.text, agent.name());
            Miss::error(rehearsal, reason)
        })?;
        Ok(value == Value::Bool(true))
    }

    /// How the condition falls short, given that it is false now.
    pub fn shortfall(&self, rehearsal: &Rehearsal, agent: AgentView) -> Shortfall {
        let value = |expr: &Expr| rehearsal.watch(agent.id(), expr).ok();
        let last = self.clauses.len() - 1;
        let is_false = |clause: &Expr| value(clause) != Some(Value::Bool(true));
        let clause = self.clauses[..last].iter().position(is_false).unwrap_or(last);
        let sides = compared_numbers(&self.clauses[clause])
            .and_then(|[left, right]| Some([value(left)?.as_float()?, value(right)?.as_float()?]));
        Shortfall { seconds: rehearsal.seconds(), clause, sides }
    }

    /// Keeps the nearest that the condition has come, given that it is false now. Of equals, that is the first.
    pub fn note(&self, rehearsal: &Rehearsal, agent: AgentView, nearest: &mut Option<Shortfall>) {
        let now = self.shortfall(rehearsal, agent);
        let closeness = |it: Shortfall| {
            let gap = it.sides.map_or(f64::NAN, |[left, right]| (left - right).abs());
            (it.clause, -gap.min(f64::INFINITY))
        };
        if nearest.is_none_or(|old| closeness(now) > closeness(old)) {
            *nearest = Some(now);
        }
    }

    /// The end of a reason that tells how it fell short, or nothing if there is no more to tell than that it was false.
    pub fn how_it_failed(&self, shortfall: Shortfall) -> String {
        self.details(shortfall).map(|details| format!(": {details}")).unwrap_or_default()
    }

    /// The same for the nearest that it came.
    pub fn how_near(&self, nearest: Option<Shortfall>) -> String {
        let told = nearest.and_then(|it| Some((it.seconds, self.details(it)?)));
        told.map(|(seconds, details)| format!("; it was nearest at {seconds:.2} s, when {details}"))
            .unwrap_or_default()
    }

    fn details(&self, Shortfall { clause, sides, .. }: Shortfall) -> Option<String> {
        let source = |expr: &Expr| {
            let span = &written(expr).span;
            self.text.get(span.start as usize..span.end as usize).filter(|text| !text.is_empty())
        };
        let clause = &self.clauses[clause];
        let value = |(side, number): (&Expr, f64)| {
            let number = trimmed(number, 2).replace("inf", "Infinity");
            Some(format!(
                "`{}` was {number}",
                source(side).filter(|_| side.as_constant().is_none())?
            ))
        };
        let sides = compared_numbers(clause).into_iter().flatten().zip(sides.into_iter().flatten());
        let values = sides.filter_map(value).collect::<Vec<_>>().join(" and ");
        match source(clause).filter(|_| self.clauses.len() > 1) {
            Some(clause) if values.is_empty() => Some(format!("`{clause}` failed")),
            Some(clause) => Some(format!("`{clause}` failed, as {values}")),
            None => Some(values).filter(|values| !values.is_empty()),
        }
    }
}
