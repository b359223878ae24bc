//! What Sandtable's own debugger does to a run.

use crate::first_values::global_for;
use crate::probe::{FrameRef, RuntimeView};
use crate::{AgentId, Fault, Host, Program, Runtime, Value};

impl Runtime {
    #[doc(hidden)]
    pub fn look(&self) -> RuntimeView<'_> {
        RuntimeView { code: self.program.code(), state: &self.state }
    }

    /// Removes every agent but one, all at once. It is not noted in a trace.
    #[doc(hidden)]
    pub fn keep_only(&mut self, agent: AgentId, host: &mut impl Host) {
        let kept = self.state.seat(agent);
        for seat in (0..self.state.agents.len()).filter(|seat| Some(*seat) != kept) {
            self.state.destroy(seat);
        }
        self.state.sweep(self.program.code(), host, |_, _| {});
    }

    /// Sets a local of a frame, or without one a global.
    #[doc(hidden)]
    pub fn set_variable(
        &mut self,
        agent: AgentId,
        frame: Option<FrameRef>,
        name: &str,
        value: Value,
    ) -> Result<(), Fault> {
        let code = self.program.code();
        let seat = self
            .state
            .seat(agent)
            .ok_or_else(|| Fault::new(format!("there is no agent {agent}")))?;
        let Some(FrameRef { lane, depth }) = frame else {
            let (slot, value) = global_for(code, name, value)?;
            self.state.write_global(code, seat, slot, value);
            return Ok(());
        };
        let agent = &mut self.state.agents[seat];
        let node = agent.stacks().nth(lane).and_then(|stack| Some(stack.frames.get(depth)?.node));
        let slot = node.and_then(|node| code.variant_of(node).variables.find(name));
        let slot =
            slot.ok_or_else(|| Fault::new(format!("the behavior that had `{name}` has ended")))?;
        agent.stack_mut(lane).write(depth, slot, code.convert(value, slot.ty)?);
        Ok(())
    }
}

impl RuntimeView<'_> {
    /// A copy that is only for looking at, as a tick that was cut short cannot go on.
    pub fn freeze(self, program: &Program) -> Runtime {
        Runtime::with_state(program.clone(), self.state.clone())
    }
}
