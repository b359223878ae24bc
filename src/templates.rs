//! The projects that are inside the binary.

use std::path::Path;

use include_dir::{Dir, include_dir};
use sandtable_model::{File, MANIFEST_PATH, Manifest, Project};

static BEHAVIORS: Dir = include_dir!("$CARGO_MANIFEST_DIR/behaviors");
static POPULATIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/populations");
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
static SHOP: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/shop");
static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/templates/starter");
static OWN_STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/templates/own_game");
static MUSEUM: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/museum");

/// The project at the root of the repository.
pub fn sample() -> Project {
    let mut project =
        Project::from_files([(MANIFEST_PATH, include_bytes!("../sandtable.ron").as_slice())]);
    add(&mut project, "behaviors/", &BEHAVIORS);
    add(&mut project, "populations/", &POPULATIONS);
    add(&mut project, "assets/", &ASSETS);
    project
}

/// The sample of a game that is not the sandbox.
pub fn shop() -> Project {
    read(&SHOP)
}

/// What a first launch opens, and the guided tour works on.
pub fn museum() -> Project {
    read(&MUSEUM)
}

/// A project for the sandbox, with one agent and one small behavior.
pub fn starter(name: &str) -> Project {
    named(&STARTER, name)
}

/// A first project for the author's own game: a small catalog with its stand-ins, and no sandbox.
pub fn own_starter(name: &str) -> Project {
    named(&OWN_STARTER, name)
}

/// A project for the sandbox, with nothing in it.
pub fn empty(name: &str) -> Project {
    let mut project = Project::default();
    project.replace(MANIFEST_PATH, starter(name).file(MANIFEST_PATH).cloned());
    project
}

fn read(folder: &Dir) -> Project {
    let mut project = Project::default();
    add(&mut project, "", folder);
    project
}

fn named(folder: &Dir, name: &str) -> Project {
    let mut project = read(folder);
    if let Some(manifest) = project.manifest() {
        project.set(MANIFEST_PATH, Manifest { name: name.to_owned(), ..manifest.clone() });
    }
    project
}

/// A project's name, taken from its folder's.
pub fn name_for(folder: &Path) -> String {
    let whole = std::path::absolute(folder).unwrap_or_default();
    whole
        .file_name()
        .map_or_else(|| "Untitled".to_owned(), |name| name.to_string_lossy().into_owned())
}

fn add(project: &mut Project, prefix: &str, folder: &Dir) {
    for file in folder.files().filter(|file| {
        file.path().extension().is_some_and(|extension| extension == "ron" || extension == "csv")
    }) {
        let path = format!("{prefix}{}", file.path().to_string_lossy());
        project.replace(&path, Some(File::read(&path, file.contents())));
    }
    folder.dirs().for_each(|inner| add(project, prefix, inner));
}
