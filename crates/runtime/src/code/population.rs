//! Drawing individuals from a population.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::Code;
use crate::random::{Purpose, key_of, unit};
use crate::{Fault, Value, math};

/// Values are rounded to thousandths, so that one written down in a roster is the very same.
const STEPS: f64 = 1_000.0;
/// The most draws for one value. At worst one in three is within bounds, so this many never all miss.
const MOST_DRAWS: u64 = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Population {
    pub name: String,
    pub spreads: Vec<Spread>,
    /// The descriptors, each as its category's variable and the value for that.
    pub descriptors: Vec<(String, Value)>,
}

/// An attribute's mean and deviation, both from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spread {
    pub attribute: String,
    pub mean: f64,
    pub deviation: f64,
}

impl Spread {
    /// A value out of bounds is drawn again. Clamping it would heap individuals on 0 and 1.
    pub fn draw(&self, seed: u64, individual: u32) -> f64 {
        // By name, so that adding an attribute changes no other.
        let key = key_of(&self.attribute);
        let attempt = |nth: u64| {
            let [u, v] = [0, 1].map(|half| {
                unit(seed, individual, Purpose::Attribute, &[key.into(), 2 * nth + half])
            });
            self.mean + self.deviation * (-2.0 * math::ln(1.0 - u)).sqrt() * math::cos(TAU * v)
        };
        let value = (0..MOST_DRAWS).map(attempt).find(|it| (0.0..=1.0).contains(it));
        (value.unwrap_or(self.mean) * STEPS).round() / STEPS
    }
}

impl Population {
    /// The globals that one individual starts with. The same seed and number give the same one.
    pub fn draw(&self, seed: u64, individual: u32) -> impl Iterator<Item = (&str, Value)> {
        let attributes = self
            .spreads
            .iter()
            .map(move |it| (it.attribute.as_str(), it.draw(seed, individual).into()));
        attributes
            .chain(self.descriptors.iter().map(|(name, value)| (name.as_str(), value.clone())))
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
