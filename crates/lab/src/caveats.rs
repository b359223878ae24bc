//! The problems that can make a run differ from what its files ask for.

use std::collections::BTreeSet;

use sandtable_compiler::Compiled;
use sandtable_model::experiment::{Experiment, Vary};
use sandtable_model::test::Test;
use sandtable_model::{
    Document, DocumentKind, Map, Place, Population, Problem, Project, Roster, Scenario,
};

/// The parts of a project that a command uses.
pub struct Inputs<'a> {
    project: &'a Project,
    /// Whether it uses the settings, the behaviors and all that those rest on.
    has_behaviors: bool,
    has_numbers: bool,
    /// The paths of the maps, scenarios, experiments, populations and rosters that it uses.
    used: BTreeSet<&'a str>,
    /// The paths of the files that have the name of one of those, and are passed over.
    shadowed: BTreeSet<&'a str>,
    tests: Vec<Place>,
}

impl<'a> Inputs<'a> {
    pub fn none(project: &'a Project) -> Self {
        let (used, shadowed) = Default::default();
        Self {
            project,
            has_behaviors: false,
            has_numbers: false,
            used,
            shadowed,
            tests: Vec::new(),
        }
    }

    pub fn behaviors(project: &'a Project) -> Self {
        Self { has_behaviors: true, ..Self::none(project) }
    }

    /// The behaviors, and the populations and rosters, which a game may draw on.
    pub fn library(project: &'a Project) -> Self {
        let mut inputs = Self::behaviors(project);
        inputs.used.extend(project.all::<Population>().map(|(path, _)| path));
        inputs.used.extend(project.all::<Roster>().map(|(path, _)| path));
        inputs
    }

    pub fn with_population(mut self, name: &str) -> Self {
        self.add_population(name);
        self
    }

    pub fn with_map(mut self, name: &str) -> Self {
        self.add::<Map>(name);
        Self { has_numbers: true, ..self }
    }

    pub fn with_scenario(mut self, name: &str) -> Self {
        let Some(scenario) = self.add::<Scenario>(name) else { return self };
        for agent in &scenario.agents {
            self.add_population(&agent.population);
            self.add::<Roster>(&agent.roster);
        }
        self.with_map(&scenario.map)
    }

    /// Adds what a test uses, but not its scenario.
    pub fn with_test(mut self, test: &Test, place: Place) -> Self {
        self.tests.push(place);
        test.changes.iter().fold(self, |inputs, change| inputs.with_population(&change.population))
    }

    pub fn with_experiment(mut self, name: &str) -> Self {
        let Some(experiment) = self.add::<Experiment>(name) else { return self };
        for factor in
            experiment.factors.iter().filter(|it| matches!(it.vary, Vary::Population { .. }))
        {
            factor.levels.iter().for_each(|level| self.add_population(level));
        }
        experiment.scenarios().iter().fold(self, |inputs, name| inputs.with_scenario(name))
    }

    fn add_population(&mut self, name: &str) {
        for part in self.add::<Population>(name).into_iter().flat_map(|it| &it.parts) {
            self.add::<Population>(&part.population);
        }
    }

    fn add<T: DocumentKind + 'a>(&mut self, name: &str) -> Option<&'a T> {
        let (path, document) = self.project.named::<T>(name)?;
        if self.used.insert(path) {
            let namesakes = self.project.by_stem::<T>().filter(|it| it.0 == name && it.1 != path);
            self.shadowed.extend(namesakes.map(|(_, path, _)| path));
        }
        Some(document)
    }

    /// The problems that bear on these inputs. Those within charts come last, as a run that reaches one tells of it.
    pub fn caveats<'c>(&self, compiled: &'c Compiled) -> Vec<&'c Problem> {
        let mut caveats: Vec<_> =
            compiled.problems.iter().filter(|it| self.is_affected_by(it)).collect();
        caveats.sort_by_key(|it| it.place.index_in("variants").is_some());
        caveats
    }

    /// Whether a change of the file at this path can change the result. Any behavior counts.
    pub fn includes(&self, path: &str) -> bool {
        match self.project.file(path).and_then(|file| file.document()) {
            // A file that cannot be read may be of any kind.
            None => true,
            Some(
                Document::Map(_)
                | Document::Scenario(_)
                | Document::Experiment(_)
                | Document::Population(_)
                | Document::Roster(_),
            ) => self.used.contains(path),
            Some(Document::Numbers(_)) => self.has_numbers,
            Some(_) => self.has_behaviors,
        }
    }

    fn is_affected_by(&self, problem: &Problem) -> bool {
        let Problem { place, rule, .. } = problem;
        let path = place.file.as_str();
        match self.project.file(path).and_then(|file| file.document()) {
            _ if self.shadowed.contains(path) => {
                *rule == "duplicate-name" && place.pointer.is_empty()
            }
            Some(Document::Scenario(_)) if place.index_in("tests").is_some() => {
                self.tests.iter().any(|test| place.is_within(test))
            }
            _ => self.includes(path) && !problem.is_advice,
        }
    }
}
