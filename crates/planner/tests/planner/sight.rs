//! What hides whom.

use sandtable_planner::Posture::{Crouching, Prone, Standing};
use sandtable_planner::{Feature, Relief, Stairs, Tree, Window};

use crate::*;

/// Whether someone standing sees someone standing, crouching and prone. Sight must be mutual.
fn sees(terrain: &Terrain, from: Position, to: Position) -> [bool; 3] {
    [Standing, Crouching, Prone].map(|posture| {
        let (a, b) = (from.eyes(Standing), to.eyes(posture));
        assert_eq!(terrain.can_see(a, b), terrain.can_see(b, a));
        assert_eq!(terrain.can_see(a, b), terrain.obstructions(a, b).is_empty());
        terrain.can_see(a, b)
    })
}

#[test]
fn a_metre_high_wall_hides_only_someone_prone_and_only_close_behind_it() {
    for (height_m, seen) in [
        (0.2, [true; 3]),
        (1.0, [true, true, false]),
        (1.3, [true, false, false]),
        (1.7, [false; 3]),
    ] {
        let terrain =
            field(|it| it.walls.push(Wall::new([20.0, -5.0], [20.0, 5.0]).with_height(height_m)));
        assert_eq!(sees(&terrain, at(0.0, 0.0), at(21.0, 0.0)), seen, "{height_m}");
    }
    let terrain = field(|it| it.obstacles.push(block([2.0, -5.0], [3.0, 5.0], 1.0)));
    assert_eq!(sees(&terrain, at(0.0, 0.0), at(30.0, 0.0)), [true; 3]);
}

#[test]
fn a_hill_conceals_and_its_top_overlooks_a_wall() {
    let terrain = field(|it| {
        it.relief = Some(Relief::new([0.0, 0.0], 10.0, 4, vec![0.0, 5.0, 0.0, 0.0]));
        it.walls.push(Wall::new([22.0, -5.0], [22.0, 5.0]).with_height(2.0));
    });
    assert_eq!(sees(&terrain, at(0.0, 20.0), at(20.0, 20.0)), [false; 3]);
    assert_eq!(
        terrain.obstructions(at(0.0, 20.0).eyes(Standing), at(20.0, 20.0).eyes(Standing))[0]
            .feature,
        Feature::Relief
    );
    assert_eq!(sees(&terrain, at(10.0, 0.0), at(30.0, 0.0)), [true; 3]);
    assert_eq!(sees(&terrain, at(21.0, 0.0), at(30.0, 0.0)), [false; 3]);
}

#[test]
fn a_trunk_blocks_at_any_height_and_a_crown_only_overhead() {
    let terrain = field(|it| it.trees.push(Tree::new([10.0, 0.0])));
    assert_eq!(sees(&terrain, at(0.0, 0.0), at(20.0, 0.0)), [false; 3]);
    assert_eq!(sees(&terrain, at(0.0, 1.0), at(20.0, 1.0)), [true; 3]);
    assert_eq!(sees(&terrain, at(0.0, 1.0).on_floor(2), at(20.0, 1.0)), [false; 3]);
}

#[test]
fn doors_and_windows_let_sight_through_their_openings_alone() {
    let mut terrain = field(|it| {
        hut(it, DoorState::Shut);
        it.windows.push(Window::new([10.03, 4.0], [10.03, 6.0]));
    });
    assert_eq!(sees(&terrain, at(-5.0, 5.0), at(5.0, 5.0)), [false; 3]);
    terrain.set_door(0, DoorState::Open);
    assert_eq!(sees(&terrain, at(-5.0, 5.0), at(5.0, 5.0)), [true; 3]);
    assert_eq!(sees(&terrain, at(-5.0, 3.0), at(5.0, 3.0)), [false; 3]);
    assert_eq!(sees(&terrain, at(20.0, 5.0), at(9.0, 5.0)), [true, true, false]);
    assert_eq!(sees(&terrain, at(-1.0, -1.0), at(1.0, 1.0)), [false; 3], "through a corner");
}

#[test]
fn floors_and_roofs_block_sight_but_a_stairwell_does_not() {
    let terrain = field(|it| {
        hut(it, DoorState::Shut);
        it.walls.extend(walls_round(&rectangle([0.0, 0.0], [10.0, 10.0])).map(|it| it.on_floor(1)));
        it.stairs.push(Stairs::new([2.0, 9.0], [6.0, 9.0]));
    });
    assert_eq!(sees(&terrain, at(2.0, 2.0).on_floor(1), at(6.0, 2.0)), [false; 3]);
    assert_eq!(sees(&terrain, at(5.0, 5.0).on_floor(1), at(5.0, 5.0)), [false; 3]);
    assert_eq!(sees(&terrain, at(6.0, 9.0).on_floor(1), at(2.0, 9.0)), [true; 3]);
    assert_eq!(sees(&terrain, at(4.0, 5.0).on_floor(9), at(5.0, 5.0).on_floor(1)), [false; 3]);
}

#[test]
fn obstructions_come_nearest_first_and_once_each() {
    let terrain = field(|it| {
        hut(it, DoorState::Shut);
        it.obstacles.push(block([4.0, 4.0], [6.0, 6.0], 2.0));
    });
    let found = terrain.obstructions(at(-10.0, 5.0).eyes(Standing), at(30.0, 5.0).eyes(Standing));
    let found: Vec<_> = found.iter().map(|it| (it.feature, it.share)).collect();
    assert_eq!(
        found,
        [(Feature::Door(0), 0.25), (Feature::Obstacle(0), 0.35), (Feature::Wall(1), 0.5)]
    );
}

#[test]
fn a_strip_of_sight_that_is_narrower_than_a_cell_counts_as_exposed() {
    for nth in 0..20 {
        // The slit is 5 cm wide, and its strip twice that where the route crosses it.
        let slit = f64::from(nth) * 0.047;
        let terrain = field(|it| {
            it.walls.push(Wall::new([-100.0, 10.0], [slit, 10.0]));
            it.walls.push(Wall::new([slit + 0.05, 10.0], [100.0, 10.0]));
        });
        let settings = watched_from(&[at(slit + 0.025, 20.0)]);
        let route = route(terrain.plan(at(-9.0, 0.0), at(9.0, 0.0), &settings));
        assert!(route.legs.iter().any(|leg| leg.is_exposed), "at {slit}");
        for leg in route.legs {
            assert!(
                leg.is_exposed || leg.to.x < slit - 0.025 || leg.from.x > slit + 0.075,
                "{leg:?}"
            );
        }
    }
}

#[test]
fn a_short_stretch_between_a_shadow_and_the_end_of_a_threats_range_counts_as_exposed() {
    for nth in 0..10 {
        // The shadow ends at this x, and the range 20 cm further on.
        let edge = 20.0 + f64::from(nth) * 0.097;
        let terrain = field(|it| it.walls.push(Wall::new([-100.0, 10.0], [edge / 2.0, 10.0])));
        let mut settings = watched_from(&[at(0.0, 20.0)]);
        settings.threats[0].range_m = (edge + 0.2).hypot(20.0);
        for leg in route(terrain.plan(at(10.0, 0.0), at(30.0, 0.0), &settings)).legs {
            assert!(
                leg.is_exposed
                    || leg.to.x <= edge
                    || leg.from.x >= edge + 0.2
                    || leg.to.y.min(leg.from.y) < -0.1,
                "{leg:?}"
            );
        }
    }
}
