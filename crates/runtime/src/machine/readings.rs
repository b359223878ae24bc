//! The built-in functions that only read, which a first pass can work out as well as the machine.

use std::collections::BTreeMap;

use crate::AgentId;
use crate::code::{Code, Core};
use crate::random::{self, Purpose};
use crate::stack::Frame;
use crate::timers::{CooldownKey, Timers, ticks_in};

/// What those functions see.
pub(super) struct Readings<'r> {
    pub code: &'r Code,
    pub seed: u64,
    pub now: u64,
    pub cooldowns: &'r BTreeMap<CooldownKey, u64>,
    pub agent: AgentId,
    /// How many ticks this turn of the agent stands for.
    pub gap: u32,
    pub frame: &'r Frame,
    pub timers: Option<&'r Timers>,
}

impl Readings<'_> {
    /// It gives nothing for a function that needs the machine.
    pub fn number(&self, function: Core, [a, b, _]: [f64; 3]) -> Option<f64> {
        let (frame, rate) = (self.frame, self.code.rules.ticks_per_second);
        let roll = |purpose, keys: &[u64]| random::unit(self.seed, self.agent.0, purpose, keys);
        let holds = match function {
            Core::IsDone => frame.done,
            Core::Failed => frame.failed,
            Core::After if self.code.is_timed(frame.node) => {
                self.timers?.on_node.read(self.now) >= ticks_in(a, rate)
            }
            Core::Cooldown => {
                let key = CooldownKey {
                    agent: self.agent,
                    variant: self.code.node(frame.node).variant,
                    condition: b as u32,
                };
                self.cooldowns
                    .get(&key)
                    .is_none_or(|taken| self.now.saturating_sub(*taken) >= ticks_in(a, rate))
            }
            // The compiler adds a second argument, which tells this use from every other.
            Core::Chance => roll(Purpose::Chance, &[b as u64, frame.visit.into()]) < a,
            Core::Rate => {
                roll(Purpose::Rate, &[b as u64, frame.visit.into(), self.now])
                    < a * f64::from(self.gap) / f64::from(rate)
            }
            Core::Me => return Some(self.agent.0.into()),
            _ => return None,
        };
        Some(u8::from(holds).into())
    }
}
