//! Holds the runs of a test to its expectations.

use std::collections::BTreeSet;

use sandtable_compiler::{Scope, Symbols};
use sandtable_model::test::{Expectation, Test, When};
use sandtable_model::{Place, Problem};
use sandtable_rehearsal::{Rehearsal, World};
use sandtable_runtime::code::Expr;
use sandtable_runtime::{AgentId, Value};

use crate::{Batch, Miss, Verdict};

/// A test whose expressions have been understood.
pub struct Judge<'a> {
    test: &'a Test,
    conditions: Vec<Expr>,
}

/// What one run has shown of one expectation so far.
struct Standing<'a> {
    expectation: &'a Expectation,
    condition: &'a Expr,
    /// How many agents it is about, with those who have yet to arrive.
    cast: usize,
    /// Those who have done what they must do once.
    satisfied: BTreeSet<AgentId>,
}

impl<'a> Judge<'a> {
    /// `place` is the test's.
    pub fn new(symbols: &Symbols, test: &'a Test, place: &Place) -> Result<Self, Vec<Problem>> {
        let condition = |(index, it): (usize, &Expectation)| {
            let place = place.item("expect", index).field("that");
            let problems = |mistakes: Vec<sandtable_compiler::Mistake>| {
                mistakes.into_iter().map(|it| it.at(&place)).collect::<Vec<_>>()
            };
            Scope::global(symbols).expectation(&it.that).map_err(problems)
        };
        Ok(Self {
            test,
            conditions: test.expect.iter().enumerate().map(condition).collect::<Result<_, _>>()?,
        })
    }

    /// Runs so many seeds from the first on. Gives nothing if the batch is cancelled.
    pub fn run<W: World>(
        &self,
        (first_seed, seeds): (u64, u32),
        batch: &Batch,
        start: impl Fn(u64) -> Result<Rehearsal<W>, Vec<Problem>> + Sync,
    ) -> Option<Result<Verdict, Vec<Problem>>> {
        let runs = batch.map(seeds.into(), |nth| {
            let seed = first_seed.wrapping_add(nth);
            start(seed).map(|rehearsal| (seed, self.judge(rehearsal, batch).err()))
        })?;
        Some(runs.into_iter().collect::<Result<_, _>>().map(|runs| Verdict::new(self.test, runs)))
    }

    /// It stops as soon as the outcome is sure.
    fn judge<W: World>(&self, mut rehearsal: Rehearsal<W>, batch: &Batch) -> Result<(), Miss> {
        let standing = |(expectation, condition): (&'a Expectation, _)| Standing {
            expectation,
            condition,
            cast: rehearsal.world.head_count(&expectation.who),
            satisfied: BTreeSet::new(),
        };
        let mut open: Vec<Standing> =
            self.test.expect.iter().zip(&self.conditions).map(standing).collect();
        loop {
            if let Some(stop) = rehearsal.stops.first() {
                return Err(Miss::error(&rehearsal, stop.to_string()));
            }
            open.iter_mut().try_for_each(|it| it.look(&rehearsal))?;
            open.retain(|it| it.satisfied.len() < it.cast.max(1));
            let is_sure = open.is_empty() && !self.test.expect.is_empty();
            if is_sure || rehearsal.is_over() || batch.is_cancelled() {
                return Ok(());
            }
            rehearsal.tick();
        }
    }
}

impl Standing<'_> {
    fn look<W: World>(&mut self, rehearsal: &Rehearsal<W>) -> Result<(), Miss> {
        let Expectation { who, when, that } = self.expectation;
        let (is_over, tick_s) =
            (rehearsal.is_over(), 1.0 / f64::from(rehearsal.runtime.program().ticks_per_second()));
        let is_last_chance = match when {
            When::By(seconds) => is_over || rehearsal.seconds() + tick_s > seconds + 1e-9,
            When::Eventually | When::AtTheEnd => is_over,
            When::Never | When::Always => true,
        };
        if *when == When::AtTheEnd && !is_over {
            return Ok(());
        }
        let mut present = 0;
        for agent in rehearsal.called(who).inspect(|_| present += 1) {
            if self.satisfied.contains(&agent.id()) {
                continue;
            }
            let value = rehearsal.watch(agent.id(), self.condition).map_err(|fault| {
                Miss::error(
                    rehearsal,
                    format!("`{that}` cannot be worked out for {}: {fault}", agent.name()),
                )
            })?;
            let verdict = match (when, value == Value::Bool(true)) {
                (When::Eventually | When::By(_), true) => {
                    self.satisfied.insert(agent.id());
                    continue;
                }
                (When::Never, true) => "came true",
                (When::Eventually | When::By(_), false) if is_last_chance => "had not come true",
                (When::Always | When::AtTheEnd, false) => "was false",
                _ => continue,
            };
            return Err(Miss::new(
                rehearsal,
                Some(agent.id()),
                format!("for {}, `{that}` {verdict}", agent.name()),
            ));
        }
        let needs_them = !matches!(when, When::Never | When::Always);
        if needs_them && is_last_chance && present < self.cast.max(1) {
            return Err(Miss::new(
                rehearsal,
                None,
                format!("not all of {who} were there to meet `{that}`"),
            ));
        }
        Ok(())
    }
}
