//! The one place that knows which built-in worlds there are.

use sandtable_compiler::{Compiled, WorldRules};
use sandtable_debugger::{Setup, WorldFactory};
use sandtable_model::{MANIFEST_PATH, Place, Problem, Project, Scenario};
use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::{Fault, Trace};
use sandtable_sandbox::Sandbox;
pub use sandtable_sandbox::compile;

pub const WORLD_FACTORY: WorldFactory<Sandbox> = WorldFactory { compile, start };
/// The stage for recordings.
pub const REPLAY: WorldFactory<Sandbox> = WorldFactory {
    compile,
    start: |project, compiled, setup| {
        start_with(sandtable_sandbox::start_as_recorded, project, compiled, setup)
    },
};

pub const BENCH: sandtable_lab::Bench<Sandbox> =
    sandtable_lab::Bench { compile, start: sandtable_sandbox::start };

pub fn rules(project: &Project) -> Option<WorldRules> {
    Some(sandtable_sandbox::rules_for(project))
}

/// A run before its first tick, or the errors that keep it from starting.
pub fn start(
    project: &Project,
    compiled: &Compiled,
    setup: &Setup,
) -> Result<Rehearsal<Sandbox>, Vec<Problem>> {
    start_with(sandtable_sandbox::start, project, compiled, setup)
}

fn start_with(
    start: sandtable_lab::Start<Sandbox>,
    project: &Project,
    compiled: &Compiled,
    setup: &Setup,
) -> Result<Rehearsal<Sandbox>, Vec<Problem>> {
    let Setup { scenario: path, test, seed, seconds, trace } = setup;
    if let Some(trace) = trace {
        return play_back(project, compiled, trace);
    }
    let missing = |what| {
        vec![Problem::error(
            "unknown-name",
            Place::file(path),
            format!("the {what} is no longer there"),
            "Choose another.",
        )]
    };
    let scenario = project.get::<Scenario>(path).ok_or_else(|| missing("scenario"))?;
    let mut scenario = match test {
        Some(index) => scenario.under(scenario.tests.get(*index).ok_or_else(|| missing("test"))?),
        None => scenario.clone(),
    };
    scenario.seconds = seconds.unwrap_or(scenario.seconds);
    start(project, compiled, path, &scenario, *seed)
}

fn play_back(
    project: &Project,
    compiled: &Compiled,
    trace: &str,
) -> Result<Rehearsal<Sandbox>, Vec<Problem>> {
    let refusal = |fault: Fault, remedy| {
        vec![Problem::error("trace", Place::file(MANIFEST_PATH), fault.message(), remedy)]
    };
    let trace = Trace::read(trace).map_err(|it| refusal(it, ""))?;
    sandtable_sandbox::empty(project, compiled, 0, 0).playing_back(&trace).map_err(|it| {
        refusal(it, "A trace needs the project that the game's library was exported from.")
    })
}
