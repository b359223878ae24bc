//! The built-in 2D world: bodies, senses, doors, weapons and grenades on the planner's terrain.
//!
//! Internal to Sandtable. It is a host like any game's, and uses only the runtime's public API.
//! It supplies senses and primitive actions; every decision is in a behavior.

mod activity;
mod arms;
mod blasts;
mod body;
mod bombs;
mod checks;
mod crowd;
mod doors;
mod events;
mod firing;
mod functions;
mod grenades;
mod hearing;
mod hosting;
mod journey;
mod memory;
mod nearby;
mod numbers;
mod percepts;
mod plane;
mod play;
mod repeating;
mod setup;
mod sight;
mod site;
mod steering;
mod threats;
mod world;

use std::sync::LazyLock;

pub use arms::Arms;
pub use blasts::{Blast, Cloud};
pub use body::{Body, Condition};
pub use firing::Shot;
pub use grenades::Thrown;
pub use hearing::{Noise, Unheard};
pub use journey::Gait;
pub use memory::{Contact, Heard, Memory};
pub use numbers::{Number, Numbers};
pub use plane::{Planar, location_of, position_of};
pub use play::{Controls, Input, Player, PlayerAction};
use sandtable_compiler::{WorldRules, embedded_catalog};
use sandtable_model::Catalog;
pub use setup::{places_of, start};
pub use sight::Unseen;
pub use site::Site;
pub use world::Sandbox;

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
