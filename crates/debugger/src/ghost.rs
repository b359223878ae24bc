//! The course that a run took before the author rewound and changed it.

use sandtable_rehearsal::{Rehearsal, World};
use sandtable_runtime::AgentView;

use crate::reel::Reel;

pub struct Ghost<W: World> {
    pub(crate) reel: Reel<W>,
    /// The tick at which the author changed the run.
    pub from: u64,
    /// None for as long as the two have looked the same.
    pub parting: Option<Parting>,
}

/// The first tick after which an agent is at another node, or the world looks different.
#[derive(Clone, Debug, PartialEq)]
pub struct Parting {
    pub tick: u64,
    /// The first that is at another node, if any is.
    pub agent: Option<String>,
}

impl<W: World> Ghost<W> {
    /// At the tick of the run, or at its own end.
    pub fn rehearsal(&self) -> &Rehearsal<W> {
        &self.reel.now.rehearsal
    }

    /// Winds it to where the run is, and looks whether they have parted.
    pub(crate) fn keep_up(&mut self, run: &Rehearsal<W>) {
        let tick = run.runtime.ticks();
        self.reel.wind_to(tick);
        if self.parting.is_some() || tick <= self.from {
            return;
        }
        let earlier = self.rehearsal();
        let has_strayed = |agent: &AgentView| {
            earlier.runtime.agent(agent.id()).is_none_or(|it| !nodes(it).eq(nodes(*agent)))
        };
        let agent = run.runtime.agents().find(has_strayed).map(|it| it.name().into_owned());
        if agent.is_some()
            || earlier.runtime.ticks() < tick
            || !run.world.looks_like(&earlier.world)
        {
            self.parting = Some(Parting { tick, agent });
        }
    }
}

fn nodes<'a>(agent: AgentView<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    agent.stacks().flatten().map(|it| (it.site().behavior, it.site().id))
}
