//! Edits made as the window makes them, on two real git branches.

use std::process::Command;

use sandtable::worlds;
use sandtable_model::{Element, ElementKind, Parameter, Point};
use sandtable_project::{ChartEdit, ChartRef, Edit, Selection, Session, Symbol};

use super::{Desk, PATROL, assert_says};

impl Desk {
    pub(super) fn git(&self, line: &str) -> Result<String, String> {
        let mut git = Command::new("git");
        git.current_dir(self.0.path().join("p"))
            .env_clear()
            .envs(std::env::var_os("PATH").map(|it| ("PATH", it)));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        let output = git.args(line.split(' ')).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        if output.status.success() { Ok(said) } else { Err(said) }
    }

    fn commit(&self, edits: Vec<Edit>) {
        let mut session = Session::open(&self.0.path().join("p"), worlds::rules).unwrap();
        edits.into_iter().for_each(|edit| drop(session.apply(edit).unwrap()));
        session.save().unwrap();
        self.git("add -A").and_then(|_| self.git("commit -qm edit")).unwrap();
    }
}

/// The starter with a second behavior, `Copy`, after a merge. Also says whether git saw no conflict.
fn merged(ours: Vec<Edit>, theirs: Vec<Edit>) -> (Desk, bool) {
    let desk = Desk::with_starter();
    desk.write("p/behaviors/Copy.ron", &desk.read(PATROL).replace("Patrol", "Copy"));
    desk.git("init -q -b ours").unwrap();
    desk.commit(Vec::new());
    desk.git("checkout -qb theirs").unwrap();
    desk.commit(theirs);
    desk.git("checkout -q ours").unwrap();
    desk.commit(ours);
    assert!(!desk.git("ls-files").unwrap().contains(".sa"));
    let is_clean = desk.git("merge -q --no-edit theirs").is_ok();
    (desk, is_clean)
}

fn on(behavior: &str, edit: ChartEdit) -> Edit {
    Edit::Chart(ChartRef { behavior: behavior.into(), variant: 0 }, edit)
}

fn pause_does(behavior: &str, text: &str) -> Edit {
    on(behavior, ChartEdit::SetElement(Element::new("pause", ElementKind::Node(text.into()))))
}

fn rename(from: &str, to: &str) -> Edit {
    Edit::Rename { symbol: Symbol::Callable(from.into()), to: to.into() }
}

#[test]
#[ignore = "needs git"]
fn edits_to_different_behaviors_or_a_move_against_a_change_of_logic_merge_cleanly() {
    let (desk, is_clean) =
        merged(vec![pause_does("Patrol", "Wait(7)")], vec![pause_does("Copy", "Wait(8)")]);
    assert!(
        is_clean
            && desk.read(PATROL).contains("Wait(7)")
            && desk.read("p/behaviors/Copy.ron").contains("Wait(8)")
    );
    desk.expect(0, "check p");

    let moved = on("Patrol", ChartEdit::Move([("pause".into(), Point { x: 777, y: 10 })].into()));
    let (desk, is_clean) = merged(vec![moved], vec![pause_does("Patrol", "Wait(8)")]);
    assert!(is_clean);
    assert_says(&desk.read(PATROL), &["Wait(8)", "(777, 10)"]);
    desk.expect(0, "check p");
    desk.expect(0, "fmt p --check");
}

#[test]
#[ignore = "needs git"]
fn check_reports_whatever_a_merge_breaks() {
    let delete = || {
        on(
            "Patrol",
            ChartEdit::Delete(Selection {
                elements: ["pause".into()].into(),
                ..Selection::default()
            }),
        )
    };
    let new = |folder: &str| Edit::NewBehavior {
        name: "Twin".into(),
        folder: folder.into(),
        parameters: Vec::new(),
    };
    let always =
        on("Patrol", ChartEdit::Mark(sandtable_project::Mark::Always, Some("pause".into())));
    for (ours, theirs, is_clean_to_git, words) in [
        (
            pause_does("Patrol", "Wait(7)"),
            pause_does("Patrol", "Wait(8)"),
            false,
            &["conflict", "Patrol.ron:10"][..],
        ),
        (delete(), pause_does("Patrol", "Wait(8)"), false, &["conflict"]),
        (
            rename("Copy", "Spare"),
            pause_does("Patrol", "Copy()"),
            true,
            &["unknown-name", "`Copy`"],
        ),
        (delete(), always, true, &["unknown-name", "`pause`"]),
        (new("a"), new("b"), true, &["duplicate-name", "`Twin`"]),
    ] {
        let (desk, is_clean) = merged(vec![ours], vec![theirs]);
        assert_eq!(is_clean, is_clean_to_git, "{words:?}");
        let before = desk.read(PATROL);
        assert_says(&desk.run(&["check", "p"]).err, words);
        desk.run(&["fmt", "p"]);
        assert_eq!(desk.read(PATROL), before);
    }
}

#[test]
#[ignore = "needs git"]
fn a_call_for_a_former_name_or_order_is_an_error_that_one_fix_mends() {
    let parameter = |name: &str| Parameter {
        name: name.into(),
        type_name: "float".into(),
        ..Parameter::default()
    };
    let parameters = vec![parameter("near"), parameter("far")];
    let swap = || Edit::MoveParameter { of: "Scan".into(), index: 0, to: 1 };
    for (ours, call, rule, mended) in [
        (rename("Scan", "Sweep"), "Scan(1, 2)", "unknown-name", "Sweep(1, 2)"),
        (swap(), "Scan(1, 2)", "argument-order", "Scan(far: 2, near: 1)"),
        (swap(), r#"PushBehavior(Me(), "Scan", [1, 2])"#, "argument-order", "[far: 2, near: 1]"),
    ] {
        let desk = Desk::with_starter();
        desk.git("init -q -b ours").unwrap();
        desk.commit(vec![Edit::NewBehavior {
            name: "Scan".into(),
            folder: String::new(),
            parameters: parameters.clone(),
        }]);
        desk.git("checkout -qb theirs").unwrap();
        desk.commit(vec![pause_does("Patrol", call)]);
        desk.git("checkout -q ours").unwrap();
        desk.commit(vec![ours]);
        assert_says(&desk.expect(1, "diff p@HEAD~1 p").out, &["\n1 change\n"]);
        desk.git("merge -q --no-edit theirs").unwrap();
        assert_says(&desk.expect(1, "check p").err, &[rule]);
        let mut session = Session::open(&desk.0.path().join("p"), worlds::rules).unwrap();
        // Another edit must not make the call pass for a new one.
        session.apply(Edit::SetHelp { behavior: "Patrol".into(), help: "Walks.".into() }).unwrap();
        let problem = session.compiled().problems.iter().find(|it| it.rule == rule).unwrap();
        session.apply(session.fixes(problem).remove(0).edit).unwrap();
        session.save().unwrap();
        assert_says(&desk.read(PATROL), &[mended]);
        desk.expect(0, "check p");
    }
}

#[test]
#[ignore = "needs git"]
fn looking_and_running_leave_the_repository_clean() {
    let (desk, _) = merged(vec![pause_does("Patrol", "Wait(7)")], vec![rename("Copy", "Spare")]);
    for line in [
        "check p",
        "fmt p",
        "run p room",
        "trace p Patrol --ticks 3",
        "export p --to json --out it.json",
    ] {
        desk.expect(0, line);
    }
    assert_eq!(desk.git("status --porcelain").unwrap(), "");
}
