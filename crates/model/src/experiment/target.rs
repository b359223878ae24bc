//! What an expert, or a data set, says that a measure should be.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Experiment;
use crate::{is_default, trimmed};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// The level of each of some factors. The target holds for every combination that has those.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: BTreeMap<String, String>,
    #[serde(rename = "is")]
    pub aim: Aim,
    /// The greatest distance at which it is met.
    pub tolerance: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: String,
    /// Whether a calibration only reports on it, and does not try to meet it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub held_out: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    Value(f64),
    Range(f64, f64),
    /// Seconds, and the value then, for a measure that is taken over time.
    Curve(Vec<(f64, f64)>),
    /// The share of each of some outcomes. If it names them all, they may be counts.
    Shares(BTreeMap<String, f64>),
}

impl Target {
    /// A target with the usual tolerance: 5 points for a share, and else a tenth of its size.
    pub fn new(aim: Aim, is_a_share: bool) -> Self {
        let size = match &aim {
            Aim::Value(value) => value.abs(),
            Aim::Range(low, high) => high - low,
            Aim::Curve(points) => points.iter().map(|(_, value)| value.abs()).fold(0.0, f64::max),
            Aim::Shares(_) => 0.0,
        };
        let tolerance = if is_a_share || size <= 0.0 {
            0.05
        } else {
            format!("{:.1e}", size / 10.0).parse().unwrap_or(size)
        };
        Self { at: BTreeMap::new(), aim, tolerance, source: String::new(), held_out: false }
    }

    pub fn holds_in(&self, experiment: &Experiment, combination: usize) -> bool {
        let levels: Vec<_> =
            experiment.factors.iter().zip(experiment.levels_in(combination)).collect();
        self.at.iter().all(|(name, wanted)| {
            levels.iter().any(|(factor, level)| {
                factor.name == *name && factor.level_called(wanted) == Some(*level)
            })
        })
    }
}

/// As it is typed: `0.3`, `2 to 4`, `60 s: 18; 120 s: 12` or `fires: 0.7; hides: 0.3`.
impl fmt::Display for Aim {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let number = |value: &f64| trimmed(*value, 9);
        let parts: Vec<String> = match self {
            Self::Value(value) => vec![number(value)],
            Self::Range(low, high) => vec![format!("{} to {}", number(low), number(high))],
            Self::Curve(points) => points
                .iter()
                .map(|(seconds, value)| format!("{} s: {}", number(seconds), number(value)))
                .collect(),
            Self::Shares(shares) => {
                shares.iter().map(|(name, share)| format!("{name}: {}", number(share))).collect()
            }
        };
        f.write_str(&parts.join("; "))
    }
}
