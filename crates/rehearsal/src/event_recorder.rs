//! Takes note of what agents do within a tick.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_model::trimmed;
use sandtable_runtime::occurrence::Waiting;
use sandtable_runtime::probe::{FrameRef, RuntimeView, Signal};
use sandtable_runtime::{AgentId, Event, Fault, Host, Program, Runtime, Tracer, Value};

use crate::lapses::why_not_taken;
use crate::tallies::Tallies;
use crate::{Coverage, LastTests, Topic};

#[derive(Clone, Default)]
pub(crate) struct EventRecorder {
    pub tallies: Tallies,
    /// The variants that each agent has called. The story names only the first call of each, or calls would drown all else.
    started: foldhash::HashSet<(AgentId, String)>,
    /// The ids at which each agent has met an error. The story names only the first at each.
    raised: BTreeSet<(AgentId, Option<String>)>,
    /// The sendings and takings of its own events that the story has told of each agent.
    reminders: foldhash::HashSet<(AgentId, String)>,
    newest_agent: Option<AgentId>,
    pub coverage: Coverage,
    pub last_tests: LastTests,
}

/// How much a probe is told. Each costs more than the one before.
#[derive(Clone, Copy, PartialEq)]
pub enum ProbeDetail {
    /// What agents do and bind. Their tests go only to [`LastTests`].
    Deeds,
    /// Also each try of a connector, and each test.
    Tries,
    /// Also one agent's operands.
    OperandsOf(AgentId),
}

/// The faults of a tick, each with whether it has stopped its agent.
type Faults = Vec<(AgentId, Fault, bool)>;

/// The lines of a tick's story, each with its agent.
type Told = Vec<(AgentId, String, Topic)>;

pub(crate) type Listener<'a> =
    &'a mut dyn FnMut(&EventRecorder, AgentId, Signal, RuntimeView, FrameRef);

struct Tick<'a> {
    event_recorder: &'a mut EventRecorder,
    program: Program,
    seconds: f64,
    told: Told,
    /// Why each event that may lapse in this tick has not been taken, by receiver and event.
    obstacles: BTreeMap<(AgentId, usize), String>,
    faults: Faults,
}

struct ProbedTick<'a, 't> {
    tick: &'a mut Tick<'t>,
    listener: Listener<'a>,
    detail: ProbeDetail,
    now: u64,
}

impl EventRecorder {
    /// Gives every agent its turn. Neither host nor listener is a type parameter, so that the machine is compiled here.
    pub fn tick(
        &mut self,
        runtime: &mut Runtime,
        mut host: &mut dyn Host,
        seconds: f64,
        probe: Option<(Listener, ProbeDetail)>,
    ) -> (Told, Faults) {
        // An agent's first behavior is there from its creation, so no event tells of it.
        for agent in runtime.agents() {
            if Some(agent.id()) > self.newest_agent {
                self.newest_agent = Some(agent.id());
                agent.stacks().flatten().for_each(|it| {
                    self.tallies.note(agent.id(), Event::Pushed(it.site()), seconds)
                });
            }
        }
        let program = runtime.program().clone();
        let mut tick = Tick {
            event_recorder: self,
            program,
            seconds,
            told: Vec::new(),
            obstacles: obstacles(runtime.look()),
            faults: Vec::new(),
        };
        match probe {
            None => runtime.tick_traced(&mut host, &mut tick),
            Some((listener, detail)) => {
                tick.event_recorder.last_tests.forget_the_removed(runtime.look());
                let now = runtime.ticks() + 1;
                runtime.tick_traced(
                    &mut host,
                    &mut ProbedTick { tick: &mut tick, listener, detail, now },
                )
            }
        }
        (tick.told, tick.faults)
    }
}

fn obstacles(run: RuntimeView) -> BTreeMap<(AgentId, usize), String> {
    let mut found = BTreeMap::new();
    for agent in run.agents().take_while(|_| !run.code.events.is_empty()).map(|agent| agent.id()) {
        for Waiting { occurrence, .. } in run.events(agent).filter(|waiting| !waiting.was_taken) {
            let event = occurrence.event;
            if run.tick().saturating_sub(occurrence.tick)
                >= run.ticks_in(run.code.events[event].keeps)
            {
                found.entry((agent, event)).or_insert_with(|| why_not_taken(run, agent, event));
            }
        }
    }
    found
}

/// A value for a sentence, with at most two decimals.
fn rounded(program: &Program, value: &Value) -> String {
    match value {
        Value::Float(number) => trimmed(*number, 2),
        Value::Vector(place) => format!("({})", place.map(|number| trimmed(number, 2)).join(", ")),
        _ => program.print(value),
    }
}

impl Tick<'_> {
    #[cold]
    fn tell_of_an_event(&mut self, agent: AgentId, event: Event) {
        let code = self.program.code();
        // What an agent tells itself is a reminder, which would drown all else. So only the first is told.
        let reminder = match event {
            Event::Sent(name, _, to) if *to == Value::from(agent) => Some(format!("sends {name}")),
            Event::Took(name, sent) if sent.sender == Some(agent) => Some(format!("takes {name}")),
            _ => None,
        };
        if reminder.is_some_and(|deed| !self.event_recorder.reminders.insert((agent, deed))) {
            return;
        }
        let (text, topic) = match event {
            Event::Sent(name, sent, to) => {
                let group = match to {
                    Value::Text(group) => format!(" to {group}"),
                    _ if *to == Value::from(agent) => " to itself".to_owned(),
                    _ => String::new(),
                };
                let parts =
                    code.events[sent.event].parameters.variables.iter().zip(sent.arguments.iter());
                let parts = parts.map(|((part, _), value)| {
                    format!(", {part} {}", rounded(&self.program, value))
                });
                (format!("sends {name}{group}{}", parts.collect::<String>()), Topic::Event)
            }
            Event::Took(name, _) => (format!("acts on {name}"), Topic::Event),
            Event::Lapsed(name, sent) => {
                let seconds = sent.tick as f64 / f64::from(code.rules.ticks_per_second);
                let because = self
                    .obstacles
                    .get(&(agent, sent.event))
                    .map(|clause| format!(", because {clause}"));
                (
                    format!(
                        "misses {name}, which was sent at {seconds:.2} s and lapsed{}",
                        because.unwrap_or_default()
                    ),
                    Topic::Lapse,
                )
            }
            _ => return,
        };
        self.told.push((agent, text, topic));
    }
}

impl Tracer for Tick<'_> {
    const SEES_OPERANDS: bool = false;

    /// Each caller knows its kind of event, so those of no interest are then not even made.
    #[inline(always)]
    fn event(&mut self, agent: AgentId, event: Event) {
        self.event_recorder.tallies.note(agent, event, self.seconds);
        if let Some(part) = event.covers() {
            self.event_recorder.coverage.count(part);
        }
        match event {
            Event::Pushed(site) if site.origin.is_authored() => {
                let name = self.program.variant_name(site);
                if self.event_recorder.started.insert((agent, name.clone())) {
                    self.told.push((agent, format!("starts {name}"), Topic::Call));
                }
            }
            Event::Raised(fault)
                if self
                    .event_recorder
                    .raised
                    .insert((agent, fault.location().map(|it| it.id.clone()))) =>
            {
                self.faults.push((agent, fault.clone(), false))
            }
            Event::Sent(..) | Event::Took(..) | Event::Lapsed(..) => {
                self.tell_of_an_event(agent, event)
            }
            Event::Stopped(fault) => {
                self.faults.retain(|it| it.0 != agent || it.1 != *fault);
                self.faults.push((agent, fault.clone(), true))
            }
            _ => {}
        }
    }
}

impl Tracer for ProbedTick<'_, '_> {
    const SEES_OPERANDS: bool = false;
    const IS_PROBE: bool = true;

    #[inline(always)]
    fn event(&mut self, agent: AgentId, event: Event) {
        self.tick.event(agent, event);
    }

    fn signal(&mut self, agent: AgentId, signal: Signal, run: RuntimeView, frame: FrameRef) {
        (self.listener)(self.tick.event_recorder, agent, signal, run, frame);
    }

    #[inline(always)]
    fn wants(&self, signal: Signal) -> bool {
        let is_a_detail = matches!(
            signal,
            Signal::Weighed(..)
                | Signal::Event(Event::Tested(..) | Event::Wrote(..) | Event::Acted(_))
        );
        !is_a_detail || self.detail != ProbeDetail::Deeds
    }

    #[inline]
    fn probes_tries(&self) -> bool {
        self.detail != ProbeDetail::Deeds
    }

    #[inline]
    fn tested(&mut self, agent: AgentId, condition: u32, holds: bool) {
        self.tick.event_recorder.last_tests.note(agent, condition, self.now, holds);
    }

    fn probes_any_operands(&self) -> bool {
        matches!(self.detail, ProbeDetail::OperandsOf(_))
    }

    fn probes_operands(&self, agent: AgentId) -> bool {
        self.detail == ProbeDetail::OperandsOf(agent)
    }
}
