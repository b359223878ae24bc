//! The lines of a trace, and the host that writes them down.

use crate::code::Code;
use crate::saved::SavedValue;
use crate::stored::json;
use crate::{ActionId, AgentId, Fault, Host, HostCall, Progress, Spawn, Value};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Entry {
    // What the game told the runtime.
    Spawn(Box<Spawned>),
    Set(AgentId, String, SavedValue),
    /// An event, with the agent or the name of the group that it is for.
    Send(SavedValue, String, Vec<SavedValue>),
    Despawn(AgentId),
    Halt(AgentId),
    Tick(u64),
    /// The digest of a snapshot.
    State(String),
    // What the runtime asked of the game, and the answer.
    Call(AgentId, String, Vec<SavedValue>, Result<SavedValue, String>),
    /// The start of a lasting action, with the error that kept it from starting, if any.
    Start(AgentId, ActionId, String, Vec<SavedValue>, Option<String>),
    Poll(AgentId, ActionId, Progress),
    Cancel(AgentId, ActionId),
    Suspend(AgentId, ActionId),
    Resume(AgentId, ActionId),
    Created(AgentId, String),
    Destroyed(AgentId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Spawned {
    pub behavior: Arc<str>,
    pub arguments: Vec<SavedValue>,
    pub name: Option<Arc<str>>,
    pub individual: Option<(String, u32)>,
    pub globals: Vec<(String, SavedValue)>,
    pub frequency: i32,
    pub priority: i32,
}

/// The lines that have not been taken yet.
#[derive(Clone, Debug)]
pub(crate) struct Recorder(pub String);

pub(crate) struct RecordingHost<'a> {
    pub code: &'a Code,
    pub host: &'a mut dyn Host,
    pub recorder: &'a mut Recorder,
}

impl Recorder {
    pub fn note(&mut self, entry: &Entry) {
        self.0 += &json(entry);
        self.0.push('\n');
    }
}

impl Entry {
    pub(crate) fn spawn(code: &Code, spawn: &Spawn) -> Self {
        let Spawn { behavior, arguments, name, individual, globals, frequency, priority } =
            spawn.clone();
        let arguments = SavedValue::all(code, &arguments);
        let globals = globals.into_iter().map(|it| (it.0, SavedValue::of(code, &it.1))).collect();
        Self::Spawn(Box::new(Spawned {
            behavior,
            arguments,
            name,
            individual,
            globals,
            frequency,
            priority,
        }))
    }

    pub(crate) fn call(code: &Code, call: HostCall, answer: Result<SavedValue, String>) -> Self {
        let name = code.functions[call.function].name.clone();
        Self::Call(call.agent, name, SavedValue::all(code, call.arguments), answer)
    }

    pub(crate) fn start(code: &Code, id: ActionId, call: HostCall, error: Option<String>) -> Self {
        let name = code.functions[call.function].name.clone();
        Self::Start(call.agent, id, name, SavedValue::all(code, call.arguments), error)
    }
}

impl Host for RecordingHost<'_> {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let answer = self.host.call(call);
        let saved = match &answer {
            Ok(value) => Ok(SavedValue::of(self.code, value)),
            Err(fault) => Err(fault.message().to_owned()),
        };
        self.recorder.note(&Entry::call(self.code, call, saved));
        answer
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        let outcome = self.host.start(action, call);
        let error = outcome.as_ref().err().map(|it| it.message().to_owned());
        self.recorder.note(&Entry::start(self.code, action, call, error));
        outcome
    }

    fn poll(&mut self, agent: AgentId, action: ActionId) -> Progress {
        let progress = self.host.poll(agent, action);
        self.recorder.note(&Entry::Poll(agent, action, progress));
        progress
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        self.recorder.note(&Entry::Cancel(agent, action));
        self.host.cancel(agent, action);
    }

    fn suspend(&mut self, agent: AgentId, action: ActionId) {
        self.recorder.note(&Entry::Suspend(agent, action));
        self.host.suspend(agent, action);
    }

    fn resume(&mut self, agent: AgentId, action: ActionId) {
        self.recorder.note(&Entry::Resume(agent, action));
        self.host.resume(agent, action);
    }

    fn agent_created(&mut self, agent: AgentId, name: &str) {
        self.recorder.note(&Entry::Created(agent, name.to_owned()));
        self.host.agent_created(agent, name);
    }

    fn agent_destroyed(&mut self, agent: AgentId) {
        self.recorder.note(&Entry::Destroyed(agent));
        self.host.agent_destroyed(agent);
    }
}
