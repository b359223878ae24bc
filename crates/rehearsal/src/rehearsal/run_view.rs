//! A rehearsal seen from outside, between ticks or in the middle of one. It can change nothing.

use sandtable_runtime::code::Expr;
use sandtable_runtime::probe::{FrameRef, RuntimeView};
use sandtable_runtime::watch::{Observer, Tally};
use sandtable_runtime::{AgentId, AgentView, Fault, HostCall, Program, Value};

use crate::event_recorder::EventRecorder;
use crate::forcing::forced_answer;
use crate::{Forced, Rehearsal, Stop, World};

pub struct RunView<'a> {
    pub run: RuntimeView<'a>,
    pub world: &'a dyn World,
    pub program: &'a Program,
    pub forced: &'a [Forced],
    pub(crate) event_recorder: &'a EventRecorder,
    pub(crate) length: u64,
    pub(crate) stops: &'a [Stop],
    pub(crate) is_inside_a_tick: bool,
}

impl RunView<'_> {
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
    pub fn freeze(&self) -> Rehearsal {
        Rehearsal {
            runtime: self.run.freeze(self.program),
            world: dyn_clone::clone_box(self.world),
            length: self.length,
            stops: self.stops.to_vec(),
            forced: self.forced.to_vec(),
            test_inputs: Default::default(),
            event_recorder: self.event_recorder.clone(),
            is_inside_a_tick: self.is_inside_a_tick,
        }
    }
}

impl Observer for RunView<'_> {
    fn ask(&self, call: HostCall) -> Result<Value, Fault> {
        forced_answer(self.forced, call).map_or_else(|| self.world.ask(call), Ok)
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
