//! The sections of a panel: their headings, their margins, and what they say while empty.

use egui::{Frame, Label, Margin, Response, RichText, Sides, Ui};
use egui_phosphor::regular::{CARET_DOWN, CARET_RIGHT, PLUS};

use super::{Help, Row, bare_icon_button};
use crate::ui::theme::{self, CONTROL_HEIGHT, PADDING};

/// What a list says whose filter lets nothing through.
pub const NO_MATCH: &str = "Nothing matches. Try fewer letters, or empty the filter.";

pub fn heading(ui: &mut Ui, title: &str) {
    heading_with(ui, title, |_| ());
}

/// A heading with a button that adds to the section. `about` is a sentence on what belongs there.
pub fn heading_with_add(ui: &mut Ui, [title, add, about]: [&str; 3], is_empty: bool) -> Response {
    let button = heading_with(ui, title, |ui| bare_icon_button(ui, PLUS, add));
    if is_empty {
        let advice = RichText::new(format!("{about} Add one with\u{a0}+."));
        ui.add(Label::new(advice.small().weak()).wrap());
    }
    button.help(format!("{add}\n{about}"))
}

pub fn heading_with<T>(ui: &mut Ui, title: &str, on_the_right: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(6.0);
    let text = heading_text(title);
    Sides::new().height(CONTROL_HEIGHT).show(ui, |ui| ui.label(text), on_the_right).1
}

pub fn heading_text(title: &str) -> RichText {
    RichText::new(title.to_uppercase()).font(theme::heading_font()).extra_letter_spacing(0.4).weak()
}

/// What an empty panel or section says.
pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).weak()).wrap());
}

/// What a panel says that has no list to give it a margin.
pub fn padded_hint(ui: &mut Ui, text: &str) {
    padded(ui, |ui| hint(ui, text));
}

pub fn padded<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    Frame::NONE.inner_margin(PADDING).show(ui, contents).inner
}

/// What belongs to the line above, and stands under its text and not its icon.
pub fn indented(ui: &mut Ui, left: i8, contents: impl FnOnce(&mut Ui)) {
    Frame::NONE.inner_margin(Margin { left, ..Margin::ZERO }).show(ui, contents);
}

/// A row that opens on what few authors need. `summary` says what is set within.
pub fn fold(ui: &mut Ui, [title, summary, name]: [&str; 3], contents: impl FnOnce(&mut Ui)) {
    let id = ui.id().with(title);
    let was_open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let icon =
        Some((if was_open { CARET_DOWN } else { CARET_RIGHT }, ui.visuals().weak_text_color()));
    let row =
        Row { icon, detail: summary, help: "Show or hide these", ..Row::new(title) }.show(ui, id);
    super::name(&row, name);
    let is_open = was_open != row.clicked();
    ui.data_mut(|data| data.insert_temp(id, is_open));
    if is_open {
        contents(ui);
    }
}
