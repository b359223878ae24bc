//! What was typed into a field that could not take it. It stays there, with the reason, until it is mended or Escape drops it.

use egui::{Area, Frame, Id, Order, Response, Stroke, StrokeKind, Ui, vec2};

use super::sentence;
use crate::ui::theme::{RADIUS, Theme};

const REASON_WIDTH: f32 = 260.0;

#[derive(Clone)]
struct Rejection {
    typed: String,
    /// The field's label and value. With others, the same field shows something else.
    subject: Id,
    /// When the field was last shown.
    pass: u64,
}

/// Takes the text that a field has kept, if it has.
pub fn take(ui: &Ui, field: Id, label: &str, value: &str) -> Option<String> {
    let key = field.with("rejection");
    let kept: Rejection = ui.data(|data| data.get_temp(key))?;
    ui.data_mut(|data| data.remove::<Rejection>(key));
    // A run may change the value while a new one is being typed.
    let is_its_own =
        kept.subject == Id::new((label, value)) || ui.memory(|memory| memory.has_focus(field));
    let is_current = is_its_own && ui.ctx().cumulative_pass_nr() <= kept.pass + 1;
    is_current.then_some(kept.typed)
}

/// Keeps a field's text for the next frame.
pub fn keep(ui: &Ui, field: Id, label: &str, value: &str, typed: &str) {
    let kept = Rejection {
        typed: typed.to_owned(),
        subject: Id::new((label, value)),
        pass: ui.ctx().cumulative_pass_nr(),
    };
    ui.data_mut(|data| data.insert_temp(field.with("rejection"), kept));
}

/// Outlines a field, and gives the reason below it.
pub fn show(ui: &Ui, field: &Response, reason: &str) {
    let (theme, reason) = (Theme::of(ui), sentence(reason));
    let outline = Stroke::new(1.0, theme.error);
    ui.painter().rect_stroke(field.rect, RADIUS, outline, StrokeKind::Inside);
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_description(reason.as_str()));
    if ui.is_rect_visible(field.rect) {
        let area = Area::new(field.id.with(&reason)).order(Order::Middle).interactable(false);
        area.fixed_pos(field.rect.left_bottom() + vec2(0.0, 2.0)).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).stroke(outline).show(ui, |ui| {
                ui.set_max_width(REASON_WIDTH);
                ui.add(egui::Label::new(reason).selectable(false));
            })
        });
    }
}
