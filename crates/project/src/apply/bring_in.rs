//! Copies a behavior from another project, with every declaration that it needs and this one lacks.

use std::collections::HashSet;

use sandtable_compiler::compile;
use sandtable_model::{
    Behavior, Catalog, Category, Descriptor, Descriptors, Document, DocumentKind, File, Globals,
    Key, Place, Project,
};

use super::{Done, Draft, Outcome};
use crate::names::Names;
use crate::session::home;
use crate::{Refusal, Symbol};

/// Sorts after every real path, so that a project's own declarations are found first.
const WORLD_CATALOG_PATH: &str = "~world.ron";

impl Draft<'_> {
    pub(super) fn bring_in(&mut self, mut from: Project, behavior: &str) -> Outcome {
        if from.behavior(behavior).is_none() {
            let cause = format!("The other project has no behavior `{behavior}`.");
            return Err(Refusal::new(cause, "Choose one that it has."));
        }
        self.free_callable_name(behavior)?;
        let world = (self.session.rules)(&from);
        let compiled = compile(&from, world);
        if let Some(world) = world {
            // This project may have another world, and then declares for itself what is used of that one.
            from.set(WORLD_CATALOG_PATH, world.catalog.clone());
        }
        let theirs = Names::new(&from, &compiled).occurrences();
        let ours = Names::new(self.session.project(), self.session.compiled());

        let mut seen = HashSet::new();
        let mut needed = vec![Symbol::Callable(behavior.to_owned())];
        while let Some(symbol) = needed.pop() {
            if !seen.insert(symbol.clone()) || self.had(&ours, &symbol) {
                continue;
            }
            if let Symbol::Choice { of, .. } = &symbol
                && !self.had(&ours, &Symbol::Type(of.clone()))
            {
                needed.push(Symbol::Type(of.clone()));
                continue;
            }
            let declared = theirs.iter().find(|it| it.is_declaration && it.symbol == symbol);
            let Some(mut place) = declared.map(|it| it.place.clone()) else { continue };
            let is_shared = place.pointer.contains(&Key::Field("shared"));
            if place.pointer.pop() == Some(Key::Field("variable")) || is_shared {
                // A category's variable comes with its category, and a shared variable with its group.
                place.pointer.truncate(2);
                let owner = theirs.iter().find(|it| it.place.is_within(&place.field("name")));
                needed.extend(owner.map(|it| it.symbol.clone()));
                continue;
            }
            match &symbol {
                Symbol::Choice { of, name } => self.copy_choice(&from, of, name)?,
                _ => self.copy_declaration(&from, &place)?,
            }
            let inside =
                theirs.iter().filter(|it| !it.is_declaration && it.place.is_within(&place));
            needed.extend(inside.map(|it| it.symbol.clone()));
        }
        Ok(Done::named(format!("bring in {behavior}")).on(behavior, 0))
    }

    /// Whether the project had something of this name before the edit.
    fn had(&self, ours: &Names, symbol: &Symbol) -> bool {
        match symbol {
            Symbol::Callable(name) => self.symbols().event_or_callable(name).is_some(),
            Symbol::Global(name) => ours.is_global(name),
            Symbol::Type(name) => self.symbols().type_names().any(|it| it == name),
            Symbol::Choice { of, name } => ours.has_choice(of, name),
            Symbol::Parameter { .. } | Symbol::Local { .. } | Symbol::Outcome { .. } => true,
        }
    }

    fn copy_declaration(&mut self, from: &Project, place: &Place) -> Result<(), Refusal> {
        let file = from.file(&place.file);
        let (list, index) = match place.pointer.as_slice() {
            [Key::Field(list), Key::Index(index)] => (*list, *index),
            _ => ("", 0),
        };
        match file.and_then(File::document) {
            Some(Document::Behavior(Behavior { name, .. })) => {
                let mut folders: Vec<&str> = place.file.split('/').skip(1).collect();
                folders.pop();
                folders.insert(0, "behaviors");
                self.project.replace(&self.project.free_path(&folders, name), file.cloned());
            }
            Some(Document::Globals(theirs)) => self.extend(|ours: &mut Globals| match list {
                "constants" => ours.constants.push(theirs.constants[index].clone()),
                _ => ours.variables.push(theirs.variables[index].clone()),
            }),
            Some(Document::Catalog(theirs)) => self.extend(|ours: &mut Catalog| match list {
                "enums" => ours.enums.push(theirs.enums[index].clone()),
                "handles" => ours.handles.push(theirs.handles[index].clone()),
                "attributes" => ours.attributes.push(theirs.attributes[index].clone()),
                "groups" => ours.groups.push(theirs.groups[index].clone()),
                "events" => ours.events.push(theirs.events[index].clone()),
                "actions" => ours.actions.push(theirs.actions[index].clone()),
                _ => ours.predicates.push(theirs.predicates[index].clone()),
            }),
            Some(Document::Descriptors(theirs)) => {
                let path = home::<Descriptors>(&self.project);
                let mut ours = self.project.get::<Descriptors>(&path).cloned().unwrap_or_default();
                ours.categories.push(theirs.categories[index].clone());
                self.set_descriptors(&path, ours)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn extend<T: DocumentKind + Default>(&mut self, extend: impl FnOnce(&mut T)) {
        let path = home::<T>(&self.project);
        let mut document = self.project.get::<T>(&path).cloned().unwrap_or_default();
        extend(&mut document);
        self.project.set(&path, document);
    }

    /// Adds to an enum or a category that both projects have.
    fn copy_choice(&mut self, from: &Project, of: &str, name: &str) -> Result<(), Refusal> {
        let before = self.project.clone();
        for (path, catalog) in before.all::<Catalog>() {
            if let Some(index) = catalog.enums.iter().position(|it| it.name == of) {
                let mut catalog = catalog.clone();
                catalog.enums[index].values.push(name.to_owned());
                self.project.set(path, catalog);
                return Ok(());
            }
        }
        let mut theirs = from.all::<Descriptors>().flat_map(|(_, it)| &it.categories);
        let Some(theirs) = theirs.find(|it| it.name == of) else { return Ok(()) };
        for (path, descriptors) in before.all::<Descriptors>() {
            if let Some(index) = descriptors.categories.iter().position(|it| it.name == of) {
                let mut descriptors = descriptors.clone();
                graft(&mut descriptors.categories[index], theirs, name);
                return self.set_descriptors(path, descriptors).map(drop);
            }
        }
        Ok(())
    }
}

/// Puts a descriptor under the nearest of its ancestors that our category has too.
fn graft(ours: &mut Category, theirs: &Category, name: &str) {
    let mut ancestry: Vec<&Descriptor> = Vec::new();
    for (depth, descriptor) in theirs.walk() {
        ancestry.truncate(depth - 1);
        ancestry.push(descriptor);
        if descriptor.name == name {
            break;
        }
    }
    let Some(found) = ancestry.pop().filter(|it| it.name == name) else { return };
    let new = Descriptor { descriptors: Vec::new(), ..found.clone() };
    for ancestor in ancestry.iter().rev() {
        if let Some(parent) = find(&mut ours.descriptors, &ancestor.name) {
            return parent.descriptors.push(new);
        }
    }
    ours.descriptors.push(new);
}

fn find<'a>(among: &'a mut [Descriptor], name: &str) -> Option<&'a mut Descriptor> {
    among
        .iter_mut()
        .find_map(|it| if it.name == name { Some(it) } else { find(&mut it.descriptors, name) })
}
