//! A project's folder.

use std::fs;

use sandtable_model::{Manifest, Project};

use crate::GUARD;

#[test]
fn files_are_found_by_folder_and_an_unreadable_one_spoils_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    Project::new(Manifest::new("Test")).write_new(folder).unwrap();
    for (path, text) in [
        ("behaviors/a/Guard.RON", GUARD),
        ("assets/bad.ron", "?"),
        ("behaviors/.#lock.ron", "?"),
        ("other/x.ron", "?"),
    ] {
        let full = folder.join(path);
        fs::create_dir_all(full.parent().unwrap()).unwrap();
        fs::write(full, text).unwrap();
    }
    let project = Project::read(folder).unwrap();
    let found: Vec<_> =
        project.files().map(|(path, file)| (path, file.problem().is_none())).collect();
    assert_eq!(
        found,
        [("assets/bad.ron", false), ("behaviors/a/Guard.RON", true), ("sandtable.ron", true)]
    );
    assert_eq!(project.write_new(folder).unwrap_err().cause, "is not empty");

    fs::write(folder.join("sandtable.ron"), "Project(novelty: 1, format: 3)").unwrap();
    assert_eq!(Project::read(folder).unwrap_err().remedy, "Open it with a newer Sandtable.");
}

#[test]
fn a_new_path_is_safe_on_any_file_system() {
    let project = Project::from_files([("behaviors/Guard.ron", GUARD.as_bytes())]);
    for (name, path) in
        [("guard", "guard-2"), ("../x", "___x"), ("nul", "nul_"), ("", "_"), ("守卫", "守卫")]
    {
        assert_eq!(project.free_path(&["behaviors"], name), format!("behaviors/{path}.ron"));
    }
}
