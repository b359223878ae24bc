//! The parts that panels are made of, so that they all look and behave alike.

mod assistance;
mod bar;
mod chooser;
mod field;
mod notice;

use std::hash::Hash;

pub use bar::{bar, kept_together, pick, toggle};
pub use chooser::{Chooser, Item, ranked};
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Button, Color32, ComboBox, FontId, Id, Layout, Rect, Response, RichText, Sense, Stroke,
    StrokeKind, TextStyle, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
pub use field::{Draft, Field, place_cursor};
pub use notice::Notice;

use super::theme::{self, RADIUS, ROW_HEIGHT, Theme};

/// The width of the labels in a form.
const LABEL_WIDTH: f32 = 88.0;
/// Also the step of indentation, so that what is in a folder stands under its name.
const ICON_WIDTH: f32 = 20.0;

/// Gives a control that shows no name of its own one for screen readers.
pub fn name(response: &Response, name: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
}

/// `Type`, in `Type of speed`. It tells the controls of one row apart, and keeps their focus through a rename.
fn role_of(label: &str) -> &str {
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
    name(
        &ui.add(
            egui::TextEdit::singleline(text)
                .hint_text("Filter")
                .margin(5)
                .desired_width(f32::INFINITY),
        ),
        label,
    );
    text.trim().to_lowercase()
}

pub fn icon(glyph: &str) -> RichText {
    RichText::new(glyph).font(FontId::new(15.0, theme::icons()))
}

pub fn bare_icon_button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding.x, 4.0);
    let response = ui.add(Button::new(icon(glyph)).frame_when_inactive(false));
    ui.spacing_mut().button_padding.x = padding;
    name(&response, label);
    response
}

pub fn icon_button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    bare_icon_button(ui, glyph, label).on_hover_text(label)
}

pub fn heading(ui: &mut Ui, title: &str) {
    heading_with(ui, title, |_| ());
}

/// A section's heading, with a button that adds to the section.
pub fn heading_with_add(ui: &mut Ui, title: &str, add: &str) -> Response {
    heading_with(ui, title, |ui| icon_button(ui, egui_phosphor::regular::PLUS, add))
}

pub fn heading_with<T>(ui: &mut Ui, title: &str, on_the_right: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(6.0);
    let text = RichText::new(title.to_uppercase())
        .font(FontId::new(11.0, theme::bold()))
        .extra_letter_spacing(0.4)
        .weak();
    egui::Sides::new().height(22.0).show(ui, |ui| ui.label(text), on_the_right).1
}

/// What an empty panel or section says.
pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).weak()).wrap());
}

/// What a panel says that has no list to give it a margin.
pub fn padded_hint(ui: &mut Ui, text: &str) {
    egui::Frame::NONE.inner_margin(12).show(ui, |ui| hint(ui, text));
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

/// A line of a form: its label, then its control.
pub fn labelled<T>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(
            vec2(LABEL_WIDTH, 22.0),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_min_width(LABEL_WIDTH);
                ui.add(egui::Label::new(RichText::new(label).weak()).truncate());
            },
        );
        control(ui)
    });
    row.inner
}

/// A word between the controls of a form's line.
pub fn aside(ui: &mut Ui, text: &str) {
    ui.horizontal(|ui| ui.weak(text));
}

/// A drop-down list. Gives the position of the option that was just chosen.
pub fn choose(
    ui: &mut Ui,
    label: &str,
    width: f32,
    current: &str,
    options: &[impl AsRef<str>],
) -> Option<usize> {
    choose_apart(ui, 0, label, width, current, options)
}

/// The same for one of several in a row, whose labels may be alike.
pub fn choose_apart(
    ui: &mut Ui,
    nth: usize,
    label: &str,
    width: f32,
    current: &str,
    options: &[impl AsRef<str>],
) -> Option<usize> {
    let combo = ComboBox::from_id_salt((role_of(label), nth))
        .selected_text(current)
        .width(width)
        .height(ui.ctx().content_rect().height() * 0.6)
        .truncate();
    let shown = ui.allocate_ui(vec2(width, 22.0), |ui| {
        combo.show_ui(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let clicks = options
                .iter()
                .map(AsRef::as_ref)
                .map(|option| ui.selectable_label(option.trim() == current, option).clicked());
            clicks.collect::<Vec<_>>().into_iter().position(|is_clicked| is_clicked)
        })
    });
    name(&shown.inner.response, label);
    shown.inner.inner.flatten()
}

/// A button's menu of names. Gives the one that was just chosen.
pub fn menu<'n>(button: &Response, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let mut names = names.peekable();
    let list = |ui: &mut Ui| {
        if names.peek().is_none() {
            ui.weak("There is nothing more to add.");
        }
        names.filter(|name| ui.button(*name).clicked()).last()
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

/// A line of a list.
pub struct Row<'a> {
    pub text: &'a str,
    /// Dimmed, on the right. It gives way to the text.
    pub detail: &'a str,
    pub icon: Option<(&'a str, Color32)>,
    /// Follows the text, and so leaves the texts of a list in line.
    pub badge: Option<(&'a str, Color32)>,
    pub depth: usize,
    pub is_selected: bool,
    pub is_draggable: bool,
}

impl<'a> Row<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            detail: "",
            icon: None,
            badge: None,
            depth: 0,
            is_selected: false,
            is_draggable: false,
        }
    }

    pub fn show(self, ui: &mut Ui, salt: impl Hash + std::fmt::Debug) -> Response {
        let theme = Theme::of(ui);
        let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        ui.spacing_mut().item_spacing.y = spacing;
        let sense = if self.is_draggable { Sense::click_and_drag() } else { Sense::click() };
        let response = ui.interact(rect, ui.id().with(salt), sense);
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::SelectableLabel, true, self.is_selected, self.text)
        });
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        if !ui.is_rect_visible(rect) {
            return response;
        }
        if self.is_selected || response.hovered() {
            ui.painter().rect_filled(
                rect,
                RADIUS,
                if self.is_selected { theme.selected } else { theme.control },
            );
        }
        focus_ring(ui, &response, rect);
        let mut left = rect.left() + 8.0 + ICON_WIDTH * self.depth as f32;
        let mut right = rect.right() - 8.0;
        let paint_icon = |left: f32, (glyph, colour): (&str, Color32)| {
            ui.painter().text(
                pos2(left, rect.center().y),
                egui::Align2::LEFT_CENTER,
                glyph,
                FontId::new(14.0, theme::icons()),
                colour,
            );
        };
        if let Some(icon) = self.icon {
            paint_icon(left, icon);
            left += ICON_WIDTH;
        }
        if let Some(badge) = self.badge {
            right -= ICON_WIDTH;
            paint_icon(right + 6.0, badge);
        }
        let room = right - left;
        let text = clipped(ui, self.text, TextStyle::Body.resolve(ui.style()), theme.text, room);
        let room = room - text.size().x - 10.0;
        let is_cut = text.elided;
        ui.painter().galley(pos2(left, rect.center().y - text.size().y / 2.0), text, theme.text);
        let detail =
            clipped(ui, self.detail, TextStyle::Small.resolve(ui.style()), theme.weak_text, room);
        if !detail.elided || room > 90.0 {
            ui.painter().galley(
                pos2(right - detail.size().x, rect.center().y - detail.size().y / 2.0),
                detail,
                theme.weak_text,
            );
        }
        if is_cut { response.on_hover_text(self.text) } else { response }
    }
}

pub fn tab(ui: &mut Ui, id: Id, title: &str, is_active: bool) -> Response {
    let theme = Theme::of(ui);
    let lay_out = |family, colour| {
        ui.painter().layout_no_wrap(title.to_owned(), FontId::new(13.0, family), colour)
    };
    let bold = lay_out(theme::bold(), theme.text);
    let plain = lay_out(egui::FontFamily::Proportional, Color32::PLACEHOLDER);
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
    let mut characters = text.chars();
    let whole: String =
        characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect();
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
