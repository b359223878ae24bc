//! The bytes of a flight recording. `docs/library-format.md` specifies them.

use std::cell::Cell;
use std::sync::Arc;

use super::guesses::{Guesses, OPS, Op, Plain};
use crate::typed_call::{AnswerKind, low_bits};
use crate::{AgentId, Choice, Fault, Handle, List, Progress, Value};

const LONGEST_RUN: u8 = 128;
const MOST_DEPTH: u32 = 32;
/// The bytes that stand for an int near its guess, and the one among them that would stand for the guess itself.
const NEAR: std::ops::Range<u8> = 32..128;
const NO_STEP: u8 = 80;

/// A poll's answer as it is stored.
#[inline]
pub(crate) fn answer_of(progress: Progress) -> Option<bool> {
    (progress != Progress::Running).then_some(progress == Progress::Done)
}

pub(crate) fn progress_of(answer: &Value) -> Progress {
    match answer {
        Value::Bool(true) => Progress::Done,
        Value::Bool(false) => Progress::Failed,
        _ => Progress::Running,
    }
}

#[inline(always)]
fn plain(value: &Value) -> Option<Plain> {
    let counted = |of: Option<u32>| of.map_or(0, |of| u64::from(of) + 1);
    Some(match *value {
        Value::Null => Plain(Op::Null, [0; 3]),
        Value::Bool(flag) => Plain(if flag { Op::True } else { Op::False }, [0; 3]),
        Value::Int(int) => Plain(Op::Int, [(int as u32).into(), 0, 0]),
        Value::Float(number) => Plain(Op::Float, [number.to_bits(), 0, 0]),
        Value::Vector(parts) => Plain(Op::Vector, parts.map(f64::to_bits)),
        Value::Agent(agent) => Plain(Op::Agent, [agent.0.into(), 0, 0]),
        Value::Choice(Choice { of, index }) => Plain(Op::Choice, [index.into(), counted(of), 0]),
        Value::Handle(Handle { of, id }) => Plain(Op::Handle, [id, counted(of), 0]),
        Value::Text(_) | Value::List(_) => return None,
    })
}

/// The one byte for an int that is near its guess, as a counter is.
#[inline(always)]
fn step(kinds: [Op; 2], guess: u64, answer: u64) -> Option<u8> {
    let byte = (answer as u32).wrapping_sub(guess as u32).wrapping_add(NO_STEP.into());
    u8::try_from(byte).ok().filter(|it| NEAR.contains(it) && kinds == [Op::Int; 2])
}

impl Op {
    #[inline(always)]
    fn words(self) -> usize {
        match self {
            Self::Int | Self::Float | Self::Agent => 1,
            Self::Choice | Self::Handle => 2,
            Self::Vector => 3,
            _ => 0,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Writer {
    bytes: Vec<u8>,
    /// The right guesses that have not been written yet.
    run: u8,
    guesses: Guesses,
    /// The effects since the last command began, and where that is in `bytes`.
    effects: Vec<u8>,
    command_start: usize,
}

impl Writer {
    pub fn new() -> Self {
        Self {
            bytes: vec![Op::Segment as u8],
            run: 0,
            guesses: Guesses::new(),
            effects: Vec::new(),
            command_start: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Gives the segment that it has written, and begins another in a buffer.
    pub fn restart(&mut self, mut buffer: Vec<u8>) -> Vec<u8> {
        self.end_run();
        self.guesses.forget();
        buffer.clear();
        buffer.reserve(self.bytes.len() * 3 / 2);
        buffer.push(Op::Segment as u8);
        std::mem::replace(&mut self.bytes, buffer)
    }

    pub fn copy_to(&self, file: &mut Vec<u8>) {
        file.extend(&self.bytes);
        file.extend((self.run > 0).then(|| 127 + self.run));
    }

    #[inline(always)]
    fn end_run(&mut self) {
        if self.run > 0 {
            self.bytes.push(127 + std::mem::take(&mut self.run));
        }
    }

    pub fn op(&mut self, op: Op) {
        self.end_run();
        self.bytes.push(op as u8);
        if op == Op::Tick {
            self.guesses.end_turn();
        }
    }

    pub fn left_out(&mut self, agent: AgentId) {
        self.op(Op::LeftOut);
        self.count(agent.0 as usize);
    }

    /// Marks the place of a command in which agents run.
    pub fn begin_command(&mut self) {
        self.end_run();
        self.command_start = self.bytes.len();
    }

    pub fn effect(&mut self, agent: AgentId, function: usize, arguments: &[&Value]) {
        let run = std::mem::take(&mut self.run);
        std::mem::swap(&mut self.bytes, &mut self.effects);
        self.op(Op::Effect);
        [agent.0 as usize, function, arguments.len()].into_iter().for_each(|it| self.count(it));
        arguments.iter().for_each(|it| self.value(it));
        std::mem::swap(&mut self.bytes, &mut self.effects);
        self.run = run;
    }

    /// Puts a command's effects before it, so that a replay has them in hand when it begins.
    pub fn end_command(&mut self) {
        if !self.effects.is_empty() {
            self.bytes.splice(self.command_start..self.command_start, self.effects.drain(..));
        }
    }

    /// In LEB128.
    pub fn count(&mut self, mut count: usize) {
        while count > 127 {
            self.bytes.push(count as u8 | 128);
            count >>= 7;
        }
        self.bytes.push(count as u8);
    }

    pub fn text(&mut self, op: Op, text: &str) {
        self.op(op);
        self.count(text.len());
        self.bytes.extend(text.as_bytes());
    }

    #[inline(never)]
    pub fn answer(&mut self, agent: AgentId, key: usize, answer: Result<&Value, &Fault>) {
        match answer {
            Ok(value) if let Some(plain) = plain(value) => match plain.0.words() {
                0 => self.compare::<0>(agent, key, plain),
                1 => self.compare::<1>(agent, key, plain),
                _ => self.compare::<3>(agent, key, plain),
            },
            _ => {
                self.guesses.slot_of(agent, key);
                self.other_answer(answer)
            }
        }
    }

    /// Each common kind has a short function, which leaves no tests of kind and saves few of the processor's registers.
    #[inline(always)]
    pub fn typed_answer(
        &mut self,
        agent: AgentId,
        key: usize,
        kind: AnswerKind,
        words: &[Cell<f64>; 3],
    ) {
        let first = words[0].get();
        // Tests of order, which the compiler does not turn into a slower table of jumps.
        if kind < AnswerKind::Bool {
            match kind {
                AnswerKind::Float => self.float(agent, key, first),
                _ => self.int(agent, key, low_bits(first)),
            }
        } else if kind < AnswerKind::Vector && (first == 0.0 || kind == AnswerKind::Bool) {
            self.flag(agent, key, (kind == AnswerKind::Bool).then_some(first != 0.0));
        } else {
            match kind {
                AnswerKind::Nothing => self.flag(agent, key, None),
                AnswerKind::Vector => self.vector(agent, key, words),
                _ => self.answer(agent, key, Ok(&kind.value(words))),
            }
        }
    }

    /// Null, true or false.
    #[inline(never)]
    pub fn flag(&mut self, agent: AgentId, key: usize, flag: Option<bool>) {
        let op = flag.map_or(Op::Null, |it| if it { Op::True } else { Op::False });
        self.compare::<0>(agent, key, Plain(op, [0; 3]));
    }

    #[inline(never)]
    fn int(&mut self, agent: AgentId, key: usize, bits: u32) {
        self.compare::<1>(agent, key, Plain(Op::Int, [bits.into(), 0, 0]));
    }

    #[inline(never)]
    fn float(&mut self, agent: AgentId, key: usize, float: f64) {
        self.compare::<1>(agent, key, Plain(Op::Float, [float.to_bits(), 0, 0]));
    }

    #[inline(never)]
    fn vector(&mut self, agent: AgentId, key: usize, [x, y, z]: &[Cell<f64>; 3]) {
        self.compare::<3>(
            agent,
            key,
            Plain(Op::Vector, [x.get().to_bits(), y.get().to_bits(), z.get().to_bits()]),
        );
    }

    /// Writes how an answer differs from its guess. Its words from the `N`th on are 0.
    #[inline(always)]
    fn compare<const N: usize>(&mut self, agent: AgentId, key: usize, Plain(op, words): Plain) {
        let (slot, guesses) = (self.guesses.slot_of(agent, key), &mut self.guesses);
        let (guessed, mut changes) = (guesses.kind(slot), [0; N]);
        let mut is_right = op == guessed;
        for nth in 0..N {
            changes[nth] = words[nth] ^ guesses.word(slot, nth);
            is_right &= changes[nth] == 0;
        }
        if !is_right || matches!(op, Op::Float | Op::Vector) {
            guesses.learn::<N>(slot, Plain(op, words));
        }
        if !is_right {
            return self.correct(guessed, op, words[0], changes);
        }
        self.run += 1;
        if self.run == LONGEST_RUN {
            self.end_long_run();
        }
    }

    #[cold]
    fn end_long_run(&mut self) {
        self.end_run();
    }

    #[inline(never)]
    fn correct<const N: usize>(&mut self, guessed: Op, op: Op, first: u64, changes: [u64; N]) {
        self.end_run();
        if let Some(change) = changes.first()
            && let Some(byte) = step([guessed, op], first ^ change, first)
        {
            return self.bytes.push(byte);
        }
        self.bytes.push(op as u8);
        for change in changes.into_iter().take(op.words()) {
            self.word(change);
        }
    }

    /// Only the bytes in which a word differs from its guess.
    #[inline(always)]
    fn word(&mut self, change: u64) {
        let end = 8 - change.leading_zeros() as usize / 8;
        let start = (change.trailing_zeros() as usize / 8).min(end);
        // All eight bytes and then a cut, as a copy of a fixed length needs no call.
        let (length, mut bytes) =
            (self.bytes.len() + 1 + end - start, [(start << 4 | end) as u8; 9]);
        bytes[1..].copy_from_slice(&(change >> (8 * start % 64)).to_le_bytes());
        self.bytes.extend_from_slice(&bytes);
        self.bytes.truncate(length);
    }

    #[inline(never)]
    fn other_answer(&mut self, answer: Result<&Value, &Fault>) {
        match answer {
            Ok(value) => self.value(value),
            Err(fault) => self.text(Op::Error, fault.message()),
        }
    }

    fn value(&mut self, value: &Value) {
        match (value, plain(value)) {
            (_, Some(Plain(op, words))) => {
                self.op(op);
                words[..op.words()].iter().for_each(|word| self.word(*word));
            }
            (Value::Text(text), _) => self.text(Op::Text, text),
            (list, _) => {
                self.op(Op::List);
                self.count(list.items().len());
                list.items().iter().for_each(|item| self.value(item));
            }
        }
    }
}

/// Each method gives nothing where the bytes end or make no sense.
#[derive(Clone)]
pub(crate) struct Reader {
    bytes: Arc<[u8]>,
    next: usize,
    run: u8,
    guesses: Guesses,
}

impl Reader {
    pub fn new(bytes: Arc<[u8]>) -> Self {
        Self { bytes, next: 0, run: 0, guesses: Guesses::new() }
    }

    pub fn is_at_the_end(&self) -> bool {
        self.next == self.bytes.len() && self.run == 0
    }

    fn take(&mut self, count: usize) -> Option<&[u8]> {
        let taken = self.bytes[self.next..].get(..count)?;
        self.next += count;
        Some(taken)
    }

    fn byte_if(&mut self, fits: impl FnOnce(u8) -> bool) -> Option<u8> {
        let byte = *self.bytes.get(self.next)?;
        fits(byte).then(|| self.next += 1).map(|()| byte)
    }

    pub fn op(&mut self) -> Option<Op> {
        let is_due = self.run == 0;
        let op = *OPS.get(usize::from(self.byte_if(|_| is_due)?))?;
        match op {
            Op::Tick => self.guesses.end_turn(),
            Op::Segment => self.guesses.forget(),
            _ => {}
        }
        Some(op)
    }

    pub fn count(&mut self) -> Option<usize> {
        let length = self.bytes[self.next..].iter().take(5).position(|byte| *byte < 128)? + 1;
        let bytes = self.take(length)?.iter().rev();
        bytes.fold(0, |high, byte| high << 7 | u64::from(byte & 127)).try_into().ok()
    }

    pub fn text(&mut self) -> Option<&str> {
        let length = self.count()?;
        str::from_utf8(self.take(length)?).ok()
    }

    pub fn answer(&mut self, agent: AgentId, key: usize) -> Option<Result<Value, Fault>> {
        if self.run == 0 {
            self.run = self.byte_if(|byte| byte > 127).map_or(0, |byte| byte - 127);
        }
        let slot = self.guesses.slot_of(agent, key);
        let guess = self.guesses.get(slot);
        let plain = if self.run > 0 {
            self.run -= 1;
            guess
        } else if let Some(byte) = self.byte_if(|byte| NEAR.contains(&byte)) {
            let int = (guess.1[0] as u32).wrapping_add(byte.into()).wrapping_sub(NO_STEP.into());
            Plain(Op::Int, [int.into(), 0, 0])
        } else {
            match self.op()? {
                Op::Error => return Some(Err(Fault::new(self.text()?))),
                op @ (Op::Text | Op::List) => return self.value(op, MOST_DEPTH).map(Ok),
                op => self.plain(op, guess)?,
            }
        };
        self.guesses.learn::<3>(slot, plain);
        Some(Ok(value_of(plain)))
    }

    /// A count, and so many values that have no guesses.
    pub fn values(&mut self) -> Option<Vec<Value>> {
        self.items(MOST_DEPTH)
    }

    fn items(&mut self, depth: u32) -> Option<Vec<Value>> {
        (0..self.count()?).map(|_| self.op().and_then(|op| self.value(op, depth))).collect()
    }

    fn value(&mut self, op: Op, depth: u32) -> Option<Value> {
        Some(match op {
            Op::Text => self.text()?.into(),
            Op::List => List::new(self.items(depth.checked_sub(1)?)?).ok()?.into(),
            _ => value_of(self.plain(op, Plain::default())?),
        })
    }

    fn plain(&mut self, op: Op, Plain(_, before): Plain) -> Option<Plain> {
        let mut words = [0; 3];
        for nth in 0..op.words() {
            let (ends, mut change) = (usize::from(self.byte_if(|_| true)?), [0; 8]);
            let middle = change.get_mut(ends >> 4..ends & 15)?;
            middle.copy_from_slice(self.take(middle.len())?);
            words[nth] = before[nth] ^ u64::from_le_bytes(change);
        }
        (op as u8 <= Op::Handle as u8).then_some(Plain(op, words))
    }
}

fn value_of(Plain(op, words @ [first, second, _]): Plain) -> Value {
    let of = (second as u32).checked_sub(1);
    match op {
        Op::False | Op::True => (op == Op::True).into(),
        Op::Int => (first as i32).into(),
        Op::Float => f64::from_bits(first).into(),
        Op::Vector => words.map(f64::from_bits).into(),
        Op::Agent => AgentId(first as u32).into(),
        Op::Choice => Choice { of, index: first as u32 }.into(),
        Op::Handle => Handle { of, id: first }.into(),
        _ => Value::Null,
    }
}
