//! Agents that a flight recording leaves out. In a replay they run no behavior, and only have their effects on the others.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use crate::code::{Code, Core, Op, Step};
use crate::{AgentId, Fault, Value};

/// A call of a built-in function that other agents can notice.
#[derive(Clone, Debug)]
pub(crate) struct Effect {
    pub agent: AgentId,
    pub function: Core,
    pub arguments: Vec<Value>,
}

/// What a replay knows of those agents.
#[derive(Clone, Debug, Default)]
pub(crate) struct LeftOut {
    pub agents: Arc<BTreeSet<AgentId>>,
    /// The effects that their next turns have, in order.
    pub effects: VecDeque<Effect>,
}

/// The functions whose calls are effects. A flight recording stores a position in this list.
pub(crate) const EFFECTS: [Core; 14] = {
    use Core::*;
    [
        CreateAgent,
        DestroyAgent,
        SetAgentGlobal,
        SetUpdateFrequency,
        SetUpdatePriority,
        JoinGroup,
        LeaveGroup,
        DestroyGroup,
        SendToGroup,
        SendMessage,
        Send,
        CreateBoard,
        DestroyBoard,
        PostToBoard,
    ]
};

impl Code {
    /// Refuses code in which one agent can read or change another's stacks, since a replay lacks those of an agent that is left out.
    pub(crate) fn check_that_agents_can_be_left_out(&self) -> Result<(), Fault> {
        let reaches_a_stack = |op: &Op| match op {
            Op::Core(Core::SetBehavior | Core::PushBehavior, given) => {
                !given.first().is_some_and(|it| matches!(it.op, Op::Core(Core::Me, _)))
            }
            op => matches!(op, Op::Core(Core::IsFinished, _)),
        };
        let steps = self.nodes.iter().map(|it| &it.steps);
        let steps = steps.chain(self.conditions.iter().map(|it| &it.bindings));
        let steps = steps.chain(self.connectors.iter().map(|it| &it.bindings));
        let tests = self.conditions.iter().map(|it| &it.test);
        let weights = self.connectors.iter().filter_map(|it| it.weight.as_deref());
        let mut formulas = steps.flatten().flat_map(Step::formulas).chain(tests).chain(weights);
        match formulas.find_map(|it| it.expr.find(&reaches_a_stack)).map(|it| &it.op) {
            Some(Op::Core(function, _)) => Err(Fault::new(format!(
                "this library uses `{function:?}` on another agent, so a flight recording needs every agent; use an event instead, or leave none out"
            ))),
            _ => Ok(()),
        }
    }
}
