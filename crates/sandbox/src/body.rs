//! An agent's presence in the world.

use glam::DVec2;
use rand::RngExt;
use rand_pcg::Pcg32;
use sandtable_model::Participant;
use sandtable_runtime::AgentId;
use serde::Serialize;

use crate::ground::{Ground, Segment, angle_of, turn_between};
use crate::numbers::{
    FULL_HEALTH, HALF_VIEW_RADIANS, MAGAZINE_ROUNDS, SIGHT_RANGE_M, TURN_RADIANS_PER_S,
};

#[derive(Clone, Debug, Serialize)]
pub struct Body {
    pub agent: AgentId,
    pub name: String,
    pub side: String,
    /// In metres east and north.
    pub position: DVec2,
    /// In radians, anticlockwise from east.
    pub facing: f64,
    pub is_crouching: bool,
    pub health: f64,
    pub has_given_up: bool,
    pub rounds: u16,
    pub spare_magazines: u16,
    pub(crate) armor: f64,
    /// How far its last turn to a target ended from that target, in radians.
    pub(crate) aim_error: f64,
    /// The tick and the place of the last noise that it heard an enemy make.
    pub(crate) last_noise: Option<(u64, DVec2)>,
    /// Its own stream, so that what one agent does never changes another's luck.
    luck: Pcg32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Unhurt,
    Wounded,
    Surrendered,
    Down,
}

impl Condition {
    pub fn word(self) -> &'static str {
        match self {
            Self::Unhurt => "unhurt",
            Self::Wounded => "wounded",
            Self::Surrendered => "surrendered",
            Self::Down => "down",
        }
    }
}

impl Body {
    pub(crate) fn new(agent: AgentId, participant: &Participant, seed: u64) -> Self {
        Self {
            agent,
            name: participant.name.clone(),
            side: participant.side.clone(),
            position: participant.at.into(),
            facing: participant.facing.to_radians(),
            is_crouching: false,
            health: FULL_HEALTH,
            has_given_up: false,
            rounds: MAGAZINE_ROUNDS,
            spare_magazines: participant.spare_magazines,
            armor: participant.armor.clamp(0.0, 1.0),
            aim_error: 0.0,
            last_noise: None,
            luck: Pcg32::new(seed, agent.0.into()),
        }
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    pub fn condition(&self) -> Condition {
        match self.health {
            ..=0.0 => Condition::Down,
            _ if self.has_given_up => Condition::Surrendered,
            ..FULL_HEALTH => Condition::Wounded,
            _ => Condition::Unhurt,
        }
    }

    pub(crate) fn is_enemy_of(&self, other: &Self) -> bool {
        self.side != other.side && self.is_alive() && !self.has_given_up
    }

    pub(crate) fn bearing_to(&self, place: DVec2) -> f64 {
        if place == self.position { self.facing } else { angle_of(place - self.position) }
    }

    pub(crate) fn has_line_to(&self, other: &Self, ground: &Ground) -> bool {
        ground
            .first_obstacle(
                Segment::new(self.position, other.position),
                self.is_crouching || other.is_crouching,
            )
            .is_none()
    }

    pub(crate) fn can_see(&self, other: &Self, ground: &Ground) -> bool {
        self.position.distance(other.position) <= SIGHT_RANGE_M
            && turn_between(self.facing, self.bearing_to(other.position)).abs() <= HALF_VIEW_RADIANS
            && self.has_line_to(other, ground)
    }

    /// Turns as far toward an angle as the time allows, and says whether it got there.
    pub(crate) fn turn_toward(&mut self, angle: f64, seconds: f64) -> bool {
        let (needed, most) = (turn_between(self.facing, angle), TURN_RADIANS_PER_S * seconds);
        self.facing = turn_between(0.0, self.facing + needed.clamp(-most, most));
        needed.abs() <= most
    }

    /// A random angle in radians, of up to this many degrees to either side.
    pub(crate) fn stray(&mut self, degrees: f64) -> f64 {
        (degrees * self.luck.random_range(-1.0..=1.0)).to_radians()
    }
}
