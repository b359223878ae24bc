//! The exports panel: what a game must supply, and the ways to take the library there.

use egui::{Button, Frame, Margin, RichText, Ui};
use sandtable_exchange::Format;
use sandtable_model::counted;

use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::file_request::{FileRequest, OutputFile, Purpose};
use crate::ui::shared::pane::Pane;
use crate::ui::shared::view::Subject;
use crate::ui::shared::{commands, defaults};
use crate::ui::theme::{self, RADIUS};
use crate::ui::widgets::{self, Help};

const LEAST_CARD_WIDTH: f32 = 300.0;

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    widgets::heading(ui, "What your game supplies");
    let code = cx.session.compiled().program.code();
    let functions: Vec<_> = code
        .functions
        .iter()
        .zip(code.functions_in_use())
        .filter_map(|(it, is_used)| is_used.then_some(it))
        .collect();
    let senses = functions.iter().filter(|function| function.returns.is_some()).count();
    let [actions, senses] = [counted(functions.len() - senses, "action"), counted(senses, "sense")];
    ui.label(format!("The behaviors use {actions} and {senses}, which a game must supply. Here the sandbox and your stand-ins play them."));
    ui.horizontal_wrapped(|ui| {
        if widgets::button(
            ui,
            "Edit the stand-ins",
            "What plays your game's actions and senses here",
        )
        .clicked()
        {
            cx.ask(Request::Inspect(Subject::StandIns(defaults::stand_ins_home(cx))));
        }
        commands::TAKE_CATALOG.button(cx, ui, Button::new(commands::TAKE_CATALOG.name));
        commands::OPEN_TRACE.button(cx, ui, Button::new(commands::OPEN_TRACE.name));
        if let errors @ 1.. = cx.session.compiled().error_count() {
            let text = RichText::new(format!("Mend {} first", counted(errors, "error")))
                .color(cx.theme.error);
            cx.requests.extend(
                ui.button(text)
                    .help("Show the Problems panel")
                    .clicked()
                    .then_some(Request::Show(Pane::PROBLEMS)),
            );
        }
    });
    attaching(cx, ui);
    for (title, is_run) in [("For a game", true), ("For people", false)] {
        ui.add_space(6.0);
        widgets::heading(ui, title);
        let formats: Vec<Format> =
            Format::ALL.into_iter().filter(|format| format.is_run() == is_run).collect();
        let count = (ui.available_width() / LEAST_CARD_WIDTH).clamp(1.0, 3.0) as usize;
        for row in formats.chunks(count) {
            ui.columns(count, |columns| {
                row.iter().zip(columns).for_each(|(format, ui)| card(cx, ui, *format))
            });
        }
    }
}

fn attaching(cx: &mut Cx, ui: &mut Ui) {
    ui.add_space(6.0);
    widgets::heading(ui, "A running game");
    ui.label(match (&cx.run.attachment, cx.run.game().map(|game| &game.obstacle)) {
        (None, _) => "Watch the agents of a game on this machine, ask why, and change their charts while it runs.".to_owned(),
        (_, None) => "Listening. Start a development build of your game that attaches its runtime.".to_owned(),
        (_, Some(Some(obstacle))) => format!("A game is connected, but {obstacle}."),
        (_, Some(None)) => "A game is attached.".to_owned(),
    });
    ui.horizontal_wrapped(|ui| {
        let label =
            if cx.run.attachment.is_some() { "Stop listening" } else { "Listen for a game" };
        commands::LISTEN.button(cx, ui, Button::new(label));
        if let Some(attachment) = &cx.run.attachment
            && widgets::button(
                ui,
                "Copy the address",
                "A game in a browser needs it. Any other finds the editor by itself.",
            )
            .clicked()
        {
            cx.ask(Request::Copy(attachment.listener.address().to_owned()));
        }
    });
}

fn card(cx: &mut Cx, ui: &mut Ui, format: Format) {
    let frame =
        Frame::NONE.fill(cx.theme.canvas).stroke((1.0, cx.theme.border)).corner_radius(RADIUS + 2);
    frame.inner_margin(Margin::symmetric(12, 10)).show(ui, |ui| {
        ui.vertical(|ui| {
            ui.set_min_size(egui::vec2(ui.available_width(), 62.0));
            let title =
                RichText::new(widgets::sentence(format.purpose())).font(theme::strong_font());
            let export = |ui: &mut Ui| widgets::button(ui, "Export…", "Choose where to write it");
            let (_, button) =
                egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(title), export);
            widgets::name(&button, &format!("Export {}", format.purpose()));
            if button.clicked() {
                cx.ask(Request::File(FileRequest::Pick(Purpose::Write(OutputFile::Library(
                    format,
                )))));
            }
            widgets::hint(ui, format.help());
        })
    });
}
