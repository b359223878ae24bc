//! Reads a snapshot of any version, in any of serde's formats.
//!
//! A format such as bincode stores no names of fields, so only the version says where a snapshot ends.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{
    SavedAgent, SavedCooldown, SavedEvents, SavedMessage, SavedOutcome, SavedTimers, Snapshot,
    Variables,
};
use crate::AgentId;
use crate::code::Renamed;

const FIELDS: &[&str] = &[
    "version",
    "seed",
    "tick",
    "last_agent",
    "last_action",
    "agents",
    "groups",
    "boards",
    "ticks_per_second",
    "renamed",
    "seen",
    "timers",
    "cooldowns",
    "outcomes",
    "events",
    "part_of_a_tick",
];

#[derive(Deserialize)]
#[serde(remote = "Snapshot")]
struct NamedFields {
    version: u32,
    seed: u64,
    tick: u64,
    last_agent: u32,
    last_action: u64,
    agents: Vec<SavedAgent>,
    groups: BTreeMap<Arc<str>, BTreeSet<AgentId>>,
    boards: BTreeMap<Arc<str>, Variables>,
    ticks_per_second: Option<u16>,
    #[serde(default)]
    renamed: Vec<Renamed>,
    #[serde(default)]
    seen: Vec<(AgentId, usize, Option<SavedMessage>)>,
    #[serde(default)]
    timers: Vec<SavedTimers>,
    #[serde(default)]
    cooldowns: Vec<SavedCooldown>,
    #[serde(default)]
    outcomes: Vec<SavedOutcome>,
    #[serde(default)]
    events: Vec<SavedEvents>,
    #[serde(default)]
    part_of_a_tick: u32,
}

struct SnapshotVisitor;

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_struct("Snapshot", FIELDS, SnapshotVisitor)
    }
}

impl<'de> Visitor<'de> for SnapshotVisitor {
    type Value = Snapshot;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a snapshot")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Snapshot, A::Error> {
        NamedFields::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Snapshot, A::Error> {
        let fields = &mut fields;
        let version = next(fields)?;
        Ok(Snapshot {
            version,
            seed: next(fields)?,
            tick: next(fields)?,
            last_agent: next(fields)?,
            last_action: next(fields)?,
            agents: next(fields)?,
            groups: next(fields)?,
            boards: next(fields)?,
            ticks_per_second: if version > 1 { next(fields)? } else { None },
            renamed: if version > 1 { next(fields)? } else { Vec::new() },
            seen: if version > 1 { next(fields)? } else { Vec::new() },
            timers: if version > 1 { next(fields)? } else { Vec::new() },
            cooldowns: if version > 1 { next(fields)? } else { Vec::new() },
            outcomes: if version > 1 { next(fields)? } else { Vec::new() },
            events: if version > 1 { next(fields)? } else { Vec::new() },
            part_of_a_tick: if version > 1 { next(fields)? } else { 0 },
        })
    }
}

fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| Error::custom("the snapshot is cut short"))
}
