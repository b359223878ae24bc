//! Makes more runs until each interval is as tight as its measure asks.

use sandtable_model::experiment::Experiment;

use super::Results;
use crate::rounded;
use crate::statistics::more_runs;

impl Results {
    /// For each measure that has a margin: its position, that margin, and how far its widest interval reaches to either side.
    fn margins(&self) -> impl Iterator<Item = (usize, f64, f64)> {
        self.experiment.measures.iter().enumerate().filter_map(|(index, measure)| {
            let margin = measure.margin?;
            let cells = self
                .columns_of(index)
                .into_iter()
                .flat_map(|column| self.combinations().map(move |it| (column, it)));
            let reaches = cells.filter_map(|(column, combination)| {
                Some(self.estimate(column, combination)?.margin())
            });
            Some((index, margin, reaches.fold(0.0, f64::max)))
        })
    }

    /// Plans more runs if all are made and an interval is still too wide. Says whether it has.
    pub fn plan_more(&mut self) -> bool {
        let runs = self.experiment.runs;
        let excess = self.margins().map(|(_, asked, reached)| reached / asked).fold(0.0, f64::max);
        let storable = (sandtable_model::limits::FILE_BYTES
            / (self.planned_bytes() / runs as usize).max(1))
        .try_into();
        let wanted = more_runs(runs, excess)
            .min(Experiment::MOST_RUNS_FOR_A_MARGIN)
            .min(storable.unwrap_or(u32::MAX));
        let needs_more = self.is_complete() && wanted > runs;
        if needs_more {
            self.ask_for(wanted);
        }
        needs_more
    }

    /// A sentence for each measure whose interval is wider than it asks.
    pub fn unmet_margins(&self) -> Vec<String> {
        let unmet = self.margins().filter(|(_, asked, reached)| reached > asked);
        let sentence = |(measure, asked, reached): (usize, f64, f64)| {
            format!(
                "The interval of {} is still ± {}, and not ± {asked}.",
                self.experiment.measures[measure].name,
                rounded(reached)
            )
        };
        unmet.map(sentence).collect()
    }
}
