//! Expressions and bindings in a running frame.

use super::Machine;
use crate::code::{Binding, Code, Core, Expr, Formula, Slot, Step};
use crate::evaluate::{Iteration, Scope};
use crate::probe::Signal;
use crate::{Event, Fault, Host, HostCall, Tracer, Value};

impl<'a, H: Host, T: Tracer> Scope<'a> for Machine<'a, H, T> {
    const IS_TRACING: bool = T::SEES_OPERANDS || T::IS_PROBE;

    #[inline]
    fn code(&self) -> &'a Code {
        self.code
    }

    #[inline(always)]
    fn variables(&self, is_global: bool) -> (&[f64], &[Value]) {
        if is_global {
            let globals = self.state.globals(self.code, self.seat);
            (globals.numbers, globals.values)
        } else {
            self.stack.variables(self.frame)
        }
    }

    fn call_core(&mut self, function: Core, arguments: [Value; 5]) -> Result<Value, Fault> {
        self.builtin(function, arguments)
    }

    #[inline(always)]
    fn call_host(&mut self, function: u32, arguments: &'a [Expr]) -> Result<Value, Fault> {
        let call = HostCall { agent: self.agent, function: function as usize, arguments: &[] };
        let answer = if arguments.is_empty() {
            self.host.call(call)
        } else {
            self.call_host_with(call, arguments)
        };
        if T::IS_ON && answer.is_ok() && self.code.functions[call.function].returns.is_none() {
            self.emit(|code| Event::Acted(&code.functions[call.function].name));
        }
        answer
    }

    fn iteration(&mut self) -> Option<&mut Iteration> {
        Some(&mut self.iteration)
    }

    fn is_done(&self) -> bool {
        self.stack.frames[self.frame].done
    }

    fn observe(&mut self, expr: &Expr, value: &Value) {
        if T::IS_PROBE && self.tracer.probes_operands(self.agent) {
            self.signal(Signal::Operand(expr, value));
        }
        if !T::SEES_OPERANDS {
            return;
        }
        let text = self.text.get(expr.span.start as usize..expr.span.end as usize);
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            self.emit(|_| Event::Evaluated(text, value));
        }
    }
}

impl<'a, H: Host, T: Tracer> Machine<'a, H, T> {
    fn call_host_with(&mut self, call: HostCall, arguments: &'a [Expr]) -> Result<Value, Fault> {
        if let [only] = arguments
            && only.ty.is_number()
        {
            let arguments = &[Value::from_number(self.number(only)?, only.ty)];
            return self.host.call(HostCall { arguments, ..call });
        }
        let first = self.scratch.arguments.len();
        for argument in arguments {
            let value = self.value(argument)?;
            self.scratch.arguments.push(value);
        }
        let answer =
            self.host.call(HostCall { arguments: &self.scratch.arguments[first..], ..call });
        self.scratch.arguments.truncate(first);
        answer
    }

    /// The formula's expression, with its text kept for the tracer.
    #[inline(always)]
    pub(super) fn open(&mut self, formula: &'a Formula) -> &'a Expr {
        if T::IS_ON {
            self.text = &formula.text;
        }
        &formula.expr
    }

    /// Evaluates a step's arguments into the scratch buffer.
    #[inline]
    pub(super) fn gather(&mut self, arguments: &'a [Formula]) -> Result<(), Fault> {
        self.scratch.arguments.clear();
        for argument in arguments {
            let expr = self.open(argument);
            let value = self.value(expr)?;
            self.scratch.arguments.push(value);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn bind(&mut self, binding: &'a Binding) -> Result<(), Fault> {
        let expr = self.open(&binding.value);
        if binding.slot.ty.is_number() && !binding.slot.is_global && !T::IS_ON {
            let number = self.number(expr)?;
            self.stack.numbers
                [(self.stack.frames[self.frame].numbers + binding.slot.index) as usize] = number;
            return Ok(());
        }
        let value = self.value(expr)?;
        self.write_named(&binding.name, binding.slot, value);
        Ok(())
    }

    #[inline]
    pub(super) fn write_named(&mut self, name: &str, slot: Slot, value: Value) {
        self.emit(|_| Event::Wrote(name, &value));
        let old = if T::IS_PROBE { self.read(slot) } else { Value::Null };
        self.write(slot, value);
        self.signal(Signal::Bound { owner: self.agent, name, slot, old: &old });
    }

    pub(super) fn write(&mut self, slot: Slot, value: Value) {
        if slot.is_global {
            self.state.write_global(self.code, self.seat, slot, value);
        } else {
            self.stack.write(self.frame, slot, value);
        }
    }

    /// Applies bindings in a way that [`undo_to`](Self::undo_to) can take back.
    #[inline(always)]
    pub(super) fn bind_on_trial(&mut self, bindings: &'a [Step]) -> Result<(), Fault> {
        if bindings.is_empty() { Ok(()) } else { self.bind_each_on_trial(bindings) }
    }

    #[inline(never)]
    fn bind_each_on_trial(&mut self, bindings: &'a [Step]) -> Result<(), Fault> {
        for step in bindings {
            let old = if let Step::Bind(binding) = step {
                Some((binding.slot, self.read(binding.slot)))
            } else {
                None
            };
            self.perform(step)?;
            self.scratch.undo.extend(old);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn undo_to(&mut self, mark: usize) {
        if self.scratch.undo.len() > mark {
            self.undo_each_to(mark);
        }
    }

    #[inline(never)]
    fn undo_each_to(&mut self, mark: usize) {
        while self.scratch.undo.len() > mark {
            let Some((slot, value)) = self.scratch.undo.pop() else { break };
            let node = self.stack.frames[self.frame].node;
            self.emit(|code| {
                let layout =
                    if slot.is_global { &code.globals } else { &code.variant_of(node).variables };
                Event::Restored(layout.name_of(slot), &value)
            });
            self.write(slot, value);
        }
    }
}
