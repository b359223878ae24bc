//! A message at the foot of the window.

use egui::{Align2, Area, Frame, Id, Order, Stroke, Ui, vec2};
use egui_phosphor::regular::{CHECK_CIRCLE, X};

use super::{icon, icon_button, sentence};
use crate::ui::theme::{self, Theme};

const PASSING_S: f64 = 3.0;

pub struct Notice {
    text: String,
    is_error: bool,
    is_lasting: bool,
    shown_at: Option<f64>,
}

impl Notice {
    pub fn passing(text: String) -> Self {
        Self { text: sentence(&text), is_error: false, is_lasting: false, shown_at: None }
    }

    pub fn lasting(text: String) -> Self {
        Self { is_lasting: true, ..Self::passing(text) }
    }

    pub fn error(text: String) -> Self {
        Self { is_error: true, ..Self::lasting(text) }
    }

    /// Shows the notice, and gives it back while it stays.
    pub fn show(mut self, ui: &Ui) -> Option<Self> {
        let (ctx, theme) = (ui.ctx(), Theme::of(ui));
        if !self.is_lasting {
            let now = ctx.input(|input| input.time);
            let left = Some(*self.shown_at.get_or_insert(now) + PASSING_S - now)
                .filter(|left| *left > 0.0)?;
            ctx.request_repaint_after_secs(left as f32);
        }
        let (glyph, colour) =
            if self.is_error { theme.severity(true) } else { (CHECK_CIRCLE, theme.good) };
        let area = Area::new(Id::new(("notice", &self.text)))
            .order(Order::Foreground)
            .anchor(Align2::CENTER_BOTTOM, vec2(0.0, -16.0));
        let frame = Frame::popup(ui.style()).stroke(Stroke::new(1.0, colour)).inner_margin(10);
        let shown = area.show(ctx, |ui| {
            let line = |ui: &mut Ui| {
                ui.label(icon(glyph).color(colour));
                ui.label(ui.painter().layout(
                    self.text.clone(),
                    theme::body_font(),
                    theme.text,
                    560.0,
                ));
                icon_button(ui, X, "Dismiss").clicked()
            };
            frame.show(ui, |ui| ui.horizontal(line).inner).inner
        });
        (!shown.inner).then_some(self)
    }
}
