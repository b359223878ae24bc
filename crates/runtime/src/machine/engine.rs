//! Runs lowered code by its generated source, where the host has that, and else by the interpreter.

use crate::bytecode::{
    Address, ChartCode, END, Executor, Instruction, Op, Registers, cells, hand_over, interpret,
    offer,
};
use crate::engine::{Engine, Outcome};
use crate::typed_call::AnswerKind;
use crate::{Answered, Host, Value};

#[inline(always)]
pub(super) fn run<'a, E: Executor<'a>>(
    executor: &mut E,
    (lowered, has_source): (&ChartCode, bool),
    Registers { words, values, kept }: &mut Registers,
    start: Address,
) -> Outcome<()> {
    let code = &lowered.code[..];
    if E::Host::generated_for().is_some() && has_source {
        return E::Host::run_generated(
            &mut SourceEngine { executor, code, values, kept },
            words,
            start,
        );
    }
    interpret(executor, code, (words, values, kept), start)
}

struct SourceEngine<'e, E> {
    executor: &'e mut E,
    code: &'e [Instruction],
    values: &'e mut [Value],
    kept: &'e mut Vec<Value>,
}

impl<'a, E: Executor<'a>> Engine for SourceEngine<'_, E> {
    #[inline(always)]
    fn load(&self, is_global: bool, index: u32) -> f64 {
        self.executor.load::<1>(is_global, index)[0]
    }

    #[inline(always)]
    fn load_vector(&self, is_global: bool, index: u32) -> [f64; 3] {
        self.executor.load(is_global, index)
    }

    #[inline(always)]
    fn store(&mut self, is_global: bool, index: u32, word: f64) {
        self.executor.store_word(is_global, index, word);
    }

    #[inline(always)]
    fn has_news(&self) -> bool {
        self.executor.has_news()
    }

    #[inline(always)]
    fn is_done(&self) -> bool {
        self.executor.is_done()
    }

    #[inline(always)]
    fn spend_test(&mut self, at: u32) -> Outcome<()> {
        self.executor.spend_tests(1, at).map_err(|fault| (fault, at))
    }

    #[inline(always)]
    fn next_search(&mut self, target: u32) -> u32 {
        self.executor.next_search(target)
    }

    #[inline(always)]
    fn call(
        &mut self,
        at: u32,
        function: u32,
        answer: AnswerKind,
        [arguments, to]: [u32; 2],
        words: &mut [f64],
    ) -> Outcome<()> {
        match offer(self.executor.host(), function, arguments, cells(words, to)) {
            Ok(Answered(kind)) if kind == answer => self.executor.tell_of_call(function),
            Ok(answered) => _ = self.finish_call(at, answered, words)?,
            Err(fault) => return Err((fault, at)),
        }
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self, at: u32, node: u32, words: &mut [f64]) -> Outcome<u32> {
        match self.executor.take_plain_path(node) {
            true => Ok(END),
            false => self.interpret(at, words),
        }
    }

    #[inline(never)]
    fn interpret(&mut self, at: u32, words: &mut [f64]) -> Outcome<u32> {
        let target = match &self.code[at as usize].op {
            Op::Host(_) => return self.finish_call(at, Answered(AnswerKind::Passed), words),
            op => hand_over(self.executor, op, at, (words, self.values, self.kept)),
        };
        Ok(target.map_err(|fault| (fault, at))?.unwrap_or(at + 1))
    }
}

impl<'a, E: Executor<'a>> SourceEngine<'_, E> {
    /// Deals with a call that the host has passed, or whose answer must be checked.
    #[inline(never)]
    fn finish_call(&mut self, at: u32, answered: Answered, words: &mut [f64]) -> Outcome<Address> {
        let Op::Host(call) = &self.code[at as usize].op else { unreachable!("{at} is no call") };
        let program = self.executor.program();
        let next = call
            .finish(answered, program, self.executor.host(), cells(words, call.to), self.values)
            .map_err(|fault| (fault, at))?;
        self.executor.tell_of_call(call.function);
        Ok(next)
    }
}
