//! Turns the correlations between a population's attributes into the loadings by which they are drawn.

use sandtable_model::{self as model, Correlation, Place, Problem, did_you_mean};
use sandtable_runtime::code::Spread;

/// The most attributes of one population that may have a correlation. They are all drawn again if one is out of bounds.
const MOST_CORRELATED: usize = 32;

pub(super) fn load(
    spreads: &mut [Spread],
    population: &model::Population,
    file: &Place,
) -> Vec<Problem> {
    let (mut problems, mut sound) = (Vec::new(), Vec::<&Correlation>::new());
    for (place, correlation) in file.items("correlations", &population.correlations) {
        let Correlation { of, with, is } = correlation;
        let names = || population.attributes.iter().map(|spread| spread.name.as_str());
        let lacking = [("of", of), ("with", with)]
            .into_iter()
            .find(|(_, name)| names().all(|it| it != *name));
        let error = |field, cause: String, remedy| {
            Problem::error("population", place.field(field), cause, remedy)
        };
        problems.push(match lacking {
            Some((field, name)) => {
                let remedy = did_you_mean(name, names(), "Give it a mean and a deviation first.");
                Problem::error(
                    "unknown-name",
                    place.field(field),
                    format!("this population has no spread of `{name}`"),
                    remedy,
                )
            }
            None if of == with => error(
                "with",
                format!("`{of}` is correlated with itself"),
                "Choose another attribute.",
            ),
            None if sound.iter().any(|earlier| joins(earlier, of, with)) => error(
                "with",
                format!("`{of}` and `{with}` are correlated twice"),
                "Delete one of the two.",
            ),
            None if is.abs() < 1.0 => {
                sound.push(correlation);
                continue;
            }
            None => error(
                "is",
                "a correlation must lie between -1 and 1".to_owned(),
                "Give one such as 0.5.",
            ),
        });
    }
    let is_named = |name: &str| sound.iter().any(|it| it.of == name || it.with == name);
    let mut correlated: Vec<&mut Spread> =
        spreads.iter_mut().filter(|it| is_named(&it.attribute)).collect();
    // By name, so that their order in the file changes nobody.
    correlated.sort_by(|a, b| a.attribute.cmp(&b.attribute));
    let names: Vec<String> = correlated.iter().map(|spread| spread.attribute.clone()).collect();
    let between = |row: usize, column: usize| match sound
        .iter()
        .find(|it| joins(it, &names[row], &names[column]))
    {
        Some(correlation) => correlation.is,
        None => f64::from(u8::from(row == column)),
    };
    let error = |cause: String, remedy| {
        Problem::error("population", file.field("correlations"), cause, remedy)
    };
    if names.len() > MOST_CORRELATED {
        problems.push(error(
            format!("more than {MOST_CORRELATED} attributes are correlated"),
            "Delete the weakest correlations.",
        ));
    } else if let Some(rows) = cholesky(names.len(), between) {
        for (spread, row) in correlated.into_iter().zip(rows) {
            spread.loadings =
                names.iter().cloned().zip(row).filter(|(_, loading)| *loading != 0.0).collect();
        }
    } else {
        problems.push(error(
            "these correlations cannot all hold at once".to_owned(),
            "Two attributes that both go closely with a third must also go together. Add that, or weaken the others.",
        ));
    }
    problems
}

fn joins(correlation: &Correlation, a: &str, b: &str) -> bool {
    let pair = (correlation.of.as_str(), correlation.with.as_str());
    pair == (a, b) || pair == (b, a)
}

/// The rows of a matrix's lower Cholesky factor. None unless the matrix is positive definite.
fn cholesky(size: usize, matrix: impl Fn(usize, usize) -> f64) -> Option<Vec<Vec<f64>>> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut rows: Vec<Vec<f64>> = Vec::new();
    for index in 0..size {
        let mut row = Vec::new();
        for (column, above) in rows.iter().enumerate() {
            row.push((matrix(index, column) - dot(&row, above)) / above[column]);
        }
        row.push(Some(1.0 - dot(&row, &row)).filter(|left| *left > 1e-9)?.sqrt());
        rows.push(row);
    }
    Some(rows)
}
