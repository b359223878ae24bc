//! Everything that changes during a run, as plain data.

mod boards;
mod sending;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use boards::check_room;

use crate::agent::Agent;
use crate::code::{Code, Slot};
use crate::globals::Globals;
use crate::left_out::LeftOut;
use crate::schedule::{Calendar, Schedule};
use crate::stack::Origin;
use crate::storage::Storage;
use crate::timers::CooldownKey;
use crate::{ActionId, AgentId, Fault, Host, Spawn, Status, Value};

const MOST_AGENTS: usize = 1_000_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    pub seed: u64,
    /// The tick that is running, or that ran last.
    pub tick: u64,
    pub last_agent: u32,
    pub last_action: u64,
    /// The agents, sorted by id. An agent's position here is its seat.
    pub agents: Vec<Agent>,
    /// The globals of all agents, a row for each seat.
    pub numbers: Vec<f64>,
    pub values: Vec<Value>,
    pub groups: BTreeMap<Arc<str>, BTreeSet<AgentId>>,
    pub boards: BTreeMap<Arc<str>, BTreeMap<Arc<str>, Value>>,
    /// What messages, blackboards and the names of groups take of their common budget.
    pub storage: Storage,
    pub calendar: Calendar,
    /// The tick on which a path was last taken through each condition that has a `Cooldown`.
    pub cooldowns: BTreeMap<CooldownKey, u64>,
    /// How much of the next tick `advance` has been given, in billionths.
    pub part_of_a_tick: u32,
    /// How many agents faults have stopped. It is no part of a snapshot.
    pub stops: u64,
    /// Only the replay of a flight recording has any. They belong to its trace, and are no part of a snapshot.
    pub left_out: Option<Box<LeftOut>>,
    pub order_is_stale: bool,
    pub has_destroyed: bool,
}

/// A behavior that is ready to go on a stack: its variant is chosen and its arguments converted.
#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub node: u32,
    pub arguments: Vec<Value>,
}

impl Launch {
    /// Parameters without an argument keep their default, or their type's zero.
    pub fn new(globals: Globals, behavior: &str, arguments: &[Value]) -> Result<Self, Fault> {
        let code = globals.code;
        let index = code.behavior_called(behavior)?;
        let parameters = &code.behaviors[index as usize].parameters.variables;
        if arguments.len() > parameters.len() {
            let (takes, given) = (parameters.len(), arguments.len());
            return Err(Fault::new(format!(
                "`{behavior}` was given {given} arguments, and takes {takes}"
            )));
        }
        let converted = parameters
            .iter()
            .zip(arguments)
            .map(|((_, slot), value)| code.convert(value.clone(), slot.ty));
        Ok(Self { arguments: converted.collect::<Result<_, _>>()?, node: globals.choose(index)? })
    }
}

impl State {
    pub fn seat(&self, id: AgentId) -> Option<usize> {
        let seat = self.agents.binary_search_by_key(&id, |agent| agent.id).ok()?;
        (!self.agents[seat].is_destroyed).then_some(seat)
    }

    pub fn seat_of(&self, agent: &Value) -> Option<usize> {
        self.seat(agent.as_agent()?)
    }

    /// Whether the agent in a seat is only stood in for. Its messages are dropped, since it would never read them.
    #[inline]
    pub fn is_left_out(&self, seat: usize) -> bool {
        self.left_out.as_ref().is_some_and(|it| it.agents.contains(&self.agents[seat].id))
    }

    /// How long ago an agent last took a path through a condition that has a `Cooldown`, if it ever has.
    pub fn ticks_since_taken(&self, key: CooldownKey) -> Option<u64> {
        self.cooldowns.get(&key).map(|taken| self.tick.saturating_sub(*taken))
    }

    /// `IsFinished` of an agent, or of null.
    pub fn is_finished(&self, code: &Code, agent: &Value) -> bool {
        let Some(id) = agent.as_agent() else { return false };
        match self.seat(id) {
            Some(seat) => self.agents[seat].status == Status::Finished,
            None => code.rules.removed_agents_finish && (1..=self.last_agent).contains(&id.0),
        }
    }

    /// The globals of the agent in a seat, followed by those of later seats.
    #[inline]
    pub fn globals<'a>(&self, code: &'a Code, seat: usize) -> Globals<'a, '_> {
        let (numbers, values) =
            (seat * code.globals.numbers.len(), seat * code.globals.values.len());
        Globals { code, numbers: &self.numbers[numbers..], values: &self.values[values..] }
    }

    #[inline]
    pub fn group_size(&self, group: &str) -> i32 {
        self.groups.get(group).map_or(0, |members| members.len() as i32)
    }

    pub fn read_board(&self, board: &str, key: &str, otherwise: Value) -> Value {
        self.boards.get(board).and_then(|board| board.get(key)).cloned().unwrap_or(otherwise)
    }

    pub fn write_global(&mut self, code: &Code, seat: usize, slot: Slot, value: Value) {
        let (numbers, values) =
            (seat * code.globals.numbers.len(), seat * code.globals.values.len());
        slot.write(&mut self.numbers[numbers..], &mut self.values[values..], value);
    }

    /// Adds an agent that first runs on the next tick. After an error nothing has changed.
    pub fn spawn(&mut self, code: &Code, spawn: &Spawn) -> Result<AgentId, Fault> {
        if self.agents.len() >= MOST_AGENTS || self.last_agent >= i32::MAX as u32 {
            return Err(Fault::fatal(format!("a run may have at most {MOST_AGENTS} agents")));
        }
        Calendar::check(spawn.frequency)?;
        let mut drawn = Vec::new();
        if let Some((name, number)) = &spawn.individual {
            let missing = || Fault::new(format!("there is no population `{name}`"));
            drawn.extend(code.population(name).ok_or_else(missing)?.draw(self.seed, *number));
        }
        let given = spawn.globals.iter().map(|(name, value)| (name.as_str(), value.clone()));
        let mut globals = code.first_globals(drawn.into_iter().chain(given))?;
        let launch = Launch::new(globals.view(), &spawn.behavior, &spawn.arguments)?;

        self.last_agent += 1;
        let mut agent = Agent::new(AgentId(self.last_agent));
        agent.set_priority(spawn.priority);
        agent.main.push(code, launch.node, Origin::Placed, 0, None);
        agent.main.pass(code, &launch.arguments);
        agent.main.start_timers(code, 0, self.tick);
        if let Some(name) = &spawn.name {
            agent.extras_mut().name = Some(name.clone());
        }
        self.agents.push(agent);
        self.numbers.append(&mut globals.numbers);
        self.values.append(&mut globals.values);
        self.set_frequency(code, self.agents.len() - 1, spawn.frequency);
        self.order_is_stale = true;
        Ok(AgentId(self.last_agent))
    }

    pub fn set_frequency(&mut self, code: &Code, seat: usize, frequency: i32) {
        let agent = &mut self.agents[seat];
        let old = agent.extras.as_ref().and_then(|extras| extras.schedule);
        if old.is_none() && frequency == 0 {
            return;
        }
        let kept = old.is_none_or(|old| old.is_due(self.tick)).then_some(self.tick);
        let mut schedule = Schedule { frequency, next: old.and_then(|old| old.next), kept, gap: 1 };
        self.calendar.book(&mut schedule, self.tick, code.rules.longest_update_period);
        agent.extras_mut().schedule = Some(schedule);
    }

    /// Sets a frequency for the game, and says whether it is a new one. The next turn stands for all the time since the last.
    pub fn change_frequency(&mut self, code: &Code, seat: usize, frequency: i32) -> bool {
        let old = self.agents[seat].extras.as_ref().and_then(|extras| extras.schedule);
        if old.map_or(0, |old| old.frequency) == frequency {
            return false;
        }
        self.set_frequency(code, seat, frequency);
        let waited =
            old.filter(|old| old.next.is_some()).map_or(0, |old| old.ticks_since_turn(self.tick));
        if let Some(new) =
            self.agents[seat].extras_mut().schedule.as_mut().filter(|new| new.next.is_some())
        {
            new.gap = new.gap.saturating_add(waited);
        }
        true
    }

    /// How many ticks a turn that an agent takes now stands for. Its next turn then stands for the rest.
    pub fn bring_turn_forward(&mut self, seat: usize) -> u32 {
        let Some(schedule) =
            self.agents[seat].extras.as_mut().and_then(|extras| extras.schedule.as_mut())
        else {
            return 0;
        };
        let gap = schedule.ticks_since_turn(self.tick);
        match schedule.next {
            Some(_) => schedule.gap = schedule.gap.saturating_sub(gap).max(1),
            None => schedule.kept = Some(self.tick),
        }
        gap
    }

    /// If the agent is due on this tick, books its next turn and gives how many ticks this one stands for.
    #[inline]
    pub fn take_turn(&mut self, code: &Code, seat: usize) -> Option<u32> {
        let agent = &mut self.agents[seat];
        let Some(schedule) = agent.extras.as_mut().and_then(|extras| extras.schedule.as_mut())
        else {
            return Some(1);
        };
        let turn = schedule.is_due(self.tick).then_some(schedule.gap);
        if schedule.next == Some(self.tick) {
            self.calendar.book(schedule, self.tick, code.rules.longest_update_period);
        }
        turn
    }

    pub fn destroy(&mut self, seat: usize) {
        let agent = &mut self.agents[seat];
        agent.is_destroyed = true;
        self.has_destroyed = true;
        for members in self.groups.values_mut() {
            members.remove(&agent.id);
        }
    }

    /// Takes the destroyed agents out, and closes up the seats.
    pub fn sweep(
        &mut self,
        code: &Code,
        host: &mut impl Host,
        mut cancelled: impl FnMut(AgentId, ActionId),
    ) {
        for agent in self.agents.iter_mut().filter(|agent| agent.is_destroyed) {
            let id = agent.id;
            agent.clear_stacks(|action| {
                if action.is_the_hosts() {
                    host.cancel(id, action.id);
                }
                cancelled(id, action.id);
            });
            if let Some(schedule) =
                agent.extras.as_mut().and_then(|extras| extras.schedule.as_mut())
            {
                self.calendar.release(schedule, self.tick);
            }
            self.storage.release(agent.extras.as_deref().map_or(0, Storage::size_of_queues));
            host.agent_destroyed(id);
        }
        keep_rows(&mut self.numbers, code.globals.numbers.len(), &self.agents);
        keep_rows(&mut self.values, code.globals.values.len(), &self.agents);
        self.agents.retain(|agent| !agent.is_destroyed);
        let is_left = |id| self.agents.binary_search_by_key(&id, |agent| agent.id).is_ok();
        self.cooldowns.retain(|key, _| is_left(key.agent));
        (self.has_destroyed, self.order_is_stale) = (false, true);
    }
}

fn keep_rows<T>(rows: &mut Vec<T>, width: usize, agents: &[Agent]) {
    let mut keeps = agents.iter().flat_map(|agent| std::iter::repeat_n(!agent.is_destroyed, width));
    rows.retain(|_| keeps.next() == Some(true));
}
