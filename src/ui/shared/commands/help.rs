//! Commands for finding one's way.

use egui::{Grid, Key, ScrollArea, Ui};

use super::{Command, menus, plain};
use crate::ui::shared::context::{Dialog, Request};
use crate::ui::shared::file_request::{Destination, FileRequest};
use crate::ui::widgets;

pub static WELCOME: Command = Command {
    name: "Welcome",
    help: "The samples, new projects and recent ones.",
    keys: &[],
    request: &|_| Some(Request::Welcome),
};
pub static TOUR: Command = Command {
    name: "Take the tour",
    help: "Ten steps in a copy of the museum sample.",
    keys: &[],
    request: &|_| Some(Request::File(FileRequest::Leave(Destination::Tour))),
};
pub static KEYS: Command = Command {
    name: "Keys",
    help: "Every command that has one.",
    keys: &[plain(Key::F1)],
    request: &|_| Some(Request::Dialog(Dialog::information("Keys", keys))),
};
pub static ABOUT: Command = Command {
    name: "About Sandtable",
    help: "Its version, and the work that it follows.",
    keys: &[],
    request: &|_| Some(Request::Dialog(Dialog::information("About Sandtable", about))),
};

fn keys(ui: &mut Ui) {
    let height = ui.ctx().content_rect().height() * 0.6;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for (title, groups) in menus() {
            let mut commands =
                groups.iter().copied().flatten().filter(|it| !it.keys.is_empty()).peekable();
            if commands.peek().is_none() {
                continue;
            }
            widgets::heading(ui, title);
            Grid::new(title).min_col_width(120.0).min_row_height(18.0).show(ui, |ui| {
                for command in commands {
                    ui.weak(command.key_text(ui.ctx()));
                    ui.label(command.name);
                    ui.end_row();
                }
            });
        }
    });
}

fn about(ui: &mut Ui) {
    ui.label(concat!(
        "Version ",
        env!("CARGO_PKG_VERSION"),
        ", under the MIT licence or the Apache License 2.0."
    ));
    ui.label("The manual is in the docs folder that comes with it. Begin with tutorial.md.");
    widgets::heading(ui, "It follows");
    for work in [
        "Stottler, Lackey and Kirby, Formalized Behavior Models for MOUT OPFOR Individual Combatant Weapon Firing",
        "Reece, Kraus and Dumanoir, Tactical Movement Planning for Individual Combatants",
        "Ting and Zhou, Snap: A Time Critical Decision-Making Framework for MOUT Simulations",
        "Stottler Henke's SimBionic, for the rules of a tick",
    ] {
        ui.label(work);
    }
    widgets::heading(ui, "It embeds");
    ui.label("The fonts Inter and JetBrains Mono (SIL Open Font License 1.1), and the Phosphor icons (MIT)");
}
