//! Runs that spend a budget, which the corpus seldom does. A trace's digest covers the fault's text and place.

use sandtable_rehearsal::BareHost;
use sandtable_runtime::{Runtime, Spawn};
use sandtable_sketch::sketch;

use super::replay;
use crate::corpus;
use crate::exports::{run, scratch};

/// Each with words of the fault that stops one of its agents.
const STORIES: &[(&str, &str)] = &[
    ("behavior Main until-blocked\nlocal n: int\na[n += 1] -> [n -= 1] -> a", "this loop ran"),
    ("[] -> a(Time() >= 0) -> (true) -> a", "these conditions"),
    ("[Other()]\nbehavior Other\n[Main()]", "1000 behaviors deep"),
    ("[] ~> (true) -> [Handler()]\nbehavior Handler one-tick\n[None()] -> end", "Handler: None()"),
    ("[Sub()] -> (Time() > 0) -> end\nbehavior Sub\n[]\nalways: a[None()] -> a", "Sub: None()"),
    ("[Sub()] -> (true) -> end\nbehavior Sub\n[]\nalways: [Sub()] -> (true) -> end", "16 levels"),
    (
        "settings queue_length: 3
        [CreateAgent('deaf', 'Idle')] -> a[SendMessage(Agent(2), 1)] -> a
        behavior Idle\n[]",
        "waiting unread",
    ),
    (
        "settings passes_per_tick: 100
        behavior Main until-blocked
        [CreateAgent('other', 'Endless')] -> a[SetBehavior(Agent(2), 'Endless')] -> a
        behavior Endless\n[]\nalways: a[Random()] -> a",
        "this loop ran",
    ),
    (
        "[CreateAgent('a', 'Echo'); CreateAgent('b', 'Echo'); SetBehavior(Agent(2), 'Echo')]
        behavior Echo\n[]\nalways: [SetBehavior(Agent(5 - Int(Me())), 'Echo')] -> end",
        "in other agents",
    ),
    (
        "behavior Main one-tick\n[StartParallel('A')] -> end
        behavior A one-tick\n[StartParallel('B')] -> end
        behavior B one-tick\n[StartParallel('A')] -> end",
        "32 stacks",
    ),
    ("behavior Main until-blocked\nlocal it: text = 'é'\na[it += it] -> a", "100000 bytes"),
    ("behavior Main until-blocked\nlocal it: list = [1]\na[it += it] -> a", "100000 items"),
    ("behavior Main until-blocked\nlocal it: list\na[it = [it]] -> a", "16 levels"),
    (
        "global n: int\nbehavior Main until-blocked\nlocal long: text = 'x'
        a[long += long] -> (Length(long) < 65536) -> a
        a -> [CreateAgent('tidy', 'Tidy'); CreateBoard('b'); JoinGroup('g')] -> b[n += 1] -> c
        c[SendToGroup('g', long); NextMessage(); PostToBoard('b', '' + n, [long])] -> b
        behavior Tidy\n[DestroyBoard('b')]",
        "256 MB",
    ),
    (
        r#"file behaviors/more.ron Globals(variables: [(name: "points", type: "int", formerly: ["score"])])
        file behaviors/Toil.ron Behavior(name: "Toil", formerly: ["Job"], variants: [(initial: "a", elements: [Node(id: "a", do: "SetUpdateFrequency(points)")])])
        global names: list = ['Job', 'score']
        [SetAgentGlobal(Me(), names[1], 102); SetBehavior(Me(), names[0])]"#,
        "not 102",
    ),
    ("local n: int = 101\n[SetUpdateFrequency(n)]", "at most 100"),
];

#[test]
#[ignore = "needs the .NET SDK"]
fn each_budget_stops_an_agent_as_in_rust() {
    let deep = format!("local n: any = 1\n[Item([n], {}n{})]", "Abs(".repeat(97), ")".repeat(97));
    let (root, mut folders) = (scratch("csharp limits"), Vec::new());
    for (story, words) in STORIES.iter().copied().chain([(&*deep, "no item 1")]) {
        let program = sandtable_compiler::compile(&sketch(story), None).program;
        let mut runtime = Runtime::new(program.clone(), 1);
        let mut host = BareHost::new(&program, &[], |_, _: &str, _: &[_]| {});
        runtime.start_trace();
        runtime.spawn(&Spawn::new("Main")).unwrap();
        (0..8).for_each(|_| runtime.tick(&mut host));
        let faults: Vec<_> = runtime.agents().filter_map(|it| it.fault()).collect();
        assert!(faults.iter().any(|it| it.message().contains(words)), "{story}: {faults:?}");
        folders.push(root.join(folders.len().to_string()));
        corpus::write(&folders[folders.len() - 1], &program, &[runtime.stop_trace()]);
    }
    assert_eq!(run(&mut replay(&folders)), format!("Traces that match: {}\n", folders.len()));
}
