//! What an agent has sensed. Behaviors learn of the world through nothing else.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use litemap::LiteMap;
use sandtable_model::scenario::{Grenade, Sound, Weapon};
use sandtable_planner::{DoorState, Position, Posture};
use serde::{Serialize, Serializer};

use sandtable_rehearsal::Condition;

/// One agent's memory. Bodies and doors are named by their index, and times are ticks.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Memory {
    /// The others whom it has seen. They are gone through on most ticks, which a sorted list makes quick.
    #[serde(serialize_with = "as_a_map")]
    pub contacts: LiteMap<usize, Contact>,
    /// The latest sound of each kind that it has heard.
    pub heard: BTreeMap<Sound, Heard>,
    /// The latest shot that it has heard from each shooter of another side.
    pub(crate) gunfire: BTreeMap<usize, Gunfire>,
    /// When it was hurt last, and the direction that the attack came from.
    pub injury: Option<(u64, DVec2)>,
    /// The live grenades that it has seen, by id.
    pub(crate) grenades: BTreeMap<u32, SeenGrenade>,
    /// The doors that it believes to have changed since the run began, with when it learnt so.
    pub(crate) doors: BTreeMap<usize, (DoorState, u64)>,
    /// The items that it knows not to be where the map has them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) items: BTreeMap<usize, SeenItem>,
    /// The places from which its behavior fears to be seen.
    pub(crate) suspected: Vec<Position>,
    pub(crate) words: Arc<str>,
    /// Bouts of anyone else's shots and blasts, and when it heard the last of them.
    pub(crate) engagements: Option<(u32, u64)>,
    pub(crate) last_glance: u64,
    /// When it last saw an enemy or heard a stranger.
    pub(crate) last_warning: Option<u64>,
    /// Where the latest of each kind of sound really was, heard or not. It is for the author alone.
    #[serde(skip)]
    pub(crate) sources: BTreeMap<Sound, Position>,
    /// For the author alone: the latest sound of each kind that it missed, and why.
    pub missed: BTreeMap<Sound, (u64, Unheard)>,
}

/// Someone as last seen.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Contact {
    pub position: Position,
    pub posture: Posture,
    pub condition: Condition,
    /// The weapon in their hands.
    pub(crate) weapon: Option<Weapon>,
    pub tick: u64,
    /// When it came into sight unannounced, if it did.
    pub(crate) surprise: Option<u64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Heard {
    /// Where it seemed to be.
    pub position: Position,
    pub is_exact: bool,
    pub tick: u64,
    pub(crate) bouts: u32,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Gunfire {
    /// Where it seemed to be.
    pub position: Position,
    pub weapon: Weapon,
    pub tick: u64,
    /// When a round from that shooter last passed close by.
    pub last_near: Option<u64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct SeenGrenade {
    pub kind: Grenade,
    pub position: Position,
    pub is_soft: bool,
}

/// An item as last seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct SeenItem {
    pub position: Position,
    pub carrier: Option<usize>,
    /// Whether that place has since been seen empty.
    pub is_gone: bool,
}

fn as_a_map<S: Serializer>(contacts: &LiteMap<usize, Contact>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(contacts.iter())
}

impl Memory {
    /// The contacts that it saw at its last glance.
    pub fn in_sight(&self) -> impl Iterator<Item = (&usize, &Contact)> {
        self.contacts.iter().filter(|(_, it)| it.tick == self.last_glance)
    }

    pub fn sees(&self, body: usize) -> bool {
        self.contacts.get(&body).is_some_and(|it| it.tick == self.last_glance)
    }

    pub fn has_seen_grenade(&self, id: u32) -> bool {
        self.grenades.contains_key(&id)
    }

    pub(crate) fn last_heard(&self) -> Option<&Heard> {
        // Of two at once, the louder kind.
        self.heard.values().rev().max_by_key(|it| it.tick)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Unheard {
    Deafened,
    /// The noise is out of earshot. `range_m` allows for the listener's hearing and for the walls.
    TooFar {
        distance_m: f64,
        range_m: f64,
        walls: u32,
    },
}

impl std::fmt::Display for Unheard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self::TooFar { distance_m, range_m, walls } = *self else {
            return f.write_str("deafened by a blast");
        };
        write!(f, "{distance_m:.1} m away, and it carried {range_m:.1} m")?;
        match walls {
            0 => Ok(()),
            _ => write!(f, " through {}", sandtable_model::counted(walls as usize, "wall")),
        }
    }
}
