//! The game's side of a run.

use serde::{Deserialize, Serialize};

use crate::code::Core;
use crate::engine::{Engine, Outcome};
use crate::{AgentId, Answered, Fault, TypedCall, Value};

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

    /// A quicker form of [`call`](Self::call), which makes no [`Value`]s. Whatever it passes goes to that.
    ///
    /// It is offered each call that neither takes nor gives a `text`, a `list` or an `any`, if its arguments have at most
    /// 16 numbers in all. A vector counts as three, and a handle as two.
    ///
    /// ```
    /// use sandtable_runtime::{AgentId, Answered, Fault, Host, HostCall, TypedCall, Value};
    ///
    /// /// A game with `Heal(points: int)` and `IsNear(place: vector, range: float) -> bool`.
    /// struct Game {
    ///     health: i32,
    /// }
    ///
    /// impl Host for Game {
    ///     fn call_typed(&mut self, _: AgentId, function: usize, call: TypedCall) -> Result<Answered, Fault> {
    ///         Ok(match function {
    ///             0 => {
    ///                 self.health += call.arguments::<i32>();
    ///                 call.answer(())
    ///             }
    ///             1 => {
    ///                 let ([x, y, _], range): ([f64; 3], f64) = call.arguments();
    ///                 call.answer(x.hypot(y) < range)
    ///             }
    ///             _ => call.pass(),
    ///         })
    ///     }
    ///
    ///     fn call(&mut self, _: HostCall) -> Result<Value, Fault> {
    ///         Err(Fault::new("this game has no other function"))
    ///     }
    /// }
    /// ```
    #[inline(always)]
    fn call_typed(
        &mut self,
        _agent: AgentId,
        _function: usize,
        call: TypedCall,
    ) -> Result<Answered, Fault> {
        Ok(call.pass())
    }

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
    #[inline(always)]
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

    /// Tells the flight recorder that a built-in function has been called.
    #[doc(hidden)]
    #[inline(always)]
    fn note_builtin(&mut self, _agent: AgentId, _function: Core, _arguments: [&Value; 5]) {}

    /// The fingerprint of the lowered code that it has Rust source for.
    #[doc(hidden)]
    #[inline(always)]
    fn generated_for() -> Option<&'static str>
    where
        Self: Sized,
    {
        None
    }

    /// Runs that source.
    #[doc(hidden)]
    fn run_generated(_engine: &mut impl Engine, _words: &mut [f64], _at: u32) -> Outcome<()>
    where
        Self: Sized,
    {
        Ok(())
    }
}

/// The methods of a host that hands everything to another.
macro_rules! forward_to {
    (|$this:ident| $host:expr) => {
        forward_to! {
            $this, $host,
            call(call: HostCall) -> Result<Value, Fault>;
            call_typed(agent: AgentId, function: usize, call: TypedCall) -> Result<Answered, Fault>;
            start(action: ActionId, call: HostCall) -> Result<(), Fault>;
            poll(agent: AgentId, action: ActionId) -> Progress;
            poll_after(agent: AgentId, action: ActionId, seconds: f64) -> Progress;
            cancel(agent: AgentId, action: ActionId) -> ();
            suspend(agent: AgentId, action: ActionId) -> ();
            resume(agent: AgentId, action: ActionId) -> ();
            agent_created(agent: AgentId, name: &str) -> ();
            agent_destroyed(agent: AgentId) -> ();
            note_builtin(agent: AgentId, function: $crate::code::Core, arguments: [&Value; 5]) -> ();
        }
    };
    ($this:ident, $host:expr, $($method:ident($($name:ident: $ty:ty),*) -> $answer:ty;)*) => {$(
        #[inline(always)]
        fn $method(&mut self, $($name: $ty),*) -> $answer {
            let $this = self;
            $host.$method($($name),*)
        }
    )*};
}

pub(crate) use forward_to;

impl Host for &mut dyn Host {
    forward_to!(|this| **this);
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
