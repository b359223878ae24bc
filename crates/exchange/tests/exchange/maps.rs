//! Maps from other tools, and made-up ones.

mod buildings;
#[path = "../../../planner/tests/planner/exact.rs"]
mod exact;
mod tiled;
mod towns;

use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_exchange::maps::{self, Imported, Renewed};
use sandtable_model::map::{DoorState, ImportOptions, Marker, Tree};
use sandtable_model::{Manifest, Map, Project};
use sandtable_planner::{Outcome, Position, Route, Settings, Subject};
use sandtable_site::{Numbers, Site};

/// Imports the first of some files, which lie in one folder.
fn import_with(files: &[(&str, &str)], options: &ImportOptions) -> Result<Imported, String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    maps::import(&folder.path().join(files[0].0), options, None)
}

#[track_caller]
fn import(name: &str, text: &str) -> Imported {
    import_with(&[(name, text)], &ImportOptions::default()).unwrap()
}

#[track_caller]
fn assert_refused(name: &str, text: &str, cause: &str) {
    let refusal = import_with(&[(name, text)], &ImportOptions::default()).unwrap_err();
    assert!(refusal.contains(name) && refusal.contains(cause), "{refusal}");
}

/// A map's site, if the checker has nothing to say of it.
#[track_caller]
fn checked(map: &Map) -> Site {
    let mut project = Project::new(Manifest {
        world: Some(sandtable_model::WorldKind::Sandbox),
        ..Manifest::new("test")
    });
    project.set("assets/map.ron", map.clone());
    assert_eq!(sandtable_worlds::compile(&project).problems, []);
    Site::new("", map, &Numbers::default()).unwrap()
}

fn walk(site: &Site, from: Position, to: Position) -> Option<Route> {
    let numbers = Numbers { climbing_level: 0.0, ..Numbers::default() };
    if let Outcome::Route(route) = site.terrain.plan(from, to, &numbers.planner_settings()) {
        Some(route)
    } else {
        None
    }
}

const PLAN: &str = r#"{"resolution": {"map_origin": {"x": 2, "y": 1}, "map_size": {"x": 10, "y": 8}},
    "line_of_sight": [[{"x": 5, "y": 2}, {"x": 3, "y": 2}, {"x": 3, "y": 4}], [{"x": 3, "y": 5}, {"x": 3, "y": 7}, {"x": 9, "y": 7}, {"x": 9, "y": 2}, {"x": 6, "y": 2}]],
    "objects_line_of_sight": [[{"x": 7, "y": 4}, {"x": 8, "y": 4}, {"x": 8, "y": 5}, {"x": 7, "y": 4}]],
    "portals": [{"bounds": [{"x": 5, "y": 2}, {"x": 6, "y": 2}], "closed": true}, {"bounds": [{"x": 3, "y": 4}, {"x": 3, "y": 5}], "closed": false}],
    "lights": [{"position": {"x": 4, "y": 3}, "range": 2}], "image": "iVBORw0KGgo="}"#;

#[test]
fn a_floor_plan_has_its_room_door_window_light_and_picture_at_any_scale() {
    let options = ImportOptions { scale: Some(2.0), ..ImportOptions::default() };
    let Imported { map, picture, .. } = import_with(&[("inn.dd2vtt", PLAN)], &options).unwrap();
    assert_eq!(
        (map.doors[0].from, map.doors[0].state, map.doors.len()),
        ((6.0, 14.0), DoorState::Shut, 1)
    );
    assert_eq!(
        (map.windows[0].from, map.lamps[0].at.at, map.lamps[0].radius),
        ((2.0, 10.0), (4.0, 12.0), 4.0)
    );
    assert_eq!(
        (picture.unwrap().0, map.pictures[0].at, map.pictures[0].width, map.obstacles.len()),
        ("png", (0.0, 0.0), 20.0, 1)
    );
    assert_eq!(checked(&map).terrain.rooms()[0].area_m2(), 120.0);
    assert_eq!(import("inn.json", PLAN).map.pictures[0].width, 15.24);
    assert_refused("inn.uvtt", &PLAN[..200], "line 2");
}

#[test]
fn a_door_keeps_its_name_and_lock_at_another_scale() {
    let at = |scale| {
        let options = ImportOptions { scale: Some(scale), ..ImportOptions::default() };
        import_with(&[("inn.dd2vtt", PLAN)], &options).unwrap().map
    };
    let mut old = Renewed::new(at(2.0), None).map;
    (old.doors[0].name, old.doors[0].state, old.windows[0].barred) =
        ("front".into(), DoorState::Locked, true);
    let Renewed { map, loss } = Renewed::new(at(1.0), Some(&old));
    let door = &map.doors[0];
    assert_eq!(
        (loss, &*door.name, door.state, door.from),
        (None, "front", DoorState::Locked, (3.0, 7.0))
    );
    assert!(map.windows[0].barred);
}

#[test]
fn a_grid_keeps_north_up_closes_what_was_not_surveyed_and_fills_its_gaps() {
    let header = "NCOLS 5\r\nnrows 4\r\nxllcorner 500000\r\nyllcorner 4000000\r\ncellsize 10\r\nNODATA_value -1\r\n";
    let Imported { map, notes, .. } = import(
        "hill.asc",
        &format!("{header}-1 -1 7 7 7\r\n5 5 5 5 5 3 3\r\n3 -1 3\r\n1 1 1 1 1,5"),
    );
    let site = checked(&map);
    assert_eq!(
        [[45.0, 35.0], [45.0, 5.0], [25.0, 20.0]].map(|point| site.terrain.elevation(point)),
        [7.0, 1.5, 4.0]
    );
    assert!(
        (1.0..=7.0).contains(&site.terrain.elevation([35.0, 15.0]))
            && notes[0]
                .starts_with("3 cells have no data, and got the height of the nearest data."),
        "{notes:?}"
    );
    let reaches = |x, y| walk(&site, Position::new(5.0, 5.0), Position::new(x, y)).is_some();
    assert!(reaches(35.0, 15.0) && !reaches(15.0, 35.0));

    assert_refused(
        "a.asc",
        &format!("{header}1 2 3"),
        "it has 3 heights, where its header asks for 5 by 4",
    );
    assert_refused("a.asc", &format!("{header}1 2\n3 x"), "`x` in line 8");
    assert_refused("a.asc", "ncols 90000 nrows 90000 cellsize 1 5", "the most is 16,000,000");
    assert_refused("a.asc", "ncols 2 nrows 0 cellsize 1", "`nrows`");
}

#[test]
fn a_grid_in_degrees_is_projected_and_a_fine_one_is_averaged() {
    let in_degrees = import(
        "a.asc",
        &format!("ncols 20 nrows 10 xllcorner 8 yllcorner 60 cellsize 0.0001 {}", "5 ".repeat(200)),
    );
    let (_, (east, north)) = in_degrees.map.extent.unwrap();
    assert!((east - 111.6).abs() < 3.0 && (north - 111.4).abs() < 3.0, "{east} by {north}");
    let fine =
        import("a.asc", &format!("ncols 600 nrows 600 cellsize 1 {}", "1 2 ".repeat(180_000)))
            .map
            .relief
            .unwrap();
    assert_eq!((fine.spacing, fine.rows.len(), fine.rows[7][7]), (2.0, 300, 1.5));
}

#[test]
fn importing_again_keeps_the_authors_work_or_says_what_would_be_lost() {
    let again = |text: &str, old: Option<&Map>| Renewed::new(import("inn.dd2vtt", text).map, old);
    let mut own = again(PLAN, None).map;
    own.markers.push(Marker { name: "post".into(), at: (3.0, 4.0).into() });
    own.trees.push(Tree::default());
    own.doors[0].state = DoorState::Locked;
    own.credit = "Mine".into();
    let longer = PLAN.replace(r#""x": 9"#, r#""x": 10"#);
    let Renewed { map, loss } = again(&longer, Some(&own));
    assert_eq!(
        (loss, &map.markers, &map.trees, &map.doors, &*map.credit),
        (None, &own.markers, &own.trees, &own.doors, "Mine")
    );
    assert_eq!(map.walls, again(&longer, None).map.walls);
    assert_eq!(again(&longer, Some(&map)).map, map);

    own.walls.remove(0);
    assert_eq!(
        again(&longer, Some(&own)).loss.unwrap(),
        "both you and the source have changed its walls"
    );
    own.source = None;
    assert_eq!(again(PLAN, Some(&own)).loss.unwrap(), "it was drawn by hand");
}

fn borrowed(path: &str) -> (Site, Map) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/maps").join(path);
    let map = maps::import(&path, &ImportOptions::default(), None).unwrap().map;
    (checked(&map), Map { source: None, ..map })
}

#[test]
#[ignore = "reads other people's maps from ../shared, which are not ours to include"]
fn borrowed_maps_import_without_a_problem() {
    let [xml, json] = ["tmx", "json"]
        .map(|extension| borrowed(&format!("tiled/simple-map-collision-mapped.{extension}")).1);
    assert!(xml == json && !xml.obstacles.is_empty());
    assert_eq!(borrowed("uvtt/headmasters-quarters.dd2vtt").0.terrain.rooms().len(), 1);
    assert_eq!(borrowed("heights/DEM-kootenai_37x50_1x1.asc").1.relief.unwrap().rows[0][0], 543.34);
    assert!(!borrowed("heights/hugo_site.asc").1.obstacles.is_empty());
    let (bristol, map) = borrowed("osm/bristol.osm");
    assert!(map.credit.contains("OpenStreetMap") && bristol.terrain.rooms().len() > 89);
    buildings::assert_every_room_is_reached(&bristol, "Bristol");
}

#[test]
#[ignore = "reads other people's files"]
fn borrowed_maps_are_crossed_within_two_percent_of_an_exact_search() {
    let rng = &mut Pcg32::seed_from_u64(1);
    for path in ["osm/bristol.osm", "heights/hugo_site.asc"] {
        let terrain = borrowed(path).0.terrain;
        let [[west, south], [east, north]] = terrain.layout().extent;
        let mut outdoors = |shares: std::ops::Range<f64>| loop {
            let x = west + (east - west) * rng.random_range(shares.clone());
            let at = Position::new(x.floor(), rng.random_range(south + 1.0..north - 1.0).floor());
            if terrain.room_at(at).is_none() && terrain.check_footing(at, Subject::Start).is_ok() {
                break at;
            }
        };
        let ends = std::iter::repeat_with(|| [outdoors(0.05..0.3), outdoors(0.7..0.95)]);
        let joined = ends.filter_map(|[a, b]| {
            Some((a, b, exact::least_s(&terrain, a, b, &Settings::default(), 2)?))
        });
        for (start, goal, least_s) in joined.take(3) {
            let Outcome::Route(route) = terrain.plan(start, goal, &Settings::default()) else {
                panic!("{path}: no route from {start:?} to {goal:?}")
            };
            assert!(route.seconds() < least_s * 1.02, "{path}: {} for {least_s}", route.seconds());
        }
    }
}

#[test]
#[ignore = "reads other people's files"]
fn borrowed_banks_with_a_height_at_every_metre_are_climbed_nearly_as_an_exact_search_climbs_them() {
    let (rng, settings) = (&mut Pcg32::seed_from_u64(5), Settings::default());
    let terrain = borrowed("heights/DEM-kootenai_37x50_1x1.asc").0.terrain;
    let mut place =
        || Position::new(rng.random_range(1..49).into(), rng.random_range(1..36).into());
    let ends = std::iter::repeat_with(|| [place(), place()]).filter(|[a, b]| a != b);
    let joined =
        ends.filter_map(|[a, b]| Some((a, b, exact::least_s(&terrain, a, b, &settings, 2)?)));
    let mut over = 0;
    for (start, goal, least_s) in joined.take(200) {
        let Outcome::Route(route) = terrain.plan(start, goal, &settings) else {
            panic!("no route from {start:?} to {goal:?}")
        };
        let ratio = exact::route_s(&terrain, &route, &settings) / least_s;
        assert!(ratio < 1.05, "{ratio} from {start:?} to {goal:?}");
        over += usize::from(ratio > 1.02);
    }
    assert!(over <= 4, "{over} routes are more than 2% over");
}
