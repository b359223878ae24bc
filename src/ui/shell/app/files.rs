//! Opening, importing and saving, and the question before unsaved work is lost.

mod catalogs;
mod exports;
mod lessons;
mod maps;
mod outputs;
mod recovering;
mod runs;
mod watching;

use std::path::Path;

pub use exports::PendingExport;
pub use recovering::Autosave;
use sandtable_model::paths::Shown;
use sandtable_model::{Behavior, Manifest, Map, Project, counted, file_name, require_empty_folder};
use sandtable_project::drafting::{Kind, Part};
use sandtable_project::{Edit, SaveError, Session};
pub use watching::Watcher;

use super::App;
use crate::ui::panels::map_editor::{self, MapEditor};
use crate::ui::shared::context::{Dialog, Request};
use crate::ui::shared::file_request::{
    Destination, FileRequest, OutputFile, Purpose, UNTITLED, project_name,
};
use crate::ui::shared::workspace::Workspace;
use crate::ui::shell::tour::Tour;
use crate::ui::widgets::{Item, Notice};
use crate::{importing, recordings, templates, worlds};

const MOST_RECENT: usize = 10;
const MOST_OMISSIONS_TOLD: usize = 10;
const MOST_PATHS_TOLD: usize = 8;

pub fn read(path: &Path) -> Result<Session, String> {
    let folder = Project::folder_of(path);
    let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let mut session = Session::open(&folder, worlds::rules).map_err(|error| error.to_string())?;
    session.set_earlier_versions(crate::review::git::earlier_versions(&folder, session.project()));
    Ok(session)
}

/// Lists paths one to a line, up to a limit.
fn listed(mut paths: Vec<String>) -> String {
    if paths.len() > MOST_PATHS_TOLD {
        let more = paths.split_off(MOST_PATHS_TOLD - 1).len();
        paths.push(format!("and {more} more"));
    }
    paths.join("\n")
}

fn import(path: &Path) -> Result<(Session, Notice), String> {
    let imported = importing::read(path)?;
    let mut text = format!(
        "Imported {}. Save to keep the project.",
        counted(imported.project.all::<Behavior>().count(), "behavior")
    );
    for guessed in imported.report.iter().filter(|it| it.rule == "encoding") {
        text += &format!("\nNote that {}.", guessed.cause);
    }
    let (kept, left_out): (Vec<_>, Vec<_>) =
        imported.report.iter().filter(|it| it.rule == "import").partition(|it| it.is_error());
    if !kept.is_empty() {
        text += &format!(
            "\nKept as text, for want of Java: {}. See Problems.",
            counted(kept.len(), "expression")
        );
    }
    for problem in left_out.iter().take(MOST_OMISSIONS_TOLD) {
        text += &format!("\n{}: {}.", problem.place.file, problem.cause);
    }
    Ok((Session::unsaved(imported.project, worlds::rules), Notice::lasting(text)))
}

impl App {
    /// Edits the open map. `change` is given it, the project's folder and the floor in view, and may name a part to select.
    fn change_map(
        &mut self,
        name: &str,
        change: impl FnOnce(&Map, Option<&Path>, u8) -> Result<(Option<Part>, Map), String>,
    ) {
        let path = self.states.get_mut::<MapEditor>().path.clone();
        let Some(map) = self.session.project().get::<Map>(&path) else { return };
        match change(map, self.session.folder(), self.states.get_mut::<MapEditor>().camera.floor) {
            Ok((part, map)) => {
                let edits = vec![Edit::SetMap { path: path.clone(), map: Box::new(map) }];
                self.edit(Edit::Together { name: name.to_owned(), edits });
                self.states.get_mut::<MapEditor>().camera.fit();
                self.edit_map(path, part.into_iter().collect());
            }
            Err(reason) => self.notice = Some(Notice::error(reason)),
        }
    }

    pub(super) fn file(&mut self, ctx: &egui::Context, request: FileRequest) {
        match request {
            FileRequest::Pick(Purpose::Write(OutputFile::Library(format)))
                if !self.can_export(format) => {}
            FileRequest::Pick(purpose) => {
                let results = self
                    .experiments
                    .results()
                    .filter(|_| matches!(purpose, Purpose::Write(OutputFile::Results(_))));
                let name =
                    file_name(results.as_ref().map_or(project_name(&self.session), |it| &it.name));
                self.picker.open(purpose, self.session.folder().and_then(Path::parent), &name);
            }
            FileRequest::Save => {
                let outcome = self.session.save();
                self.saved(ctx, outcome);
            }
            FileRequest::CompareRecordings(folder) => self.compare_recordings(ctx, &folder),
            FileRequest::Keep(keep) => self.settle_clashes(ctx, keep),
            FileRequest::OfferRecovery => self.offer_recovery_on_request(),
            FileRequest::DiscardAbandoned => self.discard_abandoned(),
            FileRequest::SaveIn(folder) => {
                // Choosing a folder that holds other things means "somewhere in here".
                let name = file_name(project_name(&self.session));
                let folder =
                    if require_empty_folder(&folder).is_ok() { folder } else { folder.join(name) };
                if let Some(manifest) =
                    self.session.project().manifest().filter(|it| it.name == UNTITLED)
                {
                    self.edit(Edit::SetManifest(Manifest {
                        name: templates::name_for(&folder),
                        ..manifest.clone()
                    }));
                }
                let outcome = self.session.save_as(&folder);
                self.saved(ctx, outcome);
            }
            FileRequest::OpenTrace(path) => self.play_trace(ctx, &path),
            FileRequest::OpenResults(path) => self.open_results(ctx, &path),
            FileRequest::Write(product, path) => self.write_as_chosen(ctx, product, &path),
            FileRequest::Replace(product, path) => self.write(ctx, product, path, true),
            FileRequest::TracePicture(picture) => {
                self.change_map("add a picture to trace", |map, folder, floor| {
                    let map = map_editor::picture_to_trace(map, &picture, folder, floor)?;
                    Ok((Some(Part(Kind::Picture, map.pictures.len() - 1)), map))
                })
            }
            FileRequest::ReadTargets(file) => self.read_targets(&file),
            FileRequest::LoadHeights(picture) => {
                self.change_map("load a height map", |map, _, _| {
                    Ok((None, map_editor::height_map(map, &picture)?))
                });
            }
            FileRequest::OfferMap(file) => self.offer_map(file.as_deref()),
            FileRequest::AddMap(new, file) => self.add_map(&new, file.as_deref()),
            FileRequest::OfferCatalog(path) => self.offer_catalog(&path),
            FileRequest::TakeCatalog(text) => self.take_catalog(&text),
            FileRequest::BringFrom(folder) => self.offer_behaviors(&folder),
            FileRequest::Leave(destination) if self.session.is_dirty() => {
                self.ask_before_leaving(destination)
            }
            FileRequest::Leave(destination) | FileRequest::DiscardAndLeave(destination) => {
                self.leave(ctx, destination)
            }
            FileRequest::SaveAndLeave(destination) => {
                self.after_saving = Some(destination);
                self.file(ctx, FileRequest::Save);
            }
            FileRequest::Stay => (self.after_saving, self.is_saving) = (None, false),
        }
    }

    fn saved(&mut self, ctx: &egui::Context, outcome: Result<(), SaveError>) {
        self.is_saving = false;
        match outcome {
            Ok(()) => {
                self.note_as_recent();
                self.poll_experiments(ctx);
                self.notice = self
                    .session
                    .folder()
                    .map(|folder| Notice::passing(format!("Saved in {}", folder.shown())));
                if let Some(destination) = self.after_saving.take() {
                    self.leave(ctx, destination);
                }
            }
            Err(SaveError::NoFolder) => self.file(ctx, FileRequest::Pick(Purpose::SaveAs)),
            Err(SaveError::ChangedOnDisk(paths)) => {
                self.session.distrust(&paths);
                self.reload(ctx);
                self.is_saving = !self.session.clashes().is_empty();
                if !self.is_saving {
                    let text = "Nothing was saved, as files were changing on disk. Save again.";
                    (self.notice, self.after_saving) = (Some(Notice::error(text.into())), None);
                }
                self.ask_about_clashes();
            }
            Err(error) => {
                (self.notice, self.after_saving) = (Some(Notice::error(error.to_string())), None)
            }
        }
    }

    fn ask_before_leaving(&mut self, destination: Destination) {
        let text = format!("{} has changes that are not saved.", project_name(&self.session));
        let answers = [
            ("Save", FileRequest::SaveAndLeave(destination.clone())),
            ("Discard changes", FileRequest::DiscardAndLeave(destination)),
        ];
        self.dialog = Some(Dialog::question("Save your changes?", text, answers));
    }

    fn leave(&mut self, ctx: &egui::Context, destination: Destination) {
        let copy_of = |project| Ok((Session::new(project, worlds::rules), None));
        if matches!(
            destination,
            Destination::Starter
                | Destination::OwnStarter
                | Destination::Empty
                | Destination::Museum
                | Destination::Sample
                | Destination::Shop
        ) && matches!(
            self.remembered.workspace,
            Workspace::Tune | Workspace::Game | Workspace::Live
        ) {
            self.remembered.workspace = Workspace::default();
        }
        let opened = match destination {
            Destination::Starter => copy_of(templates::starter(UNTITLED)),
            Destination::OwnStarter => copy_of(templates::own_starter(UNTITLED)),
            Destination::Empty => copy_of(templates::empty(UNTITLED)),
            Destination::Museum => copy_of(templates::museum()),
            Destination::Sample => copy_of(templates::sample()),
            Destination::Shop => copy_of(templates::shop()),
            Destination::Tour => {
                self.turn_to(ctx, Session::new(templates::museum(), worlds::rules));
                self.remembered.workspace = Workspace::Rehearse;
                *self.states.get_mut() = Some(Tour::default());
                return self.notice = None;
            }
            Destination::Project(folder) => read(&folder).map(|session| (session, None)),
            Destination::Import(path) => {
                import(&path).map(|(session, notice)| (session, Some(notice)))
            }
            Destination::Recording(path) => match recordings::open(&path).or_else(|reason| {
                recordings::is_named_as_a_flight_recording(&path)
                    .then(|| recordings::open_trace(&path, self.session.project()))
                    .ok_or(reason)?
            }) {
                Ok(opened) => return self.play_recording(ctx, opened),
                Err(reason) => Err(reason),
            },
            Destination::Recovered => return self.recover(ctx),
            Destination::Quit => {
                self.is_quitting = true;
                self.autosave.iter_mut().for_each(Autosave::discard_copy);
                return ctx.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        };
        match opened {
            Ok((session, notice)) => {
                self.turn_to(ctx, session);
                self.notice = notice;
            }
            Err(message) => self.notice = Some(Notice::error(message)),
        }
    }

    /// Gives up the open project, with whatever is unsaved in it.
    fn turn_to(&mut self, ctx: &egui::Context, session: Session) {
        self.remember_marks();
        self.autosave.iter_mut().for_each(Autosave::discard_copy);
        self.session = session;
        self.begin(ctx);
    }

    fn offer_behaviors(&mut self, folder: &Path) {
        let other = match Project::read(Project::folder_of(folder)) {
            Ok(other) => other,
            Err(error) => return self.notice = Some(Notice::error(error.to_string())),
        };
        let offer = |(_, behavior): (&str, &Behavior)| {
            let edit = Edit::BringIn { from: other.clone(), behavior: behavior.name.clone() };
            (Item::new(&behavior.name, &behavior.help), Request::Edit(edit))
        };
        self.dialog =
            Some(Dialog::choice("Bring in which behavior?", other.all().map(offer).collect()));
    }

    pub(super) fn note_as_recent(&mut self) {
        let Some(folder) = self.session.folder() else { return };
        let recent = &mut self.remembered.recent;
        recent.retain(|other| other != folder);
        recent.insert(0, folder.to_owned());
        recent.truncate(MOST_RECENT);
    }
}
