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
    #[serde(skip_serializing_if = "is_default")]
    pub correlations: Vec<Correlation>,
    /// The populations that it is a mixture of. Its own attributes and descriptors override theirs.
    #[serde(skip_serializing_if = "is_default")]
    pub parts: Vec<Part>,
}

/// How closely two attributes go together, between -1 and 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Correlation {
    pub of: String,
    pub with: String,
    pub is: f64,
}

/// A member comes from a part with a chance that is in proportion to its weight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub population: String,
    pub weight: f64,
}

/// A normal distribution, before it is bounded to the attribute's range.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spread {
    pub name: String,
    pub mean: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub deviation: f64,
}
