//! SimBionic works out first values once, for all entities, so none can follow an agent's own values.

use sandtable_model::{Globals, MANIFEST_PATH, Place, Problem, Project};
use sandtable_runtime::code::{Code, Op, Slot};

/// Refuses each first value that a population makes differ among agents.
pub(super) fn problems(project: &Project, code: &Code) -> Vec<Problem> {
    let drawn = code.populations.iter().flat_map(|population| population.own_names());
    let mut varying: Vec<Slot> = drawn.filter_map(|name| code.globals.find(name)).collect();
    let mut found = Vec::new();
    for (slot, formula) in &code.first_values {
        if !formula.any(&|op| reads(code, op, &varying)) {
            continue;
        }
        varying.push(*slot);
        let name = code.globals.name_of(*slot);
        let place = project.all::<Globals>().find_map(|(path, globals)| {
            let index = globals.variables.iter().position(|it| it.name == name)?;
            Some(Place::file(path).item("variables", index).field("value"))
        });
        let cause = format!(
            "the first value of `{name}` follows each agent's own values, but SimBionic gives all entities the same"
        );
        let remedy = "Bind it in the first node of the behavior that agents start with.";
        let place = place.unwrap_or(Place::file(MANIFEST_PATH));
        found.push(Problem::error("export", place, cause, remedy));
    }
    found
}

/// A descriptor is read through its category's variable and rules.
fn reads(code: &Code, op: &Op, slots: &[Slot]) -> bool {
    match op {
        Op::Variable(slot) => slots.contains(slot),
        Op::Descriptor(category) | Op::IsUnder(category, _) => {
            let category = &code.categories[*category as usize];
            slots.contains(&category.slot)
                || category.rules.iter().any(|(_, rule)| rule.any(&|op| reads(code, op, slots)))
        }
        _ => false,
    }
}
