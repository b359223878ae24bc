//! What can be drawn on a map, but makes no sense.

use glam::DVec2;
use sandtable_model::map::NamedPart;
use sandtable_model::{Place, Problem};
use sandtable_planner::{NoRoute, Point, Subject, Way};

use sandtable_model::did_you_mean;
use sandtable_model::map::Lamp;
use sandtable_planner::geometry::{LineIndex, nearest_on};
use sandtable_site::{Site, on_floor, position_of};

/// The planner's tolerance for ends that miss a wall.
const ON_A_WALL_M: f64 = 0.1;
/// What the planner needs, beyond a body's width, to lead it through a door.
const DOOR_MARGIN_M: f64 = 0.1;

pub(super) fn check(site: &Site, file: &Place) -> Vec<Problem> {
    let (map, layout, mut problems) = (&site.map, site.terrain.layout(), Vec::new());
    let walls = LineIndex::new(layout.walls.iter().map(|it| it.ends), 2.0 * ON_A_WALL_M);
    let is_on_a_wall = |ends: [Point; 2], floor: u8| {
        ends.map(DVec2::from).iter().all(|end| {
            walls.near([*end; 2]).into_iter().map(|near| &layout.walls[near]).any(|it| {
                it.floor == floor && nearest_on(it.ends, *end).distance(*end) <= ON_A_WALL_M
            })
        })
    };
    let doors = layout
        .doors
        .iter()
        .enumerate()
        .map(|(index, it)| ("doors", "door", index, it.ends, it.floor));
    let windows = layout
        .windows
        .iter()
        .enumerate()
        .map(|(index, it)| ("windows", "window", index, it.ends, it.floor));
    let openings: Vec<_> = doors.chain(windows).collect();
    let nearby = LineIndex::new(openings.iter().map(|it| it.3), 2.0 * ON_A_WALL_M);
    for (nth, &(list, noun, index, ends, floor)) in openings.iter().enumerate() {
        let overlaps = |other: [Point; 2]| {
            let is_in_line = other.iter().all(|end| {
                (DVec2::from(*end) - DVec2::from(ends[0]))
                    .perp_dot((DVec2::from(ends[1]) - DVec2::from(ends[0])).normalize())
                    .abs()
                    <= ON_A_WALL_M
            });
            let [a, b] = other.map(|end| nearest_on(ends, end.into()));
            is_in_line && a.distance(b) > ON_A_WALL_M
        };
        let place = file.item(list, index);
        let least_m = 2.0 * layout.body_radius_m + DOOR_MARGIN_M;
        if !is_on_a_wall(ends, floor) {
            let cause = format!("this {noun} is on no wall");
            problems.push(Problem::error(
                "map",
                place,
                cause,
                "Move it so that both of its ends are on a wall of its floor.",
            ));
        } else if let Some((_, other, ..)) = nearby
            .near(ends)
            .into_iter()
            .filter(|near| *near < nth)
            .map(|near| &openings[near])
            .find(|it| it.4 == floor && overlaps(it.3))
        {
            problems.push(Problem::warning(
                "map",
                place,
                format!("this {noun} overlaps a {other}"),
                "Move one of the two.",
            ));
        } else if list == "doors" && floor > 0 && site.rooms_beside(index).contains(&None) {
            let remedy = "Move it, or enclose a balcony beyond it with low walls.";
            problems.push(Problem::warning("map", place, "this door opens onto nothing", remedy));
        } else if list == "doors" && DVec2::from(ends[0]).distance(ends[1].into()) < least_m - 1e-9
        {
            let remedy = format!("Make it at least {least_m:.1} m wide.");
            problems.push(Problem::warning(
                "map",
                place,
                "this door leaves a body no room to spare",
                remedy,
            ));
        }
    }
    problems.extend(sandtable_site::too_fine(map, file));
    for (index, stairs) in layout.stairs.iter().enumerate() {
        let middle = DVec2::from(stairs.ends[0]).midpoint(stairs.ends[1].into());
        let fault = [("foot", 0), ("head", 1)].into_iter().find_map(|(end, up)| {
            let position = on_floor(stairs.floor + up, stairs.ends[usize::from(up)].into());
            match (
                site.terrain.check_footing(position, Subject::Goal),
                site.terrain.way(position, middle.into()),
            ) {
                (Err(reason), _) => Some(site.explain_as(reason, &format!("their {end}"))),
                (_, Way::Blocked(feature)) => {
                    Some(format!("{} is in their way", site.name_of(feature)))
                }
                _ => None,
            }
        });
        problems.extend(fault.map(|fault| {
            let remedy = "Draw them clear of walls, with a room at their head on the floor above.";
            Problem::warning(
                "map",
                file.item("stairs", index),
                format!("nobody can take these stairs: {fault}"),
                remedy,
            )
        }));
    }
    for (index, patrol) in map.patrols.iter().enumerate() {
        let is_unreachable =
            |point| site.terrain.nearest_footing(position_of(point), 0.5).is_none();
        if let Some(point) = patrol.points.iter().copied().position(is_unreachable) {
            let cause =
                format!("nobody can stand at point {} of the patrol `{}`", point + 1, patrol.name);
            problems.push(Problem::warning(
                "map",
                file.item("patrols", index),
                cause,
                "Move the point clear.",
            ));
        }
    }
    let named = [(NamedPart::Marker, &map.markers), (NamedPart::Item, &map.items)];
    let placed = named.into_iter().flat_map(|(part, all)| {
        all.iter().enumerate().map(move |(index, it)| (part, index, &it.name, it.at))
    });
    let devices = map
        .devices
        .iter()
        .enumerate()
        .map(|(index, it)| (NamedPart::Device, index, &it.name, it.at));
    for (part, index, name, at) in placed.chain(devices) {
        // One on a wall may say where to breach, and an item may lie on furniture.
        if let Err(reason @ (NoRoute::InTheAir(_) | NoRoute::OffTheMap(_))) =
            site.terrain.check_footing(position_of(at), Subject::Goal)
        {
            let cause = site.explain_as(reason, &format!("the {} `{name}`", part.noun()));
            problems.push(Problem::warning(
                "map",
                file.item(part.list(), index),
                cause,
                "Move it.",
            ));
        }
    }
    problems.extend(fittings(site, file));
    for part in NamedPart::ALL {
        let (list, names) = (part.list(), map.names(part));
        let mut earlier = std::collections::BTreeSet::new();
        for (index, name) in
            names.iter().enumerate().filter(|(_, it)| !it.is_empty() && !earlier.insert(**it))
        {
            let (place, cause) =
                (file.item(list, index).field("name"), format!("two {list} are called `{name}`"));
            problems.push(Problem::warning(
                "duplicate-name",
                place,
                cause,
                "Rename one of the two.",
            ));
        }
    }
    problems
}

/// What is wrong with the names of rooms, the devices and the lamps.
fn fittings(site: &Site, file: &Place) -> Vec<Problem> {
    let (map, mut problems) = (&site.map, Vec::new());
    for (place, room) in file
        .items("rooms", &map.rooms)
        .filter(|(_, it)| site.terrain.room_at(position_of(it.at)).is_none())
    {
        let cause = format!("the name `{}` is in no room", room.name);
        problems.push(Problem::warning(
            "map",
            place,
            cause,
            "Move it between some walls, or close the room.",
        ));
    }
    let mut named = std::collections::BTreeMap::new();
    for (place, room) in file.items("rooms", &map.rooms) {
        if let Some(first) =
            site.terrain.room_at(position_of(room.at)).and_then(|at| named.insert(at, &room.name))
        {
            let cause = format!("`{}` names the same room as `{first}`", room.name);
            problems.push(Problem::warning(
                "map",
                place,
                cause,
                "Delete one of the two, or put a wall between them.",
            ));
        }
    }
    for (place, _) in file.items("devices", &map.devices).filter(|(_, it)| it.seconds < 0.0) {
        problems.push(Problem::error(
            "range",
            place.field("seconds"),
            "`seconds` cannot be negative",
            "Give 0 or more.",
        ));
    }
    let devices = map.names(NamedPart::Device);
    for (place, Lamp { radius, switch, .. }) in file.items("lamps", &map.lamps) {
        if *radius <= 0.0 {
            problems.push(Problem::error(
                "range",
                place.field("radius"),
                "this lamp lights nothing",
                "Give it a radius of more than 0.",
            ));
        }
        if !switch.is_empty() && !devices.contains(&switch.as_str()) {
            let remedy = did_you_mean(
                switch,
                devices.iter().copied(),
                "Add such a device, or leave the switch out.",
            );
            problems.push(Problem::error(
                "unknown-name",
                place.field("switch"),
                format!("the map has no device `{switch}`"),
                remedy,
            ));
        }
    }
    problems
}
