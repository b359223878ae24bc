use sandtable_project::Session;

use crate::support::*;

/// Takes the fix of this label, after which no problem may be left.
#[track_caller]
fn check(variant: &str, label: &str) -> Session {
    let mut session = guards_with(variant);
    let fixes: Vec<_> =
        session.compiled().problems.iter().flat_map(|it| session.fixes(it)).collect();
    let fix = fixes.iter().find(|fix| fix.label == label).unwrap_or_else(|| panic!("{fixes:#?}"));
    session.apply(fix.edit.clone()).unwrap();
    assert_sound(&session);
    session
}

fn doing(text: &str) -> String {
    format!(r#"initial: "a", elements: [Node(id: "a", do: {text:?})]"#)
}

#[test]
fn a_suggested_name_is_taken_in_the_spelling_of_its_place() {
    for (wrong, meant, right) in [
        ("Gret(1)", "Greet", "Greet(1)"),
        ("Log(alram)", "alarm", "Log(alarm)"),
        ("Log(Gait)", "Gait()", "Log(Gait())"),
        ("Mood = 'Nervus'", "Nervous", "Mood = \"Nervous\""),
        ("StartParallel(\"main\")", "Main", "StartParallel(\"Main\")"),
    ] {
        assert_eq!(label(&check(&doing(wrong), &format!("Change to {meant}")), "Test", "a"), right);
    }
    check(&format!(r#"locals: [(name: "n", type: "flaot")], {}"#, doing("")), "Change to float");
    let nervous_only = |when| format!(r#"{0}), (when: {when}, {0}"#, doing(""));
    check(&nervous_only(r#"{"Mod": "Nervous"}"#), "Change to Mood");
    check(&nervous_only(r#"{"Mood": "nervous"}"#), "Change to Nervous");
}

#[test]
fn an_unknown_variable_is_declared_with_the_type_that_its_use_implies() {
    for (text, type_name) in [
        ("thing = Me()", "agent"),
        ("thing++", "int"),
        ("thing = 0; Go(thing)", "float"),
        ("Greet(1, thing)", "Pace"),
        ("Log(!thing)", "bool"),
        ("Log(thing.x)", "vector"),
        ("Log(thing)", "any"),
    ] {
        check(&doing(text), &format!("Declare thing as a local {type_name}"));
    }
}

#[test]
fn an_unknown_behavior_is_made_but_not_for_a_value() {
    check(&doing("`Take cover`()"), "Make the behavior Take cover");
    let session = guards_with(&doing("Log(Whatever())"));
    assert!(session.fixes(problems(&session)[0]).is_empty());
}

#[test]
fn the_shape_of_a_chart_is_mended() {
    let two = r#"elements: [Final(id: "z"), Node(id: "a", do: "Log(1)")]"#;
    check(&format!(r#"{two}, connectors: [(from: "a", to: "z")]"#), "Start at Log(1)");
    let pruned = check(&format!(r#"initial: "a", {two}"#), "Delete it");
    assert_eq!(variant(&pruned, "Test").elements.len(), 1);
    check(&format!(r#"when: {{"Mood": "Calm"}}, {}"#, doing("")), "Add a default variant");
    let hidden = r#"initial: "a", elements: [Node(id: "a"), Condition(id: "c", if: "alarm"), Final(id: "z")],
        connectors: [(from: "a", to: "z"), (from: "a", to: "c"), (from: "c", to: "z")]"#;
    let reordered = check(hidden, "Try it before connector 1");
    assert_eq!(targets(variant(&reordered, "Test"), "a"), ["alarm", "Done"]);
}

#[test]
fn fixes_do_not_depend_on_a_problems_wording() {
    let session = guards_with(&doing("Log(alram)"));
    let unworded = sandtable_model::Problem {
        cause: String::new(),
        remedy: String::new(),
        ..problems(&session)[0].clone()
    };
    let labels: Vec<_> = session.fixes(&unworded).into_iter().map(|fix| fix.label).collect();
    assert_eq!(labels, ["Change to alarm", "Declare alram as a local any"]);
}
