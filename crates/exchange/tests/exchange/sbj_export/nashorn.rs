//! Runs a file on `engine.js`, a model of SimBionic with its defects, on the JavaScript engine that it uses.
//!
//! Importing again cannot show that a defect was avoided, since Sandtable has none of them. So where
//! `JJS` names Java 8's `jjs`, every export in these tests runs here too.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::{env, fs};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::structure::checked_xml;
use super::{exported, project};
use crate::conformance::files;

/// One process serves all the tests, and ends with its input.
static ENGINE: LazyLock<Option<Mutex<Child>>> = LazyLock::new(|| {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/exchange/sbj_export/engine.js");
    let mut command = Command::new(env::var_os("JJS")?);
    command.args(["-J-Dfile.encoding=UTF-8", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
    Some(Mutex::new(command.spawn().unwrap()))
});

pub fn trace(archive: &[u8]) -> Option<String> {
    let mut engine = ENGINE.as_ref()?.lock().unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, archive).unwrap();
    writeln!(engine.stdin.as_mut()?, "{}", file.path().display()).unwrap();
    let mut trace = Vec::new();
    BufReader::new(engine.stdout.as_mut()?).read_until(0xff, &mut trace).unwrap();
    assert_eq!(trace.pop(), Some(0xff), "the model ended early");
    Some(String::from_utf8(trace).unwrap())
}

#[test]
fn where_nashorn_is_at_hand_the_model_prints_what_simbionic_did() {
    let cases = files("tests/conformance", "sbj");
    assert_eq!(cases.len(), 52);
    for case in cases {
        let Some(trace) = trace(&fs::read(&case).unwrap()) else { return };
        let expected = fs::read_to_string(case.with_extension("expected")).unwrap();
        assert_eq!(trace, expected.replace('\r', ""), "{case:?}");
    }
}

#[test]
fn where_nashorn_is_at_hand_the_model_shows_a_way_round_that_is_taken_out() {
    let sub = "behavior Sub\n[Log(g)] -> end";
    let interrupted = "a[Sub()] ~> (IsDone() && g == 0) -> [g = 1 @ Sub()]\na -> [Log(7)]";
    let cases = [
        (format!("[g++ @ Sub()]\n{sub}"), "parameters>", "unknown>"),
        (
            format!("[Sub()] -> (true) -> end\n{sub}\nalways: [Log(1)]"),
            "always == 1",
            "always == 9",
        ),
        (format!("{interrupted}\n{sub}"), " || was_done === true", ""),
        ("local f: float\n[f = 2 @ Log(f)]".to_owned(), "Number(2)", "2"),
        (
            "{JoinGroup(\"g\"); JoinGroup(\"g\"); Log(GroupSize(\"g\"))}".to_owned(),
            "Sandtable.Join",
            "Join",
        ),
    ];
    for (text, way_round, plain) in cases {
        let bytes = exported(&project(&format!("global g: int\n{text}"))).unwrap();
        let xml = checked_xml(&bytes);
        assert!(xml.contains(way_round), "{way_round} is not in {xml}");
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        archive.start_file("plain.xml", SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.replace(way_round, plain).as_bytes()).unwrap();
        if let Some(spoilt) = trace(&archive.finish().unwrap().into_inner()) {
            assert_ne!(Some(spoilt), trace(&bytes), "{text}");
        }
    }
}
