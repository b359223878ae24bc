//! A run with the same run of another version of the project as its ghost.

use std::fmt;
use std::sync::Arc;

use sandtable_compiler::Compiled;
use sandtable_debugger::{Debugger, Divergence, Setup};
use sandtable_model::{Project, Scenario};

use crate::worlds;

pub struct RunPair {
    pub old: (Project, Arc<Compiled>),
    /// The scenario's name.
    pub scenario: String,
    pub seed: u64,
    pub parting: Divergence,
}

impl RunPair {
    pub(super) fn ghost(&self) -> Result<Debugger, String> {
        let (project, compiled) = &self.old;
        let path = project.named::<Scenario>(&self.scenario).map(|(path, _)| path.to_owned());
        let setup =
            Setup { scenario: path.unwrap_or_default(), seed: self.seed, ..Setup::default() };
        Debugger::start(worlds::FACTORY, project, compiled.clone(), setup)
            .map_err(|problems| format!("The old version cannot start: {}.", problems[0].cause))
    }
}

impl fmt::Debug for RunPair {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, seed {}", self.scenario, self.seed)
    }
}
