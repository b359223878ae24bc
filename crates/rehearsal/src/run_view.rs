//! A rehearsal seen from outside, between ticks or in the middle of one. It can change nothing.

use sandtable_runtime::code::Expr;
use sandtable_runtime::probe::{FrameRef, Look};
use sandtable_runtime::watch::{Observer, Tally};
use sandtable_runtime::{AgentId, AgentView, Fault, HostCall, Program, Value};

use crate::event_recorder::EventRecorder;
use crate::forcing::forced_answer;
use crate::{Forced, Playback, Rehearsal, Stop, World};

pub struct RunView<'a, W> {
    pub run: Look<'a>,
    pub world: &'a W,
    pub program: &'a Program,
    pub forced: &'a [Forced],
    pub playback: Option<&'a Playback>,
    pub(crate) event_recorder: &'a EventRecorder,
    pub(crate) length: u64,
    pub(crate) stops: &'a [Stop],
    pub(crate) is_inside_a_tick: bool,
}

impl<W: World> RunView<'_, W> {
    /// The value of an expression. One that reads locals must have been compiled for the frame's variant.
    pub fn watch(
        &self,
        agent: AgentId,
        frame: Option<FrameRef>,
        expr: &Expr,
    ) -> Result<Value, Fault> {
        self.run.watch(agent, frame, expr, self)
    }

    /// A copy that is only for looking at, as a tick that was cut short cannot go on.
    pub fn freeze(&self) -> Rehearsal<W> {
        Rehearsal {
            runtime: self.run.freeze(self.program),
            world: self.world.clone(),
            playback: self.playback.cloned(),
            length: self.length,
            stops: self.stops.to_vec(),
            forced: self.forced.to_vec(),
            event_recorder: self.event_recorder.clone(),
            is_inside_a_tick: self.is_inside_a_tick,
        }
    }
}

impl<W: World> Observer for RunView<'_, W> {
    fn ask(&self, call: HostCall) -> Result<Value, Fault> {
        match (forced_answer(self.forced, call), self.playback) {
            (Some(answer), _) => Ok(answer),
            (None, Some(playback)) => playback.ask(call),
            (None, None) => self.world.ask(call),
        }
    }

    fn is_called(&self, agent: AgentView, who: &str) -> bool {
        agent.name() == who || self.world.belongs_to(agent.id(), who)
    }

    fn tallies(&self, agent: AgentId, name: &str) -> [Tally; 2] {
        self.event_recorder.tallies.tallies(agent, name)
    }

    fn is_inside_a_tick(&self) -> bool {
        self.is_inside_a_tick
    }
}
