//! Each way in which there is no route has a name, and no input panics.

use sandtable_planner::{Feature, Ground, Relief, Subject, TileMap};

use crate::*;

#[test]
fn a_bad_point_is_named_with_its_cause() {
    let terrain = field(|it| {
        hut(it, DoorState::Shut);
        it.obstacles.push(block([20.0, 0.0], [30.0, 10.0], 1.0));
    });
    let fine = at(-5.0, 5.0);
    for (point, cause) in [
        (at(5.0, 0.1), "is in wall 1, or too close to it for a body"),
        (at(0.0, 5.0), "is in door 1, or too close to it for a body"),
        (at(25.0, 5.0), "is in obstacle 1, or too close to it for a body"),
        (at(100.1, 0.0), "is off the map"),
        (at(f64::NAN, 0.0), "has a coordinate that is not a number"),
        (at(0.0, f64::INFINITY), "has a coordinate that is not a number"),
        (at(5.0, 5.0).on_floor(255), "is in the air, as its floor has no room there"),
    ] {
        let message = |from, to| reason(terrain.plan(from, to, &Settings::default())).to_string();
        assert_eq!(message(point, fine), format!("the start {cause}"));
        assert_eq!(message(fine, point), format!("the goal {cause}"));
    }
    let threats = watched_from(&[fine, at(0.0, 1e9)]);
    assert_eq!(reason(terrain.plan(fine, fine, &threats)), NoRoute::OffTheMap(Subject::Threat(1)));
}

#[test]
fn the_end_that_is_sealed_off_is_named_and_so_is_a_door_that_would_help() {
    for height_m in [None, Some(1.5)] {
        let mut layout = field(|it| hut(it, DoorState::Shut)).layout().clone();
        layout.walls.iter_mut().for_each(|wall| wall.height_m = height_m);
        let (outside, inside, mut settings) = (at(-5.0, 5.0), at(5.0, 5.0), Settings::default());
        settings.door_opening_s = None;
        let terrain = Terrain::new(layout.clone()).unwrap();
        assert_eq!(reason(terrain.plan(outside, inside, &settings)), NoRoute::BarredByDoor(0));
        layout.doors.clear();
        let terrain = Terrain::new(layout).unwrap();
        assert_eq!(
            reason(terrain.plan(outside, inside, &settings)),
            NoRoute::SealedOff(Subject::Goal)
        );
        assert_eq!(
            reason(terrain.plan(inside, outside, &settings)),
            NoRoute::SealedOff(Subject::Start)
        );
    }
}

#[test]
fn a_search_stops_at_its_budget() {
    let mut settings = Settings::default();
    for (budget, is_enough) in [(20, false), (60, true)] {
        settings.budget = budget;
        let outcome = field(|_| ()).plan(at(0.0, 0.0), at(50.0, 0.0), &settings);
        assert_eq!(outcome != Outcome::OutOfBudget, is_enough);
    }
}

#[test]
fn bad_settings_and_layouts_are_refused() {
    let spoilers: [fn(&mut Settings); 5] = [
        |it| it.exposure_weight = -1.0,
        |it| it.slope_weight = f64::NAN,
        |it| it.walk_m_per_s = f64::NAN,
        |it| it.crawl_m_per_s = 2.0,
        |it| it.door_opening_s = Some(f64::INFINITY),
    ];
    for spoil in spoilers {
        let mut settings = Settings::default();
        spoil(&mut settings);
        let outcome = field(|_| ()).plan(at(0.0, 0.0), at(1.0, 0.0), &settings);
        assert!(matches!(reason(outcome), NoRoute::BadSetting(_)));
    }
    let mut layout = Layout::new([0.0, 0.0], [0.0, 9.0]);
    layout.relief = Some(Relief::new([0.0, 0.0], 1.0, 0, vec![1.0]));
    layout.grounds.push(Ground::new(rectangle([0.0, 0.0], [1.0, 1.0]), 0.0));
    layout.walls.extend([Wall::new([0.0, 0.0], [1.0, 0.0]), Wall::new([0.0, 0.0], [1e300, 0.0])]);
    layout.obstacles.push(Obstacle::new(vec![], 1.0));
    let faults: Vec<_> = Terrain::new(layout).unwrap_err().faults.iter().map(|it| it.0).collect();
    assert_eq!(
        faults,
        [Feature::Map, Feature::Relief, Feature::Ground(0), Feature::Wall(1), Feature::Obstacle(0)]
    );
}

#[test]
fn tiles_cut_no_corner_and_have_no_path_to_a_blocked_or_missing_one() {
    let rows = ["..#.", ".#..", "....", "###.", "..#."];
    let mut map = TileMap::new(4, 5, |column, row| {
        rows[usize::from(row)].as_bytes()[usize::from(column)] == b'.'
    });
    assert_near(map.shortest_length((1, 0), (3, 0)).unwrap(), 6.0 + 2.0_f64.sqrt(), 1e-9);
    assert_eq!(map.shortest_length((3, 4), (3, 4)), Some(0.0));
    for goal in [(0, 4), (2, 0), (4, 0), (0, 9)] {
        assert_eq!(map.shortest_length((0, 0), goal), None);
    }
    assert_eq!(TileMap::new(0, 0, |_, _| true).shortest_length((0, 0), (0, 0)), None);
}
