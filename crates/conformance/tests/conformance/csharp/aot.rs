//! The C# runtime under Mono with no just-in-time compiler, as on consoles and iOS.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::snapshots::assert_restores_as_in_rust;
use super::{CHECKS, dotnet, sdk};
use crate::corpus::CORPUS;
use crate::exports::{self, run, scratch};
use crate::live;
use sandtable_exchange::Format;

const CLASS_LIBRARIES: &str = "/usr/lib/mono/4.5";
const REFERENCED: [&str; 4] = ["mscorlib", "System", "System.Core", "System.Numerics"];
/// Mono loads what the others refer to, used or not.
const ALSO_LOADED: [&str; 4] =
    ["Mono.Security", "System.Xml", "System.Configuration", "System.Security"];

/// It finds the class libraries in the folder, beside their compiled code.
fn mono(folder: &Path, mode: &str, assembly: &str) -> Command {
    let mut command = Command::new("mono");
    command.current_dir(folder).env("MONO_PATH", folder).args([mode, assembly]);
    command
}

#[test]
#[ignore = "needs the .NET SDK and Mono"]
fn the_corpus_the_snapshots_and_the_unity_package_need_no_code_made_at_run_time() {
    let (folder, export) = (&scratch("csharp aot"), &*CHECKS);
    for name in REFERENCED.iter().chain(&ALSO_LOADED).map(|name| format!("{name}.dll")) {
        fs::copy(Path::new(CLASS_LIBRARIES).join(&name), folder.join(&name)).unwrap();
        // Mono's own pool of 512 is too small for so many interface calls in one program. IL2CPP has no such pool.
        run(&mut mono(folder, "--aot=full,nimt-trampolines=2048", &name));
    }
    let csc = |sources: &Path, program: &str| {
        let mut compiler = dotnet(sources);
        compiler.arg(sdk(export).join("Roslyn/bincore/csc.dll"));
        compiler.args(REFERENCED.map(|name| format!("-reference:{CLASS_LIBRARIES}/{name}.dll")));
        compiler.args(["-nologo", "-noconfig", "-nostdlib", "-langversion:9", "-nullable:enable"]);
        compiler.arg(format!("-out:{}", folder.join(program).display()));
        compiler
    };
    for (program, source) in
        [("replay.exe", "Replay/Program.cs"), ("checks.exe", "Host/Program.cs")]
    {
        run(csc(export, program).args(["-recurse:Behaviors/*.cs", source]));
        run(&mut mono(folder, "--aot=full", program));
    }
    let unity = &scratch("unity");
    exports::export(&live::project(1), Format::Unity, unity);
    assert!(!unity.join("traces").exists() && unity.join("Sandtable/Runtime.cs.meta").exists());
    let mut compiler = csc(unity, "unity.exe");
    run(compiler.arg("-recurse:*.cs").arg(live::source("UnityEngine.cs")));
    run(&mut mono(folder, "--aot=full", "unity.exe"));
    let printed =
        run(mono(folder, "--full-aot", &folder.join("unity.exe").to_string_lossy())
            .current_dir(unity));
    assert_eq!(
        printed,
        "Unity: agent 1: Report(1)\n".repeat(3) + "Unity: 3 ticks, in ./last.sandflight\n"
    );

    let replayed = run(mono(folder, "--full-aot", "replay.exe").args(&CORPUS.folders));
    assert_eq!(replayed, CORPUS.verdict());
    fs::copy(export.join("library.json"), folder.join("library.json")).unwrap();
    assert_restores_as_in_rust(&mut mono(folder, "--full-aot", "checks.exe"));
}
