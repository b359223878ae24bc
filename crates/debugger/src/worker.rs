//! The one thread that owns a run. An agent may plan in any tick, so no tick is run by whoever shows it.
//!
//! It carries out commands in order, and publishes a copy of the run after each.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::{Command, Playback, Report};

/// The caller's end of the thread, which ends when this is dropped.
pub struct Worker {
    /// How long [`send`](Self::send) waits for its command to be done.
    pub patience: Duration,
    view: Option<Arc<Playback>>,
    /// The commands that have been sent, and are not in the view yet.
    pending: VecDeque<Command>,
    /// When the first of those had its turn.
    pending_since: Instant,
    reports: Vec<Report>,
    jobs: Sender<Job>,
    updates: Receiver<Update>,
    thread: Option<JoinHandle<()>>,
}

enum Job {
    /// A run in place of the last, with where its updates go. Those of the last are no longer heard.
    Begin(Arc<Playback>, Sender<Update>),
    Do(Command),
}

/// What came of one command. It has no view if the next command would outdate that at once.
struct Update {
    view: Option<Playback>,
    report: Option<Report>,
}

impl Worker {
    /// A worker that has no run yet.
    pub fn new(patience: Duration) -> Self {
        let (jobs, received) = channel();
        Self {
            patience,
            view: None,
            pending: VecDeque::new(),
            pending_since: Instant::now(),
            reports: Vec::new(),
            jobs,
            updates: channel().1,
            thread: Some(std::thread::spawn(move || work(&received))),
        }
    }

    /// The run as it was last published.
    pub fn view(&self) -> Option<&Playback> {
        self.view.as_deref()
    }

    /// Shows another run at once, or none, and drops all that was asked of the last.
    pub fn begin(&mut self, playback: Option<Playback>) {
        self.view = playback.map(Arc::new);
        self.reports.clear();
        self.take_back();
    }

    /// A pause, a seek or a new breakpoint holds from what has been shown, so it drops a tick that is under way.
    pub fn send(&mut self, command: Command) {
        let is_ticking =
            matches!(self.pending.front(), Some(Command::Advance { .. } | Command::Step(..)));
        let nothing_moves_it_later = || !self.pending.iter().skip(1).any(moves_the_run);
        let commands = match command {
            Command::Breakpoints(_) if is_ticking => {
                // Also after the others, since one of them may bring an earlier list.
                let mut commands = self.take_back();
                commands.push_front(command.clone());
                commands.push_back(command);
                commands
            }
            Command::Pause | Command::Seek(_) if is_ticking && nothing_moves_it_later() => {
                self.view.iter_mut().for_each(|view| Arc::make_mut(view).pause());
                let mut commands = self.take_back().split_off(1);
                commands.extend(Some(command).filter(moves_the_run));
                commands
            }
            Command::Advance { .. } if self.pending.iter().any(is_a_batch_of_ticks) => return,
            command => [command].into(),
        };
        for command in commands.into_iter().filter(|_| self.view.is_some()) {
            if self.pending.is_empty() {
                self.pending_since = Instant::now();
            }
            self.pending.push_back(command.clone());
            // If the thread has panicked, `collect` says so.
            drop(self.jobs.send(Job::Do(command)));
        }
        if !self.patience.is_zero() {
            self.collect(self.patience);
        }
    }

    /// Makes the thread go on from the view, and gives the commands that it now will not do.
    fn take_back(&mut self) -> VecDeque<Command> {
        let sender;
        (sender, self.updates) = channel();
        if let Some(view) = &self.view {
            drop(self.jobs.send(Job::Begin(view.clone(), sender)));
        }
        std::mem::take(&mut self.pending)
    }

    /// Takes up what has been published, and waits a while for the rest. A panic in the thread goes on here.
    pub fn collect(&mut self, patience: Duration) {
        let began = Instant::now();
        while !self.pending.is_empty() {
            match self.updates.recv_timeout(patience.saturating_sub(began.elapsed())) {
                Ok(Update { view, report }) => {
                    self.pending.pop_front();
                    self.pending_since = Instant::now();
                    self.view = view.map(Arc::new).or(self.view.take());
                    self.reports.extend(report);
                }
                Err(RecvTimeoutError::Timeout) => return,
                Err(RecvTimeoutError::Disconnected) => {
                    let ended = self.thread.take().map(JoinHandle::join);
                    let Some(Err(panic)) = ended else { return };
                    std::panic::resume_unwind(panic);
                }
            }
        }
    }

    pub fn take_reports(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.reports)
    }

    /// How long it has been at the command that it is carrying out, if it is at any.
    pub fn busy_for(&self) -> Option<Duration> {
        self.pending.front().map(|_| self.pending_since.elapsed())
    }

    /// Whether the run has left its start, or has been told to.
    pub fn has_begun(&self) -> bool {
        let has_begun = |run: &Playback| {
            let debugger = &run.debugger;
            run.is_playing
                || run.loading_to.is_some()
                || debugger.log().last_tick() > debugger.first_tick()
                || debugger.ghost().is_some()
        };
        self.view().is_some_and(has_begun) || self.pending.iter().any(moves_the_run)
    }
}

fn moves_the_run(command: &Command) -> bool {
    matches!(command, Command::Play | Command::Step(..) | Command::StepBack | Command::Seek(_))
}

fn is_a_batch_of_ticks(command: &Command) -> bool {
    matches!(command, Command::Advance { .. } | Command::Step(..))
}

fn work(jobs: &Receiver<Job>) {
    let (mut queue, mut run) = (VecDeque::new(), None);
    loop {
        if queue.is_empty() {
            let Ok(job) = jobs.recv() else { return };
            queue.push_back(job);
        }
        queue.extend(jobs.try_iter());
        let last_begin = queue.iter().rposition(|job| matches!(job, Job::Begin(..)));
        queue.drain(..last_begin.unwrap_or(0));
        match (queue.pop_front(), &mut run) {
            (Some(Job::Begin(playback, updates)), _) => {
                run = Some((Arc::unwrap_or_clone(playback), updates));
            }
            (Some(Job::Do(command)), Some((playback, updates))) => {
                let is_heard = updates.send(update(playback, command, queue.front())).is_ok();
                // Once nobody listens, the commands that still wait are not wanted.
                run.take_if(|_| !is_heard);
            }
            _ => {}
        }
    }
}

/// Carries out a command. A drag on the timeline and a player's keys each send one with every frame.
fn update(playback: &mut Playback, command: Command, next: Option<&Job>) -> Update {
    match (&command, next) {
        (Command::Seek(_), Some(Job::Do(Command::Seek(_)))) => Update { view: None, report: None },
        (Command::Input(_), Some(Job::Do(Command::Input(_)))) => {
            Update { view: None, report: playback.carry_out(command) }
        }
        _ => Update { report: playback.carry_out(command), view: Some(playback.clone()) },
    }
}
