//! Which of a space-filling experiment's numbers move a measure: their Sobol indices, read from a response surface.

use sandtable_model::counted;

use crate::surface::Surface;
use crate::{Results, Table};

/// More runs than this change no rank, and only take time.
const MOST_RUNS: usize = 4_096;
const FEWEST_RUNS: usize = 8;
const MOST_DEGREE: usize = 9;
const RISK: f64 = 0.05;

/// The numbers that move one column in one combination, the strongest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    pub title: String,
    pub effects: Vec<Effect>,
    /// The share of the variance that no number explains.
    pub chance: f64,
    runs: usize,
}

/// A number's shares of a measure's variance.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub name: String,
    pub alone: f64,
    /// Its share alone, and that of all that it does together with another.
    pub total: f64,
    /// More than 0 if the measure rises with it on the whole.
    pub slope: f64,
}

impl Results {
    /// None unless the experiment is space-filling, and the column has some values that differ.
    pub fn ranking(&self, column: usize, combination: usize) -> Option<Ranking> {
        let numbers =
            Some(self.experiment.filled_numbers()).filter(|numbers| !numbers.is_empty())?;
        let rows = self
            .rows_of(combination)
            .iter()
            .filter_map(|row| Some((self.point_of(row.run), row.value(column)?)));
        let runs = Some(rows.take(MOST_RUNS).collect::<Vec<_>>())
            .filter(|runs| runs.len() >= FEWEST_RUNS && runs.iter().any(|it| it.1 != runs[0].1))?;
        let surface = Surface::fit(&runs, MOST_DEGREE, RISK);
        let variance = (surface.variance_of(|_| true) + surface.noise).max(f64::MIN_POSITIVE);
        let effect = |(index, number): (usize, &sandtable_model::experiment::FreeNumber)| Effect {
            name: number.vary.to_string(),
            alone: surface.variance_of(|inputs| inputs == [index]) / variance,
            total: surface.variance_of(|inputs| inputs.contains(&index)) / variance,
            slope: surface.slope_of(index),
        };
        let mut effects: Vec<Effect> = numbers.iter().enumerate().map(effect).collect();
        effects.sort_by(|a, b| b.total.total_cmp(&a.total));
        let title = match self.combinations().len() {
            1 => format!("What moves {}", self.title_of(column)),
            _ => format!(
                "What moves {}, with {}",
                self.title_of(column),
                self.experiment.label(combination)
            ),
        };
        Some(Ranking { title, effects, chance: surface.noise / variance, runs: runs.len() })
    }

    /// The ranking of each main column in each combination.
    pub fn rankings(&self) -> Vec<Ranking> {
        let of_column = |column| {
            self.combinations().filter_map(move |combination| self.ranking(column, combination))
        };
        self.main_columns().into_iter().flat_map(of_column).collect()
    }

    /// How far through its range each number is in a run.
    pub(crate) fn point_of(&self, run: u32) -> Vec<f64> {
        let values = self.experiment.filled_numbers().iter().zip(self.experiment.values_in(run));
        values.map(|(number, value)| number.share_of(value)).collect()
    }
}

fn percent(share: f64) -> String {
    if share < 0.005 { "under 1%".to_owned() } else { format!("{:.0}%", 100.0 * share) }
}

impl Effect {
    pub fn direction(&self) -> &'static str {
        match self.slope {
            _ if self.alone == 0.0 => "matters only together with others",
            0.0 => "moves it up and down",
            ..0.0 => "lowers it",
            _ => "raises it",
        }
    }
}

impl Ranking {
    pub fn clear_effects(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(|effect| effect.total > 0.0)
    }

    pub fn table(&self) -> Table {
        let header = ["number", "share", "alone", "more of it"].map(str::to_owned).into();
        let row = |it: &Effect| {
            vec![it.name.clone(), percent(it.total), percent(it.alone), it.direction().to_owned()]
        };
        let chance = vec!["chance".to_owned(), percent(self.chance), String::new(), String::new()];
        [header].into_iter().chain(self.clear_effects().map(row)).chain([chance]).collect()
    }

    pub fn remark(&self) -> String {
        let about = format!("Shares of its variance over {}.", counted(self.runs, "run"));
        let idle: Vec<&str> =
            self.effects.iter().filter(|it| it.total == 0.0).map(|it| it.name.as_str()).collect();
        match idle[..] {
            [] => about,
            _ => format!("{about} No effect stands out from chance for: {}.", idle.join(", ")),
        }
    }
}
