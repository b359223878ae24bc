//! The promise that a run repeats.

use crate::*;

fn finish(mut rehearsal: Rehearsal) -> u64 {
    run(&mut rehearsal, u64::MAX);
    rehearsal.state_hash()
}

fn skirmish(seed: u64) -> Rehearsal {
    let map = format!(
        "{}, hills: [(at: (8, 9), radius: 12, height: 2)], trees: [(at: (12, 1))]",
        hut("Plaster", "Shut")
    );
    let crowd = r#"(name: "c", count: 5, side: "red", behavior: "Other", at: (22, 2))"#;
    stage("(0, 0), armor: 0.9, grenades: {Smoke: 1, Fragmentation: 1}", "(9, 2)").on(&map).and(crowd).seed(seed).start(
        "[ThrowGrenade(Fragmentation, Vector(19, 3))] -> [ThrowGrenade(Smoke, Vector(9, 9), Soft)] -> a[TurnToTarget(b, 9)] -> [SprayFire(0.5)] -> [Wait(Random())] -> a
        behavior Other
        a[MoveTo(Vector(Random(5, 23), Random(-3, 3)))] -> a",
    )
}

#[test]
fn the_same_seed_gives_the_same_run_and_a_restored_one_goes_on_the_same() {
    let (whole, mut broken) = (finish(skirmish(5)), skirmish(5));
    for _ in 0..10 {
        run(&mut broken, 23);
        assert_eq!(finish(broken.clone()), whole);
    }
    assert_ne!(finish(skirmish(6)), whole);
}

/// The same in every process, and in debug and release builds. A commit that moves it says why.
#[test]
fn the_hash_of_a_run_is_pinned() {
    assert_eq!(format!("{:016x}", finish(skirmish(5))), "ae8e50463f31629a");
}
