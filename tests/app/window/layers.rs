//! The imports of `src/ui` run one way, and no panel imports another.

use std::fs;
use std::path::{Path, PathBuf};

/// Each layer may import only itself and those after it.
const LAYERS: [&str; 5] = ["shell", "panels", "shared", "widgets", "theme"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The paths in a module's source that it may not use. `module` is its own path below `ui`.
fn forbidden<'a>(module: &[&str], source: &'a str) -> Vec<&'a str> {
    let rank = |path: &[&str]| LAYERS.iter().position(|layer| path.first() == Some(layer));
    let own_rank = rank(module).expect("every module is in a layer");
    let is_forbidden = |path: &&str| {
        let names: Vec<&str> = path.split("::").collect();
        let ups = names.iter().take_while(|name| **name == "super").count();
        let target = match names[..] {
            ["crate", "ui", ref rest @ ..] => rest.to_vec(),
            ["super", _, ..] => [&module[..module.len() - ups], &names[ups..]].concat(),
            _ => return false,
        };
        let leaves_its_panel = matches!(module, ["panels", own, ..] if target[0] == "panels" && target.get(1) != Some(own));
        // Braces right after `ui` have no rank, as they would hide the layer.
        rank(&target).is_none_or(|rank| rank < own_rank) || leaves_its_panel
    };
    let words = source.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    words.filter(is_forbidden).collect()
}

#[test]
fn imports_run_from_the_shell_down_to_the_theme() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ui");
    let mut found = Vec::new();
    for file in sources(&root) {
        let stem = file.strip_prefix(&root).unwrap().with_extension("");
        let module: Vec<&str> = stem.iter().map(|name| name.to_str().unwrap()).collect();
        let source = fs::read_to_string(&file).unwrap();
        let paths = forbidden(&module, &source);
        found.extend(paths.iter().map(|path| format!("{} uses {path}", stem.display())));
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn an_import_that_runs_up_or_to_another_panel_is_found() {
    let source = "use super::camera; use super::super::library; use crate::ui::widgets::{Row};
        use crate::ui::panels::search::Search; use crate::ui::shell::App; use crate::ui::{App};";
    assert_eq!(
        forbidden(&["panels", "chart", "canvas"], source),
        [
            "super::super::library",
            "crate::ui::panels::search::Search",
            "crate::ui::shell::App",
            "crate::ui::"
        ]
    );
}
