//! The command line, through the real binary.

#[cfg(feature = "gui")]
mod branches;
mod calibration;
mod diff;
mod experiments;
mod export;
mod habits;
mod import;
#[cfg(target_os = "linux")]
mod limits;
mod manners;
mod manual;
#[cfg(feature = "gui")]
mod merges;
mod moved_parameters;
mod outputs;
mod own_game;
mod plans;
mod projects;
mod rosters;
mod runs;
mod tests;
mod traces;
mod training;
mod verdicts;
mod why;

use std::path::Path;
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Output {
    code: i32,
    out: String,
    err: String,
}

/// An empty folder in which commands are run.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the starter project in `p`.
    fn with_starter() -> Self {
        let desk = Self::new();
        desk.expect(0, "new p");
        desk
    }

    /// With a copy of the sample in `p`.
    fn with_sample() -> Self {
        let desk = Self::new();
        desk.expect(0, "new p --sample");
        desk
    }

    fn run(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable"));
        let output =
            command.args(arguments).current_dir(&self.0).env("NO_COLOR", "1").output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    fn expect(&self, code: i32, line: &str) -> Output {
        let output = self.run(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(output.code, code, "{line}\n{}{}", output.out, output.err);
        output
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        std::fs::write(self.0.path().join(path), text).unwrap();
    }

    #[track_caller]
    fn edit_patrol(&self, old: &str, new: &str) {
        let text = self.read(PATROL);
        assert!(text.contains(old));
        self.write(PATROL, &text.replace(old, new));
    }
}

const PATROL: &str = "p/behaviors/Patrol.ron";

#[track_caller]
fn assert_says(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.replace('\\', "/").contains(word), "no `{word}` in:\n{text}");
    }
}

fn files(folder: &str, extension: &str) -> Vec<String> {
    let entries = std::fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path().to_string_lossy().into_owned());
    paths.filter(|path| path.ends_with(extension)).collect()
}
