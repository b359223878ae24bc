//! Takes shortcuts. Most turns are one plain pass, which is made here whole; the machine finishes any other.

use super::{Hop, MOST_TESTS, Next, PlainStep, Shortcuts, Subject};
use crate::agent::Agent;
use crate::code::{Code, Mode, NodeKind};
use crate::evaluate::converted_number;
use crate::stack::{Detail, Frame, Origin, Phase, Stack};
use crate::{AgentId, Fault, Host, HostCall, Progress, Value};

/// Where a path leads.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    pub node: u32,
    pub is_interrupt: bool,
}

impl Way {
    pub fn new(code: &Code, node: u32, is_interrupt: bool) -> Self {
        // There is no coming back from a final node.
        Self { node, is_interrupt: is_interrupt && code.node(node).kind != NodeKind::Final }
    }
}

/// How far a turn has come when the machine takes it over.
#[derive(Clone, Copy)]
pub(crate) enum Handover {
    Nowhere,
    /// The top frame's action has been polled.
    Ended(Progress),
    /// The top frame's node has raised the runner's fault.
    Failed,
    Scanning(Stop),
}

/// The frame at which a scan by shortcuts has stopped.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    pub frame: u32,
    at: Next,
}

impl Stop {
    /// What the frame's search has found, unless the graph must be searched. It takes the runner's fault.
    #[inline(always)]
    pub fn found(self, fault: &mut Option<Fault>) -> Option<Result<Option<Way>, Fault>> {
        match self.at {
            Next::UNKNOWN => fault.take().map(Err),
            next => Some(Ok(Some(next.way()))),
        }
    }
}

/// One agent's use of the shortcuts. An error is put aside, so that what its functions give fits in a register.
pub(crate) struct Runner<'a, H> {
    pub code: &'a Code,
    pub shortcuts: &'a Shortcuts,
    pub host: &'a mut H,
    pub agent: AgentId,
    pub globals: &'a [f64],
    /// How many conditions it has tested.
    pub tests: u64,
    pub fault: &'a mut Option<Fault>,
}

impl<H: Host> Runner<'_, H> {
    /// Gives nothing if the turn is over.
    #[inline(always)]
    pub fn first_pass(&mut self, agent: &mut Agent, gap: u32) -> Option<Handover> {
        let count = agent.main.frames.len();
        let Some(top) = agent.main.frames.last_mut() else { return Some(Handover::Nowhere) };
        // With more frames, the budget of conditions could run out.
        if top.origin == Origin::Aside || count > MOST_TESTS as usize {
            return Some(Handover::Nowhere);
        }
        let floor = top.floor.into();
        match (top.phase, top.has_action) {
            (Phase::Entered, false) => match self.run(top, &mut agent.main.numbers) {
                Some(true) => {}
                Some(false) => return Some(Handover::Failed),
                None => return Some(Handover::Nowhere),
            },
            (Phase::Ran, false) => {}
            (Phase::Ran, true)
                if let Some(Detail { action: Some(action), .. }) = agent.main.detail(count - 1)
                    && action.is_the_hosts() =>
            {
                match self.host.poll_after(self.agent, action.id, self.code.rules.seconds_in(gap)) {
                    Progress::Running => {}
                    progress => return Some(Handover::Ended(progress)),
                }
            }
            _ => return Some(Handover::Nowhere),
        }
        let stop = self.scan(&agent.main, floor)?;
        match agent.main.frames.get_mut(stop.frame as usize..) {
            Some([top])
                if stop.at.0 & Next::INTERRUPT == 0
                    && top.mode == Mode::MultiTick
                    && !top.has_action =>
            {
                agent.visits = agent.visits.wrapping_add(1);
                top.move_to(stop.at.way().node, agent.visits);
                None
            }
            _ => Some(Handover::Scanning(stop)),
        }
    }

    /// Runs the node that a frame has entered, if it has a shortcut. Says whether that went without an error.
    #[inline(always)]
    pub fn run(&mut self, frame: &mut Frame, numbers: &mut [f64]) -> Option<bool> {
        let steps = self.shortcuts.nodes[frame.node as usize].steps.as_deref()?;
        frame.phase = Phase::Ran;
        for step in steps {
            frame.step += 1;
            match step {
                PlainStep::Act { function, arguments } => {
                    if let Err(fault) =
                        self.host.call(HostCall::new(self.agent, *function as usize, arguments))
                    {
                        *self.fault = Some(fault);
                        return Some(false);
                    }
                }
                PlainStep::Count { local, by, is_int } => {
                    let number = &mut numbers[(frame.numbers + local) as usize];
                    *number = if *is_int { f64::from((*number + by) as i32) } else { *number + by };
                }
            }
        }
        Some(true)
    }

    /// Passes over the frames, from one upward, that have no way out.
    #[inline(always)]
    pub fn scan(&mut self, stack: &Stack, first: usize) -> Option<Stop> {
        let (Shortcuts { nodes, hops }, mut index) = (self.shortcuts, first);
        while let Some(frame) = stack.frames.get(index) {
            let mut next =
                if frame.is_scanned() { nodes[frame.node as usize].first } else { Next::STAY };
            while let Some(hop) = hops.get(next.0 as usize) {
                self.tests += u64::from(hop.subject != Subject::HasEnded);
                let number = if hop.subject <= Subject::Bool {
                    match self.ask(hop, frame) {
                        Some(number) => number,
                        None => return Some(Stop { frame: index as u32, at: Next::UNKNOWN }),
                    }
                } else if hop.subject >= Subject::IsDone {
                    u8::from(frame.done).into()
                } else if hop.subject == Subject::Local {
                    stack.numbers[(frame.numbers + hop.index) as usize]
                } else {
                    self.globals[hop.index as usize]
                };
                next = if hop.low <= number && number <= hop.high {
                    hop.within
                } else {
                    hop.otherwise
                };
            }
            if next != Next::STAY {
                return Some(Stop { frame: index as u32, at: next });
            }
            index += 1;
        }
        None
    }

    #[inline(always)]
    fn ask(&mut self, hop: &Hop, frame: &Frame) -> Option<f64> {
        match self.host.call(HostCall::new(self.agent, hop.index as usize, &[])) {
            Ok(Value::Int(int)) if hop.subject != Subject::Bool => Some(int.into()),
            Ok(Value::Bool(flag)) if hop.subject == Subject::Bool => Some(u8::from(flag).into()),
            Ok(Value::Float(float)) if hop.subject == Subject::Float => Some(float),
            answer => converted(self.code, frame.node, hop, answer, self.fault),
        }
    }
}

#[cold]
fn converted(
    code: &Code,
    node: u32,
    hop: &Hop,
    answer: Result<Value, Fault>,
    fault: &mut Option<Fault>,
) -> Option<f64> {
    let site = code.site_beside(node, &code.conditions[hop.condition as usize].id);
    converted_number(code, hop.index, answer).map_err(|it| *fault = Some(it.at(site))).ok()
}
