//! What every behavior of a project can name: globals, constants, attributes and descriptors.

use serde::{Deserialize, Serialize};

use crate::{Place, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Globals {
    #[serde(skip_serializing_if = "is_default")]
    pub constants: Vec<Variable>,
    /// The global variables, of which each agent has its own copy.
    #[serde(skip_serializing_if = "is_default")]
    pub variables: Vec<Variable>,
}

impl Globals {
    /// The constants and then the variables, each with its place in the file.
    pub fn placed(&self, file: &Place) -> impl Iterator<Item = (Place, &Variable)> + use<'_> {
        file.items("constants", &self.constants).chain(file.items("variables", &self.variables))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variable {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    /// The expression that gives its first value. If empty, that is its type's zero.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: String,
    /// The heading under which it is listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub folder: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// Its earlier names, the oldest first, under which snapshots may know it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
}

/// A number that says what kind of individual an agent is. Expressions use it like a float global.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attribute {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: f64,
    /// Its least and its greatest value, if those are not 0 and 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<(f64, f64)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unit: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// Its earlier names, the oldest first, under which snapshots may know it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
}

impl Attribute {
    /// Its least and greatest value. One with no range, and with a default beyond 0 to 1, takes any number.
    pub fn bounds(&self) -> Option<[f64; 2]> {
        let usual = (0.0..=1.0).contains(&self.default).then_some([0.0, 1.0]);
        self.range.map(Into::into).or(usual)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Descriptors {
    /// The categories in order of precedence: when variants compete, the first category decides.
    #[serde(skip_serializing_if = "is_default")]
    pub categories: Vec<Category>,
}

/// A tree of descriptors, whose root is the category itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Category {
    pub name: String,
    /// The name by which expressions read and bind it, where that is not its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variable: Option<String>,
    /// The descriptor that agents start with, where that is not the root.
    #[serde(default, skip_serializing_if = "is_default")]
    pub initial: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// Its earlier names, the oldest first, under which snapshots may know it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// The earlier names of its `variable`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variable_formerly: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub descriptors: Vec<Descriptor>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Descriptor {
    pub name: String,
    /// The agent has this descriptor while the rule holds, whatever was bound.
    #[serde(rename = "while", default, skip_serializing_if = "is_default")]
    pub rule: String,
    /// Its earlier names, the oldest first, under which snapshots may know it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub descriptors: Vec<Descriptor>,
}

impl Variable {
    pub fn new(name: &str, type_name: &str) -> Self {
        Self { name: name.into(), type_name: type_name.into(), ..Self::default() }
    }
}

impl Category {
    pub fn variable_name(&self) -> &str {
        self.variable.as_deref().unwrap_or(&self.name)
    }

    /// Every descriptor below the root with its depth, counted from 1, parents before children.
    pub fn walk(&self) -> Vec<(usize, &Descriptor)> {
        let mut found = Vec::new();
        let mut waiting: Vec<_> = self.descriptors.iter().rev().map(|child| (1, child)).collect();
        while let Some((depth, descriptor)) = waiting.pop() {
            found.push((depth, descriptor));
            waiting.extend(descriptor.descriptors.iter().rev().map(|child| (depth + 1, child)));
        }
        found
    }
}

/// The bytes of a type's name that name its items' type, as `vector` does in `list<vector>`.
pub fn item_type_span(type_name: &str) -> Option<std::ops::Range<usize>> {
    let item = type_name.strip_prefix("list<")?.strip_suffix('>')?;
    Some("list<".len().."list<".len() + item.len())
}
