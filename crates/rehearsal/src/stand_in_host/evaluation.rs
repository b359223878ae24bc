//! Works out a stand-in's texts, on a copy of the values that is kept only if all goes well.

use std::sync::Arc;

use sandtable_compiler::stand_ins::{StandIn, StandIns};
use sandtable_runtime::code::{Code, Core, Expr, Step};
use sandtable_runtime::detached::{Detached, Outside, Variables};
use sandtable_runtime::probe::is_same;
use sandtable_runtime::{ActionId, AgentId, Fault, Value};

use super::{MappedCall, MappedWorld, StandInHost};
use sandtable_runtime::{Handle, List};

pub(super) struct Evaluation {
    stand_ins: Arc<StandIns>,
    globals: Variables,
    locals: Variables,
    context: RollContext,
}

/// Who and when, which is all that a roll depends on. So a watch can roll, and change nothing.
struct RollContext {
    agent: Option<AgentId>,
    name: String,
    seed: u64,
    tick: u64,
    key: u64,
    rolls: u64,
}

pub(super) enum Access<'a> {
    Looking(&'a dyn MappedWorld),
    Acting(&'a mut dyn MappedWorld),
}

struct Calls<'a, 'b> {
    code: &'a Code,
    context: &'a mut RollContext,
    access: &'a mut Access<'b>,
}

impl Evaluation {
    pub fn new(stand_in_host: &StandInHost, agent: Option<AgentId>, key: u64) -> Self {
        let StandInHost { stand_ins, seed, tick, .. } = stand_in_host;
        let actor = agent.and_then(|it| stand_in_host.actors.get(&it));
        let known = actor.and_then(|it| it.globals.clone());
        let mut globals = known.unwrap_or_else(|| Variables::new(&stand_ins.code().globals));
        for it in &stand_ins.values {
            globals.write(it.slot, stand_in_host.value_of(it, agent).clone());
        }
        let name = actor.map(|it| it.name.clone()).unwrap_or_default();
        let context = RollContext { agent, name, seed: *seed, tick: *tick, key, rolls: 0 };
        Self { stand_ins: stand_ins.clone(), globals, locals: Variables::default(), context }
    }

    /// Gives a stand-in its arguments. One that is missing is its type's zero.
    pub fn give(&mut self, stand_in: &StandIn, arguments: &[Value]) {
        self.locals = Variables::new(&stand_in.parameters);
        for ((_, slot), argument) in stand_in.parameters.variables.iter().zip(arguments) {
            self.locals.write(*slot, for_stand_ins(argument));
        }
    }

    pub fn arguments(&self, stand_in: &StandIn) -> impl Iterator<Item = (String, Value)> {
        stand_in
            .parameters
            .variables
            .iter()
            .map(|(name, slot)| (name.clone(), self.locals.read(*slot)))
    }

    /// The call as text, as in `WalkTo(Counter)`.
    pub fn call_text(&self, stand_in: &StandIn) -> String {
        let arguments = self.arguments(stand_in).map(|it| self.stand_ins.symbols.literal(&it.1));
        format!("{}({})", stand_in.name, arguments.collect::<Vec<_>>().join(", "))
    }

    pub fn value(&mut self, expr: &Expr, access: &mut Access) -> Result<Value, Fault> {
        let code = self.stand_ins.code();
        let outside = &mut Calls { code, context: &mut self.context, access };
        let (globals, locals) = (&self.globals, &self.locals);
        Detached { code, globals, locals, outside, items_spent: 0 }.evaluate(expr)
    }

    /// Says whether it has started a lasting action of the mapped world's, which then has this id.
    pub fn run(
        &mut self,
        steps: &[Step],
        action: Option<ActionId>,
        mapped_world: &mut dyn MappedWorld,
    ) -> Result<bool, Fault> {
        for step in steps {
            let access = &mut Access::Acting(mapped_world);
            match (step, action.zip(self.context.agent)) {
                (Step::Bind(binding), _) => {
                    let value = self.value(&binding.value.expr, access)?;
                    self.globals.write(binding.slot, value);
                }
                (Step::Do(formula), _) => drop(self.value(&formula.expr, access)?),
                (Step::Start { function, arguments }, Some((action, agent))) => {
                    let values = arguments.iter().map(|it| self.value(&it.expr, access));
                    let arguments = &values.collect::<Result<Vec<_>, _>>()?;
                    let function = &self.stand_ins.code().functions[*function as usize];
                    return mapped_world
                        .start(action, MappedCall { agent, function, arguments })
                        .map(|()| true);
                }
                _ => return Err(Fault::new("nothing can be waited for here")),
            }
        }
        Ok(false)
    }
}

impl StandInHost {
    /// Takes over the values that a evaluation has changed, and tells of them as the end of a sentence.
    pub(super) fn keep(&mut self, evaluation: Evaluation) -> String {
        let (agent, mut changes) = (evaluation.context.agent, Vec::new());
        for it in &evaluation.stand_ins.values {
            let new = evaluation.globals.read(it.slot);
            if !is_same(&new, self.value_of(it, agent)) {
                changes.push(format!(
                    "{} is now {}",
                    it.name,
                    self.stand_ins.symbols.literal(&new)
                ));
                self.set(&it.name, agent, new);
            }
        }
        if changes.is_empty() { String::new() } else { format!(": {}", changes.join(", ")) }
    }
}

impl RollContext {
    /// A random number from 0 up to but not including 1.
    fn roll(&mut self) -> f64 {
        self.rolls += 1;
        let agent = self.agent.map_or(0, |it| it.0.into());
        let words = [self.seed, agent, self.tick, self.key, self.rolls].map(u64::to_le_bytes);
        (xxhash_rust::xxh3::xxh3_64(words.as_flattened()) >> 11) as f64 / (1_u64 << 53) as f64
    }
}

impl Outside for Calls<'_, '_> {
    fn call_core(&mut self, function: Core, [a, b, ..]: [Value; 5]) -> Result<Value, Fault> {
        let [a, b] = [a, b].map(|it| it.as_float().unwrap_or_default());
        let (context, per_second) =
            (&mut *self.context, f64::from(self.code.rules.ticks_per_second));
        Ok(match function {
            Core::Time => (context.tick as f64 / per_second).into(),
            Core::Me => context.agent.into(),
            Core::MyName => context.name.as_str().into(),
            Core::Chance => (context.roll() < a).into(),
            Core::Rate => (context.roll() < a / per_second).into(),
            Core::Random => (a + (b - a) * context.roll()).into(),
            Core::RandomInt => {
                ((a.min(b) + (((a - b).abs() + 1.0) * context.roll()).floor()) as i32).into()
            }
            _ => return Err(Fault::new(format!("a stand-in cannot use `{function:?}`"))),
        })
    }

    fn call_host(&mut self, function: usize, arguments: &[Value]) -> Result<Value, Fault> {
        let function = &self.code.functions[function];
        let refusal = || Fault::new(format!("`{}` cannot be used here", function.name));
        let call =
            MappedCall { agent: self.context.agent.ok_or_else(refusal)?, function, arguments };
        let answer = match (&mut *self.access, function.returns) {
            (Access::Looking(mapped_world), Some(_)) => mapped_world.ask(call),
            (Access::Acting(mapped_world), Some(_)) => mapped_world.ask(call),
            (Access::Acting(mapped_world), None) => mapped_world.act(call).map(|()| Value::Null),
            (Access::Looking(_), None) => Err(refusal()),
        };
        answer.map(|it| for_stand_ins(&it))
    }
}

/// Only a host can make a handle or look into one, and stand-ins do both by its number.
pub(super) fn for_stand_ins(value: &Value) -> Value {
    match value {
        Value::Handle(it) => {
            i32::try_from(it.id()).map_or(Value::Float(it.id() as f64), Value::Int)
        }
        Value::List(_) => each_item(value, &|it| match it {
            Value::Handle(it) => Value::Handle(Handle::new(it.id())),
            other => other.clone(),
        }),
        other => other.clone(),
    }
}

/// Changes what is no list, at any depth.
pub(super) fn each_item(value: &Value, change: &dyn Fn(&Value) -> Value) -> Value {
    let Value::List(items) = value else { return change(value) };
    List::new(items.iter().map(|it| each_item(it, change)).collect())
        .map_or(Value::Null, Value::List)
}
