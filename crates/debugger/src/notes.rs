//! What the runtime forgets and an author asks for: last paths, last writers, calls.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use sandtable_rehearsal::RunView;
use sandtable_runtime::code::ConnectorIndex;
use sandtable_runtime::probe::{FrameRef, RuntimeView, Signal, Spot, is_same};
use sandtable_runtime::{AgentId, Event, Program};

/// The hash of a name. It outlasts an edit as the name does, and is far quicker to copy and compare.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct NameKey(u64);

impl From<&str> for NameKey {
    fn from(name: &str) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one(name))
    }
}

/// A map that is searched in order, since it has few entries.
#[derive(Clone)]
struct ByName<T>(Vec<(NameKey, T)>);

impl<T> Default for ByName<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByName<T> {
    fn get(&self, key: NameKey) -> Option<&T> {
        self.0.iter().find(|it| it.0 == key).map(|it| &it.1)
    }

    fn entry(&mut self, key: NameKey, first: impl FnOnce() -> T) -> &mut T {
        let index = self.0.iter().position(|it| it.0 == key).unwrap_or_else(|| {
            self.0.push((key, first()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    fn insert(&mut self, key: NameKey, value: T) {
        match self.0.iter_mut().find(|it| it.0 == key) {
            Some(known) => known.1 = value,
            None => self.0.push((key, value)),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Notes {
    agents: BTreeMap<AgentId, AgentNotes>,
    /// The node that an interrupt has led to, while its bindings run.
    handler: Option<u32>,
    /// What the search has bound, and may yet take back.
    on_trial: Vec<Binding>,
    is_following: bool,
    /// What stands for the last write of a variable that has none noted, if the run began before the notes.
    before_the_start: Option<Write>,
    /// Whether [`changed`](Self::changed) is kept, which only breakpoints need.
    pub notes_changes: bool,
    /// The variables that the latest signal has given another value for good.
    pub changed: Vec<(AgentId, NameKey)>,
}

#[derive(Clone, Default)]
struct AgentNotes {
    /// The latest transition in each behavior.
    paths: ByName<Path>,
    /// By stack and depth. A parallel stack goes by the behavior at its base, as their order shifts.
    frames: ByName<Vec<FrameNotes>>,
    globals: ByName<Write>,
}

#[derive(Clone)]
struct Path {
    variant: usize,
    /// The program that the connectors are of, which an edit may since have replaced.
    program: Program,
    connectors: Vec<ConnectorIndex>,
}

#[derive(Clone, Default)]
struct FrameNotes {
    call: Option<Call>,
    locals: ByName<Write>,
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
    /// It was last written before a game's trace began, if at all.
    Unknown,
}

#[derive(Clone)]
struct Binding {
    owner: AgentId,
    /// The frame of a local, or `None` for a global.
    frame: Option<FrameRef>,
    name: NameKey,
    is_change: bool,
    write: Write,
}

fn stack_name(run: RuntimeView, agent: AgentId, lane: usize) -> NameKey {
    let base =
        (lane > 0).then(|| run.node_and_holder(agent, FrameRef { lane, depth: 0 })).flatten();
    base.map_or(NameKey(0), |(node, _)| run.code.site(node).behavior.into())
}

fn holder(run: RuntimeView, agent: AgentId, frame: FrameRef) -> FrameRef {
    run.node_and_holder(agent, frame).map_or(frame, |(_, holder)| holder)
}

impl Notes {
    pub fn new(run: RuntimeView) -> Self {
        let before_the_start =
            (run.tick() > 0).then(|| Write { tick: run.tick(), by: Writer::Unknown });
        let mut notes = Self { before_the_start, ..Self::default() };
        notes.note_new_agents(run);
        notes
    }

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
                let name = NameKey::from(name);
                let last = self.on_trial.iter().rposition(|it| it.name == name);
                last.into_iter().for_each(|index| drop(self.on_trial.remove(index)));
            }
            Signal::Bound { owner, name, slot, old, on_trial_in } => {
                let own = run.node_and_holder(agent, frame).map(|(node, _)| node);
                let Some(node) = self.handler.or(own) else { return };
                let frame = (!slot.is_global).then_some(frame);
                let is_change = self.notes_changes && !is_same(old, &run.read(owner, frame, slot));
                let (program, spot) = (seen.program.clone(), on_trial_in);
                let write =
                    Write { tick: run.tick(), by: Writer::Chart { agent, program, node, spot } };
                self.on_trial.push(Binding { owner, frame, name: name.into(), is_change, write });
                if on_trial_in.is_none() {
                    self.settle(run);
                }
            }
            Signal::Scanning | Signal::Event(_) => {
                self.handler = None;
                self.settle(run);
                if let Signal::Event(event) = signal {
                    self.note_event(agent, frame, event, seen);
                }
            }
        }
        self.is_following = matches!(signal, Signal::Event(Event::Followed(..)));
    }

    fn note_event(&mut self, agent: AgentId, frame: FrameRef, event: Event, seen: &RunView) {
        let run = seen.run;
        match event {
            Event::Followed(site, connector) => {
                let first = || Path {
                    variant: site.variant,
                    program: seen.program.clone(),
                    connectors: Vec::new(),
                };
                let path =
                    self.agents.entry(agent).or_default().paths.entry(site.behavior.into(), first);
                if !self.is_following {
                    path.connectors.clear();
                    path.variant = site.variant;
                }
                if !std::ptr::eq(path.program.code(), run.code) {
                    path.program = seen.program.clone();
                }
                path.connectors.push(connector);
            }
            Event::Ran(_, node) => {
                let own = run.node_and_holder(agent, frame);
                self.handler = own.filter(|(own, _)| *own != node.0).map(|_| node.0);
            }
            Event::Pushed(site) | Event::Interrupted(site) => {
                let Some((depth, top)) = run.standings(agent, frame.lane).enumerate().last() else {
                    return;
                };
                if !top.is_aside {
                    let (paths, name) =
                        (&mut self.agents.entry(agent).or_default().paths, site.behavior.into());
                    paths
                        .0
                        .iter_mut()
                        .filter(|it| it.0 == name)
                        .for_each(|it| it.1.connectors.clear());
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
        let notes = self.frame_mut(run, agent, frame);
        notes.call = Some(Call { tick: run.tick(), descriptors });
        notes.locals.0.clear();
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
            self.changed.extend(is_change.then_some((owner, name)));
            self.note_write(run, (owner, frame), name, write);
        }
        self.on_trial = on_trial;
    }

    pub fn note_write(
        &mut self,
        run: RuntimeView,
        (agent, frame): (AgentId, Option<FrameRef>),
        name: NameKey,
        write: Write,
    ) {
        match frame {
            Some(frame) => {
                self.frame_mut(run, agent, holder(run, agent, frame)).locals.insert(name, write)
            }
            None => self.agents.entry(agent).or_default().globals.insert(name, write),
        }
    }

    fn frame_mut(&mut self, run: RuntimeView, agent: AgentId, frame: FrameRef) -> &mut FrameNotes {
        let stacks = &mut self.agents.entry(agent).or_default().frames;
        let frames = stacks.entry(stack_name(run, agent, frame.lane), Vec::new);
        if frames.len() <= frame.depth {
            frames.resize_with(frame.depth + 1, FrameNotes::default);
        }
        &mut frames[frame.depth]
    }

    fn frame(&self, run: RuntimeView, agent: AgentId, frame: FrameRef) -> Option<&FrameNotes> {
        self.agents.get(&agent)?.frames.get(stack_name(run, agent, frame.lane))?.get(frame.depth)
    }

    /// The ids of the connectors of an agent's latest transition in a chart.
    pub fn path(&self, agent: AgentId, behavior: &str, variant: usize) -> Vec<&str> {
        let path = self.agents.get(&agent).and_then(|it| it.paths.get(behavior.into()));
        let Some(Path { program, connectors, .. }) = path.filter(|it| it.variant == variant) else {
            return Vec::new();
        };
        connectors.iter().map(|it| program.code().connectors[it.0 as usize].id.as_str()).collect()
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
        let name = NameKey::from(name);
        let is_it = |it: &&Binding| it.owner == agent && it.frame == frame && it.name == name;
        let settled = || match frame {
            Some(frame) => self.frame(run, agent, holder(run, agent, frame))?.locals.get(name),
            None => self.agents.get(&agent)?.globals.get(name),
        };
        self.on_trial
            .iter()
            .rfind(is_it)
            .map(|it| &it.write)
            .or_else(settled)
            .or(self.before_the_start.as_ref())
    }

    /// How many things are noted, which is what a copy costs.
    pub fn len(&self) -> usize {
        let of_agent = |it: &AgentNotes| {
            let frames = it.frames.0.iter().flat_map(|it| &it.1).map(|it| 2 + it.locals.0.len());
            it.globals.0.len() + it.paths.0.len() + frames.sum::<usize>()
        };
        self.agents.values().map(of_agent).sum()
    }
}
