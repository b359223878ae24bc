//! An edit is refused if its file could be saved, but not opened again.

use sandtable_model::{File, Globals, Roster, Variable};
use sandtable_project::Edit;

use crate::support::guards;

#[track_caller]
fn check(most: usize, words: &str, edit: impl Fn(usize) -> Edit) {
    let mut session = guards();
    let refusal = session.apply(edit(most + 1)).unwrap_err().to_string();
    assert!(refusal.contains(words) && !session.is_dirty(), "{refusal}");
    session.apply(edit(most)).unwrap();
    for (path, file) in session.project().files() {
        assert!(File::read(path, file.text().as_bytes()).means_the_same(file), "{path}");
    }
}

#[test]
fn a_list_cannot_grow_past_its_limit() {
    check(10_000, "`variables` has more than 10,000 items", |count| {
        let variables = (0..count).map(|it| Variable::new(&format!("v{it}"), "int")).collect();
        let globals = Globals { variables, ..Globals::default() };
        Edit::SetGlobals { path: "behaviors/globals.ron".into(), globals }
    });
}

#[test]
#[ignore = "reads files of the largest size that is allowed"]
fn nor_can_a_file() {
    check(15, "larger than 16 MB", |mb| Edit::SetHelp {
        behavior: "Main".into(),
        help: "x".repeat(mb << 20),
    });
}

#[test]
fn nor_can_a_roster() {
    check(99_999, "more than 100,000 rows", |count| Edit::NewRoster {
        name: "many".into(),
        roster: Roster::new(
            vec!["name".into()],
            (0..count).map(|it| vec![it.to_string()]).collect(),
        ),
    });
}
