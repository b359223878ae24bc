//! The interpreter's loop. It has the instructions that most of a tick is spent on, and hands the others to its caller.
//!
//! It borrows only what those need, so it stays small, and can scan a stack where that lies.

use std::hint::{black_box, cold_path};

use super::values::operate;
use super::{
    Address, Answer, END, Form, Instruction, NEXT_FRAME, NodeCode, Op, Output, SCAN, Word,
};
use crate::code::{Code, Type};
use crate::stack::Frame;
use crate::{AgentId, Fault, Handle, Host, HostCall, Value, pure};

pub(crate) struct Interpreter<'r> {
    pub program: &'r Code,
    pub code: &'r [Instruction],
    pub nodes: &'r [NodeCode],
    pub words: &'r mut [f64],
    pub values: &'r mut [Value],
    pub agent: AgentId,
    pub globals: &'r mut [f64],
    /// The words of all the stack's frames.
    pub locals: &'r mut [f64],
    pub frames: &'r [Frame],
    /// Whether a message or an event may be there for the stack.
    pub has_news: bool,
    pub tells_of_actions: bool,
    pub cursor: Cursor,
}

/// How far the interpreter has come.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cursor {
    pub next: Address,
    /// The frame whose variables expressions see.
    pub frame: usize,
    /// The frame at which a scan begins.
    pub floor: usize,
    pub tests_left: i64,
}

impl Cursor {
    /// Field by field, since reading two at once that were just written would stall the processor.
    #[inline(always)]
    pub fn copied(&self) -> Self {
        Self {
            next: self.next,
            frame: black_box(self.frame),
            floor: self.floor,
            tests_left: black_box(self.tests_left),
        }
    }
}

/// Why it has stopped. All but the first are about the instruction before the cursor's next.
pub(crate) enum Exit {
    Ended,
    /// The caller must carry it out.
    Instruction,
    /// It has called an action of the host's, of which the caller wants to hear.
    Acted,
    OutOfTests,
    Failed(Fault),
}

#[inline(always)]
fn vector(words: &[f64], first: usize) -> [f64; 3] {
    let parts = &words[first..first + 3];
    [parts[0], parts[1], parts[2]]
}

#[inline(always)]
fn set_row<const N: usize>(words: &mut [f64], first: Word, row: [f64; N]) {
    words[first as usize..first as usize + N].copy_from_slice(&row);
}

impl Interpreter<'_> {
    /// Runs until it must stop. One that does not count leaves the budget of tests to its caller.
    #[inline(never)]
    pub fn run<const COUNTS: bool>(&mut self, host: &mut impl Host) -> Exit {
        // Otherwise the compiler copies every field before it begins, which takes as long as a short scan.
        let this = black_box(self);
        let (code, words) = (this.code, std::mem::take(&mut this.words));
        // The frame under way, and those above it.
        let mut frames = this.frames.get(this.cursor.frame..).unwrap_or_default();
        let mut rest = [].iter();
        let mut target = this.cursor.next;
        macro_rules! word {
            ($register:expr) => {
                words[$register as usize]
            };
        }
        macro_rules! local {
            ($index:expr) => {
                frames[0].numbers as usize + $index as usize
            };
        }
        let exit = 'jumping: loop {
            macro_rules! jump {
                ($target:expr) => {{
                    target = $target;
                    continue 'jumping;
                }};
            }
            macro_rules! jump_if {
                ($branch:ident, $test:tt, $when:literal) => {
                    if (word!($branch.a) $test word!($branch.b)) == $when {
                        jump!($branch.target)
                    }
                };
            }
            if target >= SCAN {
                let mut above = match (target, frames) {
                    (NEXT_FRAME, [frame, ..])
                        if frame.done && this.nodes[frame.node as usize].when_done != END =>
                    {
                        jump!(this.nodes[frame.node as usize].when_done)
                    }
                    (NEXT_FRAME, [_, above @ ..]) => above,
                    (SCAN, _) => this.frames.get(this.cursor.floor..).unwrap_or_default(),
                    _ => break Exit::Ended,
                };
                loop {
                    match above {
                        [] => break 'jumping Exit::Ended,
                        [frame, ..] if frame.is_scanned() => {
                            frames = above;
                            jump!(this.nodes[frame.node as usize].search)
                        }
                        [_, higher @ ..] => above = higher,
                    }
                }
            }
            rest = code[target as usize..].iter();
            loop {
                let Some(Instruction { op, begins_a_test }) = rest.next() else {
                    break 'jumping Exit::Ended;
                };
                if COUNTS && *begins_a_test {
                    this.cursor.tests_left -= 1;
                    if this.cursor.tests_left < 0 {
                        break 'jumping Exit::OutOfTests;
                    }
                }
                match *op {
                    Op::Jump { target: to } => jump!(to),
                    Op::JumpIfLess(ref branch) => jump_if!(branch, <, true),
                    Op::JumpUnlessLess(ref branch) => jump_if!(branch, <, false),
                    Op::JumpIfAtMost(ref branch) => jump_if!(branch, <=, true),
                    Op::JumpUnlessAtMost(ref branch) => jump_if!(branch, <=, false),
                    Op::JumpIfEqual(ref branch) => jump_if!(branch, ==, true),
                    Op::JumpUnlessEqual(ref branch) => jump_if!(branch, ==, false),
                    Op::JumpIfNoNews { target: to } if !this.has_news => jump!(to),
                    Op::JumpIfNoNews { .. } => cold_path(),
                    Op::IsDone { to } => word!(to) = u8::from(frames[0].done).into(),
                    Op::LoadGlobal { index, to } => word!(to) = this.globals[index as usize],
                    Op::LoadLocal { index, to } => word!(to) = this.locals[local!(index)],
                    Op::LoadVector { is_global: true, index, to } => {
                        set_row(words, to, vector(this.globals, index as usize))
                    }
                    Op::LoadVector { index, to, .. } => {
                        set_row(words, to, vector(this.locals, local!(index)))
                    }
                    Op::StoreGlobal { from, index } => this.globals[index as usize] = word!(from),
                    Op::StoreLocal { from, index } => this.locals[local!(index)] = word!(from),
                    Op::Host { function, first, count, answer, to } => {
                        let arguments =
                            &this.values[first as usize..first as usize + usize::from(count)];
                        // It is never moved. Reading it whole, just after the host wrote its parts, would stall the processor.
                        let mut given =
                            host.call(HostCall::new(this.agent, function as usize, arguments));
                        if !take_plain_answer(&given, answer, to, words) {
                            cold_path();
                            if let Err(fault) =
                                take_answer(this.program, op, &mut given, words, this.values)
                            {
                                break 'jumping Exit::Failed(fault);
                            }
                        }
                        // It owns nothing by now, and this spares the test of whether it does.
                        std::mem::forget(given);
                        if answer >= Answer::Nothing
                            && this.tells_of_actions
                            && this.program.functions[function as usize].returns.is_none()
                        {
                            break 'jumping Exit::Acted;
                        }
                    }
                    Op::Copy { from, to } => word!(to) = word!(from),
                    Op::Box { from, ty, to } => {
                        this.values[to as usize].set_from_words(&words[from as usize..], ty)
                    }
                    Op::Add { a, b, to } => word!(to) = word!(a) + word!(b),
                    Op::Subtract { a, b, to } => word!(to) = word!(a) - word!(b),
                    Op::Multiply { a, b, to } => word!(to) = word!(a) * word!(b),
                    Op::Calculate { arithmetic, a, b, to } => {
                        word!(to) = arithmetic.apply(word!(a), word!(b))
                    }
                    Op::Truncate { from, to } => word!(to) = (word!(from) as i32).into(),
                    Op::Math { function, arguments: [x, y, z], to } => {
                        word!(to) = pure::math(function, word!(x), word!(y), word!(z))
                    }
                    Op::Distance { a, b, to } => {
                        word!(to) =
                            pure::distance(vector(words, a as usize), vector(words, b as usize))
                    }
                    Op::CalculateVector { arithmetic, a, b, stride, to } => {
                        let part = |nth: u32| {
                            arithmetic.apply(word!(a + nth), word!(b + nth * u32::from(stride)))
                        };
                        let parts = [part(0), part(1), part(2)];
                        set_row(words, to, parts);
                    }
                    Op::CopyValue { .. }
                    | Op::Unbox { .. }
                    | Op::JumpIfTruthy { .. }
                    | Op::Pure { .. }
                    | Op::List { .. }
                    | Op::Operate { .. }
                    | Op::Convert { .. }
                    | Op::NextItem { .. }
                    | Op::JumpIfAnyItem { .. } => {
                        match operate(this.program, op, words, this.values) {
                            Ok(None) => {}
                            Ok(Some(to)) => jump!(to),
                            Err(fault) => break 'jumping Exit::Failed(fault),
                        }
                    }
                    // Naming them all lets the table of jumps do without a check of its range.
                    Op::ScopesWord { .. }
                    | Op::LoadValue { .. }
                    | Op::ScopesHost { .. }
                    | Op::Core { .. }
                    | Op::Descriptor { .. }
                    | Op::IsUnder { .. }
                    | Op::Watch { .. }
                    | Op::SwapAgent { .. }
                    | Op::Fail { .. }
                    | Op::SpendItem
                    | Op::DrawPosition { .. }
                    | Op::CountKept { .. }
                    | Op::Keep { .. }
                    | Op::CollectKept { .. }
                    | Op::FailAsEmpty { .. }
                    | Op::Abandon { .. }
                    | Op::CoreNumber { .. }
                    | Op::Bind { .. }
                    | Op::Observe { .. }
                    | Op::Trying { .. }
                    | Op::Testing { .. }
                    | Op::Tested { .. }
                    | Op::JumpUnlessOutcome { .. }
                    | Op::JumpIfWaiting { .. }
                    | Op::Enter { .. }
                    | Op::Take { .. }
                    | Op::Reject { .. }
                    | Op::BackUp
                    | Op::Weigh { .. }
                    | Op::Rank
                    | Op::TryRanked => break 'jumping Exit::Instruction,
                }
            }
        };
        this.words = words;
        this.cursor.next = (code.len() - rest.len()) as Address;
        this.cursor.frame = this.frames.len() - frames.len();
        exit
    }
}

impl Value {
    /// Apart from the loop, which it would crowd.
    #[inline(never)]
    fn set_from_words(&mut self, words: &[f64], ty: Type) {
        *self = Self::from_words(words, ty);
    }
}

/// Stores an answer that is just as it was declared and owns nothing, and says whether it is one.
#[inline(always)]
fn take_plain_answer(
    given: &Result<Value, Fault>,
    answer: Answer,
    to: Word,
    words: &mut [f64],
) -> bool {
    let Ok(given) = given else { return false };
    if answer <= Answer::Bool {
        let number = match *given {
            Value::Float(float) if answer == Answer::Float => float,
            Value::Int(int) if answer != Answer::Bool => int.into(),
            Value::Bool(flag) if answer == Answer::Bool => u8::from(flag).into(),
            _ => return false,
        };
        words[to as usize] = number;
        return true;
    }
    match *given {
        Value::Null if answer == Answer::Nothing => {}
        Value::Null if answer == Answer::Agent => words[to as usize] = 0.0,
        Value::Agent(agent) if answer == Answer::Agent => words[to as usize] = agent.0.into(),
        Value::Null if answer == Answer::Handle => set_row(words, to, [0.0; 2]),
        Value::Vector(parts) if answer == Answer::Vector => set_row(words, to, parts),
        Value::Handle(Handle { of: None, id }) if answer == Answer::Handle => {
            set_row(words, to, [1.0, f64::from_bits(id)])
        }
        _ => return false,
    }
    true
}

/// Stores any answer to a call, and leaves null in its place.
#[inline(never)]
fn take_answer(
    program: &Code,
    call: &Op,
    given: &mut Result<Value, Fault>,
    words: &mut [f64],
    values: &mut [Value],
) -> Result<(), Fault> {
    let Op::Host { function, answer, to, .. } = *call else { return Ok(()) };
    let value = checked_answer(program, function, std::mem::replace(given, Ok(Value::Null))?)?;
    let output = match answer {
        Answer::Nothing => return Ok(()),
        Answer::Value => Output::Value(to),
        Answer::Vector => Output::Words(to, Form::Vector),
        Answer::Handle => Output::Words(to, Form::Handle),
        _ => Output::Words(to, Form::Number),
    };
    output.store(value, words, values);
    Ok(())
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
