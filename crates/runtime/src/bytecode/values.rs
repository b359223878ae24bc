//! The instructions on values that need nothing but their registers.

use std::array;

use super::{Address, Op, Output};
use crate::code::Code;
use crate::{Fault, List, Value, pure};

/// It gives the target of a jump.
#[inline(never)]
pub(super) fn operate(
    code: &Code,
    op: &Op,
    words: &mut [f64],
    values: &mut [Value],
) -> Result<Option<Address>, Fault> {
    let (value, to) = match *op {
        Op::Box { from, ty, to } => {
            values[to as usize] = Value::from_words(&words[from as usize..], ty);
            return Ok(None);
        }
        Op::CopyValue { from, to } => (values[from as usize].clone(), Output::Value(to)),
        Op::Unbox { from, to } => (values[from as usize].clone(), to),
        Op::JumpIfTruthy { value, when, target } => {
            return Ok((values[value as usize].is_truthy() == when).then_some(target));
        }
        Op::Pure { function, first, count, to } => {
            (pure::call(code, function, padded(&values[first as usize..][..count.into()]))?, to)
        }
        Op::List { first, count, to } => (
            List::new(values[first as usize..][..count as usize].to_vec())?.into(),
            Output::Value(to),
        ),
        Op::Operate { operator, a, b, to } => {
            (code.operate(operator, &values[a as usize], &values[b as usize])?, to)
        }
        Op::Convert { from, ty, to } => {
            (code.convert(values[from as usize].clone(), ty)?, Output::Value(to))
        }
        Op::NextItem { list, position, to, target } => {
            let position = &mut words[position as usize];
            let Some(item) = values[list as usize].items().get(*position as usize) else {
                return Ok(Some(target));
            };
            *position += 1.0;
            (item.clone(), Output::Value(to))
        }
        Op::JumpIfAnyItem { list, target } => {
            return Ok((!values[list as usize].items().is_empty()).then_some(target));
        }
        _ => unreachable!("{op:?} needs more than its registers"),
    };
    to.store(value, words, values);
    Ok(None)
}

impl Output {
    #[inline(always)]
    pub(super) fn store(self, value: Value, words: &mut [f64], values: &mut [Value]) {
        match self {
            Self::Value(register) => values[register as usize] = value,
            Self::Words(word, form) => value.write_words(&mut words[word as usize..], form.ty()),
        }
    }
}

/// So many arguments, with null for those that were not given.
pub(crate) fn padded<const N: usize>(given: &[Value]) -> [&Value; N] {
    array::from_fn(|index| given.get(index).unwrap_or(&Value::Null))
}
