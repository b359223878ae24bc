//! Scheduling, messages, blackboards, and agents that act on one another.

use sandtable_runtime::{AgentId, Spawn};

use crate::story::{Run, check, check_stop, compiled};

const TALK: &str = "behavior Talk\na[Log(MyName())] -> a";

fn talkers(settings: &str, agents: &[(&str, i32, i32)]) -> Run {
    let mut run = Run::empty(compiled(&format!("{settings}\n{TALK}")).program, 1);
    for (name, frequency, priority) in agents {
        let spawn = Spawn::new("Talk").name(name).frequency(*frequency).priority(*priority);
        run.runtime.spawn(&spawn).unwrap();
    }
    run
}

#[test]
fn b11_equal_priorities_keep_creation_order() {
    let mut run = talkers("", &[("a", 0, 1), ("b", 0, 1), ("c", 0, -1), ("frozen", -1, 0)]);
    assert_eq!(run.ticks(2), "1 c, 1 a, 1 b, 2 c, 2 a, 2 b");
}

#[test]
fn b11_an_agent_that_is_still_due_can_be_moved_or_destroyed() {
    check(
        &format!(
            "local it: agent
            [it = CreateAgent('b', 'Talk'); CreateAgent('c', 'Talk')] -> \
            [SetUpdatePriority(5, it)] -> [] -> [DestroyAgent(it)] -> [SetUpdateFrequency(-1, Agent(3))]
            {TALK}"
        ),
        "2 b, 2 c, 3 c, 3 b, 4 c, 5 c",
    );
}

#[test]
fn slow_agents_take_the_least_busy_tick_of_their_period_and_the_latest_of_those() {
    let mut run = talkers("settings longest_update_period: 6", &[("a", 50, 0), ("b", 50, 0)]);
    assert_eq!(run.ticks(7), "2 b, 3 a, 5 b, 6 a");
    assert_eq!(talkers("", &[("a", 100, 0)]).ticks(2), "1 a, 2 a");
    check_stop("[SetUpdateFrequency(101)]", "", "an update frequency may be at most 100, not 101");
}

#[test]
fn an_id_is_never_used_again() {
    let mut run = talkers("", &[("a", 0, 0), ("b", 0, 0)]);
    run.runtime.despawn(AgentId(1), &mut run.stage);
    assert_eq!(run.runtime.spawn(&Spawn::new("Talk")), Ok(AgentId(3)));
    assert_eq!(run.ticks(1), "1 b, 1 agent-3");
}

#[test]
fn each_agent_keeps_its_own_globals_when_another_is_destroyed() {
    check(
        "global g: int = 1
        global t: text = 'x'
        [g = 5; CreateAgent('b', 'Show'); SetAgentGlobal(Agent(2), 't', 'y'); DestroyAgent(Me()); Log(g)]
        behavior Show
        [Log(t + g + Me())]",
        "1 5, 2 y12",
    );
}

#[test]
fn set_behavior_revives_a_finished_agent_and_push_behavior_does_not() {
    check(
        "local it: agent
        [it = CreateAgent('b', 'Say', [1])] -> (IsFinished(it)) -> [PushBehavior(it, 'Say', [2])] -> \
        [SetBehavior(it, 'Say', [3]); Log('set')] -> [Log(IsFinished(it))]
        behavior Say(n: int)
        [Log(n)] -> end",
        "2 1, 6 set, 6 3, 7 false",
    );
}

#[test]
fn messages_wait_in_order() {
    check(
        "{SendMessage(Me(), 'hi', 4); JoinGroup('g'); SendToGroup('g', 2); LeaveGroup('g'); SendToGroup('g', 3)} -> \
        more(HasMessage()) -> read[Log([MessageType(), MessageData(), MessageSender()]); NextMessage()] -> more",
        "2 [hi, 4, 1], 3 [2, null, 1]",
    );
    check_stop("[MessageType()]", "", "there is no message to read; test `HasMessage()` first");
}

#[test]
fn b12_a_group_is_a_set_of_living_agents() {
    check(
        "[JoinGroup('g'); JoinGroup('g'); CreateAgent('b', 'Join')] -> [] -> \
        {Log(GroupSize('g')); DestroyAgent(Agent(2)); Log(GroupSize('g'))} -> \
        {SendToGroup('g', 1); NextMessage(); Log(HasMessage()); DestroyGroup('g'); Log(GroupSize('g'))}
        behavior Join
        [JoinGroup('g')]",
        "3 2, 3 1, 4 false, 4 0",
    );
}

#[test]
fn b13_messages_and_boards_give_back_the_value_itself() {
    check(
        "local n: int
        {PostToBoard('b', 'k', 9); CreateBoard('b'); Log(ReadBoard('b', 'k')); PostToBoard('b', 'k', 4); \
        CreateBoard('b'); n = ReadBoard('b', 'k'); Log(ReadBoard('b', 'k') + 1); SendMessage(Me(), 0, n); \
        Log(MessageData() + 1); Log(HasBoard('b')); DestroyBoard('b'); Log(HasBoard('b'))}",
        "1 null, 1 5, 1 5, 1 true, 1 false",
    );
}

#[test]
fn the_wait_for_an_agent_ends_when_it_is_removed_unless_the_project_keeps_simbionics_rule() {
    let story = "local other: agent
        [other = CreateAgent('other', 'Leave')] -> w[] -> (IsFinished(other)) -> [Log([IsFinished(null), IsFinished(Agent(9))])]
        behavior Leave\n[DestroyAgent(Me())]";
    check(story, "4 [false, false]");
    check(&format!("settings backtracking: false\n{story}"), "4 [false, false]");
    check(&format!("settings removed_agents_finish: false\n{story}"), "");
}
