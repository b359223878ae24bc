//! Edits of experiments. The name of each is its file's.

use sandtable_model::experiment::Experiment;

use super::{Done, Draft, Outcome};

impl Draft<'_> {
    pub(super) fn new_experiment(&mut self, name: &str, experiment: Experiment) -> Outcome {
        let path = self.path_for::<Experiment>("assets/experiments", "experiment", name)?;
        self.set_document(&path, experiment, "experiment")?;
        Ok(Done::named(format!("add the experiment {name}")))
    }
}
