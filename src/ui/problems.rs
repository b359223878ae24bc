//! The problems panel. A click jumps to a problem's place, and an obvious fix is one more click.

use egui::{Align, Layout, RichText, Ui, vec2};
use sandtable_model::Problem;

use super::context::{Cx, Request};
use super::theme::{ROW_HEIGHT, Theme};
use super::widgets::{self, Row};

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let mut problems: Vec<&Problem> = cx.problems().iter().collect();
    if problems.is_empty() {
        return widgets::hint(
            ui,
            "No problems. Any that come up as you type are listed here: click one to go there.",
        );
    }
    let open = cx.open_chart().map(|chart| chart.path);
    problems.sort_by_key(|problem| (Some(problem.place.file.as_str()) != open, problem.severity));
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, problem) in problems.into_iter().enumerate() {
        let size = vec2(ui.available_width(), ROW_HEIGHT);
        if !ui.is_rect_visible(
            egui::Rect::from_min_size(ui.cursor().min, size).expand(2.0 * ROW_HEIGHT),
        ) {
            ui.allocate_space(size);
            continue;
        }
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            fix_buttons(cx, ui, problem, 1);
            let found = cx.preview.locate(&problem.place);
            let (text, icon) =
                (widgets::sentence(&problem.cause), Some(cx.theme.severity(problem.is_error())));
            let help = format!("In {}. {}", found.title, widgets::sentence(&problem.remedy));
            let row = Row { icon, detail: &found.title, help: &help, ..Row::new(&text) };
            if row.show(ui, index).clicked() {
                cx.ask(Request::Reveal(found));
            }
        });
    }
}

/// While something is being typed, the problems are the preview's, and their fixes would not fit the project.
pub fn fix_buttons(cx: &mut Cx, ui: &mut Ui, problem: &Problem, most: usize) {
    if std::ptr::eq(cx.session, cx.preview) {
        for fix in cx.session.fixes(problem).into_iter().take(most) {
            let help = "Makes this change for you. Undo takes it back.";
            if widgets::button(ui, &widgets::sentence(&fix.label), help).clicked() {
                cx.edit(fix.edit);
            }
        }
    }
}

/// A problem's cause and remedy, in full.
pub fn explain(ui: &mut Ui, problem: &Problem) {
    let (glyph, colour) = Theme::of(ui).severity(problem.is_error());
    ui.horizontal_top(|ui| {
        ui.label(widgets::icon(glyph).color(colour));
        ui.vertical(|ui| {
            ui.add(
                egui::Label::new(RichText::new(widgets::sentence(&problem.cause)).color(colour))
                    .wrap(),
            );
            widgets::hint(ui, &widgets::sentence(&problem.remedy));
        });
    });
}
