//! Finds the elements of the open behavior whose removal no test notices.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use egui::Ui;
use egui_phosphor::regular::{CHECK_CIRCLE, WARNING};
use sandtable_lab::Batch;

use crate::testing::removals::{Baseline, Finding, Removal};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::elements;
use crate::ui::widgets::{self, Row};
use crate::{testing, worlds};

/// The search for one behavior, which ends when it is dropped.
struct Search {
    behavior: String,
    count: usize,
    batch: Arc<Batch>,
    news: Option<Receiver<(Removal, Finding)>>,
    found: Vec<(Removal, Finding)>,
}

impl Drop for Search {
    fn drop(&mut self) {
        self.batch.cancel();
    }
}

/// The button that starts a search with the tests that fit a filter.
pub(super) fn button(cx: &mut Cx, ui: &mut Ui, filter: &str) {
    let Some(behavior) = cx.view.chart.as_ref().map(|it| it.behavior.clone()) else { return };
    let help =
        "Takes each of its elements away in turn, and lists those that none of these tests misses";
    if !widgets::button(ui, &format!("Try to break {behavior}"), help).clicked() {
        return;
    }
    let (project, filter, batch) =
        (cx.session.project().clone(), filter.to_owned(), Arc::new(Batch::new(None)));
    let (all, (sender, news)) = (Removal::all(&project, |name| name == behavior), channel());
    *cx.states.get_mut() = Some(Search {
        behavior,
        count: all.len(),
        batch: batch.clone(),
        news: Some(news),
        found: Vec::new(),
    });
    std::thread::spawn(move || {
        let (compiled, tests) =
            (worlds::compile(&project), testing::all(&project).filter(|it| it.matches(&filter)));
        let verdicts = tests.filter_map(|it| {
            Some((it, it.run(&project, &compiled, it.test.seeds(), &batch)?.ok()?))
        });
        let baseline = Baseline::new(&project, verdicts);
        all.into_iter()
            .try_for_each(|it| sender.send((it.clone(), it.try_out(&baseline, &batch)?)).ok())
    });
}

pub(super) fn results(cx: &mut Cx, ui: &mut Ui) {
    let Some(mut search) = cx.states.get_mut::<Option<Search>>().take() else { return };
    while let Some(news) = &search.news {
        match news.try_recv() {
            Ok(found) => search.found.push(found),
            Err(TryRecvError::Empty) => {
                ui.ctx().request_repaint_after_secs(0.2);
                break;
            }
            Err(TryRecvError::Disconnected) => search.news = None,
        }
    }
    let title = format!("{} without each of its elements", search.behavior);
    let close = |ui: &mut Ui| {
        widgets::button(
            ui,
            if search.news.is_some() { "Stop" } else { "Close" },
            "Puts these results away",
        )
        .clicked()
    };
    let is_closed = widgets::heading_with(ui, &title, close);
    let missed = search.found.iter().filter(|(_, finding)| !finding.is_noticed()).count();
    widgets::hint(
        ui,
        &match search.news {
            Some(_) => format!(
                "{} of {} are tried, after {} runs…",
                search.found.len(),
                search.count,
                search.batch.done()
            ),
            None => format!("No test notices the removal of {missed} of {}.", search.count),
        },
    );
    search.found.sort_by_key(|(_, finding)| finding.is_noticed());
    for (removal, finding) in &search.found {
        let (text, detail) = (elements::label(cx, &removal.element), finding.to_string());
        let icon = Some(if finding.is_noticed() {
            (CHECK_CIRCLE, cx.theme.good)
        } else {
            (WARNING, cx.theme.warning)
        });
        let row = Row { icon, detail: &detail, help: "Show it on its chart", ..Row::new(&text) };
        if row.show(ui, (removal.chart.variant, removal.element.id.as_str())).clicked() {
            cx.ask(Request::Reveal(cx.session.locate(&removal.place)));
        }
    }
    ui.separator();
    *cx.states.get_mut() = Some(search).filter(|_| !is_closed);
}
