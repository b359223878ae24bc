//! The globals that an agent starts with.

use crate::bytecode::Scope;
use crate::code::{Code, Slot};
use crate::globals::Globals;
use crate::{Fault, Value};

/// One agent's globals, before it has a place in a run.
pub(crate) struct FirstGlobals<'a> {
    code: &'a Code,
    pub numbers: Vec<f64>,
    pub values: Vec<Value>,
    given: Vec<Slot>,
}

impl<'a> FirstGlobals<'a> {
    /// The globals of an agent who has been given no value of its own.
    pub fn new(code: &'a Code) -> Self {
        let (numbers, values) = (code.globals.numbers.clone(), code.globals.values.clone());
        Self { code, numbers, values, given: Vec::new() }
    }

    /// The value must already be of the slot's type.
    pub fn give(&mut self, slot: Slot, value: Value) {
        slot.write(&mut self.numbers, &mut self.values, value);
        if !self.code.first_values.is_empty() {
            self.given.push(slot);
        }
    }

    /// Works out each first value that is built on other globals, unless it has been given.
    pub fn complete(&mut self) -> Result<(), Fault> {
        for (slot, formula) in &self.code.first_values {
            if !self.given.contains(slot) {
                let value = self.view().value(formula).map_err(|fault| {
                    let (name, cause) = (self.code.globals.name_of(*slot), fault.message());
                    Fault::new(format!("the first value of `{name}` cannot be worked out: {cause}"))
                })?;
                slot.write(&mut self.numbers, &mut self.values, value);
            }
        }
        Ok(())
    }

    pub fn view(&self) -> Globals<'a, '_> {
        Globals { code: self.code, numbers: &self.numbers, values: &self.values }
    }
}

impl Code {
    /// The globals of an agent that is given these by name. A later value counts over an earlier one.
    pub(crate) fn first_globals<'n>(
        &self,
        given: impl Iterator<Item = (&'n str, Value)>,
    ) -> Result<FirstGlobals<'_>, Fault> {
        let mut globals = FirstGlobals::new(self);
        for (name, value) in given {
            let (slot, value) = global_for(self, name, value)?;
            globals.give(slot, value);
        }
        globals.complete()?;
        Ok(globals)
    }

    /// Makes the layout's values those of an agent who is given none, now that descriptors have their rules.
    pub fn refresh_first_values(&mut self) -> Result<(), Fault> {
        let FirstGlobals { numbers, values, .. } = self.first_globals(std::iter::empty())?;
        (self.globals.numbers, self.globals.values) = (numbers, values);
        Ok(())
    }
}

/// The global of this name, and the value as it would hold it.
pub(crate) fn global_for(code: &Code, name: &str, value: Value) -> Result<(Slot, Value), Fault> {
    let slot = code
        .global_called(name)
        .ok_or_else(|| Fault::new(format!("there is no global `{name}`")))?;
    Ok((slot, code.convert(value, slot.ty)?))
}
