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
