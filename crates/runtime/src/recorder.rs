//! The lines of a trace, and the host that writes them down.

use crate::code::{Code, Core};
use crate::engine::{Engine, Outcome};
use crate::flight::{Flight, Op, TICKS_BETWEEN_PLACES, Writer, answer_of};
use crate::left_out::EFFECTS;
use crate::saved::SavedValue;
use crate::stored::json;
use crate::typed_call::AnswerKind;
use crate::{
    ActionId, AgentId, Answered, Fault, Host, HostCall, Progress, Spawn, TypedCall, Value,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Entry {
    // What the game told the runtime.
    Spawn(Box<Spawned>),
    Set(AgentId, String, SavedValue),
    /// An event, with the agent or the name of the group that it is for.
    Send(SavedValue, String, Vec<SavedValue>),
    Do(Command, Vec<SavedValue>),
    /// The text of the library that took the running one's place.
    Reload(String),
    Despawn(AgentId),
    Halt(AgentId),
    Tick(u64),
    /// The digest of a snapshot.
    State(String),
    // Only in the trace that the editor makes of a flight recording.
    /// An agent that runs no more, since the recording lacks its answers.
    LeftOut(AgentId),
    /// A call of a built-in function, which such an agent makes on its next turn.
    Effect(AgentId, String, Vec<SavedValue>),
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

/// A command that is stored as its name and its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Command {
    SendMessage,
    SetShared,
    Post,
    SetBehavior,
    PushBehavior,
    StartParallel,
    StopParallel,
    SetFrequency,
    SetPriority,
    TickAgent,
    Place,
    /// It is never stored.
    LeaveOut,
}

/// What the flight recorder files polls and positions under, as it files other answers under their function.
pub(crate) const POLL_KEY: usize = 47;
pub(crate) const PLACE_KEY: usize = 46;

/// All that a run is being recorded to.
#[derive(Debug, Default)]
pub(crate) struct Recorder {
    /// The lines that the game has not taken yet.
    pub trace: Option<String>,
    /// The lines that have not been sent to the editor yet.
    pub stream: Option<String>,
    pub flight: Option<Flight>,
}

impl Clone for Recorder {
    /// A clone of a run is not attached, so nobody would take its stream.
    fn clone(&self) -> Self {
        Self { trace: self.trace.clone(), stream: None, flight: self.flight.clone() }
    }
}

pub(crate) struct RecordingHost<'a, H> {
    pub code: &'a Code,
    pub host: &'a mut H,
    pub recorder: &'a mut Recorder,
}

impl Recorder {
    #[inline]
    pub fn writes_lines(&self) -> bool {
        self.trace.is_some() || self.stream.is_some()
    }

    /// The flight recorder's writer, if that is on and does not leave the agent out.
    #[inline(always)]
    fn writer_for(&mut self, agent: AgentId) -> Option<&mut Writer> {
        Some(&mut self.flight.as_mut().filter(|it| !it.leaves_out(agent))?.writer)
    }

    #[inline]
    fn note(&mut self, entry: impl FnOnce() -> Entry) {
        if self.writes_lines() {
            self.write_line_of(entry);
        }
    }

    /// Apart, so that the code which makes an entry does not crowd a tick that has only the flight recorder.
    #[cold]
    #[inline(never)]
    fn write_line_of(&mut self, entry: impl FnOnce() -> Entry) {
        self.write_line(&entry());
    }

    fn write_line(&mut self, entry: &Entry) {
        let line = json(entry);
        for lines in [&mut self.trace, &mut self.stream].into_iter().flatten() {
            lines.extend([&line, "\n"]);
        }
    }

    #[inline]
    fn note_answer(&mut self, agent: AgentId, key: usize, answer: Result<&Value, &Fault>) {
        if let Some(writer) = self.writer_for(agent) {
            writer.answer(agent, key, answer);
        }
    }

    #[cold]
    fn note_typed(
        &mut self,
        code: &Code,
        (agent, function): (AgentId, usize),
        call: TypedCall,
        kind: Result<AnswerKind, &Fault>,
    ) {
        let answer = kind.map(|it| it.value(call.answer));
        let answer = answer.as_ref().map_err(|it| *it);
        self.note_answer(agent, function, answer);
        self.note(|| {
            let arguments: Vec<Value> = call.values(&code.functions[function].parameters).collect();
            Entry::answered(code, HostCall::new(agent, function, &arguments), answer)
        });
    }

    pub fn note_command(&mut self, entry: &Entry) {
        self.note(|| entry.clone());
        let Some(flight) = &mut self.flight else { return };
        flight.writer.begin_command();
        match entry {
            Entry::Tick(_) => flight.writer.op(Op::Tick),
            _ => flight.writer.text(Op::Line, &json(entry)),
        }
    }

    /// Notes a command that runs one agent. All that a replay needs of one that is left out is a turn for its effects.
    pub fn note_command_for(&mut self, code: &Code, agent: AgentId, entry: &Entry) {
        let Some(flight) = self.flight.as_mut().filter(|it| it.leaves_out(agent)) else {
            return self.note_command(entry);
        };
        flight.writer.begin_command();
        let turn = Entry::Do(Command::TickAgent, SavedValue::all(code, &[agent.into()]));
        flight.writer.text(Op::Line, &json(&turn));
        self.note(|| entry.clone());
    }

    pub fn end_command(&mut self) {
        self.flight.iter_mut().for_each(|it| it.writer.end_command());
    }

    /// A game may set globals on every tick, so the flight recorder stores them as it does answers.
    pub fn note_set(&mut self, code: &Code, agent: AgentId, name: &str, value: &Value) {
        self.note(|| Entry::Set(agent, name.to_owned(), SavedValue::of(code, value)));
        if let Some(writer) = self.writer_for(agent) {
            let slot = code.global_called(name);
            let index =
                code.globals.variables.iter().position(|it| Some(it.1) == slot).unwrap_or_default();
            writer.op(Op::Set);
            writer.count(agent.0 as usize);
            writer.count(index);
            writer.answer(agent, !index, Ok(value));
        }
    }

    /// The flight recorder keeps a position now and then, in eighths of a metre and whole degrees.
    pub fn note_place(&mut self, tick: u64, given: &[Value], entry: impl FnOnce() -> Entry) {
        self.note(entry);
        if let [Value::Agent(agent), Value::Vector([east, north, facing])] = given
            && let Some(writer) = self.writer_for(*agent)
            && tick.is_multiple_of(TICKS_BETWEEN_PLACES)
        {
            writer.op(Op::Place);
            writer.count(agent.0 as usize);
            writer.answer(
                *agent,
                PLACE_KEY,
                Ok(&[(east * 8.0).floor() / 8.0, (north * 8.0).floor() / 8.0, facing.floor()]
                    .into()),
            );
        }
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

    fn answered(code: &Code, call: HostCall, answer: Result<&Value, &Fault>) -> Self {
        Self::call(
            code,
            call,
            answer.map(|it| SavedValue::of(code, it)).map_err(|it| it.message().to_owned()),
        )
    }

    pub(crate) fn start(code: &Code, id: ActionId, call: HostCall, error: Option<String>) -> Self {
        let name = code.functions[call.function].name.clone();
        Self::Start(call.agent, id, name, SavedValue::all(code, call.arguments), error)
    }
}

impl<H: Host> Host for RecordingHost<'_, H> {
    #[inline]
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let (answer, code) = (self.host.call(call), self.code);
        self.recorder.note_answer(call.agent, call.function, answer.as_ref());
        self.recorder.note(|| Entry::answered(code, call, answer.as_ref()));
        answer
    }

    #[inline(always)]
    fn call_typed(
        &mut self,
        agent: AgentId,
        function: usize,
        call: TypedCall,
    ) -> Result<Answered, Fault> {
        let answered = self.host.call_typed(agent, function, TypedCall { ..call });
        match (&answered, &mut *self.recorder) {
            (Ok(Answered(AnswerKind::Passed)), _) => {}
            (Ok(Answered(kind)), Recorder { flight: Some(flight), trace: None, stream: None }) => {
                if !flight.leaves_out(agent) {
                    flight.writer.typed_answer(agent, function, *kind, call.answer)
                }
            }
            (Ok(Answered(kind)), recorder) => {
                recorder.note_typed(self.code, (agent, function), call, Ok(*kind))
            }
            (Err(fault), recorder) => {
                recorder.note_typed(self.code, (agent, function), call, Err(&fault.clone()))
            }
        }
        answered
    }

    #[inline(always)]
    fn generated_for() -> Option<&'static str> {
        H::generated_for()
    }

    #[inline(always)]
    fn run_generated(engine: &mut impl Engine, words: &mut [f64], at: u32) -> Outcome<()> {
        H::run_generated(engine, words, at)
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        let (outcome, code) = (self.host.start(action, call), self.code);
        self.recorder.note_answer(
            call.agent,
            call.function,
            outcome.as_ref().map(|()| &Value::Null),
        );
        self.recorder.note(|| {
            Entry::start(
                code,
                action,
                call,
                outcome.as_ref().err().map(|it| it.message().to_owned()),
            )
        });
        outcome
    }

    #[inline(always)]
    fn poll_after(&mut self, agent: AgentId, action: ActionId, seconds: f64) -> Progress {
        let progress = self.host.poll_after(agent, action, seconds);
        if let Some(writer) = self.recorder.writer_for(agent) {
            writer.flag(agent, POLL_KEY, answer_of(progress));
        }
        self.recorder.note(move || Entry::Poll(agent, action, progress));
        progress
    }

    #[inline]
    fn note_builtin(&mut self, agent: AgentId, function: Core, arguments: [&Value; 5]) {
        if let Some(flight) = self.recorder.flight.as_mut().filter(|it| it.leaves_out(agent))
            && let Some(nth) = EFFECTS.iter().position(|it| *it == function)
        {
            let count =
                arguments.iter().rposition(|it| **it != Value::Null).map_or(0, |last| last + 1);
            flight.writer.effect(agent, nth, &arguments[..count]);
        }
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        self.recorder.note(|| Entry::Cancel(agent, action));
        self.host.cancel(agent, action);
    }

    fn suspend(&mut self, agent: AgentId, action: ActionId) {
        self.recorder.note(|| Entry::Suspend(agent, action));
        self.host.suspend(agent, action);
    }

    fn resume(&mut self, agent: AgentId, action: ActionId) {
        self.recorder.note(|| Entry::Resume(agent, action));
        self.host.resume(agent, action);
    }

    fn agent_created(&mut self, agent: AgentId, name: &str) {
        self.recorder.note(|| Entry::Created(agent, name.to_owned()));
        self.host.agent_created(agent, name);
    }

    fn agent_destroyed(&mut self, agent: AgentId) {
        self.recorder.note(|| Entry::Destroyed(agent));
        self.host.agent_destroyed(agent);
    }
}
