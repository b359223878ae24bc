//! Commands for the history, for getting about, and for the window's look.

use egui::{Key, ThemePreference};

use super::{Command, alt, control, control_shift, plain};
use crate::ui::shared::context::Request;
use crate::ui::shared::view::Navigation;
use crate::ui::shared::workspace::Workspace;

pub static UNDO: Command = Command {
    name: "Undo",
    help: "Takes back the last change, anywhere in the project.",
    keys: &[control(Key::Z)],
    request: &|cx| cx.session.undo_name().map(|_| Request::Undo),
};
pub static REDO: Command = Command {
    name: "Redo",
    help: "Makes the change again that was last undone.",
    keys: &[control_shift(Key::Z), control(Key::Y)],
    request: &|cx| cx.session.redo_name().map(|_| Request::Redo),
};
pub static SEARCH: Command = Command {
    name: "Search the project",
    help: "Finds a text in any file, and can replace it.",
    keys: &[control(Key::F)],
    request: &|_| Some(Request::Search),
};
pub static PALETTE: Command = Command {
    name: "Find or run a command",
    help: "Also opens behaviors, scenarios and panels by name.",
    keys: &[control(Key::K), control(Key::P)],
    request: &|_| Some(Request::Palette),
};

pub static GO_TO_MENUS: Command = Command {
    name: "Go to the menus",
    help: "Takes the keyboard there.",
    keys: &[plain(Key::F10)],
    request: &|_| Some(Request::Menus),
};

pub static BACK: Command = Command {
    name: "Back",
    help: "To the chart that was open before.",
    keys: &[alt(Key::ArrowLeft)],
    request: &|cx| cx.view.can_go_back().then_some(Request::Go(Navigation::Back)),
};
pub static FORWARD: Command = Command {
    name: "Forward",
    help: "To the chart that you came back from.",
    keys: &[alt(Key::ArrowRight)],
    request: &|cx| cx.view.can_go_forward().then_some(Request::Go(Navigation::Forward)),
};

pub static DARK: Command = Command {
    name: "Dark theme",
    help: "Light text on dark panels.",
    keys: &[],
    request: &|_| Some(Request::Theme(ThemePreference::Dark)),
};
pub static LIGHT: Command = Command {
    name: "Light theme",
    help: "Dark text on light panels.",
    keys: &[],
    request: &|_| Some(Request::Theme(ThemePreference::Light)),
};
pub static SYSTEM_THEME: Command = Command {
    name: "The system's theme",
    help: "Dark or light, as your desktop is.",
    keys: &[],
    request: &|_| Some(Request::Theme(ThemePreference::System)),
};
pub static LARGER: Command = Command {
    name: "Larger interface",
    help: "Scales the whole window up.",
    keys: &[control(Key::Plus), control(Key::Equals)],
    request: &|_| Some(Request::Scale(Some(0.1))),
};
pub static SMALLER: Command = Command {
    name: "Smaller interface",
    help: "Scales the whole window down.",
    keys: &[control(Key::Minus)],
    request: &|_| Some(Request::Scale(Some(-0.1))),
};
pub static USUAL_SCALE: Command = Command {
    name: "Usual interface size",
    help: "Goes back to the system's scale.",
    keys: &[control(Key::Num0)],
    request: &|_| Some(Request::Scale(None)),
};
pub static ENLARGE: Command = Command {
    name: "Enlarge the panel, or show them all",
    help: "Gives the whole window to the panel that was last clicked.",
    keys: &[control(Key::M)],
    request: &|cx| Some(Request::Enlarge(cx.layout.enlarged.is_none().then_some(cx.layout.active))),
};
pub static RESET_LAYOUT: Command = Command {
    name: "Reset the panels",
    help: "Docks this workspace's as they were at first.",
    keys: &[],
    request: &|_| Some(Request::ResetLayout),
};

pub static DRAW: Command = Command {
    name: "Draw workspace",
    help: "For drawing charts and maps.",
    keys: &[control(Key::Num1)],
    request: &|_| Some(Request::Workspace(Workspace::Draw)),
};
pub static REHEARSE: Command = Command {
    name: "Rehearse workspace",
    help: "For watching a run, and asking why.",
    keys: &[control(Key::Num2)],
    request: &|_| Some(Request::Workspace(Workspace::Rehearse)),
};
pub static TUNE: Command = Command {
    name: "Tune workspace",
    help: "For populations, experiments and tests.",
    keys: &[control(Key::Num3)],
    request: &|_| Some(Request::Workspace(Workspace::Tune)),
};
pub static GAME: Command = Command {
    name: "Game workspace",
    help: "For your game's catalog, its stand-ins and exports.",
    keys: &[control(Key::Num4)],
    request: &|_| Some(Request::Workspace(Workspace::Game)),
};
/// In the order of [`Workspace::ALL`].
pub static WORKSPACES: &[&Command] = &[&DRAW, &REHEARSE, &TUNE, &GAME];
