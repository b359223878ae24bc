//! Notices what other programs do to the project's files, and asks the author where that meets unsaved edits.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sandtable_model::{Stamps, counted};
use sandtable_project::Keep;

use super::listed;
use crate::ui::shared::context::Dialog;
use crate::ui::shared::file_request::{FileRequest, Purpose};
use crate::ui::shell::App;
use crate::ui::widgets::Notice;

/// The time between polls. Polling, unlike being notified, also works on network drives.
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Watcher {
    folder: Option<PathBuf>,
    /// Whether the files have changed. The thread that looks ends when this is dropped.
    has_changed: Arc<AtomicBool>,
    /// The project's revision at the last reload.
    revision: u64,
}

impl Watcher {
    fn start(ctx: &egui::Context, folder: Option<PathBuf>) -> Self {
        let watcher = Self { folder: folder.clone(), ..Self::default() };
        let (has_changed, ctx) = (Arc::downgrade(&watcher.has_changed), ctx.clone());
        let Some(folder) = folder else { return watcher };
        std::thread::spawn(move || {
            let (mut last, mut told) = (None, None);
            while let Some(has_changed) = has_changed.upgrade() {
                let now = Some(Stamps::of(&folder).ok());
                // Only once they hold still, since a pull or an editor takes several steps.
                if now == last && now != told {
                    told.clone_from(&now);
                    has_changed.store(true, Ordering::Relaxed);
                    ctx.request_repaint();
                }
                last = now;
                std::thread::sleep(BETWEEN_LOOKS);
            }
        });
        watcher
    }
}

impl App {
    /// Reloads changed files, but only between gestures, as one under way builds its edit on the old file.
    pub(in crate::ui::shell) fn watch_the_disk(&mut self, ctx: &egui::Context) {
        if self.watcher.folder.as_deref() != self.session.folder() {
            self.watcher = Watcher::start(ctx, self.session.folder().map(PathBuf::from));
        }
        let is_busy = self.keyboard.draft.is_some() || ctx.input(|input| input.pointer.any_down());
        if is_busy || self.dialog.is_some() || self.picker.is_open() {
            return;
        }
        if self.watcher.has_changed.swap(false, Ordering::Relaxed) {
            self.reload(ctx);
            self.ask_about_clashes();
        } else if !self.session.clashes().is_empty()
            && self.watcher.revision != self.session.revision()
        {
            // Undo may have ended a clash that was put off.
            self.reload(ctx);
        }
    }

    pub(super) fn reload(&mut self, ctx: &egui::Context) {
        let revision = self.session.revision();
        let outcome = self.session.reload();
        if let Some(folder) = self.session.folder().filter(|_| self.session.revision() != revision)
        {
            let versions = crate::review::git::earlier_versions(folder, self.session.project());
            self.session.set_earlier_versions(versions);
        }
        self.watcher.revision = self.session.revision();
        let paths = match outcome {
            Ok(paths) if paths.is_empty() => return,
            Ok(paths) => paths,
            Err(error) => {
                let text = format!("The project stays as it is here, because {error}");
                return self.notice = Some(Notice::error(text));
            }
        };
        let project = self.session.project();
        let broken = paths.iter().find_map(|it| Some((it, project.file(it)?.problem()?)));
        self.notice = Some(match (broken, &paths[..]) {
            (Some((path, _)), _)
                if project.file(path).is_some_and(|it| it.unmerged().is_some()) =>
            {
                Notice::error(format!(
                    "A merge has left a conflict in {path}. Settle it in the Changes panel."
                ))
            }
            (Some((path, problem)), _) => Notice::error(format!(
                "{path} has changed on disk, and cannot be read: {}. See Problems.",
                problem.cause
            )),
            (None, [path]) => Notice::passing(format!("Reloaded {path}")),
            (None, _) => Notice::passing(format!("Reloaded {}", counted(paths.len(), "file"))),
        });
        self.show_changed_files(ctx);
    }

    pub(super) fn ask_about_clashes(&mut self) {
        let clashes = self.session.clashes();
        if clashes.is_empty() {
            return;
        }
        let told =
            clashes.iter().map(|(path, theirs)| match (theirs, self.session.own_path(path)) {
                (None, _) => format!("{path} (deleted)"),
                (Some(file), _) if let Some(why) = file.why_unreadable() => {
                    format!("{path} ({why})")
                }
                (_, own) if own != path => format!("{path} (you have it as {own})"),
                _ => path.clone(),
            });
        let copy = ("Save a copy…", FileRequest::Pick(Purpose::SaveAs));
        let mine = ("Keep mine", FileRequest::Keep(Keep::Mine));
        let theirs = ("Take theirs", FileRequest::Keep(Keep::Theirs));
        let (answers, advice) = match () {
            () if clashes.values().flatten().any(|it| it.problem().is_some()) => (
                vec![copy, theirs],
                "A file that cannot be read is never overwritten. Cancel and mend it, and you will be asked again.",
            ),
            () if self.session.can_keep_both() => (
                vec![("Keep both", FileRequest::Keep(Keep::Both)), mine, theirs],
                "The changes do not conflict, so both can be kept. If you keep only yours, saving replaces theirs.",
            ),
            () => (
                vec![copy, mine, theirs],
                "The changes cannot be joined. To have both, save a copy of the project. If you keep yours, saving replaces theirs.",
            ),
        };
        let text = format!(
            "Another program has changed what you have edited and not yet saved:\n\n{}\n\n{advice} \
             If you take theirs, Undo brings yours back.",
            listed(told.collect())
        );
        self.dialog = Some(Dialog::question("Whose changes should stay?", text, answers));
    }

    pub(super) fn settle_clashes(&mut self, ctx: &egui::Context, keep: Keep) {
        self.session.keep(keep);
        self.show_changed_files(ctx);
        if std::mem::take(&mut self.is_saving) {
            self.file(ctx, FileRequest::Save);
        }
    }
}
