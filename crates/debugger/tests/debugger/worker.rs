//! The worker, in a world whose ticks can be held up as by a long plan.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use sandtable_debugger::{
    Breakpoint, Command, Debugger, FrameRef, Part, Playback, Report, Setup, StepCommand, Trigger,
    Worker, WorldFactory,
};
use sandtable_model::Project;
use sandtable_rehearsal::{Input, LogEntries, Rehearsal, Source, Started, World};
use sandtable_runtime::{Fault, Host, HostCall, Runtime, Spawn, Value};

use super::{A, compile};

const TICK: Command = Command::Step(StepCommand::Tick, A, FrameRef { lane: 0, depth: 0 });
const SECOND: Command = Command::Advance { seconds: 0.25, speed: 4.0 };
/// An input with which the world panics.
const POISON: u32 = 13;

thread_local! {
    /// Each test has a thread, and so a gate, of its own.
    static GATE: Arc<Mutex<()>> = Arc::default();
}

#[derive(Clone)]
struct Gated {
    gate: Arc<Mutex<()>>,
    inputs: Vec<u32>,
}

impl Host for Gated {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        self.ask(call)
    }
}

impl World for Gated {
    fn step(&mut self, _: &mut Runtime) -> LogEntries {
        drop(self.gate.lock());
        Vec::new()
    }

    fn ask(&self, _: HostCall) -> Result<Value, Fault> {
        Ok(Value::Null)
    }

    fn adopt(&mut self, _: &sandtable_runtime::Program, _: &dyn World) {}

    fn write_state(&self, out: &mut Vec<u8>) {
        out.extend(format!("{:?}", self.inputs).bytes());
    }

    fn apply_input(&mut self, input: &Input) -> bool {
        self.inputs.extend(input.read::<u32>());
        assert!(!self.inputs.contains(&POISON), "the world is poisoned");
        true
    }
}

fn start(source: Source) -> Started {
    let Source::Scenario(launch) = source else { panic!("this world plays no traces") };
    let mut runtime = Runtime::new(launch.compiled.program.clone(), 1);
    runtime.spawn(&Spawn::new("Main")).unwrap();
    Ok(Rehearsal::new(runtime, Gated { gate: GATE.with(Arc::clone), inputs: Vec::new() }, 1_000))
}

fn project(step: u32) -> Project {
    sandtable_sketch::sketch(&format!(
        "file assets/test.ron Scenario(seconds: 1)\nglobal n: int\na[n = n + {step}] -> a"
    ))
}

fn fresh() -> Playback {
    let (project, factory) = (project(1), WorldFactory { compile, start });
    let setup = Setup { scenario: "assets/test.ron".into(), ..Setup::default() };
    Playback::new(Debugger::start(factory, &project, Arc::new(compile(&project)), setup).unwrap())
}

/// Lets `before` be done, asks for more while no tick can end, and then lets it all be done.
fn held_up(before: &[Command], ask: impl FnOnce(&mut Worker)) -> Worker {
    let mut worker = Worker::new(Duration::MAX);
    worker.begin(Some(fresh()));
    send(&mut worker, before);
    worker.patience = Duration::ZERO;
    GATE.with(|gate| {
        let _held = gate.lock();
        ask(&mut worker);
    });
    worker.collect(Duration::MAX);
    worker
}

fn send(worker: &mut Worker, commands: &[Command]) {
    commands.iter().for_each(|command| worker.send(command.clone()));
}

fn after(commands: &[Command]) -> Worker {
    held_up(&[], |worker| send(worker, commands))
}

fn debugger(worker: &Worker) -> &Debugger {
    &worker.view().unwrap().debugger
}

fn tick(worker: &Worker) -> u64 {
    debugger(worker).moment().tick
}

#[test]
fn the_view_stays_as_it_was_until_a_tick_has_ended() {
    let worker = held_up(&[], |worker| {
        assert!(!worker.has_begun());
        worker.send(TICK);
        worker.collect(Duration::ZERO);
        assert_eq!(
            (tick(worker), worker.busy_for().is_some(), worker.has_begun()),
            (0, true, true)
        );
    });
    assert_eq!((tick(&worker), worker.busy_for()), (1, None));
}

#[test]
fn a_pause_shows_at_once_and_drops_the_ticks_that_were_not_shown() {
    let mut worker = held_up(&[TICK, Command::Play], |worker| {
        send(worker, &[SECOND, Command::Pause]);
        assert!(!worker.view().unwrap().is_playing && worker.busy_for().is_none());
    });
    worker.send(TICK);
    worker.collect(Duration::MAX);
    assert_eq!(tick(&worker), 2);
}

#[test]
fn pauses_that_wait_behind_a_step_still_pause() {
    let worker = after(&[TICK, TICK, Command::Pause, Command::Pause]);
    assert_eq!((tick(&worker), worker.view().unwrap().is_playing), (2, false));
}

#[test]
fn inputs_outlive_a_pause_that_drops_ticks() {
    let [first, second] = [1, 2].map(|number| Command::Input(Input::new(&number)));
    let worker = held_up(&[Command::Play], |it| send(it, &[SECOND, first, second, Command::Pause]));
    let world = debugger(&worker).rehearsal().world.downcast::<Gated>().unwrap();
    assert_eq!((tick(&worker), world.inputs.as_slice()), (0, [1, 2].as_slice()));
}

#[test]
fn another_run_drops_what_waits_and_keeps_what_follows_it() {
    let worker = held_up(&[TICK], |worker| {
        send(worker, &[TICK, TICK, TICK]);
        worker.begin(Some(fresh()));
        assert_eq!((tick(worker), worker.busy_for()), (0, None));
        send(worker, &[TICK, TICK]);
    });
    assert_eq!(tick(&worker), 2);
}

#[test]
fn a_breakpoint_holds_for_ticks_that_have_not_been_shown() {
    let part = Part { behavior: "Main".into(), variant: 0, id: "a".into() };
    let mut worker =
        after(&[TICK, Command::Breakpoints(vec![Breakpoint::new(Trigger::Part(part))])]);
    assert_eq!(debugger(&worker).halt().and_then(|halt| halt.breakpoint), Some(0));
    assert!(matches!(worker.take_reports()[..], [Report::Halted(A)]));
}

#[test]
fn an_edit_is_taken_up_between_the_commands_before_and_after_it() {
    let edited = project(100);
    let edit = Command::Edit(edited.clone(), Arc::new(compile(&edited)), Vec::new());
    let mut worker = after(&[Command::Seek(9), Command::Seek(4), edit, TICK]);
    assert_eq!(tick(&worker), 5);
    let compiled = compile(&edited);
    let is_edited_at = |tick| {
        worker.send(Command::Seek(tick));
        worker.collect(Duration::MAX);
        let is_edited = debugger(&worker).is_running(&edited, &compiled);
        assert_eq!(worker.view().unwrap().is_before_an_edit, !is_edited);
        is_edited
    };
    assert_eq!([3, 4, 5].map(is_edited_at), [false, true, true]);
}

#[test]
#[should_panic(expected = "the world is poisoned")]
fn a_panic_in_the_run_reaches_the_caller() {
    after(&[Command::Input(Input::new(&POISON))]);
}
