use std::fs;

use sandtable_model::{Catalog, Descriptors, Globals, Project, Variable};
use sandtable_project::{Edit, Keep, SaveError, Session, Symbol};
use tempfile::TempDir;

use crate::support::*;

const GREET: &str = "behaviors/Greet.ron";

fn set_help(session: &mut Session, behavior: &str, help: &str) {
    session.apply(Edit::SetHelp { behavior: behavior.into(), help: help.into() }).unwrap();
}

fn rename_greet(session: &mut Session, to: &str) {
    session
        .apply(Edit::Rename { symbol: Symbol::Callable("Greet".into()), to: to.into() })
        .unwrap();
}

fn read(folder: &TempDir, path: &str) -> String {
    fs::read_to_string(folder.path().join(path)).unwrap()
}

#[test]
fn dirtiness_follows_content() {
    let mut session = guards();
    assert!(!session.is_dirty());
    set_help(&mut session, "Main", "Leads.");
    assert!(session.is_file_dirty("behaviors/Main.ron") && !session.is_file_dirty(GREET));
    assert!(matches!(session.save(), Err(SaveError::NoFolder)));
    set_help(&mut session, "Main", "");
    assert!(!session.is_dirty());
}

#[test]
fn shared_documents_reach_the_disk_and_others_are_not_rewritten() {
    let (folder, mut session) = guards_on_disk();
    fs::write(folder.path().join(GREET), "changed meanwhile").unwrap();
    let globals =
        Globals { variables: vec![Variable::new("счёт", "int")], ..Globals::default() };
    let edits = [
        Edit::SetGlobals { path: "behaviors/更多/globals.ron".into(), globals },
        Edit::SetCatalog { path: session.home::<Catalog>(), catalog: Catalog::default() },
        Edit::SetDescriptors {
            path: session.home::<Descriptors>(),
            descriptors: Descriptors::default(),
        },
    ];
    edits.into_iter().for_each(|edit| drop(session.apply(edit).unwrap()));
    session.save().unwrap();
    let reopened = Project::read(folder.path()).unwrap();
    assert_eq!(
        reopened.get::<Globals>("behaviors/更多/globals.ron").unwrap().variables[0].name,
        "счёт"
    );
    assert_eq!(reopened.get("behaviors/catalog.ron"), Some(&Catalog::default()));
    assert_eq!(reopened.get("behaviors/descriptors.ron"), Some(&Descriptors::default()));
    assert_eq!(read(&folder, GREET), "changed meanwhile");
    assert!(!session.is_dirty());
}

#[test]
fn undo_across_a_save_gives_the_first_bytes_even_with_windows_line_ends() {
    let (folder, _) = guards_on_disk();
    let first = format!("\u{feff}{}", read(&folder, GREET).replace('\n', " \r\n"));
    fs::write(folder.path().join(GREET), &first).unwrap();
    let mut session = Session::open(folder.path(), rules).unwrap();
    rename_greet(&mut session, "Salute");
    session.save().unwrap();
    assert!(!folder.path().join(GREET).exists());
    assert_eq!(session.undo().unwrap().chart, Some(chart("Greet")));
    assert_eq!((session.is_dirty(), session.redo_name()), (true, Some("rename Greet")));
    session.save().unwrap();
    assert_eq!(read(&folder, GREET), first);
    assert!(!folder.path().join("behaviors/Salute.ron").exists());
}

#[test]
fn a_case_only_rename_leaves_one_file() {
    let (folder, mut session) = guards_on_disk();
    rename_greet(&mut session, "greet");
    session.save().unwrap();
    assert!(session.project().file("behaviors/greet.ron").is_some() && !session.is_dirty());
    assert_eq!(texts(&Project::read(folder.path()).unwrap()), texts(session.project()));
}

#[test]
fn a_file_that_changed_on_disk_is_overwritten_or_deleted_only_on_request() {
    for is_deleted in [false, true] {
        let (folder, mut session) = guards_on_disk();
        let theirs = read(&folder, GREET).replace("Waves", "Bows");
        fs::write(folder.path().join(GREET), &theirs).unwrap();
        set_help(&mut session, "Greet", "Nods.");
        if is_deleted {
            session.apply(Edit::DeleteBehavior { behavior: "Greet".into() }).unwrap();
        }
        assert!(matches!(session.save(), Err(SaveError::ChangedOnDisk(paths)) if paths == [GREET]));
        assert_eq!((read(&folder, GREET), session.is_dirty()), (theirs, true));
        session.reload().unwrap();
        session.keep(Keep::Mine);
        session.save().unwrap();
        assert_eq!(texts(&Project::read(folder.path()).unwrap()), texts(session.project()));
    }
}

#[test]
fn an_unreadable_file_is_never_touched() {
    let (folder, mut session) = guards_on_disk();
    let conflict = "<<<<<<< ours\nGlobals()\n";
    fs::write(folder.path().join(GREET), conflict).unwrap();
    set_help(&mut session, "Greet", "Nods.");
    assert!(session.save().unwrap_err().to_string().contains("conflict"));

    let mut session = Session::open(folder.path(), rules).unwrap();
    let edit = Edit::SetGlobals { path: GREET.into(), globals: Globals::default() };
    assert_refused(&mut session, edit, "could not be read");
    session
        .apply(Edit::NewBehavior {
            name: "Greet".into(),
            folder: String::new(),
            parameters: Vec::new(),
        })
        .unwrap();
    session.save().unwrap();
    assert_eq!(read(&folder, GREET), conflict);
    assert!(read(&folder, "behaviors/Greet-2.ron").contains("Greet"));
}

#[test]
fn a_failed_write_keeps_the_old_file_and_stays_dirty() {
    let (folder, mut session) = guards_on_disk();
    let first = read(&folder, GREET);
    // A file in the place of the folder stops even those who may write anywhere.
    fs::write(folder.path().join("behaviors/Manners"), "").unwrap();
    session
        .apply(Edit::MoveBehavior { behavior: "Greet".into(), folder: "Manners".into() })
        .unwrap();
    set_help(&mut session, "Main", "Leads.");
    assert!(session.save().unwrap_err().to_string().contains("cannot be written"));
    assert_eq!(read(&folder, GREET), first);
    assert!(session.is_file_dirty(GREET) && session.is_file_dirty("behaviors/Main.ron"));
    assert!(!read(&folder, "behaviors/Main.ron").contains("Leads."));

    fs::remove_file(folder.path().join("behaviors/Manners")).unwrap();
    session.save().unwrap();
    assert_eq!((read(&folder, "behaviors/Manners/Greet.ron"), session.is_dirty()), (first, false));
}

#[test]
fn save_as_brings_other_files_along_and_wants_an_empty_folder() {
    let (old, _) = guards_on_disk();
    fs::write(old.path().join("populations/roster.csv"), "name\n").unwrap();
    fs::write(old.path().join("assets/latin.ron"), b"\xe9").unwrap();
    fs::write(old.path().join("behaviors/notes.txt"), "Mine.").unwrap();
    let mut session = Session::open(old.path(), rules).unwrap();
    set_help(&mut session, "Main", "Leads.");
    assert!(session.save_as(old.path()).unwrap_err().to_string().contains("not empty"));

    let new = TempDir::new().unwrap();
    session.save_as(new.path()).unwrap();
    assert_eq!((session.folder(), session.is_dirty()), (Some(new.path()), false));
    assert_eq!(read(&new, "populations/roster.csv"), "name\n");
    assert_eq!(read(&new, "behaviors/notes.txt"), "Mine.");
    assert_eq!(fs::read(new.path().join("assets/latin.ron")).unwrap(), b"\xe9");
    assert!(read(&new, "behaviors/Main.ron").contains("Leads."));
    assert!(!read(&old, "behaviors/Main.ron").contains("Leads."));
}

#[test]
fn looking_changes_nothing() {
    let (folder, mut session) = guards_on_disk();
    session.search("greet");
    session.uses(&Symbol::Global("alarm".into()));
    session.variant_table("Greet");
    session.save().unwrap();
    assert_eq!(texts(&Project::read(folder.path()).unwrap()), texts(&guards_project()));
}
