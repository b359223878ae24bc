//! An open project: every change to it as one named, undoable edit, and saving.
//!
//! Internal to Sandtable. The window queues edits and this crate applies them, so all of it is
//! tested without a window.

mod apply;
pub mod assist;
mod clip;
mod differences;
pub mod drafting;
mod edit;
mod fields;
mod finding;
mod fixes;
mod found;
mod fresh;
mod history;
mod names;
mod outdated_calls;
pub mod outline;
mod recovery;
mod refusal;
mod reloading;
mod saving;
mod session;
mod symbol;
mod syntax;
mod variant_table;

pub use clip::Clip;
pub use edit::{Applied, CaseEdit, Edit};
pub use fixes::Fix;
pub use found::Found;
pub use fresh::{free_name, lasting_part};
pub use outdated_calls::{EarlierVersion, add_outdated_calls, has_unrecorded_moves};
pub use recovery::{AbandonedCopy, Recovery};
pub use refusal::Refusal;
pub use reloading::Keep;
pub use sandtable_model::{Alignment, ChartEdit, Mark, Selection};
pub use saving::SaveError;
pub use session::Session;
pub use symbol::{ChartRef, Symbol};
pub use variant_table::{VariantRow, VariantTable};
