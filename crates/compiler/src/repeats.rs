//! The warning for a name that is declared twice.

use std::collections::BTreeSet;

use sandtable_model::{Place, Problem};

pub(crate) fn duplicate(name: &str, place: Place) -> Problem {
    let cause = format!("`{name}` is already taken, so this one is ignored");
    Problem::warning("duplicate-name", place, cause, "Rename one of the two, or delete it.")
}

/// Reports each name that repeats an earlier one.
pub(crate) fn report_repeats<'a>(
    names: impl Iterator<Item = (&'a str, Place)>,
    problems: &mut Vec<Problem>,
) {
    let mut seen = BTreeSet::new();
    problems.extend(
        names.filter(|(name, _)| !seen.insert(*name)).map(|(name, place)| duplicate(name, place)),
    );
}
