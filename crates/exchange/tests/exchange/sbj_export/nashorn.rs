//! Runs a file on `engine.js`, a model of SimBionic with its defects, on the JavaScript engine that it uses.
//!
//! Importing again cannot show that a defect was avoided, since Sandtable has none of them. So every
//! export in these tests runs here too. It takes the `jjs` of Java 8 or 11, on the path or named by `JJS`.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::{env, fs, thread};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::structure::checked_xml;
use super::{exported, project};
use crate::conformance::files;

/// The variable that names the folder in which the other tests' exports are gathered.
const GATHERING: &str = "SANDTABLE_TEST_EXPORTS";

/// One process serves all the tests, and ends with its input.
static ENGINE: LazyLock<Mutex<Child>> = LazyLock::new(|| {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/exchange/sbj_export/engine.js");
    let mut command = Command::new(env::var_os("JJS").unwrap_or("jjs".into()));
    command.args(["-J-Dfile.encoding=UTF-8", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
    Mutex::new(command.spawn().expect("install Java 8 or 11, and set JJS to its `jjs`"))
});

fn trace(archive: &[u8]) -> String {
    let mut engine = ENGINE.lock().unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, archive).unwrap();
    writeln!(engine.stdin.as_mut().unwrap(), "{}", file.path().display()).unwrap();
    let mut trace = Vec::new();
    BufReader::new(engine.stdout.as_mut().unwrap()).read_until(0xff, &mut trace).unwrap();
    assert_eq!(trace.pop(), Some(0xff), "the model ended early");
    String::from_utf8(trace).unwrap()
}

/// Leaves an export and its trace for the test below, when that is what runs the other tests.
pub fn hand_in(archive: &[u8], expected: &str) {
    if let Some(folder) = env::var_os(GATHERING) {
        let test = thread::current().name().unwrap_or_default().replace("::", "-");
        let path =
            Path::new(&folder).join(format!("{test}-{:x}", xxhash_rust::xxh3::xxh3_64(archive)));
        fs::write(path.with_extension("sbj"), archive).unwrap();
        fs::write(path.with_extension("expected"), expected).unwrap();
    }
}

#[test]
#[ignore = "needs Java 8 or 11"]
fn every_export_of_the_other_tests_keeps_its_trace() {
    let folder = tempfile::tempdir().unwrap();
    let mut others = Command::new(env::current_exe().unwrap());
    let output = others
        .args(["sbj_export::", "--include-ignored", "--skip", "nashorn::"])
        .env(GATHERING, folder.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    let exports = files(folder.path().to_str().unwrap(), "sbj");
    assert!(exports.len() >= 160, "only {} exports", exports.len());
    for export in exports {
        let (archive, expected) = (fs::read(&export).unwrap(), export.with_extension("expected"));
        let expected = fs::read_to_string(expected).unwrap();
        assert_eq!(trace(&archive), expected, "{export:?}\n{}", checked_xml(&archive));
    }
}

#[test]
#[ignore = "needs Java 8 or 11"]
fn the_model_prints_what_simbionic_did() {
    let cases = files("tests/conformance", "sbj");
    assert_eq!(cases.len(), 52);
    for case in cases {
        let trace = trace(&fs::read(&case).unwrap());
        let expected = fs::read_to_string(case.with_extension("expected")).unwrap();
        assert_eq!(trace, expected.replace('\r', ""), "{case:?}");
    }
}

#[test]
#[ignore = "needs Java 8 or 11"]
fn the_model_shows_a_way_round_that_is_taken_out() {
    let sub = "behavior Sub\n[Log(g)] -> end";
    let interrupted = "a[Sub()] ~> (IsDone() && g == 0) -> [g = 1 @ Sub()]\na -> [Log(7)]";
    let changing = |change: &str| {
        format!("local w: agent\n[w = CreateAgent(\"w\", \"Sub\")] -> [{change}]\n{sub}")
    };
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
        (changing("DestroyAgent(w)"), "Sandtable.DestroyAgent", "DestroyEntity"),
        (
            changing("DestroyAgent(Me()); Log(HasMessage())"),
            "Sandtable.DestroyAgent",
            "DestroyEntity",
        ),
        (changing("SetUpdatePriority(1, w)"), "Sandtable.SetUpdate", "SetUpdate"),
        (changing("SetUpdateFrequency(-1, w)"), "Sandtable.SetUpdate", "SetUpdate"),
        (
            changing("SetUpdateFrequency(-1, w); SetUpdateFrequency(-1)"),
            "  keepScheduleFilled(due);",
            "",
        ),
        ("[Log(MessageType())]\ncatch: [Log(1)]".to_owned(), "checkMessage();", ""),
    ];
    for (text, way_round, plain) in cases {
        let bytes = exported(&project(&format!("global g: int\n{text}"))).unwrap();
        let xml = checked_xml(&bytes);
        assert!(xml.contains(way_round), "{way_round} is not in {xml}");
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        archive.start_file("plain.xml", SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.replace(way_round, plain).as_bytes()).unwrap();
        assert_ne!(trace(&archive.finish().unwrap().into_inner()), trace(&bytes), "{text}");
    }
}
