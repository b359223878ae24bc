//! Says what to draw of a map and a route, in metres. The window and the SVG writer both paint it.

mod contours;
mod shading;
mod style;
pub mod svg;
#[cfg(feature = "gui")]
mod tasks;

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;
use sandtable_model::map::Surface;
use sandtable_planner::{Cover, Leg, Point, Position, Survey};
use sandtable_site::{Site, position_of};
pub use style::{Appearance, MapStyle};
#[cfg(feature = "gui")]
pub use tasks::tasks;

/// Lower than this, an obstacle or a wall hides only someone who gets down.
const LOW_M: f64 = 1.6;
/// The side of a cell's square, which leaves a gap between cells at any angle.
const CELL_M: f64 = 0.66;
const TREAD_M: f64 = 0.3;
const STAIRS_WIDTH_M: f64 = 1.1;

#[derive(Clone, Debug)]
pub enum Mark {
    Area(Vec<Point>, MapStyle),
    Line(Vec<Point>, MapStyle),
    /// Many separate lines of one kind.
    Strokes(Vec<[Point; 2]>, MapStyle),
    /// A circle, by its middle and its radius.
    Disc(Point, f64, MapStyle),
    /// A square at each, with its side.
    Cells(Vec<Point>, f64, MapStyle),
    /// A symbol of one size at any scale, with its caption.
    Pin(Point, String, MapStyle),
    /// A room's name, with the top left corner and the width that it may take.
    RoomName(Point, f64, String),
    /// Whose data the map is made from, to be written in a corner.
    Credit(String),
    /// How much each point of a grid faces the sun, from -1 to 1. The rows run from the south-west point.
    Shading {
        origin: Point,
        spacing_m: f64,
        columns: usize,
        light: Vec<f32>,
    },
}

/// The part of a map that is worth showing, as its least and greatest corners.
pub fn frame(site: &Site, also: impl IntoIterator<Item = Point>) -> [Point; 2] {
    if site.map.extent.is_some() {
        return site.terrain.layout().extent;
    }
    // A blank map needs room to draw in, also when an agent already stands on it.
    let blank = site.map.spots().next().is_none().then_some([DVec2::ZERO, DVec2::splat(12.0)]);
    let points = site.map.spots().map(DVec2::from).chain(also.into_iter().map(DVec2::from));
    let points = points.chain(blank.into_iter().flatten());
    let corners = points.map(|it| [it, it]).reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]);
    let [least, greatest] = corners.unwrap_or_default();
    let margin =
        if site.map.walls.is_empty() { 5.0 } else { 1.0 + least.distance(greatest) / 40.0 };
    [least - margin, greatest + margin].map(Point::from)
}

/// What lies flat on a floor. Above the ground, what is below shows faintly round the rooms.
pub fn ground(site: &Site, floor: u8) -> Vec<Mark> {
    let [[west, south], [east, north]] = site.terrain.layout().extent;
    let whole = vec![[west, south], [east, south], [east, north], [west, north]];
    let mut marks = vec![Mark::Area(whole.clone(), MapStyle::Land)];
    marks.extend(floors(site, 0));
    marks.extend(shading::of_hills(&site.terrain));
    marks.push(Mark::Strokes(contours::lines(&site.terrain), MapStyle::Contour));
    if floor > 0 {
        marks.extend(fixtures(site, 0).into_iter().filter(|it| !matches!(it, Mark::Credit(_))));
        marks.push(Mark::Area(whole, MapStyle::Veil));
        marks.extend(floors(site, floor));
    }
    marks
}

/// The metres of height between two contours, if the ground is not level.
pub fn contour_interval_m(site: &Site) -> Option<f64> {
    contours::interval_m(&site.terrain)
}

fn floors(site: &Site, floor: u8) -> impl Iterator<Item = Mark> {
    let rooms = site.terrain.rooms().iter().rev().filter(move |it| it.floor == floor);
    let grounds = site.terrain.layout().grounds.iter().zip(&site.map.grounds);
    let grounds = grounds.filter(move |(it, _)| it.floor == floor);
    let rooms = rooms.map(|it| (&it.outline, Surface::Boards));
    rooms.chain(grounds.map(|(it, stored)| (&it.outline, stored.surface))).flat_map(
        |(outline, surface)| {
            [
                Mark::Area(outline.clone(), MapStyle::Ground(surface)),
                Mark::Strokes(shading::seams(outline, surface), MapStyle::Seam),
            ]
        },
    )
}

/// What stands on a floor, but for its doors.
pub fn fixtures(site: &Site, floor: u8) -> Vec<Mark> {
    let (layout, mut marks) = (site.terrain.layout(), Vec::new());
    for stairs in layout.stairs.iter().filter(|it| (it.floor..=it.floor + 1).contains(&floor)) {
        let [foot, head] = stairs.ends.map(DVec2::from);
        let across = (head - foot).normalize().perp() * STAIRS_WIDTH_M / 2.0;
        let outline = [foot - across, head - across, head + across, foot + across];
        let count = (foot.distance(head) / TREAD_M).clamp(2.0, 40.0) as u32;
        let treads = (1..count).map(|nth| foot.lerp(head, f64::from(nth) / f64::from(count)));
        let (tail, tip) = if stairs.floor == floor { (foot, head) } else { (head, foot) };
        let barb = tip.move_towards(tail, 0.5);
        marks.push(Mark::Area(outline.map(Point::from).into(), MapStyle::Stairs));
        marks.push(Mark::Strokes(
            treads.map(|it| [it - across, it + across].map(Point::from)).collect(),
            MapStyle::Stairs,
        ));
        marks.push(Mark::Line(
            [barb - across * 0.7, tip, barb + across * 0.7].map(Point::from).into(),
            MapStyle::Arrow,
        ));
    }
    for it in layout.obstacles.iter().filter(|it| it.floor == floor) {
        let style = match it.height_m {
            ..=0.0 => MapStyle::DeepWater,
            ..LOW_M => MapStyle::LowObstacle,
            _ => MapStyle::Obstacle,
        };
        if style != MapStyle::DeepWater {
            let shadow = it.outline.iter().map(|corner| shadow_of(*corner, it.height_m));
            marks.push(Mark::Area(shadow.collect(), MapStyle::Shadow));
        }
        marks.push(Mark::Area(it.outline.clone(), style));
    }
    for tree in layout.trees.iter().filter(|_| floor == 0) {
        let (radius_m, [east, north]) = (tree.crown_radius_m, tree.at);
        marks.push(Mark::Disc(shadow_of(tree.at, radius_m), radius_m, MapStyle::Shadow));
        marks.push(Mark::Disc(tree.at, radius_m, MapStyle::Crown));
        marks.push(Mark::Disc(
            [east - radius_m * 0.22, north + radius_m * 0.22],
            radius_m * 0.58,
            MapStyle::SunlitCrown,
        ));
        marks.push(Mark::Disc(tree.at, tree.trunk_radius_m, MapStyle::Trunk));
    }
    let pieces =
        site.terrain.wall_pieces().filter(|(wall, _)| site.map.walls[*wall].floor == floor);
    marks.extend(pieces.map(|(_, ends)| {
        Mark::Line(ends.map(|end| shadow_of(end, 1.0)).into(), MapStyle::WallShadow)
    }));
    for (wall, ends) in site.terrain.wall_pieces() {
        let wall = &site.map.walls[wall];
        let is_low = wall.height.is_some_and(|height_m| height_m < LOW_M);
        let style = if wall.height == Some(0.0) {
            MapStyle::Threshold
        } else if is_low {
            MapStyle::LowWall
        } else {
            MapStyle::Wall(wall.material)
        };
        marks.extend((wall.floor == floor).then(|| Mark::Line(ends.into(), style)));
    }
    let windows = layout.windows.iter().filter(|it| it.floor == floor);
    marks.extend(windows.map(|it| {
        Mark::Line(
            it.ends.into(),
            if it.is_barred { MapStyle::BarredWindow } else { MapStyle::Window },
        )
    }));
    for room in site.map.rooms.iter().filter(|it| it.at.floor == floor) {
        let Some(outline) =
            site.terrain.room_at(position_of(room.at)).map(|it| &site.terrain.rooms()[it].outline)
        else {
            continue;
        };
        let corner = outline.iter().min_by(|a, b| (a[0] - a[1]).total_cmp(&(b[0] - b[1])));
        let east = outline.iter().map(|it| it[0]).fold(f64::MIN, f64::max);
        marks.extend(
            corner
                .map(|corner| Mark::RoomName(*corner, east - corner[0], room.name.to_uppercase())),
        );
    }
    marks.extend((!site.map.credit.is_empty()).then(|| Mark::Credit(site.map.credit.clone())));
    marks
}

/// Where the shadow of a point falls, with the sun in the north-west.
fn shadow_of([east, north]: Point, height_m: f64) -> Point {
    let length_m = (height_m * 0.13).min(0.5);
    [east + length_m, north - length_m]
}

/// A floor's doors, where an open one stands square to its wall. `state_of` may give what someone believes.
/// `swing` may give how far a door has got, from 0 for shut to 1 for open, given where it is going.
pub fn doors(
    site: &Site,
    floor: u8,
    state_of: impl Fn(usize) -> sandtable_planner::DoorState,
    swing: Option<&dyn Fn(usize, bool) -> f64>,
) -> Vec<Mark> {
    use sandtable_planner::DoorState::{Locked, Open};
    let doors = site.terrain.layout().doors.iter().enumerate().filter(|(_, it)| it.floor == floor);
    let mark = |(index, door): (usize, &sandtable_planner::Door)| {
        let [hinge, latch] = door.ends.map(DVec2::from);
        let (is_open, style) = match state_of(index) {
            Open if site.doorless.contains(&index) => (false, MapStyle::Threshold),
            Open => (true, MapStyle::Door),
            Locked if index >= site.map.doors.len() => (false, MapStyle::Wall(Default::default())),
            Locked => (false, MapStyle::LockedDoor),
            _ => (false, MapStyle::Door),
        };
        let share = swing.map_or(is_open.into(), |swing| swing(index, is_open));
        let tip = |share: f64| {
            Point::from(hinge + DVec2::from_angle(share * FRAC_PI_2).rotate(latch - hinge))
        };
        let arc = (0..=10).filter(|_| share > 0.0).map(|nth| tip(share * f64::from(nth) / 10.0));
        [
            Mark::Line(arc.collect(), MapStyle::DoorSwing),
            Mark::Line(vec![hinge.into(), tip(share)], style),
        ]
    };
    doors.flat_map(mark).collect()
}

/// The named places of a floor.
pub fn markers(site: &Site, floor: u8) -> Vec<Mark> {
    let mut marks = Vec::new();
    for patrol in &site.map.patrols {
        let steps = patrol.points.windows(2).filter(|it| it.iter().any(|end| end.floor == floor));
        marks.push(Mark::Strokes(
            steps.map(|it| [it[0].at.into(), it[1].at.into()]).collect(),
            MapStyle::Patrol,
        ));
        for (nth, point) in patrol.points.iter().enumerate().filter(|(_, it)| it.floor == floor) {
            let caption = if nth == 0 { patrol.name.clone() } else { String::new() };
            marks.push(Mark::Pin(point.at.into(), caption, MapStyle::Patrol));
        }
    }
    let markers = site.map.markers.iter().filter(|it| it.at.floor == floor);
    marks.extend(markers.map(|it| Mark::Pin(it.at.at.into(), it.name.clone(), MapStyle::Marker)));
    marks
}

fn cells(cells: &[(Position, Cover)], floor: u8) -> Vec<Mark> {
    let of = |cover: Cover| {
        let cells = cells.iter().filter(|(position, it)| *it == cover && position.floor == floor);
        Mark::Cells(
            cells.map(|(position, _)| position.point()).collect(),
            CELL_M,
            MapStyle::Cell(cover),
        )
    };
    [Cover::Concealed, Cover::Prone, Cover::Exposed].map(of).into()
}

pub fn survey(survey: &Survey, floor: u8) -> Vec<Mark> {
    let closed =
        |[a, b, c, d]: &[Point; 4]| Mark::Line(vec![*a, *b, *c, *d, *a], MapStyle::SearchWindow);
    cells(&survey.visited, floor).into_iter().chain(survey.windows.iter().map(closed)).collect()
}

/// A route's legs, each in the style of its pace. Those on other floors are faint.
pub fn route<'a>(
    legs: impl IntoIterator<Item = &'a Leg>,
    floor: u8,
    style: impl Fn(&Leg) -> MapStyle,
) -> Vec<Mark> {
    let mark = |leg: &Leg| {
        let is_here = leg.from.floor == floor || leg.to.floor == floor;
        Mark::Line(
            vec![leg.from.point(), leg.to.point()],
            if is_here { style(leg) } else { MapStyle::LegElsewhere },
        )
    };
    let climb = |leg: &Leg| {
        let middle = DVec2::from(leg.from.point()).midpoint(leg.to.point().into());
        (leg.action.is_a_climb() && leg.to.floor == floor)
            .then(|| Mark::Pin(middle.into(), leg.action.to_string(), MapStyle::Marker))
    };
    legs.into_iter().flat_map(|leg| [Some(mark(leg)), climb(leg)]).flatten().collect()
}

/// The ground that a unit's formation covers along a route, where it is not in single file.
pub fn formation<'a>(
    legs: impl IntoIterator<Item = &'a Leg>,
    floor: u8,
    width_m: Option<f64>,
) -> Vec<Mark> {
    let band = |leg: &Leg| {
        let [from, to] = [leg.from, leg.to].map(|end| DVec2::from(end.point()));
        let aside = (to - from).normalize_or_zero().perp() * width_m? / 2.0;
        Some(Mark::Area(
            [from - aside, to - aside, to + aside, from + aside].map(Point::from).into(),
            MapStyle::Formation,
        ))
    };
    legs.into_iter()
        .filter(|leg| leg.to.floor == floor && !leg.is_single_file)
        .filter_map(band)
        .collect()
}

/// A round length that is no longer than the given one.
pub fn round_length_m(at_most_m: f64) -> f64 {
    let power = 10_f64.powf(at_most_m.log10().floor());
    [5.0, 2.0].into_iter().map(|it| it * power).find(|it| *it <= at_most_m).unwrap_or(power)
}
