//! Evaluates an expression from outside, as one agent would see it. It changes nothing.
//!
//! Internal to Sandtable.

use crate::code::{Code, Core, Expr, Watch};
use crate::evaluate::{Iteration, Scope};
use crate::probe::{FrameRef, RuntimeView};
use crate::{AgentId, AgentView, Fault, HostCall, Value};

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
    iteration: Iteration,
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
        let (locals, iteration) = (locals.unwrap_or_default(), Iteration::default());
        let lane = frame.map_or(0, |frame| frame.lane);
        Watcher { run: self, locals, lane, observer, agent, iteration }.value(expr)
    }
}

impl<'a> Watcher<'a> {
    fn called(&self, who: &str) -> Vec<AgentView<'a>> {
        self.run.agents().filter(|it| self.observer.is_called(*it, who)).collect()
    }

    fn value_for(&mut self, agent: AgentView<'a>, expr: &'a Expr) -> Result<Value, Fault> {
        let own = std::mem::replace(&mut self.agent, agent);
        let value = self.value(expr);
        self.agent = own;
        value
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

    fn call_core(&mut self, function: Core, [a, b, c, ..]: [Value; 5]) -> Result<Value, Fault> {
        let state = &self.run.state;
        Ok(match function {
            Core::Time => {
                let ticks = state.tick - u64::from(self.observer.is_inside_a_tick());
                (ticks as f64 / f64::from(self.code().rules.ticks_per_second)).into()
            }
            Core::Me => self.agent.id().into(),
            Core::MyName => self.agent.name().into_owned().into(),
            Core::Exists => state.seat_of(&a).is_some().into(),
            Core::IsFinished => state.is_finished(self.code(), &a).into(),
            Core::GroupSize => state.group_size(&a.text()).into(),
            Core::HasBoard => state.boards.contains_key(&a.text()).into(),
            Core::ReadBoard => state.read_board(&a.text(), &b.text(), c),
            Core::EventPart => {
                let stack = state.agents[self.agent.seat].stacks().nth(self.lane);
                stack.unwrap_or(&state.agents[self.agent.seat].main).event_part(
                    self.code(),
                    &a,
                    &b,
                )?
            }
            _ => {
                return Err(Fault::new(format!(
                    "`{function:?}` can only be used in a running behavior"
                )));
            }
        })
    }

    fn iteration(&mut self) -> Option<&mut Iteration> {
        Some(&mut self.iteration)
    }

    fn call_host(&mut self, function: u32, arguments: &'a [Expr]) -> Result<Value, Fault> {
        let arguments = arguments.iter().map(|it| self.value(it)).collect::<Result<Vec<_>, _>>()?;
        self.observer.ask(HostCall {
            agent: self.agent.id(),
            function: function as usize,
            arguments: &arguments,
        })
    }

    fn call_watch(&mut self, function: Watch, arguments: &'a [Expr]) -> Result<Value, Fault> {
        let name = self.value(&arguments[0])?.text();
        let [starts, finishes] = self.observer.tallies(self.agent.id(), &name);
        let count = |tally: Tally| i32::try_from(tally.count).unwrap_or(i32::MAX).into();
        Ok(match function {
            Watch::IsDoing => {
                let mut frames = self.agent.stacks().flatten().filter(|it| !it.is_suspended());
                frames.any(|it| it.site().behavior == &*name || it.action() == Some(&name)).into()
            }
            Watch::Starts => count(starts),
            Watch::Finishes => count(finishes),
            Watch::FirstStart => starts.first_s.into(),
            Watch::FirstFinish => finishes.first_s.into(),
            Watch::LastStart => starts.last_s.into(),
            Watch::LastFinish => finishes.last_s.into(),
            Watch::Named => self.called(&name).first().map(|it| it.id()).into(),
            Watch::Of => {
                let absent = || {
                    Fault::new(format!(
                        "nobody called {name} is there; test `Named(…) != null` first"
                    ))
                };
                let first = *self.called(&name).first().ok_or_else(absent)?;
                self.value_for(first, &arguments[1])?
            }
            Watch::Count => {
                let mut count = 0;
                for agent in self.called(&name) {
                    count += i32::from(self.value_for(agent, &arguments[1])?.is_truthy());
                }
                count.into()
            }
        })
    }
}
