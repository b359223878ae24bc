//! Takes an experiment's measures of one run.

use std::collections::BTreeMap;

use sandtable_compiler::{Mistake, Scope, Symbols, Type};
use sandtable_model::experiment::{Across, Experiment, Measure, MeasureTiming};
use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::code::Expr;
use sandtable_runtime::{AgentId, AgentView, Value};

use crate::results::{Column, Slice};

pub(super) struct Samplers<'a>(Vec<Sampler<'a>>);

struct Sampler<'a> {
    measure: &'a Measure,
    value: Option<Expr>,
    /// The one of `When`, or those of `FirstOf`.
    conditions: Vec<Expr>,
    /// How many times `Every` takes it.
    samples: usize,
    longest_s: f64,
    /// What each agent has given, once that is settled. For `FirstOf`, it is the outcome's position.
    settled: BTreeMap<AgentId, Option<f64>>,
    /// A value for each column.
    readings: Vec<Option<f64>>,
}

impl<'a> Samplers<'a> {
    pub fn new(
        symbols: &Symbols,
        experiment: &'a Experiment,
        longest_s: f64,
    ) -> Result<Self, String> {
        let gauge = |measure: &'a Measure| {
            let wrong = |mistakes: Vec<Mistake>| {
                format!("the measure {} is wrong: {}", measure.name, mistakes[0].cause)
            };
            let (conditions, samples) = match &measure.take {
                MeasureTiming::AtTheEnd => (Vec::new(), 0),
                MeasureTiming::When(condition) => (vec![condition], 0),
                MeasureTiming::Every(seconds) => (
                    Vec::new(),
                    (longest_s / seconds - 1e-9).ceil().min(Experiment::MOST_SAMPLES) as usize + 1,
                ),
                MeasureTiming::FirstOf { outcomes, .. } => {
                    (outcomes.iter().map(|it| &it.condition).collect(), 0)
                }
            };
            let conditions =
                conditions.into_iter().map(|it| Scope::global(symbols).expectation(it));
            let value = (!matches!(measure.take, MeasureTiming::FirstOf { .. }))
                .then(|| Scope::global(symbols).quantity(&measure.value));
            Ok(Sampler {
                measure,
                value: value.transpose().map_err(wrong)?,
                conditions: conditions.collect::<Result<_, _>>().map_err(wrong)?,
                samples,
                longest_s,
                settled: BTreeMap::new(),
                readings: Vec::new(),
            })
        };
        experiment.measures.iter().map(gauge).collect::<Result<_, String>>().map(Self)
    }

    pub fn columns(&self) -> Vec<Column> {
        let of_gauge = |(measure, gauge): (usize, &Sampler)| {
            let slices = match &gauge.measure.take {
                MeasureTiming::AtTheEnd | MeasureTiming::When(_) => vec![Slice::Whole],
                MeasureTiming::Every(seconds) => (0..gauge.samples)
                    .map(|it| (it as f64 * seconds).min(gauge.longest_s))
                    .map(|it| Slice::At((it * 1e6).round() / 1e6))
                    .collect(),
                MeasureTiming::FirstOf { outcomes, otherwise } => outcomes
                    .iter()
                    .map(|it| &it.name)
                    .chain([otherwise])
                    .cloned()
                    .map(Slice::Outcome)
                    .collect(),
            };
            let is_yes_or_no = gauge.is_yes_or_no();
            slices.into_iter().map(move |slice| Column { measure, slice, is_yes_or_no })
        };
        self.0.iter().enumerate().flat_map(of_gauge).collect()
    }

    /// Takes the samples that are due. It is called before the first tick, and after each.
    pub fn look(&mut self, rehearsal: &Rehearsal) -> Result<(), String> {
        self.0.iter_mut().try_for_each(|it| it.look(rehearsal))
    }

    /// Once the run is over.
    pub fn read(self) -> Vec<Option<f64>> {
        self.0.into_iter().flat_map(|it| it.readings).collect()
    }
}

impl Sampler<'_> {
    fn is_yes_or_no(&self) -> bool {
        self.value.as_ref().is_none_or(|it| it.ty == Type::Bool)
    }

    /// A count of nobody is 0, but nobody's time or distance is no value at all. Nor is a result that is not finite,
    /// such as the last arrival when someone never arrives.
    fn combine(&self, values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
        let values: Vec<f64> = values.flatten().collect();
        let all = values.iter().copied();
        match self.measure.across {
            Across::Sum
                if self.is_yes_or_no()
                    || self.value.as_ref().is_some_and(|value| value.ty == Type::Int) =>
            {
                Some(all.fold(0.0, |sum, it| sum + it))
            }
            Across::Sum => all.reduce(|sum, it| sum + it),
            Across::Mean => (!values.is_empty()).then(|| all.sum::<f64>() / values.len() as f64),
            Across::Least => all.reduce(f64::min),
            Across::Most => all.reduce(f64::max),
        }
        .filter(|it| it.is_finite())
    }

    fn watch(&self, rehearsal: &Rehearsal, agent: AgentView, expr: &Expr) -> Result<Value, String> {
        let wrong = |fault| {
            format!("{} cannot be worked out for {}: {fault}", self.measure.name, agent.name())
        };
        rehearsal.watch(agent.id(), expr).map_err(wrong)
    }

    /// An agent whose value is null or NaN is left out.
    fn value_of(&self, rehearsal: &Rehearsal, agent: AgentView) -> Result<Option<f64>, String> {
        match self.value.as_ref().map(|it| self.watch(rehearsal, agent, it)).transpose()? {
            None | Some(Value::Null) => Ok(None),
            Some(Value::Bool(holds)) => Ok(Some(f64::from(u8::from(holds)))),
            Some(value @ (Value::Int(_) | Value::Float(_))) => {
                Ok(value.as_float().filter(|number| !number.is_nan()))
            }
            Some(_) => Err(format!("{} is no number for {}", self.measure.name, agent.name())),
        }
    }

    fn value_of_all(&self, rehearsal: &Rehearsal) -> Result<Option<f64>, String> {
        let values = rehearsal.called(&self.measure.who).map(|it| self.value_of(rehearsal, it));
        Ok(self.combine(values.collect::<Result<Vec<_>, _>>()?.into_iter()))
    }

    fn settle(&mut self, rehearsal: &Rehearsal) -> Result<(), String> {
        for agent in rehearsal.called(&self.measure.who) {
            for (index, condition) in self.conditions.iter().enumerate() {
                if !self.settled.contains_key(&agent.id())
                    && self.watch(rehearsal, agent, condition)? == Value::Bool(true)
                {
                    let value = if self.value.is_some() {
                        self.value_of(rehearsal, agent)?
                    } else {
                        Some(index as f64)
                    };
                    self.settled.insert(agent.id(), value);
                }
            }
        }
        Ok(())
    }

    fn look(&mut self, rehearsal: &Rehearsal) -> Result<(), String> {
        let (Measure { who, take, .. }, is_over) = (self.measure, rehearsal.is_over());
        if !self.conditions.is_empty() {
            self.settle(rehearsal)?;
        }
        match take {
            // A run that ends early keeps its last value for the times that it did not reach.
            MeasureTiming::Every(seconds) => {
                let due = if is_over {
                    self.samples
                } else {
                    (rehearsal.seconds() / seconds + 1e-9) as usize + 1
                };
                if self.readings.len() < due.min(self.samples) {
                    let value = self.value_of_all(rehearsal)?;
                    self.readings.resize(due.min(self.samples), value);
                }
            }
            _ if !is_over => {}
            MeasureTiming::AtTheEnd => self.readings = vec![self.value_of_all(rehearsal)?],
            MeasureTiming::When(_) => {
                self.readings = vec![self.combine(self.settled.values().copied())]
            }
            MeasureTiming::FirstOf { outcomes, .. } => {
                let undecided = rehearsal
                    .called(who)
                    .filter(|it| !self.settled.contains_key(&it.id()))
                    .map(|_| outcomes.len() as f64);
                let all: Vec<f64> =
                    self.settled.values().flatten().copied().chain(undecided).collect();
                let count = |outcome: usize| {
                    self.combine(
                        all.iter().map(|it| Some(f64::from(u8::from(*it == outcome as f64)))),
                    )
                };
                self.readings = (0..=outcomes.len()).map(count).collect();
            }
        }
        Ok(())
    }
}
