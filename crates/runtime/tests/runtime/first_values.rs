//! First values that are built on an agent's own values, and what a host may give.

use sandtable_runtime::{AgentId, Program, Runtime, Spawn, Value};
use sandtable_sketch::MOODS;

use crate::story::{Run, compiled};

const STORY: &str = "global z: float = y + calmness + K
    global x: float = 1
    global y: float = x * 10
    const K: float = x * 100
    global brave: bool = Mood != Nervous
    global flag: bool
    global count: int
    behavior Main(size: int)
    [Log([y, z, K, brave])]";

/// The library passes through its file, as a game's does.
fn empty(story: &str) -> Run {
    let compiled = compiled(&format!("{MOODS}{story}"));
    assert_eq!(compiled.error_count(), 0, "{:#?}", compiled.problems);
    Run::empty(Program::from_json(&compiled.program.to_json()).unwrap(), 1)
}

fn first_words(spawn: Spawn) -> String {
    let mut run = empty(STORY);
    run.runtime.spawn(&spawn).unwrap();
    run.ticks(1)
}

#[test]
fn a_first_value_follows_what_its_agent_is_given_unless_it_is_given_itself() {
    let main = || Spawn::new("Main");
    assert_eq!(first_words(main()), "1 [10, 110.5, 100, true]");
    assert_eq!(first_words(main().global("x", 3)), "1 [30, 330.5, 300, true]");
    assert_eq!(first_words(main().global("y", 2).global("x", 3)), "1 [2, 302.5, 300, true]");
    assert_eq!(first_words(main().global("calmness", 0.25)), "1 [10, 110.25, 100, false]");
}

#[test]
fn it_follows_a_drawn_attribute() {
    let population = r#"file populations/p.ron Population(attributes: [(name: "calmness", mean: 0.5, deviation: 0.2)])"#;
    let mut run = empty(&format!("{population}\nglobal twice: float = calmness * 2\n[]"));
    for number in 1..5 {
        let agent = run.runtime.spawn(&Spawn::new("Main").individual("p", number)).unwrap();
        let [calmness, twice] = ["calmness", "twice"].map(|name| {
            run.runtime.agent(agent).unwrap().global(name).unwrap().as_float().unwrap()
        });
        assert!(calmness != 0.5 && twice == 2.0 * calmness);
    }
}

#[test]
fn one_that_reads_a_descriptor_waits_for_what_the_rule_reads() {
    let descriptors = r#"file behaviors/more.ron Descriptors(categories: [(name: "Load", descriptors: [(name: "Heavy", while: "weight > 5")])])"#;
    let story = "global is_slow: bool = Load == Heavy\nglobal weight: float = bags * 3\nglobal bags: int = 2\n[Log(is_slow)]";
    let mut run = empty(&format!("{descriptors}\n{story}"));
    run.runtime.spawn(&Spawn::new("Main")).unwrap();
    run.runtime.spawn(&Spawn::new("Main").global("bags", 1)).unwrap();
    assert_eq!(run.ticks(1), "1 true, 1 false");

    let circle =
        compiled(&format!("{descriptors}\nglobal weight: float = Load == Heavy ? 1 : 9\n[]"));
    assert_eq!(circle.problems.iter().map(|it| it.rule).collect::<Vec<_>>(), ["first-value"]);
}

#[test]
fn a_constant_that_follows_the_agent_still_cannot_be_bound() {
    let problems = compiled("global x: int\nconst K: int = x + 1\n[K = 2]").problems;
    assert_eq!(problems[0].cause, "`K` is a constant, which cannot change");
}

#[test]
fn one_that_cannot_be_worked_out_keeps_the_agent_from_starting() {
    let mut run = empty("global n: int\nglobal item: any = ['a'][n]\n[]");
    let fault = run.runtime.spawn(&Spawn::new("Main").global("n", 4)).unwrap_err();
    assert!(
        fault
            .message()
            .starts_with("the first value of `item` cannot be worked out: there is no item 4")
    );
}

#[test]
fn a_global_that_a_snapshot_lacks_follows_the_saved_ones() {
    let mut run = empty("global x: float\n[x = 4]");
    run.runtime.spawn(&Spawn::new("Main")).unwrap();
    run.ticks(1);
    let edited = empty("global x: float\nglobal y: float = x * 10\n[x = 4]").stage.program;
    let (runtime, _) = Runtime::restore(edited, &run.runtime.snapshot(), &mut run.stage).unwrap();
    assert_eq!(runtime.agent(AgentId(1)).unwrap().global("y"), Some(40.0.into()));
}

#[test]
fn a_hosts_value_that_its_place_would_change_is_refused() {
    let mut run = empty(STORY);
    let agent = run
        .runtime
        .spawn(&Spawn::new("Main").arguments(vec![2.0.into()]).global("flag", "TRUE"))
        .unwrap();
    let changed: [(&str, Value); 4] =
        [("count", 2.5.into()), ("count", 3e9.into()), ("flag", 1.into()), ("flag", "yes".into())];
    for (name, value) in changed {
        let refusal = run.runtime.set_global(agent, name, value.clone()).unwrap_err();
        assert!(refusal.message().contains("is not a value of type"));
        assert_eq!(run.runtime.spawn(&Spawn::new("Main").global(name, value)), Err(refusal));
    }
    assert!(run.runtime.spawn(&Spawn::new("Main").arguments(vec![2.5.into()])).is_err());
}
