//! An agent that an error has stopped, or kept from starting.

use std::fmt;

pub use sandtable_model::limits::MOST_AGENTS;
use sandtable_runtime::{AgentId, Fault, Runtime};

#[derive(Clone, Debug)]
pub struct Stop {
    pub agent: String,
    pub tick: u64,
    pub fault: Fault,
}

impl Stop {
    /// The stop for the first agent too many, if there is one.
    pub fn of_overcrowding(runtime: &Runtime) -> Option<Self> {
        let agent = runtime.agents().nth(MOST_AGENTS)?.id();
        let message = "there are more than 100,000 agents; look for a `CreateAgent` that is reached again and again";
        Some(Self::new(runtime, agent, Fault::new(message)))
    }

    /// An agent's stop on the tick that has just run.
    pub fn new(runtime: &Runtime, agent: AgentId, fault: Fault) -> Self {
        Self { agent: runtime.look().name_of(agent), tick: runtime.ticks(), fault }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} was stopped by an error: {}", self.agent, self.fault)
    }
}
