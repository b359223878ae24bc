//! Evaluates expressions. Bools, numbers, agents and enums stay bare floats throughout.

mod lists;

use std::array;
use std::collections::BTreeSet;

use crate::code::{Code, Core, Expr, Op, Slot, Type, Variant, Watch};
use crate::{Fault, List, Value, pure};
pub use lists::Iteration;

/// What an expression can see and do.
pub(crate) trait Scope<'a>: Sized {
    const IS_TRACING: bool = false;

    fn code(&self) -> &'a Code;
    fn variables(&self, is_global: bool) -> (&[f64], &[Value]);
    fn call_core(&mut self, function: Core, arguments: [Value; 5]) -> Result<Value, Fault>;
    fn call_host(&mut self, function: u32, arguments: &'a [Expr]) -> Result<Value, Fault>;
    fn call_watch(&mut self, function: Watch, _arguments: &'a [Expr]) -> Result<Value, Fault> {
        Err(Fault::new(format!("`{function:?}` can only be used in a test")))
    }

    /// `IsDone()`, which is tested too often to go through [`call_core`](Self::call_core).
    fn is_done(&self) -> bool {
        false
    }

    /// A scope without one cannot go through lists.
    fn iteration(&mut self) -> Option<&mut Iteration> {
        None
    }

    fn observe(&mut self, _expr: &Expr, _value: &Value) {}

    #[inline]
    fn read(&self, slot: Slot) -> Value {
        let (numbers, values) = self.variables(slot.is_global);
        slot.read(numbers, values)
    }

    #[inline]
    fn globals(&self) -> Globals<'a, '_> {
        let (numbers, values) = self.variables(true);
        Globals { code: self.code(), numbers, values }
    }

    /// Evaluates an expression whose type is kept as a number. Leaves are inlined, to save a call.
    #[inline(always)]
    fn number(&mut self, expr: &'a Expr) -> Result<f64, Fault> {
        let number = match expr.op {
            Op::Number(number) => return Ok(number),
            Op::Variable(slot) => self.variables(slot.is_global).0[slot.index as usize],
            Op::Host(function, ref arguments) => host_number(self, function, arguments, expr.ty)?,
            _ => number_operation(self, expr)?,
        };
        if Self::IS_TRACING {
            self.observe(expr, &Value::from_number(number, expr.ty));
        }
        Ok(number)
    }

    /// Evaluates a condition. The commonest ones are inlined, since most of a tick is spent on them.
    #[inline(always)]
    fn holds(&mut self, test: &'a Expr) -> Result<bool, Fault> {
        match &test.op {
            Op::Compare(comparison, pair) if !Self::IS_TRACING => {
                Ok(comparison.apply(self.number(&pair[0])?, self.number(&pair[1])?))
            }
            _ => Ok(self.number(test)? != 0.0),
        }
    }

    #[inline]
    fn value(&mut self, expr: &'a Expr) -> Result<Value, Fault> {
        if expr.ty.is_number() {
            return Ok(Value::from_number(self.number(expr)?, expr.ty));
        }
        let value = match expr.op {
            Op::Variable(slot) => self.variables(slot.is_global).1[slot.index as usize].clone(),
            Op::Constant(ref value) => return Ok(value.clone()),
            _ => value_operation(self, expr)?,
        };
        if Self::IS_TRACING {
            self.observe(expr, &value);
        }
        Ok(value)
    }
}

#[inline(always)]
fn host_number<'a>(
    scope: &mut impl Scope<'a>,
    function: u32,
    arguments: &'a [Expr],
    ty: Type,
) -> Result<f64, Fault> {
    match (ty, scope.call_host(function, arguments)) {
        (Type::Int | Type::Float, Ok(Value::Int(int))) => Ok(int.into()),
        (Type::Float, Ok(Value::Float(float))) => Ok(float),
        (Type::Bool, Ok(Value::Bool(flag))) => Ok(as_number(flag)),
        (_, answer) => converted_number(scope.code(), function, answer),
    }
}

#[inline(never)]
pub(crate) fn converted_number(
    code: &Code,
    function: u32,
    answer: Result<Value, Fault>,
) -> Result<f64, Fault> {
    Ok(host_answer(code, function, answer?)?.number())
}

fn host_answer(code: &Code, function: u32, answer: Value) -> Result<Value, Fault> {
    let function = &code.functions[function as usize];
    let Some(ty) = function.returns else { return Ok(Value::Null) };
    let converted = match answer {
        Value::Bool(_) => code.convert(answer, ty),
        // A conversion would take it as false, and hide the host's mistake.
        _ if ty == Type::Bool => Err(code.mismatch(&answer, ty)),
        _ => code.convert(answer, ty),
    };
    converted.map_err(|fault| {
        Fault::new(format!("the host's answer to `{}` is wrong: {fault}", function.name))
    })
}

fn as_number(flag: bool) -> f64 {
    u8::from(flag).into()
}

fn number_operation<'a>(scope: &mut impl Scope<'a>, expr: &'a Expr) -> Result<f64, Fault> {
    Ok(match &expr.op {
        Op::Compare(comparison, pair) => {
            as_number(comparison.apply(scope.number(&pair[0])?, scope.number(&pair[1])?))
        }
        Op::Arithmetic(arithmetic, pair) => {
            arithmetic.apply(scope.number(&pair[0])?, scope.number(&pair[1])?)
        }
        Op::Core(Core::IsDone, _) => as_number(scope.is_done()),
        Op::Not(inner) => as_number(scope.number(inner)? == 0.0),
        Op::And(pair) => {
            as_number(scope.number(&pair[0])? != 0.0 && scope.number(&pair[1])? != 0.0)
        }
        Op::Or(pair) => as_number(scope.number(&pair[0])? != 0.0 || scope.number(&pair[1])? != 0.0),
        Op::Convert(inner) if expr.ty == Type::Int && inner.ty.is_number() => {
            f64::from(scope.number(inner)? as i32)
        }
        Op::Convert(inner) if expr.ty == Type::Float && inner.ty == Type::Int => {
            scope.number(inner)?
        }
        Op::Choice(parts)
            if parts[0].ty == Type::Bool && parts[1].ty.is_number() && parts[2].ty.is_number() =>
        {
            let taken = if scope.holds(&parts[0])? { &parts[1] } else { &parts[2] };
            scope.number(taken)?
        }
        _ => value_operation(scope, expr)?.number(),
    })
}

#[inline(never)]
fn value_operation<'a>(scope: &mut impl Scope<'a>, expr: &'a Expr) -> Result<Value, Fault> {
    let code = scope.code();
    match &expr.op {
        Op::Number(_) | Op::Arithmetic(..) | Op::Compare(..) | Op::Not(_) => scope.value(expr),
        Op::Constant(value) => Ok(value.clone()),
        Op::Variable(slot) => Ok(scope.read(*slot)),
        Op::Descriptor(category) => {
            Ok(Value::from_number(scope.globals().descriptor(*category)?.into(), expr.ty))
        }
        Op::IsUnder(category, ancestor) => {
            scope.globals().is_under(*category, *ancestor).map(Value::Bool)
        }
        Op::Dynamic(operator, pair) => {
            with_operands(scope, &pair[..], |[a, b]| code.operate(*operator, a, b))
        }
        Op::And(pair) | Op::Or(pair) => {
            let first = scope.value(&pair[0])?;
            if first.is_truthy() == matches!(expr.op, Op::Or(_)) {
                Ok(first)
            } else {
                scope.value(&pair[1])
            }
        }
        Op::Choice(parts) => {
            let taken = if scope.value(&parts[0])?.is_truthy() { &parts[1] } else { &parts[2] };
            scope.value(taken)
        }
        Op::Sequence(items) => items.iter().try_fold(Value::Null, |_, item| scope.value(item)),
        Op::List(items) => {
            List::new(items.iter().map(|item| scope.value(item)).collect::<Result<_, _>>()?)
                .map(Value::List)
        }
        Op::Convert(inner) => code.convert(scope.value(inner)?, expr.ty),
        Op::Pure(function, arguments) => {
            with_operands(scope, arguments, |values| pure::call(code, *function, values))
        }
        Op::Core(function, arguments) => {
            values(scope, arguments).and_then(|values| scope.call_core(*function, values))
        }
        Op::Host(function, arguments) => {
            host_answer(code, *function, scope.call_host(*function, arguments)?)
        }
        Op::Over(function, operands) => lists::call(scope, *function, operands),
        Op::Item => Ok(lists::iteration(scope)?.item.clone()),
        Op::Watch(function, arguments) => scope.call_watch(*function, arguments),
        Op::Broken(message) => Err(Fault::new(message)),
    }
}

/// Lends constants and variables where they are, as copying a text or a list costs more than comparing it.
#[inline(always)]
fn with_operands<'a, S: Scope<'a>, const N: usize>(
    scope: &mut S,
    arguments: &'a [Expr],
    act: impl FnOnce([&Value; N]) -> Result<Value, Fault>,
) -> Result<Value, Fault> {
    let is_leaf = |it: &Expr| matches!(it.op, Op::Constant(_) | Op::Number(_) | Op::Variable(_));
    // A later argument could change a variable.
    let lends_variables = !S::IS_TRACING && arguments.iter().skip(1).all(is_leaf);
    let is_lent = |it: &Expr| {
        !it.ty.is_number()
            && (matches!(it.op, Op::Constant(_))
                || (lends_variables && matches!(it.op, Op::Variable(_))))
    };
    let mut computed = [const { Value::Null }; N];
    for (value, argument) in computed.iter_mut().zip(arguments).filter(|it| !is_lent(it.1)) {
        *value = scope.value(argument)?;
    }
    act(array::from_fn(|index| {
        match arguments.get(index).filter(|it| is_lent(it)).map(|it| &it.op) {
            Some(Op::Constant(value)) => value,
            Some(Op::Variable(slot)) => &scope.variables(slot.is_global).1[slot.index as usize],
            _ => &computed[index],
        }
    }))
}

fn values<'a, const N: usize>(
    scope: &mut impl Scope<'a>,
    arguments: &'a [Expr],
) -> Result<[Value; N], Fault> {
    let mut values = array::from_fn(|_| Value::Null);
    for (value, argument) in values.iter_mut().zip(arguments) {
        *value = scope.value(argument)?;
    }
    Ok(values)
}

/// One agent's globals, which is all that a descriptor's rule may look at.
pub(crate) struct Globals<'a, 'g> {
    pub code: &'a Code,
    pub numbers: &'g [f64],
    pub values: &'g [Value],
}

impl Globals<'_, '_> {
    /// The agent's descriptor: the deepest that its rules lead to, or else the one that was bound.
    pub fn descriptor(&mut self, category: u32) -> Result<u32, Fault> {
        let category = &self.code.categories[category as usize];
        let (mut found, mut refused) = (0, None);
        for (descriptor, rule) in &category.rules {
            let is_shut_out =
                refused.is_some_and(|refused| category.is_under(*descriptor, refused));
            if is_shut_out || !category.is_under(*descriptor, found) {
                continue;
            }
            if self.number(rule)? != 0.0 {
                found = *descriptor;
            } else {
                refused = Some(*descriptor);
            }
        }
        let bound = self.numbers[category.slot.index as usize] as u32;
        // Only a library that was written by hand can bind one that does not exist.
        let is_known = (bound as usize) < category.parents.len();
        Ok(if is_known && category.is_under(bound, found) { bound } else { found })
    }

    fn is_under(&mut self, category: u32, ancestor: u32) -> Result<bool, Fault> {
        Ok(self.code.categories[category as usize].is_under(self.descriptor(category)?, ancestor))
    }

    /// The node at which a call of this behavior starts, in the variant that fits the agent.
    #[inline]
    pub fn choose(&mut self, behavior: u32) -> Result<u32, Fault> {
        let first = self.code.behaviors[behavior as usize].variants.first();
        match first.map(|it| &self.code.variants[*it as usize]) {
            Some(Variant { when, initial: Some(node), .. }) if when.is_empty() => Ok(*node),
            _ => self.choose_by_descriptors(behavior),
        }
    }

    fn choose_by_descriptors(&mut self, behavior: u32) -> Result<u32, Fault> {
        let code = self.code;
        let behavior = &code.behaviors[behavior as usize];
        'variants: for variant in
            behavior.variants.iter().map(|index| &code.variants[*index as usize])
        {
            for (category, descriptor) in &variant.when {
                if !self.is_under(*category, *descriptor)? {
                    continue 'variants;
                }
            }
            return variant
                .initial
                .ok_or_else(|| Fault::new(format!("`{}` has no initial node", behavior.name)));
        }
        let mut message = format!("`{}` has no variant for this agent", behavior.name);
        let wanted =
            behavior.variants.iter().flat_map(|index| &code.variants[*index as usize].when);
        for category in wanted.map(|(category, _)| *category).collect::<BTreeSet<_>>() {
            let descriptor = match self.descriptor(category)? {
                0 => "not set",
                index => code.descriptor_name((category, index)),
            };
            message += &format!(", whose {} is {descriptor}", code.enums[category as usize].name);
        }
        Err(Fault::new(message))
    }
}

impl<'a> Scope<'a> for Globals<'a, '_> {
    fn code(&self) -> &'a Code {
        self.code
    }

    fn variables(&self, _: bool) -> (&[f64], &[Value]) {
        (self.numbers, self.values)
    }

    fn call_core(&mut self, function: Core, _: [Value; 5]) -> Result<Value, Fault> {
        Err(Fault::new(format!("`{function:?}` can only be used in a running behavior")))
    }

    fn call_host(&mut self, function: u32, _: &'a [Expr]) -> Result<Value, Fault> {
        Err(Fault::new(format!(
            "`{}` can only be used in a running behavior",
            self.code.functions[function as usize].name
        )))
    }
}

/// Evaluates, ahead of any run, an expression that reads no local. Globals have their first values.
pub fn fold(code: &Code, expr: &Expr) -> Result<Value, Fault> {
    Globals { code, numbers: &code.globals.numbers, values: &code.globals.values }.value(expr)
}
