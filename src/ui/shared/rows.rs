//! Rows that several panels show: a subject for the inspector, and a problem with its fixes.

use egui::{Response, RichText, Ui};
use sandtable_model::Problem;

use super::context::{Cx, Request};
use super::view::Subject;
use crate::ui::theme::Theme;
use crate::ui::widgets::{self, Row};

pub const EDIT_HELP: &str = "Edit it in the inspector";

/// A row that shows something in the inspector.
pub fn inspectable(cx: &mut Cx, ui: &mut Ui, row: Row, subject: Subject) -> Response {
    let salt = (format!("{subject:?}"), row.text);
    let response =
        Row { is_selected: row.depth == 0 && cx.view.subject == subject, ..row }.show(ui, salt);
    if response.clicked() {
        cx.ask(Request::Inspect(subject));
    }
    response
}

/// Shows the fixes for some problems with one cause, unless something is being typed: a fix for the preview would not fit the project.
pub fn fix_buttons(cx: &mut Cx, ui: &mut Ui, problems: &[&Problem], most: usize) {
    if std::ptr::eq(cx.session, cx.preview) {
        for fix in cx.session.fixes(problems[0]).into_iter().take(most) {
            let help = "Makes this change for you. Undo takes it back.";
            if widgets::button(ui, &widgets::sentence(&fix.label), help).clicked() {
                cx.edit(cx.session.fix_everywhere(fix, problems));
            }
        }
    }
}

/// A problem's cause and remedy, in full.
pub fn explain(cx: &Cx, ui: &mut Ui, problem: &Problem) {
    let (glyph, colour) = Theme::of(ui).severity(problem.is_error());
    ui.horizontal_top(|ui| {
        ui.label(widgets::icon(glyph).color(colour));
        ui.vertical(|ui| {
            ui.add(
                egui::Label::new(RichText::new(super::elements::cause(cx, problem)).color(colour))
                    .wrap(),
            );
            widgets::hint(ui, &widgets::sentence(&problem.remedy));
        });
    });
}
