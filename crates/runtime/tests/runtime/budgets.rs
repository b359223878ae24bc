//! Every loop has a budget, and the error names the loop.

use sandtable_runtime::{AgentId, Event, Fault};

use crate::story::{Run, check, check_stop};

#[test]
fn a_loop_of_nodes_is_named_and_no_catch_node_can_keep_it_going() {
    check_stop(
        "behavior Main until-blocked\nlocal n: int\na[n += 1] -> [n -= 1] -> a\ncatch: [Log('caught')]",
        "",
        "this loop ran 10000 passes in one tick without waiting: Main: n += 1 > Main: n -= 1 > Main: n += 1",
    );
}

#[test]
fn the_budget_of_passes_is_exact_and_new_on_each_tick() {
    let story =
        "behavior Main until-blocked\n[] -> [] -> [Log(3)] -> (Tick() == 2) -> [] -> [Log(5)]";
    check(&format!("settings passes_per_tick: 3\n{story}"), "1 3, 2 5");
    let mut run = Run::new(&format!("settings passes_per_tick: 2\n{story}"));
    assert_eq!(run.ticks(3), "");
    assert!(run.main().fault().is_some_and(Fault::is_fatal));
}

#[test]
fn a_cycle_of_conditions_is_named() {
    let mut run = Run::new("[] -> a(Tick() > 0) -> (true) -> a");
    run.ticks(1);
    let message = run.main().fault().unwrap().message();
    assert!(message.starts_with("these conditions were tested over and over"), "{message}");
    assert!(message.contains("Tick() > 0 > true"), "{message}");
}

#[test]
fn a_search_that_doubles_at_every_condition_is_cut_off() {
    let ladder: String =
        (0..60).map(|n| format!("c{n} -> c{0}(true)\nc{n} -> c{0}\n", n + 1)).collect();
    let mut run = Run::new(&format!("settings passes_per_tick: 100\n[] -> c0(true)\n{ladder}"));
    run.ticks(1);
    assert!(run.main().fault().is_some_and(Fault::is_fatal));
}

#[test]
fn recursion_is_named() {
    check_stop(
        "[Other()]\nbehavior Other\n[Main()]",
        "",
        "these calls went 1000 behaviors deep without returning: Main > Other > Main",
    );
}

#[test]
fn a_one_tick_handler_that_leaves_its_trigger_true_is_stopped() {
    let mut run =
        Run::new("[] ~> (true) -> [Handler()]\nbehavior Handler one-tick\n[None()] -> end");
    run.ticks(1);
    assert!(run.main().fault().unwrap().message().contains("Handler: None()"));
}

#[test]
fn a_loop_in_an_aborted_frames_always_block_is_stopped() {
    check_stop(
        "[Sub()] -> (Tick() == 2) -> end\nbehavior Sub\n[]\nalways: a[None()] -> a",
        "",
        "this loop ran 10000 passes in one tick without waiting: Sub: None() > Sub: None()",
    );
}

#[test]
fn always_blocks_cannot_abort_one_another_for_ever() {
    check_stop(
        "a[Sub()] -> (true) -> end\nbehavior Sub\n[]\nalways: [Sub()] -> (true) -> end",
        "",
        "always blocks aborted one another more than 16 levels deep",
    );
}

#[test]
fn a_full_queue_stops_its_owner_and_names_the_sender() {
    let mut run = Run::new(
        "settings queue_length: 3
        [CreateAgent('deaf', 'Idle')] -> a[SendMessage(Agent(2), 1)] -> a
        behavior Idle
        []",
    );
    let fault = |run: &Run| run.runtime.agent(AgentId(2)).unwrap().fault().cloned();
    run.ticks(4);
    assert_eq!(fault(&run), None);
    run.ticks(3);
    assert_eq!(
        fault(&run).unwrap().message(),
        "3 messages were waiting unread when main sent another from `SendMessage(Agent(2), 1)`"
    );
    assert_eq!(run.main().fault(), None);
}

#[test]
fn one_agents_loop_does_not_stop_the_agent_that_it_acts_on() {
    for passes in 20..24 {
        let mut run = Run::new(&format!(
            "settings passes_per_tick: {passes}
            behavior Main until-blocked
            [CreateAgent('other', 'Tidy')] -> a[SetBehavior(Agent(2), 'Tidy')] -> a
            behavior Tidy
            []
            always: [] -> [] -> end"
        ));
        run.ticks(2);
        assert!(run.main().fault().unwrap().message().contains("SetBehavior"));
        assert_eq!(run.runtime.agent(AgentId(2)).unwrap().fault(), None);
    }
}

#[test]
fn another_agents_endless_always_block_stops_only_that_agent() {
    let mut run = Run::new(
        "behavior Main until-blocked
        [CreateAgent('other', 'Endless')] -> [SetBehavior(Agent(2), 'Endless')] -> [Log('on')]
        behavior Endless
        []
        always: a[] -> a",
    );
    assert_eq!(run.ticks(1), "1 on");
    assert!(run.runtime.agent(AgentId(2)).unwrap().fault().is_some());
}

#[test]
fn another_agents_endless_always_block_cannot_be_set_off_without_end() {
    let mut run = Run::new(
        "settings passes_per_tick: 100
        behavior Main until-blocked
        [CreateAgent('other', 'Endless')] -> a[SetBehavior(Agent(2), 'Endless')] -> a
        behavior Endless
        []
        always: a[Log(1)] -> a",
    );
    assert!(run.ticks(1).split(", ").count() <= 500);
    assert!(run.main().fault().is_some());
}

#[test]
fn always_blocks_cannot_set_one_another_off_for_ever() {
    check_stop(
        "[CreateAgent('a', 'Echo'); CreateAgent('b', 'Echo'); SetBehavior(Agent(2), 'Echo')]
        behavior Echo
        []
        always: [SetBehavior(Agent(5 - Int(Me())), 'Echo')] -> end",
        "",
        "`SetBehavior` set off always blocks in other agents until the 10000 passes of one tick were spent",
    );
}

#[test]
fn stacks_cannot_start_one_another_for_ever() {
    check_stop(
        "behavior Main one-tick\n[StartParallel('A')] -> end
        behavior A one-tick\n[StartParallel('B')] -> end
        behavior B one-tick\n[StartParallel('A')] -> end",
        "",
        "an agent may run at most 32 stacks in one tick",
    );
}

#[test]
fn texts_and_lists_cannot_grow_for_ever() {
    let grow =
        |local, step| format!("behavior Main until-blocked\nlocal it: {local}\na[{step}] -> a");
    let list = "a list may hold 100000 items and bytes of text, 16 levels deep";
    check_stop(&grow("text = 'x'", "it += it"), "", "a text may be at most 100000 bytes long");
    check_stop(&grow("list = [1]", "it += it"), "", list);
    check_stop(&grow("list", "it = [it]"), "", list);
}

#[test]
fn a_stack_that_sleeps_takes_its_share_of_the_budgets() {
    let story = "settings passes_per_tick: 200
        behavior Main\n[StartParallel('Spin')] -> a[] -> (HasMessage()) -> a
        behavior Spin until-blocked\n[Wait(0.1)] -> b[Log(1)] -> b";
    let (mut plain, mut watched) = (Run::new(story), Run::new(story));
    for _ in 0..10 {
        plain.runtime.tick(&mut plain.stage);
        // A tracer of every try keeps each stack awake.
        watched.runtime.tick_traced(&mut watched.stage, &mut |_, _: Event| {});
    }
    assert_eq!((plain.stage.lines.len(), watched.stage.lines.len()), (198, 198));
}
