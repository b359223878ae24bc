//! A host for a project with no world. It does nothing, and reports what it was asked.

use sandtable_runtime::{ActionId, AgentId, Fault, Host, HostCall, Program, Value};

/// Predicates answer with their type's zero, and lasting actions are done on the next tick.
pub struct StandIn<F> {
    program: Program,
    failing: Vec<String>,
    on_call: F,
}

impl<F: FnMut(AgentId, &str, &[Value])> StandIn<F> {
    /// `on_call` hears of every call by name, and those that are listed as `failing` then raise an error.
    pub fn new(program: &Program, failing: &[String], on_call: F) -> Self {
        Self { program: program.clone(), failing: failing.to_vec(), on_call }
    }
}

impl<F: FnMut(AgentId, &str, &[Value])> Host for StandIn<F> {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let function = &self.program.code().functions[call.function];
        (self.on_call)(call.agent, &function.name, call.arguments);
        if self.failing.contains(&function.name) {
            return Err(Fault::new(format!("`{}` failed, as it was told to", function.name)));
        }
        Ok(function.returns.map_or(Value::Null, |ty| ty.zero()))
    }

    fn start(&mut self, _: ActionId, call: HostCall) -> Result<(), Fault> {
        self.call(call).map(drop)
    }
}
