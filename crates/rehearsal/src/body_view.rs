//! What any panel or report may know of an agent that has a body.

use sandtable_model::Participant;
use serde::Serialize;

/// What any panel or report may say of an agent that has a body.
#[derive(Clone, Copy)]
pub struct BodyView<'a> {
    pub name: &'a str,
    /// Its entry in the scenario.
    pub role: &'a Participant,
    pub condition: Condition,
    pub is_stunned: bool,
    pub health: f64,
    /// Metres east and north.
    pub position: [f64; 2],
    pub floor: u8,
}

/// Something that an agent senses or misses. It reads as `verb` and then `object`, as in "sees" "trainee".
#[derive(Clone, Copy, Debug, Hash)]
pub struct Percept<'a> {
    pub verb: &'static str,
    pub object: &'a str,
    pub is_missed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Condition {
    Unhurt,
    Wounded,
    Surrendered,
    Caught,
    Down,
}

impl Condition {
    pub fn word(self) -> &'static str {
        match self {
            Self::Unhurt => "unhurt",
            Self::Wounded => "wounded",
            Self::Surrendered => "surrendered",
            Self::Caught => "caught",
            Self::Down => "down",
        }
    }

    pub fn is_out(self) -> bool {
        matches!(self, Self::Surrendered | Self::Caught | Self::Down)
    }
}
