//! Carries an edit out on a copy of the project, which is thrown away if the edit is refused.

mod behaviors;
mod bring_in;
mod cases;
mod chart;
mod connectors;
mod documents;
mod elements;
mod experiments;
mod extract;
mod former_names;
mod geometry;
mod labels;
mod maps;
mod named_files;
mod objectives;
mod parameters;
mod paste;
mod populations;
mod rename;
mod replace;
mod scenarios;
mod variants;

use sandtable_compiler::Symbols;
use sandtable_model::experiment::Experiment;
use sandtable_model::{
    Behavior, Document, File, MANIFEST_PATH, Map, Population, Problem, Project, Roster, Scenario,
};

use crate::differences::differing_paths;
use crate::fresh::Ids;
use crate::{Applied, ChartRef, Edit, Refusal, Session};

pub(crate) struct Draft<'a> {
    /// The session as it was before the edit.
    pub session: &'a Session,
    pub project: Project,
    pub ids: Ids,
}

/// What the history keeps of an edit, besides its files.
pub(crate) struct Done {
    pub name: String,
    pub applied: Applied,
    /// Where the change shows once it is undone.
    pub origin: Option<ChartRef>,
}

type Outcome = Result<Done, Refusal>;

impl Done {
    fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), applied: Applied::default(), origin: None }
    }

    fn on(self, behavior: &str, variant: usize) -> Self {
        self.at(Some(ChartRef { behavior: behavior.to_owned(), variant }))
    }

    fn at(mut self, chart: Option<ChartRef>) -> Self {
        self.applied.chart.clone_from(&chart);
        Self { origin: chart, ..self }
    }

    fn coming_from(self, behavior: &str, variant: usize) -> Self {
        Self { origin: Some(ChartRef { behavior: behavior.to_owned(), variant }), ..self }
    }
}

impl<'a> Draft<'a> {
    /// Refuses an edit after which a file could be saved, but not opened again.
    pub fn apply(&mut self, edit: Edit) -> Outcome {
        let (is_verbatim, renamed) = match &edit {
            Edit::Rename { symbol, to } => (false, Some((symbol.clone(), to.trim().to_owned()))),
            other => (matches!(other, Edit::ReplaceFiles { .. }), None),
        };
        let done = self.carry_out(edit)?;
        if is_verbatim {
            return Ok(done);
        }
        self.label_arguments(renamed);
        self.carry_to_followers();
        let is_newer = |path| {
            self.project.file(path).and_then(File::document).is_some_and(Document::needs_format_2)
        };
        if differing_paths(self.session.project(), &self.project).any(is_newer) {
            self.upgrade_format();
        }
        let obstacle = differing_paths(self.session.project(), &self.project)
            .find_map(|path| self.project.file(path)?.obstacle(path));
        obstacle.map_or(Ok(done), |Problem { place, cause, remedy, .. }| {
            let cause = format!("`{}` could not be opened again: {cause}.", place.file);
            Err(Refusal::new(cause, remedy))
        })
    }

    fn carry_out(&mut self, edit: Edit) -> Outcome {
        match edit {
            Edit::Chart(chart, edit) => self.edit_chart(&chart, edit),
            Edit::Rename { symbol, to } => self.rename(symbol, &to),
            Edit::ReplaceText { place, with } => self.replace_text(&place, &with, false),
            Edit::ReplaceKey { place, with } => self.replace_text(&place, &with, true),
            Edit::Replace { query, with, only } => self.replace(&query, &with, only.as_deref()),
            Edit::NewBehavior { name, folder, parameters } => {
                self.new_behavior(&name, &folder, parameters)
            }
            Edit::DuplicateBehavior { behavior } => self.duplicate_behavior(&behavior),
            Edit::DeleteBehavior { behavior } => self.delete_behavior(&behavior),
            Edit::MoveBehavior { behavior, folder } => self.move_behavior(&behavior, &folder),
            Edit::SetHelp { behavior, help } => {
                self.set_property(&behavior, "help", |it| it.help = help)
            }
            Edit::SetPhrase { behavior, phrase } => {
                self.set_property(&behavior, "phrase", |it| it.phrase = phrase)
            }
            Edit::SetColour { behavior, colour } => {
                self.set_property(&behavior, "colour", |it| it.colour = colour)
            }
            Edit::SetMode { behavior, mode } => {
                self.set_property(&behavior, "mode", |it| it.mode = mode)
            }
            Edit::SetInterruptible { behavior, interruptible } => {
                let set = |it: &mut Behavior| it.non_interruptible = !interruptible;
                self.set_property(&behavior, "interruptibility", set)
            }
            Edit::BringIn { from, behavior } => self.bring_in(from, &behavior),
            Edit::AddParameter { of, parameter } => self.add_parameter(&of, parameter),
            Edit::SetParameter { of, index, parameter } => {
                self.set_parameter(&of, index, parameter)
            }
            Edit::RemoveParameter { of, index } => self.remove_parameter(&of, index),
            Edit::MoveParameter { of, index, to } => self.move_parameter(&of, index, to),
            Edit::SortParameters { of, names } => self.sort_parameters(&of, &names),
            Edit::AddVariant { behavior, when, copy_of } => {
                self.add_variant(&behavior, when, copy_of)
            }
            Edit::DeleteVariant(chart) => self.delete_variant(&chart),
            Edit::Follow { chart, base } => self.follow(&chart, base),
            Edit::Revert(chart, difference) => self.revert(&chart, &difference),
            Edit::SetGlobals { path, globals } => self.set_document(&path, globals, "globals"),
            Edit::SetCatalog { path, catalog } => self.set_catalog(&path, catalog),
            Edit::SetDescriptors { path, descriptors } => self.set_descriptors(&path, descriptors),
            Edit::SetManifest(manifest) => self.set_manifest(manifest),
            Edit::SetScenario { path, scenario } => {
                self.follow_renamed_test(&path, &scenario);
                self.set_numeric(&path, scenario, "scenario")
            }
            Edit::SetNumbers { path, numbers } => {
                self.set_numeric(&path, numbers, "sandbox's numbers")
            }
            Edit::SetStandIns { path, stand_ins } => {
                self.set_numeric(&path, stand_ins, "stand-ins")
            }
            Edit::SetMap { path, map } => self.set_numeric(&path, *map, "map"),
            Edit::NewMap { name } => self.new_map(&name),
            Edit::RenameMap { path, to } => self.rename_map(&path, &to),
            Edit::RenameOnMap { path, part, to } => self.rename_on_map(&path, part, &to),
            Edit::DeleteMap { path } => self.delete_file::<Map>(&path, "map"),
            Edit::SetPopulation { path, population } => {
                self.set_numeric(&path, population, "population")
            }
            Edit::SetExperiment { path, experiment } => {
                self.set_numeric(&path, experiment, "experiment")
            }
            Edit::ApplyValues { experiment, values } => self.apply_values(&experiment, &values),
            Edit::NewExperiment { name, experiment } => self.new_experiment(&name, experiment),
            Edit::RenameExperiment { path, to } => {
                self.rename_file::<Experiment>(&path, "experiment", &to)
            }
            Edit::DeleteExperiment { path } => self.delete_file::<Experiment>(&path, "experiment"),
            Edit::Cases(edit) => self.edit_cases(edit),
            Edit::NewPopulation { name } => self.new_population(&name),
            Edit::RenamePopulation { path, to } => self.rename_population(&path, &to),
            Edit::DeletePopulation { path } => self.delete_file::<Population>(&path, "population"),
            Edit::SetRoster { path, roster } => self.set_document(&path, roster, "roster"),
            Edit::NewRoster { name, roster } => self.new_roster(&name, roster),
            Edit::RenameRoster { path, to } => self.rename_roster(&path, &to),
            Edit::DeleteRoster { path } => self.delete_file::<Roster>(&path, "roster"),
            Edit::ReplaceFiles { name, files } => {
                files.into_iter().for_each(|(path, file)| drop(self.project.replace(&path, file)));
                Ok(Done::named(name))
            }
            Edit::Refused(refusal) => Err(refusal),
            Edit::Together { name, edits } => {
                edits.into_iter().try_for_each(|edit| self.carry_out(edit).map(drop))?;
                Ok(Done::named(name))
            }
            Edit::NewScenario { name, behavior } => self.new_scenario(&name, behavior),
            Edit::RenameScenario { path, to } => self.rename_scenario(&path, &to),
            Edit::DeleteScenario { path } => self.delete_file::<Scenario>(&path, "scenario"),
            Edit::AssignBehavior { scenario, agent, behavior } => {
                self.assign_behavior(&scenario, agent, behavior)
            }
        }
    }

    /// Marks the project with the newest format, so that an older Sandtable says why it cannot read it.
    fn upgrade_format(&mut self) {
        let manifest = self.project.manifest();
        if let Some(upgraded) =
            manifest.map(|old| old.upgraded()).filter(|new| Some(new) != manifest)
        {
            self.project.set(MANIFEST_PATH, upgraded);
        }
    }

    /// What names meant before the edit.
    fn symbols(&self) -> &'a Symbols {
        &self.session.compiled().symbols
    }

    /// A behavior's path, and a copy of it to change.
    fn behavior(&self, name: &str) -> Result<(String, Behavior), Refusal> {
        let found = self.project.behavior(name).map(|(path, it)| (path.to_owned(), it.clone()));
        found.ok_or_else(|| Refusal::gone(format!("behavior `{name}`")))
    }
}

impl Session {
    /// Makes all of an edit, as one step of the history, or none of it.
    pub fn apply(&mut self, edit: Edit) -> Result<Applied, Refusal> {
        let mut draft =
            Draft { session: self, project: self.project.clone(), ids: self.ids.clone() };
        let done = draft.apply(edit)?;
        let Draft { project, ids, .. } = draft;
        if let Some(step) = self.step_to(&done.name, &project) {
            (step.applied, step.origin) = (done.applied.clone(), done.origin);
            self.ids = ids;
        }
        Ok(self.shown(done.applied))
    }
}
