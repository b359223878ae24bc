//! The panels' names, and which panels are on the screen.

use super::workspace::Workspace;
use std::fmt;

/// A panel's name, which is also its title. It is one word, since a stored layout has it as an identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pane(pub &'static str);

/// Only a panel that other code refers to needs a constant.
impl Pane {
    pub const BREAKPOINTS: Self = Self("Breakpoints");
    pub const CALIBRATION: Self = Self("Calibration");
    pub const CASES: Self = Self("Cases");
    pub const CATALOG: Self = Self("Catalog");
    pub const AGENTS: Self = Self("Agents");
    pub const CHANGES: Self = Self("Changes");
    pub const CHART: Self = Self("Chart");
    pub const EXPERIMENTS: Self = Self("Experiments");
    /// What a stored layout has in place of a panel that this version lacks.
    pub const GONE: Self = Self("Gone");
    pub const INBOX: Self = Self("Inbox");
    pub const INSPECTOR: Self = Self("Inspector");
    pub const LIBRARY: Self = Self("Library");
    pub const MAP: Self = Self("Map");
    pub const PLANNER: Self = Self("Planner");
    pub const PROBLEMS: Self = Self("Problems");
    pub const REVIEW: Self = Self("Review");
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

/// How the shell has laid the panels out.
#[derive(Clone, Default)]
pub struct Layout {
    pub workspace: Workspace,
    /// The panels that are on the screen, as far as they have been drawn.
    pub shown: Vec<Pane>,
    /// The panel that has the whole window to itself.
    pub enlarged: Option<Pane>,
    /// The panel that was last clicked or asked for.
    pub active: Pane,
    /// Whether a dialog or the file picker lies over the panels.
    pub is_covered: bool,
}

impl Layout {
    /// Whether the clipboard and Delete are for the map, and not for the chart.
    pub fn is_on_the_map(&self) -> bool {
        self.shown.contains(&Pane::MAP)
            && (self.active == Pane::MAP || !self.shown.contains(&Pane::CHART))
    }

    /// Whether loose keys go to the chart. A stray letter must not edit it while the author works in a form.
    pub fn gives_keys_to_chart(&self) -> bool {
        let companions = [
            Pane::LIBRARY,
            Pane::CATALOG,
            Pane::CHANGES,
            Pane::PROBLEMS,
            Pane::VARIANTS,
            Pane::SANDBOX,
        ];
        !self.is_covered
            && self.shown.contains(&Pane::CHART)
            && (self.active == Pane::CHART || companions.contains(&self.active))
    }
}
