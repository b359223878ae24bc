//! Stepping over, vaulting, and climbing through windows.

use sandtable_planner::{Action, Subject, Window};

use crate::*;

fn actions(outcome: Outcome) -> Vec<Action> {
    route(outcome).legs.iter().map(|leg| leg.action).filter(|it| *it != Action::Move).collect()
}

#[test]
fn what_crosses_the_whole_map_is_stepped_over_or_vaulted_by_its_height_and_depth() {
    for (height_m, depth_m, action) in [
        (0.3, 0.4, Some(Action::StepOver)),
        (0.5, 2.5, Some(Action::StepOver)),
        (0.3, 4.0, None),
        (0.0, 0.4, None),
        (1.2, 0.0, Some(Action::Vault)),
        (1.0, 0.4, Some(Action::Vault)),
        (1.0, 1.0, None),
        (1.4, 0.0, None),
    ] {
        let terrain = field(|it| match depth_m {
            0.0 => it.walls.push(Wall::new([0.0, -100.0], [0.0, 100.0]).with_height(height_m)),
            _ => it.obstacles.push(block([0.0, -100.0], [depth_m, 100.0], height_m)),
        });
        for [start, goal] in [[at(-9.0, 3.0), at(9.0, -2.0)], [at(9.0, 40.0), at(-9.0, 40.0)]] {
            let outcome = terrain.plan(start, goal, &Settings::default());
            match action {
                Some(action) => assert_eq!(actions(outcome), [action], "{height_m} by {depth_m}"),
                None => assert!(
                    matches!(reason(outcome), NoRoute::SealedOff(_)),
                    "{height_m} by {depth_m}"
                ),
            }
        }
    }
}

#[test]
fn a_vault_takes_its_time_and_counts_more_so_a_short_wall_is_walked_round() {
    let plan = |half_m: f64, settings: &Settings| {
        let terrain =
            field(|it| it.walls.push(Wall::new([0.0, -half_m], [0.0, half_m]).with_height(1.0)));
        terrain.plan(at(-5.0, 0.0), at(5.0, 0.0), settings)
    };
    let mut settings = Settings::default();
    assert_eq!(actions(plan(4.0, &settings)), []);
    let over = route(plan(20.0, &settings));
    assert_near(over.seconds(), 10.0 / 1.4 + 1.5, 0.2);
    assert_eq!(over.cost.climbing, 6.0);
    settings.vaulting_s = None;
    assert_eq!(actions(plan(20.0, &settings)), []);
}

#[test]
fn a_window_is_the_way_in_when_the_door_is_locked_unless_it_is_barred_or_narrow() {
    let plan = |state, window: Window| {
        let terrain = field(|it| {
            hut(it, state);
            it.windows.push(window);
        });
        [[at(15.0, 5.0), at(5.0, 5.0)], [at(5.0, 5.0), at(15.0, 5.0)]]
            .map(|[start, goal]| terrain.plan(start, goal, &Settings::default()))
    };
    let window = Window::new([10.0, 4.5], [10.0, 5.5]);
    assert_eq!(
        plan(DoorState::Locked, window.clone()).map(actions),
        [[Action::ClimbThroughWindow(0)]; 2]
    );
    assert_eq!(
        plan(DoorState::Shut, Window::new([5.0, 10.0], [6.0, 10.0])).map(actions),
        [[Action::GoThroughDoor(0)]; 2]
    );
    for useless in [window.barred(), Window::new([10.0, 4.8], [10.0, 5.2])] {
        assert_eq!(plan(DoorState::Locked, useless).map(reason), [NoRoute::BarredByDoor(0); 2]);
    }
}

#[test]
fn nobody_vaults_into_deep_water_or_climbs_out_upstairs() {
    let terrain = field(|it| {
        it.walls.push(Wall::new([-20.0, -100.0], [-20.0, 100.0]).with_height(1.0));
        it.obstacles.push(block([-22.0, -100.0], [-20.1, 100.0], 0.0));
        it.walls
            .extend(walls_round(&rectangle([0.0, 0.0], [10.0, 10.0])).map(|wall| wall.on_floor(1)));
        it.windows.push(Window::new([10.0, 4.5], [10.0, 5.5]).on_floor(1));
    });
    let plan = |start, goal| reason(terrain.plan(start, goal, &Settings::default()));
    assert!(matches!(plan(at(-10.0, 0.0), at(-30.0, 0.0)), NoRoute::SealedOff(_)));
    assert_eq!(plan(at(5.0, 5.0).on_floor(1), at(15.0, 5.0)), NoRoute::SealedOff(Subject::Start));
}
