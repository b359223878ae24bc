//! The built-in functions whose result depends on their arguments alone.

use crate::code::{Code, Pure, Type};
use crate::{Fault, List, Value, math};

/// Calls a pure function. Each argument is already of its parameter's type, and those past the last are null.
pub(crate) fn call(code: &Code, function: Pure, [a, b, c]: [&Value; 3]) -> Result<Value, Fault> {
    let (x, y, z) = (a.number(), b.number(), c.number());
    Ok(match function {
        Pure::None => Value::Null,
        Pure::If => {
            if a.is_truthy() {
                b.clone()
            } else {
                c.clone()
            }
        }
        Pure::Bool => a.is_truthy().into(),
        Pure::Int => (code.to_number(a) as i32).into(),
        Pure::Float => code.to_number(a).into(),
        Pure::Text => code.convert(a.clone(), Type::Text)?,
        Pure::Agent => code.convert(a.clone(), Type::Agent)?,
        Pure::Any => a.clone(),
        Pure::Vector => [x, y, z].into(),
        Pure::Distance => distance(parts(a), parts(b)).into(),
        Pure::Toward => {
            let (from, to) = (parts(a), parts(b));
            let [east, north] = [0, 1].map(|i| to[i] - from[i]);
            let share = Some(magnitude([east, north, 0.0]))
                .filter(|it| *it != 0.0)
                .map_or(0.0, |it| z / it);
            [from[0] + east * share, from[1] + north * share, from[2]].into()
        }
        Pure::Turned => {
            let ([east, north, up], (sine, cosine)) =
                (parts(a), (math::sin(y.to_radians()), math::cos(y.to_radians())));
            [east * cosine - north * sine, east * sine + north * cosine, up].into()
        }
        Pure::Length => match (a, code.as_text(a)) {
            (_, Some(text)) => (text.chars().count() as f64).into(),
            (Value::Vector(vector), _) => magnitude(*vector).into(),
            (Value::List(list), _) => (list.len() as f64).into(),
            _ => return Err(code.mismatch(a, Type::List)),
        },
        Pure::Item => item(code, a, y)?,
        Pure::Append => List::new([a.items(), std::slice::from_ref(b)].concat())?.into(),
        Pure::Remove => {
            List::new(a.items().iter().filter(|item| !code.identical(item, b)).cloned().collect())?
                .into()
        }
        Pure::Contains => a.items().iter().any(|item| code.identical(item, b)).into(),
        _ => math(function, x, y, z).into(),
    })
}

/// A function that [goes from numbers to a float](Pure::is_math).
#[inline(always)]
pub(crate) fn math(function: Pure, x: f64, y: f64, z: f64) -> f64 {
    match function {
        Pure::Float32 => f64::from(x as f32),
        Pure::Abs => x.abs(),
        Pure::Min => least(x, y),
        Pure::Max => greatest(x, y),
        Pure::Clamp => least(greatest(x, y), z),
        Pure::Lerp => x + (y - x) * z,
        Pure::Floor => x.floor(),
        Pure::Ceil => x.ceil(),
        Pure::Round => {
            if x - x.floor() >= 0.5 {
                x.ceil()
            } else {
                x.floor()
            }
        }
        Pure::Sqrt => x.sqrt(),
        Pure::Pow => math::pow(x, y),
        Pure::Exp => math::exp(x),
        Pure::Ln => math::ln(x),
        Pure::Sin => math::sin(x),
        Pure::Cos => math::cos(x),
        Pure::Atan2 => math::atan2(x, y),
        _ => f64::NAN,
    }
}

#[inline]
pub(crate) fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    magnitude([a[0] - b[0], a[1] - b[1], a[2] - b[2]])
}

// `f64::min` hides a NaN, and may give either zero when the two differ in sign.
fn least(x: f64, y: f64) -> f64 {
    if x.is_nan() || x <= y { x } else { y }
}

fn greatest(x: f64, y: f64) -> f64 {
    if x.is_nan() || x >= y { x } else { y }
}

fn parts(vector: &Value) -> [f64; 3] {
    if let Value::Vector(parts) = vector { *parts } else { [0.0; 3] }
}

#[inline]
fn magnitude([x, y, z]: [f64; 3]) -> f64 {
    (x * x + y * y + z * z).sqrt()
}

fn item(code: &Code, of: &Value, index: f64) -> Result<Value, Fault> {
    let position = if index >= 0.0 { index as usize } else { usize::MAX };
    let (found, count) = match of {
        Value::Vector(parts) => (parts.get(position).map(|part| Value::Float(*part)), parts.len()),
        Value::List(items) => (items.get(position).cloned(), items.len()),
        _ => return Err(code.mismatch(of, Type::List)),
    };
    found.ok_or_else(|| {
        Fault::new(format!("there is no item {index} among {count}; the first is item 0"))
    })
}
