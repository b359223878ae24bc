//! Makes the catalog say what the charts really call.
//!
//! SimBionic never enforces its declarations: it calls whatever function has the name, with
//! whatever it is given.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_compiler::Type;
use sandtable_model::expression::{Role, Statement};
use sandtable_model::{Action, Catalog, Parameter, Predicate};

use super::draft::Draft;
use super::syntax::statements;
use crate::sbj::vocabulary::is_simbionics_own;

/// The parameters of each of the host's functions, by its name.
pub(super) type Declared = BTreeMap<String, Vec<Parameter>>;
/// The type of every argument that each function is given at each position, where it is known.
pub(super) type ArgumentTypes = BTreeMap<(String, usize), Vec<Option<Type>>>;

struct Use {
    fewest: usize,
    most: usize,
    as_value: bool,
}

/// Declares what is missing, and lets every parameter take anything for now. Gives them as they were.
pub(super) fn declare(draft: &mut Draft) -> Declared {
    let uses = uses(draft);
    let catalog = &mut draft.catalog;
    let known: BTreeSet<String> = catalog.functions().map(|(name, _)| name.clone()).collect();
    for (name, found) in uses.iter().filter(|(name, _)| !known.contains(*name)) {
        let (name, help) =
            (name.clone(), "The SimBionic project calls this without declaring it.".to_owned());
        match found.as_value {
            true => catalog.predicates.push(Predicate {
                name,
                returns: "any".into(),
                help,
                ..Predicate::default()
            }),
            false => catalog.actions.push(Action { name, help, ..Action::default() }),
        }
    }
    let mut declared = Declared::new();
    for (name, parameters) in catalog.functions_mut() {
        if let Some(found) = uses.get(name) {
            for position in parameters.len()..found.most {
                let name = format!("argument{}", position + 1);
                parameters.push(Parameter {
                    name,
                    type_name: "any".into(),
                    ..Parameter::default()
                });
            }
            for optional in parameters.iter_mut().skip(found.fewest) {
                (optional.type_name, optional.default) = ("any".into(), "null".into());
            }
        }
        declared.insert(name.clone(), parameters.clone());
        parameters.iter_mut().for_each(|parameter| parameter.type_name = "any".into());
    }
    declared
}

/// Gives each parameter its declared type back, if every argument for it has that type.
pub(super) fn tighten(catalog: &mut Catalog, mut declared: Declared, given: &ArgumentTypes) {
    for (name, parameters) in catalog.functions_mut() {
        for (position, original) in
            declared.remove(name).unwrap_or_default().into_iter().enumerate()
        {
            let agrees = |ty: &Type| {
                matches!(
                    (original.type_name.as_str(), ty),
                    ("int" | "float", Type::Int)
                        | ("float", Type::Float)
                        | ("bool", Type::Bool)
                        | ("text", Type::Text)
                        | ("list", Type::List)
                )
            };
            if given.get(&(name.clone(), position)).into_iter().flatten().flatten().all(agrees) {
                parameters[position] = original;
            }
        }
    }
}

fn uses(draft: &mut Draft) -> BTreeMap<String, Use> {
    let mut uses: BTreeMap<String, Use> = BTreeMap::new();
    for (_, role, text) in draft.texts_mut() {
        for statement in statements(text) {
            let stands_alone =
                matches!((role, &statement), (Role::Node | Role::Step, Statement::Expr(_)));
            statement.value().visit(&mut |part| {
                let Some(call) = part.as_call() else { return };
                let count = call.arguments.len();
                let found = uses.entry(call.name.text.clone()).or_insert(Use {
                    fewest: count,
                    most: count,
                    as_value: false,
                });
                (found.fewest, found.most) = (found.fewest.min(count), found.most.max(count));
                found.as_value |= !(stands_alone && std::ptr::eq(part, statement.value()));
            });
        }
    }
    // Text that was kept as it is still has SimBionic's own names.
    uses.retain(|name, _| {
        !is_simbionics_own(name) && draft.behaviors.iter().all(|(_, it)| it.name != *name)
    });
    uses
}
