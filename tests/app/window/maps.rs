use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use sandtable_model::map::{Material, Surface};
use sandtable_model::scenario::{Effect, Trigger};
use sandtable_model::{Map, Scenario};
use sandtable_sandbox::Sandbox;

use super::{CTRL, Window};

impl Window {
    fn map(&self) -> &Map {
        self.project().named::<Map>("farm").unwrap().1
    }

    fn farm_scenario(&self) -> &Scenario {
        self.project().named::<Scenario>("farm").unwrap().1
    }

    pub(super) fn world(&self) -> &Sandbox {
        self.harness.state().rehearsal().unwrap().world.downcast().unwrap()
    }

    /// An empty map is shown from -5 to 17 m both ways, and the view stays while one draws.
    pub(super) fn spot(&self, x: f32, y: f32) -> Pos2 {
        let canvas = self.rect("Map canvas");
        canvas.center() + vec2(x - 6.0, 6.0 - y) * canvas.shrink(14.0).size().min_elem() / 22.0
    }

    pub(super) fn dab(&mut self, tool: &str, points: &[(f32, f32)]) {
        self.click(&format!("{tool} tool"));
        for (x, y) in points {
            self.click_with(self.spot(*x, *y), PointerButton::Primary, Modifiers::NONE, 1);
        }
    }

    pub(super) fn stroke(&mut self, tool: &str, from: (f32, f32), to: (f32, f32)) {
        self.click(&format!("{tool} tool"));
        self.drag(self.spot(from.0, from.1), self.spot(to.0, to.1));
    }

    pub(super) fn pick(&mut self, file: &std::path::Path) {
        self.go_to(file.parent().unwrap());
        let name = file.file_name().unwrap().to_str().unwrap();
        let label =
            self.labels().into_iter().rfind(|it| it.ends_with(name) && !it.contains('/')).unwrap();
        self.double_click(self.at(label.trim()));
    }

    fn hold_key(&mut self, key: Key, frames: usize) {
        let event = |pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.harness.event(event(true));
        self.harness.run_steps(frames);
        self.event(event(false));
    }
}

/// Two rooms from (0, 0) to (10, 4), with doors at (5, 2) and (0, 2).
fn two_rooms() -> Window {
    let mut window = Window::on(super::small_sample());
    window.click("New map");
    window.enter("farm");
    window.stroke("Room", (0.0, 0.0), (5.0, 4.0));
    window.stroke("Room", (5.1, 0.1), (10.0, 4.0));
    window.dab("Door", &[(5.1, 2.0), (0.1, 2.0)]);
    window
}

#[test]
#[ignore = "walks a long way through the window"]
fn two_rooms_are_drawn_saved_played_in_and_replayed() {
    let mut window = two_rooms();
    assert_eq!((window.map().walls.len(), window.map().doors.len()), (7, 2));
    window.dab("Agent", &[(-1.0, 2.0)]);
    window.dab("Select", &[(2.0, 12.0)]);
    assert!(
        window.shows("2 ROOMS") && window.shows("20 m²: to room 2 by a door, outside by a door")
    );
    window.keys(CTRL, Key::S);

    window.restart();
    assert!(window.session().compiled().problems.is_empty());
    window.click("Take over");
    window.key(Key::E);
    window.settle();
    window.hold_key(Key::D, 60);
    window.key(Key::V);
    window.key(Key::Escape);
    window.click("Pause");
    let played = window.world().bodies[0].position;
    assert_eq!((played.x, played.y, window.world().player.is_some()), (4.75, 2.0, false));
    window.click("Log");
    assert!(window.shows("agent opens the door") && window.shows("In position."));
    assert!(!window.session().is_dirty(), "the player's keys must not reach the chart");

    window.keys(CTRL, Key::F5);
    assert!(window.world().bodies[0].position.x < 0.0);
    window.harness.run_steps(130);
    assert_eq!(window.world().bodies[0].position, played);
}

#[test]
#[ignore = "walks a long way through the window"]
fn every_tool_makes_one_step_that_undo_takes_back() {
    let mut window = two_rooms();
    let before = window.map().clone();
    window.stroke("Furniture", (1.0, 3.0), (3.0, 3.5));
    window.stroke("Stairs", (6.0, 3.0), (9.0, 3.0));
    window.dab("Window", &[(7.5, 0.1)]);
    window.dab("Tree", &[(12.0, 8.0)]);
    window.dab("Marker", &[(8.0, 1.0)]);
    window.dab("Ground", &[(2.0, 1.0)]);
    for (tool, points) in [
        ("Low wall", [(0.0, 6.0), (4.0, 6.0), (4.0, 8.0)]),
        ("Obstacle", [(6.0, 6.0), (9.0, 6.0), (7.0, 9.0)]),
        ("Patrol", [(0.0, -2.0), (5.0, -2.0), (9.0, -3.0)]),
    ] {
        window.dab(tool, &points);
        window.key(Key::Enter);
    }
    window.stroke("Elevation", (12.0, 12.0), (14.0, 12.0));
    let map = window.map();
    assert_eq!((map.obstacles[0].material, map.obstacles[1].outline.0.len()), (Material::Wood, 3));
    assert_eq!(
        (map.stairs[0].to, map.windows[0].from.1, map.trees[0].at),
        ((9.0, 3.0), 0.0, (12.0, 8.0))
    );
    assert_eq!(
        (map.grounds[0].surface, map.grounds[0].outline.0.len(), map.patrols[0].points.len()),
        (Surface::Tile, 4, 3)
    );
    assert_eq!(
        (map.walls.len(), map.walls[8].height, map.markers[0].at.at),
        (9, Some(1.0), (8.0, 1.0))
    );
    assert!(map.relief.as_ref().unwrap().highest() > 0.5);

    assert!(window.shows("Nobody can take these stairs"));
    window.click("Floor 1");
    window.stroke("Room", (5.0, 0.0), (10.0, 4.0));
    assert!(window.session().compiled().problems.is_empty());
    for step in [
        "add a room",
        "shape the ground",
        "add a patrol",
        "add an obstacle",
        "add a low wall",
        "paint tile",
        "add a marker",
        "add a tree",
        "add a window",
        "add stairs",
        "add furniture",
    ] {
        assert_eq!(window.session().undo_name(), Some(step));
        window.keys(CTRL, Key::Z);
    }
    assert_eq!(*window.map(), before);
}

#[test]
#[ignore = "walks a long way through the window"]
fn a_wall_is_moved_changed_and_deleted_with_its_door_and_escape_abandons_a_drag() {
    let mut window = two_rooms();
    let before = window.map().clone();
    window.click("Select tool");
    window.hold(PointerButton::Primary, window.spot(5.0, 0.7), window.spot(7.0, 0.7));
    window.key(Key::Escape);
    window.let_go(PointerButton::Primary, window.spot(7.0, 0.7));
    assert_eq!(*window.map(), before);

    window.stroke("Select", (5.0, 0.7), (7.0, 0.7));
    assert_eq!((window.map().walls[1].from, window.map().doors[0].from.0), ((7.0, 0.0), 7.0));
    window.choose("Material of the wall", "Plaster");
    assert_eq!(window.map().walls[1].material, Material::Plaster);
    window.dab("Select", &[(7.0, 0.7)]);
    window.keys(CTRL, Key::D);
    assert_eq!(
        (window.map().walls[7].from, window.map().walls[7].material),
        ((8.0, -1.0), Material::Plaster)
    );
    window.keys(CTRL, Key::Z);
    window.dab("Select", &[(7.0, 0.7)]);
    window.fill("Height of the wall", "-1");
    assert!(window.shows("A height must be from 0 to 1,000"));
    window.dab("Select", &[(7.0, 0.7)]);
    window.key(Key::Delete);
    assert_eq!((window.map().walls.len(), window.map().doors.len()), (6, 1));
    assert!(window.session().compiled().problems.is_empty());
}

#[test]
#[ignore = "walks a long way through the window"]
fn a_group_orders_and_an_event_are_set_up_and_follow_renames() {
    let mut window = two_rooms();
    window.dab("Marker", &[(8.0, 2.0)]);
    window.click("GoToPost");
    window.click("Map");
    window.dab("Group", &[(2.0, 2.0)]);
    window.choose("Ordered marker of group", "marker");
    window.click("farm");
    window.click("Add an event");
    window.choose("Trigger of event 1", "Someone gets to a place");
    window.choose("Who of event 1", "group");
    window.fill("Outcome of event 1", "They got there.");
    window.fill("Name of group", "squad");
    window.dab("Select", &[(8.0, 2.0)]);
    window.fill("Name of the marker", "post");
    let event = &window.farm_scenario().events[0];
    assert_eq!(
        event.when,
        Trigger::Reaches { who: "squad".into(), marker: "post".into(), within: 2.0 }
    );
    assert_eq!(event.effect, Effect::End { outcome: "They got there.".into() });

    window.choose("Speed", "Max");
    window.key(Key::F5);
    window.harness.run_steps(200);
    assert_eq!(
        (window.world().bodies.len(), window.debugger().rehearsal().outcome()),
        (4, Some("They got there."))
    );
}

#[test]
#[ignore = "walks a long way through the window"]
fn a_floor_plan_is_traced_and_a_height_map_is_loaded() {
    let mut window = two_rooms();
    let path = window.folder.path().join("ramp.png");
    image::GrayImage::from_fn(5, 3, |x, _| image::Luma([x as u8 * 51])).save(&path).unwrap();
    for button in ["Trace a picture…", "Load heights…"] {
        window.click(button);
        window.pick(&window.folder.path().join("sandtable.ron"));
        assert!(window.shows("Choose a PNG or JPEG picture"));
        window.click(button);
        window.pick(&path);
    }
    assert_eq!(window.map().pictures[0].file, "ramp.png");
    assert_eq!(window.map().relief.as_ref().unwrap().rows, [[0.0, 2.0, 4.0, 6.0, 8.0]; 3]);
    window.fill("Highest point of the relief", "4");
    window.fill("Width of the relief", "40");
    let relief = window.map().relief.clone().unwrap();
    assert_eq!((relief.rows[0][1], relief.spacing), (1.0, 10.0));
}

#[test]
fn the_director_drags_an_agent_opens_a_door_and_makes_a_noise_and_the_senses_say_why() {
    let mut window = Window::on(super::small_sample());
    window.click("Senses");
    assert!(window.shows("not seen: behind wall 1"));
    let (from, to) =
        (window.at("Agent attacker"), window.at("Agent calm-defender") + vec2(60.0, 30.0));
    window.drag(from, to);
    assert!(window.world().site.terrain.room_at(window.world().bodies[0].position).is_some());
    window.click("Open door 1");
    window.click_with(from, PointerButton::Secondary, Modifiers::NONE, 1);
    window.click("Blast");
    window.key(Key::F6);
    assert!(window.world().site.is_open(0) && window.shows("heard 0.0 s ago, and placed exactly"));
    assert_eq!(window.harness.state().debugger().unwrap().inputs().count(), 3);
}

#[test]
fn a_trainees_view_has_only_those_whom_the_agent_sees() {
    let mut window = Window::on(super::small_sample());
    window.click("Enlarge the Sandbox panel");
    window.choose("More layers", "Exposure");
    window.choose("More layers", "Trainee");
    assert_eq!(
        ["attacker", "calm-defender"].map(|it| window.shows(&format!("Agent {it}"))),
        [false, true]
    );
    window.keys(CTRL, Key::M);
    assert!(window.shows("Library"));
}

#[test]
fn a_number_is_changed_and_put_back() {
    let mut window = Window::on(super::small_sample());
    window.click("The sandbox's numbers");
    window.fill("Filter the numbers", "view_degrees");
    window.fill("view_degrees", "45");
    assert_eq!(window.world().numbers.view_degrees, 45.0);
    window.fill("view_degrees", "wide");
    assert!(window.shows("not a usable number"));
    window.fill("view_degrees", "900");
    assert!(window.shows("out of range"));
    assert_eq!(window.world().numbers.view_degrees, 45.0);
    window.fill("view_degrees", "90");
    assert_eq!(window.project().file("assets/numbers.ron").unwrap().text(), "Numbers(\n)\n");
}

#[test]
fn a_project_that_is_begun_from_its_map_runs_at_once() {
    let mut window = Window::on(sandtable::templates::empty("Empty"));
    window.command("New map");
    window.enter("yard");
    assert_eq!(window.session().compiled().problems, []);
    window.run_until(1);
    assert!(window.world().bodies[0].arms.in_hand().is_none());
}

#[test]
fn everything_on_a_map_is_copied_cut_pasted_and_deleted() {
    let mut window = Window::on(sandtable::templates::museum());
    let counts = |window: &Window| {
        let map = window.project().named::<Map>("museum").unwrap().1;
        [
            map.walls.len(),
            map.doors.len(),
            map.items.len(),
            map.devices.len(),
            map.lamps.len(),
            map.rooms.len(),
        ]
    };
    let first = counts(&window);
    window.click("Map");
    window.click_with(
        window.rect("Map canvas").right_center() - egui::vec2(8.0, 0.0),
        egui::PointerButton::Primary,
        egui::Modifiers::NONE,
        1,
    );
    window.keys(CTRL, Key::A);
    window.event(egui::Event::Copy);
    window.event(egui::Event::Paste(window.clipboard.clone()));
    assert_eq!(counts(&window), first.map(|it| 2 * it));
    let items = &window.project().named::<Map>("museum").unwrap().1.items;
    assert_ne!(items[0].name, items[2].name);
    window.event(egui::Event::Cut);
    assert_eq!(counts(&window), first);
    window.keys(CTRL, Key::A);
    window.key(Key::Delete);
    assert_eq!(counts(&window), [0; 6]);
}

#[test]
fn a_room_is_named_by_a_click_and_typing_and_a_second_name_is_a_problem() {
    let mut window = Window::on(sandtable::templates::museum());
    window.click("Map");
    window.dab("Room name", &[(8.0, 3.0)]);
    window.enter("Foyer");
    let rooms = &window.project().named::<Map>("museum").unwrap().1.rooms;
    assert_eq!((rooms.len(), &*rooms[3].name), (4, "Foyer"));
    assert_eq!(
        window.session().compiled().problems[0].cause,
        "`Foyer` names the same room as `Great hall`"
    );
}

#[test]
fn a_dropped_map_is_shown_with_its_scale_and_choices_and_added_as_one_edit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("farm.tmx");
    let layer =
        r#"<layer name="Hedges" width="3" height="1"><data encoding="csv">0,1,0</data></layer>"#;
    let tileset = r#"<tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="1"/>"#;
    let text = format!(
        r#"<map version="1" orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">{tileset}{layer}</map>"#
    );
    std::fs::write(&path, text).unwrap();
    let mut window = Window::on(super::three_waits());
    window.harness.input_mut().dropped_files.push(std::sync::Arc::new(super::files::Dropped(path)));
    window.wait_for("Nothing is solid");
    window.click_with(window.at("Preview of the map"), PointerButton::Primary, Modifiers::NONE, 1);
    window.fill("Scale", "2");
    window.wait_for("6 by 2 m, with 1 obstacle");
    window.click("Add the map");
    assert_eq!(window.map().obstacles[0].outline.0, [(2.0, 2.0), (4.0, 0.0)]);
    window.keys(CTRL, Key::Z);
    assert!(window.project().named::<Map>("farm").is_none());

    window.command("Generate a building");
    window.wait_for("Add the map");
    window.click("Add the map");
    assert_eq!(window.project().named::<Map>("building").unwrap().1.doors[0].name, "front");
}
