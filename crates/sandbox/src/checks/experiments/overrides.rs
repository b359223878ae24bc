//! Factors whose levels something else overrides.

use sandtable_model::experiment::{Experiment, Factor, Vary};
use sandtable_model::scenario::Effect;
use sandtable_model::{Participant, Place, Problem};

use super::Checker;

impl Checker<'_> {
    /// Warns of each factor that is overridden for all those whom it is meant for.
    pub(super) fn warn_of_idle_factors(&mut self, experiment: &Experiment, file: &Place) {
        let agents: Vec<_> = self.scenarios.iter().flat_map(|it| &it.1.agents).collect();
        for (index, factor) in experiment.factors.iter().enumerate() {
            let (cause, remedy) = match &factor.vary {
                Vary::Mean { population, attribute }
                | Vary::Deviation { population, attribute }
                    if !agents
                        .iter()
                        .any(|it| self.draws(it, population, attribute, experiment)) =>
                {
                    (
                        format!(
                            "nobody in this experiment draws `{attribute}` from `{population}`"
                        ),
                        "Choose a population that the scenario uses, and an attribute that nothing else sets.",
                    )
                }
                vary if is_overridden(vary, &experiment.factors[index + 1..], &agents) => (
                    "a later factor sets the same for the same agents".to_owned(),
                    "Put this factor after that one, or delete one of the two.",
                ),
                _ => continue,
            };
            self.problems.push(Problem::warning(
                "experiment",
                file.item("factors", index).field("vary"),
                format!("{cause}, so this factor changes nothing"),
                remedy,
            ));
        }
    }

    /// Whether an agent keeps the value that it draws from a population, in any combination.
    fn draws(
        &self,
        agent: &Participant,
        population: &str,
        attribute: &str,
        experiment: &Experiment,
    ) -> bool {
        let is_set_by = |factor: &Factor| matches!(&factor.vary, Vary::Value { who, name } if name == attribute && agent.answers_to(who));
        if agent.set.contains_key(attribute) || experiment.factors.iter().any(is_set_by) {
            return false;
        }
        let recasting = experiment.factors.iter().rfind(
            |factor| matches!(&factor.vary, Vary::Population { who } if agent.answers_to(who)),
        );
        let is_in_its_roster = || {
            let roster = self.symbols.rosters().iter().find(|it| it.name == agent.roster);
            roster.filter(|_| !agent.roster.is_empty()).is_some_and(|roster| {
                roster.individuals.iter().all(|row| row.values.iter().any(|it| it.0 == attribute))
            })
        };
        let takes_in = |name: &String| {
            let mixture = self.project.named::<sandtable_model::Population>(name);
            name == population
                || mixture.is_some_and(|(_, it)| {
                    it.parts.iter().any(|part| part.population == population)
                })
        };
        match recasting {
            Some(factor) => factor.levels.iter().any(takes_in),
            None => takes_in(&agent.population) && !is_in_its_roster(),
        }
    }

    pub(super) fn warn_if_overwritten(&mut self, global: &str, place: &Place) {
        let sets_it =
            |effect: &Effect| matches!(effect, Effect::Set { name, .. } if name == global);
        let mut scenarios = self.scenarios.iter();
        if let Some((name, _)) =
            scenarios.find(|it| it.1.events.iter().any(|it| sets_it(&it.effect)))
        {
            self.problems.push(Problem::warning(
                "experiment",
                place.clone(),
                format!("an event of `{name}` also sets `{global}`"),
                "The factor only gives its first value.",
            ));
        }
    }
}

/// Whether later factors set what this one does, for every agent that it reaches.
fn is_overridden(vary: &Vary, later: &[Factor], agents: &[&Participant]) -> bool {
    let (Vary::Value { who, .. } | Vary::Population { who } | Vary::Count { who }) = vary else {
        return false;
    };
    let overrides = |other: &Vary, agent: &Participant| match (vary, other) {
        // That is an error of its own.
        _ if vary == other => false,
        (Vary::Value { name, .. }, Vary::Value { who, name: theirs }) => {
            name == theirs && agent.answers_to(who)
        }
        (Vary::Population { .. }, Vary::Population { who })
        | (Vary::Count { .. }, Vary::Count { who }) => agent.answers_to(who),
        _ => false,
    };
    let mut reached = agents.iter().filter(|agent| agent.answers_to(who)).peekable();
    reached.peek().is_some()
        && reached.all(|agent| later.iter().any(|it| overrides(&it.vary, agent)))
}
