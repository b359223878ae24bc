//! Many bodies in little room.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_planner::{Posture, Subject};
use sandtable_site::Planar;

use crate::*;

const GO: &str = "behavior Go(to: vector)\n[MoveTo(to, Walk, 0)] -> [Say(Failed())] -> end";

/// Two rooms side by side, of 6 by 6 m, with doors of a width in the west wall and between them.
fn two_rooms(width: f64, state: &str) -> String {
    format!(
        "walls: [(from: (0, 0), to: (12, 0)), (from: (12, 0), to: (12, 6)), (from: (12, 6), to: (0, 6)), (from: (0, 6), to: (0, 0)), (from: (6, 0), to: (6, 6))],
        doors: [(from: (6, 2.5), to: (6, {0}), state: {state}), (from: (0, 2.5), to: (0, {0}), state: {state})],
        obstacles: [(outline: [(8, 4), (10, 5)], height: 0.8)], trees: [(at: (-3, 3)), (at: (-2, 0))]",
        2.5 + width
    )
}

fn goer(nth: usize, from: [f64; 2], to: [f64; 2]) -> String {
    format!(
        "(name: \"p{nth}\", side: \"blue\", at: ({}, {}), behavior: \"Go(Vector({}, {}))\"),",
        from[0], from[1], to[0], to[1]
    )
}

/// Runs until all have ended. Gives the seconds that took, and the least distance between two of them.
#[track_caller]
fn all_arrive(map: &str, goers: &[([f64; 2], [f64; 2])]) -> (f64, f64) {
    let agents: String =
        goers.iter().enumerate().map(|(nth, (from, to))| goer(nth, *from, *to)).collect();
    let mut rehearsal =
        alone("(-80, 80)").on(map).and(&agents).lasting(90).start(&format!("[]\n{GO}"));
    let (mut arrived, mut least_m) = (0, f64::MAX);
    while arrived < goers.len() {
        assert!(
            !rehearsal.is_over(),
            "stuck: {:?}",
            rehearsal
                .sandbox()
                .routes()
                .map(|(it, _, mut legs)| (it.position, legs.next()))
                .collect::<Vec<_>>()
        );
        let before: Vec<_> = rehearsal.sandbox().bodies.iter().map(|it| it.position).collect();
        let story = run(&mut rehearsal, 1);
        assert!(!story.contains("says true"), "{story}: {goers:?}");
        arrived += story.matches("says false").count();
        let (bodies, terrain) = (&rehearsal.sandbox().bodies, &rehearsal.sandbox().site.terrain);
        for (nth, (body, before)) in bodies.iter().zip(before).enumerate() {
            assert_eq!(terrain.check_footing(body.position, Subject::Start), Ok(()));
            assert!(
                terrain.can_see(before.eyes(Posture::Prone), body.position.eyes(Posture::Prone)),
                "through a wall"
            );
            least_m = bodies[..nth]
                .iter()
                .map(|it| it.position.distance_to(body.position))
                .fold(least_m, f64::min);
        }
    }
    for (body, (_, to)) in rehearsal.sandbox().bodies[2..].iter().zip(goers) {
        assert!(body.position.at().distance((*to).into()) < 2.5);
    }
    (rehearsal.seconds(), least_m)
}

#[test]
fn two_who_meet_in_the_open_keep_their_distance() {
    for goers in [
        [([0.0, 0.0], [8.0, 0.0]), ([8.0, 0.0], [0.0, 0.0])],
        [([0.0, 0.0], [8.0, 0.0]), ([4.0, -4.0], [4.0, 4.0])],
        [([0.0, 0.0], [8.0, 0.0]), ([4.0, 0.0], [4.0, 0.0])],
    ] {
        let (seconds, least_m) = all_arrive("", &goers);
        assert!(seconds < 6.6 && least_m >= 0.5, "{goers:?}: {seconds} s, {least_m} m");
    }
}

#[test]
fn two_pass_each_other_at_a_door_side_on_at_worst() {
    for (width, state) in [(0.9, "Open"), (1.0, "Shut"), (1.2, "Open"), (2.0, "Open")] {
        let (seconds, least_m) = all_arrive(
            &two_rooms(width, state),
            &[([3.0, 3.0], [9.0, 3.0]), ([9.0, 3.0], [3.0, 3.0])],
        );
        assert!(seconds < 8.0 && least_m >= 0.29, "{width}: {seconds} s, {least_m} m");
    }
}

#[test]
fn someone_who_stands_in_a_doorway_is_brushed_past() {
    let (seconds, _) =
        all_arrive(&two_rooms(0.8, "Open"), &[([3.0, 3.0], [9.0, 3.0]), ([6.0, 2.9], [6.0, 2.9])]);
    assert!(seconds < 9.0, "{seconds}");
}

#[test]
fn a_crowd_with_one_goal_gathers_round_it() {
    let goers: Vec<_> = (0..10)
        .map(|nth| ([1.0 + f64::from(nth % 4), 1.0 + f64::from(nth / 4)], [9.0, 2.0]))
        .collect();
    assert!(all_arrive(&two_rooms(1.0, "Shut"), &goers).0 < 25.0);
}

#[test]
fn a_group_that_has_taken_the_stairs_stands_apart_again() {
    let walls = |floor| {
        [(0, 0, 20, 0), (20, 0, 20, 9), (20, 9, 0, 9), (0, 9, 0, 0)]
            .map(|(a, b, c, d)| format!("(from: ({a}, {b}), to: ({c}, {d}), floor: {floor}),"))
            .concat()
    };
    let map = format!("walls: [{}{}], stairs: [(from: (7, 5), to: (12, 5))]", walls(0), walls(1));
    let group =
        r#"(name: "g", count: 6, side: "blue", at: (3, 5), behavior: "Go(Vector(17, 5, 3))")"#;
    let world = alone("(-80, 80)").on(&map).and(group).lasting(40).after(&format!("[]\n{GO}"));
    for (nth, body) in world.bodies.iter().enumerate().skip(2) {
        assert!(body.position.floor == 1 && body.position.x > 14.0);
        assert!(
            world.bodies[..nth].iter().all(|it| it.position.distance_to(body.position) >= 0.29)
        );
    }
}

#[test]
#[ignore = "plays hundreds of runs"]
fn in_random_crowds_nobody_passes_through_a_wall_or_stays_stuck() {
    for seed in 0..50 {
        let luck = &mut Pcg32::seed_from_u64(seed);
        let map =
            two_rooms(luck.random_range(0.7..1.4), if seed % 2 == 0 { "Open" } else { "Shut" });
        let terrain = alone("(-80, 80)").on(&map).start("[]").sandbox().site.terrain.clone();
        let mut place = || loop {
            let position = sandtable_planner::Position::new(
                luck.random_range(-6.0..12.0),
                luck.random_range(0.0..6.0),
            );
            if terrain.check_footing(position, Subject::Start).is_ok() {
                break position.point();
            }
        };
        let goers: Vec<_> = (0..6 + seed % 25).map(|_| (place(), place())).collect();
        assert!(all_arrive(&map, &goers).0 < 45.0, "seed {seed}");
    }
}
