//! The built-in functions that read or change the run.

use super::Machine;
use super::readings::Readings;
use super::recover::Recovery;
use super::requests::Change;
use crate::code::Core;
use crate::first_values::global_for;
use crate::random::{self, Purpose};
use crate::schedule::Calendar;
use crate::state::Launch;
use crate::{Fault, Host, Spawn, Tracer, Value};

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    /// Calls a built-in function that [goes from numbers to a number](Core::number_type).
    pub(super) fn builtin_number(
        &mut self,
        function: Core,
        [a, b, c]: [f64; 3],
    ) -> Result<f64, Fault> {
        let readings = Readings {
            code: self.code,
            seed: self.state.seed,
            now: self.state.tick,
            cooldowns: &self.state.cooldowns,
            agent: self.agent,
            gap: self.gap,
            frame: &self.stack.frames[self.cursor.frame],
            timers: self.stack.timers(self.cursor.frame),
        };
        if let Some(number) = readings.number(function, [a, b, c]) {
            return Ok(number);
        }
        let holds = match function {
            Core::HasMessage => self.has_message(),
            Core::On => self.listen(a as usize),
            Core::Random => return Ok(a + (b - a) * self.draw()),
            Core::RandomInt => {
                let (low, high) = (a.min(b), a.max(b));
                return Ok(((low + ((high - low + 1.0) * self.draw()).floor()) as i32).into());
            }
            Core::After | Core::For | Core::Becomes => self.time_node(function, [a, b, c])?,
            _ => return Err(Fault::new(format!("`{function:?}` cannot be used here"))),
        };
        Ok(u8::from(holds).into())
    }

    /// Calls any other built-in function. Each argument is already of its parameter's type, and those past the last are null.
    pub(super) fn builtin(
        &mut self,
        function: Core,
        [a, b, c, d, e]: [&Value; 5],
    ) -> Result<Value, Fault> {
        let code = self.code;
        let answer = match function {
            Core::Retry => self.ask_to(Recovery::Retry).map(|()| Value::Null)?,
            Core::Resume => self.ask_to(Recovery::Resume).map(|()| Value::Null)?,
            Core::Rethrow => self.ask_to(Recovery::Rethrow).map(|()| Value::Null)?,
            Core::ErrorMessage => {
                self.caught(self.cursor.frame).map_or("", |caught| caught.fault.message()).into()
            }

            Core::MyName => {
                let agent = &self.state.agents[self.seat];
                let name = agent.extras.as_ref().and_then(|extras| extras.name.clone());
                name.map_or_else(|| agent.name().into_owned().into(), Value::Text)
            }
            Core::CreateAgent => {
                let spawn = Spawn::new(&b.text()).name(&a.text()).arguments(c.items().to_vec());
                let agent = self
                    .state
                    .spawn(code, &spawn.frequency(d.number() as i32).priority(e.number() as i32))?;
                self.host.agent_created(agent, &a.text());
                agent.into()
            }
            Core::Exists => self.state.seat_of(a).is_some().into(),
            Core::IsFinished => self.state.is_finished(code, a).into(),
            Core::StartParallel => {
                let launch =
                    Launch::new(self.state.globals(code, self.seat), &a.text(), b.items())?;
                self.request(self.seat, Change::StartParallel(launch));
                Value::Null
            }
            Core::StopParallel => {
                self.request(self.seat, Change::StopParallel(code.behavior_called(&a.text())?));
                Value::Null
            }
            Core::DestroyAgent | Core::SetBehavior | Core::PushBehavior | Core::SetAgentGlobal => {
                self.change_agent(function, a, b, c)?
            }
            Core::SetUpdateFrequency | Core::SetUpdatePriority if *b == Value::Null => {
                self.change_agent(function, &self.agent.into(), a, c)?
            }
            Core::SetUpdateFrequency | Core::SetUpdatePriority => {
                self.change_agent(function, b, a, c)?
            }

            Core::JoinGroup => self.join_group(a.text())?,
            Core::LeaveGroup => self.leave_group(&a.text()),
            Core::DestroyGroup => self.destroy_group(&a.text()),
            Core::GroupSize => self.state.group_size(&a.text()).into(),
            Core::SendToGroup => self.send_to_group(&a.text(), b, c)?,
            Core::SendMessage => match self.state.seat_of(a) {
                Some(seat) => self.deliver(seat, b.clone(), c.clone())?,
                None => Value::Null,
            },
            Core::NextMessage => self.drop_message(),
            Core::MessageType => self.current_message()?.kind.clone(),
            Core::MessageSender => {
                Some(self.current_message()?.sender).filter(|sender| sender.0 != 0).into()
            }
            Core::MessageData => self.current_message()?.data.clone(),
            Core::Send => self.send([a, b, c])?,
            Core::EventPart => self.event_part(a, b)?,
            Core::CreateBoard => self.state.create_board(a.text())?,
            Core::DestroyBoard => self.state.destroy_board(&a.text()),
            Core::HasBoard => self.state.boards.contains_key(&a.text()).into(),
            Core::PostToBoard => self.state.post(&a.text(), b.text(), c.clone())?,
            // For a shared variable the compiler adds a third argument, which is its first value.
            Core::ReadBoard => self.state.read_board(&a.text(), &b.text(), c.clone()),
            _ => self.builtin_number(function, [a, b, c].map(Value::number))?.into(),
        };
        self.host.note_builtin(self.agent, function, [a, b, c, d, e]);
        Ok(answer)
    }

    /// An agent that is not there is left alone: it may have been destroyed a moment ago.
    fn change_agent(
        &mut self,
        function: Core,
        agent: &Value,
        a: &Value,
        b: &Value,
    ) -> Result<Value, Fault> {
        let code = self.code;
        let Some(seat) = self.state.seat_of(agent) else { return Ok(Value::Null) };
        match function {
            Core::SetBehavior | Core::PushBehavior => {
                let launch = Launch::new(self.state.globals(code, seat), &a.text(), b.items())?;
                self.request(
                    seat,
                    if function == Core::SetBehavior {
                        Change::Set(launch)
                    } else {
                        Change::Push(launch)
                    },
                );
            }
            Core::SetAgentGlobal => {
                let name = a.text();
                let (slot, value) = global_for(code, &name, b.clone())?;
                let owner = self.state.agents[seat].id;
                if T::IS_ON {
                    self.tracer.event(owner, crate::Event::Wrote(&name, &value));
                }
                let globals = self.state.globals(code, seat);
                let old = slot.read(globals.numbers, globals.values);
                self.state.write_global(code, seat, slot, value);
                self.signal_binding(owner, &name, slot, &old);
            }
            Core::SetUpdateFrequency => {
                Calendar::check(a.number() as i32)?;
                self.state.set_frequency(code, seat, a.number() as i32);
            }
            Core::SetUpdatePriority => {
                self.state.agents[seat].set_priority(a.number() as i32);
                self.state.order_is_stale = true;
            }
            _ => self.state.destroy(seat),
        }
        Ok(Value::Null)
    }

    pub(super) fn roll(&self, purpose: Purpose, keys: &[u64]) -> f64 {
        random::unit(self.state.seed, self.agent.0, purpose, keys)
    }

    pub(super) fn draw(&mut self) -> f64 {
        let draws = &mut self.state.agents[self.seat].draws;
        *draws = draws.wrapping_add(1);
        let count = u64::from(*draws);
        self.roll(Purpose::Draw, &[count])
    }
}
