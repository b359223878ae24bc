//! Attributes that the sandbox reads, and that a project has declared anew with a scale of its own.

use sandtable_compiler::Symbols;
use sandtable_model::{Place, Problem};

/// The attributes that the rules for bodies read.
const READ: [&str; 5] = ["hearing", "moving_accuracy", "quick_accuracy", "speed", "still_accuracy"];

pub(crate) fn warn_of_other_scales(symbols: &Symbols, scenario: &Place) -> Vec<Problem> {
    let read = symbols.attributes().iter().filter(|name| READ.contains(&name.as_str()));
    let warning = |name| {
        Problem::warning(
            "scenario",
            scenario.field("map"),
            format!(
                "on a map, `{name}` must be from 0 to 1 or its agent meets an error, but its default or its range lies beyond that"
            ),
            "Give your own attribute another name.",
        )
    };
    read.filter(|name| !symbols.is_from_0_to_1(name)).map(warning).collect()
}
