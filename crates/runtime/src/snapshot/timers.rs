//! Frames' timers and agents' cooldowns in a snapshot.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::renames::Renames;
use super::{Snapshot, descriptors};
use crate::AgentId;
use crate::code::Code;
use crate::stack::Stack;
use crate::state::State;
use crate::timers::{CooldownKey, MOST_TICKS, Stopwatch, Timers};

/// The timers of a frame that is on a timed node, or in the built-in `Wait`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedTimers {
    agent: AgentId,
    stack: usize,
    frame: usize,
    on_node: u64,
    marks: Vec<(u32, u64)>,
    /// How many ticks it has waited, and is to wait.
    wait: Option<(u64, u64)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedCooldown {
    agent: AgentId,
    behavior: String,
    when: Vec<(String, String)>,
    key: u32,
    tick: u64,
}

pub(super) fn save(code: &Code, state: &State) -> Vec<SavedTimers> {
    let mut saved = Vec::new();
    for agent in &state.agents {
        for (lane, stack) in agent.stacks().enumerate() {
            for (depth, frame) in stack.frames.iter().enumerate() {
                let timers = stack.timers(depth).filter(|_| code.is_timed(frame.node));
                let wait = stack.wait(depth, state.tick);
                if timers.is_some() || wait.is_some() {
                    saved.push(SavedTimers {
                        agent: agent.id,
                        stack: lane,
                        frame: depth,
                        on_node: timers.map_or(0, |timers| timers.on_node.read(state.tick)),
                        marks: timers.map(|timers| timers.marks.clone()).unwrap_or_default(),
                        wait,
                    });
                }
            }
        }
    }
    saved
}

pub(super) fn save_cooldowns(code: &Code, state: &State) -> Vec<SavedCooldown> {
    let mut all: Vec<_> = (state.cooldowns.iter())
        .map(|(key, tick)| (key, &code.variants[key.variant as usize], *tick))
        .collect();
    // A compiled program and a loaded one number their variants differently.
    all.sort_by_key(|(key, variant, _)| (key.agent, variant.behavior, variant.position));
    all.into_iter()
        .map(|(key, variant, tick)| SavedCooldown {
            agent: key.agent,
            behavior: code.behavior_of(variant).name.clone(),
            when: descriptors(code, variant),
            key: key.condition,
            tick,
        })
        .collect()
}

pub(super) struct TimerRestorer<'a> {
    snapshot: &'a Snapshot,
    renames: Renames<'a>,
    by_frame: BTreeMap<(AgentId, usize, usize), &'a SavedTimers>,
}

impl<'a> TimerRestorer<'a> {
    pub fn new(snapshot: &'a Snapshot, renames: Renames<'a>) -> Self {
        let keyed = |saved: &'a SavedTimers| ((saved.agent, saved.stack, saved.frame), saved);
        Self { snapshot, renames, by_frame: snapshot.timers.iter().map(keyed).collect() }
    }

    /// The first `survivors` frames have gone on where they were. The timers of the others start anew.
    pub fn stack(
        &self,
        stack: &mut Stack,
        (agent, lane): (AgentId, usize),
        survivors: usize,
        now: u64,
    ) {
        for depth in 0..stack.frames.len() {
            stack.start_timers(self.renames.code, depth, now);
            let saved = self.by_frame.get(&(agent, lane, depth)).filter(|_| depth < survivors);
            if saved.is_none() && stack.action(depth).is_none_or(|it| it.is_the_hosts()) {
                continue;
            }
            let (waited, wait_ticks) = saved.and_then(|saved| saved.wait).unwrap_or_default();
            let marks = saved.iter().flat_map(|saved| &saved.marks);
            *stack.timers_mut(depth) = Timers {
                on_node: Stopwatch::running(self.at_rate(saved.map_or(0, |it| it.on_node)), now),
                marks: marks.map(|(key, since)| (*key, self.at_rate(*since))).collect(),
                waited: Stopwatch::running(self.at_rate(waited), now),
                wait_ticks: self.at_rate(wait_ticks),
            };
        }
        stack.settle_timers(now);
    }

    /// Those of an agent or a variant that is gone are left out.
    pub fn cooldowns(&self, state: &State) -> BTreeMap<CooldownKey, u64> {
        let restored = |saved: &'a SavedCooldown| {
            state.seat(saved.agent)?;
            let name = self.renames.behavior(&saved.behavior);
            let variant =
                self.renames.variant(self.renames.code.find_behavior(name).ok()?, &saved.when)?;
            let key = CooldownKey { agent: saved.agent, variant, condition: saved.key };
            Some((key, self.at_rate(saved.tick)))
        };
        self.snapshot.cooldowns.iter().filter_map(restored).collect()
    }

    /// As long a time at the program's rate, rounded up.
    pub fn at_rate(&self, ticks: u64) -> u64 {
        let rate = self.renames.code.rules.ticks_per_second;
        let saved_rate = self.snapshot.ticks_per_second.unwrap_or(rate);
        (ticks.min(MOST_TICKS) * u64::from(rate)).div_ceil(saved_rate.into())
    }
}
