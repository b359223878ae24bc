//! The `csharp` export, built and run with the .NET SDK.

mod aot;
mod limits;
mod snapshots;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use sandtable_exchange::{Format, traces};
use sandtable_runtime::{FlightRecording, Program, Trace};

use crate::corpus::{self, CORPUS};
use crate::damage::{DAMAGED, mutants};
use crate::exports::{
    self, PROJECTS, assert_example_ran, assert_shop_ran, attempt, refusal, repository, run, scratch,
};
use crate::live;

/// What `Checks.cs` plays. `Main` keeps using every feature that should need no new memory.
const STEADY: &str = r#"file behaviors/catalog.ron Catalog(enums: [(name: "Pace", values: ["Walk", "Run"])], handles: [(name: "Door")], attributes: [(name: "calmness", default: 0.5)], actions: [(name: "Work", lasting: true, parameters: [(name: "pace", type: "Pace")]), (name: "Take", parameters: [(name: "text", type: "text"), (name: "at", type: "vector"), (name: "door", type: "Door"), (name: "all", type: "list"), (name: "thing", type: "any")])], predicates: [(name: "Count", returns: "int"), (name: "Nearest", returns: "Door"), (name: "Usual", returns: "Pace")])
    global g: any = 1
    global all: list = [1, 'two']
    behavior Main
    local n: int
    [JoinGroup('all')] -> [CreateBoard('board')] -> a[Inner(n)] -> a
    a -> <n = n + 1> -> (Count() % 31 == 0) -> (Chance(0.5) || Rate(9)) -> b[StartParallel('Beside')] -> a
    a ~> (Count() % 17 == 0) -> [Handler()]
    a ~> (Count() % 19 == 0) -> [calmness = Random()]
    a -> (Count() % 97 == 0) -> [SetBehavior(Me(), 'Main')]
    behavior Inner(out n: int)
    variant Mood=Nervous
    [Work(Run)] -> end
    variant
    local at: vector
    {at = Turned(Vector(Sin(Time()), Pow(1.5, n)), 30) * 2; Take(MyName(), at, Nearest(), all, g); Work(Usual())} -> [n = RandomInt(1, 9)] -> end
    always: {g = g * -1; PostToBoard('board', 'key', g); SetUpdatePriority(RandomInt(0, 9))} -> end
    behavior Handler one-tick
    [SendMessage(Me(), 'news', ReadBoard('board', 'key'))] -> (HasMessage() && MessageType() == 'news' && Contains(all, 'two')) -> [NextMessage()] -> end
    behavior Beside
    [SetUpdateFrequency(RandomInt(0, 100))] -> [Work(Walk)] -> [SetAgentGlobal(Me(), 'g', GroupSize('all'))] -> end
    behavior Careful
    [Work(Walk)] -> end
    catch: [g = ErrorMessage()]
    settings longest_update_period: 3"#;

/// An export in which the README's first command has been run.
static REPLAY: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("csharp replay");
    exports::export(&exports::oddly_named(), Format::CSharp, &folder);
    let printed = run(dotnet(&folder).args(["run", "--project", "Replay"]));
    assert_eq!(printed, "Traces that match: 1\n");
    folder
});

/// An export whose host is `Checks.cs`.
static CHECKS: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("csharp checks");
    let project = sandtable_sketch::sketch(&format!("{}{STEADY}", sandtable_sketch::MOODS));
    let problems = sandtable_compiler::compile(&project, None).problems;
    assert!(problems.iter().all(|it| !it.is_error()), "{problems:#?}");
    exports::export(&project, Format::CSharp, &folder);
    fs::remove_file(folder.join("Host/MyGame.cs")).unwrap();
    fs::write(
        folder.join("Host/Program.cs"),
        include_str!("../../../../runtimes/csharp/tests/Checks.cs"),
    )
    .unwrap();
    run(&mut build_host(&folder));
    folder
});

/// It leaves no build server running, and has no source of packages.
fn dotnet(folder: &Path) -> Command {
    let mut command = Command::new("dotnet");
    command.current_dir(folder).env("RestoreSources", folder).envs([
        ("DOTNET_NOLOGO", "1"),
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
        ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1"),
        ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
        ("DOTNET_TieredPGO", "0"),
        ("MSBUILDDISABLENODEREUSE", "1"),
        ("UseSharedCompilation", "false"),
        ("RunAnalyzers", "false"),
        ("TreatWarningsAsErrors", "true"),
        ("LC_ALL", "en_US.UTF-8"),
    ]);
    command
}

/// The SDK's own folder, as the host of an export finds it.
fn sdk(export: &Path) -> PathBuf {
    run(dotnet(export).args(["msbuild", "Host", "-getProperty:MSBuildToolsPath"])).trim().into()
}

fn build_host(folder: &Path) -> Command {
    let mut command = dotnet(folder);
    command.args(["build", "Host", "--output", "Host/bin/built"]);
    command
}

fn host(folder: &Path) -> Command {
    let mut command = dotnet(folder);
    command.arg("Host/bin/built/Host.dll");
    command
}

fn replay(folders: impl IntoIterator<Item: AsRef<std::ffi::OsStr>>) -> Command {
    let mut command = dotnet(&REPLAY);
    command.args(["run", "--no-build", "--project", "Replay"]).args(folders);
    command
}

#[test]
#[ignore = "needs the .NET SDK and ICU"]
fn the_corpus_matches_also_where_a_comma_is_the_decimal_mark() {
    assert_eq!(run(&mut replay(&CORPUS.folders)), CORPUS.verdict());
    // Swedish has its own minus sign as well.
    let swedish = [("LC_ALL", "sv_SE.UTF-8")];
    assert_eq!(run(host(&CHECKS).arg("culture").envs(swedish)), "\u{2212}1,5\n");
    assert_eq!(run(replay(&CORPUS.folders).envs(swedish)), CORPUS.verdict());
}

#[test]
#[ignore = "needs the .NET SDK"]
fn damage_is_refused() {
    let said = refusal(&mut replay(DAMAGED.iter().map(|it| &it.0)));
    assert_eq!(said.lines().count(), DAMAGED.len(), "{said}");
    for (line, (_, words)) in said.lines().zip(&*DAMAGED) {
        assert!(line.contains(words), "{line}");
    }
}

#[test]
#[ignore = "needs the .NET SDK"]
fn a_library_that_was_changed_and_signed_is_refused_or_runs_as_in_rust() {
    let (root, mut sound, mut unsound) = (scratch("csharp mutants"), Vec::new(), Vec::new());
    for (nth, text) in (0..8).flat_map(mutants).enumerate() {
        let folder = root.join(nth.to_string());
        fs::create_dir(&folder).unwrap();
        match Program::from_json(&text) {
            Ok(program) => {
                corpus::write(&folder, &program, &[traces::improvised(&program, 1)]);
                sound.push(folder.clone());
            }
            Err(_) => unsound.push(folder.clone()),
        }
        fs::write(folder.join("library.json"), text).unwrap();
    }
    assert!(sound.len() > 40 && unsound.len() > 40);
    assert_eq!(run(&mut replay(&sound)), format!("Traces that match: {}\n", sound.len()));
    let said = refusal(&mut replay(&unsound));
    assert_eq!(said.matches("this library is damaged").count(), unsound.len(), "{said}");
}

#[test]
#[ignore = "needs the .NET SDK"]
fn each_export_builds_and_a_host_is_told_what_it_lacks() {
    let folder = &scratch("csharp");
    for (_, project) in PROJECTS {
        for name in ["Host/MyGame.cs", "Host/Program.cs"] {
            let _ = fs::remove_file(folder.join(name));
        }
        exports::export(&project(), Format::CSharp, folder);
        run(&mut build_host(folder));
        assert_example_ran(folder, &run(&mut host(folder)));
    }
    let examples = repository().join("examples/hosts/csharp");
    exports::export(&exports::shop(), Format::CSharp, folder);
    assert!(refusal(&mut host(folder)).contains("the host lacks `WalkTo(place: Place{Door,"));
    let said = String::from_utf8(attempt(&mut build_host(folder)).stdout).unwrap();
    assert!(said.contains("does not implement interface member 'IGame.WalkTo("), "{said}");

    for name in ["MyGame.cs", "Program.cs"] {
        fs::copy(examples.join(name), folder.join("Host").join(name)).unwrap();
    }
    exports::export(&exports::shop(), Format::CSharp, folder);
    assert_shop_ran(&run(dotnet(folder).args(["run", "--project", "Host"])));
}

/// The SDK has a reference assembly for .NET Standard 2.0 only, all of which is in 2.1.
#[test]
#[ignore = "needs the .NET SDK"]
fn what_a_game_takes_is_csharp_9_and_needs_only_net_standard() {
    let folder = &scratch("csharp standard");
    exports::export(&exports::oddly_named(), Format::CSharp, folder);
    let sdk = sdk(folder);
    let mut compiler = dotnet(folder);
    compiler.arg(sdk.join("Roslyn/bincore/csc.dll"));
    compiler.arg(format!("-reference:{}", sdk.join("ref/netstandard.dll").display()));
    compiler.args(["-nologo", "-nostdlib", "-langversion:9", "-warn:9999", "-target:library"]);
    compiler.args(["-out:game.dll", "-doc:game.xml", "-recurse:Behaviors/*.cs", "Host/MyGame.cs"]);
    assert_eq!(run(&mut compiler), "");
}

#[test]
#[ignore = "needs the .NET SDK"]
fn a_steady_tick_allocates_nothing() {
    assert_eq!(
        run(host(&CHECKS).arg("allocation")),
        "0 bytes; running: 20; heard: Cancel Nearest Poll Resume Suspend Take Work\n".repeat(2)
    );
}

#[test]
#[ignore = "needs the .NET SDK"]
fn a_host_that_passes_values_on_gives_the_same_run_as_typed_calls() {
    assert_eq!(run(host(&CHECKS).arg("wrapped")), "True\n");
}

#[test]
#[ignore = "needs the .NET SDK"]
fn floats_print_shortest_and_read_nearest() {
    assert_eq!(run(host(&CHECKS).arg("numbers")), "wrong: []\n");
}

#[test]
#[ignore = "needs the .NET SDK"]
fn saving_and_restoring_allocate_little_besides_their_results() {
    let printed = run(host(&CHECKS).arg("saving"));
    let bytes: Vec<u32> = printed.split_whitespace().map(|it| it.parse().unwrap()).collect();
    assert!(bytes[0] <= 3 && bytes[1] <= 5, "bytes for each character: {printed}");
}

#[test]
#[ignore = "needs the .NET SDK"]
fn a_hosts_exception_or_misuse_leaves_the_run_whole() {
    assert_eq!(
        run(host(&CHECKS).arg("exceptions")),
        "nothing thrown; caught: locked, locked; the trace replays\n\
         broken; caught: broken, broken; the trace replays\n\
         InvalidOperationException; caught: A host cannot, A host cannot; the trace replays\n"
    );
}

#[test]
#[ignore = "needs the .NET SDK"]
fn a_game_talks_to_its_agents_and_attaches() {
    let folder = &live::export(Format::CSharp, "Game.cs", "Host/Program.cs");
    run(&mut build_host(folder));
    live::assert_talks(&mut host(folder));
    live::assert_attaches(&mut host(folder));
    live::assert_wrote_its_catalog(folder);
}

#[test]
#[ignore = "needs the .NET SDK"]
fn a_flight_recording_plays_in_rust_as_the_run_went() {
    assert_flight_plays("whole", |_| true);
    assert_flight_plays("part", |agent| agent % 2 == 1);
}

fn assert_flight_plays(extent: &str, is_kept: fn(u32) -> bool) {
    run(host(&CHECKS).args(["flight", extent]));
    let flight =
        FlightRecording::read(&fs::read(CHECKS.join("it.sandflight")).unwrap(), usize::MAX)
            .unwrap();
    let library =
        Program::from_json(&fs::read_to_string(CHECKS.join("library.json")).unwrap()).unwrap();
    let [played, traced] = [flight.trace, fs::read_to_string(CHECKS.join("it.sandtrace")).unwrap()];
    assert_eq!((flight.is_whole, Trace::read(&played).unwrap().replay(&library)), (true, Ok(())));
    let calls = |trace: &str| {
        let call = |line: &str| {
            let (agent, _) = line.strip_prefix("{\"Call\":[")?.split_once(',')?;
            Some((agent.parse::<u32>().unwrap(), line.to_owned()))
        };
        trace.lines().filter_map(call).collect::<Vec<_>>()
    };
    let (played, mut traced) = (calls(&played), calls(&traced));
    traced.retain(|(agent, _)| is_kept(*agent));
    assert!(played.len() > 1_000 && played.len() < traced.len() && traced.ends_with(&played));
}
