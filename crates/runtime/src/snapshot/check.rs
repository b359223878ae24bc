//! Refuses a snapshot that does not hold together, before the host hears anything of it.

use super::{SavedAgent, SavedFrame, Snapshot, VERSION};
use crate::Fault;
use crate::stack::Origin;

pub(super) fn check(snapshot: &Snapshot) -> Result<(), Fault> {
    if snapshot.version > VERSION {
        let version = snapshot.version;
        return Err(Fault::new(format!(
            "this snapshot has version {version}; restore it with a newer Sandtable"
        )));
    }
    let frame_is_sound = |(index, frame): (usize, &SavedFrame)| {
        let owner = frame.interruption.as_ref().map(|(owner, _)| *owner);
        // A later action would be given the same id.
        if frame.action.as_ref().is_some_and(|action| action.id.0 > snapshot.last_action) {
            return false;
        }
        match frame.origin {
            Origin::Handler | Origin::Aside => owner.is_some_and(|owner| owner < index),
            Origin::Called => owner.is_none() && index > 0,
            Origin::Placed => owner.is_none(),
            Origin::Aborted => false,
        }
    };
    let horizon = snapshot.tick.saturating_add(u16::MAX.into());
    let agent_is_sound = |agent: &SavedAgent| {
        (1..=snapshot.last_agent).contains(&agent.id.0)
            && agent.schedule.is_none_or(|it| {
                it.frequency <= crate::code::MOST_FREQUENCY
                    && it.next.is_none_or(|next| next <= horizon)
            })
            && !agent.stacks.is_empty()
            && agent
                .stacks
                .iter()
                .all(|it| it.len() <= u16::MAX.into() && it.iter().enumerate().all(frame_is_sound))
    };
    let is_sound = snapshot.tick.max(snapshot.last_action) < u64::MAX / 2
        && snapshot.ticks_per_second != Some(0)
        && snapshot.agents.is_sorted_by(|a, b| a.id < b.id)
        && snapshot.agents.iter().all(agent_is_sound);
    if is_sound { Ok(()) } else { Err(damaged()) }
}

pub(super) fn damaged() -> Fault {
    Fault::new("this snapshot is damaged; restore an earlier one")
}
