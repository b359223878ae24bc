//! The panels' names, by which requests and the stored layout refer to them.

use serde::{Deserialize, Serialize};

/// Its name is its title, and is stored with the layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pane {
    Library,
    Catalog,
    Agents,
    #[default]
    Chart,
    Map,
    Planner,
    Experiments,
    Problems,
    Search,
    Variants,
    Tests,
    Timeline,
    Log,
    Breakpoints,
    Inbox,
    Sandbox,
    Inspector,
    Why,
    Cases,
    Variables,
    Senses,
    Messages,
}
