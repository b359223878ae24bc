//! The table of the sandbox's numbers.

use egui::{RichText, Ui};
use sandtable_model::scenario;
use sandtable_project::Edit;
use sandtable_site::{Number, Numbers};

use super::{changed, problems_where, title};
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::widgets::{self, number};

#[derive(Default)]
struct NumbersForm {
    filter: String,
}

pub(super) fn show(cx: &mut Cx, ui: &mut Ui) -> Option<()> {
    let project = cx.session.project();
    // Of several files, the last counts.
    let last = project.all::<scenario::Numbers>().last();
    let path = last.map_or_else(|| project.free_path(&["assets"], "numbers"), |it| it.0.to_owned());
    let stored = last.map(|it| it.1.clone()).unwrap_or_default();
    title(cx, ui, "The sandbox's numbers", None);
    widgets::hint(
        ui,
        "They hold for every scenario of this project. Empty a field to get the usual number back.",
    );
    let filter =
        widgets::filter(ui, &mut cx.states.get_mut::<NumbersForm>().filter, "Filter the numbers");
    problems_where(cx, ui, |problem| problem.place.file == path);
    let is_wanted = |it: &&Number| {
        [it.group, it.name, it.help].iter().any(|text| text.to_lowercase().contains(&filter))
    };
    if !Numbers::TABLE.iter().any(|it| is_wanted(&it)) {
        widgets::hint(ui, widgets::NO_MATCH);
    }
    for group in Numbers::TABLE.chunk_by(|a, b| a.group == b.group) {
        for (nth, Number { group, name, default, help, range }) in
            group.iter().filter(is_wanted).enumerate()
        {
            if nth == 0 {
                widgets::heading(ui, group);
            }
            let value = stored.set.get(*name);
            let write = |text: &str| {
                let typed = number::optional(text, |text| number::decimal_within(text, range))?;
                let numbers = changed(&stored, |it| match typed.filter(|typed| typed != default) {
                    None => drop(it.set.remove(*name)),
                    Some(value) => drop(it.set.insert((*name).to_owned(), value)),
                });
                Ok(Edit::SetNumbers { path: path.clone(), numbers })
            };
            ui.horizontal_top(|ui| {
                let limits =
                    format!("From {} to {}, and usually {default}", range.start(), range.end());
                Field::new(ui, name, &value.unwrap_or(default).to_string())
                    .width(56.0)
                    .help(&limits)
                    .show_checked(cx, ui, write);
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    ui.label(RichText::new(*name).monospace().color(if value.is_some() {
                        cx.theme.accent
                    } else {
                        cx.theme.text
                    }));
                    ui.add(
                        egui::Label::new(RichText::new(help.replace('`', "")).small().weak())
                            .wrap(),
                    );
                });
            });
        }
    }
    Some(())
}
