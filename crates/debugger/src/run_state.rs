//! A run at one moment, with what the debugger has noted of it. A clone is a checkpoint.

use std::sync::Arc;

use sandtable_compiler::Type;
use sandtable_rehearsal::{Line, ProbeDetail, Rehearsal, RunView};
use sandtable_runtime::probe::{FrameRef, SavedGlobals, Signal};
use sandtable_runtime::{AgentId, Event, Value};

use crate::notes::{Notes, Write, Writer};
use crate::version::Version;
use crate::{Delivery, Headline, deliveries};
use serde::{Deserialize, Serialize};

const MOST_DELIVERIES_IN_A_TICK: usize = 64;

#[derive(Clone)]
pub struct RunState {
    pub rehearsal: Rehearsal,
    /// The predicates that the author has forced.
    pub forcings: Vec<Forcing>,
    /// What was delivered in the last tick.
    pub(crate) deliveries: Vec<Delivery>,
    pub(crate) notes: Notes,
    /// The globals after the last tick, unless an edit has come since.
    pub(crate) globals: SavedGlobals,
    /// The agents whose globals have changed in the last tick, or just before it.
    pub(crate) changed_agents: Vec<AgentId>,
    pub(crate) version: Arc<Version>,
}

/// One thing that happens within a tick.
pub(crate) struct TickEvent<'a> {
    pub agent: AgentId,
    pub frame: FrameRef,
    pub signal: Signal<'a>,
    pub seen: &'a RunView<'a>,
    pub notes: &'a Notes,
    pub version: &'a Arc<Version>,
    forcings: &'a [Forcing],
}

impl TickEvent<'_> {
    pub fn freeze(&self) -> RunState {
        let (notes, version) = (self.notes.clone(), self.version.clone());
        RunState {
            rehearsal: self.seen.freeze(),
            forcings: self.forcings.to_vec(),
            deliveries: Vec::new(),
            globals: SavedGlobals::default(),
            changed_agents: Vec::new(),
            notes,
            version,
        }
    }
}

impl RunState {
    pub(crate) fn first(version: Arc<Version>) -> Self {
        let (rehearsal, notes) = (version.start.clone(), Notes::new(version.start.runtime.look()));
        let (globals, changed_agents) = Default::default();
        Self {
            rehearsal,
            forcings: Vec::new(),
            deliveries: Vec::new(),
            notes,
            globals,
            changed_agents,
            version,
        }
    }

    /// How many ticks have begun.
    pub fn tick(&self) -> u64 {
        self.rehearsal.runtime.ticks()
    }

    pub(crate) fn run_tick(
        &mut self,
        detail: ProbeDetail,
        listener: &mut dyn FnMut(TickEvent),
    ) -> Vec<Line> {
        let Self { rehearsal, forcings, deliveries, notes, globals, changed_agents, version } =
            self;
        deliveries.clear();
        changed_agents.clear();
        notes.notes_changes = detail != ProbeDetail::Deeds;
        // A new program has no earlier values, so all count as changed.
        if globals.is_empty() {
            changed_agents.extend(rehearsal.runtime.agents().map(|it| it.id()));
        }
        let probe = &mut |agent, frame, signal: Signal, seen: RunView| {
            notes.note(agent, frame, signal, &seen);
            if let Signal::Event(event @ (Event::Sent(..) | Event::Messaged(..))) = signal
                && deliveries.len() < MOST_DELIVERIES_IN_A_TICK
            {
                deliveries.extend(deliveries::of(seen.run, agent, event));
            }
            listener(TickEvent { agent, frame, signal, seen: &seen, notes, version, forcings });
        };
        let mut lines = rehearsal.decide(Some((probe, detail)));
        globals.update(rehearsal.runtime.look(), |agent, _| changed_agents.push(agent));
        lines.extend(rehearsal.step_world());
        let run = rehearsal.runtime.look();
        notes.note_new_agents(run);
        globals.update(run, |agent, name| {
            changed_agents.push(agent);
            notes.note_write(
                run,
                (agent, None),
                name.into(),
                Write { tick: run.tick(), by: Writer::World },
            );
        });
        changed_agents.sort_unstable();
        lines
    }

    /// The value of an expression for an agent. It sees the locals of the frame, or else of the
    /// nearest caller for which it makes sense. It changes nothing.
    pub fn watch(&self, agent: AgentId, frame: FrameRef, text: &str) -> Result<Value, String> {
        let run_view = self.rehearsal.run_view();
        let at = |depth| {
            self.version.evaluate(
                &run_view,
                (agent, Some(FrameRef { depth, ..frame })),
                text,
                Type::Any,
            )
        };
        at(frame.depth)
            .or_else(|refusal| (0..frame.depth).rev().find_map(|it| at(it).ok()).ok_or(refusal))
    }

    /// The ids of the connectors that an agent last followed in a chart.
    pub fn last_path(&self, agent: AgentId, behavior: &str, variant: usize) -> Vec<&str> {
        self.notes.path(agent, behavior, variant)
    }

    /// Each condition of a chart that an agent has tested, with when it last did, and the result.
    pub fn last_values<'a>(
        &'a self,
        agent: AgentId,
        behavior: &str,
        variant: usize,
    ) -> impl Iterator<Item = (&'a str, (u64, bool))> + use<'a> {
        let code = self.rehearsal.runtime.program().code();
        let variants = code
            .find_behavior(behavior)
            .into_iter()
            .flat_map(|it| &code.behaviors[it as usize].variants);
        let chart =
            variants.map(|it| &code.variants[*it as usize]).find(|it| it.position == variant);
        chart.into_iter().flat_map(move |it| self.rehearsal.last_tests().in_chart(code, agent, it))
    }

    pub fn headline(&self, agent: AgentId) -> Option<&Headline> {
        self.version.headlines.of(self.rehearsal.runtime.look(), agent)
    }

    /// The tick in which a frame was called.
    pub fn called_at(&self, agent: AgentId, frame: FrameRef) -> u64 {
        self.notes.call(self.rehearsal.runtime.look(), agent, frame).map_or(0, |it| it.tick)
    }

    /// About how much memory a copy takes.
    pub(crate) fn weight(&self) -> usize {
        const BYTES_PER_NOTE: usize = 200;
        3 * self.rehearsal.state().len()
            + BYTES_PER_NOTE * self.notes.len()
            + self.rehearsal.last_tests().bytes()
    }
}

/// A fixed answer to one agent's every use of a predicate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forcing {
    pub agent: AgentId,
    pub predicate: String,
    /// The answer, as an expression. An empty one lets the world answer again.
    pub answer: String,
}
