//! `new`, `check` and `fmt`.

use super::{Desk, PATROL, assert_says};

#[test]
fn the_starter_and_the_sample_are_canonical_and_have_no_problems() {
    for new in ["new p", "new p --sample"] {
        let desk = Desk::new();
        desk.expect(0, new);
        assert_eq!(desk.expect(0, "fmt p --check").out, "");
        let checked = desk.expect(0, "check p");
        assert_eq!((&*checked.out, &*checked.err), ("p: no problems\n", ""));
        desk.expect(0, "run p/sandtable.ron room");
    }
}

#[test]
fn new_overwrites_nothing() {
    let desk = Desk::with_starter();
    desk.write(PATROL, "mine");
    assert_says(&desk.expect(1, "new p").err, &["is not empty"]);
    assert_eq!(desk.read(PATROL), "mine");
}

#[test]
fn wrong_usage_exits_with_2_and_a_missing_project_with_1() {
    let desk = Desk::new();
    for line in ["check", "chekc", "trace p Main", "run p room --seconds nan", "fmt p --nope"] {
        assert_eq!(desk.expect(2, line).out, "");
    }
    assert_says(&desk.expect(1, "check nowhere").err, &["nowhere does not exist"]);
    assert_says(&desk.expect(1, "check .").err, &["has no sandtable.ron"]);
}

#[test]
fn check_underlines_the_source_line() {
    let desk = Desk::with_starter();
    desk.edit_patrol("Wait(1)", "Wiat(1)");
    let checked = desk.expect(1, "check p");
    assert_eq!(checked.out, "p: 1 error\n");
    assert_says(
        &checked.err,
        &["error[unknown-name]", "p/behaviors/Patrol.ron:10:40", "Did you mean `Wait`?"],
    );
    let column = |mark: &str| checked.err.lines().find_map(|line| line.find(mark));
    assert_eq!(column(" ^^^^"), column("\"Wiat(1)"));
}

#[test]
fn a_warning_fails_neither_a_check_nor_a_run() {
    let desk = Desk::with_starter();
    desk.edit_patrol("elements: [", "elements: [Final(id: \"lost\"),");
    let checked = desk.expect(0, "check p");
    assert_eq!(checked.out, "p: 1 warning\n");
    assert_says(&checked.err, &["warning[unreachable]"]);
    desk.expect(0, "run p room");
}

#[test]
fn fmt_tidies_and_keeps_comments_and_check_only_lists() {
    let desk = Desk::with_starter();
    desk.edit_patrol("    variants", "    // Mine.\n    variants");
    let tidy = desk.read(PATROL);
    desk.edit_patrol("    ", "\t");
    let untidy = desk.read(PATROL);
    assert_says(&desk.expect(1, "fmt p --check").out, &[PATROL]);
    assert_eq!(desk.read(PATROL), untidy);
    desk.expect(0, "fmt p");
    assert_eq!(desk.read(PATROL), tidy);
}

#[test]
fn fmt_leaves_a_file_that_it_cannot_read() {
    let desk = Desk::with_starter();
    desk.edit_patrol("initial", "intial");
    let broken = desk.read(PATROL);
    assert_says(&desk.expect(1, "fmt p").err, &["Patrol.ron:6:", "Did you mean `initial`?"]);
    assert_eq!(desk.read(PATROL), broken);
}

#[test]
fn a_read_only_file_is_left_whole_and_named() {
    let desk = Desk::with_starter();
    desk.edit_patrol("name: ", "name:   ");
    let (path, untidy) = (desk.0.path().join(PATROL), desk.read(PATROL));
    let mut permissions = std::fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    assert_says(&desk.expect(1, "fmt p").err, &["Patrol.ron", "read-only"]);
    assert_eq!(desk.read(PATROL), untidy);
}
