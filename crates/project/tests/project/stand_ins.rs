//! Stand-ins follow the edits of what they name.

use sandtable_model::{Map, Project, Scenario};
use sandtable_project::{Edit, Session, Symbol};

const STAND_INS: &str = "assets/stand-ins.ron";
const DAY: &str = "assets/day.ron";

/// The `Min` that its stand-in calls is the built-in one.
fn session() -> Session {
    let files = [
        ("sandtable.ron", r#"Project(format: 1, name: "Own")"#),
        (
            "behaviors/Main.ron",
            r#"Behavior(name: "Main", variants: [(initial: "a", elements: [Node(id: "a", do: "Go(In, 1)"), Final(id: "b")], connectors: [(from: "a", to: "b")])])"#,
        ),
        ("behaviors/globals.ron", r#"Globals(variables: [(name: "pace", type: "float")])"#),
        (
            "behaviors/catalog.ron",
            r#"Catalog(enums: [(name: "Spot", values: ["In", "Out"])],
            actions: [(name: "Go", parameters: [(name: "to", type: "Spot"), (name: "far", type: "float")], lasting: true)],
            predicates: [(name: "Min", parameters: [(name: "a", type: "int"), (name: "b", type: "int")], returns: "Spot")])"#,
        ),
        (
            STAND_INS,
            r#"StandIns(world_values: [(name: "spot", type: "Spot", value: "Out")],
            actions: [(name: "Go", seconds: "Min(far, pace)", fails_if: "to == Out", then: "spot = to")],
            predicates: [(name: "Min", answer: "a > b ? spot : Out")])"#,
        ),
        (
            DAY,
            r#"Scenario(seconds: 9, agents: [(name: "a", behavior: "Main", set: {"spot": "Out"})],
            events: [(when: Holds(that: "spot == Out"), do: Set(name: "spot", value: "spot == In ? Out : In"))])"#,
        ),
    ];
    Session::new(Project::from_files(files.map(|(path, text)| (path, text.as_bytes()))), |_| None)
}

fn texts(session: &Session) -> String {
    [STAND_INS, DAY].map(|it| session.project().file(it).unwrap().canonical_text()).concat()
}

#[test]
fn every_kind_of_rename_reaches_them_and_can_be_undone() {
    let renames = [
        (Symbol::Callable("Go".into()), 1),
        (Symbol::Callable("Min".into()), 1),
        (Symbol::Parameter { of: "Go".into(), name: "to".into() }, 2),
        (Symbol::Global("pace".into()), 1),
        (Symbol::Global("spot".into()), 7),
        (Symbol::Type("Spot".into()), 1),
        (Symbol::Choice { of: "Spot".into(), name: "Out".into() }, 6),
    ];
    for (symbol, count) in renames {
        let mut session = session();
        let before = texts(&session);
        session.apply(Edit::Rename { symbol: symbol.clone(), to: "Renamed".into() }).unwrap();
        assert_eq!(
            texts(&session).matches("Renamed").count(),
            count,
            "{symbol:?}\n{}",
            texts(&session)
        );
        let rules: Vec<_> =
            session.compiled().problems.iter().map(|problem| problem.rule).collect();
        let still_hides = symbol != Symbol::Callable("Min".into());
        assert_eq!(rules, Vec::from_iter(still_hides.then_some("hidden-name")));
        assert_eq!(texts(&session).replace("Renamed", symbol.name()), before);
        session.undo().unwrap();
        assert_eq!(texts(&session), before);
    }
}

#[test]
fn a_rename_that_would_capture_a_value_is_refused() {
    for symbol in
        [Symbol::Global("pace".into()), Symbol::Parameter { of: "Go".into(), name: "to".into() }]
    {
        assert!(session().apply(Edit::Rename { symbol, to: "spot".into() }).is_err());
    }
}

#[test]
fn moving_a_parameter_leaves_the_calls_of_a_namesake_alone() {
    let mut session = session();
    session.apply(Edit::MoveParameter { of: "Min".into(), index: 0, to: 1 }).unwrap();
    assert!(texts(&session).contains("Min(far, pace)"));
}

#[test]
fn a_new_scenario_or_map_leaves_such_a_project_its_own_catalog_alone() {
    let mut session = session();
    session.apply(Edit::NewScenario { name: "night".into(), behavior: "Main".into() }).unwrap();
    let (path, _) = session.project().named::<Scenario>("night").unwrap();
    assert_eq!(
        session.project().file(path).unwrap().text(),
        "Scenario(\n    seconds: 30.0,\n    agents: [\n        (name: \"agent\", behavior: \"Main\"),\n    ],\n)\n"
    );
    assert_eq!(session.project().all::<Map>().count(), 0);
    session.apply(Edit::NewMap { name: "yard".into() }).unwrap();
    assert_eq!(session.project().manifest().unwrap().world, None);
}
