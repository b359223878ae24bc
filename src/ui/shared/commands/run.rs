//! Commands for the run, and for what it is made from.

use egui::Key;
use sandtable_model::Scenario;
use sandtable_project::Edit;

use super::{Command, control, plain, shift};
use crate::ui::shared::context::{Cx, Dialog, Request};
use crate::ui::shared::debugging::advice;
use crate::ui::shared::maps;
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::Control;
use crate::ui::shared::test_results::TestFilter;
use crate::ui::shared::view::Subject;

fn when_ready(cx: &Cx, control: Control) -> Option<Request> {
    cx.run.debugger().is_some().then_some(Request::Run(control))
}

/// What a panel says until the run has begun.
pub fn not_begun(cx: &Cx, ui: &egui::Ui, about: &str) -> String {
    advice(cx, about, &format!("Press Run ({}) to begin.", PLAY.key_text(ui.ctx())))
}

pub static PLAY: Command = Command {
    name: "Run or pause",
    help: "Plays the scenario. You can edit while it runs.",
    keys: &[plain(Key::F5)],
    request: &|cx| when_ready(cx, if cx.run.is_playing() { Control::Pause } else { Control::Play }),
};
pub static RESET: Command = Command {
    name: "Reset the run",
    help: "Back to the start, with the same seed.",
    keys: &[shift(Key::F5)],
    request: &|cx| when_ready(cx, Control::Reset),
};
pub static REPLAY: Command = Command {
    name: "Replay with my inputs",
    help: "From the start, with all that you did by hand at the same moments.",
    keys: &[control(Key::F5)],
    request: &|cx| {
        when_ready(cx, Control::Replay)
            .filter(|_| cx.run.debugger().is_some_and(|it| it.inputs().next().is_some()))
    },
};
pub static TAKE_OVER: Command = Command {
    name: "Take over the selected agent, or hand it back",
    help: "Play it yourself, with keys and mouse.",
    keys: &[plain(Key::F8)],
    request: &|cx| {
        let world = &cx.run.rehearsal()?.world;
        Some(Request::Run(match cx.run.has_a_player() {
            true => Control::HandBack(world.input_to_play(None)?),
            false => Control::TakeOver(world.input_to_play(Some(cx.run.selected?))?),
        }))
    },
};
pub static RUN_TESTS: Command = Command {
    name: "Run the tests",
    help: "All that the Tests panel's filter lets through.",
    keys: &[control(Key::T)],
    request: &|cx| {
        let filter = cx.states.get::<TestFilter>().map_or("", |it| it.0.trim());
        let tests = crate::testing::all(cx.session.project()).filter(|it| it.matches(filter));
        let places =
            Some(tests.map(|it| it.place()).collect::<Vec<_>>()).filter(|it| !it.is_empty())?;
        Some(Request::All(vec![Request::RunTests(places), Request::Show(Pane::TESTS)]))
    },
};
pub static NEW_MAP: Command = Command {
    name: "New map…",
    help: "An empty place to draw on.",
    keys: &[],
    request: &|cx| Some(maps::new_map(cx)),
};
pub static NUMBERS: Command = Command {
    name: "The sandbox's numbers",
    help: "Speeds, ranges and the other numbers of its rules.",
    keys: &[],
    request: &|_| Some(Request::Inspect(Subject::Numbers)),
};
pub static NEXT_AGENT: Command = Command {
    name: "Select the next agent",
    help: "The chart and the panels then follow it.",
    keys: &[plain(Key::F7)],
    request: &|cx| {
        let ids = || {
            cx.run
                .rehearsal()
                .into_iter()
                .flat_map(|rehearsal| rehearsal.runtime.agents())
                .map(|agent| agent.id())
        };
        Some(Request::Run(Control::Select(
            ids().find(|id| Some(*id) > cx.run.selected).or_else(|| ids().next())?,
        )))
    },
};

pub static NEW_SCENARIO: Command = Command {
    name: "New scenario…",
    help: "With one agent, who runs the open behavior.",
    keys: &[],
    request: &|cx| {
        let behavior = cx.starting_call()?;
        let make = move |name: &str| Edit::NewScenario {
            name: name.to_owned(),
            behavior: behavior.clone(),
        };
        Some(Request::Dialog(Dialog::name("New scenario", "Such as ambush", "", make)))
    },
};
pub static ASSIGN: Command = Command {
    name: "Give this behavior to the selected agent",
    help: "Changes the scenario, and resets the run.",
    keys: &[],
    request: &|cx| {
        let (path, name) = (cx.run.choice.scenario.as_ref()?, cx.run.agent()?.name());
        let agent = cx
            .session
            .project()
            .get::<Scenario>(path)?
            .agents
            .iter()
            .position(|it| it.names().iter().any(|it| *it == name))?;
        let behavior = cx.starting_call()?;
        let has_arguments = behavior.ends_with(')');
        let mut requests = vec![
            Request::Edit(Edit::AssignBehavior { scenario: path.clone(), agent, behavior }),
            Request::Run(Control::Reset),
        ];
        // Its arguments are only placeholders so far.
        requests.extend(has_arguments.then(|| Request::Inspect(Subject::Scenario(path.clone()))));
        Some(Request::All(requests))
    },
};

pub static KEEP_AS_TEST: Command = Command {
    name: "Keep this run as a test…",
    help: "Makes a test of the run up to now, with what you did by hand and the expectations that you tick.",
    keys: &[],
    request: &|cx| {
        let is_a_scenarios = !cx.run.is_a_games() && cx.run.choice.trial.is_none();
        let requests = || Request::All(vec![Request::Run(Control::Pause), Request::KeepAsTest]);
        (cx.run.has_begun() && !cx.run.is_loading() && is_a_scenarios).then(requests)
    },
};
pub static LISTEN: Command = Command {
    name: "Listen for a game, or stop",
    help: "Lets a game on this machine attach, so that you can watch, pause and edit it as it runs.",
    keys: &[],
    request: &|cx| Some(Request::Listen(cx.run.attachment.is_none())),
};
