//! Means with their 95% confidence intervals. Each value is one whole run's, as agents in a run are not independent.

use std::fmt;

use sandtable_model::trimmed;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::rounding::rounded;

/// The quantile of the normal distribution at 97.5%.
const Z: f64 = 1.959_963_984_540_054;
/// Beyond this many runs, Student's t is within a thousandth of that.
const MOST_RUNS_FOR_T: usize = 3_000;
/// With fewer seeds that differ, chance alone has them all differ the same way more than one time in twenty.
const FEWEST_SEEDS_THAT_DIFFER: usize = 6;
/// Values that are nearer than this share of their size differ only by the rounding of floats.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub runs: usize,
    pub mean: f64,
    /// There is none where the runs show nothing of how the value varies.
    pub interval: Option<[f64; 2]>,
}

/// One combination less another, seed by seed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub estimate: Estimate,
    pub finding: Finding,
    /// How often chance alone would give so great a difference.
    p_value: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    ClearlyMore,
    ClearlyLess,
    /// It would be clear if it were the only comparison.
    PerhapsMore,
    PerhapsLess,
    NotClear,
    TooFewRuns,
}

fn are_alike(a: f64, b: f64) -> bool {
    (a - b).abs() <= ROUNDING * a.abs().max(b.abs())
}

fn mean_of(values: &[f64]) -> Option<f64> {
    Some(values.iter().copied().reduce(|sum, it| sum + it)? / values.len() as f64)
}

/// Half the width of Student's interval. Values that never vary have none, since a width of 0 would claim certainty.
fn margin_of(values: &[f64], mean: f64) -> Option<f64> {
    let n = values.len() as f64;
    values.iter().find(|it| !are_alike(**it, values[0]))?;
    let variance = values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (n - 1.0);
    let quantile =
        if values.len() > MOST_RUNS_FOR_T { Z } else { t_quantile(0.975, values.len() - 1) };
    Some(quantile * (variance / n).sqrt())
}

fn students_t(freedom: usize) -> StudentsT {
    StudentsT::new(0.0, 1.0, freedom.clamp(1, MOST_RUNS_FOR_T) as f64)
        .expect("it has a degree of freedom")
}

fn t_quantile(share: f64, freedom: usize) -> f64 {
    students_t(freedom).inverse_cdf(share)
}

/// How often chance gives a t so far from 0.
pub(crate) fn two_sided_p(t: f64, freedom: usize) -> f64 {
    if t.is_finite() { 2.0 * students_t(freedom).sf(t.abs()) } else { 0.0 }
}

/// How many runs to go on to, when an interval is so many times as wide as asked. A few runs can mislead, so it grows in steps.
pub(crate) fn more_runs(runs: u32, excess: f64) -> u32 {
    let growth = if excess > 1.0 { (excess * excess).clamp(1.1, 4.0) } else { 1.0 };
    (f64::from(runs) * growth).ceil() as u32
}

impl Estimate {
    /// Estimates a mean, with Student's t.
    pub fn of_mean(values: &[f64]) -> Option<Self> {
        let mean = mean_of(values)?;
        let interval = margin_of(values, mean).map(|half| [mean - half, mean + half]);
        Some(Self { runs: values.len(), mean, interval })
    }

    /// Estimates a share, with Wilson's interval, which also holds near 0 and 1. The values are from 0 to 1.
    ///
    /// A run of several agents can tell more than one yes or no. So the runs count as Korn and Graubard's effective
    /// sample size, but never as fewer than they are, since no share varies more than a yes or no does.
    pub fn of_share(values: &[f64]) -> Option<Self> {
        let mean = mean_of(values)?;
        let variance = mean * (1.0 - mean);
        let effective = margin_of(values, mean).map_or(0.0, |half| variance * (Z / half).powi(2));
        let n = effective.max(values.len() as f64);
        let (centre, half) =
            (mean + Z * Z / (2.0 * n), Z * (variance / n + Z * Z / (4.0 * n * n)).sqrt());
        let interval = [-half, half].map(|it| {
            (((centre + it) / (1.0 + Z * Z / n) * 1e12).round() / 1e12).clamp(0.0, 1.0) + 0.0
        });
        Some(Self { runs: values.len(), mean, interval: Some(interval) })
    }

    /// Half the width of its interval. One run alone says nothing of that.
    pub fn margin(&self) -> f64 {
        let unknown = if self.runs < 2 { f64::INFINITY } else { 0.0 };
        self.interval.map_or(unknown, |[low, high]| (high - low) / 2.0)
    }

    /// The estimate without the parts of its interval where no value can lie.
    pub(crate) fn bounded(self, least: f64, most: f64) -> Self {
        Self { interval: self.interval.map(|ends| ends.map(|it| it.clamp(least, most))), ..self }
    }
}

impl Difference {
    /// The mean difference of pairs. Each is one seed's values, and the first is taken from the second.
    pub fn of_pairs(pairs: impl Iterator<Item = [f64; 2]>) -> Option<Self> {
        let differences: Vec<f64> =
            pairs.map(|[a, b]| if are_alike(a, b) { 0.0 } else { b - a }).collect();
        let estimate = Estimate::of_mean(&differences)?;
        // One that never varies is left to the sign test, which needs only enough seeds.
        let [low, high] = estimate.interval.unwrap_or([estimate.mean; 2]);
        let differing = differences.iter().filter(|it| **it != 0.0).count();
        let finding = match (low > 0.0, high < 0.0) {
            (false, false) if estimate.runs >= FEWEST_SEEDS_THAT_DIFFER => Finding::NotClear,
            _ if differing < FEWEST_SEEDS_THAT_DIFFER => Finding::TooFewRuns,
            (true, _) => Finding::ClearlyMore,
            (false, _) => Finding::ClearlyLess,
        };
        let p_value = match estimate.interval {
            Some(_) => two_sided_p(
                estimate.mean / estimate.margin() * t_quantile(0.975, estimate.runs - 1),
                estimate.runs - 1,
            ),
            None => 0.5_f64.powf(differing as f64 - 1.0),
        };
        Some(Self { estimate, finding, p_value })
    }

    /// The difference as one of many, by Bonferroni's correction.
    pub fn among(self, comparisons: usize) -> Self {
        let finding = match self.finding {
            finding if self.p_value * comparisons as f64 <= 0.05 => finding,
            Finding::ClearlyMore => Finding::PerhapsMore,
            Finding::ClearlyLess => Finding::PerhapsLess,
            finding => finding,
        };
        Self { finding, ..self }
    }
}

impl Finding {
    pub fn words(self) -> &'static str {
        match self {
            Self::ClearlyMore => "clearly more",
            Self::ClearlyLess => "clearly less",
            Self::PerhapsMore => "more, but perhaps by chance",
            Self::PerhapsLess => "less, but perhaps by chance",
            Self::NotClear => "no clear difference",
            Self::TooFewRuns => "too few runs to tell",
        }
    }
}

/// As in `12.4 (11.1 to 13.7)`, with as many decimals as show the interval's width to two figures.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.interval.filter(|[low, high]| high - low > 1e-9) {
            Some([low, high]) => {
                let decimals = (1.0 - (high - low).log10().floor()).clamp(0.0, 9.0) as usize;
                let [mean, low, high] = [self.mean, low, high].map(|it| trimmed(it, decimals));
                write!(f, "{mean} ({low} to {high})")
            }
            None => f.write_str(&rounded(self.mean)),
        }
    }
}
