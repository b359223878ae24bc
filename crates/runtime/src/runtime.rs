//! A run of a program: its agents, and the ticks that move them on.

use std::sync::Arc;

use crate::machine::{Machine, Scratch};
use crate::room::Room;
use crate::saved::SavedValue;
use crate::state::State;
use crate::trace::{Entry, Recorder};
use crate::{AgentId, AgentView, Event, Fault, Host, Program, Status, Tracer, Value};

#[derive(Clone, Debug)]
pub struct Runtime {
    pub(crate) program: Program,
    pub(crate) state: State,
    /// The seats, in the order in which their agents run.
    order: Vec<u32>,
    scratch: Scratch,
    pub(crate) recorder: Option<Recorder>,
}

/// How an agent starts.
#[derive(Clone, Debug)]
pub struct Spawn {
    pub(crate) behavior: Arc<str>,
    pub(crate) arguments: Vec<Value>,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) individual: Option<(String, u32)>,
    pub(crate) globals: Vec<(String, Value)>,
    pub(crate) frequency: i32,
    pub(crate) priority: i32,
}

impl Spawn {
    pub fn new(behavior: &str) -> Self {
        let (arguments, globals) = (Vec::new(), Vec::new());
        Self {
            behavior: behavior.into(),
            arguments,
            name: None,
            individual: None,
            globals,
            frequency: 0,
            priority: 0,
        }
    }

    /// Parameters without an argument get their default, or their type's zero.
    pub fn arguments(self, arguments: Vec<Value>) -> Self {
        Self { arguments, ..self }
    }

    /// Without one, it is called `agent-` and its id.
    pub fn name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Draws its attributes from a population. Numbers count from 1, as the rows of `sandtable roster` with the run's seed.
    pub fn individual(self, population: &str, number: u32) -> Self {
        Self { individual: Some((population.to_owned(), number)), ..self }
    }

    /// Sets a global, an attribute or a descriptor before the first variant is chosen. It counts over what is drawn.
    pub fn global(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.globals.push((name.to_owned(), value.into()));
        self
    }

    /// From 0 for every tick to 100 for the project's longest update period. A negative one freezes it.
    pub fn frequency(self, frequency: i32) -> Self {
        Self { frequency, ..self }
    }

    /// Lower numbers run first, and equal ones in order of creation.
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }
}

impl Runtime {
    pub fn new(program: Program, seed: u64) -> Self {
        Self::with_state(program, State { seed, ..State::default() })
    }

    pub(crate) fn with_state(program: Program, state: State) -> Self {
        Self {
            program,
            state: State { order_is_stale: true, ..state },
            order: Vec::new(),
            scratch: Scratch::default(),
            recorder: None,
        }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.state.tick
    }

    /// Adds an agent, which first runs on the next tick, or within its period if it has a frequency.
    pub fn spawn(&mut self, spawn: &Spawn) -> Result<AgentId, Fault> {
        let code = self.program.code();
        let agent = self.state.spawn(code, spawn)?;
        if let Some(stack) = self.state.agents.last_mut().map(|it| &mut it.main) {
            let rooms = self.program.1.rooms.get_or_init(|| Room::by_variant(code));
            stack.keep(rooms[code.node(stack.frames[0].node).variant as usize]);
        }
        self.note(|code| Entry::spawn(code, spawn));
        Ok(agent)
    }

    /// Removes an agent, if it is there, and cancels its lasting actions.
    pub fn despawn(&mut self, agent: AgentId, host: &mut impl Host) {
        let Some(seat) = self.state.seat(agent) else { return };
        self.overhear(Entry::Despawn(agent), host, |runtime, mut host| {
            runtime.state.destroy(seat);
            runtime.state.sweep(&runtime.program.0, &mut host, |_, _| {});
        });
    }

    /// Ends all of an agent's behaviors where they are, and cancels its lasting actions. It stays, as finished.
    pub fn halt(&mut self, agent: AgentId, host: &mut impl Host) {
        let is_running = |seat: &usize| self.state.agents[*seat].status == Status::Running;
        let Some(seat) = self.state.seat(agent).filter(is_running) else { return };
        self.overhear(Entry::Halt(agent), host, |runtime, host| {
            runtime.state.agents[seat].clear_stacks(|action| host.cancel(agent, action));
            runtime.state.agents[seat].status = Status::Finished;
        });
    }

    /// Sets a global, an attribute or a descriptor. A descriptor may be given by name, as text.
    pub fn set_global(
        &mut self,
        agent: AgentId,
        name: &str,
        value: impl Into<Value>,
    ) -> Result<(), Fault> {
        let value = value.into();
        self.set_variable(agent, None, name, value.clone())?;
        self.note(|code| Entry::Set(agent, name.to_owned(), SavedValue::of(code, &value)));
        Ok(())
    }

    pub fn agent(&self, agent: AgentId) -> Option<AgentView<'_>> {
        self.look().agent(agent)
    }

    /// Every agent, in order of creation.
    pub fn agents(&self) -> impl Iterator<Item = AgentView<'_>> {
        self.look().agents()
    }

    /// Runs one tick of every agent that is due.
    pub fn tick(&mut self, host: &mut impl Host) {
        self.tick_traced(host, &mut ());
    }

    /// The same as [`tick`](Self::tick), telling a tracer what happens.
    pub fn tick_traced(&mut self, host: &mut impl Host, tracer: &mut impl Tracer) {
        if self.recorder.is_none() {
            return self.run_tick(host, tracer);
        }
        let command = Entry::Tick(self.state.tick + 1);
        self.overhear(command, host, |runtime, mut host| runtime.run_tick(&mut host, tracer));
    }

    fn run_tick(&mut self, host: &mut impl Host, tracer: &mut impl Tracer) {
        let state = &mut self.state;
        state.tick += 1;
        state.calendar.turn_page();
        if std::mem::take(&mut state.order_is_stale) {
            self.order.clear();
            self.order.extend(0..state.agents.len() as u32);
            self.order.sort_unstable_by_key(|seat| (state.agents[*seat as usize].priority, *seat));
        }
        let mut machine = Machine::new(&self.program, state, &mut self.scratch, host, tracer);
        machine.run_agents(&self.order);
        if state.has_destroyed {
            state.sweep(&self.program.0, host, |agent, action| {
                tracer.event(agent, Event::Cancelled(action))
            });
        }
    }
}
