//! Agents that create, destroy and reschedule one another, and the errors of built-in functions.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{check, project, same_trace};

const TALK: &str = "behavior Talk\na[Log(MyName())] -> a";

#[test]
fn destroying_an_agent_that_is_still_due_stops_no_other() {
    let text = r#"local w: agent
        [w = CreateAgent("k", "Talk")] -> [Log("x")] -> [DestroyAgent(w)] -> [Log("a")] -> [Log("b")]"#;
    check(&format!("{text}\n{TALK}"), "2 x, 2 k, 4 a, 5 b");
}

#[test]
fn an_agent_that_is_frozen_or_given_a_priority_keeps_the_turn_that_was_due() {
    let text = r#"local w: agent
        [w = CreateAgent("k", "Talk")] -> [SetUpdateFrequency(-1, w)] -> [Log("a")] -> b[SetUpdateFrequency(0, w)]
        b -> [Log("b"); SetUpdatePriority(-1, w)] -> [Log("c")]"#;
    check(&format!("{text}\n{TALK}"), "2 k, 3 a, 5 b, 5 k, 6 k, 6 c");
    let text = r#"local w: agent
        [w = CreateAgent("k", "Talk")] -> [SetUpdateFrequency(-1, w); SetUpdateFrequency(-1)]"#;
    assert_eq!(same_trace(&project(&format!("{text}\n{TALK}"))), "2 k\n");
}

#[test]
fn an_agent_that_destroys_itself_ends_its_turn() {
    let text = r#"[Sub()] -> (HasMessage()) -> end
        behavior Sub
        [DestroyAgent(Me()); CreateBoard("b"); SetUpdateFrequency(0); Log(MyName())] -> [Log("never")]"#;
    assert_eq!(same_trace(&project(text)), "1 main\n");
}

#[test]
fn a_removed_agent_is_finished_unless_the_project_has_simbionics_rule() {
    let text = r#"local a: agent
        local b: agent
        [a = CreateAgent("a", "Idle"); b = CreateAgent("b", "Leave")] -> x[Log(IsFinished(a)); DestroyAgent(a)]
        x -> [Log([IsFinished(a), IsFinished(b), IsFinished(null), IsFinished(Agent(9))] + "")]
        behavior Idle
        [None()]
        behavior Leave
        [DestroyAgent(Me())]"#;
    assert_eq!(same_trace(&project(text)), "2 false\n3 [true, true, false, false]\n");
    let imported = project(&format!("settings removed_agents_finish: false\n{text}"));
    assert_eq!(same_trace(&imported), "2 false\n3 [false, false, false, false]\n");
}

#[test]
#[ignore = "tries many generated cases"]
fn random_changes_to_the_schedule_keep_their_traces() {
    for seed in 0..20 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut chart = || {
            let node = |_| {
                let agent = format!("Agent({})", random.random_range(1..7));
                let change = match random.random_range(0..12) {
                    0 => format!("DestroyAgent({agent})"),
                    1..3 => format!("SetUpdateFrequency(-1, {agent})"),
                    3..7 => format!("SetUpdateFrequency(0, {agent})"),
                    _ => format!("SetUpdatePriority({}, {agent})", random.random_range(-2..3)),
                };
                format!("[{change}; Log(Int(Me()))]")
            };
            (0..8).map(node).collect::<Vec<_>>().join(" -> ")
        };
        let (main, a, b) = (chart(), chart(), chart());
        let creating = r#"CreateAgent("", "A"); CreateAgent("", "B"); "#.repeat(2);
        let text = format!("{{{creating}Log(0)}} -> {main}\nbehavior A\n{a}\nbehavior B\n{b}");
        assert!(same_trace(&project(&text)).lines().count() > 3, "{text}");
    }
}

#[test]
fn the_errors_of_built_in_functions_reach_the_catch_node() {
    for failing in [
        "Log(MessageType())",
        "Log(MessageSender())",
        "Log(MessageData())",
        "SetUpdateFrequency(n)",
        "CreateAgent(\"k\", \"Talk\", [], n)",
    ] {
        let text = format!("global n: int = 200\n[{failing}] -> [Log(0)]\ncatch: [Log(1)]\n{TALK}");
        assert_eq!(same_trace(&project(&text)), "2 1\n", "{failing}");
    }
}

#[test]
fn a_message_that_is_sure_to_be_there_is_read_anywhere_under_a_catch_node() {
    let text = r#"local kind: any
        [JoinGroup("g"); SendToGroup("g", 1, 2)] -> (HasMessage()) -> (MessageType() == 1) -> a[kind = MessageData() @ Log(kind); NextMessage()]
        a -> (!HasMessage() || MessageSender() == Me()) -> [Log("none")]
        catch: end"#;
    check(text, "2 2, 3 none");
}
