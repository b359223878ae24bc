//! The player and the director.

use glam::DVec2;
use sandtable_model::scenario::Sound;
use sandtable_planner::{Position, Posture};
use sandtable_runtime::AgentId;
use sandtable_sandbox::{Controls, Gait, Input, PlayerAction};

use crate::*;

const A: AgentId = AgentId(1);

fn hold(heading: [f64; 2], gait: Gait) -> Input {
    Input::Hold(Controls { heading: heading.into(), gait, ..Controls::default() })
}

/// Gives each input, and then runs its ticks.
fn perform(rehearsal: &mut Rehearsal, inputs: impl IntoIterator<Item = (Input, u64)>) -> String {
    let told = inputs.into_iter().map(|(input, ticks)| {
        rehearsal.apply_input(&input.into());
        run(rehearsal, ticks)
    });
    told.collect::<Vec<_>>().join("; ")
}

#[test]
fn a_played_agent_walks_or_runs_as_told_and_its_behavior_waits() {
    let mut rehearsal = alone("(0, 0)").start("[Wait(1)] -> [Say(Round(MyPosition().y * 10))]");
    let inputs = [
        (Input::TakeOver(A), 0),
        (hold([0.0, 1.0], Gait::Walk), 30),
        (hold([0.0, 5.0], Gait::Run), 30),
        (Input::HandBack, 40),
    ];
    assert_eq!(
        perform(&mut rehearsal, inputs),
        "; 0 a is taken over; ; 60 a is handed back to its behavior; 90 a says 49"
    );
}

fn raid() -> (Stage, Vec<(Input, u64)>) {
    let stage = stage(
        "(18, 1), charges: 1, grenades: {Stun: 1, Smoke: 1}, weapons: [Rifle, Pistol], spare_magazines: 1",
        "(23, 1)",
    );
    let aim = |x, y| Input::Hold(Controls { aim: Some(DVec2::new(x, y)), ..Controls::default() });
    let inputs = vec![
        (Input::TakeOver(A), 1),
        (hold([1.0, 0.0], Gait::Run), 60),
        (Input::Do(PlayerAction::Say("Ready".into())), 1),
        (aim(23.0, 1.0), 1),
        (Input::Do(PlayerAction::UseDoor), 20),
        (Input::Do(PlayerAction::Fire), 20),
        (Input::Do(PlayerAction::Reload), 80),
        (Input::Do(PlayerAction::NextWeapon), 35),
        (Input::Do(PlayerAction::NextGrenade), 0),
        (Input::Do(PlayerAction::Throw { is_soft: true }), 25),
        (hold([0.0, 1.0], Gait::Walk), 45),
        (aim(23.0, 3.1), 10),
        (Input::Do(PlayerAction::Breach), 50),
        (Input::Do(PlayerAction::Posture(Posture::Prone)), 1),
    ];
    (stage.on(&hut("Brick", "Shut")).lasting(20), inputs)
}

#[test]
fn the_player_opens_speaks_fires_throws_and_breaches_and_walls_stop_it() {
    let (stage, inputs) = raid();
    let mut rehearsal = stage.start("[]");
    let story = perform(&mut rehearsal, inputs);
    for part in [
        "a says Ready",
        "a opens the door",
        "a hits b, whose health is now 80",
        "a has reloaded",
        "a throws a smoke grenade softly",
        "a breaches wall 1",
    ] {
        assert_tells(&story, part);
    }
    let a = &rehearsal.sandbox().bodies[0];
    assert!((a.position.x - 19.75).abs() < 1e-6);
    assert_eq!((a.posture, a.arms.in_hand().unwrap().rounds), (Posture::Prone, 12));
}

#[test]
fn the_player_climbs_stairs_by_walking_along_them() {
    let upper = "(from: (20, 0), to: (24, 0), floor: 1), (from: (24, 0), to: (24, 4), floor: 1), (from: (24, 4), to: (20, 4), floor: 1), (from: (20, 4), to: (20, 0), floor: 1),";
    let map = hut("Brick", "Shut")
        .replace("walls: [", &format!("stairs: [(from: (21, 3), to: (23, 3))], walls: [{upper}"));
    for (y, floor) in [(3, 1), (2, 0)] {
        let mut rehearsal = alone(&format!("(20.5, {y})")).on(&map).start("[]");
        perform(&mut rehearsal, [(Input::TakeOver(A), 0), (hold([1.0, 0.0], Gait::Run), 120)]);
        assert_eq!(rehearsal.sandbox().bodies[0].position.floor, floor);
        perform(&mut rehearsal, [(hold([-1.0, 0.0], Gait::Run), 120)]);
        assert_eq!(rehearsal.sandbox().bodies[0].position.floor, 0);
    }
}

#[test]
fn the_director_moves_an_agent_makes_a_noise_and_works_a_door() {
    let story = "[] -> (Heard(Voice)) -> [Say([MyPosition(), IsOpen(NearestDoor())])]";
    let mut rehearsal = alone("(0, 0)").on(&hut("Brick", "Locked")).start(story);
    let nowhere = Position::new(f64::NAN, 0.0);
    let useless = [
        Input::Move(A, nowhere),
        Input::Move(AgentId(9), Position::default()),
        Input::Noise(Sound::Voice, nowhere),
        Input::Door(7),
        Input::Do(PlayerAction::Fire),
    ];
    assert_eq!(perform(&mut rehearsal, useless.map(|it| (it, 1))), "; ; ; ; ");
    let inputs = [
        Input::Move(A, Position::new(18.0, 1.0)),
        Input::Door(0),
        Input::Noise(Sound::Voice, Position::new(12.0, 1.0)),
    ];
    assert_tells(&perform(&mut rehearsal, inputs.map(|it| (it, 5))), "a says [(18, 1, 0), true]");
}

#[test]
fn the_same_inputs_lead_to_the_same_state() {
    let (stage, mut inputs) = raid();
    inputs.extend([
        (Input::HandBack, 0),
        (Input::Move(A, Position::new(10.0, 3.0)), 0),
        (Input::Door(0), 9),
    ]);
    let story = "a[MoveTo(Vector(Random(9), 0))] -> a\nbehavior Other\na[SprayFire(0.2)] -> [Wait(Random(3))] -> a";
    let (mut played, mut replayed, mut untouched) =
        (stage.start(story), stage.start(story), stage.start(story));
    perform(&mut played, inputs.clone());
    perform(&mut replayed, inputs);
    [&mut played, &mut replayed, &mut untouched].into_iter().for_each(|it| drop(run(it, u64::MAX)));
    assert_eq!(replayed.state_hash(), played.state_hash());
    assert_ne!(untouched.state_hash(), played.state_hash());
}
