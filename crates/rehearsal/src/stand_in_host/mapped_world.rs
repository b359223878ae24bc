//! The world that stand-ins are mapped to.

use sandtable_runtime::code::Function;
use sandtable_runtime::{ActionId, AgentId, Fault, Progress, Value};

/// A stand-in's use of one of that world's functions.
#[derive(Clone, Copy)]
pub struct MappedCall<'a> {
    pub agent: AgentId,
    pub function: &'a Function,
    /// The call's arguments. A handle among them is a number.
    pub arguments: &'a [Value],
}

pub trait MappedWorld {
    fn ask(&self, call: MappedCall) -> Result<Value, Fault>;

    fn act(&mut self, call: MappedCall) -> Result<(), Fault>;

    /// Starts a lasting action, which shares its id with the action that it stands in for.
    fn start(&mut self, action: ActionId, call: MappedCall) -> Result<(), Fault>;

    /// How far an action is, and why it has failed if that is known.
    fn progress(&self, action: ActionId) -> (Progress, Option<String>);

    fn forget(&mut self, action: ActionId);
}

/// No world at all: predicates give their type's zero, and lasting actions take no time of their own.
pub(crate) struct NoMappedWorld;

impl MappedWorld for NoMappedWorld {
    fn ask(&self, call: MappedCall) -> Result<Value, Fault> {
        Ok(call.function.returns.map_or(Value::Null, |it| it.zero()))
    }

    fn act(&mut self, _: MappedCall) -> Result<(), Fault> {
        Ok(())
    }

    fn start(&mut self, _: ActionId, _: MappedCall) -> Result<(), Fault> {
        Ok(())
    }

    fn progress(&self, _: ActionId) -> (Progress, Option<String>) {
        (Progress::Done, None)
    }

    fn forget(&mut self, _: ActionId) {}
}
