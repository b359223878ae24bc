//! The instruction that calls the host, and the checks of what the host answers.

use std::cell::Cell;

use super::{Address, Boxed, Word, choose};
use crate::code::{Code, Type};
use crate::typed_call::{AnswerKind, Answered, MOST_WORDS, TypedCall, set_words};
use crate::{AgentId, Fault, Handle, Host, HostCall, Value};

/// The words of a call's own: three for its answer, and then the ends of its range.
pub(super) const ANSWER_WORDS: usize = 5;

/// A call of a function whose answer has a fixed size. Most answers are only compared with a constant, so it does that too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    pub function: u32,
    pub passing: Passing,
    pub answer: AnswerKind,
    /// The arguments as words, and as so many values.
    pub arguments: Word,
    pub first: Boxed,
    pub count: u16,
    pub to: Word,
    /// Where the code goes on if the answer's first word is in the range, and where if it is not.
    pub inside: Address,
    pub outside: Address,
}

/// Which registers have a call's arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Passing {
    /// Its words are [`NO_WORDS`].
    Values,
    /// The values are made only if the host has no typed call.
    Words,
    /// Both have them.
    Constants,
}

/// A place that no file of words reaches.
pub(super) const NO_WORDS: Word = Word::MAX;

type OwnWords = [Cell<f64>; ANSWER_WORDS];

/// The file of words as a call uses it, with the call's own.
#[inline(always)]
pub(crate) fn cells(words: &mut [f64], to: Word) -> (&[Cell<f64>], &OwnWords) {
    let all = Cell::from_mut(words).as_slice_of_cells();
    (all, all[to as usize..to as usize + ANSWER_WORDS].try_into().expect("it has that length"))
}

/// Offers a call to a host as a typed one.
#[inline(always)]
pub(crate) fn offer(
    (host, agent): (&mut impl Host, AgentId),
    function: u32,
    arguments: Word,
    (all, own): (&[Cell<f64>], &OwnWords),
) -> Result<Answered, Fault> {
    if let Some(arguments) =
        all.get(arguments as usize..(arguments as usize).saturating_add(MOST_WORDS))
        && let (Some(arguments), Some(answer)) = (arguments.first_chunk(), own.first_chunk())
    {
        return host.call_typed(agent, function as usize, TypedCall { arguments, answer });
    }
    Ok(Answered(AnswerKind::Passed))
}

impl Call {
    /// Finishes a call that has been [offered](offer), leaves the answer in its words, and gives the next address.
    #[inline(always)]
    pub fn finish(
        &self,
        Answered(kind): Answered,
        program: &Code,
        (host, agent): (&mut impl Host, AgentId),
        (all, own): (&[Cell<f64>], &OwnWords),
        values: &mut [Value],
    ) -> Result<Address, Fault> {
        if kind == AnswerKind::Passed {
            let arguments =
                &mut values[self.first as usize..self.first as usize + usize::from(self.count)];
            if self.passing == Passing::Words {
                self.make_values(program, all, arguments);
            }
            // It is never moved. Reading it whole, just after the host wrote its parts, would stall the processor.
            let mut given = host.call(HostCall::new(agent, self.function as usize, arguments));
            if !self.take_plain_answer(&given, own) {
                self.take_answer(program, &mut given, own)?;
            }
            // It owns nothing by now, and this spares the test of whether it does.
            std::mem::forget(given);
        } else if kind != self.answer {
            self.take_typed_answer(program, kind, own)?;
        }
        let [answer, .., low, high] = own;
        Ok(choose(
            low.get() <= answer.get() && answer.get() <= high.get(),
            self.inside,
            self.outside,
        ))
    }

    #[inline(never)]
    fn make_values(&self, program: &Code, all: &[Cell<f64>], arguments: &mut [Value]) {
        let mut words = &all[self.arguments as usize..];
        for (argument, (_, ty)) in
            arguments.iter_mut().zip(&program.functions[self.function as usize].parameters)
        {
            *argument = Value::from_words(&[0, 1, 2].map(|nth| words[nth].get()), *ty);
            words = &words[ty.width()..];
        }
    }

    /// Stores an answer that is just as it was declared and owns nothing, and says whether it is one.
    #[inline(always)]
    fn take_plain_answer(&self, given: &Result<Value, Fault>, own: &OwnWords) -> bool {
        use AnswerKind as Kind;
        // Tests in a row, since a table of jumps would be slower.
        if self.answer <= Kind::Bool {
            own[0].set(match *given {
                Ok(Value::Int(int)) if self.answer != Kind::Bool => int.into(),
                Ok(Value::Float(float)) if self.answer == Kind::Float => float,
                Ok(Value::Bool(flag)) if self.answer == Kind::Bool => u8::from(flag).into(),
                _ => return false,
            });
        } else if let Ok(Value::Null) = given {
            set_words(own, [0.0; 3]);
        } else {
            match *given {
                Ok(Value::Vector(parts)) if self.answer == Kind::Vector => set_words(own, parts),
                Ok(Value::Agent(agent)) if self.answer == Kind::Agent => own[0].set(agent.0.into()),
                Ok(Value::Handle(Handle { of: None, id })) if self.answer == Kind::Handle => {
                    set_words(own, [1.0, f64::from_bits(id)])
                }
                _ => return false,
            }
        }
        true
    }

    /// Stores any answer, and leaves null in its place.
    #[inline(never)]
    fn take_answer(
        &self,
        program: &Code,
        given: &mut Result<Value, Fault>,
        own: &OwnWords,
    ) -> Result<(), Fault> {
        let (given, mut words) = (std::mem::replace(given, Ok(Value::Null))?, [0.0; 3]);
        match (program.functions[self.function as usize].returns, given) {
            (None, _) => {}
            (Some(Type::Enum(of)), Value::Choice(it))
                if it.of.unwrap_or(of) == of
                    && (it.index as usize) < program.enums[of as usize].values.len() =>
            {
                words[0] = it.index.into()
            }
            (Some(ty), given) => {
                checked_answer(program, self.function, given)?.write_words(&mut words, ty)
            }
        }
        set_words(own, words);
        Ok(())
    }

    /// Takes a typed answer as if it had been a value, so that it is converted or refused alike.
    #[inline(never)]
    fn take_typed_answer(
        &self,
        program: &Code,
        kind: AnswerKind,
        own: &OwnWords,
    ) -> Result<(), Fault> {
        self.take_answer(program, &mut Ok(kind.value(own)), own)
    }
}

/// Converts a host's answer to the declared type, or refuses it.
#[inline(never)]
pub(super) fn checked_answer(code: &Code, function: u32, given: Value) -> Result<Value, Fault> {
    let function = &code.functions[function as usize];
    let converted = match (function.returns, given) {
        (None, _) => Ok(Value::Null),
        (Some(ty), given @ Value::Bool(_)) => code.convert(given, ty),
        // A conversion would take it as false, and hide the host's mistake.
        (Some(Type::Bool), given) => Err(code.mismatch(&given, Type::Bool)),
        (Some(ty), given) => code.convert(given, ty),
    };
    converted.map_err(|fault| {
        Fault::new(format!("the host's answer to `{}` is wrong: {fault}", function.name))
    })
}
