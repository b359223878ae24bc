//! The panel's rows, and the way from one to what it is about.

use egui::{Align, Color32, Label, Layout, Response, Sense, Ui, WidgetInfo, WidgetType};
use sandtable_model::Place;

use crate::ui::shared::context::{Cx, Request};
use crate::ui::widgets::{self, Help};

/// A row whose text wraps, since the end of a change's sentence matters most.
pub(super) fn wrapped_row(
    ui: &mut Ui,
    (icon, colour): (&str, Color32),
    text: &str,
    help: &str,
) -> Response {
    let row = ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
        ui.label(widgets::icon(icon).color(colour));
        ui.add(Label::new(text).wrap().selectable(false).sense(Sense::click()))
    });
    row.inner.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, text));
    row.inner.on_hover_cursor(egui::CursorIcon::PointingHand).help(help)
}

/// Opens a document, or one of its variants with an element or a connector selected.
pub(super) fn reveal(cx: &mut Cx, path: &str, variant: Option<&str>, part: Option<&str>) {
    let mut place = Place::file(path);
    let variants = cx
        .session
        .project()
        .get::<sandtable_model::Behavior>(path)
        .into_iter()
        .flat_map(|it| it.variants.iter().enumerate());
    for (index, chart) in variants.filter(|(_, it)| Some(it.label().as_str()) == variant).take(1) {
        let own = place.item("variants", index);
        let element = chart
            .elements
            .iter()
            .position(|it| Some(it.id.as_str()) == part)
            .map(|it| own.item("elements", it));
        let connector = chart
            .connectors
            .iter()
            .position(|it| Some(it.id.as_str()) == part)
            .map(|it| own.item("connectors", it));
        place = element.or(connector).unwrap_or(own);
    }
    if cx.session.project().file(path).is_some() {
        cx.ask(Request::Reveal(cx.session.locate(&place)));
    }
}
