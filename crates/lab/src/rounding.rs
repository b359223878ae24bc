//! Numbers with no more figures than a reader can use.

use sandtable_model::trimmed;

/// A number to three figures, and at least to the unit.
pub fn rounded(value: f64) -> String {
    let decimals =
        if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 9.0) };
    trimmed(value, decimals as usize)
}

/// A number with as many decimals as a step between such numbers has.
pub(crate) fn to_step(value: f64, step: f64) -> String {
    trimmed(value, (-step.log10().floor()).clamp(0.0, 12.0) as usize)
}

/// The least of 1, 2, 5, 10 and so on, times a power of ten, that is no less than a number.
pub(crate) fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    decade * [1.0, 2.0, 5.0].into_iter().find(|it| it * decade >= least).unwrap_or(10.0)
}
