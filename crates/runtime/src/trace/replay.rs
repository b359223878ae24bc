//! Stands in for the game that a trace was recorded in, and notices the first difference.

use super::Trace;
use crate::recorder::{Entry, Spawned};
use crate::saved::SavedValue;
use crate::stored::json;
use crate::{
    ActionId, AgentId, Fault, Host, HostCall, Program, Progress, Runtime, Snapshot, Spawn, Value,
};

/// Internal to Sandtable. Each tick is [`prepare`](Self::prepare), then a tick with this as its host.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Player {
    trace: Trace,
    pub program: Program,
    next: usize,
    tick: u64,
    difference: Option<Fault>,
    /// What this run did in the recorded line's place, or why it could not do that.
    instead: Option<Result<Entry, Fault>>,
}

impl Trace {
    /// Runs the program on the recorded answers. The error is the first thing that it does otherwise.
    ///
    /// Wherever the trace has a digest of the state, the run is also saved and restored.
    pub fn replay(&self, program: &Program) -> Result<(), Fault> {
        self.replay_by(program, Runtime::tick)
    }

    #[doc(hidden)]
    pub fn replay_by(
        &self,
        program: &Program,
        mut tick: impl FnMut(&mut Runtime, &mut Player),
    ) -> Result<(), Fault> {
        let (mut runtime, mut player) = self.begin(program)?;
        while player.prepare(&mut runtime) {
            tick(&mut runtime, &mut player);
        }
        player.difference.map_or(Ok(()), Err)
    }

    #[doc(hidden)]
    pub fn begin(&self, program: &Program) -> Result<(Runtime, Player), Fault> {
        let (trace, program) = (self.clone(), program.clone());
        let mut player =
            Player { trace, program, next: 0, tick: 0, difference: None, instead: None };
        let (runtime, restarts) =
            Runtime::restore(player.program.clone(), &self.header.snapshot, &mut player)?;
        player.tick = runtime.ticks();
        match restarts.first() {
            None => Ok((runtime, player)),
            Some(it) => Err(Fault::new(format!(
                "the trace begins at a node that `{}` no longer has; use the library that it was recorded with",
                it.behavior
            ))),
        }
    }
}

impl Player {
    /// Does what the game did before its next tick. Says whether there is one, with no difference so far.
    pub fn prepare(&mut self, runtime: &mut Runtime) -> bool {
        let (entries, program) = (self.trace.entries.clone(), self.program.clone());
        while let (Some(entry), None) = (entries.get(self.next), &self.difference) {
            let outcome = match entry {
                Entry::Spawn(it) => runtime.spawn(&spawn(&program, it)).map(drop),
                Entry::Set(agent, name, it) => {
                    runtime.set_global(*agent, name, it.value(program.code()))
                }
                Entry::Send(to, event, arguments) => {
                    let arguments: Vec<Value> =
                        arguments.iter().map(|it| it.value(program.code())).collect();
                    runtime.send_to(&to.value(program.code()), event, &arguments)
                }
                Entry::Despawn(agent) | Entry::Halt(agent) => {
                    self.next += 1;
                    match entry {
                        Entry::Halt(_) => runtime.halt(*agent, self),
                        _ => runtime.despawn(*agent, self),
                    }
                    continue;
                }
                Entry::Tick(_) => {
                    self.tick = runtime.ticks() + 1;
                    self.expect(Entry::Tick(self.tick));
                    return self.difference.is_none();
                }
                // In another library, the same decisions may well come from other nodes.
                Entry::State(_) if self.is_same_library() && Entry::state_of(runtime) != *entry => {
                    self.differ(Ok(Entry::state_of(runtime)));
                    break;
                }
                Entry::State(_) => self.save_and_restore(runtime),
                _ => {
                    self.differ(Ok(Entry::Tick(runtime.ticks() + 1)));
                    break;
                }
            };
            match outcome {
                Ok(()) => self.next += 1,
                Err(fault) => self.differ(Err(fault)),
            }
        }
        false
    }

    fn is_same_library(&self) -> bool {
        self.trace.library() == self.program.checksum()
    }

    fn save_and_restore(&mut self, runtime: &mut Runtime) -> Result<(), Fault> {
        let saved = Snapshot::from_json(&runtime.snapshot().to_json())?;
        *runtime = Runtime::restore(self.program.clone(), &saved, self)?.0;
        Ok(())
    }

    pub fn difference(&self) -> Option<&Fault> {
        self.difference.as_ref()
    }

    /// The difference in an author's words.
    pub fn parting(&self, runtime: &Runtime) -> Option<String> {
        let (tick, recorded) = (self.tick, self.trace.entries.get(self.next)?);
        Some(match self.instead.as_ref()? {
            Err(fault) => {
                format!("after tick {tick}, the game did what this project cannot: {fault}")
            }
            Ok(Entry::State(_)) => {
                format!("after tick {tick}, the agents are not as they were in the game")
            }
            Ok(done) => format!(
                "in the game's tick {tick} {}, but here {}",
                recorded.told(runtime),
                done.told(runtime)
            ),
        })
    }

    /// What the game said when it was last asked this.
    pub fn last_answer(&self, call: HostCall) -> Option<Value> {
        let code = self.program.code();
        let asked = (
            call.agent,
            &code.functions[call.function].name,
            &SavedValue::all(code, call.arguments),
        );
        self.trace.entries[..self.next].iter().rev().find_map(|entry| match entry {
            Entry::Call(agent, name, arguments, Ok(answer))
                if (*agent, name, arguments) == asked =>
            {
                Some(answer.value(code))
            }
            _ => None,
        })
    }

    fn recorded(&self) -> Option<&Entry> {
        self.trace.entries.get(self.next).filter(|_| self.difference.is_none())
    }

    /// A trace that a crash has cut short within a tick is followed as far as it goes.
    fn expect(&mut self, done: Entry) {
        match self.recorded() {
            Some(recorded) if *recorded == done => self.next += 1,
            Some(_) => self.differ(Ok(done)),
            None => {}
        }
    }

    fn differ(&mut self, instead: Result<Entry, Fault>) {
        let Some(recorded) = self.recorded().map(json) else { return };
        let (tick, line) = (self.tick, self.next + 2);
        let done = match self.instead.insert(instead) {
            Ok(Entry::Tick(_)) => "nothing more".to_owned(),
            Ok(entry) => json(entry),
            Err(fault) => format!("the error: {}", fault.message()),
        };
        let hint = match self.is_same_library() {
            true => "",
            false => " (it was recorded with another library)",
        };
        self.difference = Some(Fault::new(format!(
            "on tick {tick}, line {line} of the trace has {recorded}, but this run has {done}{hint}"
        )));
    }
}

fn spawn(program: &Program, saved: &Spawned) -> Spawn {
    let Spawned { behavior, arguments, name, individual, globals, frequency, priority } =
        saved.clone();
    let arguments = arguments.iter().map(|it| it.value(program.code())).collect();
    let globals = globals.into_iter().map(|it| (it.0, it.1.value(program.code()))).collect();
    Spawn { behavior, arguments, name, individual, globals, frequency, priority }
}

impl Host for Player {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let answer = match self.recorded() {
            Some(Entry::Call(.., answer)) => answer.clone(),
            _ => Err("the trace has no answer to this".to_owned()),
        };
        self.expect(Entry::call(self.program.code(), call, answer.clone()));
        answer.map(|it| it.value(self.program.code())).map_err(Fault::new)
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        let error =
            if let Some(Entry::Start(.., it)) = self.recorded() { it.clone() } else { None };
        self.expect(Entry::start(self.program.code(), action, call, error.clone()));
        error.map_or(Ok(()), |it| Err(Fault::new(it)))
    }

    fn poll(&mut self, agent: AgentId, action: ActionId) -> Progress {
        let progress =
            if let Some(Entry::Poll(.., it)) = self.recorded() { *it } else { Progress::Running };
        self.expect(Entry::Poll(agent, action, progress));
        progress
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        self.expect(Entry::Cancel(agent, action));
    }

    fn suspend(&mut self, agent: AgentId, action: ActionId) {
        self.expect(Entry::Suspend(agent, action));
    }

    fn resume(&mut self, agent: AgentId, action: ActionId) {
        self.expect(Entry::Resume(agent, action));
    }

    fn agent_created(&mut self, agent: AgentId, name: &str) {
        self.expect(Entry::Created(agent, name.to_owned()));
    }

    fn agent_destroyed(&mut self, agent: AgentId) {
        self.expect(Entry::Destroyed(agent));
    }
}
