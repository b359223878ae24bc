//! Stands in for the game that a flight recording was made in.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::code::Type;
use crate::flight::{Op, Reader, progress_of};
use crate::left_out::{EFFECTS, Effect};
use crate::recorder::{Entry, PLACE_KEY, POLL_KEY};
use crate::{
    ActionId, AgentId, Choice, Fault, Handle, Host, HostCall, Program, Progress, Runtime, Value,
};

/// The names of a program's functions and globals, in the order in which a flight recording counts them.
#[doc(hidden)]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Numbering {
    functions: Vec<String>,
    globals: Arc<[String]>,
}

impl Numbering {
    pub fn of(program: &Program) -> Self {
        Self {
            functions: program.functions().map(str::to_owned).collect(),
            globals: program.code().globals.variables.iter().map(|it| it.0.clone()).collect(),
        }
    }
}

/// A host that gives the recorded answers.
#[doc(hidden)]
#[derive(Clone)]
pub struct FlightPlayer {
    reader: Reader,
    /// Each function's number in the recording, and the type of its answer if that program was another.
    functions: Arc<[(usize, Option<Type>)]>,
    globals: Arc<[String]>,
    is_damaged: bool,
}

impl FlightPlayer {
    /// A player for a program. Without a numbering, that is the very one that was recorded.
    pub fn new(bytes: Arc<[u8]>, program: &Program, recorded: Option<Numbering>) -> Self {
        let is_another = recorded.is_some();
        let Numbering { functions, globals } = recorded.unwrap_or_else(|| Numbering::of(program));
        let number = |name| functions.iter().position(|it| it == name).unwrap_or_default();
        let own = program.code().functions.iter();
        let functions = own.map(|it| (number(&it.name), it.returns.filter(|_| is_another)));
        Self {
            reader: Reader::new(bytes),
            functions: functions.collect(),
            globals,
            is_damaged: false,
        }
    }

    pub fn is_at_the_end(&self) -> bool {
        self.reader.is_at_the_end()
    }

    /// Does what the game did before its next tick, and says whether one follows. Damage gives nothing.
    pub fn prepare(&mut self, runtime: &mut Runtime) -> Option<bool> {
        while !self.is_at_the_end() {
            match self.reader.op().filter(|_| !self.is_damaged)? {
                Op::Tick => return Some(true),
                op => self.carry_out(op, runtime)?,
            }
        }
        (!self.is_damaged).then_some(false)
    }

    /// Does the next thing that the game did.
    pub(super) fn step(&mut self, runtime: &mut Runtime) -> Option<()> {
        let op = self.reader.op()?;
        self.carry_out(op, runtime)
    }

    fn carry_out(&mut self, op: Op, runtime: &mut Runtime) -> Option<()> {
        match op {
            Op::Segment => {}
            Op::Tick => runtime.tick(self),
            Op::Set => {
                let (agent, index) = (AgentId(self.reader.count()? as u32), self.reader.count()?);
                let value = self.next(agent, !index).ok()?;
                runtime.set_global(agent, self.globals.get(index)?, value).ok()?;
            }
            Op::Place => {
                let agent = AgentId(self.reader.count()? as u32);
                let Value::Vector([east, north, facing]) = self.next(agent, PLACE_KEY).ok()? else {
                    return None;
                };
                runtime.report_position(agent, east, north, facing);
            }
            Op::LeftOut => runtime.stand_in_for(AgentId(self.reader.count()? as u32)),
            Op::Effect => {
                let (agent, function) =
                    (AgentId(self.reader.count()? as u32), *EFFECTS.get(self.reader.count()?)?);
                runtime
                    .expect_effect(Effect { agent, function, arguments: self.reader.values()? })
                    .ok()?;
            }
            Op::Line => {
                let entry = serde_json::from_str::<Entry>(self.reader.text()?).ok()?;
                entry.carry_out(runtime, self)?.ok()?;
            }
            _ => return None,
        }
        (!self.is_damaged).then_some(())
    }

    fn next(&mut self, agent: AgentId, key: usize) -> Result<Value, Fault> {
        let answer = self.reader.answer(agent, key);
        self.is_damaged |= answer.is_none();
        answer.unwrap_or_else(|| Err(Fault::new("the recording ends here")))
    }
}

impl Host for FlightPlayer {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let (key, returns) = self.functions.get(call.function).copied().unwrap_or_default();
        // Types may be counted otherwise too, and the function says which is meant.
        Ok(match (self.next(call.agent, key)?, returns) {
            (Value::Choice(it), Some(Type::Enum(_))) => Choice::new(it.index).into(),
            (Value::Handle(it), Some(Type::Handle(_))) => Handle::new(it.id).into(),
            (answer, _) => answer,
        })
    }

    fn start(&mut self, _: ActionId, call: HostCall) -> Result<(), Fault> {
        self.call(call).map(drop)
    }

    fn poll(&mut self, agent: AgentId, _: ActionId) -> Progress {
        progress_of(&self.next(agent, POLL_KEY).unwrap_or_default())
    }
}
