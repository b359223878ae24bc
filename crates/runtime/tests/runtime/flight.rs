//! The flight recorder.

use rand::{RngExt, SeedableRng};
use sandtable_runtime::{
    AgentId, Fault, FlightRecording, Host, HostCall, Program, Runtime, Spawn, Trace, Value,
};
use sandtable_sketch::{sketch, stock_network};

use crate::guards::{self, Guards};
use crate::story::{Run, compiled};

fn guards() -> Program {
    sandtable_compiler::compile(
        &sketch(&format!("settings ticks_per_second: 20\n{}", guards::PROJECT)),
        None,
    )
    .program
}

/// A recording that holds a whole run, and that run's trace.
fn recorded(seed: u64) -> (Vec<u8>, String) {
    let mut run = Run::empty(compiled(&stock_network(seed)).program, seed);
    run.runtime.start_trace();
    run.runtime.start_flight_recorder(4.0, "charts");
    for _ in 0..3 {
        let agent = run.runtime.spawn(&Spawn::new("B0")).unwrap();
        run.runtime.set_global(agent, "calmness", 0.25).unwrap();
        run.runtime.send_message(agent, "kind", [1.0, 2.0, 3.0]).unwrap();
        run.ticks(12);
    }
    (run.runtime.flight_recording().unwrap(), run.runtime.stop_trace())
}

#[test]
fn a_recording_plays_as_the_run_went() {
    for seed in 0..40 {
        let (file, trace) = recorded(seed);
        let played = FlightRecording::read(&file, usize::MAX).unwrap();
        assert_eq!((played.is_whole, &*played.charts), (true, "charts"));
        assert!(
            trace.starts_with(&played.trace)
                && trace.lines().count() <= played.trace.lines().count() + 1,
            "seed {seed}"
        );
    }
}

#[test]
fn a_damaged_recording_plays_as_far_as_it_is_sound() {
    [recorded(1).0, recorded_in_part(1).0].into_iter().for_each(assert_survives_damage);
}

fn assert_survives_damage(file: Vec<u8>) {
    let (body, mut dice) =
        (file.iter().position(|it| *it == b'\n').unwrap() + 1, rand_pcg::Pcg32::seed_from_u64(1));
    for _ in 0..300 {
        let mut damaged = file[..dice.random_range(body + 1..file.len())].to_vec();
        let at = dice.random_range(body..damaged.len());
        damaged[at] = dice.random();
        Trace::read(&FlightRecording::read(&damaged, usize::MAX).unwrap().trace).unwrap();
    }
    assert!(FlightRecording::read(&file[..body / 2], usize::MAX).is_err());
}

#[test]
fn a_minute_of_250_agents_takes_under_2_mb_and_a_steady_tick_no_new_memory() {
    let (program, mut guards) = (guards(), Guards::new(250));
    let mut runtime = guards.runtime(&program);
    runtime.start_flight_recorder(48.0, "");
    // Five whole segments are the most that it holds, and make a minute.
    (0..1_450).for_each(|_| runtime.tick(&mut guards));
    let steady = allocation_counter::measure(|| (0..230).for_each(|_| runtime.tick(&mut guards)));
    let file = runtime.flight_recording().unwrap();
    assert!(steady.count_total == 0 && file.len() < 2_000_000, "{steady:?}, {} bytes", file.len());
}

#[test]
fn only_the_last_seconds_are_kept_and_a_fault_is_told_once() {
    let mut run =
        Run::new("settings ticks_per_second: 10\na[Log(1)] -> (Tick() > 500) -> [Fail()]\na -> a");
    run.runtime.start_flight_recorder(4.0, "");
    run.ticks(500);
    assert!(run.runtime.flight_recording_of_a_fault().is_none());
    run.ticks(2);
    let played =
        FlightRecording::read(&run.runtime.flight_recording_of_a_fault().unwrap(), usize::MAX)
            .unwrap();
    let first = Trace::read(&played.trace).unwrap().snapshot().tick();
    assert!((451..=461).contains(&first) && played.trace.contains("it broke"), "{first}");
    assert!(
        run.runtime.agent(AgentId(1)).unwrap().fault().is_some()
            && run.runtime.flight_recording_of_a_fault().is_none()
    );
}

#[test]
fn answers_that_change_steadily_take_next_to_no_room_and_play_back_exactly() {
    struct Walkers(f64);
    impl Host for Walkers {
        fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
            let odd = [f64::NAN, f64::INFINITY, -0.0][self.0 as usize % 3];
            Ok([
                self.0 * f64::from(call.agent.0),
                1.5 - self.0,
                if self.0 < 9.0 { odd } else { 0.0 },
            ]
            .into())
        }
    }
    let story = r#"file behaviors/catalog.ron Catalog(predicates: [(name: "Place", returns: "vector")])
        behavior Main
        a[] -> (Length(Place()) < 0) -> end"#;
    let mut runtime = Runtime::new(sandtable_compiler::compile(&sketch(story), None).program, 1);
    (0..50).for_each(|_| drop(runtime.spawn(&Spawn::new("Main"))));
    runtime.start_trace();
    runtime.start_flight_recorder(100.0, "");
    (0..400).for_each(|tick| runtime.tick(&mut Walkers(f64::from(tick) * 0.75)));
    let file = runtime.flight_recording().unwrap();
    let answers = file.len() - file.iter().position(|byte| *byte == b'\n').unwrap();
    assert!(answers < 50 * 400 / 2, "{answers} bytes");
    assert!(
        runtime.stop_trace().starts_with(&FlightRecording::read(&file, usize::MAX).unwrap().trace)
    );
}

/// Each agent picks at random among all the things that others can notice, and logs all that it can notice of them.
const CHATTER: &str = r#"file behaviors/events.ron Catalog(groups: [(name: "all")], events: [(name: "Hail", parameters: [(name: "n", type: "int")])])
    settings longest_update_period: 3, queue_length: 6
    global g: int
    behavior Main
    local other: agent
    a[other = Agent(RandomInt(1, 9))] -> (On(Hail)) -> [Log([Hail.n, Hail.sender])] -> a
    a -> (HasMessage() && Chance(0.7)) -> {Log([MessageData(), MessageSender()]); NextMessage()} -> a
    a -> (Chance(0.1)) -> {Join(all); JoinGroup('some')} -> a
    a -> (Chance(0.1)) -> {Send(all, Hail(Tick())); SendToGroup('some', 'kind', [Tick(), 'two'])} -> a
    a -> (Chance(0.1)) -> {SendMessage(other, 'kind', Tick()); SetAgentGlobal(other, 'g', Tick())} -> a
    a -> (Chance(0.1)) -> {CreateBoard('b'); PostToBoard('b', 'key', Tick()); LeaveGroup('some')} -> a
    a -> (Chance(0.1)) -> {SetUpdateFrequency(RandomInt(0, 100)); SetUpdatePriority(RandomInt(0, 3), other)} -> a
    a -> (Chance(0.02)) -> {DestroyBoard('b'); DestroyGroup('some'); CreateAgent('new', 'Main'); DestroyAgent(other)} -> a
    a -> (Chance(0.05)) -> [SetBehavior(Me(), 'Main')]
    a -> (Chance(0.1)) -> [Work(2)] -> a
    a -> [Log([g, GroupSize('some'), ReadBoard('b', 'key'), Exists(other)])] -> a
    always: [SendToGroup('some', 'farewell', Tick())] -> end"#;

/// A run of those agents, in which the game leaves out more and more of them. Gives its file, its whole trace, and who was kept.
fn recorded_in_part(seed: u64) -> (Vec<u8>, String, Vec<AgentId>) {
    let (mut run, mut dice) = (Run::new(CHATTER), rand_pcg::Pcg32::seed_from_u64(seed));
    run.runtime = Runtime::new(run.runtime.program().clone(), seed);
    let mut kept: Vec<AgentId> =
        (0..8).map(|_| run.runtime.spawn(&Spawn::new("Main")).unwrap()).collect();
    run.runtime.start_trace();
    run.runtime.start_flight_recorder(2.0, "");
    for round in 0..40 {
        if round % 8 == 0 {
            _ = run
                .runtime
                .leave_out_of_flight_recording(kept.remove(dice.random_range(0..kept.len())));
        }
        run.ticks(3);
        let agent = AgentId(dice.random_range(1..9));
        _ = match dice.random_range(0..4) {
            0 => run.runtime.set_behavior(agent, "Main", &[], &mut run.stage),
            1 => run.runtime.set_global(agent, "g", round),
            2 => run.runtime.send_message(agent, "kind", round),
            _ if run.stage.actions.is_empty() => run.runtime.tick_agent(agent, &mut run.stage),
            _ => Ok(()),
        };
    }
    (run.runtime.flight_recording().unwrap(), run.runtime.stop_trace(), kept)
}

#[test]
fn agents_do_the_same_in_a_recording_that_leaves_others_out() {
    let (program, mut calls) = (compiled(CHATTER).program, 0);
    for seed in 0..60 {
        let (file, whole, kept) = recorded_in_part(seed);
        let played = FlightRecording::read(&file, usize::MAX).unwrap();
        let is_of_the_kept = |line: &&str| {
            line.starts_with(r#"{"Tick""#)
                || kept.iter().any(|it| line.starts_with(&format!(r#"{{"Call":[{it},"#)))
        };
        let [whole, part] =
            [&whole, &played.trace].map(|it| it.lines().filter(is_of_the_kept).collect::<Vec<_>>());
        assert!(played.is_whole && whole.ends_with(&part), "seed {seed}");
        assert!(played.trace.contains("LeftOut"), "seed {seed}");
        assert_eq!(Trace::read(&played.trace).unwrap().replay(&program), Ok(()), "seed {seed}");
        calls += part.iter().filter(|it| it.contains("Call")).count();
    }
    assert!(calls > 1_000, "{calls}");
}

#[test]
fn agents_that_are_left_out_take_no_room() {
    let size_with = |kept: u32| {
        let (program, mut guards) = (guards(), Guards::new(250));
        let mut runtime = guards.runtime(&program);
        runtime.start_flight_recorder(48.0, "");
        (kept + 1..=250).for_each(|it| runtime.leave_out_of_flight_recording(AgentId(it)).unwrap());
        (0..1_200).for_each(|_| runtime.tick(&mut guards));
        let file = runtime.flight_recording().unwrap();
        file.len() - file.iter().position(|byte| *byte == b'\n').unwrap()
    };
    assert!(size_with(10) * 10 < size_with(250));
}

#[test]
fn no_agent_is_left_out_where_another_could_read_or_change_its_stacks() {
    for (call, name) in [
        ("Log(IsFinished(Agent(2)))", "IsFinished"),
        ("SetBehavior(Agent(2), 'Main')", "SetBehavior"),
    ] {
        let mut run = Run::new(&format!("[{call}]"));
        assert!(
            run.runtime
                .leave_out_of_flight_recording(AgentId(1))
                .unwrap_err()
                .message()
                .contains("is off")
        );
        run.runtime.start_flight_recorder(4.0, "");
        let refusal = run.runtime.leave_out_of_flight_recording(AgentId(1)).unwrap_err();
        assert!(refusal.message().contains(name), "{refusal}");
    }
}
