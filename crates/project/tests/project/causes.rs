use sandtable_model::{File, Project, by_cause};
use sandtable_project::Session;

use crate::support::*;

/// Each cause, with how many places have it.
fn causes(session: &Session) -> Vec<String> {
    let groups = by_cause(problems(session));
    groups.iter().map(|group| format!("{}: {}", group.len(), group[0].cause)).collect()
}

/// The guards, with some words of one file changed.
fn edited(path: &str, old: &str, new: &str) -> Session {
    let mut project: Project = guards_project();
    let text = project.file(path).unwrap().text().replace(old, new);
    project.replace(path, Some(File::read(path, text.as_bytes())));
    Session::new(project, rules)
}

#[test]
fn one_mistake_is_one_cause_however_many_places_it_spoils() {
    let (main, greet, globals) =
        ("behaviors/Main.ron", "behaviors/Greet.ron", "behaviors/globals.ron");
    for (path, old, new, cause) in [
        (
            greet,
            r#""Greet""#,
            r#""Salute""#,
            "3: there is no action, predicate or behavior `Greet`",
        ),
        (globals, r#""alarm""#, r#""siren""#, "4: there is no variable `alarm`"),
        (main, r#"type: "int""#, r#"type: "itn""#, "1: there is no type `itn`"),
        (main, r#"initial: "start","#, "", "1: `Main` has no initial node, so it cannot start"),
        (
            main,
            r#"(from: "start", to: "greet"),"#,
            "",
            "6: `Greet( count , pace)` can never be reached",
        ),
        (
            main,
            r#"to: "greet""#,
            r#"to: "gret""#,
            "7: there is no node or condition with the id `gret`",
        ),
    ] {
        assert_eq!(causes(&edited(path, old, new)), [cause]);
    }
}

#[test]
fn the_names_that_an_unreadable_file_declares_are_put_down_to_it() {
    let session = edited("behaviors/globals.ron", "constants:", "constants");
    let groups = by_cause(problems(&session));
    assert_eq!((groups.len(), groups[0][0].rule), (1, "unreadable-file"), "{groups:#?}");
    let cause = "`LIMIT` is missing, because behaviors/globals.ron cannot be read";
    assert!(groups[0].iter().any(|problem| problem.cause == cause));
}

#[test]
fn different_mistakes_stay_apart_and_one_fix_respells_a_name_everywhere() {
    let mut session = guards_with(
        r#"initial: "a", elements: [Compound(id: "a", steps: ["Log(nrve + nrve)", "Log(nrve)", "Log(other)"])]"#,
    );
    assert_eq!(
        causes(&session),
        ["3: there is no variable `nrve`", "1: there is no variable `other`"]
    );
    let group = by_cause(problems(&session)).remove(0);
    let edit = session.fix_everywhere(session.fixes(group[0]).remove(0), &group);
    session.apply(edit).unwrap();
    assert_eq!(label(&session, "Test", "a"), "Log(nerve + nerve); Log(nerve); Log(other)");
    assert_eq!(session.undo_name(), Some("correct 3 places"));
}
