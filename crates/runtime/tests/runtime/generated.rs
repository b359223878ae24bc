//! What must hold for any network at all. The stage itself panics if an action ends twice.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_runtime::{AgentId, Event, Fault, Host, HostCall, Runtime, Snapshot, Spawn, Value};
use sandtable_sketch::{network, stock_network, timed_network};

use crate::story::{Run, compiled};

const TICKS: u32 = 20;

/// `SANDTABLE_SEEDS` asks for a longer search.
fn for_each_network(seeds: u64, test: impl Fn(u64, Run)) {
    for_each_of(network, seeds, test);
}

fn for_each_of(draw: fn(u64) -> String, seeds: u64, test: impl Fn(u64, Run)) {
    /// Says which network a panic arose in.
    struct Witness(u64, String);
    impl Drop for Witness {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("seed {}:\n{}", self.0, self.1);
            }
        }
    }
    for seed in 0..std::env::var("SANDTABLE_SEEDS").map_or(seeds, |text| text.parse().unwrap()) {
        let witness = Witness(seed, draw(seed));
        let mut run = Run::empty(compiled(&witness.1).program, seed);
        for behavior in ["B0", "B0", "B1"] {
            run.runtime.spawn(&Spawn::new(behavior)).unwrap();
        }
        test(seed, run);
    }
}

fn assert_every_action_ends(mut run: Run) {
    let agents: Vec<AgentId> = run.runtime.agents().map(|agent| agent.id()).collect();
    agents.into_iter().for_each(|agent| run.runtime.despawn(agent, &mut run.stage));
    assert_eq!(run.stage.actions.len(), 0);
}

#[test]
fn each_action_ends_exactly_once_and_tracing_changes_nothing() {
    let kinds = std::cell::RefCell::new(std::collections::HashSet::new());
    let test = |_, mut run: Run| {
        let (mut traced, mut open) = (run.clone(), std::collections::BTreeSet::new());
        for _ in 0..TICKS {
            traced.stage.tick += 1;
            traced.runtime.tick_traced(&mut traced.stage, &mut |_: AgentId, event: Event| {
                let name = format!("{event:?}");
                kinds.borrow_mut().insert(name[..name.find('(').unwrap()].to_owned());
                match event {
                    Event::Started(id, "Work") => drop(open.insert(id)),
                    Event::Ended(id, _) | Event::Cancelled(id) => drop(open.remove(&id)),
                    _ => {}
                }
            });
        }
        assert_eq!((run.ticks(TICKS), run.json()), (traced.ticks(0), traced.json()));
        assert!(open.iter().eq(run.stage.actions.keys()));
        assert_every_action_ends(run);
    };
    for_each_network(200, test);
    for_each_of(stock_network, 60, test);
    assert_eq!(kinds.borrow().len(), 20, "some kind of event is missing from {kinds:?}");
}

#[test]
fn a_run_restored_at_any_tick_equals_the_unbroken_run() {
    let test = |_, mut run: Run| {
        let mut restored: Vec<Run> = Vec::new();
        for _ in 0..TICKS {
            let (snapshot, mut stage) =
                (serde_json::from_str(&run.json()).unwrap(), run.stage.clone());
            let (runtime, restarts) =
                Runtime::restore(stage.program.clone(), &snapshot, &mut stage).unwrap();
            assert_eq!(restarts, []);
            restored.push(Run { runtime, stage });
            let heard = run.ticks(1);
            restored.iter_mut().for_each(|other| assert_eq!(other.ticks(1), heard));
        }
        let end = run.json();
        restored.iter().for_each(|other| assert_eq!(other.json(), end));
    };
    for_each_network(80, test);
    for_each_of(timed_network, 60, test);
    for_each_of(stock_network, 60, test);
}

#[test]
#[ignore = "tries many generated cases"]
fn each_action_ends_exactly_once_across_any_edit() {
    let test = |draw: fn(u64) -> String, seed, mut run: Run| {
        let original = draw(seed);
        let other = draw(seed + 1_000_000);
        let cut = |text: &str| text.find(&format!("behavior B{}", seed % 4)).unwrap();
        for edited in [original[..cut(&original)].to_owned() + &other[cut(&other)..], original] {
            run.ticks(7);
            run.stage.program = compiled(&edited).program;
            let (program, snapshot) = (run.stage.program.clone(), run.runtime.snapshot());
            run.runtime = Runtime::restore(program, &snapshot, &mut run.stage).unwrap().0;
        }
        run.ticks(7);
        assert_every_action_ends(run);
    };
    for_each_network(100, |seed, run| test(network, seed, run));
    for_each_of(timed_network, 60, |seed, run| test(timed_network, seed, run));
    for_each_of(stock_network, 60, |seed, run| test(stock_network, seed, run));
}

/// A damaged snapshot may name actions that never started, which the stage would not forgive.
struct Lenient;

impl Host for Lenient {
    fn call(&mut self, _: HostCall) -> Result<Value, Fault> {
        Ok(Value::Null)
    }
}

#[test]
fn a_damaged_snapshot_is_refused_or_runs_but_never_panics() {
    const SWAPS: &[&[&str]] = &[
        &["true", "false"],
        &["\"Entered\"", "\"InProgress\"", "\"Ran\""],
        &["\"Called\"", "\"Placed\"", "\"Handler\"", "\"Aside\"", "\"Aborted\""],
        &["\"Running\"", "\"Finished\"", "\"Stopped\""],
        &["\"n0\"", "\"n1\"", "\"n2\"", "\"end\""],
        &["\"B0\"", "\"B1\"", "\"B2\""],
        &[":0,", ":1,", ":2,", ":65535,", ":4294967295,"],
        &["\"interruption\":null", "\"interruption\":[0,\"n1\"]"],
    ];
    let restored = std::cell::Cell::new(0);
    for_each_network(60, |seed, mut run| {
        let mut random = Pcg32::seed_from_u64(seed);
        run.ticks(6);
        let sound = run.json();
        for swap in SWAPS.iter().cycle().take(24) {
            let found: Vec<_> = swap.iter().flat_map(|word| sound.match_indices(word)).collect();
            let Some((at, old)) = found.get(random.random_range(0..found.len().max(1))) else {
                continue;
            };
            let mut json = sound.clone();
            json.replace_range(*at..at + old.len(), swap[random.random_range(0..swap.len())]);
            let Ok(snapshot) = serde_json::from_str::<Snapshot>(&json) else { continue };
            if let Ok((mut runtime, _)) =
                Runtime::restore(run.stage.program.clone(), &snapshot, &mut Lenient)
            {
                (0..5).for_each(|_| runtime.tick(&mut Lenient));
                restored.update(|it| it + 1);
            }
        }
    });
    assert!(restored.get() > 300, "only {} were restored", restored.get());
}
