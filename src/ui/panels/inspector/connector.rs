//! The selected connector.

use egui::Ui;
use sandtable_compiler::CallableKind;
use sandtable_model::expression::Role;
use sandtable_model::{ChoiceBy, Connector, Difference, Element, ElementId, ElementKind, FAILED};
use sandtable_project::ChartEdit;

use super::{Set, changed, comment_field, lists, problems_of_part, sentence, title, title_field};
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, OpenChart};
use crate::ui::shared::elements::{self, can_lead_on};
use crate::ui::shared::field::Field;
use crate::ui::widgets::{self, Help};

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart, connector: &Connector) {
    let set = |change: &dyn Fn(&mut Connector)| {
        chart.edit(ChartEdit::SetConnector(changed(connector, change)))
    };
    title(cx, ui, "Connector", None);
    if let Some(from) = end(cx, ui, chart, "From", &connector.from, can_lead_on) {
        cx.edit(set(&|it| it.from = from.into()));
    }
    if let Some(to) = end(cx, ui, chart, "To", &connector.to, |element| {
        !matches!(element.kind, ElementKind::Note(_))
    }) {
        cx.edit(set(&|it| it.to = to.into()));
    }
    match chart.variant.element(&connector.from) {
        Some(Element { kind: ElementKind::Choice(by), .. }) => {
            weight(cx, ui, chart, *by, &connector.weight, &set)
        }
        Some(source) => outcome(cx, ui, source, connector, &set),
        None => {}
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

/// The outcome that it waits for, if its source can end in several ways.
fn outcome(cx: &mut Cx, ui: &mut Ui, source: &Element, connector: &Connector, set: Set<Connector>) {
    const ANY: &str = "any outcome";
    let (symbols, mut names) = (cx.symbols(), vec![ANY]);
    match source.last_called_name().and_then(|name| symbols.callable(&name)) {
        Some(callee) if callee.kind == CallableKind::LastingAction => names.push(FAILED),
        Some(callee) => names.extend(symbols.outcomes_of(&callee.name).iter().map(String::as_str)),
        None => {}
    }
    if names.len() == 1 && connector.on.is_empty() {
        return;
    }
    let current = if connector.on.is_empty() { ANY } else { &connector.on };
    let help = "It is taken only after the call or the action has ended in this way";
    if let Some(index) = widgets::labelled(ui, "After", help, |ui| {
        widgets::choose(ui, "Outcome", ui.available_width(), current, &names)
    }) {
        cx.edit(set(&|it| it.on = if index == 0 { "" } else { names[index] }.to_owned()));
    }
}

fn weight(
    cx: &mut Cx,
    ui: &mut Ui,
    chart: &OpenChart,
    by: ChoiceBy,
    text: &str,
    set: Set<Connector>,
) {
    let (label, help) = match by {
        ChoiceBy::Chance => {
            ("Weight", "Its odds against the choice's other connectors. At 0 it is never taken.")
        }
        ChoiceBy::Score => ("Score", "The choice takes the connector for which this is highest"),
    };
    let (mut scope, make) = (cx.scope(chart), |text: &str| set(&|it| it.weight = text.to_owned()));
    widgets::labelled(ui, label, help, |ui| {
        ui.vertical(|ui| {
            sentence::show(cx, ui, ("weight", 0), (&scope, Role::Weight, text), |text| make(&text));
            Field::new(ui, label, text).expression(&mut scope, Role::Weight).show(cx, ui, make);
        })
    });
}

fn end<'a>(
    cx: &Cx,
    ui: &mut Ui,
    chart: &OpenChart<'a>,
    label: &str,
    current: &ElementId,
    may_be: fn(&Element) -> bool,
) -> Option<&'a ElementId> {
    let elements: Vec<&Element> =
        chart.variant.elements.iter().filter(|element| may_be(element)).collect();
    let labels: Vec<String> = elements.iter().map(|element| elements::label(cx, element)).collect();
    let current = chart
        .variant
        .element(current)
        .map_or_else(|| format!("{current} (missing)"), |element| elements::label(cx, element));
    let help = "The element at this end. You can also drag the end on the chart.";
    let chosen = widgets::labelled(ui, label, help, |ui| {
        widgets::choose(ui, label, ui.available_width(), &current, &labels)
    });
    chosen.map(|index| &elements[index].id)
}
