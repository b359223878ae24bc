//! Edits of the documents that are not behaviors, and of any one text by its place.

use sandtable_model::paths::{is_of_a_document, is_portable, is_same_but_for_case};
use sandtable_model::{
    Catalog, Descriptors, DocumentKind, FORMAT_VERSION, File, MANIFEST_PATH, Manifest, Place,
    WorldKind,
};

use super::{Done, Draft, Outcome};
use crate::Refusal;
use crate::fields::visit_fields;

/// A file holds two levels of brackets for each, and its reader takes 48.
const MOST_DESCRIPTOR_DEPTH: usize = 20;

impl Draft<'_> {
    pub(super) fn set_catalog(&mut self, path: &str, catalog: Catalog) -> Outcome {
        let is_usable = |it: &sandtable_model::Attribute| {
            it.default.is_finite()
                && it.range.is_none_or(|(least, most)| (most - least).is_finite())
        };
        if let Some(attribute) = catalog.attributes.iter().find(|it| !is_usable(it)) {
            let cause =
                format!("The default or the range of `{}` is not a usable number.", attribute.name);
            return Err(Refusal::new(cause, "Give it an ordinary one."));
        }
        if let Some(event) =
            catalog.events.iter().find(|it| it.keeps.is_some_and(|keeps| !keeps.is_finite()))
        {
            let cause =
                format!("The time for which `{}` waits is not a usable number.", event.name);
            return Err(Refusal::new(cause, "Give it an ordinary one."));
        }
        self.set_document(path, catalog, "catalog")
    }

    pub(super) fn set_descriptors(&mut self, path: &str, descriptors: Descriptors) -> Outcome {
        let mut members = descriptors.categories.iter().flat_map(|category| category.walk());
        if members.any(|(depth, _)| depth > MOST_DESCRIPTOR_DEPTH) {
            let cause = format!("Descriptors cannot nest more than {MOST_DESCRIPTOR_DEPTH} deep.");
            return Err(Refusal::new(cause, "Split the category into two."));
        }
        self.set_document(path, descriptors, "descriptors")
    }

    pub(super) fn set_manifest(&mut self, manifest: Manifest) -> Outcome {
        if manifest.format > FORMAT_VERSION {
            let cause = format!("This Sandtable cannot write format {}.", manifest.format);
            return Err(Refusal::new(cause, format!("Keep format {FORMAT_VERSION}.")));
        }
        self.require_room::<Manifest>(MANIFEST_PATH)?;
        self.follow_renamed_objective(&manifest);
        self.project.set(MANIFEST_PATH, manifest);
        Ok(Done::named("change the project's settings"))
    }

    pub(super) fn set_document<T: DocumentKind>(
        &mut self,
        path: &str,
        document: T,
        what: &str,
    ) -> Outcome {
        self.require_room::<T>(path)?;
        let is_new = self.project.file(path).is_none();
        if is_new && (path == MANIFEST_PATH || !is_of_a_document(path)) {
            let cause = format!("A file at `{path}` would not be part of the project.");
            return Err(Refusal::new(cause, "Choose a `.ron` file under behaviors/."));
        } else if let Some(part) = path.split('/').find(|part| is_new && !is_portable(part)) {
            let cause = format!("Windows cannot have a file or a folder named `{part}`.");
            return Err(Refusal::new(cause, "Choose another name."));
        }
        self.project.set(path, document);
        Ok(Done::named(format!("change the {what}")))
    }

    /// Replaces a document full of numbers. It refuses one that is not finite, which could not be read again.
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

    pub(super) fn replace_text(&mut self, place: &Place, with: &str, is_key: bool) -> Outcome {
        let gone = || Refusal::gone("such text any more");
        let document = self.project.file(&place.file).and_then(File::document);
        let mut document = document.ok_or_else(gone)?.clone();
        let (mut is_replaced, mut is_taken) = (false, false);
        let map = place.pointer.split_last().map_or(&[][..], |(_, map)| map);
        visit_fields(&place.file, &mut document, &mut |field| {
            let span = place.span.clone().unwrap_or(0..field.text.len());
            is_taken |= is_key
                && field.is_key
                && field.text == with
                && field.place.pointer.starts_with(map);
            if field.is_key == is_key
                && field.place.pointer == place.pointer
                && field.text.get(span.clone()).is_some()
            {
                field.text.replace_range(span, with);
                is_replaced = true;
            }
        });
        if !is_replaced {
            return Err(gone());
        } else if is_taken {
            return Err(Refusal::new(
                format!("`{with}` is given here already."),
                "Delete one of the two.",
            ));
        }
        self.project.set(&place.file, document);
        let chart =
            self.session.locate(place).chart.filter(|_| place.index_in("variants").is_some());
        Ok(Done::named("change a text").at(chart))
    }

    /// Refuses a path that holds anything but a readable document of this kind.
    pub(super) fn require_room<T: DocumentKind>(&self, path: &str) -> Result<(), Refusal> {
        let occupant = self.project.files().find(|(other, _)| is_same_but_for_case(other, path));
        match occupant.filter(|_| self.project.get::<T>(path).is_none()) {
            None => Ok(()),
            Some((other, file)) if file.document().is_none() => Err(Refusal::new(
                format!("`{other}` could not be read, and changing it would lose what it holds."),
                "Mend the file and open the project again.",
            )),
            Some((other, _)) => Err(Refusal::new(
                format!("`{other}` holds something else."),
                "Choose another file.",
            )),
        }
    }
}
