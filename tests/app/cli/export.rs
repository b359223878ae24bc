//! `export`.

use std::collections::BTreeSet;

use super::{Desk, assert_says};

#[test]
fn the_samples_book_needs_nothing_else_and_each_of_its_links_leads_somewhere() {
    let desk = Desk::with_sample();
    assert_eq!(desk.expect(0, "export p --to html --out book").out, "Exported 1 file to book.\n");
    let page = desk.read("book/index.html");
    let values = |start| page.split(start).skip(1).map(|it| it.split('"').next().unwrap());
    let ids: BTreeSet<String> = values(" id=\"").map(|it| format!("#{it}")).collect();
    assert_eq!(ids.len(), values(" id=\"").count());
    assert_eq!(values(" href=\"").filter(|it| !ids.contains(*it)).collect::<Vec<_>>(), [""; 0]);
    assert!(
        ["#call-EngageEnemy", "#case-CounterSniper", "#call-MoveTo"]
            .iter()
            .all(|it| ids.contains(*it))
    );
    assert!(!page.contains("src=") && !page.contains("<script"));
}

#[test]
fn a_one_file_export_replaces_an_earlier_one_and_nothing_else() {
    let desk = Desk::new();
    desk.expect(0, "new p --own-game");
    let refused = desk.expect(1, "export p --to sbj --out it.sbj").err;
    assert_says(&refused, &["Main.ron:8", "Work()", "no lasting actions"]);
    let catalog = desk.read("p/behaviors/catalog.ron");
    desk.write("p/behaviors/catalog.ron", &catalog.replace("lasting: true, ", ""));
    std::fs::remove_file(desk.0.path().join("p/assets/stand-ins.ron")).unwrap();
    for format in ["json", "sbj"] {
        let line = format!("export p --to {format} --out it.{format}");
        desk.expect(0, &line);
        desk.expect(0, &line);
        desk.write(&format!("it.{format}"), "<project>mine</project>");
        assert_says(&desk.expect(1, &line).err, &["is in the way"]);
        assert_eq!(desk.read(&format!("it.{format}")), "<project>mine</project>");
    }
}

#[test]
fn a_change_of_the_catalog_never_gives_a_method_another_meaning_in_silence() {
    let desk = Desk::with_starter();
    let export = |actions: &str| {
        desk.write("p/behaviors/catalog.ron", &format!("Catalog(actions: [{actions}])"));
        desk.expect(0, "export p --to python --out x").out
    };
    let give = |first, second| {
        format!(
            r#"(name: "a b", parameters: [(name: "{first}", type: "int"), (name: "{second}", type: "int")])"#
        )
    };
    export(&give("price", "count"));
    assert_says(&desk.read("x/catalog.py"), &["def a_b(self", "a b(price: int, count: int)"]);
    assert!(!export(&give("cost", "count")).contains("places"));
    assert_says(&export(&give("count", "cost")), &["`a b` have changed places", "(count, cost)"]);

    let methods = || {
        desk.read("x/catalog.py")
            .lines()
            .filter(|it| it.contains("def a_b"))
            .map(str::to_owned)
            .collect::<BTreeSet<_>>()
    };
    export(&format!(r#"(name: "a_b"), {}"#, give("count", "cost")));
    let two = methods();
    assert!(two.len() == 2 && !desk.read("x/catalog.py").contains("def a_b("));
    export(&format!(r#"(name: "A b"), (name: "a_b"), {}"#, give("count", "cost")));
    assert!(methods().is_superset(&two) && methods().len() == 3);
}

#[test]
fn the_traces_coverage_is_told_and_a_scenario_with_errors_does_not_stop_the_export() {
    let desk = Desk::with_starter();
    let told = desk.expect(0, "export p --to c --out x --trace-mb 0").out;
    assert_says(&told, &["a larger --trace-mb makes room", "Patrol > Wait(1)"]);
    let told = desk.expect(0, "export p --to c --out x").out;
    assert_says(&told, &["The traces hold all that the scenarios and their tests reach"]);
    assert_says(&desk.read("x/coverage.txt"), &[told.lines().nth(1).unwrap()]);
    let refusal = desk.expect(2, "export p --to c --out x --trace-mb 300").err;
    assert_says(&refusal, &["no trace of more than 256 MB"]);
    let path = "p/assets/scenarios/room.ron";
    let scenario = desk.read(path);
    desk.write(path, &scenario.replace("\"Patrol\"", "\"`Patrol`\""));
    desk.expect(0, "check p");
    desk.write(path, &scenario.replace("\"Patrol\"", "\"Nobody\""));
    assert_says(&desk.expect(0, "export p --to c --out x").out, &["no trace of 1 scenario"]);
}

#[test]
fn a_half_drawn_project_is_exported_but_one_with_an_unreadable_file_is_not() {
    let desk = Desk::with_starter();
    desk.edit_patrol("Wait(1)", "Wiat(1)");
    assert_says(&desk.expect(0, "export p --to svg --out x").err, &["1 error"]);
    assert_says(&desk.read("x/Patrol.svg"), &["Wiat(1)"]);
    assert_says(&desk.expect(1, "export p --to dot --out x/Patrol.svg").err, &["is a file"]);
    assert_says(&desk.expect(2, "export p --to pdf --out x").err, &["html, svg, dot"]);
    desk.edit_patrol("Wiat(1)", "Say(1); Patrol()");
    desk.expect(0, "export p --to dot --out x");
    assert!(
        desk.read("x/Patrol.dot").lines().any(|it| it.contains("Say(1)") && it.contains("#1668c9"))
    );
    desk.edit_patrol("Behavior(", "Behavior((");
    assert_says(&desk.expect(1, "export p --to svg --out x").err, &["Patrol.ron"]);
}

#[test]
#[ignore = "runs the program many times"]
fn check_writes_nothing_and_fails_when_an_export_is_out_of_date() {
    let desk = Desk::with_starter();
    for format in ["godot", "js", "unity", "json"] {
        let line = format!("export p --to {format} --out {format}");
        desk.expect(1, &format!("{line} --check"));
        assert!(!desk.0.path().join(format).exists());
        desk.expect(0, &line);
        assert_says(&desk.expect(0, &format!("{line} --check")).out, &["is up to date"]);
        desk.edit_patrol("Wait(", "Wait(1 + ");
        assert_says(&desk.expect(1, &format!("{line} --check")).err, &["is out of date"]);
    }
}

#[test]
fn a_name_is_the_namespace_the_package_or_the_prefix() {
    let desk = Desk::with_starter();
    for (format, file, words) in [
        ("csharp", "Behaviors/Catalog.cs", "namespace NightWatch"),
        ("unity", "package.json", "com.sandtable.night-watch"),
        ("js", "package.json", "night-watch"),
        ("godot", "night_watch/catalog.gd", "class_name NightWatchAgent"),
        ("python", "night_watch.py", "class Game"),
        ("rust", "Cargo.toml", "night_watch"),
    ] {
        desk.expect(0, &format!("export p --to {format} --name night-watch --out {format}"));
        assert_says(&desk.read(&format!("{format}/{file}")), &[words]);
    }
}

#[test]
fn a_second_library_in_a_godot_project_leaves_the_first() {
    let desk = Desk::with_starter();
    for name in ["miners", "workers"] {
        desk.expect(0, &format!("export p --to godot --name {name} --out game"));
    }
    assert_says(&desk.read("game/miners/catalog.gd"), &["class_name MinersAgent"]);
    assert_says(&desk.read("game/miners/library.tres"), &["sandtable_library"]);
}

#[test]
fn generated_source_fits_the_library_as_a_game_reads_it() {
    let (desk, village) = (Desk::new(), format!("{}/benches/peers/village/project", super::ROOT));
    assert_eq!(desk.run(&["export", &village, "--to", "rust-source", "--out", "game"]).code, 0);
    let read = sandtable_runtime::Program::from_json(&desk.read("game/library.json")).unwrap();
    assert!(desk.read("game/src/charts.rs") == read.rust_source());
}
