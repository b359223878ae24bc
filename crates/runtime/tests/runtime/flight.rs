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
    let (file, _) = recorded(1);
    let (body, mut dice) =
        (file.iter().position(|it| *it == b'\n').unwrap() + 1, rand_pcg::Pcg32::seed_from_u64(1));
    for _ in 0..100 {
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
