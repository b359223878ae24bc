//! Settles the conflicts that a merge has left in files.

use std::collections::BTreeMap;

use egui::{Button, RichText, Ui};
use sandtable_model::merging::{Conflict, Side, Versions};
use sandtable_model::{File, counted};
use sandtable_project::Edit;

use super::rows::{reveal, wrapped_row};
use crate::review::wording::{Wording, title};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::widgets::{self, Help, Notice};

/// What the author has chosen in each file. A file changes only when all its conflicts are answered.
#[derive(Default)]
struct Answers(BTreeMap<String, Vec<(Conflict, Side)>>);

pub(super) fn show(cx: &mut Cx, ui: &mut Ui) {
    let unmerged =
        cx.session.project().files().filter_map(|(path, file)| Some((path, file.unmerged()?)));
    for (path, versions) in unmerged {
        ui.push_id(path, |ui| file(cx, ui, path, versions));
        ui.separator();
    }
}

fn file(cx: &mut Cx, ui: &mut Ui, path: &str, versions: &Versions) {
    let answers = cx.states.get_mut::<Answers>().0.get(path).cloned().unwrap_or_default();
    // An answer holds only for the very values that it was given to.
    let answer =
        |conflict: &Conflict| answers.iter().rfind(|(it, _)| it == conflict).map(|(_, side)| *side);
    let choose = |conflict: &Conflict| answer(conflict).unwrap_or_else(|| conflict.fuller_side());
    let (conflicts, name) =
        (versions.conflicts(&choose), title(path, Some(versions.document(Side::Ours))));
    let open = conflicts.iter().filter(|it| answer(it).is_none()).count();
    ui.horizontal_wrapped(|ui| {
        ui.label(
            RichText::new(match conflicts.len() {
                0 => format!("{name} has git’s conflict markers, but its changes fit together"),
                count => format!("{name} has {} from a merge", counted(count, "conflict")),
            })
            .color(cx.theme.error),
        );
        let help = if open == 0 {
            "Merges the file as you have chosen. Save, and then commit it in git."
        } else {
            "Choose a side in each conflict first"
        };
        let button = ui.add_enabled(open == 0, Button::new("Finish the merge")).help(help);
        widgets::name(&button, &format!("Finish the merge of {name}"));
        if button.clicked() {
            cx.ask(match versions.text(&choose) {
                Some(text) => Request::Edit(Edit::ReplaceFiles {
                    name: format!("finish the merge of {name}"),
                    files: vec![(path.to_owned(), Some(File::settled(path, &text)))],
                }),
                None => Request::Tell(Notice::error(
                    "These choices do not fit together. Take more of them from one side.".into(),
                )),
            });
        }
    });
    let wording = Wording { path, versions, symbols: Some([cx.symbols(); 2]) };
    for conflict in &conflicts {
        let question = wording.question(conflict);
        if wrapped_row(
            ui,
            (egui_phosphor::regular::GIT_MERGE, cx.theme.warning),
            &question,
            "Go there",
        )
        .clicked()
        {
            reveal(cx, path, conflict.item_of("variants"), conflict.part());
        }
        let value = |side| {
            wording
                .value(conflict, side)
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| "nothing".to_owned())
        };
        let is_one_sided =
            conflict.value(Side::Ours).is_some() != conflict.value(Side::Theirs).is_some();
        let choice = |side| match conflict.value(side) {
            Some(_) if is_one_sided => format!("keep it, as {}", value(side)),
            None if is_one_sided => "leave it out".to_owned(),
            _ => value(side),
        };
        widgets::indented(ui, 26, |ui| {
            ui.horizontal_wrapped(|ui| {
                for (side, word) in [(Side::Ours, "Ours"), (Side::Theirs, "Theirs")] {
                    widgets::toggle(
                        ui,
                        &format!("{word}: {}", choice(side)),
                        "Keeps this side",
                        answer(conflict) == Some(side),
                        || {
                            cx.states
                                .get_mut::<Answers>()
                                .0
                                .entry(path.to_owned())
                                .or_default()
                                .push((conflict.clone(), side))
                        },
                    );
                }
                if versions.has_base() {
                    ui.weak(format!("Base: {}", value(Side::Base)));
                }
            });
        });
    }
}
