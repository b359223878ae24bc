//! How far the timers have come that an agent is waiting for.

use sandtable_runtime::AgentId;
use sandtable_runtime::code::{Core, Expr, Op, Target};
use sandtable_runtime::probe::FrameRef;

use crate::RunState;
use crate::display::{item_of, progress, seconds};
use crate::why::{onward, parts_of};

/// A timer that has begun, and has not run out.
#[derive(Clone, Debug, PartialEq)]
pub struct RunningTimer<'a> {
    /// The id of its condition, or of its `Wait` or Each node.
    pub id: &'a str,
    /// How much of it has passed, from 0 to 1.
    pub share: f32,
    /// The same in words, as in "7.9 of 12 s".
    pub text: String,
}

impl RunState {
    /// The running timers of an agent's highest frame in a chart: its `Wait`, and the first of each condition out of its node.
    pub fn running_timers(
        &self,
        agent: AgentId,
        behavior: &str,
        variant: usize,
    ) -> Vec<RunningTimer<'_>> {
        let run = self.rehearsal.runtime.look();
        let (code, lanes) = (run.code, run.agent(agent).map_or(0, |it| it.stacks().count()));
        let frames = (0..lanes).flat_map(|lane| {
            let standings = run.standings(agent, lane).enumerate();
            standings.map(move |(depth, standing)| (FrameRef { lane, depth }, standing))
        });
        let in_chart = frames.filter(|(_, standing)| {
            let site = code.site(standing.node);
            (site.behavior, site.variant) == (behavior, variant) && !standing.is_aside
        });
        let Some((frame, standing)) = in_chart.last() else { return Vec::new() };
        let node = code.node(standing.node);
        let wait =
            standing.wait.filter(|(waited, length)| waited < length).map(|(waited, length)| {
                let text = progress(code, waited, length);
                RunningTimer { id: &node.id, share: waited as f32 / length as f32, text }
            });
        let item = run.each_progress(agent, frame).filter(|_| !standing.is_done).map(
            |(position, count)| RunningTimer {
                id: &node.id,
                share: position as f32 / count.max(1) as f32,
                text: item_of(position, count),
            },
        );
        let in_condition = |connector: u32| {
            let Target::Condition(index) = code.connectors[connector as usize].target else {
                return None;
            };
            let condition = &code.conditions[index as usize];
            let mut parts = parts_of(&condition.test.expr).into_iter();
            parts.find_map(|part| self.running_timer(agent, frame, &condition.id, part))
        };
        let mut timers: Vec<_> = onward(code, node.exits.clone())
            .into_iter()
            .filter_map(in_condition)
            .chain(item.or(wait))
            .collect();
        timers.sort_by_key(|timer| timer.id);
        timers.dedup();
        timers
    }

    fn running_timer<'a>(
        &self,
        agent: AgentId,
        frame: FrameRef,
        id: &'a str,
        call: &Expr,
    ) -> Option<RunningTimer<'a>> {
        let Op::Core(function @ (Core::After | Core::For | Core::Cooldown), arguments) = &call.op
        else {
            return None;
        };
        let run = self.rehearsal.runtime.look();
        let ticks = run.ticks_counted(agent, frame, call)?;
        // A length that a watch cannot work out, such as a random one, is not known between ticks.
        let length_s =
            self.rehearsal.run_view().watch(agent, Some(frame), arguments.first()?).ok()?;
        let length = Some(run.ticks_in(length_s.as_float()?)).filter(|length| ticks < *length)?;
        let text = match function {
            Core::Cooldown => format!("cooling for {} s more", seconds(run.code, length - ticks)),
            _ => progress(run.code, ticks, length),
        };
        Some(RunningTimer { id, share: ticks as f32 / length as f32, text })
    }
}
