//! The scores of many recordings, in one table.

use std::path::{Path, PathBuf};

use sandtable_debugger::Scorecard;
use sandtable_lab::Batch;
use sandtable_model::paths::Shown;
use sandtable_model::{paths, trimmed};

use super::{played, signed};
use crate::recordings;

/// How many rules are named as setting the best run apart from the worst.
const MOST_DIFFERENCES: usize = 5;

pub struct Class {
    /// The best first. Those that were cut short had less time to lose points, so they follow, and then those that nobody played.
    pub runs: Vec<ClassRun>,
    /// Why each of the other files could not be scored.
    pub refusals: Vec<String>,
}

pub struct ClassRun {
    pub path: PathBuf,
    pub scenario: String,
    pub card: Scorecard,
}

impl ClassRun {
    /// A recording is known by its file's name.
    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Only runs that are alike in these compare fairly.
    fn irregularities(&self) -> [bool; 2] {
        [!self.card.was_played, self.card.is_cut_short]
    }

    pub fn points_for(&self, rule: &str) -> Option<f64> {
        let own = self.card.scoring.rules.iter().enumerate().filter(|(_, it)| it.name == rule);
        own.map(|(index, _)| self.card.of_rule(index).1).reduce(|a, b| a + b)
    }
}

/// The recordings in a folder, or the file itself.
pub fn recordings_at(path: &Path) -> Result<Vec<PathBuf>, String> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = std::fs::read_dir(path)
        .map_err(|error| format!("{} cannot be read: {error}.", path.shown()))?;
    let mut all: Vec<PathBuf> = entries
        .flatten()
        .map(|it| it.path())
        .filter(|it| recordings::is_named_as_one(it))
        .collect();
    all.sort();
    match all.is_empty() {
        true => Err(format!(
            "{} has no recordings. Put the trainees' .sandrun files in it.",
            path.shown()
        )),
        false => Ok(all),
    }
}

impl Class {
    pub fn of(files: &[PathBuf]) -> Self {
        let score = |nth: u64| {
            let path = files[nth as usize].clone();
            let debugger = played(&path)?;
            let card = debugger
                .score()
                .map_err(|reason| format!("{} cannot be scored, as {reason}", path.shown()))?;
            Ok(ClassRun {
                path,
                scenario: paths::stem(&debugger.setup().scenario).to_owned(),
                card,
            })
        };
        let (mut runs, mut refusals) = (Vec::new(), Vec::new());
        for scored in Batch::new(None).map(files.len() as u64, score).unwrap_or_default() {
            scored.map_or_else(|refusal| refusals.push(refusal), |run| runs.push(run));
        }
        runs.sort_by(|a, b| b.card.score().total_cmp(&a.card.score()));
        runs.sort_by_key(ClassRun::irregularities);
        Self { runs, refusals }
    }

    fn rules(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for rule in self.runs.iter().flat_map(|run| &run.card.scoring.rules) {
            names.extend((!names.contains(&rule.name.as_str())).then_some(rule.name.as_str()));
        }
        names
    }

    /// The heads, and then a row for each run.
    pub fn table(&self) -> Vec<Vec<String>> {
        let rules = self.rules();
        let heads = ["Recording", "Score", "Seconds"]
            .into_iter()
            .chain(rules.iter().copied())
            .chain(["Notes"]);
        let row = |run: &ClassRun| {
            let (first, card) = (&self.runs[0], &run.card);
            let notes = [
                (run.scenario != first.scenario).then(|| format!("It is of {}.", run.scenario)),
                (run.scenario == first.scenario && card.scoring != first.card.scoring)
                    .then(|| "It has other rules.".to_owned()),
            ];
            let points =
                rules.iter().map(|rule| run.points_for(rule).map(signed).unwrap_or_default());
            let notes = card
                .remarks()
                .map(str::to_owned)
                .chain(notes.into_iter().flatten())
                .collect::<Vec<_>>()
                .join(" ");
            [run.name(), trimmed(card.score(), 1), trimmed(card.seconds, 1)]
                .into_iter()
                .chain(points)
                .chain([notes])
                .collect()
        };
        std::iter::once(heads.map(str::to_owned).collect())
            .chain(self.runs.iter().map(row))
            .collect()
    }

    /// What sets the best run apart from the worst, in a sentence.
    pub fn difference(&self) -> Option<String> {
        let whole =
            self.runs.partition_point(|run| run.irregularities() == self.runs[0].irregularities());
        let alike =
            self.runs.partition_point(|run| run.card.was_played == self.runs[0].card.was_played);
        let mut compared: Vec<&ClassRun> =
            self.runs[..if whole > 1 { whole } else { alike }].iter().collect();
        compared.sort_by(|a, b| b.card.score().total_cmp(&a.card.score()));
        let [best, .., worst] = compared[..] else { return None };
        let gap = |rule: &str| {
            best.points_for(rule).unwrap_or(0.0) - worst.points_for(rule).unwrap_or(0.0)
        };
        let mut rules: Vec<&str> =
            self.rules().into_iter().filter(|rule| signed(gap(rule)) != "0").collect();
        rules.sort_by(|a, b| gap(b).abs().total_cmp(&gap(a).abs()));
        let parts: Vec<String> = rules
            .iter()
            .take(MOST_DIFFERENCES)
            .map(|rule| format!("{} for “{rule}”", signed(gap(rule))))
            .collect();
        let lead = trimmed(best.card.score() - worst.card.score(), 1);
        (!parts.is_empty()).then(|| {
            format!("{} has {lead} more than {}: {}.", best.name(), worst.name(), parts.join(", "))
        })
    }
}
