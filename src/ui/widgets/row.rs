//! A line of a list.

use std::hash::Hash;

use egui::{Color32, Response, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use super::{Help, clipped, focus_ring};
use crate::ui::theme::{self, RADIUS, ROW_HEIGHT, Theme};

/// The width of an icon, and so of indentation, so that what is in a folder stands under its name.
const ICON_WIDTH: f32 = 20.0;

pub struct Row<'a> {
    pub text: &'a str,
    /// A dimmed text on the right, which gives way to the main one.
    pub detail: &'a str,
    /// What a click does, where that is not plain.
    pub help: &'a str,
    pub icon: Option<(&'a str, Color32)>,
    /// An icon after the text, which so leaves the texts of a list in line.
    pub badge: Option<(&'a str, Color32)>,
    pub depth: usize,
    /// The room that is left free on the left and on the right, for marks that the caller paints.
    pub margins: [f32; 2],
    pub is_bold: bool,
    pub is_selected: bool,
    pub is_draggable: bool,
}

impl<'a> Row<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            detail: "",
            help: "",
            icon: None,
            badge: None,
            depth: 0,
            margins: [0.0; 2],
            is_bold: false,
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
        let mut left = rect.left() + 8.0 + self.margins[0] + ICON_WIDTH * self.depth as f32;
        let mut right = rect.right() - 8.0 - self.margins[1];
        let paint_icon = |left: f32, (glyph, colour): (&str, Color32)| {
            ui.painter().text(
                pos2(left, rect.center().y),
                egui::Align2::LEFT_CENTER,
                glyph,
                theme::icon_font(),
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
        let font = if self.is_bold { theme::strong_font() } else { theme::body_font() };
        let text = clipped(ui, self.text, font, theme.text, room);
        let room = room - text.size().x - 10.0;
        let is_cut = text.elided;
        ui.painter().galley(pos2(left, rect.center().y - text.size().y / 2.0), text, theme.text);
        let detail = clipped(ui, self.detail, theme::small_font(), theme.weak_text, room);
        if !detail.elided || room > 90.0 {
            ui.painter().galley(
                pos2(right - detail.size().x, rect.center().y - detail.size().y / 2.0),
                detail,
                theme.weak_text,
            );
        }
        let response = if is_cut { response.on_hover_text(self.text) } else { response };
        response.help(self.help)
    }
}
