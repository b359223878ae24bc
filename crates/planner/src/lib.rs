//! Plans a person's route over terrain and through buildings, out of the sight of threats.
//!
//! It follows section 4 of Reece, Kraus and Dumanoir, *Tactical Movement Planning for Individual
//! Combatants*. Describe a place as a [`Layout`], make a [`Terrain`] of it, and ask that for routes,
//! cover and sight lines. It reads no clock and draws no random number, so the same question always
//! gets the same answer.
//!
//! ```
//! use sandtable_planner::{Layout, Outcome, Pace, Position, Settings, Terrain, Threat, Wall};
//!
//! let mut layout = Layout::new([0.0, 0.0], [40.0, 40.0]);
//! layout.walls.push(Wall::new([0.0, 12.0], [40.0, 12.0]).with_height(1.0));
//! let terrain = Terrain::new(layout)?;
//!
//! let mut settings = Settings::default();
//! settings.threats.push(Threat::new(Position::new(20.0, 35.0)));
//! let outcome = terrain.plan(Position::new(5.0, 11.0), Position::new(35.0, 11.0), &settings);
//!
//! let Outcome::Route(route) = outcome else { panic!("{outcome:?}") };
//! assert!(route.legs.iter().all(|leg| leg.pace == Pace::Crawl));
//! # Ok::<(), sandtable_planner::LayoutError>(())
//! ```
//!
//! # What is promised
//!
//! A program that uses only what these pages show keeps working, unless a change is worth it to its
//! users, and then the changelog gives the step to take. Types marked `#[non_exhaustive]` may grow. Items
//! marked `#[doc(hidden)]` are for Sandtable's own crates, and any version may change them.
//!
//! The feature `serde` lets a [`Position`], a [`DoorState`] and a route's [`Leg`]s be saved.

#![warn(missing_docs)]

#[doc(hidden)]
pub mod geometry;
mod layout;
mod neighbours;
mod outcome;
mod planning;
mod position;
mod search;
mod settings;
mod terrain;
mod tiles;

pub use layout::{
    Door, DoorState, Feature, Ground, Layout, LayoutError, Obstacle, Relief, Stairs, Tree, Wall,
    Window,
};
pub use outcome::{Action, Cost, Leg, NoRoute, Outcome, Pace, Route, Subject};
#[doc(hidden)]
pub use outcome::{Cover, Survey};
pub use position::{FLOOR_HEIGHT_M, Point, Position, Posture, Viewpoint};
pub use settings::{Settings, Threat};
pub use terrain::{Obstruction, Room, Terrain, Way};
#[doc(hidden)]
pub use tiles::TileMap;
