//! Renaming, copying, extracting and fixing choices, Each nodes, outcomes, events and groups.

use sandtable_model::{Behavior, Catalog, Element, ElementKind, File};
use sandtable_project::{ChartEdit, ChartRef, Clip, Edit, Session, Symbol};

use crate::support::*;

const EVENTS: &str = r#"Catalog(
    groups: [(name: "radio", shared: [(name: "tally", type: "int")])],
    events: [(name: "Alert", parameters: [(name: "level", type: "int")])],
)"#;
const LOOK: &str = r#"Behavior(name: "Look", parameters: [(name: "x", type: "int")], variants: [(
    initial: "a",
    elements: [Node(id: "a", do: "Log(x)"), Condition(id: "c", if: "x == 2"), Final(id: "found", outcome: "Found"), Final(id: "done")],
    connectors: [(from: "a", to: "c"), (from: "c", to: "found"), (from: "a", to: "done")],
)])"#;
const TEST: &str = r#"initial: "join", elements: [
        Node(id: "join", do: "Join(radio)"),
        Each(id: "each", item: "point", of: "[1, 2, 3]", do: "Look(point)"),
        Node(id: "send", bindings: ["tally += point"], do: "Send(Me(), Alert(tally))"),
        Condition(id: "on", if: "On(Alert)"),
        Choice(id: "pick", by: Score),
        Node(id: "high", do: "Log(100 + Alert.level)"),
        Node(id: "low", do: "Log(tally)"),
    ], connectors: [
        (from: "join", to: "each"), (from: "each", to: "send", on: "Found"), (from: "each", to: "low"), (from: "send", to: "on"), (from: "on", to: "pick"),
        (from: "pick", to: "high", weight: "tally"), (from: "pick", to: "low", weight: "3"), (from: "high", to: "each"), (from: "low", to: "each"),
    ]"#;

fn session_with(variant: &str) -> Session {
    let mut project = guards_with(variant).project().clone();
    for (path, text) in [("behaviors/events.ron", EVENTS), ("behaviors/Look.ron", LOOK)] {
        project.replace(path, Some(File::read(path, text.as_bytes())));
    }
    Session::new(project, rules).with_id_seed(1)
}

#[test]
fn each_name_is_changed_everywhere_and_the_run_stays_the_same() {
    let before = trace(&session_with(TEST), "Test");
    assert_eq!(before[..6], ["Log(1)", "Log(2)", "Log(2)", "Log(1)", "Log(2)", "Log(104)"]);
    for symbol in [
        Symbol::Callable("Alert".into()),
        Symbol::Parameter { of: "Alert".into(), name: "level".into() },
        Symbol::Global("radio".into()),
        Symbol::Global("tally".into()),
        Symbol::Local { of: chart("Test"), name: "point".into() },
        Symbol::Outcome { of: "Look".into(), name: "Found".into() },
    ] {
        let mut session = session_with(TEST);
        session
            .apply(Edit::Rename { symbol: symbol.clone(), to: "Other".into() })
            .unwrap_or_else(|it| panic!("{symbol:?}: {it}"));
        assert_sound(&session);
        assert!(!text(&session, "behaviors/Test.ron").contains(symbol.name()), "{symbol:?}");
        assert_eq!(trace(&session, "Test"), before, "{symbol:?}");
    }
}

#[test]
fn an_event_and_a_behavior_cannot_share_a_name() {
    let rename = |from: &str, to: &str| Edit::Rename {
        symbol: Symbol::Callable(from.into()),
        to: to.into(),
    };
    assert_refused(&mut session_with(TEST), rename("Look", "Alert"), "an event");
    assert_refused(&mut session_with(TEST), rename("Alert", "Look"), "a behavior");
}

#[test]
fn a_copy_keeps_outcomes_weights_and_options() {
    let source = session_with(TEST);
    let all = ["join", "each", "send", "on", "pick", "high", "low"];
    let clip = Clip::copy(variant(&source, "Test"), &selection(&all), &|_| false).unwrap();
    let mut session = session_with("");
    draw(&mut session, "Test", Clip::from_text(&clip.to_text()).unwrap().paste_at(at(0, 0)));
    assert_sound(&session);
    assert_eq!(trace(&session, "Test"), trace(&source, "Test"));
}

#[test]
fn extracting_keeps_the_run_and_never_parts_an_item_from_its_node() {
    let extract = |elements: &[&str]| {
        Edit::Chart(
            chart("Test"),
            ChartEdit::Extract { elements: ids(elements), name: "Part".into() },
        )
    };
    let mut session = session_with(TEST);
    let before = trace(&session, "Test");
    assert_refused(&mut session, extract(&["each"]), "the item `point`");
    session.apply(extract(&["each", "send", "on", "pick", "high", "low"])).unwrap();
    assert_eq!((session.compiled().error_count(), trace(&session, "Test")), (0, before));
}

#[test]
fn an_unknown_event_or_group_is_declared_by_its_fix() {
    let mut session = session_with(
        r#"initial: "a", elements: [Node(id: "a", do: "Join(squad); Send(squad, Sighted(Vector(1, 2)))")]"#,
    );
    for word in ["group", "event"] {
        let mut fixes = session.compiled().problems.iter().flat_map(|it| session.fixes(it));
        let fix = fixes
            .find(|it| it.label.starts_with("Declare the") && it.label.contains(word))
            .unwrap();
        drop(fixes);
        session.apply(fix.edit).unwrap();
    }
    assert_eq!(session.compiled().error_count(), 0, "{:#?}", session.compiled().problems);
    let mut events = session.project().all::<Catalog>().flat_map(|(_, it)| &it.events);
    assert_eq!(events.find(|it| it.name == "Sighted").unwrap().parameters[0].type_name, "vector");
}

#[test]
fn a_behavior_that_is_brought_in_brings_its_events_and_groups() {
    let (source, mut session) = (session_with(TEST), guards());
    session
        .apply(Edit::BringIn { from: source.project().clone(), behavior: "Test".into() })
        .unwrap();
    assert_sound(&session);
    assert_eq!(
        session.project().all::<Behavior>().count(),
        source.project().all::<Behavior>().count()
    );
    assert_eq!(trace(&session, "Test"), trace(&source, "Test"));
}

#[test]
fn an_event_and_an_outcome_are_renamed_in_the_tests_that_watch_them() {
    let scenario = r#"Scenario(map: "yard", seconds: 5, agents: [(name: "a", side: "s", at: (0, 0), behavior: "Test")], tests: [(name: "t", seeds: 1, share: 1, expect: [
        (who: "a", when: Within(seconds: 1, after: "Of('a', Sends(Alert)) > 0"), that: "Ends('Look', 'Found') > Lapses(Alert)"),
    ])])"#;
    let path = "assets/scenarios/watched.ron";
    for symbol in [
        Symbol::Callable("Alert".into()),
        Symbol::Outcome { of: "Look".into(), name: "Found".into() },
    ] {
        let mut project = session_with(TEST).project().clone();
        project.replace(path, Some(File::read(path, scenario.as_bytes())));
        let mut session = Session::new(project, rules);
        assert_eq!(session.project().file(path).unwrap().problem(), None);
        session.apply(Edit::Rename { symbol: symbol.clone(), to: "Other".into() }).unwrap();
        assert!(!text(&session, path).contains(symbol.name()), "{symbol:?}");
    }
}

#[test]
fn a_slip_with_an_item_an_event_or_an_outcome_is_one_problem_whose_first_fix_mends_it() {
    let before = trace(&session_with(TEST), "Test");
    for (right, wrong) in [
        ("Look(point)", "Look(it)"),
        ("On(Alert)", "Alert"),
        ("On(Alert)", "On(Alart)"),
        ("on: \"Found", "on: \"found"),
    ] {
        let mut session = session_with(&TEST.replace(right, wrong));
        let mut problems = session.compiled().problems.clone();
        problems.retain(|it| it.place.file == "behaviors/Test.ron");
        assert_eq!(problems.len(), 1, "{problems:#?}");
        session.apply(session.fixes(&problems[0]).remove(0).edit).unwrap();
        assert_eq!(trace(&session, "Test"), before, "{wrong}");
    }
}

/// Gives `Test` a second variant, which follows the first and changes one element.
fn with_a_follower(id: &str, change: fn(&mut Element)) -> Session {
    let mut session = session_with(TEST);
    let when = [("Calmness".into(), "Nervous".into())].into();
    session.apply(Edit::AddVariant { behavior: "Test".into(), when, copy_of: Some(0) }).unwrap();
    let mut element = variant(&session, "Test").element(id).unwrap().clone();
    change(&mut element);
    session.apply(Edit::Chart(follower(), ChartEdit::SetElement(element))).unwrap();
    session
}

#[test]
fn a_title_of_its_own_does_not_keep_a_fix_from_a_follower() {
    let mut session = with_a_follower("low", |it| it.title = "Mutter".into());
    let mut fixed = variant(&session, "Test").element("low").unwrap().clone();
    fixed.kind = ElementKind::Node("Log(0)".into());
    draw(&mut session, "Test", ChartEdit::SetElement(fixed.clone()));
    let followed = session.variant(&follower()).unwrap().element("low").unwrap();
    assert_eq!(*followed, Element { title: "Mutter".into(), ..fixed });
}

#[test]
fn nothing_is_extracted_from_a_base_where_its_follower_differs() {
    let mut session = with_a_follower("low", |it| it.kind = ElementKind::Node("Log(0)".into()));
    let extract = |id| {
        Edit::Chart(chart("Test"), ChartEdit::Extract { elements: ids(&[id]), name: "Part".into() })
    };
    assert_refused(&mut session, extract("low"), "Nervous follows this one");
    session.apply(extract("join")).unwrap();
    assert!(session.variant(&follower()).unwrap().texts().any(|text| text == "Part()"));
}

#[test]
fn search_finds_the_words_on_a_chart() {
    let found = session_with(TEST).search("join the radio");
    assert_eq!(Vec::from_iter(found.iter().map(|it| &it.text)), ["join the radio"]);
}

fn follower() -> ChartRef {
    ChartRef { variant: 1, ..chart("Test") }
}

#[test]
fn nothing_is_extracted_whose_locals_a_follower_has_in_another_way() {
    let base = r#"locals: [(name: "n", type: "int")], initial: "add",
        elements: [Node(id: "add", bindings: ["n += 1"], do: "Log(n)"), Node(id: "show", do: "Log(-n)")],
        connectors: [(from: "add", to: "show"), (from: "show", to: "add")]"#;
    for (own, objection) in [
        (r#"locals: [(name: "n", type: "float", value: "0.5")]"#, "in another way"),
        (r#"catch: "c", elements: [Node(id: "c", do: "Log(n)")]"#, "would miss the change"),
    ] {
        let follower = format!(r#"), (when: {{"Calmness": "Nervous"}}, follows: {{}}, {own}"#);
        let extract = ChartEdit::Extract { elements: ids(&["add"]), name: "Part".into() };
        assert_refused(
            &mut session_with(&format!("{base}{follower}")),
            Edit::Chart(chart("Test"), extract),
            objection,
        );
    }
}
