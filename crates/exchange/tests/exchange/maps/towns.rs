//! OpenStreetMap and GeoJSON.

use sandtable_model::map::Surface;

use super::*;

/// At 60 degrees north, a degree of longitude is 55,800 m and one of latitude 111,412 m.
fn degrees([x, y]: [f64; 2]) -> [f64; 2] {
    [10.0 + x / 55_800.0, 60.0 + y / 111_412.0]
}

fn ring([west, south]: [f64; 2], [east, north]: [f64; 2]) -> Vec<[f64; 2]> {
    vec![[west, south], [east, south], [east, north], [west, north], [west, south]]
}

/// Each line with its tags. A terrace, a road over a river, a wood, and a wall that the road goes through.
fn village() -> Vec<(Vec<[f64; 2]>, &'static str)> {
    vec![
        (ring([10.0, 30.0], [18.0, 42.0]), "building=house"),
        (ring([18.0, 30.0], [26.0, 42.0]), "building=yes building:levels=3"),
        (vec![[0.0, 20.0], [200.0, 20.0]], "highway=residential"),
        (vec![[100.0, -50.0], [100.0, 150.0]], "waterway=river"),
        (ring([120.0, 40.0], [190.0, 90.0]), "natural=wood"),
        (vec![[60.0, 0.0], [60.0, 100.0]], "barrier=wall"),
        (ring([0.0, 60.0], [20.0, 80.0]), "landuse=retail"),
    ]
}

fn tags(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(' ').filter_map(|tag| tag.split_once('='))
}

fn osm(more: &str) -> String {
    let ([west, south], [east, north]) = (degrees([0.0, 0.0]), degrees([200.0, 100.0]));
    let mut text = format!(
        r#"<osm><bounds minlon="{west}" minlat="{south}" maxlon="{east}" maxlat="{north}"/>"#
    );
    for (way, (line, own)) in village().iter().enumerate() {
        let mut inside: String =
            tags(own).map(|(key, value)| format!(r#"<tag k="{key}" v="{value}"/>"#)).collect();
        for (nth, [lon, lat]) in line.iter().copied().map(degrees).enumerate() {
            text += &format!("\n<node id=\"{way}0{nth}\" lon=\"{lon}\" lat=\"{lat}\"/>");
            inside += &format!(r#"<nd ref="{way}0{nth}"/>"#);
        }
        text += &format!(r#"<way id="{way}">{inside}</way>"#);
    }
    text + more + "</osm>"
}

#[test]
fn a_village_is_projected_and_gets_insides_a_bridge_a_gateway_and_trees() {
    let [lon, lat] = degrees([10.0, 36.0]);
    let entrance =
        format!(r#"<node id="e" lon="{lon}" lat="{lat}"><tag k="entrance" v="main"/></node>"#);
    let Imported { map, notes, .. } = import("village.osm", &osm(&entrance));
    let site = checked(&map);
    super::buildings::assert_every_room_is_reached(&site, "the village");
    let ground_floor: f64 =
        site.terrain.rooms().iter().filter(|it| it.floor == 0).map(|it| it.area_m2()).sum();
    assert!((ground_floor - 192.0).abs() < 0.1 && map.top_floor() == 2, "{ground_floor}");
    assert!(
        map.doors
            .iter()
            .any(|door| (door.from.0 - 10.0).abs() < 0.01 && (door.from.1 - 36.0).abs() < 0.5)
    );
    assert!(
        map.windows
            .iter()
            .all(|it| it.floor == 2 || (it.from.0 - 18.0).abs() + (it.to.0 - 18.0).abs() > 0.1),
        "none is in the shared wall"
    );

    let route = walk(&site, Position::new(40.0, 90.0), Position::new(115.0, 90.0)).unwrap();
    assert!(
        route.legs.iter().any(|leg| leg.to.y < 23.5)
            && site.surface_at(Position::new(100.0, 20.0)) == Surface::Road
    );
    assert!(
        map.trees.len() > 35
            && map
                .trees
                .iter()
                .all(|it| (120.0..190.0).contains(&it.at.0) && (40.0..90.0).contains(&it.at.1))
    );
    assert_eq!(map.credit, "© OpenStreetMap contributors, ODbL 1.0. Interiors are made up");
    assert!(
        notes[0].contains("2 buildings are made up") && notes[2] == "Left out: landuse=retail (1).",
        "{notes:?}"
    );
    let other_seed = import_with(
        &[("village.osm", &osm(&entrance))],
        &ImportOptions { seed: Some(2), ..ImportOptions::default() },
    );
    assert!(
        map == import("village.osm", &osm(&entrance)).map
            && map.doors != other_seed.unwrap().map.doors
    );
}

#[test]
fn a_relation_joins_its_ways_into_an_area_with_an_island() {
    let nd = |[lon, lat]: [f64; 2]| format!(r#"<nd lon="{lon}" lat="{lat}"/>"#);
    let member = |line: &[[f64; 2]]| {
        format!(
            r#"<member type="way" ref="x">{}</member>"#,
            line.iter().copied().map(degrees).map(nd).collect::<String>()
        )
    };
    let (shore, island) = (ring([5.0, 50.0], [55.0, 95.0]), ring([25.0, 65.0], [35.0, 75.0]));
    let members =
        [member(&shore[..3]), member(&island), member(&[shore[0], shore[3], shore[2]])].concat();
    let lake = format!(
        r#"<relation><tag k="type" v="multipolygon"/><tag k="natural" v="water"/>{members}</relation>"#
    );
    let site = checked(&import("lake.osm", &osm(&lake)).map);
    let is_dry = |x, y| walk(&site, Position::new(x, y), Position::new(x + 1.0, y)).is_some();
    assert_eq!(
        [is_dry(30.0, 70.0), is_dry(15.0, 70.0), is_dry(45.0, 90.0), is_dry(2.0, 70.0)],
        [true, false, false, true]
    );
}

#[test]
fn geojson_gives_the_same_things_and_bare_outlines_are_buildings() {
    let collection = |has_tags: bool, count: usize| {
        let feature = |(line, own): (Vec<[f64; 2]>, &str)| {
            let points: Vec<[f64; 2]> = line.iter().copied().map(degrees).collect();
            let geometry = match line.len() {
                5 => serde_json::json!({ "type": "Polygon", "coordinates": [points] }),
                _ => serde_json::json!({ "type": "LineString", "coordinates": points }),
            };
            let properties: std::collections::BTreeMap<_, _> =
                tags(own).filter(|_| has_tags).collect();
            serde_json::json!({ "type": "Feature", "geometry": geometry, "properties": properties })
        };
        let features: Vec<_> = village().into_iter().take(count).map(feature).collect();
        serde_json::json!({ "type": "FeatureCollection", "attribution": "The parish", "features": features }).to_string()
    };
    let map = import("village.geojson", &collection(true, 7)).map;
    checked(&map);
    assert_eq!(
        (map.obstacles.len(), map.top_floor(), map.credit.starts_with("The parish")),
        (2, 2, true)
    );
    let bare = import("village.json", &collection(false, 3)).map;
    assert!(bare.stairs.len() == 2 && bare.grounds[0].surface == Surface::Road);
}

#[test]
fn a_damaged_empty_or_vast_extract_is_refused() {
    assert_refused(
        "a.osm",
        &osm("\n<node id=\"9\" lon=\"10\" lat=\"600\"/>"),
        "line 28 has no `lat`",
    );
    assert_refused("a.osm", "<osm/>", "it has no building");
    assert_refused("a.osm", "<html/>", "not <osm>");
    assert_refused(
        "a.geojson",
        r#"{"type": "LineString", "coordinates": [[0, 0], [3, 3]]}"#,
        "km across",
    );
    assert_refused(
        "a.geojson",
        r#"{"type": "Polygon", "coordinates": 3}"#,
        "its JSON cannot be read",
    );
}

/// GeoJSON in metres, from a geometry and the properties of each feature.
fn in_metres(features: &[(String, &str)], scale: f64) -> Imported {
    let features: Vec<String> = features
        .iter()
        .map(|(geometry, tags)| {
            format!(r#"{{"type": "Feature", "geometry": {geometry}, "properties": {{{tags}}}}}"#)
        })
        .collect();
    let text = format!(r#"{{"type": "FeatureCollection", "features": [{}]}}"#, features.join(","));
    import_with(
        &[("local.geojson", &text)],
        &ImportOptions { scale: Some(scale), ..ImportOptions::default() },
    )
    .unwrap()
}

fn line(points: &[[f64; 2]]) -> String {
    format!(r#"{{"type": "LineString", "coordinates": {points:?}}}"#)
}

fn polygon(rings: &[Vec<[f64; 2]>]) -> String {
    format!(r#"{{"type": "Polygon", "coordinates": {rings:?}}}"#)
}

#[test]
fn lengths_are_read_in_their_units_also_from_the_other_tags_of_qgis() {
    for (tags, metres) in [
        (r#""height": "8'""#, 2.438),
        (r#""height": "6'6\"""#, 1.981),
        (r#""height": "10 ft""#, 3.048),
        (r#""height": "6ft 6in""#, 1.981),
        (r#""height": "2,5""#, 2.5),
        (r#""other_tags": "\"colour\"=>\"red\",\"height\"=>\"150 cm\"""#, 1.5),
    ] {
        let wall = (line(&[[0.0, 0.0], [9.0, 0.0]]), &*format!(r#""barrier": "wall", {tags}"#));
        let height = in_metres(&[wall], 1.0).map.walls[0].height.unwrap();
        assert!((height - metres).abs() < 0.001, "{tags}: {height}");
    }
}

#[test]
fn a_courtyard_and_an_archway_are_outdoors_and_can_be_walked_into() {
    let block = (
        polygon(&[ring([0.0, 0.0], [40.0, 40.0]), ring([10.0, 10.0], [30.0, 30.0])]),
        r#""building": "yes""#,
    );
    let archway = (
        line(&[[20.0, 30.0], [20.0, 40.0]]),
        r#""highway": "service", "tunnel": "building_passage""#,
    );
    for features in [vec![block.clone()], vec![block, archway]] {
        let site = checked(&in_metres(&features, 1.0).map);
        let (outside, courtyard) = (Position::new(20.0, 45.0), Position::new(20.0, 20.0));
        let mut settings = Settings::default();
        (settings.door_opening_s, settings.window_climbing_s) = (None, None);
        assert_eq!(site.terrain.room_at(courtyard), None);
        assert!(matches!(site.terrain.plan(outside, courtyard, &settings), Outcome::Route(_)));
    }
}

#[test]
fn a_locked_door_outlasts_a_changed_source_and_markers_follow_a_new_scale() {
    let house =
        |west: f64| (polygon(&[ring([west, 0.0], [west + 8.0, 8.0])]), r#""building": "yes""#);
    let mut old = Renewed::new(in_metres(&[house(0.0)], 1.0).map, None).map;
    old.doors[0].state = DoorState::Locked;
    old.markers.push(Marker { name: "mine".into(), at: (3.0, 4.0).into() });
    let Renewed { map, loss } =
        Renewed::new(in_metres(&[house(0.0), house(20.0)], 1.0).map, Some(&old));
    assert!(
        loss.is_none() && map.doors.contains(&old.doors[0]) && map.doors.len() > old.doors.len()
    );

    let Renewed { map, loss } = Renewed::new(in_metres(&[house(0.0)], 2.0).map, Some(&old));
    assert_eq!((map.markers[0].at.at, loss.is_some()), ((6.0, 8.0), true));
}

#[test]
fn the_sea_lies_on_the_right_of_a_coastline_and_round_its_islands() {
    let coast = |points: &[[f64; 2]]| (line(points), r#""natural": "coastline""#);
    let island = [[40.0, -60.0], [60.0, -60.0], [60.0, -40.0], [40.0, -40.0], [40.0, -60.0]];
    let road = (line(&[[0.0, 50.0], [100.0, 50.0]]), r#""highway": "residential""#);
    let can_stand = |features: &[(String, &str)]| {
        let site = checked(&in_metres(features, 1.0).map);
        // The map's origin is its south-west corner, which is 60 m south of the file's.
        [(50.0, 80.0), (10.0, 30.0), (50.0, 10.0)].map(|(x, y)| {
            site.terrain
                .check_footing(Position::new(x, y), sandtable_planner::Subject::Goal)
                .is_ok()
        })
    };
    let (west, east) = ([[0.0, 0.0], [50.0, 5.0]], [[50.0, 5.0], [100.0, 0.0]]);
    assert_eq!(
        can_stand(&[coast(&west), coast(&east), coast(&island), road.clone()]),
        [true, false, true]
    );
    let pier = (line(&[[10.0, 10.0], [10.0, -35.0]]), r#""man_made": "pier""#);
    assert_eq!(
        can_stand(&[coast(&west), coast(&east), coast(&island), road.clone(), pier]),
        [true; 3]
    );
    let broken = in_metres(&[coast(&west), coast(&island), road], 1.0);
    assert!(broken.notes.iter().any(|it| it.contains("coastline has gaps")), "{:?}", broken.notes);
}
