//! Changes to stacks that an expression asks for. They wait until no expression is being evaluated.

use super::Machine;
use crate::stack::{Origin, Seen, Stack};
use crate::state::Launch;
use crate::{Fault, Host, Status, Tracer};

const MOST_STACKS: usize = 32;
/// Another agent's faulty always block is not the asker's fault, but if it were free it could be set off without end.
const FAULTY_PASSES_PER_PASS: u32 = 4;

#[derive(Clone, Debug)]
pub(super) struct Request {
    pub seat: usize,
    pub change: Change,
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// Replaces the main stack.
    Set(Launch),
    /// Goes on top of the main stack.
    Push(Launch),
    StartParallel(Launch),
    /// Stops the parallel stack that has this behavior at its base.
    StopParallel(u32),
    Stop(Fault),
}

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    pub(super) fn request(&mut self, seat: usize, change: Change) {
        self.scratch.requests.push_back(Request { seat, change });
    }

    /// Carries the requests out. Only the passes of always blocks can add more meanwhile, so the budget of passes bounds this.
    #[cold]
    pub(super) fn serve_requests(&mut self) {
        let (home, home_lane) = (self.seat, self.lane);
        let mut is_within_budget = true;
        self.store();
        while is_within_budget
            && let Some(Request { seat, change }) = self.scratch.requests.pop_front()
        {
            let Some(lane) = self.lane_for(seat, &change) else { continue };
            self.load(seat, lane);
            if seat != home {
                is_within_budget = self.apply_to_another(change);
            } else if let Err(fault) = self.apply(change) {
                self.halt(fault);
            }
            self.store();
        }
        self.load(home, home_lane);
        self.scratch.requests.clear();
        if !is_within_budget && self.state.agents[home].status == Status::Running {
            let fault = Fault::fatal(format!(
                "`SetBehavior` set off always blocks in other agents until the {} passes of one tick were spent",
                self.code.rules.passes_per_tick
            ));
            self.halt(match self.stack.frames.last() {
                Some(top) => fault.at(self.code.site(top.node)),
                None => fault,
            });
        }
    }

    /// The other agent's always blocks get a whole budget, so that each agent is stopped only by its
    /// own loops. The one that asked then pays for them, and this says whether it could.
    fn apply_to_another(&mut self, change: Change) -> bool {
        let (passes, tests) = (self.passes_left, self.cursor.tests_left);
        let trail = std::mem::take(&mut self.scratch.trail);
        self.fill_budgets();
        let spent = match self.apply(change) {
            Ok(()) => self.code.rules.passes_per_tick - self.passes_left,
            Err(fault) => {
                self.halt(fault);
                (self.code.rules.passes_per_tick - self.passes_left)
                    .div_ceil(FAULTY_PASSES_PER_PASS)
            }
        };
        (self.passes_left, self.cursor.tests_left) = (passes.saturating_sub(spent), tests);
        self.scratch.trail = trail;
        spent <= passes
    }

    /// The stack that a change is for, or none if there is nothing to do.
    fn lane_for(&mut self, seat: usize, change: &Change) -> Option<usize> {
        let (code, agent) = (self.code, &mut self.state.agents[seat]);
        let parallel_lane = |behavior: u32| {
            let runs_it = |stack: &Stack| {
                stack
                    .frames
                    .first()
                    .is_some_and(|base| code.variant_of(base.node).behavior == behavior)
            };
            agent.stacks().skip(1).position(runs_it).map(|index| index + 1)
        };
        match change {
            Change::Set(_) => Some(0),
            Change::Push(_) => (!agent.main.frames.is_empty()).then_some(0),
            Change::Stop(_) => (agent.status == Status::Running).then_some(0),
            Change::StopParallel(behavior) => parallel_lane(*behavior),
            Change::StartParallel(launch) => {
                if agent.status == Status::Stopped
                    || parallel_lane(code.variant_of(launch.node).behavior).is_some()
                {
                    return None;
                }
                agent.extras_mut().parallel.push(Stack::default());
                Some(agent.stack_count() - 1)
            }
        }
    }

    fn apply(&mut self, change: Change) -> Result<(), Fault> {
        let launch = match change {
            Change::Stop(fault) => return Err(fault),
            Change::StopParallel(_) => return self.abort_frames(0),
            Change::StartParallel(launch) if self.lane >= MOST_STACKS => {
                let message = format!("an agent may run at most {MOST_STACKS} stacks in one tick");
                return Err(Fault::fatal(message).at(self.code.site(launch.node)));
            }
            Change::Set(launch) => {
                self.abort_frames(0)?;
                self.stack.set_seen(Seen::Nothing);
                launch
            }
            Change::Push(launch) | Change::StartParallel(launch) => launch,
        };
        self.push(launch.node, Origin::Placed, None)
            .map_err(|fault| fault.at(self.code.site(launch.node)))?;
        self.stack.pass(self.code, &launch.arguments);
        self.state.agents[self.seat].revive();
        Ok(())
    }
}
