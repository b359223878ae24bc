//! Checks a scenario, and sets the sandbox up from it.

use sandtable_compiler::{Compiled, Mistake, Scope, Symbols};
use sandtable_model::{Map, Participant, Place, Problem, Project, Scenario, did_you_mean};
use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::Spawn;

use crate::ground::Segment;
use crate::{Body, Ground, Sandbox};

/// What a scenario asks for, understood.
struct Setup {
    ground: Ground,
    spawns: Vec<Spawn>,
}

pub(crate) fn check(project: &Project, symbols: &Symbols) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (path, scenario) in project.all::<Scenario>() {
        set_up(project, symbols, path, scenario, &mut problems);
    }
    problems
}

/// A run of the scenario at a path, or the errors in that scenario which keep it from starting.
pub fn start(
    project: &Project,
    compiled: &Compiled,
    path: &str,
    scenario: &Scenario,
    seed: u64,
) -> Result<Rehearsal<Sandbox>, Vec<Problem>> {
    let mut problems = Vec::new();
    let Setup { ground, spawns } =
        set_up(project, &compiled.symbols, path, scenario, &mut problems);
    problems.retain(Problem::is_error);
    if !problems.is_empty() {
        return Err(problems);
    }
    let program = &compiled.program;
    let length = (scenario.seconds * f64::from(program.ticks_per_second())).round() as u64;
    let mut rehearsal =
        Rehearsal::new(program.clone(), Sandbox::new(ground, program), seed, length);
    for (participant, spawn) in scenario.agents.iter().zip(spawns) {
        if let Some(agent) = rehearsal.spawn(&participant.name, spawn) {
            rehearsal.world.bodies.push(Body::new(agent, participant, seed));
        }
    }
    Ok(rehearsal)
}

fn set_up(
    project: &Project,
    symbols: &Symbols,
    path: &str,
    scenario: &Scenario,
    problems: &mut Vec<Problem>,
) -> Setup {
    let file = Place::file(path);
    let ground =
        Ground::new(project.named::<Map>(&scenario.map).map_or(&Map::default(), |(_, map)| map));
    if project.named::<Map>(&scenario.map).is_none() {
        let names = project.by_stem::<Map>().map(|(name, ..)| name);
        let remedy =
            did_you_mean(&scenario.map, names, "Name a map under assets/, without its `.ron`.");
        problems.push(Problem::error(
            "unknown-name",
            file.field("map"),
            format!("there is no map `{}`", scenario.map),
            remedy,
        ));
    }
    if scenario.seconds <= 0.0 {
        let cause = "this scenario ends before it begins";
        problems.push(Problem::warning(
            "scenario",
            file.field("seconds"),
            cause,
            "Give it more than 0 seconds.",
        ));
    }
    let mut spawns = Vec::new();
    for (index, participant) in scenario.agents.iter().enumerate() {
        let place = file.item("agents", index);
        if !ground.is_walkable(Segment::new(participant.at, participant.at)) {
            let cause =
                format!("{} stands in a wall, a door or cover, and cannot move", participant.name);
            problems.push(Problem::warning("scenario", place.field("at"), cause, "Move it clear."));
        }
        if scenario.agents[..index].iter().any(|earlier| earlier.name == participant.name) {
            let cause = format!("two agents are called {}", participant.name);
            problems.push(Problem::warning(
                "duplicate-name",
                place.field("name"),
                cause,
                "Rename one of the two.",
            ));
        }
        spawns.push(spawn(symbols, participant, &place, problems));
    }
    Setup { ground, spawns }
}

fn spawn(
    symbols: &Symbols,
    participant: &Participant,
    place: &Place,
    problems: &mut Vec<Problem>,
) -> Spawn {
    let mut scope = Scope::global(symbols);
    let located = |mistakes: Vec<Mistake>, place: Place| {
        mistakes.into_iter().map(move |mistake| mistake.at(&place))
    };
    let (behavior, arguments) =
        scope.fixed_call(&participant.behavior).unwrap_or_else(|mistakes| {
            problems.extend(located(mistakes, place.field("behavior")));
            Default::default()
        });
    let mut spawn = Spawn::new(&behavior).arguments(arguments);
    for (name, text) in &participant.set {
        let place = place.entry("set", name);
        match symbols.global_type(name).map(|ty| scope.constant(text, ty)) {
            Ok(Ok(value)) => spawn = spawn.global(name, value),
            Ok(Err(mistakes)) => problems.extend(located(mistakes, place)),
            Err(remedy) => {
                let cause = format!("there is no attribute, global or category `{name}`");
                problems.push(Problem::error("unknown-name", place, cause, remedy));
            }
        }
    }
    spawn
}
