//! The warnings about a chart's shape.

use crate::{check, check_says};

#[test]
fn unreachable_elements() {
    check(
        "[]\nlost[] -> c(true) -> lost2[]\ncatch: []\nalways: [] -> end",
        &[
            r#"Warning unreachable: Node(id: "lost")"#,
            r#"Warning unreachable: Condition(id: "c", if: "true")"#,
            r#"Warning unreachable: Node(id: "lost2")"#,
        ],
    );
    check(
        "[] ~> (CanSee()) -> [Say('hi')] -> after[]",
        &[r#"Warning unreachable: Node(id: "after")"#],
    );
}

#[test]
fn a_connector_behind_one_that_always_passes() {
    const HIDDEN: &str = r#"Warning hidden-connector: (from: "a", to: "c")"#;
    const LATER: &str = "a -> c(CanSee()) -> end";
    check_says(&format!("a[] -> end\n{LATER}"), HIDDEN, "Move it before connector 1");
    check(&format!("a[] -> (LIMIT > 2) -> end\n{LATER}"), &[HIDDEN]);
    check(&format!("a[] -> (ammo > 2) -> end\n{LATER}"), &[]);
    check(&format!("a[Go()] -> end\n{LATER}"), &[]);
    check("a[Go()] -> end\na -> c[]", &[HIDDEN]);
    let dead_end = format!("a[] -> (true) -> (CanSee()) -> end\n{LATER}");
    check(&dead_end, &[]);
    check(&format!("settings backtracking: false\n{dead_end}"), &[HIDDEN]);
}

#[test]
fn a_cycle_of_conditions() {
    check_says(
        "[] -> a(CanSee()) -> (ammo > 0) -> a",
        r#"Warning condition-cycle: Condition(id: "a", if: "CanSee()")"#,
        "CanSee() > ammo > 0 > CanSee()",
    );
    check("a[] -> (CanSee()) -> (ammo > 0) -> a", &[]);
}

#[test]
fn a_loop_that_cannot_yield() {
    const BUSY: &str = r#"Warning busy-loop: Node(id: "a")"#;
    check_says(
        "behavior Main until-blocked\na[] -> [None()] -> a",
        BUSY,
        "(empty) > None() > (empty)",
    );
    check("{Sub()}\nbehavior Sub\na[] -> a", &[BUSY]);
    check(
        "a[Sub()] -> a\nbehavior Sub\nend",
        &[r#"Warning busy-loop: Node(id: "a", do: "Sub()")"#],
    );
    for yields in [
        "a[] -> a",
        "a[Sub()] -> a\nbehavior Sub\n[] -> end",
        "behavior Main one-tick\na[] -> [Go()] -> a",
        "behavior Main until-blocked\na[] -> (CanSee()) -> a",
        "behavior Main one-tick\na[ammo += 1] -> (ammo > 9) -> end\na -> a",
    ] {
        check(yields, &[]);
    }
}

#[test]
fn recursion_with_no_way_out() {
    check_says(
        "[] -> a[Other()] -> end\nbehavior Other\n[Main()] -> end",
        r#"Warning endless-recursion: Node(id: "a", do: "Other()")"#,
        "Main > Other > Main",
    );
    check_says(
        "end\nvariant Mood=Nervous\na[Main()] -> end",
        r#"Warning endless-recursion: Node(id: "a", do: "Main()")"#,
        "Main [Nervous] > Main [Nervous]",
    );
    check("a[] -> (ammo > 0) -> [Main()] -> end\na -> end", &[]);
}

#[test]
fn an_interrupt_whose_handler_cannot_end() {
    const ENDLESS: &str = r#"Warning endless-handler: (from: "a", to: "c", interrupt: true)"#;
    let with = |handler| format!("a[] ~> c(CanSee()) -> [Handler()]\nbehavior Handler\n{handler}");
    check_says(&with("b[] -> b"), ENDLESS, "`Handler` cannot reach a final node");
    check(&with("[Stuck()] -> end\nbehavior Stuck\n[]"), &[ENDLESS]);
    check(&with("[Stuck()] -> (CanSee()) -> end\nbehavior Stuck\n[]"), &[]);
    check(&with("[Go()] -> end"), &[]);
}

#[test]
fn a_chain_of_thousands_of_nodes_or_conditions_overflows_nothing() {
    check(&format!("{}{}end", "[] -> ".repeat(1_000), "(true) -> ".repeat(1_000)), &[]);
}

#[test]
fn a_test_for_the_end_behind_a_connector_that_waits_for_it() {
    for test in ["Failed()", "IsDone() && CanSee()"] {
        check(
            &format!("a[Go()] -> end\na -> c({test}) -> end"),
            &[r#"Warning hidden-connector: (from: "a", to: "c")"#],
        );
        check(&format!("a[Go()] -> c({test}) -> end\na -> end"), &[]);
    }
}

#[test]
fn an_interrupt_that_fires_for_ever_within_a_tick() {
    const START: &str = "a[] ~> c(true) -> [Handler()]\nbehavior Handler";
    check(
        &format!("{START}\nend"),
        &[r#"Warning busy-loop: (from: "a", to: "c", interrupt: true)"#],
    );
    check(
        &format!("{START} one-tick\n[Say('hi')] -> end"),
        &[r#"Warning busy-loop: (from: "a", to: "c", interrupt: true)"#],
    );
    check(&format!("{START}\n[Say('hi')] -> end"), &[]);
    check("a[] ~> (CanSee()) -> [Handler()]\nbehavior Handler\nend", &[]);
}

#[test]
fn a_condition_that_leads_nowhere() {
    check("[] -> c(CanSee())", &[r#"Warning dead-end: Condition(id: "c", if: "CanSee()")"#]);
}

#[test]
fn steps_that_cannot_do_what_they_seem_to() {
    check_says(
        "a[ammo == 3]",
        r#"Warning futile-step: Node(id: "a", do: "ammo == 3")"#,
        "a single `=`",
    );
    check("a[Retry()]", &[r#"Warning futile-step: Node(id: "a", do: "Retry()")"#]);
    check("[ammo = 3]\ncatch: [Retry()]", &[]);
}

#[test]
fn a_result_that_is_read_before_the_call_has_handed_it_back() {
    let story = |test: &str| {
        format!(
            "a[Tally(ammo)] -> c({test}) -> end\na -> end\nbehavior Tally(out n: int)\n[n = 1] -> end"
        )
    };
    check_says(
        &story("ammo > 0"),
        r#"Warning early-result: Condition(id: "c", if: "ammo > 0")"#,
        "IsDone()",
    );
    check(&story("IsDone() && ammo > 0"), &[]);
    check(&story("CanSee()"), &[]);
}

#[test]
fn a_wait_that_nothing_waits_for_is_reported() {
    check_says(
        "[Wait(3)] -> (CanSee()) -> end",
        r#"Warning unheeded-wait: Condition(id: "e1", if: "CanSee()")"#,
        "3 s make no difference",
    );
    check("[Wait(3)] -> (IsDone() && CanSee()) -> end", &[]);
    check("[Wait(99)] -> (CanSee()) -> end", &[]);
}

#[test]
fn a_list_that_is_always_empty_has_no_item_to_give() {
    check_says("[Wait(OneOf([]))]", "Warning out-of-range: []", "is always empty");
}

#[test]
fn a_behavior_cannot_use_what_only_tests_know() {
    check_says(
        "[] -> (Starts('Go') > 0) -> end",
        "Error wrong-type: Starts('Go')",
        "That is for tests",
    );
}
