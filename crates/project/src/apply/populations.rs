//! Edits of populations and rosters. The name of each is its file's.

use sandtable_model::experiment::Experiment;
use sandtable_model::{Population, Roster, Scenario};

use super::{Done, Draft, Outcome};

impl Draft<'_> {
    pub(super) fn new_population(&mut self, name: &str) -> Outcome {
        let path = self.path_for::<Population>("populations", "population", name)?;
        self.set_document(&path, Population::default(), "population")?;
        Ok(Done::named(format!("add the population {name}")))
    }

    pub(super) fn new_roster(&mut self, name: &str, roster: Roster) -> Outcome {
        let path = self.path_for::<Roster>("populations", "roster", name)?;
        self.set_document(&path, roster, "roster")?;
        Ok(Done::named(format!("add the roster {name}")))
    }

    pub(super) fn rename_population(&mut self, path: &str, to: &str) -> Outcome {
        self.rename_in::<Population, _>(path, to, Experiment::population_names_mut);
        self.rename_in::<Population, Population>(path, to, |mixture| {
            mixture.parts.iter_mut().map(|part| &mut part.population).collect()
        });
        self.rename_in::<Population, Scenario>(path, to, |scenario| {
            let changes = scenario
                .tests
                .iter_mut()
                .flat_map(|it| &mut it.changes)
                .map(|it| &mut it.population);
            scenario.agents.iter_mut().map(|it| &mut it.population).chain(changes).collect()
        });
        self.rename_file::<Population>(path, "population", to)
    }

    pub(super) fn rename_roster(&mut self, path: &str, to: &str) -> Outcome {
        self.rename_in::<Roster, Scenario>(path, to, |scenario| {
            scenario.agents.iter_mut().map(|it| &mut it.roster).collect()
        });
        self.rename_file::<Roster>(path, "roster", to)
    }
}
