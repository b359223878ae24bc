//! A scenario as a run needs it: its names resolved, and its agents cast.

use std::sync::Arc;

use sandtable_compiler::stand_ins::StandIns;
use sandtable_compiler::{Individual, Symbols, Type};
use sandtable_model::scenario::{Effect, Event, Participant, Scenario, Trigger};
use sandtable_model::{Map, Place};
use sandtable_runtime::code::Expr;
use sandtable_runtime::{Spawn, Value};

use super::{Checker, casting, is_mapless};

#[derive(Debug, Default)]
pub struct Script {
    pub seed: u64,
    pub cast: Vec<ScenarioAgent>,
    /// Each with the value that it sets, if it sets one.
    pub events: Vec<(Event, Value)>,
    /// The name of the agent whom the scenario scores, or nothing.
    pub scored: String,
}

/// One agent, ready to be spawned.
#[derive(Debug)]
pub struct ScenarioAgent {
    pub name: String,
    pub role: Arc<Participant>,
    pub spawn: Spawn,
    /// What it sets among the stand-ins' values.
    pub values: Vec<(String, Value)>,
}

impl ScenarioAgent {
    pub fn answers_to(&self, who: &str) -> bool {
        self.name == who || self.role.answers_to(who)
    }
}

impl Script {
    /// What a scenario asks for, and a checker with what is wrong with it. Its map may be missing or broken.
    pub fn read<'a>(
        symbols: &'a Symbols,
        map: Option<&'a Map>,
        (path, scenario): (&str, &'a Scenario),
        seed: u64,
    ) -> (Self, Checker<'a>) {
        let (file, mut script) = (
            Place::file(path),
            Self { seed, scored: scenario.scoring.who.clone(), ..Self::default() },
        );
        let mut checker = Checker::new(symbols, map, scenario, &file);
        if is_mapless(symbols, scenario) {
            checker.without_a_map(&file);
        }
        if let Some(problem) = casting::overcrowding(scenario, &file) {
            checker.problems.push(problem);
            return (script, checker);
        }
        let cast = checker.cast(&file, seed);
        for (index, (participant, members)) in scenario.agents.iter().zip(cast).enumerate() {
            let spawn = checker.participant(participant, &file.item("agents", index));
            let role = Arc::new(participant.clone());
            for Individual { name, values } in members {
                let (values, globals): (Vec<_>, Vec<_>) =
                    values.into_iter().partition(|it| symbols.stand_ins().value(&it.0).is_some());
                let spawn = globals
                    .into_iter()
                    .fold(spawn.clone().name(&name), |spawn, (global, value)| {
                        spawn.global(&global, value)
                    });
                script.cast.push(ScenarioAgent { name, role: role.clone(), spawn, values });
            }
        }
        for (place, participant) in file.items("agents", &scenario.agents) {
            checker.orders(&participant.orders, &place.field("orders"));
        }
        checker.endless_waits(&file);
        for (index, event) in scenario.events.iter().enumerate() {
            script.events.push((event.clone(), checker.event(event, &file.item("events", index))));
        }
        (script, checker)
    }

    /// Whether the same agents meet the same events, whatever values they are given.
    pub(super) fn has_the_plot_of(&self, other: &Self) -> bool {
        self.cast.iter().map(|it| &it.name).eq(other.cast.iter().map(|it| &it.name))
            && self.events.iter().map(|it| &it.0).eq(other.events.iter().map(|it| &it.0))
    }

    pub(super) fn conditions(&self, stand_ins: &StandIns) -> Arc<[Option<Expr>]> {
        let condition = |(event, _): &(Event, Value)| match &event.when {
            Trigger::Holds { that } => stand_ins.outside_a_call(that, Type::Bool, false).ok(),
            _ => None,
        };
        self.events.iter().map(condition).collect()
    }

    pub(crate) fn comes_later(&self, scenario_agent: &ScenarioAgent) -> bool {
        self.events
            .iter()
            .any(|(it, _)| matches!(&it.effect, Effect::Arrive { who } if scenario_agent.answers_to(who)))
    }
}
