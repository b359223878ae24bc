//! The names that stand-ins can use.

use sandtable_model::{self as model, Catalog, Document, Place, Problem, Project};
use sandtable_runtime::code::{Core, Expr, Op};

use crate::repeats::duplicate;
use crate::symbols::stand_ins::{KeptValue, StandIns, without_handles};
use crate::symbols::{Named, Target};
use crate::{Scope, Symbols};

/// The project's types and variables, with the sandbox's functions. Its enums keep their numbers.
pub(super) fn declare(
    project: &Project,
    program: &Symbols,
    offered: Option<&Catalog>,
    uses_only_own_catalog: bool,
) -> Symbols {
    let mut declarations = Project::default();
    for (path, file) in project.files() {
        match file.document() {
            Some(Document::Manifest(_) | Document::Descriptors(_) | Document::Globals(_)) => {
                declarations.replace(path, Some(file.clone()));
            }
            // Handles are left undeclared, which makes them `any`.
            Some(Document::Catalog(own)) => {
                let (enums, attributes) = (own.enums.clone(), own.attributes.clone());
                declarations.set(path, Catalog { enums, attributes, ..Catalog::default() });
            }

            _ => {}
        }
    }
    let offered = offered.map(|it| adapted(it, program, uses_only_own_catalog));
    // Whatever is wrong with these has been reported for the program.
    let mut symbols = crate::declare::declare(&declarations, offered.as_ref(), &mut Vec::new());
    // Agents' descriptors arrive with their rules applied.
    symbols.code.categories.iter_mut().for_each(|it| it.rules.clear());
    for table in [&mut symbols.callables, &mut symbols.core] {
        table.retain(|_, it| match it.target {
            Target::Core(function) => is_for_stand_ins(function),
            Target::Watch(_) | Target::Wait => false,
            _ => true,
        });
    }
    symbols
}

/// The rest would reach into the run, which a host cannot do in the middle of a tick.
fn is_for_stand_ins(function: Core) -> bool {
    use Core::{Chance, Me, MyName, Random, RandomInt, Rate, Time};
    matches!(function, Time | Me | MyName | Chance | Rate | Random | RandomInt)
}

/// A project that does not use the sandbox is free to have its names for types of its own.
fn adapted(offered: &Catalog, program: &Symbols, uses_only_own_catalog: bool) -> Catalog {
    let mut catalog = Catalog { handles: Vec::new(), ..offered.clone() };
    let adapt = |name: &mut String| {
        if offered.handles.iter().any(|it| it.name == *name) {
            "any".clone_into(name);
        } else if uses_only_own_catalog
            && program.types.contains_key(name)
            && offered.enums.iter().any(|it| it.name == *name)
        {
            name.insert_str(0, "Sandbox");
        }
    };
    catalog.enums.iter_mut().for_each(|it| adapt(&mut it.name));
    catalog.predicates.iter_mut().for_each(|it| adapt(&mut it.returns));
    catalog.functions_mut().flat_map(|it| it.1).for_each(|it| adapt(&mut it.type_name));
    catalog.attributes.retain(|_| !uses_only_own_catalog);
    catalog
}

impl StandIns {
    pub(super) fn declare_values(
        &mut self,
        project: &Project,
        program: &Symbols,
        problems: &mut Vec<Problem>,
    ) {
        for (path, document) in project.all::<model::StandIns>() {
            let lists = [
                ("world_values", &document.world_values, true),
                ("agent_values", &document.agent_values, false),
            ];
            for (list, variables, is_shared) in lists {
                for (index, variable) in variables.iter().enumerate() {
                    let (name, place) = (&variable.name, Place::file(path).item(list, index));
                    if self.symbols.values.contains_key(name) {
                        problems.push(duplicate(name, place.field("name")));
                        continue;
                    }
                    let ty =
                        program.resolve_type(&variable.type_name, place.field("type"), problems);
                    let ty = without_handles(ty);
                    let mut scope = Scope::global(&self.symbols);
                    let (first, formula) = match variable.value.trim() {
                        "" => (Some(ty.zero()), None),
                        _ => scope.first_value(&variable.value, ty),
                    };
                    if is_shared
                        && formula.as_ref().is_some_and(|formula| self.reads_an_agent(formula))
                    {
                        let cause = format!(
                            "`{name}` belongs to the whole world, so it cannot be built on one agent's values"
                        );
                        let remedy = "Build it on constants and world values, or move it to the agent values.";
                        let place = place.field("value");
                        problems.push(Problem::error("first-value", place, cause, remedy));
                    }
                    scope.report(&place.field("value"), problems);
                    let is_unset = first.is_none();
                    let first = first.unwrap_or(ty.zero());
                    let slot = self.symbols.code.globals.add(name, true, ty, first.clone());
                    self.symbols.values.insert(name.clone(), Named::Variable(slot));
                    self.symbols.unset.extend(is_unset.then_some(slot));
                    let (name, help) = (name.clone(), variable.help.clone());
                    self.values.push(KeptValue { name, help, slot, first, formula, is_shared });
                }
            }
        }
    }

    fn reads_an_agent(&self, formula: &Expr) -> bool {
        formula.any(&|op| match op {
            Op::Variable(slot) => {
                !self.values.iter().any(|kept| kept.is_shared && kept.slot == *slot)
            }
            _ => matches!(op, Op::Descriptor(_) | Op::IsUnder(..)),
        })
    }
}
