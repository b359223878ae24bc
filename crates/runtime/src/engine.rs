//! What generated source may ask of the machine.

use crate::Fault;
use crate::typed_call::AnswerKind;

/// An error comes with the address of its instruction.
pub type Outcome<T> = Result<T, (Fault, u32)>;

/// The machine, as generated source sees it. `at` is the address of the instruction that is being carried out.
pub trait Engine {
    /// A word of a global, or of a local of the frame under way.
    fn load(&self, is_global: bool, index: u32) -> f64;

    /// The three words of a vector.
    fn load_vector(&self, is_global: bool, index: u32) -> [f64; 3];

    /// Sets such a word.
    fn store(&mut self, is_global: bool, index: u32, word: f64);

    /// Whether a message or an event may be there for the stack.
    fn has_news(&self) -> bool;

    /// Whether the frame's node has ended its work.
    fn is_done(&self) -> bool;

    /// Takes one condition from the budget.
    fn spend_test(&mut self, at: u32) -> Outcome<()>;

    /// Where a jump to an address that has no instruction leads.
    fn next_search(&mut self, target: u32) -> u32;

    /// Calls the host, given the first words of the arguments and of the answer.
    fn call(
        &mut self,
        at: u32,
        function: u32,
        answer: AnswerKind,
        places: [u32; 2],
        words: &mut [f64],
    ) -> Outcome<()>;

    /// Takes a path that needs nothing but the move to its node, and gives the next address.
    fn take(&mut self, at: u32, node: u32, words: &mut [f64]) -> Outcome<u32>;

    /// Carries out an instruction that has no source of its own, and gives the next address.
    fn interpret(&mut self, at: u32, words: &mut [f64]) -> Outcome<u32>;
}
