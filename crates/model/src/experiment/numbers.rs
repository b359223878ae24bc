//! Numbers that may take any value within bounds, and the design that fills those bounds.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Experiment, Vary};
use crate::{is_default, trimmed};

/// A range is cut into at least this many steps, so that a value can be read and typed.
const STEPS: f64 = 200.0;
/// The Sobol sequence has 2 to the power of this many points. Later runs scramble it anew.
const SEQUENCE_BITS: u32 = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FreeNumber {
    pub vary: Vary,
    pub from: f64,
    pub to: f64,
    /// Whether it takes only whole numbers. A head count and a constant of type `int` always do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub whole: bool,
}

impl FreeNumber {
    pub fn new(vary: Vary, [from, to]: [f64; 2]) -> Self {
        Self { vary, from, to, whole: false }
    }

    /// The value that lies a share of the way through its range.
    pub fn at(&self, share: f64) -> f64 {
        let Self { from, to, whole, .. } = *self;
        if from >= to {
            return from;
        }
        let value = if whole {
            // Each whole number gets as much of the range as any other.
            (from.ceil() + share * (to.floor() - from.ceil() + 1.0)).floor().min(to.floor())
        } else {
            let spans = std::iter::successors(Some(to - from), |span| Some(span * 10.0));
            trimmed(
                from + share * (to - from),
                spans.take(12).take_while(|span| *span < STEPS).count(),
            )
            .parse()
            .unwrap_or(from)
        };
        value.clamp(from, to)
    }

    /// How far through its range a value lies.
    pub fn share_of(&self, value: f64) -> f64 {
        let (from, to) = match self.whole {
            true => (self.from.ceil() - 0.5, self.to.floor() + 0.5),
            false => (self.from, self.to),
        };
        if from < to { (value - from) / (to - from) } else { 0.5 }
    }
}

impl Experiment {
    /// The numbers that differ from run to run.
    pub fn filled_numbers(&self) -> &[FreeNumber] {
        if self.space_filling {
            &self.numbers[..self.numbers.len().min(Self::MOST_NUMBERS)]
        } else {
            &[]
        }
    }

    /// Their values in a run: a point of a scrambled Sobol sequence, so that any first so many runs are spread evenly.
    pub fn values_in(&self, run: u32) -> Vec<f64> {
        let (scrambling, index) = (run >> SEQUENCE_BITS, run % (1 << SEQUENCE_BITS));
        let value = |(number, dimension): (&FreeNumber, u32)| {
            number.at(sobol_burley::sample(index, dimension, scrambling).into())
        };
        self.filled_numbers().iter().zip(0..).map(value).collect()
    }
}

/// What it varies, in words.
impl fmt::Display for Vary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant { name } | Self::Number { name } => f.write_str(name),
            Self::Value { who, name } => write!(f, "{name} of {who}"),
            Self::Mean { population, attribute } => write!(f, "mean {attribute} of {population}"),
            Self::Deviation { population, attribute } => {
                write!(f, "deviation of {attribute} in {population}")
            }
            Self::Part { population, part } => write!(f, "weight of {part} in {population}"),
            Self::Weight { behavior, connector } => {
                write!(f, "weight of {connector} in {behavior}")
            }
            Self::Population { who } => write!(f, "population of {who}"),
            Self::Count { who } => write!(f, "head count of {who}"),
            Self::Scenario => f.write_str("scenario"),
        }
    }
}
