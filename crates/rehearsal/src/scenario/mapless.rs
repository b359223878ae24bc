//! What a scenario without a map cannot have.

use sandtable_compiler::Symbols;
use sandtable_model::scenario::{Effect, Scenario, Trigger};
use sandtable_model::{Place, Problem};

use super::Checker;

const REMEDY: &str = "Give the scenario a map, or choose another kind.";

/// Whether a scenario runs on stand-ins alone. Only a project that uses its own catalog alone can do without a map.
pub fn is_mapless(symbols: &Symbols, scenario: &Scenario) -> bool {
    scenario.map.is_empty() && symbols.stand_ins().uses_only_own_catalog
}

impl Checker<'_> {
    pub fn without_a_map(&mut self, file: &Place) {
        for (index, event) in self.scenario.events.iter().enumerate() {
            let place = file.item("events", index);
            if !matches!(event.when, Trigger::Time { .. } | Trigger::Holds { .. }) {
                let cause = "this trigger needs a map, and the scenario has none";
                self.problems.push(Problem::error("scenario", place.field("when"), cause, REMEDY));
            }
            if !matches!(
                event.effect,
                Effect::End { .. } | Effect::Arrive { .. } | Effect::Set { .. }
            ) {
                let cause = "this effect needs a map, and the scenario has none";
                self.problems.push(Problem::error("scenario", place.field("do"), cause, REMEDY));
            }
        }
        let stand_ins = self.symbols.stand_ins();
        let needs_a_body = |name: &&str| *name != "Wait";
        let mapped = stand_ins.functions.iter().flatten().find_map(|it| {
            Some((&it.name, it.mapped_to(stand_ins.code()).into_iter().find(needs_a_body)?))
        });
        if let Some((own, theirs)) = mapped {
            self.problems.push(Problem::warning(
                "scenario",
                file.field("map"),
                format!(
                    "the stand-in for `{own}` uses the sandbox's `{theirs}`, which needs a map"
                ),
                "Give the scenario a map, or script that stand-in.",
            ));
        }
    }
}
