//! The geometry of a drawing: shapes sized to their text, connector routes and automatic layout.
//!
//! Internal to Sandtable: this API is not promised.
//! Nothing here paints or loads a font, and the same variant always gives the same chart.
//! Lengths are in points at 100% zoom, with y downward.

mod annotations;
mod chart;
mod index;
mod layout;
mod lettering;
mod outline;
mod rect;
mod route;
mod routing;
mod shape;
mod text;

pub use chart::Chart;
pub use layout::{arrange, clear_position, make_room};
pub use lettering::Lettering;
pub use rect::Rect;
pub use route::{BADGE_RADIUS, Label, Route};
pub use shape::{COORDINATE_LIMIT, Marks, Shape, ShapeKind, Tag};
pub use text::{Font, Line, Role, Run};
