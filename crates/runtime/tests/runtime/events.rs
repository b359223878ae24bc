//! Declared events, groups and shared variables. There are 30 ticks in a second.

use sandtable_runtime::{AgentId, Spawn, Value};

use crate::snapshots::restore;
use crate::story::{Run, compiled};

const DECLARED: &str = concat!(
    r#"file behaviors/events.ron Catalog(groups: [(name: "radio", shared: [(name: "tally", type: "int", value: "10")]),"#,
    r#"(name: "squad", per: "side", shared: [(name: "plan", type: "int")])],"#,
    r#"events: [(name: "Alert", keeps: 0.2, parameters: [(name: "level", type: "int", default: "1")])])"#,
    "\nglobal side: int\n"
);

/// An agent for each behavior, in this order.
#[track_caller]
fn run(story: &str, behaviors: &[&str]) -> Run {
    let compiled = compiled(&format!("{DECLARED}{story}"));
    assert_eq!(compiled.error_count(), 0, "{:#?}", compiled.problems);
    let mut run = Run::empty(compiled.program, 1);
    for behavior in behaviors {
        run.runtime.spawn(&Spawn::new(behavior)).unwrap();
    }
    run
}

const LISTEN: &str = "behavior Listen\n[Join(radio)] -> a[] -> (On(Alert)) -> [Log(Int(Me()) + ':' + Alert.level + ':' + Int(Alert.sender))] -> a";

#[test]
fn a_group_hears_an_event_once_each_but_for_its_sender() {
    let story = format!(
        "[Join(radio)] -> a[Send(radio, Alert(7))] -> (On(Alert)) -> [Log('echo')]\n{LISTEN}\nbehavior Deaf\n[] -> (On(Alert)) -> [Log('stranger')]"
    );
    assert_eq!(run(&story, &["Main", "Listen", "Listen", "Deaf"]).logs(20), ["2:7:1", "3:7:1"]);
}

#[test]
fn an_event_waits_for_as_long_as_it_keeps() {
    for (opens_at, expected) in [(7, "8 heard"), (8, "")] {
        let story = format!(
            "[Send(Me(), Alert)] -> (Tick() >= {opens_at} and On(Alert)) -> [Log('heard')]"
        );
        assert_eq!(run(&story, &["Main"]).ticks(12), expected);
    }
}

#[test]
fn a_path_that_is_not_taken_uses_nothing_up_and_one_event_does_not_hide_the_next() {
    let story = "[Send(Me(), Alert(1)); Send(Me(), Alert(2))] -> a[] -> (On(Alert) and Alert.level == 2) -> b[Log(Alert.level)]
        b -> (On(Alert)) -> [Log(Alert.level)] -> (On(Alert)) -> [Log('third')]";
    assert_eq!(run(story, &["Main"]).logs(12), ["2", "1"]);
}

#[test]
fn each_stack_takes_an_event_for_itself() {
    let story = format!(
        "[StartParallel('Listen')] -> [Send(Me(), Alert(3))] -> (On(Alert)) -> [Log('main')]\n{LISTEN}"
    );
    assert_eq!(run(&story, &["Main"]).logs(12), ["main", "1:3:1"]);
}

#[test]
fn a_slow_agent_hears_what_was_sent_since_its_last_turn() {
    let mut run =
        run("settings longest_update_period: 20\n[] -> (On(Alert)) -> [Log('heard')]", &[]);
    let agent = run.runtime.spawn(&Spawn::new("Main").frequency(100)).unwrap();
    run.ticks(21);
    run.runtime.send(agent, "Alert", &[]).unwrap();
    assert_eq!(run.logs(60), ["heard"]);
}

#[test]
fn the_game_sends_to_an_agent_or_a_group_and_is_told_what_does_not_fit() {
    let mut run = run(LISTEN, &["Listen", "Listen"]);
    run.ticks(2);
    run.runtime.send(AgentId(2), "Alert", &[]).unwrap();
    assert_eq!(run.logs(4), ["2:1:0"]);
    run.runtime.send_to_group("radio", "Alert", &[5.into()]).unwrap();
    assert_eq!(run.logs(4), ["1:5:0", "2:5:0"]);
    let mut refusal = |event, arguments: &[Value]| {
        run.runtime.send(AgentId(1), event, arguments).unwrap_err().message().to_owned()
    };
    assert_eq!(refusal("Alarm", &[]), "there is no event `Alarm`");
    assert_eq!(refusal("Alert", &[2.5.into()]), "`2.5` is not a value of type int");
    assert_eq!(
        refusal("Alert", &[1.into(), 2.into()]),
        "`Alert` was given 2 arguments, and takes 1"
    );
}

#[test]
fn a_flood_of_events_stops_nobody_and_keeps_the_newest() {
    let story = "settings queue_length: 2\n[each x of [1, 2, 3, 4]: Send(Me(), Alert(x))] -> a[] -> (On(Alert)) -> [Log(Alert.level)] -> a";
    assert_eq!(run(story, &["Main"]).logs(12), ["3", "4"]);
}

#[test]
fn a_group_has_one_copy_of_a_shared_variable_and_one_for_each_value_of_its_per() {
    let story =
        "[side = Int(Me()) % 2] -> [tally += 1; plan += Int(Me())] -> [Log(tally + ':' + plan)]";
    assert_eq!(run(story, &["Main"; 3]).logs(4), ["13:4", "13:2", "13:4"]);
}

#[test]
fn a_waiting_event_and_a_shared_value_follow_a_rename_through_a_snapshot() {
    let story = format!(
        "{DECLARED}a[Join(radio); tally = 3; Send(Me(), Alert(4))] -> c(Tick() > 2 and On(Alert)) -> z[Log(Alert.level + tally)]"
    );
    let mut run = Run::new(&story);
    run.ticks(1);
    let renamed = [("Alert", "Alarm"), ("level", "height"), ("tally", "count"), ("radio", "net")]
        .iter()
        .fold(story, |story, (old, new)| {
            story
                .replace(old, new)
                .replace(&format!("name: {new:?}"), &format!("name: {new:?}, formerly: [{old:?}]"))
        });
    let json = run.json();
    restore(&mut run, &renamed, &json).unwrap();
    assert_eq!((run.runtime.losses().len(), run.logs(5)), (0, vec!["7".to_owned()]));
}
