//! Where the author wants a run to stop.

use std::collections::BTreeSet;

use sandtable_compiler::Type;
use sandtable_model::{Behavior, Project};
use sandtable_rehearsal::RunView;
use sandtable_runtime::AgentId;
use sandtable_runtime::probe::FrameRef;
use sandtable_runtime::watch::Observer;
use serde::{Deserialize, Serialize};

use crate::version::Version;
use crate::{Moment, Part};

/// Hits are counted up to this.
pub const MOST_HITS: u32 = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breakpoint {
    pub on: Trigger,
    pub is_enabled: bool,
    /// Whom it stops: an agent, a group, a team or a side. Empty for everyone.
    pub who: String,
    /// An expression that must hold for a hit to count. Empty for always.
    pub condition: String,
    /// The first hit that stops the run. Earlier ones are only counted.
    pub from_hit: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trigger {
    /// A node is about to run, a condition has been tested, or a connector is followed.
    Part(Part),
    /// A variable, an attribute or a descriptor of this name gets another value.
    Change(String),
    Error,
}

impl Breakpoint {
    pub fn new(on: Trigger) -> Self {
        Self { on, is_enabled: true, who: String::new(), condition: String::new(), from_hit: 1 }
    }

    /// Stays on its part when an edit renames the behavior or moves the variant.
    pub fn follow(&mut self, before: &Project, after: &Project) {
        let Trigger::Part(part) = &mut self.on else { return };
        let Some((_, old)) = before.behavior(&part.behavior) else { return };
        let renamed = || {
            let mut new =
                after.all::<Behavior>().filter(|(_, it)| before.behavior(&it.name).is_none());
            new.next()
                .filter(|(_, it)| it.variants.len() == old.variants.len() && new.next().is_none())
        };
        let Some((_, new)) = after.behavior(&part.behavior).or_else(renamed) else { return };
        let label = old.variants.get(part.variant).map(|it| it.label());
        let moved = new.variants.iter().position(|it| Some(it.label()) == label);
        (part.behavior, part.variant) = (new.name.clone(), moved.unwrap_or(part.variant));
    }
}

/// A breakpoint in a run. Its hits are moments, so that playing a stretch again counts none twice.
#[derive(Clone)]
pub(crate) struct Armed {
    pub breakpoint: Breakpoint,
    pub hits: BTreeSet<Moment>,
}

impl Armed {
    /// Counts a hit if agent and condition fit. Says whether to stop, or why the condition is wrong.
    pub fn hit(
        &mut self,
        moment: Moment,
        (agent, frame): (AgentId, Option<FrameRef>),
        seen: &RunView,
        version: &Version,
    ) -> Result<bool, String> {
        let Breakpoint { who, condition, from_hit, .. } = &self.breakpoint;
        let is_meant =
            who.is_empty() || seen.run.agent(agent).is_some_and(|it| seen.is_called(it, who));
        let holds = || version.evaluate(seen, (agent, frame), condition, Type::Bool);
        if !is_meant || !(condition.is_empty() || holds()? == true.into()) {
            return Ok(false);
        }
        self.hits.insert(moment);
        if self.hits.len() > MOST_HITS as usize {
            self.hits.pop_last();
        }
        let wanted = (*from_hit).min(MOST_HITS) as usize;
        Ok(self.hits.len() >= wanted && self.hits.range(..=moment).take(wanted).count() == wanted)
    }
}
