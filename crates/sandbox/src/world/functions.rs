//! The catalog's actions and predicates, as the runtime calls them: a file to each of its folders.

mod body;
mod custody;
mod doors;
mod explaining;
mod grenades;
mod items;
mod orders;
mod places;
mod rooms;
mod senses;
mod weapons;

use std::ops::RangeInclusive;

use sandtable_planner::{FLOOR_HEIGHT_M, Position};
use sandtable_runtime::{Choice, Fault, Handle, List, Value};

use super::activity::Activity;
use crate::{Body, Sandbox};
use glam::DVec3;
use sandtable_model::did_you_mean;
use sandtable_model::map::NamedPart;

/// The code of an action or a predicate. It takes the index of the caller's body.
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
    let tables = [
        body::ALL,
        custody::ALL,
        items::ALL,
        doors::ALL,
        grenades::ALL,
        orders::ALL,
        places::ALL,
        rooms::ALL,
        senses::ALL,
        weapons::ALL,
    ];
    tables.into_iter().flatten().find(|(it, _)| *it == name).map(|(_, function)| *function)
}

/// A call's arguments. A project may declare a name again with other parameters, so each is checked.
#[derive(Clone, Copy)]
pub(crate) struct Arguments<'a>(pub &'a [Value]);

impl<'a> Arguments<'a> {
    fn get(self, index: usize) -> &'a Value {
        self.0.get(index).unwrap_or(&Value::Null)
    }

    pub fn number(self, index: usize) -> Result<f64, Fault> {
        let number = self.get(index).as_float().filter(|number| number.is_finite());
        number.ok_or_else(|| must_be(index, "an ordinary number"))
    }

    /// An argument as a number within a range. `name` is the parameter's.
    fn number_within(
        self,
        index: usize,
        name: &str,
        range: RangeInclusive<f64>,
    ) -> Result<f64, Fault> {
        let number = self.number(index)?;
        if range.contains(&number) {
            return Ok(number);
        }
        let allowed = match range.into_inner() {
            (least, f64::INFINITY) => format!("{least} or more"),
            (least, most) => format!("from {least} to {most}"),
        };
        Err(Fault::new(format!("`{name}` cannot be {number}; give a number that is {allowed}")))
    }

    /// A time, a distance or an angle that cannot be negative.
    fn amount(self, index: usize, name: &str) -> Result<f64, Fault> {
        self.number_within(index, name, 0.0..=f64::INFINITY)
    }

    fn is_true(self, index: usize) -> Result<bool, Fault> {
        if let Value::Bool(truth) = self.get(index) {
            Ok(*truth)
        } else {
            Err(must_be(index, "true or false"))
        }
    }

    fn text(self, index: usize) -> Result<&'a str, Fault> {
        if let Value::Text(text) = self.get(index) {
            Ok(text)
        } else {
            Err(must_be(index, "a text"))
        }
    }

    fn vector(self, index: usize) -> Result<DVec3, Fault> {
        match self.get(index) {
            Value::Vector(parts) => Ok((*parts).into()),
            _ => Err(must_be(index, "a vector")),
        }
    }

    fn place(self, index: usize) -> Result<Position, Fault> {
        position(self.get(index)).map_err(|remedy| must_be(index, &format!("a place{remedy}")))
    }

    /// An argument as a place, or none if it is below the ground, where nobody can see, shoot or walk.
    fn place_above_ground(self, index: usize) -> Result<Option<Position>, Fault> {
        match self.get(index) {
            Value::Vector([_, _, z]) if (z / FLOOR_HEIGHT_M).round() < 0.0 => Ok(None),
            _ => self.place(index).map(Some),
        }
    }

    fn places(self, index: usize) -> Result<Vec<Position>, Fault> {
        let places = match self.get(index) {
            Value::List(items) => items.iter().map(position).collect(),
            _ => Err(""),
        };
        places.map_err(|remedy| must_be(index, &format!("a list of places{remedy}")))
    }

    /// An argument as one of `options`, which are in the order of the catalog's enum.
    fn choice<T: Copy>(self, index: usize, options: &[T]) -> Result<T, Fault> {
        let chosen = if let Value::Choice(choice) = self.get(index) {
            options.get(choice.index() as usize)
        } else {
            None
        };
        chosen.copied().ok_or_else(|| {
            must_be(index, "one of the values that the sandbox's reference lists for it")
        })
    }

    /// An argument as a handle's id. A stand-in gives it as a number.
    fn handle(self, index: usize) -> Option<u32> {
        match self.get(index) {
            Value::Handle(handle) => handle.id().try_into().ok(),
            Value::Int(id) => (*id).try_into().ok(),
            _ => None,
        }
    }

    /// An argument as the index of the map's part that it names.
    fn part(self, index: usize, world: &Sandbox, kind: NamedPart) -> Result<usize, Fault> {
        part_named(world, kind, self.text(index)?)
    }

    fn body(self, index: usize, world: &Sandbox) -> Option<usize> {
        world.index_of(self.get(index).as_agent()?)
    }
}

fn part_named(world: &Sandbox, kind: NamedPart, name: &str) -> Result<usize, Fault> {
    let names = world.site.map.names(kind);
    names.iter().position(|it| *it == name).ok_or_else(|| {
        let remedy = did_you_mean(name, names, "Add it to the map.");
        Fault::new(format!(
            "the map has no {} `{name}`. {}",
            kind.noun(),
            remedy.text.trim_end_matches('.')
        ))
    })
}

fn must_be(index: usize, what: &str) -> Fault {
    Fault::new(format!("argument {} must be {what}", index + 1))
}

/// A vector as a position on the nearest floor. A refusal is the end of a sentence, with any remedy.
fn position(value: &Value) -> Result<Position, &'static str> {
    match *value {
        Value::Vector([x, y, z]) if [x, y, z].iter().all(|it| it.abs() < 1e9) => {
            let floor = u8::try_from((z / FLOOR_HEIGHT_M).round() as i64);
            let remedy =
                ", on the ground or on a floor above; give a height from 0 to 765, at 3 to a floor";
            Ok(Position { x, y, floor: floor.map_err(|_| remedy)? })
        }
        _ => Err(""),
    }
}

fn in_space(position: Position) -> DVec3 {
    DVec3::new(position.x, position.y, f64::from(position.floor) * FLOOR_HEIGHT_M)
}

fn place(position: Position) -> Value {
    Value::Vector(in_space(position).into())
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
