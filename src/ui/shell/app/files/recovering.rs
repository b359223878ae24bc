//! Keeps a copy of unsaved work, and offers what an earlier window has left.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sandtable_model::counted;
use sandtable_model::paths::Shown;
use sandtable_project::{AbandonedCopy, Recovery};

use super::listed;
use crate::ui::shared::context::{Dialog, Request};
use crate::ui::shared::file_request::{Destination, FileRequest};
use crate::ui::shell::App;
use crate::ui::widgets::Notice;
use crate::worlds;

const BETWEEN_COPIES_S: f64 = 3.0;

pub struct Autosave {
    /// The folder of the copies.
    pub folder_of_copies: PathBuf,
    recovery: Recovery,
    /// The copies that earlier windows have left, the latest first.
    abandoned_copies: Vec<AbandonedCopy>,
    /// What the copy is of.
    kept: Option<Work>,
    kept_at_s: f64,
    has_failed: bool,
}

/// Tells one state of the author's work from another.
#[derive(PartialEq)]
struct Work {
    revision: u64,
    is_dirty: bool,
    /// The text of a field that has been changed, and not yet entered.
    typed: Option<String>,
}

impl Autosave {
    /// Discards the copy, once the author has saved the work or given it up.
    pub fn discard_copy(&mut self) {
        self.recovery.discard();
        self.kept = None;
    }
}

impl App {
    /// Keeps copies of unsaved work in a folder, and offers any that a crash has left there.
    pub fn with_recovery(mut self, folder_of_copies: &Path) -> Self {
        let mut abandoned_copies = AbandonedCopy::all_on(folder_of_copies);
        abandoned_copies
            .sort_by_key(|it| it.folder().is_some() && it.folder() != self.session.folder());
        let recovery = Recovery::new(folder_of_copies);
        self.autosave = Some(Autosave {
            folder_of_copies: folder_of_copies.to_owned(),
            recovery,
            abandoned_copies,
            kept: None,
            kept_at_s: f64::MIN,
            has_failed: false,
        });
        self.offer_recovery();
        self
    }

    /// The work as it is now, if the copy is of something else.
    fn work_to_keep(&self) -> Option<Work> {
        let autosave = self.autosave.as_ref().filter(|_| !self.is_quitting)?;
        let draft = self.keyboard.draft.as_ref().filter(|draft| draft.request.is_some());
        let work = Work {
            revision: self.session.revision(),
            is_dirty: self.session.is_dirty(),
            typed: draft.map(|draft| draft.text.clone()),
        };
        Some(work).filter(|work| autosave.kept.as_ref() != Some(work))
    }

    /// Keeps a copy of unsaved work, at most every few seconds.
    pub(in crate::ui::shell) fn keep_a_copy(&mut self, ctx: &egui::Context) {
        let (Some(work), Some(autosave)) = (self.work_to_keep(), &mut self.autosave) else {
            return;
        };
        if work.is_dirty || work.typed.is_some() {
            let now = ctx.input(|input| input.time);
            let left = autosave.kept_at_s + BETWEEN_COPIES_S - now;
            if left > 0.0 {
                return ctx.request_repaint_after_secs(left as f32);
            }
            autosave.kept_at_s = now;
        }
        self.keep_a_copy_now();
    }

    pub(in crate::ui::shell) fn keep_a_copy_now(&mut self) {
        let (Some(work), Some(autosave)) = (self.work_to_keep(), &mut self.autosave) else {
            return;
        };
        let mut with_typing = self.session.scratch_copy();
        if let Some(Request::Edit(edit)) =
            self.keyboard.draft.as_ref().and_then(|it| it.request.as_ref())
        {
            // Text that would be refused is left out.
            let _ = with_typing.apply(edit.clone());
        }
        let outcome = autosave.recovery.keep_as(&self.session, with_typing.project());
        autosave.kept = Some(work);
        let is_news = !std::mem::replace(&mut autosave.has_failed, outcome.is_err());
        if let (Err(error), true) = (outcome, is_news) {
            let text = format!("A crash would lose unsaved work, so save often: {error}");
            self.notice = Some(Notice::error(text));
        }
    }

    pub(super) fn offer_recovery_on_request(&mut self) {
        self.offer_recovery();
        if self.dialog.is_none() {
            self.notice = Some(Notice::passing("No crash has left any unsaved work.".into()));
        }
    }

    fn offer_recovery(&mut self) {
        let abandoned_copies = self.autosave.iter_mut().flat_map(|it| &mut it.abandoned_copies);
        abandoned_copies.for_each(|it| it.follow(&self.session));
        let Some(abandoned) = self.autosave.as_ref().and_then(|it| it.abandoned_copies.first())
        else {
            return;
        };
        let what = match abandoned.folder() {
            Some(folder) => {
                format!(
                    "In {}:\n{}",
                    folder.shown(),
                    listed(abandoned.paths().map(Into::into).collect())
                )
            }
            None => "The project had never been saved.".to_owned(),
        };
        let text = format!(
            "Sandtable ended {} before your changes to {} were saved.\n\n{what}\n\n\
             If you cancel, the File menu and the next start offer them again.",
            ago(abandoned.kept_at.elapsed().unwrap_or_default()),
            abandoned.name(),
        );
        let answers = [
            ("Recover", FileRequest::Leave(Destination::Recovered)),
            ("Discard", FileRequest::DiscardAbandoned),
        ];
        self.dialog = Some(Dialog::question("Recover unsaved work?", text, answers));
    }

    pub(super) fn discard_abandoned(&mut self) {
        if let Some(autosave) = self.autosave.as_mut().filter(|it| !it.abandoned_copies.is_empty())
        {
            autosave.abandoned_copies.remove(0).discard();
        }
        self.offer_recovery();
    }

    pub(super) fn recover(&mut self, ctx: &egui::Context) {
        let Some(abandoned) = self.autosave.as_ref().and_then(|it| it.abandoned_copies.first())
        else {
            return;
        };
        let session = match abandoned.recover(worlds::rules) {
            Ok(session) => session,
            Err(error) => {
                let text = format!("The work is still kept, but cannot be put back yet: {error}");
                return self.notice = Some(Notice::error(text));
            }
        };
        self.turn_to(ctx, session);
        self.notice = Some(Notice::lasting("Recovered your work. It is not saved yet.".into()));
        if let Some(autosave) = &mut self.autosave {
            let abandoned = autosave.abandoned_copies.remove(0);
            // The old copy goes only once there is a new one.
            if autosave.recovery.keep(&self.session).is_ok() {
                abandoned.discard();
            }
        }
        self.ask_about_clashes();
    }
}

fn ago(time: Duration) -> String {
    match time.as_secs() as usize / 60 {
        0 => "a moment ago".to_owned(),
        minutes @ ..60 => format!("{} ago", counted(minutes, "minute")),
        minutes @ ..2_880 => format!("{} ago", counted(minutes / 60, "hour")),
        minutes => format!("{} ago", counted(minutes / 1_440, "day")),
    }
}
