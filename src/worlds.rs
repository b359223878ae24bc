//! The one place that knows which built-in worlds there are.

use sandtable_compiler::{Compiled, WorldRules};
use sandtable_debugger::{Setup, Stage};
use sandtable_model::{Place, Problem, Project, Scenario};
use sandtable_rehearsal::Rehearsal;
use sandtable_sandbox::Sandbox;
pub use sandtable_sandbox::compile;

pub const STAGE: Stage<Sandbox> = Stage { compile, start };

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
    let Setup { scenario: path, test, seed, seconds } = setup;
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
    sandtable_sandbox::start(project, compiled, path, &scenario, *seed)
}
