//! What a new experiment begins with, and where new stand-ins go.

use sandtable_model::experiment::{Across, Experiment, Measure};
use sandtable_model::{Scenario, StandIns};
use sandtable_project::Edit;

use super::context::{Cx, Dialog, Request};

/// An experiment on the scenario that is running, which measures nothing yet.
pub fn blank_experiment(cx: &Cx) -> Experiment {
    let running = cx
        .session
        .project()
        .by_stem::<Scenario>()
        .find(|it| Some(it.1) == cx.run.choice.scenario.as_deref());
    Experiment {
        scenario: running.map(|it| it.0.to_owned()).unwrap_or_default(),
        runs: FIRST_RUNS,
        ..Experiment::default()
    }
}

/// The dialog for a new experiment.
pub fn new_experiment(cx: &Cx) -> Request {
    let blank = blank_experiment(cx);
    let who = cx
        .session
        .project()
        .named::<Scenario>(&blank.scenario)
        .and_then(|it| it.1.addressees().first().copied());
    let experiment = Experiment {
        measures: who
            .map(|who| first_measure(cx, &first_text(cx, ["health", "finished"]), who))
            .into_iter()
            .collect(),
        ..blank
    };
    let make = move |name: &str| Edit::NewExperiment {
        name: name.to_owned(),
        experiment: experiment.clone(),
    };
    Request::Dialog(Dialog::name("New experiment", "Such as surrenders", "", make))
}

pub fn first_measure(cx: &Cx, name: &str, who: &str) -> Measure {
    Measure {
        name: name.to_owned(),
        who: who.to_owned(),
        value: first_text(cx, ["Health()", "IsFinished(Me())"]),
        across: Across::Mean,
        ..Measure::default()
    }
}

const FIRST_RUNS: u32 = 30;

/// An expression to begin a form with: the first if the project has the sandbox's catalog, or else the second.
pub fn first_text(cx: &Cx, [with_sandbox, alone]: [&str; 2]) -> String {
    if cx.symbols().stand_ins().uses_only_own_catalog { alone } else { with_sandbox }.to_owned()
}

/// The first file of stand-ins, or where to make one.
pub fn stand_ins_home(cx: &Cx) -> String {
    let project = cx.session.project();
    let first = project.all::<StandIns>().next().map(|it| it.0.to_owned());
    first.unwrap_or_else(|| project.free_path(&["assets"], "stand-ins"))
}
