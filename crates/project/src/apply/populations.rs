//! Edits of populations and rosters. The name of each is its file's.

use sandtable_model::{DocumentKind, Population, Roster, Scenario};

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
        self.rename_in_scenarios::<Population>(path, to, |scenario| {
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
        self.rename_in_scenarios::<Roster>(path, to, |scenario| {
            scenario.agents.iter_mut().map(|it| &mut it.roster).collect()
        });
        self.rename_file::<Roster>(path, "roster", to)
    }

    fn rename_in_scenarios<T: DocumentKind>(
        &mut self,
        path: &str,
        to: &str,
        names: fn(&mut Scenario) -> Vec<&mut String>,
    ) {
        let before = self.session.project();
        let is_it = |name: &str| before.named::<T>(name).is_some_and(|it| it.0 == path);
        for (path, old) in before.all::<Scenario>() {
            let mut new = old.clone();
            names(&mut new).into_iter().filter(|it| is_it(it)).for_each(|it| to.clone_into(it));
            if new != *old {
                self.project.set(path, new);
            }
        }
    }
}
