//! The planner through its public interface, on small layouts made for each rule.

mod buildings;
mod climbs;
mod cover;
mod exact;
mod far;
mod gaps;
mod legs;
mod long_range;
mod random;
mod refusals;
mod sight;
mod slopes;
mod units;
mod walking;

use sandtable_planner::{
    Door, DoorState, Layout, NoRoute, Obstacle, Outcome, Point, Position, Route, Settings, Terrain,
    Threat, Wall,
};

fn at(x: f64, y: f64) -> Position {
    Position::new(x, y)
}

/// 200 m square, with the origin in its middle.
fn field(build: impl FnOnce(&mut Layout)) -> Terrain {
    let mut layout = Layout::new([-100.0, -100.0], [100.0, 100.0]);
    build(&mut layout);
    Terrain::new(layout).unwrap()
}

fn rectangle([west, south]: Point, [east, north]: Point) -> Vec<Point> {
    vec![[west, south], [east, south], [east, north], [west, north]]
}

fn block(from: Point, to: Point, height_m: f64) -> Obstacle {
    Obstacle::new(rectangle(from, to), height_m)
}

fn walls_round(outline: &[Point]) -> impl Iterator<Item = Wall> {
    (0..outline.len()).map(|side| Wall::new(outline[side], outline[(side + 1) % outline.len()]))
}

/// One room from (0, 0) to (10, 10), with a door in the middle of its west wall.
fn hut(layout: &mut Layout, state: DoorState) {
    layout.walls.extend(walls_round(&rectangle([0.0, 0.0], [10.0, 10.0])));
    layout.doors.push(Door::new([0.0, 4.5], [0.0, 5.5], state));
}

fn watched_from(threats: &[Position]) -> Settings {
    let mut settings = Settings::default();
    settings.threats.extend(threats.iter().copied().map(Threat::new));
    settings
}

#[track_caller]
fn route(outcome: Outcome) -> Route {
    match outcome {
        Outcome::Route(route) => route,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn reason(outcome: Outcome) -> NoRoute {
    match outcome {
        Outcome::NoRoute(reason) => reason,
        other => panic!("{other:?}"),
    }
}

/// Each leg's pace and waypoint, to a decimetre.
fn told(route: &Route) -> String {
    let tenths = |number: f64| (number * 10.0).round() / 10.0 + 0.0;
    let legs =
        route.legs.iter().map(|it| format!("{} {},{}", it.pace, tenths(it.to.x), tenths(it.to.y)));
    legs.collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected}");
}
