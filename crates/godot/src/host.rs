//! A host that is the addon's world node.

use std::cell::Cell;

use godot::prelude::*;
use sandtable_runtime::{ActionId, AgentId, Fault, Host, HostCall, Program, Progress, Value};

use crate::values::{all_to_godot, from_godot};

pub struct World<'a> {
    pub node: Gd<Object>,
    pub program: Program,
    /// The error that the method under way has raised.
    pub raised: &'a Cell<Option<Fault>>,
}

impl World<'_> {
    fn ask(
        &mut self,
        method: &str,
        call: HostCall,
        action: Option<ActionId>,
    ) -> Result<Variant, Fault> {
        let name = self.program.code().functions[call.function].name.to_variant();
        let (agent, given) =
            (call.agent.0.to_variant(), all_to_godot(call.arguments, &self.node).to_variant());
        let answer = match action {
            Some(action) => self.node.call(method, &[agent, number(action), name, given]),
            None => self.node.call(method, &[agent, name, given]),
        };
        self.raised.take().map_or(Ok(answer), Err)
    }
}

fn number(action: ActionId) -> Variant {
    (action.0 as i64).to_variant()
}

impl Host for World<'_> {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let answer = self.ask("_call", call, None)?;
        self.program.code().functions[call.function]
            .returns
            .map_or(Ok(Value::Null), |ty| from_godot(&answer, Some(ty)))
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        self.ask("_start", call, Some(action)).map(drop)
    }

    fn poll_after(&mut self, _: AgentId, action: ActionId, seconds: f64) -> Progress {
        let answer = self.node.call("_poll", &[number(action), seconds.to_variant()]);
        match (answer.try_to::<i32>(), self.raised.take()) {
            (Ok(0), None) => Progress::Running,
            (Ok(1), None) => Progress::Done,
            _ => Progress::Failed,
        }
    }

    fn cancel(&mut self, _: AgentId, action: ActionId) {
        self.node.call("_cancel", &[number(action)]);
    }

    fn suspend(&mut self, _: AgentId, action: ActionId) {
        self.node.call("_suspend", &[number(action), true.to_variant()]);
    }

    fn resume(&mut self, _: AgentId, action: ActionId) {
        self.node.call("_suspend", &[number(action), false.to_variant()]);
    }

    fn agent_created(&mut self, agent: AgentId, name: &str) {
        self.node.call("_created", &[agent.0.to_variant(), name.to_variant()]);
    }

    fn agent_destroyed(&mut self, agent: AgentId) {
        self.node.call("_destroyed", &[agent.0.to_variant()]);
    }
}
