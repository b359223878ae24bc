//! A program is lowered in one way for a tracer that is told everything, and in another for speed. The two must not differ.

use sandtable_runtime::{AgentId, Event, Spawn};
use sandtable_sketch::{network, stock_network, timed_network};

use crate::story::{Run, compiled};

/// Every call of the host, and the state after each tick.
#[track_caller]
fn assert_alike(story: &str, behaviors: &[&str]) -> Run {
    let mut plain = Run::empty(compiled(story).program, 1);
    plain.runtime.start_trace();
    for behavior in behaviors {
        plain.runtime.spawn(&Spawn::new(behavior)).unwrap();
    }
    let mut traced = plain.clone();
    for tick in 1..=25 {
        (plain.stage.tick, traced.stage.tick) = (tick, tick);
        plain.runtime.tick(&mut plain.stage);
        traced.runtime.tick_traced(&mut traced.stage, &mut |_: AgentId, _: Event| {});
        assert_eq!(plain.runtime.take_trace(), traced.runtime.take_trace(), "{story}");
    }
    plain
}

#[test]
#[ignore = "tries many generated cases"]
fn they_agree_in_networks_whose_conditions_and_steps_are_mostly_plain() {
    let plainer = [
        ("passes_per_tick: 60", "passes_per_tick: 65"),
        ("Tick() % 4 == ", "Tick() <= 1"),
        ("Tick() % 3 == ", "Tick() != "),
        ("Chance(0.5)", "n < 2"),
        ("Rate(10)", "!IsDone()"),
        ("Is(Nervous)", "calmness >= 0.5"),
        ("(HasMessage())", "(Liar())"),
        ("(true)", "(!(g == 1))"),
        ("(false)", "(Tick() > 5)"),
        ("(Failed())", "(Rank == Officer)"),
        ("Log(n)", "Log(7)"),
        ("Log(Time())", "n += 2147483000"),
        ("Log(Random())", "Fail()"),
    ];
    for story in
        (0..400).map(network).chain((0..150).map(timed_network)).chain((0..150).map(stock_network))
    {
        let story = plainer.iter().fold(story, |it, (old, new)| it.replace(old, new));
        assert_alike(&story, &["B0", "B1", "B2", "B3"]);
    }
}

#[test]
fn each_comparison_holds_alike_at_its_bounds_and_for_what_is_no_number() {
    let numbers = [
        "0",
        "-0.0",
        "5e-324",
        "-5e-324",
        "1",
        "1.0000000000000002",
        "1.7976931348623157e308",
        "1 / 0",
        "-1 / 0",
        "0 / 0",
    ];
    for comparison in ["<", "<=", "==", "!=", ">=", ">"] {
        for bound in numbers {
            let tried = |(nth, number)| {
                format!(
                    "a{nth}[x = {number}] -> (x {comparison} {bound}) -> [Log({nth})] -> a{next}\na{nth} -> a{next}\n",
                    next = nth + 1
                )
            };
            let chain: String = numbers.iter().enumerate().map(tried).collect();
            let run = assert_alike(&format!("local x: float\n{chain}a10[Log('end')]"), &["Main"]);
            assert!(run.stage.lines.last().unwrap().ends_with("end"));
        }
    }
}

#[test]
fn the_budget_of_conditions_runs_out_at_the_same_one() {
    let exits = "a -> (Tick() < 0) -> end\n".repeat(63);
    let story = format!(
        "settings passes_per_tick: 65\nbehavior Main\na[Main()] -> (IsDone()) -> end\n{exits}"
    );
    let run = assert_alike(&story, &["Main"]);
    assert!(run.main().fault().unwrap().message().contains("tested over and over"));
}

#[test]
fn they_agree_in_generated_networks() {
    for story in (0..20).flat_map(|seed| [network(seed), timed_network(seed), stock_network(seed)])
    {
        assert_alike(&story, &["B0", "B1", "B2", "B3"]);
    }
}

#[test]
fn an_agent_that_sleeps_wakes_for_its_timers_its_wait_and_its_messages() {
    let run = assert_alike(
        "settings ticks_per_second: 10
        behavior Main
        nap[Nap()] -> (After(1.2)) -> [Log('late')] -> rest[Wait(0.4)] -> [Log('rested')]
        nap ~> (HasMessage()) -> {Log('mail'); NextMessage()}
        behavior Nap
        [Wait(100)] -> end
        behavior Post
        [Wait(0.5)] -> [SendMessage(Agent(1), 1)] -> end",
        &["Main", "Post"],
    );
    let said: Vec<&str> =
        run.stage.lines.iter().filter_map(|line| line.split(' ').next_back()).collect();
    assert_eq!(said, ["mail", "late", "rested"]);
}

#[test]
fn bindings_on_a_path_see_one_another_and_are_stored_only_if_it_is_taken() {
    let run = assert_alike(
        "local x: int = 1
        local y: int = 2
        local t: int
        a[] -> (x = 9 @ x < 0) -> end
        a -> (t = x; x = y; y = t @ x > y) -> [Log(x * 10 + y)] -> end",
        &["Main"],
    );
    assert!(run.stage.lines.last().unwrap().ends_with("21"));
}

#[test]
fn running_a_program_changes_nothing_that_its_fingerprint_is_made_from() {
    let program = compiled(&stock_network(1)).program;
    let before = format!("{:?}", program.code());
    let mut run = Run::empty(program.clone(), 1);
    let agent = run.runtime.spawn(&Spawn::new("B0")).unwrap();
    assert!(run.runtime.agent(agent).unwrap().globals().count() > 0);
    run.ticks(10);
    assert!(format!("{:?}", program.code()) == before);
}
