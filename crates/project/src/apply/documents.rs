//! Edits of the documents that are not behaviors, and of any one text by its place.

use sandtable_model::{
    Catalog, Descriptors, DocumentKind, FORMAT_VERSION, File, MANIFEST_PATH, Manifest, Map,
    Participant, Place, Scenario, file_name,
};

use super::{Done, Draft, Outcome};
use crate::Refusal;
use crate::fields::visit_fields;
use crate::saving::is_same_but_for_case;

/// A file holds two levels of brackets for each, and its reader takes 48.
const MOST_DESCRIPTOR_DEPTH: usize = 20;

impl Draft<'_> {
    pub(super) fn set_catalog(&mut self, path: &str, catalog: Catalog) -> Outcome {
        if let Some(attribute) = catalog.attributes.iter().find(|it| !it.default.is_finite()) {
            let cause = format!("The default of `{}` is not a usable number.", attribute.name);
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
        if self.project.file(path).is_none() && !is_read_on_opening(path) {
            let cause = format!("A file at `{path}` would not be part of the project.");
            return Err(Refusal::new(cause, "Choose a `.ron` file under behaviors/."));
        }
        self.project.set(path, document);
        Ok(Done::named(format!("change the {what}")))
    }

    pub(super) fn set_scenario(&mut self, path: &str, scenario: Scenario) -> Outcome {
        let numbers = scenario.agents.iter().flat_map(|it| [it.at.0, it.at.1, it.facing, it.armor]);
        if !numbers.chain([scenario.seconds]).all(f64::is_finite) {
            return Err(Refusal::new("That is not a usable number.", "Write one like 12 or 0.5."));
        }
        self.set_document(path, scenario, "scenario")
    }

    pub(super) fn new_scenario(&mut self, name: &str, behavior: String) -> Outcome {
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
        self.set_document(&format!("assets/scenarios/{name}.ron"), scenario, "scenario")?;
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

    pub(super) fn replace_text(&mut self, place: &Place, with: &str) -> Outcome {
        let gone = || Refusal::gone("such text any more");
        let document = self.project.file(&place.file).and_then(File::document);
        let mut document = document.ok_or_else(gone)?.clone();
        let mut is_replaced = false;
        visit_fields(&place.file, &mut document, &mut |field| {
            let span = place.span.clone().unwrap_or(0..field.text.len());
            if !field.is_key
                && field.place.pointer == place.pointer
                && field.text.get(span.clone()).is_some()
            {
                field.text.replace_range(span, with);
                is_replaced = true;
            }
        });
        if !is_replaced {
            return Err(gone());
        }
        self.project.set(&place.file, document);
        let chart =
            self.session.locate(place).chart.filter(|_| place.index_in("variants").is_some());
        Ok(Done::named("change a text").at(chart))
    }

    /// Refuses a path that holds anything but a readable document of this kind.
    fn require_room<T: DocumentKind>(&self, path: &str) -> Result<(), Refusal> {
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

fn is_read_on_opening(path: &str) -> bool {
    let Some((top, below)) = path.split_once('/') else { return false };
    let is_plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with(['.', '#', '~'])
            && !part.contains(|c: char| c.is_control() || r#"\:*?"<>|"#.contains(c))
    };
    ["behaviors", "populations", "assets"].contains(&top)
        && below.split('/').all(is_plain)
        && path.ends_with(".ron")
}
