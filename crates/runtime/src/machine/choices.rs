//! The order in which a choice tries its connectors.

use super::Machine;
use crate::bytecode::Address;
use crate::code::ChoiceBy;
use crate::probe::Signal;
use crate::random::{Purpose, key_of};
use crate::{Host, Tracer, math};

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    /// Adds a connector of the choice that was entered last to the ranked ones.
    pub(super) fn weigh(&mut self, connector: u32, weight: f64) {
        self.signal(Signal::Weighed(connector, weight));
        let rank = match self.scratch.path.last().and_then(|fork| self.condition_of(fork)?.choice) {
            Some(ChoiceBy::Score) if weight.is_nan() => f64::NEG_INFINITY,
            Some(ChoiceBy::Score) => weight,
            // In this order, the first of any subset is drawn by weight. So a path that is shut skews nothing.
            _ if weight > 0.0 => {
                let key = key_of(&self.code.connectors[connector as usize].id);
                let keys = [key.into(), self.stack.frames[self.cursor.frame].visit.into()];
                math::ln(1.0 - self.roll(Purpose::Choice, &keys)) / weight
            }
            _ => return,
        };
        // Adding zero makes -0 equal to 0 in the order below.
        self.scratch.ranked.push((rank + 0.0, connector));
    }

    /// Puts that choice's connectors in order, the best first.
    pub(super) fn rank(&mut self) {
        let (Some(fork), ranked) = (self.scratch.path.last_mut(), &mut self.scratch.ranked) else {
            return;
        };
        ranked[fork.ranked_mark as usize..].sort_by(|a, b| b.0.total_cmp(&a.0));
        fork.untried = fork.ranked_mark..ranked.len() as u32;
        self.forget_try(0);
    }

    pub(super) fn next_ranked(&mut self) -> Option<Address> {
        let (_, connector) =
            self.scratch.ranked[self.scratch.path.last_mut()?.untried.next()? as usize];
        Some(self.lowered.connectors[connector as usize].start)
    }
}
