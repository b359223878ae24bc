//! Edits of scenarios, and what they share with maps: a name that is their file's.

use sandtable_model::{
    DocumentKind, File, MANIFEST_PATH, Manifest, Map, Participant, Scenario, WorldKind, file_name,
};

use super::{Done, Draft, Outcome};
use crate::Refusal;

impl Draft<'_> {
    /// For a document full of numbers. A file with one that is not finite could not be read again.
    pub(super) fn set_numeric<T: DocumentKind>(
        &mut self,
        path: &str,
        document: T,
        what: &str,
    ) -> Outcome {
        let done = self.set_document(path, document, what)?;
        let text = self.project.file(path).map(File::text).unwrap_or_default();
        let is_suspect = text.contains("NaN") || text.contains("inf");
        if is_suspect && File::read(path, text.as_bytes()).problem().is_some() {
            return Err(Refusal::new("That is not a usable number.", "Write one like 12 or 0.5."));
        }
        Ok(done)
    }

    /// A project that is written for a game of its own keeps to that catalog, or its program would change.
    pub(super) fn use_the_sandbox(&mut self) {
        let has_no_catalog = self.symbols().code().functions.is_empty();
        if let Some(manifest) =
            self.project.manifest().filter(|it| it.world.is_none() && has_no_catalog)
        {
            self.project.set(
                MANIFEST_PATH,
                Manifest { world: Some(WorldKind::Sandbox), ..manifest.clone() },
            );
        }
    }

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
        self.rename_in::<Scenario, _>(
            path,
            to,
            sandtable_model::experiment::Experiment::scenario_names_mut,
        );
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

    /// Gives a file's new name to the documents of another kind that use it.
    pub(super) fn rename_in<T: DocumentKind, User: DocumentKind + PartialEq>(
        &mut self,
        path: &str,
        to: &str,
        names: fn(&mut User) -> Vec<&mut String>,
    ) {
        let before = self.session.project();
        let is_it = |name: &str| before.named::<T>(name).is_some_and(|it| it.0 == path);
        for (path, old) in before.all::<User>() {
            let mut new = old.clone();
            names(&mut new).into_iter().filter(|it| is_it(it)).for_each(|it| to.clone_into(it));
            if new != *old {
                self.project.set(path, new);
            }
        }
    }

    pub(super) fn rename_file<T: DocumentKind>(
        &mut self,
        path: &str,
        noun: &str,
        to: &str,
    ) -> Outcome {
        let file = self.take_file::<T>(path, noun)?;
        let (folder, _) = path.rsplit_once('/').unwrap_or_default();
        let path = self.path_for::<T>(folder, noun, to)?;
        self.project.replace(&path, Some(file));
        Ok(Done::named(format!("rename the {noun} to {to}")))
    }

    pub(super) fn delete_file<T: DocumentKind>(&mut self, path: &str, noun: &str) -> Outcome {
        self.take_file::<T>(path, noun).map(|_| Done::named(format!("delete the {noun}")))
    }

    fn take_file<T: DocumentKind>(&mut self, path: &str, noun: &str) -> Result<File, Refusal> {
        let is_one = self.project.get::<T>(path).is_some();
        is_one
            .then(|| self.project.replace(path, None))
            .flatten()
            .ok_or_else(|| Refusal::gone(format!("such {noun}")))
    }

    pub(super) fn path_for<T: DocumentKind>(
        &self,
        folder: &str,
        noun: &str,
        name: &str,
    ) -> Result<String, Refusal> {
        if name.is_empty() || file_name(name) != name || self.project.named::<T>(name).is_some() {
            let cause =
                format!("The {noun} cannot be called `{name}`, as that is also its file's name.");
            return Err(Refusal::new(
                cause,
                "Choose a new name of letters, digits, spaces and dashes.",
            ));
        }
        let path = format!("{folder}/{name}.{}", T::EXTENSION);
        self.require_room::<T>(&path).map(|()| path)
    }
}
