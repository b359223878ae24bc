//! Starts a scenario on its map.

mod scales;

use std::borrow::Cow;

use sandtable_compiler::Symbols;
use sandtable_model::test::Maps;
use sandtable_model::{Map, Participant, Place, Problem, Project, Scenario, did_you_mean};
use sandtable_planner::Subject;
use sandtable_rehearsal::scenario::{Checker, ScenarioState, Script, is_mapless};
use sandtable_rehearsal::{Launch, Started};

use crate::Sandbox;
use crate::body::Allegiance;
use crate::world::Start;
use sandtable_site::{Numbers, Site, places_of, position_of, varied};
use scales::warn_of_other_scales;

pub fn start(launch: Launch) -> Started {
    let Launch { project, compiled, path, scenario, seed, .. } = launch;
    let numbers = Numbers::of(project);
    let found = project.named::<Map>(&scenario.map);
    let (map_path, map) = found.ok_or_else(|| vec![missing_map(project, path, scenario)])?;
    let (mut site, mut scenario) = (Site::new(map_path, map, &numbers)?, Cow::Borrowed(scenario));
    if scenario.maps != Maps::AsDrawn {
        let (map, moved) = varied(&site, &scenario, &numbers, seed)?;
        (site, scenario) = (Site::new(map_path, &map, &numbers)?, Cow::Owned(moved));
    }
    let (script, starts, checker) = read(&compiled.symbols, Some(&site), (path, &scenario), seed);
    launch.refuse_errors(checker.problems)?;
    let state = ScenarioState::new(script, compiled);
    let mut world = Sandbox::new(site, numbers, state, starts, &compiled.program);
    world.is_night = scenario.night;
    launch.begin(world)
}

/// As [`Script::read`], with where each of the cast starts.
pub(crate) fn read<'a>(
    symbols: &'a Symbols,
    site: Option<&'a Site>,
    (path, scenario): (&str, &'a Scenario),
    seed: u64,
) -> (Script, Vec<Start>, Checker<'a>) {
    let (script, mut checker) =
        Script::read(symbols, site.map(|it| &*it.map), (path, scenario), seed);
    let (file, mut starts, mut problems) = (Place::file(path), Vec::new(), Vec::new());
    if !is_mapless(symbols, scenario) {
        problems.extend(warn_of_other_scales(symbols, &file));
    }
    // A scenario with too many agents has no cast.
    if let Some(site) = site.filter(|_| !script.cast.is_empty()) {
        for (index, participant) in scenario.agents.iter().enumerate() {
            let places = places_of(site, participant);
            problems.extend(lack_of_room(
                site,
                participant,
                places.len(),
                &file.item("agents", index),
            ));
            let allegiance = Allegiance::among(&scenario.agents, participant);
            starts.extend(places.into_iter().map(|position| (position, allegiance)));
        }
    }
    checker.problems.splice(..0, problems);
    (script, starts, checker)
}

/// The error for an entry that cannot stand where it is. `room` is for how many a place was found.
fn lack_of_room(site: &Site, entry: &Participant, room: usize, place: &Place) -> Option<Problem> {
    if let Err(reason) = site.terrain.check_footing(position_of(entry.at), Subject::Start) {
        let cause = site.explain_as(reason, &entry.name);
        return Some(Problem::error("scenario", place.field("at"), cause, "Move it clear."));
    }
    (room < entry.count.unwrap_or(1)).then(|| {
        let cause = format!("there is room for only {room} of the group {}", entry.name);
        Problem::error("scenario", place.field("count"), cause, "Make it smaller, or move it.")
    })
}

pub(crate) fn missing_map(project: &Project, path: &str, scenario: &Scenario) -> Problem {
    if scenario.map.is_empty() {
        let cause =
            "this scenario has no map, which a project that uses the sandbox's catalog needs";
        let remedy = "Name a map under assets/, without its `.ron`.";
        return Problem::error("scenario", Place::file(path).field("map"), cause, remedy);
    }
    let names = project.by_stem::<Map>().map(|(name, ..)| name);
    let remedy =
        did_you_mean(&scenario.map, names, "Name a map under assets/, without its `.ron`.");
    let cause = format!("there is no map `{}`", scenario.map);
    Problem::error("unknown-name", Place::file(path).field("map"), cause, remedy)
}
