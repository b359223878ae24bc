//! Evaluates an expression that belongs to no run, over variables that the caller keeps.
//!
//! Internal to Sandtable. Its stand-ins are written in the behaviors' language, but live in the host.

use crate::bytecode::{Scope, padded};
use crate::code::{Code, Core, Expr, Layout, Slot};
use crate::globals::Globals;
use crate::{Fault, Value};

/// The present values of a [`Layout`]'s variables.
#[derive(Clone, Debug, Default)]
pub struct Variables {
    numbers: Vec<f64>,
    values: Vec<Value>,
}

impl Variables {
    pub fn new(layout: &Layout) -> Self {
        Self { numbers: layout.numbers.clone(), values: layout.values.clone() }
    }

    pub fn read(&self, slot: Slot) -> Value {
        slot.read(&self.numbers, &self.values)
    }

    /// The value must already be of the slot's type.
    pub fn write(&mut self, slot: Slot, value: Value) {
        slot.write(&mut self.numbers, &mut self.values, value);
    }
}

/// Carries out the calls that need more than their arguments.
pub trait Outside {
    fn call_core(&mut self, function: Core, arguments: [Value; 5]) -> Result<Value, Fault>;

    fn call_host(&mut self, function: usize, arguments: &[Value]) -> Result<Value, Fault>;
}

pub struct Detached<'a> {
    pub code: &'a Code,
    pub globals: &'a Variables,
    pub locals: &'a Variables,
    pub outside: &'a mut dyn Outside,
    /// It begins at 0.
    pub items_spent: u32,
}

impl<'a> Detached<'a> {
    pub fn evaluate(mut self, expr: &'a Expr) -> Result<Value, Fault> {
        self.value(expr)
    }
}

impl<'a> Scope<'a> for Detached<'a> {
    fn code(&self) -> &'a Code {
        self.code
    }

    fn variables(&self, is_global: bool) -> (&[f64], &[Value]) {
        let variables = if is_global { self.globals } else { self.locals };
        (&variables.numbers, &variables.values)
    }

    fn call_core(&mut self, function: Core, arguments: &[Value]) -> Result<Value, Fault> {
        self.outside.call_core(function, padded(arguments).map(Value::clone))
    }

    fn call_host(&mut self, function: u32, arguments: &[Value]) -> Result<Value, Fault> {
        self.outside.call_host(function as usize, arguments)
    }

    fn descriptor(&self, category: u32) -> Result<u32, Fault> {
        Globals::of(self).descriptor_by_rules(category)
    }

    fn items_spent(&mut self) -> Option<&mut u32> {
        Some(&mut self.items_spent)
    }
}
