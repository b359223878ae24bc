//! Measures how long one condition takes to follow another, for an expectation that is `Within` some seconds.

use std::collections::BTreeMap;

use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::AgentId;

use super::condition::{Condition, Shortfall};
use crate::Miss;
use crate::verdict::MissKind;

pub(super) struct Delay<'a> {
    after: &'a Condition<'a>,
    that: &'a Condition<'a>,
    /// How many whole ticks may pass between the two.
    most_ticks: f64,
    subjects: BTreeMap<AgentId, Subject>,
}

/// What one agent has shown so far.
#[derive(Default)]
struct Subject {
    name: String,
    /// The tick at which `after` first held.
    started: Option<u64>,
    /// Whether `that` has been false since the look before the start, and so can come true.
    was_false: bool,
    came_true: Option<u64>,
    /// The nearest that the awaited condition has come: `after` until the start, and then `that`.
    nearest: Option<Shortfall>,
}

impl<'a> Delay<'a> {
    pub fn new([that, after]: [&'a Condition; 2], seconds: f64, rehearsal: &Rehearsal) -> Self {
        let ticks = seconds * f64::from(rehearsal.runtime.program().ticks_per_second());
        Self { after, that, most_ticks: (ticks + 1e-9).floor(), subjects: BTreeMap::new() }
    }

    /// Tests the conditions for each of `who`. It goes on past the deadline, to tell how late they are.
    pub fn look(&mut self, rehearsal: &Rehearsal, who: &str) -> Result<(), Miss> {
        let now = rehearsal.runtime.ticks();
        for agent in rehearsal.called(who) {
            let new = || Subject { name: agent.name().into(), ..Subject::default() };
            let subject = self.subjects.entry(agent.id()).or_insert_with(new);
            if subject.came_true.is_some() {
                continue;
            }
            if subject.started.is_none() && self.after.holds(rehearsal, agent)? {
                (subject.started, subject.nearest) = (Some(now), None);
            }
            // Outside its time, `that` may speak of someone who is not there, so an error then is only a no.
            let holds = self.that.holds(rehearsal, agent);
            match subject.started {
                None => {
                    subject.was_false = holds != Ok(true);
                    self.after.note(rehearsal, agent, &mut subject.nearest);
                }
                Some(started) if (now - started) as f64 > self.most_ticks => {
                    subject.came_true = (subject.was_false && holds == Ok(true)).then_some(now);
                }
                Some(_) if holds? => subject.came_true = subject.was_false.then_some(now),
                Some(_) => {
                    subject.was_false = true;
                    self.that.note(rehearsal, agent, &mut subject.nearest);
                }
            }
        }
        Ok(())
    }

    /// Once the run is over: the miss of each agent that has one.
    pub fn misses(&self, rehearsal: &Rehearsal) -> impl Iterator<Item = Miss> {
        self.subjects.iter().filter_map(move |(agent, subject)| {
            let (kind, ticks, what) = self.fault(rehearsal, subject)?;
            let (seconds, reason) =
                (rehearsal.seconds_at(ticks), format!("for {}, {what}", subject.name));
            Some(Miss { ticks, seconds, agent: Some(*agent), reason, kind })
        })
    }

    /// How an agent missed, if it did, and at which tick that was sure.
    fn fault(&self, rehearsal: &Rehearsal, subject: &Subject) -> Option<(MissKind, u64, String)> {
        let (after, that, end) = (self.after.text, self.that.text, rehearsal.runtime.ticks());
        let Some(started) = subject.started else {
            let near = self.after.how_near(subject.nearest);
            let what = format!("`{that}` was not tested, because `{after}` never came true{near}");
            return Some((MissKind::Untested, end, what));
        };
        let deadline = started.saturating_add(self.most_ticks as u64);
        let since =
            |tick: u64| format!("{:.2} s after `{after}`", rehearsal.seconds_at(tick - started));
        let near = self.that.how_near(subject.nearest);
        Some(match subject.came_true {
            Some(tick) if (tick - started) as f64 <= self.most_ticks => return None,
            Some(tick) => {
                let late_s = rehearsal.seconds_at(tick - deadline);
                let what = format!(
                    "`{that}` was overdue. It came true {}, which is {late_s:.2} s too late",
                    since(tick)
                );
                (MissKind::Unmet, deadline, what)
            }
            None if !subject.was_false => {
                let what =
                    format!("`{that}` was already true when `{after}` came true, and stayed so");
                (MissKind::Untested, started, what)
            }
            None if end < deadline => {
                let what = format!("the run ended {}, before `{that}` came true{near}", since(end));
                (MissKind::Untested, end, what)
            }
            None => {
                let what = format!("`{that}` had not come true {}{near}", since(deadline));
                (MissKind::Unmet, deadline, what)
            }
        })
    }
}
