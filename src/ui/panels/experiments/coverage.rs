//! Where an experiment's agents have been: as a list, on the charts, and on the map.

use egui::{ScrollArea, Ui};
use egui_phosphor::regular::{CHECK_CIRCLE, CIRCLE_DASHED, PROHIBIT};
use sandtable_lab::Results;
use sandtable_model::{Behavior, counted};
use sandtable_project::ChartRef;

use super::runs;
use super::views::choose_combination;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::coverage::{map_of, running_map};
use crate::ui::shared::view::Navigation;
use crate::ui::widgets::{self, Help, Row, padded};

pub fn show(cx: &mut Cx, ui: &mut Ui, results: &Results, path: &str) {
    widgets::bar(ui, "coverage", |ui| {
        choose_combination(cx, ui, results);
        let choices = &mut cx.experiments.coverage;
        ui.checkbox(&mut choices.paints_charts, "Paint the charts")
            .help("Shows the time spent in each node, and what never fired");
        let help = "Shows in the sandbox where agents spent their time and went down";
        if ui.checkbox(&mut choices.paints_map, "Paint the map").help(help).changed()
            && choices.paints_map
        {
            let combination = choices.combination.unwrap_or(0);
            let is_in_view = map_of(cx, results, combination) == running_map(cx);
            if !is_in_view {
                runs::open(cx, results, path, combination, 0);
            }
        }
    });
    let Some(traces) = cx.experiments.traces(|_, _| true) else { return };
    let (entered, others): (Vec<_>, Vec<_>) = cx
        .session
        .project()
        .all::<Behavior>()
        .map(|it| it.1)
        .partition(|it| traces.charts.contains_key(&it.name));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        padded(ui, |ui| {
            widgets::heading(ui, &format!("Entered: {}", counted(entered.len(), "behavior")));
            for behavior in entered {
                for (index, variant) in behavior.variants.iter().enumerate() {
                    let unused = traces.chart(&behavior.name, index).map(|own| {
                        variant
                            .connectors
                            .iter()
                            .filter(|it| !own.uses.contains_key(it.id.as_str()))
                            .count()
                    });
                    let all = counted(variant.connectors.len(), "connector");
                    let (detail, icon) = match unused {
                        Some(0) => {
                            ("every connector fired".to_owned(), (CHECK_CIRCLE, cx.theme.good))
                        }
                        Some(count) => {
                            (format!("{count} of {all} never fired"), cx.theme.severity(false))
                        }
                        None => ("never chosen".to_owned(), (PROHIBIT, cx.theme.error)),
                    };
                    let name = match behavior.variants.len() {
                        1 => behavior.name.clone(),
                        _ => format!("{} [{}]", behavior.name, variant.label()),
                    };
                    chart_row(
                        cx,
                        ui,
                        (behavior, index),
                        Row { detail: &detail, icon: Some(icon), ..Row::new(&name) },
                    );
                }
            }
            if !others.is_empty() {
                widgets::heading(
                    ui,
                    &format!("Never entered: {}", counted(others.len(), "behavior")),
                );
            }
            for behavior in others {
                let icon = Some((CIRCLE_DASHED, cx.theme.weak_text));
                chart_row(
                    cx,
                    ui,
                    (behavior, 0),
                    Row { detail: "never entered", icon, ..Row::new(&behavior.name) },
                );
            }
        })
    });
}

fn chart_row(cx: &mut Cx, ui: &mut Ui, (behavior, variant): (&Behavior, usize), row: Row) {
    let name = format!("{}: {}", row.text, row.detail);
    let row = Row { help: "Open its chart, painted with what ran", ..row }
        .show(ui, (&behavior.name, variant));
    widgets::name(&row, &name);
    if row.clicked() {
        cx.experiments.coverage.paints_charts = true;
        cx.ask(Request::Go(Navigation::Open(ChartRef {
            behavior: behavior.name.clone(),
            variant,
        })));
    }
}
