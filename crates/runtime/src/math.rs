//! Powers, logarithms and trigonometry that give the same bits in every runtime.
//!
//! Platforms' own functions differ in the last bit, which can change a decision. These use only the
//! four basic operations, on pairs of floats that carry about 100 bits, and round once at the end.

use std::f64::consts::{FRAC_PI_2, LN_2, SQRT_2, TAU};
use std::ops::{Add, Div, Mul, Neg, Sub};

const HALF_PI: Pair = Pair(FRAC_PI_2, 6.123233995736766e-17);
const HALF_PI_REST: f64 = -1.4973849048591698e-33;
const LN_OF_2: Pair = Pair(LN_2, 2.3190468138462996e-17);

/// A float, and what rounding to it left over.
#[derive(Clone, Copy)]
struct Pair(f64, f64);

fn pair(x: f64) -> Pair {
    Pair(x, 0.0)
}

fn exact_sum(a: f64, b: f64) -> Pair {
    let sum = a + b;
    let part = sum - a;
    Pair(sum, (a - (sum - part)) + (b - part))
}

/// The exact product, without a fused multiply and add, which some runtimes lack.
fn exact_product(a: f64, b: f64) -> Pair {
    let halves = |x: f64| {
        let spread = 134_217_729.0 * x;
        let high = spread - (spread - x);
        (high, x - high)
    };
    let ((a1, a2), (b1, b2), product) = (halves(a), halves(b), a * b);
    Pair(product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2)
}

impl Add for Pair {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let sum = exact_sum(self.0, other.0);
        exact_sum(sum.0, sum.1 + (self.1 + other.1))
    }
}

impl Neg for Pair {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl Sub for Pair {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Pair {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let product = exact_product(self.0, other.0);
        exact_sum(product.0, product.1 + (self.0 * other.1 + self.1 * other.0))
    }
}

impl Div for Pair {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        let first = self.0 / other.0;
        exact_sum(first, (self - other * pair(first)).0 / other.0)
    }
}

/// Scales by a power of two, in two steps so that each factor is a float.
fn times_two_to(x: f64, power: i32) -> f64 {
    let two_to = |power: i32| f64::from_bits(((power + 1023) as u64) << 52);
    x * two_to(power / 2) * two_to(power - power / 2)
}

/// The power of two at or below a positive, finite number.
fn exponent_of(x: f64) -> i32 {
    let is_tiny = x < f64::MIN_POSITIVE;
    let normal = if is_tiny { times_two_to(x, 64) } else { x };
    (normal.to_bits() >> 52) as i32 - 1023 - if is_tiny { 64 } else { 0 }
}

/// `x + x·step/3 + x·step²/5 + …`, which is an arctangent or its hyperbolic twin.
fn odd_series(x: Pair, step: Pair, terms: u32) -> Pair {
    let next = |sum, k: u32| pair(1.0) / pair((2 * k + 1).into()) + step * sum;
    x * (0..terms).rev().fold(pair(0.0), next)
}

fn exp_of(x: Pair) -> f64 {
    if x.0.is_nan() || x.0.abs() > 750.0 {
        return if x.0 < 0.0 { 0.0 } else { x.0 + f64::INFINITY };
    }
    let twos = (x.0 / LN_2 + 0.5).floor();
    let rest = x - LN_OF_2 * pair(twos);
    let next = |sum, k: u32| pair(1.0) + rest / pair(k.into()) * sum;
    times_two_to((1..=19).rev().fold(pair(1.0), next).0, twos as i32)
}

fn ln_of(x: f64) -> Pair {
    let twos = exponent_of(x);
    let twos = twos + i32::from(times_two_to(x, -twos) > SQRT_2);
    let near_one = times_two_to(x, -twos);
    let z = pair(near_one - 1.0) / exact_sum(near_one, 1.0);
    LN_OF_2 * pair(twos.into()) + pair(2.0) * odd_series(z, z * z, 17)
}

pub(crate) fn exp(x: f64) -> f64 {
    exp_of(pair(x))
}

pub(crate) fn ln(x: f64) -> f64 {
    match x {
        0.0 => f64::NEG_INFINITY,
        f64::INFINITY => x,
        0.0.. => ln_of(x).0,
        _ => f64::NAN,
    }
}

/// Raises `x` to the power `y`, with the special cases of C.
pub(crate) fn pow(x: f64, y: f64) -> f64 {
    if y == 0.0 || x == 1.0 {
        return 1.0;
    }
    if x.is_nan() || y.is_nan() || (x < 0.0 && x.is_finite() && y.floor() != y) {
        return f64::NAN;
    }
    let base = x.abs();
    let size = if base == 1.0 {
        1.0
    } else if y == 1.0 || y == 2.0 {
        if y == 1.0 { base } else { base * base }
    } else if base == 0.0 || base.is_infinite() || y.abs() > 1e20 {
        if (base > 1.0) == (y > 0.0) { f64::INFINITY } else { 0.0 }
    } else {
        exp_of(ln_of(base) * pair(y))
    };
    if x.is_sign_negative() && (y % 2.0).abs() == 1.0 { -size } else { size }
}

/// The sine of an angle that is so many quarter turns further on.
fn sine(x: f64, quarters: f64) -> f64 {
    // So far out, neighbouring floats are an eighth of a radian apart.
    let x = if x.abs() > 1e15 { x % TAU } else { x };
    let turns = (x / FRAC_PI_2 + 0.5).floor();
    let rest = pair(x)
        - exact_product(turns, HALF_PI.0)
        - exact_product(turns, HALF_PI.1)
        - pair(turns * HALF_PI_REST);
    let (quarter, square) = ((turns + quarters).rem_euclid(4.0), rest * rest);
    let is_cosine = quarter == 1.0 || quarter == 3.0;
    let next = |sum, k: u32| {
        let other = if is_cosine { 2 * k - 1 } else { 2 * k + 1 };
        pair(1.0) - square / pair((2 * k * other).into()) * sum
    };
    let series = (1..=12).rev().fold(pair(1.0), next);
    let size = if is_cosine { series.0 } else { (rest * series).0 };
    if quarter >= 2.0 { -size } else { size }
}

pub(crate) fn sin(x: f64) -> f64 {
    if x == 0.0 { x } else { sine(x, 0.0) }
}

pub(crate) fn cos(x: f64) -> f64 {
    sine(x, 1.0)
}

pub(crate) fn atan2(y: f64, x: f64) -> f64 {
    if x.is_nan() || y.is_nan() {
        return f64::NAN;
    }
    let is_steep = y.abs() > x.abs();
    let (small, large) = if is_steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    let slope = if small == 0.0 || large.is_infinite() {
        pair(if small.is_infinite() { 1.0 } else { 0.0 })
    } else {
        let twos = exponent_of(large);
        pair(times_two_to(small, -twos)) / pair(times_two_to(large, -twos))
    };
    let arctangent = |z: Pair| odd_series(z, -(z * z), 32);
    let mut angle = match slope.0 > 0.4142 {
        true => HALF_PI * pair(0.5) + arctangent((slope - pair(1.0)) / (slope + pair(1.0))),
        false => arctangent(slope),
    };
    if is_steep {
        angle = HALF_PI - angle;
    }
    if x.is_sign_negative() {
        angle = HALF_PI * pair(2.0) - angle;
    }
    angle.0.copysign(y)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Both ours and `libm`'s are within one float of the truth.
    #[track_caller]
    fn assert_agree(x: f64, y: f64) {
        let mut pairs = vec![
            ("exp", exp(x), libm::exp(x)),
            ("ln", ln(x), libm::log(x)),
            ("pow", pow(x, y), libm::pow(x, y)),
            ("atan2", atan2(x, y), libm::atan2(x, y)),
        ];
        if !(1e15..f64::INFINITY).contains(&x.abs()) {
            pairs.extend([("sin", sin(x), libm::sin(x)), ("cos", cos(x), libm::cos(x))]);
        }
        for (name, ours, theirs) in pairs {
            let agree = ours.to_bits().abs_diff(theirs.to_bits()) <= 1;
            assert!(
                agree || (ours.is_nan() && theirs.is_nan()),
                "{name}({x}, {y}): {ours}, {theirs}"
            );
        }
    }

    #[test]
    fn each_function_agrees_with_libm_at_every_size_and_in_every_special_case() {
        let special =
            [0.0, 5e-324, 0.5, 1.0, 2.0, 3.0, FRAC_PI_2, TAU, 709.7, 745.0, 1e21, f64::MAX];
        let special = special.into_iter().chain([f64::INFINITY, f64::NAN]).flat_map(|it| [it, -it]);
        special.clone().for_each(|x| special.clone().for_each(|y| assert_agree(x, y)));
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        for size in [1e-200, 1e-5, 1.0, 10.0, 700.0, 1e9, 1e200] {
            for _ in 0..3_000 {
                assert_agree(random.random_range(-size..size), random.random_range(-30.0..30.0));
            }
        }
    }

    #[test]
    fn a_result_that_a_float_can_hold_is_exact() {
        for power in 0..=22 {
            assert_eq!(pow(10.0, power.into()), format!("1e{power}").parse::<f64>().unwrap());
        }
        assert_eq!([pow(-2.0, 5.0), pow(9.0, 0.5), pow(2.0, -1074.0)], [-32.0, 3.0, 5e-324]);
        assert_eq!([exp(0.0), ln(1.0), cos(0.0), sin(FRAC_PI_2)], [1.0, 0.0, 1.0, 1.0]);
    }
}
