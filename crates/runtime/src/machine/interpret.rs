//! Runs lowered code for the running stack, and carries out the instructions that need the machine.

use super::engine::run;
use super::search::next_search;
use super::{Machine, Way};
use crate::bytecode::{Address, END, Executor, Files, Op, Place, Scope, execute, padded, row};
use crate::code::{Code, Core};
use crate::globals::Globals;
use crate::probe::Signal;
use crate::{AgentId, Event, Fault, Host, HostCall, Tracer, Value};

impl<'a, H: Host, T: Tracer> Executor<'a> for Machine<'a, H, T> {
    type Host = H;

    #[inline(always)]
    fn program(&self) -> &'a Code {
        self.code
    }

    #[inline(always)]
    fn host(&mut self) -> (&mut H, AgentId) {
        (self.host, self.agent)
    }

    #[inline(always)]
    fn load<const N: usize>(&self, is_global: bool, index: u32) -> [f64; N] {
        match is_global {
            true => row(&self.state.numbers, self.cursor.globals + index as usize),
            false => row(&self.stack.numbers, self.cursor.locals as usize + index as usize),
        }
    }

    #[inline(always)]
    fn store_word(&mut self, is_global: bool, index: u32, word: f64) {
        match is_global {
            true => self.state.numbers[self.cursor.globals + index as usize] = word,
            false => self.stack.numbers[self.cursor.locals as usize + index as usize] = word,
        }
    }

    #[inline(always)]
    fn tell_of_call(&mut self, function: u32) {
        if T::IS_ON && self.code.functions[function as usize].returns.is_none() {
            self.emit(|code| Event::Acted(&code.functions[function as usize].name));
        }
    }

    #[inline(always)]
    fn has_news(&self) -> bool {
        self.state.agents[self.seat].has_news() || self.stack.has_seen_a_message()
    }

    #[inline(always)]
    fn is_done(&self) -> bool {
        self.stack.frames[self.cursor.frame].done
    }

    #[inline(always)]
    fn spend_tests(&mut self, count: u8, at: Address) -> Result<(), Fault> {
        self.cursor.tests_left -= i64::from(count);
        if self.cursor.tests_left < 0 { Err(self.endless_search(at)) } else { Ok(()) }
    }

    #[inline(always)]
    fn next_search(&mut self, target: Address) -> Address {
        // After a `Retry()` or the like, no other frame is searched.
        let count =
            if self.recovery.is_some() { self.cursor.frame + 1 } else { self.stack.frames.len() };
        let frames = &self.stack.frames[..count];
        let mut rest = frames.get(self.cursor.frame..).unwrap_or_default();
        let next = next_search(target, (frames, self.cursor.floor), &mut rest, &self.lowered.nodes);
        if next != END {
            (self.cursor.frame, self.cursor.locals) = (count - rest.len(), rest[0].numbers);
        }
        next
    }

    #[inline(always)]
    fn take_plain_path(&mut self, node: u32) -> bool {
        let is_plain = !T::IS_ON && !self.has_searched;
        self.found = is_plain.then(|| Way::to(node));
        is_plain
    }

    /// It has the commonest of them, which need little, apart from the rest.
    #[inline(always)]
    fn carry_out(&mut self, op: &Op, at: Address, files: Files) -> Result<Option<Address>, Fault> {
        match *op {
            Op::LoadValue { is_global, index, to } => {
                files.1[to as usize].clone_from(&self.variables(is_global).1[index as usize])
            }
            Op::Tested { condition, holds } if T::IS_PROBE && !self.tracer.probes_tries() => {
                self.tracer.tested(self.agent, condition, holds)
            }
            _ => {
                self.cursor.at = at;
                return self.carry_out_any(op, files);
            }
        }
        Ok(None)
    }
}

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    #[inline(never)]
    fn carry_out_any(
        &mut self,
        op: &Op,
        (words, values, kept): Files,
    ) -> Result<Option<Address>, Fault> {
        let node = self.stack.frames[self.cursor.frame].node;
        self.has_searched = true;
        self.looks.iter_mut().for_each(|looks| looks.turn_to(self.cursor.frame));
        match *op {
            Op::CoreNumber { function, arguments, to } => {
                words[to as usize] =
                    self.builtin_number(function, arguments.map(|it| words[it as usize]))?;
            }
            Op::Enter { connector, target } => {
                self.enter(connector);
                return Ok(Some(target));
            }
            Op::Take { entering, connector, node, .. } => {
                self.take_path(entering, connector, node);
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
            Op::Tested { condition, holds } => {
                self.tracer.tested(self.agent, condition, holds);
                self.emit(|code| {
                    Event::Tested(
                        code.site_beside(node, &code.conditions[condition as usize].id),
                        holds,
                    )
                })
            }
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

    /// Runs from an address until the code ends, with the variables of the cursor's frame. An error comes with its address.
    #[inline(never)]
    pub(super) fn interpret(&mut self, start: Address) -> Result<(), (Fault, Address)> {
        let registers = self.registers.take().expect("no instruction runs other instructions");
        let outcome = run(self, (self.lowered, self.has_source), registers, start);
        if outcome.is_err() {
            registers.kept.clear();
        }
        self.registers = Some(registers);
        outcome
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
        let answer = self.host.call(HostCall::new(self.agent, function as usize, arguments))?;
        self.tell_of_call(function);
        Ok(answer)
    }

    fn descriptor(&self, category: u32) -> Result<u32, Fault> {
        Globals::of(self).descriptor_by_rules(category)
    }

    fn items_spent(&mut self) -> Option<&mut u32> {
        Some(&mut self.items_spent)
    }
}
