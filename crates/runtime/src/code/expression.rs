//! Typed expressions.

use std::any::Any;
use std::ops::Range;
use std::sync::OnceLock;

use super::{Slot, Type};
use crate::Value;

/// An expression with the text that its spans refer to.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub text: std::sync::Arc<str>,
    pub expr: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub op: Op,
    pub ty: Type,
    /// The bytes of its text. The span is empty for what the author did not write, which is not traced.
    pub span: Range<u32>,
    pub lowered: Lowered,
}

/// An expression's own code, from when it is first evaluated outside a chart. It is no part of what the expression is.
#[derive(Default)]
pub struct Lowered(pub(crate) OnceLock<Box<dyn Any + Send + Sync>>);

impl Clone for Lowered {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// An experiment's fingerprint is made from this, so it must not show whether the expression has been evaluated.
impl std::fmt::Debug for Lowered {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("_")
    }
}

impl PartialEq for Lowered {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// A constant of a type that is kept as a number.
    Number(f64),
    Constant(Value),
    Variable(Slot),
    /// The agent's descriptor in a category, with its rules applied.
    Descriptor(u32),
    /// Both operands are kept as numbers.
    Arithmetic(Arithmetic, Box<[Expr; 2]>),
    /// Both operands are kept as numbers.
    Compare(Comparison, Box<[Expr; 2]>),
    /// An operator on values of any kind.
    Dynamic(Operator, Box<[Expr; 2]>),
    Not(Box<Expr>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    Choice(Box<[Expr; 3]>),
    Sequence(Vec<Expr>),
    List(Vec<Expr>),
    /// Brings its operand to this expression's type.
    Convert(Box<Expr>),
    /// Whether the descriptor of a category is this one or lies under it.
    IsUnder(u32, u32),
    Pure(Pure, Vec<Expr>),
    Core(Core, Vec<Expr>),
    Host(u32, Vec<Expr>),
    Over(Over, Vec<Expr>),
    /// `it`: the item that the innermost [`Op::Over`] has come to.
    Item,
    /// A function that only tests and watches call. It is never part of a program.
    Watch(Watch, Vec<Expr>),
    /// What did not compile. It raises an error with this message.
    Broken(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Arithmetic(Arithmetic),
    Compare(Comparison),
    Identical,
}

/// Declares an enum of operators or built-in functions, each named as in a library.
macro_rules! functions {
    ($(#[$doc:meta])* $kind:ident: $($name:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $kind {
            $($name),*
        }

        impl $kind {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            pub fn named(name: &str) -> Option<Self> {
                Self::NAMES.iter().position(|other| *other == name).map(|index| [$(Self::$name),*][index])
            }
        }
    };
}

functions! {
    Arithmetic: Add Subtract Multiply Divide Remainder BitAnd BitOr BitXor ShiftLeft ShiftRight ShiftRightUnsigned
}

functions! {
    Comparison: Equal NotEqual Less LessOrEqual Greater GreaterOrEqual
}

functions! {
    /// A built-in function whose result depends on its arguments alone.
    Pure:
    None If Bool Int Float Text Agent Any Float32
    Abs Min Max Clamp Lerp Floor Ceil Round Sqrt Pow Exp Ln Sin Cos Atan2
    Vector Distance Toward Turned Length Item Append Remove Contains
}

functions! {
    /// A built-in function that reads or changes the run.
    Core:
    IsDone Failed Retry Resume Rethrow ErrorMessage
    Time After For Becomes Cooldown Chance Rate Random RandomInt
    Me MyName CreateAgent DestroyAgent Exists IsFinished SetBehavior PushBehavior StartParallel StopParallel
    SetAgentGlobal SetUpdateFrequency SetUpdatePriority
    JoinGroup LeaveGroup DestroyGroup GroupSize SendToGroup SendMessage
    HasMessage NextMessage MessageType MessageSender MessageData
    Send On EventPart
    CreateBoard DestroyBoard HasBoard PostToBoard ReadBoard
}

functions! {
    /// A built-in function that goes through a list.
    Over: Where Some All Sum Best OneOf
}

impl Over {
    /// Whether it has no answer for an empty list.
    pub fn needs_an_item(self) -> bool {
        matches!(self, Self::Best | Self::OneOf)
    }
}

functions! {
    /// A built-in function that looks at a run from outside. The first argument of each is a name.
    Watch:
    IsDoing Starts Finishes FirstStart FirstFinish LastStart LastFinish Named Of Count
}

impl Pure {
    /// Whether it goes from numbers to a float.
    pub(crate) fn is_math(self) -> bool {
        (Self::Float32 as u8..=Self::Atan2 as u8).contains(&(self as u8))
    }
}

impl Core {
    /// The type of its answer, if it goes from numbers to a number.
    pub(crate) fn number_type(self) -> Option<Type> {
        use Core::*;
        match self {
            IsDone | Failed | After | For | Becomes | Cooldown | Chance | Rate | HasMessage
            | On => Some(Type::Bool),
            Time | Random => Some(Type::Float),
            RandomInt => Some(Type::Int),
            Me => Some(Type::Agent),
            _ => None,
        }
    }

    /// Whether it can be worked out between ticks, and changes nothing.
    pub fn can_be_watched(self) -> bool {
        use Core::{
            EventPart, Exists, GroupSize, HasBoard, IsFinished, Me, MyName, ReadBoard, Time,
        };
        matches!(
            self,
            Time | Me | MyName | Exists | IsFinished | GroupSize | HasBoard | ReadBoard | EventPart
        )
    }

    /// Whether it asks about a frame's time on its node.
    pub fn times_the_node(self) -> bool {
        matches!(self, Self::After | Self::For | Self::Becomes)
    }

    /// Whether only a condition can ask it. The compiler adds a last argument to each, which is its key.
    pub fn is_timer(self) -> bool {
        self.times_the_node() || self == Self::Cooldown
    }
}

impl Expr {
    pub fn new(op: Op, ty: Type) -> Self {
        Self { op, ty, span: 0..0, lowered: Lowered::default() }
    }

    /// The value must be of this type.
    pub fn constant(value: Value, ty: Type) -> Self {
        Self::new(if ty.is_number() { Op::Number(value.number()) } else { Op::Constant(value) }, ty)
    }

    pub fn as_constant(&self) -> Option<Value> {
        match &self.op {
            Op::Number(number) => Some(Value::from_number(*number, self.ty)),
            Op::Constant(value) => Some(value.clone()),
            _ => None,
        }
    }

    pub fn operands(&self) -> &[Expr] {
        match &self.op {
            Op::Number(_)
            | Op::Constant(_)
            | Op::Variable(_)
            | Op::Descriptor(_)
            | Op::IsUnder(..)
            | Op::Item
            | Op::Broken(_) => &[],
            Op::Arithmetic(_, pair)
            | Op::Compare(_, pair)
            | Op::Dynamic(_, pair)
            | Op::And(pair)
            | Op::Or(pair) => &**pair,
            Op::Not(inner) | Op::Convert(inner) => std::slice::from_ref(inner),
            Op::Choice(parts) => &**parts,
            Op::Sequence(items)
            | Op::List(items)
            | Op::Pure(_, items)
            | Op::Core(_, items)
            | Op::Over(_, items)
            | Op::Watch(_, items)
            | Op::Host(_, items) => items,
        }
    }

    /// The key of a timer.
    pub(crate) fn key(&self) -> Option<u32> {
        Some(self.operands().last()?.as_constant()?.number() as u32)
    }

    /// The first of this expression and those within it that passes a test.
    pub fn find(&self, test: &impl Fn(&Op) -> bool) -> Option<&Self> {
        if test(&self.op) {
            return Some(self);
        }
        self.operands().iter().find_map(|operand| operand.find(test))
    }

    /// Whether this expression or any within it passes a test.
    pub fn any(&self, test: &impl Fn(&Op) -> bool) -> bool {
        self.find(test).is_some()
    }
}
