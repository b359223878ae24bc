//! Values to and from Godot's variants.

use godot::prelude::*;
use sandtable_runtime::code::Type;
use sandtable_runtime::{AgentId, Choice, Fault, Handle, List, Value};

/// Deeper than any list may be. It ends an array that holds itself.
const MOST_DEPTH: u32 = 32;

/// `world` has the node of each agent. A handle is the object of that instance id, if there is one.
pub fn to_godot(value: &Value, world: &Gd<Object>) -> Variant {
    match value {
        Value::Bool(flag) => flag.to_variant(),
        Value::Int(int) => int.to_variant(),
        Value::Float(number) => number.to_variant(),
        Value::Text(text) => (&**text).to_variant(),
        &Value::Vector([east, north, up]) => {
            Vector3::new(east as real, up as real, -north as real).to_variant()
        }
        Value::List(items) => all_to_godot(items, world).to_variant(),
        Value::Agent(agent) => world
            .get("agents")
            .try_to::<VarDictionary>()
            .ok()
            .and_then(|all| all.get(agent.0))
            .unwrap_or_default(),
        Value::Choice(choice) => choice.index().to_variant(),
        Value::Handle(handle) => {
            let id = InstanceId::try_from_i64(handle.id() as i64);
            id.and_then(|id| Gd::<Object>::try_from_instance_id(id).ok())
                .map_or((handle.id() as i64).to_variant(), |it| it.to_variant())
        }
        _ => Variant::nil(),
    }
}

pub fn all_to_godot(values: &[Value], world: &Gd<Object>) -> VarArray {
    values.iter().map(|value| to_godot(value, world)).collect()
}

/// An int stands for an enum's value or a handle where the place has that type.
pub fn from_godot(variant: &Variant, place: Option<Type>) -> Result<Value, Fault> {
    Ok(match (variant.try_to::<i64>(), place) {
        (Ok(index), Some(Type::Enum(_))) => {
            Choice::new(index.try_into().unwrap_or(u32::MAX)).into()
        }
        (Ok(id), Some(Type::Handle(_))) => Handle::new(id as u64).into(),
        _ => within(MOST_DEPTH, variant)?,
    })
}

pub fn all_from_godot(given: &VarArray) -> Result<Vec<Value>, Fault> {
    given.iter_shared().map(|it| from_godot(&it, None)).collect()
}

fn within(depth: u32, variant: &Variant) -> Result<Value, Fault> {
    Ok(match variant.get_type() {
        VariantType::NIL => Value::Null,
        VariantType::BOOL => variant.to::<bool>().into(),
        VariantType::INT => variant
            .try_to::<i32>()
            .map_or_else(|_| Value::Float(variant.to::<i64>() as f64), Value::Int),
        VariantType::FLOAT => variant.to::<f64>().into(),
        VariantType::STRING | VariantType::STRING_NAME => variant.to_string().into(),
        VariantType::VECTOR3 => {
            let Vector3 { x, y, z } = variant.to();
            [x, 0.0 - z, y].map(f64::from).into()
        }
        VariantType::VECTOR2 => {
            let Vector2 { x, y } = variant.to();
            [x, 0.0 - y, 0.0].map(f64::from).into()
        }
        VariantType::OBJECT => variant.try_to::<Gd<Object>>().ok().map_or(Value::Null, |object| {
            match object.get("agent_id").try_to::<u32>() {
                Ok(id) => (id != 0).then_some(AgentId(id)).into(),
                Err(_) => Handle::new(object.instance_id().to_i64() as u64).into(),
            }
        }),
        VariantType::ARRAY
        | VariantType::PACKED_VECTOR3_ARRAY
        | VariantType::PACKED_STRING_ARRAY => {
            let depth = depth.checked_sub(1).ok_or_else(|| Fault::new("a list nests too deep"))?;
            // An array may have any type of item, and this makes one that has none.
            let items = VarArray::new().to_variant();
            items.call("append_array", std::slice::from_ref(variant));
            List::new(
                items
                    .to::<VarArray>()
                    .iter_shared()
                    .map(|item| within(depth, &item))
                    .collect::<Result<_, _>>()?,
            )?
            .into()
        }
        other => {
            return Err(Fault::new(format!(
                "a behavior cannot hold a value of the type {other:?}"
            )));
        }
    })
}
