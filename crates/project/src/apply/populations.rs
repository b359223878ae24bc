//! Edits of populations. A population's name is its file's.

use sandtable_model::{Population, Scenario};

use super::{Done, Draft, Outcome};

impl Draft<'_> {
    pub(super) fn new_population(&mut self, name: &str) -> Outcome {
        let path = self.path_for::<Population>("populations", "population", name)?;
        self.set_document(&path, Population::default(), "population")?;
        Ok(Done::named(format!("add the population {name}")))
    }

    pub(super) fn rename_population(&mut self, path: &str, to: &str) -> Outcome {
        let before = self.session.project();
        let is_it = |name: &str| before.named::<Population>(name).is_some_and(|it| it.0 == path);
        for (path, scenario) in
            before.all::<Scenario>().filter(|it| it.1.agents.iter().any(|it| is_it(&it.population)))
        {
            let mut scenario = scenario.clone();
            scenario
                .agents
                .iter_mut()
                .filter(|it| is_it(&it.population))
                .for_each(|it| to.clone_into(&mut it.population));
            self.project.set(path, scenario);
        }
        self.rename_file::<Population>(path, "population", to)
    }
}
