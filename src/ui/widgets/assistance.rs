//! What helps with an expression while it is typed: colours, underlined mistakes, the signature and completion.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{
    Galley, Id, Key, Modifiers, Popup, Rect, Response, RichText, Stroke, TextFormat, TextStyle, Ui,
};
use sandtable_compiler::{Callable, Mistake, Scope, Symbols};
use sandtable_model::expression::Role;
use sandtable_project::assist::{self, Class, Completions};

use super::{Row, cursor_byte, hint, move_highlight, place_cursor, sentence};
use crate::ui::theme::{self, Theme};

const SHOWN_ROWS: usize = 6;
const WIDTH: f32 = 380.0;

#[derive(Default)]
pub struct Assistance {
    offer: Option<Completions>,
    highlighted: usize,
    first_shown: usize,
    /// Where the cursor was when the offer was made. It lapses if the cursor moves.
    cursor: usize,
    is_asked_for: bool,
}

/// The mistakes to underline. An empty field has none, and plain words will get their quotation marks.
fn mistakes(scope: &mut Scope, role: Role, text: &str) -> Vec<Mistake> {
    if text.trim().is_empty() || (role == Role::Words && assist::is_plain_words(scope, text)) {
        Vec::new()
    } else {
        scope.check(text, role)
    }
}

pub fn lay_out(
    ui: &Ui,
    symbols: &Symbols,
    scope: &mut Scope,
    role: Role,
    text: &str,
    width: f32,
) -> Arc<Galley> {
    let (theme, font) = (Theme::of(ui), TextStyle::Monospace.resolve(ui.style()));
    let (classes, mistakes) = (assist::classify(symbols, scope, text), mistakes(scope, role, text));
    let spans =
        classes.iter().map(|(span, _)| span).chain(mistakes.iter().map(|mistake| &mistake.span));
    let mut cuts: Vec<usize> =
        spans.flat_map(|span| [span.start, span.end]).chain([0, text.len()]).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let mut job = LayoutJob::default();
    job.wrap.max_width = width;
    for piece in cuts.windows(2) {
        let class = classes
            .iter()
            .find(|(span, _)| span.contains(&piece[0]))
            .map_or(Class::Operator, |(_, class)| *class);
        let mut format = TextFormat::simple(font.clone(), theme.tone(class.tone()));
        if mistakes.iter().any(|mistake| mistake.span.contains(&piece[0])) {
            format.underline = Stroke::new(1.5, theme.error);
        }
        job.append(&text[piece[0]..piece[1]], 0.0, format);
    }
    if text.is_empty() {
        job.append("", 0.0, TextFormat::simple(font, theme.text));
    }
    ui.painter().layout_job(job)
}

impl Assistance {
    pub fn is_offering(&self) -> bool {
        self.offer.is_some()
    }

    /// Takes the keys that work the offer, before the text field sees them.
    pub fn read_keys(&mut self, ui: &Ui, field: Id, text: &mut String) {
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        self.is_asked_for = pressed(Modifiers::CTRL, Key::Space);

        let Some(offer) = &self.offer else { return };
        self.first_shown =
            move_highlight(ui, &mut self.highlighted, offer.items.len(), SHOWN_ROWS).start;
        let is_typed_out =
            text.get(offer.replace.clone()) == Some(offer.items[self.highlighted].insert.as_str());
        if pressed(Modifiers::NONE, Key::Tab)
            || (!is_typed_out && pressed(Modifiers::NONE, Key::Enter))
        {
            self.accept(ui.ctx(), field, text, self.highlighted);
        } else if pressed(Modifiers::NONE, Key::Escape) {
            self.offer = None;
        }
    }

    fn accept(&mut self, ctx: &egui::Context, field: Id, text: &mut String, index: usize) {
        let Some(Completions { replace, items }) = self.offer.take() else { return };
        text.replace_range(replace.clone(), &items[index].insert);
        let cursor = replace.start + items[index].insert.len() - items[index].cursor_back;
        place_cursor(ctx, field, text, cursor..cursor);
        ctx.memory_mut(|memory| memory.request_focus(field));
    }

    /// Shows the popup under a field that has the focus, and gives where it is.
    pub fn show(
        &mut self,
        ui: &Ui,
        field: &Response,
        symbols: &Symbols,
        scope: &mut Scope,
        role: Role,
        text: &mut String,
    ) -> Option<Rect> {
        let cursor = cursor_byte(ui.ctx(), field.id, text);
        if field.changed() {
            type_over_bracket(text, cursor);
        }
        if field.changed() || self.is_asked_for {
            let offer = assist::complete(symbols, scope, text, cursor, role);
            // Among plain words, Enter would turn the last one into a call.
            let is_prose = role == Role::Words && assist::is_plain_words(scope, text);
            let has_begun = self.is_asked_for || (offer.replace.start < cursor && !is_prose);
            self.offer = Some(offer).filter(|offer| has_begun && !offer.items.is_empty());
            (self.highlighted, self.first_shown, self.cursor) = (0, 0, cursor);
        }
        self.offer.take_if(|_| self.cursor != cursor);
        let call = assist::signature_at(symbols, text, cursor);
        let mistake =
            mistakes(scope, role, text).into_iter().next().filter(|_| self.offer.is_none());
        if self.offer.is_none() && call.is_none() && mistake.is_none() {
            return None;
        }
        let shown = Popup::from_response(field)
            .id(field.id.with("assistance"))
            .gap(3.0)
            .width(WIDTH)
            .show(|ui| {
                ui.set_width(WIDTH);
                call.into_iter()
                    .for_each(|(callable, argument)| signature(ui, symbols, callable, argument));
                if let Some(mistake) = mistake {
                    ui.label(
                        RichText::new(sentence(&format!("{}. {}", mistake.cause, mistake.remedy)))
                            .color(Theme::of(ui).error),
                    );
                }
                self.rows(ui)
            })?;
        if let Some(index) = shown.inner {
            self.accept(ui.ctx(), field.id, text, index);
        }
        Some(shown.response.rect)
    }

    /// Shows the completions, and gives the one that was pressed. A whole click would take the focus first.
    fn rows(&self, ui: &mut Ui) -> Option<usize> {
        let items = &self.offer.as_ref()?.items;
        let mut pressed = None;
        for (index, item) in items.iter().enumerate().skip(self.first_shown).take(SHOWN_ROWS) {
            let row = Row {
                detail: &item.detail,
                is_selected: index == self.highlighted,
                ..Row::new(&item.label)
            }
            .show(ui, index);
            if row.contains_pointer() && ui.input(|input| input.pointer.primary_pressed()) {
                pressed = Some(index);
            }
        }
        if !items[self.highlighted].help.is_empty() {
            ui.separator();
            hint(ui, &items[self.highlighted].help);
        }
        pressed
    }
}

/// Steps over a bracket that completion has already closed, when it is typed again.
fn type_over_bracket(text: &mut String, cursor: usize) {
    let has_one_too_many = text.matches(')').count() > text.matches('(').count();
    if has_one_too_many && text[..cursor].ends_with(')') && text[cursor..].starts_with(')') {
        text.remove(cursor);
    }
}

fn signature(ui: &mut Ui, symbols: &Symbols, callable: &Callable, argument: usize) {
    let theme = Theme::of(ui);
    let plain = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), theme.weak_text);
    let current = TextFormat::simple(
        egui::FontId::new(plain.font_id.size, theme::bold_monospace()),
        theme.text,
    );
    let mut job = LayoutJob::default();
    job.append(&format!("{}(", callable.name), 0.0, plain.clone());
    for (index, parameter) in callable.parameters.iter().enumerate() {
        job.append(if index == 0 { "" } else { ", " }, 0.0, plain.clone());
        job.append(
            &symbols.parameter_text(parameter),
            0.0,
            if index == argument { current.clone() } else { plain.clone() },
        );
    }
    job.append(")", 0.0, plain);
    ui.label(job);
    let helps = callable
        .parameters
        .get(argument)
        .map(|parameter| &parameter.help)
        .into_iter()
        .chain([&callable.help]);
    helps.filter(|help| !help.is_empty()).take(1).for_each(|help| hint(ui, help));
}
