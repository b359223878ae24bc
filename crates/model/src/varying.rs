//! Makes the project that one combination of an experiment runs.

use crate::experiment::{Experiment, FreeNumber, Vary};
use crate::scenario::Numbers;
use crate::test::{Maps, Test};
use crate::{Globals, Population, Project, Scenario, Spread};

impl FreeNumber {
    /// The number with `whole` set, if what it varies needs that.
    pub fn within(&self, project: &Project) -> Self {
        let whole = match &self.vary {
            Vary::Count { .. } => true,
            Vary::Constant { name } | Vary::Value { name, .. } => {
                let globals = project.all::<Globals>().map(|(_, globals)| globals);
                let mut declared = globals.flat_map(|it| it.constants.iter().chain(&it.variables));
                declared.any(|it| it.name == *name && it.type_name.trim() == "int")
            }
            _ => false,
        };
        Self { whole: whole || self.whole, ..self.clone() }
    }
}

impl Experiment {
    /// The experiment with each of its numbers [within](FreeNumber::within) the project.
    pub fn within(&self, project: &Project) -> Self {
        Self { numbers: self.numbers.iter().map(|it| it.within(project)).collect(), ..self.clone() }
    }

    /// The changed project and the path of its scenario. None if that scenario is not there.
    /// A level that cannot be applied changes nothing; the checker reports it.
    pub fn vary(
        &self,
        project: &Project,
        combination: usize,
        run: u32,
    ) -> Option<(Project, String)> {
        let levels: Vec<(&Vary, &String)> = self
            .factors
            .iter()
            .zip(self.levels_in(combination))
            .filter_map(|(it, level)| Some((&it.vary, it.levels.get(level)?)))
            .collect();
        let (path, scenario) = project.named::<Scenario>(self.scenario_in(combination))?;
        let (mut varied, mut scenario) = (project.clone(), scenario.clone());
        scenario.seconds = self.seconds.unwrap_or(scenario.seconds);
        for (number, value) in self.numbers.iter().zip(self.within(project).values_in(run)) {
            number.vary.apply(&value.to_string(), &mut varied, &mut scenario);
        }
        for (vary, level) in levels {
            vary.apply(level, &mut varied, &mut scenario);
        }
        if self.test_to_run().is_some() {
            scenario.maps = self.maps;
            scenario.tests = vec![Test { maps: self.maps, ..Test::new("As in the experiment") }];
        }
        varied.set(path, scenario);
        Some((varied, path.to_owned()))
    }

    /// The test of the changed scenario as which a run is recorded. Only a test can say in a file that the map varies.
    pub fn test_to_run(&self) -> Option<usize> {
        (self.maps != Maps::AsDrawn).then_some(0)
    }
}

impl Vary {
    /// Gives a level to what it varies. None if that is not there, or the level does not suit it.
    pub fn apply(&self, level: &str, project: &mut Project, scenario: &mut Scenario) -> Option<()> {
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
            Self::Mean { population, attribute } | Self::Deviation { population, attribute } => {
                let (path, mut population) = project
                    .named::<Population>(population)
                    .map(|it| (it.0.to_owned(), it.1.clone()))?;
                let value = level.parse().ok()?;
                let spread = population.attributes.iter_mut().find(|it| it.name == *attribute);
                match (self, spread) {
                    (Self::Deviation { .. }, spread) => spread?.deviation = value,
                    (_, Some(spread)) => spread.mean = value,
                    (_, None) => population.attributes.push(Spread {
                        name: attribute.clone(),
                        mean: value,
                        deviation: 0.0,
                    }),
                }
                project.set(&path, population);
            }
            Self::Part { population, part } => {
                let (path, mut population) = project
                    .named::<Population>(population)
                    .map(|it| (it.0.to_owned(), it.1.clone()))?;
                population.parts.iter_mut().find(|it| it.population == *part)?.weight =
                    level.parse().ok()?;
                project.set(&path, population);
            }
            Self::Weight { behavior, connector } => {
                let old = project.weight_of(behavior, connector)?.to_owned();
                let (path, mut behavior) =
                    project.behavior(behavior).map(|it| (it.0.to_owned(), it.1.clone()))?;
                // A variant that has given the connector a weight of its own keeps that.
                let connectors = behavior.variants.iter_mut().flat_map(|it| &mut it.connectors);
                connectors
                    .filter(|it| it.id.as_str() == connector && it.weight == old)
                    .for_each(|it| level.clone_into(&mut it.weight));
                project.set(&path, behavior);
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

impl Project {
    /// A connector's weight, in the first variant where it has one.
    pub fn weight_of(&self, behavior: &str, connector: &str) -> Option<&str> {
        let mut all = self.behavior(behavior)?.1.variants.iter().flat_map(|it| &it.connectors);
        Some(&all.find(|it| it.id.as_str() == connector && !it.weight.is_empty())?.weight)
    }
}
