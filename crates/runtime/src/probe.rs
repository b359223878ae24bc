//! What Sandtable's own debugger sees of a tick: more than events, and the run's state at each.
//!
//! Internal to Sandtable. Numbers of nodes, conditions and connectors are those of [`Code`].

pub use crate::bytecode::Spot;
use crate::code::{Code, Core, Expr, Op, Slot};
use crate::occurrence::{Occurrence, Waiting};
use crate::stack::{Origin, Phase, Stack};
use crate::state::State;
use crate::timers::CooldownKey;
use crate::{ActionId, AgentId, Event, Value};

#[derive(Clone, Copy, Debug)]
pub enum Signal<'a> {
    Event(Event<'a>),
    /// The stack is about to be scanned.
    Scanning,
    /// A connector is about to be tried.
    Trying(u32),
    /// A condition is about to bind and be tested.
    Testing(u32),
    /// A connector out of a choice has this weight or score.
    Weighed(u32, f64),
    Operand(&'a Expr, &'a Value),
    /// A variable has been bound. The owner of a global may be another agent.
    Bound {
        owner: AgentId,
        name: &'a str,
        slot: Slot,
        old: &'a Value,
        /// What has bound it, if a search has. That may yet take it back.
        on_trial_in: Option<Spot>,
    },
}

/// A run, to be read only. It may be in the middle of a tick.
#[derive(Clone, Copy)]
pub struct RuntimeView<'a> {
    pub code: &'a Code,
    pub(crate) state: &'a State,
}

/// One of an agent's frames: which stack, and how far from its base.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct FrameRef {
    pub lane: usize,
    pub depth: usize,
}

/// What decides whether, and how, a frame is scanned.
#[derive(Clone, Copy, Debug)]
pub struct ScanState {
    pub node: u32,
    pub has_begun: bool,
    /// Whether it is part of the way through a compound node.
    pub is_midway: bool,
    /// Whether it only runs the one node that an interrupt led to.
    pub is_aside: bool,
    pub is_suspended: bool,
    pub is_done: bool,
    pub has_failed: bool,
    /// The lowest frame that is scanned while this one is on top.
    pub floor: usize,
    /// The frame that it has interrupted.
    pub interrupts: Option<usize>,
    pub action: Option<ActionId>,
    /// How many ticks its action has lasted and is to last, if that is the built-in `Wait`.
    pub wait: Option<(u64, u64)>,
}

/// Every agent's globals at one time.
#[derive(Clone, Default)]
pub struct SavedGlobals {
    agents: Vec<AgentId>,
    numbers: Vec<f64>,
    values: Vec<Value>,
}

impl<'a> RuntimeView<'a> {
    /// The tick that is running, or that ran last.
    pub fn tick(self) -> u64 {
        self.state.tick
    }

    /// The node of every frame of every agent.
    pub fn current_nodes(self) -> impl Iterator<Item = u32> {
        self.state
            .agents
            .iter()
            .flat_map(|it| it.stacks())
            .flat_map(|it| &it.frames)
            .map(|it| it.node)
    }

    /// Each blackboard, with its entries.
    pub fn boards(
        self,
    ) -> impl Iterator<Item = (&'a str, impl Iterator<Item = (&'a str, &'a Value)>)> {
        let boards = self.state.boards.iter();
        boards.map(|(name, board)| (&**name, board.iter().map(|(key, value)| (&**key, value))))
    }

    pub fn members_of(self, group: &str) -> impl Iterator<Item = AgentId> + use<'a> {
        self.state.groups.get(group).into_iter().flatten().copied()
    }

    pub fn groups_of(self, agent: AgentId) -> impl Iterator<Item = &'a str> {
        self.state.groups.iter().filter(move |it| it.1.contains(&agent)).map(|it| &**it.0)
    }

    /// An agent's unread messages, the oldest first, each as sender, type and data.
    pub fn messages(self, agent: AgentId) -> impl Iterator<Item = (AgentId, &'a Value, &'a Value)> {
        let extras =
            self.state.seat(agent).and_then(|seat| self.state.agents[seat].extras.as_ref());
        extras.into_iter().flat_map(|it| &it.messages).map(|it| (it.sender, &it.kind, &it.data))
    }

    /// The events that have reached an agent and not expired, the oldest first.
    pub fn events(self, agent: AgentId) -> impl Iterator<Item = &'a Waiting> {
        let extras =
            self.state.seat(agent).and_then(|seat| self.state.agents[seat].extras.as_ref());
        extras.into_iter().flat_map(|extras| &extras.events)
    }

    /// The last occurrence of each event that one of an agent's stacks has taken.
    pub fn taken_events(self, agent: AgentId, lane: usize) -> impl Iterator<Item = &'a Occurrence> {
        self.stack(agent, lane).into_iter().flat_map(Stack::taken_events).map(|taken| &**taken)
    }

    /// The outcome with which a frame's call or lasting action has ended, if it has one.
    pub fn outcome(self, agent: AgentId, frame: FrameRef) -> Option<&'a str> {
        self.stack(agent, frame.lane)
            .filter(|it| frame.depth < it.frames.len())?
            .outcome(frame.depth)
    }

    /// The position of the item that a frame's Each node has come to, and how many items there are.
    pub fn each_progress(self, agent: AgentId, frame: FrameRef) -> Option<(usize, usize)> {
        let standing = self.stack(agent, frame.lane)?.frames.get(frame.depth)?;
        let (_, each) = self.code.node(standing.node).each().filter(|it| standing.step > it.0)?;
        let read = |slot: Slot| self.read(agent, (!slot.is_global).then_some(frame), slot);
        Some((read(each.position).number() as usize, read(each.order).items().len()))
    }

    fn stack(self, agent: AgentId, lane: usize) -> Option<&'a Stack> {
        self.state.agents[self.state.seat(agent)?].stacks().nth(lane)
    }

    /// The frames of one of an agent's stacks, from its base upward.
    pub fn standings(self, agent: AgentId, lane: usize) -> impl Iterator<Item = ScanState> {
        let now = self.state.tick;
        self.stack(agent, lane).into_iter().flat_map(move |stack| {
            stack.frames.iter().enumerate().map(move |(index, frame)| ScanState {
                node: frame.node,
                has_begun: frame.phase != Phase::Entered,
                is_midway: frame.phase == Phase::InProgress,
                is_aside: frame.origin == Origin::Aside,
                is_suspended: frame.suspended,
                is_done: frame.done,
                has_failed: frame.failed,
                floor: frame.floor.into(),
                interrupts: stack.interruption(index).map(|it| it.owner),
                action: stack.action(index).map(|action| action.id),
                wait: stack.wait(index, now),
            })
        })
    }

    /// The ticks that an `After`, a `For` or a `Cooldown` in one of a frame's conditions has counted, if it is counting.
    /// For a `Becomes`, it is how long the test has been false.
    pub fn ticks_counted(self, agent: AgentId, frame: FrameRef, timer: &Expr) -> Option<u64> {
        let Op::Core(function, _) = timer.op else { return None };
        let stack = self.stack(agent, frame.lane)?;
        let (node, now) = (stack.frames.get(frame.depth)?.node, self.state.tick);
        let timers = stack.timers(frame.depth).filter(|_| self.code.is_timed(node));
        match function {
            Core::After => Some(timers?.on_node.read(now)),
            Core::For | Core::Becomes => timers?.ticks_marked(timer.key()?, now),
            Core::Cooldown => {
                let (variant, condition) = (self.code.node(node).variant, timer.key()?);
                self.state.ticks_since_taken(CooldownKey { agent, variant, condition })
            }
            _ => None,
        }
    }

    /// How many ticks a timer counts for so many seconds.
    pub fn ticks_in(self, seconds: f64) -> u64 {
        crate::timers::ticks_in(seconds, self.code.rules.ticks_per_second)
    }

    /// A local of a frame that is there, or without one a global.
    pub fn read(self, agent: AgentId, frame: Option<FrameRef>, slot: Slot) -> Value {
        let Ok(seat) = self.state.agents.binary_search_by_key(&agent, |it| it.id) else {
            return Value::Null;
        };
        let local = |it: FrameRef| {
            Some(self.state.agents[seat].stacks().nth(it.lane)?.read(it.depth, slot))
        };
        let globals = self.state.globals(self.code, seat);
        frame.map_or_else(|| slot.read(globals.numbers, globals.values), |it| local(it).into())
    }

    /// An agent's descriptor in a category, with its rules applied.
    pub fn descriptor(self, agent: AgentId, category: usize) -> Option<Value> {
        Some(self.agent(agent)?.read(self.code.categories.get(category)?.slot))
    }

    /// A count that changes whenever one of an agent's frames comes to a node, with how many frames and actions it has.
    pub fn shape_of_stacks(self, agent: AgentId) -> Option<[u64; 3]> {
        let agent = &self.state.agents[self.state.seat(agent)?];
        let frames = agent.stacks().map(|stack| stack.frames.len() as u64).sum();
        Some([agent.visits.into(), frames, agent.main.last_action().map_or(0, |it| it.id.0)])
    }

    /// The node that a frame is at, and the frame whose variables it uses: its own, unless it only runs an interrupt's node.
    #[inline]
    pub fn node_and_holder(self, agent: AgentId, frame: FrameRef) -> Option<(u32, FrameRef)> {
        let stack = self.stack(agent, frame.lane)?;
        let own = stack.frames.get(frame.depth)?;
        let owner =
            (own.origin == Origin::Aside).then(|| stack.interruption(frame.depth)).flatten();
        Some((own.node, FrameRef { depth: owner.map_or(frame.depth, |it| it.owner), ..frame }))
    }
}

impl SavedGlobals {
    pub fn is_empty(&self) -> bool {
        self.agents.is_empty()
    }

    /// Takes the values that a run of the same program has now, and tells of each global that had another.
    pub fn update<'a>(&mut self, run: RuntimeView<'a>, mut changed: impl FnMut(AgentId, &'a str)) {
        let (layout, state) = (&run.code.globals, run.state);
        let (width, count) = (layout.numbers.len(), layout.values.len());
        let has_the_same_agents =
            state.agents.iter().map(|it| it.id).eq(self.agents.iter().copied());
        for (row, agent) in self.agents.iter().enumerate() {
            let Some(seat) = has_the_same_agents.then_some(row).or_else(|| state.seat(*agent))
            else {
                continue;
            };
            let now = state.globals(run.code, seat);
            let numbers = &mut self.numbers[row * width..][..width];
            let values = &mut self.values[row * count..][..count];
            if are_same_bits(numbers, now.numbers)
                && values.iter().zip(now.values).all(|(a, b)| is_same(a, b))
            {
                continue;
            }
            for (name, Slot { ty, index, .. }) in &layout.variables {
                let index = *index as usize;
                let has_changed = match ty.width() {
                    0 => !is_same(&values[index], &now.values[index]),
                    width => !are_same_bits(&numbers[index..index + width], &now.numbers[index..]),
                };
                if has_changed {
                    changed(*agent, name);
                    values
                        .get_mut(index)
                        .filter(|_| ty.width() == 0)
                        .into_iter()
                        .for_each(|it| *it = now.values[index].clone());
                }
            }
            numbers.copy_from_slice(&now.numbers[..width]);
        }
        if !has_the_same_agents {
            let agents = state.agents.iter().map(|it| it.id).collect();
            *self = Self { agents, numbers: state.numbers.clone(), values: state.values.clone() };
        }
    }
}

/// With no early exit, so that it is done many words at a time.
#[inline]
fn are_same_bits(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).fold(0, |bits, (a, b)| bits | (a.to_bits() ^ b.to_bits())) == 0
}

/// Equality in which a NaN has not changed.
#[inline]
pub fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) if std::ptr::eq(&**a, &**b) => true,
        (Value::Text(a), Value::Text(b)) if std::ptr::eq(&**a, &**b) => true,
        _ => has_same_parts(a, b),
    }
}

fn has_same_parts(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => a == b || (a.is_nan() && b.is_nan()),
        (Value::Vector(a), Value::Vector(b)) => {
            a.iter().zip(b).all(|(a, b)| is_same(&Value::Float(*a), &Value::Float(*b)))
        }
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_same(a, b))
        }
        _ => a == b,
    }
}
