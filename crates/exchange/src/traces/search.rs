//! Runs the scenarios and their tests, to find where each node and connector is first reached.

use std::collections::BTreeSet;

use sandtable_model::{Project, Scenario, file_name};
use sandtable_rehearsal::Rehearsal;

use super::parts::{Part, Parts};
use super::{FIRST_SEED, on_all_cores};

/// A run's length has no limit, so the search leaves one after so many turns of its agents.
pub(super) const MOST_TURNS: usize = 2_000_000;

/// A scenario as it is, or as one of its tests changes it.
pub(super) struct Setting<'a> {
    /// A name for the files of its traces.
    pub name: String,
    pub path: &'a str,
    pub scenario: Scenario,
    pub is_test: bool,
    seeds: u64,
}

/// Gives nothing for a setting with errors.
pub(super) type Start<'s> = &'s (dyn Fn(&Setting, u64) -> Option<Rehearsal> + Sync);

/// A run that reaches something which no earlier one does.
pub(super) struct Find<'a> {
    pub setting: &'a Setting<'a>,
    pub seed: u64,
    /// The parts, each with the tick on which it is first reached, in order of those.
    pub parts: Vec<(u64, Part)>,
}

#[derive(Default)]
pub(super) struct Search<'a> {
    pub finds: Vec<Find<'a>>,
    /// How many runs were left after [`MOST_TURNS`].
    pub runs_left_early: usize,
}

impl<'a> Setting<'a> {
    pub fn all(project: &'a Project) -> Vec<Self> {
        let mut settings = Vec::new();
        for (stem, path, whole) in project.by_stem::<Scenario>() {
            let (name, scenario) =
                (file_name(stem), Scenario { tests: Vec::new(), ..whole.clone() });
            let tests = whole.tests.iter().zip(1..).map(|(test, nth)| Self {
                name: format!("{name}-test{nth}"),
                path,
                scenario: scenario.under(test),
                is_test: true,
                seeds: test.seeds.into(),
            });
            let tests: Vec<Self> = tests.collect();
            settings.push(Self { name, path, scenario, is_test: false, seeds: 1 });
            settings.extend(tests);
        }
        settings
    }

    /// Whether each of the other's runs is the same as the start of one of its own.
    fn includes(&self, other: &Self) -> bool {
        let seconds = self.scenario.seconds;
        self.path == other.path
            && self.seeds >= other.seeds
            && seconds >= other.scenario.seconds
            && self.scenario == Scenario { seconds, ..other.scenario.clone() }
    }
}

impl<'a> Search<'a> {
    /// Looks for the parts that are not `known`, a seed of every setting at a time.
    pub fn run(
        parts: &Parts,
        known: &BTreeSet<Part>,
        settings: &'a [Setting<'a>],
        start: Start,
    ) -> Self {
        let mut distinct: Vec<&Setting> = Vec::new();
        for setting in settings {
            if !distinct.iter().any(|it| it.includes(setting)) {
                distinct.retain(|it| !setting.includes(it));
                distinct.push(setting);
            }
        }
        let mut wanted: BTreeSet<Part> = parts.all().filter(|it| !known.contains(it)).collect();
        let (mut search, mut seed) = (Self::default(), FIRST_SEED);
        while !distinct.is_empty() && !wanted.is_empty() {
            let outcomes = on_all_cores(&distinct, |setting| {
                start(setting, seed).map(|run| first_reached(run, parts, wanted.clone()))
            });
            for (setting, outcome) in distinct.iter().zip(outcomes) {
                let Some((mut parts, is_left_early)) = outcome else { continue };
                search.runs_left_early += usize::from(is_left_early);
                parts.retain(|(_, part)| wanted.remove(part));
                search.finds.extend((!parts.is_empty()).then_some(Find { setting, seed, parts }));
            }
            seed += 1;
            distinct.retain(|it| it.seeds >= seed);
        }
        search
    }

    pub fn reached(&self) -> impl Iterator<Item = Part> {
        self.finds.iter().flat_map(|find| &find.parts).map(|(_, part)| *part)
    }
}

/// The wanted parts that a run reaches, each with its tick, and whether the run was left after [`MOST_TURNS`].
fn first_reached(
    mut run: Rehearsal,
    parts: &Parts,
    mut wanted: BTreeSet<Part>,
) -> (Vec<(u64, Part)>, bool) {
    let (mut reached, mut turns) = (Vec::new(), 0);
    run.count_uses();
    while !run.is_over() && !wanted.is_empty() && turns < MOST_TURNS {
        let used_before = run.coverage().covered();
        turns += run.runtime.agents().count().max(1);
        run.tick();
        if run.coverage().covered() > used_before {
            let used = wanted.extract_if(.., |part| run.coverage().uses_of(parts.id(*part)) > 0);
            reached.extend(used.map(|part| (run.runtime.ticks(), part)));
        }
    }
    (reached, turns >= MOST_TURNS && !run.is_over())
}
