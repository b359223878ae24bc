//! From a scenario to a run.

use std::sync::Arc;

use sandtable_compiler::{Compiled, Individual, Symbols};
use sandtable_model::map::Map;
use sandtable_model::scenario::{Participant, Scenario};
use sandtable_model::{Place, Population, Problem, Project, Roster};
use sandtable_planner::{Position, Subject, Way};
use sandtable_rehearsal::Rehearsal;

use crate::checks::scenario::{self, Checker};
use crate::events::{Entrant, Script};
use crate::{Numbers, Planar, Sandbox, Site, casting, position_of};

/// Between the members of a group.
const SPACING_M: f64 = 1.0;

/// A run of the scenario at a path, or the errors in it or its map which keep it from starting.
pub fn start(
    project: &Project,
    compiled: &Compiled,
    path: &str,
    scenario: &Scenario,
    seed: u64,
) -> Result<Rehearsal<Sandbox>, Vec<Problem>> {
    let numbers = Numbers::of(project);
    let site = match project.named::<Map>(&scenario.map) {
        _ if is_mapless(&compiled.symbols, scenario) => None,
        Some((map_path, map)) => Some(Site::new(map_path, map, &numbers)?),
        None => return Err(vec![scenario::missing_map(project, path, scenario)]),
    };
    let (script, Checker { mut problems, .. }) =
        script(&compiled.symbols, site.as_ref(), (path, scenario), seed);
    // The compiler's wording also knows when a name is missing because its file cannot be read.
    for problem in &mut problems {
        let is_same = |it: &&Problem| (it.rule, &it.place) == (problem.rule, &problem.place);
        if let Some(known) = compiled.problems.iter().find(is_same) {
            problem.clone_from(known);
        }
    }
    // Or its agents would quietly lack the values that are wrong.
    for agent in &scenario.agents {
        let population = project.named::<Population>(&agent.population).map(|it| it.0);
        let sources = [population, project.named::<Roster>(&agent.roster).map(|it| it.0)];
        for problem in compiled.problems.iter().filter(|it| sources.contains(&Some(&it.place.file)))
        {
            problems.extend((!problems.contains(problem)).then(|| problem.clone()));
        }
    }
    problems.retain(Problem::is_error);
    if !problems.is_empty() {
        return Err(problems);
    }
    let program = &compiled.program;
    let length = (scenario.seconds * f64::from(program.ticks_per_second())).round() as u64;
    let mut world = Sandbox::new(site.unwrap_or_else(nowhere), numbers, script, compiled);
    world.is_night = scenario.night;
    let script = world.script.clone();
    let mut rehearsal = Rehearsal::new(program.clone(), world, seed, length);
    for (name, value) in script.cast.iter().flat_map(|it| &it.values) {
        rehearsal.world.understudy.set(name, None, value.clone());
    }
    for (index, entrant) in script.cast.iter().enumerate().filter(|it| !script.comes_later(it.1)) {
        if let Some(agent) = rehearsal.spawn(&entrant.name, entrant.spawn.clone()) {
            rehearsal.world.admit(agent, index);
        }
    }
    rehearsal.world.open_eyes(0);
    rehearsal.world.understudy.look_at(&rehearsal.runtime);
    Ok(rehearsal)
}

/// A run of any project that lasts so many ticks, with no map, no agents and no events.
pub fn empty(project: &Project, compiled: &Compiled, seed: u64, ticks: u64) -> Rehearsal<Sandbox> {
    let script = Script { seed, ..Script::default() };
    let world = Sandbox::new(nowhere(), Numbers::of(project), script, compiled);
    Rehearsal::new(compiled.program.clone(), world, seed, ticks)
}

/// Only a project that uses its own catalog alone can do without a map.
pub(crate) fn is_mapless(symbols: &Symbols, scenario: &Scenario) -> bool {
    scenario.map.is_empty() && symbols.stand_ins().is_alone
}

fn nowhere() -> Site {
    Site::new("", &Map::default(), &Numbers::default())
        .expect("an empty map has nothing that could be wrong")
}

/// What a scenario asks for, understood, and what is wrong with it. Its map may be missing or broken.
pub(crate) fn script<'a>(
    symbols: &'a Symbols,
    site: Option<&'a Site>,
    (path, scenario): (&str, &'a Scenario),
    seed: u64,
) -> (Script, Checker<'a>) {
    let has_map = !is_mapless(symbols, scenario);
    let (file, mut script) = (Place::file(path), Script { seed, has_map, ..Script::default() });
    let mut checker = Checker::new(symbols, site, scenario, &file);
    if !has_map {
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
        for (Individual { name, values }, position) in members.into_iter().zip(positions) {
            let (values, globals): (Vec<_>, Vec<_>) =
                values.into_iter().partition(|it| symbols.stand_ins().value(&it.0).is_some());
            let spawn = globals
                .into_iter()
                .fold(spawn.clone(), |spawn, (global, value)| spawn.global(&global, value));
            script.cast.push(Entrant { name, role: role.clone(), position, spawn, values });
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
    let (middle, count) =
        (position_of(participant.at), usize::from(participant.count.unwrap_or(1)));
    if site.terrain.check_footing(middle, Subject::Start).is_err() {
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
