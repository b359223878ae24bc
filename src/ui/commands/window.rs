//! Commands for the project, the window and the run.

use egui::{Key, ThemePreference};

use sandtable_exchange::Format;
use sandtable_model::Scenario;
use sandtable_project::{Edit, assist};

use super::{Command, alt, control, control_shift, plain, shift};
use crate::ui::context::{Cx, Request};
use crate::ui::dialogs::Dialog;
use crate::ui::files::{Destination, FileRequest};
use crate::ui::picker::Purpose;
use crate::ui::run::Control;
use crate::ui::view::{Navigation, Subject};

fn leave(destination: Destination) -> Option<Request> {
    Some(Request::File(FileRequest::Leave(destination)))
}

fn pick(purpose: Purpose) -> Option<Request> {
    Some(Request::File(FileRequest::Pick(purpose)))
}

pub static NEW_PROJECT: Command = Command {
    name: "New project",
    keys: &[control_shift(Key::N)],
    request: |_| leave(Destination::Starter),
};
pub static NEW_OWN_PROJECT: Command = Command {
    name: "New project for your own game",
    keys: &[],
    request: |_| leave(Destination::OwnStarter),
};
pub static OPEN: Command =
    Command { name: "Open…", keys: &[control(Key::O)], request: |_| pick(Purpose::Open) };
pub static OPEN_SAMPLE: Command =
    Command { name: "Open the sample", keys: &[], request: |_| leave(Destination::Sample) };
pub static RECOVER: Command = Command {
    name: "Recover unsaved work…",
    keys: &[],
    request: |_| Some(Request::File(FileRequest::OfferRecovery)),
};
pub static SAVE: Command = Command {
    name: "Save",
    keys: &[control(Key::S)],
    request: |_| Some(Request::File(FileRequest::Save)),
};
pub static SAVE_AS: Command = Command {
    name: "Save as…",
    keys: &[control_shift(Key::S)],
    request: |_| pick(Purpose::SaveAs),
};
pub static OPEN_RECORDING: Command =
    Command { name: "Open a recording…", keys: &[], request: |_| pick(Purpose::OpenRecording) };
pub static OPEN_TRACE: Command =
    Command { name: "Open a game's trace…", keys: &[], request: |_| pick(Purpose::OpenTrace) };
pub static SAVE_RECORDING: Command = Command {
    name: "Save the recording…",
    keys: &[],
    request: |cx| {
        pick(Purpose::SaveRecording).filter(|_| cx.run.has_begun() && cx.run.loading.is_none())
    },
};
pub static OPEN_RESULTS: Command = Command {
    name: "Open an experiment's results…",
    keys: &[],
    request: |_| pick(Purpose::OpenResults),
};
pub static IMPORT: Command =
    Command { name: "Import from SimBionic…", keys: &[], request: |_| pick(Purpose::Import) };
pub static BRING_IN: Command = Command {
    name: "Bring in a behavior from another project…",
    keys: &[],
    request: |_| pick(Purpose::BringIn),
};
pub static EXPORT_CSHARP: Command = Command {
    name: "Export for Unity or Godot (C#)…",
    keys: &[],
    request: |_| pick(Purpose::ExportLibrary(Format::CSharp)),
};
pub static EXPORT_C: Command = Command {
    name: "Export for Unreal or another engine (C, C++)…",
    keys: &[],
    request: |_| pick(Purpose::ExportLibrary(Format::C)),
};
pub static EXPORT_RUST: Command = Command {
    name: "Export for Rust…",
    keys: &[],
    request: |_| pick(Purpose::ExportLibrary(Format::Rust)),
};
pub static EXPORT_PYTHON: Command = Command {
    name: "Export for Python…",
    keys: &[],
    request: |_| pick(Purpose::ExportLibrary(Format::Python)),
};
pub static EXPORT_JSON: Command = Command {
    name: "Export the compiled library alone (JSON)…",
    keys: &[],
    request: |_| pick(Purpose::ExportLibrary(Format::Json)),
};
pub static EXPORT_SBJ: Command = Command {
    name: "Export to SimBionic…",
    keys: &[],
    request: |_| pick(Purpose::ExportLibrary(Format::Sbj)),
};
pub static EXPORT_BOOK: Command = Command {
    name: "Export a book for review (HTML)…",
    keys: &[],
    request: |_| pick(Purpose::ExportLibrary(Format::Html)),
};
pub static EXPORT_SVG: Command = Command {
    name: "Export the charts as pictures (SVG)…",
    keys: &[],
    request: |_| pick(Purpose::ExportLibrary(Format::Svg)),
};
pub static EXPORT_DOT: Command = Command {
    name: "Export the charts for Graphviz (DOT)…",
    keys: &[],
    request: |_| pick(Purpose::ExportLibrary(Format::Dot)),
};
pub static PROJECT_SETTINGS: Command = Command {
    name: "Project settings",
    keys: &[],
    request: |_| Some(Request::Inspect(Subject::Project)),
};
pub static QUIT: Command =
    Command { name: "Quit", keys: &[control(Key::Q)], request: |_| leave(Destination::Quit) };

pub static UNDO: Command = Command {
    name: "Undo",
    keys: &[control(Key::Z)],
    request: |cx| cx.session.undo_name().map(|_| Request::Undo),
};
pub static REDO: Command = Command {
    name: "Redo",
    keys: &[control_shift(Key::Z), control(Key::Y)],
    request: |cx| cx.session.redo_name().map(|_| Request::Redo),
};
pub static SEARCH: Command = Command {
    name: "Search the project",
    keys: &[control(Key::F)],
    request: |_| Some(Request::Search),
};
pub static PALETTE: Command = Command {
    name: "Find or run a command",
    keys: &[control(Key::K), control(Key::P)],
    request: |_| Some(Request::Palette),
};

pub static GO_TO_MENUS: Command = Command {
    name: "Go to the menus",
    keys: &[plain(Key::F10)],
    request: |_| Some(Request::Menus),
};

pub static BACK: Command = Command {
    name: "Back",
    keys: &[alt(Key::ArrowLeft)],
    request: |cx| cx.view.can_go_back().then_some(Request::Go(Navigation::Back)),
};
pub static FORWARD: Command = Command {
    name: "Forward",
    keys: &[alt(Key::ArrowRight)],
    request: |cx| cx.view.can_go_forward().then_some(Request::Go(Navigation::Forward)),
};

pub static DARK: Command = Command {
    name: "Dark theme",
    keys: &[],
    request: |_| Some(Request::Theme(ThemePreference::Dark)),
};
pub static LIGHT: Command = Command {
    name: "Light theme",
    keys: &[],
    request: |_| Some(Request::Theme(ThemePreference::Light)),
};
pub static SYSTEM_THEME: Command = Command {
    name: "The system's theme",
    keys: &[],
    request: |_| Some(Request::Theme(ThemePreference::System)),
};
pub static LARGER: Command = Command {
    name: "Larger interface",
    keys: &[control(Key::Plus), control(Key::Equals)],
    request: |_| Some(Request::Scale(Some(0.1))),
};
pub static SMALLER: Command = Command {
    name: "Smaller interface",
    keys: &[control(Key::Minus)],
    request: |_| Some(Request::Scale(Some(-0.1))),
};
pub static USUAL_SCALE: Command = Command {
    name: "Usual interface size",
    keys: &[control(Key::Num0)],
    request: |_| Some(Request::Scale(None)),
};
pub static ENLARGE: Command = Command {
    name: "Enlarge the panel, or show them all",
    keys: &[control(Key::M)],
    request: |cx| Some(Request::Enlarge(cx.view.enlarged.is_none().then_some(cx.view.active_pane))),
};
pub static RESET_LAYOUT: Command =
    Command { name: "Reset the panels", keys: &[], request: |_| Some(Request::ResetLayout) };

fn when_ready(cx: &Cx, control: Control) -> Option<Request> {
    cx.run.debugger.is_ok().then_some(Request::Run(control))
}

pub static PLAY: Command = Command {
    name: "Run or pause",
    keys: &[plain(Key::F5)],
    request: |cx| when_ready(cx, Control::PlayOrPause),
};
pub static RESET: Command = Command {
    name: "Reset the run",
    keys: &[shift(Key::F5)],
    request: |cx| when_ready(cx, Control::Reset),
};
pub static REPLAY: Command = Command {
    name: "Replay with my inputs",
    keys: &[control(Key::F5)],
    request: |cx| {
        when_ready(cx, Control::Replay)
            .filter(|_| cx.run.debugger.iter().any(|it| it.inputs().next().is_some()))
    },
};
pub static TAKE_OVER: Command = Command {
    name: "Take over the selected agent, or hand it back",
    keys: &[plain(Key::F8)],
    request: |cx| {
        let world = &cx.run.rehearsal()?.world;
        match world.player {
            Some(_) => Some(Request::Run(Control::Input(sandtable_sandbox::Input::HandBack))),
            None => {
                world.body(cx.run.selected?)?.is_alive().then_some(Request::Run(Control::TakeOver))
            }
        }
    },
};
pub static RUN_TESTS: Command = Command {
    name: "Run the tests",
    keys: &[control(Key::T)],
    request: |cx| {
        let tests = crate::testing::all(cx.session.project())
            .filter(|it| it.matches(cx.view.tests.filter.trim()));
        let places =
            Some(tests.map(|it| it.place()).collect::<Vec<_>>()).filter(|it| !it.is_empty())?;
        Some(Request::All(vec![
            Request::RunTests(places),
            Request::Show(crate::ui::dock::Pane::Tests),
        ]))
    },
};
pub static NEW_MAP: Command =
    Command { name: "New map…", keys: &[], request: |_| Some(crate::ui::maps::new_map()) };
pub static NUMBERS: Command = Command {
    name: "The sandbox's numbers",
    keys: &[],
    request: |_| Some(Request::Inspect(Subject::Numbers)),
};
pub static NEXT_AGENT: Command = Command {
    name: "Select the next agent",
    keys: &[plain(Key::F7)],
    request: |cx| {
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
/// The text by which a scenario starts an agent with the open behavior.
fn starting_call(cx: &Cx) -> Option<String> {
    Some(assist::starting_call(cx.symbols(), &cx.view.chart.as_ref()?.behavior))
}

pub static NEW_SCENARIO: Command = Command {
    name: "New scenario…",
    keys: &[],
    request: |cx| {
        let behavior = starting_call(cx)?;
        let make = move |name: &str| Edit::NewScenario {
            name: name.to_owned(),
            behavior: behavior.clone(),
        };
        Some(Request::Dialog(Dialog::name("New scenario", "Such as ambush", "", make)))
    },
};
pub static ASSIGN: Command = Command {
    name: "Give this behavior to the selected agent",
    keys: &[],
    request: |cx| {
        let (path, name) = (cx.run.scenario.as_ref()?, cx.run.agent()?.name());
        let agent = cx
            .session
            .project()
            .get::<Scenario>(path)?
            .agents
            .iter()
            .position(|it| it.names().iter().any(|it| *it == name))?;
        let behavior = starting_call(cx)?;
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
