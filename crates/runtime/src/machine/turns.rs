//! Gives each agent its turn, and lets a stack sleep that waits only for time, a message or an event.

use super::first_pass::Handover;
use super::{Machine, TRAIL_PASSES};
use crate::bytecode::{ChartCode, Scope};
use crate::stack::{Frame, Sleep, Stack};
use crate::{Host, Status, Tracer};

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    pub fn run_agents(&mut self, seats: &[u32]) {
        let (code, has_events) = (self.code, !self.code.events.is_empty());
        for seat in seats.iter().map(|it| *it as usize) {
            let Some(gap) = self.state.take_turn(code, seat) else { continue };
            if has_events {
                self.expire_events(seat, gap);
            }
            let agent = &self.state.agents[seat];
            if agent.status != Status::Running || agent.is_destroyed {
                if self.state.left_out.is_some() {
                    self.replay_effects(seat);
                }
                continue;
            }
            let is_plain = !T::IS_ON && agent.stack_count() == 1;
            let handover =
                if is_plain { self.first_pass(seat, gap) } else { Some(Handover::Nowhere) };
            if let Some(handover) = handover {
                self.run_agent(seat, gap, handover);
            }
        }
    }

    #[inline(never)]
    pub(super) fn run_agent(&mut self, seat: usize, gap: u32, mut handover: Handover) {
        let tests_left = self.cursor.tests_left;
        (self.gap, self.items_spent) = (gap, 0);
        self.fill_budgets();
        if let Handover::At(_) = handover {
            self.cursor.tests_left = tests_left;
        }
        let mut lane = 0;
        loop {
            if !matches!(handover, Handover::Nowhere) || !self.sleeps_through(seat, lane) {
                self.load(seat, lane);
                let (again, begun) = match std::mem::replace(&mut handover, Handover::Nowhere) {
                    Handover::Nowhere => (self.poll(), None),
                    Handover::Ended(progress) => (self.end_action(progress), None),
                    Handover::At(address) => (false, Some(address)),
                };
                if let Err(fault) = self.run_passes(0, again, begun) {
                    self.halt(fault);
                    self.serve_requests();
                }
                self.store();
            }
            lane += 1;
            let Some(extras) = &mut self.state.agents[seat].extras else { return };
            if lane > extras.parallel.len() {
                return extras.remove_ended_stacks();
            }
        }
    }

    /// The turn of an agent that a flight recording leaves out.
    #[cold]
    pub(super) fn replay_effects(&mut self, seat: usize) {
        let agent = self.state.agents[seat].id;
        while let Some(effect) = self
            .state
            .left_out
            .as_mut()
            .and_then(|it| it.effects.pop_front_if(|it| it.agent == agent))
        {
            self.fill_budgets();
            self.load(seat, 0);
            self.cursor.frame = 0;
            // It raised no error in the game, or it would not have been stored.
            _ = self.call_core(effect.function, &effect.arguments);
            self.serve_requests();
            self.store();
        }
    }

    /// Whether a stack's turn can be left out. It then pays what that turn would have cost.
    #[inline(always)]
    fn sleeps_through(&mut self, seat: usize, lane: usize) -> bool {
        let agent = &mut self.state.agents[seat];
        let Sleep { until, tests } = agent.stack_mut(lane).sleep;
        let sleeps = !Self::SEES_TRIES
            && self.state.tick < until.into()
            && !agent.has_news()
            && self.passes_left > TRAIL_PASSES
            && self.cursor.tests_left >= tests.into();
        if sleeps {
            self.passes_left -= 1;
            self.cursor.tests_left -= i64::from(tests);
        }
        sleeps
    }
}

impl Stack {
    #[inline(always)]
    pub(super) fn plan_sleep(&mut self, lowered: &ChartCode, now: u64) {
        let is_quiet = |top: &&Frame| {
            !top.has_work()
                && (!top.is_scanned() || lowered.nodes[top.node as usize].quiet_ticks > 0)
        };
        match self.frames.last().filter(is_quiet) {
            Some(_) => self.sleep = self.longest_sleep(lowered, now).unwrap_or_default(),
            None => self.sleep.until = 0,
        }
    }

    #[inline(never)]
    fn longest_sleep(&self, lowered: &ChartCode, now: u64) -> Option<Sleep> {
        let mut ticks = match self.frames.last()?.has_action {
            true => self
                .wait(self.frames.len() - 1, now)
                .map(|(waited, needed)| needed.saturating_sub(waited))?,
            false => u32::MAX.into(),
        };
        let mut tests = 0_u32;
        for (index, frame) in
            self.frames.iter().enumerate().skip(self.floor()).filter(|it| it.1.is_scanned())
        {
            let node = &lowered.nodes[frame.node as usize];
            if node.quiet_ticks == 0 || frame.done {
                return None;
            }
            if node.quiet_ticks < u32::MAX {
                let spent = self.timers(index)?.on_node.read(now);
                ticks = ticks.min(u64::from(node.quiet_ticks).saturating_sub(spent));
            }
            tests = tests.saturating_add(node.tests);
        }
        Some(Sleep { until: now.saturating_add(ticks).try_into().unwrap_or(u32::MAX), tests })
    }
}
