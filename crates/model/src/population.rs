//! A kind of individual, from which agents are drawn. It is named by its file's stem.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::is_default;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Population {
    #[serde(skip_serializing_if = "is_default")]
    pub help: String,
    /// The descriptor that its members have in each of these categories.
    #[serde(skip_serializing_if = "is_default")]
    pub descriptors: BTreeMap<String, String>,
    /// An attribute that is left out keeps its default.
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Vec<Spread>,
}

/// A normal distribution, before it is bounded to 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spread {
    pub name: String,
    pub mean: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub deviation: f64,
}
