//! The built-in 2D world: bodies, sight and hearing, doors and weapons.
//!
//! Internal to Sandtable. It is a host like any game's, and uses only the runtime's public API.
//! It supplies senses and primitive actions; every decision is in a behavior.

mod activity;
mod body;
mod functions;
mod ground;
mod numbers;
mod route;
mod scenario;
mod world;

use std::sync::LazyLock;

pub use body::{Body, Condition};
pub use ground::{Door, Ground, Segment};
pub use numbers::{BODY_RADIUS_M, HALF_VIEW_RADIANS};
use sandtable_compiler::{WorldRules, embedded_catalog};
use sandtable_model::Catalog;
pub use scenario::start;
pub use world::{Sandbox, Shot};

/// What the sandbox adds to a project: its catalog, and the checks of maps and scenarios.
pub fn rules() -> WorldRules {
    static CATALOG: LazyLock<Catalog> =
        LazyLock::new(|| embedded_catalog(include_str!("catalog.ron")));
    WorldRules { catalog: &CATALOG, check: scenario::check }
}
