//! Adds a map that is imported or generated, after showing it.

use std::path::Path;

use sandtable_model::{Map, write_bytes};
use sandtable_project::{Edit, free_name};

use super::App;
use crate::importing::maps::{MapImport, NewMap};
use crate::ui::panels::map_editor::MapEditor;
use crate::ui::shared::context::{Dialog, DialogBody};
use crate::ui::shell::map_preview::MapPreview;
use crate::ui::widgets::Notice;

impl App {
    pub(super) fn offer_map(&mut self, file: Option<&Path>) {
        let project = self.session.project();
        let name = file
            .is_none()
            .then(|| free_name("building", |name| project.named::<Map>(name).is_some()));
        let preview = MapPreview::new(MapImport::new(project, file, name.as_deref()));
        let title = if file.is_some() { "Import a map" } else { "Generate a building" };
        self.dialog = Some(Dialog::new(title, DialogBody::Form(Box::new(preview))));
    }

    pub(super) fn add_map(&mut self, new: &NewMap, file: Option<&Path>) {
        let mut map = Box::new(new.imported.map.clone());
        match (new.picture(), self.session.folder(), file) {
            (Some((path, bytes)), Some(folder), _) => {
                if let Err(error) = write_bytes(&folder.join(path), bytes) {
                    return self.notice = Some(Notice::error(error.to_string()));
                }
            }
            // A project that has never been saved has no place for a picture, so it is read from the plan itself.
            (Some(_), None, Some(file)) => {
                map.pictures[0].file = file.to_string_lossy().into_owned()
            }
            _ => {}
        }
        let blank = (!new.is_renewed).then(|| Edit::NewMap { name: new.name().to_owned() });
        let edits =
            blank.into_iter().chain([Edit::SetMap { path: new.path.clone(), map }]).collect();
        let verb = if file.is_some() { "import" } else { "generate" };
        self.edit(Edit::Together { name: format!("{verb} the map {}", new.name()), edits });
        if self.session.project().file(&new.path).is_some() {
            self.edit_map(new.path.clone(), Vec::new());
            self.states.get_mut::<MapEditor>().camera.fit();
        }
    }
}
