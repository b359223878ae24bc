//! Hands each of the program's calls to its stand-in, or else to the sandbox's own function.

use sandtable_rehearsal::{MappedCall, MappedWorld, StandInHost};
use sandtable_runtime::{ActionId, AgentId, Fault, Host, HostCall, Progress, Value};

use super::activity::Activity;
use super::functions;
use super::functions::{Arguments, Function};
use crate::Sandbox;

impl Sandbox {
    pub(crate) fn answer(&self, call: HostCall) -> Result<Value, Fault> {
        if self.scenario.stand_in_host.plays(call.function) {
            return self.scenario.stand_in_host.ask(call, self);
        }
        let answer = self.ask_of(self.function(call)?, call.agent, Arguments(call.arguments));
        answer.unwrap_or_else(|| Err(misdeclared(&self.functions[call.function].0)))
    }

    /// Lets the stand-ins use the rest of the sandbox.
    pub(crate) fn with_stand_in_host<T>(
        &mut self,
        act: impl FnOnce(&mut StandInHost, &mut Self) -> T,
    ) -> T {
        let mut stand_in_host = std::mem::take(&mut self.scenario.stand_in_host);
        let outcome = act(&mut stand_in_host, self);
        self.scenario.stand_in_host = stand_in_host;
        self.scenario.log_stand_ins();
        outcome
    }

    fn function(&self, call: HostCall) -> Result<Function, Fault> {
        let (name, function) = &self.functions[call.function];
        function.ok_or_else(|| lacking(name))
    }

    fn doer(&self, agent: AgentId) -> Result<usize, Fault> {
        self.index_of(agent)
            .ok_or_else(|| Fault::new("this agent has no body: only a scenario's agents have one"))
    }

    /// These three give none for a function of another kind.
    fn ask_of(
        &self,
        function: Function,
        agent: AgentId,
        given: Arguments,
    ) -> Option<Result<Value, Fault>> {
        let Function::Ask(ask) = function else { return None };
        Some(self.doer(agent).and_then(|doer| ask(self, &self.bodies[doer], given)))
    }

    fn act_for(
        &mut self,
        function: Function,
        agent: AgentId,
        given: Arguments,
    ) -> Option<Result<(), Fault>> {
        let Function::Do(act) = function else { return None };
        Some(
            self.doer(agent).and_then(|doer| {
                if self.is_played(doer) { Ok(()) } else { act(self, doer, given) }
            }),
        )
    }

    fn start_for(
        &mut self,
        action: ActionId,
        function: Function,
        agent: AgentId,
        given: Arguments,
    ) -> Option<Result<(), Fault>> {
        let activity = match function {
            Function::Wait => given.number(0).map(|seconds| Activity::Wait { seconds }),
            Function::Start(start) => self.doer(agent).and_then(|doer| start(self, doer, given)),
            _ => return None,
        };
        let running = activity.map(|it| self.begin_or_go_on(self.index_of(agent), it));
        Some(running.map(|it| drop(self.running.insert(action, it))))
    }

    fn set_suspended(&mut self, action: ActionId, is_suspended: bool) {
        self.scenario.stand_in_host.set_suspended(action, is_suspended);
        self.running.entry(action).and_modify(|running| running.is_suspended = is_suspended);
    }
}

fn lacking(name: &str) -> Fault {
    Fault::new(format!(
        "the sandbox cannot carry out `{name}`; give it a stand-in, or use what its catalog offers"
    ))
}

fn misdeclared(name: &str) -> Fault {
    Fault::new(format!(
        "the project's catalog and the sandbox's disagree on whether `{name}` lasts"
    ))
}

impl Host for Sandbox {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        if self.scenario.stand_in_host.plays(call.function) {
            return self.with_stand_in_host(|it, sandbox| it.call(call, sandbox));
        }
        match self.act_for(self.function(call)?, call.agent, Arguments(call.arguments)) {
            Some(outcome) => outcome.map(|()| Value::Null),
            None => self.answer(call),
        }
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        if self.scenario.stand_in_host.plays(call.function) {
            return self.with_stand_in_host(|it, sandbox| it.start(action, call, sandbox));
        }
        let started =
            self.start_for(action, self.function(call)?, call.agent, Arguments(call.arguments));
        started.unwrap_or_else(|| Err(misdeclared(&self.functions[call.function].0)))
    }

    fn poll(&mut self, _: AgentId, action: ActionId) -> Progress {
        if let Some(progress) = self.scenario.stand_in_host.poll(action) {
            return progress;
        }
        let progress =
            self.running.get(&action).map_or(Progress::Failed, |running| running.progress);
        if progress != Progress::Running {
            self.running.remove(&action);
        }
        progress
    }

    fn cancel(&mut self, _: AgentId, action: ActionId) {
        self.scenario.stand_in_host.cancel(action);
        if let Some(running) = self.running.remove(&action) {
            self.keep_cancelled(running);
        }
    }

    fn suspend(&mut self, _: AgentId, action: ActionId) {
        self.set_suspended(action, true);
    }

    fn resume(&mut self, _: AgentId, action: ActionId) {
        self.set_suspended(action, false);
    }
}

fn offered(call: MappedCall) -> Result<Function, Fault> {
    functions::named(&call.function.name).ok_or_else(|| lacking(&call.function.name))
}

impl MappedWorld for Sandbox {
    fn ask(&self, call: MappedCall) -> Result<Value, Fault> {
        let answer = self.ask_of(offered(call)?, call.agent, Arguments(call.arguments));
        answer.unwrap_or_else(|| Err(misdeclared(&call.function.name)))
    }

    fn act(&mut self, call: MappedCall) -> Result<(), Fault> {
        let outcome = self.act_for(offered(call)?, call.agent, Arguments(call.arguments));
        outcome.unwrap_or_else(|| Err(misdeclared(&call.function.name)))
    }

    fn start(&mut self, action: ActionId, call: MappedCall) -> Result<(), Fault> {
        let started = self.start_for(action, offered(call)?, call.agent, Arguments(call.arguments));
        started.unwrap_or_else(|| Err(misdeclared(&call.function.name)))
    }

    fn progress(&self, action: ActionId) -> (Progress, Option<String>) {
        match self.running.get(&action) {
            Some(it) if it.progress != Progress::Failed => (it.progress, None),
            failed => (Progress::Failed, failed.and_then(|it| it.explain(self))),
        }
    }

    fn forget(&mut self, action: ActionId) {
        self.running.remove(&action);
    }
}
