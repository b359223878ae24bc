//! Carries out what a scenario has planned: who arrives, and what happens when.

use sandtable_model::counted;
use sandtable_model::scenario::{Effect, Event, Trigger};
use sandtable_runtime::{AgentId, Fault, Runtime, Value};

use crate::World;
use crate::scenario::ScenarioState;

/// A world that plays scenarios. The methods with a body are for one that has a map.
pub trait ScenarioWorld: World {
    fn scenario_state(&mut self) -> &mut ScenarioState;

    /// Gives a body to an agent who has just come. `index` is its place in the cast.
    fn place(&mut self, _: AgentId, _index: usize) {}
    /// Lets those who have just come look about them. `first` is how many were there before.
    fn finish_arrivals(&mut self, _first: usize) {}
    /// Whether a trigger that needs a map holds.
    fn holds(&self, _: &Trigger) -> bool {
        false
    }
    /// Carries out an effect that needs a map.
    fn bring_about(&mut self, _: &Effect) {}
}

/// Triggers the events whose time has come, and carries out those whose delay is over.
pub fn run_events(world: &mut impl ScenarioWorld, runtime: &mut Runtime) {
    let (script, tick) = (world.scenario_state().script.clone(), runtime.ticks());
    for (index, (event, value)) in script.events.iter().enumerate() {
        let state = world.scenario_state();
        let is_triggered = state.triggered[index].is_none()
            && match &event.when {
                Trigger::Time { seconds } => tick >= ticks_in(*seconds, runtime),
                Trigger::Holds { .. } => state.conditions[index]
                    .as_ref()
                    .is_some_and(|condition| state.stand_in_host.holds(condition, index as u64)),
                trigger => world.holds(trigger),
            };
        if is_triggered {
            world.scenario_state().triggered[index] = Some((tick, false));
        }
        happen_if_due(world, index, (event, value), runtime);
    }
    // One that waited for an arrival later in the list must come before the newcomer's first turn.
    for (index, (event, value)) in script.events.iter().enumerate() {
        happen_if_due(world, index, (event, value), runtime);
    }
}

fn ticks_in(seconds: f64, runtime: &Runtime) -> u64 {
    let tick_seconds = 1.0 / f64::from(runtime.program().ticks_per_second());
    (seconds / tick_seconds).round() as u64
}

fn happen_if_due(
    world: &mut impl ScenarioWorld,
    index: usize,
    (event, value): (&Event, &Value),
    runtime: &mut Runtime,
) {
    let state = world.scenario_state();
    let Some((tick, false)) = state.triggered[index] else { return };
    if runtime.ticks() - tick < ticks_in(event.delay, runtime)
        || state.awaits_an_arrival(&event.effect)
    {
        return;
    }
    state.triggered[index] = Some((tick, true));
    match &event.effect {
        Effect::End { outcome } => {
            let colon = if outcome.is_empty() { "" } else { ": " };
            state.announce(format!("the scenario ends{colon}{outcome}"));
            state.outcome.get_or_insert_with(|| outcome.clone());
        }
        Effect::Arrive { who } => bring_on(world, who, runtime),
        Effect::Set { who, name, value: text } => state.set(who, name, (text, value), runtime),
        effect => world.bring_about(effect),
    }
}

/// Spawns the agent at a place in the cast.
pub(super) fn admit(
    world: &mut impl ScenarioWorld,
    index: usize,
    runtime: &mut Runtime,
) -> Result<AgentId, Fault> {
    let ScenarioState { script, stand_in_host, members, admitted, .. } = world.scenario_state();
    let agent = runtime.spawn(&script.cast[index].spawn)?;
    members.insert(agent, index);
    admitted.insert(index);
    for (name, value) in &script.cast[index].values {
        // Those of the whole world were set at the start, whoever came when.
        if stand_in_host.stand_ins().value(name).is_some_and(|kept| !kept.is_shared) {
            stand_in_host.set(name, Some(agent), value.clone());
        }
    }
    world.place(agent, index);
    Ok(agent)
}

fn bring_on(world: &mut impl ScenarioWorld, who: &str, runtime: &mut Runtime) {
    let state = world.scenario_state();
    let (absent, first): (Vec<usize>, _) = (state.absent(who).collect(), state.members.len());
    for index in absent {
        let (admitted, state) = (admit(world, index, runtime), world.scenario_state());
        state.log_entries.push(match admitted {
            Ok(agent) => (Some(agent), "arrives".into()),
            Err(fault) => {
                (None, format!("{} cannot start: {fault}", state.script.cast[index].name))
            }
        });
    }
    world.scenario_state().stand_in_host.look_at(runtime);
    world.finish_arrivals(first);
}

impl ScenarioState {
    /// The places in the cast of those who go by a name, and have not come.
    fn absent(&self, who: &str) -> impl Iterator<Item = usize> {
        let is_absent = |index: &usize| !self.admitted.contains(index);
        (0..self.script.cast.len())
            .filter(|it| self.script.cast[*it].answers_to(who))
            .filter(is_absent)
    }

    /// Whether an effect is for agents of whom none has come yet, so that it would do nothing now.
    fn awaits_an_arrival(&self, effect: &Effect) -> bool {
        let is_shared =
            |name| self.stand_in_host.stand_ins().value(name).is_some_and(|kept| kept.is_shared);
        let who = match effect {
            Effect::Set { name, .. } if is_shared(name) => return false,
            Effect::Set { who, .. } | Effect::Order { who, .. } => who,
            _ => return false,
        };
        !self.admitted.iter().any(|index| self.script.cast[*index].answers_to(who))
    }

    /// A global's value is fixed beforehand, but one of the stand-ins' is worked out now, from its text.
    fn set(&mut self, who: &str, name: &str, (text, value): (&str, &Value), runtime: &mut Runtime) {
        let is_shared = self.stand_in_host.stand_ins().value(name).map(|it| it.is_shared);
        if is_shared == Some(true) {
            let told = match self.stand_in_host.set_to(name, None, text) {
                Ok(value) => format!("{name} is now {value}"),
                Err(cause) => format!("{name} cannot be set: {cause}"),
            };
            return self.announce(told);
        }
        let everyone = self.members.keys().copied();
        for agent in everyone.filter(|it| self.belongs_to(*it, who)).collect::<Vec<_>>() {
            let told = match is_shared {
                Some(_) => match self.stand_in_host.set_to(name, Some(agent), text) {
                    Ok(value) => format!("now has {name} at {value}"),
                    Err(cause) => format!("cannot have {name} set: {cause}"),
                },
                None => match runtime.set_global(agent, name, value.clone()) {
                    Ok(()) => format!("now has {name} at {}", runtime.program().print(value)),
                    Err(cause) => format!("cannot have {name} set: {cause}"),
                },
            };
            self.log_entries.push((Some(agent), told));
        }
        self.announce_the_absent(who, &format!("the new value of {name}"));
        self.stand_in_host.look_at(runtime);
    }

    /// Says who has missed an event, which reaches only those who are there.
    pub fn announce_the_absent(&mut self, who: &str, what: &str) {
        let absent = self.absent(who).count();
        if absent > 0 {
            let agents = counted(absent, "agent");
            self.announce(format!("{agents} of {who} had not arrived, and missed {what}"));
        }
    }
}
