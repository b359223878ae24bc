//! From a snapshot to a run, in a program that may have been edited since.

use std::sync::Arc;

use super::check::{check, damaged};
use super::renames::{Namespace, Renames};
use super::stacks::StackRestorer;
use super::timers::TimerRestorer;
use super::{SavedAgent, SavedMessage, Snapshot, outcomes};
use crate::agent::{Agent, Extras};
use crate::code::Code;
use crate::first_values::FirstGlobals;
use crate::loss::Loss;
use crate::message::Message;
use crate::schedule::Schedule;
use crate::stack::Seen;
use crate::state::State;
use crate::storage::Storage;
use crate::{AgentId, Fault, Host, Status};

const LOST_CHOICE: &str = "holds a value that its enum no longer has, which is now text";

/// The state that a snapshot stands for in this code, and all that could not be carried over.
pub(crate) fn restore(
    code: &Code,
    snapshot: &Snapshot,
    host: &mut impl Host,
) -> Result<(State, Vec<Loss>), Fault> {
    check(snapshot)?;
    let Snapshot { seed, last_agent, last_action, .. } = *snapshot;
    let tick = tick_at_rate(snapshot, code.rules.ticks_per_second).ok_or_else(damaged)?;
    let renames = Renames { code, earlier: &snapshot.renamed };
    let groups = snapshot
        .groups
        .iter()
        .map(|(name, members)| (renames.group(name), members.clone()))
        .collect();
    let mut restorer = Restorer {
        snapshot,
        renames,
        timers: TimerRestorer::new(snapshot, renames),
        state: State { seed, tick, last_agent, last_action, groups, ..State::default() },
        losses: Vec::new(),
    };
    restorer.boards();
    snapshot.agents.iter().for_each(|agent| restorer.agent(agent, host));
    restorer.seen_messages();
    let Restorer { mut state, mut losses, timers, .. } = restorer;
    for events in &snapshot.events {
        events.restore(renames, |tick| timers.at_rate(tick), &mut state, &mut losses);
    }
    state.cooldowns = timers.cooldowns(&state);
    (state.storage, state.part_of_a_tick) =
        (Storage::of(&state), snapshot.part_of_a_tick.min(1_000_000_000));
    Ok((state, losses))
}

/// The tick at which as much time has passed. It is rounded up, so that `Time()` never goes back.
fn tick_at_rate(snapshot: &Snapshot, rate: u16) -> Option<u64> {
    let (saved_rate, rate) =
        (u64::from(snapshot.ticks_per_second.unwrap_or(rate)), u64::from(rate));
    let (seconds, rest) = (snapshot.tick / saved_rate, snapshot.tick % saved_rate);
    (saved_rate == rate || seconds < 1 << 46)
        .then(|| seconds * rate + (rest * rate).div_ceil(saved_rate))
}

struct Restorer<'a> {
    snapshot: &'a Snapshot,
    renames: Renames<'a>,
    timers: TimerRestorer<'a>,
    state: State,
    losses: Vec<Loss>,
}

impl<'a> Restorer<'a> {
    fn boards(&mut self) {
        for (name, saved) in &self.snapshot.boards {
            let board = self.state.boards.entry(self.renames.group(name)).or_default();
            for (key, value) in saved {
                let mut has_lost_a_choice = false;
                board.insert(key.clone(), self.renames.value(value, &mut has_lost_a_choice));
                if has_lost_a_choice {
                    let message =
                        format!("the entry `{key}` of the blackboard `{name}` {LOST_CHOICE}");
                    self.losses.push(Loss { agent: None, restart: None, message });
                }
            }
        }
    }

    fn agent(&mut self, saved: &'a SavedAgent, host: &mut impl Host) {
        let SavedAgent { id, priority, visits, draws, status, .. } = *saved;
        let mut globals = self.globals(saved);
        let messages = saved.messages.iter().map(|message| self.message(id, message)).collect();
        let mut stacks = Vec::with_capacity(saved.stacks.len());
        for frames in &saved.stacks {
            let (mut stack, lost) =
                StackRestorer::new(self.renames, id).restore(frames, globals.view(), host);
            let survivors = lost.as_ref().map_or(frames.len(), |(depth, ..)| *depth);
            self.timers.stack(&mut stack, (id, stacks.len()), survivors, self.state.tick);
            outcomes::restore(&self.snapshot.outcomes, &mut stack, (id, stacks.len()), survivors);
            stacks.push(stack);
            if let Some((_, behavior, cause)) = lost {
                let message = format!("`{behavior}` cannot go on where it was, as {cause}");
                self.losses.push(Loss {
                    agent: Some(id),
                    restart: Some(behavior.to_owned()),
                    message,
                });
            }
        }
        let mut stacks = stacks.into_iter();
        let main = stacks.next().unwrap_or_default();
        let mut agent = Agent { visits, draws, status, main, ..Agent::new(id) };
        let extras = Extras {
            name: saved.name.clone(),
            priority,
            parallel: stacks.collect(),
            messages,
            events: Default::default(),
            schedule: saved.schedule.map(|schedule| self.book(schedule)),
            fault: saved.fault.clone(),
        };
        if !extras.is_empty() {
            agent.extras = Some(Box::new(extras));
        }
        if status == Status::Running && agent.stacks().all(|stack| stack.frames.is_empty()) {
            agent.status = Status::Stopped;
            agent.extras_mut().fault =
                Some(Fault::new("the behavior that it was running can no longer start"));
        }
        self.state.agents.push(agent);
        self.state.numbers.append(&mut globals.numbers);
        self.state.values.append(&mut globals.values);
    }

    /// A global with no saved value starts at its first value, which follows the saved ones.
    fn globals(&mut self, saved: &'a SavedAgent) -> FirstGlobals<'a> {
        let code = self.renames.code;
        let carried = self.renames.carry(Namespace::GLOBALS, &code.globals, &saved.globals);
        let mut globals = FirstGlobals::new(code);
        carried.values.into_iter().for_each(|(slot, value)| globals.give(slot, value));
        for clause in carried.lost {
            self.lose(saved.id, format!("the global {clause}"));
        }
        if let Err(fault) = globals.complete() {
            self.lose(saved.id, fault.message().to_owned());
        }
        globals
    }

    fn message(&mut self, owner: AgentId, (sender, kind, data): &'a SavedMessage) -> Message {
        let mut has_lost_a_choice = false;
        let [kind, data] =
            [kind, data].map(|saved| self.renames.value(saved, &mut has_lost_a_choice));
        if has_lost_a_choice {
            self.lose(owner, format!("a message {LOST_CHOICE}"));
        }
        Message { sender: *sender, kind, data }
    }

    /// The schedule counted from the run's tick, which another rate has moved, with its next turn in the calendar.
    fn book(&mut self, schedule: Schedule) -> Schedule {
        let (then, now) = (self.snapshot.tick, self.state.tick);
        let moved = |tick: u64| tick.saturating_add(now).saturating_sub(then);
        if let Some(next) = schedule.next.filter(|next| *next > then) {
            self.state.calendar.add((next - then) as usize);
        }
        match then == now {
            true => schedule,
            // A turn that was kept is over by the end of its tick.
            false => Schedule { next: schedule.next.map(moved), kept: None, ..schedule },
        }
    }

    fn seen_messages(&mut self) {
        for (agent, lane, message) in &self.snapshot.seen {
            let has_lane = |seat: &usize| *lane < self.state.agents[*seat].stack_count();
            let Some(seat) = self.state.seat(*agent).filter(has_lane) else { continue };
            let dropped = message.as_ref().map(|message| Arc::new(self.message(*agent, message)));
            self.state.agents[seat]
                .stack_mut(*lane)
                .set_seen(dropped.map_or(Seen::Oldest, Seen::Dropped));
        }
    }

    fn lose(&mut self, agent: AgentId, message: String) {
        self.losses.push(Loss { agent: Some(agent), restart: None, message });
    }
}

impl Storage {
    /// Counts what a restored run holds.
    pub fn of(state: &State) -> Self {
        let extras = state.agents.iter().filter_map(|agent| agent.extras.as_ref());
        let messages = extras.map(|extras| Self::size_of_queues(extras));
        let groups = state.groups.keys().map(|name| Self::size_of_name(name));
        let boards = state.boards.iter().map(|(name, board)| Self::size_of_board(name, board));
        Self(messages.chain(groups).chain(boards).sum())
    }
}
