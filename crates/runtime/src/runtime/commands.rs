//! What a game can tell its agents between ticks, besides events and globals.

use crate::host::NoHost;
use crate::machine::{Change, Machine};
use crate::message::Message;
use crate::recorder::{Command, Entry};
use crate::saved::SavedValue;
use crate::schedule::Calendar;
use crate::state::Launch;
use crate::storage::Storage;
use crate::{AgentId, Fault, Host, Runtime, Value};

impl Runtime {
    /// Puts a message in an agent's queue. Its sender is null. An agent that is gone gets nothing, and a full queue is an error.
    pub fn send_message(
        &mut self,
        agent: AgentId,
        kind: impl Into<Value>,
        data: impl Into<Value>,
    ) -> Result<(), Fault> {
        self.obey(Command::SendMessage, &[agent.into(), kind.into(), data.into()], &mut NoHost)
    }

    /// Sends a message to each member of a group.
    pub fn send_message_to_group(
        &mut self,
        group: &str,
        kind: impl Into<Value>,
        data: impl Into<Value>,
    ) -> Result<(), Fault> {
        self.obey(Command::SendMessage, &[group.into(), kind.into(), data.into()], &mut NoHost)
    }

    /// Reads one of a group's shared variables. A group that has a `per` is named as in `squad/alpha`.
    pub fn shared(&self, group: &str, name: &str) -> Result<Value, Fault> {
        let code = self.program.code();
        let variable = code.shared_called(group, name)?;
        let keys = variable.formerly.iter().chain([&variable.name]).rev();
        let stored = keys.filter_map(|key| self.read_board(group, key)).next();
        code.convert(stored.unwrap_or_else(|| variable.first.clone()), variable.ty)
    }

    /// Writes a shared variable. A value that it would change is refused, as in [`spawn`](Self::spawn).
    pub fn set_shared(
        &mut self,
        group: &str,
        name: &str,
        value: impl Into<Value>,
    ) -> Result<(), Fault> {
        self.obey(Command::SetShared, &[group.into(), name.into(), value.into()], &mut NoHost)
    }

    /// An entry of a blackboard, if there is one.
    pub fn read_board(&self, board: &str, key: &str) -> Option<Value> {
        self.state.boards.get(board)?.get(key).cloned()
    }

    /// Writes an entry of a blackboard, and makes the blackboard if there is none.
    pub fn post(&mut self, board: &str, key: &str, value: impl Into<Value>) -> Result<(), Fault> {
        self.obey(Command::Post, &[board.into(), key.into(), value.into()], &mut NoHost)
    }

    /// Replaces an agent's main stack, and so also restarts one that has finished or stopped.
    ///
    /// The behaviors that it ends run their always blocks at once, and the host is told to cancel their actions.
    pub fn set_behavior(
        &mut self,
        agent: AgentId,
        behavior: &str,
        arguments: &[Value],
        host: &mut impl Host,
    ) -> Result<(), Fault> {
        self.obey(Command::SetBehavior, &launching(agent, behavior, arguments), host)
    }

    /// Puts a behavior on top of an agent's main stack, which goes on when that has ended. An empty stack gets nothing.
    pub fn push_behavior(
        &mut self,
        agent: AgentId,
        behavior: &str,
        arguments: &[Value],
        host: &mut impl Host,
    ) -> Result<(), Fault> {
        self.obey(Command::PushBehavior, &launching(agent, behavior, arguments), host)
    }

    /// Starts a behavior on a stack of its own, unless it has one already.
    pub fn start_parallel(
        &mut self,
        agent: AgentId,
        behavior: &str,
        arguments: &[Value],
        host: &mut impl Host,
    ) -> Result<(), Fault> {
        self.obey(Command::StartParallel, &launching(agent, behavior, arguments), host)
    }

    /// Stops the parallel stack that began with this behavior. [`halt`](Self::halt) stops them all.
    pub fn stop_parallel(
        &mut self,
        agent: AgentId,
        behavior: &str,
        host: &mut impl Host,
    ) -> Result<(), Fault> {
        self.obey(Command::StopParallel, &launching(agent, behavior, &[]), host)
    }

    /// Sets how often an agent has a turn, as [`Spawn::frequency`](crate::Spawn::frequency) does. Setting it to what it is does nothing.
    ///
    /// Slowing one is refused in a library that has no longest update period, where it would have no effect.
    pub fn set_frequency(&mut self, agent: AgentId, frequency: i32) -> Result<(), Fault> {
        self.obey(Command::SetFrequency, &[agent.into(), frequency.into()], &mut NoHost)
    }

    /// Sets an agent's place in the order of a tick. Lower numbers run first.
    pub fn set_priority(&mut self, agent: AgentId, priority: i32) -> Result<(), Fault> {
        self.obey(Command::SetPriority, &[agent.into(), priority.into()], &mut NoHost)
    }

    /// Gives one agent a turn now, even a frozen one. The clock does not move, and the turn stands for the time since its last.
    pub fn tick_agent(&mut self, agent: AgentId, host: &mut impl Host) -> Result<(), Fault> {
        match self.is_held() {
            true => Ok(()),
            false => self.obey(Command::TickAgent, &[agent.into()], host),
        }
    }

    /// Tells traces and the editor where an agent is, in metres, and how many degrees anticlockwise from east it faces.
    ///
    /// No behavior can read it, and it costs nothing unless the run is being recorded.
    pub fn report_position(&mut self, agent: AgentId, east: f64, north: f64, facing: f64) {
        if self.recorder.is_some() {
            _ = self.obey(
                Command::Place,
                &[agent.into(), [east, north, facing].into()],
                &mut NoHost,
            );
        }
    }

    /// Carries out a command by its name in a trace, for the bindings of other languages. One that calls no host needs none.
    #[doc(hidden)]
    pub fn command(
        &mut self,
        name: &str,
        given: &[Value],
        host: Option<&mut dyn Host>,
    ) -> Result<(), Fault> {
        let command = serde_json::from_value(name.into());
        match command.map_err(|_| Fault::new(format!("there is no command `{name}`")))? {
            Command::TickAgent if self.is_held() => Ok(()),
            Command::Place if self.recorder.is_none() => Ok(()),
            command => self.obey(command, given, host.unwrap_or(&mut NoHost)),
        }
    }

    /// After an error nothing has changed, and nothing is in the trace.
    pub(crate) fn obey(
        &mut self,
        command: Command,
        given: &[Value],
        host: &mut dyn Host,
    ) -> Result<(), Fault> {
        let entry = |code: &_| Entry::Do(command, SavedValue::all(code, given));
        let (code, state) = (self.program.code(), &mut self.state);
        let seat = |agent: &Value| {
            state
                .seat_of(agent)
                .ok_or_else(|| Fault::new(format!("there is no agent {}", code.print(agent))))
        };
        match (command, given) {
            (Command::SendMessage, [to, kind, data]) => self.queue_message(to, kind, data)?,
            (Command::Post, [Value::Text(board), Value::Text(key), value]) => {
                state.create_board(board.clone())?;
                state.post(board, key.clone(), value.clone())?;
            }
            (Command::SetShared, [Value::Text(group), Value::Text(name), value]) => {
                let variable = code.shared_called(group, name)?;
                code.require_exact(value, variable.ty)?;
                let value = code.convert(value.clone(), variable.ty)?;
                state.create_board(group.clone())?;
                state.post(group, variable.name.as_str().into(), value)?;
            }
            (Command::SetFrequency, [agent, Value::Int(frequency)]) => {
                let seat = seat(agent)?;
                Calendar::check(*frequency)?;
                if *frequency > 0 && code.rules.longest_update_period == 0 {
                    return Err(Fault::new(
                        "this library lets no agent be slowed; set \"Most ticks between an agent's turns\" in the project's settings, and export again",
                    ));
                }
                if !state.change_frequency(code, seat, *frequency) {
                    return Ok(());
                }
            }
            (Command::SetPriority, [agent, Value::Int(priority)]) => {
                let seat = seat(agent)?;
                state.agents[seat].set_priority(*priority);
                state.order_is_stale = true;
            }
            (Command::Place, [agent @ Value::Agent(_), Value::Vector(_)]) => {
                seat(agent)?;
                let tick = state.tick;
                self.recorder.iter_mut().for_each(|it| it.note_place(tick, given, || entry(code)));
                return Ok(());
            }
            (Command::LeaveOut, [agent]) => {
                let agent = state.agents[seat(agent)?].id;
                return self.leave_out_of_flight_recording(agent);
            }
            (Command::TickAgent, [agent]) => {
                let seat = seat(agent)?;
                self.run_for(seat, None, entry, host);
                return Ok(());
            }
            (
                Command::SetBehavior
                | Command::PushBehavior
                | Command::StartParallel
                | Command::StopParallel,
                [agent, Value::Text(name), arguments @ ..],
            ) => {
                let (seat, behavior) = (seat(agent)?, code.behavior_called(name)?);
                for ((_, slot), argument) in
                    code.behaviors[behavior as usize].parameters.variables.iter().zip(arguments)
                {
                    code.require_exact(argument, slot.ty)?;
                }
                let launch = || Launch::new(state.globals(code, seat), name, arguments);
                let change = match command {
                    Command::SetBehavior => Change::Set(launch()?),
                    Command::PushBehavior => Change::Push(launch()?),
                    Command::StartParallel => Change::StartParallel(launch()?),
                    _ => Change::StopParallel(behavior),
                };
                self.run_for(seat, Some(change), entry, host);
                return Ok(());
            }
            _ => return Err(Fault::new(format!("these are not the arguments of `{command:?}`"))),
        }
        self.note(entry);
        Ok(())
    }

    /// Changes an agent's stacks, or with no change gives it a turn.
    fn run_for(
        &mut self,
        seat: usize,
        change: Option<Change>,
        entry: impl FnOnce(&crate::code::Code) -> Entry,
        host: &mut dyn Host,
    ) {
        if let Some(recorder) = &mut self.recorder {
            let code = self.program.code();
            recorder.note_command_for(code, self.state.agents[seat].id, &entry(code));
        }
        self.overheard(host, |Self { program, state, workspace, .. }, mut host| {
            let tracer = &mut ();
            let mut machine = Machine::new(program, state, workspace, &mut host, tracer);
            match change {
                Some(change) => machine.change_for_the_game(seat, change),
                None => machine.run_out_of_turn(seat),
            }
            if state.has_destroyed {
                state.sweep(program.code(), &mut host, |_, _| {});
            }
        });
    }

    fn queue_message(&mut self, to: &Value, kind: &Value, data: &Value) -> Result<(), Fault> {
        let (most, state) = (self.program.code().rules.queue_length as usize, &mut self.state);
        let mut seats: Vec<usize> = match to {
            Value::Text(group) => state
                .groups
                .get(group)
                .into_iter()
                .flatten()
                .filter_map(|it| state.seat(*it))
                .collect(),
            agent => state.seat_of(agent).into_iter().collect(),
        };
        seats.retain(|seat| !state.is_left_out(*seat));
        for agent in seats.iter().map(|seat| &state.agents[*seat]) {
            if agent.extras.as_ref().map_or(0, |extras| extras.messages.len()) >= most {
                return Err(Fault::new(format!(
                    "{} has {most} unread messages already",
                    agent.name()
                )));
            }
        }
        let message = Message { sender: AgentId(0), kind: kind.clone(), data: data.clone() };
        state.storage.claim(Storage::size_of_message(&message) * seats.len() as u64, 0)?;
        seats
            .into_iter()
            .for_each(|seat| state.agents[seat].extras_mut().messages.push_back(message.clone()));
        Ok(())
    }
}

fn launching(agent: AgentId, behavior: &str, arguments: &[Value]) -> Vec<Value> {
    [&[agent.into(), behavior.into()], arguments].concat()
}
