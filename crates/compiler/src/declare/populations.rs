//! Populations: their attributes' spreads, the descriptors that they give, and their parts.

mod correlations;

use std::collections::BTreeMap;
use std::f64::consts::{SQRT_2, TAU};
use std::sync::Arc;

use sandtable_model::experiment::{Experiment, Vary};
use sandtable_model::{self as model, Place, Problem, did_you_mean};
use sandtable_runtime::Value;
use sandtable_runtime::code::{Population, Spread, Type};

use super::Declarer;
use crate::Symbols;

/// How far the bounds may move a mean before the author is told, as a share of the range.
const NOTICEABLE_SHIFT: f64 = 0.02;

impl Declarer<'_> {
    pub(super) fn populations(&mut self) {
        let stored: Vec<_> = self.project.by_stem::<model::Population>().collect();
        let mut unmixed = BTreeMap::new();
        for (name, path, population) in &stored {
            let (file, mut spreads) = (Place::file(path), Vec::new());
            for (place, stored) in file.items("attributes", &population.attributes) {
                let spread = self.spread(stored, &spreads, &place);
                // A fitted mean is chosen for what it does, and not for what the members average.
                if spread.is_some() && !self.may_be_fitted(name, &stored.name) {
                    self.problems.extend(shifted_mean(&self.symbols, stored, &place));
                }
                spreads.extend(spread);
            }
            self.problems.extend(correlations::load(&mut spreads, population, &file));
            let descriptors = self.given_descriptors(&population.descriptors, &file);
            let own =
                Population { name: (*name).to_owned(), spreads, descriptors, parts: Vec::new() };
            unmixed
                .entry(*name)
                .or_insert_with(|| population.parts.is_empty().then(|| Arc::new(own.clone())));
            self.symbols.code.populations.push(own);
        }
        for (index, (_, path, population)) in stored.iter().enumerate() {
            self.symbols.code.populations[index].parts =
                self.parts(&population.parts, &unmixed, &Place::file(path));
        }
    }

    fn may_be_fitted(&self, population: &str, attribute: &str) -> bool {
        let mean =
            Vary::Mean { population: population.to_owned(), attribute: attribute.to_owned() };
        self.project.all::<Experiment>().flat_map(|(_, it)| &it.numbers).any(|it| it.vary == mean)
    }

    /// `unmixed` has every population's name, and nothing for one that is a mixture.
    fn parts(
        &mut self,
        stored: &[model::Part],
        unmixed: &BTreeMap<&str, Option<Arc<Population>>>,
        file: &Place,
    ) -> Vec<(Arc<Population>, f64)> {
        let mut parts: Vec<(Arc<Population>, f64)> = Vec::new();
        for (place, model::Part { population: name, weight }) in file.items("parts", stored) {
            let at_name = place.field("population");
            self.problems.push(match unmixed.get(name.as_str()) {
                None => {
                    let remedy =
                        did_you_mean(name, unmixed.keys().copied(), "Choose one that is there.");
                    Problem::error(
                        "unknown-name",
                        at_name,
                        format!("there is no population `{name}`"),
                        remedy,
                    )
                }
                Some(None) => {
                    let cause = format!("`{name}` is a mixture, so it cannot be a part of one");
                    Problem::error("population", at_name, cause, "List its parts in its place.")
                }
                Some(_) if parts.iter().any(|(part, _)| part.name == *name) => Problem::error(
                    "duplicate-name",
                    at_name,
                    format!("`{name}` is given twice"),
                    "Delete one of the two.",
                ),
                Some(_) if !(0.0..=1e9).contains(weight) => {
                    let cause = format!("the weight of `{name}` must be 0 or more");
                    Problem::error(
                        "population",
                        place.field("weight"),
                        cause,
                        "Give its share, such as 0.3, or its head count.",
                    )
                }
                Some(Some(part)) => {
                    parts.push((part.clone(), *weight));
                    continue;
                }
            });
        }
        if !parts.is_empty() && parts.iter().all(|(_, weight)| *weight == 0.0) {
            let cause = "every part has the weight 0";
            self.problems.push(Problem::error(
                "population",
                file.field("parts"),
                cause,
                "Give one of them more.",
            ));
        }
        parts
    }

    fn spread(
        &mut self,
        stored: &model::Spread,
        earlier: &[Spread],
        place: &Place,
    ) -> Option<Spread> {
        let model::Spread { name, mean, deviation } = stored.clone();
        let [least, most] = self.symbols.bounds_in_a_population(&name);
        let out_of_range =
            [("mean", mean, [least, most]), ("deviation", deviation, [0.0, most - least])]
                .into_iter()
                .find(|(_, value, [least, most])| !(*least..=*most).contains(value));
        let problem = if !self.symbols.attributes.contains(&name) {
            let names = self.symbols.attributes.iter().map(String::as_str);
            let remedy = did_you_mean(&name, names, "Declare it among the catalog's attributes.");
            let cause = format!("there is no attribute `{name}`");
            Problem::error("unknown-name", place.field("name"), cause, remedy)
        } else if earlier.iter().any(|it| it.attribute == name) {
            let cause = format!("`{name}` is given twice");
            Problem::error("duplicate-name", place.field("name"), cause, "Delete one of the two.")
        } else if let Some((field, value, [least, most])) = out_of_range {
            let remedy = match self.symbols.is_from_0_to_1(&name) {
                true if value > 1.0 => "Write 70% as 0.7.",
                true => "Give a number such as 0.1.",
                false => {
                    "Give a number within that, or give the attribute another range in the catalog."
                }
            };
            let cause = format!("the {field} of `{name}` must be from {least} to {most}");
            Problem::error("population", place.field(field), cause, remedy)
        } else {
            let range = Some([least, most]).filter(|range| *range != [0.0, 1.0]);
            return Some(Spread { attribute: name, mean, deviation, range, loadings: Vec::new() });
        };
        self.problems.push(problem);
        None
    }

    fn given_descriptors(
        &mut self,
        given: &BTreeMap<String, String>,
        file: &Place,
    ) -> Vec<(String, Value)> {
        let (code, mut descriptors) = (&self.symbols.code, Vec::new());
        for (category, descriptor) in given {
            match self.symbols.find_descriptor(category, descriptor) {
                Ok((index, _)) => {
                    let slot = code.categories[index as usize].slot;
                    let variable = code.globals.variables.iter().find(|it| it.1 == slot);
                    let value = code.convert(descriptor.as_str().into(), Type::Enum(index)).ok();
                    descriptors.extend(variable.map(|it| it.0.clone()).zip(value));
                }
                Err((cause, remedy)) => {
                    let place = file.entry("descriptors", category);
                    self.problems.push(Problem::error("unknown-name", place, cause, remedy));
                }
            }
        }
        descriptors
    }
}

/// The warning for a spread whose members will average noticeably more or less than its mean.
pub fn shifted_mean(symbols: &Symbols, spread: &model::Spread, place: &Place) -> Option<Problem> {
    let (name, [least, most]) = (&spread.name, symbols.bounds_in_a_population(&spread.name));
    let bounded = bounded_mean(spread.mean, spread.deviation, [least, most]);
    ((bounded - spread.mean).abs() > NOTICEABLE_SHIFT * (most - least)).then(|| {
        let cause = format!("`{name}` will average {bounded:.2}, as much of this spread lies beyond {least} to {most}");
        let remedy = "Lower the deviation, or move the mean away from the bound.";
        Problem::warning("population", place.clone(), cause, remedy)
    })
}

/// The mean of a normal distribution that is cut off at its bounds.
fn bounded_mean(mean: f64, deviation: f64, bounds: [f64; 2]) -> f64 {
    if deviation == 0.0 {
        return mean;
    }
    let [low, high] = bounds.map(|bound| (bound - mean) / deviation);
    let density = |z: f64| libm::exp(-z * z / 2.0) / TAU.sqrt();
    let within = (libm::erf(high / SQRT_2) - libm::erf(low / SQRT_2)) / 2.0;
    mean + deviation * (density(low) - density(high)) / within
}
