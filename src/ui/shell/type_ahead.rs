//! Keeps what is typed faster than frames are drawn.
//!
//! egui hands a frame all its events at once, and a field takes a few frames to open and get the
//! focus. Text typed right after a shortcut would be lost, or be taken for more shortcuts.

use std::collections::VecDeque;

use egui::{Event, Key};

/// A field that has not opened by then is not going to.
const MOST_FRAMES_HELD: u8 = 5;

#[derive(Default)]
pub struct TypeAhead {
    waiting: VecDeque<Event>,
    frames_held: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keys {
    GoToCommands,
    GoToAField,
    AwaitAField,
}

impl TypeAhead {
    /// Leaves in `events` what this frame should see, and says whether more are waiting.
    pub fn pace(&mut self, events: &mut Vec<Event>, keys: Keys) -> bool {
        self.waiting.extend(events.drain(..));
        self.frames_held =
            if keys == Keys::AwaitAField { self.frames_held.saturating_add(1) } else { 0 };
        if !(1..=MOST_FRAMES_HELD).contains(&self.frames_held) {
            events.extend(self.waiting.drain(..self.next_batch(keys == Keys::GoToAField)));
        }
        !self.waiting.is_empty()
    }

    /// An event that can change what the next ones mean ends its frame, and comes after earlier typing has landed.
    fn next_batch(&self, is_typing: bool) -> usize {
        let is_decisive = |event: &Event| match event {
            Event::Key { key, pressed: true, repeat: false, modifiers, .. } => {
                !is_typing
                    || modifiers.command
                    || matches!(key, Key::Enter | Key::Tab | Key::Escape)
            }
            Event::PointerButton { pressed, .. } => !pressed,
            _ => false,
        };
        let is_text = |event: &Event| matches!(event, Event::Text(_));
        match self.waiting.iter().position(is_decisive) {
            Some(first) if self.waiting.range(..first).any(is_text) => first,
            // A letter's key and its text belong together.
            Some(first) => {
                first + 1 + usize::from(self.waiting.get(first + 1).is_some_and(is_text))
            }
            None => self.waiting.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(key: Key) -> Event {
        Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: egui::Modifiers::NONE,
        }
    }

    fn letter(key: Key) -> [Event; 2] {
        [press(key), Event::Text(key.name().to_lowercase())]
    }

    #[test]
    fn text_typed_right_after_a_shortcut_waits_for_its_field_and_enter_waits_for_the_text() {
        let mut type_ahead = TypeAhead::default();
        let mut frame = |mut events: Vec<Event>, keys| {
            type_ahead.pace(&mut events, keys);
            events
        };
        let burst =
            [&letter(Key::N)[..], &letter(Key::G), &letter(Key::O), &[press(Key::Enter)]].concat();
        assert_eq!(frame(burst, Keys::GoToCommands), letter(Key::N));
        assert_eq!(frame(vec![], Keys::AwaitAField), []);
        assert_eq!(frame(vec![], Keys::GoToAField), [letter(Key::G), letter(Key::O)].concat());
        assert_eq!(frame(vec![], Keys::GoToAField), [press(Key::Enter)]);
    }

    #[test]
    fn a_field_that_never_opens_does_not_hold_the_keys_for_good() {
        let mut type_ahead = TypeAhead::default();
        let mut events = vec![press(Key::Escape)];
        let frames =
            (0..100).take_while(|_| type_ahead.pace(&mut events, Keys::AwaitAField)).count();
        assert_eq!((frames, events), (MOST_FRAMES_HELD.into(), vec![press(Key::Escape)]));
    }
}
