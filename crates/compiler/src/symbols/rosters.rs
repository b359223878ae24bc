//! The rosters of a project, and the way from individuals back to a table.

use crate::Symbols;
use crate::roster::{Individual, Roster};
use sandtable_model as model;

impl Symbols {
    pub fn rosters(&self) -> &[Roster] {
        &self.rosters
    }

    pub fn attribute(&self, name: &str) -> Option<&model::Attribute> {
        self.declared_attributes().iter().find(|it| it.name == name)
    }

    /// The least and the greatest value of an attribute, if it has such.
    pub fn bounds_of(&self, name: &str) -> Option<[f64; 2]> {
        self.attribute(name)?.bounds()
    }

    /// A population needs bounds, so it takes 0 to 1 for an attribute that has none.
    pub fn bounds_in_a_population(&self, name: &str) -> [f64; 2] {
        self.bounds_of(name).unwrap_or([0.0, 1.0])
    }

    pub fn is_from_0_to_1(&self, name: &str) -> bool {
        self.bounds_of(name) == Some([0.0, 1.0])
    }

    /// What a roster may have columns for: the attributes, and then the categories' variables.
    pub fn traits(&self) -> impl Iterator<Item = &str> {
        let is_category = |slot| self.code.categories.iter().any(|it| it.slot == slot);
        let categories =
            self.code.globals.variables.iter().filter(move |(_, slot)| is_category(*slot));
        self.attributes.iter().chain(categories.map(|(name, _)| name)).map(String::as_str)
    }

    /// Case does not count, and an attribute goes before a category: `Calmness` is the attribute `calmness`.
    pub fn trait_of_column(&self, column: &str) -> Option<&str> {
        let key = model::Roster::key(column);
        let mut alike = self.traits().filter(|it| model::Roster::key(it) == key).peekable();
        let first = *alike.peek()?;
        let is_attribute = |name: &str| self.attributes.iter().any(|it| it == name);
        Some(
            alike
                .find(|it| *it == column && (is_attribute(it) || !is_attribute(first)))
                .unwrap_or(first),
        )
    }

    /// Members of a population, numbered from 1, with every attribute.
    pub fn draw(
        &self,
        population: &sandtable_runtime::code::Population,
        seed: u64,
        count: u32,
    ) -> Vec<Individual> {
        let individual = |nth| {
            let values =
                population.draw(seed, nth).map(|(name, value)| (name.to_owned(), value)).collect();
            self.completed(Individual { name: format!("{}-{nth}", population.name), values })
        };
        (1..=count).map(individual).collect()
    }

    /// The individual with the default of each attribute that it lacks.
    pub fn completed(&self, mut individual: Individual) -> Individual {
        let globals = &self.code.globals;
        for name in &self.attributes {
            if individual.values.iter().all(|it| it.0 != *name) {
                individual.values.extend(
                    globals.find(name).map(|slot| (name.clone(), globals.first_value(slot))),
                );
            }
        }
        individual
    }

    /// A column for each attribute or category that is wanted and that any of them has.
    pub fn table(
        &self,
        individuals: &[Individual],
        is_wanted: impl Fn(&str) -> bool,
    ) -> model::Roster {
        let has_values = |name: &str| {
            individuals.is_empty() && self.attributes.iter().any(|it| it == name)
                || individuals.iter().flat_map(|it| &it.values).any(|it| it.0 == name)
        };
        let is_nameable = |name: &str| self.trait_of_column(name) == Some(name);
        let globals: Vec<&str> =
            self.traits().filter(|it| is_wanted(it) && is_nameable(it) && has_values(it)).collect();
        let row = |individual: &Individual| {
            let cell = |name: &&str| {
                individual
                    .values
                    .iter()
                    .rfind(|it| it.0 == *name)
                    .map(|it| self.code.print(&it.1).into_owned())
            };
            std::iter::once(individual.name.clone())
                .chain(globals.iter().map(|it| cell(it).unwrap_or_default()))
                .collect()
        };
        let columns =
            std::iter::once(model::Roster::NAME).chain(globals.iter().copied()).map(str::to_owned);
        model::Roster::new(columns.collect(), individuals.iter().map(row).collect())
    }
}
