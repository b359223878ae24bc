//! The documents that authors edit, their RON text, and the syntax of expressions.
//!
//! Internal to Sandtable: the file format is promised, this API is not.
//! Nothing here knows what a name means; a half-drawn document is as valid as a finished one.

#[macro_use]
mod choices;

mod behavior;
pub mod cases;
mod catalog;
mod causes;
mod chart_edit;
pub mod colour;
mod declarations;
mod disk;
mod document;
pub mod experiment;
pub mod expression;
pub mod limits;
mod locate;
mod manifest;
pub mod map;
mod markup;
pub mod merging;
pub mod paths;
pub mod phrase;
mod place;
mod population;
mod problem;
mod project;
mod reading;
mod roster;
pub mod scenario;
pub mod sentence;
mod sharing;
mod stand_ins;
pub mod test;
mod text;
pub mod training;
mod varying;
mod wording;

pub use behavior::{
    Behavior, Change, ChoiceBy, Connector, ConnectorId, Difference, Each, Element, ElementId,
    ElementKind, FAILED, Mark, Mode, Overrides, PartId, Point, Variant,
};
pub use catalog::{
    Action, Catalog, Direction, Enumeration, Event, Group, Handle, Parameter, Predicate,
};
pub use causes::by_cause;
pub use chart_edit::{Alignment, ChartEdit, Selection};
pub use choices::Choices;
pub use declarations::{
    Attribute, Category, Descriptor, Descriptors, Globals, Variable, item_type_span,
};
pub use disk::{
    DiskError, Operation, OperationHook, Output, OutputKind, PRIVATE_FOLDER, Stamps, Transaction,
    bytes_for, opens_with_key, private_folder, read_bytes, read_file, read_manifest, read_text,
    remove_leftover, replace_document, require_distinct, require_empty_folder, require_reopenable,
    require_room, write_bytes, write_file,
};
pub use document::{Document, DocumentKind};
pub use locate::{Locator, line_and_column};
pub use manifest::{FORMAT_VERSION, Manifest, Settings, WorldKind};
pub use map::Map;
pub use markup::{is_sealed, printable, sealed};
pub use merging::markers::conflict_sides;
pub use paths::{MANIFEST_PATH, file_name, is_inside_a_project};
pub use place::{Key, Place, Pointer};
pub use population::{Correlation, Part, Population, Spread};
pub use problem::{NameKind, Problem, ProblemKind, Remedy, Severity, UnknownName};
pub use project::{File, Project};
pub use roster::{Roster, csv_of, csv_rows, table_rows};
pub use scenario::{Participant, Scenario};
pub use stand_ins::{ActionStandIn, PredicateStandIn, StandIns};
pub use text::{Decoded, GuessedEncoding, decode};
pub use wording::{closest, counted, did_you_mean, trimmed};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
