//! The list of an experiment's runs, each of which opens in the debugger.

use egui::{Align2, Button, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};
use sandtable_lab::{Results, Row, Status, rounded};
use sandtable_model::experiment::Experiment;

use super::choices::Choices;
use super::views::choose_combination;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::{Control, Trial};
use crate::ui::theme;
use crate::ui::widgets::{self, Help, Notice, padded};

const ROW_HEIGHT: f32 = 21.0;
const LABEL_WIDTH: f32 = 190.0;
const KEY_WIDTH: f32 = 76.0;
const VALUE_WIDTH: f32 = 130.0;

/// Opens a run in the sandbox. Gives false, and says why, if an edit has taken away its levels.
pub(super) fn open(
    cx: &mut Cx,
    results: &Results,
    path: &str,
    combination: usize,
    run: u32,
) -> bool {
    let experiment = cx.session.project().get::<Experiment>(path);
    let Some(own) = experiment.and_then(|it| it.combination_like(&results.experiment, combination))
    else {
        cx.ask(Request::Tell(Notice::error(format!(
            "The experiment no longer has the scenario and levels of that run ({}). Undo the edit, or start it again.",
            results.experiment.label(combination)
        ))));
        return false;
    };
    let trial = Trial { experiment: path.to_owned(), combination: own, run };
    let control = Control::Trial(trial, results.first_seed.wrapping_add(run.into()));
    cx.ask(Request::All(vec![Request::Run(control), Request::Front(Pane::SANDBOX)]));
    true
}

pub fn show(cx: &mut Cx, ui: &mut Ui, results: &Results, path: &str) {
    widgets::bar(ui, "runs", |ui| filters(cx, ui, results));
    let choices = &*cx.states.get_mut::<Choices>();
    let is_wanted = |row: &&Row| {
        cx.experiments.coverage.combination.is_none_or(|it| it == row.combination)
            && !(choices.shows_only_troubles && row.status == Status::Done)
            && choices.bin.as_ref().is_none_or(|(column, range)| {
                row.value(*column).is_some_and(|it| range.contains(&it))
            })
    };
    let mut rows: Vec<&Row> = results.rows.iter().filter(is_wanted).collect();
    if let Some((column, is_falling)) = choices.order {
        let key = |row: &Row| {
            row.value(column).map_or(f64::INFINITY, |it| if is_falling { -it } else { it })
        };
        rows.sort_by(|a, b| key(a).total_cmp(&key(b)));
    }
    if rows.is_empty() {
        return widgets::padded_hint(ui, "No run matches. Change the choices above.");
    }
    let columns = results.main_columns();
    padded(ui, |ui| {
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
            header(cx, ui, results, &columns);
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                ROW_HEIGHT,
                rows.len(),
                |ui, shown| {
                    rows[shown].iter().for_each(|it| row(cx, ui, (results, path), it, &columns))
                },
            )
        });
    });
}

fn filters(cx: &mut Cx, ui: &mut Ui, results: &Results) {
    choose_combination(cx, ui, results);
    let choices = cx.states.get_mut::<Choices>();
    let is_on = &mut choices.shows_only_troubles;
    widgets::toggle(ui, "Failed runs", "List only the runs that an error stopped", *is_on, || {
        *is_on ^= true
    });
    choices.bin.take_if(|(column, range)| {
        let text = || {
            format!(
                "{} from {} to {}  ×",
                results.title_of(*column),
                rounded(range.start),
                rounded(range.end)
            )
        };
        *column >= results.columns.len()
            || ui.add(Button::selectable(true, text())).help("List all the runs again").clicked()
    });
    ui.weak("Click a run to open it.");
}

fn header(cx: &mut Cx, ui: &mut Ui, results: &Results, columns: &[usize]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 0.0;
        let mut cell = |width: f32, text: String| {
            let button = Button::new(egui::RichText::new(&text).weak()).frame(false).truncate();
            widgets::kept_together(ui, width, |ui| {
                ui.set_min_width(width);
                ui.add(button)
            })
        };
        [(LABEL_WIDTH, ""), (KEY_WIDTH, "Seed"), (KEY_WIDTH, "Status")]
            .into_iter()
            .for_each(|(width, text)| drop(cell(width, text.to_owned())));
        let order = &mut cx.states.get_mut::<Choices>().order;
        for &column in columns {
            let arrow =
                order.filter(|it| it.0 == column).map_or("", |it| if it.1 { "↓ " } else { "↑ " });
            let title = results.title_of(column);
            if cell(VALUE_WIDTH, format!("{arrow}{title}"))
                .help(format!("Sort by {title}"))
                .clicked()
            {
                *order = Some((column, *order == Some((column, false))));
            }
        }
    });
}

fn row(cx: &mut Cx, ui: &mut Ui, (results, path): (&Results, &str), row: &Row, columns: &[usize]) {
    let width = (LABEL_WIDTH + 2.0 * KEY_WIDTH + VALUE_WIDTH * columns.len() as f32)
        .max(ui.available_width());
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::click());
    let (label, seed, theme) =
        (results.experiment.label(row.combination), results.seed_of(row), cx.theme);
    response.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Button, true, format!("Open seed {seed} of {label}"))
    });
    let is_open = cx.run.choice.seed == seed
        && cx
            .run
            .choice
            .trial
            .as_ref()
            .is_some_and(|it| it.experiment == path && it.combination == row.combination);
    if is_open || response.hovered() {
        ui.painter().rect_filled(rect, 3, if is_open { theme.selected } else { theme.control });
    }
    widgets::focus_ring(ui, &response, rect);
    let colour = match row.status {
        Status::Done => theme.weak_text,
        Status::Failed(_) => theme.error,
    };
    let mut cells = vec![
        (LABEL_WIDTH, label.clone(), theme.text),
        (KEY_WIDTH, seed.to_string(), theme.text),
        (KEY_WIDTH, row.status.word().to_owned(), colour),
    ];
    match row.status.reason() {
        "" => {
            cells.extend(columns.iter().map(|it| {
                (VALUE_WIDTH, row.value(*it).map(rounded).unwrap_or_default(), theme.text)
            }))
        }
        reason => {
            cells.push((width - LABEL_WIDTH - 2.0 * KEY_WIDTH, reason.to_owned(), theme.error))
        }
    }
    cells.into_iter().fold(rect.left_center(), |at, (width, text, colour)| {
        let text = widgets::clipped(ui, &text, theme::body_font(), colour, width - 8.0);
        ui.painter().galley(Align2::LEFT_CENTER.anchor_size(at, text.size()).min, text, colour);
        at + vec2(width, 0.0)
    });
    let response = if row.status.reason().is_empty() {
        response
    } else {
        response.on_hover_text(row.status.reason())
    };
    if response.help("Open this run in the sandbox").clicked()
        && open(cx, results, path, row.combination, row.run)
    {
        let is_stale = cx.experiments.is_stale(cx.session);
        cx.ask(Request::Tell(match is_stale {
            true => Notice::error(
                "The project has changed since that run, so this one may go differently."
                    .to_owned(),
            ),
            false => {
                Notice::passing(format!("Seed {seed} of {label} is open. Press Run to watch it."))
            }
        }));
    }
}
