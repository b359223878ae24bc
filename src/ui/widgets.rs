//! The parts that panels are made of, so that they all look and behave alike.

pub mod assistance;
mod bar;
mod chooser;
mod cursor;
mod drop_down;
pub mod help;
mod line;
mod notice;
pub mod number;
pub mod raster;
pub mod rejection;
mod row;
mod section;
mod table;
pub mod viewport;

pub use bar::{bar, bar_filter, kept_together, pick, segments, toggle};
pub use chooser::{Chooser, Item, move_highlight, ranked};
pub use cursor::{cursor_byte, place_cursor};
pub use drop_down::{choose, choose_apart, choose_with_help};
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Button, Color32, FontId, Id, Rect, Response, RichText, Sense, Stroke, StrokeKind, Ui,
    WidgetInfo, WidgetType, vec2,
};
pub use help::{Help, with_key};
pub use line::{aside, labelled, line};
pub use notice::Notice;
pub use row::Row;
pub use section::{
    NO_MATCH, fold, heading, heading_text, heading_with, heading_with_add, hint, indented, padded,
    padded_hint,
};
pub use table::table;

use crate::ui::theme::{self, RADIUS, Theme};

/// Gives a control that shows no name of its own one for screen readers.
pub fn name(response: &Response, name: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
}

/// A label's first part, as `Type` in `Type of speed`. It identifies a row's control through a rename.
pub fn role_of(label: &str) -> &str {
    [" of ", " for "].iter().fold(label, |label, joint| label.split(joint).next().unwrap_or(label))
}

pub fn drop_focus(ctx: &egui::Context) {
    ctx.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
}

/// Something unseen that can hold the keyboard's focus.
pub fn focus_point(ui: &Ui, id: Id, label: &str) -> Response {
    let response =
        ui.interact(Rect::from_pos(ui.max_rect().min), id, Sense::focusable_noninteractive());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, label));
    response
}

/// A field that narrows a list. Gives what an entry must hold, in lower case.
pub fn filter(ui: &mut Ui, text: &mut String, label: &str) -> String {
    let field = egui::TextEdit::singleline(text).hint_text("Filter").margin(theme::FIELD_MARGIN);
    let field = ui.add(field.desired_width(f32::INFINITY));
    name(&field.help("Type part of a word to list only what has it"), label);
    text.trim().to_lowercase()
}

pub fn icon(glyph: &str) -> RichText {
    RichText::new(glyph).font(theme::icon_font())
}

pub fn bare_icon_button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding.x, 4.0);
    let response = ui.add(Button::new(icon(glyph)).frame_when_inactive(false));
    ui.spacing_mut().button_padding.x = padding;
    name(&response, label);
    response
}

pub fn icon_button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    bare_icon_button(ui, glyph, label).help(label)
}

/// A button with words on it.
pub fn button(ui: &mut Ui, text: &str, help: &str) -> Response {
    ui.button(text).help(help)
}

/// Keeps the arrow keys for something that has the focus, and gives the step that they ask for, with north up.
pub fn arrow_keys(ui: &Ui, response: &Response) -> glam::DVec2 {
    use egui::Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp};
    let filter =
        egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    let presses = |key| ui.input(|input| input.num_presses(key)) as f64;
    glam::DVec2::new(
        presses(ArrowRight) - presses(ArrowLeft),
        presses(ArrowUp) - presses(ArrowDown),
    )
}

/// A button's menu of names, which share their help. Gives the one that was just chosen.
pub fn menu<'n>(
    button: &Response,
    help: &'n str,
    names: impl Iterator<Item = &'n str>,
) -> Option<&'n str> {
    menu_with_help(button, names.map(|name| (name, help)))
}

pub fn menu_with_help<'n>(
    button: &Response,
    items: impl Iterator<Item = (&'n str, &'n str)>,
) -> Option<&'n str> {
    let mut items = items.peekable();
    let list = |ui: &mut Ui| {
        if items.peek().is_none() {
            ui.weak("There is nothing to choose from.");
        }
        items.filter(|(name, help)| self::button(ui, name, help).clicked()).last().map(|it| it.0)
    };
    egui::Popup::menu(button)
        .show(|ui| egui::ScrollArea::vertical().max_height(300.0).show(ui, list).inner)?
        .inner
}

/// One line of text, cut with an ellipsis where it does not fit.
pub fn clipped(
    ui: &Ui,
    text: &str,
    font: FontId,
    colour: Color32,
    width: f32,
) -> std::sync::Arc<egui::Galley> {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    ui.painter().layout_job(job)
}

pub fn tab(ui: &mut Ui, id: Id, title: &str, is_active: bool) -> Response {
    let theme = Theme::of(ui);
    let lay_out = |font, colour| ui.painter().layout_no_wrap(title.to_owned(), font, colour);
    let bold = lay_out(theme::strong_font(), theme.text);
    let plain = lay_out(theme::body_font(), Color32::PLACEHOLDER);
    let (_, rect) =
        ui.allocate_space(vec2(bold.size().x + 16.0, ui.available_height().min(theme::BAR_HEIGHT)));
    let response = ui.interact(rect, id, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_active, title));
    let text = if is_active { bold } else { plain };
    ui.painter().galley(
        rect.center() - text.size() / 2.0,
        text,
        if response.hovered() { theme.text } else { theme.weak_text },
    );
    if is_active {
        ui.painter().hline(
            rect.shrink(5.0).x_range(),
            rect.bottom() - 2.0,
            Stroke::new(2.0, theme.accent),
        );
    }
    focus_ring(ui, &response, rect.shrink(3.0));
    response
}

pub fn focus_ring(ui: &Ui, response: &Response, rect: Rect) {
    if response.has_focus() {
        ui.painter().rect_stroke(
            rect,
            RADIUS,
            Stroke::new(1.0, Theme::of(ui).accent),
            StrokeKind::Inside,
        );
    }
}

/// A sentence as a panel shows it: with a capital, and without the marks that set code apart in a terminal.
pub fn sentence(text: &str) -> String {
    let whole = sandtable_model::sentence::capitalised(text);
    let mut is_opening = false;
    let quote = |character| match character {
        '`' => {
            is_opening = !is_opening;
            if is_opening { '“' } else { '”' }
        }
        other => other,
    };
    whole.chars().map(quote).collect()
}
