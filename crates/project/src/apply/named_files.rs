//! What maps, scenarios, experiments, populations and rosters share: a name that is their file's.

use sandtable_model::paths::{file_name, folder_of};
use sandtable_model::{DocumentKind, File};

use super::{Done, Draft, Outcome};
use crate::Refusal;

impl Draft<'_> {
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
        let path = self.path_for::<T>(folder_of(path), noun, to)?;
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
            let remedy = "Choose a new name of letters, digits, spaces and dashes.";
            return Err(Refusal::new(cause, remedy));
        }
        let path = format!("{folder}/{name}.{}", T::EXTENSION);
        self.require_room::<T>(&path).map(|()| path)
    }
}
