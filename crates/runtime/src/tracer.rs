//! What receives the events of a tick.

use crate::AgentId;
use crate::event::Event;
use crate::probe::{FrameRef, RuntimeView, Signal};

/// Receives events. It cannot change the run.
#[doc(hidden)]
pub trait Tracer {
    /// Where this is false, the code that makes events is not even compiled.
    const IS_ON: bool = true;
    /// Where this is false, there is no [`Event::Evaluated`], which is by far the commonest.
    const SEES_OPERANDS: bool = Self::IS_ON;
    /// Where this is false, there are no [`Signal`]s.
    const IS_PROBE: bool = false;

    fn event(&mut self, agent: AgentId, event: Event);

    /// Comes after each event, and between them, with the frame whose expressions are being evaluated.
    fn signal(&mut self, _agent: AgentId, _signal: Signal, _run: RuntimeView, _frame: FrameRef) {}

    /// Whether a probe wants a signal. Each costs far more than an event.
    fn wants(&self, _signal: Signal) -> bool {
        true
    }

    /// Where this is false, a probe is told of conditions only by [`tested`](Self::tested), and of no connector's try.
    fn probes_tries(&self) -> bool {
        true
    }

    /// Tells a probe of a condition's result, before any event does.
    fn tested(&mut self, _agent: AgentId, _condition: u32, _holds: bool) {}

    /// Where this is false, it wants no agent's operands in this tick, which then runs faster code.
    fn probes_any_operands(&self) -> bool {
        true
    }

    /// Whether a probe wants this agent's [`Signal::Operand`]s.
    fn probes_operands(&self, _agent: AgentId) -> bool {
        false
    }
}

impl Tracer for () {
    const IS_ON: bool = false;

    fn event(&mut self, _: AgentId, _: Event) {}
}

impl<F: FnMut(AgentId, Event)> Tracer for F {
    fn event(&mut self, agent: AgentId, event: Event) {
        self(agent, event);
    }
}
