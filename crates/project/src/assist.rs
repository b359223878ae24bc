//! Help with typing an expression. Offsets count bytes, and any text is taken, however unfinished.

mod arguments;
mod colouring;
mod completion;

pub use arguments::{CallForm, call_template, is_plain_words, signature_at, starting_call};
pub(crate) use arguments::{argument_list, stand_in_argument};
pub use colouring::{Class, classify};
pub use completion::{Completion, Completions, complete};
