//! How an Each node goes through its list.

use super::Machine;
use crate::bytecode::Scope;
use crate::code::{Each, NodeKind};
use crate::probe::is_same;
use crate::stack::Phase;
use crate::{Fault, Host, List, Tracer, Value};

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    /// Begins a round of the list, or takes up the one that was cut short. Says whether there is an item.
    pub(super) fn begin_round(&mut self, each: &Each, list: Value) -> Result<bool, Fault> {
        if each.resume && self.has_an_item(each) && is_same(&list, &self.read(each.given)) {
            return Ok(true);
        }
        let mut order = list.clone();
        if each.shuffle {
            let mut items = list.items().to_vec();
            for last in (1..items.len()).rev() {
                items.swap(last, ((last + 1) as f64 * self.draw()) as usize);
            }
            order = Value::List(List::new(items)?);
        }
        self.write(each.given, list);
        self.write(each.order, order);
        self.write(each.position, Value::Int(0));
        Ok(self.has_an_item(each))
    }

    /// Passes the item that is under way. Says whether there is another.
    pub(super) fn advance(&mut self, each: &Each) -> bool {
        let position = self.read(each.position).number() as i32;
        self.write(each.position, Value::Int(position.saturating_add(1)));
        self.has_an_item(each)
    }

    fn has_an_item(&self, each: &Each) -> bool {
        (self.read(each.position).number() as usize) < self.read(each.order).items().len()
    }

    /// A frame's call or lasting action has ended. If that was for an item, the frame may have more to do.
    #[inline]
    pub(super) fn end_item(&mut self, index: usize) {
        if self.code.node(self.stack.frames[index].node).kind == NodeKind::Each {
            self.go_on_with_each(index);
        }
    }

    /// A failure ends the node, and so does any other outcome that one of its connectors waits for.
    fn go_on_with_each(&mut self, index: usize) {
        let code = self.code;
        let node = code.node(self.stack.frames[index].node);
        let Some((step, each)) = node.each() else { return };
        let mut awaited =
            node.exits.clone().filter_map(|exit| code.connectors[exit as usize].on.as_deref());
        let is_awaited =
            self.stack.outcome(index).is_some_and(|outcome| awaited.any(|on| on == outcome));
        self.cursor.frame = index;
        let has_another = self.advance(each);
        let frame = &mut self.stack.frames[index];
        if !frame.failed && !is_awaited && (has_another || each.forever) {
            (frame.phase, frame.step, frame.done) =
                (Phase::Entered, step + u16::from(has_another), false);
        }
    }
}
