//! An experiment: a scenario, what to vary in it, and what to measure. It is named by its file's stem.

mod numbers;
mod target;

use serde::{Deserialize, Serialize};

use crate::expression::{Token, TokenKind, tokens};
use crate::is_default;
use crate::test::Maps;
pub use numbers::FreeNumber;
pub use target::{Aim, Target};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Experiment {
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    pub scenario: String,
    /// How many runs each combination of the factors' levels gets.
    pub runs: u32,
    /// How long a run lasts, in place of the scenario's own length.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub maps: Maps,
    /// Whether it runs with the project's tests, and fails if it misses a target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_a_test: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub factors: Vec<Factor>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub measures: Vec<Measure>,
    /// The numbers that a calibration may move.
    #[serde(default, skip_serializing_if = "is_default")]
    pub numbers: Vec<FreeNumber>,
    /// Whether each run has values of its own for those numbers, which together fill their ranges evenly.
    #[serde(default, skip_serializing_if = "is_default")]
    pub space_filling: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Factor {
    pub name: String,
    pub vary: Vary,
    pub levels: Vec<String>,
    /// What tables and plots call each level. One that has no label is called as it is written.
    #[serde(default, skip_serializing_if = "is_default")]
    pub labels: Vec<String>,
}

/// `who` names an agent, a group, a team or a side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Vary {
    /// A constant of the project. The levels are expressions.
    Constant {
        name: String,
    },
    /// The first value of an attribute, a global or a descriptor, such as the set of cases.
    Value {
        who: String,
        name: String,
    },
    Mean {
        population: String,
        attribute: String,
    },
    Deviation {
        population: String,
        attribute: String,
    },
    /// The weight of one part of a mixed population.
    Part {
        population: String,
        part: String,
    },
    /// The weight of a way out of a choice.
    Weight {
        behavior: String,
        connector: String,
    },
    Population {
        who: String,
    },
    /// The size of each group among `who`.
    Count {
        who: String,
    },
    /// One of the world's numbers.
    Number {
        name: String,
    },
    Scenario,
}

/// A value that is taken of each of `who`, and gives a number for the whole run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measure {
    pub name: String,
    pub who: String,
    /// An expression that gives a number, or true for 1 and false for 0. `FirstOf` has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub take: MeasureTiming,
    #[serde(default, skip_serializing_if = "is_default")]
    pub across: Across,
    /// More runs are made until its interval reaches no further than this to either side.
    #[serde(default, skip_serializing_if = "is_default")]
    pub margin: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub targets: Vec<Target>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum MeasureTiming {
    #[default]
    AtTheEnd,
    /// When this condition first holds.
    When(String),
    /// Every so many seconds.
    Every(f64),
    /// Which of some conditions holds first. It counts the agents for each, and for none of them.
    FirstOf { outcomes: Vec<Outcome>, otherwise: String },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    pub name: String,
    #[serde(rename = "if")]
    pub condition: String,
}

choices! {
    Across: Sum, Mean, Least, Most;
}

impl Factor {
    /// Whether its levels are expressions, and not names or plain numbers.
    fn has_expressions(&self) -> bool {
        matches!(self.vary, Vary::Constant { .. } | Vary::Value { .. })
    }

    /// A level as results show it: a text has no quotes, unless it would then read as another level does.
    pub fn level_name(&self, index: usize) -> String {
        if let Some(label) = self.labels.get(index).filter(|label| !label.trim().is_empty()) {
            return label.clone();
        }
        let unquoted = |level: &String| match &tokens(level)[..] {
            [Token { kind: TokenKind::Text(text), .. }] => text.clone(),
            _ => level.clone(),
        };
        let Some(level) = self.levels.get(index) else { return String::new() };
        let name = unquoted(level);
        let is_taken = || self.levels.iter().any(|other| other != level && *other == name);
        if self.has_expressions() && name != *level && !is_taken() { name } else { level.clone() }
    }

    /// The position of the level that is written or shown so.
    pub fn level_called(&self, name: &str) -> Option<usize> {
        let is_shown_so = |index: &usize| self.level_name(*index) == name;
        let written = self.levels.iter().position(|level| level == name);
        written.or_else(|| (0..self.levels.len()).find(is_shown_so))
    }

    /// Replaces the levels. Each that stays keeps its label, wherever it moves to.
    pub fn set_levels(&mut self, levels: Vec<String>) {
        let label =
            |level| self.labels.get(self.levels.iter().position(|old| old == level)?).cloned();
        self.labels = levels.iter().map(|level| label(level).unwrap_or_default()).collect();
        while self.labels.pop_if(|last| last.is_empty()).is_some() {}
        self.levels = levels;
    }

    /// The levels in a line that has semicolons between them. One within an expression's text is part of that.
    pub fn levels_from(&self, line: &str) -> Vec<String> {
        let mut texts = tokens(line);
        texts.retain(|token| self.has_expressions() && matches!(token.kind, TokenKind::Text(_)));
        let semicolons = line.match_indices(';').map(|(at, _)| at);
        let ends = semicolons.filter(|at| texts.iter().all(|text| !text.span.contains(at)));
        let (mut levels, mut start) = (Vec::new(), 0);
        for end in ends.chain([line.len()]) {
            levels.push(line[start..end].trim().to_owned());
            start = end + 1;
        }
        levels.retain(|level| !level.is_empty());
        levels
    }
}

impl Experiment {
    pub const MOST_RUNS: u32 = 1_000_000;
    /// A margin makes no more runs of a combination than this.
    pub const MOST_RUNS_FOR_A_MARGIN: u32 = 10_000;
    pub const MOST_NUMBERS: usize = sobol_burley::NUM_DIMENSIONS as usize;
    pub const MOST_COMBINATIONS: usize = 256;
    /// The most samples of one measure over time.
    pub const MOST_SAMPLES: f64 = 1_000.0;

    pub fn combinations(&self) -> usize {
        self.factors.iter().fold(1, |count, it| count.saturating_mul(it.levels.len()))
    }

    /// Which level each factor has in a combination. The last factor changes fastest.
    pub fn levels_in(&self, mut combination: usize) -> Vec<usize> {
        let mut levels = vec![0; self.factors.len()];
        for (level, factor) in levels.iter_mut().zip(&self.factors).rev() {
            let count = factor.levels.len().max(1);
            (*level, combination) = (combination % count, combination / count);
        }
        levels
    }

    /// Its combination with the levels that one had before an edit, if it still has them.
    pub fn combination_like(&self, earlier: &Self, combination: usize) -> Option<usize> {
        let wanted: Vec<_> = earlier.factors.iter().zip(earlier.levels_in(combination)).collect();
        let with_level = |found: usize, factor: &Factor| {
            let (was, level) = wanted.iter().find(|it| it.0.vary == factor.vary)?;
            let own = factor.levels.iter().position(|it| Some(it) == was.levels.get(*level))?;
            found.checked_mul(factor.levels.len())?.checked_add(own)
        };
        let is_alike = self.factors.len() == wanted.len() && self.scenario == earlier.scenario;
        match self.factors == earlier.factors {
            true => Some(combination),
            false => self.factors.iter().try_fold(0, with_level),
        }
        .filter(|_| is_alike)
    }

    /// A combination's levels in words. A level that is a number has its factor's name before it.
    pub fn label(&self, combination: usize) -> String {
        self.label_without(combination, None)
    }

    pub fn label_without(&self, combination: usize, left_out: Option<usize>) -> String {
        let levels = self.factors.iter().zip(self.levels_in(combination)).enumerate();
        let word = |(factor, level): (&Factor, usize)| {
            let name = factor.level_name(level);
            let is_a_word =
                name.starts_with(char::is_alphabetic) && !["true", "false"].contains(&&*name);
            let is_a_label = factor.labels.get(level) == Some(&name);
            if is_a_word || is_a_label { name } else { format!("{} {name}", factor.name) }
        };
        let words: Vec<String> =
            levels.filter(|it| Some(it.0) != left_out).map(|it| word(it.1)).collect();
        if words.is_empty() { "all runs".to_owned() } else { words.join(", ") }
    }

    /// The names of the scenarios that it runs.
    pub fn scenarios(&self) -> &[String] {
        let varied = self.factors.iter().rfind(|it| it.vary == Vary::Scenario);
        varied.map_or(std::slice::from_ref(&self.scenario), |it| &it.levels)
    }

    pub fn scenario_in(&self, combination: usize) -> &str {
        let varied = self
            .factors
            .iter()
            .zip(self.levels_in(combination))
            .rfind(|it| it.0.vary == Vary::Scenario);
        varied.and_then(|(factor, level)| factor.levels.get(level)).unwrap_or(&self.scenario)
    }

    pub fn scenario_names_mut(&mut self) -> Vec<&mut String> {
        let levels = self
            .factors
            .iter_mut()
            .filter(|it| it.vary == Vary::Scenario)
            .flat_map(|it| &mut it.levels);
        levels.chain([&mut self.scenario]).collect()
    }

    pub fn population_names_mut(&mut self) -> Vec<&mut String> {
        fn of_vary(vary: &mut Vary) -> Vec<&mut String> {
            match vary {
                Vary::Mean { population, .. } | Vary::Deviation { population, .. } => {
                    vec![population]
                }
                Vary::Part { population, part } => vec![population, part],
                _ => Vec::new(),
            }
        }
        fn of_factor(factor: &mut Factor) -> Vec<&mut String> {
            match &mut factor.vary {
                Vary::Population { .. } => factor.levels.iter_mut().collect(),
                vary => of_vary(vary),
            }
        }
        let of_numbers = self.numbers.iter_mut().flat_map(|number| of_vary(&mut number.vary));
        self.factors.iter_mut().flat_map(of_factor).chain(of_numbers).collect()
    }

    /// Every target, with the position of its measure.
    pub fn targets(&self) -> impl Iterator<Item = (usize, &Target)> {
        let measures = self.measures.iter().enumerate();
        measures.flat_map(|(index, measure)| measure.targets.iter().map(move |it| (index, it)))
    }

    /// Renames a factor, also in the targets that name it.
    pub fn rename_factor(&mut self, index: usize, to: String) {
        let old = std::mem::replace(&mut self.factors[index].name, to.clone());
        for target in self.measures.iter_mut().flat_map(|measure| &mut measure.targets) {
            target.at.remove(&old).map(|level| target.at.insert(to.clone(), level));
        }
    }

    /// The experiment without what has no bearing on any one run.
    pub fn as_it_runs(&self) -> Self {
        let bare =
            |measure: &Measure| Measure { margin: None, targets: Vec::new(), ..measure.clone() };
        Self {
            help: String::new(),
            runs: 0,
            is_a_test: false,
            measures: self.measures.iter().map(bare).collect(),
            numbers: self.filled_numbers().to_vec(),
            ..self.clone()
        }
    }

    pub(crate) fn needs_format_2(&self) -> bool {
        let is_new = |factor: &Factor| {
            !factor.labels.is_empty()
                || matches!(
                    factor.vary,
                    Vary::Deviation { .. } | Vary::Part { .. } | Vary::Weight { .. }
                )
        };
        self.factors.iter().any(is_new)
            || self.measures.iter().any(|it| it.margin.is_some() || !it.targets.is_empty())
            || self.maps != Maps::AsDrawn
            || self.is_a_test
            || self.space_filling
            || !self.numbers.is_empty()
    }
}

impl Measure {
    /// What it is, in a sentence.
    pub fn definition(&self) -> String {
        let Self { who, value, .. } = self;
        let across = match self.across {
            Across::Sum => "The sum",
            Across::Mean => "The mean",
            Across::Least => "The least",
            Across::Most => "The greatest",
        };
        match &self.take {
            MeasureTiming::AtTheEnd => format!("{across} over {who} of {value}, at the end."),
            MeasureTiming::When(condition) => {
                format!("{across} over {who} of {value}, when {condition} first holds.")
            }
            MeasureTiming::Every(seconds) => {
                format!("{across} over {who} of {value}, every {seconds} s.")
            }
            MeasureTiming::FirstOf { outcomes, otherwise } => {
                let outcomes: Vec<String> =
                    outcomes.iter().map(|it| format!("{} if {}", it.name, it.condition)).collect();
                let amount = match self.across {
                    Across::Sum => "How many",
                    Across::Mean => "What share",
                    Across::Least => "Whether all",
                    Across::Most => "Whether any",
                };
                format!(
                    "{amount} of {who} first did each of these: {}; otherwise {otherwise}.",
                    outcomes.join("; ")
                )
            }
        }
    }
}
