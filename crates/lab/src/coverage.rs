//! What of the charts an experiment's runs never used.

use sandtable_model::counted;

use crate::results::Chart;
use crate::{Results, Table, Visits};

impl Results {
    /// A row for each variant of the behaviors that were entered, and one for all the others.
    pub(crate) fn coverage_table(&self) -> Table {
        let mut visits = Visits::default();
        self.traces.iter().for_each(|traces| visits.add(traces));
        let (entered, others): (Vec<&Chart>, Vec<&Chart>) =
            self.charts.iter().partition(|chart| visits.charts.contains_key(&chart.behavior));
        let row = |chart: &Chart| {
            let Some(own) = visits.chart(&chart.behavior, chart.variant) else {
                return vec![chart.title.clone(), "never chosen".to_owned(), String::new()];
            };
            let unused: Vec<&str> = chart
                .connectors
                .iter()
                .filter(|id| !own.uses.contains_key(*id))
                .map(String::as_str)
                .collect();
            let all = chart.connectors.len();
            vec![chart.title.clone(), format!("{} of {all}", all - unused.len()), unused.join(", ")]
        };
        let mut names: Vec<&str> = others.iter().map(|chart| chart.behavior.as_str()).collect();
        names.dedup();
        let last = (!names.is_empty()).then(|| {
            vec![
                counted(names.len(), "other behavior"),
                "never entered".to_owned(),
                names.join(", "),
            ]
        });
        let header = ["chart", "connectors that fired", "never used"].map(str::to_owned).into();
        [header].into_iter().chain(entered.into_iter().map(row)).chain(last).collect()
    }
}
