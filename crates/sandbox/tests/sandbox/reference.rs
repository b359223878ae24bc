//! The catalog against the code, and the reference page that is made from it.

use std::fmt::Write;

use sandtable_model::scenario::{Grenade, Posture, Sound, Weapon};
use sandtable_model::{Choices, Parameter};
use sandtable_site::Numbers;

use crate::*;

/// Each with its parameters, its folder, its help, and what it gives.
fn functions() -> Vec<(&'static str, &'static [Parameter], &'static str, &'static str, &'static str)>
{
    let catalog = rules().catalog;
    let actions = catalog.actions.iter().map(|it| {
        (
            &*it.name,
            &*it.parameters,
            &*it.folder,
            &*it.help,
            if it.lasting { "lasting" } else { "" },
        )
    });
    actions
        .chain(
            catalog
                .predicates
                .iter()
                .map(|it| (&*it.name, &*it.parameters, &*it.folder, &*it.help, &*it.returns)),
        )
        .collect()
}

#[test]
fn every_entry_of_the_catalog_is_implemented() {
    let argument = |parameter: &Parameter| match parameter.type_name.as_str() {
        "vector" => "Vector(18, 2)",
        "agent" => "b",
        "text" => "'x'",
        "bool" => "true",
        "list<vector>" => "[]",
        "Door" => "NearestDoor()",
        "Grenade" => "NearestGrenade()",
        name => {
            rules().catalog.enums.iter().find(|it| it.name == name).map_or("1", |it| &it.values[1])
        }
    };
    let map = format!(
        r#"{}, markers: [(name: "x", at: (1, 1))], patrols: [(name: "x", points: [])], rooms: [(name: "x", at: (22, 2))],
            items: [(name: "x", at: (16, 2))], devices: [(name: "x", at: (16, 0))]"#,
        hut("Brick", "Shut")
    );
    for (name, parameters, ..) in functions() {
        let arguments: Vec<&str> = parameters.iter().map(argument).collect();
        // Following lasts until something ends it.
        let end = if name == "FollowAgent" { "(After(1)) -> " } else { "" };
        let story = stage("(16, 1)", "(19, 3)")
            .on(&map)
            .play(&format!("[{name}({})] -> {end}[Say('on')]", arguments.join(", ")));
        assert!(story.ends_with("a says on"), "{name}: {story}");
    }
}

#[test]
fn the_catalogs_enums_are_in_the_order_of_the_files() {
    for (name, values) in [
        ("Posture", Posture::NAMES),
        ("Sound", Sound::NAMES),
        ("Weapon", Weapon::NAMES),
        ("GrenadeKind", Grenade::NAMES),
    ] {
        assert_eq!(rules().catalog.enums.iter().find(|it| it.name == name).unwrap().values, values);
    }
    assert!(Numbers::TABLE.iter().all(|it| it.range.contains(&it.default)));
}

fn page() -> Result<String, std::fmt::Error> {
    let (catalog, mut page) = (rules().catalog, String::new());
    writeln!(
        page,
        "<!-- Made from the sandbox's catalog and numbers by: UPDATE_DOCS=1 cargo test -p sandtable-sandbox reference -->\n"
    )?;
    writeln!(
        page,
        "# The sandbox's reference\n\n[sandbox.md](sandbox.md) explains the rules.\n\n## Actions and senses"
    )?;
    let mut folders: Vec<&str> = Vec::new();
    functions().iter().for_each(|it| folders.extend((!folders.contains(&it.2)).then_some(it.2)));
    for folder in folders {
        writeln!(
            page,
            "\n### {folder}\n\n| Function | Lasts or gives | What it does |\n|---|---|---|"
        )?;
        for (name, parameters, _, help, gives) in
            functions().into_iter().filter(|it| it.2 == folder)
        {
            let parameter = |it: &Parameter| {
                format!(
                    "{}: {}{}{}",
                    it.name,
                    it.type_name,
                    if it.default.is_empty() { "" } else { " = " },
                    it.default
                )
            };
            writeln!(
                page,
                "| `{name}({})` | {gives} | {help} |",
                parameters.iter().map(parameter).collect::<Vec<_>>().join(", ")
            )?;
        }
    }
    writeln!(page, "\n## Types\n\n| Type | Values | Is |\n|---|---|---|")?;
    for it in &catalog.enums {
        writeln!(page, "| `{}` | `{}` | {} |", it.name, it.values.join("`, `"), it.help)?;
    }
    for it in &catalog.handles {
        writeln!(page, "| `{}` | | {} |", it.name, it.help)?;
    }
    writeln!(page, "\n## Attributes\n\n| Attribute | At first | Is |\n|---|---|---|")?;
    for it in &catalog.attributes {
        writeln!(page, "| `{}` | {} | {} |", it.name, it.default, it.help)?;
    }
    writeln!(page, "\n## Numbers")?;
    for group in Numbers::TABLE.chunk_by(|a, b| a.group == b.group) {
        writeln!(
            page,
            "\n### {}\n\n| Name | Usually | Range | Is |\n|---|---|---|---|",
            group[0].group
        )?;
        for it in group {
            writeln!(
                page,
                "| `{}` | {} | {} to {} | {} |",
                it.name,
                it.default,
                it.range.start(),
                it.range.end(),
                it.help
            )?;
        }
    }
    Ok(page)
}

#[test]
fn the_reference_page_is_what_the_catalog_and_the_numbers_say() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/sandbox-reference.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, page().unwrap()).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(
        stored == page().unwrap(),
        "it is out of date; its first line says how to make it again"
    );
}
