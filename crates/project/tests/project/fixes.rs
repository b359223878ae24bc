use sandtable_model::{Direction, Parameter, Project};
use sandtable_project::{Edit, Session};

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

#[test]
fn a_behavior_that_is_made_takes_its_parameters_from_the_call() {
    let locals = r#"locals: [(name: "foe", type: "agent"), (name: "spot", type: "vector")]"#;
    for (call, expected) in [
        ("Hunt(foe, spot, foe)", "foe: agent, spot: vector, foe2: agent"),
        (
            "Hunt(1, 2.5, 'x', Run, Gait())",
            "number: int, number2: float, text: text, pace: Pace, gait: Pace",
        ),
        ("Hunt(alarm, Vector(1, 2), null)", "flag: bool, place: vector, value: any"),
        ("StartParallel('Hunt', [spot])", "spot: vector"),
    ] {
        let session = check(&format!("{locals}, {}", doing(call)), "Make the behavior Hunt");
        let parameters = &session.project().behavior("Hunt").unwrap().1.parameters;
        let listed: Vec<_> =
            parameters.iter().map(|it| format!("{}: {}", it.name, it.type_name)).collect();
        assert_eq!(listed.join(", "), expected);
    }
}

#[test]
fn a_text_with_one_sure_remedy_is_rewritten() {
    for (wrong, meant, right) in [
        ("alarm == true", "=", "alarm = true"),
        ("Log(Chance(30))", "0.3", "Log(Chance(0.3))"),
        ("Go('2.5')", "2.5", "Go(2.5)"),
        ("JoinGroup(LIMIT+1)", "Text(LIMIT + 1)", "JoinGroup(Text(LIMIT + 1))"),
    ] {
        assert_eq!(label(&check(&doing(wrong), &format!("Change to {meant}")), "Test", "a"), right);
    }
    let unsure = guards_with(&doing("Log(Chance(alarm ? 30 : 0.5))"));
    assert!(unsure.fixes(problems(&unsure)[0]).is_empty());
    let chart = |first: &str, test: &str, to: &str| {
        format!(
            r#"initial: "{first}", elements: [Node(id: "start"), Condition(id: "c", if: "{test}"), Final(id: "done")],
            connectors: [(from: "start", to: "c"), (from: "c", to: "{to}")]"#
        )
    };
    assert_eq!(
        label(&check(&chart("start", "nerve = 1", "done"), "Change to =="), "Test", "c"),
        "nerve == 1"
    );
    assert_eq!(
        label(&check(&chart("start", "Wait(2)", "done"), "Change to After"), "Test", "c"),
        "After(2)"
    );
    assert_eq!(label(&check(&doing("After(2)"), "Change to Wait"), "Test", "a"), "Wait(2)");
    check(&chart("strat", "alarm", "done"), "Change to start");
    check(&chart("start", "alarm", "dome"), "Change to done");
}

#[test]
fn a_condition_that_reads_a_result_early_is_made_to_wait() {
    let mut session = guards_with(
        r#"locals: [(name: "n", type: "int")], initial: "a",
        elements: [Node(id: "a", do: "Greet(n)"), Condition(id: "c", if: "n > 1 || alarm"), Final(id: "z")],
        connectors: [(from: "a", to: "c"), (from: "c", to: "z")]"#,
    );
    let times = session.project().behavior("Greet").unwrap().1.parameters[0].clone();
    let parameter = Parameter { direction: Direction::InOut, ..times };
    session.apply(Edit::SetParameter { of: "Greet".into(), index: 0, parameter }).unwrap();
    let early = |session: &Session| {
        problems(session).into_iter().find(|it| it.rule == "early-result").cloned()
    };
    let fix = session.fixes(&early(&session).unwrap()).remove(0);
    session.apply(fix.edit).unwrap();
    assert_eq!(label(&session, "Test", "c"), "IsDone() && (n > 1 || alarm)");
    assert_eq!(early(&session), None);
}

#[test]
fn each_suggestion_outside_the_charts_has_a_button() {
    let files = [
        ("sandtable.ron", r#"Project(format: 2, name: "x", world: Sandbox)"#),
        (
            "behaviors/Main.ron",
            r#"Behavior(name: "Main", colour: "gren", variants: [(initial: "a", elements: [Node(id: "a")])])"#,
        ),
        ("behaviors/book.ron", r#"Casebook(cues: [(name: "Noise", when: "true")])"#),
        ("behaviors/Look.ron", r#"Case(name: "Look", needs: ["Nois"], steps: [(do: "Wait(1)")])"#),
        ("populations/crowd.ron", "Population()"),
        ("assets/yard.ron", "Map()"),
        ("assets/numbers.ron", r#"Numbers(set: {"sigt_m": 5})"#),
        (
            "assets/first.ron",
            r#"Scenario(map: "yard", seconds: 9,
            agents: [(name: "guard", side: "blue", population: "crow", behavior: "Main", set: {"calmnes": "0.5", "speed": "70"})],
            events: [(when: Sees(who: "guar", whom: "blu"), do: Set(who: "gaurd", name: "speed", value: "1"))],
            tests: [(name: "t", seeds: 1, share: 1, changes: [(who: "guards")], expect: [(who: "bleu", when: Always, that: "true")])])"#,
        ),
        (
            "assets/e.ron",
            r#"Experiment(scenario: "frist", runs: 1, measures: [(name: "m", who: "gard", value: "1")])"#,
        ),
    ];
    let project = Project::from_files(files.map(|(path, text)| (path, text.as_bytes())));
    let mut session = Session::new(project, |_| Some(sandtable_sandbox::rules()));
    let mut taken = Vec::new();
    let next_fix = |session: &Session| {
        session.compiled().problems.iter().flat_map(|it| session.fixes(it)).next()
    };
    while let Some(fix) = next_fix(&session) {
        taken.push(fix.label.replace("Change to ", ""));
        session.apply(fix.edit).unwrap();
        assert!(taken.len() < 20, "{taken:?}");
    }
    assert_eq!(session.compiled().error_count(), 0, "{:#?}", session.compiled().problems);
    taken.sort();
    assert_eq!(
        taken.join(" "),
        "0.7 Noise blue blue calmness crowd first green guard guard guard guard sight_m"
    );
}
