//! Drop-down lists. Each gives the position of the option that was just chosen.

use egui::{ComboBox, Ui, vec2};

use super::{Help, help, name, role_of};
use crate::ui::theme::CONTROL_HEIGHT;

/// A drop-down list that has the help of its line.
pub fn choose(
    ui: &mut Ui,
    label: &str,
    width: f32,
    current: &str,
    options: &[impl AsRef<str>],
) -> Option<usize> {
    choose_with_help(ui, [label, ""], width, current, options)
}

pub fn choose_with_help(
    ui: &mut Ui,
    [label, help]: [&str; 2],
    width: f32,
    current: &str,
    options: &[impl AsRef<str>],
) -> Option<usize> {
    choose_apart(ui, 0, [label, help], width, current, options)
}

/// One of several drop-down lists in a row, whose labels may be alike.
pub fn choose_apart(
    ui: &mut Ui,
    nth: usize,
    [label, help]: [&str; 2],
    width: f32,
    current: &str,
    options: &[impl AsRef<str>],
) -> Option<usize> {
    let help = help::or_shared(ui, help).to_owned();
    let combo = ComboBox::from_id_salt((role_of(label), nth))
        .selected_text(current)
        .width(width)
        .height(ui.ctx().content_rect().height() * 0.6)
        .truncate();
    let shown = ui.allocate_ui(vec2(width, CONTROL_HEIGHT), |ui| {
        combo.show_ui(ui, |ui| {
            // The click that opens it also raises a dialog, which would then stay in front.
            ui.ctx().move_to_top(ui.layer_id());
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let clicks = options.iter().map(AsRef::as_ref).map(|option| {
                ui.selectable_label(option.trim() == current, option).help(&help).clicked()
            });
            clicks.collect::<Vec<_>>().into_iter().position(|is_clicked| is_clicked)
        })
    });
    name(&shown.inner.response.help(&help), label);
    shown.inner.inner.flatten()
}
