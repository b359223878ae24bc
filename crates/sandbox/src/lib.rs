//! The built-in 2D world: bodies, senses, doors, weapons and grenades on the planner's terrain.
//!
//! Internal to Sandtable. It is a host like any game's, and uses only the runtime's public API.
//! It supplies senses and primitive actions; every decision is in a behavior.

mod arms;
mod body;
mod checks;
mod item;
mod memory;
mod nearby;
mod setup;
mod world;

use std::sync::LazyLock;

pub use arms::Arms;
pub use body::{Body, Gait, TaskState};
pub use item::{Flight, Item};
pub use memory::{Contact, Heard, Memory, Unheard};
use sandtable_compiler::{WorldRules, embedded_catalog};
use sandtable_model::Catalog;
pub use setup::start;
pub use world::Sandbox;
pub use world::blasts::{Blast, Cloud};
pub use world::firing::Shot;
pub use world::grenades::Thrown;
pub use world::hearing::Noise;
pub use world::play::{Controls, Input, Player, PlayerAction};
pub use world::sight::Unseen;

/// What the sandbox adds to a project: its catalog, and the checks of maps, scenarios and numbers.
pub fn rules() -> WorldRules {
    static CATALOG: LazyLock<Catalog> =
        LazyLock::new(|| embedded_catalog(include_str!("catalog.ron")));
    WorldRules {
        catalog: &CATALOG,
        is_for_behaviors: true,
        constraints: checks::CONSTRAINTS,
        check: checks::all,
    }
}
