//! What the timeline and the log show of a run, in bounded memory.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use sandtable_rehearsal::{Line, Topic};
use sandtable_runtime::probe::FrameRef;
use sandtable_runtime::{AgentId, AgentView, Value};

use crate::cases::{Inbox, InboxReason, Tracker};
use crate::version::Version;
use crate::{Delivery, Headline, RunState};

const MOST_SPANS: usize = 100_000;
const MOST_LINES: usize = 20_000;
/// A behavior that is called again within so many ticks is said to have gone on.
const PAUSE_TICKS: u64 = 3;
const PLAYED: &str = "Played by you";
const MOST_DELIVERIES: usize = 2_000;
const MOST_LINE_BYTES: usize = 400;
/// Spans that ended no longer ago than this are kept, however short.
const RECENT_TICKS: u64 = 300;
/// How many frames of a stack have a lane.
const MOST_DEPTHS: usize = 24;

#[derive(Clone, Default)]
pub struct RunLog {
    /// The latest lines of the log. Clones share them.
    pub lines: VecDeque<Arc<Line>>,
    /// The latest events and messages between agents, in order. Clones share them.
    pub deliveries: VecDeque<Arc<Delivery>>,
    pub inbox: Inbox,
    agents: BTreeMap<AgentId, AgentLog>,
    /// The tick up to which it is written.
    last_tick: u64,
    spans: usize,
    /// How many spans were left when the shortest were last dropped.
    spans_kept: usize,
    shortest_kept: u64,
    /// The version that the last tick was noted in. While that stays, descriptors and cases change only with the globals.
    version: Option<Arc<Version>>,
}

#[derive(Clone, Default)]
struct AgentLog {
    lanes: BTreeMap<Lane, Vec<Span>>,
    /// The hash of each percept of the last tick.
    percepts: Vec<u64>,
    descriptors: Vec<Option<Value>>,
    cases: Tracker,
    /// The tick that was noted last, the shape of its stacks then, and whether the author was playing it.
    stacks: (u64, Option<[u64; 3]>, bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    /// What a designer would say that the agent is doing.
    Headline,
    /// The main stack's lasting action.
    Action,
    Depth(usize),
    /// The top of the stack with this number.
    Parallel(usize),
}

/// A call or an action on the timeline. It holds after each tick from `first` to `last`.
#[derive(Clone, Debug)]
pub struct Span {
    pub first: u64,
    pub last: u64,
    pub name: Arc<str>,
    /// The colour that the author has given its behavior, if any.
    pub colour: Option<[u8; 3]>,
    /// Tells one call or action from the next of the same name.
    key: u64,
}

impl RunLog {
    pub fn last_tick(&self) -> u64 {
        self.last_tick
    }

    pub fn lanes(&self, agent: AgentId) -> impl Iterator<Item = (Lane, &[Span])> {
        let lanes = self.agents.get(&agent).into_iter().flat_map(|it| &it.lanes);
        lanes.filter(|it| !it.1.is_empty()).map(|(lane, spans)| (*lane, spans.as_slice()))
    }

    /// What an agent was doing in a tick. Just after a behavior that has a colour, it is still that, so that a label does not flicker.
    pub fn headline(&self, agent: AgentId, tick: u64) -> Option<&Span> {
        let spans = self.agents.get(&agent)?.lanes.get(&Lane::Headline)?;
        let mut past = spans[..spans.partition_point(|it| it.first <= tick)].iter().rev();
        let now = past.next().filter(|it| it.last >= tick.min(self.last_tick))?;
        let lingers = |before: &&Span| {
            before.colour.is_some() && now.colour.is_none() && tick - before.last <= PAUSE_TICKS
        };
        past.next().filter(lingers).or(Some(now))
    }

    pub(crate) fn write(&mut self, lines: Vec<Line>) {
        for mut line in lines {
            if line.text.len() > MOST_LINE_BYTES {
                line.text =
                    format!("{}…", &line.text[..line.text.floor_char_boundary(MOST_LINE_BYTES)]);
            }
            if self.lines.len() == MOST_LINES {
                self.lines.pop_front();
            }
            self.lines.push_back(Arc::new(line));
        }
    }

    /// Adds the tick that a run has just been through.
    pub(crate) fn note(&mut self, state: &RunState, lines: Vec<Line>) {
        self.last_tick = state.tick();
        self.write(lines);
        self.deliveries.extend(state.deliveries.iter().cloned().map(Arc::new));
        self.deliveries.drain(..self.deliveries.len().saturating_sub(MOST_DELIVERIES));
        let run = state.rehearsal.runtime.look();
        let before = self.version.replace(state.version.clone());
        let has_same_version = before.is_some_and(|it| Arc::ptr_eq(&it, &state.version));
        for agent in state.rehearsal.runtime.agents() {
            let life = self.agents.entry(agent.id()).or_default();
            let is_known =
                has_same_version && life.stacks.0 + 1 == state.tick() && life.stacks.1.is_some();
            let has_same_globals =
                is_known && state.changed_agents.binary_search(&agent.id()).is_err();
            let is_played = state.rehearsal.world.played_agent() == Some(agent.id());
            let (_, shape, was_played) = std::mem::replace(
                &mut life.stacks,
                (state.tick(), run.shape_of_stacks(agent.id()), is_played),
            );
            let has_same_stacks = is_known && (shape, was_played) == (life.stacks.1, is_played);
            match has_same_stacks {
                true => life.lengthen_spans(state.tick()),
                false => {
                    self.spans = self.spans.saturating_add_signed(life.note_stacks(state, agent))
                }
            }
            let mut lines = life.note_percepts(state, agent);
            if has_same_globals && has_same_stacks {
                self.write(lines);
                continue;
            }
            lines.extend(
                (!has_same_globals)
                    .then(|| life.note_descriptors(state, agent))
                    .into_iter()
                    .flatten(),
            );
            let line = |text, topic| state.rehearsal.line(Some(agent.id()), text, topic);
            let (retrieved, troubles) = life.cases.follow(state, agent);
            for (trouble, occasion) in troubles {
                if let InboxReason::Failed { .. } = trouble {
                    lines.push(line(
                        format!("finds that {trouble}").replace('`', ""),
                        Topic::CaseFailed,
                    ));
                }
                self.inbox.add(trouble, occasion);
            }
            lines.extend(retrieved.map(|case| line(format!("retrieves {case}"), Topic::Case)));
            self.write(lines);
        }
        if self.spans > MOST_SPANS.max(2 * self.spans_kept) {
            self.drop_shortest_spans();
        }
    }

    /// The whole run stays on the timeline, and loses detail.
    fn drop_shortest_spans(&mut self) {
        let recent = self.last_tick.saturating_sub(RECENT_TICKS);
        loop {
            let shortest = self.shortest_kept;
            self.retain_spans(|it| it.last - it.first >= shortest || it.last >= recent);
            self.agents.retain(|_, it| it.lanes.values().any(|it| !it.is_empty()));
            if self.spans <= MOST_SPANS / 2 || shortest > self.last_tick {
                break self.spans_kept = self.spans;
            }
            self.shortest_kept = shortest * 2 + 1;
        }
    }

    fn retain_spans(&mut self, mut stays: impl FnMut(&mut Span) -> bool) {
        self.spans = 0;
        for spans in self.agents.values_mut().flat_map(|it| it.lanes.values_mut()) {
            spans.retain_mut(&mut stays);
            spans.shrink_to_fit();
            self.spans += spans.len();
        }
    }

    /// Ends the log at the tick of a run's state.
    pub(crate) fn forget_after(&mut self, state: &RunState) {
        let tick = state.tick();
        if std::mem::replace(&mut self.last_tick, tick) == tick {
            return;
        }
        self.version = None;
        self.lines.retain(|it| it.tick <= tick);
        self.deliveries.retain(|it| it.tick <= tick);
        self.inbox.forget_after(tick);
        self.retain_spans(|span| {
            span.last = span.last.min(tick);
            span.first <= tick
        });
        for agent in state.rehearsal.runtime.agents() {
            let life = self.agents.entry(agent.id()).or_default();
            life.note_percepts(state, agent);
            life.note_descriptors(state, agent);
            life.cases.follow(state, agent);
        }
    }
}

impl AgentLog {
    /// Notes an agent's frames and action, and gives how many spans have begun.
    fn note_stacks(&mut self, state: &RunState, agent: AgentView) -> isize {
        let (run, tick, mut begun) = (state.rehearsal.runtime.look(), state.tick(), 0);
        let mut extend =
            |lane, key, colour, name: &dyn Fn() -> Arc<str>, is_named: &dyn Fn(&str) -> bool| {
                let spans = self.lanes.entry(lane).or_default();
                if let (Lane::Headline, [.., before, pause]) = (lane, &mut spans[..])
                    && is_named(&before.name)
                    && pause.colour.is_none()
                    && tick - before.last <= PAUSE_TICKS + 1
                {
                    before.last = pause.last;
                    spans.pop();
                    begun -= 1;
                }
                match spans
                    .last_mut()
                    .filter(|it| it.last + 1 >= tick && it.key == key && is_named(&it.name))
                {
                    Some(span) => span.last = tick,
                    None => {
                        spans.push(Span { first: tick, last: tick, name: name(), colour, key });
                        begun += 1;
                    }
                }
            };
        if state.rehearsal.world.played_agent() == Some(agent.id()) {
            extend(Lane::Headline, 0, None, &|| PLAYED.into(), &|it| it == PLAYED);
        } else if let Some(Headline { title, colour }) = state.headline(agent.id()) {
            extend(Lane::Headline, 0, *colour, &|| title.clone(), &|it| it == &**title);
        }
        for (lane, stack) in agent.stacks().enumerate() {
            let mut frames = run.standings(agent.id(), lane).zip(stack).enumerate().peekable();
            while let Some((depth, (standing, frame))) = frames.next() {
                let is_top = frames.peek().is_none();
                let row = match lane {
                    0 if depth < MOST_DEPTHS => Some(Lane::Depth(depth)),
                    0 => None,
                    _ => is_top.then_some(Lane::Parallel(lane)),
                };
                if let Some(row) = row.filter(|_| frame.site().origin.is_authored()) {
                    let variant = run.code.node(standing.node).variant as usize;
                    let (name, colour) = (
                        &state.version.variant_names[variant],
                        state.version.headlines.colour_of(variant),
                    );
                    let called = state.called_at(agent.id(), FrameRef { lane, depth });
                    extend(row, called, colour, &|| name.clone(), &|it| it == &**name);
                }
                if let (0, true, Some(id), Some(name)) =
                    (lane, is_top, standing.action, frame.action())
                {
                    extend(Lane::Action, id.0, None, &|| name.into(), &|_| true);
                }
            }
        }
        begun
    }

    /// Lets all that held after the last tick hold after this one.
    fn lengthen_spans(&mut self, tick: u64) {
        let latest = self.lanes.values_mut().filter_map(|spans| spans.last_mut());
        latest.filter(|span| span.last + 1 == tick).for_each(|span| span.last = tick);
    }

    /// Gives a line for each new percept.
    fn note_percepts(&mut self, state: &RunState, agent: AgentView) -> Vec<Line> {
        let (rehearsal, mut lines) = (&state.rehearsal, Vec::new());
        let mut tell = |text, topic| lines.push(rehearsal.line(Some(agent.id()), text, topic));
        let before = std::mem::take(&mut self.percepts);
        rehearsal.world.percepts(agent.id(), &mut |percept| {
            let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(percept);
            if before.binary_search(&hash).is_err() {
                let topic = if percept.is_missed { Topic::Missed } else { Topic::Sensed };
                tell(format!("{} {}", percept.verb, percept.object), topic);
            }
            self.percepts.push(hash);
        });
        self.percepts.sort_unstable();
        lines
    }

    /// Gives a line for each new descriptor.
    fn note_descriptors(&mut self, state: &RunState, agent: AgentView) -> Vec<Line> {
        let (rehearsal, mut lines) = (&state.rehearsal, Vec::new());
        let mut tell = |text, topic| lines.push(rehearsal.line(Some(agent.id()), text, topic));
        let code = rehearsal.runtime.program().code();
        self.descriptors.resize(code.categories.len(), None);
        for (category, last) in self.descriptors.iter_mut().enumerate() {
            let now = rehearsal.runtime.look().descriptor(agent.id(), category);
            if let (Some(now), Some(last)) = (&now, &last)
                && now != last
            {
                tell(format!("turns {}", code.print(now)), Topic::Descriptor);
            }
            *last = now;
        }
        lines
    }
}
