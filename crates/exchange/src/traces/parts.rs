//! The nodes and connectors of a program, which are what traces cover.

use std::collections::{BTreeSet, HashMap};

use sandtable_runtime::code::{ConnectorIndex, NodeIndex, PartIndex, Target};
use sandtable_runtime::{AgentId, Event, Host, Program, Runtime, Site, Trace};

/// A node or a connector, by its position among the [`Parts`].
pub(super) type Part = usize;

pub(super) struct Parts<'a> {
    program: &'a Program,
    entries: Vec<Entry<'a>>,
    by_id: HashMap<PartIndex, Part>,
}

struct Entry<'a> {
    id: PartIndex,
    site: Site<'a>,
    from: Target,
    /// A node has none.
    to: Option<Target>,
}

impl<'a> Parts<'a> {
    pub fn of(program: &'a Program) -> Self {
        let code = program.code();
        let (mut entries, mut conditions) = (Vec::new(), BTreeSet::new());
        for (index, node) in (0..).zip(&code.nodes) {
            let id = PartIndex::Node(NodeIndex(index));
            entries.push(Entry { id, site: code.site(index), from: Target::Node(index), to: None });
            let mut waiting = vec![(Target::Node(index), node.exits.clone())];
            while let Some((from, exits)) = waiting.pop() {
                for exit in exits {
                    let (id, connector) = (
                        PartIndex::Connector(ConnectorIndex(exit)),
                        &code.connectors[exit as usize],
                    );
                    let site = code.site_beside(index, &connector.id);
                    entries.push(Entry { id, site, from, to: Some(connector.target) });
                    if let Target::Condition(next) = connector.target
                        && conditions.insert(next)
                    {
                        waiting
                            .push((connector.target, code.conditions[next as usize].exits.clone()));
                    }
                }
            }
        }
        Self { program, by_id: entries.iter().map(|entry| entry.id).zip(0..).collect(), entries }
    }

    pub fn all(&self) -> std::ops::Range<Part> {
        0..self.entries.len()
    }

    pub fn id(&self, part: Part) -> PartIndex {
        self.entries[part].id
    }

    pub fn is_node(&self, part: Part) -> bool {
        self.entries[part].to.is_none()
    }

    /// Whether an author drew it. The compiler makes the others from cases.
    pub fn is_drawn(&self, part: Part) -> bool {
        self.entries[part].site.origin.is_authored()
    }

    /// A part's name, as in `Patrol > Wait(1)`, or for a connector `Patrol > Wait(1) → IsNight()`.
    pub fn name(&self, part: Part) -> String {
        let (code, Entry { site, from, to, .. }) = (self.program.code(), &self.entries[part]);
        let label = |end: &Target| match *end {
            Target::Node(node) => &code.node(node).label,
            Target::Condition(condition) => &code.conditions[condition as usize].label,
        };
        let onward = to.as_ref().map(|to| format!(" → {}", label(to))).unwrap_or_default();
        let name = format!("{} > {}{onward}", self.program.variant_name(*site), label(from));
        name.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Runs a tick, and gives each part that it reaches with the agent who does.
    pub fn tick(&self, runtime: &mut Runtime, mut host: &mut dyn Host) -> Vec<(AgentId, Part)> {
        let mut reached = Vec::new();
        runtime.tick_traced(&mut host, &mut |agent: AgentId, event: Event| {
            let part = event.covers().and_then(|id| self.by_id.get(&id));
            reached.extend(part.map(|part| (agent, *part)));
        });
        reached
    }

    /// What a replay of a trace reaches before its last tick. Where a connector leads only shows a tick later.
    pub fn held_by(&self, trace: &str) -> BTreeSet<Part> {
        let (mut held, mut latest) = (BTreeSet::new(), Vec::new());
        let replayed = Trace::read(trace).and_then(|trace| {
            trace.replay_by(self.program, |runtime, player| {
                let earlier = std::mem::replace(&mut latest, self.tick(runtime, player));
                held.extend(earlier.into_iter().map(|(_, part)| part));
            })
        });
        replayed.map(|()| held).unwrap_or_default()
    }
}
