//! The names of markers, doors and patrols, against the maps of the scenarios that reach them.

use sandtable_model::map::NamedPart;
use sandtable_model::{Map, Problem, Project, counted, did_you_mean};

use crate::MapMention;
use crate::mentions::Mentions;

pub(super) fn check(mentions: &Mentions, project: &Project) -> Vec<Problem> {
    let problem = |MapMention { place, part, name, is_direct, uses }| {
        let names_on =
            |map: &str| project.named::<Map>(map).map_or(Vec::new(), |(_, map)| map.names(part));
        let lacking: Vec<_> = uses
            .iter()
            .filter(|usage| {
                usage.must_be_there
                    && (name.is_empty() || !names_on(&usage.map).contains(&name.as_str()))
            })
            .collect();
        let (first, noun) = (lacking.first()?, part.noun());
        let more = match lacking.len() - 1 {
            0 => String::new(),
            others => format!(" (and {})", counted(others, "other")),
        };
        let cause = format!(
            "in the scenario `{}`{more}, the map `{}` has no {noun} `{name}`",
            first.scenario, first.map
        );
        let is_on_none = lacking.len() == uses.len();
        let add_it = format!("Give one of that map's {noun}s this name.");
        // Another spelling would break the scenarios in which it is right.
        let remedy = if is_on_none {
            did_you_mean(&name, names_on(&first.map), &add_it)
        } else {
            add_it.into()
        };
        // A door that is not there is null, which a behavior may test for.
        let is_error = is_on_none && is_direct && part != NamedPart::Door;
        Some(if is_error {
            Problem::error("map-name", place, cause, remedy)
        } else {
            Problem::warning("map-name", place, cause, remedy)
        })
    };
    mentions.of_map_parts(project).into_iter().filter_map(problem).collect()
}
