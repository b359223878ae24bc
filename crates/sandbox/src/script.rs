//! A scenario as a run needs it: its names resolved, and its agents cast and placed.

mod casting;
mod checker;
mod mapless;
mod scales;

use std::sync::Arc;

use sandtable_compiler::stand_ins::StandIns;
use sandtable_compiler::{Individual, Symbols, Type};
use sandtable_model::Place;
use sandtable_model::limits::MOST_AGENTS;
use sandtable_model::scenario::{Effect, Event, Participant, Scenario, Trigger};
use sandtable_planner::{Position, Subject, Way};
use sandtable_runtime::code::Expr;
use sandtable_runtime::{Spawn, Value};

use crate::body::Allegiance;
use crate::{Planar, Site, position_of};
pub use casting::cast_of;
pub(crate) use checker::{Checker, attribute_out_of_range, missing_map};

/// Between the members of a group.
const SPACING_M: f64 = 1.0;

#[derive(Debug, Default)]
pub(crate) struct Script {
    pub seed: u64,
    pub has_map: bool,
    pub cast: Vec<ScenarioAgent>,
    /// Each with the value that it sets, if it sets one.
    pub events: Vec<(Event, Value)>,
}

/// One agent, ready to be put on the map.
#[derive(Debug)]
pub(crate) struct ScenarioAgent {
    pub name: String,
    pub role: Arc<Participant>,
    pub allegiance: Allegiance,
    pub position: Position,
    pub spawn: Spawn,
    /// What it sets among the stand-ins' values.
    pub values: Vec<(String, Value)>,
}

impl ScenarioAgent {
    pub fn answers_to(&self, who: &str) -> bool {
        self.name == who || self.role.answers_to(who)
    }
}

impl Script {
    /// Whether the same agents meet the same events, whatever values they are given.
    pub fn has_the_plot_of(&self, other: &Self) -> bool {
        self.cast.iter().map(|it| &it.name).eq(other.cast.iter().map(|it| &it.name))
            && self.events.iter().map(|it| &it.0).eq(other.events.iter().map(|it| &it.0))
    }
    pub fn conditions(&self, stand_ins: &StandIns) -> Arc<[Option<Expr>]> {
        let condition = |(event, _): &(Event, Value)| match &event.when {
            Trigger::Holds { that } => stand_ins.outside_a_call(that, Type::Bool, false).ok(),
            _ => None,
        };
        self.events.iter().map(condition).collect()
    }

    pub fn comes_later(&self, scenario_agent: &ScenarioAgent) -> bool {
        self.events
            .iter()
            .any(|(it, _)| matches!(&it.effect, Effect::Arrive { who } if scenario_agent.answers_to(who)))
    }
}

/// Only a project that uses its own catalog alone can do without a map.
pub(crate) fn is_mapless(symbols: &Symbols, scenario: &Scenario) -> bool {
    scenario.map.is_empty() && symbols.stand_ins().is_alone
}

/// What a scenario asks for, understood, and what is wrong with it. Its map may be missing or broken.
pub(crate) fn read<'a>(
    symbols: &'a Symbols,
    site: Option<&'a Site>,
    (path, scenario): (&str, &'a Scenario),
    seed: u64,
) -> (Script, Checker<'a>) {
    let has_map = !is_mapless(symbols, scenario);
    let (file, mut script) = (Place::file(path), Script { seed, has_map, ..Script::default() });
    let mut checker = Checker::new(symbols, site, scenario, &file);
    if has_map {
        checker.warn_of_other_scales(&file);
    } else {
        checker.without_a_map(&file);
    }
    if let Some(problem) = casting::overcrowding(scenario, &file) {
        checker.problems.push(problem);
        return (script, checker);
    }
    let cast = checker.cast(&file, seed);
    for (index, (participant, members)) in scenario.agents.iter().zip(cast).enumerate() {
        let place = file.item("agents", index);
        let positions = site.map_or_else(
            || vec![Position::default(); members.len()],
            |site| places_of(site, participant),
        );
        let (spawn, role) = (
            checker.participant(participant, positions.len(), &place),
            Arc::new(participant.clone()),
        );
        let allegiance = Allegiance::among(&scenario.agents, participant);
        for (Individual { name, values }, position) in members.into_iter().zip(positions) {
            let (values, globals): (Vec<_>, Vec<_>) =
                values.into_iter().partition(|it| symbols.stand_ins().value(&it.0).is_some());
            let spawn = globals
                .into_iter()
                .fold(spawn.clone(), |spawn, (global, value)| spawn.global(&global, value));
            script.cast.push(ScenarioAgent {
                name,
                role: role.clone(),
                allegiance,
                position,
                spawn,
                values,
            });
        }
    }
    for (index, event) in scenario.events.iter().enumerate() {
        script.events.push((event.clone(), checker.event(event, &file.item("events", index))));
    }
    (script, checker)
}

/// Where an agent or the members of a group stand: in rings round its place, with no wall between.
/// There are fewer if there is no room for all.
pub fn places_of(site: &Site, participant: &Participant) -> Vec<Position> {
    let (middle, count) = (position_of(participant.at), participant.count.unwrap_or(1));
    if count > MOST_AGENTS || site.terrain.check_footing(middle, Subject::Start).is_err() {
        return Vec::new();
    }
    let reach = 2 * (count.isqrt() as i32 + 1) * i32::from(count > 1);
    let mut squares: Vec<[i32; 2]> =
        (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| [x, y])).collect();
    squares.sort_by_key(|[x, y]| x * x + y * y);
    let places = squares.into_iter().map(|square| {
        middle.moved_to(middle.at() + glam::DVec2::from(square.map(f64::from)) * SPACING_M)
    });
    let room = site.terrain.room_at(middle);
    let is_free = |place: &Position| {
        site.terrain.check_footing(*place, Subject::Start).is_ok()
            && site.terrain.room_at(*place) == room
            && (room.is_some()
                || !matches!(site.terrain.way(middle, place.point()), Way::Blocked(_)))
    };
    places.filter(is_free).take(count).collect()
}
