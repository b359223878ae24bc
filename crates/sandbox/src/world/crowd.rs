//! How much each agent attends to in a crowd, where a memory of everyone would grow with its square.

use std::cmp::Reverse;

use sandtable_model::limits::grouped;
use sandtable_planner::Position;

use crate::{Body, Memory, Sandbox};
use sandtable_site::Planar;

/// With up to this many in a scenario, each agent senses and remembers all that it can.
const MOST_WITHOUT_A_CROWD: usize = 1_000;
/// The attention that a crowd's agents share between them.
const ATTENTION_OF_ALL: usize = 250_000;
const LEAST_ATTENTION: usize = 10;
/// An agent remembers this many times as many as it attends to.
const REMEMBERED: usize = 4;

/// The least rank that is among the highest so many.
fn least_kept<T: Ord + Copy>(ranks: impl Iterator<Item = T>, count: usize) -> T {
    let mut ranks: Vec<Reverse<T>> = ranks.map(Reverse).collect();
    ranks.select_nth_unstable(count - 1).1.0
}

impl Sandbox {
    /// In a crowd, how many of the nearest an agent attends to: of enemies, of others, of grenades,
    /// and of each kind of sound on one tick.
    pub(crate) fn attention(&self) -> Option<usize> {
        let count = self.scenario.script.cast.len();
        (count > MOST_WITHOUT_A_CROWD).then(|| (ATTENTION_OF_ALL / count).max(LEAST_ATTENTION))
    }

    /// In a crowd, how many others an agent remembers.
    pub(crate) fn most_remembered(&self) -> Option<usize> {
        self.attention().map(|attention| REMEMBERED * attention)
    }

    pub(crate) fn announce_a_crowd(&mut self) {
        if let Some(attention) = self.attention().filter(|_| self.tick == 1) {
            self.announce(format!(
                "with over {} agents this is a crowd, in which each attends to the nearest {attention} enemies, others and sounds, and remembers {}",
                grouped(MOST_WITHOUT_A_CROWD),
                REMEMBERED * attention
            ));
        }
    }

    /// Trims a body's contacts in a crowd. It keeps those in sight, then enemies, and then the latest seen.
    pub(crate) fn forget_contacts(&self, me: &Body, memory: &mut Memory) {
        let Some(most) = self.most_remembered().filter(|most| memory.contacts.len() > *most) else {
            return;
        };
        let rank = |other: usize, tick: u64| {
            (tick == self.tick, me.is_opposed_to(&self.bodies[other]), tick, other)
        };
        let least =
            least_kept(memory.contacts.iter().map(|(other, seen)| rank(*other, seen.tick)), most);
        memory.contacts.retain(|other, seen| rank(*other, seen.tick) >= least);
    }

    /// Trims the grenades that a body remembers in a crowd to the nearest.
    pub(crate) fn forget_grenades(&self, me: &Body, memory: &mut Memory) {
        let Some(most) = self.most_remembered().filter(|most| memory.grenades.len() > *most) else {
            return;
        };
        let rank =
            |id: u32, place: Position| (Reverse(place.distance_to(me.position).to_bits()), id);
        let least =
            least_kept(memory.grenades.iter().map(|(id, seen)| rank(*id, seen.position)), most);
        memory.grenades.retain(|id, seen| rank(*id, seen.position) >= least);
    }

    /// Trims the shooters that a body remembers to the latest heard. They go in batches, as shots come often.
    pub(crate) fn forget_gunfire(&mut self, body: usize) {
        let most = self.attention();
        let gunfire = &mut self.bodies[body].memory.gunfire;
        if let Some(most) = most.filter(|most| gunfire.len() > 2 * most) {
            let least =
                least_kept(gunfire.iter().map(|(shooter, heard)| (heard.tick, *shooter)), most);
            gunfire.retain(|shooter, heard| (heard.tick, *shooter) >= least);
        }
    }
}
