//! The names from elsewhere in a project that a slot can take.

use sandtable_compiler::{Callable, CallableKind, Parameter, Takes};
use sandtable_model::expression::{quote_name, quote_text};
use sandtable_model::{Map, Project, Scenario};

use super::Slot;

/// The names that a parameter takes, each as a formula: of a map's parts, of behaviors, or of descriptors.
pub(super) fn names_for(
    project: &Project,
    Slot { scope, scenario, .. }: &Slot,
    callable: &Callable,
    parameter: &Parameter,
) -> Vec<String> {
    let symbols = scope.symbols();
    let mut names: Vec<String> =
        match (symbols.constraint(callable, &parameter.name), parameter.name.as_str()) {
            (Some(Takes::NameOf(part)), _) => {
                let names = project.all::<Map>().flat_map(|(_, map)| map.names(part));
                names.filter(|name| !name.is_empty()).map(quote_text).collect()
            }
            (_, "behavior") if callable.is_built_in() => {
                let behaviors = symbols.callables().filter(|it| it.kind == CallableKind::Behavior);
                behaviors.map(|behavior| quote_text(&behavior.name)).collect()
            }
            (_, "name") if callable.is_only_for_watching() => {
                let can_be_done = |it: &&Callable| {
                    matches!(it.kind, CallableKind::Behavior | CallableKind::LastingAction)
                };
                symbols.callables().filter(can_be_done).map(|it| quote_text(&it.name)).collect()
            }
            (_, "who") if callable.is_only_for_watching() => {
                let all = project
                    .all::<Scenario>()
                    .map(|(_, other)| other)
                    .filter(|_| scenario.is_none());
                let agents = all.chain(*scenario).flat_map(|scenario| &scenario.agents);
                agents.map(|agent| quote_text(&agent.name)).collect()
            }
            (_, "descriptor") if callable.is_built_in() => {
                let categories = &symbols.code().enums[..symbols.code().categories.len()];
                categories
                    .iter()
                    .flat_map(|it| it.values.iter().skip(1))
                    .map(|name| quote_name(name))
                    .collect()
            }
            _ => Vec::new(),
        };
    names.sort_unstable();
    names.dedup();
    names
}
