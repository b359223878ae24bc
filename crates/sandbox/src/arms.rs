//! The weapons that a body carries, and how it is holding them.

use sandtable_model::scenario::{Participant, Weapon};
use sandtable_planner::Position;
use serde::{Deserialize, Serialize};

use sandtable_site::Numbers;

#[derive(Clone, Debug, Serialize)]
pub struct Arms {
    pub carried: Vec<Carried>,
    /// The index of the weapon in its hands.
    pub(crate) held: Option<usize>,
    pub(crate) mode: FireMode,
    pub(crate) aim_point: AimPoint,
    /// How far its last turn to a target ended from that target, in radians.
    pub(crate) error: f64,
    /// The slope of the barrel.
    pub(crate) pitch: f64,
    /// The tick until which moving does not turn the body.
    pub(crate) aims_until: u64,
    pub(crate) rounds_fired: u32,
    /// The weapon that it let go of last, and where.
    pub(crate) dropped: Option<(Carried, Position)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Carried {
    pub weapon: Weapon,
    pub rounds: u16,
    pub spare_magazines: u16,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum FireMode {
    Single,
    Burst,
    Automatic,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum AimPoint {
    Chest,
    Head,
    Legs,
}

impl Carried {
    pub(crate) fn has_ammo(&self) -> bool {
        self.rounds > 0 || self.spare_magazines > 0
    }
}

impl Arms {
    pub(crate) fn new(role: &Participant, numbers: &Numbers) -> Self {
        let loaded = |weapon: &Weapon| Carried {
            weapon: *weapon,
            rounds: numbers.weapon(*weapon).rounds,
            spare_magazines: role.spare_magazines,
        };
        let carried: Vec<Carried> = role.carried_weapons().iter().map(loaded).collect();
        Self {
            held: (!carried.is_empty()).then_some(0),
            carried,
            mode: FireMode::Single,
            aim_point: AimPoint::Chest,
            error: 0.0,
            pitch: 0.0,
            aims_until: 0,
            rounds_fired: 0,
            dropped: None,
        }
    }

    pub fn in_hand(&self) -> Option<&Carried> {
        self.carried.get(self.held?)
    }

    pub(crate) fn in_hand_mut(&mut self) -> Option<&mut Carried> {
        self.carried.get_mut(self.held?)
    }
}
