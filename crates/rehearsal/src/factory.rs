//! How a run is started, whichever world it needs.

use std::sync::Arc;

use sandtable_compiler::Compiled;
use sandtable_model::{Place, Problem, Project, Scenario};
use serde::{Deserialize, Serialize};

use crate::Launch;
use crate::launch::Started;
use sandtable_runtime::Trace;

/// What is to be run.
pub enum Source<'a> {
    Scenario(Launch<'a>),
    /// The text of a game's trace.
    Trace(&'a Compiled, &'a str),
    /// The trace of a game that is still running.
    Stream(&'a Compiled, &'a Trace),
}

/// Compiles projects, and chooses the world for each run.
#[derive(Clone, Copy)]
pub struct WorldFactory {
    pub compile: fn(&Project) -> Compiled,
    pub start: fn(Source) -> Started,
}

/// The settings that choose one run of a project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The scenario's path in the project.
    pub scenario: String,
    /// The position of the scenario's test that is run, if any.
    pub test: Option<usize>,
    pub seed: u64,
    /// A length in place of the scenario's own.
    pub seconds: Option<f64>,
    /// The text of a game's trace, in place of all the above.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trace: Option<Arc<str>>,
    /// The trace of a game that is attached, in place of all the above.
    #[serde(skip)]
    pub stream: Option<Trace>,
    /// Whether it is a recording's, which must open even if it holds what is now an error.
    #[serde(skip)]
    pub is_recorded: bool,
}

impl Setup {
    /// Whether it plays what a game did.
    pub fn is_a_games(&self) -> bool {
        self.trace.is_some() || self.stream.is_some()
    }
}

impl WorldFactory {
    /// Starts a scenario, which need not be as its file at `path` has it.
    pub fn start_scenario(
        &self,
        project: &Project,
        compiled: &Compiled,
        path: &str,
        scenario: &Scenario,
        seed: u64,
    ) -> Started {
        let launch = Launch { project, compiled, path, scenario, seed, is_recorded: false };
        (self.start)(Source::Scenario(launch))
    }

    pub fn start_setup(&self, project: &Project, compiled: &Compiled, setup: &Setup) -> Started {
        let &Setup { scenario: ref path, test, seed, seconds, ref trace, ref stream, is_recorded } =
            setup;
        if let Some(stream) = stream {
            return (self.start)(Source::Stream(compiled, stream));
        }
        if let Some(trace) = trace {
            return (self.start)(Source::Trace(compiled, trace));
        }
        let missing = |what| {
            let cause = format!("the {what} is no longer there");
            vec![Problem::error("unknown-name", Place::file(path), cause, "Choose another.")]
        };
        let stored = project.get::<Scenario>(path).ok_or_else(|| missing("scenario"))?;
        let scenario = &mut match test {
            Some(index) => stored.under(stored.tests.get(index).ok_or_else(|| missing("test"))?),
            None => stored.clone(),
        };
        scenario.seconds = seconds.unwrap_or(scenario.seconds);
        (self.start)(Source::Scenario(Launch {
            project,
            compiled,
            path,
            scenario,
            seed,
            is_recorded,
        }))
    }
}
