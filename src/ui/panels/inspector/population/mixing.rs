//! A population's correlations, and the parts of a mixture.

use egui::Ui;
use egui_phosphor::regular::X;
use sandtable_model::{Correlation, Part, Population};

use super::super::Set;
use super::super::form::Form;
use crate::ui::shared::context::Cx;
use crate::ui::widgets;

pub(super) fn correlations(
    cx: &mut Cx,
    ui: &mut Ui,
    population: &Population,
    set: Set<Population>,
) {
    let names: Vec<&str> = population.attributes.iter().map(|it| it.name.as_str()).collect();
    if names.len() < 2 && population.correlations.is_empty() {
        return;
    }
    let texts = [
        "Correlations",
        "Add a correlation",
        "Attributes that go together, as calmness may with experience.",
    ];
    if widgets::heading_with_add(ui, texts, population.correlations.is_empty()).clicked() {
        let is_free = |pair: &[&str; 2]| {
            population
                .correlations
                .iter()
                .all(|it| !(pair.contains(&&*it.of) && pair.contains(&&*it.with)))
        };
        let mut pairs = names
            .iter()
            .enumerate()
            .flat_map(|(nth, of)| names[nth + 1..].iter().map(|with| [*of, *with]));
        if let Some([of, with]) = pairs.find(is_free) {
            cx.edit(set(&|it| {
                it.correlations.push(Correlation {
                    of: of.to_owned(),
                    with: with.to_owned(),
                    is: 0.5,
                })
            }));
        }
    }
    for (index, correlation) in population.correlations.iter().enumerate() {
        let name = format!("correlation {}", index + 1);
        ui.push_id(&name, |ui| {
            widgets::line(
                ui,
                "From -1 for opposite, through 0 for unrelated, to 1 for alike",
                |ui| {
                    let mut form = Form { cx, of: &name, set };
                    form.name(ui, "First attribute", &correlation.of, &names, |it, of| {
                        it.correlations[index].of = of
                    });
                    form.name(ui, "Second attribute", &correlation.with, &names, |it, with| {
                        it.correlations[index].with = with
                    });
                    form.number(ui, "Strength", correlation.is, |it, is| {
                        it.correlations[index].is = is
                    });
                    if widgets::icon_button(ui, X, &format!("Delete {name}")).clicked() {
                        cx.edit(set(&|it| drop(it.correlations.remove(index))));
                    }
                },
            )
        });
    }
}

pub(super) fn parts(
    cx: &mut Cx,
    ui: &mut Ui,
    (name, population): (&str, &Population),
    set: Set<Population>,
) {
    let is_free =
        |other: &str| other != name && population.parts.iter().all(|part| part.population != other);
    let others = cx
        .session
        .project()
        .by_stem::<Population>()
        .filter(|(other, _, it)| it.parts.is_empty() && is_free(other));
    let others: Vec<&str> = others.map(|(other, ..)| other).collect();
    if others.is_empty() && population.parts.is_empty() {
        return;
    }
    let texts = [
        "Mixture of",
        "Add a population to the mixture",
        "Other populations that its members come from.",
    ];
    let add = widgets::heading_with_add(ui, texts, population.parts.is_empty());
    if let Some(other) =
        widgets::menu(&add, "Draws some members from this population", others.into_iter())
    {
        let weight = population.parts.last().map_or(1.0, |last| last.weight);
        cx.edit(set(&|it| it.parts.push(Part { population: other.to_owned(), weight })));
    }
    let total: f64 = population.parts.iter().map(|part| part.weight).sum();
    for (index, Part { population: part, weight }) in population.parts.iter().enumerate() {
        ui.push_id(("part", index), |ui| {
            Form { cx, of: part, set }.line(
                ui,
                part,
                "Its weight. Members come from each part in proportion to that.",
                |form, ui| {
                    form.number(ui, "Weight", *weight, |it, weight| {
                        it.parts[index].weight = weight
                    });
                    widgets::aside(
                        ui,
                        &format!("{:.0}%", 100.0 * weight / total.max(f64::MIN_POSITIVE)),
                    );
                    if widgets::icon_button(ui, X, &format!("Take {part} out of the mixture"))
                        .clicked()
                    {
                        form.cx.edit(set(&|it| drop(it.parts.remove(index))));
                    }
                },
            )
        });
    }
}
