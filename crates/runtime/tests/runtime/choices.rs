//! Choices by chance and by score.

use crate::story::{Run, check, check_logs};

/// How often each of 1, 2 and 3 is logged in 6,000 draws, as shares.
fn shares(ways: &str) -> [f64; 3] {
    let logs = Run::new(&format!("a[] -> k(chance)\n{ways}")).logs(12_000);
    ["1", "2", "3"]
        .map(|way| logs.iter().filter(|it| *it == way).count() as f64 / logs.len() as f64)
}

#[track_caller]
fn assert_near(found: [f64; 3], expected: [f64; 3]) {
    // Four standard deviations of a share of one half.
    let is_near = |(found, expected): (&f64, f64)| {
        (found - expected).abs() <= if expected == 0.0 { 0.0 } else { 0.026 }
    };
    assert!(found.iter().zip(expected).all(is_near), "{found:?}");
}

#[test]
fn chance_draws_by_weight_among_the_open_paths_and_never_a_weight_of_zero() {
    let ways = |gate: &str, third: &str| {
        format!(
            "k -> <weight 7> -> ({gate}) -> [Log(1)] -> a\nk -> <weight 3> -> [Log(2)] -> a\nk -> <weight {third}> -> [Log(3)] -> a"
        )
    };
    assert_near(shares(&ways("Tick() > 0", "0")), [0.7, 0.3, 0.0]);
    assert_near(shares(&ways("Tick() > 0", "10")), [0.35, 0.15, 0.5]);
    assert_near(shares(&ways("Tick() < 0", "1")), [0.0, 0.75, 0.25]);
}

#[test]
fn chance_is_drawn_once_for_a_visit_however_long_the_paths_stay_shut() {
    let story = |opens_at: u32| {
        format!(
            "a[] -> k(chance)\nk -> <weight 1> -> (Tick() >= {opens_at}) -> [Log(1)]\nk -> <weight 1> -> (Tick() >= {opens_at}) -> [Log(2)]"
        )
    };
    let drawn: Vec<_> = (1..20).map(|opens_at| Run::new(&story(opens_at)).logs(25)).collect();
    assert!(drawn[0].len() == 1 && drawn.iter().all(|it| *it == drawn[0]), "{drawn:?}");
}

#[test]
fn score_takes_the_highest_open_path_and_the_first_of_equals() {
    for ([first, second, third], expected) in [
        (["0.4", "0.7", "0.1"], "2"),
        (["2", "2", "2"], "1"),
        (["-3", "-2", "-1"], "3"),
        (["0 / 0", "-9", "-10"], "2"),
    ] {
        let shut = "k -> <weight 99> -> (Tick() < 0) -> [Log(0)]";
        let ways = format!(
            "k -> <weight {first}> -> [Log(1)]\nk -> <weight {second}> -> [Log(2)]\nk -> <weight {third}> -> [Log(3)]"
        );
        check_logs(&format!("[] -> k(score)\n{shut}\n{ways}"), expected);
    }
}

#[test]
fn a_choice_alone_waits_for_the_action_before_it_and_a_condition_does_not() {
    check("[Work(3)] -> (score) -> <weight 1> -> [Log('on')]", "1 start#1, 4 on");
    check(
        "[Work(3)] -> (score) -> <weight 1> -> (Tick() > 1) -> [Log('on')]",
        "1 start#1, 2 cancel#1, 3 on",
    );
}
