//! What the source of `export --to rust-source` is written against. It changes with the lowered code.

pub use crate::code::{Arithmetic, Pure};
pub use crate::engine::{Engine, Outcome};
use crate::host::forward_to;
pub use crate::typed_call::AnswerKind;
use crate::{
    ActionId, AgentId, Answered, Fault, Host, HostCall, Progress, TypedCall, Value, bytecode, pure,
};

pub const END: u32 = bytecode::END;
pub const NEXT_FRAME: u32 = bytecode::NEXT_FRAME;
pub const SCAN: u32 = bytecode::SCAN;

/// One library's lowered code, printed as Rust.
pub trait Generated {
    /// The source is used only for lowered code that has this fingerprint.
    fn fingerprint() -> &'static str;

    /// Does what the interpreter's loop does.
    fn run(engine: &mut impl Engine, words: &mut [f64], at: u32) -> Outcome<()>;
}

/// A host whose ticks run the source of `G` in place of the interpreter.
pub struct WithGenerated<G, H>(pub G, pub H);

impl<G: Generated, H: Host> Host for WithGenerated<G, H> {
    forward_to!(|this| this.1);

    #[inline(always)]
    fn generated_for() -> Option<&'static str> {
        Some(G::fingerprint())
    }

    #[inline(always)]
    fn run_generated(engine: &mut impl Engine, words: &mut [f64], at: u32) -> Outcome<()> {
        G::run(engine, words, at)
    }
}

#[inline(always)]
pub fn calculate(arithmetic: Arithmetic, a: f64, b: f64) -> f64 {
    arithmetic.apply(a, b)
}

#[inline(always)]
pub fn math(function: Pure, x: f64, y: f64, z: f64) -> f64 {
    pure::math(function, x, y, z)
}

#[inline(always)]
pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    pure::distance(a, b)
}
