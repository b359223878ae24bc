//! A host with no world. It reports what it was asked, and leaves the rest to the project's stand-ins.

use sandtable_runtime::{
    ActionId, AgentId, Fault, Host, HostCall, Program, Progress, Runtime, Value,
};

use crate::stand_in_host::{NoMappedWorld, StandInHost};

/// Without a stand-in, a predicate answers with its type's zero, and a lasting action is done on the next tick.
pub struct BareHost<F> {
    program: Program,
    failing: Vec<String>,
    on_call: F,
    stand_in_host: StandInHost,
}

impl<F: FnMut(AgentId, &str, &[Value])> BareHost<F> {
    /// `on_call` hears of every call by name, and those that are listed as `failing` then raise an error.
    pub fn new(program: &Program, failing: &[String], on_call: F) -> Self {
        let stand_in_host = StandInHost::default();
        Self { program: program.clone(), failing: failing.to_vec(), on_call, stand_in_host }
    }

    /// With a project's stand-ins, for a run that has its first agents. [`step`](Self::step) must then follow each tick.
    pub fn played_by(self, mut stand_in_host: StandInHost, runtime: &Runtime) -> Self {
        stand_in_host.look_at(runtime);
        Self { stand_in_host, ..self }
    }

    pub fn step(&mut self, runtime: &Runtime) {
        self.stand_in_host.step(runtime, &mut NoMappedWorld);
        self.stand_in_host.take_log_entries();
    }

    /// Reports a call, and gives the answer that it has without a stand-in.
    fn report(&mut self, call: HostCall) -> Result<Value, Fault> {
        let function = &self.program.code().functions[call.function];
        (self.on_call)(call.agent, &function.name, call.arguments);
        if self.failing.contains(&function.name) {
            return Err(Fault::new(format!("`{}` failed, as it was told to", function.name)));
        }
        Ok(function.returns.map_or(Value::Null, |ty| ty.zero()))
    }
}

impl<F: FnMut(AgentId, &str, &[Value])> Host for BareHost<F> {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let zero = self.report(call)?;
        match self.stand_in_host.plays(call.function) {
            true => self.stand_in_host.call(call, &mut NoMappedWorld),
            false => Ok(zero),
        }
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        self.report(call)?;
        match self.stand_in_host.plays(call.function) {
            true => self.stand_in_host.start(action, call, &mut NoMappedWorld),
            false => Ok(()),
        }
    }

    fn poll(&mut self, _: AgentId, action: ActionId) -> Progress {
        self.stand_in_host.poll(action).unwrap_or(Progress::Done)
    }

    fn cancel(&mut self, _: AgentId, action: ActionId) {
        self.stand_in_host.cancel(action);
    }

    fn suspend(&mut self, _: AgentId, action: ActionId) {
        self.stand_in_host.set_suspended(action, true);
    }

    fn resume(&mut self, _: AgentId, action: ActionId) {
        self.stand_in_host.set_suspended(action, false);
    }
}
