//! The row of controls along the top of a panel.

use egui::{Button, Frame, Margin, StrokeKind, Ui, vec2};
use sandtable_model::Choices;

use super::{Help, focus_ring};
use crate::ui::theme::{CONTROL_HEIGHT, PADDING, RADIUS, Theme, strong_font};
use egui::{Color32, Galley, Rect, Sense, WidgetInfo, WidgetType};

const PILL_RADIUS: u8 = 11;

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
    let button = ui.add(Button::selectable(is_on, name).corner_radius(PILL_RADIUS));
    if !is_on {
        // Without it, one that is off would pass for a label.
        let outline = (1.0, Theme::of(ui).border);
        ui.painter().rect_stroke(button.rect, PILL_RADIUS, outline, StrokeKind::Inside);
    }
    if button.help(help).clicked() {
        flip();
    }
}

pub fn pick<C: Choices>(ui: &mut Ui, label: &str, help: &str, value: &mut C) {
    *value = super::choose_with_help(ui, [label, help], 96.0, value.name(), C::NAMES)
        .map_or(*value, |index| C::ALL[index]);
}

/// Some buttons in one frame, of which one is on. Each has a name and a tooltip. Gives the one that was clicked.
pub fn segments(ui: &mut Ui, all: &[(&str, String)], current: usize) -> Option<usize> {
    let theme = Theme::of(ui);
    let texts: Vec<_> = all
        .iter()
        .map(|(name, _)| {
            ui.painter().layout_no_wrap((*name).to_owned(), strong_font(), Color32::PLACEHOLDER)
        })
        .collect();
    let width = |text: &Galley| text.size().x + 18.0;
    let (id, whole) = ui.allocate_space(vec2(
        texts.iter().map(|text| width(text)).sum::<f32>() + 2.0,
        CONTROL_HEIGHT,
    ));
    ui.painter().rect(
        whole.expand(1.0),
        RADIUS + 1,
        theme.canvas,
        (1.0, theme.border),
        StrokeKind::Inside,
    );
    let (mut left, mut chosen) = (whole.left() + 1.0, None);
    for (index, ((name, help), text)) in all.iter().zip(texts).enumerate() {
        let rect = Rect::from_x_y_ranges(left..=left + width(&text), whole.shrink(1.0).y_range());
        let (response, is_on) =
            (ui.interact(rect, id.with(index), Sense::click()), index == current);
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_on, name));
        if is_on {
            ui.painter().rect_filled(rect, RADIUS, theme.selected);
        }
        let colour = if is_on || response.hovered() { theme.text } else { theme.weak_text };
        ui.painter().galley(rect.center() - text.size() / 2.0, text, colour);
        focus_ring(ui, &response, rect);
        (left, chosen) = (rect.right(), chosen.or(response.help(help).clicked().then_some(index)));
    }
    chosen
}
