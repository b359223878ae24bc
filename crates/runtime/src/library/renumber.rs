//! Fits an edited library to the host of a running one.

use super::{Function, read, write};
use crate::code::Type;
use crate::{Fault, Program};

impl Program {
    /// The same behaviors with their functions in a running library's order, so that its host need not be bound anew.
    #[doc(hidden)]
    pub fn numbered_like(&self, running: &Self) -> Result<Self, Fault> {
        let own: Vec<&str> = self.functions().collect();
        let mut names: Vec<&str> = running.functions().collect();
        names.extend(own.iter().filter(|name| !running.functions().any(|other| other == **name)));
        let number_of = |name: &&str| names.iter().position(|other| other == name);
        let numbers: Vec<u32> = own.iter().filter_map(number_of).map(|it| it as u32).collect();
        let mut library = write::library(self.code(), &numbers);
        // One that is gone keeps its place, and nothing calls it.
        let placeholder = |(name, old): (&&str, Option<&crate::code::Function>)| {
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
            let parameters = old.iter().flat_map(|old| &old.parameters);
            Function {
                name: (*name).to_owned(),
                parameters: parameters.map(|(name, ty)| (name.clone(), same_type(*ty))).collect(),
                returns: old.and_then(|old| old.returns).map(same_type),
                lasting: old.is_some_and(|old| old.is_lasting),
            }
        };
        let old = (0..).map(|index| running.code().functions.get(index));
        let mut functions: Vec<Function> = names.iter().zip(old).map(placeholder).collect();
        for (function, number) in library.functions.drain(..).zip(numbers) {
            functions[number as usize] = function;
        }
        library.functions = functions;
        read::code(&library).map(Self::new).map_err(Fault::new)
    }
}
