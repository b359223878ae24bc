//! The changes panel: the conflicts that a merge has left, and what differs from the saved files or from a revision.

mod conflicts;
mod rows;
mod runs;

use std::sync::Arc;
use std::time::Duration;

use egui::{Align, Layout, TextEdit, Ui};
use egui_phosphor::regular as icons;
use sandtable_model::{Change as Kind, counted};
use sandtable_project::{ChartRef, Edit, Symbol};

use rows::{reveal, wrapped_row};

use crate::review::{Change, Renaming, Review, Version, git};
use crate::ui::shared::background_query::BackgroundQuery;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::theme;
use crate::ui::widgets::{self, Help, Notice};

const MOST_SHOWN: usize = 500;
const PATIENCE: Duration = Duration::from_millis(25);

/// What a review is of. It is made again when any of this changes.
#[derive(PartialEq)]
struct Question {
    project_revision: u64,
    is_dirty: bool,
    git_revision: Option<(String, u32)>,
}

struct Changes {
    is_against_git: bool,
    typed: String,
    /// The revision that was last asked for, and how often one has been. The same name may be another commit by now.
    git_revision: (String, u32),
    /// Whether git could merge the project with Sandtable and does not, for the folder that was last looked at.
    needs_setup: Option<(std::path::PathBuf, bool)>,
    review: BackgroundQuery<Question, Result<Arc<Review>, String>>,
}

impl Default for Changes {
    fn default() -> Self {
        let (needs_setup, review) = Default::default();
        Self {
            is_against_git: false,
            typed: "HEAD".into(),
            git_revision: ("HEAD".into(), 0),
            needs_setup,
            review,
        }
    }
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    conflicts::show(cx, ui);
    let (review, is_current) = ui
        .horizontal_wrapped(|ui| {
            choose_the_old_version(cx, ui);
            let (review, is_current) = review(cx, ui);
            if let Some(Ok(review)) = &review {
                ui.weak(counted(review.changes.len(), "change"));
                runs::button(cx, ui, review);
            }
            offer_setup(cx, ui);
            (review, is_current)
        })
        .inner;
    let marked = review.clone().and_then(Result::ok);
    if cx.view.review.as_ref().map(Arc::as_ptr) != marked.as_ref().map(Arc::as_ptr) {
        // The chart may have been drawn already.
        cx.view.review = marked;
        ui.ctx().request_repaint();
    }
    let review = match review {
        None => return widgets::hint(ui, "Comparing…"),
        Some(Err(cause)) => return drop(ui.colored_label(cx.theme.error, cause)),
        Some(Ok(review)) => review,
    };
    if review.changes.is_empty() {
        widgets::hint(
            ui,
            "The project means the same as that version. What you change is listed here, and marked on its chart.",
        );
    }
    runs::show(cx, ui, &review);
    for (index, change) in review.changes.iter().enumerate().take(MOST_SHOWN) {
        ui.push_id(index, |ui| row(cx, ui, (&review, change), is_current));
    }
    if !review.layout.is_empty() {
        widgets::hint(ui, &format!("The layout has changed in {}.", review.layout.join(", ")));
    }
}

fn choose_the_old_version(cx: &mut Cx, ui: &mut Ui) {
    let state = cx.states.get_mut::<Changes>();
    ui.label("Against");
    let choices = [
        ("Saved", "Compares with the files as they were last saved"),
        ("Revision", "Compares with a commit, a branch or a tag in git"),
    ];
    if let Some(index) = widgets::segments(
        ui,
        &choices.map(|(name, help)| (name, help.to_owned())),
        state.is_against_git.into(),
    ) {
        (state.is_against_git, state.git_revision.1) = (index == 1, state.git_revision.1 + 1);
    }
    if state.is_against_git {
        let field = ui.add(
            TextEdit::singleline(&mut state.typed).margin(theme::FIELD_MARGIN).desired_width(120.0),
        );
        let field = field.help("A commit, a branch or a tag. Press Enter to compare with it.");
        widgets::name(&field, "Revision to compare with");
        if field.lost_focus() {
            state.git_revision = (state.typed.trim().to_owned(), state.git_revision.1 + 1);
        }
    }
}

/// The latest review, and whether it is of the project as it now is.
fn review(cx: &mut Cx, ui: &Ui) -> (Option<Result<Arc<Review>, String>>, bool) {
    let (session, state) = (cx.session, cx.states.get_mut::<Changes>());
    let git_revision = state.is_against_git.then(|| state.git_revision.clone());
    let question = || Question {
        project_revision: session.revision(),
        is_dirty: session.is_dirty(),
        git_revision: git_revision.clone(),
    };
    state.review.ask(ui.ctx(), question(), PATIENCE, || {
        let new =
            Version { project: session.project().clone(), compiled: session.compiled().clone() };
        let (saved, folder) =
            (session.saved().clone(), session.folder().map(std::path::Path::to_owned));
        move |question: &Question| {
            let old = match (&question.git_revision, folder) {
                (None, _) => saved,
                (Some((revision, _)), Some(folder)) => git::project_at(&folder, revision)?,
                (Some(_), None) => {
                    return Err("Save the project in a git repository first.".to_owned());
                }
            };
            Ok(Arc::new(Review::new(Version::of(old), new)))
        }
    });
    let is_current = state.review.answer_to(&question()).is_some();
    (state.review.latest().cloned(), is_current)
}

fn offer_setup(cx: &mut Cx, ui: &mut Ui) {
    let (Some(folder), state) = (cx.session.folder(), cx.states.get_mut::<Changes>()) else {
        return;
    };
    state.needs_setup.take_if(|(known, _)| known != folder);
    let look = || (folder.to_owned(), git::is_in_a_repository(folder) && !git::is_set_up(folder));
    let help = "Has git merge this project's files by their parts, and not by lines. It writes .gitattributes, which you then commit.";
    if state.needs_setup.get_or_insert_with(look).1
        && widgets::button(ui, "Set up merging in git", help).clicked()
    {
        state.needs_setup = None;
        cx.ask(Request::Tell(match git::set_up(folder) {
            Ok(()) => Notice::lasting(
                "Git now merges this project with Sandtable. Commit .gitattributes.".into(),
            ),
            Err(cause) => Notice::error(cause),
        }));
    }
}

fn row(cx: &mut Cx, ui: &mut Ui, (review, change): (&Review, &Change), is_current: bool) {
    let icon = match change.kind {
        Kind::Added => (icons::PLUS, cx.theme.good),
        Kind::Changed => (icons::PENCIL_SIMPLE, cx.theme.number),
        Kind::Removed => (icons::MINUS, cx.theme.error),
    };
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        let button = ui.add_enabled(is_current, egui::Button::new("Revert")).help("Takes this change back. Undo makes it again.");
        widgets::name(&button, &format!("Revert {}", change.words));
        if button.clicked() {
            let refusal = "This cannot be taken back alone. If it is a connector or a mark, bring back its elements first. Otherwise change it in the inspector.";
            cx.ask(reverting(review, change).map_or_else(|| Request::Tell(Notice::error(refusal.into())), Request::Edit));
        }
        if wrapped_row(ui, icon, &change.words, "Go there").clicked() {
            reveal(cx, change.path(), change.variant(), change.part());
        }
    });
}

fn reverting(review: &Review, change: &Change) -> Option<Edit> {
    if let Some((of, names)) = review.earlier_order(change) {
        return Some(Edit::SortParameters { of, names });
    }
    let Some(Renaming { list, owner, old, new }) = &change.renaming else {
        return Some(Edit::ReplaceFiles {
            name: "revert a change".into(),
            files: review.reverted(change)?,
        });
    };
    let (of, name) = (owner.clone(), new.clone());
    let symbol = match list.as_str() {
        "" | "actions" | "predicates" | "events" => Symbol::Callable(name),
        "enums" | "handles" | "categories" => Symbol::Type(name),
        "parameters" => Symbol::Parameter { of, name },
        "locals" => {
            let variant = review.behaviors(change)[1]?
                .variants
                .iter()
                .position(|it| Some(it.label().as_str()) == change.variant())?;
            Symbol::Local { of: ChartRef { behavior: of, variant }, name }
        }
        _ => Symbol::Global(name),
    };
    Some(Edit::Rename { symbol, to: old.clone() })
}
