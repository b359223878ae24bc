//! Takes note of what agents do within a tick.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_runtime::{AgentId, Event, Fault, Host, Program, Runtime, Site, Tracer};

use crate::News;
use crate::deeds::Deeds;

#[derive(Clone, Default)]
pub(crate) struct Witness {
    pub deeds: Deeds,
    /// The connectors of each agent's latest transition in each chart.
    paths: BTreeMap<AgentId, Vec<Path>>,
    /// The story names only an agent's first call of each variant, or calls would drown all else.
    started: BTreeSet<(AgentId, String)>,
    newest_agent: Option<AgentId>,
}

#[derive(Clone)]
struct Path {
    behavior: String,
    variant: usize,
    connectors: Vec<String>,
}

struct Tick<'a> {
    witness: &'a mut Witness,
    program: Program,
    seconds: f64,
    is_following: bool,
    told: News,
    faults: Vec<(AgentId, Fault)>,
}

impl Witness {
    /// Gives every agent its turn. The host is no type parameter, so that the machine is compiled once, here.
    pub fn tick(
        &mut self,
        runtime: &mut Runtime,
        mut host: &mut dyn Host,
        seconds: f64,
    ) -> (News, Vec<(AgentId, Fault)>) {
        // An agent's first behavior is there from its creation, so no event tells of it.
        for agent in runtime.agents() {
            if Some(agent.id()) > self.newest_agent {
                self.newest_agent = Some(agent.id());
                agent
                    .stacks()
                    .flatten()
                    .for_each(|it| self.deeds.note(agent.id(), Event::Pushed(it.site()), seconds));
            }
        }
        let program = runtime.program().clone();
        let mut tick = Tick {
            witness: self,
            program,
            seconds,
            is_following: false,
            told: Vec::new(),
            faults: Vec::new(),
        };
        runtime.tick_traced(&mut host, &mut tick);
        (tick.told, tick.faults)
    }

    pub fn last_path(&self, agent: AgentId, behavior: &str, variant: usize) -> &[String] {
        let mut paths = self.paths.get(&agent).into_iter().flatten();
        paths
            .find(|path| path.behavior == behavior && path.variant == variant)
            .map_or(&[], |path| &path.connectors)
    }
}

impl Tracer for Tick<'_> {
    const SEES_OPERANDS: bool = false;

    fn event(&mut self, agent: AgentId, event: Event) {
        let Witness { deeds, paths, started, .. } = &mut *self.witness;
        deeds.note(agent, event, self.seconds);
        match event {
            Event::Followed(site) => {
                note_path(paths.entry(agent).or_default(), site, self.is_following)
            }
            Event::Pushed(site) => {
                paths.entry(agent).or_default().retain(|path| path.behavior != site.behavior);
                let name = self.program.variant_name(site);
                if started.insert((agent, name.clone())) {
                    self.told.push((Some(agent), format!("starts {name}")));
                }
            }
            Event::Stopped(fault) => self.faults.push((agent, fault.clone())),
            _ => {}
        }
        self.is_following = matches!(event, Event::Followed(_));
    }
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
