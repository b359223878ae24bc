//! Calls of the host whose arguments and answer stay in the interpreter's registers.

use std::cell::Cell;

use crate::code::Type;
use crate::{AgentId, Choice, Handle, Value};

/// How many numbers the arguments of a typed call may have in all.
pub(crate) const MOST_WORDS: usize = 16;

/// The arguments of a call that comes to [`Host::call_typed`](crate::Host::call_typed), and the place for its answer.
///
/// | In the catalog | In Rust |
/// |---|---|
/// | `bool`, `int`, `float` | `bool`, `i32`, `f64` |
/// | `vector` | `[f64; 3]` |
/// | An enum | [`Choice`] |
/// | `agent`, a handle | `Option<AgentId>`, `Option<Handle>` |
/// | An action's answer | `()` |
#[derive(Debug)]
pub struct TypedCall<'a> {
    pub(crate) arguments: &'a [Cell<f64>; MOST_WORDS],
    pub(crate) answer: &'a [Cell<f64>; 3],
}

/// What [`TypedCall::answer`] or [`TypedCall::pass`] gives, to be handed back to the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Answered(pub(crate) AnswerKind);

/// What a host has answered with, or is expected to.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
#[repr(u8)]
pub enum AnswerKind {
    Float,
    Int,
    Bool,
    Agent,
    Handle,
    Vector,
    Enum,
    Nothing,
    /// It is never expected, since the position that a host gives must first be checked.
    Choice,
    /// The host wants the call with values.
    Passed,
}

impl TypedCall<'_> {
    /// The one argument, or a tuple of up to eight. The types must be those of the function's parameters.
    #[inline(always)]
    pub fn arguments<A: TypedArguments>(&self) -> A {
        A::read(self.arguments)
    }

    /// Answers a predicate, or with `()` an action. An answer of the wrong type is an error in the behavior.
    #[inline(always)]
    pub fn answer<A: TypedAnswer>(&self, answer: A) -> Answered {
        Answered(answer.write(self.answer))
    }

    /// Leaves the call to [`Host::call`](crate::Host::call).
    #[inline(always)]
    pub fn pass(&self) -> Answered {
        Answered(AnswerKind::Passed)
    }

    /// The arguments as values.
    pub(crate) fn values(&self, parameters: &[(String, Type)]) -> impl Iterator<Item = Value> {
        let (words, mut first) = (self.arguments.each_ref().map(Cell::get), 0);
        parameters.iter().map(move |(_, ty)| {
            first += ty.width();
            Value::from_words(&words[first - ty.width()..], *ty)
        })
    }
}

impl AnswerKind {
    /// What a function that gives this type is expected to answer with, if it can have typed calls.
    pub(crate) fn of(returns: Option<Type>) -> Option<Self> {
        Some(match returns {
            None => Self::Nothing,
            Some(Type::Bool) => Self::Bool,
            Some(Type::Int) => Self::Int,
            Some(Type::Float) => Self::Float,
            Some(Type::Vector) => Self::Vector,
            Some(Type::Handle(_)) => Self::Handle,
            Some(Type::Agent) => Self::Agent,
            Some(Type::Enum(_)) => Self::Enum,
            Some(Type::Text | Type::List | Type::Any) => return None,
        })
    }

    /// The value that a host would have given in place of these words.
    #[inline(always)]
    pub(crate) fn value(self, words: &[Cell<f64>]) -> Value {
        match self {
            Self::Float => f64::read(words).into(),
            Self::Int => i32::read(words).into(),
            Self::Bool => bool::read(words).into(),
            Self::Agent => Option::<AgentId>::read(words).into(),
            Self::Enum | Self::Choice => Choice::read(words).into(),
            Self::Vector => <[f64; 3]>::read(words).into(),
            Self::Handle => Option::<Handle>::read(words).into(),
            Self::Nothing | Self::Passed => Value::Null,
        }
    }
}

/// A type that [`TypedCall::arguments`] can give.
pub trait TypedArguments {
    #[doc(hidden)]
    const WIDTH: usize = 1;

    #[doc(hidden)]
    fn read(words: &[Cell<f64>]) -> Self;
}

/// A type that [`TypedCall::answer`] can take.
pub trait TypedAnswer {
    #[doc(hidden)]
    fn write(self, words: &[Cell<f64>; 3]) -> AnswerKind;
}

/// The low 32 bits of a whole number. Adding this puts them at the end of the float, which is quicker than `as` with its limits.
#[inline(always)]
pub(crate) fn low_bits(whole: f64) -> u32 {
    (whole + 6_755_399_441_055_744.0).to_bits() as u32
}

/// A host that asks for more than there can be gets zeros.
#[inline(always)]
fn word(words: &[Cell<f64>], nth: usize) -> f64 {
    if nth < words.len() { words[nth].get() } else { 0.0 }
}

#[inline(always)]
pub(crate) fn set_words<const N: usize>(words: &[Cell<f64>], numbers: [f64; N]) {
    for nth in 0..N {
        words[nth].set(numbers[nth]);
    }
}

macro_rules! typed {
    ($($ty:ty, $kind:ident, $width:literal, |$words:ident| $read:expr, |$it:ident| $written:expr;)*) => {$(
        impl TypedArguments for $ty {
            const WIDTH: usize = $width;

            #[inline(always)]
            fn read($words: &[Cell<f64>]) -> Self {
                $read
            }
        }

        impl TypedAnswer for $ty {
            #[inline(always)]
            fn write(self, words: &[Cell<f64>; 3]) -> AnswerKind {
                let $it = self;
                set_words::<$width>(words, $written);
                AnswerKind::$kind
            }
        }
    )*};
}

typed! {
    (), Nothing, 0, |_words| {}, |_it| [];
    bool, Bool, 1, |words| word(words, 0) != 0.0, |it| [u8::from(it).into()];
    i32, Int, 1, |words| low_bits(word(words, 0)) as i32, |it| [it.into()];
    f64, Float, 1, |words| word(words, 0), |it| [it];
    [f64; 3], Vector, 3, |words| [word(words, 0), word(words, 1), word(words, 2)], |it| it;
    Choice, Choice, 1, |words| Choice::new(low_bits(word(words, 0))), |it| [it.index().into()];
    Option<AgentId>, Agent, 1,
        |words| (word(words, 0) != 0.0).then(|| AgentId(low_bits(word(words, 0)))),
        |it| [it.map_or(0.0, |agent| agent.0.into())];
    Option<Handle>, Handle, 2,
        |words| (word(words, 0) != 0.0).then(|| Handle::new(word(words, 1).to_bits())),
        |it| it.map_or([0.0; 2], |handle| [1.0, f64::from_bits(handle.id())]);
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: TypedArguments, $($rest: TypedArguments),*> TypedArguments for ($first, $($rest),*) {
            const WIDTH: usize = $first::WIDTH $(+ $rest::WIDTH)*;

            #[inline(always)]
            fn read(mut words: &[Cell<f64>]) -> Self {
                (next::<$first>(&mut words), $(next::<$rest>(&mut words)),*)
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H);

#[inline(always)]
fn next<A: TypedArguments>(words: &mut &[Cell<f64>]) -> A {
    let argument = A::read(words);
    *words = words.get(A::WIDTH..).unwrap_or_default();
    argument
}
