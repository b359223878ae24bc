//! Where in the charts the selected agent is, and has just been.

use sandtable_debugger::{FrameRef, Part, RunningTimer};
use sandtable_project::{ChartRef, Session};
use sandtable_runtime::FrameView;

use super::Run;

/// While the run plays, the chart goes into a call only once it has lasted this long on the clock.
/// Following every short call would flicker.
const SETTLING_S: f64 = 0.5;
const MOST_SETTLING_S: f64 = 2.0;

impl Run {
    /// The selected agent's frames, the main stack's first, each stack from its base upward.
    fn frames(&self) -> impl Iterator<Item = (FrameRef, FrameView<'_>)> {
        let stacks = self.agent().into_iter().flat_map(|agent| agent.stacks().enumerate());
        stacks.flat_map(|(lane, stack)| {
            stack.enumerate().map(move |(depth, frame)| (FrameRef { lane, depth }, frame))
        })
    }

    /// The charts on the selected agent's main stack, from its base upward.
    pub fn stack(&self) -> Vec<ChartRef> {
        self.frames().filter(|it| it.0.lane == 0).map(|it| chart_of(it.1)).collect()
    }

    /// The chart that follows the selected agent, last, after its callers.
    pub fn trail(&self, session: &Session) -> Vec<ChartRef> {
        let (Some(debugger), Some(agent)) = (self.debugger(), self.selected) else {
            return Vec::new();
        };
        if let Some(FrameRef { lane, depth }) = self.halted_frame() {
            let leading = self.frames().filter(|it| it.0.lane == lane && it.0.depth <= depth);
            return leading.map(|it| chart_of(it.1)).collect();
        }
        let (state, mut stack) = (debugger.state(), self.stack());
        let settling = (SETTLING_S * self.speed).min(MOST_SETTLING_S)
            * f64::from(state.rehearsal.runtime.program().ticks_per_second());
        let is_settled = |depth: &usize| {
            let called = state.called_at(agent, FrameRef { lane: 0, depth: *depth });
            self.is_close_up || state.tick().saturating_sub(called) as f64 >= settling
        };
        stack.truncate(1 + (1..stack.len()).take_while(is_settled).count());
        // A chart that only wraps one action shows less than its caller does.
        let is_a_wrapper =
            |chart: &ChartRef| session.variant(chart).is_some_and(|it| it.connectors.len() <= 1);
        while !self.is_close_up && stack.len() > 1 && stack.last().is_some_and(is_a_wrapper) {
            stack.pop();
        }
        // The map names a behavior that has a colour, so the chart shows the decision that led to it.
        let has_a_colour = |chart: &ChartRef| {
            session.project().behavior(&chart.behavior).is_some_and(|it| !it.1.colour.is_empty())
        };
        if !self.is_close_up && stack.len() > 1 && stack.last().is_some_and(has_a_colour) {
            stack.pop();
        }
        stack
    }

    fn halted_frame(&self) -> Option<FrameRef> {
        self.debugger()?.halt().filter(|it| Some(it.agent) == self.selected)?.frame
    }

    /// The frame that steps start from and watches look at: the open chart's, if the agent is in it.
    pub fn frame_in(&self, chart: Option<&ChartRef>) -> FrameRef {
        let open: Vec<FrameRef> =
            self.frames().filter(|it| Some(&chart_of(it.1)) == chart).map(|it| it.0).collect();
        let top = || self.frames().map(|it| it.0).filter(|it| it.lane == 0).last();
        let halted = self.halted_frame();
        (halted.filter(|it| open.contains(it)).or(open.last().copied()).or(halted).or_else(top))
            .unwrap_or_default()
    }

    /// The ids of the nodes at which the selected agent is in one chart, once the run has begun.
    pub fn current_nodes(&self, chart: &ChartRef) -> Vec<&str> {
        let here = self.frames().filter(|it| self.has_begun() && chart_of(it.1) == *chart);
        here.map(|it| it.1.site().id).collect()
    }

    /// The connectors by which the selected agent came to its node in a chart.
    pub fn path_in(&self, chart: &ChartRef) -> Vec<&str> {
        match (self.debugger(), self.selected) {
            (Some(debugger), Some(agent)) if !self.current_nodes(chart).is_empty() => {
                debugger.state().last_path(agent, &chart.behavior, chart.variant)
            }
            _ => Vec::new(),
        }
    }

    /// Each condition of a chart that the selected agent has tested, with its last value and
    /// whether that is from the present tick.
    pub fn last_values(&self, chart: &ChartRef) -> Vec<(&str, bool, bool)> {
        let (Some(debugger), Some(agent)) = (self.debugger(), self.selected) else {
            return Vec::new();
        };
        let state = debugger.state();
        let values = state.last_values(agent, &chart.behavior, chart.variant);
        values.map(|(id, (tick, value))| (id, value, tick == state.tick())).collect()
    }

    /// The timers that the selected agent is waiting for in a chart.
    pub fn running_timers(&self, chart: &ChartRef) -> Vec<RunningTimer<'_>> {
        let (Some(debugger), Some(agent)) = (self.debugger(), self.selected) else {
            return Vec::new();
        };
        debugger.state().running_timers(agent, &chart.behavior, chart.variant)
    }

    /// What a step or a breakpoint has stopped at.
    pub fn halted_part(&self) -> Option<&Part> {
        self.debugger()?.halt().filter(|it| Some(it.agent) == self.selected)?.part.as_ref()
    }
}

pub fn chart_of(frame: FrameView) -> ChartRef {
    ChartRef { behavior: frame.site().behavior.to_owned(), variant: frame.site().variant }
}
