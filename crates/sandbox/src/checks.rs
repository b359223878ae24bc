//! What can be wrong with the sandbox's documents.

mod constraints;
mod experiments;
mod map;

use std::collections::BTreeMap;

pub(crate) use constraints::CONSTRAINTS;
use sandtable_compiler::Symbols;
use sandtable_model::map::Map;
use sandtable_model::scenario::{self as stored, Scenario};
use sandtable_model::{Place, Problem, Project, did_you_mean};
use sandtable_rehearsal::scenario::is_mapless;

use crate::setup;
use sandtable_site::{Number, Numbers, Site};

pub(crate) fn all(project: &Project, symbols: &Symbols) -> Vec<Problem> {
    let (numbers, mut problems) = (Numbers::of(project), changed_numbers(project));
    let mut sites = BTreeMap::new();
    for (name, path, map) in project.by_stem::<Map>() {
        let site = Site::new(path, map, &numbers).map_err(|found| problems.extend(found)).ok();
        problems.extend(site.iter().flat_map(|site| map::check(site, &Place::file(path))));
        sites.entry(name).or_insert(site);
    }
    for (path, scenario) in project.all::<Scenario>() {
        let site = sites.get(scenario.map.as_str());
        let is_missing = site.is_none() && !is_mapless(symbols, scenario);
        problems.extend(is_missing.then(|| setup::missing_map(project, path, scenario)));
        let (.., mut checker) =
            setup::read(symbols, site.and_then(Option::as_ref), (path, scenario), 0);
        checker.tests(&Place::file(path));
        problems.extend(checker.problems);
    }
    problems.extend(experiments::check(project, symbols));
    problems
}

fn changed_numbers(project: &Project) -> Vec<Problem> {
    let (mut problems, mut earlier) = (Vec::new(), BTreeMap::new());
    for (path, changed) in project.all::<stored::Numbers>() {
        for (name, value) in &changed.set {
            let place = Place::file(path).entry("set", name);
            if let Some((_, other)) =
                earlier.insert(name, (value, place.clone())).filter(|it| it.0 != value)
            {
                let cause = format!("this value of `{name}` is ignored, as {path} sets it too");
                problems.push(Problem::warning("numbers", other, cause, "Delete one of the two."));
            }
            problems.extend(match Number::named(name) {
                None => {
                    let names = Numbers::TABLE.iter().map(|it| it.name);
                    let remedy = did_you_mean(
                        name,
                        names,
                        "Take a name from the sandbox's table of numbers.",
                    );
                    Some(Problem::error(
                        "unknown-name",
                        place,
                        format!("the sandbox has no number `{name}`"),
                        remedy,
                    ))
                }
                Some(number @ Number { default, .. }) => (!number.allows(*value)).then(|| {
                    let cause = format!("`{name}` must be {}", number.allowed());
                    Problem::error(
                        "numbers",
                        place,
                        cause,
                        format!("Correct it, or leave it out for {default}."),
                    )
                }),
            });
        }
    }
    problems
}
