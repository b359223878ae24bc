//! Keeps the links between objectives, scenarios and tests as those are renamed.

use sandtable_model::paths::stem;
use sandtable_model::training::Objective;
use sandtable_model::{MANIFEST_PATH, Manifest, Scenario};

use super::Draft;

/// The old and the new name, if two lists differ in just one name.
fn renamed<'a, T>(old: &'a [T], new: &'a [T], name: fn(&T) -> &String) -> Option<(String, String)> {
    let mut differing = old.iter().zip(new).filter(|(old, new)| name(old) != name(new));
    let (from, to) =
        differing.next().filter(|_| old.len() == new.len() && differing.next().is_none())?;
    Some((name(from).clone(), name(to).clone()))
}

impl Draft<'_> {
    pub(super) fn change_objectives(&mut self, change: impl FnMut(&mut Objective)) {
        let Some(mut manifest) = self.project.manifest().cloned() else { return };
        manifest.objectives.iter_mut().for_each(change);
        if Some(&manifest) != self.project.manifest() {
            self.project.set(MANIFEST_PATH, manifest);
        }
    }

    /// It is called before a scenario takes the place of the one at its path.
    pub(super) fn follow_renamed_test(&mut self, path: &str, new: &Scenario) {
        let old = self.project.get::<Scenario>(path);
        let Some((from, to)) = old.and_then(|old| renamed(&old.tests, &new.tests, |it| &it.name))
        else {
            return;
        };
        self.change_objectives(|objective| {
            let links = objective
                .tests
                .iter_mut()
                .filter(|it| it.scenario == stem(path) && it.test == from);
            links.for_each(|link| link.test.clone_from(&to));
        });
    }

    /// It is called before a manifest takes the place of the project's.
    pub(super) fn follow_renamed_objective(&mut self, new: &Manifest) {
        let old = self.project.manifest();
        let Some((from, to)) =
            old.and_then(|old| renamed(&old.objectives, &new.objectives, |it| &it.name))
        else {
            return;
        };
        let scored = self
            .project
            .all::<Scenario>()
            .filter(|(_, it)| it.scoring.rules.iter().any(|rule| rule.objective == from));
        for (path, mut scenario) in
            scored.map(|(path, it)| (path.to_owned(), it.clone())).collect::<Vec<_>>()
        {
            scenario
                .scoring
                .rules
                .iter_mut()
                .filter(|rule| rule.objective == from)
                .for_each(|rule| rule.objective.clone_from(&to));
            self.project.set(&path, scenario);
        }
    }
}
