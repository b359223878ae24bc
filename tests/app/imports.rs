//! Imports run one way: never in a circle in any crate, and down the layers in the window.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

/// Each layer of `src/ui` may import only itself and those after it.
const LAYERS: [&str; 5] = ["shell", "panels", "shared", "widgets", "theme"];

/// The source of each module of a crate, by its path, as in `ui/panels/chart`. The root's path is empty.
type Modules = BTreeMap<String, String>;

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    paths_in(folder).flat_map(|it| if it.is_dir() { sources(&it) } else { vec![it] }).collect()
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// A package's modules, without their comments and their unit tests.
fn modules(package: &Path) -> Modules {
    let folder = package.join("src");
    let read = |file: PathBuf| {
        let stem = file.strip_prefix(&folder).unwrap().with_extension("");
        let path = stem.to_str().unwrap().replace('\\', "/");
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        (if path == "lib" { String::new() } else { path }, code.join("\n"))
    };
    let is_rust = |file: &PathBuf| file.extension().is_some_and(|it| it == "rs");
    sources(&folder).into_iter().filter(is_rust).map(read).collect()
}

fn steps(module: &str) -> Vec<&str> {
    module.split_terminator('/').collect()
}

/// The paths within its crate that a module names, with each name in braces taken by itself.
fn named_paths<'a>(modules: &'a Modules, module: &'a str) -> Vec<Vec<&'a str>> {
    let is_outside_a_path = |c: char| !c.is_alphanumeric() && c != '_' && c != ':';
    let (own, source) = (steps(module), modules[module].as_str());
    let (mut found, mut rest) = (Vec::new(), source);
    for word in source.split(is_outside_a_path).filter(|word| word.contains("::")) {
        rest = rest.split_once(word).unwrap().1;
        let names: Vec<&str> = word.trim_end_matches("::").split("::").collect();
        let ups = names.iter().take_while(|name| **name == "super").count();
        let path = match names[0] {
            "crate" => names[1..].to_vec(),
            "super" => [&own[..own.len().saturating_sub(ups)], &names[ups..]].concat(),
            child if modules.contains_key(&[&own[..], &[child]].concat().join("/")) => {
                [&own[..], &names].concat()
            }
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

/// The modules that each module imports. A name that is exported again counts for the module that it comes from.
fn imports(modules: &Modules) -> BTreeMap<&str, Vec<Vec<&str>>> {
    let named: BTreeMap<&str, _> =
        modules.keys().map(|module| (module.as_str(), named_paths(modules, module))).collect();
    fn home<'a>(named: &BTreeMap<&str, Vec<Vec<&'a str>>>, path: &[&'a str]) -> Vec<&'a str> {
        let is_a_module = |length: &usize| named.contains_key(&*path[..*length].join("/"));
        let (module, items) = path.split_at((0..=path.len()).rfind(is_a_module).unwrap_or(0));
        let mut passed_on = named.get(&*module.join("/")).into_iter().flatten();
        let is_inner = |it: &&Vec<&str>| it.starts_with(module) && it.len() > module.len() + 1;
        match passed_on.find(|it| is_inner(it) && it.last() == items.first()) {
            Some(origin) => home(named, origin),
            None => module.to_vec(),
        }
    }
    let homes = |paths: &[Vec<_>]| paths.iter().map(|path| home(&named, path)).collect();
    named.iter().map(|(module, paths)| (*module, homes(paths))).collect()
}

/// The window's imports that run up the layers, or to another panel.
fn forbidden(modules: &Modules) -> Vec<String> {
    let rank = |path: &[&str]| LAYERS.iter().position(|layer| path.first() == Some(layer));
    let is_forbidden = |from: &[&str], to: &[&str]| match (from, to) {
        (["ui", "panels", own, ..], ["ui", "panels", other @ ..]) => other.first() != Some(own),
        (["ui", from @ ..], ["ui", to @ ..]) if !from.is_empty() => {
            rank(to) < Some(rank(from).expect("every module is in a layer"))
        }
        _ => false,
    };
    let mut found = Vec::new();
    for (module, targets) in imports(modules) {
        let wrong = targets.iter().filter(|target| is_forbidden(&steps(module), target));
        found.extend(wrong.map(|target| format!("{module} imports {}", target.join("/"))));
    }
    found
}

/// Each set of sibling modules that import one another. A module's imports count for its parents too.
fn circles(modules: &Modules) -> Vec<Vec<String>> {
    let mut edges = Vec::new();
    for (module, targets) in imports(modules) {
        let from = steps(module);
        for to in targets {
            if let Some(depth) = from.iter().zip(&to).position(|(a, b)| a != b) {
                edges.push((from[..=depth].join("/"), to[..=depth].join("/")));
            }
        }
    }
    let graph: DiGraphMap<&String, ()> = edges.iter().map(|(from, to)| (from, to)).collect();
    let circles = tarjan_scc(&graph).into_iter().filter(|members| members.len() > 1);
    circles.map(|members| members.into_iter().cloned().collect()).collect()
}

fn written(modules: &[(&str, &str)]) -> Modules {
    modules.iter().map(|(path, source)| (path.to_string(), source.to_string())).collect()
}

#[test]
fn imports_run_from_the_shell_down_to_the_theme() {
    assert_eq!(forbidden(&modules(root())), [""; 0]);
}

#[test]
fn no_modules_of_any_crate_import_one_another_in_a_circle() {
    for package in paths_in(&root().join("crates"))
        .filter(|it| it.join("src").is_dir())
        .chain([root().to_owned()])
    {
        let circles = circles(&modules(&package));
        assert!(circles.is_empty(), "in {package:?}: {circles:#?}");
    }
}

#[test]
fn only_the_sandboxs_own_panels_name_it() {
    let mut modules = modules(root());
    modules.retain(|_, source| source.contains("sandtable_sandbox"));
    modules.retain(|path, _| !path.starts_with("ui/panels/sandbox"));
    assert_eq!(Vec::from_iter(modules.keys()), ["after_action/views", "ui/panels/senses"]);
}

#[test]
fn an_import_that_runs_up_or_to_another_panel_is_found() {
    let source = "use super::camera; use super::super::library; use crate::ui::widgets::{Row};
        use crate::ui::{App};";
    let modules = written(&[
        ("ui", "pub use shell::App;"),
        ("ui/shell", ""),
        ("ui/widgets", ""),
        ("ui/panels/library", ""),
        ("ui/panels/chart/camera", ""),
        ("ui/panels/chart/canvas", source),
    ]);
    let expected = ["ui/panels/library", "ui/shell"];
    assert_eq!(
        forbidden(&modules),
        expected.map(|it| format!("ui/panels/chart/canvas imports {it}"))
    );
}

#[test]
fn a_circle_is_found_through_braces_inner_modules_and_names_that_are_exported_again() {
    let mut found = circles(&written(&[
        ("", "pub use c::Thing;"),
        ("a", "use super::{b, d};"),
        ("b", ""),
        ("b/inner", "use super::Own; use crate::Thing;"),
        ("c", "fn call() { super::a::run() }"),
        ("d", "use crate::e::{self, Other};"),
        ("e", ""),
    ]));
    found.iter_mut().for_each(|members| members.sort());
    assert_eq!(found, [["a", "b", "c"]]);
}
