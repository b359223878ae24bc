//! The row of controls along the top of a panel.

use egui::{Button, Frame, Margin, StrokeKind, Ui, vec2};
use sandtable_model::Choices;

use super::Help;
use crate::ui::theme::{CONTROL_HEIGHT, PADDING, RADIUS, Theme};

/// Shows a row of controls, which wraps in a narrow panel.
pub fn bar(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui)) {
    let panel = egui::Panel::top(ui.id().with(name)).resizable(false);
    panel
        .frame(Frame::NONE.inner_margin(Margin::symmetric(PADDING, 5)))
        .show(ui, |ui| ui.horizontal_wrapped(controls));
}

/// Controls that go to the next row together.
pub fn kept_together<T>(ui: &mut Ui, width: f32, controls: impl FnOnce(&mut Ui) -> T) -> T {
    ui.allocate_ui_with_layout(
        vec2(width, CONTROL_HEIGHT),
        egui::Layout::left_to_right(egui::Align::Center),
        controls,
    )
    .inner
}

/// A filter that leaves room for the other controls.
pub fn bar_filter(ui: &mut Ui, text: &mut String, label: &str) -> String {
    kept_together(ui, 170.0, |ui| super::filter(ui, text, label))
}

pub fn toggle(ui: &mut Ui, name: &str, help: &str, is_on: bool, flip: impl FnOnce()) {
    let button = ui.add(Button::selectable(is_on, name));
    if !is_on {
        // Without it, one that is off would pass for a label.
        let outline = (1.0, Theme::of(ui).border);
        ui.painter().rect_stroke(button.rect, RADIUS, outline, StrokeKind::Inside);
    }
    if button.help(help).clicked() {
        flip();
    }
}

pub fn pick<C: Choices>(ui: &mut Ui, label: &str, help: &str, value: &mut C) {
    *value = super::choose_with_help(ui, [label, help], 96.0, value.name(), C::NAMES)
        .map_or(*value, |index| C::ALL[index]);
}
