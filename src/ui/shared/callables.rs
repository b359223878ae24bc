//! How a behavior, action or predicate is described, and dragged from a list to the chart.

use egui::{Response, RichText, Ui};
use sandtable_compiler::{Callable, CallableKind, Symbols};

use crate::ui::widgets;

pub fn kind_name(callable: &Callable) -> &'static str {
    match callable.kind {
        CallableKind::Behavior => "behavior",
        CallableKind::Action => "action",
        CallableKind::LastingAction => "lasting action",
        CallableKind::Predicate(_) => "predicate",
    }
}

pub fn describe(ui: &mut Ui, symbols: &Symbols, callable: &Callable) {
    ui.label(RichText::new(symbols.signature(callable)).monospace());
    match callable.kind {
        CallableKind::Predicate(ty) => {
            widgets::hint(ui, &format!("A predicate that gives {}.", symbols.type_name(ty)))
        }
        CallableKind::LastingAction => {
            widgets::hint(ui, "A lasting action: a direct connector waits for its end.")
        }
        _ => {}
    }
    if !callable.help.is_empty() {
        ui.label(&callable.help);
    }
    for parameter in callable.parameters.iter().filter(|parameter| !parameter.help.is_empty()) {
        widgets::hint(ui, &format!("{}: {}", parameter.name, parameter.help));
    }
}

pub fn offer_for_dragging(row: &Response, name: &str) {
    row.dnd_set_drag_payload(Dragged(name.to_owned()));
    if row.dragged() {
        egui::Tooltip::always_open(
            row.ctx.clone(),
            row.layer_id,
            row.id.with("dragged"),
            egui::PopupAnchor::Pointer,
        )
        .gap(14.0)
        .show(|ui| ui.add(egui::Label::new(RichText::new(name).monospace()).extend()));
    }
}

/// A behavior, action or predicate on its way from a list to the canvas.
pub struct Dragged(pub String);
