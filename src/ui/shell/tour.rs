//! The guided tour: a strip under the toolbar that asks for one thing at a time, and sees when it is done.

mod steps;

use egui::{Button, Frame, Id, LayerId, Margin, Order, Rect, Stroke, StrokeKind, Ui};
use egui_phosphor::regular::CHECK_CIRCLE;
use steps::{STEPS, TourStep};

use crate::ui::shared::context::{CanvasRequest, Cx, Request};
use crate::ui::shared::pane::Pane;
use crate::ui::theme::RADIUS;
use crate::ui::widgets;

const HEIGHT: f32 = 78.0;
const BUTTON_SIZE: egui::Vec2 = egui::vec2(98.0, 24.0);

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
    let strip = egui::Panel::top("tour").resizable(false).exact_size(HEIGHT).frame(frame);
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

/// Shows the buttons from right to left, and gives the tour as it goes on. All are always there, so that none moves under the pointer.
fn buttons(cx: &mut Cx, ui: &mut Ui, tour: Tour, step: &TourStep) -> Option<Tour> {
    let mut add = |is_enabled: bool, button: Button, help: &str| {
        ui.add_enabled(is_enabled, button.min_size(BUTTON_SIZE)).on_hover_text(help).clicked()
    };
    let (next, earlier) = (STEPS.get(tour.step + 1), tour.step.checked_sub(1));
    let leave = Button::new(if next.is_none() { "End the tour" } else { "Skip the tour" });
    if add(
        true,
        leave.selected(next.is_none() && tour.is_step_done),
        "The Help menu starts it again.",
    ) {
        return None;
    }
    let fill =
        if tour.is_step_done { cx.theme.good.gamma_multiply(0.45) } else { cx.theme.control };
    let goes_on =
        add(next.is_some(), Button::new("Next step").fill(fill), next.map_or("", |it| it.title));
    let goes_back =
        add(earlier.is_some(), Button::new("Previous"), earlier.map_or("", |it| STEPS[it].title));
    let request = (step.demonstrate)(cx).filter(|_| !tour.is_step_done);
    let is_asked = add(
        request.is_some(),
        Button::new("Do it for me"),
        "Takes this step, so that you can watch.",
    );
    cx.requests.extend(request.filter(|_| is_asked));
    let Some(step) = goes_on.then_some(tour.step + 1).or(earlier.filter(|_| goes_back)) else {
        return Some(tour);
    };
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
