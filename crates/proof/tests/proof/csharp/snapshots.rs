//! Snapshots that are restored in another library, or are damaged. The corpus has neither.

use std::fs;

use sandtable_exchange::traces;
use sandtable_runtime::{
    ActionId, AgentId, Fault, Host, HostCall, Program, Runtime, Snapshot, Trace, Value,
};

use super::{CHECKS, host};
use crate::corpus::random_library;
use crate::exports::{run, scratch};

const DAMAGE: &[(&str, &str)] = &[
    ("\"version\":1", "\"version\":2"),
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
    ("\"boards\"", ""),
];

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
    heard.0 + &restarts.collect::<String>() + &runtime.snapshot().to_json()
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

#[test]
#[ignore = "needs the .NET SDK"]
fn an_edit_or_damage_is_met_as_in_rust() {
    let (root, mut folders, mut expected) = (scratch("csharp snapshots"), Vec::new(), Vec::new());
    for seed in 0..30 {
        let (program, folder) = (random_library(seed), root.join(seed.to_string()));
        let mut snapshots = snapshots_of(&random_library(seed + 1), seed);
        for sound in snapshots_of(&program, seed) {
            let fitting = DAMAGE.iter().filter(|it| sound.contains(it.0));
            snapshots.extend(fitting.map(|it| sound.replace(it.0, it.1)));
        }
        expected.extend(snapshots.iter().map(|it| outcome(&program, it)));
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("library.json"), program.to_json()).unwrap();
        fs::write(folder.join("snapshots"), snapshots.join("\n")).unwrap();
        folders.push(folder);
    }
    for word in ["cancel ", "resume ", "restart ", "refused", "can no longer start"] {
        assert!(expected.iter().any(|it| it.contains(word)), "no case has `{word}`");
    }
    let printed = run(host(&CHECKS).arg("restore").args(&folders));
    assert_eq!(printed.lines().count(), expected.len());
    printed.lines().zip(&expected).for_each(|(line, expected)| assert_eq!(line, expected));
}
