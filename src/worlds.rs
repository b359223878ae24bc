//! The one place that knows which built-in worlds there are.

use sandtable_compiler::{Compiled, WorldRules};
use sandtable_model::{Project, WorldKind};

pub fn rules(project: &Project) -> Option<WorldRules> {
    match project.manifest()?.world? {
        WorldKind::Sandbox => Some(sandtable_sandbox::rules()),
    }
}

/// Compiles a project with the catalog and the checks of its world.
pub fn compile(project: &Project) -> Compiled {
    sandtable_compiler::compile(project, rules(project))
}
