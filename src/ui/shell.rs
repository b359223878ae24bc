//! The window around the panels. It lays them out, and carries out their requests.

mod app;
mod dock;
mod fonts;
mod layouts;
mod lesson;
mod map_preview;
mod modal;
mod palette;
mod picker;
pub(super) mod platform;
mod stored_pane;
mod toolbar;
mod tour;
mod type_ahead;
mod welcome;

pub use app::App;
pub(super) use app::files;
