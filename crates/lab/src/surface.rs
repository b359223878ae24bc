//! A response surface: a sparse polynomial in some inputs, fitted to noisy runs.
//!
//! Its terms are products of Legendre polynomials, which are orthonormal over inputs that are spread evenly from 0 to 1.
//! So the square of a term's coefficient is the variance that it explains.

use crate::statistics::two_sided_p;

const MOST_DEGREE: usize = 9;
/// The most degree of the input that is joined to a term of another.
const MOST_JOINED_DEGREE: usize = 4;
const MOST_TERMS: usize = 60;
const FEWEST_RUNS_PER_TERM: usize = 4;

/// One or two inputs, each with its degree.
type Term = Vec<(usize, usize)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Surface {
    mean: f64,
    terms: Vec<(Term, f64)>,
    /// The variance of the runs about it.
    pub noise: f64,
}

fn legendre(input: f64) -> [f64; MOST_DEGREE + 1] {
    let (x, mut values) = (2.0 * input - 1.0, [1.0; MOST_DEGREE + 1]);
    values[1] = x;
    for degree in 2..=MOST_DEGREE {
        let n = degree as f64;
        values[degree] =
            ((2.0 * n - 1.0) * x * values[degree - 1] - (n - 1.0) * values[degree - 2]) / n;
    }
    std::array::from_fn(|degree| values[degree] * (2.0 * degree as f64 + 1.0).sqrt())
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Takes from a column its part along a unit vector, and gives the size of that part.
pub(crate) fn remove_along(column: &mut [f64], unit: &[f64]) -> f64 {
    let size = dot(column, unit);
    column.iter_mut().zip(unit).for_each(|(value, unit)| *value -= size * unit);
    size
}

impl Surface {
    /// Fits by orthogonal matching pursuit: it adds the term that best fits what is left, while that stands out from chance.
    ///
    /// `risk` is the chance that it takes a term when none is true, by Bonferroni's correction over all that it could take.
    pub fn fit(runs: &[(Vec<f64>, f64)], most_degree: usize, risk: f64) -> Self {
        let Some((first, _)) = runs.first() else { return Self::default() };
        let (inputs, most_degree) = (0..first.len(), most_degree.min(MOST_DEGREE));
        let table: Vec<Vec<_>> = inputs
            .clone()
            .map(|input| runs.iter().map(|(point, _)| legendre(point[input])).collect())
            .collect();
        let value_in = |term: &Term, run: usize| {
            term.iter().map(|(input, degree)| table[*input][run][*degree]).product::<f64>()
        };
        let mut candidates: Vec<Term> = inputs
            .clone()
            .flat_map(|input| (1..=most_degree).map(move |degree| vec![(input, degree)]))
            .collect();
        let mut fitting = Fitting::of(runs.iter().map(|(_, value)| *value).collect());
        while fitting.terms.len() <= MOST_TERMS.min(runs.len() / FEWEST_RUNS_PER_TERM) {
            let score = |term: &Term| {
                fitting
                    .left
                    .iter()
                    .enumerate()
                    .map(|(run, left)| left * value_in(term, run))
                    .sum::<f64>()
                    .abs()
            };
            let scores = candidates.iter().map(score).enumerate();
            let Some((best, _)) = scores.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let (most_p, term) = (risk / candidates.len() as f64, candidates.swap_remove(best));
            if !fitting.add(
                (0..runs.len()).map(|run| value_in(&term, run)).collect(),
                &term,
                most_p,
            ) {
                break;
            }
            if let [own] = term[..] {
                for other in inputs.clone().filter(|other| *other != own.0) {
                    let joined = (1..=most_degree.min(MOST_JOINED_DEGREE))
                        .map(|degree| vec![own.min((other, degree)), own.max((other, degree))]);
                    // One whose other half was taken earlier is among the candidates or the terms already.
                    let is_new = |joined: &Term| {
                        joined.iter().all(|half| {
                            *half == own
                                || own.1 > MOST_JOINED_DEGREE
                                || !fitting.terms.contains(&vec![*half])
                        })
                    };
                    candidates.extend(joined.filter(is_new));
                }
            }
        }
        fitting.finish()
    }

    /// Its value where each input has a value from 0 to 1.
    pub fn at(&self, input: impl Fn(usize) -> f64) -> f64 {
        let value = |term: &Term| {
            term.iter().map(|(index, degree)| legendre(input(*index))[*degree]).product::<f64>()
        };
        self.mean
            + self.terms.iter().map(|(term, coefficient)| coefficient * value(term)).sum::<f64>()
    }

    /// The variance that the terms explain whose inputs pass a test.
    pub fn variance_of(&self, counts: impl Fn(&[usize]) -> bool) -> f64 {
        let counted = self
            .terms
            .iter()
            .filter(|(term, _)| counts(&term.iter().map(|(input, _)| *input).collect::<Vec<_>>()));
        counted.fold(0.0, |sum, (_, coefficient)| sum + coefficient * coefficient)
    }

    /// The coefficient of the straight line in one input, which says which way it moves the value.
    pub fn slope_of(&self, input: usize) -> f64 {
        self.terms
            .iter()
            .find(|(term, _)| *term == [(input, 1)])
            .map_or(0.0, |(_, coefficient)| *coefficient)
    }
}

/// A least-squares fit that grows by a term at a time, as a QR decomposition by Gram and Schmidt's method.
struct Fitting {
    /// The first has no inputs, and stands for the mean.
    terms: Vec<Term>,
    /// For each term: its column of Q, its column of R, and how much of the values lies along the former.
    steps: Vec<(Vec<f64>, Vec<f64>, f64)>,
    left: Vec<f64>,
    /// What is left below this is the rounding of floats.
    floor: f64,
}

impl Fitting {
    fn of(mut left: Vec<f64>) -> Self {
        let (length, floor) = ((left.len() as f64).sqrt(), 1e-20 * dot(&left, &left));
        let unit = vec![1.0 / length; left.len()];
        let along = remove_along(&mut left, &unit);
        Self { terms: vec![Term::new()], steps: vec![(unit, vec![length], along)], left, floor }
    }

    /// Adds a term, unless chance would give it so good a fit more often than `most_p`.
    fn add(&mut self, mut column: Vec<f64>, term: &Term, most_p: f64) -> bool {
        let mut sizes: Vec<f64> =
            self.steps.iter().map(|(unit, ..)| remove_along(&mut column, unit)).collect();
        let (length, squares) = (dot(&column, &column).sqrt(), dot(&self.left, &self.left));
        let (along, freedom) =
            (dot(&self.left, &column) / length, self.left.len() - self.terms.len() - 1);
        let t = along / ((squares - along * along).max(0.0) / freedom as f64).sqrt();
        let stands_out = squares > self.floor && length > 1e-6 && two_sided_p(t, freedom) <= most_p;
        if stands_out {
            column.iter_mut().for_each(|value| *value /= length);
            remove_along(&mut self.left, &column);
            sizes.push(length);
            self.steps.push((column, sizes, along));
            self.terms.push(term.clone());
        }
        stands_out
    }

    fn finish(self) -> Surface {
        let mut coefficients: Vec<f64> = self.steps.iter().map(|(.., along)| *along).collect();
        for (index, (_, sizes, _)) in self.steps.iter().enumerate().rev() {
            coefficients[index] /= sizes[index];
            (0..index).for_each(|above| coefficients[above] -= sizes[above] * coefficients[index]);
        }
        let noise =
            dot(&self.left, &self.left) / (self.left.len() - self.terms.len()).max(1) as f64;
        Surface {
            mean: coefficients[0],
            terms: self.terms.into_iter().zip(coefficients).skip(1).collect(),
            noise,
        }
    }
}
