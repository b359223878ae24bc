//! Expectations, held to runs in the sandbox whose course is known.

mod calibration;
mod delays;
mod experiments;
mod sensitivity;
mod statistics;
mod targets;

use sandtable_lab::{Batch, Judge, Verdict};
use sandtable_model::{Place, Scenario};
use sandtable_sandbox::rules;
use sandtable_worlds::FACTORY;

/// `a-1` waits for 1 s and `a-2` for 2 s before they set `n` and speak. `late` comes at 2.5 s.
const STORY: &str = "global n: int
    [Wait(Int(Me()))] -> [n = 1 @ Say('x')] -> [Rest()]
    behavior Rest
    [Wait(99)] -> end";

fn verdict_with(story: &str, test: &str, jobs: usize) -> Verdict {
    let scenario = format!(
        r#"Scenario(map: "m", seconds: 4, agents: [(name: "a", count: 2, side: "s", at: (0, 0), behavior: "Main"),
        (name: "late", side: "s", at: (5, 5), behavior: "Rest")], events: [(when: Time(seconds: 2.5), do: Arrive(who: "late"))],
        tests: [(name: "t", {test})])"#
    );
    let files =
        format!("file assets/m.ron Map()\nfile assets/s.ron {}", scenario.replace('\n', " "));
    let project = sandtable_sketch::sketch(&format!("{files}\n{story}"));
    let compiled = sandtable_compiler::compile(&project, Some(rules()));
    assert_eq!(compiled.error_count(), 0, "{:#?}", compiled.problems);
    let (path, scenario) = project.named::<Scenario>("s").unwrap();
    let test = &scenario.tests[0];
    let judge = Judge::new(&compiled.symbols, test, &Place::default()).unwrap();
    let run = |seed| FACTORY.start_scenario(&project, &compiled, path, &scenario.under(test), seed);
    judge.run((1, test.seeds), &Batch::new(jobs.try_into().ok()), run).unwrap().unwrap()
}

#[test]
fn an_interrupt_to_an_action_neither_starts_nor_finishes_its_behavior() {
    let story = "global n: int\nw[Wait(99)] ~> (n < 3) -> [n += 1]";
    let that = "n == 3 && Starts('Main') == 1 && Finishes('Main') == 0";
    let test =
        format!(r#"seeds: 1, share: 1, expect: [(who: "a", when: AtTheEnd, that: "{that}")]"#);
    let verdict = verdict_with(&format!("{story}\nbehavior Rest\n[Wait(99)] -> end"), &test, 1);
    assert_eq!(verdict.misses().next().map(|(_, miss)| miss.to_string()), None);
}

#[track_caller]
fn check(who: &str, when: &str, that: &str, miss: Option<&str>) {
    let test =
        format!(r#"seeds: 1, share: 1, expect: [(who: "{who}", when: {when}, that: "{that}")]"#);
    let found = verdict_with(STORY, &test, 1).misses().next().map(|(_, it)| it.to_string());
    assert_eq!(found.as_deref(), miss, "{who} {when} {that}");
}

#[test]
fn each_kind_of_expectation_holds_or_fails_at_the_right_moment_for_each_of_a_group() {
    check("a", "Eventually", "n == 1", None);
    check("a-1", "By(1.5)", "n == 1", None);
    check(
        "a",
        "By(1.5)",
        "n == 1",
        Some(
            "at 1.50 s, for a-2, `n == 1` had not come true; it was nearest at 0.00 s, when `n` was 0",
        ),
    );
    check(
        "a",
        "Eventually",
        "n == 2",
        Some(
            "at 4.00 s, for a-1, `n == 2` had not come true; it was nearest at 1.03 s, when `n` was 1",
        ),
    );
    check("a", "Never", "n == 2", None);
    check("a", "Never", "n == 1", Some("at 1.03 s, for a-1, `n == 1` came true"));
    check("a", "Always", "n < 2", None);
    check("a", "Always", "n == 1", Some("at 0.00 s, for a-1, `n == 1` was false: `n` was 0"));
    check("a", "AtTheEnd", "n == 1", None);
    check("a", "AtTheEnd", "n == 0", Some("at 4.00 s, for a-1, `n == 0` was false: `n` was 1"));
}

#[test]
fn a_miss_names_the_clause_that_failed_and_how_near_it_came() {
    for (that, how) in [
        (
            "n == 1 && IsDoing('MoveTo')",
            "; it was nearest at 1.03 s, when `IsDoing('MoveTo')` failed",
        ),
        (
            "n < 5 && Abs(Time() - 2) < -1",
            "; it was nearest at 2.00 s, when `Abs(Time() - 2) < -1` failed, as `Abs(Time() - 2)` was 0",
        ),
        (
            "(n + 4) * 2 < Time()",
            "; it was nearest at 1.00 s, when `(n + 4) * 2` was 8 and `Time()` was 1",
        ),
        (
            "FirstStart('MoveTo') < 1",
            "; it was nearest at 0.00 s, when `FirstStart('MoveTo')` was Infinity",
        ),
        ("IsDoing('MoveTo')", ""),
    ] {
        let miss = format!("at 3.00 s, for a-1, `{that}` had not come true{how}");
        check("a-1", "By(3)", that, Some(&miss));
    }
}

#[test]
fn those_who_have_yet_to_arrive_count() {
    check(
        "s",
        "Eventually",
        "n == 1",
        Some(
            "at 4.00 s, for late, `n == 1` had not come true; it was nearest at 2.50 s, when `n` was 0",
        ),
    );
    check("late", "By(2)", "true", Some("at 2.00 s, not all of late were there to meet `true`"));
    check("a", "By(2)", "Named('late') == null", None);
}

#[test]
fn the_watching_functions_tell_what_was_done_and_when() {
    for that in [
        "Starts('Main') == 1 && Starts('Wait') == 2 && Finishes('Wait') == 1 && Finishes('Say') == 1",
        "IsDoing('Rest') && IsDoing('Wait') && !IsDoing('MoveTo') && Finishes('Rest') == 0",
        "FirstStart('Wait') == 0 && FirstFinish('Wait') == 1 && LastStart('Wait') > 1 && LastFinish('Wait') == 1",
        "FirstStart('MoveTo') > 1e99 && LastFinish('MoveTo') < -1e99 && Time() == 4",
        "Count('s', n == 1) == 2 && Of('a-2', FirstStart('Say')) == 2 && Of('late', MyName()) == 'late' && Named('a') == Me()",
    ] {
        check("a-1", "AtTheEnd", that, None);
    }
}

#[test]
fn a_known_chance_is_held_to_both_bounds_on_any_number_of_threads() {
    let story = "global n: int\na[] -> (Chance(0.3)) -> [n = 1]\nbehavior Rest\n[]";
    let test = |bounds| {
        format!(
            r#"seeds: 200, seconds: 0.2, {bounds}, expect: [(who: "a-1", when: AtTheEnd, that: "n == 1")]"#
        )
    };
    let within = verdict_with(story, &test("share: 0.2, at_most: 0.4"), 1);
    assert!(within.has_passed(), "{within}");
    assert_eq!(within, verdict_with(story, &test("share: 0.2, at_most: 0.4"), 3));
    let [too_few, too_many] =
        ["share: 0.5", "share: 0, at_most: 0.1"].map(|it| verdict_with(story, &test(it), 2));
    assert!(!too_few.has_passed() && too_few.culprits().iter().all(|it| it.1.is_some()));
    assert!(!too_many.has_passed() && too_many.culprits().len() == too_many.met());
}

#[test]
fn an_error_fails_a_test_whatever_its_share() {
    let test =
        |that| format!(r#"seeds: 2, share: 0, expect: [(who: "a", when: Never, that: "{that}")]"#);
    for verdict in [
        verdict_with("[Say([][0])]\nbehavior Rest\n[]", &test("false"), 1),
        verdict_with(STORY, &test("Of('late', true)"), 1),
    ] {
        assert!(
            !verdict.has_passed() && verdict.to_string().ends_with("2 had an error"),
            "{verdict}"
        );
    }
}

#[test]
fn an_error_fails_a_test_after_its_expectations_are_met_or_missed() {
    let story = "[Wait(3)] -> [Say([][0])]\nbehavior Rest\n[]";
    for (when, share) in [("Eventually", 1), ("By(1)", 1), ("Never", 0)] {
        let test = format!(
            r#"seeds: 1, share: {share}, expect: [(who: "a", when: {when}, that: "true")]"#
        );
        let verdict = verdict_with(story, &test, 1);
        assert!(!verdict.has_passed() && verdict.to_string().ends_with("1 had an error"), "{when}");
    }
}

#[test]
fn every_expectation_about_someone_who_never_came_fails_and_says_so() {
    let verdict = |bounds: &str, who: &str, when: &str, that: &str| {
        let expectation = format!(r#"(who: "{who}", when: {when}, that: "{that}")"#);
        verdict_with(STORY, &format!("seeds: 2, seconds: 2, {bounds}, expect: [{expectation}]"), 1)
    };
    for when in ["Eventually", "By(1)", "Never", "Always", "AtTheEnd"] {
        for (who, that, absent) in [
            ("late", "n == 0", "late"),
            ("s", "n < 5", "1 of s"),
            ("a", "CanSee(Named('late'))", "late"),
            ("a", "Count('late', n == 1) == 0", "late"),
        ] {
            for bounds in ["share: 1", "share: 0, at_most: 0.5"] {
                let verdict = verdict(bounds, who, when, that);
                let reason = &verdict.culprits()[0].1.unwrap().reason;
                assert!(!verdict.has_passed(), "{bounds} {who} {when} {that}");
                assert_eq!(*reason, format!("{absent} never came, so `{that}` was not met"));
            }
        }
    }
    for that in ["Named('late') == null", "Count('late', true) == 0", "Count('s', n < 5) == 2"] {
        assert!(verdict("share: 1", "a", "Always", that).has_passed(), "{that}");
    }
    check("late", "Always", "n == 0", None);
}

#[test]
fn a_test_with_a_margin_runs_more_seeds_until_its_share_is_that_sure() {
    let story = "global n: int\na[] -> (Chance(0.5)) -> [n = 1]\nbehavior Rest\n[]";
    let test = r#"seeds: 10, seconds: 0.1, share: 0.3, margin: 0.05, expect: [(who: "a-1", when: AtTheEnd, that: "n == 1")]"#;
    let verdict = verdict_with(story, test, 2);
    // Even odds need 381 runs for that.
    assert!(verdict.has_passed() && (370..500).contains(&verdict.runs.len()), "{verdict}");
}
