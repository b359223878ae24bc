//! The game's side of a run.

use serde::{Deserialize, Serialize};

use crate::{AgentId, Fault, Value};

/// Names one start of a lasting action, from its start to its end. It is kept in snapshots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ActionId(pub u64);

/// An agent's use of an action or predicate of the catalog.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HostCall<'a> {
    /// The agent whose behavior makes the call.
    pub agent: AgentId,
    /// Its position in [`Program::functions`](crate::Program::functions).
    pub function: usize,
    /// An argument for each parameter, each already of the parameter's type.
    pub arguments: &'a [Value],
}

impl<'a> HostCall<'a> {
    /// The runtime makes these itself. This is for testing a host.
    #[inline]
    pub fn new(agent: AgentId, function: usize, arguments: &'a [Value]) -> Self {
        Self { agent, function, arguments }
    }
}

/// How a lasting action is getting on. There will be no other answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    /// It is to be polled again.
    Running,
    /// It has succeeded.
    Done,
    /// An outcome, not an error: behaviors read it with `Failed()`.
    Failed,
}

/// Carries out the catalog's actions and answers its predicates.
///
/// A lasting action that has started ends exactly once: [`poll`](Self::poll) gives something other
/// than [`Progress::Running`], or [`cancel`](Self::cancel) is called. A host with no lasting actions
/// needs only [`call`](Self::call).
///
/// ```
/// use std::collections::BTreeMap;
///
/// use sandtable_runtime::{ActionId, AgentId, Fault, Host, HostCall, Progress, Value};
///
/// /// A game with one lasting action, `Rest(ticks: int)`. It keeps the ticks that each has left.
/// struct Game(BTreeMap<ActionId, i32>);
///
/// impl Host for Game {
///     fn call(&mut self, _: HostCall) -> Result<Value, Fault> {
///         Err(Fault::new("this game has only a lasting action"))
///     }
///
///     fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
///         let [Value::Int(ticks)] = *call.arguments else { return Err(Fault::new("not `Rest`")) };
///         self.0.insert(action, ticks);
///         Ok(())
///     }
///
///     fn poll(&mut self, _: AgentId, action: ActionId) -> Progress {
///         let Some(left @ 2..) = self.0.remove(&action) else { return Progress::Done };
///         self.0.insert(action, left - 1);
///         Progress::Running
///     }
///
///     fn cancel(&mut self, _: AgentId, action: ActionId) {
///         self.0.remove(&action);
///     }
/// }
/// ```
pub trait Host {
    /// Answers a predicate, or carries out an action that takes no time and returns [`Value::Null`].
    fn call(&mut self, call: HostCall) -> Result<Value, Fault>;

    /// Starts a lasting action, which is first polled on the agent's next tick. After an error it has not started.
    fn start(&mut self, _action: ActionId, _call: HostCall) -> Result<(), Fault> {
        Err(Fault::new("this host has no lasting actions"))
    }

    /// Called once on each of the agent's ticks, unless the action is suspended.
    fn poll(&mut self, _agent: AgentId, _action: ActionId) -> Progress {
        Progress::Done
    }

    /// Called in place of [`poll`](Self::poll), with the seconds that this turn of the agent stands for.
    ///
    /// That is more than one tick's time for an agent that has an update frequency.
    #[inline]
    fn poll_after(&mut self, agent: AgentId, action: ActionId, _seconds: f64) -> Progress {
        self.poll(agent, action)
    }

    /// Called when the agent leaves the action unfinished, also while it is suspended.
    fn cancel(&mut self, _agent: AgentId, _action: ActionId) {}

    /// Called when another behavior goes on top of the action. It should make no progress until it is resumed.
    fn suspend(&mut self, _agent: AgentId, _action: ActionId) {}

    /// Called when a suspended action is on top again.
    fn resume(&mut self, _agent: AgentId, _action: ActionId) {}

    /// Called when a behavior has created an agent.
    fn agent_created(&mut self, _agent: AgentId, _name: &str) {}

    /// Called when an agent has been removed, after its actions were cancelled.
    fn agent_destroyed(&mut self, _agent: AgentId) {}
}

impl Host for &mut dyn Host {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        (**self).call(call)
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        (**self).start(action, call)
    }

    fn poll(&mut self, agent: AgentId, action: ActionId) -> Progress {
        (**self).poll(agent, action)
    }

    fn poll_after(&mut self, agent: AgentId, action: ActionId, seconds: f64) -> Progress {
        (**self).poll_after(agent, action, seconds)
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        (**self).cancel(agent, action);
    }

    fn suspend(&mut self, agent: AgentId, action: ActionId) {
        (**self).suspend(agent, action);
    }

    fn resume(&mut self, agent: AgentId, action: ActionId) {
        (**self).resume(agent, action);
    }

    fn agent_created(&mut self, agent: AgentId, name: &str) {
        (**self).agent_created(agent, name);
    }

    fn agent_destroyed(&mut self, agent: AgentId) {
        (**self).agent_destroyed(agent);
    }
}

/// The host where none is called.
pub(crate) struct NoHost;

impl Host for NoHost {
    fn call(&mut self, _: HostCall) -> Result<Value, Fault> {
        Ok(Value::Null)
    }

    fn start(&mut self, _: ActionId, _: HostCall) -> Result<(), Fault> {
        Ok(())
    }
}
