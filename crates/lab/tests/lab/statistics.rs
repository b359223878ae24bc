//! Intervals and findings, held to samples whose truth is known.

use sandtable_lab::{Difference, Estimate, Finding};
use xxhash_rust::xxh3::xxh3_64;

const TRIALS: u32 = 1_000;

/// For each run, the share of its agents for whom something of this chance happens.
fn shares(seed: u32, runs: u32, agents: u32, chance: f64) -> Vec<f64> {
    let happens = |run, agent| {
        let roll = xxh3_64([seed, run, agent].map(u32::to_le_bytes).as_flattened());
        (roll as f64) < chance * u64::MAX as f64
    };
    let share = |run| (0..agents).filter(|it| happens(run, *it)).count() as f64 / f64::from(agents);
    (0..runs).map(share).collect()
}

/// Runs, agents and chance.
fn settings() -> impl Iterator<Item = (u32, u32, f64)> {
    let sizes = [2, 3, 6, 30].into_iter().flat_map(|runs| [1, 4, 20].map(|agents| (runs, agents)));
    sizes.flat_map(|(runs, agents)| [0.02, 0.2, 0.5].map(|chance| (runs, agents, chance)))
}

/// Values that come in steps keep any interval from holding the truth in exactly 95%.
#[test]
fn a_shares_interval_holds_the_truth_about_as_often_as_promised_even_for_few_runs() {
    for setting @ (runs, agents, chance) in settings() {
        let holds = |trial: &u32| {
            let estimate = Estimate::of_share(&shares(*trial, runs, agents, chance)).unwrap();
            estimate.interval.is_some_and(|[low, high]| (low..=high).contains(&chance))
        };
        let held = (0..TRIALS).filter(holds).count();
        assert!(held >= 870, "{setting:?}: {held}");
    }
}

#[test]
fn a_difference_that_is_not_there_is_seldom_clear() {
    for setting @ (runs, agents, chance) in settings() {
        let is_clear = |trial: &u32| {
            let [first, second] = [0, TRIALS].map(|it| shares(trial + it, runs, agents, chance));
            let pairs = first.into_iter().zip(second).map(Into::into);
            let finding = Difference::of_pairs(pairs).unwrap().finding;
            [Finding::ClearlyMore, Finding::ClearlyLess].contains(&finding)
        };
        let clear = (0..TRIALS).filter(is_clear).count();
        assert!(clear <= 70, "{setting:?}: {clear}");
    }
}

#[test]
fn the_rounding_of_floats_is_no_difference() {
    let difference = Difference::of_pairs([[0.3, 0.1 + 0.2]; 10].into_iter()).unwrap();
    assert_eq!((difference.estimate.mean, difference.finding), (0.0, Finding::NotClear));
}
