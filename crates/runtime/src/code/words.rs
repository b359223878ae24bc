//! How a value is kept in the bare floats of a variable or a register.

use super::Type;
use crate::{AgentId, Choice, Handle, Value};

impl Value {
    /// The value that the first words of a slice stand for in a variable of this type.
    #[inline]
    pub(crate) fn from_words(words: &[f64], ty: Type) -> Self {
        match ty {
            Type::Vector => Self::Vector([words[0], words[1], words[2]]),
            Type::Handle(_) if words[0] == 0.0 => Self::Null,
            Type::Handle(of) => Self::Handle(Handle { of: Some(of), id: words[1].to_bits() }),
            _ => Self::from_number(words[0], ty),
        }
    }

    /// The reverse of [`from_words`](Self::from_words). A value of another kind gives the type's zero.
    #[inline]
    pub(crate) fn write_words(&self, words: &mut [f64], ty: Type) {
        match (ty, self) {
            (Type::Vector, Self::Vector(parts)) => words[..3].copy_from_slice(parts),
            (Type::Handle(_), Self::Handle(handle)) => {
                (words[0], words[1]) = (1.0, f64::from_bits(handle.id))
            }
            (Type::Vector | Type::Handle(_), _) => words[..ty.width()].fill(0.0),
            _ => words[0] = self.number(),
        }
    }

    /// The value that a number stands for in a variable of this type.
    #[inline]
    pub(crate) fn from_number(number: f64, ty: Type) -> Self {
        match ty {
            Type::Bool => Self::Bool(number != 0.0),
            // Arithmetic on ints may leave their range; it is brought back only when it is stored.
            // Bits are compared so that a negative zero keeps its sign until then, too.
            Type::Int if f64::from(number as i32).to_bits() == number.to_bits() => {
                Self::Int(number as i32)
            }
            Type::Agent if number == 0.0 => Self::Null,
            Type::Agent => Self::Agent(AgentId(number as u32)),
            Type::Enum(of) => Self::Choice(Choice { of: Some(of), index: number as u32 }),
            _ => Self::Float(number),
        }
    }
}
