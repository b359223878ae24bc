//! The names of markers, doors and patrols in expressions: how they are checked, and how they follow a rename.

use sandtable_model::{Locator, Project};
use sandtable_project::drafting::{Kind, Part};
use sandtable_project::{Edit, Session};

const MAP: &str = r#"Map(markers: [(name: "gate", at: (1, 1)), (name: "well", at: (2, 2))],
    walls: [(from: (5, 5), to: (9, 5))], doors: [(name: "gate", from: (6, 5), to: (7, 5))],
    patrols: [(name: "round", points: [(1, 1), (2, 2)])])"#;
const BARE_MAP: &str = r#"Map(markers: [(name: "tower", at: (1, 1))])"#;

type Files = Vec<(String, String)>;

fn file(path: &str, text: &str) -> (String, String) {
    (format!("{path}.ron"), text.to_owned())
}

fn behavior(name: &str, parameters: &str, text: &str) -> (String, String) {
    let chart = format!(r#"(initial: "a", elements: [Node(id: "a", do: "{text}")])"#);
    file(
        &format!("behaviors/{name}"),
        &format!(r#"Behavior(name: "{name}", parameters: [{parameters}], variants: [{chart}])"#),
    )
}

fn scenario(name: &str, map: &str, start: &str, more: &str) -> (String, String) {
    let agent = format!(r#"(name: "a", side: "blue", behavior: "{start}")"#);
    file(
        &format!("assets/{name}"),
        &format!(r#"Scenario(map: "{map}", seconds: 5, agents: [{agent}], {more})"#),
    )
}

/// A project with the maps `yard` and `twin`, which are alike, and `bare`.
fn session(mut files: Files) -> Session {
    files.extend(
        [("yard", MAP), ("twin", MAP), ("bare", BARE_MAP)]
            .map(|(name, map)| file(&format!("assets/{name}"), map)),
    );
    files.push(file("sandtable", r#"Project(format: 1, name: "P", world: Sandbox)"#));
    let project =
        Project::from_files(files.iter().map(|(path, text)| (path.as_str(), text.as_bytes())));
    Session::unsaved(project, sandtable_worlds::rules)
}

/// Each as its severity, its rule and the text that it underlines.
fn problems(session: &Session) -> Vec<String> {
    let lines = session.compiled().problems.iter().map(|problem| {
        let text = text(session, &problem.place.file);
        format!(
            "{:?} {}: {}",
            problem.severity,
            problem.rule,
            &text[Locator::new(&text).find(&problem.place)]
        )
    });
    lines.collect()
}

fn text(session: &Session, path: &str) -> String {
    session.project().file(path).unwrap().text().into_owned()
}

fn rename_gate(to: &str) -> Edit {
    Edit::RenameOnMap { path: "assets/yard.ron".into(), part: Part(Kind::Marker, 0), to: to.into() }
}

/// A project that names the marker in every kind of place, once in each file.
fn everywhere(marker: &str) -> Files {
    let near = format!("Distance(MyPosition(), Marker('{marker}'))");
    let test = format!(
        r#"tests: [(name: "t", seeds: 1, share: 1, expect: [(who: "a", when: Eventually, that: "{near} < 1")])]"#
    );
    vec![
        behavior(
            "Main",
            "",
            "StartParallel('Direct'); StartParallel('Go', [POST]); StartParallel('Usual'); Visit(); Snap()",
        ),
        behavior("Direct", "", &format!("MoveTo(Marker('{marker}'))")),
        behavior("Go", r#"(name: "to", type: "text")"#, "MoveTo(Marker(to))"),
        behavior(
            "Usual",
            &format!(r#"(name: "to", type: "text", default: "'{marker}'")"#),
            "Go(to)",
        ),
        file(
            "behaviors/globals",
            &format!(r#"Globals(constants: [(name: "POST", type: "text", value: "'{marker}'")])"#),
        ),
        file("behaviors/catalog", r#"Catalog(actions: [(name: "Visit")])"#),
        file(
            "assets/stand-ins",
            &format!(r#"StandIns(actions: [(name: "Visit", do: "Say({near})")])"#),
        ),
        file(
            "behaviors/book",
            &format!(
                r#"Casebook(cues: [(name: "Near", when: "{near} < 9")], goals: [(name: "Idle", never: ["Near"])])"#
            ),
        ),
        file(
            "behaviors/Case",
            &format!(
                r#"Case(name: "Approach", needs: ["Near"], steps: [(do: "MoveTo(Marker('{marker}'))")])"#
            ),
        ),
        scenario("s", "yard", "Main", &test),
        scenario("argument", "yard", &format!("Go('{marker}')"), ""),
        file(
            "assets/e",
            &format!(
                r#"Experiment(scenario: "s", runs: 2, measures: [(name: "m", who: "a", value: "{near}")])"#
            ),
        ),
    ]
}

#[test]
fn a_misspelt_name_is_reported_in_every_kind_of_place() {
    assert_eq!(problems(&session(everywhere("gate"))), [""; 0]);
    let session = session(everywhere("gaet"));
    let found = problems(&session);
    assert_eq!(found.len(), 9, "{found:?}");
    assert!(found.iter().all(|line| line.ends_with("map-name: 'gaet'")), "{found:?}");
    for problem in &session.compiled().problems {
        assert_eq!(problem.remedy, "Did you mean `gate`?");
        assert_eq!(session.fixes(problem)[0].label, "Change to gate");
    }
}

#[test]
fn a_name_is_checked_only_against_the_maps_that_reach_it() {
    let on = |maps: &[&str], text: &str| {
        let mut files = vec![
            behavior("Main", "", text),
            behavior("Other", "", "MoveTo(Marker('tower'))"),
            scenario("other", "bare", "Other", ""),
        ];
        files.extend(maps.iter().map(|map| scenario(&format!("on-{map}"), map, "Main", "")));
        problems(&session(files))
    };
    assert_eq!(
        on(&["yard"], "Say(DoorNamed('gate')); Say(PatrolRoute('round')); Say(Marker(MyName()))"),
        [""; 0]
    );
    assert_eq!(on(&[], "Say(Marker('anywhere'))"), [""; 0]);
    assert_eq!(on(&["yard"], "Say(Marker('tower'))"), ["Error map-name: 'tower'"]);
    assert_eq!(on(&["yard"], "Say(PatrolRoute('gate'))"), ["Error map-name: 'gate'"]);
    assert_eq!(on(&["yard"], "Say(DoorNamed('well'))"), ["Warning map-name: 'well'"]);
    assert_eq!(on(&["yard", "bare"], "Say(Marker('gate'))"), ["Warning map-name: 'gate'"]);
}

#[test]
fn a_placeholder_is_no_name_and_a_comparison_follows_a_rename() {
    let mut session = session(vec![
        file(
            "behaviors/globals",
            r#"Globals(variables: [(name: "post", type: "text", value: "'unset'")])"#,
        ),
        behavior(
            "Main",
            "",
            "post = ''; post = 'none'; post = 'gate'; Say(post == 'gate'); Say(post != 'none' ? Marker(post) : 'gate')",
        ),
        scenario("s", "yard", "Main", ""),
    ]);
    assert_eq!(problems(&session), [""; 0]);
    session.apply(rename_gate("port")).unwrap();
    assert!(text(&session, "behaviors/Main.ron").contains(
        r#"post = "port"; Say(post == "port"); Say(post != 'none' ? Marker(post) : 'gate')"#
    ));
}

#[test]
fn a_rename_reaches_every_kind_of_place_as_one_edit() {
    let mut session = session(everywhere("gate"));
    let all = |session: &Session| {
        session.project().files().map(|(_, file)| file.text().into_owned()).collect::<String>()
    };
    let before = all(&session);
    assert_eq!(session.apply(rename_gate("the \"port\"")).unwrap().note, None);
    assert_eq!(problems(&session), [""; 0]);
    assert!(!all(&session).contains("'gate'"));
    assert_eq!(text(&session, "assets/twin.ron"), MAP);
    session.undo().unwrap();
    assert_eq!(all(&session), before);
}

#[test]
fn a_rename_spares_what_names_another_part_or_another_map() {
    let mut session = session(vec![
        behavior("Main", "", "Say(Marker('gate')); Say(DoorNamed('gate')); Say('gate')"),
        behavior("Other", "", "Say(Marker('gate'))"),
        behavior("Unused", "", "Say(Marker('gate'))"),
        scenario("s", "yard", "Main", ""),
        scenario("other", "twin", "Other", ""),
    ]);
    assert!(session.apply(rename_gate("well")).unwrap_err().cause.contains("already the name"));
    session.apply(rename_gate("port")).unwrap();
    assert!(
        text(&session, "behaviors/Main.ron")
            .contains(r#"Say(Marker("port")); Say(DoorNamed('gate')); Say('gate')"#)
    );
    assert!(
        ["Other", "Unused"]
            .iter()
            .all(|name| text(&session, &format!("behaviors/{name}.ron")).contains("'gate'"))
    );
    assert_eq!(problems(&session), [""; 0]);
}

#[test]
fn two_maps_that_share_an_expression_are_renamed_together() {
    let reaches = r#"events: [(when: Reaches(who: "a", marker: "gate", within: 1), do: End(outcome: "there"))]"#;
    let mut session = session(vec![
        behavior("Main", "", "Say(Marker('gate'))"),
        scenario("s", "yard", "Main", ""),
        scenario("other", "twin", "Main", reaches),
    ]);
    assert!(session.apply(rename_gate("port")).unwrap().note.unwrap().contains("`twin`"));
    assert!(text(&session, "assets/other.ron").contains("port"));
    assert_eq!(problems(&session), [""; 0]);
}

#[test]
fn the_sandbox_has_ranges_and_names_of_its_own() {
    let found = |files| problems(&session(files));
    for (text, number) in [
        ("Wait(-1)", "-1"),
        ("Reload(30)", "30"),
        ("TurnToTarget(Me(), 0, 9)", "9"),
        ("calmness = 70", "70"),
    ] {
        assert_eq!(
            found(vec![behavior("Main", "", text)]),
            [format!("Warning out-of-range: {number}")]
        );
    }
    assert_eq!(found(vec![behavior("Aim", "", "")]), ["Warning hidden-name: \"Aim\""]);
    let global =
        file("behaviors/globals", r#"Globals(variables: [(name: "calmness", type: "int")])"#);
    assert_eq!(found(vec![global]), ["Warning hidden-name: \"calmness\""]);
    let callables = sandtable_sandbox::rules().catalog;
    for (function, parameter, _) in sandtable_sandbox::rules().constraints {
        assert!(
            callables
                .functions()
                .any(|(name, all)| name == function && all.iter().any(|it| it.name == *parameter)),
            "{function}"
        );
    }
}

#[test]
fn a_number_that_would_be_truncated_is_reported_outside_the_charts_too() {
    let more = r#"events: [(when: Time(seconds: 1), do: Set(who: "a", name: "n", value: "1.5")),
        (when: Time(seconds: 1), do: Set(name: "stock", value: "2.5"))],
        tests: [(name: "t", seeds: 1, share: 1, changes: [(who: "a", behavior: "Main(3.5)", set: {"n": "4.5"})],
        expect: [(who: "a", when: Always, that: "[1][0.5] == 1")])]"#;
    let found = problems(&session(vec![
        behavior("Main", r#"(name: "count", type: "int")"#, ""),
        file("behaviors/globals", r#"Globals(variables: [(name: "n", type: "int")])"#),
        file("behaviors/catalog", r#"Catalog(predicates: [(name: "Stock", returns: "int")])"#),
        file(
            "assets/stand-ins",
            r#"StandIns(world_values: [(name: "stock", type: "int", value: "5.5")], predicates: [(name: "Stock", answer: "6.5")])"#,
        ),
        file("behaviors/book", r#"Casebook(goals: [(name: "Idle", default: "n = 7.5")])"#),
        scenario("s", "yard", "Main(8.5)", more),
        file(
            "assets/e",
            r#"Experiment(scenario: "s", runs: 2, factors: [(name: "f", vary: Value(who: "a", name: "n"), levels: ["1", "9.5"])])"#,
        ),
    ]));
    for whole in 0..10 {
        // Results would name a level that never ran.
        let severity = if whole == 9 { "Error" } else { "Warning" };
        let expected = format!("{severity} truncated: {whole}.5");
        assert!(found.contains(&expected), "{whole}.5: {found:?}");
    }
}

#[test]
fn a_name_in_a_list_is_checked_and_renamed() {
    let with_stops = |stops: &str| {
        let globals =
            format!(r#"Globals(constants: [(name: "STOPS", type: "list", value: "{stops}")])"#);
        let main = behavior("Main", "", "MoveTo(Marker(STOPS[RandomInt(0, 1)]))");
        session(vec![main, file("behaviors/globals", &globals), scenario("s", "yard", "Main", "")])
    };
    assert_eq!(problems(&with_stops("['gate', 'wel']")), ["Warning map-name: 'wel'"]);
    assert_eq!(problems(&with_stops("['gate', 'well', 3, 'Halt!']")), [""; 0]);
    let mut session = with_stops("['gate', 'well']");
    session.apply(rename_gate("porch")).unwrap();
    assert!(text(&session, "behaviors/globals.ron").contains("porch"));
    assert_eq!(problems(&session), [""; 0]);
}
