//! The flat, typed code that every expression, step and search is lowered to, and that one interpreter runs.
//!
//! An instruction names registers, of which there are two files. A word is an `f64`: a number takes one, a vector three and a
//! handle two. Everything else is a [`Value`]. Each part of an expression has registers of its own, and constants are registers
//! that start with their value, so no instruction has more than one way to find an operand.

mod calls;
mod charts;
mod interpret;
mod lower;
mod scope;
mod source;
mod values;

use std::ops::Range;

pub(crate) use calls::{Call, Passing, cells, offer};
pub use charts::Spot;
pub(crate) use charts::{ChartCode, Detail};
pub(crate) use interpret::{Executor, Files, hand_over, interpret, row};
pub(crate) use scope::{Scope, execute};
pub(crate) use values::padded;

use crate::Value;
use crate::code::{Arithmetic, Core, Operator, Pure, Type, Watch};

/// A place in the file of words.
pub(crate) type Word = u32;

/// The registers that every code begins with. The first is also a vector.
const ZERO: Word = 0;
const ONE: Word = 3;
pub(crate) const TIME: Word = 4;

/// A place in the file of values.
pub(crate) type Boxed = u32;
/// A place in the code.
pub(crate) type Address = u32;

/// No instruction lies at these. A jump to them ends the run, goes to the next frame's search, or begins a scan.
pub(crate) const END: Address = Address::MAX;
pub(crate) const NEXT_FRAME: Address = END - 1;
pub(crate) const SCAN: Address = END - 2;

/// Where a result goes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Output {
    Words(Word, Form),
    Value(Boxed),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Number,
    Vector,
    /// Whether there is one, and then the bits of its id.
    Handle,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub op: Op,
    /// 1 if it begins a condition, and so counts against the budget of those.
    pub tests: u8,
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Op {
    // The interpreter's own loop has these.
    Jump {
        target: Address,
    },
    Less(Branch),
    AtMost(Branch),
    Equal(Branch),
    /// Jumps if the stack has no message and no event to look at.
    JumpIfNoNews {
        target: Address,
    },
    /// Whether the frame's call or lasting action has ended.
    IsDone {
        to: Word,
    },
    LoadGlobal {
        index: u32,
        to: Word,
    },
    LoadLocal {
        index: u32,
        to: Word,
    },
    LoadVector {
        is_global: bool,
        index: u32,
        to: Word,
    },
    StoreGlobal {
        from: Word,
        index: u32,
    },
    StoreLocal {
        from: Word,
        index: u32,
    },
    Host(Call),
    Copy {
        from: Word,
        to: Word,
    },
    CopyVector {
        from: Word,
        to: Word,
    },
    Add {
        a: Word,
        b: Word,
        to: Word,
    },
    Subtract {
        a: Word,
        b: Word,
        to: Word,
    },
    Multiply {
        a: Word,
        b: Word,
        to: Word,
    },
    /// Any other arithmetic.
    Calculate {
        arithmetic: Arithmetic,
        a: Word,
        b: Word,
        to: Word,
    },
    Truncate {
        from: Word,
        to: Word,
    },
    /// A pure function from numbers to a number.
    Math {
        function: Pure,
        arguments: [Word; 3],
        to: Word,
    },
    Distance {
        a: Word,
        b: Word,
        to: Word,
    },
    /// Part by part. `b` is one number if its stride is 0, and a vector if it is 1.
    CalculateVector {
        arithmetic: Arithmetic,
        a: Word,
        b: Word,
        stride: u8,
        to: Word,
    },

    // These need only their registers, of which some are values.
    Box {
        from: Word,
        ty: Type,
        to: Boxed,
    },
    CopyValue {
        from: Boxed,
        to: Boxed,
    },
    Unbox {
        from: Boxed,
        to: Output,
    },
    JumpIfTruthy {
        value: Boxed,
        when: bool,
        target: Address,
    },
    Pure {
        function: Pure,
        first: Boxed,
        count: u16,
        to: Output,
    },
    List {
        first: Boxed,
        count: u32,
        to: Boxed,
    },
    Operate {
        operator: Operator,
        a: Boxed,
        b: Boxed,
        to: Output,
    },
    Convert {
        from: Boxed,
        ty: Type,
        to: Boxed,
    },
    /// Takes the item at `position` and counts that up, or jumps if there is none.
    NextItem {
        list: Boxed,
        position: Word,
        to: Boxed,
        target: Address,
    },
    JumpIfAnyItem {
        list: Boxed,
        target: Address,
    },

    // These need a `Scope`.
    LoadValue {
        is_global: bool,
        index: u32,
        to: Boxed,
    },
    /// Calls the host outside a chart, or for an answer of no fixed size. The arguments are so many values, from `first` on.
    HostWithValues {
        function: u32,
        first: Boxed,
        count: u16,
        to: Output,
    },
    Core {
        function: Core,
        first: Boxed,
        count: u16,
        to: Output,
    },
    Descriptor {
        category: u32,
        to: Word,
    },
    IsUnder {
        category: u32,
        ancestor: u32,
        to: Word,
    },
    Watch {
        function: Watch,
        name: Boxed,
        to: Boxed,
    },
    /// Makes a watch look as the agent in a register, and puts the last one there.
    SwapAgent {
        agent: Boxed,
    },
    /// Raises the error whose message is in a register.
    Fail {
        message: Boxed,
    },

    SpendItem,
    /// Draws a position in a list.
    DrawPosition {
        list: Boxed,
        to: Word,
    },
    /// These gather a list in [`Registers::kept`].
    CountKept {
        to: Word,
    },
    Keep {
        item: Boxed,
    },
    CollectKept {
        since: Word,
        to: Boxed,
    },
    /// Raises the error of an empty list, whose name is in a register.
    FailAsEmpty {
        name: Boxed,
    },
    /// Leaves an expression that has met an empty list.
    Abandon {
        target: Address,
    },

    // The rest is only for the machine.
    /// A built-in function from numbers to a number.
    CoreNumber {
        function: Core,
        arguments: [Word; 3],
        to: Word,
    },
    /// Writes one of [`ChartCode::variables`]. On trial, the search can take that back.
    Bind {
        variable: u32,
        from: Boxed,
        is_on_trial: bool,
    },
    /// Tells the tracer the value of one of [`ChartCode::parts`].
    Observe {
        part: u32,
        value: Place,
    },
    Trying {
        connector: u32,
    },
    Testing {
        condition: u32,
    },
    Tested {
        condition: u32,
        holds: bool,
    },
    JumpUnlessOutcome {
        connector: u32,
        target: Address,
    },
    /// Jumps if the path has only choices, and the node still waits for what it started.
    JumpIfWaiting {
        target: Address,
    },
    /// The connector's condition holds. The search goes on with that one's exits, which lie at the target.
    Enter {
        connector: u32,
        target: Address,
    },
    /// The connector leads to a node, so the search has found its path. It may first enter one more condition.
    /// A plain path needs nothing but the move to its node.
    Take {
        entering: Option<u32>,
        connector: u32,
        node: u32,
        is_plain: bool,
    },
    /// Takes back what a connector's try has bound or looked at. It is tried again if another event is waiting for it.
    Reject {
        connector: u32,
        may_try_again: bool,
    },
    /// A condition's exits are spent, so the search backs up over it.
    BackUp,
    Weigh {
        connector: u32,
        weight: Word,
    },
    Rank,
    /// Goes to the next connector of the choice that was entered last, if it has one.
    TryRanked,
}

/// A comparison of two words, and where it leads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    a: Word,
    b: Word,
    if_true: Address,
    if_false: Address,
}

/// The hint makes this a branch. With a conditional move, each instruction would wait for the result of the last.
#[inline(always)]
fn choose(holds: bool, if_true: Address, if_false: Address) -> Address {
    if holds {
        std::hint::cold_path();
        return if_true;
    }
    if_false
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Registers {
    pub words: Vec<f64>,
    pub values: Vec<Value>,
    pub kept: Vec<Value>,
}

impl Registers {
    /// Some values of the machine's registers, which it has unless they are lent to the interpreter.
    #[inline]
    pub fn values_in<'r>(registers: &'r Option<&mut Self>, range: &Range<Boxed>) -> &'r [Value] {
        registers.as_ref().map_or(&[], |it| &it.values[range.start as usize..range.end as usize])
    }
}

/// The code of one expression that is evaluated outside a chart.
#[derive(Debug)]
pub(crate) struct Routine {
    code: Vec<Instruction>,
    registers: Registers,
    result: Boxed,
}

/// Where an expression's value lies.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Words(Word, Type),
    Value(Boxed),
}

impl Op {
    /// Each address that it may jump to, other than those which the machine works out.
    fn targets_mut(&mut self) -> impl Iterator<Item = &mut Address> {
        let (first, second) = match self {
            Self::Less(it) | Self::AtMost(it) | Self::Equal(it) => {
                (Some(&mut it.if_true), Some(&mut it.if_false))
            }
            Self::Host(call) => (Some(&mut call.inside), Some(&mut call.outside)),
            Self::Jump { target }
            | Self::JumpIfNoNews { target }
            | Self::JumpIfTruthy { target, .. }
            | Self::JumpIfAnyItem { target, .. }
            | Self::JumpIfWaiting { target }
            | Self::JumpUnlessOutcome { target, .. }
            | Self::NextItem { target, .. }
            | Self::Abandon { target }
            | Self::Enter { target, .. } => (Some(target), None),
            _ => (None, None),
        };
        first.into_iter().chain(second)
    }
}

impl Form {
    /// A type whose words have this form.
    fn ty(self) -> Type {
        match self {
            Self::Number => Type::Float,
            Self::Vector => Type::Vector,
            Self::Handle => Type::Handle(0),
        }
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct NodeCode {
    pub search: Address,
    /// The try of its last connector, if that only waits for the node to be done, or else [`END`]. The search leaves it out.
    pub when_done: Address,
    /// How many conditions the search tests if it finds none true, while nothing has ended.
    pub tests: u32,
    /// All its steps and then a scan, if it is an action whose steps call no built-in function that needs the run. Else it is [`END`].
    pub plain_pass: Address,
    /// The place of its first step among all steps, and how many it has.
    pub first_step: u32,
    pub steps: u16,
    /// While no message or event waits and nothing has ended, its search finds nothing for so many ticks on the node.
    pub quiet_ticks: u32,
}
