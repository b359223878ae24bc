//! The interpreter's loop. It has the instructions on words, and hands the others to what it runs on.

use super::values::operate;
use super::{Address, Branch, END, Instruction, Op, Word, cells, choose, offer};
use crate::code::{Arithmetic, Code};
use crate::{AgentId, Fault, Host, Value, pure};

/// The words, the values, and the items of the lists that are being gathered.
pub(crate) type Files<'r> = (&'r mut [f64], &'r mut [Value], &'r mut Vec<Value>);

/// What code runs on: the machine, a stack where it lies, or the scope of an expression outside a chart, which needs few of these.
pub(crate) trait Executor<'a> {
    type Host: Host;

    fn program(&self) -> &'a Code;

    /// The host of [`Op::Host`], and the agent that calls it.
    fn host(&mut self) -> (&mut Self::Host, AgentId);

    /// So many words of a global, or of a local of the frame under way.
    fn load<const N: usize>(&self, is_global: bool, index: u32) -> [f64; N];

    /// Carries out an instruction that needs more than its registers. It gives the target of a jump.
    fn carry_out(&mut self, op: &Op, at: Address, files: Files) -> Result<Option<Address>, Fault>;

    fn store_word(&mut self, _is_global: bool, _index: u32, _word: f64) {}

    fn tell_of_call(&mut self, _function: u32) {}

    /// Whether a message or an event may be there for the stack.
    fn has_news(&self) -> bool {
        false
    }

    fn is_done(&self) -> bool {
        false
    }

    /// Takes some conditions from their budget, before the instruction at an address.
    fn spend_tests(&mut self, _count: u8, _at: Address) -> Result<(), Fault> {
        Ok(())
    }

    /// Ends the search with a move to a node, and says so, unless there is more to put in order.
    fn take_plain_path(&mut self, _node: u32) -> bool {
        false
    }

    /// Where a jump to one of the addresses that have no instruction leads.
    fn next_search(&mut self, _target: Address) -> Address {
        END
    }
}

#[inline(always)]
pub(crate) fn row<const N: usize>(words: &[f64], first: usize) -> [f64; N] {
    let mut row = [0.0; N];
    row.copy_from_slice(&words[first..first + N]);
    row
}

#[inline(always)]
fn set_row<const N: usize>(words: &mut [f64], first: Word, row: [f64; N]) {
    words[first as usize..first as usize + N].copy_from_slice(&row);
}

#[inline(never)]
fn calculate_vector(arithmetic: Arithmetic, [a, b, to]: [Word; 3], stride: u8, words: &mut [f64]) {
    let part = |nth: u32| {
        arithmetic.apply(words[(a + nth) as usize], words[(b + nth * u32::from(stride)) as usize])
    };
    let parts = [part(0), part(1), part(2)];
    set_row(words, to, parts);
}

/// Runs from an address until the code ends. An error comes with its instruction's address.
#[inline(always)]
pub(crate) fn interpret<'a>(
    executor: &mut impl Executor<'a>,
    code: &[Instruction],
    (words, values, kept): Files,
    mut at: Address,
) -> Result<(), (Fault, Address)> {
    macro_rules! word {
        ($register:expr) => {
            words[$register as usize]
        };
    }
    // The loop has no closures, since a game's build may not inline them.
    macro_rules! blamed {
        ($outcome:expr) => {
            match $outcome {
                Ok(value) => value,
                Err(fault) => return Err((fault, at)),
            }
        };
    }
    macro_rules! branch {
        ($branch:ident, $test:tt) => {{
            let Branch { a, b, if_true, if_false } = *$branch;
            at = choose(word!(a) $test word!(b), if_true, if_false);
            continue;
        }};
    }
    loop {
        let Some(Instruction { op, tests }) = code.get(at as usize) else {
            at = executor.next_search(at);
            if at == END {
                return Ok(());
            }
            continue;
        };
        blamed!(executor.spend_tests(*tests, at));
        match *op {
            Op::Jump { target } => {
                at = target;
                continue;
            }
            Op::JumpIfNoNews { target } => {
                at = choose(executor.has_news(), at + 1, target);
                continue;
            }
            Op::Less(ref it) => branch!(it, <),
            Op::AtMost(ref it) => branch!(it, <=),
            Op::Equal(ref it) => branch!(it, ==),
            Op::Host(ref call) => {
                let (program, words) = (executor.program(), cells(words, call.to));
                let answered =
                    blamed!(offer(executor.host(), call.function, call.arguments, words));
                at = blamed!(call.finish(answered, program, executor.host(), words, values));
                executor.tell_of_call(call.function);
                continue;
            }
            Op::Take { node, is_plain: true, .. } if executor.take_plain_path(node) => {
                return Ok(());
            }
            Op::IsDone { to } => word!(to) = u8::from(executor.is_done()).into(),
            Op::LoadGlobal { index, to } => [word!(to)] = executor.load(true, index),
            Op::LoadLocal { index, to } => [word!(to)] = executor.load(false, index),
            Op::LoadVector { is_global, index, to } => {
                set_row::<3>(words, to, executor.load(is_global, index))
            }
            Op::StoreGlobal { from, index } => executor.store_word(true, index, word!(from)),
            Op::StoreLocal { from, index } => executor.store_word(false, index, word!(from)),
            Op::Copy { from, to } => word!(to) = word!(from),
            Op::CopyVector { from, to } => set_row::<3>(words, to, row(words, from as usize)),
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
                word!(to) = pure::distance(row(words, a as usize), row(words, b as usize))
            }
            Op::CalculateVector { arithmetic, a, b, stride, to } => {
                calculate_vector(arithmetic, [a, b, to], stride, words)
            }
            // Naming them all lets the table of jumps do without a check of its range.
            Op::Box { .. }
            | Op::CopyValue { .. }
            | Op::Unbox { .. }
            | Op::JumpIfTruthy { .. }
            | Op::Pure { .. }
            | Op::List { .. }
            | Op::Operate { .. }
            | Op::Convert { .. }
            | Op::NextItem { .. }
            | Op::JumpIfAnyItem { .. }
            | Op::LoadValue { .. }
            | Op::HostWithValues { .. }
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
            | Op::TryRanked => {
                let target = blamed!(hand_over(executor, op, at, (words, values, kept)));
                at = target.unwrap_or(at + 1);
                continue;
            }
        }
        at += 1;
    }
}

/// Carries out an instruction that is not on words alone. It gives the target of a jump.
#[inline(always)]
pub(crate) fn hand_over<'a>(
    executor: &mut impl Executor<'a>,
    op: &Op,
    at: Address,
    files: Files,
) -> Result<Option<Address>, Fault> {
    match op {
        Op::Box { .. }
        | Op::CopyValue { .. }
        | Op::Unbox { .. }
        | Op::JumpIfTruthy { .. }
        | Op::Pure { .. }
        | Op::List { .. }
        | Op::Operate { .. }
        | Op::Convert { .. }
        | Op::NextItem { .. }
        | Op::JumpIfAnyItem { .. } => operate(executor.program(), op, files.0, files.1),
        _ => executor.carry_out(op, at, files),
    }
}
