//! A question to the planner as an author puts it, for the `plan` command and the planner view.

use sandtable_model::map::{Example, Location};
use sandtable_planner::{NoRoute, Outcome, Position, Subject, Survey, Threat};
use sandtable_site::{Numbers, Site, position_of};

use crate::picture::{MapStyle, Mark};

/// Plans a route. Threats see as far as the sandbox's agents do by day.
pub fn answer(site: &Site, numbers: &Numbers, question: &Example) -> (Outcome, Survey) {
    let mut settings =
        if question.vehicle { numbers.vehicle_settings() } else { numbers.planner_settings() };
    settings.exposure_weight = question.exposure_cost.unwrap_or(settings.exposure_weight);
    settings.slope_weight = question.slope_cost.unwrap_or(settings.slope_weight);
    settings.formation_width_m = question.formation_width.unwrap_or(0.0);
    for (index, position) in question.threats.iter().copied().map(position_of).enumerate() {
        // The planner would let it look from the air or from inside a rock, which no author means.
        let misplaced = site.terrain.check_footing(position, Subject::Threat(index)).err();
        if let Some(reason) = misplaced.filter(|_| {
            site.terrain.nearest_footing(position, numbers.body_radius_m * 1.5).is_none()
        }) {
            return (Outcome::NoRoute(reason), Survey::default());
        }
        settings.threats.push_mut(Threat::new(position)).range_m = numbers.sight_m;
    }
    let for_a_vehicle =
        question.vehicle.then(|| site.terrain.for_vehicle(2.0 * numbers.vehicle_radius_m));
    for_a_vehicle.as_ref().unwrap_or(&site.terrain).survey(
        position_of(question.from),
        position_of(question.to),
        &settings,
    )
}

/// Why there is no route, and what to do about that.
pub fn failure_text(site: &Site, outcome: &Outcome) -> Option<String> {
    let reason = match outcome {
        Outcome::Route(_) => return None,
        Outcome::NoRoute(reason) => *reason,
        Outcome::OutOfBudget => {
            return Some("the search ran out of budget. Plan a shorter part of the way.".into());
        }
    };
    let [[west, south], [east, north]] = site.terrain.layout().extent;
    let remedy = match reason {
        NoRoute::NotANumber(_) => "Give two ordinary numbers, as in 12,4.5.".into(),
        NoRoute::OffTheMap(_) => format!("The map runs from {west},{south} to {east},{north}."),
        NoRoute::InTheAir(_) => "Choose a place in a room, or a lower floor.".into(),
        NoRoute::Inside(..) => format!(
            "Keep it {} m clear, or half of a vehicle's width.",
            site.terrain.layout().body_radius_m
        ),
        NoRoute::TooSteep => {
            "Move the goal, or raise the sandbox's number `steepest_degrees`, or for a vehicle `steepest_drive_degrees`.".into()
        }
        NoRoute::SealedOff(Subject::Start | Subject::Goal) => {
            "Move it, or add a door or stairs.".into()
        }
        NoRoute::BarredByDoor(_) => "Unlock that door, or add another.".into(),
        _ => "Correct that.".into(),
    };
    Some(format!("{}. {remedy}", site.explain(reason)))
}

/// The start, the goal and then the threats, each with its style and its name.
pub fn points(question: &Example) -> impl Iterator<Item = (Location, MapStyle, String)> {
    let threats = question
        .threats
        .iter()
        .zip(1..)
        .map(|(it, nth)| (*it, MapStyle::Threat, format!("threat {nth}")));
    [(question.from, MapStyle::Start, "start".into()), (question.to, MapStyle::Goal, "goal".into())]
        .into_iter()
        .chain(threats)
}

pub fn pins(question: &Example, floor: u8) -> impl Iterator<Item = Mark> {
    let here = points(question).filter(move |(location, ..)| location.floor == floor);
    here.map(|(location, style, name)| Mark::Pin(location.at.into(), name, style))
}

/// A position as the command line takes it, to the centimetre.
pub fn coordinates(Position { x, y, floor }: Position) -> String {
    let [x, y] = [x, y].map(|it| (it * 100.0).round() / 100.0 + 0.0);
    if floor == 0 { format!("{x},{y}") } else { format!("{x},{y},{floor}") }
}
