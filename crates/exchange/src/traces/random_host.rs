//! A trace that needs no scenario.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_runtime::code::Type;
use sandtable_runtime::{
    ActionId, AgentId, Choice, Fault, Handle, Host, HostCall, List, Program, Progress, Runtime,
    Spawn, Value,
};

use super::{TICKS_BETWEEN_DIGESTS, USUAL_BYTES};

const IMPROVISED_TICKS: u64 = 60;
const MOST_IMPROVISED_AGENTS: usize = 200;

/// Every behavior, against a host that answers at random and now and then errs. It goes where no scenario does.
pub fn improvised(program: &Program, seed: u64) -> String {
    let mut host = RandomHost { program, random: Pcg32::seed_from_u64(seed) };
    let (mut runtime, mut trace) = (Runtime::new(program.clone(), seed), String::new());
    let behaviors: Vec<&str> = program.code().authored_behaviors().collect();
    runtime.start_trace();
    behaviors.iter().take(MOST_IMPROVISED_AGENTS).for_each(|it| host.spawn(&mut runtime, it));
    while runtime.ticks() < IMPROVISED_TICKS && trace.len() < USUAL_BYTES {
        runtime.tick(&mut host);
        host.meddle(&mut runtime, &behaviors);
        if runtime.ticks().is_multiple_of(TICKS_BETWEEN_DIGESTS) {
            trace += &runtime.take_trace();
        }
    }
    trace + &runtime.stop_trace()
}

struct RandomHost<'a> {
    program: &'a Program,
    random: Pcg32,
}

impl RandomHost<'_> {
    fn pick<'t, T>(&mut self, items: &'t [T]) -> Option<&'t T> {
        items.get(self.random.random_range(0..items.len().max(1)))
    }

    fn value(&mut self, ty: Type) -> Value {
        let (small, fraction) = (self.random.random_range(0..5_u32), self.random.random::<f64>());
        match ty {
            Type::Bool => (fraction < 0.4).into(),
            Type::Int => (small as i32).into(),
            Type::Float => (fraction * f64::from(1 + small * small)).into(),
            Type::Agent => (small > 0).then_some(AgentId(small)).into(),
            Type::Text => ["", "a", "1.5", "say \"so\"\n", "größer 😀"][small as usize].into(),
            Type::Vector => [fraction * 10.0, small.into(), 0.0].into(),
            Type::List => {
                List::new((0..small / 2).map(|_| self.value(Type::Any)).collect()).ok().into()
            }
            Type::Enum(of) => {
                let count = self.program.code().enums[of as usize].values.len() as u32;
                Choice::new(self.random.random_range(0..count)).into()
            }
            Type::Handle(_) => (small > 0).then(|| Handle::new(u64::MAX - u64::from(small))).into(),
            Type::Any => self.value(
                [Type::Bool, Type::Int, Type::Float, Type::Text, Type::Agent][small as usize],
            ),
        }
    }

    fn spawn(&mut self, runtime: &mut Runtime, behavior: &str) {
        let code = self.program.code();
        let parameters = code.behaviors.iter().filter(|it| it.name == behavior);
        let parameters = parameters.flat_map(|it| &it.parameters.variables);
        let mut spawn =
            Spawn::new(behavior).arguments(parameters.map(|it| self.value(it.1.ty)).collect());
        if let Some(population) = self.pick(&code.populations) {
            spawn = spawn.individual(&population.name, self.random.random_range(1..1_000));
        }
        if self.random.random_bool(0.3) {
            let (frequency, priority) =
                (self.random.random_range(0..100), self.random.random_range(-1..2));
            spawn = spawn.name(behavior).frequency(frequency).priority(priority);
        }
        if let Some((name, slot)) =
            self.pick(&code.globals.variables).filter(|(_, slot)| slot.origin.is_authored())
        {
            spawn = spawn.global(name, self.value(slot.ty));
        }
        // One that has no variant for what was drawn is not in the trace.
        let _ = runtime.spawn(&spawn);
    }

    /// Does one of the things that a game may do between ticks.
    fn meddle(&mut self, runtime: &mut Runtime, behaviors: &[&str]) {
        let agents: Vec<AgentId> = runtime.agents().map(|it| it.id()).collect();
        let global = self
            .pick(&self.program.code().globals.variables)
            .filter(|(_, slot)| slot.origin.is_authored());
        match (self.random.random_range(0..40), self.pick(&agents), global) {
            (0, Some(agent), _) => runtime.despawn(*agent, self),
            (1, Some(agent), _) => runtime.halt(*agent, self),
            (2..8, Some(agent), Some((name, slot))) => {
                let _ = runtime.set_global(*agent, name, self.value(slot.ty));
            }
            (8..12, ..) => self.pick(behaviors).into_iter().for_each(|it| self.spawn(runtime, it)),
            (12..20, Some(agent), _) => self.send(runtime, *agent),
            (20..32, Some(agent), _) => self.command(runtime, *agent, behaviors),
            _ => {}
        }
    }

    /// One that is refused is not in the trace.
    fn command(&mut self, runtime: &mut Runtime, agent: AgentId, behaviors: &[&str]) {
        let code = self.program.code();
        let (behavior, shared) =
            (self.pick(behaviors).copied().unwrap_or_default(), self.pick(&code.shared));
        let parameters = code
            .behaviors
            .iter()
            .filter(|it| it.name == behavior)
            .flat_map(|it| &it.parameters.variables);
        let arguments: Vec<Value> = parameters.map(|it| self.value(it.1.ty)).collect();
        let (group, value) =
            (runtime.look().groups_of(agent).next().map(str::to_owned), self.value(Type::Any));
        let _ = match (self.random.random_range(0..13), group, shared) {
            (0, Some(group), _) => runtime.send_message_to_group(&group, "news", value),
            (0 | 1, ..) => runtime.send_message(agent, value, 1),
            (2, _, Some(shared)) => {
                runtime.set_shared(&shared.group, &shared.name, self.value(shared.ty))
            }
            (2 | 3, ..) => runtime.post("board", "key", value),
            (4, ..) => runtime.set_behavior(agent, behavior, &arguments, self),
            (5, ..) => runtime.push_behavior(agent, behavior, &arguments, self),
            (6, ..) => runtime.start_parallel(agent, behavior, &arguments, self),
            (7, ..) => runtime.stop_parallel(agent, behavior, self),
            (8, ..) => runtime.set_frequency(agent, self.random.random_range(-30..100)),
            (9, ..) => runtime.set_priority(agent, self.random.random_range(-1..2)),
            (10, ..) => {
                runtime.report_position(agent, self.random.random(), -2.5, 90.0);
                Ok(())
            }
            _ => runtime.tick_agent(agent, self),
        };
    }

    /// Sends an event to an agent, or to one of its groups.
    fn send(&mut self, runtime: &mut Runtime, agent: AgentId) {
        let events = &self.program.code().events;
        if events.is_empty() {
            return;
        }
        let event = &events[self.random.random_range(0..events.len())];
        let arguments: Vec<Value> =
            event.parameters.variables.iter().map(|it| self.value(it.1.ty)).collect();
        let group = runtime.look().groups_of(agent).next().map(str::to_owned);
        let _ = match group.filter(|_| self.random.random_bool(0.5)) {
            Some(group) => runtime.send_to_group(&group, &event.name, &arguments),
            None => runtime.send(agent, &event.name, &arguments),
        };
    }
}

impl Host for RandomHost<'_> {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let returns = self.program.code().functions[call.function].returns;
        match self.random.random_range(0..200) {
            0 => Err(Fault::new("the host could not do that")),
            1 => Ok(self.value(Type::Any)),
            _ => Ok(returns.map_or(Value::Null, |ty| self.value(ty))),
        }
    }

    fn start(&mut self, _: ActionId, call: HostCall) -> Result<(), Fault> {
        self.call(call).map(drop)
    }

    fn poll(&mut self, _: AgentId, _: ActionId) -> Progress {
        match self.random.random_range(0..10) {
            0 => Progress::Failed,
            1..4 => Progress::Done,
            _ => Progress::Running,
        }
    }
}
