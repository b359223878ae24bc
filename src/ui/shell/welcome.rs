//! The ways to begin. It floats over the lower panels, so the sample can be run from behind it.

use std::path::PathBuf;

use egui::{Align2, Area, Button, Frame, Id, Key, Order, Stroke, Ui, vec2};
use egui_phosphor::regular as icons;

use sandtable_model::paths::Shown;

use crate::ui::shared::commands::{self, Command};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::file_request::{Destination, FileRequest};
use crate::ui::widgets::{self, Row};

const WIDTH: f32 = 760.0;
const MOST_RECENT: usize = 4;

/// Shows the welcome card, and gives whether it stays.
pub fn show(cx: &mut Cx, ctx: &egui::Context, recent: &[PathBuf]) -> bool {
    let area = Area::new(Id::new("welcome"))
        .order(Order::Middle)
        .anchor(Align2::CENTER_BOTTOM, vec2(0.0, -20.0));
    let frame = Frame::popup(&ctx.global_style()).stroke(Stroke::new(1.0, cx.theme.accent));
    let shown = area.show(ctx, |ui| {
        let card = frame.inner_margin(16).show(ui, |ui| {
            ui.set_width(WIDTH.min(ctx.content_rect().width() - 60.0));
            let is_closed = greeting(cx, ui);
            ui.columns_const(|[samples, new, open]| {
                widgets::heading(samples, "Samples");
                offer(cx, samples, icons::BANK, &commands::OPEN_MUSEUM);
                offer(cx, samples, icons::BUILDINGS, &commands::OPEN_SAMPLE);
                offer(cx, samples, icons::STOREFRONT, &commands::OPEN_SHOP);
                widgets::heading(new, "Your own");
                offer(cx, new, icons::FILE_PLUS, &commands::NEW_PROJECT);
                offer(cx, new, icons::GAME_CONTROLLER, &commands::NEW_OWN_PROJECT);
                offer(cx, new, icons::FOLDER_OPEN, &commands::OPEN);
                offer(cx, new, icons::DOWNLOAD_SIMPLE, &commands::IMPORT);
                widgets::heading(open, "Recent");
                recent_projects(cx, open, recent);
            });
            is_closed
        });
        card.inner
    });
    let is_dismissed = ctx.input(|input| {
        input.key_pressed(Key::Escape)
            || (input.pointer.any_pressed()
                && input.pointer.interact_pos().is_some_and(|it| !shown.response.rect.contains(it)))
    });
    // Whatever the author asks for is a beginning.
    !shown.inner && !is_dismissed && cx.requests.is_empty()
}

/// Shows the card's heading, and gives whether it was closed.
fn greeting(cx: &mut Cx, ui: &mut Ui) -> bool {
    let close = |ui: &mut Ui| {
        widgets::bare_icon_button(ui, icons::X, "Close the welcome")
            .on_hover_text("Close (Escape). The Help menu brings it back.")
    };
    let (_, close) = egui::Sides::new().show(ui, |ui| ui.heading("Welcome to Sandtable"), close);
    let text = "Draw a character's behavior as a chart, and rehearse it in the sandbox. \
        Press Run to watch the one behind this card, or take the tour, which lasts a few minutes.";
    let start = Button::new(commands::TOUR.name).selected(true).min_size(vec2(0.0, 28.0));
    egui::Sides::new().shrink_left().wrap().show(
        ui,
        |ui| widgets::hint(ui, text),
        |ui| commands::TOUR.button(cx, ui, start),
    );
    close.clicked()
}

fn offer(cx: &mut Cx, ui: &mut Ui, icon: &str, command: &Command) {
    let row = Row { icon: Some((icon, cx.theme.accent)), ..Row::new(command.name) };
    if row.show(ui, command.name).on_hover_text(command.tooltip(ui.ctx())).clicked() {
        cx.requests.extend((command.request)(cx));
    }
}

fn recent_projects(cx: &mut Cx, ui: &mut Ui, recent: &[PathBuf]) {
    if recent.is_empty() {
        // A column would justify it.
        ui.vertical(|ui| widgets::hint(ui, "Projects that you open or save will be listed here."));
    }
    for folder in recent.iter().take(MOST_RECENT) {
        let name = crate::templates::name_for(folder);
        let row = Row { icon: Some((icons::FOLDER, cx.theme.weak_text)), ..Row::new(&name) };
        if row.show(ui, folder).on_hover_text(folder.shown()).clicked() {
            cx.ask(Request::File(FileRequest::Leave(Destination::Project(folder.clone()))));
        }
    }
}
