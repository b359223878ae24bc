//! Runs the interpreter for the running stack, and carries out the instructions that it hands over.

use super::Machine;
use crate::bytecode::{
    Address, END, Exit, Interpreter, Op, Place, Registers, Scope, execute, padded,
};
use crate::code::{Code, Core};
use crate::globals::Globals;
use crate::probe::Signal;
use crate::{Event, Fault, Host, HostCall, Tracer, Value};

impl<'a, H: Host, T: Tracer> Machine<'a, H, T> {
    /// Runs from the cursor until the code ends, or first deals with an exit. An error comes with its address.
    #[inline(never)]
    pub(super) fn interpret(&mut self, mut begun: Option<Exit>) -> Result<(), (Fault, Address)> {
        let registers = self.registers.take().expect("no instruction runs other instructions");
        let (code, lowered) = (self.code, self.lowered);
        let outcome = loop {
            let exit = begun.take().unwrap_or_else(|| {
                // After a `Retry()` or the like, no other frame is searched.
                let count = if self.recovery.is_some() {
                    self.cursor.frame + 1
                } else {
                    self.stack.frames.len()
                };
                let mut interpreter = Interpreter {
                    program: code,
                    code: &lowered.code,
                    nodes: &lowered.nodes,
                    words: &mut registers.words,
                    values: &mut registers.values,
                    agent: self.agent,
                    has_news: self.state.agents[self.seat].has_news()
                        || self.stack.has_seen_a_message(),
                    globals: &mut self.state.numbers[self.seat * code.globals.numbers.len()..],
                    locals: &mut self.stack.numbers,
                    frames: &self.stack.frames[..count],
                    tells_of_actions: T::IS_ON,
                    cursor: self.cursor.copied(),
                };
                let exit = interpreter.run::<true>(self.host);
                self.cursor = interpreter.cursor.copied();
                exit
            });
            let at = self.cursor.next.wrapping_sub(1);
            let jump = match exit {
                Exit::Ended => break Ok(()),
                Exit::Instruction | Exit::Acted => {
                    self.carry_out(&lowered.code[at as usize].op, registers)
                }
                Exit::OutOfTests => Err(self.endless_search(at)),
                Exit::Failed(fault) => Err(fault),
            };
            match jump {
                Ok(Some(END)) => break Ok(()),
                Ok(target) => self.cursor.next = target.unwrap_or(self.cursor.next),
                Err(fault) => {
                    registers.kept.clear();
                    break Err((fault, at));
                }
            }
        };
        self.registers = Some(registers);
        outcome
    }

    /// It gives the target of a jump.
    #[inline(always)]
    fn carry_out(&mut self, op: &Op, registers: &mut Registers) -> Result<Option<Address>, Fault> {
        let (node, Registers { words, values, kept }) =
            (self.stack.frames[self.cursor.frame].node, registers);
        self.looks.iter_mut().for_each(|looks| looks.turn_to(self.cursor.frame));
        match *op {
            Op::Host { function, .. } => {
                self.emit(|code| Event::Acted(&code.functions[function as usize].name))
            }
            Op::CoreNumber { function, arguments, to } => {
                words[to as usize] =
                    self.builtin_number(function, arguments.map(|it| words[it as usize]))?;
            }
            Op::Enter { connector, target } => {
                self.enter(connector);
                return Ok(Some(target));
            }
            Op::Take { entering, connector, node, .. } => {
                entering.into_iter().for_each(|connector| self.enter(connector));
                self.take_path(connector, node);
                return Ok(Some(END));
            }
            Op::Reject { connector, may_try_again } => {
                return Ok(self.reject(connector, may_try_again));
            }
            Op::Bind { variable, from, is_on_trial } => {
                let (name, slot) = &self.lowered.variables[variable as usize];
                if is_on_trial {
                    let old = self.read(*slot);
                    self.scratch.undo.push((*slot, old));
                }
                self.write_named(name, *slot, values[from as usize].clone());
            }
            Op::Observe { part, value }
                if T::SEES_OPERANDS || self.tracer.probes_operands(self.agent) =>
            {
                let value = match value {
                    Place::Value(value) => values[value as usize].clone(),
                    Place::Words(word, ty) => Value::from_words(&words[word as usize..], ty),
                };
                self.observe(part, &value);
            }
            Op::Observe { .. } => {}
            Op::Trying { connector } => self.signal(Signal::Trying(connector)),
            Op::Testing { condition } => self.signal(Signal::Testing(condition)),
            Op::Tested { condition, holds } => self.emit(|code| {
                Event::Tested(
                    code.site_beside(node, &code.conditions[condition as usize].id),
                    holds,
                )
            }),
            Op::JumpUnlessOutcome { connector, target } => {
                let awaited = self.code.connectors[connector as usize].on.as_deref();
                return Ok((self.stack.outcome(self.cursor.frame) != awaited).then_some(target));
            }
            Op::JumpIfWaiting { target } => return Ok(self.is_waiting().then_some(target)),
            Op::BackUp => return Ok(Some(self.back_up())),
            Op::Weigh { connector, weight } => self.weigh(connector, words[weight as usize]),
            Op::Rank => self.rank(),
            Op::TryRanked => return Ok(self.next_ranked()),
            _ => return execute(self, op, (words, values, kept)),
        }
        Ok(None)
    }

    fn observe(&mut self, part: u32, value: &Value) {
        let (expr, text) = self.lowered.part(self.code, part);
        if self.tracer.probes_operands(self.agent) {
            self.signal(Signal::Operand(expr, value));
        }
        let text = text.get(expr.span.start as usize..expr.span.end as usize);
        if let Some(text) = text.filter(|text| T::SEES_OPERANDS && !text.is_empty()) {
            self.emit(|_| Event::Evaluated(text, value));
        }
    }
}

impl<'a, H: Host, T: Tracer> Scope<'a> for Machine<'a, H, T> {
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
            self.stack.variables(self.cursor.frame)
        }
    }

    fn call_core(&mut self, function: Core, arguments: &[Value]) -> Result<Value, Fault> {
        self.builtin(function, padded(arguments))
    }

    fn call_host(&mut self, function: u32, arguments: &[Value]) -> Result<Value, Fault> {
        self.host.call(HostCall::new(self.agent, function as usize, arguments))
    }

    fn descriptor(&self, category: u32) -> Result<u32, Fault> {
        Globals::of(self).descriptor_by_rules(category)
    }

    fn items_spent(&mut self) -> Option<&mut u32> {
        Some(&mut self.items_spent)
    }
}
