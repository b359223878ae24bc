//! The manual and `--help` tell the truth: their commands run, and their links lead somewhere.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Desk, ROOT, assert_says, files};

const COMMANDS: [&str; 21] = [
    "new",
    "check",
    "fmt",
    "run",
    "why",
    "review",
    "lesson",
    "trace",
    "plan",
    "roster",
    "test",
    "experiment",
    "targets",
    "calibrate",
    "import",
    "generate",
    "export",
    "diff",
    "merge",
    "git-setup",
    "completions",
];

fn pages() -> Vec<(String, String)> {
    let paths = ["", "docs", "examples"].into_iter().flat_map(|it| files(it, ".md"));
    paths
        .map(|it| (it.clone(), std::fs::read_to_string(it).unwrap().replace("\r\n", "\n")))
        .collect()
}

/// With the SimBionic project and the maps that the reader is meant to bring.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.expect(0, "new brought --empty");
    desk.write(
        "brought/behaviors/Main.ron",
        r#"Behavior(name: "Main", variants: [(initial: "a", elements: [Node(id: "a", do: "None()")])])"#,
    );
    desk.expect(0, "export brought --to sbj --out Guards.sbj");
    desk.write("bristol.osm", r#"<osm version="0.6"><node id="1" lat="51.45" lon="-2.59"/><node id="2" lat="51.451" lon="-2.591"/>
        <way id="3"><nd ref="1"/><nd ref="2"/><tag k="highway" v="residential"/></way></osm>"#);
    desk.write("dungeon.tmx", r#"<map version="1.10" orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="8" columns="8"><image source="t.png" width="128" height="16"/></tileset>
        <layer id="1" name="Walls" width="3" height="1"><data encoding="csv">1,7,8</data></layer></map>"#);
    desk
}

/// As a shell would, for the little of it that the manual uses. Gives the output.
fn type_in(desk: &Desk, line: &str) -> String {
    let line = line.split(" #").next().unwrap().trim().strip_prefix("sandtable ").unwrap();
    let (line, file) = line.split_once(" > ").map_or((line, None), |it| (it.0, Some(it.1)));
    let in_checkout = |word: &str| match word {
        "." | "examples/shop" | "examples/museum" => format!("{ROOT}/{word}"),
        _ => word.to_owned(),
    };
    let mut words: Vec<String> = line.split(' ').map(in_checkout).collect();
    // The whole of an experiment can take minutes.
    if words[0] == "experiment" && !line.contains("--runs") {
        words.extend(["--runs".into(), "1".into()]);
    }
    if words.iter().any(|it| it == "demo")
        && words[0] != "new"
        && !desk.0.path().join("demo").exists()
    {
        desk.expect(0, "new demo --sample");
    }
    // A page may begin anew.
    if words[0] == "new" {
        let _ = std::fs::remove_dir_all(desk.0.path().join(&words[1]));
    }
    // The reader is meant to bring a class's recordings.
    if words.iter().any(|it| it == "class-3/") {
        std::fs::create_dir_all(desk.0.path().join("class-3")).unwrap();
        desk.expect(0, "run demo office --seconds 5 --record class-3/first.sandrun");
    }
    if words[0] == "git-setup" {
        let mut git = std::process::Command::new("git");
        assert!(
            git.args(["init", "-q", &words[1]]).current_dir(&desk.0).status().unwrap().success()
        );
    }
    let output = desk.run(&words.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(output.code, 0, "{line}\n{}{}", output.out, output.err);
    file.into_iter().for_each(|it| desk.write(it, &output.out));
    output.out
}

#[test]
#[ignore = "runs every command of the manual, which takes long"]
fn every_command_in_the_manual_runs_and_prints_what_is_shown() {
    let mut count = 0;
    for (path, text) in pages() {
        let desk = std::cell::LazyCell::new(desk);
        for block in text.split("```").skip(1).step_by(2) {
            let mut printed = None;
            for line in block.lines().skip(1) {
                if let Some(command) = line.strip_prefix("$ ") {
                    printed = Some(type_in(&desk, command));
                } else if line.starts_with("sandtable ") && block.starts_with("sh") {
                    type_in(&desk, line);
                } else if let Some(printed) = printed.as_ref().filter(|_| line != "…") {
                    assert!(
                        printed.lines().any(|it| it == line),
                        "{path}: no `{line}` in:\n{printed}"
                    );
                }
                count += usize::from(line.contains("sandtable "));
            }
        }
    }
    assert!(count >= 25);
}

#[test]
#[ignore = "runs every command of the manual, which takes long"]
fn every_command_has_examples_that_run() {
    let examples = |desk: &Desk, line: &str| {
        let help = desk.expect(0, line).out;
        let (_, examples) = help.split_once("\nExample").unwrap_or_else(|| panic!("{help}"));
        examples.lines().skip(1).for_each(|it| drop(type_in(desk, it)));
        help
    };
    let help = examples(&Desk::new(), "--help");
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|it| !it.is_empty());
    let listed = listed.filter(|it| !it.starts_with("   "));
    let listed: Vec<&str> = listed.filter_map(|it| it.split_whitespace().next()).collect();
    assert_eq!(listed, [&COMMANDS[..], &["help"]].concat());
    let desk = desk();
    for command in COMMANDS {
        examples(&desk, &format!("{command} --help"));
    }
    assert_says(&desk.read("sandtable.bash"), &["experiment", "--despite-errors"]);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| -> String {
        let kept = heading.trim_start_matches('#').trim().chars();
        let kept = kept.filter(|it| it.is_alphanumeric() || " -_".contains(*it));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    let mut broken = BTreeSet::new();
    for (path, text) in pages() {
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose.split("](").skip(1).filter_map(|it| it.split(')').next()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let page = Path::new(&path);
            let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
            let has_heading =
                |text: String| text.lines().any(|it| it.starts_with('#') && anchor(it) == heading);
            let is_there = target.exists()
                && (heading.is_empty() || std::fs::read_to_string(&target).is_ok_and(has_heading));
            broken.extend(
                (!is_there && !link.starts_with("http")).then(|| format!("{path}: {link}")),
            );
        }
    }
    assert_eq!(broken, BTreeSet::new());
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_error_says_so_and_names_the_commands() {
    let home = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sandtable"));
    let output = command.env_clear().env("HOME", home.path()).output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_says(&error, &[if cfg!(feature = "gui") { "no display" } else { "without its window" }]);
    assert_says(&error, &COMMANDS);
}
