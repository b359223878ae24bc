//! The order in which a choice tries its connectors.

use std::ops::Range;

use super::Machine;
use crate::code::ChoiceBy;
use crate::evaluate::Scope;
use crate::probe::Signal;
use crate::random::{Purpose, key_of};
use crate::{Fault, Host, Tracer, math};

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    /// Adds a choice's connectors to the ranked ones, the best first, and gives their stretch of those.
    pub(super) fn rank(&mut self, by: ChoiceBy, exits: Range<u32>) -> Result<Range<u32>, Fault> {
        let (code, first) = (self.code, self.scratch.ranked.len());
        let frame = self.stack.frames[self.frame];
        for index in exits {
            let connector = &code.connectors[index as usize];
            let Some(formula) = &connector.weight else { continue };
            let expr = self.open(formula);
            let weight = self
                .value(expr)
                .map_err(|fault| fault.at(code.site_beside(frame.node, &connector.id)))?
                .number();
            self.signal(Signal::Weighed(index, weight));
            let rank = match by {
                ChoiceBy::Score if weight.is_nan() => f64::NEG_INFINITY,
                ChoiceBy::Score => weight,
                // In this order, the first of any subset is drawn by weight. So a path that is shut skews nothing.
                ChoiceBy::Chance if weight > 0.0 => {
                    let keys = [key_of(&connector.id).into(), frame.visit.into()];
                    math::ln(1.0 - self.roll(Purpose::Choice, &keys)) / weight
                }
                ChoiceBy::Chance => continue,
            };
            // Adding zero makes -0 equal to 0 in the order below.
            self.scratch.ranked.push((rank + 0.0, index));
        }
        self.scratch.ranked[first..].sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(first as u32..self.scratch.ranked.len() as u32)
    }
}
