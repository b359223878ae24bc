//! The four jobs, each of which has its own layout of panels.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Workspace {
    Draw,
    #[default]
    Rehearse,
    Tune,
    Game,
    /// What Game becomes while a game is attached.
    Live,
}

impl Workspace {
    pub const ALL: [Self; 4] = [Self::Draw, Self::Rehearse, Self::Tune, Self::Game];

    pub fn name(self) -> &'static str {
        ["Draw", "Rehearse", "Tune", "Game", "Live"][self as usize]
    }
}
