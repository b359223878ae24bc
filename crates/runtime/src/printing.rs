//! Values as text. Every runtime prints them alike.

use std::borrow::Cow;

use crate::Value;
use crate::code::Code;

impl Code {
    /// A value as an expression would join it to text.
    pub fn print<'a>(&'a self, value: &'a Value) -> Cow<'a, str> {
        match value {
            Value::Null => "null".into(),
            Value::Bool(flag) => if *flag { "true" } else { "false" }.into(),
            Value::Int(_) | Value::Float(_) | Value::Agent(_) => {
                print_number(value.number()).into()
            }
            Value::Text(_) | Value::Choice(_) => self.as_text(value).unwrap_or_default().into(),
            Value::Vector(parts) => format!("({})", parts.map(print_number).join(", ")).into(),
            Value::List(items) => format!(
                "[{}]",
                items.iter().map(|item| self.print(item)).collect::<Vec<_>>().join(", ")
            )
            .into(),
            Value::Handle(handle) => {
                let name = handle.of.and_then(|of| self.handles.get(of as usize));
                format!("{}#{}", name.map_or("handle", String::as_str), handle.id).into()
            }
        }
    }

    /// A call as an author would write it, as in `Announce("Next.")`.
    pub fn print_call(&self, name: &str, arguments: &[Value]) -> String {
        let show = |it: &Value| match it {
            Value::Text(text) => format!("{text:?}"),
            _ => self.print(it).into_owned(),
        };
        format!("{name}({})", arguments.iter().map(show).collect::<Vec<_>>().join(", "))
    }
}

/// The shortest digits that read back as the same number.
pub(crate) fn print_number(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        f64::INFINITY => if number > 0.0 { "Infinity" } else { "-Infinity" }.to_owned(),
        1e21.. => format!("{number:e}").replace('e', "e+"),
        ..1e-6 => format!("{number:e}"),
        _ => number.to_string(),
    }
}
