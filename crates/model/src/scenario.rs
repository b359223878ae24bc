//! Maps, and the scenarios that put agents on them. Both are named by their file's stem.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::is_default;

/// A place on a map, in metres east and north.
pub type Spot = (f64, f64);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Map {
    #[serde(skip_serializing_if = "is_default")]
    pub walls: Vec<Wall>,
    #[serde(skip_serializing_if = "is_default")]
    pub doors: Vec<Door>,
    #[serde(skip_serializing_if = "is_default")]
    pub cover: Vec<Cover>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wall {
    pub from: Spot,
    pub to: Spot,
}

/// Fills a gap between walls, and is hinged at `from`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Door {
    pub from: Spot,
    pub to: Spot,
    #[serde(default, skip_serializing_if = "is_default")]
    pub open: bool,
}

/// A low box, between two opposite corners, that hides whoever crouches behind it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cover {
    pub from: Spot,
    pub to: Spot,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    pub map: String,
    /// How long it runs.
    pub seconds: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub agents: Vec<Participant>,
}

/// An agent as a scenario starts it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Participant {
    pub name: String,
    /// Agents of different sides are enemies.
    pub side: String,
    pub at: Spot,
    /// In degrees, anticlockwise from east.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: f64,
    /// Full magazines, besides the one in its weapon.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spare_magazines: u16,
    /// The share of each hit's damage that it is spared, from 0 to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub armor: f64,
    /// A behavior's name, with arguments in brackets if it takes any.
    pub behavior: String,
    /// The first value of attributes, globals and descriptors, each as an expression.
    #[serde(default, skip_serializing_if = "is_default")]
    pub set: BTreeMap<String, String>,
}
