//! Edits of scenarios. A scenario's name is its file's.

use sandtable_model::{
    File, MANIFEST_PATH, Manifest, Map, Participant, Scenario, WorldKind, file_name,
};

use super::{Done, Draft, Outcome};
use crate::Refusal;

impl Draft<'_> {
    pub(super) fn set_scenario(&mut self, path: &str, scenario: Scenario) -> Outcome {
        let numbers = scenario.agents.iter().flat_map(|it| [it.at.0, it.at.1, it.facing, it.armor]);
        if !numbers.chain([scenario.seconds]).all(f64::is_finite) {
            return Err(Refusal::new("That is not a usable number.", "Write one like 12 or 0.5."));
        }
        self.set_document(path, scenario, "scenario")
    }

    pub(super) fn new_scenario(&mut self, name: &str, behavior: String) -> Outcome {
        let path = self.path_for_scenario("assets/scenarios", name)?;
        if let Some(manifest) = self.project.manifest().filter(|it| it.world.is_none()) {
            self.project.set(
                MANIFEST_PATH,
                Manifest { world: Some(WorldKind::Sandbox), ..manifest.clone() },
            );
        }
        if self.project.all::<Map>().next().is_none() {
            self.project.set(&self.project.free_path(&["assets", "maps"], "field"), Map::default());
        }
        let map = self
            .project
            .by_stem::<Map>()
            .next()
            .map(|(name, ..)| name.to_owned())
            .unwrap_or_default();
        let agent = Participant {
            name: "agent".into(),
            side: "blue".into(),
            at: (1.0, 1.0),
            behavior,
            ..Participant::default()
        };
        let scenario = Scenario { help: String::new(), map, seconds: 30.0, agents: vec![agent] };
        self.set_document(&path, scenario, "scenario")?;
        Ok(Done::named(format!("add the scenario {name}")))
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

    pub(super) fn rename_scenario(&mut self, path: &str, to: &str) -> Outcome {
        let file = self.take_scenario(path)?;
        let (folder, _) = path.rsplit_once('/').unwrap_or_default();
        let path = self.path_for_scenario(folder, to)?;
        self.project.replace(&path, Some(file));
        Ok(Done::named(format!("rename a scenario to {to}")))
    }

    pub(super) fn take_scenario(&mut self, path: &str) -> Result<File, Refusal> {
        let is_one = self.project.get::<Scenario>(path).is_some();
        is_one
            .then(|| self.project.replace(path, None))
            .flatten()
            .ok_or_else(|| Refusal::gone("such scenario"))
    }

    fn path_for_scenario(&self, folder: &str, name: &str) -> Result<String, Refusal> {
        if name.is_empty()
            || file_name(name) != name
            || self.project.named::<Scenario>(name).is_some()
        {
            let cause =
                format!("A scenario cannot be called `{name}`, as that is also its file's name.");
            return Err(Refusal::new(
                cause,
                "Choose a new name of letters, digits, spaces and dashes.",
            ));
        }
        let path = format!("{folder}/{name}.ron");
        self.require_room::<Scenario>(&path).map(|()| path)
    }
}
