//! Takes in a game's catalog, after showing what that would change.

use std::path::Path;

use sandtable_exchange::game_catalog::{self, Intake};
use sandtable_model::paths::Shown;
use sandtable_model::{Catalog, counted, read_text};
use sandtable_project::Edit;

use super::App;
use crate::ui::shared::context::Dialog;
use crate::ui::shared::file_request::FileRequest;
use crate::ui::widgets::Notice;
use crate::worlds;

const MOST_CHANGES_TOLD: usize = 20;

impl App {
    fn intake(&self, text: &str) -> Result<Intake, String> {
        let (project, symbols) = (self.session.project(), &self.session.compiled().symbols);
        game_catalog::intake(project, symbols, &self.session.home::<Catalog>(), text)
    }

    pub(super) fn offer_catalog(&mut self, path: &Path) {
        let read = read_text(path).map_err(|error| error.to_string());
        let refusal = |reason| format!("{} cannot be taken in, as {reason}.", path.shown());
        match read.and_then(|text| Ok((self.intake(&text).map_err(refusal)?, text))) {
            Ok((intake, _)) if intake.changes.is_empty() => {
                self.notice = Some(Notice::lasting(
                    ["The catalog has all that the game has.".to_owned()]
                        .into_iter()
                        .chain(lacking(&intake))
                        .collect::<Vec<_>>()
                        .join("\n"),
                ))
            }
            Ok((intake, text)) => {
                let answers = [("Take it in", FileRequest::TakeCatalog(text))];
                self.dialog = Some(Dialog::question(
                    "Take in the game's catalog?",
                    self.preview(intake),
                    answers,
                ));
            }
            Err(reason) => self.notice = Some(Notice::error(reason)),
        }
    }

    fn preview(&self, intake: Intake) -> String {
        let mut lines: Vec<String> =
            intake.changes.iter().take(MOST_CHANGES_TOLD).cloned().collect();
        if let more @ 1.. = intake.changes.len() - lines.len() {
            lines.push(format!("It makes {} besides.", counted(more, "change")));
        }
        lines.extend(lacking(&intake));
        let mut project = self.session.project().clone();
        intake.catalogs.into_iter().for_each(|(path, catalog)| project.set(&path, catalog));
        if let errors @ 1.. = worlds::compile(&project)
            .error_count()
            .saturating_sub(self.session.compiled().error_count())
        {
            lines.push(format!(
                "It brings {}, which the Problems panel will list.",
                counted(errors, "new error")
            ));
        }
        lines.join("\n")
    }

    pub(super) fn take_catalog(&mut self, text: &str) {
        let Ok(intake) = self.intake(text) else { return };
        let edits = intake
            .catalogs
            .into_iter()
            .map(|(path, catalog)| Edit::SetCatalog { path, catalog })
            .collect();
        self.edit(Edit::Together { name: "take in the game's catalog".to_owned(), edits });
    }
}

fn lacking(intake: &Intake) -> Option<String> {
    let names =
        intake.lacking.iter().take(MOST_CHANGES_TOLD).cloned().collect::<Vec<_>>().join(", ");
    (!names.is_empty()).then(|| format!("These stay, though the game does not have them: {names}."))
}
