//! Edits of whole behaviors and whole variants.

use sandtable_compiler::CallableKind;
use sandtable_model::paths::{folder_of, is_same_but_for_case};
use sandtable_model::{Behavior, Element, ElementKind, Parameter, Point, Project, Variant};

use super::{Done, Draft, Outcome};
use crate::Refusal;
use crate::fresh::free_name;
use crate::refusal::usable_name;

impl Draft<'_> {
    pub(super) fn new_behavior(
        &mut self,
        name: &str,
        folder: &str,
        parameters: Vec<Parameter>,
    ) -> Outcome {
        let name = self.free_callable_name(name)?;
        let variants = vec![self.starter_variant()];
        let behavior =
            Behavior { name: name.to_owned(), parameters, variants, ..Behavior::default() };
        let path = self.project.free_path(&below_behaviors(folder)?, name);
        self.project.set(&path, behavior);
        Ok(Done::named(format!("make {name}")).on(name, 0))
    }

    pub(super) fn duplicate_behavior(&mut self, name: &str) -> Outcome {
        let (path, mut copy) = self.behavior(name)?;
        let symbols = self.symbols();
        copy.name = free_name(&format!("{name}Copy"), |name| symbols.callable(name).is_some());
        // Saved agents belong to the original.
        copy.formerly.clear();
        let done = Done::named(format!("duplicate {name}")).on(&copy.name, 0).coming_from(name, 0);
        let new_path = self.path_beside(&path, &copy.name);
        self.project.replace(&new_path, self.project.file(&path).cloned());
        self.project.set(&new_path, copy);
        Ok(done)
    }

    pub(super) fn delete_behavior(&mut self, name: &str) -> Outcome {
        let (path, _) = self.behavior(name)?;
        self.project.replace(&path, None);
        Ok(Done::named(format!("delete {name}")).coming_from(name, 0))
    }

    pub(super) fn move_behavior(&mut self, name: &str, folder: &str) -> Outcome {
        let (path, _) = self.behavior(name)?;
        let folders = below_behaviors(folder)?;
        if folder_of(&path) != folders.join("/") {
            let file = self.project.replace(&path, None);
            self.project.replace(&self.project.free_path(&folders, name), file);
        }
        Ok(Done::named(format!("move {name}")))
    }

    pub(super) fn set_property(
        &mut self,
        name: &str,
        property: &str,
        set: impl FnOnce(&mut Behavior),
    ) -> Outcome {
        let (path, mut behavior) = self.behavior(name)?;
        set(&mut behavior);
        self.project.set(&path, behavior);
        Ok(Done::named(format!("change the {property} of {name}")).coming_from(name, 0))
    }

    /// The name, if a behavior, action or predicate can have it without hiding another.
    pub(super) fn free_callable_name<'n>(&self, name: &'n str) -> Result<&'n str, Refusal> {
        let name = usable_name(name)?;
        let owner = match self
            .symbols()
            .event_or_callable(name)
            .filter(|it| !it.is_only_for_watching())
            .map(|it| it.kind)
        {
            None => return Ok(name),
            Some(_) if self.symbols().event(name).is_some() => "an event",
            Some(CallableKind::Behavior) => "a behavior",
            Some(CallableKind::Predicate(_)) => "a predicate",
            Some(CallableKind::Action | CallableKind::LastingAction) => "an action",
        };
        Err(Refusal::taken(name, owner))
    }

    /// A free path in the folder of another, whatever that folder is called.
    pub(super) fn path_beside(&self, neighbour: &str, name: &str) -> String {
        let folder = folder_of(neighbour);
        // `free_path` would respell a folder that was named by hand, so it sees only file names.
        let mut names = Project::default();
        for (path, file) in self.project.files() {
            if is_same_but_for_case(folder_of(path), folder) {
                names.replace(path.rsplit('/').next().unwrap_or(path), Some(file.clone()));
            }
        }
        format!("{folder}/{}", names.free_path(&[], name))
    }

    pub(super) fn starter_variant(&mut self) -> Variant {
        let id = self.ids.fresh(&Variant::default(), &ElementKind::Node(String::new()));
        Variant {
            initial: Some(id.clone()),
            elements: vec![Element::new(&id, ElementKind::Node(String::new()))],
            positions: [(id, Point::default())].into(),
            ..Variant::default()
        }
    }
}

pub(super) fn no_variant(behavior: &str) -> Refusal {
    Refusal::gone(format!("such variant of `{behavior}`"))
}

fn below_behaviors(folder: &str) -> Result<Vec<&str>, Refusal> {
    // Keeps the whole path within what every file system takes.
    const MOST_FOLDERS: usize = 8;
    let parts = folder.split('/').map(str::trim).filter(|part| !part.is_empty());
    let folders: Vec<&str> = ["behaviors"].into_iter().chain(parts).collect();
    if folders.len() > MOST_FOLDERS + 1 {
        let cause = format!("Folders cannot nest more than {MOST_FOLDERS} deep.");
        return Err(Refusal::new(cause, "Choose one nearer the top."));
    }
    Ok(folders)
}
