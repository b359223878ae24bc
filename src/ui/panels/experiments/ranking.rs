//! Which of a space-filling experiment's numbers move a measure.

use egui::{Grid, ProgressBar, ScrollArea, Ui};
use sandtable_lab::{Ranking, Results, usual_numbers};
use sandtable_model::experiment::Experiment;
use sandtable_project::Edit;

use super::views::choose_column;
use crate::ui::shared::context::Cx;
use crate::ui::widgets::{self, padded};

const BAR_WIDTH: f32 = 220.0;
const RUNS_PER_NUMBER: u32 = 20;
/// While runs come in, the ranking is worked out again each time that they have grown by this factor.
const GROWTH: f64 = 1.2;

#[derive(Default)]
struct Shown {
    combination: usize,
    /// The fingerprint, the first seed, the column and the combination of the ranking, and how many runs there were.
    key: (String, u64, usize, usize),
    runs: usize,
    ranking: Option<Ranking>,
}

pub fn show(cx: &mut Cx, ui: &mut Ui, results: &Results, experiment: (&str, &Experiment)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        padded(ui, |ui| match results.experiment.space_filling {
            true => ranking(cx, ui, results),
            false => offer(cx, ui, experiment),
        })
    });
}

fn offer(cx: &mut Cx, ui: &mut Ui, (path, experiment): (&str, &Experiment)) {
    if experiment.space_filling {
        return widgets::hint(ui, "Press Start to make the runs.");
    }
    widgets::hint(
        ui,
        "To find what matters, each run needs its own values of the numbers that may move. With none chosen, those are the means of the measured agents' populations.",
    );
    if widgets::button(
        ui,
        "Vary the numbers from run to run",
        "Makes this experiment space-filling",
    )
    .clicked()
    {
        let mut experiment = Experiment { space_filling: true, ..experiment.clone() };
        if experiment.numbers.is_empty() {
            experiment.numbers = usual_numbers(cx.session.project(), cx.symbols(), &experiment);
        }
        experiment.runs = experiment.runs.max(RUNS_PER_NUMBER * experiment.numbers.len() as u32);
        cx.edit(Edit::SetExperiment { path: path.to_owned(), experiment });
    }
}

fn ranking(cx: &mut Cx, ui: &mut Ui, results: &Results) {
    let chosen = ui.horizontal(|ui| {
        let column = choose_column(cx, ui, results)?;
        let names: Vec<String> =
            results.combinations().map(|it| results.experiment.label(it)).collect();
        let combination = &mut cx.states.get_mut::<Shown>().combination;
        *combination = (names.len() - 1).min(*combination);
        if names.len() > 1 {
            let texts =
                ["Combination to rank", "The numbers may matter more in one than in another"];
            *combination =
                widgets::choose_with_help(ui, texts, 200.0, &names[*combination], &names)
                    .unwrap_or(*combination);
        }
        Some((column, *combination))
    });
    let Some((column, combination)) = chosen.inner else { return };
    let (key, runs) = (
        (results.fingerprint.clone(), results.first_seed, column, combination),
        results.rows_of(combination).len(),
    );
    let (is_running, shown) = (cx.experiments.progress().is_some(), cx.states.get_mut::<Shown>());
    if shown.key != key
        || if is_running { runs as f64 > shown.runs as f64 * GROWTH } else { runs != shown.runs }
    {
        *shown = Shown { combination, key, runs, ranking: results.ranking(column, combination) };
    }
    let Some(ranking) = &shown.ranking else {
        return widgets::hint(ui, "Too few runs have a value yet.");
    };
    widgets::hint(ui, &ranking.remark());
    let shares = ranking
        .clear_effects()
        .map(|it| (it.total, cx.theme.accent))
        .chain([(ranking.chance, cx.theme.weak_text)]);
    Grid::new("ranking").spacing([14.0, 6.0]).show(ui, |ui| {
        for (cells, (share, colour)) in ranking.table().iter().skip(1).zip(shares) {
            ui.label(&cells[0]);
            ui.add(
                ProgressBar::new(share as f32)
                    .desired_width(BAR_WIDTH)
                    .desired_height(10.0)
                    .corner_radius(2)
                    .fill(colour),
            );
            ui.label(&cells[1]);
            ui.weak(if cells[3].is_empty() {
                String::new()
            } else {
                format!("More of it {}", cells[3])
            });
            ui.end_row();
        }
    });
}
