//! How well the tests cover a project's objectives.

use sandtable_lab::Verdict;
use sandtable_model::training::{Objective, Standing};
use sandtable_model::{Project, counted};

use super::{ListedTest, Outcome};

pub fn tests_of<'a>(
    project: &'a Project,
    objective: &'a Objective,
) -> impl Iterator<Item = ListedTest<'a>> {
    super::all(project).filter(|listed| {
        objective.tests.iter().any(|link| link.covers(listed.scenario_name, &listed.test.name))
    })
}

/// An objective's standing, and the reason in a sentence. `outcomes` has that of each of its tests, if it has been run.
pub fn standing(objective: &Objective, outcomes: &[Option<&Outcome>]) -> (Standing, String) {
    let passed: Vec<&Verdict> =
        outcomes.iter().flatten().flat_map(|it| it.as_ref()).filter(|it| it.has_passed()).collect();
    let (failed, tests) =
        (outcomes.iter().flatten().count() - passed.len(), counted(outcomes.len(), "test"));
    let is_unreached =
        |name: &&String| passed.iter().all(|verdict| !verdict.visits.charts.contains_key(*name));
    let unreached: Vec<&str> =
        objective.behaviors.iter().filter(is_unreached).map(String::as_str).collect();
    match () {
        () if outcomes.is_empty() => (Standing::Untested, "It has no test.".to_owned()),
        () if failed > 0 => (Standing::Failing, format!("Of its {tests}, {failed} failed.")),
        () if passed.len() < outcomes.len() => {
            (Standing::NotRun, format!("Of its {tests}, {} ran.", passed.len()))
        }
        () if !unreached.is_empty() => {
            (Standing::Untested, format!("None of its tests gets to {}.", unreached.join(", ")))
        }
        () => (Standing::Passing, format!("Its {tests} passed.")),
    }
}
