//! The run loop: agents decide, then the world moves.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_runtime::{AgentId, Event, Fault, Host, Program, Runtime, Site, Spawn};
use serde::Serialize;

/// A host that also moves on by itself. All its state is plain data, so a clone is a snapshot.
pub trait World: Host + Clone + Serialize {
    /// Moves on by one tick, after every agent has had its turn. Gives what each agent was seen to do.
    fn step(&mut self, runtime: &mut Runtime) -> Vec<(AgentId, String)>;
}

#[derive(Clone)]
pub struct Rehearsal<W> {
    pub runtime: Runtime,
    pub world: W,
    /// How many ticks it lasts.
    pub length: u64,
    /// The agents that a fault has stopped, or kept from starting.
    pub stops: Vec<Stop>,
    /// The connectors of each agent's latest transition in each chart.
    paths: BTreeMap<AgentId, Vec<Path>>,
    /// The story names only an agent's first call of each variant, or calls would drown all else.
    started: BTreeSet<(AgentId, String)>,
}

/// One sentence of a run's story.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub seconds: f64,
    pub agent: String,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub agent: String,
    pub tick: u64,
    pub fault: Fault,
}

#[derive(Clone)]
struct Path {
    behavior: String,
    variant: usize,
    connectors: Vec<String>,
}

impl<W: World> Rehearsal<W> {
    pub fn new(program: Program, world: W, seed: u64, length: u64) -> Self {
        let runtime = Runtime::new(program, seed);
        Self {
            runtime,
            world,
            length,
            stops: Vec::new(),
            paths: BTreeMap::new(),
            started: BTreeSet::new(),
        }
    }

    /// Adds an agent. One that cannot start is noted among the stops, and the others run without it.
    pub fn spawn(&mut self, name: &str, spawn: Spawn) -> Option<AgentId> {
        let tick = self.runtime.ticks();
        let stop = |fault| self.stops.push(Stop { agent: name.to_owned(), tick, fault });
        self.runtime.spawn(&spawn.name(name)).map_err(stop).ok()
    }

    pub fn seconds(&self) -> f64 {
        self.runtime.ticks() as f64 / f64::from(self.runtime.program().ticks_per_second())
    }

    pub fn is_over(&self) -> bool {
        self.runtime.ticks() >= self.length
    }

    /// Runs one tick, and tells its story.
    pub fn tick(&mut self) -> Vec<Line> {
        let seconds = self.seconds();
        let program = self.runtime.program().clone();
        let (mut told, mut faults) = (Vec::new(), Vec::new());
        let mut is_following = false;
        self.runtime.tick_traced(&mut self.world, &mut |agent, event: Event| {
            match event {
                Event::Followed(site) => {
                    note_path(self.paths.entry(agent).or_default(), site, is_following)
                }
                Event::Pushed(site) => {
                    self.paths
                        .entry(agent)
                        .or_default()
                        .retain(|path| path.behavior != site.behavior);
                    let name = program.variant_name(site);
                    if self.started.insert((agent, name.clone())) {
                        told.push((agent, format!("starts {name}")));
                    }
                }
                Event::Stopped(fault) => faults.push((agent, fault.clone())),
                _ => {}
            }
            is_following = matches!(event, Event::Followed(_));
        });
        told.extend(self.world.step(&mut self.runtime));
        for (agent, fault) in faults {
            told.push((agent, format!("is stopped by an error: {fault}")));
            self.stops.push(Stop::new(&self.runtime, agent, fault));
        }
        told.into_iter()
            .map(|(agent, text)| Line { seconds, agent: name(&self.runtime, agent), text })
            .collect()
    }

    /// The ids of the connectors that an agent last followed in a chart.
    pub fn last_path(&self, agent: AgentId, behavior: &str, variant: usize) -> &[String] {
        let mut paths = self.paths.get(&agent).into_iter().flatten();
        paths
            .find(|path| path.behavior == behavior && path.variant == variant)
            .map_or(&[], |path| &path.connectors)
    }

    /// Equal for two runs exactly when their agents and their worlds are in the same state.
    pub fn state_hash(&self) -> u64 {
        let state = serde_json::to_vec(&(self.runtime.snapshot(), &self.world));
        xxhash_rust::xxh3::xxh3_64(&state.expect("a world's state is plain data"))
    }
}

impl Stop {
    /// On the tick that has just run.
    pub fn new(runtime: &Runtime, agent: AgentId, fault: Fault) -> Self {
        Self { agent: name(runtime, agent), tick: runtime.ticks(), fault }
    }
}

fn name(runtime: &Runtime, agent: AgentId) -> String {
    runtime.agent(agent).map_or_else(|| format!("agent-{agent}"), |agent| agent.name().into_owned())
}

fn note_path(paths: &mut Vec<Path>, site: Site, continues_the_last: bool) {
    if !continues_the_last {
        paths.retain(|path| path.behavior != site.behavior);
        paths.push(Path {
            behavior: site.behavior.to_owned(),
            variant: site.variant,
            connectors: Vec::new(),
        });
    }
    if let Some(path) = paths.last_mut() {
        path.connectors.push(site.id.to_owned());
    }
}
