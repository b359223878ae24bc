//! The panels' names, by which requests and the stored layout refer to them.

use std::fmt;

/// A panel's name, which is also its title.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pane(pub &'static str);

/// Only a panel that other code refers to needs a constant.
impl Pane {
    pub const BREAKPOINTS: Self = Self("Breakpoints");
    pub const CASES: Self = Self("Cases");
    pub const CATALOG: Self = Self("Catalog");
    pub const CHART: Self = Self("Chart");
    pub const EXPERIMENTS: Self = Self("Experiments");
    pub const INBOX: Self = Self("Inbox");
    pub const INSPECTOR: Self = Self("Inspector");
    pub const LIBRARY: Self = Self("Library");
    pub const MAP: Self = Self("Map");
    pub const PLANNER: Self = Self("Planner");
    pub const PROBLEMS: Self = Self("Problems");
    pub const SANDBOX: Self = Self("Sandbox");
    pub const SEARCH: Self = Self("Search");
    pub const TESTS: Self = Self("Tests");
    pub const TIMELINE: Self = Self("Timeline");
    pub const VARIANTS: Self = Self("Variants");
    pub const WHY: Self = Self("Why");
}

impl Default for Pane {
    fn default() -> Self {
        Self::CHART
    }
}

impl fmt::Display for Pane {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0)
    }
}
