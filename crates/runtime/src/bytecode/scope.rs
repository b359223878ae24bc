//! What an expression can see and do, and the instructions that need that.

use std::array;

use super::calls::checked_answer;
use super::interpret::{Executor, Files, interpret, row};
use super::lower::{NO_LISTS, routine};
use super::{Address, Form, Op, Output, Registers, Routine};
use crate::code::{Code, Core, Expr, Slot, Watch};
use crate::host::NoHost;
use crate::{AgentId, Fault, List, Value};

/// The budget of items for one agent's tick, or for one expression outside a run.
const MOST_ITEMS: u32 = 1_000_000;

/// What an expression can see and do.
pub(crate) trait Scope<'a>: Sized {
    fn code(&self) -> &'a Code;
    fn variables(&self, is_global: bool) -> (&[f64], &[Value]);
    fn call_core(&mut self, function: Core, arguments: &[Value]) -> Result<Value, Fault>;
    fn call_host(&mut self, function: u32, arguments: &[Value]) -> Result<Value, Fault>;

    /// For `Of` and `Count` it gives the agent and the agents that are meant.
    fn call_watch(&mut self, function: Watch, _name: &str) -> Result<Value, Fault> {
        Err(Fault::new(format!("`{function:?}` can only be used in a test")))
    }

    fn swap_agent(&mut self, _agent: &mut Value) {}

    /// How many items of lists have been gone through. A scope that does not count cannot go through any.
    fn items_spent(&mut self) -> Option<&mut u32> {
        None
    }

    /// The agent's descriptor in a category, with its rules applied.
    fn descriptor(&self, category: u32) -> Result<u32, Fault>;

    #[inline]
    fn read(&self, slot: Slot) -> Value {
        let (numbers, values) = self.variables(slot.is_global);
        slot.read(numbers, values)
    }

    fn spend_item(&mut self) -> Result<(), Fault> {
        match self.items_spent() {
            None => Err(Fault::new(NO_LISTS)),
            Some(&mut MOST_ITEMS) => Err(Fault::fatal(format!(
                "this went through more than {MOST_ITEMS} items of lists in one tick"
            ))),
            Some(spent) => {
                *spent += 1;
                Ok(())
            }
        }
    }

    /// Evaluates an expression that is no part of a chart.
    fn value(&mut self, expr: &Expr) -> Result<Value, Fault> {
        if let Some(constant) = expr.as_constant() {
            return Ok(constant);
        }
        let routine =
            expr.lowered.0.get_or_init(|| Box::new(routine(expr))).downcast_ref::<Routine>();
        routine.expect("nothing else is kept there").run(self)
    }
}

impl Routine {
    /// Most routines have few registers, and so run without allocating.
    fn run<'a>(&self, scope: &mut impl Scope<'a>) -> Result<Value, Fault> {
        const FEW_WORDS: usize = 48;
        const FEW_VALUES: usize = 6;
        let Registers { words, values, .. } = &self.registers;
        if words.len() > FEW_WORDS || values.len() > FEW_VALUES {
            return self.run_in(scope, &mut words.clone(), &mut values.clone());
        }
        let mut few_words = [0.0; FEW_WORDS];
        few_words[..words.len()].copy_from_slice(words);
        let mut few_values: [Value; FEW_VALUES] =
            array::from_fn(|index| values.get(index).cloned().unwrap_or_default());
        self.run_in(scope, &mut few_words, &mut few_values)
    }

    #[inline(never)]
    fn run_in<'a>(
        &self,
        scope: &mut impl Scope<'a>,
        words: &mut [f64],
        values: &mut [Value],
    ) -> Result<Value, Fault> {
        let files = (words, &mut *values, &mut Vec::new());
        interpret(&mut Outside(scope, NoHost), &self.code, files, 0).map_err(|(fault, _)| fault)?;
        Ok(std::mem::take(&mut values[self.result as usize]))
    }
}

/// A scope, as what an expression outside a chart runs on.
struct Outside<'s, S>(&'s mut S, NoHost);

impl<'a, S: Scope<'a>> Executor<'a> for Outside<'_, S> {
    type Host = NoHost;

    fn program(&self) -> &'a Code {
        self.0.code()
    }

    fn host(&mut self) -> (&mut NoHost, AgentId) {
        (&mut self.1, AgentId(0))
    }

    #[inline]
    fn load<const N: usize>(&self, is_global: bool, index: u32) -> [f64; N] {
        row(self.0.variables(is_global).0, index as usize)
    }

    fn carry_out(&mut self, op: &Op, _: Address, files: Files) -> Result<Option<Address>, Fault> {
        execute(self.0, op, files)
    }
}

/// Carries out an instruction that the interpreter has handed over. It gives the target of a jump.
#[inline]
pub(crate) fn execute<'a>(
    scope: &mut impl Scope<'a>,
    op: &Op,
    (words, values, kept): Files,
) -> Result<Option<Address>, Fault> {
    let code = scope.code();
    let (boxed, number) = (Output::Value, |word| Output::Words(word, Form::Number));
    let (value, to) = match *op {
        Op::LoadValue { is_global, index, to } => {
            (scope.variables(is_global).1[index as usize].clone(), boxed(to))
        }
        Op::HostWithValues { function, first, count, to } => {
            let given = scope.call_host(function, &values[first as usize..][..count.into()])?;
            (checked_answer(code, function, given)?, to)
        }
        Op::Core { function, first, count, to } => {
            (scope.call_core(function, &values[first as usize..][..count.into()])?, to)
        }
        Op::Descriptor { category, to } => {
            (f64::from(scope.descriptor(category)?).into(), number(to))
        }
        Op::IsUnder { category, ancestor, to } => {
            let descriptor = scope.descriptor(category)?;
            (code.categories[category as usize].is_under(descriptor, ancestor).into(), number(to))
        }
        Op::Watch { function, name, to } => (
            scope.call_watch(function, values[name as usize].as_text().unwrap_or_default())?,
            boxed(to),
        ),
        Op::SwapAgent { agent } => {
            scope.swap_agent(&mut values[agent as usize]);
            return Ok(None);
        }
        Op::Fail { message } => return Err(Fault::new(&*values[message as usize].text())),
        Op::FailAsEmpty { name } => {
            return Err(Fault::new(format!("`{}` is empty", values[name as usize].text())));
        }
        Op::SpendItem => return scope.spend_item().map(|()| None),
        Op::DrawPosition { list, to } => {
            let last = values[list as usize].items().len() as i32 - 1;
            (scope.call_core(Core::RandomInt, &[0.into(), last.into()])?, number(to))
        }
        Op::CountKept { to } => ((kept.len() as f64).into(), number(to)),
        Op::Keep { item } => {
            kept.push(values[item as usize].clone());
            return Ok(None);
        }
        Op::CollectKept { since, to } => {
            (List::new(kept.split_off(words[since as usize] as usize))?.into(), boxed(to))
        }
        Op::Abandon { target } => {
            kept.clear();
            return Ok(Some(target));
        }
        _ => unreachable!("{op:?} is carried out by the caller"),
    };
    to.store(value, words, values);
    Ok(None)
}
