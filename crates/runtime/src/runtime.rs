//! A run of a program: its agents, and the ticks that move them on.

mod commands;
mod editor;
mod probing;
mod saving;

use std::sync::Arc;

use crate::attachment::Attachment;
use crate::capacity::StackCapacity;
use crate::machine::{Machine, Workspace};
use crate::occurrence::Occurrence;
use crate::recorder::{Entry, Recorder, RecordingHost};
use crate::saved::SavedValue;
use crate::state::State;
use crate::{AgentId, AgentView, Event, Fault, Host, Loss, Program, Spawn, Status, Tracer, Value};

/// A run of a [`Program`], with all its agents. The [crate's example](crate) shows one from start to restore.
///
/// A clone is a second run, which goes on as the first would.
#[derive(Clone, Debug)]
pub struct Runtime {
    pub(crate) program: Program,
    pub(crate) state: State,
    /// The seats, in the order in which their agents run.
    order: Vec<u32>,
    workspace: Workspace,
    pub(crate) recorder: Option<Box<Recorder>>,
    pub(crate) attachment: Attachment,
    pub(crate) losses: Arc<[Loss]>,
}

impl Runtime {
    /// A run with no agents yet. The seed decides every random number in it.
    pub fn new(program: Program, seed: u64) -> Self {
        Self::with_state(program, State { seed, ..State::default() })
    }

    pub(crate) fn with_state(program: Program, state: State) -> Self {
        Self {
            program,
            state: State { order_is_stale: true, ..state },
            order: Vec::new(),
            workspace: Workspace::default(),
            recorder: None,
            attachment: Attachment::default(),
            losses: Arc::default(),
        }
    }

    /// The program that it runs.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.state.tick
    }

    /// Adds an agent, which first runs on the next tick, or within its period if it has a frequency.
    ///
    /// A value that its place would change is refused, such as 2.5 for an int or 1 for a bool.
    pub fn spawn(&mut self, spawn: &Spawn) -> Result<AgentId, Fault> {
        let code = self.program.code();
        let behavior =
            code.behavior_called(&spawn.behavior).ok().map(|index| &code.behaviors[index as usize]);
        let parameters = behavior.iter().flat_map(|behavior| &behavior.parameters.variables);
        for ((_, slot), argument) in parameters.zip(&spawn.arguments) {
            code.require_exact(argument, slot.ty)?;
        }
        for (name, value) in &spawn.globals {
            code.global_called(name).map_or(Ok(()), |slot| code.require_exact(value, slot.ty))?;
        }
        let agent = self.state.spawn(code, spawn)?;
        if let Some(stack) = self.state.agents.last_mut().map(|it| &mut it.main) {
            let capacities =
                self.program.derived.capacities.get_or_init(|| StackCapacity::by_variant(code));
            stack.keep(capacities[code.node(stack.frames[0].node).variant as usize]);
        }
        self.note(|code| Entry::spawn(code, spawn));
        Ok(agent)
    }

    /// Removes an agent, if it is there, and cancels its lasting actions.
    pub fn despawn(&mut self, agent: AgentId, host: &mut impl Host) {
        let Some(seat) = self.state.seat(agent) else { return };
        self.note(|_| Entry::Despawn(agent));
        self.overheard(host, |runtime, mut host| {
            runtime.state.destroy(seat);
            runtime.state.sweep(runtime.program.code(), &mut host, |_, _| {});
        });
    }

    /// Ends all of an agent's behaviors where they are, and cancels its lasting actions. It stays, as finished.
    pub fn halt(&mut self, agent: AgentId, host: &mut impl Host) {
        let is_running = |seat: &usize| self.state.agents[*seat].status == Status::Running;
        let Some(seat) = self.state.seat(agent).filter(is_running) else { return };
        self.note(|_| Entry::Halt(agent));
        self.overheard(host, |runtime, host| {
            runtime.state.agents[seat].clear_stacks(|action| {
                if action.is_the_hosts() {
                    host.cancel(agent, action.id);
                }
            });
            runtime.state.agents[seat].status = Status::Finished;
        });
    }

    /// Sets a global, an attribute or a descriptor. A descriptor may be given by name, as text.
    ///
    /// A value that the global would change is refused, as in [`spawn`](Self::spawn).
    pub fn set_global(
        &mut self,
        agent: AgentId,
        name: &str,
        value: impl Into<Value>,
    ) -> Result<(), Fault> {
        let (code, value) = (self.program.code(), value.into());
        code.global_called(name).map_or(Ok(()), |slot| code.require_exact(&value, slot.ty))?;
        self.set_variable(agent, None, name, value.clone())?;
        if let Some(recorder) = &mut self.recorder {
            recorder.note_set(self.program.code(), agent, name, &value);
        }
        Ok(())
    }

    /// Sends one of the catalog's events to an agent, which hears it on its next turn. One that is gone hears nothing.
    ///
    /// Arguments that are left out have their defaults. One that its parameter would change is refused, as in [`spawn`](Self::spawn).
    pub fn send(&mut self, agent: AgentId, event: &str, arguments: &[Value]) -> Result<(), Fault> {
        self.send_to(&agent.into(), event, arguments)
    }

    /// Sends an event to each member of a group. The name of a group that has a `per` is followed by that value, as in `squad/alpha`.
    pub fn send_to_group(
        &mut self,
        group: &str,
        event: &str,
        arguments: &[Value],
    ) -> Result<(), Fault> {
        self.send_to(&group.into(), event, arguments)
    }

    pub(crate) fn send_to(
        &mut self,
        to: &Value,
        name: &str,
        arguments: &[Value],
    ) -> Result<(), Fault> {
        let code = self.program.code();
        let missing = || Fault::new(format!("there is no event `{name}`"));
        let event = code.event_called(name).ok_or_else(missing)?;
        for ((_, slot), argument) in code.events[event].parameters.variables.iter().zip(arguments) {
            code.require_exact(argument, slot.ty)?;
        }
        let sent = Occurrence::new(code, event, arguments, None, self.state.tick)?;
        self.state.send(code, to, &Arc::new(sent))?;
        self.note(|code| {
            Entry::Send(SavedValue::of(code, to), name.to_owned(), SavedValue::all(code, arguments))
        });
        Ok(())
    }

    /// A view of an agent, or none if there is no such agent or it has been removed.
    pub fn agent(&self, agent: AgentId) -> Option<AgentView<'_>> {
        self.look().agent(agent)
    }

    /// Every agent, in order of creation.
    pub fn agents(&self) -> impl Iterator<Item = AgentView<'_>> {
        self.look().agents()
    }

    /// Runs one tick of every agent that is due.
    pub fn tick(&mut self, host: &mut impl Host) {
        if !self.attachment.is_on() || self.serve_editor(host) {
            self.tick_traced(host, &mut ());
        }
    }

    /// Runs as many ticks as fit into the time that has passed, and gives their number. The rest counts towards the next.
    ///
    /// A time that is negative, or more than an hour, is refused.
    pub fn advance(&mut self, seconds: f64, host: &mut impl Host) -> Result<u32, Fault> {
        let ticks = self.ticks_due(seconds)?;
        (0..ticks).for_each(|_| self.tick(host));
        Ok(ticks)
    }

    /// The first half of [`advance`](Self::advance).
    #[doc(hidden)]
    pub fn ticks_due(&mut self, seconds: f64) -> Result<u32, Fault> {
        const WHOLE: u64 = 1_000_000_000;
        /// So little short of a tick is a tick, or rounding would make steps of a tick's own length stutter.
        const ALLOWANCE: u64 = 1_000;
        if !(0.0..=3_600.0).contains(&seconds) {
            return Err(Fault::new("the time to advance by must be from 0 to 3600 seconds"));
        }
        let given =
            (seconds * f64::from(self.program.ticks_per_second()) * WHOLE as f64 + 0.5) as u64;
        let parts = given + u64::from(self.state.part_of_a_tick);
        let ticks = (parts + ALLOWANCE) / WHOLE;
        self.state.part_of_a_tick = parts.saturating_sub(ticks * WHOLE) as u32;
        Ok(ticks as u32)
    }

    /// Goes on in an edited library, as [`restore`](Self::restore) would, and gives all that could not be carried over.
    ///
    /// Traces and the editor stay with the run. The new library may number its functions anew, so bind the host again.
    pub fn reload(&mut self, program: Program, host: &mut impl Host) -> Result<&[Loss], Fault> {
        self.note(|_| Entry::Reload(program.to_json()));
        let Self { program, state, losses, .. } = self
            .overheard(host, |runtime, mut host| {
                Self::restore(program, &runtime.snapshot(), &mut host)
            })?
            .0;
        (self.program, self.state, self.losses) =
            (program, State { stops: self.state.stops, ..state }, losses);
        let keyframe = self.flight().is_some().then(|| self.snapshot());
        let flight = self.recorder.as_mut().and_then(|it| it.flight.as_mut());
        if let Some((flight, keyframe)) = flight.zip(keyframe) {
            flight.forget(self.program.code(), &self.state, keyframe);
        }
        Ok(&self.losses)
    }

    /// The same as [`tick`](Self::tick), telling a tracer what happens.
    #[doc(hidden)]
    pub fn tick_traced(&mut self, host: &mut impl Host, tracer: &mut impl Tracer) {
        if self.recorder.is_none() {
            return self.run_tick(host, tracer);
        }
        self.run_recorded_tick(host, tracer);
    }

    #[inline(never)]
    fn run_recorded_tick(&mut self, host: &mut impl Host, tracer: &mut impl Tracer) {
        let Some(mut recorder) = self.recorder.take() else { return };
        let (tick, program) = (self.state.tick, self.program.clone());
        if let Some(flight) =
            recorder.flight.as_mut().filter(|flight| flight.needs_a_keyframe(tick))
        {
            flight.begin_segment(&self.state, self.snapshot());
        }
        recorder.note_command(&Entry::Tick(tick + 1));
        self.run_tick(
            &mut RecordingHost { code: program.code(), host, recorder: &mut recorder },
            tracer,
        );
        recorder.end_command();
        self.recorder = Some(recorder);
        self.send_stream();
    }

    fn run_tick(&mut self, host: &mut impl Host, tracer: &mut impl Tracer) {
        let state = &mut self.state;
        state.tick += 1;
        state.calendar.advance();
        if std::mem::take(&mut state.order_is_stale) {
            self.order.clear();
            self.order.extend(0..state.agents.len() as u32);
            self.order
                .sort_unstable_by_key(|seat| (state.agents[*seat as usize].priority(), *seat));
        }
        let mut machine = Machine::new(&self.program, state, &mut self.workspace, host, tracer);
        machine.run_agents(&self.order);
        if state.has_destroyed {
            state.sweep(self.program.code(), host, |agent, action| {
                tracer.event(agent, Event::Cancelled(action))
            });
        }
    }
}
