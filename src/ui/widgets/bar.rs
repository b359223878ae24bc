//! The row of controls along the top of a panel.

use egui::{Button, Frame, Margin, Ui, vec2};
use sandtable_model::Choices;

/// It wraps in a narrow panel.
pub fn bar(ui: &mut Ui, name: &str, controls: impl FnOnce(&mut Ui)) {
    let panel = egui::Panel::top(ui.id().with(name)).resizable(false);
    panel
        .frame(Frame::NONE.inner_margin(Margin::symmetric(8, 5)))
        .show(ui, |ui| ui.horizontal_wrapped(controls));
}

/// Controls that go to the next row together.
pub fn kept_together<T>(ui: &mut Ui, width: f32, controls: impl FnOnce(&mut Ui) -> T) -> T {
    ui.allocate_ui_with_layout(
        vec2(width, 22.0),
        egui::Layout::left_to_right(egui::Align::Center),
        controls,
    )
    .inner
}

pub fn toggle(ui: &mut Ui, name: &str, help: &str, is_on: bool, flip: impl FnOnce()) {
    if ui.add(Button::selectable(is_on, name)).on_hover_text(help).clicked() {
        flip();
    }
}

pub fn pick<C: Choices>(ui: &mut Ui, label: &str, value: &mut C) {
    *value = super::choose(ui, label, 96.0, value.name(), C::NAMES)
        .map_or(*value, |index| C::ALL[index]);
}
