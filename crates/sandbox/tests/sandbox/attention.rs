//! In a crowd of over a thousand, each agent attends to the nearest, and its memory is bounded.

use sandtable_sandbox::Unseen;
use sandtable_site::Planar;

use crate::*;

fn armies(each: usize) -> Stage {
    let army = |side, x, facing| {
        format!(
            r#"(name: "{side}s", count: {each}, side: "{side}", at: ({x}, 0), facing: {facing}, armor: 1, behavior: "Soldier"),"#
        )
    };
    stage("(-50, 0.5)", "(90, 90)").and(&(army("blue", -25, 0) + &army("red", 25, 180)))
}

#[test]
fn up_to_a_thousand_agents_each_sees_everyone_in_view() {
    let world = armies(499).start("[]\nbehavior Soldier\n[]").sandbox().clone();
    assert_eq!(world.bodies[0].memory.in_sight().count(), 998);
}

#[test]
fn in_a_crowd_it_sees_the_nearest_enemies_however_many_friends_are_nearer() {
    let mut rehearsal = armies(1_249).start("[]\nbehavior Soldier\n[]");
    assert_tells(&run(&mut rehearsal, 1), "each attends to the nearest 100 enemies");
    let world = rehearsal.sandbox();
    for index in [0, 2, 700, 1_400, 2_499] {
        let me = &world.bodies[index];
        for are_enemies in [true, false] {
            let is_alike = |other: &usize| {
                *other != index && me.is_opposed_to(&world.bodies[*other]) == are_enemies
            };
            let in_view = (0..world.bodies.len())
                .filter(is_alike)
                .filter(|other| world.sight(me, world.bodies[*other].eyes()).is_ok());
            let distance_m = |other: &usize| world.bodies[*other].position.distance_to(me.position);
            let mut in_view: Vec<usize> = in_view.collect();
            in_view.sort_by(|a, b| distance_m(a).total_cmp(&distance_m(b)));
            let (nearest, rest) = in_view.split_at(in_view.len().min(100));
            assert!(nearest.iter().all(|other| me.memory.sees(*other)), "{index}");
            assert!(!rest.iter().any(|other| me.memory.sees(*other)), "{index}");
            assert!(
                rest.iter().all(|other| world.sight_of(me, &world.bodies[*other])
                    == Err(Unseen::Unnoticed(100)))
            );
        }
    }
}

#[test]
#[ignore = "plays two large crowds"]
fn twice_the_crowd_that_turns_talks_and_shoots_takes_less_than_twice_the_memory() {
    let soldier = "[]\nbehavior Soldier\n[Say(\"Fire!\")] -> [FireShot()] -> (Time() > 0.1) -> [TurnTo(Vector(0, 999))]";
    let [small, large] = [2_500, 5_000].map(|each| {
        let mut rehearsal = armies(each).start(soldier);
        run(&mut rehearsal, 12);
        for body in &rehearsal.sandbox().bodies[2..] {
            assert!(body.memory.contacts.len() <= 500_000 / each);
            assert!(body.memory.heard.contains_key(&sandtable_model::scenario::Sound::Gunfire));
        }
        rehearsal.state().len()
    });
    assert!(large < small * 3 / 2, "{small} and then {large} bytes");
}

#[test]
fn a_count_past_the_limit_is_refused_with_the_limit() {
    for count in [99_999_u64, 100_001, 10_000_000_000] {
        let group = format!(r#"(name: "c", count: {count}, side: "red", behavior: "Other")"#);
        let problems =
            sandtable_worlds::compile(&alone("(0, 0)").and(&group).project("[]")).problems;
        assert!(
            problems.iter().any(|it| it.cause.contains("more than 100,000 agents")),
            "{problems:?}"
        );
    }
}
