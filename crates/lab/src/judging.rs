//! Holds the runs of a test to its expectations.

mod condition;
mod delay;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use sandtable_compiler::Symbols;
use sandtable_model::test::{Expectation, Test, When};
use sandtable_model::{Place, Problem};
use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::AgentId;

use crate::visits::Tracker;
use crate::{Batch, Miss, Verdict, Visits};
use condition::{Condition, Shortfall};
use delay::Delay;

/// A test whose expressions have been understood.
pub struct Judge<'a> {
    test: &'a Test,
    /// The conditions of each expectation.
    conditions: Vec<Vec<Condition<'a>>>,
}

/// What one run has shown of one expectation so far.
struct Standing<'a> {
    expectation: &'a Expectation,
    condition: &'a Condition<'a>,
    /// What judges it, if it is to hold within some time of another condition.
    delay: Option<Delay<'a>>,
    /// How many agents it is about, with those who have yet to arrive.
    cast: usize,
    /// The subjects that have been there.
    arrived: BTreeSet<AgentId>,
    /// The names that it takes to be there, as in `CanSee(Named("x"))`, and of whom nobody has been there yet.
    awaited: Vec<&'a str>,
    /// The subjects that have done what they must do once.
    satisfied: BTreeSet<AgentId>,
    /// The nearest that each of the others has come.
    nearest: BTreeMap<AgentId, Option<Shortfall>>,
    miss: Option<Miss>,
}

impl<'a> Judge<'a> {
    /// `place` is the test's.
    pub fn new(symbols: &Symbols, test: &'a Test, place: &Place) -> Result<Self, Vec<Problem>> {
        let conditions = place.items("expect", &test.expect).map(|(place, expectation)| {
            let texts = expectation.conditions(&place);
            texts.map(|(place, text)| Condition::new(symbols, text, &place)).collect()
        });
        Ok(Self { test, conditions: conditions.collect::<Result<_, Vec<Problem>>>()? })
    }

    /// Runs so many seeds from the first on, and more if the test has a margin. Gives nothing if the batch is cancelled.
    pub fn run(
        &self,
        (first_seed, seeds): (u64, u32),
        batch: &Batch,
        start: impl Fn(u64) -> Result<Rehearsal, Vec<Problem>> + Sync,
    ) -> Option<Result<Verdict, Vec<Problem>>> {
        let (visits, ticks) = (Mutex::new(Visits::default()), AtomicU64::new(0));
        let run = |nth: u64| {
            let seed = first_seed.wrapping_add(nth);
            let mut rehearsal = start(seed)?;
            let (tracker, miss) =
                (Tracker::new(&mut rehearsal, &[]), self.judge(&mut rehearsal, batch).err());
            visits.lock().unwrap_or_else(PoisonError::into_inner).add(&tracker.finish(&rehearsal));
            ticks.fetch_add(
                rehearsal.runtime.ticks() * rehearsal.runtime.agents().count() as u64,
                Relaxed,
            );
            Ok((seed, miss))
        };
        let (mut verdict, mut made, mut wanted) = (Verdict::new(self.test, Vec::new()), 0, seeds);
        while made < wanted {
            let more = batch.map((wanted - made).into(), |nth| run(u64::from(made) + nth))?;
            match more.into_iter().collect::<Result<Vec<_>, _>>() {
                Ok(more) => verdict.runs.extend(more),
                Err(problems) => return Some(Err(problems)),
            }
            let excess = self
                .test
                .margin
                .zip(verdict.share_met())
                .map_or(0.0, |(asked, share)| share.margin() / asked);
            (made, wanted) =
                (wanted, crate::statistics::more_runs(wanted, excess).min(Test::MOST_SEEDS));
        }
        let visits = visits.into_inner().unwrap_or_else(PoisonError::into_inner);
        Some(Ok(Verdict { visits, agent_ticks: ticks.into_inner(), ..verdict }))
    }

    /// Whether the test fails on its own seeds. It makes no more runs once that is sure.
    pub fn fails(
        &self,
        batch: &Batch,
        start: impl Fn(u64) -> Result<Rehearsal, Vec<Problem>> + Sync,
    ) -> Option<bool> {
        if self.test.margin.is_some() {
            return Some(
                !self
                    .run(self.test.seeds(), batch, start)?
                    .is_ok_and(|verdict| verdict.has_passed()),
            );
        }
        let ((first_seed, seeds), misses) = (self.test.seeds(), AtomicU64::new(0));
        let most_misses = u64::from(seeds)
            .saturating_sub(Verdict::least_to_meet(self.test.share, seeds as usize) as u64);
        let runs = batch.map(seeds.into(), |nth| {
            let seed = first_seed.wrapping_add(nth);
            let mut rehearsal =
                (misses.load(Relaxed) <= most_misses).then(|| start(seed).ok())??;
            let miss = self.judge(&mut rehearsal, batch).err();
            misses.fetch_add(miss.is_some().into(), Relaxed);
            Some((seed, miss))
        })?;
        Some(
            runs.into_iter()
                .collect::<Option<_>>()
                .is_none_or(|runs| !Verdict::new(self.test, runs).has_passed()),
        )
    }

    /// Plays one run and judges it. Only an error stops it before its end, since one may come after all else is sure.
    fn judge(&self, rehearsal: &mut Rehearsal, batch: &Batch) -> Result<(), Miss> {
        let mut standings = Vec::new();
        for (expectation, conditions) in self.test.expect.iter().zip(&self.conditions) {
            let named = conditions.iter().flat_map(|it| &it.addressees).map(String::as_str);
            standings.push(Standing {
                expectation,
                condition: &conditions[0],
                delay: match (&expectation.when, &conditions[..]) {
                    (When::Within { seconds, .. }, [that, after]) => {
                        Some(Delay::new([that, after], *seconds, rehearsal))
                    }
                    _ => None,
                },
                cast: rehearsal
                    .world
                    .scenario()
                    .map_or(0, |it| it.head_count(&expectation.who))
                    .max(1),
                arrived: BTreeSet::new(),
                awaited: named.filter(|who| !expectation.asks_for_the_presence_of(who)).collect(),
                satisfied: BTreeSet::new(),
                nearest: BTreeMap::new(),
                miss: None,
            });
        }
        loop {
            if let Some(stop) = rehearsal.stops.first() {
                return Err(Miss::error(rehearsal, stop.to_string()));
            }
            standings.iter_mut().try_for_each(|it| it.look(rehearsal))?;
            if rehearsal.is_over() || batch.is_cancelled() {
                break;
            }
            rehearsal.tick();
        }
        let misses = standings.iter().flat_map(|standing| {
            let late = standing.delay.iter().flat_map(|delay| delay.misses(rehearsal));
            standing.absence(rehearsal).into_iter().chain(standing.miss.clone()).chain(late)
        });
        misses.min_by_key(|miss| (miss.kind, miss.ticks)).map_or(Ok(()), Err)
    }
}

impl Standing<'_> {
    /// Tests the condition, before the first tick and after each. It fails only for an error in the condition.
    fn look(&mut self, rehearsal: &Rehearsal) -> Result<(), Miss> {
        if self.arrived.len() < self.cast {
            self.arrived.extend(rehearsal.called(&self.expectation.who).map(|agent| agent.id()));
        }
        self.awaited.retain(|who| rehearsal.called(who).next().is_none());
        if let Some(delay) = &mut self.delay {
            delay.look(rehearsal, &self.expectation.who)?;
        } else if self.miss.is_none() && self.satisfied.len() < self.cast {
            self.miss = self.miss_now(rehearsal)?;
        }
        Ok(())
    }

    /// Once the run is over: the miss for someone who never came.
    fn absence(&self, rehearsal: &Rehearsal) -> Option<Miss> {
        let Expectation { who, that, .. } = self.expectation;
        let absent = match self.cast.saturating_sub(self.arrived.len()) {
            0 => (*self.awaited.first()?).to_owned(),
            all if all == self.cast => who.clone(),
            some => format!("{some} of {who}"),
        };
        Some(Miss::absence(rehearsal, format!("{absent} never came, so `{that}` was not met")))
    }

    fn miss_now(&mut self, rehearsal: &Rehearsal) -> Result<Option<Miss>, Miss> {
        let Expectation { who, when, that } = self.expectation;
        let (is_over, tick_s) =
            (rehearsal.is_over(), 1.0 / f64::from(rehearsal.runtime.program().ticks_per_second()));
        let is_last_chance = match when {
            When::By(seconds) => is_over || rehearsal.seconds() + tick_s > seconds + 1e-9,
            When::Eventually | When::AtTheEnd => is_over,
            _ => true,
        };
        if *when == When::AtTheEnd && !is_over {
            return Ok(None);
        }
        let mut present = 0;
        for agent in rehearsal.called(who).inspect(|_| present += 1) {
            if self.satisfied.contains(&agent.id()) {
                continue;
            }
            let condition = self.condition;
            let verdict = match (when, condition.holds(rehearsal, agent)?) {
                (When::Eventually | When::By(_), true) => {
                    self.satisfied.insert(agent.id());
                    continue;
                }
                (When::Eventually | When::By(_), false) => {
                    let nearest = self.nearest.entry(agent.id()).or_default();
                    condition.note(rehearsal, agent, nearest);
                    if !is_last_chance {
                        continue;
                    }
                    format!("had not come true{}", condition.how_near(*nearest))
                }
                (When::Never, true) => "came true".to_owned(),
                (When::Always | When::AtTheEnd, false) => {
                    format!(
                        "was false{}",
                        condition.how_it_failed(condition.shortfall(rehearsal, agent))
                    )
                }
                _ => continue,
            };
            let reason = format!("for {}, `{that}` {verdict}", agent.name());
            return Ok(Some(Miss::new(rehearsal, Some(agent.id()), reason)));
        }
        let have_met_it = match when {
            When::Eventually | When::By(_) => self.satisfied.len(),
            When::AtTheEnd => present,
            _ => return Ok(None),
        };
        Ok((is_last_chance && have_met_it < self.cast).then(|| {
            Miss::new(rehearsal, None, format!("not all of {who} were there to meet `{that}`"))
        }))
    }
}
