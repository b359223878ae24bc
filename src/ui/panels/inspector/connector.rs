//! The selected connector.

use egui::Ui;
use sandtable_model::expression::Role;
use sandtable_model::{Connector, Difference, Element, ElementId, ElementKind};
use sandtable_project::ChartEdit;

use super::{changed, comment_field, lists, problems_of_part, title, title_field};
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, OpenChart};
use crate::ui::shared::elements::can_lead_on;
use crate::ui::widgets::{self, Help};

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart, connector: &Connector) {
    let set = |change: &dyn Fn(&mut Connector)| {
        chart.edit(ChartEdit::SetConnector(changed(connector, change)))
    };
    title(cx, ui, "Connector", None);
    if let Some(from) = end(ui, chart, "From", &connector.from, can_lead_on) {
        cx.edit(set(&|it| it.from = from.into()));
    }
    if let Some(to) =
        end(ui, chart, "To", &connector.to, |element| !matches!(element.kind, ElementKind::Note(_)))
    {
        cx.edit(set(&|it| it.to = to.into()));
    }
    let [earlier, later] = [&commands::EARLIER, &commands::LATER].map(|it| it.key_text(ui.ctx()));
    let help = format!("The order in which it is tried ({earlier}, {later})");
    widgets::labelled(ui, "Priority", &help, |ui| {
        let siblings: Vec<_> = chart.variant.leaving(&connector.from).collect();
        let places: Vec<String> =
            (1..=siblings.len()).map(|place| format!("{place} of {}", siblings.len())).collect();
        let current = &places[siblings.iter().position(|it| it.id == connector.id).unwrap_or(0)];
        if let Some(index) = widgets::choose(ui, "Priority", 84.0, current, &places) {
            cx.edit_chart(
                &chart.at,
                ChartEdit::SetPriority { connector: connector.id.clone(), priority: index + 1 },
            );
        }
        let mut interrupt = connector.interrupt;
        let key = commands::INTERRUPT.key_text(ui.ctx());
        let help = widgets::with_key("Runs its target, then comes back to where it was", &key);
        if ui.checkbox(&mut interrupt, "Interrupt").help(help).changed() {
            cx.edit(set(&|it| it.interrupt = interrupt));
        }
    });
    title_field(cx, ui, &connector.title, |text| set(&|it| it.title = text.into()));
    comment_field(cx, ui, &connector.comment, |text| set(&|it| it.comment = text.into()));
    problems_of_part(cx, ui, chart, &connector.id);
    super::following::differences(
        cx,
        ui,
        chart,
        |it| matches!(it, Difference::Connector(id) if *id == connector.id),
    );
    lists::texts(cx, ui, &mut cx.scope(chart), Role::Binding, &connector.bindings, |texts| {
        set(&|it| it.bindings.clone_from(&texts))
    });
}

fn end<'a>(
    ui: &mut Ui,
    chart: &OpenChart<'a>,
    label: &str,
    current: &ElementId,
    may_be: fn(&Element) -> bool,
) -> Option<&'a ElementId> {
    let elements: Vec<&Element> =
        chart.variant.elements.iter().filter(|element| may_be(element)).collect();
    let labels: Vec<String> = elements.iter().map(|element| element.label()).collect();
    let current = chart
        .variant
        .element(current)
        .map_or_else(|| format!("{current} (missing)"), Element::label);
    let help = "The element at this end. You can also drag the end on the chart.";
    let chosen = widgets::labelled(ui, label, help, |ui| {
        widgets::choose(ui, label, ui.available_width(), &current, &labels)
    });
    chosen.map(|index| &elements[index].id)
}
