//! The project's scenario tests, for the command line and the window alike.

use sandtable_compiler::Compiled;
use sandtable_lab::{Batch, Judge, Verdict};
use sandtable_model::test::Test;
use sandtable_model::{Place, Problem, Project, Scenario};

use crate::worlds;

pub mod objectives;
pub mod removals;

/// One test, with its scenario and its position there.
#[derive(Clone, Copy)]
pub struct ListedTest<'a> {
    pub scenario_name: &'a str,
    pub path: &'a str,
    pub scenario: &'a Scenario,
    pub index: usize,
    pub test: &'a Test,
}

/// A verdict, or the errors that keep the test from running.
pub type Outcome = Result<Verdict, Vec<Problem>>;

pub fn all(project: &Project) -> impl Iterator<Item = ListedTest<'_>> {
    project.by_stem::<Scenario>().flat_map(|(scenario_name, path, scenario)| {
        scenario.tests.iter().enumerate().map(move |(index, test)| ListedTest {
            scenario_name,
            path,
            scenario,
            index,
            test,
        })
    })
}

impl ListedTest<'_> {
    pub fn title(&self) -> String {
        format!("{}: {}", self.scenario_name, self.test.name)
    }

    /// Whether its title holds a text, whatever the case.
    pub fn matches(&self, filter: &str) -> bool {
        self.title().to_lowercase().contains(&filter.to_lowercase())
    }

    pub fn place(&self) -> Place {
        Place::file(self.path).item("tests", self.index)
    }

    /// Runs the test. `seeds` are the first and how many. Gives nothing if the batch is cancelled.
    pub fn run(
        &self,
        project: &Project,
        compiled: &Compiled,
        seeds: (u64, u32),
        batch: &Batch,
    ) -> Option<Outcome> {
        let place = self.place();
        let mut errors: Vec<Problem> = compiled
            .problems
            .iter()
            .filter(|it| it.is_error() && it.place.is_within(&place))
            .cloned()
            .collect();
        if self.test.expect.is_empty() {
            errors.push(Problem::error(
                "test",
                place.clone(),
                "this test expects nothing",
                "Add an expectation.",
            ));
        }
        let judge = if errors.is_empty() {
            Judge::new(&compiled.symbols, self.test, &place)
        } else {
            Err(errors)
        };
        let scenario = self.scenario.under(self.test);
        match judge {
            Ok(judge) => judge.run(seeds, batch, |seed| {
                worlds::FACTORY.start_scenario(project, compiled, self.path, &scenario, seed)
            }),
            Err(problems) => Some(Err(problems)),
        }
    }

    /// Whether it fails in an edited project. Gives nothing if the batch is cancelled.
    fn fails_in(&self, project: &Project, compiled: &Compiled, batch: &Batch) -> Option<bool> {
        let Ok(judge) = Judge::new(&compiled.symbols, self.test, &self.place()) else {
            return Some(true);
        };
        let scenario = self.scenario.under(self.test);
        judge.fails(batch, |seed| {
            worlds::FACTORY.start_scenario(project, compiled, self.path, &scenario, seed)
        })
    }
}

/// The name and the path of each experiment that runs as a test, and whose name holds a text.
pub fn experiments<'a>(project: &'a Project, filter: &str) -> Vec<(&'a str, &'a str)> {
    let all = project.by_stem::<sandtable_model::experiment::Experiment>();
    let chosen = all.filter(|(name, _, it)| {
        it.is_a_test && name.to_lowercase().contains(&filter.to_lowercase())
    });
    chosen.map(|(name, path, _)| (name, path)).collect()
}
