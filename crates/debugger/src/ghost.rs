//! The course that a run took before the author rewound and changed it.

use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::code::Renamed;
use sandtable_runtime::probe::is_same;
use sandtable_runtime::{AgentId, AgentView};

use crate::timeline::Timeline;

#[derive(Clone)]
pub struct Ghost {
    pub(crate) timeline: Timeline,
    /// The tick at which the author changed the run.
    pub from: u64,
    /// Where the two runs first differ, or `None` for as long as they have looked the same.
    pub parting: Option<Divergence>,
    comparison: RunComparison,
}

/// The first tick after which an agent is at another node or has another value, or the world looks different.
#[derive(Clone, Debug, PartialEq)]
pub struct Divergence {
    pub tick: u64,
    /// The first agent that differs, if any does.
    pub agent: Option<String>,
}

impl Ghost {
    pub(crate) fn new(timeline: Timeline, from: u64) -> Self {
        Self { timeline, from, parting: None, comparison: RunComparison::default() }
    }

    /// The earlier run, at the tick of the present one or at its own end.
    pub fn rehearsal(&self) -> &Rehearsal {
        &self.timeline.now.rehearsal
    }

    /// Winds it to where the run is, and looks whether they have parted.
    pub(crate) fn keep_up(&mut self, run: &Rehearsal) {
        let tick = run.runtime.ticks();
        self.timeline.wind_to(tick);
        let earlier = &self.timeline.now.rehearsal;
        if tick == self.from {
            self.comparison = RunComparison::starting_at(run, earlier);
        }
        if self.parting.is_none() && tick > self.from {
            self.parting = self.comparison.divergence(run, earlier);
        }
    }
}

/// Tells when two runs part.
#[derive(Clone, Default)]
pub struct RunComparison {
    /// The variables that the author's change itself has made different.
    given: Vec<(AgentId, String)>,
}

impl RunComparison {
    pub fn starting_at(run: &Rehearsal, earlier: &Rehearsal) -> Self {
        let pairs =
            run.runtime.agents().filter_map(|it| Some((it, earlier.runtime.agent(it.id())?)));
        let given =
            pairs.flat_map(|(a, b)| differences(a, b).map(move |it| (a.id(), it.to_owned())));
        Self { given: given.collect() }
    }

    /// How the two differ after the same tick, if they do. A behavior is the same under a former name.
    pub fn divergence(&self, run: &Rehearsal, earlier: &Rehearsal) -> Option<Divergence> {
        let (tick, renamed) = (run.runtime.ticks(), &run.runtime.program().code().renamed);
        let is_the_same = |(new, old): ((&str, &str), (&str, &str))| {
            let is_renamed =
                |it: &Renamed| it.name == new.0 && it.formerly.iter().any(|name| name == old.0);
            new.1 == old.1 && (new.0 == old.0 || renamed.iter().any(is_renamed))
        };
        let has_strayed = |agent: &AgentView| {
            let is_new =
                |name: &str| !self.given.iter().any(|it| it.0 == agent.id() && it.1 == name);
            earlier.runtime.agent(agent.id()).is_none_or(|it| {
                nodes(it).count() != nodes(*agent).count()
                    || !nodes(*agent).zip(nodes(it)).all(is_the_same)
                    || differences(*agent, it).any(is_new)
            })
        };
        let agent = run.runtime.agents().find(has_strayed).map(|it| it.name().into_owned());
        (agent.is_some() || earlier.runtime.ticks() < tick || !run.looks_like(earlier))
            .then_some(Divergence { tick, agent })
    }
}

/// The names of the variables that both have, with different values.
fn differences<'a>(a: AgentView<'a>, b: AgentView<'a>) -> impl Iterator<Item = &'a str> {
    let variables =
        |it: AgentView<'a>| it.globals().chain(it.stacks().flatten().flat_map(|it| it.variables()));
    let pairs = variables(a).zip(variables(b));
    pairs.filter(|(a, b)| a.0 == b.0 && !is_same(&a.1, &b.1)).map(|it| it.0.0)
}

fn nodes<'a>(agent: AgentView<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    agent.stacks().flatten().map(|it| (it.site().behavior, it.site().id))
}
