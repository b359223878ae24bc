//! Checks and compiles the stand-ins for a project's own catalog.
//!
//! They have names and code of their own, so nothing here can change the program.

mod functions;
mod names;
mod scope;

use sandtable_model::{Problem, Project};
use sandtable_runtime::code::Slot;

pub use crate::symbols::stand_ins::{KeptValue, StandIn, StandIns};
use crate::{Symbols, WorldRules};

pub(crate) fn compile(
    project: &Project,
    program: &Symbols,
    world: Option<WorldRules>,
    uses_only_own_catalog: bool,
    problems: &mut Vec<Problem>,
) -> StandIns {
    let mut stand_ins = StandIns {
        symbols: names::declare(
            project,
            program,
            world.map(|it| it.catalog),
            uses_only_own_catalog,
        ),
        uses_only_own_catalog,
        own_enums: program.code.enums.len() as u32,
        ..StandIns::default()
    };
    world.into_iter().for_each(|world| stand_ins.symbols.constrain(world, std::iter::empty()));
    let find = |(name, _): &(String, Slot)| stand_ins.code().globals.find(name);
    stand_ins.globals = program.code.globals.variables.iter().map(find).collect();
    stand_ins.declare_values(project, program, problems);
    stand_ins.functions = functions::compile(&stand_ins, project, program, problems);
    stand_ins
}
