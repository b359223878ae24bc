//! Why an agent went one way and not another.
//!
//! Nothing is kept for this while a run goes on. An [`Inquiry`] plays the ticks in question again,
//! with one agent's every test and operand recorded, and reads its answers off that record.

#[macro_use]
mod sentence;

mod answering;
mod built_ins;
mod choices;
mod finding;
mod operands;
mod record;
mod wording;

use sandtable_runtime::probe::FrameRef;
use sandtable_runtime::{AgentId, Runtime};

use crate::timeline::apply_due;
use crate::{Debugger, Part, RunState};
pub(crate) use finding::onward;
pub(crate) use operands::parts_of;
use record::TickRecord;
use sandtable_rehearsal::ProbeDetail;
pub use sentence::{Link, Phrase, Sentence};

/// How a way through a chart fared, from the furthest from being taken to the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The program that ran has no such part.
    Unknown,
    /// The agent was not there, had finished, or had no turn.
    Idle,
    InError,
    NotOnStack,
    OtherVariant,
    /// No connector leads to it.
    Unconnected,
    NotCurrent,
    NotRunYet,
    Suspended,
    ShutOut,
    CallerWon,
    EarlierWon,
    /// A choice picked another connector.
    Outweighed,
    DeadEnd,
    /// The action or the call had not ended.
    Waiting,
    /// It ended with another outcome than the one that the connector waits for.
    OtherOutcome,
    ConditionFalse,
    ActionFailed,
    /// An error arose while it was tried.
    Raised,
    /// The agent was at this node already.
    Current,
    Taken,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub verdict: Verdict,
    pub sentence: Sentence,
    /// What lies behind it: last writers, other ways, the nearest miss.
    pub details: Vec<Sentence>,
}

/// One frame of a stack, with the verdict on each way out of its node.
#[derive(Clone, Debug)]
pub struct FrameReport {
    pub frame: FrameRef,
    pub node: Part,
    /// The names of the chart and the node.
    pub title: Sentence,
    /// Why this variant was chosen, if there are several.
    pub variant: Option<Sentence>,
    /// The verdicts, each with the node that its way leads to, and that node's text.
    pub ways: Vec<(Part, String, Answer)>,
}

/// One agent's record over some ticks, of which the last is the one in question.
pub struct Inquiry {
    agent: AgentId,
    name: String,
    /// The runtime after the last tick, for its program and its agents' names.
    runtime: Runtime,
    /// The behaviors that stand for cases, whose ways out nobody drew.
    case_behaviors: std::collections::BTreeSet<String>,
    /// A record of each tick, the earliest first. There are none before the first tick.
    records: Vec<TickRecord>,
}

impl Debugger {
    /// An inquiry into the present tick, which looks back over so many seconds but not past an edit.
    pub fn inquire(&self, agent: AgentId, span_s: f64) -> Inquiry {
        let span = span_s * f64::from(self.rehearsal().runtime.program().ticks_per_second());
        self.inquire_at(self.moment().tick, agent, span.round() as u64)
    }

    /// What an agent is doing, since when, and what led it there.
    pub fn account(&self, agent: AgentId) -> Option<Sentence> {
        let tick = self.moment().tick;
        let span = self.log().headline(agent, tick)?;
        // A call begins in the tick in which its node is reached, or in the next.
        let inquiry = self.inquire_at(span.first, agent, 2);
        let (since, cause) =
            (wording::time(inquiry.code(), span.first), inquiry.cause_of_the_change()?);
        Some(say![
            format!("{} has been in {} since ", inquiry.name, span.name),
            since,
            ": ",
            cause,
            "."
        ])
    }

    fn inquire_at(&self, tick: u64, agent: AgentId, span: u64) -> Inquiry {
        let start = tick.saturating_sub(span.max(1));
        let mut state = self.timeline.checkpoint_before(start);
        let (mut records, mut version) = (Vec::new(), state.version.clone());
        while state.tick() < tick {
            if !std::sync::Arc::ptr_eq(&version, &state.version) {
                (records, version) = (Vec::new(), state.version.clone());
            }
            match state.tick() + 1 {
                next if next <= start => drop(state.run_tick(ProbeDetail::Deeds, &mut |_| ())),
                next => records.push(TickRecord::of_next_tick(&mut state, agent, next == tick)),
            }
            if state.tick() < tick {
                apply_due(&mut state, &self.timeline.interventions);
            }
        }
        let library = state.library();
        let snap = library.goals.first().map(|_| sandtable_compiler::cases::SNAP.to_owned());
        let case_behaviors =
            library.cases.iter().map(|it| it.case.name.clone()).chain(snap).collect();
        let runtime = state.rehearsal.runtime;
        let name = runtime.look().name_of(agent);
        Inquiry { agent, name, runtime, case_behaviors, records }
    }
}

impl RunState {
    /// Who last wrote a local of a frame, or without one a global.
    pub fn last_writer(&self, agent: AgentId, frame: Option<FrameRef>, name: &str) -> Sentence {
        let run = self.rehearsal.runtime.look();
        wording::writer(
            run,
            agent,
            (name, frame.is_none()),
            self.notes.last_write(run, (agent, frame), name),
        )
    }
}
