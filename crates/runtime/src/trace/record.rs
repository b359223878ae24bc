//! Writes down what passes between a runtime and its host.

use super::{Entry, Header, Spawned, VERSION};
use crate::code::Code;
use crate::saved::SavedValue;
use crate::stored::json;
use crate::{ActionId, AgentId, Fault, Host, HostCall, Progress, Runtime, Spawn, Value};

/// The lines that have not been taken yet.
#[derive(Clone, Debug)]
pub(crate) struct Recorder(String);

struct RecordingHost<'a> {
    code: &'a Code,
    host: &'a mut dyn Host,
    recorder: &'a mut Recorder,
}

impl Recorder {
    fn note(&mut self, entry: &Entry) {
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

    pub(super) fn call(code: &Code, call: HostCall, answer: Result<SavedValue, String>) -> Self {
        let name = code.functions[call.function].name.clone();
        Self::Call(call.agent, name, SavedValue::all(code, call.arguments), answer)
    }

    pub(super) fn start(code: &Code, id: ActionId, call: HostCall, error: Option<String>) -> Self {
        let name = code.functions[call.function].name.clone();
        Self::Start(call.agent, id, name, SavedValue::all(code, call.arguments), error)
    }
}

impl Runtime {
    /// Begins a new [`Trace`](crate::Trace) from the run as it stands. Ticks are slower while one is kept.
    pub fn start_trace(&mut self) {
        let library = self.program.checksum().to_owned();
        let header = Header { sandtable_trace: VERSION, library, snapshot: self.snapshot() };
        self.recorder = Some(Recorder(json(&header) + "\n"));
    }

    /// The lines of the trace since the last call, to be appended to a `.sandtrace` file.
    ///
    /// Each call takes a snapshot, for the trace to be checked against. Without a trace it gives nothing.
    pub fn take_trace(&mut self) -> String {
        let Some(mut recorder) = self.recorder.take() else { return String::new() };
        recorder.note(&Entry::state_of(self));
        self.recorder = Some(Recorder(String::new()));
        recorder.0
    }

    /// Ends the trace, and gives its last lines.
    pub fn stop_trace(&mut self) -> String {
        let lines = self.take_trace();
        self.recorder = None;
        lines
    }

    pub(crate) fn note(&mut self, entry: impl FnOnce(&Code) -> Entry) {
        if let Some(recorder) = &mut self.recorder {
            recorder.note(&entry(self.program.code()));
        }
    }

    /// Notes a command, and carries it out with a host that is overheard if there is a trace.
    #[cold]
    pub(crate) fn recorded(
        &mut self,
        command: Entry,
        host: &mut dyn Host,
        carry_out: impl FnOnce(&mut Self, &mut dyn Host),
    ) {
        let Some(mut recorder) = self.recorder.take() else { return carry_out(self, host) };
        recorder.note(&command);
        let program = self.program.clone();
        carry_out(self, &mut RecordingHost { code: program.code(), host, recorder: &mut recorder });
        self.recorder = Some(recorder);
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
