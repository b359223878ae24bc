//! Attributes that the sandbox reads, and that a project has declared anew with a scale of its own.

use sandtable_model::{Place, Problem};

use super::Checker;

/// The attributes that the rules for bodies read.
const READ: [&str; 5] = ["hearing", "moving_accuracy", "quick_accuracy", "speed", "still_accuracy"];

impl Checker<'_> {
    pub fn warn_of_other_scales(&mut self, file: &Place) {
        let symbols = self.symbols;
        let read = symbols.attributes().iter().filter(|name| READ.contains(&name.as_str()));
        for name in read.filter(|name| !symbols.is_from_0_to_1(name)) {
            self.problems.push(Problem::warning(
                "scenario",
                file.field("map"),
                format!("on a map, `{name}` must be from 0 to 1 or its agent meets an error, but its default lies beyond that"),
                "Give your own attribute another name.",
            ));
        }
    }
}
