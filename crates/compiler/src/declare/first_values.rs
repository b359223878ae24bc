//! The order in which an agent's first values are worked out.

use sandtable_model::{Globals, Place, Problem};
use sandtable_runtime::code::{Code, Expr, Op, Slot};

use super::Declarer;
use crate::typing::category_read;

impl Declarer<'_> {
    /// Sorts the first values. Each already follows those that it names, and one that reads a descriptor must also follow what the rules read.
    pub(super) fn order_first_values(&mut self) {
        let code = &mut self.symbols.code;
        if !code
            .first_values
            .iter()
            .any(|(_, formula)| formula.any(&|op| category_read(op).is_some()))
        {
            return;
        }
        let mut waiting = std::mem::take(&mut code.first_values);
        while let Some(ready) =
            waiting.iter().position(|(_, formula)| !reads_any(code, formula, &waiting))
        {
            code.first_values.push(waiting.remove(ready));
        }
        for (slot, _) in waiting {
            let name = self.symbols.code.globals.name_of(slot);
            let cause = format!(
                "the first value of `{name}` rests on a descriptor whose rule reads that value"
            );
            let remedy = "Give it a plain value, or take it out of the rule.";
            let place = self.place_of_value(name);
            self.problems.push(Problem::error("first-value", place, cause, remedy));
            self.symbols.unset.push(slot);
        }
        // An error that only the rules bring about is raised when an agent starts.
        let _ = self.symbols.code.refresh_first_values();
    }

    fn place_of_value(&self, name: &str) -> Place {
        let mut all =
            self.project.all::<Globals>().flat_map(|(path, it)| it.placed(&Place::file(path)));
        all.find(|(_, it)| it.name == name)
            .map(|(place, _)| place.field("value"))
            .unwrap_or_default()
    }
}

/// Whether a formula reads one of these globals, itself or through the rules of a category.
fn reads_any(code: &Code, formula: &Expr, globals: &[(Slot, Expr)]) -> bool {
    let is_one = |op: &Op| matches!(op, Op::Variable(slot) if globals.iter().any(|(other, _)| other == slot));
    let rules_read_one =
        |category: usize| code.categories[category].rules.iter().any(|(_, rule)| rule.any(&is_one));
    formula.any(&|op| is_one(op) || category_read(op).is_some_and(rules_read_one))
}
