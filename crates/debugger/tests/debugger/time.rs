//! Seeking, looking without changing, and what a long run costs.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_debugger::{Breakpoint, Lane, MOST_BYTES, Setting, Trigger};
use sandtable_planner::Position;
use sandtable_sandbox::Input;

use crate::*;

/// The hash after each tick of a run that no debugger has touched.
fn plain_hashes(ticks: u64) -> Vec<u64> {
    let mut rehearsal = start(BUSY).rehearsal().clone();
    let first = rehearsal.state_hash();
    [first]
        .into_iter()
        .chain((0..ticks).map(|_| {
            rehearsal.tick();
            rehearsal.state_hash()
        }))
        .collect()
}

#[test]
fn seeking_to_any_tick_gives_the_hash_that_playing_to_it_gives() {
    let (hashes, mut run, mut random) = (plain_hashes(2_500), start(BUSY), Pcg32::seed_from_u64(1));
    let far = (0..150).map(|_| random.random_range(0..=2_500));
    for tick in far.chain((0..=300).rev()) {
        run.seek(tick);
        assert_eq!(hash(&run), hashes[tick as usize], "at {tick}");
    }
}

#[test]
fn seeking_replays_inputs_settings_and_edits_at_their_ticks() {
    let (mut run, mut hashes) = (start(BUSY), Vec::new());
    for tick in 0..200 {
        match tick {
            0 | 48 => run.input(Input::Move(A, Position::new(5.0, tick as f64))),
            32 | 70 => run
                .set(Setting { agent: A, frame: None, name: "n".into(), value: "n + 1".into() })
                .unwrap(),
            64 | 99 => assert!(matches!(
                edit(&mut run, &BUSY.replace("0.3", &format!("0.{tick}"))),
                Edited::Applied(_)
            )),
            _ => {}
        }
        hashes.push(hash(&run));
        run.advance();
    }
    for tick in (0..200).rev().chain(0..200) {
        run.seek(tick);
        assert_eq!(hash(&run), hashes[tick as usize], "at {tick}");
    }
}

#[test]
fn watches_breakpoints_steps_and_questions_leave_the_hash_unchanged() {
    let (hashes, mut run, mut random) = (plain_hashes(1_400), start(BUSY), Pcg32::seed_from_u64(2));
    let on_rest = Breakpoint {
        condition: "far > 2 && !CanSee(b)".into(),
        ..Breakpoint::new(Trigger::Part(part("Roam:rest")))
    };
    run.set_breakpoints(&[on_rest, Breakpoint::new(Trigger::Change("n".into()))]);
    let mut stops_inside = 0;
    while run.moment().tick < 1_000 {
        let steps = [
            StepCommand::Into,
            StepCommand::Over,
            StepCommand::Condition,
            StepCommand::Tick,
            StepCommand::To(part("c")),
        ];
        match steps.get(random.random_range(0..=steps.len())) {
            Some(kind) => drop(step(&mut run, kind.clone())),
            None => run.step_back(),
        }
        watch(&run, "[n, MyPosition(), VisibleEnemies(), HasCoverFrom(Vector(9, 9))]");
        run.inquire(A, 0.5).overview();
        match run.moment().is_inside_a_tick() {
            true => stops_inside += 1,
            false => assert_eq!(hash(&run), hashes[run.moment().tick as usize]),
        }
    }
    assert!(stops_inside > 30, "{stops_inside}");
    run.seek(1_400);
    assert_eq!(hash(&run), hashes[1_400]);
}

#[test]
fn the_timeline_has_a_lane_for_each_depth_and_the_log_what_was_sensed() {
    let story = "x[Sub()] -> x\nbehavior Sub\n[Wait(1)] -> [fear = 1] -> end\nbehavior Other\n[Wait(0.5)] -> [OpenDoor(NearestDoor())]";
    let mut run = start(&story.replace("[Wait(0.5)]", "[MoveTo(Vector(20.7, 1))]"));
    run.seek(70);
    let spans = |(lane, spans): (Lane, &[sandtable_debugger::Span])| {
        (
            lane,
            spans
                .iter()
                .map(|it| format!("{} {}-{}", it.name, it.first, it.last))
                .collect::<Vec<_>>()
                .join(", "),
        )
    };
    let lanes: Vec<_> = run.log().lanes(A).map(spans).collect();
    let expected = [
        (Lane::Headline, "Main 0-0, Sub 1-70"),
        (Lane::Action, "Wait 1-30, Wait 32-61, Wait 63-70"),
        (Lane::Depth(0), "Main 0-70"),
        (Lane::Depth(1), "Sub 1-31, Sub 32-62, Sub 63-70"),
    ];
    assert_eq!(lanes, expected.map(|(lane, text)| (lane, text.to_owned())));
    let own = run.log().lines.iter().filter(|it| it.agent == "a").map(|it| it.text.as_str());
    assert_eq!(own.collect::<Vec<_>>(), ["starts Sub", "turns Nervous", "hears a door", "sees b"]);
}

/// Costs are counted in allocations, which follow the work done and never vary.
#[test]
#[ignore = "plays hundreds of runs"]
fn an_hour_stays_within_the_stated_memory_and_a_step_then_costs_what_it_did() {
    const HOUR: u64 = 108_000;
    let mut run = start(
        "x[Say(1); Sub()] -> x\nbehavior Sub\n[Wait(0.03)] -> end\nbehavior Other\nx[Sub()] -> x",
    );
    let cost = |run: &mut Run| {
        let steps = || {
            (0..64).for_each(|_| drop(step(run, StepCommand::Into)));
            (0..64).for_each(|_| run.step_back());
        };
        allocation_counter::measure(steps).count_total as f64
    };
    run.seek(300);
    let at_first = cost(&mut run);
    let mut growth = |tick| allocation_counter::measure(|| run.seek(tick));
    let (first_half, second_half) = (growth(HOUR / 2), growth(HOUR));
    assert!(
        first_half.bytes_current as u64 + second_half.bytes_max < MOST_BYTES as u64 / 8,
        "{first_half:?} {second_half:?}"
    );
    assert!(
        second_half.bytes_current < first_half.bytes_current / 2,
        "{first_half:?} {second_half:?}"
    );
    assert!(cost(&mut run) < 1.1 * at_first);
    assert_eq!(
        run.log().lanes(A).find(|it| it.0 == Lane::Depth(0)).map(|it| it.1[0].first),
        Some(0)
    );
}
