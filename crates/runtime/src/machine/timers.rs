//! `After`, `For`, `Becomes`, `Cooldown` and `Wait` in a running frame.

use super::Machine;
use crate::code::Core;
use crate::stack::Action;
use crate::timers::{CooldownKey, Stopwatch, ticks_in};
use crate::{Fault, Host, Progress, Tracer};

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    /// `After(seconds)`, `For(seconds, test, key)` or `Becomes(test, key)`.
    pub(super) fn time_node(&mut self, function: Core, [a, b, c]: [f64; 3]) -> Result<bool, Fault> {
        if !self.code.is_timed(self.stack.frames[self.cursor.frame].node) {
            return Err(Fault::new(format!("`{function:?}` can only be used in a condition")));
        }
        let (now, needed) = (self.state.tick, self.ticks_in(a));
        let timers = self.stack.timers_mut(self.cursor.frame);
        Ok(match function {
            Core::For => {
                let key = c as u32;
                timers.set_mark(key, b != 0.0, now);
                timers.ticks_marked(key, now).is_some_and(|held| held >= needed)
            }
            Core::Becomes => {
                let (holds, key) = (a != 0.0, b as u32);
                let did_not_hold = timers.ticks_marked(key, now).is_some();
                timers.set_mark(key, !holds, now);
                holds && did_not_hold
            }
            _ => timers.on_node.read(now) >= needed,
        })
    }

    /// Notes that a path has been taken through a condition, whether or not its `Cooldown` was asked.
    pub(super) fn start_cooldown(&mut self, key: u32) {
        self.state.cooldowns.insert(self.cooldown_key(key), self.state.tick);
    }

    pub(super) fn start_waiting(&mut self, seconds: f64) {
        let (ticks, waited) = (self.ticks_in(seconds), Stopwatch::running(0, self.state.tick));
        let timers = self.stack.timers_mut(self.cursor.frame);
        (timers.wait_ticks, timers.waited) = (ticks, waited);
        let id = self.next_action();
        self.take_up_action(id, Action::WAIT);
    }

    pub(super) fn poll_wait(&self, frame: usize) -> Progress {
        match self.stack.wait(frame, self.state.tick) {
            Some((waited, needed)) if waited < needed => Progress::Running,
            _ => Progress::Done,
        }
    }

    fn ticks_in(&self, seconds: f64) -> u64 {
        ticks_in(seconds, self.code.rules.ticks_per_second)
    }

    fn cooldown_key(&self, condition: u32) -> CooldownKey {
        let variant = self.code.node(self.stack.frames[self.cursor.frame].node).variant;
        CooldownKey { agent: self.agent, variant, condition }
    }
}
