//! Help with typing an expression. Offsets count bytes, and any text is taken, however unfinished.

mod arguments;
mod colouring;
mod completion;
mod slots;

pub use arguments::{
    CallForm, call_template, call_templates, compared, is_plain_words, signature_at, starting_call,
    with_item,
};
pub(crate) use arguments::{argument_list, stand_in_argument};
pub use colouring::{Class, classify, coloured};
pub use completion::{Completion, Completions, complete};
pub use slots::{Filling, Slot};
