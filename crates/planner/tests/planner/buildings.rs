//! Rooms, doors and stairs, and how they join the grid.

use sandtable_planner::{Action, Stairs, Subject, Way, Window};

use crate::*;

fn actions(route: &Route) -> Vec<Action> {
    route.legs.iter().map(|leg| leg.action).filter(|it| *it != Action::Move).collect()
}

#[test]
fn rooms_are_what_walls_enclose_however_they_are_drawn() {
    let rooms = |build: fn(&mut Layout)| {
        field(|it| {
            hut(it, DoorState::Open);
            build(it);
        })
        .rooms()
        .len()
    };
    assert_eq!(rooms(|_| ()), 1);
    assert_eq!(rooms(|it| it.walls.push(Wall::new([5.0, 0.0], [5.0, 10.0]))), 2);
    assert_eq!(rooms(|it| it.walls.push(Wall::new([5.0, -3.0], [6.0, 13.0]))), 2, "overshooting");
    assert_eq!(rooms(|it| it.walls.push(Wall::new([5.0, 0.06], [5.0, 9.95]))), 2, "falling short");
    assert_eq!(rooms(|it| it.walls.push(Wall::new([5.0, 0.0], [5.0, 9.0]))), 1);
    assert_eq!(rooms(|it| it.walls.push(Wall::new([5.0, 0.0], [5.0, 10.0]).with_height(1.0))), 1);
    assert_eq!(rooms(|it| it.walls.extend(walls_round(&rectangle([10.0, 2.0], [15.0, 12.0])))), 2);
    assert_eq!(rooms(|it| it.walls.extend(walls_round(&rectangle([3.0, 3.0], [6.0, 6.0])))), 2);
}

#[test]
fn a_doorway_keeps_its_exact_place_and_says_what_to_do() {
    let terrain = field(|it| hut(it, DoorState::Shut));
    let plan =
        |terrain: &Terrain| route(terrain.plan(at(-7.3, 19.1), at(8.0, 2.0), &Settings::default()));
    let shut = plan(&terrain);
    let through = shut.legs.iter().find(|leg| leg.action == Action::GoThroughDoor(0)).unwrap();
    assert_eq!(through.to, at(0.0, 5.0));
    let mut opened = terrain.clone();
    opened.set_door(0, DoorState::Open);
    assert_near(shut.cost.total() - plan(&opened).cost.total(), 0.5, 1e-9);
    assert_near(shut.seconds() - plan(&opened).seconds(), 0.5, 1e-9);
    assert_eq!(terrain.door_states(), [DoorState::Shut], "a clone has its own doors");
}

#[test]
fn a_route_may_begin_or_end_in_an_open_doorway() {
    let terrain = field(|it| hut(it, DoorState::Open));
    for (x, other) in [(0.0, 5.0), (0.0, -5.0), (0.1, -5.0), (-0.1, 5.0)] {
        for (from, to) in [(x, other), (other, x)] {
            let route = route(terrain.plan(at(from, 5.0), at(to, 5.0), &Settings::default()));
            assert_near(route.length_m(), (from - to).abs(), 1e-9);
        }
    }
}

#[test]
fn inside_a_room_the_route_hugs_furniture_and_inner_corners() {
    let ell = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [6.0, 10.0], [6.0, 4.0], [0.0, 4.0]];
    let terrain = field(|it| it.walls.extend(walls_round(&ell)));
    let plan = |terrain: &Terrain, goal| {
        told(&route(terrain.plan(at(1.0, 2.0), goal, &Settings::default())))
    };
    assert_eq!(plan(&terrain, at(7.0, 9.0)), "walk 6.3,3.7; walk 7,9");
    let terrain = field(|it| {
        it.walls.extend(walls_round(&ell));
        it.obstacles.push(block([4.0, 1.7], [4.6, 2.5], 0.5));
    });
    assert_eq!(plan(&terrain, at(9.0, 2.0)), "walk 3.7,1.4; walk 4.9,1.4; walk 9,2");
}

fn three_floors(layout: &mut Layout) {
    hut(layout, DoorState::Open);
    let outline = rectangle([0.0, 0.0], [10.0, 10.0]);
    layout.walls.extend(walls_round(&outline).map(|it| it.on_floor(1)));
    layout.walls.extend(walls_round(&outline).map(|it| it.on_floor(2).with_height(1.0)));
    layout.stairs.push(Stairs::new([3.0, 9.0], [7.0, 9.0]));
    layout.stairs.push(Stairs::new([7.0, 1.0], [3.0, 1.0]).on_floor(1));
}

#[test]
fn stairs_lead_to_the_floors_above_and_back() {
    let terrain = field(three_floors);
    let (outside, roof) = (at(-9.0, 5.0), at(5.0, 5.0).on_floor(2));
    let up = route(terrain.plan(outside, roof, &Settings::default()));
    let mut expected = [Action::GoThroughDoor(0), Action::TakeStairs(0), Action::TakeStairs(1)];
    assert_eq!(actions(&up), expected);
    let flight = up.legs.iter().find(|leg| leg.action == Action::TakeStairs(0)).unwrap();
    assert_eq!((flight.from, flight.to), (at(3.0, 9.0), at(7.0, 9.0).on_floor(1)));
    assert_near(flight.seconds, 5.0 / (1.4 * 0.6), 1e-9);
    expected.reverse();
    assert_eq!(actions(&route(terrain.plan(roof, outside, &Settings::default()))), expected);
    let straight_up = terrain.plan(at(5.0, 5.0), at(5.0, 5.0).on_floor(1), &Settings::default());
    assert_eq!(actions(&route(straight_up)), [Action::TakeStairs(0)]);
    let ceilings: Vec<_> = terrain.rooms().iter().map(|it| (it.floor, it.has_ceiling)).collect();
    assert_eq!(ceilings, [(0, true), (1, true), (2, false)]);
}

#[test]
fn nobody_walks_out_of_a_breach_upstairs() {
    let mut terrain = field(three_floors);
    terrain.breach(5, [10.0, 5.0], 1.2).unwrap();
    let end = terrain.slide(at(8.0, 5.0).on_floor(1), [14.0, 5.0]);
    assert!((9.8..=10.0).contains(&end.x), "{end:?}");
}

#[test]
fn a_wide_doorway_is_crossed_where_it_suits_also_past_something_in_its_middle() {
    let terrain = field(|it| {
        hut(it, DoorState::Open);
        it.doors[0].ends = [[0.0, 1.0], [0.0, 9.0]];
        it.obstacles.push(block([0.2, 4.0], [1.0, 6.0], 1.0));
    });
    for (y, most_m) in [(2.0, 4.2), (5.0, 6.0)] {
        let route = route(terrain.plan(at(-2.0, y), at(2.0, y), &Settings::default()));
        assert!(
            route.length_m() < most_m && actions(&route) == [Action::GoThroughDoor(0)],
            "{}",
            told(&route)
        );
    }
}

#[test]
fn a_gate_joins_the_outside_to_itself() {
    let terrain = field(|it| {
        it.walls.push(Wall::new([5.0, -100.0], [5.0, 100.0]).with_height(2.0));
        it.doors.push(Door::new([5.0, 3.3], [5.0, 4.0], DoorState::Shut));
    });
    let route = route(terrain.plan(at(0.0, 0.0), at(10.0, 0.0), &Settings::default()));
    assert_eq!((actions(&route), route.is_guided), (vec![Action::GoThroughDoor(0)], false));
}

#[test]
fn a_breach_is_a_new_way_in_even_at_a_window() {
    for y in [0.1, 5.0] {
        let mut terrain = field(|it| {
            hut(it, DoorState::Locked);
            it.windows.push(Window::new([10.0, 4.0], [10.0, 6.0]).barred());
        });
        let plan =
            |terrain: &Terrain| terrain.plan(at(15.0, 5.0), at(5.0, 5.0), &Settings::default());
        assert_eq!(reason(plan(&terrain)), NoRoute::BarredByDoor(0));
        assert_eq!(terrain.breach(1, [10.3, y], 1.0), Some(1));
        assert_eq!(actions(&route(plan(&terrain))), [Action::GoThroughDoor(1)]);
        assert_eq!(terrain.way(at(11.0, y.max(0.5)), [9.0, y.max(0.5)]), Way::Clear);
        assert_eq!(terrain.breach(9, [0.0, 0.0], 1.0), None);
    }
}

#[test]
fn a_door_too_narrow_or_blocked_by_furniture_is_no_way_in() {
    let plan =
        |terrain: Terrain| reason(terrain.plan(at(-5.0, 5.0), at(5.0, 5.0), &Settings::default()));
    let narrow = field(|it| {
        hut(it, DoorState::Open);
        it.doors[0].ends[1][1] = 4.95;
    });
    let blocked = field(|it| {
        hut(it, DoorState::Open);
        it.obstacles.push(block([0.2, 3.0], [1.0, 7.0], 1.0));
    });
    assert_eq!([plan(narrow), plan(blocked)], [NoRoute::SealedOff(Subject::Goal); 2]);
}
