//! The guided tour: a strip under the toolbar that asks for one thing at a time, and sees when it is done.

mod steps;

use egui::{Button, Frame, Id, LayerId, Margin, Order, Rect, RichText, Stroke, StrokeKind, Ui};
use egui_phosphor::regular::CHECK_CIRCLE;
use steps::{STEPS, TourStep};

use crate::ui::shared::context::{CanvasRequest, Cx, Request};
use crate::ui::shared::pane::Pane;
use crate::ui::theme::RADIUS;
use crate::ui::widgets;

const HEIGHT: f32 = 78.0;

#[derive(Clone, Copy, Default)]
pub struct Tour {
    step: usize,
    has_begun_step: bool,
    /// Whether the step has been done. It stays so, whatever the author goes on to try.
    is_step_done: bool,
    pub has_exported: bool,
}

/// What a step can draw a ring round.
#[derive(Clone, Copy, PartialEq)]
pub enum Highlight {
    RunButton,
    Menu(&'static str),
    Pane(Pane),
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let Some(mut tour) = cx.states.get::<Option<Tour>>().copied().flatten() else { return };
    let step = &STEPS[tour.step];
    if !std::mem::replace(&mut tour.has_begun_step, true) {
        cx.requests.extend((step.prepare)(cx));
    }
    if !tour.is_step_done && (step.is_done)(cx) {
        tour.is_step_done = true;
        // The step may have made the chart larger.
        let is_in_chart = step.highlight == Highlight::Pane(Pane::CHART);
        cx.requests.extend(is_in_chart.then_some(Request::Canvas(CanvasRequest::Fit)));
    }
    let frame = Frame::NONE.fill(cx.theme.selected).inner_margin(Margin::symmetric(14, 8));
    let strip = egui::Panel::top("tour").resizable(false).min_size(HEIGHT).frame(frame);
    let sides = egui::Sides::new().shrink_left().wrap().spacing(24.0).height(HEIGHT - 16.0);
    let good = cx.theme.good;
    let shown = strip.show(ui, |ui| {
        sides.show(ui, |ui| words(ui, tour, step, good), |ui| buttons(cx, ui, tour, step)).1
    });
    *cx.states.get_mut::<Option<Tour>>() = shown.inner;
}

fn words(ui: &mut Ui, tour: Tour, step: &TourStep, good: egui::Color32) {
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.horizontal(|ui| {
            ui.heading(step.title);
            ui.label(format!("Step {} of {}", tour.step + 1, STEPS.len()));
            if tour.is_step_done {
                ui.label(widgets::icon(CHECK_CIRCLE).color(good));
            }
        });
        ui.label(if tour.is_step_done { step.afterword } else { step.task });
    });
}

/// Shows the buttons from right to left, and gives the tour as it goes on.
fn buttons(cx: &mut Cx, ui: &mut Ui, tour: Tour, step: &TourStep) -> Option<Tour> {
    let is_last = tour.step + 1 == STEPS.len();
    let leave = Button::new(if is_last { "End the tour" } else { "Skip the tour" });
    let leave = leave.selected(is_last && tour.is_step_done);
    if ui.add(leave).on_hover_text("The Help menu starts it again.").clicked() {
        return None;
    }
    let next = Button::new(RichText::new("Next step")).fill(match tour.is_step_done {
        true => cx.theme.good.gamma_multiply(0.45),
        false => cx.theme.control,
    });
    let mut turn = None;
    if !is_last && ui.add(next).on_hover_text(STEPS[tour.step + 1].title).clicked() {
        turn = Some(tour.step + 1);
    }
    if let Some(earlier) = tour.step.checked_sub(1)
        && ui.button("Previous").on_hover_text(STEPS[earlier].title).clicked()
    {
        turn = Some(earlier);
    }
    // Furthest from the edge, as it comes and goes, and the others must stay under the pointer.
    if !tour.is_step_done {
        let request = (step.demonstrate)(cx);
        let button = ui.add_enabled(request.is_some(), Button::new("Do it for me"));
        let button = button
            .on_hover_text("Takes this step, so that you can watch.")
            .on_disabled_hover_text("The project has changed too much for that.");
        cx.requests.extend(request.filter(|_| button.clicked()));
    }
    let Some(step) = turn else { return Some(tour) };
    ui.ctx().request_repaint();
    Some(Tour { step, ..Tour::default() })
}

/// Tells the tour where a highlight is in this frame.
pub fn highlight(cx: &Cx, ui: &Ui, highlight: Highlight, rect: Rect) {
    let is_wanted = |it: Tour| !it.is_step_done && STEPS[it.step].highlight == highlight;
    if cx.states.get::<Option<Tour>>().copied().flatten().is_some_and(is_wanted) {
        let painter = ui.ctx().layer_painter(LayerId::new(Order::Middle, Id::new("highlight")));
        painter.rect_stroke(rect, RADIUS, Stroke::new(2.0, cx.theme.live), StrokeKind::Middle);
    }
}
