//! What the author has chosen to run.

use std::sync::Arc;

use sandtable_compiler::Compiled;
use sandtable_debugger::{Debugger, Setup};
use sandtable_model::experiment::Experiment;
use sandtable_model::{Project, Scenario};
use sandtable_project::Session;

use crate::worlds;

#[derive(Clone, Debug)]
pub struct Choice {
    /// The scenario's path.
    pub scenario: Option<String>,
    /// Which of the scenario's tests it runs as.
    pub test: Option<usize>,
    pub trial: Option<Trial>,
    /// The text of a game's trace, which then runs in the scenario's place.
    pub trace: Option<Arc<str>>,
    pub seed: u64,
}

/// One combination of an experiment's levels.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The experiment's path.
    pub experiment: String,
    pub combination: usize,
    /// Which of its runs, for the values of a space-filling design.
    pub run: u32,
}

impl Default for Choice {
    fn default() -> Self {
        Self::seeded(1)
    }
}

impl Choice {
    /// The project's first scenario.
    pub fn seeded(seed: u64) -> Self {
        Self { scenario: None, test: None, trial: None, trace: None, seed }
    }

    /// The choice that gives a run again. A trace has a seed of its own, and leaves this one's.
    pub(super) fn like(&self, setup: &Setup) -> Self {
        let Setup { scenario, test, seed, trace, .. } = setup.clone();
        match trace {
            Some(_) => Self { trace, ..Self::seeded(self.seed) },
            None => Self { scenario: Some(scenario), test, ..Self::seeded(seed) },
        }
    }

    /// The project with the trial's levels. A trial ends when its combination is no longer there.
    pub(super) fn project(&mut self, session: &Session) -> (Project, Arc<Compiled>) {
        let varied = self.trial.as_ref().and_then(|Trial { experiment, combination, run }| {
            let experiment = session.project().get::<Experiment>(experiment);
            let experiment = experiment.filter(|it| *combination < it.combinations())?;
            self.test = experiment.test_to_run();
            experiment.vary(session.project(), *combination, *run)
        });
        let Some((project, scenario)) = varied else {
            self.trial = None;
            return (session.project().clone(), session.compiled().clone());
        };
        self.scenario = Some(scenario);
        let compiled = Arc::new(worlds::compile(&project));
        (project, compiled)
    }

    /// Starts the run, or says why it cannot. A scenario that is gone gives way to the project's first.
    pub fn start(&mut self, session: &Session) -> Result<Debugger, String> {
        let (project, compiled) = self.project(session);
        let start = |setup| Debugger::start(worlds::FACTORY, &project, compiled, setup);
        if self.trace.is_some() {
            return start(Setup { trace: self.trace.clone(), ..Setup::default() })
                .map_err(|problems| format!("The trace cannot be played: {}", problems[0].cause));
        }
        let chosen =
            project.all::<Scenario>().find(|(path, _)| Some(*path) == self.scenario.as_deref());
        self.test = self.test.filter(|index| chosen.is_some_and(|(_, it)| *index < it.tests.len()));
        let first = || project.named::<Scenario>(&project.manifest()?.first_scenario);
        let chosen = chosen.or_else(first).or_else(|| project.all::<Scenario>().next());
        self.scenario = chosen.map(|(path, _)| path.to_owned());
        let advice = "To run a behavior here, add a scenario with the + in the library.";
        let scenario = self.scenario.clone().ok_or(advice)?;
        start(Setup { scenario, test: self.test, seed: self.seed, ..Setup::default() }).map_err(
            |problems| {
                format!("This scenario cannot start: {}. {}", problems[0].cause, problems[0].remedy)
            },
        )
    }
}
