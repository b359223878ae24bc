//! `charts.json`, which lets a game's flight recording open without the project.

use std::collections::BTreeMap;

use sandtable_model::Project;

use crate::source::is_exported;

pub const FLIGHT_EXTENSION: &str = "sandflight";

/// The text of each file that the library is made from, by its path.
pub fn text(project: &Project) -> String {
    let shareable = project.shareable(|_| false);
    let files = shareable.files().filter(|(_, file)| file.document().is_some_and(is_exported));
    let texts: BTreeMap<_, _> = files.map(|(path, file)| (path, file.text())).collect();
    serde_json::to_string_pretty(&texts).expect("it is plain data") + "\n"
}

/// The project that such a text holds, if it is one.
pub fn project(text: &str) -> Option<Project> {
    let texts: BTreeMap<String, String> =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    let inside = texts.iter().filter(|(path, _)| sandtable_model::is_inside_a_project(path));
    let mut project =
        Project::from_files(inside.map(|(path, text)| (path.as_str(), text.as_bytes())));
    let manifest = project.manifest()?.clone();
    project.set(
        sandtable_model::MANIFEST_PATH,
        sandtable_model::Manifest {
            first_scenario: String::new(),
            objectives: Vec::new(),
            ..manifest
        },
    );
    Some(project)
}
