//! What the panels and the shell share of reviews and lessons.

use std::path::PathBuf;

use sandtable_model::Scenario;
use sandtable_model::training::Scoring;

use super::context::Cx;

/// How far a lesson has come. While there is one, the editor is out of the way.
#[derive(Clone, Copy, PartialEq)]
pub enum Lesson {
    Briefing,
    Playing,
    Review,
}

/// The recordings that the Review panel compares, in place of reviewing the run.
#[derive(Default)]
pub struct ClassFiles(pub Vec<PathBuf>);

impl<'a> Cx<'a> {
    pub fn lesson(&self) -> Option<Lesson> {
        *self.states.get::<Option<Lesson>>()?
    }

    /// The scoring of the scenario that is chosen to run, if it has rules.
    pub fn scoring(&self) -> Option<&'a Scoring> {
        let scenario =
            self.session.project().get::<Scenario>(self.run.choice.scenario.as_ref()?)?;
        Some(&scenario.scoring).filter(|scoring| !scoring.rules.is_empty())
    }
}
