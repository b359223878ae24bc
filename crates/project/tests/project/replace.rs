use sandtable_project::{Edit, Session};

use crate::support::*;

fn all(query: &str, with: &str) -> Edit {
    Edit::Replace { query: query.into(), with: with.into(), only: None }
}

/// Replaces in the result that has this text.
fn one(session: &Session, text: &str, query: &str, with: &str) -> Edit {
    let found = session.search(query).into_iter().find(|found| found.text == text).unwrap();
    Edit::Replace { query: query.into(), with: with.into(), only: Some(found.into()) }
}

#[test]
fn all_is_one_step_that_renames_what_is_declared_and_replaces_the_rest_once() {
    let mut session = guards();
    let (before, calls) = (texts(session.project()), trace(&session, "Main"));
    let note = session.apply(all("greet", "greetWarmly")).unwrap().note.unwrap();
    assert_eq!(note, "Renamed Greet to GreetWarmly, with every use. Replaced 2 occurrences.");
    assert_sound(&session);
    assert_eq!(label(&session, "Main", "greet"), "GreetWarmly( count , pace)");
    assert_eq!(label(&session, "Main", "note"), "GreetWarmly everyone.");
    assert_eq!(session.project().behavior("GreetWarmly").unwrap().1.formerly, ["Greet"]);
    let renamed: Vec<String> =
        calls.iter().map(|call| call.replace("Greet", "GreetWarmly")).collect();
    assert_eq!(trace(&session, "Main"), renamed);
    session.undo();
    assert_eq!((texts(session.project()), session.undo_name()), (before, None));
}

#[test]
fn names_within_one_another_are_all_renamed_and_spelt_as_their_places_need() {
    let mut session = guards();
    let calls = trace(&session, "Main");
    session.apply(all("pace", "rate of march")).unwrap();
    assert_sound(&session);
    assert_eq!(label(&session, "Main", "greet"), "Greet( count , `rate of march`)");
    assert_eq!(
        session.project().behavior("Greet").unwrap().1.parameters[1].type_name,
        "Rate of march"
    );
    assert_eq!(trace(&session, "Main"), calls);
}

#[test]
fn one_use_is_replaced_alone_and_one_declaration_with_its_uses() {
    let mut session = guards();
    session.apply(one(&session, "count < LIMIT", "LIMIT", "7")).unwrap();
    assert_eq!(label(&session, "Main", "again"), "count < 7");
    assert_eq!(variant(&session, "Greet").locals[0].value, "LIMIT");
    let edit = one(&session, "LIMIT", "LIMIT", "LIMIT + 1");
    session.apply(edit.clone()).unwrap();
    assert_refused(&mut session, edit, "no such text");
    session.apply(one(&session, "count", "count", "laps")).unwrap();
    assert_eq!(label(&session, "Main", "again"), "laps < 7");
    assert_sound(&session);
}

#[test]
fn a_replacement_that_would_do_harm_changes_nothing() {
    let mut session = guards();
    for (query, with, because) in [
        ("Log", "Print", "there is no action, predicate or behavior `Print`"),
        (")", "", "That would break"),
        ("Walk", "Run", "already the name of a value of `Pace`"),
        ("Gate", "", "cannot be empty"),
        ("nothing has this", "x", "no such text"),
        (" ", "x", "no such text"),
    ] {
        assert_refused(&mut session, all(query, with), because);
    }
}

#[test]
fn an_agents_name_is_left_and_the_author_is_told() {
    let mut project = guards_project();
    let text =
        r#"Scenario(help: "Meet Zoe.", seconds: 1, agents: [(name: "Zoe", behavior: "Main")])"#;
    project.replace(
        "assets/s.ron",
        Some(sandtable_model::File::read("assets/s.ron", text.as_bytes())),
    );
    let mut session = Session::new(project, rules);
    let note = session.apply(all("Zoe", "Ada")).unwrap().note.unwrap();
    assert!(note.starts_with("Replaced 1 occurrence. Left 1 occurrence in names"), "{note}");
    assert_refused(&mut session, all("Zoe", "Ada"), "Change it in the inspector");
}
