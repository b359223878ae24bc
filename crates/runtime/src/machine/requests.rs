//! Changes to stacks that an expression asks for. They wait until no expression is being evaluated.

use super::Machine;
use crate::stack::{Origin, Stack};
use crate::state::Launch;
use crate::{Fault, Host, Status, Tracer};

const MOST_STACKS: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Request {
    pub seat: usize,
    pub change: Change,
}

#[derive(Clone, Debug)]
pub(super) enum Change {
    /// Replaces the main stack.
    Set(Launch),
    /// Goes on top of the main stack.
    Push(Launch),
    StartParallel(Launch),
    /// By the behavior at its base.
    StopParallel(u32),
    Stop(Fault),
}

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    pub(super) fn request(&mut self, seat: usize, change: Change) {
        self.scratch.requests.push_back(Request { seat, change });
    }

    /// Only the passes of always blocks can add requests meanwhile, so the budget of passes bounds this.
    #[cold]
    pub(super) fn serve_requests(&mut self) {
        let home = (self.seat, self.lane);
        self.store();
        while let Some(Request { seat, change }) = self.scratch.requests.pop_front() {
            if let Some(lane) = self.lane_for(seat, &change) {
                self.load(seat, lane);
                if let Err(fault) = self.apply(change) {
                    self.halt(fault);
                }
                self.store();
            }
        }
        self.load(home.0, home.1);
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
                launch
            }
            Change::Push(launch) | Change::StartParallel(launch) => launch,
        };
        self.push(launch.node, Origin::Placed, None)
            .map_err(|fault| fault.at(self.code.site(launch.node)))?;
        self.stack.pass(self.code, launch.arguments);
        self.state.agents[self.seat].revive();
        Ok(())
    }
}
