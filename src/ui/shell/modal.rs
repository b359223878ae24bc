//! Shows a [`Dialog`] over the panels.

use egui::{Align, Align2, Button, Id, Key, Layout, Modal, TextEdit, Ui, vec2};
use sandtable_model::Descriptors;
use sandtable_project::Edit;

use crate::ui::shared::context::{Cx, Dialog, DialogBody, Request};
use crate::ui::shared::dialogs::{descriptor_choices, new_category};
use crate::ui::shared::file_request::FileRequest;
use crate::ui::widgets::{self, Help};

const WIDTH: f32 = 420.0;

impl Dialog {
    pub fn takes_typing(&self) -> bool {
        matches!(self.body, DialogBody::Name { .. } | DialogBody::Choice { .. })
    }

    /// Shows it, and gives it back while it stays open.
    pub fn show(mut self, cx: &mut Cx, ctx: &egui::Context) -> Option<Self> {
        let id = Id::new(("dialog", self.title));
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 110.0));
        let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(14);
        let shown = Modal::new(id).area(area).frame(frame).show(ctx, |ui| {
            ui.set_width(WIDTH);
            // The first pass of a new area only measures it.
            let is_new = !ui.is_sizing_pass() && std::mem::take(&mut self.is_new);
            self.body.show(cx, ui, self.title, is_new)
        });
        let is_dismissed = shown.should_close();
        match shown.inner {
            Some(request) => cx.requests.extend([request].into_iter().chain(self.afterwards)),
            None if is_dismissed => cx.ask(Request::File(FileRequest::Stay)),
            None => return Some(self),
        }
        None
    }
}

impl DialogBody {
    fn show(&mut self, cx: &Cx, ui: &mut Ui, title: &str, is_new: bool) -> Option<Request> {
        if !matches!(self, Self::Choice { .. }) {
            ui.heading(title);
            ui.add_space(4.0);
        }
        match self {
            Self::Question { text, answers } => {
                ui.label(text.as_str());
                let labels: Vec<&str> = answers.iter().map(|(label, _)| *label).collect();
                buttons(ui, &labels, is_new)
                    .map(|index| Request::File(answers.swap_remove(index).1))
            }
            Self::Name { hint, text, refusal, make } => {
                let field = ui.add(
                    TextEdit::singleline(text)
                        .hint_text(*hint)
                        .margin(6)
                        .desired_width(f32::INFINITY),
                );
                widgets::name(&field, "Name");
                let is_entered =
                    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                if is_new || is_entered {
                    field.request_focus();
                    widgets::place_cursor(ui.ctx(), field.id, text, 0..text.len());
                }
                if !refusal.is_empty() {
                    ui.colored_label(cx.theme.error, refusal.as_str());
                }
                buttons(ui, &["OK"], false).or(is_entered.then_some(0))?;
                // Tried on a copy, so that a refusal can be shown here and the name mended.
                let edit = make(text.trim());
                let trial = cx.session.scratch_copy().apply(edit.clone());
                trial
                    .map(|_| Request::Edit(edit))
                    .map_err(|refused| *refusal = refused.to_string())
                    .ok()
            }
            Self::Links(links) => {
                widgets::hint(ui, "Click one to go there.");
                let rows = |ui: &mut Ui| {
                    let mut is_clicked = |text: &str| {
                        ui.add(Button::new(text).wrap().min_size(vec2(WIDTH, 0.0)))
                            .help("Goes there")
                            .clicked()
                    };
                    links
                        .iter()
                        .enumerate()
                        .filter(|it| is_clicked(&it.1.0))
                        .map(|it| it.0)
                        .fold(None, |_, it| Some(it))
                };
                let height = ui.ctx().content_rect().height() / 2.0;
                let scroll =
                    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                let clicked = scroll.show(ui, rows).inner;
                buttons(ui, &[], false);
                clicked.map(|index| links.swap_remove(index).1)
            }
            Self::Form(form) => {
                form.show(cx, ui);
                let (label, request) = form.answer(cx).unzip();
                let is_entered = !is_new
                    && ui.memory(|it| it.focused().is_none())
                    && ui.input(|it| it.key_pressed(Key::Enter));
                buttons(ui, label.as_slice(), false).or(is_entered.then_some(0)).and(request)
            }
            Self::Information(show) => {
                show(ui);
                ui.add_space(8.0);
                close_button(ui, "Close");
                None
            }
            Self::Choice { chooser, items, requests } => chooser
                .show(ui, title, |query| widgets::ranked(items, query))
                .map(|index| requests.swap_remove(index)),
            Self::Variant { behavior, copy_of, when } => {
                if cx.session.project().all::<Descriptors>().all(|(_, it)| it.categories.is_empty())
                {
                    ui.label("Variants differ by descriptors, such as Calm and Nervous, and this project has none yet.");
                    return buttons(ui, &["Add a category"], is_new).map(|_| new_category(cx));
                }
                if let Some(changed) = descriptor_choices(cx, ui, when) {
                    *when = changed;
                }
                let variants =
                    cx.session.project().behavior(behavior).map_or(&[][..], |(_, it)| &it.variants);
                if variants.iter().any(|variant| variant.when == *when) {
                    let advice = match when.is_empty() {
                        true => "Choose the descriptors of the agents that it is for.",
                        false => {
                            "There is a variant for these agents already. Choose other descriptors."
                        }
                    };
                    widgets::hint(ui, advice);
                    return buttons(ui, &[], false).and(None);
                }
                let edit = || Edit::AddVariant {
                    behavior: behavior.clone(),
                    when: when.clone(),
                    copy_of: *copy_of,
                };
                buttons(ui, &["Add the variant"], is_new).map(|_| Request::Edit(edit()))
            }
        }
    }
}

/// A row of answers that ends with Cancel. The first is the usual one.
fn buttons(ui: &mut Ui, labels: &[&str], takes_focus: bool) -> Option<usize> {
    ui.add_space(8.0);
    let row =
        ui.allocate_ui_with_layout(vec2(WIDTH, 24.0), Layout::left_to_right(Align::Center), |ui| {
            let mut chosen = None;
            for (index, label) in labels.iter().enumerate() {
                let button =
                    ui.add(Button::new(*label).selected(index == 0).min_size(vec2(70.0, 24.0)));
                if takes_focus && index == 0 {
                    button.request_focus();
                }
                let key = if button.has_focus() { "Enter" } else { "" };
                let button = button.help(widgets::with_key(label, key));
                chosen = chosen.or(button.clicked().then_some(index));
            }
            close_button(ui, "Cancel");
            chosen
        });
    row.inner
}

fn close_button(ui: &mut Ui, label: &str) {
    let button = ui.add(Button::new(label).min_size(vec2(70.0, 24.0)));
    if button.on_hover_text(format!("{label} (Escape)")).clicked() {
        ui.close();
    }
}
