//! The imports of `src/ui` run one way: down its layers, never to another panel, and never in a circle.

use std::fs;
use std::path::{Path, PathBuf};

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

/// Each layer may import only itself and those after it.
const LAYERS: [&str; 5] = ["shell", "panels", "shared", "widgets", "theme"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// Each module's path below `ui`, as in `panels/chart`, and its source.
fn modules() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ui");
    let read = |file: PathBuf| {
        let stem = file.strip_prefix(&root).unwrap().with_extension("");
        (stem.to_str().unwrap().replace('\\', "/"), fs::read_to_string(&file).unwrap())
    };
    sources(&root).into_iter().map(read).collect()
}

/// The paths below `ui` that a module's source names, with each name in braces taken by itself.
fn imports<'a>(module: &[&'a str], source: &'a str) -> Vec<Vec<&'a str>> {
    let is_outside_a_path = |c: char| !c.is_alphanumeric() && c != '_' && c != ':';
    let (mut found, mut rest) = (Vec::new(), source);
    for word in source.split(is_outside_a_path).filter(|word| word.contains("::")) {
        rest = rest.split_once(word).unwrap().1;
        let names: Vec<&str> = word.trim_end_matches("::").split("::").collect();
        let ups = names.iter().take_while(|name| **name == "super").count();
        let path = match names[..] {
            ["crate", "ui", ref below @ ..] => below.to_vec(),
            ["super", ..] => [&module[..module.len() - ups], &names[ups..]].concat(),
            _ => continue,
        };
        let braced = rest.strip_prefix('{').map_or("self", |it| it.split('}').next().unwrap());
        for item in braced.split(',').filter_map(|item| item.split_whitespace().next()) {
            let inner = item.split("::").filter(|name| *name != "self");
            found.push(path.iter().copied().chain(inner).collect());
        }
    }
    found
}

/// The imports of a module that run up the layers, or to another panel.
fn forbidden(module: &str, source: &str) -> Vec<String> {
    let module: Vec<&str> = module.split('/').collect();
    let rank = |path: &[&str]| LAYERS.iter().position(|layer| path.first() == Some(layer));
    let own_rank = rank(&module).expect("every module is in a layer");
    let is_forbidden = |target: &&Vec<&str>| match (&module[..], &target[..]) {
        (["panels", own, ..], ["panels", other @ ..]) => other.first() != Some(own),
        _ => rank(target).is_none_or(|rank| rank < own_rank),
    };
    imports(&module, source).iter().filter(is_forbidden).map(|path| path.join("::")).collect()
}

/// Each set of sibling modules that import one another. A module's imports count for its parents too.
fn circles(modules: &[(String, String)]) -> Vec<Vec<String>> {
    let mut edges = Vec::new();
    for (module, source) in modules {
        let from: Vec<&str> = module.split('/').collect();
        for to in imports(&from, source) {
            if let Some(depth) = from.iter().zip(&to).position(|(a, b)| a != b) {
                edges.push((from[..=depth].join("/"), to[..=depth].join("/")));
            }
        }
    }
    let graph: DiGraphMap<&String, ()> = edges.iter().map(|(from, to)| (from, to)).collect();
    let circles = tarjan_scc(&graph).into_iter().filter(|members| members.len() > 1);
    circles.map(|members| members.into_iter().cloned().collect()).collect()
}

#[test]
fn imports_run_from_the_shell_down_to_the_theme() {
    for (module, source) in modules() {
        assert_eq!(forbidden(&module, &source), [""; 0], "in {module}");
    }
}

#[test]
fn no_modules_import_one_another_in_a_circle() {
    let circles = circles(&modules());
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn an_import_that_runs_up_or_to_another_panel_is_found() {
    let source = "use super::camera; use super::super::library; use crate::ui::widgets::{Row};
        use crate::ui::panels::search::Search; use crate::ui::shell::App; use crate::ui::{App};";
    assert_eq!(
        forbidden("panels/chart/canvas", source),
        ["panels::library", "panels::search::Search", "shell::App", "App"]
    );
}

#[test]
fn a_circle_is_found_through_braces_and_inner_modules() {
    let modules = [
        ("shared/a", "use super::{b, d};"),
        ("shared/b/inner", "use super::Own; use crate::ui::shared::c::{self, Thing};"),
        ("shared/c", "fn call() { super::a::run() }"),
        ("shared/d", "use crate::ui::widgets;"),
    ];
    let mut found = circles(&modules.map(|(path, source)| (path.into(), source.into())));
    found.iter_mut().for_each(|members| members.sort());
    assert_eq!(found, [["shared/a", "shared/b", "shared/c"]]);
}
