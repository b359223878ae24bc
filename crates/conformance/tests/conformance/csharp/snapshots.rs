//! Snapshots that are restored in another library, or are damaged. The corpus has neither.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use sandtable_exchange::traces;
use sandtable_runtime::code::{Code, NameKind, Renamed};
use sandtable_runtime::{
    ActionId, AgentId, Fault, Host, HostCall, Program, Runtime, Snapshot, Trace, Value,
};

use super::{CHECKS, host};
use crate::corpus::{random_library, stock_library, timed_library};
use crate::exports::{run, scratch};

const DAMAGE: &[(&str, &str)] = &[
    ("\"version\":2", "\"version\":3"),
    ("\"version\":2", "\"was\":1,\"version\":2"),
    ("\"ticks_per_second\":30", "\"ticks_per_second\":0"),
    ("\"ticks_per_second\":30", "\"ticks_per_second\":7"),
    ("\"ticks_per_second\":30", "\"ticks_per_second\":90"),
    ("\"n\":{", "\"m\":{"),
    ("\"x\":{", "\"xx\":{"),
    ("\"g\":{\"Int\":", "\"g\":{\"Agent\":"),
    ("\"built\":", "\"builds\":"),
    ("[\"Mood\",\"", "[\"Mood\",\"Very"),
    ("\"last_agent\":", "\"last_agent\":0,\"was\":"),
    ("\"last_action\":", "\"last_action\":0,\"was\":"),
    ("\"Called\"", "\"Handler\""),
    ("\"Placed\"", "\"Called\""),
    ("\"Placed\"", "\"Aborted\""),
    ("\"Ran\"", "\"InProgress\""),
    ("\"Ran\"", "\"Run\""),
    ("\"interruption\":null", "\"interruption\":[5,\"m\"]"),
    ("\"next\":", "\"next\":99999,\"was\":"),
    ("\"stacks\":", "\"stacks\":[],\"was\":"),
    ("\"node\":\"", "\"node\":\"gone"),
    ("\"Handler\"", "\"Aside\""),
    ("\"behavior\":\"B1", "\"behavior\":\"Gone"),
    ("\"name\":\"Work\"", "\"name\":\"Play\""),
    ("\"on_node\":", "\"on_node\":18446744073709551615,\"was\":"),
    ("\"frame\":", "\"frame\":1,\"was\":"),
    ("\"Core.Wait\"", "\"Work\""),
    ("\"boards\"", ""),
];

/// What has been renamed in each library: its kind, its owner, its name and its former one.
const RENAMES: &[(NameKind, &str, &str, &str)] = &[
    (NameKind::Behavior, "", "B1", "B1 once"),
    (NameKind::Variable, "B1", "x", "x once"),
    (NameKind::Global, "", "built", "built once"),
    (NameKind::Global, "", "Mood", "Mood once"),
    (NameKind::Type, "", "Mood", "Mood once"),
    (NameKind::Value, "Mood", "Mood", "Mood once"),
    (NameKind::Value, "Mood", "Nervous", "Nervous once"),
    (NameKind::Action, "", "Work", "Work once"),
];

fn with_former_names(program: &Program) -> Program {
    let renamed = |&(kind, owner, name, former): &(NameKind, &str, &str, &str)| Renamed {
        kind,
        owner: owner.into(),
        variant: None,
        name: name.into(),
        formerly: vec![former.into()],
    };
    Program::new(Code { renamed: RENAMES.iter().map(renamed).collect(), ..program.code().clone() })
}

struct Listener(String);

impl Host for Listener {
    fn call(&mut self, _: HostCall) -> Result<Value, Fault> {
        unreachable!("restoring calls nothing")
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        self.0 += &format!("cancel {agent} {}, ", action.0);
    }

    fn resume(&mut self, agent: AgentId, action: ActionId) {
        self.0 += &format!("resume {agent} {}, ", action.0);
    }
}

/// The line that `Checks.cs` must print.
fn outcome(program: &Program, snapshot: &str) -> String {
    let mut heard = Listener(String::new());
    let restored = Snapshot::from_json(snapshot)
        .and_then(|it| Runtime::restore(program.clone(), &it, &mut heard));
    let Ok((runtime, restarts)) = restored else { return heard.0 + "refused" };
    let restarts = restarts.iter().map(|it| format!("restart {} {}, ", it.agent, it.behavior));
    let losses = runtime.losses().iter().map(|loss| format!("{loss}, "));
    heard.0 + &restarts.chain(losses).collect::<String>() + &runtime.snapshot().to_json()
}

fn snapshots_of(program: &Program, seed: u64) -> Vec<String> {
    let mut snapshots = Vec::new();
    let trace = Trace::read(&traces::improvised(program, seed)).unwrap();
    let tick = |runtime: &mut Runtime, player: &mut _| {
        runtime.tick(player);
        snapshots.push(runtime.snapshot().to_json());
    };
    trace.replay_by(program, tick).unwrap();
    snapshots.into_iter().skip(3).step_by(12).collect()
}

/// Folders with a library and its snapshots, and the line that must be printed for each snapshot.
static CASES: LazyLock<(Vec<PathBuf>, Vec<String>)> = LazyLock::new(|| {
    let (root, mut folders, mut expected) = (scratch("csharp snapshots"), Vec::new(), Vec::new());
    for seed in 0..60 {
        let library =
            [random_library, random_library, timed_library, stock_library][seed as usize / 15];
        let (program, folder) = (library(seed), root.join(seed.to_string()));
        let mut snapshots = snapshots_of(&library(seed + 1), seed);
        for sound in snapshots_of(&program, seed) {
            let fitting = DAMAGE.iter().filter(|it| sound.contains(it.0));
            snapshots.extend(fitting.map(|it| sound.replace(it.0, it.1)));
            let unrenamed = |text: String, rename: &(_, _, &str, &str)| {
                text.replace(&format!("{:?}", rename.2), &format!("{:?}", rename.3))
            };
            snapshots.push(RENAMES.iter().fold(sound, unrenamed));
        }
        let program = with_former_names(&program);
        expected.extend(snapshots.iter().map(|it| outcome(&program, it)));
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("library.json"), program.to_json()).unwrap();
        fs::write(folder.join("snapshots"), snapshots.join("\n")).unwrap();
        folders.push(folder);
    }
    for word in [
        "cancel ",
        "resume ",
        "restart ",
        "refused",
        "can no longer start",
        "is gone",
        "cannot hold",
        "is now text",
        "Core.Wait",
        "\"marks\":[[",
        "\"cooldowns\":[{",
        "\"outcomes\":[{",
        "\"waiting\":[[{",
        "\"taken\":[[",
        "Core.Each.",
    ] {
        assert!(expected.iter().any(|it| it.contains(word)), "no case has `{word}`");
    }
    (folders, expected)
});

/// The command runs `Checks.cs`.
pub fn assert_restores_as_in_rust(checks: &mut Command) {
    let (folders, expected) = &*CASES;
    let printed = run(checks.arg("restore").args(folders));
    assert_eq!(printed.lines().count(), expected.len());
    printed.lines().zip(expected).for_each(|(line, expected)| assert_eq!(line, expected));
}

#[test]
#[ignore = "needs the .NET SDK"]
fn an_edit_or_damage_is_met_as_in_rust() {
    assert_restores_as_in_rust(&mut host(&CHECKS));
}
