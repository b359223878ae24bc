//! The built-in functions that go through a list.
//!
//! Internal to Sandtable.

use std::{array, mem};

use super::Scope;
use crate::code::{Core, Expr, Over};
use crate::{Fault, List, Value};

/// The budget of items for one agent's tick, or for one expression outside a run.
const MOST_ITEMS: u32 = 1_000_000;

/// Where the evaluation is among the items of lists.
#[derive(Clone, Debug, Default)]
pub struct Iteration {
    /// What `it` stands for.
    pub(crate) item: Value,
    pub(crate) items_spent: u32,
    /// Whether the error under way is that of an empty list, which only makes a condition false.
    pub(crate) has_met_an_empty_list: bool,
}

impl Iteration {
    pub(crate) fn spend_item(&mut self) -> Result<(), Fault> {
        if self.items_spent == MOST_ITEMS {
            return Err(Fault::fatal(format!(
                "this went through more than {MOST_ITEMS} items of lists in one tick"
            )));
        }
        self.items_spent += 1;
        Ok(())
    }
}

pub(crate) fn iteration<'s, 'a>(scope: &'s mut impl Scope<'a>) -> Result<&'s mut Iteration, Fault> {
    scope
        .iteration()
        .ok_or_else(|| Fault::new("a list can only be gone through in a running behavior"))
}

/// The first operand is the list. For `Best` and `OneOf`, the last is its text.
pub(crate) fn call<'a>(
    scope: &mut impl Scope<'a>,
    function: Over,
    operands: &'a [Expr],
) -> Result<Value, Fault> {
    let (list, formula) = (scope.value(&operands[0])?, &operands[1]);
    let items = list.items();
    if items.is_empty() && function.needs_an_item() {
        let name = scope.value(&operands[operands.len() - 1])?.text();
        iteration(scope)?.has_met_an_empty_list = true;
        return Err(Fault::new(format!("`{name}` is empty")));
    }
    match function {
        Over::Where => {
            let mut kept = Vec::new();
            for item in items {
                if value_for(scope, item, formula)?.is_truthy() {
                    kept.push(item.clone());
                }
            }
            List::new(kept).map(Value::List)
        }
        Over::Some | Over::All => {
            let deciding = function == Over::Some;
            for item in items {
                if value_for(scope, item, formula)?.is_truthy() == deciding {
                    return Ok(deciding.into());
                }
            }
            Ok((!deciding).into())
        }
        Over::Sum => {
            let mut sum = 0.0;
            for item in items {
                sum += value_for(scope, item, formula)?.number();
            }
            Ok(Value::Float(sum))
        }
        Over::Best => {
            let (mut best, mut highest) = (&items[0], f64::NAN);
            for item in items {
                let score = value_for(scope, item, formula)?.number();
                if score > highest || (highest.is_nan() && !score.is_nan()) {
                    (best, highest) = (item, score);
                }
            }
            Ok(best.clone())
        }
        Over::OneOf => {
            let mut bounds: [Value; 5] = array::from_fn(|_| Value::Null);
            (bounds[0], bounds[1]) = (Value::Int(0), Value::Int(items.len() as i32 - 1));
            Ok(items[scope.call_core(Core::RandomInt, bounds)?.number() as usize].clone())
        }
    }
}

/// A formula's value with `it` standing for an item.
fn value_for<'a>(
    scope: &mut impl Scope<'a>,
    item: &Value,
    formula: &'a Expr,
) -> Result<Value, Fault> {
    let under_way = iteration(scope)?;
    under_way.spend_item()?;
    let outer = mem::replace(&mut under_way.item, item.clone());
    let value = scope.value(formula);
    iteration(scope)?.item = outer;
    value
}
