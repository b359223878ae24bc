//! Seeded damage to the sample's files and to the frozen ones. Some of each kind must get past its reader.

use std::fs;
use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_formats::{frozen, put_to_use, reader};
use sandtable_model::{Behavior, File, Place, Project, Roster, Scenario};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "7",
    "-1",
    "255",
    "65535",
    "4294967295",
    "18446744073709551615",
    "1e308",
    "1e-320",
];
const PIECES: &[&str] = &[
    "",
    "(",
    ")",
    "[",
    "]",
    "{",
    ",",
    ";",
    "\"",
    "'",
    "\\",
    "//",
    "/* kept */",
    "é",
    "\n",
    "\0",
    "<",
    "null",
];

/// Changes a number, swaps a word for another, inserts a piece, repeats or drops a line, or cuts the end off.
fn mutate(text: &[u8], random: &mut Pcg32) -> Vec<u8> {
    let mut any = |count: usize| random.random_range(0..count.max(1));
    let run = |from: usize, is_part: fn(&u8) -> bool| {
        let start = from + text[from..].iter().take_while(|it| !is_part(it)).count();
        start..start + text[start..].iter().take_while(|it| is_part(it)).count()
    };
    let (at, other) = (any(text.len()), any(text.len()));
    let line = run(run(at, |it| *it == b'\n').end, |it| *it != b'\n');
    let (old, new) = match any(12) {
        0..4 => (run(at, u8::is_ascii_digit), NUMBERS[any(NUMBERS.len())].as_bytes()),
        4..7 => (run(at, u8::is_ascii_alphabetic), &text[run(other, u8::is_ascii_alphabetic)]),
        7..9 => (at..at, PIECES[any(PIECES.len())].as_bytes()),
        9 => (line.start..line.start, &text[line]),
        10 => (line, &[][..]),
        _ => (at..text.len(), &[][..]),
    };
    [&text[..old.start], new, &text[old.end..]].concat()
}

#[track_caller]
fn check(name: &str, samples: &[Vec<u8>], count: usize) {
    let (mut random, read) = (Pcg32::seed_from_u64(1), reader(name));
    assert!(read(&samples[0]));
    let mutants = samples.iter().cycle().take(count).map(|it| mutate(it, &mut random));
    let is_taken = |mutant: &Vec<u8>| {
        let outcome = std::panic::catch_unwind(|| read(mutant));
        outcome.unwrap_or_else(|_| panic!("on this {name}:\n{}", String::from_utf8_lossy(mutant)))
    };
    let taken = mutants.filter(is_taken).count();
    assert!((count / 20..count).contains(&taken), "{taken} of {count} were taken");
}

fn sample() -> Project {
    Project::read(Path::new(ROOT)).unwrap()
}

fn texts(project: &Project, are_rosters: bool) -> Vec<Vec<u8>> {
    let files = project.files().filter(|it| Roster::is_at(it.0) == are_rosters);
    files.map(|it| it.1.text().as_bytes().to_vec()).collect()
}

#[test]
#[ignore = "tries many generated cases"]
fn documents_and_rosters() {
    let projects = [sample(), Project::read(&frozen("project")).unwrap()];
    for (name, count) in [("ron", 600), ("roster", 200)] {
        check(name, &projects.each_ref().map(|it| texts(it, name == "roster")).concat(), count);
    }
}

#[test]
fn expressions() {
    let mut texts = Vec::new();
    for mut variant in sample().all::<Behavior>().flat_map(|it| it.1.variants.clone()) {
        let own = variant.texts_mut(&Place::default()).into_iter();
        texts.extend(own.map(|it| it.2.as_bytes().to_vec()).filter(|it| it.len() > 30));
    }
    check("expression", &texts, 500);
}

#[test]
#[ignore = "tries many generated cases"]
fn the_sample_is_checked_and_run_with_a_damaged_map_or_scenario() {
    let (sample, mut random) = (sample(), Pcg32::seed_from_u64(1));
    for (name, own, scenario) in sample.by_stem::<Scenario>().step_by(3) {
        let (map, _) = sample.named::<sandtable_model::Map>(&scenario.map).unwrap();
        for path in [own, map] {
            let text = mutate(sample.file(path).unwrap().text().as_bytes(), &mut random);
            let mut project = sample.clone();
            project.replace(path, Some(File::read(path, &text)));
            put_to_use(&project, name);
        }
    }
}

#[test]
#[ignore = "tries many generated cases"]
fn simbionic_projects() {
    let zipped =
        fs::read(format!("{ROOT}/crates/exchange/tests/conformance/cr0038_random.sbj")).unwrap();
    let mut bare = Vec::new();
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(&zipped)).unwrap();
    std::io::copy(&mut archive.by_index(0).unwrap(), &mut bare).unwrap();
    check("sbj", &[bare, zipped.clone()], 200);
}

#[test]
#[ignore = "tries many generated cases"]
fn stored_files() {
    for (file, count) in [
        ("library.json", 150),
        ("snapshot.json", 1_000),
        ("trace.sandtrace", 1_000),
        ("recording.sandrun", 200),
        ("results.sandlab", 500),
    ] {
        check(file.split('.').next().unwrap(), &[fs::read(frozen(file)).unwrap()], count);
    }
    check("flight", &[fs::read(frozen("game.sandflight")).unwrap()], 400);
    check("catalog", &[fs::read(frozen("game.sandcatalog")).unwrap()], 200);
}

#[test]
#[ignore = "tries many generated cases"]
fn maps_targets_and_merges() {
    for name in ["map", "targets"] {
        let files = fs::read_dir(format!("{ROOT}/crates/formats/samples/{name}")).unwrap();
        let mut samples: Vec<_> = files.map(|it| fs::read(it.unwrap().path()).unwrap()).collect();
        samples.sort();
        assert!(samples.iter().all(|it| reader(name)(it)));
        check(name, &samples, 500);
    }
    check("merge", &[fs::read(frozen("project/behaviors/Sentry.ron")).unwrap()], 200);
}

#[test]
#[ignore = "tries many generated cases"]
fn the_live_protocol() {
    check("game", &[fs::read(frozen("trace.sandtrace")).unwrap()], 200);
    check("editor", &[fs::read(frozen("library.json")).unwrap()], 150);
}
