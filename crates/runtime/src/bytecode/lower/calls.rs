//! Calls of the host, and the comparisons that they make themselves.

use super::{Lowering, NULL};
use crate::bytecode::calls::{ANSWER_WORDS, NO_WORDS};
use crate::bytecode::{Branch, Call, Instruction, Op, Passing, Place, Word};
use crate::code::{Expr, Type};
use crate::typed_call::{AnswerKind, MOST_WORDS};

impl Lowering<'_> {
    pub(super) fn host(&mut self, function: u32, arguments: &[Expr], ty: Type) -> Place {
        let declared = self.program.map(|it| &it.functions[function as usize]);
        let declared = declared.filter(|it| it.returns.is_none_or(|returns| returns == ty));
        let Some((declared, answer)) =
            declared.and_then(|it| Some((it, AnswerKind::of(it.returns)?)))
        else {
            let (first, count) = self.few_arguments(arguments, u16::MAX.into());
            return self.giving_place(ty, |to| Op::HostWithValues { function, first, count, to });
        };
        let types = || declared.parameters.iter().map(|(_, ty)| *ty);
        let is_typed = types().eq(arguments.iter().map(|it| it.ty))
            && types().all(|ty| ty.width() > 0)
            && types().map(Type::width).sum::<usize>() <= MOST_WORDS;
        let (passing, words, (first, count)) = if is_typed {
            let is_constant = arguments.iter().all(|it| it.as_constant().is_some());
            let values = self.reserve(arguments.iter());
            let passing = if is_constant { Passing::Constants } else { Passing::Words };
            (passing, self.words_in_a_row(arguments), (values.start, values.len() as u16))
        } else {
            (Passing::Values, NO_WORDS, self.few_arguments(arguments, u16::MAX.into()))
        };
        let (to, next) = (self.new_words(ANSWER_WORDS), self.label());
        let arguments = words;
        self.emit(Op::Host(Call {
            function,
            passing,
            answer,
            arguments,
            first,
            count,
            to,
            inside: next,
            outside: next,
        }));
        self.set(next);
        declared.returns.map_or(Place::Value(NULL), |ty| Place::Words(to, ty))
    }

    /// Evaluates into words that follow one another, of which those of constants need no instruction.
    fn words_in_a_row(&mut self, exprs: &[Expr]) -> Word {
        if let [only] = exprs
            && only.as_constant().is_none()
        {
            let place = self.place(only);
            return self.words_of(place, only.ty);
        }
        let first = self.new_words(exprs.iter().map(|it| it.ty.width()).sum());
        let mut to = first;
        for expr in exprs {
            if let Some(constant) = expr.as_constant() {
                constant.write_words(&mut self.registers.words[to as usize..], expr.ty);
            } else {
                let place = self.place(expr);
                self.copy(place, Place::Words(to, expr.ty));
            }
            to += expr.ty.width() as Word;
        }
        first
    }

    /// Gives a comparison to the call that has just been emitted, if it is of that call's answer with a constant.
    pub(super) fn leave_to_the_call(&mut self, comparison: Op) -> bool {
        let (Op::Less(branch) | Op::AtMost(branch) | Op::Equal(branch)) = comparison else {
            return false;
        };
        let Branch { a, b, if_true, if_false } = branch;
        let Some(Instruction { op: Op::Host(call), .. }) = self.code.last_mut() else {
            return false;
        };
        let (is_first, other) = if a == call.to { (true, b) } else { (false, a) };
        let limit = self.registers.words[other as usize];
        let is_constant = self.constants.get(&limit.to_bits()) == Some(&other);
        let is_free = call.inside == call.outside && !self.begins_a_test;
        if !(is_free && is_constant && limit.is_finite() && [a, b].contains(&call.to)) {
            return false;
        }
        let is_whole = !matches!(call.answer, AnswerKind::Float | AnswerKind::Vector);
        let (below, above) = match is_whole {
            true => (limit.ceil() - 1.0, limit.floor() + 1.0),
            false => (limit.next_down(), limit.next_up()),
        };
        let range = match (comparison, is_first) {
            (Op::Less(_), true) => [f64::NEG_INFINITY, below],
            (Op::Less(_), false) => [above, f64::INFINITY],
            (Op::AtMost(_), true) => [f64::NEG_INFINITY, limit],
            (Op::AtMost(_), false) => [limit, f64::INFINITY],
            _ => [limit, limit],
        };
        // A game may have told the processor to take such small numbers as zero.
        if range.iter().any(|it| it.is_subnormal()) {
            return false;
        }
        self.registers.words[call.to as usize + 3..][..2].copy_from_slice(&range);
        (call.inside, call.outside) = (if_true, if_false);
        true
    }
}
