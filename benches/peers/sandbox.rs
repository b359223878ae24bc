//! Whole runs in the sandbox: a growing town, and the sample's scenarios and experiments.

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use sandtable_compiler::Compiled;
use sandtable_debugger::{Debugger, HistoryRecorder, Recording, Setup};
use sandtable_lab::{Batch, Results, Status};
use sandtable_model::{Project, Scenario, write_file};
use sandtable_rehearsal::Rehearsal;
use sandtable_worlds::{FACTORY, compile};

use super::timing::{best_of, figure, timed};
use std::process::Command;

const BLOCK_M: usize = 25;
/// The town is timed from here, when its agents no longer all plan in one tick.
const SETTLED_S: f64 = 3.0;
/// A scenario's course depends on its seed, so each figure is over several.
const SEEDS: [u64; 3] = [1, 2, 3];

pub fn measure() {
    // Cargo runs a benchmark in its package's folder, which is the sample.
    let sample = Project::read(Path::new(".")).unwrap();
    let compiled = Arc::new(compile(&sample));
    growth();
    realtime(&sample, &compiled);
    longest_ticks(&sample, &compiled);
    speedup(&sample, &compiled);
    recording(&sample, &compiled);
    why();
}

fn setup(project: &Project, scenario: &str, seed: u64) -> Setup {
    let (path, _) = project.named::<Scenario>(scenario).unwrap();
    Setup { scenario: path.to_owned(), seed, ..Setup::default() }
}

fn finish(mut rehearsal: Rehearsal) -> Rehearsal {
    while !rehearsal.is_over() {
        rehearsal.tick();
    }
    assert!(rehearsal.stops.is_empty(), "{:?}", rehearsal.stops);
    rehearsal
}

/// Each agent has a block of 25 by 25 m with a house on it, and two sides alternate. They wander,
/// look and shout, so that sight, hearing, planning and avoidance all have work.
fn town(columns: usize, rows: usize) -> Project {
    let (mut walls, mut agents) = (String::new(), String::new());
    for nth in 0..columns * rows {
        let [x, y] = [nth % columns, nth / columns].map(|it| it * BLOCK_M);
        let corners = [(x + 8, y + 8), (x + 18, y + 8), (x + 18, y + 18), (x + 8, y + 18)];
        for side in 0..4 {
            write!(walls, "(from: {:?}, to: {:?}),", corners[side], corners[(side + 1) % 4])
                .unwrap();
        }
        let side = nth % 2;
        write!(agents, r#"(name: "a{nth}", side: "s{side}", at: ({x}, {y}), behavior: "Main"),"#)
            .unwrap();
    }
    sandtable_sketch::sketch(&format!(
        "file assets/town.ron Map(walls: [{walls}])
        file assets/walk.ron Scenario(map: \"town\", seconds: 15, agents: [{agents}])
        a[MoveTo(OrderedPlace() + Vector(Random(-6, 6), Random(-6, 6)), Walk, 0)] -> [Say(VisibleEnemy())] -> a"
    ))
}

fn growth() {
    let [mut small, mut large] = [(10, 10), (40, 25)].map(|(columns, rows)| {
        let project = town(columns, rows);
        let compiled = sandtable_compiler::compile(&project, Some(sandtable_sandbox::rules()));
        move || {
            let mut rehearsal =
                FACTORY.start_setup(&project, &compiled, &setup(&project, "walk", 1)).unwrap();
            while rehearsal.seconds() < SETTLED_S {
                rehearsal.tick();
            }
            let (mut ticks, mut shouts) = (0, 0);
            let (seconds, ()) = timed(|| {
                while !rehearsal.is_over() {
                    shouts +=
                        rehearsal.tick().iter().filter(|it| it.text.starts_with("says")).count();
                    ticks += 1;
                }
            });
            // Each shouts when it arrives.
            assert!(shouts >= columns * rows && rehearsal.stops.is_empty(), "{shouts} shouts");
            seconds / f64::from(ticks)
        }
    });
    let [small_s, large_s] = best_of(6, [&mut small, &mut large]);
    println!(
        "town: {:.0} µs a tick with 100 agents, {:.0} µs with 1,000",
        small_s * 1e6,
        large_s * 1e6
    );
    figure("sandbox_growth", large_s / small_s);
}

fn realtime(sample: &Project, compiled: &Compiled) {
    let (mut simulated_s, mut processor_s) = (0.0, 0.0);
    for seed in SEEDS {
        let (setup, mut ends) = (setup(sample, "street", seed), Vec::new());
        let mut run = || {
            let (seconds, end) =
                timed(|| finish(FACTORY.start_setup(sample, compiled, &setup).unwrap()));
            ends.push((end.seconds(), end.state_hash()));
            seconds
        };
        let [seconds] = best_of(2, [&mut run]);
        assert!(ends.iter().all(|it| *it == ends[0]));
        println!("street, seed {seed}: {:.0} s in {seconds:.2} s", ends[0].0);
        (simulated_s, processor_s) = (simulated_s + ends[0].0, processor_s + seconds);
    }
    figure("sandbox_realtime", simulated_s / processor_s);
}

/// Agents plan within their tick, and the window draws only between ticks.
fn longest_ticks(sample: &Project, compiled: &Compiled) {
    let longest_ms = |project: &Project, compiled: &Compiled, scenario: &str| {
        let mut rehearsal =
            FACTORY.start_setup(project, compiled, &setup(project, scenario, 1)).unwrap();
        let ticks =
            std::iter::from_fn(|| (!rehearsal.is_over()).then(|| timed(|| rehearsal.tick()).0));
        ticks.fold(0.0, f64::max) * 1e3
    };
    let all =
        sample.by_stem::<Scenario>().map(|(name, ..)| (longest_ms(sample, compiled, name), name));
    let (ms, name) = all.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("longest tick: {ms:.0} ms in the sample, in {name}");
    let town = town(40, 25);
    let compiled = sandtable_compiler::compile(&town, Some(sandtable_sandbox::rules()));
    println!("longest tick: {:.0} ms in the town of 1,000", longest_ms(&town, &compiled, "walk"));
}

/// The one figure that goes by the clock on the wall, so it needs two idle cores.
fn speedup(sample: &Project, compiled: &Compiled) {
    const PATH: &str = "assets/experiments/reactions.ron";
    let all = Mutex::new(Vec::new());
    let run = |jobs| {
        let results = Mutex::new(Results::plan(sample, compiled, PATH, 1, None).unwrap());
        let began = Instant::now();
        sandtable_lab::run(FACTORY, sample, &results, &Batch::new(NonZeroUsize::new(jobs)));
        let seconds = began.elapsed().as_secs_f64();
        all.lock().unwrap().push(results.into_inner().unwrap());
        seconds
    };
    let [one_s, two_s] = best_of(5, [&mut || run(1), &mut || run(2)]);
    let all = all.into_inner().unwrap();
    assert!(all.iter().all(|it| *it == all[0]));
    assert!(!all[0].rows.iter().any(|it| matches!(it.status, Status::Failed(_))));
    println!(
        "reactions: {} runs in {one_s:.3} s with one job, {two_s:.3} s with two",
        all[0].rows.len()
    );
    figure("experiment_speedup", one_s / two_s);
}

/// A run as `sandtable run` makes it, as it does with `--record`, and as the window does.
fn recording(sample: &Project, compiled: &Arc<Compiled>) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("office.sandrun");
    let mut sums = [0.0; 3];
    for seed in SEEDS {
        let setup = setup(sample, "office", seed);
        let run = || finish(FACTORY.start_setup(sample, compiled, &setup).unwrap());
        let record = || {
            let mut rehearsal = FACTORY.start_setup(sample, compiled, &setup).unwrap();
            let mut recorder = HistoryRecorder::default();
            while !rehearsal.is_over() {
                recorder.tick(&mut rehearsal);
            }
            write_file(&file, &Recording::text_of(sample, &setup, recorder, &mut rehearsal))
                .unwrap();
        };
        let debug = || {
            let mut debugger =
                Debugger::start(FACTORY, sample, compiled.clone(), setup.clone()).unwrap();
            while debugger.advance() {}
            debugger
        };
        let best =
            best_of(10, [&mut || timed(run).0, &mut || timed(record).0, &mut || timed(debug).0]);
        sums = std::array::from_fn(|nth| sums[nth] + best[nth]);

        let recording = Recording::read(&std::fs::read_to_string(&file).unwrap()).unwrap();
        let debugger = debug();
        assert!(recording.is_matched_by(&debugger));
        assert_eq!(debugger.rehearsal().state_hash(), run().state_hash());
    }
    let [plain_ms, recorded_ms, debugged_ms] = sums.map(|it| it * 1e3 / SEEDS.len() as f64);
    println!("office: {plain_ms:.1} ms a run, {recorded_ms:.1} ms with its recording written");
    println!("office: {debugged_ms:.1} ms in the debugger");
    figure("debugger_overhead", debugged_ms / plain_ms);
    figure("recording_overhead", recorded_ms / plain_ms);
}

/// The command itself, by the clock on the wall, early and late in a recording of the whole of `street`.
fn why() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("street.sandrun");
    let seconds_of = |before: &str, after: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable"));
        let began = Instant::now();
        let output =
            command.args(before.split(' ')).arg(&file).args(after.split(' ')).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        began.elapsed().as_secs_f64()
    };
    seconds_of("run . street --record", "--seed 1");
    let [early, late] =
        [600, 35_000].map(|tick| seconds_of("why", &format!("--agent sniper-a --tick {tick}")));
    println!("why: {early:.1} s at tick 600 of street, {late:.1} s at tick 35,000");
    figure("why_seconds", early.max(late));
}
