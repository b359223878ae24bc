//! Values, as the debugger writes them.

use sandtable_model::trimmed;
use sandtable_runtime::Value;
use sandtable_runtime::code::Code;
use sandtable_runtime::probe::RuntimeView;

const MOST_ITEMS: usize = 8;

/// A value as text, with agents by name, text in quotes, and numbers cut to what a reader can use.
pub fn shown(run: RuntimeView, value: &Value) -> String {
    match value {
        Value::Float(float) if float.is_finite() => number(*float, 2),
        Value::Text(text) => format!("{text:?}"),
        Value::Agent(id) => run.name_of(*id),
        Value::Vector(parts) => format!("({})", parts.map(|it| number(it, 2)).join(", ")),
        Value::List(items) => {
            let more = (items.len() > MOST_ITEMS)
                .then(|| format!("and {} more", items.len() - MOST_ITEMS));
            let all = items.iter().take(MOST_ITEMS).map(|it| shown(run, it)).chain(more);
            format!("[{}]", all.collect::<Vec<_>>().join(", "))
        }
        _ => run.code.print(value).into_owned(),
    }
}

/// So many ticks in seconds, without the unit.
pub(crate) fn seconds(code: &Code, ticks: u64) -> String {
    number(ticks as f64 / f64::from(code.rules.ticks_per_second), 2)
}

/// How far a timer has come, as in "7.9 of 12 s".
pub(crate) fn progress(code: &Code, ticks: u64, length: u64) -> String {
    format!("{} of {} s", seconds(code, ticks), seconds(code, length))
}

/// How far an Each node has come, as in "item 2 of 5".
pub(crate) fn item_of(position: usize, count: usize) -> String {
    format!("item {} of {count}", count.min(position + 1))
}

/// A number to so many decimals, or more where it would otherwise read as zero.
pub(crate) fn number(value: f64, decimals: usize) -> String {
    let text = trimmed(value, decimals);
    if text == "0" && value != 0.0 && decimals < 8 { number(value, decimals + 2) } else { text }
}
