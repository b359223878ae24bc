//! Operators and conversions. On values of mixed kinds they do what JavaScript does.

use crate::code::{Arithmetic, Code, Comparison, Operator, Type};
use crate::{AgentId, Choice, Fault, Handle, List, Value};

const MOST_TEXT_BYTES: usize = 100_000;

impl Arithmetic {
    #[inline]
    pub(crate) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::BitAnd => (bits(a) & bits(b)).into(),
            Self::BitOr => (bits(a) | bits(b)).into(),
            Self::BitXor => (bits(a) ^ bits(b)).into(),
            Self::ShiftLeft => bits(a).wrapping_shl(bits(b) as u32).into(),
            Self::ShiftRight => bits(a).wrapping_shr(bits(b) as u32).into(),
            Self::ShiftRightUnsigned => (bits(a) as u32).wrapping_shr(bits(b) as u32).into(),
        }
    }
}

/// The low 32 bits of a number's whole part.
fn bits(number: f64) -> i32 {
    (number % 4_294_967_296.0) as i64 as i32
}

impl Comparison {
    #[inline]
    pub(crate) fn apply<T: PartialOrd>(self, a: T, b: T) -> bool {
        // A table and no `match`, because the processor cannot foresee which comparison comes next.
        // From the lowest, its bits say which outcomes pass: unordered, less, equal and greater.
        const PASSING: [u8; 6] = [0b0100, 0b1011, 0b0010, 0b0110, 0b1000, 0b1100];
        let outcome = u8::from(a < b) + 2 * u8::from(a == b) + 3 * u8::from(a > b);
        PASSING[self as usize] >> outcome & 1 == 1
    }
}

impl Value {
    /// Whether `!`, `&&`, `||` and `? :` take it as true.
    pub(crate) fn is_truthy(&self) -> bool {
        match self {
            Self::Text(text) => !text.is_empty(),
            Self::Vector(_) | Self::List(_) | Self::Choice(_) | Self::Handle(_) => true,
            _ => self.number() != 0.0 && !self.number().is_nan(),
        }
    }

    fn is_numeric(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Float(_) | Self::Agent(_))
    }
}

impl Code {
    pub(crate) fn operate(&self, operator: Operator, a: &Value, b: &Value) -> Result<Value, Fault> {
        Ok(match operator {
            Operator::Identical => Value::Bool(self.identical(a, b)),
            Operator::Compare(Comparison::Equal) => Value::Bool(self.equal(a, b)),
            Operator::Compare(Comparison::NotEqual) => Value::Bool(!self.equal(a, b)),
            Operator::Compare(order) => Value::Bool(match (self.as_text(a), self.as_text(b)) {
                (Some(a), Some(b)) => order.apply(a, b),
                _ => order.apply(self.to_number(a), self.to_number(b)),
            }),
            Operator::Arithmetic(arithmetic) => return self.calculate(arithmetic, a, b),
        })
    }

    fn calculate(&self, arithmetic: Arithmetic, a: &Value, b: &Value) -> Result<Value, Fault> {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        Ok(match (arithmetic, a, b) {
            (Add, ..) if self.as_text(a).or(self.as_text(b)).is_some() => self.join(&[a, b])?,
            (Add, Value::List(a), Value::List(b)) => List::new([&**a, &**b].concat())?.into(),
            (Add | Subtract, Value::Vector(a), Value::Vector(b)) => {
                [0, 1, 2].map(|i| arithmetic.apply(a[i], b[i])).into()
            }
            (Multiply | Divide, Value::Vector(vector), scale)
            | (Multiply, scale, Value::Vector(vector)) => {
                vector.map(|part| arithmetic.apply(part, self.to_number(scale))).into()
            }
            _ => {
                let is_float = arithmetic == Divide
                    || matches!(a, Value::Float(_))
                    || matches!(b, Value::Float(_));
                let number = arithmetic.apply(self.to_number(a), self.to_number(b));
                Value::from_number(number, if is_float { Type::Float } else { Type::Int })
            }
        })
    }

    /// Refuses a host's value that converting would change, since that would hide the host's mistake.
    pub(crate) fn require_exact(&self, value: &Value, ty: Type) -> Result<(), Fault> {
        let is_exact = match (ty, value) {
            (Type::Int, Value::Float(number)) => f64::from(*number as i32) == *number,
            (Type::Bool, Value::Bool(_) | Value::Null) => true,
            (Type::Bool, _) => self.as_text(value).is_some_and(|text| {
                ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word))
            }),
            _ => true,
        };
        if is_exact { Ok(()) } else { Err(self.mismatch(value, ty)) }
    }

    pub(crate) fn join(&self, parts: &[&Value]) -> Result<Value, Fault> {
        let text: String = parts.iter().map(|part| self.print(part)).collect();
        if text.len() > MOST_TEXT_BYTES {
            return Err(Fault::new(format!("a text may be at most {MOST_TEXT_BYTES} bytes long")));
        }
        Ok(text.into())
    }

    pub(crate) fn identical(&self, a: &Value, b: &Value) -> bool {
        match (a, b, self.as_text(a), self.as_text(b)) {
            (.., Some(a), Some(b)) => a == b,
            (Value::List(a), Value::List(b), ..) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| self.identical(a, b))
            }
            _ if a.is_numeric() && b.is_numeric() => a.number() == b.number(),
            _ => a == b,
        }
    }

    fn equal(&self, a: &Value, b: &Value) -> bool {
        let counts = |value: &Value| value.is_numeric() || matches!(value, Value::Bool(_));
        if (counts(a) || counts(b)) && *a != Value::Null && *b != Value::Null {
            return self.to_number(a) == self.to_number(b);
        }
        self.identical(a, b)
    }

    /// Enum values and descriptors count as their names.
    pub(crate) fn as_text<'a>(&'a self, value: &'a Value) -> Option<&'a str> {
        match value {
            Value::Text(text) => Some(text),
            Value::Choice(choice) => self
                .enums
                .get(choice.of? as usize)?
                .values
                .get(choice.index as usize)
                .map(String::as_str),
            _ => None,
        }
    }

    pub(crate) fn to_number(&self, value: &Value) -> f64 {
        match (value, self.as_text(value).map(str::trim)) {
            (_, Some(text)) => read_number(text).unwrap_or(f64::NAN),
            (Value::Vector(_) | Value::List(_) | Value::Handle(_), _) => f64::NAN,
            _ => value.number(),
        }
    }

    /// The value as a variable or parameter of this type holds it.
    pub fn convert(&self, value: Value, ty: Type) -> Result<Value, Fault> {
        Ok(match (ty, value) {
            (Type::Any, value)
            | (Type::Bool, value @ Value::Bool(_))
            | (Type::Text, value @ Value::Text(_))
            | (Type::Vector, value @ Value::Vector(_))
            | (Type::List, value @ Value::List(_)) => value,
            (Type::Bool, value) => {
                self.as_text(&value).is_some_and(|text| text.eq_ignore_ascii_case("true")).into()
            }
            (Type::Text, value) => self.join(&[&value])?,
            (_, Value::Null) => ty.zero(),
            (Type::Int, value) if value.is_numeric() => Value::Int(value.number() as i32),
            (Type::Float, value) if value.is_numeric() => Value::Float(value.number()),
            (Type::Agent, value) if value.is_numeric() => {
                Some(AgentId(value.number() as u32)).filter(|agent| agent.0 != 0).into()
            }
            (Type::Handle(of), Value::Handle(handle)) if handle.of.unwrap_or(of) == of => {
                Value::Handle(Handle { of: Some(of), ..handle })
            }
            (Type::Enum(of), value) => {
                let names = &self.enums[of as usize].values;
                let index = match &value {
                    Value::Choice(choice) if choice.of.unwrap_or(of) == of => {
                        Some(choice.index as usize)
                    }
                    Value::Text(text) => names.iter().position(|name| **name == **text),
                    _ => None,
                };
                let index = index
                    .filter(|index| *index < names.len())
                    .ok_or_else(|| self.mismatch(&value, ty))?;
                Value::Choice(Choice { of: Some(of), index: index as u32 })
            }
            (_, value) => return Err(self.mismatch(&value, ty)),
        })
    }

    pub(crate) fn mismatch(&self, value: &Value, ty: Type) -> Fault {
        let shown: String = self.print(value).chars().take(40).collect();
        Fault::new(format!("`{shown}` is not a value of type {}", self.type_name(ty)))
    }
}

fn read_number(text: &str) -> Option<f64> {
    match text.as_bytes() {
        [] => Some(0.0),
        [b'0', b'x' | b'X', digits @ ..] if digits.iter().all(u8::is_ascii_hexdigit) => {
            u64::from_str_radix(&text[2..], 16).ok().map(|number| number as f64)
        }
        // Rust would also read `inf` and `nan`.
        _ if text.ends_with(char::is_alphabetic) && !text.ends_with("Infinity") => None,
        _ => text.parse().ok(),
    }
}
