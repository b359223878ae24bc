//! An open project: every change to it as one named, undoable edit, and saving.
//!
//! Internal to Sandtable. The window queues edits and this crate applies them, so all of it is
//! tested without a window.

mod edit;

pub use edit::{Alignment, ChartEdit, ChartRef, Clip, Edit, Mark, Selection, Symbol};
