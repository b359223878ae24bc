//! The planner panel's latest question, and its answer.

use std::sync::Arc;
use std::time::Duration;

use sandtable_model::Map;
use sandtable_model::map::Example;
use sandtable_planner::{Outcome, Survey};
use sandtable_sandbox::{Numbers, Site};

use crate::planning;
use crate::ui::errand::Errand;

/// Most plans take less, and so are shown in the frame that asked for them.
const PATIENCE: Duration = Duration::from_millis(12);

#[derive(Default)]
pub struct Answering {
    asked: Option<(Arc<Map>, Example)>,
    pending: Option<Errand<(Outcome, Survey)>>,
    answer: Option<(Outcome, Survey)>,
}

impl Answering {
    /// While one search runs, later questions wait, and only the last of them is answered.
    pub fn ask(&mut self, ctx: &egui::Context, site: &Site, numbers: &Numbers, question: &Example) {
        self.collect(Duration::ZERO);
        let is_asked = self
            .asked
            .as_ref()
            .is_some_and(|(map, it)| Arc::ptr_eq(map, &site.map) && it == question);
        if !is_asked && self.pending.is_none() {
            self.asked = Some((site.map.clone(), question.clone()));
            let (site, numbers, question) = (site.clone(), numbers.clone(), question.clone());
            self.pending =
                Some(Errand::start(move || planning::answer(&site, &numbers, &question)));
            self.collect(PATIENCE);
        }
        if self.pending.is_some() {
            ctx.request_repaint();
        }
    }

    fn collect(&mut self, patience: Duration) {
        if let Some(answer) = self.pending.as_mut().and_then(|it| it.collect(patience)) {
            (self.answer, self.pending) = (Some(answer), None);
        }
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.answer.as_ref().map(|it| &it.0)
    }

    pub fn survey(&self) -> Option<&Survey> {
        self.answer.as_ref().map(|it| &it.1)
    }
}
