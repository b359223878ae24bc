//! What a change does: the scenarios that it can affect, played on both versions with the same seeds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use sandtable_debugger::{Divergence, RunComparison};
use sandtable_lab::{Batch, Inputs};
use sandtable_model::{Scenario, counted};
use sandtable_rehearsal::Rehearsal;

use super::changes::{Change, Review};
use super::version::Version;
use crate::{testing, worlds};

/// Each of a scenario's changes costs a compile and a run, when it is tried as the cause.
const MOST_SUSPECTS: usize = 30;

pub struct ScenarioRuns {
    pub name: String,
    pub runs: u32,
    /// Why it could not be played, if it could not.
    pub obstacle: Option<String>,
    pub partings: Vec<Parting>,
    /// Each outcome that is reached in another number of runs, with the old number and the new.
    pub outcomes: Vec<(String, [usize; 2])>,
    /// The same for the tests, and the runs that meet them. A test that cannot run has none.
    pub tests: Vec<(String, [Option<usize>; 2])>,
}

/// Where the two runs of one seed first differ.
pub struct Parting {
    pub seed: u64,
    pub divergence: Divergence,
    pub seconds: f64,
    /// The position of the change without which they would not part there.
    pub cause: Option<usize>,
}

impl ScenarioRuns {
    pub fn summary(&self) -> String {
        match &self.obstacle {
            Some(obstacle) => format!("{}: {obstacle}", self.name),
            None => format!(
                "{}: {} of {} differ",
                self.name,
                self.partings.len(),
                counted(self.runs as usize, "run")
            ),
        }
    }

    /// The outcomes and tests that move, in words.
    pub fn movements(&self) -> Vec<String> {
        let met = |it: Option<usize>| {
            it.map_or("no run, as it cannot start".to_owned(), |it| counted(it, "run"))
        };
        let outcomes = self.outcomes.iter().map(|(name, [old, new])| {
            format!("outcome “{name}” in {}, was {old}", counted(*new, "run"))
        });
        let tests = self.tests.iter().map(|(name, [old, new])| {
            format!("test “{name}” is met in {}, was {}", met(*new), met(*old))
        });
        outcomes.chain(tests).collect()
    }
}

impl Parting {
    pub fn words(&self, review: &Review) -> String {
        let who =
            self.divergence.agent.as_ref().map_or_else(String::new, |it| format!(" with {it}"));
        let cause = self
            .cause
            .map_or_else(String::new, |it| format!(", because of {}", review.changes[it].words));
        format!(
            "seed {} parts at {:.2} s (tick {}){who}{cause}",
            self.seed, self.seconds, self.divergence.tick
        )
    }
}

/// Plays each scenario that both versions have and that a change can affect. Gives nothing if the batch is cancelled.
pub fn play(review: &Review, runs: u32, batch: &Batch) -> Option<Vec<ScenarioRuns>> {
    let names: BTreeSet<&str> =
        review.new.project.by_stem::<Scenario>().map(|(name, ..)| name).collect();
    let without: Vec<OnceLock<Option<Version>>> =
        review.changes.iter().map(|_| OnceLock::new()).collect();
    let mut all = Vec::new();
    for name in
        names.into_iter().filter(|name| review.old.project.named::<Scenario>(name).is_some())
    {
        let reach = [&review.old, &review.new].map(|version| Reach::of(version, name));
        let is_reached = |change: &Change| {
            reach
                .iter()
                .zip(&change.paths)
                .any(|(reach, path)| path.as_ref().is_some_and(|it| reach.includes(it)))
        };
        let suspects: Vec<usize> =
            (0..review.changes.len()).filter(|it| is_reached(&review.changes[*it])).collect();
        if !suspects.is_empty() {
            all.push(Player { review, name, suspects, without: &without }.play(runs, batch)?);
        }
    }
    Some(all)
}

/// The files that a scenario and its tests use.
struct Reach<'a> {
    version: &'a Version,
    inputs: Inputs<'a>,
    behaviors: BTreeSet<&'a str>,
}

impl<'a> Reach<'a> {
    fn of(version: &'a Version, name: &str) -> Self {
        let tests = testing::all(&version.project).filter(|it| it.scenario_name == name);
        let inputs = Inputs::behaviors(&version.project).with_scenario(name);
        let inputs = tests.fold(inputs, |inputs, it| inputs.with_test(it.test, it.place()));
        let calls = version.compiled.calls();
        let (mut behaviors, mut next) = (BTreeSet::new(), Vec::from_iter(calls.by_scenario(name)));
        while let Some(behavior) = next.pop() {
            if behaviors.insert(behavior) {
                next.extend(calls.by_behavior(behavior));
            }
        }
        Self { version, inputs, behaviors }
    }

    fn includes(&self, path: &str) -> bool {
        let behavior = self.version.project.get::<sandtable_model::Behavior>(path);
        behavior.map_or_else(
            || self.inputs.includes(path),
            |it| self.behaviors.contains(it.name.as_str()),
        )
    }
}

struct Player<'a> {
    review: &'a Review,
    name: &'a str,
    /// The positions of the changes that can affect it.
    suspects: Vec<usize>,
    /// For each change, the new version without it.
    without: &'a [OnceLock<Option<Version>>],
}

/// Plays two runs side by side until they part, end or have run so many ticks.
fn first_divergence([old, new]: &mut [Rehearsal; 2], most_ticks: u64) -> Option<Divergence> {
    let comparison = RunComparison::starting_at(new, old);
    while !(old.is_over() && new.is_over()) && new.runtime.ticks() < most_ticks {
        if new.is_over() {
            return Some(Divergence { tick: new.runtime.ticks(), agent: None });
        }
        [&mut *old, &mut *new]
            .into_iter()
            .filter(|it| !it.is_over())
            .for_each(|it| drop(it.tick()));
        if let Some(divergence) = comparison.divergence(new, old) {
            return Some(divergence);
        }
    }
    None
}

impl Player<'_> {
    /// The run of a seed in the old version and in another.
    fn start(&self, new: &Version, seed: u64) -> Result<[Rehearsal; 2], String> {
        let start = |Version { project, compiled }: &Version, which: &str| {
            let (path, scenario) = project.named::<Scenario>(self.name).ok_or("it is gone")?;
            let started = worlds::FACTORY.start_scenario(project, compiled, path, scenario, seed);
            started.map_err(|problems| {
                format!("the {which} version cannot start: {}", problems[0].cause)
            })
        };
        Ok([start(&self.review.old, "old")?, start(new, "new")?])
    }

    fn cause(&self, seed: u64, tick: u64) -> Option<usize> {
        if let [only] = self.suspects[..] {
            return Some(only);
        }
        self.suspects.iter().copied().take(MOST_SUSPECTS).find(|&index| {
            let version = self.without[index]
                .get_or_init(|| self.review.without(&self.review.changes[index]).map(Version::of));
            let runs = version.as_ref().and_then(|it| self.start(it, seed).ok());
            runs.is_some_and(|mut runs| first_divergence(&mut runs, tick).is_none())
        })
    }

    /// Where the runs of a seed part, and then their outcomes.
    fn pair(&self, seed: u64) -> Result<(Option<Parting>, [String; 2]), String> {
        let mut runs = self.start(&self.review.new, seed)?;
        let parting = first_divergence(&mut runs, u64::MAX).map(|divergence| {
            let (seconds, cause) =
                (runs[1].seconds_at(divergence.tick), self.cause(seed, divergence.tick));
            Parting { seed, divergence, seconds, cause }
        });
        let outcome = |mut run: Rehearsal| {
            while !run.is_over() {
                run.tick();
            }
            run.outcome().unwrap_or("time ran out").to_owned()
        };
        Ok((parting, runs.map(outcome)))
    }

    fn play(&self, runs: u32, batch: &Batch) -> Option<ScenarioRuns> {
        let pairs: Result<Vec<_>, _> =
            batch.map(runs.into(), |nth| self.pair(nth + 1))?.into_iter().collect();
        let (obstacle, pairs) = (pairs.as_ref().err().cloned(), pairs.unwrap_or_default());
        let mut outcomes: BTreeMap<String, [usize; 2]> = BTreeMap::new();
        for (side, outcome) in pairs.iter().flat_map(|(_, both)| both.iter().enumerate()) {
            outcomes.entry(outcome.clone()).or_default()[side] += 1;
        }
        let is_in_both = |name: &str| {
            [&self.review.old, &self.review.new].iter().all(|it| {
                testing::all(&it.project)
                    .any(|it| it.scenario_name == self.name && it.test.name == name)
            })
        };
        let mut tests: BTreeMap<String, [Option<usize>; 2]> = BTreeMap::new();
        for (side, Version { project, compiled }) in
            [&self.review.old, &self.review.new].into_iter().enumerate()
        {
            let own = testing::all(project).filter(|it| it.scenario_name == self.name);
            for test in own.filter(|it| obstacle.is_none() && is_in_both(&it.test.name)) {
                let verdict = test.run(project, compiled, (test.test.seeds().0, runs), batch)?;
                tests.entry(test.test.name.clone()).or_default()[side] =
                    verdict.ok().map(|it| it.met());
            }
        }
        Some(ScenarioRuns {
            name: self.name.to_owned(),
            runs,
            obstacle,
            partings: pairs.into_iter().filter_map(|(parting, _)| parting).collect(),
            outcomes: outcomes.into_iter().filter(|(_, [old, new])| old != new).collect(),
            tests: tests.into_iter().filter(|(_, [old, new])| old != new).collect(),
        })
    }
}
