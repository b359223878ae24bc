//! Individuals whose attributes are written down, and the way from them back to a table.

use sandtable_runtime::Value;

#[derive(Clone, Debug)]
pub struct Roster {
    pub name: String,
    /// The attributes and categories that it has a column for.
    pub globals: Vec<String>,
    pub individuals: Vec<Individual>,
}

#[derive(Clone, Debug)]
pub struct Individual {
    pub name: String,
    /// The individual's values, by the name of an attribute or of a category's variable.
    pub values: Vec<(String, Value)>,
}
