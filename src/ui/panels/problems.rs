//! The problems panel, with a row for each cause. A click jumps to its place, and an obvious fix is one more click.

use egui::{Align, Layout, Ui, vec2};
use sandtable_model::{Problem, by_cause, counted};

use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::elements;
use crate::ui::shared::pane::Pane;
use crate::ui::shared::rows::fix_buttons;
use crate::ui::theme::ROW_HEIGHT;
use crate::ui::widgets::{self, Row};

#[derive(Default)]
struct Problems {
    /// The cause whose other places are listed.
    unfolded: Option<String>,
    /// The file whose problems come first. It stays while the pointer is here, so that no row moves under a click.
    first_file: Option<String>,
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let mut problems: Vec<&Problem> = cx.problems().iter().collect();
    if problems.is_empty() {
        return widgets::hint(
            ui,
            "No problems. Any that come up as you type are listed here: click one to go there.",
        );
    }
    let open = cx.open_chart().map(|chart| chart.path.to_owned());
    let first = &mut cx.states.get_mut::<Problems>().first_file;
    if first.is_none() || !ui.rect_contains_pointer(ui.clip_rect()) {
        *first = open;
    }
    problems.sort_by_key(|problem| (Some(&problem.place.file) != first.as_ref(), problem.severity));
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, group) in by_cause(problems).iter().enumerate() {
        row(cx, ui, group, (index, 0));
        if cx.states.get_mut::<Problems>().unfolded.as_ref() == Some(&group[0].cause) {
            (1..group.len()).for_each(|nth| row(cx, ui, &group[nth..=nth], (index, nth)));
        }
    }
}

/// A row for some problems with one cause. It is known by the positions of its cause and of its first problem in that.
fn row(cx: &mut Cx, ui: &mut Ui, problems: &[&Problem], position: (usize, usize)) {
    let (problem, size) = (problems[0], vec2(ui.available_width(), ROW_HEIGHT));
    if !ui
        .is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size).expand(2.0 * ROW_HEIGHT))
    {
        ui.allocate_space(size);
        return;
    }
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        fix_buttons(cx, ui, problems, 1);
        let file = cx.session.project().file(&problem.place.file);
        if file.is_some_and(|it| it.unmerged().is_some() && it.problem() == Some(problem))
            && widgets::button(ui, "Settle it", "Shows each conflict with both sides").clicked()
        {
            cx.ask(Request::Show(Pane::CHANGES));
        }
        if problems.len() > 1 {
            let unfolded = &mut cx.states.get_mut::<Problems>().unfolded;
            let is_on = unfolded.as_ref() == Some(&problem.cause);
            let (name, help) =
                (counted(problems.len(), "place"), "Lists each place that has this cause");
            widgets::toggle(ui, &name, help, is_on, || {
                *unfolded = (!is_on).then(|| problem.cause.clone())
            });
        }
        let found = cx.preview.locate(&problem.place);
        let (text, icon) =
            (elements::cause(cx, problem), Some(cx.theme.severity(problem.is_error())));
        let help = format!("In {}. {}", found.title, widgets::sentence(&problem.remedy));
        let depth = position.1.min(1);
        let row = Row { icon, depth, detail: &found.title, help: &help, ..Row::new(&text) };
        if row.show(ui, position).clicked() {
            cx.ask(Request::Reveal(found));
        }
    });
}
