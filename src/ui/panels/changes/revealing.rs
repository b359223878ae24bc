//! The way from a row of the panel to what it is about.

use sandtable_model::Place;

use crate::ui::shared::context::{Cx, Request};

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
