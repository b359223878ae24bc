//! Makes the project that one combination of an experiment runs.

use crate::experiment::{Experiment, Vary};
use crate::scenario::Numbers;
use crate::{Globals, Population, Project, Scenario, Spread};

impl Experiment {
    /// The changed project and the path of its scenario. None if that scenario is not there.
    /// A level that cannot be applied changes nothing; the checker reports it.
    pub fn vary(&self, project: &Project, combination: usize) -> Option<(Project, String)> {
        let levels: Vec<(&Vary, &String)> = self
            .factors
            .iter()
            .zip(self.levels_in(combination))
            .filter_map(|(it, level)| Some((&it.vary, it.levels.get(level)?)))
            .collect();
        let (path, scenario) = project.named::<Scenario>(self.scenario_in(combination))?;
        let (mut varied, mut scenario) = (project.clone(), scenario.clone());
        scenario.seconds = self.seconds.unwrap_or(scenario.seconds);
        for (vary, level) in levels {
            vary.apply(level, &mut varied, &mut scenario);
        }
        varied.set(path, scenario);
        Some((varied, path.to_owned()))
    }
}

impl Vary {
    fn apply(&self, level: &str, project: &mut Project, scenario: &mut Scenario) -> Option<()> {
        let agents = scenario.agents.iter_mut();
        match self {
            Self::Scenario => {}
            Self::Value { who, name } => agents.filter(|it| it.answers_to(who)).for_each(|it| {
                it.set.insert(name.clone(), level.to_owned());
            }),
            Self::Population { who } => agents.filter(|it| it.answers_to(who)).for_each(|it| {
                (it.population, it.roster) = (level.to_owned(), String::new());
            }),
            Self::Count { who } => {
                let count = level.parse().ok()?;
                agents
                    .filter(|it| it.answers_to(who) && it.count.is_some())
                    .for_each(|it| it.count = Some(count));
            }
            Self::Constant { name } => {
                let has_it =
                    |it: &(&str, &Globals)| it.1.constants.iter().any(|it| it.name == *name);
                let (path, mut globals) = project
                    .all::<Globals>()
                    .find(has_it)
                    .map(|it| (it.0.to_owned(), it.1.clone()))?;
                level.clone_into(
                    &mut globals.constants.iter_mut().find(|it| it.name == *name)?.value,
                );
                project.set(&path, globals);
            }
            Self::Mean { population, attribute } => {
                let (path, mut population) = project
                    .named::<Population>(population)
                    .map(|it| (it.0.to_owned(), it.1.clone()))?;
                let mean = level.parse().ok()?;
                match population.attributes.iter_mut().find(|it| it.name == *attribute) {
                    Some(spread) => spread.mean = mean,
                    None => population.attributes.push(Spread {
                        name: attribute.clone(),
                        mean,
                        deviation: 0.0,
                    }),
                }
                project.set(&path, population);
            }
            Self::Number { name } => {
                // Of several files, the last counts.
                let last =
                    project.all::<Numbers>().last().map(|it| (it.0.to_owned(), it.1.clone()));
                let (path, mut numbers) = last.unwrap_or_else(|| {
                    (project.free_path(&["assets"], "numbers"), Numbers::default())
                });
                numbers
                    .set
                    .insert(name.clone(), level.parse().ok().filter(|it: &f64| it.is_finite())?);
                project.set(&path, numbers);
            }
        }
        Some(())
    }
}
