//! A text editor, a second window, or a crash, beside the author's unsaved edits.

use std::fs;

use sandtable_model::Project;
use sandtable_project::{AbandonedCopy, ChartEdit, Edit, Keep, Recovery, SaveError, Session};
use tempfile::TempDir;

use crate::support::*;

const GREET: &str = "behaviors/Greet.ron";
const MAIN: &str = "behaviors/Main.ron";

fn set_help(session: &mut Session, behavior: &str, help: &str) {
    session.apply(Edit::SetHelp { behavior: behavior.into(), help: help.into() }).unwrap();
}

fn rewrite(folder: &TempDir, path: &str, old: &str, new: &str) -> String {
    let text = fs::read_to_string(folder.path().join(path)).unwrap();
    assert!(text.contains(old));
    fs::write(folder.path().join(path), text.replace(old, new)).unwrap();
    text.replace(old, new)
}

fn on_disk(folder: &TempDir, path: &str) -> String {
    fs::read_to_string(folder.path().join(path)).unwrap()
}

#[test]
fn files_that_are_changed_added_or_deleted_come_in_and_unsaved_edits_stay() {
    let (folder, mut session) = guards_on_disk();
    set_help(&mut session, "Main", "Leads.");
    let theirs = rewrite(&folder, GREET, "Waves", "Bows low");
    fs::write(folder.path().join("behaviors/New.ron"), r#"Behavior(name: "New")"#).unwrap();
    fs::remove_file(folder.path().join("assets/yard.ron")).unwrap();
    assert_eq!(session.reload().unwrap(), ["assets/yard.ron", GREET, "behaviors/New.ron"]);
    assert_eq!(text(&session, GREET), theirs);
    assert!(session.compiled().program.behaviors().any(|it| it == "New"));
    assert!(session.is_file_dirty(MAIN) && !session.is_file_dirty(GREET));
    session.undo().unwrap();
    assert_eq!(texts(session.project()), texts(&Project::read(folder.path()).unwrap()));
    assert!(session.reload().unwrap().is_empty() && !session.is_dirty());
}

#[test]
fn undo_never_quietly_takes_back_what_came_from_disk() {
    let (folder, mut session) = guards_on_disk();
    set_help(&mut session, "Greet", "Nods.");
    set_help(&mut session, "Main", "Leads.");
    session.save().unwrap();
    assert!(session.reload().unwrap().is_empty());
    let theirs = rewrite(&folder, GREET, "Go(pace", "Go( pace");
    session.reload().unwrap();
    assert!(session.undo().is_some() && session.undo().is_none());
    assert_eq!(text(&session, GREET), theirs);
}

#[test]
fn a_clash_changes_nothing_until_the_author_chooses() {
    for keep in [Keep::Mine, Keep::Theirs, Keep::Both] {
        let (folder, mut session) = guards_on_disk();
        set_help(&mut session, "Greet", "Nods.");
        let (mine, theirs) =
            (text(&session, GREET), rewrite(&folder, GREET, "(40, 130)", "(400, 130)"));
        assert!(session.reload().unwrap().is_empty() && session.can_keep_both());
        assert!(matches!(session.save(), Err(SaveError::ChangedOnDisk(paths)) if paths == [GREET]));
        assert_eq!(
            (text(&session, GREET), on_disk(&folder, GREET)),
            (mine.clone(), theirs.clone())
        );
        session.keep(keep);
        session.save().unwrap();
        let both = mine.replace("(40, 130)", "(400, 130)");
        assert_eq!(on_disk(&folder, GREET), *[&mine, &theirs, &both][keep as usize]);
        if keep == Keep::Theirs {
            session.undo().unwrap();
            assert_eq!((text(&session, GREET), session.is_dirty()), (mine, true));
        }
    }
}

#[test]
fn changes_to_one_line_or_against_a_deletion_cannot_both_be_kept() {
    for is_deleted in [false, true] {
        let (folder, mut session) = guards_on_disk();
        set_help(&mut session, "Greet", "Nods.");
        rewrite(&folder, GREET, "Waves", "Bows low");
        if is_deleted {
            fs::remove_file(folder.path().join(GREET)).unwrap();
        }
        session.reload().unwrap();
        assert!(!session.can_keep_both());
        // Without the edit there is no clash.
        session.undo().unwrap();
        assert_eq!(session.reload().unwrap(), [GREET]);
        assert!(session.clashes().is_empty() && !session.is_dirty());
    }
}

#[test]
fn conflict_markers_are_reported_at_their_line_and_survive_every_choice() {
    let (folder, mut session) = guards_on_disk();
    set_help(&mut session, "Greet", "Nods.");
    let marked = rewrite(
        &folder,
        GREET,
        "    parameters",
        "<<<<<<< ours\n=======\n>>>>>>> theirs\n    parameters",
    );
    session.reload().unwrap();
    session.keep(Keep::Mine);
    assert!(session.save().unwrap_err().to_string().contains("conflict"));
    assert_eq!((on_disk(&folder, GREET), session.is_dirty()), (marked, true));

    let other = Session::open(folder.path(), rules).unwrap();
    let problem = other.project().file(GREET).unwrap().problem().unwrap();
    let text = text(&other, GREET);
    let offset = sandtable_model::Locator::new(&text).find(&problem.place).start;
    assert_eq!(sandtable_model::line_and_column(&text, offset).0, 5);
    assert!(other.project().behavior("Main").is_some());
}

#[test]
fn a_project_that_has_become_newer_or_has_gone_is_left_alone() {
    let (folder, mut session) = guards_on_disk();
    set_help(&mut session, "Greet", "Nods.");
    let (before, old) = (texts(session.project()), on_disk(&folder, GREET));
    rewrite(&folder, "sandtable.ron", "format: 2", "format: 22");
    assert!(session.reload().unwrap_err().to_string().contains("newer Sandtable"));
    assert!(session.save().unwrap_err().to_string().contains("newer Sandtable"));
    assert_eq!(on_disk(&folder, GREET), old);
    fs::remove_dir_all(folder.path()).unwrap();
    assert!(session.reload().is_err() && session.save().is_err() && !folder.path().exists());
    assert_eq!(texts(session.project()), before);
}

#[test]
fn two_windows_that_save_at_the_same_moments_lose_no_edit() {
    const EDITS: i32 = 15;
    let (folder, _) = guards_on_disk();
    let work = |id: &str| {
        let mut session = Session::open(folder.path(), rules).unwrap();
        for _ in 0..EDITS {
            loop {
                let old = variant(&session, "Greet").positions[id];
                draw(
                    &mut session,
                    "Greet",
                    ChartEdit::Move([(id.into(), at(old.x + 1, old.y))].into()),
                );
                match session.save() {
                    Ok(()) => break,
                    Err(SaveError::ChangedOnDisk(paths)) => session.distrust(&paths),
                    Err(error) => panic!("{error}"),
                }
                session.reload().unwrap();
                session.keep(Keep::Theirs);
            }
        }
    };
    std::thread::scope(|scope| ["go", "wave"].map(|id| scope.spawn(move || work(id))).map(drop));
    let session = Session::open(folder.path(), rules).unwrap();
    assert_eq!(
        ["go", "wave"].map(|id| variant(&session, "Greet").positions[id].x),
        [40 + EDITS, EDITS]
    );
}

fn left_behind(session: &Session) -> (TempDir, AbandonedCopy) {
    let shelf = TempDir::new().unwrap();
    Recovery::new(shelf.path()).keep(session).unwrap();
    // A process that another test is starting holds a copy of the lock for a moment.
    let found = (0..1_000).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        AbandonedCopy::all_on(shelf.path()).pop()
    });
    (shelf, found.unwrap())
}

#[test]
fn recovered_work_clashes_with_what_has_changed_on_disk_since() {
    let (folder, mut session) = guards_on_disk();
    set_help(&mut session, "Greet", "Nods.");
    set_help(&mut session, "Main", "Leads.");
    let (_shelf, abandoned) = left_behind(&session);
    let theirs = rewrite(&folder, GREET, "Waves", "Bows");
    let mut recovered = abandoned.recover(rules).unwrap();
    assert_eq!(texts(recovered.project()), texts(session.project()));
    assert_eq!(recovered.clashes().keys().collect::<Vec<_>>(), [GREET]);
    assert!(recovered.save().is_err());
    assert_eq!(on_disk(&folder, GREET), theirs);
}

#[test]
fn a_project_that_was_never_saved_is_recovered_whole() {
    let mut session = guards();
    set_help(&mut session, "Main", "Führt. 先导");
    let recovered = left_behind(&session).1.recover(rules).unwrap();
    assert_eq!(
        (texts(recovered.project()), recovered.is_dirty()),
        (texts(session.project()), true)
    );
}

#[test]
fn a_copy_of_version_1_is_recovered_and_a_newer_or_damaged_one_is_left_alone() {
    let shelf = TempDir::new().unwrap();
    let frozen = r#"{"sandtable_recovery":1,"name":"Old","folder":null,"files":{"sandtable.ron":{"saved":null,"edited":"Project(format: 1, name: \"Old\")"}}}"#;
    let copies = [
        frozen,
        &frozen.replace(":1,", ":2,"),
        &frozen[..50],
        &frozen.replace("sandtable.ron", "../x.ron"),
    ];
    for (nth, text) in copies.iter().enumerate() {
        fs::write(shelf.path().join(format!("{nth}.json")), text).unwrap();
    }
    let [abandoned] = &AbandonedCopy::all_on(shelf.path())[..] else {
        panic!("only the first is sound")
    };
    assert_eq!(abandoned.recover(rules).unwrap().project().manifest().unwrap().name, "Old");
    assert!((0..copies.len()).all(|it| shelf.path().join(format!("{it}.json")).exists()));
}

#[test]
fn undo_does_not_take_their_half_out_of_a_joined_file() {
    let (folder, mut session) = guards_on_disk();
    set_help(&mut session, "Greet", "Nods.");
    rewrite(&folder, GREET, "(40, 130)", "(400, 130)");
    session.reload().unwrap();
    session.keep(Keep::Both);
    while session.undo().is_some() {}
    assert!(
        text(&session, GREET).contains("(400, 130)") && text(&session, GREET).contains("Nods.")
    );
}

#[test]
fn unsaved_edits_follow_a_file_that_is_moved_on_disk() {
    const MOVED: &str = "behaviors/Manners/Greet.ron";
    let (folder, mut session) = guards_on_disk();
    set_help(&mut session, "Greet", "Nods.");
    fs::create_dir(folder.path().join("behaviors/Manners")).unwrap();
    fs::rename(folder.path().join(GREET), folder.path().join(MOVED)).unwrap();
    assert_eq!(session.reload().unwrap(), [MOVED]);
    session.save().unwrap();
    assert!(on_disk(&folder, MOVED).contains("Nods.") && !folder.path().join(GREET).exists());
}

#[test]
fn their_change_to_a_file_that_the_author_has_renamed_leaves_one_file() {
    const RENAMED: &str = "behaviors/Salute.ron";
    for (keep, left, gone) in [(Keep::Both, RENAMED, GREET), (Keep::Theirs, GREET, RENAMED)] {
        let (folder, mut session) = guards_on_disk();
        let symbol = sandtable_project::Symbol::Callable("Greet".into());
        session.apply(Edit::Rename { symbol, to: "Salute".into() }).unwrap();
        rewrite(&folder, GREET, "(40, 130)", "(400, 130)");
        session.reload().unwrap();
        assert!(session.can_keep_both());
        session.keep(keep);
        session.save().unwrap();
        assert!(
            on_disk(&folder, left).contains("(400, 130)") && !folder.path().join(gone).exists()
        );
    }
}

#[test]
fn a_refused_save_gives_the_line_of_the_conflict() {
    let (folder, mut session) = guards_on_disk();
    set_help(&mut session, "Greet", "Nods.");
    fs::write(folder.path().join(GREET), "Behavior(\n<<<<<<< ours\n").unwrap();
    assert!(session.save().unwrap_err().to_string().contains("line 2: a merge left a conflict"));
}

#[test]
fn work_is_recovered_into_a_folder_that_has_moved() {
    let ((folder, mut session), shelf) = (guards_on_disk(), TempDir::new().unwrap());
    set_help(&mut session, "Greet", "Nods.");
    Recovery::new(shelf.path()).keep(&session).unwrap();
    let moved = shelf.path().join("moved");
    fs::rename(folder.path(), &moved).unwrap();
    let mut abandoned = AbandonedCopy::all_on(shelf.path()).remove(0);
    assert!(abandoned.recover(rules).err().unwrap().to_string().contains("where it is now"));
    abandoned.follow(&Session::open(&moved, rules).unwrap());
    assert!(text(&abandoned.recover(rules).unwrap(), GREET).contains("Nods."));
}
