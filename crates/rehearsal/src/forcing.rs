//! Predicates that the author has given a fixed answer.

use std::cell::RefCell;

use sandtable_runtime::{ActionId, AgentId, Fault, Host, HostCall, Progress, Value};

use crate::World;

#[derive(Clone, Debug)]
pub struct Forced {
    pub agent: AgentId,
    /// The predicate, by the program's numbering of functions.
    pub function: usize,
    pub answer: Value,
}

pub(crate) fn forced_answer(forced: &[Forced], call: HostCall) -> Option<Value> {
    let fits = |it: &&Forced| it.agent == call.agent && it.function == call.function;
    forced.iter().find(fits).map(|it| it.answer.clone())
}

/// The world as agents meet it. It is in a cell so that a probe can look at it between their calls.
pub(crate) struct Forcing<'a, 'w> {
    pub world: &'a RefCell<&'w mut dyn World>,
    pub forced: &'a [Forced],
}

impl Host for Forcing<'_, '_> {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let Some(answer) = forced_answer(self.forced, call) else {
            return self.world.borrow_mut().call(call);
        };
        // A trace must get every question, or it loses its place.
        if self.world.borrow().is_recorded() {
            let _ = self.world.borrow_mut().call(call);
        }
        Ok(answer)
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        self.world.borrow_mut().start(action, call)
    }

    fn poll(&mut self, agent: AgentId, action: ActionId) -> Progress {
        self.world.borrow_mut().poll(agent, action)
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        self.world.borrow_mut().cancel(agent, action);
    }

    fn suspend(&mut self, agent: AgentId, action: ActionId) {
        self.world.borrow_mut().suspend(agent, action);
    }

    fn resume(&mut self, agent: AgentId, action: ActionId) {
        self.world.borrow_mut().resume(agent, action);
    }

    fn agent_created(&mut self, agent: AgentId, name: &str) {
        self.world.borrow_mut().agent_created(agent, name);
    }

    fn agent_destroyed(&mut self, agent: AgentId) {
        self.world.borrow_mut().agent_destroyed(agent);
    }
}
