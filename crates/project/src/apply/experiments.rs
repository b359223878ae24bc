//! Edits of experiments. The name of each is its file's.

use sandtable_model::Scenario;
use sandtable_model::experiment::{Experiment, Vary};

use super::{Done, Draft, Outcome};
use crate::Refusal;

impl Draft<'_> {
    pub(super) fn new_experiment(&mut self, name: &str, experiment: Experiment) -> Outcome {
        let path = self.path_for::<Experiment>("assets/experiments", "experiment", name)?;
        self.set_document(&path, experiment, "experiment")?;
        Ok(Done::named(format!("add the experiment {name}")))
    }

    pub(super) fn apply_values(&mut self, path: &str, values: &[(Vary, f64)]) -> Outcome {
        let experiment = self.project.get::<Experiment>(path).cloned();
        for name in experiment.ok_or_else(|| Refusal::gone("experiment"))?.scenarios() {
            let found = self
                .project
                .named::<Scenario>(name)
                .map(|(path, it)| (path.to_owned(), it.clone()));
            let (path, old) = found.ok_or_else(|| Refusal::gone(format!("scenario `{name}`")))?;
            let mut scenario = old.clone();
            for (vary, value) in values {
                vary.apply(&value.to_string(), &mut self.project, &mut scenario)
                    .ok_or_else(|| Refusal::gone(vary.to_string()))?;
            }
            if scenario != old {
                self.project.set(&path, scenario);
            }
        }
        Ok(Done::named("apply the calibrated values"))
    }
}
