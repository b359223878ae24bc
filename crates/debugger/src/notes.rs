//! What the runtime forgets and an author asks for: last paths, last writers, calls.

use std::collections::BTreeMap;
use std::sync::Arc;

use sandtable_rehearsal::RunView;
use sandtable_runtime::probe::{FrameRef, RuntimeView, Signal, Spot, is_same};
use sandtable_runtime::{AgentId, Event, Program, Site};

#[derive(Clone, Default)]
pub(crate) struct Notes {
    agents: BTreeMap<AgentId, AgentNotes>,
    /// The node that an interrupt has led to, while its bindings run.
    handler: Option<u32>,
    /// What the search has bound, and may yet take back.
    on_trial: Vec<Binding>,
    is_following: bool,
    /// The variables that the latest signal has given another value for good.
    pub changed: Vec<(AgentId, String)>,
}

#[derive(Clone, Default)]
struct AgentNotes {
    /// The notes on each chart, by behavior.
    /// Checkpoints share those that have not changed.
    charts: BTreeMap<String, Arc<ChartNotes>>,
    /// By stack and depth. A parallel stack goes by the behavior at its base, as their order shifts.
    frames: BTreeMap<String, Vec<FrameNotes>>,
    globals: BTreeMap<String, Write>,
}

#[derive(Clone, Default)]
pub(crate) struct ChartNotes {
    variant: usize,
    /// The connectors of the latest transition.
    pub path: Vec<String>,
}

#[derive(Clone, Default)]
struct FrameNotes {
    call: Option<Call>,
    locals: BTreeMap<String, Write>,
}

#[derive(Clone)]
pub(crate) struct Call {
    pub tick: u64,
    /// The agent's descriptor in each category that the behavior's variants ask about.
    pub descriptors: Vec<(String, String)>,
}

#[derive(Clone)]
pub(crate) struct Write {
    pub tick: u64,
    pub by: Writer,
}

#[derive(Clone)]
pub(crate) enum Writer {
    /// An element or connector wrote it. A node of the same chart says which chart that is.
    Chart {
        agent: AgentId,
        program: Program,
        node: u32,
        /// The condition or connector, unless the node itself wrote it.
        spot: Option<Spot>,
    },
    World,
    Author,
}

#[derive(Clone)]
struct Binding {
    owner: AgentId,
    /// The frame of a local, or `None` for a global.
    frame: Option<FrameRef>,
    name: String,
    is_change: bool,
    write: Write,
}

/// The entry of a name, without making a key when it is there.
fn entry<'a, T: Default>(map: &'a mut BTreeMap<String, T>, name: &str) -> &'a mut T {
    if !map.contains_key(name) {
        map.insert(name.to_owned(), T::default());
    }
    map.get_mut(name).expect("it is there by now")
}

fn stack_name<'a>(run: RuntimeView<'a>, agent: AgentId, lane: usize) -> &'a str {
    let base = run.standings(agent, lane).next().filter(|_| lane > 0);
    base.map_or("", |it| run.code.site(it.node).behavior)
}

/// The frame whose variables a frame uses: its own, unless it only runs an interrupt's node.
fn holder(run: RuntimeView, agent: AgentId, frame: FrameRef) -> FrameRef {
    let aside = run.standings(agent, frame.lane).nth(frame.depth).filter(|it| it.is_aside);
    FrameRef { depth: aside.and_then(|it| it.interrupts).unwrap_or(frame.depth), ..frame }
}

impl Notes {
    pub fn note(&mut self, agent: AgentId, frame: FrameRef, signal: Signal, seen: &RunView) {
        let run = seen.run;
        self.changed.clear();
        match signal {
            Signal::Operand(..)
            | Signal::Weighed(..)
            | Signal::Trying(_)
            | Signal::Testing(_)
            | Signal::Event(
                Event::Tested(..) | Event::Wrote(..) | Event::Acted(_) | Event::Sent(..),
            ) => return,
            Signal::Event(Event::Restored(name, _)) => {
                let last = self.on_trial.iter().rposition(|it| it.name == name);
                last.into_iter().for_each(|index| drop(self.on_trial.remove(index)));
            }
            Signal::Bound { owner, name, slot, old, on_trial_in } => {
                let standing = run.standings(agent, frame.lane).nth(frame.depth);
                let Some(node) = self.handler.or(standing.map(|it| it.node)) else { return };
                let frame = (!slot.is_global).then_some(frame);
                let is_change = !is_same(old, &run.read(owner, frame, slot));
                let (program, spot) = (seen.program.clone(), on_trial_in);
                let write =
                    Write { tick: run.tick(), by: Writer::Chart { agent, program, node, spot } };
                self.on_trial.push(Binding {
                    owner,
                    frame,
                    name: name.to_owned(),
                    is_change,
                    write,
                });
                if on_trial_in.is_none() {
                    self.settle(run);
                }
            }
            Signal::Scanning | Signal::Event(_) => {
                self.handler = None;
                self.settle(run);
                if let Signal::Event(event) = signal {
                    self.note_event(agent, frame, event, run);
                }
            }
        }
        self.is_following = matches!(signal, Signal::Event(Event::Followed(..)));
    }

    fn note_event(&mut self, agent: AgentId, frame: FrameRef, event: Event, run: RuntimeView) {
        match event {
            Event::Followed(site, _) => {
                let is_following = self.is_following;
                let path = &mut self.chart_mut(agent, site).path;
                if !is_following {
                    path.clear();
                }
                path.push(site.id.to_owned());
            }
            Event::Ran(site, _) => {
                let Some(standing) = run.standings(agent, frame.lane).nth(frame.depth) else {
                    return;
                };
                if run.code.node(standing.node).id != site.id {
                    let mut nodes = run.code.variant_of(standing.node).nodes.clone();
                    self.handler = nodes.find(|it| run.code.node(*it).id == site.id);
                }
            }
            Event::Pushed(site) | Event::Interrupted(site) => {
                let Some((depth, top)) = run.standings(agent, frame.lane).enumerate().last() else {
                    return;
                };
                if !top.is_aside {
                    self.chart_mut(agent, site).path.clear();
                }
                self.note_call(run, agent, FrameRef { depth, ..frame }, top.node);
            }
            _ => {}
        }
    }

    fn note_call(&mut self, run: RuntimeView, agent: AgentId, frame: FrameRef, node: u32) {
        let code = run.code;
        let variants = code.behavior_of(code.variant_of(node)).variants.iter();
        let mut categories: Vec<u32> =
            variants.flat_map(|it| &code.variants[*it as usize].when).map(|it| it.0).collect();
        categories.sort_unstable();
        categories.dedup();
        let descriptor = |category: u32| {
            let name = &code.enums[category as usize].name;
            Some((
                name.clone(),
                code.print(&run.descriptor(agent, category as usize)?).into_owned(),
            ))
        };
        let descriptors = categories.into_iter().filter_map(descriptor).collect();
        let call = Some(Call { tick: run.tick(), descriptors });
        *self.frame_mut(run, agent, frame) = FrameNotes { call, locals: BTreeMap::new() };
    }

    /// Notes each new agent's first behavior, which is there from its creation, so that no signal tells of it.
    pub fn note_new_agents(&mut self, run: RuntimeView) {
        for agent in run.agents().map(|it| it.id()) {
            if let std::collections::btree_map::Entry::Vacant(new) = self.agents.entry(agent) {
                new.insert(AgentNotes::default());
                if let Some(base) = run.standings(agent, 0).next() {
                    self.note_call(run, agent, FrameRef::default(), base.node);
                }
            }
        }
        if self.agents.len() > run.agents().count() {
            self.agents.retain(|agent, _| run.agent(*agent).is_some());
        }
    }

    fn settle(&mut self, run: RuntimeView) {
        if self.on_trial.is_empty() {
            return;
        }
        let mut on_trial = std::mem::take(&mut self.on_trial);
        for Binding { owner, frame, name, is_change, write } in on_trial.drain(..) {
            self.changed.extend(is_change.then(|| (owner, name.clone())));
            self.note_write(run, (owner, frame), name, write);
        }
        self.on_trial = on_trial;
    }

    pub fn note_write(
        &mut self,
        run: RuntimeView,
        (agent, frame): (AgentId, Option<FrameRef>),
        name: String,
        write: Write,
    ) {
        match frame {
            Some(frame) => {
                self.frame_mut(run, agent, holder(run, agent, frame)).locals.insert(name, write)
            }
            None => self.agents.entry(agent).or_default().globals.insert(name, write),
        };
    }

    fn chart_mut(&mut self, agent: AgentId, site: Site) -> &mut ChartNotes {
        let charts = &mut self.agents.entry(agent).or_default().charts;
        let chart = Arc::make_mut(entry(charts, site.behavior));
        if chart.variant != site.variant {
            *chart = ChartNotes { variant: site.variant, ..ChartNotes::default() };
        }
        chart
    }

    fn frame_mut(&mut self, run: RuntimeView, agent: AgentId, frame: FrameRef) -> &mut FrameNotes {
        let stacks = &mut self.agents.entry(agent).or_default().frames;
        let frames = entry(stacks, stack_name(run, agent, frame.lane));
        if frames.len() <= frame.depth {
            frames.resize_with(frame.depth + 1, FrameNotes::default);
        }
        &mut frames[frame.depth]
    }

    fn frame(&self, run: RuntimeView, agent: AgentId, frame: FrameRef) -> Option<&FrameNotes> {
        self.agents.get(&agent)?.frames.get(stack_name(run, agent, frame.lane))?.get(frame.depth)
    }

    pub fn chart(&self, agent: AgentId, behavior: &str, variant: usize) -> Option<&ChartNotes> {
        self.agents
            .get(&agent)?
            .charts
            .get(behavior)
            .map(Arc::as_ref)
            .filter(|it| it.variant == variant)
    }

    pub fn call(&self, run: RuntimeView, agent: AgentId, frame: FrameRef) -> Option<&Call> {
        self.frame(run, agent, frame)?.call.as_ref()
    }

    /// The last write of a frame's local, or without a frame, of a global.
    pub fn last_write(
        &self,
        run: RuntimeView,
        (agent, frame): (AgentId, Option<FrameRef>),
        name: &str,
    ) -> Option<&Write> {
        let is_it = |it: &&Binding| it.owner == agent && it.frame == frame && it.name == name;
        let settled = || match frame {
            Some(frame) => self.frame(run, agent, holder(run, agent, frame))?.locals.get(name),
            None => self.agents.get(&agent)?.globals.get(name),
        };
        self.on_trial.iter().rfind(is_it).map(|it| &it.write).or_else(settled)
    }

    /// How many things are noted, which is what a copy costs.
    pub fn len(&self) -> usize {
        let of_agent = |it: &AgentNotes| {
            let charts = it.charts.values().map(|it| 4 + it.path.len());
            let frames = it.frames.values().flatten().map(|it| 4 + it.locals.len());
            it.globals.len() + charts.chain(frames).sum::<usize>()
        };
        self.agents.values().map(of_agent).sum()
    }
}
