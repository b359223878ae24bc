//! The tables and plots of an experiment's measures.

use egui::{ScrollArea, Ui};
use sandtable_lab::{Results, targets};

use super::choices::{Choices, Tab};
use super::plot;
use crate::ui::shared::context::Cx;
use crate::ui::widgets::{self, Help, padded, table};

const PLOT_HEIGHT: f32 = 250.0;
const NO_MEASURE: &str = "This experiment measures nothing yet. Add a measure in the inspector.";

/// A drop-down list of the columns. None if there are none.
pub(super) fn choose_column(cx: &mut Cx, ui: &mut Ui, results: &Results) -> Option<usize> {
    let chosen = &mut cx.states.get_mut::<Choices>().column;
    let column = chosen
        .filter(|it| *it < results.columns.len())
        .or_else(|| results.main_columns().first().copied())?;
    let titles: Vec<String> = (0..results.columns.len()).map(|it| results.title_of(it)).collect();
    let texts = ["Measure to show", "Choose the measure to plot"];
    *chosen =
        widgets::choose_with_help(ui, texts, 230.0, &titles[column], &titles).or(Some(column));
    *chosen
}

pub(super) fn choose_combination(cx: &mut Cx, ui: &mut Ui, results: &Results) {
    let chosen = &mut cx.experiments.coverage.combination;
    chosen.take_if(|it| !results.combinations().contains(it));
    let names: Vec<String> = ["All combinations".to_owned()]
        .into_iter()
        .chain(results.combinations().map(|it| results.experiment.label(it)))
        .collect();
    let texts = ["Combination to show", "Keep to the runs of one combination"];
    if let Some(index) =
        widgets::choose_with_help(ui, texts, 200.0, &names[chosen.map_or(0, |it| it + 1)], &names)
    {
        *chosen = index.checked_sub(1);
    }
}

pub fn summary(_: &mut Cx, ui: &mut Ui, results: &Results) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        padded(ui, |ui| {
            widgets::hint(
                ui,
                if results.columns.is_empty() {
                    NO_MEASURE
                } else {
                    "Means, with 95% confidence intervals over runs."
                },
            );
            results.unmet_margins().iter().for_each(|sentence| widgets::hint(ui, sentence));
            if results.experiment.targets().next().is_some() {
                ui.heading("Targets").help(targets::ABOUT_DISTANCES);
                table(ui, usize::MAX, &results.targets_table());
            }
            for (index, measure) in results.experiment.measures.iter().enumerate() {
                ui.add_space(6.0);
                ui.heading(&measure.name).help(measure.definition());
                results
                    .overview(index)
                    .iter()
                    .for_each(|it| _ = plot::show(ui, it, Some(PLOT_HEIGHT)));
                table(ui, index, &results.summary_of(index));
            }
        })
    });
}

pub fn by_factor(cx: &mut Cx, ui: &mut Ui, results: &Results) {
    let factors: Vec<&str> = results.experiment.factors.iter().map(|it| it.name.as_str()).collect();
    padded(ui, |ui| {
        let Some(last) = factors.len().checked_sub(1) else {
            return widgets::hint(
                ui,
                "This experiment varies nothing yet. Add a factor in the inspector.",
            );
        };
        let chosen = ui.horizontal(|ui| {
            let column = choose_column(cx, ui, results)?;
            let factor = &mut cx.states.get_mut::<Choices>().factor;
            ui.weak("by");
            let texts = ["Factor to show", "Choose the factor along the bottom"];
            *factor =
                widgets::choose_with_help(ui, texts, 130.0, factors[last.min(*factor)], &factors)
                    .unwrap_or(last.min(*factor));
            Some((column, *factor))
        });
        match chosen.inner {
            Some((column, factor)) => {
                _ = plot::show(ui, &results.over_factor(column, factor), None)
            }
            None => widgets::hint(ui, NO_MEASURE),
        }
    });
}

pub fn histogram(cx: &mut Cx, ui: &mut Ui, results: &Results) {
    padded(ui, |ui| {
        let chosen = ui.horizontal(|ui| {
            choose_column(cx, ui, results)
                .inspect(|_| drop(ui.weak("Click a bar to list its runs.")))
        });
        let Some(column) = chosen.inner else { return widgets::hint(ui, NO_MEASURE) };
        let ((figure, bins), choices) = (results.histogram(column), cx.states.get_mut::<Choices>());
        if let Some(bin) = plot::show(ui, &figure, None).and_then(|x| bins.get(x.round() as usize))
        {
            (choices.tab, choices.bin) = (Tab::Runs, Some((column, bin.clone())));
        }
    });
}

pub fn difference(cx: &mut Cx, ui: &mut Ui, results: &Results) {
    let names: Vec<String> =
        results.combinations().map(|it| results.experiment.label(it)).collect();
    padded(ui, |ui| {
        if names.len() < 2 {
            return widgets::hint(ui, "To compare, add a factor with two levels in the inspector.");
        }
        let pair = &mut cx.states.get_mut::<Choices>().pair;
        pair.take_if(|it| it.iter().any(|it| *it >= names.len()));
        let pair = pair.get_or_insert([0, 1]);
        ui.horizontal_wrapped(|ui| {
            for (word, chosen) in ["From", "To"].into_iter().zip(&mut *pair) {
                ui.weak(word);
                let texts = [&format!("{word} combination"), "One of the two to compare"];
                *chosen = widgets::choose_with_help(ui, texts, 220.0, &names[*chosen], &names)
                    .unwrap_or(*chosen);
            }
        });
        widgets::hint(
            ui,
            &format!(
                "Taken seed by seed, with a 95% confidence interval. {}",
                results.about_comparisons()
            ),
        );
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| table(ui, 0, &results.comparison(&results.main_columns(), *pair)));
    });
}
