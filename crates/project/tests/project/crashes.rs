//! Saves that fail, or whose process dies, at each operation in turn.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use sandtable_model::{Operation, Project};
use sandtable_project::{AbandonedCopy, Edit, Recovery, Session, Symbol};
use tempfile::TempDir;

use crate::support::*;

type Texts = BTreeMap<String, String>;

/// It changes one file, makes a folder with another in it, and removes a third.
fn edited(folder: &Path) -> Session {
    let mut session = Session::open(folder, rules).unwrap();
    session
        .apply(Edit::Rename { symbol: Symbol::Callable("Greet".into()), to: "Hail".into() })
        .unwrap();
    session
        .apply(Edit::MoveBehavior { behavior: "Hail".into(), folder: "Manners".into() })
        .unwrap();
    session
}

fn old_and_new() -> [Texts; 2] {
    let (folder, session) = guards_on_disk();
    [texts(session.project()), texts(edited(folder.path()).project())]
}

/// What version control would see.
fn files_in(folder: &Path) -> Texts {
    let mut found = Texts::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match fs::read_to_string(entry.path()) {
            Ok(text) => drop(found.insert(name, text)),
            Err(_) if name == ".sandtable" => {}
            Err(_) => found.extend(
                files_in(&entry.path())
                    .into_iter()
                    .map(|(path, it)| (format!("{name}/{path}"), it)),
            ),
        }
    }
    found
}

/// Reading shows it whole, and opening makes it so on disk. Says whether it is the new one.
#[track_caller]
fn assert_whole(folder: &Path, [old, new]: &[Texts; 2]) -> bool {
    let read = texts(&Project::read(folder).unwrap());
    assert!(read == *old || read == *new, "{:?}", files_in(folder).keys());
    assert_eq!(texts(Session::open(folder, rules).unwrap().project()), read);
    assert_eq!(files_in(folder), read);
    read == *new
}

fn failing(nth: usize, goes_on_failing: bool) -> impl FnMut(Operation, &Path) -> io::Result<()> {
    let mut count = 0;
    move |_, _| {
        count += 1;
        match count == nth || (goes_on_failing && count > nth) {
            true => Err(io::ErrorKind::StorageFull.into()),
            false => Ok(()),
        }
    }
}

fn operations() -> Vec<(Operation, String)> {
    let ((folder, _), mut all) = (guards_on_disk(), Vec::new());
    let note = &mut |operation, path: &Path| {
        let path = path.strip_prefix(folder.path()).unwrap();
        all.push((operation, path.to_str().unwrap().replace('\\', "/")));
        Ok(())
    };
    edited(folder.path()).save_under(None, note).unwrap();
    all
}

#[test]
#[ignore = "saves once for each operation that can fail"]
fn a_save_that_fails_at_any_operation_is_all_or_nothing_and_can_be_tried_again() {
    let (both, all) = (old_and_new(), operations());
    let last_that_matters = all.iter().rposition(|it| it.0 == Operation::SyncFolder).unwrap() + 1;
    for (nth, goes_on_failing) in (1..=all.len()).flat_map(|it| [(it, false), (it, true)]) {
        let (folder, _) = guards_on_disk();
        let mut session = edited(folder.path());
        let outcome = session.save_under(None, &mut failing(nth, goes_on_failing));
        assert_eq!(
            (outcome.is_err(), session.is_dirty()),
            (nth <= last_that_matters, outcome.is_err())
        );
        if let Err(error) = outcome {
            assert!(error.to_string().contains("cannot be written: no storage space"), "{error}");
        }
        if !goes_on_failing && nth < last_that_matters {
            assert_eq!(files_in(folder.path()), both[0], "{:?}", all[nth - 1]);
        }
        assert_eq!(assert_whole(folder.path(), &both), nth >= last_that_matters);
        session.save().unwrap();
        assert!(assert_whole(folder.path(), &both) && !session.is_dirty());
    }
}

#[test]
fn saving_into_a_new_folder_is_all_or_nothing_too() {
    for nth in 1.. {
        let (folder, mut session) = (TempDir::new().unwrap(), guards());
        if session.save_under(Some(folder.path()), &mut failing(nth, true)).is_ok() {
            return assert!(nth > 20);
        }
        assert_eq!(session.folder(), None);
        match Project::read(folder.path()) {
            Ok(project) => assert_eq!(texts(&project), texts(session.project())),
            Err(_) => session.save_as(folder.path()).unwrap(),
        }
        Session::open(folder.path(), rules).unwrap();
        assert_eq!(files_in(folder.path()), texts(session.project()));
    }
}

/// A power cut keeps only what was synced, so the order is all that protects against one.
#[test]
fn nothing_is_replaced_before_its_copies_and_the_journal_are_synced() {
    use Operation::{Remove, Rename, Sync, SyncFolder, Write};
    let all = operations();
    let at =
        |operation, path: &str| all.iter().position(|it| *it == (operation, path.into())).unwrap();
    let (opened, closed) =
        (at(Rename, ".sandtable/journal-1.ron"), at(Rename, ".sandtable/leftovers-1.ron"));
    for (_, path) in all.iter().filter(|it| it.0 == Write) {
        assert!(at(Write, path) < at(Sync, path) && at(Sync, path) < opened);
    }
    let changes = [
        at(Remove, "behaviors/Greet.ron"),
        at(Rename, "behaviors/Main.ron"),
        at(Rename, "behaviors/Manners/Hail.ron"),
    ];
    assert!(changes.iter().all(|it| (opened + 2..closed).contains(it)));
    assert_eq!([&all[opened + 1], &all[closed + 1]], [&(SyncFolder, ".sandtable".into()); 2]);
    for folder in ["behaviors", "behaviors/Manners"].map(|it| (SyncFolder, it.into())) {
        let last_write = all.iter().rposition(|it| it.0 == Sync).unwrap();
        assert!(all[last_write..opened].contains(&folder));
        assert!(all[*changes.iter().max().unwrap()..closed].contains(&folder));
    }
}

/// Runs the calling test again in a process of its own, where [`task`] gives these words.
fn child(test: &str, folder: &Path, task: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", &format!("crashes::{test}"), "--nocapture", "--include-ignored"]);
    command
        .current_dir(folder)
        .env("SANDTABLE_TEST_TASK", task)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    command
}

fn task() -> Option<String> {
    env::var("SANDTABLE_TEST_TASK").ok()
}

fn wait_to_be_killed() {
    println!("\nready to die");
    io::stdin().read_line(&mut String::new()).unwrap();
    std::process::abort();
}

/// Says whether it came to the point. It is killed there, after a look.
fn kill_when_ready(command: &mut Command, look: impl FnOnce()) -> bool {
    let mut child = command.spawn().unwrap();
    let mut lines = io::BufRead::lines(io::BufReader::new(child.stdout.take().unwrap()));
    let is_ready = lines.any(|it| it.unwrap() == "ready to die");
    if is_ready {
        look();
        child.kill().unwrap();
    }
    assert_eq!(child.wait().unwrap().success(), !is_ready);
    is_ready
}

#[test]
#[ignore = "saves once for each operation that can fail"]
fn a_process_killed_at_any_operation_of_a_save_or_of_undoing_one_leaves_it_whole() {
    const TEST: &str =
        "a_process_killed_at_any_operation_of_a_save_or_of_undoing_one_leaves_it_whole";
    if let Some(task) = task() {
        let (is_undoing, mut left) = (task.starts_with('-'), task.parse::<i32>().unwrap().abs());
        let mortal = &mut |_, _: &Path| {
            left -= 1;
            (left == 0).then(wait_to_be_killed);
            Ok(())
        };
        return match is_undoing {
            true => drop(sandtable_model::Transaction::begin(Path::new("."), mortal).unwrap()),
            false => edited(Path::new(".")).save_under(None, mortal).unwrap(),
        };
    }
    let (both, all) = (old_and_new(), operations());
    let closing = all.iter().rposition(|it| it.0 == Operation::Rename).unwrap() + 1;
    let dies = |folder: &TempDir, nth: i32| {
        kill_when_ready(&mut child(TEST, folder.path(), &nth.to_string()), || ())
    };
    for nth in 1..=all.len() {
        let (folder, _) = guards_on_disk();
        assert!(dies(&folder, nth as i32));
        assert_eq!(assert_whole(folder.path(), &both), nth > closing);
    }
    for nth in 1.. {
        let (folder, _) = guards_on_disk();
        assert!(dies(&folder, closing as i32));
        let has_died = dies(&folder, -nth);
        assert!(!assert_whole(folder.path(), &both));
        if !has_died {
            return assert!(nth > 5);
        }
    }
}

/// Every file is replaced, and the journal is still open.
fn cut_short() -> TempDir {
    let (folder, _) = guards_on_disk();
    let closing = operations().iter().rposition(|it| it.0 == Operation::Rename).unwrap() + 1;
    edited(folder.path()).save_under(None, &mut failing(closing, true)).unwrap_err();
    folder
}

#[test]
fn undoing_half_a_save_spares_a_file_that_someone_has_edited_since() {
    let folder = cut_short();
    let main = folder.path().join("behaviors/Main.ron");
    let mended = fs::read_to_string(&main).unwrap() + "// Mine.\n";
    fs::write(&main, &mended).unwrap();
    assert_eq!(text(&Session::open(folder.path(), rules).unwrap(), "behaviors/Main.ron"), mended);
}

#[cfg(unix)]
#[test]
fn a_journal_from_elsewhere_reaches_nothing_outside_the_project() {
    let outer = TempDir::new().unwrap();
    let (project, outside) = (outer.path().join("project"), outer.path().join("outside"));
    guards_project().write_new(&project).unwrap();
    fs::create_dir(&outside).unwrap();
    std::os::unix::fs::symlink(&outside, project.join("assets/link")).unwrap();
    fs::write(outside.join(".saving-0.old"), "planted").unwrap();
    let entry = |path| format!("(number: 0, path: {path:?}, was_there: true, hash: None)");
    let journal = ["../outside/a", "assets/../../outside/b", "assets/link/c"].map(entry).join(",");
    fs::write(project.join(".sandtable/journal-1.ron"), format!("[{journal}]")).unwrap();
    Session::open(&project, rules).unwrap();
    assert_eq!(files_in(&outside).into_keys().collect::<Vec<_>>(), [".saving-0.old"]);
    assert!(!project.join(".sandtable/journal-1.ron").exists());
}

#[cfg(unix)]
#[test]
fn a_real_lack_of_room_or_of_leave_changes_nothing() {
    use std::os::unix::fs::PermissionsExt;
    const TEST: &str = "a_real_lack_of_room_or_of_leave_changes_nothing";
    if let Some(words) = task() {
        // The superuser may write anywhere.
        let _ = nix::unistd::setuid(65_534.into());
        let mut session = edited(Path::new("."));
        let said = session.save().unwrap_err().to_string();
        return assert!(said.contains(&words) && session.is_dirty(), "{said}");
    }
    // A child whose filter names no test would also succeed.
    let assert_passes = |child: &mut Command| {
        let printed = String::from_utf8(child.output().unwrap().stdout).unwrap();
        assert!(printed.contains("test result: ok. 1 passed"), "{printed}");
    };
    let both = old_and_new();
    let shared = |read_only: &str| {
        let (folder, _) = guards_on_disk();
        assert!(
            Command::new("chmod")
                .args(["-R", "a+rwX"])
                .arg(folder.path())
                .status()
                .unwrap()
                .success()
        );
        fs::set_permissions(folder.path().join(read_only), fs::Permissions::from_mode(0o555))
            .unwrap();
        folder
    };
    for (read_only, words) in
        [("behaviors", "denied"), (".sandtable", "denied"), ("behaviors/Main.ron", "read-only")]
    {
        let folder = shared(read_only);
        assert_passes(&mut child(TEST, folder.path(), words));
        assert_eq!(files_in(folder.path()), both[0]);
        fs::set_permissions(folder.path().join(read_only), fs::Permissions::from_mode(0o777))
            .unwrap();
    }
    // A file may grow to 512 bytes, so the journal fits and a behavior does not.
    let folder = shared("sandtable.ron");
    let inner = child(TEST, folder.path(), "too large");
    let mut cramped = Command::new("sh");
    cramped.args(["-c", r#"trap "" XFSZ; ulimit -f 1; exec "$@""#, "sh"]).arg(inner.get_program());
    cramped
        .args(inner.get_args())
        .current_dir(folder.path())
        .env("SANDTABLE_TEST_TASK", "too large");
    assert_passes(&mut cramped);
    assert_eq!(files_in(folder.path()), both[0]);
}

#[test]
fn unsaved_work_is_offered_once_its_process_is_dead_and_not_before() {
    if let Some(shelf) = task() {
        let mut recovery = Recovery::new(Path::new(&shelf));
        recovery.keep(&edited(Path::new("."))).unwrap();
        wait_to_be_killed();
    }
    let ((folder, _), shelf, [old, new]) =
        (guards_on_disk(), TempDir::new().unwrap(), old_and_new());
    let test = "unsaved_work_is_offered_once_its_process_is_dead_and_not_before";
    let mut command = child(test, folder.path(), shelf.path().to_str().unwrap());
    assert!(kill_when_ready(&mut command, || assert!(
        AbandonedCopy::all_on(shelf.path()).is_empty()
    )));
    assert_eq!(files_in(folder.path()), old);

    let abandoned = AbandonedCopy::all_on(shelf.path()).pop().unwrap();
    assert!(AbandonedCopy::all_on(shelf.path()).is_empty());
    let mut session = abandoned.recover(rules).unwrap();
    assert_eq!((texts(session.project()), session.is_dirty()), (new.clone(), true));
    session.save().unwrap();
    assert_eq!(files_in(folder.path()), new);
    abandoned.discard();
    assert_eq!(fs::read_dir(shelf.path()).unwrap().count(), 0);
}

#[test]
fn a_save_outlasts_a_file_that_is_briefly_in_use_and_otherwise_says_what_holds_it() {
    let both = old_and_new();
    for (mut refusals, is_saved) in [(3, true), (9, false)] {
        let (folder, _) = guards_on_disk();
        let hook = &mut |operation, path: &Path| {
            let is_held =
                operation == Operation::Rename && path.ends_with("Hail.ron") && refusals > 0;
            refusals -= i32::from(is_held);
            if is_held { Err(io::ErrorKind::ResourceBusy.into()) } else { Ok(()) }
        };
        let error = edited(folder.path()).save_under(None, hook).err().map(|it| it.to_string());
        assert_eq!(error.map(|it| it.contains("sync client")), (!is_saved).then_some(true));
        assert_eq!(assert_whole(folder.path(), &both), is_saved);
    }
}

#[cfg(windows)]
#[test]
fn a_save_waits_for_a_program_that_has_a_file_open() {
    use std::os::windows::fs::OpenOptionsExt;
    let (folder, _) = guards_on_disk();
    let mut session = edited(folder.path());
    let (path, _) = session.saved().behavior("Greet").unwrap();
    // Others may only read it.
    let held =
        fs::OpenOptions::new().read(true).share_mode(1).open(folder.path().join(path)).unwrap();
    assert!(session.save().unwrap_err().to_string().contains("sync client"));
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(300));
        drop(held);
    });
    session.save().unwrap();
    assert!(assert_whole(folder.path(), &old_and_new()));
}

#[test]
fn no_edit_makes_a_file_that_windows_cannot_have() {
    let (_folder, mut session) = guards_on_disk();
    for path in [
        "behaviors/CON.ron",
        "behaviors/nul.old.ron",
        "behaviors/Aux/a.ron",
        "behaviors/a./b.ron",
        "behaviors/COM².ron",
    ] {
        let edit = Edit::SetGlobals { path: path.into(), globals: Default::default() };
        assert!(session.apply(edit).unwrap_err().cause.contains("Windows"), "{path}");
    }
}
