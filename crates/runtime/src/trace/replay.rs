//! Stands in for the game that a trace was recorded in, and notices the first difference.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Trace;
use crate::code::Core;
use crate::generated::{Generated, WithGenerated};
use crate::left_out::{Effect, LeftOut};
use crate::recorder::{Command, Entry, Spawned};
use crate::saved::SavedValue;
use crate::stored::json;
use crate::{
    ActionId, AgentId, Fault, Host, HostCall, Program, Progress, Restart, Runtime, Snapshot, Spawn,
    Value,
};

/// Internal to Sandtable. Each tick is [`prepare`](Self::prepare), then a tick with this as its host.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Player {
    trace: Trace,
    pub program: Program,
    /// Whether it passes over the game's reloads, as the debugger makes its own.
    pub keeps_its_program: bool,
    /// Where the game last said that each agent is: east, north, and its facing in degrees.
    pub places: BTreeMap<AgentId, [f64; 3]>,
    /// The checksum of the library that the game had at this point.
    library: Arc<str>,
    /// The chunk that it is in, how many it has begun, and the next entry's place in that chunk and in the file.
    chunk: Arc<[Entry]>,
    chunks_begun: usize,
    offset: usize,
    line: usize,
    tick: u64,
    /// A copy of the runtime's, which a restore would lose.
    left_out: Option<Box<LeftOut>>,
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

    /// The same, on the program's generated source.
    #[doc(hidden)]
    pub fn replay_generated<G: Generated + Copy>(
        &self,
        program: &Program,
        source: G,
    ) -> Result<(), Fault> {
        if !program.fits_generated::<G>() {
            return Err(Fault::new(
                "the generated source is of another library or version; export again",
            ));
        }
        self.replay_by(program, |runtime, player| {
            runtime.tick(&mut WithGenerated(source, player as &mut dyn Host))
        })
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
        let (runtime, player, restarts) = self.begin_anyway(program)?;
        match restarts.first() {
            None => Ok((runtime, player)),
            Some(it) => Err(Fault::new(format!(
                "the trace begins at a node that `{}` no longer has; use the library that it was recorded with",
                it.behavior
            ))),
        }
    }

    /// Begins even in a program in which some frames must start again.
    #[doc(hidden)]
    pub fn begin_anyway(
        &self,
        program: &Program,
    ) -> Result<(Runtime, Player, Vec<Restart>), Fault> {
        let mut player = Player {
            trace: self.clone(),
            program: program.clone(),
            keeps_its_program: false,
            places: BTreeMap::new(),
            library: self.library().into(),
            chunk: Arc::default(),
            chunks_begun: 0,
            offset: 0,
            line: 2,
            tick: 0,
            left_out: None,
            difference: None,
            instead: None,
        };
        let (runtime, restarts) =
            Runtime::restore(program.clone(), &self.header.snapshot, &mut player)?;
        player.tick = runtime.ticks();
        Ok((runtime, player, restarts))
    }
}

impl Player {
    /// Does what the game did before its next tick. Says whether there is one, with no difference so far.
    pub fn prepare(&mut self, runtime: &mut Runtime) -> bool {
        while let Some((chunk, offset)) =
            self.recorded().is_some().then(|| (self.chunk.clone(), self.offset))
        {
            match &chunk[offset] {
                Entry::Tick(_) => {
                    self.left_out.clone_from(&runtime.state.left_out);
                    self.tick = runtime.ticks() + 1;
                    self.expect(Entry::Tick(self.tick));
                    return self.difference.is_none();
                }
                // In another library, the same decisions may well come from other nodes.
                Entry::State(_)
                    if !self.is_same_library() || Entry::state_of(runtime) == chunk[offset] =>
                {
                    self.attempt(|player| Some(player.save_and_restore(runtime)));
                }
                Entry::State(_) => self.differ(Ok(Entry::state_of(runtime))),
                Entry::Reload(library) => {
                    self.attempt(|player| Some(player.reload(runtime, library)))
                }
                entry => {
                    if let Entry::Do(Command::Place, given) = entry
                        && let [Value::Agent(agent), Value::Vector(place)] =
                            &values(&self.program, given)[..]
                    {
                        self.places.insert(*agent, *place);
                    }
                    self.attempt(|player| entry.carry_out(runtime, player));
                }
            }
        }
        false
    }

    /// Must come before a tick if the run may have been restored since it was prepared.
    pub fn begin_tick(&self, runtime: &mut Runtime) {
        runtime.state.left_out.clone_from(&self.left_out);
    }

    pub fn leaves_out(&self, agent: AgentId) -> bool {
        self.left_out.as_ref().is_some_and(|it| it.agents.contains(&agent))
    }

    /// Moves past a command and carries it out. One that fails, or is no command, is the difference.
    fn attempt(&mut self, carry_out: impl FnOnce(&mut Self) -> Option<Result<(), Fault>>) {
        let before = (self.chunk.clone(), self.chunks_begun, self.offset, self.line);
        self.pass();
        let instead = match carry_out(self) {
            Some(Ok(())) => return,
            Some(Err(fault)) => Err(fault),
            None => Ok(Entry::Tick(self.tick + 1)),
        };
        (self.chunk, self.chunks_begun, self.offset, self.line) = before;
        self.differ(instead);
    }

    fn reload(&mut self, runtime: &mut Runtime, library: &str) -> Result<(), Fault> {
        let program = Program::from_json(library)?;
        self.library = program.checksum().into();
        if self.keeps_its_program {
            while matches!(
                self.recorded(),
                Some(Entry::Cancel(..) | Entry::Suspend(..) | Entry::Resume(..))
            ) {
                self.pass();
            }
            return Ok(());
        }
        self.program = program.clone();
        runtime.reload(program, self).map(drop)
    }

    fn is_same_library(&self) -> bool {
        *self.library == *self.program.checksum()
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
        let (tick, recorded) = (self.tick, self.chunk.get(self.offset)?);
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
        let answer_in = |entries: &[Entry]| {
            entries.iter().rev().find_map(|entry| match entry {
                Entry::Call(agent, name, arguments, Ok(answer))
                    if (*agent, name, arguments) == asked =>
                {
                    Some(answer.value(code))
                }
                _ => None,
            })
        };
        let mut earlier =
            (1..self.chunks_begun).rev().filter_map(|count| self.trace.chunk(count - 1));
        answer_in(&self.chunk[..self.offset])
            .or_else(|| earlier.find_map(|chunk| answer_in(&chunk)))
    }

    fn recorded(&mut self) -> Option<&Entry> {
        if self.offset == self.chunk.len() {
            (self.chunk, self.offset) = (self.trace.chunk(self.chunks_begun)?, 0);
            self.chunks_begun += 1;
        }
        self.chunk.get(self.offset).filter(|_| self.difference.is_none())
    }

    fn pass(&mut self) {
        (self.offset, self.line) = (self.offset + 1, self.line + 1);
    }

    /// A trace that a crash has cut short within a tick is followed as far as it goes.
    fn expect(&mut self, done: Entry) {
        match self.recorded() {
            Some(recorded) if *recorded == done => self.pass(),
            Some(_) => self.differ(Ok(done)),
            None => {}
        }
    }

    fn differ(&mut self, instead: Result<Entry, Fault>) {
        let Some(recorded) = self.recorded().map(json) else { return };
        let (tick, line) = (self.tick, self.line);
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

impl Entry {
    /// Does what the game did, if this is a command other than a tick or a reload.
    pub(super) fn carry_out(
        &self,
        runtime: &mut Runtime,
        host: &mut impl Host,
    ) -> Option<Result<(), Fault>> {
        let program = &runtime.program().clone();
        match self {
            Self::Spawn(it) => return Some(runtime.spawn(&spawn(program, it)).map(drop)),
            Self::Set(agent, name, it) => {
                return Some(runtime.set_global(*agent, name, it.value(program.code())));
            }
            Self::Send(to, event, given) => {
                return Some(runtime.send_to(
                    &to.value(program.code()),
                    event,
                    &values(program, given),
                ));
            }
            Self::Do(command, given) => {
                return Some(runtime.obey(*command, &values(program, given), host));
            }
            Self::Effect(agent, name, given) => {
                let (function, arguments) = (Core::named(name)?, values(program, given));
                return Some(runtime.expect_effect(Effect { agent: *agent, function, arguments }));
            }
            Self::LeftOut(agent) => runtime.stand_in_for(*agent),
            Self::Despawn(agent) => runtime.despawn(*agent, host),
            Self::Halt(agent) => runtime.halt(*agent, host),
            _ => return None,
        }
        Some(Ok(()))
    }
}

fn values(program: &Program, saved: &[SavedValue]) -> Vec<Value> {
    saved.iter().map(|it| it.value(program.code())).collect()
}

fn spawn(program: &Program, saved: &Spawned) -> Spawn {
    let Spawned { behavior, arguments, name, individual, globals, frequency, priority } =
        saved.clone();
    let arguments = values(program, &arguments);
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
