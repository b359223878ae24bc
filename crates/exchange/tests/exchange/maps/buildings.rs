//! Made-up buildings, and scenarios that are moved into them or turned.

use sandtable_model::Scenario;
use sandtable_model::test::Maps;
use sandtable_planner::Subject;
use sandtable_site::{Planar, generation, position_of, varied};

use super::*;

/// From just outside the nearest outer door, and without climbing.
#[track_caller]
pub fn assert_every_room_is_reached(site: &Site, title: &str) {
    let outer = (0..site.map.doors.len()).filter(|door| site.rooms_beside(*door).contains(&None));
    let doorsteps: Vec<Position> = outer
        .map(|door| {
            site.beside_door(
                door,
                site.middle_of(site.rooms_beside(door).into_iter().flatten().next().unwrap())
                    .unwrap(),
                0.0,
                -0.6,
            )
        })
        .collect();
    for middle in (0..site.terrain.rooms().len()).filter_map(|room| site.middle_of(room)) {
        let start = doorsteps
            .iter()
            .min_by(|a, b| a.distance_to(middle).total_cmp(&b.distance_to(middle)))
            .unwrap();
        assert!(walk(site, *start, middle).is_some(), "{title}: {middle:?}");
    }
}

#[test]
fn a_generated_building_has_no_problem_and_every_room_can_be_reached() {
    let mut floors = std::collections::BTreeSet::new();
    for seed in 0..40 {
        let map = generation::building(seed);
        let site = checked(&map);
        assert!(site.terrain.rooms().len() >= 3 && !map.windows.is_empty(), "seed {seed}");
        assert_every_room_is_reached(&site, &format!("seed {seed}"));
        let [outside, inside] =
            ["outside", "inside"].map(|name| position_of(map.marker(name).unwrap()));
        assert!(
            walk(&site, outside, inside).is_some() && site.terrain.room_at(outside).is_none(),
            "seed {seed}"
        );
        assert!(map == generation::building(seed) && map != generation::building(seed + 1));
        floors.insert(map.top_floor());
    }
    assert_eq!(floors.len(), 3);
}

fn staged(map: &Map, maps: Maps, seed: u64) -> (Site, Scenario) {
    let agent = |name: &str, count| sandtable_model::Participant {
        name: name.into(),
        count,
        at: map.marker(name).unwrap(),
        ..Default::default()
    };
    let scenario = Scenario {
        agents: vec![agent("outside", Some(4)), agent("inside", None)],
        maps,
        ..Scenario::default()
    };
    let (map, scenario) = varied(&checked(map), &scenario, &Numbers::default(), seed).unwrap();
    (checked(&map), scenario)
}

#[test]
fn a_turned_and_mirrored_map_has_the_same_rooms_heights_and_ways() {
    for seed in 0..12 {
        let mut map = generation::building(seed);
        let rows = (0..6)
            .map(|row| (0..6).map(|column| f64::from(row) + 0.5 * f64::from(column)).collect())
            .collect();
        map.relief =
            Some(sandtable_model::map::Relief { origin: (-25.0, -25.0), spacing: 20.0, rows });
        map.extent = Some(((0.0, 0.0), (50.0, 42.0)));
        let [drawn, turned] = [Maps::AsDrawn, Maps::Turned].map(|maps| {
            let (site, scenario) = staged(&map, maps, seed);
            let [start, goal] = [0, 1].map(|agent| position_of(scenario.agents[agent].at));
            (
                site.terrain.rooms().len(),
                site.terrain.elevation(goal.point()),
                walk(&site, start, goal).unwrap().length_m(),
                start,
            )
        });
        assert!(
            drawn.0 == turned.0 && (drawn.1 - turned.1).abs() < 1e-6 && drawn.3 != turned.3,
            "seed {seed}"
        );
        assert!((drawn.2 / turned.2 - 1.0).abs() < 0.03, "seed {seed}: {drawn:?} and {turned:?}");
    }
    let (_, mirrored) =
        staged(&generation::building(1), Maps::TurnedBy { degrees: 30.0, mirrored: true }, 1);
    assert!((mirrored.agents[0].facing + 150.0).abs() < 1e-9);
}

#[test]
fn in_a_generated_building_those_who_were_indoors_still_are_and_the_names_are_kept() {
    for seed in 0..20 {
        let (site, scenario) = staged(&generation::building(99), Maps::Generated, seed);
        let [outside, inside] = [0, 1].map(|agent| position_of(scenario.agents[agent].at));
        assert_eq!([outside, inside].map(|it| site.terrain.room_at(it).is_some()), [false, true]);
        assert_eq!(site.terrain.check_footing(inside, Subject::Start), Ok(()));
        assert_eq!(sandtable_site::places_of(&site, &scenario.agents[0]).len(), 4);
        assert_eq!(site.map.marker("inside"), Some(scenario.agents[1].at));
        assert!(site.rooms_beside(site.map.door("front").unwrap()).contains(&None));
    }
}
