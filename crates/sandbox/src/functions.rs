//! The catalog's actions and predicates, as the runtime calls them: a file to each of its folders.

mod body;
mod doors;
mod explaining;
mod grenades;
mod orders;
mod rooms;
mod senses;
mod weapons;

use sandtable_planner::{FLOOR_HEIGHT_M, Position};
use sandtable_runtime::{
    ActionId, AgentId, Choice, Fault, Handle, Host, HostCall, List, Progress, Value,
};

use crate::activity::{Activity, Running};
use crate::{Body, Sandbox};

/// Each takes the index of the caller's body.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Function {
    Ask(fn(&Sandbox, &Body, Arguments) -> Answer),
    Do(fn(&mut Sandbox, usize, Arguments) -> Result<(), Fault>),
    Start(fn(&mut Sandbox, usize, Arguments) -> Result<Activity, Fault>),
    /// The one action that needs no body.
    Wait,
}

type Answer = Result<Value, Fault>;
type Table = &'static [(&'static str, Function)];

pub(crate) fn named(name: &str) -> Option<Function> {
    let tables =
        [body::ALL, doors::ALL, grenades::ALL, orders::ALL, rooms::ALL, senses::ALL, weapons::ALL];
    tables.into_iter().flatten().find(|(it, _)| *it == name).map(|(_, function)| *function)
}

/// A project may declare a name again with other parameters, so no argument is taken on trust.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a>(&'a [Value]);

impl<'a> Arguments<'a> {
    fn get(self, index: usize) -> &'a Value {
        self.0.get(index).unwrap_or(&Value::Null)
    }

    fn number(self, index: usize) -> Result<f64, Fault> {
        let number = self.get(index).as_float().filter(|number| number.is_finite());
        number
            .ok_or_else(|| Fault::new(format!("argument {} must be an ordinary number", index + 1)))
    }

    fn is_true(self, index: usize) -> bool {
        *self.get(index) == Value::Bool(true)
    }

    fn text(self, index: usize) -> &'a str {
        if let Value::Text(text) = self.get(index) { text } else { "" }
    }

    fn place(self, index: usize) -> Result<Position, Fault> {
        position(self.get(index))
            .ok_or_else(|| Fault::new(format!("argument {} must be a place", index + 1)))
    }

    fn places(self, index: usize) -> Result<Vec<Position>, Fault> {
        let places = if let Value::List(items) = self.get(index) {
            items.iter().map(position).collect()
        } else {
            None
        };
        places.ok_or_else(|| Fault::new(format!("argument {} must be a list of places", index + 1)))
    }

    /// `options` are in the order of the catalog's enum.
    fn choice<T: Copy>(self, index: usize, options: &[T]) -> T {
        let chosen = if let Value::Choice(choice) = self.get(index) { choice.index() } else { 0 };
        *options.get(chosen as usize).unwrap_or(&options[0])
    }

    fn handle(self, index: usize) -> Option<u32> {
        if let Value::Handle(handle) = self.get(index) { handle.id().try_into().ok() } else { None }
    }

    fn body(self, index: usize, world: &Sandbox) -> Option<usize> {
        world.index_of(self.get(index).as_agent()?)
    }
}

/// Its height names its floor.
fn position(value: &Value) -> Option<Position> {
    match *value {
        Value::Vector([x, y, z]) if [x, y, z].iter().all(|it| it.abs() < 1e9) => {
            Some(Position { x, y, floor: (z / FLOOR_HEIGHT_M).round() as u8 })
        }
        _ => None,
    }
}

fn place(position: Position) -> Value {
    Value::Vector([position.x, position.y, f64::from(position.floor) * FLOOR_HEIGHT_M])
}

fn choice(index: usize) -> Value {
    Value::Choice(Choice::new(index as u32))
}

fn handle(id: usize) -> Value {
    Value::Handle(Handle::new(id as u64))
}

fn list(items: impl Iterator<Item = Value>) -> Answer {
    List::new(items.collect()).map(Value::List)
}

fn given_null(name: &str) -> Fault {
    Fault::new(format!("`{name}` was given null; test for that first"))
}

impl Sandbox {
    fn function(&self, call: HostCall) -> Result<(Function, Result<usize, Fault>), Fault> {
        let (name, function) = &self.functions[call.function];
        let lacking = || {
            Fault::new(format!(
                "the sandbox cannot carry out `{name}`; use what its catalog offers"
            ))
        };
        let bodiless = || Fault::new("this agent has no body: only a scenario's agents have one");
        Ok((function.ok_or_else(lacking)?, self.index_of(call.agent).ok_or_else(bodiless)))
    }

    pub(crate) fn answer(&self, call: HostCall) -> Answer {
        match self.function(call)? {
            (Function::Ask(ask), own) => ask(self, &self.bodies[own?], Arguments(call.arguments)),
            _ => Err(self.misdeclared(call)),
        }
    }

    fn misdeclared(&self, call: HostCall) -> Fault {
        let name = &self.functions[call.function].0;
        Fault::new(format!(
            "the project's catalog and the sandbox's disagree on whether `{name}` lasts"
        ))
    }
}

impl Host for Sandbox {
    fn call(&mut self, call: HostCall) -> Answer {
        match self.function(call)? {
            (Function::Do(_), Ok(own)) if self.is_played(own) => Ok(Value::Null),
            (Function::Do(act), own) => {
                act(self, own?, Arguments(call.arguments)).map(|()| Value::Null)
            }
            _ => self.answer(call),
        }
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        let arguments = Arguments(call.arguments);
        let activity = match self.function(call)? {
            (Function::Wait, _) => Activity::Wait { seconds: arguments.number(0)? },
            (Function::Start(start), own) => start(self, own?, arguments)?,
            _ => return Err(self.misdeclared(call)),
        };
        self.running.insert(action, Running::new(self.index_of(call.agent), activity));
        Ok(())
    }

    fn poll(&mut self, _: AgentId, action: ActionId) -> Progress {
        let progress =
            self.running.get(&action).map_or(Progress::Failed, |running| running.progress);
        if progress != Progress::Running {
            self.running.remove(&action);
        }
        progress
    }

    fn cancel(&mut self, _: AgentId, action: ActionId) {
        self.running.remove(&action);
    }

    fn suspend(&mut self, _: AgentId, action: ActionId) {
        self.running.entry(action).and_modify(|running| running.is_suspended = true);
    }

    fn resume(&mut self, _: AgentId, action: ActionId) {
        self.running.entry(action).and_modify(|running| running.is_suspended = false);
    }
}
