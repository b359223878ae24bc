//! The village in games that are built on its exports. Each game prints its seconds and its checksum.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{SMALL, folder, program};
use crate::timing::{best_of, figure};

/// A game in the folder of its export.
struct Game(PathBuf);

impl Game {
    /// Exports the village, and puts files of the benchmark's in place of the export's own.
    fn new(format: &str, files: &[(&str, &str)]) -> Self {
        let game = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("village").join(format));
        let mut export = Command::new(env!("CARGO_BIN_EXE_sandtable"));
        run(export
            .arg("export")
            .arg(folder().join("project"))
            .args(["--to", format, "--out"])
            .arg(&game.0));
        for (ours, theirs) in files {
            fs::copy(folder().join(ours), game.0.join(theirs)).unwrap();
        }
        game
    }

    fn run(&self, line: &str) -> String {
        let mut shell = Command::new("sh");
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        shell.env("CHECKOUT", env!("CARGO_MANIFEST_DIR")).env("CARGO_TARGET_DIR", target);
        run(shell.current_dir(&self.0).args(["-c", line]))
    }

    /// Nanoseconds for a tick of one agent.
    fn time(&self, line: &str) -> f64 {
        let said = self.run(line);
        let (seconds, checksum) = said.trim().split_once(' ').unwrap();
        assert_eq!(checksum, format!("{:016x}", SMALL.checksum), "{line}");
        seconds.parse::<f64>().unwrap() * 1e9 / (SMALL.agents * SMALL.ticks) as f64
    }
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [said, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{command:?}: {said}{errors}");
    said.into_owned()
}

pub fn measure() {
    let program = &program();
    let rust = Game::new(
        "rust-source",
        &[("games/game.rs", "examples/host/main.rs"), ("world.rs", "examples/host/world.rs")],
    );
    // A crate inside a workspace's folder must say that it is no member.
    rust.run(r"grep -q '^\[workspace\]' Cargo.toml || printf '\n[workspace]\n' >> Cargo.toml");
    rust.run(r#"cargo add sandtable-runtime --path "$CHECKOUT/crates/runtime""#);
    let [generated, bonsai] = best_of(
        15,
        [
            &mut || rust.time("cargo run --quiet --release --example host --target-dir target"),
            &mut || SMALL.time_bonsai(),
        ],
    );
    println!(
        "generated source: {generated:.1} ns for a tick of one villager, bonsai-bt {bonsai:.1}"
    );
    figure("bonsai_vs_village_generated", bonsai / generated);

    let beside_rust = |language: &str, game: Game, build: &str, play: &str| {
        game.run(build);
        let [theirs, ours] =
            best_of(5, [&mut || game.time(play), &mut || SMALL.time_typed(program)]);
        println!("{language}: {theirs:.1} ns for a tick of one villager, Rust {ours:.1}");
        figure(&format!("{language}_vs_rust"), theirs / ours);
    };
    let build = r#"make runtime SANDTABLE="$CHECKOUT" && cc -O2 -Iruntime -o village village.c catalog.c runtime/libsandtable_c.a -lm -lpthread -ldl"#;
    beside_rust("c", Game::new("c", &[("games/game.c", "village.c")]), build, "./village");
    let game = Game::new("csharp", &[("games/Game.cs", "Host/Program.cs")]);
    beside_rust(
        "csharp",
        game,
        "dotnet build Host --configuration Release --output built",
        "dotnet built/Host.dll",
    );
    let build = r#""$CHECKOUT/runtimes/build" js && cp "$CARGO_TARGET_DIR/lib/sandtable/js/sandtable.wasm" runtime"#;
    beside_rust(
        "js",
        Game::new("js", &[("games/game.js", "village.js")]),
        build,
        "node village.js",
    );
    let build = r#"python3 -m venv env && env/bin/pip install --quiet "$CHECKOUT/crates/python""#;
    beside_rust(
        "python",
        Game::new("python", &[("games/game.py", "village.py")]),
        build,
        "env/bin/python village.py",
    );
}
