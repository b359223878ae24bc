//! From a scenario to a run.

use sandtable_compiler::Compiled;
use sandtable_model::map::Map;
use sandtable_model::scenario::{self, Scenario};
use sandtable_model::{File, Population, Problem, Project, Roster};
use sandtable_rehearsal::Rehearsal;

use crate::script::{self, Checker, Script, is_mapless, missing_map};
use crate::{Numbers, Sandbox, Site};

/// A run of the scenario at a path, or the errors in it, its map or the settings which keep it from starting.
pub fn start(
    project: &Project,
    compiled: &Compiled,
    path: &str,
    scenario: &Scenario,
    seed: u64,
) -> Result<Rehearsal<Sandbox>, Vec<Problem>> {
    start_unless(Problem::is_error, project, compiled, (path, scenario), seed)
}

/// As [`start`], but a number out of range is no obstacle, as a recording that holds one must still open.
pub fn start_as_recorded(
    project: &Project,
    compiled: &Compiled,
    path: &str,
    scenario: &Scenario,
    seed: u64,
) -> Result<Rehearsal<Sandbox>, Vec<Problem>> {
    let is_an_obstacle =
        |it: &Problem| it.is_error() && it.rule != "range" && !spoils_every_run(project, it);
    start_unless(is_an_obstacle, project, compiled, (path, scenario), seed)
}

/// Whether a problem is in the settings, or in a file whose loss a run would make up for with defaults.
fn spoils_every_run(project: &Project, problem: &Problem) -> bool {
    let path = &problem.place.file;
    let unread = project.file(path).and_then(File::claimed_kind);
    problem.is_a_wrong_setting()
        || matches!(unread, Some("Numbers" | "StandIns"))
        || (problem.is_error() && project.get::<scenario::Numbers>(path).is_some())
}

fn start_unless(
    is_an_obstacle: impl Fn(&Problem) -> bool,
    project: &Project,
    compiled: &Compiled,
    (path, scenario): (&str, &Scenario),
    seed: u64,
) -> Result<Rehearsal<Sandbox>, Vec<Problem>> {
    let numbers = Numbers::of(project);
    let site = match project.named::<Map>(&scenario.map) {
        _ if is_mapless(&compiled.symbols, scenario) => None,
        Some((map_path, map)) => Some(Site::new(map_path, map, &numbers)?),
        None => return Err(vec![missing_map(project, path, scenario)]),
    };
    let (script, Checker { mut problems, .. }) =
        script::read(&compiled.symbols, site.as_ref(), (path, scenario), seed);
    // The compiler's wording also knows when a name is missing because its file cannot be read.
    for problem in problems.iter_mut().filter(|it| !compiled.problems.contains(it)) {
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
    problems.extend(compiled.problems.iter().filter(|it| spoils_every_run(project, it)).cloned());
    problems.retain(is_an_obstacle);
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
        rehearsal.world.stand_in_host.set(name, None, value.clone());
    }
    rehearsal.world.stand_in_host.work_out_first_values(None);
    for (index, scenario_agent) in
        script.cast.iter().enumerate().filter(|it| !script.comes_later(it.1))
    {
        if let Some(agent) = rehearsal.spawn(&scenario_agent.name, scenario_agent.spawn.clone()) {
            rehearsal.world.admit(agent, index);
        }
    }
    rehearsal.world.open_eyes(0);
    rehearsal.world.stand_in_host.look_at(&rehearsal.runtime);
    Ok(rehearsal)
}

/// A run of any project that lasts so many ticks, with no map, no agents and no events.
pub fn empty(project: &Project, compiled: &Compiled, seed: u64, ticks: u64) -> Rehearsal<Sandbox> {
    let script = Script { seed, ..Script::default() };
    let world = Sandbox::new(nowhere(), Numbers::of(project), script, compiled);
    Rehearsal::new(compiled.program.clone(), world, seed, ticks)
}

fn nowhere() -> Site {
    Site::new("", &Map::default(), &Numbers::default())
        .expect("an empty map has nothing that could be wrong")
}
