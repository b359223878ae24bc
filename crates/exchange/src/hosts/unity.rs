//! A package for Unity's package manager: the C# runtime, a component that ticks, and a sample.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToKebabCase;
use sandtable_runtime::code::key_of;

use super::{Catalog, csharp};
use crate::{Files, Source};

const SAMPLE: &str = "Samples~/Starter";

/// It has no traces, since it has no program that would replay them.
pub(crate) fn package(source: Source) -> Files {
    let mut files = super::export(Source { record: &BTreeMap::new, ..source }, files);
    // Unity passes over a file of a package from git or a registry that has no `.meta`.
    let assets = files.made.keys().filter(|path| !path.starts_with(SAMPLE));
    let with_folders: BTreeSet<&str> = assets
        .flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]).chain([&**path]))
        .collect();
    let metas: Vec<_> = with_folders
        .into_iter()
        .map(|path| (format!("{path}.meta"), meta(source.name, path)))
        .collect();
    files.made.extend(metas);
    files
}

/// The identifier follows from the path, so that a scene's references outlive the next export.
fn meta(package: Option<&str>, path: &str) -> String {
    let words = [0, 1, 2, 3].map(|nth| {
        format!("{:08x}", key_of(&format!("{nth} {} {path}", package.unwrap_or_default())))
    });
    format!("fileFormatVersion: 2\nguid: {}\n", &words.concat()[..32])
}

fn files(catalog: &Catalog) -> Files {
    let manifest = serde_json::json!({
        "name": format!("com.sandtable.{}", catalog.name_in(str::to_kebab_case, "", "behaviors")),
        "version": env!("CARGO_PKG_VERSION"),
        "displayName": format!("Behaviors of {}", catalog.project_name),
        "description": "Behaviors that were drawn in Sandtable, with the runtime that ticks them.",
        "unity": "2021.3",
        "samples": [{"displayName": "Starter", "description": "A component with a method for each action and predicate.", "path": SAMPLE}],
    });
    let templates = [
        ("README.md", include_str!("../../templates/unity/README.md")),
        ("Behaviors/Catalog.cs", include_str!("../../templates/csharp/Behaviors/Catalog.cs.in")),
        ("Behaviors/Behaviors.asmdef", include_str!("../../templates/unity/Behaviors.asmdef.in")),
        ("Sandtable/Sandtable.asmdef", include_str!("../../templates/unity/Sandtable.asmdef")),
        ("Sandtable/SandtableRunner.cs", include_str!("../../templates/unity/SandtableRunner.cs")),
        ("Samples~/Starter/MyGame.cs", include_str!("../../templates/csharp/Host/MyGame.cs.in")),
        ("Samples~/Starter/MyRunner.cs", include_str!("../../templates/unity/MyRunner.cs.in")),
    ];
    let sources =
        csharp::runtime_under("Sandtable").into_iter().chain(csharp::filled(catalog, &templates));
    Files::of(sources.chain([("package.json".to_owned(), format!("{manifest:#}\n"))]).collect())
}
