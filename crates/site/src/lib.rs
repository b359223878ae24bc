//! A project's map as terrain, made-up buildings, and the table of numbers that a project can set.
//!
//! Internal to Sandtable. It has no agents, so the map editor, the planner and pictures need nothing more.

pub mod generation;
pub mod numbers;
mod places;
mod plane;
mod site;
mod variation;

pub use numbers::{Number, Numbers};
pub use places::places_of;
pub use plane::{Planar, bounds, location_of, on_floor, position_of, spot_of, turn_between};
pub use site::Site;
pub use site::relief::too_fine;
pub use variation::varied;
