//! What of a project goes into a recording or to a cluster, where other people may read it.

use crate::paths::stem;
use crate::{Document, File, Project, Scenario};

impl Project {
    /// Its own readable documents, and of those that links lead to outside its folder, the ones that runs need.
    ///
    /// `is_run` is given the path of a scenario or an experiment. A linked document loses its comments.
    pub fn shareable(&self, is_run: impl Fn(&str) -> bool) -> Self {
        let scenarios: Vec<&Scenario> =
            self.all().filter(|(path, _)| is_run(path)).map(|(_, scenario)| scenario).collect();
        let is_needed = |path: &str, document: &Document| match document {
            Document::Scenario(_) | Document::Experiment(_) => is_run(path),
            Document::Map(_) => scenarios.iter().any(|scenario| scenario.map == stem(path)),
            Document::Roster(_) => (scenarios.iter().flat_map(|scenario| &scenario.agents))
                .any(|agent| agent.roster == stem(path)),
            _ => true,
        };
        let mut shared = Self::default();
        for (path, file) in self.files() {
            match file.document() {
                Some(_) if !file.is_linked() => drop(shared.replace(path, Some(File::clone(file)))),
                Some(document) if is_needed(path, document) => shared.set(path, document.clone()),
                _ => {}
            }
        }
        shared
    }
}
