//! Who each of a scenario's agents is: drawn from a population, taken from a roster, or set by hand.

use std::collections::BTreeSet;

use sandtable_compiler::{Individual, Symbols};
use sandtable_model::{Participant, Place, Problem, Scenario, closest, counted, did_you_mean};

use crate::checks::scenario::Checker;

/// The agents of a scenario as they start with a seed, with every attribute.
pub fn cast_of(symbols: &Symbols, scenario: &Scenario, seed: u64) -> Vec<Individual> {
    let file = Place::default();
    let cast = Checker::new(symbols, None, scenario, &file).cast(&file, seed);
    cast.into_iter().flatten().map(|it| symbols.completed(it)).collect()
}

impl<'a> Checker<'a> {
    /// The members of each of the scenario's entries. A later value of a global counts over an earlier one.
    pub fn cast(&mut self, file: &Place, seed: u64) -> Vec<Vec<Individual>> {
        let (scenario, mut number, mut taken) = (self.scenario, 0, BTreeSet::new());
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
                    let is_free = |row: &usize| {
                        !names.contains(&(roster, rows[*row].name.clone()))
                            && taken.insert((roster, *row))
                    };
                    let own = rows.iter().position(|it| it.name == name);
                    let spare = rows
                        .iter()
                        .map(|it| it.name.as_str())
                        .filter(|it| !names.contains(&(roster, (*it).to_owned())));
                    // The numbered members of a group take rows in order, whatever those are called.
                    if let (None, true, Some(meant)) =
                        (own, name == participant.name, closest(&name, spare))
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
                    match own.or_else(|| (0..rows.len()).find(is_free)) {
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
        let all = self.symbols.rosters();
        let found = all.iter().find(|it| it.name == name);
        if found.is_none() && !name.is_empty() {
            let remedy = did_you_mean(
                name,
                all.iter().map(|it| it.name.as_str()),
                "Name a file under populations/, without its `.csv`.",
            );
            self.problems.push(Problem::error(
                "unknown-name",
                place,
                format!("there is no roster `{name}`"),
                remedy,
            ));
        }
        found.map(|it| it.individuals.as_slice())
    }
}
