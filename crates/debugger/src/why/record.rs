//! All that one agent tested in one tick.

use sandtable_rehearsal::lapses::why_not_taken;
use sandtable_runtime::code::{Expr, Op};
use sandtable_runtime::probe::{FrameRef, ScanState, Signal};
use sandtable_runtime::{ActionId, AgentId, Event, Fault, Progress, Status, Value};

use crate::RunState;
use crate::display::{item_of, progress};
use crate::notes::{Call, Write};
use crate::run_state::TickEvent;
use sandtable_rehearsal::{Explanation, ProbeDetail};

/// A loop may make thousands of each in a tick. Later ones take the place of the last.
const MOST_SCANS: usize = 100;
const MOST_TRIES: usize = 2_000;
/// Going through a list may make a million. Later ones take the place of the same part's last.
const MOST_OPERANDS: usize = 200;
pub(super) const FORCED: &str = "you have forced";

/// Names a part of an expression, which lies still for as long as its program is kept.
pub(super) fn address(expr: &Expr) -> usize {
    std::ptr::from_ref(expr).addr()
}

#[derive(Default)]
pub(super) struct TickRecord {
    pub tick: u64,
    /// The agent's status after the tick, or `None` if it is not there.
    pub status: Option<Status>,
    pub fault: Option<Fault>,
    /// The last error that arose, caught or not.
    pub raised: Option<Fault>,
    /// Why the world has halted it, if it has.
    pub halt: Option<String>,
    pub scans: Vec<Scan>,
    /// Each action that failed, with why if the world says.
    pub failures: Vec<(String, Option<String>)>,
    /// Why the world answered a call as it did. Only the tick in question has these.
    pub reasons: Vec<(usize, Explanation)>,
    pub lapses: Vec<Lapse>,
    /// The operands of the expression that is being evaluated.
    operands: Vec<Operand>,
}

/// An event whose time was up before the agent took it.
pub(super) struct Lapse {
    pub event: usize,
    pub sent: u64,
    pub obstacle: String,
}

pub(super) struct Scan {
    pub lane: usize,
    pub frames: Vec<Frame>,
    pub tries: Vec<Try>,
    /// The weight of each connector out of a choice that was reached, after the depth of its frame.
    weights: Vec<(usize, u32, f64)>,
    /// The depth of the frame that moved, and the connectors that it followed.
    pub taken: Option<(usize, Vec<u32>)>,
    pub fault: Option<Fault>,
}

pub(super) struct Frame {
    pub standing: ScanState,
    pub call: Option<Call>,
    /// The outcome with which its call or action has ended.
    pub outcome: Option<String>,
    /// What is left of its action, or of its list.
    pub remark: Option<String>,
}

pub(super) struct Try {
    pub depth: usize,
    pub connector: u32,
    /// The result of the condition that the connector leads to, if that was tested.
    pub result: Option<bool>,
    pub operands: Vec<Operand>,
}

pub(super) struct Operand {
    pub address: usize,
    pub value: Value,
    /// If it is a variable: its name, whether it is global, and its last write.
    pub variable: Option<(String, bool, Option<Write>)>,
    /// If it is a timer: the ticks that it had counted.
    pub ticks: Option<u64>,
}

impl Try {
    pub fn operand(&self, expr: &Expr) -> Option<&Operand> {
        self.operands.iter().rfind(|it| it.address == address(expr))
    }

    pub fn value(&self, expr: &Expr) -> Option<Value> {
        value_among(&self.operands, expr)
    }
}

fn value_among(operands: &[Operand], expr: &Expr) -> Option<Value> {
    expr.as_constant()
        .or_else(|| Some(operands.iter().rfind(|it| it.address == address(expr))?.value.clone()))
}

impl TickRecord {
    pub fn of_next_tick(state: &mut RunState, agent: AgentId, is_in_question: bool) -> Self {
        let actions = actions_of(state, agent);
        let mut record = Self::default();
        state.run_tick(ProbeDetail::OperandsOf(agent), &mut |current| match current.signal {
            _ if current.agent != agent => {}
            Signal::Event(Event::Ended(id, Progress::Failed)) => {
                record.failures.extend(actions.iter().find(|it| it.0 == id).map(|it| it.1.clone()))
            }
            Signal::Event(Event::Raised(fault)) => {
                record.raised = Some(fault.clone());
                record.on_event(&current, is_in_question)
            }
            _ => record.on_event(&current, is_in_question),
        });
        record.halt = state.rehearsal.world.explain_halt(agent);
        let agent = state.rehearsal.runtime.agent(agent);
        let (status, fault) =
            (agent.map(|it| it.status()), agent.and_then(|it| it.fault().cloned()));
        Self { tick: state.tick(), status, fault, operands: Vec::new(), ..record }
    }

    fn on_event(&mut self, current: &TickEvent, is_in_question: bool) {
        let (code, depth) = (current.seen.run.code, current.frame.depth);
        match (current.signal, self.scans.last_mut()) {
            (Signal::Scanning, _) => {
                self.scans.truncate(MOST_SCANS - 1);
                self.scans.push(Scan::before(current, is_in_question));
            }
            (Signal::Operand(expr, value), _) => {
                self.note_operand(current, expr, value, is_in_question)
            }
            (Signal::Trying(connector), Some(scan)) => {
                scan.tries.truncate(MOST_TRIES - 1);
                scan.tries.push(Try { depth, connector, result: None, operands: Vec::new() });
                self.operands.clear();
            }
            (Signal::Event(Event::Tested(_, holds)), Some(scan)) => {
                if let Some(last) = scan.tries.last_mut() {
                    (last.result, last.operands) =
                        (Some(holds), std::mem::take(&mut self.operands));
                }
            }
            (Signal::Event(Event::Followed(site, _)), Some(scan)) => {
                let is_it = |it: &&Try| {
                    it.depth == depth && code.connectors[it.connector as usize].id == site.id
                };
                let connector = scan.tries.iter().rfind(is_it).map(|it| it.connector);
                scan.taken.get_or_insert((depth, Vec::new())).1.extend(connector);
            }
            (Signal::Event(Event::Raised(fault) | Event::Stopped(fault)), Some(scan)) => {
                let is_in_search =
                    scan.taken.is_none() && scan.tries.last().is_some_and(|it| it.result.is_none());
                scan.fault = scan.fault.take().or_else(|| is_in_search.then(|| fault.clone()));
            }
            (Signal::Weighed(connector, weight), Some(scan)) => {
                scan.weights.truncate(MOST_TRIES - 1);
                scan.weights.push((depth, connector, weight));
            }
            (Signal::Event(Event::Lapsed(_, sent)), _)
                if self.lapses.iter().all(|it| it.event != sent.event) =>
            {
                let obstacle = why_not_taken(current.seen.run, current.agent, sent.event);
                self.lapses.push(Lapse { event: sent.event, sent: sent.tick, obstacle });
            }
            (Signal::Event(Event::Ran(..)), _) => self.operands.clear(),
            _ => {}
        }
    }

    fn note_operand(
        &mut self,
        current: &TickEvent,
        expr: &Expr,
        value: &Value,
        is_in_question: bool,
    ) {
        let (run, mut variable) = (current.seen.run, None);
        match &expr.op {
            Op::Variable(slot) if is_in_question => {
                let standing =
                    run.standings(current.agent, current.frame.lane).nth(current.frame.depth);
                let locals = standing.map(|it| &run.code.variant_of(it.node).variables);
                let layout = if slot.is_global { Some(&run.code.globals) } else { locals };
                variable = layout.and_then(|it| it.variables.iter().find(|it| it.1 == *slot)).map(
                    |(name, _)| {
                        let owner = (current.agent, (!slot.is_global).then_some(current.frame));
                        (
                            name.clone(),
                            slot.is_global,
                            current.notes.last_write(run, owner, name).cloned(),
                        )
                    },
                );
            }
            Op::Host(function, arguments) if is_in_question => {
                let (function, seen) = (*function as usize, current.seen);
                let name = &run.code.functions[function].name;
                let given: Vec<Value> =
                    arguments.iter().map(|it| value_among(&self.operands, it).into()).collect();
                let reason = match seen
                    .forced
                    .iter()
                    .any(|it| it.agent == current.agent && it.function == function)
                {
                    true => Some(format!("{FORCED} `{name}`").into()),
                    // A trace has the game's answers, and not its reasons.
                    false => seen.world.explain_answer(current.agent, name, &given),
                };
                self.reasons.retain(|it| it.0 != address(expr));
                self.reasons.extend(reason.map(|it| (address(expr), it)));
            }
            _ => {}
        }
        if self.operands.len() >= MOST_OPERANDS
            && let Some(earlier) = self.operands.iter().rposition(|it| it.address == address(expr))
        {
            self.operands.remove(earlier);
        }
        let ticks = run.ticks_counted(current.agent, current.frame, expr);
        self.operands.push(Operand {
            address: address(expr),
            value: value.clone(),
            variable,
            ticks,
        });
    }
}

/// An agent's lasting actions by name, each with what the world says of it. It forgets one that has been polled.
fn actions_of(state: &RunState, agent: AgentId) -> Vec<(ActionId, (String, Option<String>))> {
    let (run, world) = (state.rehearsal.runtime.look(), &state.rehearsal.world);
    let stacks = run.agent(agent).into_iter().flat_map(|it| it.stacks()).enumerate();
    let frames = stacks.flat_map(|(lane, stack)| run.standings(agent, lane).zip(stack));
    let named =
        frames.filter_map(|(standing, frame)| Some((standing.action?, frame.action()?.to_owned())));
    named.map(|(id, name)| (id, (name, world.explain_action(id)))).collect()
}

fn remark(current: &TickEvent, depth: usize, standing: ScanState) -> Option<String> {
    let (run, frame) = (current.seen.run, FrameRef { depth, ..current.frame });
    let item =
        run.each_progress(current.agent, frame).map(|(position, count)| item_of(position, count));
    let wait = standing.wait.map(|(waited, length)| progress(run.code, waited, length));
    let action = wait.or_else(|| current.seen.world.explain_action(standing.action?));
    item.into_iter().chain(action).reduce(|item, action| format!("{item}, {action}"))
}

impl Scan {
    pub fn weight(&self, depth: usize, connector: u32) -> Option<f64> {
        self.weights.iter().rfind(|it| (it.0, it.1) == (depth, connector)).map(|it| it.2)
    }

    fn before(current: &TickEvent, is_in_question: bool) -> Self {
        let (run, lane) = (current.seen.run, current.frame.lane);
        let frame = |(depth, standing): (usize, ScanState)| Frame {
            standing,
            call: current
                .notes
                .call(run, current.agent, FrameRef { lane, depth })
                .filter(|_| is_in_question)
                .cloned(),
            outcome: run.outcome(current.agent, FrameRef { lane, depth }).map(str::to_owned),
            remark: is_in_question.then(|| remark(current, depth, standing)).flatten(),
        };
        let frames = run.standings(current.agent, lane).enumerate().map(frame).collect();
        Self { lane, frames, tries: Vec::new(), weights: Vec::new(), taken: None, fault: None }
    }

    /// The lowest frame that was scanned.
    pub fn floor(&self) -> usize {
        match self.frames.last().map(|it| it.standing) {
            Some(top) if !top.is_midway => top.floor,
            _ => self.frames.len(),
        }
    }

    pub fn tried(&self, depth: usize, connector: u32) -> Option<&Try> {
        self.tries.iter().rfind(|it| it.depth == depth && it.connector == connector)
    }
}
