//! The values that stand-ins keep, and how they pass to the program, and through an edit.

use std::collections::BTreeMap;

use sandtable_compiler::stand_ins::{KeptValue, StandIn, StandIns};
use sandtable_runtime::code::Type;
use sandtable_runtime::detached::Variables;
use sandtable_runtime::{AgentId, Fault, Handle, List, Value};
use serde::{Serialize, Serializer};

use super::evaluation::{Access, Evaluation, each_item};
use super::{NoMappedWorld, StandInHost, StoredValues};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Values(pub BTreeMap<String, Value>);

struct Plain<'a>(&'a Value);

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, Plain(value))))
    }
}

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Bool(it) => it.serialize(serializer),
            Value::Int(it) => it.serialize(serializer),
            Value::Float(it) => it.serialize(serializer),
            Value::Text(it) => it.serialize(serializer),
            Value::Vector(it) => it.serialize(serializer),
            Value::List(it) => serializer.collect_seq(it.iter().map(Plain)),
            Value::Agent(it) => it.serialize(serializer),
            Value::Choice(it) => it.index().serialize(serializer),
            Value::Handle(it) => it.id().serialize(serializer),
            _ => serializer.serialize_unit(),
        }
    }
}

pub(super) fn for_the_program(
    answer: Value,
    stand_in: &StandIn,
    all: &StandIns,
) -> Result<Value, Fault> {
    match (stand_in.returns, &answer, answer.as_float()) {
        (Some(Type::Handle(_)), Value::Handle(it), _) => Ok(Value::Handle(Handle::new(it.id()))),
        (Some(Type::Handle(_)), _, Some(id)) if id >= 0.0 && id.fract() == 0.0 => {
            Ok(Value::Handle(Handle::new(id as u64)))
        }
        (Some(Type::Handle(_)), answer, _) if *answer != Value::Null => Err(super::fault_in(
            stand_in,
            &Fault::new("a handle is a whole number from 0 up, or null"),
        )),
        // The program has no number for a value of the sandbox's enums, so it gets the name.
        (Some(Type::Any | Type::List), ..) => Ok(each_item(&answer, &|it| {
            let is_of = |index| all.code().convert(it.clone(), Type::Enum(index)).is_ok();
            match it {
                Value::Choice(_) if !(0..all.own_enums).any(is_of) => {
                    all.code().print(it).into_owned().into()
                }
                other => other.clone(),
            }
        })),
        _ => Ok(answer),
    }
}

impl StandInHost {
    /// A value by its name. Without an agent, one that each agent has is at its first value.
    pub fn value(&self, name: &str, agent: Option<AgentId>) -> Option<&Value> {
        self.stand_ins.value(name).map(|it| self.value_of(it, agent))
    }

    pub fn value_of<'a>(&'a self, kept: &'a KeptValue, agent: Option<AgentId>) -> &'a Value {
        let stored_values = match kept.is_shared {
            true => Some(&self.world),
            false => agent.and_then(|it| self.actors.get(&it)).map(|it| &it.own),
        };
        stored_values.and_then(|it| it.values.0.get(&kept.name)).unwrap_or(&kept.first)
    }

    /// Sets a value by its name. One that does not fit the type changes nothing.
    pub fn set(&mut self, name: &str, agent: Option<AgentId>, value: Value) {
        let Some(kept) = self.stand_ins.value(name) else { return };
        let owner = agent.filter(|_| !kept.is_shared);
        if kept.is_shared == owner.is_none()
            && let Ok(value) = self.stand_ins.code().convert(value, kept.slot.ty)
        {
            self.stored_values(owner).values.0.insert(name.to_owned(), value);
        }
    }

    /// Gives an agent's values, or the world's, the first values that are built on others, unless they have been set.
    pub fn work_out_first_values(&mut self, agent: Option<AgentId>) {
        let stand_ins = self.stand_ins.clone();
        for kept in stand_ins.values.iter().filter(|kept| kept.is_shared == agent.is_none()) {
            let Some(formula) = &kept.formula else { continue };
            if self.stored_values(agent).values.0.contains_key(&kept.name) {
                continue;
            }
            match Evaluation::new(self, agent, 0)
                .value(formula, &mut Access::Looking(&NoMappedWorld))
            {
                Ok(value) if value == kept.first => {}
                Ok(value) => self.set(&kept.name, agent, value),
                Err(fault) => self.log_entries.push((
                    agent,
                    format!("cannot work out the first value of {}: {fault}", kept.name),
                )),
            }
        }
    }

    pub(super) fn stored_values(&mut self, agent: Option<AgentId>) -> &mut StoredValues {
        match agent {
            Some(agent) => &mut self.actors.entry(agent).or_default().own,
            None => &mut self.world,
        }
    }

    /// Goes on with the stand-ins of an edited project. What still has its name and fits its type stays.
    pub fn adopt(&mut self, edited: &Self) {
        let new = edited.stand_ins.clone();
        let old = std::mem::replace(&mut self.stand_ins, new.clone());
        // One that has never changed keeps what it began with, too.
        for it in &old.values {
            let own = self.actors.values_mut().map(|it| &mut it.own).filter(|_| !it.is_shared);
            for stored_values in own.chain(it.is_shared.then_some(&mut self.world)) {
                stored_values.values.0.entry(it.name.clone()).or_insert_with(|| it.first.clone());
            }
        }
        let carried = |value: &Value, ty: Option<Type>| {
            // An edit may have renumbered the enums, and their values.
            new.code().convert(renumbered(value, ty?, &old, &new)?, ty?).ok()
        };
        let carry = |values: &mut Values, type_of: &dyn Fn(&str) -> Option<Type>| {
            values
                .0
                .retain(|name, value| carried(value, type_of(name)).map(|it| *value = it).is_some())
        };
        let actors = self.actors.values_mut().map(|it| &mut it.own);
        for stored_values in actors.chain([&mut self.world]) {
            carry(&mut stored_values.values, &|name| new.value(name).map(|it| it.slot.ty));
            carry(&mut stored_values.answers, &|name| {
                new.answer_type(name).filter(|_| new.named(name).is_some_and(|it| it.by_hand))
            });
        }
        for task in self.tasks.values_mut() {
            let stand_in = new.named(&task.name);
            carry(&mut task.arguments, &|name| Some(stand_in?.parameters.find(name)?.ty));
        }
        for globals in self.actors.values_mut().filter_map(|it| it.globals.as_mut()) {
            let before = std::mem::replace(globals, Variables::new(&new.code().globals));
            for (name, slot) in &new.code().globals.variables {
                let value = old.code().globals.find(name).map(|it| before.read(it));
                value
                    .and_then(|it| carried(&it, Some(slot.ty)))
                    .into_iter()
                    .for_each(|it| globals.write(*slot, it));
            }
        }
    }
}

/// The same value under the new numbering, or none if it has gone.
fn renumbered(value: &Value, ty: Type, old: &StandIns, new: &StandIns) -> Option<Value> {
    match value {
        Value::Choice(_) => {
            let name = Value::from(old.code().print(value).into_owned());
            let enums = (0..new.code().enums.len() as u32).map(Type::Enum);
            let mut candidates = enums.filter(|it| ty == *it || !matches!(ty, Type::Enum(_)));
            candidates.find_map(|it| new.code().convert(name.clone(), it).ok())
        }
        Value::List(items) => {
            let items = items.iter().map(|it| renumbered(it, Type::Any, old, new));
            List::new(items.collect::<Option<_>>()?).ok().map(Value::List)
        }
        other => Some(other.clone()),
    }
}
