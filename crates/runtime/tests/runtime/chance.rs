//! `Chance`, `Rate` and `Random`.

use sandtable_runtime::Spawn;

use crate::story::{Run, check_values, compiled};

/// How many lines a crowd logs.
fn count(story: &str, agents: u32, ticks: u32) -> usize {
    let mut run = Run::empty(compiled(story).program, 7);
    for _ in 0..agents {
        run.runtime.spawn(&Spawn::new("Main")).unwrap();
    }
    run.ticks(ticks).split_terminator(", ").count()
}

/// The values come from a separate program that follows `docs/expressions.md`.
#[test]
fn the_generator_is_as_specified() {
    check_values(&[(
        "[Random(), Random(10, 20), RandomInt(1, 6)]",
        "[0.8834677013996491, 15.751362765362353, 6]",
    )]);
    for (roll, expected) in [("Chance(0.5)", "0111011110100101"), ("Rate(15)", "1111010011001011")]
    {
        let trace = Run::new(&format!("a[Log({roll} ? 1 : 0)] -> a")).ticks(16);
        assert_eq!(
            trace.split(", ").map(|line| &line[line.len() - 1..]).collect::<String>(),
            expected
        );
    }
}

// Each range below is the mean, give or take four standard deviations.

#[test]
fn chance_rolls_once_for_each_visit_however_long_it_lasts() {
    let once = "[] -> (Chance(0.25)) -> [Log(1)]";
    assert_eq!(count(once, 1_000, 2), count(once, 1_000, 20));
    assert!((195..305).contains(&count(once, 1_000, 2)));
    assert!((195..305).contains(&count("a[Chance(0.25) && Log(1)] -> a", 1, 1_000)));
    assert_eq!(count("a[Chance(0) && Log(1); Chance(1) || Log(1)] -> a", 1, 1_000), 0);
}

#[test]
fn two_uses_of_chance_roll_apart() {
    assert!((195..305).contains(&count(
        "[] -> (Chance(0.5) && Chance(0.5)) -> [Log(1)]",
        1_000,
        2
    )));
    assert!((195..305).contains(&count(
        "[] -> (Chance(0.5)) -> (Chance(0.5)) -> [Log(1)]",
        1_000,
        2
    )));
}

#[test]
fn an_interrupt_by_chance_rolls_again_when_it_returns() {
    let story = "[] ~> (Chance(0.5)) -> [Log(1)]";
    assert!((820..1_180).contains(&count(story, 1_000, 30)));
}

#[test]
fn rate_holds_at_any_tick_rate_and_update_frequency() {
    for (ticks_per_second, frequency) in [(10, 0), (60, 0), (60, 100)] {
        let story = format!(
            "settings ticks_per_second: {ticks_per_second}, longest_update_period: 5
            [SetUpdateFrequency({frequency})] -> (Rate(2) && Log(1)) -> end"
        );
        let times = count(&story, 10, 50 * ticks_per_second);
        assert!((875..1_125).contains(&times), "{times} at {ticks_per_second}");
    }
}

#[test]
fn random_int_includes_both_ends_in_either_order() {
    let trace = Run::new("a[Log('=' + RandomInt(3, 1))] -> a").ticks(100);
    assert_eq!(
        [0, 1, 2, 3, 4].map(|n| trace.contains(&format!("={n}"))),
        [false, true, true, true, false]
    );
}
