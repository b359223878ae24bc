//! Results as rows of text: for CSV, the terminal and the report.

use sandtable_model::{counted, csv_of};

use crate::results::{Row, Slice};
use crate::{Estimate, Finding, Results, Status};

/// Rows of cells, of which the first is the header.
pub type Table = Vec<Vec<String>>;

fn number(value: Option<f64>) -> String {
    value.map(|it| it.to_string()).unwrap_or_default()
}

impl Results {
    fn header(&self, more: &[&str]) -> Vec<String> {
        let factors = self.experiment.factors.iter().map(|it| it.name.clone());
        let numbers = self.experiment.filled_numbers().iter().map(|it| it.vary.to_string());
        let others = ["run", "seed", "status"].iter().chain(more).map(|it| (*it).to_owned());
        factors.chain(numbers).chain(others).collect()
    }

    fn keys(&self, row: &Row) -> Vec<String> {
        let levels = self.experiment.factors.iter().zip(self.experiment.levels_in(row.combination));
        let own = [
            (row.run + 1).to_string(),
            self.seed_of(row).to_string(),
            row.status.word().to_owned(),
        ];
        let values = self.experiment.values_in(row.run).into_iter().map(|value| value.to_string());
        levels.map(|(factor, level)| factor.level_name(level)).chain(values).chain(own).collect()
    }

    pub fn runs_csv(&self) -> String {
        csv_of(self.runs().into_iter())
    }

    /// A row for each run.
    pub fn runs(&self) -> Table {
        let columns = || 0..self.columns.len();
        let header = [
            self.header(&["seconds"]),
            columns().map(|it| self.title_of(it)).collect(),
            vec!["state_hash".into(), "error".into()],
        ];
        let rows = self.rows.iter().map(|row| {
            let values = [Some(row.seconds)]
                .into_iter()
                .chain(columns().map(|it| row.value(it)))
                .map(number);
            [
                self.keys(row),
                values.collect(),
                vec![format!("#{}", row.state_hash), row.status.reason().to_owned()],
            ]
            .concat()
        });
        [header.concat()].into_iter().chain(rows).collect()
    }

    /// A row for each value of each run.
    pub fn values_csv(&self) -> String {
        let of_row = |row| {
            self.columns.iter().enumerate().map(move |(index, column)| {
                let (outcome, time) = match &column.slice {
                    Slice::Whole => (String::new(), None),
                    Slice::At(seconds) => (String::new(), Some(*seconds)),
                    Slice::Outcome(name) => (name.clone(), None),
                };
                let name = self.experiment.measures[column.measure].name.clone();
                [self.keys(row), vec![name, outcome, number(time), number(Row::value(row, index))]]
                    .concat()
            })
        };
        csv_of(
            [self.header(&["measure", "outcome", "time_s", "value"])]
                .into_iter()
                .chain(self.rows.iter().flat_map(of_row)),
        )
    }

    /// A row for each combination, with the mean and its interval in each of some columns.
    pub fn summary(&self, columns: &[usize]) -> Table {
        let title = |it: &usize| match &self.columns[*it].slice {
            Slice::Outcome(name) if columns.len() > 1 => name.clone(),
            _ => self.title_of(*it),
        };
        let header = [String::new(), "runs".to_owned()]
            .into_iter()
            .chain(columns.iter().map(title))
            .collect();
        let row = |combination| {
            let estimates: Vec<_> =
                columns.iter().map(|it| self.estimate(*it, combination)).collect();
            let runs = estimates.iter().flatten().map(|it| it.runs).max().unwrap_or(0);
            let cell = |(column, estimate): (&usize, &Option<Estimate>)| {
                let Some(estimate) = estimate else { return "no value".to_owned() };
                let rows = self
                    .rows
                    .iter()
                    .filter(|row| row.combination == combination && row.status == Status::Done);
                match rows.filter(|row| row.value(*column).is_none()).count() {
                    0 => estimate.to_string(),
                    count => {
                        format!("{estimate}, leaving out {} with no value", counted(count, "run"))
                    }
                }
            };
            let cells = columns.iter().zip(&estimates).map(cell);
            [self.experiment.label(combination), runs.to_string()]
                .into_iter()
                .chain(cells)
                .collect()
        };
        [header].into_iter().chain(self.combinations().map(row)).collect()
    }

    /// The summary of one measure. Of one over time, it has the last value.
    pub fn summary_of(&self, measure: usize) -> Table {
        let mut columns = self.main_columns();
        columns.retain(|it| self.columns[*it].measure == measure);
        self.summary(&columns)
    }

    /// A row for each of some columns: both means, and the second less the first on the same seeds.
    pub fn comparison(&self, columns: &[usize], pair: [usize; 2]) -> Table {
        let header = [
            String::new(),
            self.experiment.label(pair[0]),
            self.experiment.label(pair[1]),
            "difference".to_owned(),
            String::new(),
        ];
        let row = |column: &usize| {
            let [first, second] = pair.map(|it| {
                self.estimate(*column, it).map(|it| crate::rounded(it.mean)).unwrap_or_default()
            });
            let difference = self.difference(*column, pair);
            let finding = difference.map_or(Finding::TooFewRuns, |it| it.finding);
            vec![
                self.title_of(*column),
                first,
                second,
                difference.map(|it| it.estimate.to_string()).unwrap_or_default(),
                finding.words().to_owned(),
            ]
        };
        [header.into()].into_iter().chain(columns.iter().map(row)).collect()
    }
}
