//! Whatever runs ticks is done to a copy of the run, on another thread, as agents may plan in any tick.
//!
//! The window shows the run as it was until the copy is back, and the author's controls wait their turn.

#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use sandtable_debugger::{Debugger, Edited, Moment};
use sandtable_rehearsal::Line;
use sandtable_runtime::{AgentId, AgentView};
use sandtable_sandbox::{Input, Sandbox};

use super::{Control, News, Run};
use crate::ui::shared::background_task::BackgroundTask;

/// After a slow frame the run falls behind the clock, so that the window stays responsive.
const LONGEST_FRAME_S: f64 = 0.25;
/// How much of a frame the run may take. What does not fit is not made up for.
const TICKING_TIME: Duration = Duration::from_millis(20);
/// A little longer, so that ordinary ticks are shown in the frame that ran them.
pub(super) const PATIENCE: Duration = Duration::from_millis(25);
const LOADING_TIME: Duration = Duration::from_millis(100);
const NOTICEABLE_WAIT: Duration = Duration::from_millis(300);
const MOST_RESTARTS_TOLD: usize = 5;

pub(super) struct Work {
    background_task: BackgroundTask<Option<(Debugger<Sandbox>, Done)>>,
    /// Work that is dropped before its turn is not begun.
    _is_wanted: Arc<()>,
    /// Ticks that have not been shown can be thrown away, as running them again gives the same.
    is_playing: bool,
}

pub(super) enum Done {
    Played { ticks: u32, goes_on: bool },
    Loaded { is_all: bool },
    Sought,
    Edited(Edited),
    Intervened(Moment, Result<(), String>),
}

impl Run {
    pub fn is_working(&self) -> bool {
        self.work.is_some() || !self.waiting.is_empty()
    }

    /// For long enough that the author should be told.
    pub fn is_held_up(&self) -> bool {
        self.work.as_ref().is_some_and(|it| it.background_task.age() > NOTICEABLE_WAIT)
    }

    pub(super) fn work_on(
        &mut self,
        job: impl FnOnce(&mut Debugger<Sandbox>) -> Done + Send + 'static,
    ) {
        self.start(false, job);
    }

    fn start(
        &mut self,
        is_playing: bool,
        job: impl FnOnce(&mut Debugger<Sandbox>) -> Done + Send + 'static,
    ) {
        let Ok(mut copy) = self.debugger.clone() else { return };
        let (turn, is_wanted) = (self.turn.clone(), Arc::new(()));
        let wish = Arc::downgrade(&is_wanted);
        let background_task = BackgroundTask::start(move || {
            let _turn = turn.lock();
            wish.upgrade()?;
            let done = job(&mut copy);
            Some((copy, done))
        });
        self.work = Some(Work { background_task, _is_wanted: is_wanted, is_playing });
        if !self.patience.is_zero() {
            self.collect_within(self.patience);
        }
    }

    /// Takes up the copy, if it is back.
    pub fn collect(&mut self) {
        self.collect_within(Duration::ZERO);
    }

    fn collect_within(&mut self, patience: Duration) {
        let Some((debugger, done)) =
            self.work.as_mut().and_then(|it| it.background_task.collect(patience)?)
        else {
            return;
        };
        let halted = debugger.halt().map(|it| it.agent);
        (self.debugger, self.work) = (Ok(debugger), None);
        // Breakpoints do not wait their turn.
        self.arm();
        match done {
            Done::Played { ticks, goes_on } => self.has_played(ticks, goes_on, halted),
            Done::Loaded { is_all: true } => self.has_loaded(),
            Done::Loaded { is_all: false } | Done::Sought => {}
            Done::Intervened(moment, result) => self.has_intervened(moment, result),
            Done::Edited(edited) => self.has_edited(edited),
        }
        self.compare_with_edits();
    }

    /// Gives a control back if it can be carried out now, and otherwise keeps it for [`Self::next_due`].
    pub(super) fn admit(&mut self, control: Control) -> Option<Control> {
        if control.starts_anew() {
            self.waiting.clear();
        }
        let only_edits_wait = self.waiting.iter().all(|it| matches!(it, Control::KeepUp));
        let is_due = match control {
            _ if self.work.is_none() || control.starts_anew() => true,
            Control::Speed(_) | Control::Marks(_) => true,
            // A step that waits is for the agent that was selected.
            Control::Select(_) | Control::SelectEntry { .. } => only_edits_wait,
            Control::Pause => only_edits_wait && self.drop_ticks_not_shown(),
            Control::Seek(_) => self.waiting.is_empty() && self.drop_ticks_not_shown(),
            _ => false,
        };
        if is_due {
            return Some(control);
        }
        // A drag and a held key each send one with every frame.
        self.waiting.pop_back_if(|last| {
            matches!(
                (&*last, &control),
                (Control::Seek(_), Control::Seek(_))
                    | (Control::KeepUp, Control::KeepUp)
                    | (Control::Input(Input::Hold(_)), Control::Input(Input::Hold(_)))
            )
        });
        self.waiting.push_back(control);
        None
    }

    /// Says whether there were any.
    pub(super) fn drop_ticks_not_shown(&mut self) -> bool {
        self.work.take_if(|it| it.is_playing).is_some()
    }

    pub fn next_due(&mut self) -> Option<Control> {
        self.waiting.pop_front_if(|_| self.work.is_none())
    }

    /// By so many seconds of the clock on the wall.
    pub fn advance(&mut self, seconds: f64) {
        let (None, Ok(debugger)) = (&self.work, &self.debugger) else { return };
        if let Some(last) = self.loading.as_ref().map(|it| it.tick()) {
            return self.work_on(move |it| load(it, last));
        }
        if !self.is_playing {
            return;
        }
        let speed = if debugger.is_stepping() { f64::INFINITY } else { self.speed };
        self.ticks_owed += seconds.clamp(f64::MIN_POSITIVE, LONGEST_FRAME_S)
            * speed
            * f64::from(debugger.rehearsal().runtime.program().ticks_per_second());
        let owed = self.ticks_owed as u32;
        if owed > 0 {
            self.start(true, move |it| play(it, owed));
        }
    }

    fn has_played(&mut self, ticks: u32, goes_on: bool, halted: Option<AgentId>) {
        self.is_playing = goes_on;
        self.ticks_owed = if goes_on { (self.ticks_owed - f64::from(ticks)).min(1.0) } else { 0.0 };
        if halted.is_some() {
            (self.selected, self.is_close_up) = (halted, true);
            self.news.push(News::Halted);
        }
    }

    fn has_edited(&mut self, edited: Edited) {
        self.refusal = None;
        match edited {
            Edited::Refused(reason) => self.refusal = Some(reason),
            Edited::Applied(restarts) if !restarts.is_empty() => {
                self.news.push(News::Done(told_of(&restarts)))
            }
            Edited::Applied(_) | Edited::Same => {}
        }
    }

    fn has_loaded(&mut self) {
        let (Some(ending), Ok(debugger)) = (self.loading.take(), &self.debugger) else { return };
        self.news.extend(ending.doubt(debugger).map(News::Trouble));
        // A game may have spawned its first agent only after its first tick.
        self.selected =
            self.selected.or(debugger.rehearsal().runtime.agents().next().map(AgentView::id));
    }
}

fn play(debugger: &mut Debugger<Sandbox>, owed: u32) -> Done {
    let (began, mut ticks) = (Instant::now(), 0);
    loop {
        let goes_on = debugger.advance();
        ticks += 1;
        if !goes_on || ticks == owed || began.elapsed() > TICKING_TIME {
            return Done::Played { ticks, goes_on };
        }
    }
}

fn load(debugger: &mut Debugger<Sandbox>, last_tick: u64) -> Done {
    let began = Instant::now();
    while debugger.moment().tick < last_tick && !debugger.is_over() {
        debugger.seek(debugger.moment().tick + 1);
        if began.elapsed() > LOADING_TIME {
            return Done::Loaded { is_all: false };
        }
    }
    Done::Loaded { is_all: true }
}

fn told_of(restarts: &[Line]) -> String {
    let mut told: Vec<String> =
        restarts.iter().take(MOST_RESTARTS_TOLD).map(ToString::to_string).collect();
    if restarts.len() > told.len() {
        told.push(format!("and the log has {} more", restarts.len() - told.len()));
    }
    format!("The edit is running: {}.", told.join("; "))
}
