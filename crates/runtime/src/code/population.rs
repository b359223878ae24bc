//! Drawing individuals from a population.

use std::f64::consts::TAU;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Code;
use crate::random::{Purpose, key_of, unit};
use crate::{Fault, Value, math};

/// Values are rounded to thousandths, so that one written down in a roster is the very same.
const STEPS: f64 = 1_000.0;
/// The most draws for one value. One alone is within bounds at least one time in three, so this many never all miss.
const MOST_DRAWS: u64 = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Population {
    pub name: String,
    pub spreads: Vec<Spread>,
    /// The descriptors, each as its category's variable and the value for that.
    pub descriptors: Vec<(String, Value)>,
    /// The populations that it is a mixture of, with their weights. None of them is a mixture.
    pub parts: Vec<(Arc<Population>, f64)>,
}

/// An attribute's normal distribution.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spread {
    pub attribute: String,
    pub mean: f64,
    pub deviation: f64,
    /// The least and the greatest value, if those are not 0 and 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
    /// For one that is correlated with others: how much of each one's roll it takes. This is a row of a Cholesky factor.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loadings: Vec<(String, f64)>,
}

impl Spread {
    pub fn bounds(&self) -> [f64; 2] {
        self.range.unwrap_or([0.0, 1.0])
    }

    /// A value out of bounds is drawn again. Clamping it would heap individuals on the bounds.
    pub fn draw(&self, seed: u64, individual: u32) -> f64 {
        self.value(seed, individual, first_fit([self].into_iter(), seed, individual))
    }

    fn attempt(&self, seed: u64, individual: u32, nth: u64) -> f64 {
        let loadings = self.loadings.iter().map(|(name, loading)| (name, *loading));
        let own = self.loadings.is_empty().then_some((&self.attribute, 1.0));
        loadings.chain(own).fold(self.mean, |sum, (name, loading)| {
            // By name, so that adding an attribute changes no other.
            let [u, v] = [0, 1].map(|half| {
                unit(seed, individual, Purpose::Attribute, &[key_of(name).into(), 2 * nth + half])
            });
            sum + self.deviation * loading * (-2.0 * math::ln(1.0 - u)).sqrt() * math::cos(TAU * v)
        })
    }

    fn value(&self, seed: u64, individual: u32, attempt: Option<u64>) -> f64 {
        let value = attempt.map_or(self.mean, |nth| self.attempt(seed, individual, nth));
        (value * STEPS).round() / STEPS
    }
}

/// The first attempt in which all these are within their bounds.
fn first_fit<'a>(
    spreads: impl Iterator<Item = &'a Spread> + Clone,
    seed: u64,
    individual: u32,
) -> Option<u64> {
    (0..MOST_DRAWS).find(|nth| {
        spreads.clone().all(|spread| {
            let [least, most] = spread.bounds();
            (least..=most).contains(&spread.attempt(seed, individual, *nth))
        })
    })
}

impl Population {
    /// The globals that one individual starts with. The same seed and number give the same one.
    pub fn draw(&self, seed: u64, individual: u32) -> impl Iterator<Item = (&str, Value)> {
        let part = self.part_for(seed, individual).into_iter();
        let inherited = part.flat_map(move |part| part.draw_own(seed, individual));
        inherited
            .filter(|(name, _)| self.own_names().all(|own| own != *name))
            .chain(self.draw_own(seed, individual))
    }

    fn draw_own(&self, seed: u64, individual: u32) -> impl Iterator<Item = (&str, Value)> {
        let correlated = self.spreads.iter().filter(|spread| !spread.loadings.is_empty());
        let together = first_fit(correlated, seed, individual);
        let attributes = self.spreads.iter().map(move |spread| {
            let value = match spread.loadings.is_empty() {
                true => spread.draw(seed, individual),
                false => spread.value(seed, individual, together),
            };
            (spread.attribute.as_str(), value.into())
        });
        attributes
            .chain(self.descriptors.iter().map(|(name, value)| (name.as_str(), value.clone())))
    }

    /// The globals that it gives a value itself, and not through a part.
    pub fn own_names(&self) -> impl Iterator<Item = &str> {
        let attributes = self.spreads.iter().map(|spread| spread.attribute.as_str());
        attributes.chain(self.descriptors.iter().map(|(name, _)| name.as_str()))
    }

    /// The part of a mixture that an individual comes from.
    pub fn part_for(&self, seed: u64, individual: u32) -> Option<&Self> {
        let (last, _) = self.parts.last()?;
        let total: f64 = self.parts.iter().map(|(_, weight)| weight).sum();
        let mut left = total * unit(seed, individual, Purpose::Part, &[]);
        let chosen = self.parts.iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        Some(chosen.map_or(last, |(part, _)| part))
    }
}

impl Code {
    pub fn population(&self, name: &str) -> Option<&Population> {
        self.populations.iter().find(|it| it.name == name)
    }

    /// The descriptor in each category of an agent that starts with these globals.
    pub fn descriptors_with<'a>(
        &self,
        globals: impl Iterator<Item = (&'a str, Value)>,
    ) -> Result<Vec<u32>, Fault> {
        let globals = self.first_globals(globals)?;
        let globals = globals.view();
        (0..self.categories.len() as u32)
            .map(|category| globals.descriptor_by_rules(category))
            .collect()
    }
}
