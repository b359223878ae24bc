//! Chains of conditions, which must mean the same to an engine that never backs up.

use super::structure::checked_xml;
use super::{check, exported, project};

#[test]
fn a_dead_end_goes_on_with_the_next_connector() {
    let chart = "global n: int = 1\na[Log(1)] -> (n > 0) -> (n > 5) -> [Log(2)]\na -> [Log(3)]";
    check(chart, "1 1, 2 3");
    let unchanged = super::same_trace(&project(&format!("settings backtracking: false\n{chart}")));
    assert_eq!(unchanged, "1 1\n");
}

#[test]
fn each_condition_is_still_tested_once_and_in_order() {
    check(
        r#"a[None()] -> p((Log("p"), true)) -> q((Log("q"), true)) -> ((Log("r"), false)) -> end
        p -> ((Log("s"), false)) -> end
        a -> ((Log("t"), true)) -> [Log("there")]"#,
        "1 p, 1 q, 1 r, 1 s, 1 t, 2 there",
    );
}

#[test]
fn backing_up_undoes_the_bindings_of_that_part_only() {
    check(
        r#"global g: text = "g"
        local n: int = 1
        local x: any = 0.5
        a[None()] -> <n = 2> -> p(g += "p" @ true) -> <n *= 10> -> (x = "x"; g += "q" @ n == 20) -> (n < 0) -> end
        p -> (g += "r" @ n == 2) -> b[Log(g + n + x)]
        b -> <n = 7> -> (g = "lost" @ true) -> (n < 0) -> end
        b -> [Log(g + n)]"#,
        "2 gpr20.5, 3 gpr2",
    );
}

#[test]
fn backing_up_to_a_direct_connector_still_waits_for_the_callee() {
    check(
        r#"a[Sub()] -> (true) -> (false) -> end
        a -> [Log("after")]
        behavior Sub
        [Log(1)] -> [Log(2)] -> end"#,
        "1 1, 2 2, 3 after",
    );
}

#[test]
fn an_interrupt_that_leads_nowhere_does_not_colour_the_next_path() {
    check(
        r#"global n: int
        a[Sub()] ~> p(n >= 1) -> (n == 1) -> [Handle()]
        a -> (n == 3) -> [Log("aborted")]
        p -> (n == 9) -> end
        behavior Sub
        s[n++ @ Log(n)] -> s
        behavior Handle
        [n++ @ Log("handled")] -> end"#,
        "1 1, 1 handled, 2 3, 3 aborted",
    );
}

#[test]
fn a_shared_condition_backs_up_to_where_each_path_came_from() {
    check(
        r#"global n: int
        a[Log("a")] -> c(n >= 0) -> (n > 5) -> end
        a -> b[Log("b")] -> c
        b -> [Log("d")]"#,
        "1 a, 2 b, 3 d",
    );
}

#[test]
fn conditions_may_loop_where_none_is_a_dead_end() {
    check("local i: int\na[None()] -> c(i++ @ i < 5) -> c\nc -> [Log(i)]\na -> end", "2 4");
}

#[test]
fn a_chain_that_needs_no_backing_up_is_not_copied() {
    let text = "global n: int\na[None()] -> c(n > 0) -> b[None()] -> c\na -> end\nb -> a";
    assert_eq!(checked_xml(&exported(&project(text)).unwrap()).matches("<condition>").count(), 1);
}
