//! Populations: their attributes' spreads, and the descriptors that they give.

use std::collections::BTreeMap;
use std::f64::consts::{SQRT_2, TAU};

use sandtable_model::{self as model, Place, Problem, did_you_mean};
use sandtable_runtime::Value;
use sandtable_runtime::code::{Population, Spread, Type};

use super::Declarer;

/// How far the bounds may move a mean before the author is told.
const NOTICEABLE_SHIFT: f64 = 0.02;

impl Declarer<'_> {
    pub(super) fn populations(&mut self) {
        for (name, path, population) in self.project.by_stem::<model::Population>() {
            let (file, mut spreads) = (Place::file(path), Vec::new());
            for (index, spread) in population.attributes.iter().enumerate() {
                let spread = self.spread(spread, &spreads, &file.item("attributes", index));
                spreads.extend(spread);
            }
            let descriptors = self.given_descriptors(&population.descriptors, &file);
            self.symbols.code.populations.push(Population {
                name: name.to_owned(),
                spreads,
                descriptors,
            });
        }
    }

    fn spread(
        &mut self,
        stored: &model::Spread,
        earlier: &[Spread],
        place: &Place,
    ) -> Option<Spread> {
        let model::Spread { name, mean, deviation } = stored.clone();
        let out_of_range = [("mean", mean), ("deviation", deviation)]
            .into_iter()
            .find(|it| !(0.0..=1.0).contains(&it.1));
        let problem = if !self.symbols.attributes.contains(&name) {
            let names = self.symbols.attributes.iter().map(String::as_str);
            let remedy = did_you_mean(&name, names, "Declare it among the catalog's attributes.");
            let cause = format!("there is no attribute `{name}`");
            Problem::error("unknown-name", place.field("name"), cause, remedy)
        } else if earlier.iter().any(|it| it.attribute == name) {
            let cause = format!("`{name}` is given twice");
            Problem::error("duplicate-name", place.field("name"), cause, "Delete one of the two.")
        } else if let Some((field, value)) = out_of_range {
            let remedy =
                if value > 1.0 { "Write 70% as 0.7." } else { "Give a number such as 0.1." };
            let cause = format!("the {field} of `{name}` must be from 0 to 1");
            Problem::error("population", place.field(field), cause, remedy)
        } else {
            self.problems.extend(shifted_mean(stored, place));
            return Some(Spread { attribute: name, mean, deviation });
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
pub fn shifted_mean(spread: &model::Spread, place: &Place) -> Option<Problem> {
    let (name, bounded) = (&spread.name, bounded_mean(spread.mean, spread.deviation));
    ((bounded - spread.mean).abs() > NOTICEABLE_SHIFT).then(|| {
        let cause = format!(
            "`{name}` will average {bounded:.2}, as much of this spread lies beyond 0 to 1"
        );
        let remedy = "Lower the deviation, or move the mean away from the bound.";
        Problem::warning("population", place.clone(), cause, remedy)
    })
}

/// The mean of a normal distribution that is cut off at 0 and 1.
fn bounded_mean(mean: f64, deviation: f64) -> f64 {
    if deviation == 0.0 {
        return mean;
    }
    let [low, high] = [0.0, 1.0].map(|bound| (bound - mean) / deviation);
    let density = |z: f64| libm::exp(-z * z / 2.0) / TAU.sqrt();
    let within = (libm::erf(high / SQRT_2) - libm::erf(low / SQRT_2)) / 2.0;
    mean + deviation * (density(low) - density(high)) / within
}
