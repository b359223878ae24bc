//! Every command, defined once for the menus, the context menus, the palette, the buttons and the keys.

mod behavior;
mod chart;
mod debug;
mod file;
mod help;
mod keys;
mod run;
mod window;

pub use behavior::*;
pub use chart::*;
pub use debug::*;
use egui::{Button, Key, KeyboardShortcut, Modifiers, Response, Ui};
pub use file::*;
pub use help::*;
pub use keys::read_keys;
pub use run::*;
pub use window::*;

use super::context::{Cx, Request};
use crate::ui::widgets::{self, Help};

pub struct Command {
    pub name: &'static str,
    /// What it does, for its tooltip.
    pub help: &'static str,
    /// The shortcuts, of which the first is shown.
    pub keys: &'static [KeyboardShortcut],
    /// Makes the command's request, or none where it cannot be used.
    pub request: &'static (dyn Fn(&Cx) -> Option<Request> + Sync),
}

type Groups = &'static [&'static [&'static Command]];

/// The menus before Export, each with its groups of commands.
static MENUS: [(&str, Groups); 7] = [
    (
        "File",
        &[
            &[&NEW_PROJECT, &NEW_OWN_PROJECT, &NEW_EMPTY_PROJECT],
            &[&OPEN, &OPEN_MUSEUM, &OPEN_SAMPLE, &OPEN_SHOP, &RECOVER],
            &[&SAVE, &SAVE_AS],
            &[
                &TAKE_CATALOG,
                &OPEN_RECORDING,
                &OPEN_TRACE,
                &SAVE_RECORDING,
                &SAVE_ANIMATION,
                &OPEN_RESULTS,
            ],
            &[&SAVE_LESSON, &SAVE_REVIEW, &COMPARE_RECORDINGS],
            &[&LISTEN],
            &[&IMPORT_MAP, &GENERATE_MAP, &IMPORT, &BRING_IN],
            &[&PROJECT_SETTINGS, &QUIT],
        ],
    ),
    (
        "Edit",
        &[
            &[&UNDO, &REDO],
            &[&CUT, &COPY, &PASTE, &DUPLICATE, &DELETE, &SELECT_ALL],
            &[&SEARCH, &FIND_USES, &PALETTE, &GO_TO_MENUS],
        ],
    ),
    (
        "Chart",
        &[
            ADDITIONS,
            &[&EDIT_TEXT, &CONNECT, &MARK_INITIAL, &MARK_CATCH, &MARK_ALWAYS],
            &[&INTERRUPT, &EARLIER, &LATER, &STRAIGHTEN],
            &[&ARRANGE],
            ALIGN,
        ],
    ),
    (
        "Behavior",
        &[
            &[
                &NEW_BEHAVIOR,
                &RENAME_BEHAVIOR,
                &DUPLICATE_BEHAVIOR,
                &MOVE_BEHAVIOR,
                &DELETE_BEHAVIOR,
            ],
            &[&ADD_VARIANT, &DUPLICATE_VARIANT, &DELETE_VARIANT, &NEXT_VARIANT, &SIDE_BY_SIDE],
            &[&EXTRACT, &ENTER, &BACK, &FORWARD],
            &[&ASSIGN],
        ],
    ),
    (
        "View",
        &[
            WORKSPACES,
            &[&FORMULAS],
            &[&ZOOM_IN, &ZOOM_OUT, &ACTUAL_SIZE, &FIT],
            &[&DARK, &LIGHT, &SYSTEM_THEME],
            &[&LARGER, &SMALLER, &USUAL_SCALE, &ENLARGE, &RESET_LAYOUT],
        ],
    ),
    (
        "Run",
        &[
            &[&PLAY, &RESET, &REPLAY],
            &[&NEXT_AGENT, &TAKE_OVER],
            &[&RUN_TESTS, &KEEP_AS_TEST],
            &[&NEW_SCENARIO, &NEW_MAP, &NUMBERS],
        ],
    ),
    (
        "Debug",
        &[
            &[&WHY],
            &[&TICK, &STEP_BACK],
            &[&STEP_INTO, &STEP_OVER, &STEP_OUT, &STEP_CONDITION, &RUN_TO],
            &[&BREAKPOINT, &SWITCH_BREAKPOINTS],
        ],
    ),
];
static HELP: Groups = &[&[&WELCOME, &TOUR], &[&KEYS, &ABOUT]];

pub fn menus() -> impl Iterator<Item = (&'static str, Groups)> {
    MENUS.into_iter().chain([("Export", EXPORTS.as_slice()), ("Help", HELP)])
}

pub fn all() -> impl Iterator<Item = &'static Command> {
    menus().flat_map(|(_, groups)| groups.iter().copied().flatten().copied())
}

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn control(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn control_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

const fn alt(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::ALT, key)
}

impl Command {
    pub fn label(&'static self, cx: &Cx) -> String {
        let step = match self {
            _ if std::ptr::eq(self, &UNDO) => cx.session.undo_name(),
            _ if std::ptr::eq(self, &REDO) => cx.session.redo_name(),
            _ => None,
        };
        step.map_or_else(|| self.name.to_owned(), |step| format!("{} {step}", self.name))
    }

    pub fn key_text(&self, ctx: &egui::Context) -> String {
        self.keys.first().map(|keys| ctx.format_shortcut(keys)).unwrap_or_default()
    }

    pub fn menu_item(&'static self, cx: &mut Cx, ui: &mut Ui) {
        let button = Button::new(self.label(cx)).shortcut_text(self.key_text(ui.ctx()));
        self.add(cx, ui, self.help, |ui| ui.add(button));
    }

    pub fn button(&'static self, cx: &mut Cx, ui: &mut Ui, button: Button) {
        let tooltip = self.tooltip(ui.ctx());
        self.add(cx, ui, &tooltip, |ui| ui.add(button));
    }

    pub fn icon_button(&'static self, cx: &mut Cx, ui: &mut Ui, icon: &str) {
        let tooltip = self.tooltip(ui.ctx());
        self.add(cx, ui, &tooltip, |ui| widgets::bare_icon_button(ui, icon, self.name));
    }

    pub fn tooltip(&self, ctx: &egui::Context) -> String {
        if self.keys.is_empty() {
            format!("{}\n{}", self.name, self.help)
        } else {
            format!("{} ({})\n{}", self.name, self.key_text(ctx), self.help)
        }
    }

    fn add(
        &self,
        cx: &mut Cx,
        ui: &mut Ui,
        tooltip: &str,
        widget: impl FnOnce(&mut Ui) -> Response,
    ) {
        let request = (self.request)(cx);
        let response = ui.add_enabled(request.is_some(), widget).help(tooltip);
        cx.requests.extend(request.filter(|_| response.clicked()));
    }
}

/// Shows those of the commands that can be used now, with a line between the groups.
pub fn context_menu(cx: &mut Cx, ui: &mut Ui, groups: &[&[&'static Command]]) {
    let mut is_first = true;
    for group in groups {
        let usable: Vec<_> =
            group.iter().filter(|command| (command.request)(cx).is_some()).collect();
        if !usable.is_empty() && !std::mem::take(&mut is_first) {
            ui.separator();
        }
        usable.into_iter().for_each(|command| command.menu_item(cx, ui));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_commands_share_a_name_or_a_key() {
        let commands: Vec<_> = super::all().collect();
        for (index, command) in commands.iter().enumerate() {
            for other in &commands[..index] {
                assert_ne!(command.name, other.name);
                assert!(
                    command.keys.iter().all(|keys| !other.keys.contains(keys)),
                    "{} and {}",
                    command.name,
                    other.name
                );
            }
        }
    }
}
