//! Evaluates an expression from outside, as one agent would see it. It changes nothing.
//!
//! Internal to Sandtable.

use crate::bytecode::{Scope, padded};
use crate::code::{Code, Core, Expr, Watch};
use crate::globals::Globals;
use crate::probe::{FrameRef, RuntimeView};
use crate::{AgentId, AgentView, Fault, HostCall, List, Value};

/// What a watch may ask of the world, and of the run so far.
pub trait Observer {
    /// Answers a predicate.
    fn ask(&self, call: HostCall) -> Result<Value, Fault>;
    /// Whether an agent goes by a name: its own, or that of something that it belongs to.
    fn is_called(&self, agent: AgentView, who: &str) -> bool;
    /// How often an agent has started a behavior or an action, and how often it has finished it.
    fn tallies(&self, agent: AgentId, name: &str) -> [Tally; 2];
    /// Inside a tick, `Time()` is still that of its start, as it is for the agents.
    fn is_inside_a_tick(&self) -> bool;
}

/// What is tallied besides behaviors and actions. `Starts` counts each under the name that this prints.
#[derive(Clone, Copy, Debug)]
pub enum Tallied<'a> {
    /// An agent has sent the event of this name.
    Sent(&'a str),
    /// A path has taken it.
    Taken(&'a str),
    /// It has lapsed.
    Lapsed(&'a str),
    /// A behavior has ended with an outcome.
    Ended(&'a str, &'a str),
}

impl std::fmt::Display for Tallied<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Core.{self:?}")
    }
}

/// How often something has happened, and when first and last, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    pub count: u32,
    pub first_s: f64,
    pub last_s: f64,
}

impl Default for Tally {
    fn default() -> Self {
        Self { count: 0, first_s: f64::INFINITY, last_s: f64::NEG_INFINITY }
    }
}

impl Tally {
    pub fn note(&mut self, seconds: f64) {
        let (count, first_s) = (self.count.saturating_add(1), self.first_s.min(seconds));
        *self = Self { count, first_s, last_s: seconds };
    }
}

struct Watcher<'a> {
    run: RuntimeView<'a>,
    locals: (&'a [f64], &'a [Value]),
    /// The stack whose events it sees.
    lane: usize,
    observer: &'a dyn Observer,
    agent: AgentView<'a>,
    items_spent: u32,
}

impl RuntimeView<'_> {
    /// An expression that reads locals must have been compiled for the frame's variant.
    pub fn watch(
        self,
        agent: AgentId,
        frame: Option<FrameRef>,
        expr: &Expr,
        observer: &dyn Observer,
    ) -> Result<Value, Fault> {
        let agent =
            self.agent(agent).ok_or_else(|| Fault::new(format!("there is no agent {agent}")))?;
        let locals = frame.and_then(|FrameRef { lane, depth }| {
            Some(self.state.agents[agent.seat].stacks().nth(lane)?.variables(depth))
        });
        let locals = locals.unwrap_or_default();
        let lane = frame.map_or(0, |frame| frame.lane);
        Watcher { run: self, locals, lane, observer, agent, items_spent: 0 }.value(expr)
    }
}

impl<'a> Watcher<'a> {
    fn called(&self, who: &str) -> impl Iterator<Item = AgentId> {
        self.run.agents().filter(move |it| self.observer.is_called(*it, who)).map(|it| it.id())
    }
}

impl<'a> Scope<'a> for Watcher<'a> {
    fn code(&self) -> &'a Code {
        self.run.code
    }

    fn variables(&self, is_global: bool) -> (&[f64], &[Value]) {
        let globals = self.run.state.globals(self.code(), self.agent.seat);
        if is_global { (globals.numbers, globals.values) } else { self.locals }
    }

    fn call_core(&mut self, function: Core, arguments: &[Value]) -> Result<Value, Fault> {
        let (state, [a, b, c]) = (&self.run.state, padded(arguments));
        Ok(match function {
            Core::Time => {
                let ticks = state.tick - u64::from(self.observer.is_inside_a_tick());
                (ticks as f64 / f64::from(self.code().rules.ticks_per_second)).into()
            }
            Core::Me => self.agent.id().into(),
            Core::MyName => self.agent.name().into_owned().into(),
            Core::Exists => state.seat_of(a).is_some().into(),
            Core::IsFinished => state.is_finished(self.code(), a).into(),
            Core::GroupSize => state.group_size(&a.text()).into(),
            Core::HasBoard => state.boards.contains_key(&a.text()).into(),
            Core::ReadBoard => state.read_board(&a.text(), &b.text(), c.clone()),
            Core::EventPart => {
                let stack = state.agents[self.agent.seat].stacks().nth(self.lane);
                stack.unwrap_or(&state.agents[self.agent.seat].main).event_part(
                    self.code(),
                    a,
                    b,
                )?
            }
            _ => {
                return Err(Fault::new(format!(
                    "`{function:?}` can only be used in a running behavior"
                )));
            }
        })
    }

    fn descriptor(&self, category: u32) -> Result<u32, Fault> {
        Globals::of(self).descriptor_by_rules(category)
    }

    fn items_spent(&mut self) -> Option<&mut u32> {
        Some(&mut self.items_spent)
    }

    fn call_host(&mut self, function: u32, arguments: &[Value]) -> Result<Value, Fault> {
        self.observer.ask(HostCall::new(self.agent.id(), function as usize, arguments))
    }

    fn swap_agent(&mut self, agent: &mut Value) {
        if let Some(other) = agent.as_agent().and_then(|id| self.run.agent(id)) {
            *agent = std::mem::replace(&mut self.agent, other).id().into();
        }
    }

    fn call_watch(&mut self, function: Watch, name: &str) -> Result<Value, Fault> {
        let [starts, finishes] = self.observer.tallies(self.agent.id(), name);
        let count = |tally: Tally| i32::try_from(tally.count).unwrap_or(i32::MAX).into();
        Ok(match function {
            Watch::IsDoing => {
                let mut frames = self.agent.stacks().flatten().filter(|it| !it.is_suspended());
                frames.any(|it| it.site().behavior == name || it.action() == Some(name)).into()
            }
            Watch::Starts => count(starts),
            Watch::Finishes => count(finishes),
            Watch::FirstStart => starts.first_s.into(),
            Watch::FirstFinish => finishes.first_s.into(),
            Watch::LastStart => starts.last_s.into(),
            Watch::LastFinish => finishes.last_s.into(),
            Watch::Named => self.called(name).next().into(),
            Watch::Of => {
                let absent = || {
                    Fault::new(format!(
                        "nobody called {name} is there; test `Named(…) != null` first"
                    ))
                };
                self.called(name).next().ok_or_else(absent)?.into()
            }
            Watch::Count => {
                List::of_any_length(self.called(name).map(Value::from).collect()).into()
            }
        })
    }
}
