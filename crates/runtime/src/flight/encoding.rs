//! The bytes of a flight recording. `docs/library-format.md` specifies them.
//!
//! Each answer is compared with a guess from what the same agent was last told by the same function, and most are guessed right.

use std::sync::Arc;

use crate::{AgentId, Choice, Fault, Handle, List, Progress, Value};

const GUESSES: usize = 1 << 15;
/// Each agent's guesses lie together, and there are 2 to this power of them.
const AGENT_BITS: u32 = 6;
const LONGEST_RUN: u8 = 128;
const MOST_DEPTH: u32 = 32;
/// The bytes that stand for an int near its guess, and the one among them that would stand for the guess itself.
const NEAR: std::ops::Range<u8> = 32..128;
const NO_STEP: u8 = 80;

/// A byte below 32. One from 128 on stands for so many right guesses, less 127.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Op {
    #[default]
    Null,
    False,
    True,
    Int,
    Float,
    Vector,
    Agent,
    Choice,
    Handle,
    Text,
    List,
    Error,
    Tick,
    Set,
    Place,
    Line,
    Segment,
}

const OPS: [Op; 17] = {
    use Op::*;
    [
        Null, False, True, Int, Float, Vector, Agent, Choice, Handle, Text, List, Error, Tick, Set,
        Place, Line, Segment,
    ]
};

/// A value of a fixed size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Plain(Op, [u64; 3]);

#[derive(Clone, Copy, Debug, Default)]
struct Guess {
    next: Plain,
    /// The words of the last answer.
    last: [u64; 3],
}

impl Guess {
    /// A float or a vector is guessed to go on as it has just changed, as a position or a clock does. Anything else is guessed to stay.
    #[inline(always)]
    fn learn(&mut self, Plain(op, words): Plain) {
        let onward = |nth: usize| {
            let [now, before] = [words[nth], self.last[nth]].map(f64::from_bits);
            let next = now + (now - before);
            // The bits of a NaN that was worked out differ between processors.
            if next.is_nan() || words[nth] == self.last[nth] { words[nth] } else { next.to_bits() }
        };
        let is_moving = op == self.next.0 && matches!(op, Op::Float | Op::Vector);
        *self = Self {
            next: Plain(op, if is_moving { [onward(0), onward(1), onward(2)] } else { words }),
            last: words,
        };
    }
}

#[derive(Clone, Debug)]
struct Guesses {
    /// It grows as agents come, up to [`GUESSES`].
    all: Vec<Guess>,
    agent: AgentId,
    /// A count of the turns, and for each low part of a key the turn in which it was last used, and how often.
    turn: u32,
    uses: [(u32, u32); 1 << AGENT_BITS],
}

impl Guesses {
    fn new() -> Self {
        Self { all: Vec::new(), agent: AgentId(0), turn: 0, uses: [(0, 0); _] }
    }

    fn forget(&mut self) {
        self.all.clear();
        self.agent = AgentId(0);
    }

    /// The place of the guess for an agent's next use of a function. A second use in one turn has a guess of its own.
    #[inline]
    fn place_of(&mut self, agent: AgentId, key: usize) -> usize {
        const LOW: usize = (1 << AGENT_BITS) - 1;
        if agent != self.agent {
            (self.agent, self.turn) = (agent, self.turn.wrapping_add(1));
        }
        let uses = &mut self.uses[key & LOW];
        *uses = (self.turn, if uses.0 == self.turn { uses.1.wrapping_add(1) } else { 0 });
        let low = key.wrapping_add(37 * (uses.1 as usize & LOW)) & LOW;
        let place = ((agent.0 as usize) << AGENT_BITS | low) % GUESSES;
        if place >= self.all.len() {
            self.make_room_for(place | LOW);
        }
        place
    }

    #[cold]
    fn make_room_for(&mut self, place: usize) {
        self.all.resize(place + 1, Guess::default());
    }
}

/// A poll's answer as a value.
pub(crate) fn answer_of(progress: Progress) -> Value {
    (progress != Progress::Running).then_some(progress == Progress::Done).into()
}

pub(crate) fn progress_of(answer: &Value) -> Progress {
    match answer {
        Value::Bool(true) => Progress::Done,
        Value::Bool(false) => Progress::Failed,
        _ => Progress::Running,
    }
}

#[inline]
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
#[inline]
fn step(Plain(guessed, before): Plain, Plain(op, words): Plain) -> Option<u8> {
    let byte = (words[0] as u32).wrapping_sub(before[0] as u32).wrapping_add(NO_STEP.into());
    u8::try_from(byte).ok().filter(|it| NEAR.contains(it) && [guessed, op] == [Op::Int; 2])
}

impl Op {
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
}

impl Writer {
    pub fn new() -> Self {
        Self { bytes: vec![Op::Segment as u8], run: 0, guesses: Guesses::new() }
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

    #[inline]
    fn end_run(&mut self) {
        if self.run > 0 {
            self.bytes.push(127 + std::mem::take(&mut self.run));
        }
    }

    pub fn op(&mut self, op: Op) {
        self.end_run();
        self.bytes.push(op as u8);
        if op == Op::Tick {
            self.guesses.agent = AgentId(0);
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

    #[inline]
    pub fn answer(&mut self, agent: AgentId, key: usize, answer: Result<&Value, &Fault>) {
        let place = self.guesses.place_of(agent, key);
        let guess = &mut self.guesses.all[place];
        match answer.map(|value| (value, plain(value))) {
            Ok((_, Some(plain))) if plain == guess.next => {
                if matches!(plain.0, Op::Float | Op::Vector) {
                    guess.learn(plain);
                }
                self.run += 1;
                if self.run == LONGEST_RUN {
                    self.end_run();
                }
            }
            Ok((_, Some(plain))) => {
                let before = guess.next;
                guess.learn(plain);
                match step(before, plain) {
                    Some(byte) => {
                        self.end_run();
                        self.bytes.push(byte);
                    }
                    None => self.plain(plain, before),
                }
            }
            Ok((value, None)) => self.value(value),
            Err(fault) => self.text(Op::Error, fault.message()),
        }
    }

    /// Of each word, only the bytes in which it differs from the guess.
    fn plain(&mut self, Plain(op, words): Plain, Plain(_, before): Plain) {
        self.op(op);
        for change in (0..op.words()).map(|nth| words[nth] ^ before[nth]) {
            let end = 8 - change.leading_zeros() as usize / 8;
            let start = (change.trailing_zeros() as usize / 8).min(end);
            self.bytes.push((start << 4 | end) as u8);
            self.bytes.extend(&change.to_le_bytes()[start..end]);
        }
    }

    fn value(&mut self, value: &Value) {
        match (value, plain(value)) {
            (_, Some(plain)) => self.plain(plain, Plain::default()),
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
            Op::Tick => self.guesses.agent = AgentId(0),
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
        let place = self.guesses.place_of(agent, key);
        let guess = self.guesses.all[place].next;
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
        self.guesses.all[place].learn(plain);
        Some(Ok(value_of(plain)))
    }

    fn value(&mut self, op: Op, depth: u32) -> Option<Value> {
        Some(match op {
            Op::Text => self.text()?.into(),
            Op::List => {
                let (count, depth) = (self.count()?, depth.checked_sub(1)?);
                let items = (0..count).map(|_| self.op().and_then(|op| self.value(op, depth)));
                List::new(items.collect::<Option<_>>()?).ok()?.into()
            }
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
