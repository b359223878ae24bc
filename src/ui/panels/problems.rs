//! The problems panel. A click jumps to a problem's place, and an obvious fix is one more click.

use egui::{Align, Layout, Ui, vec2};
use sandtable_model::Problem;

use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::rows::fix_buttons;
use crate::ui::theme::ROW_HEIGHT;
use crate::ui::widgets::{self, Row};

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
