//! Means with their 95% confidence intervals. Each value is one whole run's, as agents in a run are not independent.

use std::fmt;

use sandtable_model::trimmed;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::rounding::rounded;

/// Of the normal distribution, at 97.5%.
const Z: f64 = 1.959_963_984_540_054;
/// Beyond this many runs, Student's t is within a thousandth of that.
const MOST_RUNS_FOR_T: usize = 3_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub runs: usize,
    pub mean: f64,
    /// One run gives none.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    /// With Student's t.
    pub fn of_mean(values: &[f64]) -> Option<Self> {
        let (runs, n) = (values.len(), values.len() as f64);
        let mean = values.iter().copied().reduce(|sum, it| sum + it)? / n;
        let interval = StudentsT::new(0.0, 1.0, n - 1.0).ok().map(|t| {
            let variance = values.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (n - 1.0);
            let half = if runs > MOST_RUNS_FOR_T { Z } else { t.inverse_cdf(0.975) }
                * (variance / n).sqrt();
            [mean - half, mean + half]
        });
        Some(Self { runs, mean, interval })
    }

    /// With Wilson's interval, which also holds near 0 and 1. The values are all 0 or 1.
    pub fn of_share(values: &[f64]) -> Option<Self> {
        let n = values.len() as f64;
        let mean = values.iter().copied().reduce(|sum, it| sum + it)? / n;
        let (centre, half) = (
            mean + Z * Z / (2.0 * n),
            Z * (mean * (1.0 - mean) / n + Z * Z / (4.0 * n * n)).sqrt(),
        );
        let interval = [-half, half].map(|it| {
            (((centre + it) / (1.0 + Z * Z / n) * 1e12).round() / 1e12).clamp(0.0, 1.0) + 0.0
        });
        Some(Self { runs: values.len(), mean, interval: Some(interval) })
    }

    /// Whether zero lies outside the interval.
    pub fn is_clear(&self) -> bool {
        self.interval.is_some_and(|[low, high]| low > 0.0 || high < 0.0)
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
