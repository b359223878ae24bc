//! Which key presses are commands, given what has the keyboard.

use egui::{Event, Key, KeyboardShortcut, Modifiers};
use sandtable_project::Clip;

use super::{COPY, CUT, all};
use crate::ui::shared::context::{CanvasRequest, Cx, Request};
use crate::ui::shared::maps;
use crate::ui::shared::pane::Pane;

pub fn read_keys(cx: &mut Cx, ctx: &egui::Context) {
    let is_typing = ctx.text_edit_focused();
    let is_playing_an_agent = cx.run.has_a_player();
    let is_in_chart = !is_typing
        && !is_playing_an_agent
        && !ctx.any_popup_open()
        && (cx.keyboard.is_on_chart
            || (cx.layout.gives_keys_to_chart() && ctx.memory(|it| it.focused().is_none())));
    let shows_chart = cx.layout.shown.contains(&Pane::CHART);
    let has_a_drawing = shows_chart || cx.layout.is_on_the_map();
    let is_free = |keys: &KeyboardShortcut| match keys.logical_key {
        Key::F1
        | Key::F4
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
            Event::Cut if !is_typing && has_a_drawing => Some(&CUT),
            Event::Paste(text) if !is_typing && cx.layout.is_on_the_map() => {
                cx.requests.extend(maps::paste(cx, &text));
                None
            }
            Event::Paste(text) if !is_typing && shows_chart => {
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
