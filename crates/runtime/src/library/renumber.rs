//! Fits an edited library to the host of a running one.

use super::{Function, read, write};
use crate::code::Type;
use crate::{Fault, Program};

impl Program {
    /// The same behaviors with their functions in a running library's order, so that its host need not be bound anew.
    #[doc(hidden)]
    pub fn numbered_like(&self, running: &Self) -> Result<Self, Fault> {
        self.bind(&running.signatures().collect::<Vec<_>>())?;
        let number_of = |name| running.functions().position(|other| other == name);
        // One that the running library lacks is left out. Nothing calls it, or binding would have failed.
        let numbers: Vec<u32> =
            self.functions().map(|name| number_of(name).map_or(u32::MAX, |it| it as u32)).collect();
        let mut library = write::library(self.code(), &numbers);
        // One that nothing calls stays as the game has it, so that a later edit is checked against that.
        let placeholder = |old: &crate::code::Function| {
            let same_type = |ty: Type| {
                let name = running.code().type_name(ty);
                let of = match ty {
                    Type::Enum(_) => library
                        .enums
                        .iter()
                        .position(|it| it.name == name)
                        .map(|of| Type::Enum(of as u32)),
                    Type::Handle(_) => library
                        .handles
                        .iter()
                        .position(|it| it == name)
                        .map(|of| Type::Handle(of as u32)),
                    _ => Some(ty),
                };
                of.unwrap_or(Type::Any)
            };
            let parameters = old.parameters.iter();
            Function {
                name: old.name.clone(),
                parameters: parameters.map(|(name, ty)| (name.clone(), same_type(*ty))).collect(),
                returns: old.returns.map(same_type),
                lasting: old.is_lasting,
            }
        };
        let mut functions: Vec<Function> =
            running.code().functions.iter().map(placeholder).collect();
        let own = library.functions.drain(..).zip(numbers).zip(self.code().functions_in_use());
        for ((function, number), _) in own.filter(|(_, is_used)| *is_used) {
            functions[number as usize] = function;
        }
        library.functions = functions;
        read::code(&library).map(Self::new).map_err(Fault::new)
    }
}
