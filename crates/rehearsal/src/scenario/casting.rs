//! Who each of a scenario's agents is: drawn from a population, taken from a roster, or set by hand.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_compiler::{Individual, Symbols};
use sandtable_model::limits::{MOST_AGENTS, grouped};
use sandtable_model::{Participant, Place, Problem, Scenario, closest, counted};

use super::Checker;

/// The agents of a scenario as they start with a seed, with every attribute.
pub fn cast_of(symbols: &Symbols, scenario: &Scenario, seed: u64) -> Vec<Individual> {
    let file = Place::default();
    if overcrowding(scenario, &file).is_some() {
        return Vec::new();
    }
    let cast = Checker::new(symbols, None, scenario, &file).cast(&file, seed);
    cast.into_iter().flatten().map(|it| symbols.completed(it)).collect()
}

/// Found from the counts alone, before any agent is made.
pub(super) fn overcrowding(scenario: &Scenario, file: &Place) -> Option<Problem> {
    let mut total = 0_usize;
    let index = scenario.agents.iter().position(|it| {
        total = total.saturating_add(it.count.unwrap_or(1));
        total > MOST_AGENTS
    })?;
    let cause = format!("this scenario has more than {} agents", grouped(MOST_AGENTS));
    Some(Problem::error("scenario", file.item("agents", index), cause, "Make its groups smaller."))
}

impl<'a> Checker<'a> {
    /// The members of each of the scenario's entries. A later value of a global counts over an earlier one.
    pub fn cast(&mut self, file: &Place, seed: u64) -> Vec<Vec<Individual>> {
        let (scenario, mut number) = (self.scenario, 0);
        // For each roster: the first row of each name, and the rows that are still free.
        let mut tables = BTreeMap::new();
        let names: BTreeSet<(&str, String)> = self
            .scenario
            .agents
            .iter()
            .flat_map(|it| it.names().into_iter().map(|name| (it.roster.as_str(), name)))
            .collect();
        let entry = |(index, participant): (usize, &'a Participant)| {
            let place = file.item("agents", index);
            let population = self.population(&participant.population, place.field("population"));
            let rows = self.rows(&participant.roster, place.field("roster"));
            let set: Vec<_> = participant
                .set
                .iter()
                .map(|(name, text)| {
                    let place = place.entry("set", name);
                    (name.clone(), self.value(name, text, [&place, &place]))
                })
                .collect();
            let (mut members, mut left_out) = (Vec::new(), 0);
            for name in participant.names() {
                number += 1;
                let drawn = population.into_iter().flat_map(|it| it.draw(seed, number));
                let mut values: Vec<_> =
                    drawn.map(|(name, value)| (name.to_owned(), value)).collect();
                if let Some(rows) = rows {
                    let roster = participant.roster.as_str();
                    let is_spare =
                        |row: &usize| !names.contains(&(roster, rows[*row].name.clone()));
                    let (by_name, free) = tables.entry(roster).or_insert_with(|| {
                        let named = rows.iter().enumerate().rev().map(|(row, it)| (&it.name, row));
                        let free: Vec<usize> = (0..rows.len()).filter(is_spare).collect();
                        (named.collect::<BTreeMap<_, _>>(), free.into_iter())
                    });
                    let own = by_name.get(&name).copied();
                    let spare = (0..rows.len()).filter(is_spare).map(|it| rows[it].name.as_str());
                    // The numbered members of a group take rows in order, whatever those are called.
                    if own.is_none()
                        && name == participant.name
                        && let Some(meant) = closest(&name, spare)
                    {
                        let cause = format!(
                            "the roster `{roster}` has no row `{name}`, so the next free row is taken"
                        );
                        let remedy =
                            format!("If it is the row `{meant}`, give both the same name.");
                        self.problems.push(Problem::warning(
                            "roster",
                            place.field("roster"),
                            cause,
                            remedy,
                        ));
                    }
                    match own.or_else(|| free.next()) {
                        Some(row) => values.extend(rows[row].values.iter().cloned()),
                        None => left_out += 1,
                    }
                }
                values.extend(set.iter().cloned());
                members.push(Individual { name, values });
            }
            if left_out > 0 {
                let cause = format!(
                    "the roster `{}` is {} short for {}",
                    participant.roster,
                    counted(left_out, "row"),
                    participant.name
                );
                self.problems.push(Problem::error(
                    "roster",
                    place.field("roster"),
                    cause,
                    "Add rows to it, or ask for fewer agents.",
                ));
            }
            members
        };
        scenario.agents.iter().enumerate().map(entry).collect()
    }

    fn rows(&mut self, name: &str, place: Place) -> Option<&'a [Individual]> {
        let found =
            self.by_stem(self.symbols.rosters(), |it| &it.name, ("roster", "csv"), name, place);
        found.map(|it| it.individuals.as_slice())
    }
}
