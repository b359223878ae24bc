//! Where agents have been, in the charts and on the map. All are whole numbers, so the order of adding them up does not matter.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_model::experiment::Measure;
use sandtable_rehearsal::{BodyView, Rehearsal};
use sandtable_runtime::AgentId;
use sandtable_runtime::code::{Code, ConnectorIndex, NodeIndex, PartIndex, Target};
use serde::{Deserialize, Serialize};

/// Places are noted on every so many ticks.
const TICKS_PER_SIGHTING: u64 = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Visits {
    /// The visits to each chart, by behavior and variant. One that nobody entered is missing.
    pub charts: BTreeMap<String, BTreeMap<usize, ChartVisits>>,
    /// The cells in which the measured agents have been, sorted.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChartVisits {
    /// By id: at the end of how many ticks an agent was at each node.
    pub ticks: BTreeMap<String, u64>,
    /// By id: how often each node ran, and each connector was followed.
    pub uses: BTreeMap<String, u64>,
}

/// A square metre.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// The floor, and its south-west corner.
    pub at: (u8, i32, i32),
    pub sightings: u64,
    /// How many went down here.
    pub losses: u64,
}

impl Visits {
    pub fn add(&mut self, other: &Self) {
        for (behavior, variants) in &other.charts {
            for (variant, theirs) in variants {
                let ours =
                    self.charts.entry(behavior.clone()).or_default().entry(*variant).or_default();
                for (ours, theirs) in
                    [(&mut ours.ticks, &theirs.ticks), (&mut ours.uses, &theirs.uses)]
                {
                    for (id, count) in theirs {
                        let sum = ours.entry(id.clone()).or_default();
                        // The counts of a damaged file can be any size.
                        *sum = sum.saturating_add(*count);
                    }
                }
            }
        }
        self.cells.extend(&other.cells);
        self.cells.sort_by_key(|it| it.at);
        self.cells.dedup_by(|later, kept| {
            if later.at == kept.at {
                (kept.sightings, kept.losses) = (
                    kept.sightings.saturating_add(later.sightings),
                    kept.losses.saturating_add(later.losses),
                );
            }
            later.at == kept.at
        });
    }

    pub fn chart(&self, behavior: &str, variant: usize) -> Option<&ChartVisits> {
        self.charts.get(behavior)?.get(&variant)
    }

    fn chart_with(&mut self, code: &Code, node: u32) -> Option<&mut ChartVisits> {
        let site = Some(code.site(node)).filter(|site| site.origin.is_authored())?;
        Some(
            self.charts
                .entry(site.behavior.to_owned())
                .or_default()
                .entry(site.variant)
                .or_default(),
        )
    }
}

/// Gathers the traces of one run.
pub(crate) struct Tracker<'a> {
    measured: BTreeSet<&'a str>,
    /// The ticks spent at each node, by the program's numbering.
    ticks: Vec<u64>,
    cells: BTreeMap<(u8, i32, i32), [u64; 2]>,
    lost: BTreeSet<AgentId>,
}

impl<'a> Tracker<'a> {
    pub fn new(rehearsal: &mut Rehearsal, measures: &'a [Measure]) -> Self {
        rehearsal.count_uses();
        Self {
            measured: measures.iter().map(|it| it.who.as_str()).collect(),
            ticks: vec![0; rehearsal.runtime.program().code().nodes.len()],
            cells: BTreeMap::new(),
            lost: BTreeSet::new(),
        }
    }

    /// Notes where the agents are. It is called after each tick.
    pub fn note(&mut self, rehearsal: &Rehearsal) {
        let run = rehearsal.runtime.look();
        run.current_nodes().for_each(|node| self.ticks[node as usize] += 1);
        if !run.tick().is_multiple_of(TICKS_PER_SIGHTING) && !rehearsal.is_over() {
            return;
        }
        let agents: BTreeSet<AgentId> = match self.measured.is_empty() {
            true => run.agents().map(|it| it.id()).collect(),
            false => self
                .measured
                .iter()
                .flat_map(|who| rehearsal.called(who))
                .map(|it| it.id())
                .collect(),
        };
        for agent in agents {
            let Some(BodyView { position: [x, y], floor, .. }) = rehearsal.world.body_view(agent)
            else {
                continue;
            };
            let is_down = rehearsal.world.explain_halt(agent).is_some();
            if !is_down || self.lost.insert(agent) {
                self.cells.entry((floor, x.floor() as i32, y.floor() as i32)).or_default()
                    [usize::from(is_down)] += 1;
            }
        }
    }

    pub fn finish(self, rehearsal: &Rehearsal) -> Visits {
        let code = rehearsal.runtime.program().code();
        let cells = self
            .cells
            .into_iter()
            .map(|(at, [sightings, losses])| Cell { at, sightings, losses })
            .collect();
        let mut traces = Visits { charts: BTreeMap::new(), cells };
        for (index, (node, ticks)) in (0..).zip(code.nodes.iter().zip(self.ticks)) {
            let uses = rehearsal.coverage().uses_of(PartIndex::Node(NodeIndex(index)));
            let Some(chart) = (ticks + uses > 0).then(|| traces.chart_with(code, index)).flatten()
            else {
                continue;
            };
            chart.ticks.insert(node.id.clone(), ticks);
            chart.uses.insert(node.id.clone(), uses);
            let (mut waiting, mut seen): (Vec<u32>, _) =
                (node.exits.clone().collect(), BTreeSet::new());
            while let Some(index) = waiting.pop() {
                let connector = &code.connectors[index as usize];
                let uses =
                    rehearsal.coverage().uses_of(PartIndex::Connector(ConnectorIndex(index)));
                if uses > 0 && seen.insert(index) {
                    chart.uses.insert(connector.id.clone(), uses);
                    if let Target::Condition(condition) = connector.target {
                        waiting.extend(code.conditions[condition as usize].exits.clone());
                    }
                }
            }
        }
        traces
    }
}
