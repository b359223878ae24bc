//! Writing the running frame's variables, and taking that back.

use super::Machine;
use crate::bytecode::Scope;
use crate::code::Slot;
use crate::{Event, Host, Tracer, Value};

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    #[inline]
    pub(super) fn write_named(&mut self, name: &str, slot: Slot, value: Value) {
        self.emit(|_| Event::Wrote(name, &value));
        let old = if T::IS_PROBE { self.read(slot) } else { Value::Null };
        self.write(slot, value);
        self.signal_binding(self.agent, name, slot, &old);
    }

    pub(super) fn write(&mut self, slot: Slot, value: Value) {
        if slot.is_global {
            self.state.write_global(self.code, self.seat, slot, value);
        } else {
            self.stack.write(self.cursor.frame, slot, value);
        }
    }

    #[inline(always)]
    pub(super) fn undo_to(&mut self, mark: usize) {
        if self.scratch.undo.len() > mark {
            self.undo_each_to(mark);
        }
    }

    #[inline(never)]
    fn undo_each_to(&mut self, mark: usize) {
        while self.scratch.undo.len() > mark {
            let Some((slot, value)) = self.scratch.undo.pop() else { break };
            let node = self.stack.frames[self.cursor.frame].node;
            self.emit(|code| {
                let layout =
                    if slot.is_global { &code.globals } else { &code.variant_of(node).variables };
                Event::Restored(layout.name_of(slot), &value)
            });
            self.write(slot, value);
        }
    }
}
