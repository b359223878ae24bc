//! A picture of an experiment that has no results yet: its factors' levels, and what is measured.

use egui::{
    Color32, Frame, ScrollArea, Sense, StrokeKind, TextStyle, Ui, WidgetInfo, WidgetType, vec2,
};
use egui_phosphor::regular::{ARROW_DOWN, X};
use sandtable_model::counted;
use sandtable_model::experiment::Experiment;

use crate::ui::shared::context::Cx;
use crate::ui::theme::RADIUS;
use crate::ui::widgets;

pub fn show(cx: &Cx, ui: &mut Ui, experiment: &Experiment) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 10.0;
        if !experiment.help.is_empty() {
            ui.heading(&experiment.help);
        }
        for (index, factor) in
            experiment.factors.iter().filter(|it| it.levels.len() > 1).enumerate()
        {
            let levels = (0..factor.levels.len()).map(|level| factor.level_name(level));
            card(cx, ui, &factor.name, levels, cx.theme.side(Some(index)));
            sign(ui, X);
        }
        let runs =
            format!("{} of {}", counted(experiment.runs as usize, "run"), experiment.scenario);
        card(cx, ui, "For each combination", [runs], cx.theme.weak_text);
        sign(ui, ARROW_DOWN);
        card(
            cx,
            ui,
            "Measured",
            experiment.measures.iter().map(|it| it.name.clone()),
            cx.theme.live,
        );
        let all = experiment.combinations().saturating_mul(experiment.runs as usize);
        widgets::hint(
            ui,
            &format!("Press Start to make its {all} runs. The plot is drawn as they come in."),
        );
    });
}

fn sign(ui: &mut Ui, glyph: &str) {
    ui.vertical_centered(|ui| ui.label(widgets::icon(glyph).weak()));
}

fn card(
    cx: &Cx,
    ui: &mut Ui,
    title: &str,
    parts: impl IntoIterator<Item = String>,
    colour: Color32,
) {
    let frame =
        Frame::NONE.fill(cx.theme.canvas).stroke((1.0, cx.theme.border)).corner_radius(RADIUS);
    frame.inner_margin(12).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(widgets::heading_text(title));
        ui.horizontal_wrapped(|ui| {
            for part in parts {
                let text = ui.painter().layout_no_wrap(
                    part,
                    TextStyle::Body.resolve(ui.style()),
                    cx.theme.text,
                );
                let (rect, response) =
                    ui.allocate_exact_size(text.size() + vec2(24.0, 8.0), Sense::hover());
                response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, text.text()));
                ui.painter().rect(
                    rect,
                    14,
                    colour.gamma_multiply(0.2),
                    (1.0, colour),
                    StrokeKind::Inside,
                );
                ui.painter().galley(rect.center() - text.size() / 2.0, text, cx.theme.text);
            }
        });
    });
}
