//! Plans on another thread, so that a long search never stalls the window.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use sandtable_model::Map;
use sandtable_model::map::Example;
use sandtable_planner::{Outcome, Survey};
use sandtable_sandbox::{Numbers, Site};

use crate::planning;

/// Most plans take less, and so are shown in the frame that asked for them.
const PATIENCE: Duration = Duration::from_millis(12);

#[derive(Default)]
pub struct Answering {
    asked: Option<(Arc<Map>, Example)>,
    pending: Option<Receiver<(Outcome, Survey)>>,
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
        if is_asked || self.pending.is_some() {
            return;
        }
        let (sender, receiver) = channel();
        (self.asked, self.pending) = (Some((site.map.clone(), question.clone())), Some(receiver));
        let (ctx, site, numbers, question) =
            (ctx.clone(), site.clone(), numbers.clone(), question.clone());
        std::thread::spawn(move || {
            // Nobody waits for it if another map has been chosen since.
            let _ = sender.send(planning::answer(&site, &numbers, &question));
            ctx.request_repaint();
        });
        self.collect(PATIENCE);
    }

    fn collect(&mut self, patience: Duration) {
        match self.pending.as_ref().map(|it| it.recv_timeout(patience)) {
            None | Some(Err(RecvTimeoutError::Timeout)) => {}
            Some(answer) => (self.answer, self.pending) = (answer.ok(), None),
        }
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.answer.as_ref().map(|it| &it.0)
    }

    pub fn survey(&self) -> Option<&Survey> {
        self.answer.as_ref().map(|it| &it.1)
    }
}
