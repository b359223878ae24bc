//! The `godot` export, in the real Godot. `runtimes/godot/check` runs these, and `.ci/run` does not.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use sandtable_exchange::Format;
use sandtable_model::Project;
use sandtable_runtime::FlightRecording;

use crate::corpus::CORPUS;
use crate::exports::{
    self, PROJECTS, attempt, built_runtime, copy_files, repository, run, scratch,
};
use crate::live;

static RUNTIME: LazyLock<PathBuf> = LazyLock::new(|| built_runtime(Format::Godot));

fn godot(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(std::env::var_os("GODOT").expect("GODOT names Godot's program"));
    command
        .current_dir(folder)
        .args(arguments.split(' '))
        .env("XDG_DATA_HOME", folder.join(".data"));
    command
}

/// What it prints. Godot goes on after an error in a script, so it must tell of none.
#[track_caller]
fn without_errors(command: &mut Command) -> String {
    let output = attempt(command);
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && !errors.contains("ERROR") && !errors.contains("WARNING"),
        "{errors}"
    );
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn imported(folder: PathBuf) -> PathBuf {
    copy_files(&RUNTIME, &folder.join("addons/sandtable/bin"));
    // A headless Godot crashes at the end of an import in which it has first met an extension.
    fs::create_dir_all(folder.join(".godot")).unwrap();
    fs::write(
        folder.join(".godot/extension_list.cfg"),
        "res://addons/sandtable/sandtable.gdextension\n",
    )
    .unwrap();
    without_errors(&mut godot(&folder, "--headless --import"));
    folder
}

fn museum(name: &str) -> (Project, PathBuf) {
    let (project, folder) =
        (Project::read(&repository().join("examples/museum")).unwrap(), scratch(name));
    exports::export(&project, Format::Godot, &folder);
    copy_files(&repository().join("examples/hosts/godot"), &folder);
    copy_files(&repository().join("runtimes/godot/tests"), &folder.join("tests"));
    (project, imported(folder))
}

#[test]
#[ignore = "needs Godot"]
fn each_export_loads_and_the_corpus_matches() {
    for (name, project) in PROJECTS {
        let folder = scratch(&format!("godot {name}"));
        exports::export(&project(), Format::Godot, &folder);
        let folder = &imported(folder);
        without_errors(&mut godot(folder, "--headless --check-only --script behaviors/catalog.gd"));
        if name == "bare" {
            let printed = run(godot(folder, "--headless --script addons/sandtable/replay.gd --")
                .args(&CORPUS.folders));
            assert!(printed.ends_with(&CORPUS.verdict()), "{printed}");
        }
    }
}

#[test]
#[ignore = "needs Godot"]
fn a_game_talks_to_its_agents_and_attaches() {
    let folder = &imported(live::export(Format::Godot, "game.gd", "game.gd"));
    live::assert_talks(&mut godot(folder, "--headless --script game.gd --"));
    live::assert_attaches(&mut godot(folder, "--headless --script game.gd --"));
    fs::copy(live::source("catalog.gd"), folder.join("offered.gd")).unwrap();
    without_errors(&mut godot(
        folder,
        "--headless --script addons/sandtable/write_catalog.gd -- res://offered.gd",
    ));
    live::assert_wrote_its_catalog(folder);
}

#[test]
#[ignore = "needs Godot"]
fn the_museums_guards_catch_the_thief_by_godots_navigation_and_ray_casts() {
    let (_, folder) = &museum("godot museum");
    let printed =
        without_errors(&mut godot(folder, "--headless --fixed-fps 60 --script tests/museum.gd"));
    let nights: Vec<&str> = printed.lines().filter(|it| it.starts_with("night")).collect();
    assert_eq!(nights.len(), 5, "{printed}");
    for words in
        ["through walls 0; led out true", "Investigate", "Chase", "the signal", "EscortOut"]
    {
        assert!(nights.iter().all(|night| night.contains(words)), "{words} in {printed}");
    }
    let rest = "sight: across the hall true, through a wall false\ntold: Ann answers true, Ben Patrol\n\
        slowed: Ben is behind the jewel true\nrestored: losses 0, calmness 0.25\nreloaded: losses 0\nplayed: inside true, behaviors 0\n";
    assert!(printed.ends_with(rest), "{printed}");
    assert!(
        FlightRecording::read(&fs::read(folder.join("museum.sandflight")).unwrap(), usize::MAX)
            .unwrap()
            .is_whole
    );
}

#[test]
#[ignore = "needs Godot and a display"]
fn an_edit_arrives_in_the_rendered_museum() {
    let (mut project, folder) = museum("godot rendered");
    let mut game = live::Attached::start(&mut godot(
        &folder,
        "--audio-driver Dummy --resolution 320x240 --script tests/speech.gd",
    ));
    game.begin(&project);
    let (path, behavior) =
        project.behavior("Investigate").map(|(path, it)| (path.to_owned(), it.clone())).unwrap();
    let mut edited = behavior;
    *edited.variants[0].elements[0].text_mut(0).unwrap().1 = r#"Say("Who goes there?")"#.to_owned();
    project.set(&path, edited);
    game.push(&project);
    game.hears("Ben says: Who goes there?", 1);
}
