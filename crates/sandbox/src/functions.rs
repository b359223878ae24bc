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
use sandtable_runtime::{Choice, Fault, Handle, List, Value};

use crate::activity::Activity;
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
pub(crate) struct Arguments<'a>(pub &'a [Value]);

impl<'a> Arguments<'a> {
    fn get(self, index: usize) -> &'a Value {
        self.0.get(index).unwrap_or(&Value::Null)
    }

    pub fn number(self, index: usize) -> Result<f64, Fault> {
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

    /// A stand-in gives it as a number.
    fn handle(self, index: usize) -> Option<u32> {
        match self.get(index) {
            Value::Handle(handle) => handle.id().try_into().ok(),
            Value::Int(id) => (*id).try_into().ok(),
            _ => None,
        }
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
