//! The one place that knows which worlds there are: the sandbox, a project's stand-ins, and a game's trace.
//!
//! Internal to Sandtable.

mod stand_ins;
mod trace;

use sandtable_compiler::{Compiled, WorldRules};
use sandtable_model::{MANIFEST_PATH, Project, WorldKind};
use sandtable_rehearsal::scenario::is_mapless;
use sandtable_rehearsal::{Source, Started, WorldFactory};

pub const FACTORY: WorldFactory = WorldFactory { compile, start };

fn start(source: Source) -> Started {
    match source {
        Source::Trace(compiled, text) => trace::start(compiled, text),
        Source::Stream(compiled, trace) => trace::start_stream(compiled, trace),
        Source::Scenario(launch) if is_mapless(&launch.compiled.symbols, launch.scenario) => {
            stand_ins::start(launch)
        }
        Source::Scenario(launch) => sandtable_sandbox::start(launch),
    }
}

/// The sandbox's catalog and checks. Unless a project's manifest names that world, only its stand-ins see the catalog.
pub fn rules(project: &Project) -> Option<WorldRules> {
    // Or one slip in the manifest would be buried under an error for each of the sandbox's actions.
    let is_named = || project.file(MANIFEST_PATH).is_some_and(|it| it.text().contains("Sandbox"));
    let named = || is_named().then_some(WorldKind::Sandbox);
    Some(match project.manifest().map_or_else(named, |manifest| manifest.world) {
        Some(WorldKind::Sandbox) => {
            WorldRules { is_for_behaviors: true, ..sandtable_sandbox::rules() }
        }
        None => WorldRules { is_for_behaviors: false, ..sandtable_sandbox::rules() },
    })
}

/// Compiles a project with the catalog and the checks of its world.
pub fn compile(project: &Project) -> Compiled {
    sandtable_compiler::compile(project, rules(project))
}
