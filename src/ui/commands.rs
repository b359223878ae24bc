//! Every command, defined once for the menus, the context menus, the palette, the buttons and the keys.

mod behavior;
mod chart;
mod debug;
mod window;

use egui::{Button, Event, Key, KeyboardShortcut, Modifiers, Response, Ui};
use sandtable_project::Clip;

use super::chart::CanvasRequest;
use super::context::{Cx, Request};
use super::widgets;

pub use behavior::*;
pub use chart::*;
pub use debug::*;
pub use window::*;

pub struct Command {
    pub name: &'static str,
    /// The first is the one that is shown.
    pub keys: &'static [KeyboardShortcut],
    /// Gives none where it cannot be used.
    pub request: fn(&Cx) -> Option<Request>,
}

/// Each menu, with its groups of commands.
pub static MENUS: [(&str, &[&[&Command]]); 8] = [
    (
        "File",
        &[
            &[&NEW_PROJECT, &NEW_OWN_PROJECT, &OPEN, &OPEN_SAMPLE, &RECOVER],
            &[&SAVE, &SAVE_AS],
            &[&OPEN_RECORDING, &OPEN_TRACE, &SAVE_RECORDING, &OPEN_RESULTS],
            &[&IMPORT, &BRING_IN],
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
            &[&ADD, &ADD_NODE, &ADD_CONDITION, &ADD_COMPOUND, &ADD_FINAL, &ADD_NOTE],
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
            &[&RUN_TESTS],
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
    (
        "Export",
        &[
            &[&EXPORT_CSHARP, &EXPORT_C, &EXPORT_RUST, &EXPORT_PYTHON],
            &[&EXPORT_JSON, &EXPORT_SBJ],
            &[&EXPORT_BOOK, &EXPORT_SVG, &EXPORT_DOT],
        ],
    ),
];

pub fn all() -> impl Iterator<Item = &'static Command> {
    MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten().copied())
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
        self.add(cx, ui, |ui| ui.add(button));
    }

    pub fn button(&'static self, cx: &mut Cx, ui: &mut Ui, button: Button) {
        self.add(cx, ui, |ui| ui.add(button)).on_hover_text(self.tooltip(ui.ctx()));
    }

    pub fn icon_button(&'static self, cx: &mut Cx, ui: &mut Ui, icon: &str) {
        self.add(cx, ui, |ui| widgets::bare_icon_button(ui, icon, self.name))
            .on_hover_text(self.tooltip(ui.ctx()));
    }

    fn tooltip(&self, ctx: &egui::Context) -> String {
        if self.keys.is_empty() {
            self.name.to_owned()
        } else {
            format!("{} ({})", self.name, self.key_text(ctx))
        }
    }

    fn add(&self, cx: &mut Cx, ui: &mut Ui, widget: impl FnOnce(&mut Ui) -> Response) -> Response {
        let request = (self.request)(cx);
        let response = ui.add_enabled(request.is_some(), widget);
        cx.requests.extend(request.filter(|_| response.clicked()));
        response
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

pub fn read_keys(cx: &mut Cx, ctx: &egui::Context) {
    let is_typing = ctx.text_edit_focused();
    let is_playing_an_agent = cx.run.rehearsal().is_some_and(|it| it.world.player.is_some());
    let is_in_chart = !is_typing
        && !is_playing_an_agent
        && !ctx.any_popup_open()
        && (cx.view.canvas_has_keys
            || (cx.view.is_about_the_chart() && ctx.memory(|it| it.focused().is_none())));
    let has_a_drawing = cx.view.shows_chart || cx.view.active_pane == super::dock::Pane::Map;
    let is_free = |keys: &KeyboardShortcut| match keys.logical_key {
        Key::F4
        | Key::F5
        | Key::F6
        | Key::F7
        | Key::F8
        | Key::F9
        | Key::F10
        | Key::F11
        | Key::F12 => true,
        // These would change a chart that cannot be seen.
        Key::A | Key::D | Key::L if !has_a_drawing => false,
        // What a text field needs for itself.
        Key::Z
        | Key::Y
        | Key::A
        | Key::D
        | Key::ArrowLeft
        | Key::ArrowRight
        | Key::ArrowUp
        | Key::ArrowDown
            if is_typing =>
        {
            false
        }
        _ if keys.modifiers.command => true,
        _ if keys.modifiers.alt => !is_typing,
        _ => is_in_chart,
    };
    let mut is_letter_taken = false;
    for event in ctx.input(|input| input.events.clone()) {
        let command = match event {
            Event::Key { key, pressed: true, modifiers, .. } => {
                // Many keyboards need Shift for a plus sign.
                let modifiers =
                    Modifiers { shift: modifiers.shift && key != Key::Plus, ..modifiers };
                let matches = |keys: &KeyboardShortcut| {
                    keys.logical_key == key
                        && modifiers.matches_exact(keys.modifiers)
                        && is_free(keys)
                };
                let command = all().find(|command| command.keys.iter().any(matches));
                if command.is_some() {
                    ctx.input_mut(|input| input.consume_key(modifiers, key));
                    is_letter_taken = !is_typing;
                }
                command
            }
            Event::Copy if !is_typing => Some(&COPY),
            Event::Cut if !is_typing && cx.view.shows_chart => Some(&CUT),
            Event::Paste(text) if !is_typing && cx.view.shows_chart => {
                cx.requests.extend(
                    Clip::from_text(&text).map(|clip| Request::Canvas(CanvasRequest::Paste(clip))),
                );
                None
            }
            _ => None,
        };
        cx.requests.extend(command.and_then(|command| (command.request)(cx)));
    }
    if is_letter_taken {
        ctx.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Text(_))));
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
