//! The map editor's logic.

use glam::DVec2;
use sandtable_model::map::{Door, Ground, Map, Obstacle, Outline, Wall};
use sandtable_model::{File, Scenario};
use sandtable_project::Edit;
use sandtable_project::drafting::{
    Drawing, Kind, Part, add_room, opening_near, relief_from, sculpt,
};

use crate::support::guards;

fn room() -> Drawing {
    let mut map = Map::default();
    add_room(&mut map, [(0.0, 0.0), (4.0, 4.0)], &Wall::default());
    map.doors.push(Door { from: (4.0, 1.0), to: (4.0, 2.0), ..Door::default() });
    Drawing { map, scenario: Scenario::default() }
}

#[test]
fn a_room_shares_the_walls_that_are_there() {
    let mut map = room().map;
    add_room(&mut map, [(4.0, 2.0), (8.0, 6.0)], &Wall::default());
    assert_eq!(map.walls.len(), 8);
    assert_eq!((map.walls[7].from, map.walls[7].to), ((4.0, 6.0), (4.0, 4.0)));
    add_room(&mut map, [(4.0, 4.0), (0.0, 0.0)], &Wall::default());
    assert_eq!(map.walls.len(), 8);
    add_room(&mut map, [(4.0, 4.0), (0.0, 0.0)], &Wall { floor: 1, ..Wall::default() });
    assert_eq!(map.walls.len(), 12);
}

#[test]
fn an_opening_stays_within_its_wall() {
    let near = |x, y| opening_near(&room().map, DVec2::new(x, y), 0, 1.0, 0.5);
    assert_eq!(near(0.3, 0.1), Some([(0.0, 0.0), (1.0, 0.0)]));
    assert_eq!(near(2.0, 2.0), None);
}

#[test]
fn corners_stay_joined_boxes_stay_boxes_and_a_door_moves_from_wall_to_wall() {
    let mut drawing = room();
    drawing.shift(&[Part(Kind::Door, 0)], DVec2::new(-3.8, 1.0));
    assert_eq!((drawing.map.doors[0].from, drawing.map.doors[0].to), ((0.0, 2.0), (0.0, 3.0)));
    drawing.reshape(Part(Kind::Wall, 0), 1, (6.0, -1.0));
    assert_eq!([drawing.map.walls[0].to, drawing.map.walls[1].from], [(6.0, -1.0); 2]);
    let outline = Outline(vec![(1.0, 1.0), (2.0, 2.0)]);
    drawing.map.obstacles.push(Obstacle {
        outline,
        height: 1.0,
        floor: 0,
        material: Default::default(),
    });
    drawing.reshape(Part(Kind::Obstacle, 0), 1, (3.0, 0.5));
    assert_eq!(drawing.map.obstacles[0].outline.0, [(1.0, 2.0), (3.0, 0.5)]);
    assert_eq!(
        [(2.0, 1.0), (0.0, 2.5), (9.0, 9.0)].map(|it| drawing.part_at(it.into(), 0, 0.1)),
        [Some(Part(Kind::Obstacle, 0)), Some(Part(Kind::Door, 0)), None]
    );
}

#[test]
fn a_floor_follows_its_wall_and_a_storey_is_copied_with_new_names() {
    let mut drawing = room();
    let outline = Outline(Outline(vec![(0.0, 0.0), (4.0, 4.0)]).corners());
    drawing.map.grounds.push(Ground { surface: Default::default(), outline, floor: 0 });
    drawing.shift(&[Part(Kind::Wall, 1)], DVec2::X);
    assert_eq!(drawing.map.grounds[0].outline.0, [(0.0, 0.0), (5.0, 0.0), (5.0, 4.0), (0.0, 4.0)]);
    drawing.map.doors[0].name = "front".into();
    let all: Vec<Part> = drawing.parts_on(0).map(|it| it.0).collect();
    let copies = drawing.duplicate(&all, true);
    assert_eq!(drawing.parts_on(1).map(|it| it.0).collect::<Vec<_>>(), copies);
    assert_eq!(
        (&*drawing.map.doors[1].name, drawing.map.doors[1].from, copies.len()),
        ("front2", (5.0, 1.0), 6)
    );
}

#[test]
fn the_brush_grows_the_grid_without_changing_other_heights_and_a_large_picture_is_thinned() {
    let mut relief = None;
    sculpt(&mut relief, DVec2::ZERO, 4.0, 1.0);
    sculpt(&mut relief, DVec2::new(-20.0, 10.0), 4.0, -2.0);
    let relief = relief.unwrap();
    assert_eq!((relief.origin, relief.north_east()), ((-24.0, -4.0), (4.0, 14.0)));
    assert_eq!([relief.rows[7][12], relief.rows[2][2], relief.rows[7][2]], [1.0, -2.0, 0.0]);
    let large = relief_from([2_000, 1_000], |_, _| 1.0, (0.0, 0.0), 100.0, 5.0);
    assert_eq!((large.rows.len(), large.rows[0].len(), large.highest()), (125, 250, 5.0));
}

#[test]
fn renaming_a_map_takes_its_scenarios_along_and_a_number_that_could_not_be_read_back_is_refused() {
    let mut session = guards();
    let name = session.project().named::<Scenario>("yard").unwrap().1.map.clone();
    session.apply(Edit::NewMap { name: name.clone() }).unwrap();
    session
        .apply(Edit::RenameMap { path: format!("assets/maps/{name}.ron"), to: "informal".into() })
        .unwrap();
    assert_eq!(session.project().named::<Scenario>("yard").unwrap().1.map, "informal");

    let (path, mut map) = ("assets/maps/informal.ron".to_owned(), room().map);
    map.help = "NaN or inf".into();
    session.apply(Edit::SetMap { path: path.clone(), map: Box::new(map.clone()) }).unwrap();
    assert_eq!(
        File::read(&path, session.project().file(&path).unwrap().text().as_bytes()).problem(),
        None
    );
    map.walls[0].to.1 = f64::INFINITY;
    assert!(session.apply(Edit::SetMap { path, map: Box::new(map) }).is_err());
}
