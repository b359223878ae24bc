//! An objective's links, and a scoring rule's objective, that lead nowhere.

use sandtable_model::{Behavior, MANIFEST_PATH, Place, Problem, Project, Scenario, did_you_mean};

pub(super) fn check(project: &Project) -> Vec<Problem> {
    let objectives = project.manifest().map_or(&[][..], |manifest| &manifest.objectives);
    let mut problems = Vec::new();
    let mut require = |noun: &str, name: &str, known: Vec<&str>, place: Place| {
        if !known.contains(&name) {
            let (cause, remedy) = (
                format!("there is no {noun} `{name}`"),
                did_you_mean(name, known, "Choose another, or delete this link."),
            );
            problems.push(Problem::warning("objective", place, cause, remedy));
        }
    };
    let scenarios = || project.by_stem::<Scenario>().map(|(name, ..)| name).collect();
    for (place, objective) in Place::file(MANIFEST_PATH).items("objectives", objectives) {
        for (place, name) in place.items("behaviors", &objective.behaviors) {
            require(
                "behavior",
                name,
                project.all::<Behavior>().map(|(_, it)| it.name.as_str()).collect(),
                place,
            );
        }
        for (place, name) in place.items("scenarios", &objective.scenarios) {
            require("scenario", name, scenarios(), place);
        }
        for (place, link) in place.items("tests", &objective.tests) {
            require("scenario", &link.scenario, scenarios(), place.field("scenario"));
            if let Some((_, scenario)) =
                project.named::<Scenario>(&link.scenario).filter(|_| !link.test.is_empty())
            {
                require(
                    "test",
                    &link.test,
                    scenario.tests.iter().map(|it| it.name.as_str()).collect(),
                    place.field("test"),
                );
            }
        }
    }
    for (path, scenario) in project.all::<Scenario>() {
        let scoring = Place::file(path).field("scoring");
        for (place, rule) in scoring
            .items("rules", &scenario.scoring.rules)
            .filter(|(_, rule)| !rule.objective.is_empty())
        {
            require(
                "objective",
                &rule.objective,
                objectives.iter().map(|it| it.name.as_str()).collect(),
                place.field("objective"),
            );
        }
    }
    problems
}
