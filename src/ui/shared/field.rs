//! A text field whose typing becomes one request, most often an edit.
//!
//! While it has the focus, its text is the window's one [`Draft`]. The draft is committed when the
//! focus leaves, when the field is no longer shown, and before any other request; Escape drops it.

use egui::{EventFilter, Id, Key, KeyboardShortcut, Modifiers, Response, TextBuffer, TextEdit, Ui};
use sandtable_compiler::Scope;
use sandtable_model::expression::Role;

use super::context::{Cx, Draft, FieldId, Request};
use crate::ui::theme::FIELD_MARGIN;
use crate::ui::widgets::assistance::{self, Assistance};
use crate::ui::widgets::{Help, help, name, place_cursor, rejection, role_of};

const LEAST_WIDTH: f32 = 48.0;
/// A narrower field scrolls, or it would break every word.
const LEAST_WRAPPING_WIDTH: f32 = 130.0;

pub struct Field<'f, 'a> {
    id: Id,
    known_as: Option<FieldId>,
    label: String,
    value: &'f str,
    hint: &'f str,
    help: &'f str,
    width: f32,
    is_prose: bool,
    is_quiet: bool,
    expression: Option<(&'f mut Scope<'a>, Role)>,
}

impl<'f, 'a> Field<'f, 'a> {
    /// A field whose label names it for screen readers, and with the enclosing `Ui` tells it from others.
    pub fn new(ui: &Ui, label: &str, value: &'f str) -> Self {
        Self::with_id(ui.id().with(role_of(label)), label, value)
    }

    pub fn with_id(id: Id, label: &str, value: &'f str) -> Self {
        Self {
            id,
            known_as: None,
            label: label.to_owned(),
            value,
            hint: "",
            help: "",
            width: f32::INFINITY,
            is_prose: false,
            is_quiet: false,
            expression: None,
        }
    }

    /// The field for the name of a row of a list.
    pub fn row_name(ui: &Ui, name: &'f str) -> Self {
        Self::new(ui, &format!("Name of {name}"), name).known_as(FieldId::RowName(name.to_owned()))
    }

    pub fn known_as(self, id: FieldId) -> Self {
        Self { known_as: Some(id), ..self }
    }

    pub fn hint(self, hint: &'f str) -> Self {
        Self { hint, ..self }
    }

    /// Gives the field help of its own, in place of its line's.
    pub fn help(self, help: &'f str) -> Self {
        Self { help, ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width: width.max(LEAST_WIDTH), ..self }
    }

    /// Text that wraps, in which Shift and Enter start a new line.
    pub fn prose(self) -> Self {
        Self { is_prose: true, ..self }
    }

    /// Prose that looks like a remark until it is clicked.
    pub fn remark(self) -> Self {
        Self { is_quiet: true, ..self.prose() }
    }

    pub fn expression(self, scope: &'f mut Scope<'a>, role: Role) -> Self {
        Self { expression: Some((scope, role)), ..self }
    }

    pub fn show<R: Into<Request>>(
        self,
        cx: &mut Cx,
        ui: &mut Ui,
        make: impl FnOnce(&str) -> R,
    ) -> Response {
        self.show_checked(cx, ui, |text| Ok(make(text)))
    }

    /// Shows the field. A text that `make` refuses stays in it, with the reason below.
    pub fn show_checked<R: Into<Request>>(
        mut self,
        cx: &mut Cx,
        ui: &mut Ui,
        make: impl FnOnce(&str) -> Result<R, String>,
    ) -> Response {
        let (id, theme) = (self.id, cx.theme);
        let symbols = self.expression.as_ref().map_or(cx.symbols(), |it| it.0.symbols());
        // A dialog keeps the focus from the panels for a frame after it has closed.
        let is_free = ui.memory(|memory| memory.top_modal_layer().is_none());
        if cx
            .keyboard
            .field_to_focus
            .take_if(|wanted| is_free && self.known_as.as_ref() == Some(wanted))
            .is_some()
        {
            ui.memory_mut(|memory| memory.request_focus(id));
            place_cursor(ui.ctx(), id, self.value, 0..self.value.len());
        }
        let own = cx.keyboard.draft.take_if(|draft| draft.field == id);
        let was_drafting = own.is_some();
        let rejected = rejection::take(ui, id, &self.label, self.value);
        let was_rejected = rejected.is_some();
        let (mut text, mut assistance) = own.map_or_else(
            || (rejected.unwrap_or_else(|| self.value.to_owned()), Assistance::default()),
            |it| (it.text, it.assistance),
        );
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let pressed = |key| {
            has_focus
                && ui.input_mut(|input| {
                    input.modifiers.is_none() && input.consume_key(Modifiers::NONE, key)
                })
        };
        if has_focus && self.expression.is_some() {
            assistance.read_keys(ui, id, &mut text);
        }
        let (is_entered, is_abandoned) = (pressed(Key::Enter), pressed(Key::Escape));

        let wraps =
            (self.is_prose || self.expression.is_some()) && self.width >= LEAST_WRAPPING_WIDTH;
        let mut edit = if wraps {
            TextEdit::multiline(&mut text).desired_rows(1)
        } else {
            TextEdit::singleline(&mut text)
        };
        let keeps = EventFilter {
            tab: assistance.is_offering(),
            horizontal_arrows: true,
            vertical_arrows: true,
            escape: true,
        };
        edit = edit
            .id(id)
            .hint_text(self.hint)
            .desired_width(self.width)
            .margin(FIELD_MARGIN)
            .event_filter(keeps);
        edit =
            edit.return_key(wraps.then_some(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter)));
        if self.is_quiet && !has_focus {
            edit = edit
                .frame(egui::Frame::NONE.inner_margin(FIELD_MARGIN))
                .text_color(theme.weak_text);
        }
        let response = match &mut self.expression {
            Some((scope, role)) => {
                let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
                    assistance::lay_out(ui, symbols, scope, *role, text.as_str(), width)
                };
                ui.add(edit.font(egui::TextStyle::Monospace).layouter(&mut layouter))
            }
            None => ui.add(edit),
        };
        let response = response.help(help::or_shared(ui, self.help));
        name(&response, &self.label);
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        if is_entered || is_abandoned {
            response.surrender_focus();
        }
        let is_alive = ui.memory(|memory| memory.has_focus(id));
        let is_drafting = is_alive || was_drafting || response.changed();
        if is_abandoned || !(is_drafting || was_rejected) {
            return response;
        }

        let mut areas = vec![response.rect];
        if let (true, Some((scope, role))) = (is_alive, &mut self.expression) {
            areas.extend(assistance.show(ui, &response, symbols, scope, *role, &mut text));
        }
        let made = (text != self.value)
            .then(|| make(if self.is_prose { text.trim_end() } else { text.trim() }));
        if let Some(Err(reason)) = &made {
            rejection::keep(ui, id, &self.label, self.value, &text);
            if !is_alive {
                rejection::show(ui, &response, reason);
            }
        }
        if !is_drafting {
            return response;
        }
        let request = made.and_then(Result::ok).map(Into::into);
        let draft = Draft {
            field: id,
            text,
            request,
            is_expression: self.expression.is_some(),
            areas,
            is_alive,
            assistance,
        };
        // The focus has come here from a field that is shown later in the frame.
        cx.requests.extend(cx.keyboard.draft.replace(draft).and_then(|earlier| earlier.request));
        response
    }
}
