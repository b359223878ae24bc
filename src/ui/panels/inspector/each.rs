//! The list, the item and the options of an Each node.

use egui::Ui;
use sandtable_model::expression::Role;
use sandtable_model::{Each, Element, ElementKind};
use sandtable_project::{ChartEdit, Edit, Symbol};

use super::form::Form;
use super::{Set, changed};
use crate::ui::shared::context::{Cx, OpenChart};
use crate::ui::shared::field::Field;
use crate::ui::widgets;

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart, element: &Element, each: &Each) {
    let set: Set<Each> = &|change| {
        chart.edit(ChartEdit::SetElement(Element {
            kind: ElementKind::Each(changed(each, change)),
            ..element.clone()
        }))
    };
    let mut scope = cx.scope(chart);
    widgets::labelled(ui, "Item", "What the item is called in this chart", |ui| {
        Field::new(ui, "Name of the item", &each.item).show(cx, ui, |name| {
            match is_a_rename(chart, each, name) {
                true => Edit::Rename {
                    symbol: Symbol::Local { of: chart.at.clone(), name: each.item.clone() },
                    to: name.to_owned(),
                },
                false => set(&|it| it.item = name.to_owned()),
            }
        })
    });
    widgets::labelled(ui, "List", "The list that it goes through, as a formula", |ui| {
        Field::new(ui, "List", &each.of)
            .expression(&mut scope, Role::List)
            .show(cx, ui, |text| set(&|it| it.of = text.to_owned()))
    });
    Form { cx, of: "the list", set }.line(ui, "Options", "", |form, ui| {
        ui.horizontal_wrapped(|ui| {
            form.flag(
                ui,
                ["For ever", "Starts over after the last item"],
                each.forever,
                |it, is_on| it.forever = is_on,
            );
            form.flag(
                ui,
                ["Shuffle", "Takes the items in a new order in each round"],
                each.shuffle,
                |it, is_on| it.shuffle = is_on,
            );
            let help = "Carries on at the item where it was cut short, while the list is the same";
            form.flag(ui, ["Carry on", help], each.resume, |it, is_on| it.resume = is_on);
        });
    });
}

/// Whether the item belongs to this node alone, so that its uses should follow the new name.
fn is_a_rename(chart: &OpenChart, each: &Each, name: &str) -> bool {
    let (behavior, variant) = (chart.behavior, chart.variant);
    let is_declared = variant.locals.iter().any(|it| it.name == each.item)
        || behavior.parameters.iter().any(|it| it.name == each.item);
    let owners = variant.each_nodes().filter(|(_, other)| other.item == each.item).count();
    !each.item.is_empty() && owners == 1 && !is_declared && !variant.has_local(name)
}
