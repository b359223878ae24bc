//! Edits of scenarios. The name of each is its file's.

use sandtable_model::experiment::Experiment;
use sandtable_model::{MANIFEST_PATH, Manifest, Map, Participant, Scenario};

use super::{Done, Draft, Outcome};
use crate::Refusal;

impl Draft<'_> {
    pub(super) fn new_scenario(&mut self, name: &str, behavior: String) -> Outcome {
        let path = self.path_for::<Scenario>("assets/scenarios", "scenario", name)?;
        self.use_the_sandbox();
        let needs_map = self.project.manifest().is_some_and(|it| it.world.is_some());
        if needs_map && self.project.all::<Map>().next().is_none() {
            self.project.set(&self.project.free_path(&["assets", "maps"], "field"), Map::default());
        }
        let in_use = self.project.all::<Scenario>().map(|(_, it)| it.map.as_str());
        let maps = in_use.chain(self.project.by_stem::<Map>().map(|(name, ..)| name));
        let map = { maps }
            .find(|it| self.project.named::<Map>(it).is_some())
            .unwrap_or_default()
            .to_owned();
        let mut agent = Participant { name: "agent".into(), behavior, ..Participant::default() };
        if !map.is_empty() {
            (agent.side, agent.at) = ("blue".into(), (1.0, 1.0).into());
        }
        let scenario = Scenario { map, seconds: 30.0, agents: vec![agent], ..Scenario::default() };
        self.set_document(&path, scenario, "scenario")?;
        Ok(Done::named(format!("add the scenario {name}")))
    }

    pub(super) fn rename_scenario(&mut self, path: &str, to: &str) -> Outcome {
        let is_first = |it: &&Manifest| {
            self.project.named::<Scenario>(&it.first_scenario).is_some_and(|it| it.0 == path)
        };
        if let Some(manifest) = self.project.manifest().filter(is_first) {
            self.project
                .set(MANIFEST_PATH, Manifest { first_scenario: to.to_owned(), ..manifest.clone() });
        }
        self.change_objectives(|objective| {
            let names = objective
                .tests
                .iter_mut()
                .map(|link| &mut link.scenario)
                .chain(&mut objective.scenarios);
            names
                .filter(|name| *name == sandtable_model::paths::stem(path))
                .for_each(|name| to.clone_into(name));
        });
        self.rename_in::<Scenario, _>(path, to, Experiment::scenario_names_mut);
        self.rename_file::<Scenario>(path, "scenario", to)
    }

    /// Takes a scenario's name or its path.
    pub(super) fn assign_behavior(
        &mut self,
        name: &str,
        agent: usize,
        behavior: String,
    ) -> Outcome {
        let by_path = || Some((name, self.project.get::<Scenario>(name)?));
        let found = self.project.named::<Scenario>(name).or_else(by_path);
        let (path, scenario) = found.ok_or_else(|| Refusal::gone(format!("scenario `{name}`")))?;
        let (path, mut scenario) = (path.to_owned(), scenario.clone());
        let gone = || Refusal::gone(format!("such agent in `{name}`"));
        let participant = scenario.agents.get_mut(agent).ok_or_else(gone)?;
        participant.behavior = behavior;
        let done = Done::named(format!("change the behavior of {}", participant.name));
        self.project.set(&path, scenario);
        Ok(done)
    }
}
