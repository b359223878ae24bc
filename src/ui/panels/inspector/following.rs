//! Which variant the open one follows, and what differs from that, each with a way to revert it.

use egui::Ui;
use sandtable_model::{Change, ConnectorId, Difference, Element, ElementId, Variant};
use sandtable_project::Edit;

use crate::ui::shared::context::{Cx, OpenChart};
use crate::ui::shared::elements;
use crate::ui::widgets::{self, Help};

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart) {
    let variants = &chart.behavior.variants;
    let others = (0..variants.len()).filter(|other| *other != chart.at.variant);
    let bases: Vec<Option<usize>> = [None].into_iter().chain(others.map(Some)).collect();
    if bases.len() == 1 {
        return;
    }
    let name = |base: &Option<usize>| {
        base.and_then(|it| variants.get(it))
            .map_or("Nothing: a full copy".to_owned(), Variant::label)
    };
    let help = "A later change to the variant that it follows reaches this one, except where this one differs";
    let chosen = widgets::labelled(ui, "Follows", help, |ui| {
        let names: Vec<String> = bases.iter().map(name).collect();
        widgets::choose(ui, "Follows", ui.available_width(), &name(&chart.variant.follows), &names)
    });
    if let Some(index) = chosen {
        cx.edit(Edit::Follow { chart: chart.at.clone(), base: bases[index] });
    }
    differences(cx, ui, chart, |_| true);
}

/// Lists the differences that pass a test, under a heading if there are any.
pub(super) fn differences(
    cx: &mut Cx,
    ui: &mut Ui,
    chart: &OpenChart,
    is_wanted: impl Fn(&Difference) -> bool,
) {
    let (behavior, variant) = (chart.behavior, chart.at.variant);
    let Some((base, overrides)) = behavior.base_of(variant).zip(behavior.overrides_of(variant))
    else {
        return;
    };
    let mut all = overrides.differences(base);
    all.retain(|difference, _| is_wanted(difference));
    if !all.is_empty() {
        widgets::heading(ui, &format!("Differs from {}", base.label()));
    }
    for (difference, change) in all {
        let text = described(cx, &difference, change, [chart.variant, base]);
        let button = |ui: &mut Ui| {
            let button =
                ui.small_button("Revert").help(format!("Make this as it is in {}", base.label()));
            widgets::name(&button, &format!("Revert: {text}"));
            button.clicked()
        };
        if egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(&text), button).1 {
            cx.edit(Edit::Revert(chart.at.clone(), difference));
        }
    }
}

/// `charts` are the variant and its base.
fn described(cx: &Cx, difference: &Difference, change: Change, charts: [&Variant; 2]) -> String {
    // A title stays when the sentence under it changes, so it would hide the difference.
    let label = |element: &Element| {
        elements::label(cx, &Element { title: String::new(), ..element.clone() })
    };
    let element =
        |id: &ElementId| charts.iter().find_map(|it| it.element(id)).map(label).unwrap_or_default();
    let connector = |id: &ConnectorId| {
        let found = charts.iter().find_map(|it| it.connector(id));
        found.map(|it| format!("the connector from {} to {}", element(&it.from), element(&it.to)))
    };
    let what = match difference {
        Difference::Element(id) => match charts[1].element(id).map(label) {
            Some(old) if old != element(id) => format!("{old} to {}", element(id)),
            _ => element(id),
        },
        Difference::Connector(id) => connector(id).unwrap_or_default(),
        Difference::Order(id) => format!("the order of the connectors from {}", element(id)),
        Difference::Mark(mark) => format!("the {} mark", format!("{mark:?}").to_lowercase()),
        Difference::Local(name) => format!("the local {name}"),
        Difference::Layout => "the layout".to_owned(),
    };
    format!("{change:?} {what}")
}
