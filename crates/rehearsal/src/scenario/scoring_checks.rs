//! What can be wrong with a scenario's scoring. None of it keeps the scenario itself from running.

use sandtable_compiler::Scope;
use sandtable_model::{Place, Problem, did_you_mean};

use super::Checker;

impl Checker<'_> {
    pub fn scoring(&mut self, file: &Place) {
        let (scoring, place) = (&self.scenario.scoring, file.field("scoring"));
        if scoring.rules.is_empty() && scoring.who.is_empty() {
            return;
        }
        if !self.names.contains(&scoring.who) {
            let cause = format!("there is no single agent `{}` to score", scoring.who);
            let names = self.names.iter().map(String::as_str);
            let remedy = did_you_mean(
                &scoring.who,
                names,
                "Choose one agent, and not a group, a team or a side.",
            );
            self.problems.push(Problem::error("unknown-name", place.field("who"), cause, remedy));
        }
        for (place, rule) in place.items("rules", &scoring.rules) {
            let (mut scope, that) = (Scope::global(self.symbols), place.field("that"));
            self.report(scope.quantity(&rule.that).err().unwrap_or_default(), &that);
            self.problems.extend(scope.warnings(&that));
            for (who, span) in scope.addressees() {
                self.who(who, that.within(span.clone()));
            }
            self.amount(rule.at_most.unwrap_or(0.0), &place, "at_most");
        }
    }
}
