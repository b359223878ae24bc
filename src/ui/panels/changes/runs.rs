//! Plays both versions of a review, and opens a pair of runs that differ.

use std::sync::Arc;
use std::time::Duration;

use egui::Ui;
use sandtable_lab::Batch;

use super::rows::wrapped_row;
use crate::review::Review;
use crate::review::runs::{self, ScenarioRuns};
use crate::ui::shared::background_task::BackgroundTask;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::{Control, RunPair};
use crate::ui::widgets;

const SEEDS: u32 = 10;

/// The runs of one review. They stop when it is outdated.
struct Playing {
    review: Arc<Review>,
    batch: Arc<Batch>,
    task: BackgroundTask<Option<Vec<ScenarioRuns>>>,
    results: Option<Arc<[ScenarioRuns]>>,
}

impl Drop for Playing {
    fn drop(&mut self) {
        self.batch.cancel();
    }
}

pub(super) fn button(cx: &mut Cx, ui: &mut Ui, review: &Arc<Review>) {
    let state = cx.states.get_mut::<Option<Playing>>();
    state.take_if(|it| !Arc::ptr_eq(&it.review, review));
    let help = format!(
        "Plays the scenarios that these changes can affect on both versions, with {SEEDS} seeds, and lists the runs that differ"
    );
    match state {
        Some(playing) if playing.results.is_none() => {
            playing.results = playing.task.collect(Duration::ZERO).flatten().map(Arc::from);
            ui.weak(format!("{} runs played", playing.batch.done()));
            ui.ctx().request_repaint_after(Duration::from_millis(100));
            if widgets::button(ui, "Stop", "Stops playing the two versions").clicked() {
                *state = None;
            }
        }
        None if !review.changes.is_empty()
            && widgets::button(ui, "Play both versions", &help).clicked() =>
        {
            let batch = Arc::new(Batch::new(None));
            let given = (review.clone(), batch.clone());
            let task = BackgroundTask::start(move || runs::play(&given.0, SEEDS, &given.1));
            *state = Some(Playing { review: review.clone(), batch, task, results: None });
        }
        _ => {}
    }
}

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, review: &Arc<Review>) {
    let Some(results) =
        cx.states.get_mut::<Option<Playing>>().as_ref().and_then(|it| it.results.clone())
    else {
        return;
    };
    if results.is_empty() {
        widgets::hint(ui, "These changes can affect no scenario.");
    }
    for scenario in results.iter() {
        ui.strong(scenario.summary());
        scenario.movements().iter().for_each(|line| drop(ui.label(widgets::sentence(line))));
        for parting in &scenario.partings {
            let (text, icon) = (
                widgets::sentence(&parting.words(review)),
                (egui_phosphor::regular::PLAY, cx.theme.accent),
            );
            if wrapped_row(
                ui,
                icon,
                &text,
                "Opens this run where they part, with the old version as its ghost",
            )
            .clicked()
            {
                let (project, compiled) = (review.old.project.clone(), review.old.compiled.clone());
                let pair = RunPair {
                    old: (project, compiled),
                    scenario: scenario.name.clone(),
                    seed: parting.seed,
                    parting: parting.divergence.clone(),
                };
                cx.ask(Request::All(vec![
                    Request::Run(Control::Compare(Arc::new(pair))),
                    Request::Show(Pane::SANDBOX),
                    Request::Front(Pane::TIMELINE),
                ]));
            }
        }
    }
    ui.separator();
}
