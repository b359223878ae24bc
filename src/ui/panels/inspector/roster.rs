//! A roster: a table with a row to each individual, and the ways to make one.

use egui::{Align, Layout, ScrollArea, Ui, vec2};
use egui_phosphor::regular::X;
use sandtable_model::{Place, Roster, Scenario, counted};
use sandtable_project::Edit;
use sandtable_runtime::code::Population;

use super::{Set, changed, name_and_delete, problems_where, title};
use crate::ui::shared::context::{Cx, Dialog, FieldId, Request};
use crate::ui::shared::field::Field;
use crate::ui::shared::rows;
use crate::ui::theme::CONTROL_HEIGHT;
use crate::ui::widgets::{self, Help};

const ROW_HEIGHT: f32 = CONTROL_HEIGHT;
const MOST_ROWS_IN_VIEW: f32 = 14.0;
const MOST_DRAWN: u32 = 1_000;

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str) -> Option<()> {
    let (name, _, roster) = cx.session.project().by_stem::<Roster>().find(|it| it.1 == path)?;
    let set: Set<Roster> =
        &|change| Edit::SetRoster { path: path.to_owned(), roster: changed(roster, change) };
    title(cx, ui, "Roster", None);
    let rename = |to| Edit::RenameRoster { path: path.to_owned(), to };
    let deletion = Edit::DeleteRoster { path: path.to_owned() };
    name_and_delete(cx, ui, ("roster", name), rename, deletion);
    widgets::hint(ui, &format!("A spreadsheet can edit {path} too. An empty cell sets nothing."));
    let texts = [
        &counted(roster.rows.len(), "individual"),
        "Add an individual",
        "People who are the same with any seed.",
    ];
    if widgets::heading_with_add(ui, texts, roster.rows.is_empty()).clicked() {
        let (mut row, column) = (vec![String::new(); roster.columns.len()], roster.name_column());
        row[column] = sandtable_project::free_name("recruit", |name| {
            roster.rows.iter().any(|it| it[column] == name)
        });
        cx.keyboard.field_to_focus = Some(FieldId::RosterCell { row: roster.rows.len(), column });
        cx.edit(set(&|it| it.rows.push(row.clone())));
    }
    table(cx, ui, path, roster, set);
    let symbols = cx.symbols();
    let is_lacking = |name: &&str| {
        symbols.trait_of_column(name) == Some(name)
            && roster.columns.iter().all(|it| symbols.trait_of_column(it) != Some(name))
    };
    let add = widgets::button(ui, "Add a column…", "Choose something more to set for each of them");
    if let Some(name) =
        widgets::menu(&add, "Adds a column for it", symbols.traits().filter(is_lacking))
    {
        cx.edit(set(&|it| {
            it.columns.push(name.to_owned());
            it.rows.iter_mut().for_each(|row| row.push(String::new()));
        }));
    }
    problems_where(cx, ui, |problem| problem.place.file == path);
    Some(())
}

fn table(cx: &mut Cx, ui: &mut Ui, path: &str, roster: &Roster, set: Set<Roster>) {
    let width = |column: usize| {
        (roster.columns[column].chars().count() as f32 * 6.6)
            .clamp(if column == roster.name_column() { 104.0 } else { 64.0 }, 140.0)
    };
    ScrollArea::horizontal().id_salt("columns").show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        ui.horizontal(|ui| {
            ui.add_space(26.0);
            for (column, name) in roster.columns.iter().enumerate() {
                let header = ui.allocate_ui_with_layout(
                    vec2(width(column), ROW_HEIGHT),
                    Layout::left_to_right(Align::Center),
                    |ui| {
                        ui.set_min_width(width(column));
                        ui.add(
                            egui::Button::new(egui::RichText::new(name).small().weak())
                                .frame(false)
                                .truncate(),
                        )
                    },
                );
                if column != roster.name_column()
                    && widgets::menu(
                        &header.inner.help("Click for a way to delete this column"),
                        "Its values go with it",
                        ["Delete this column"].into_iter(),
                    )
                    .is_some()
                {
                    cx.edit(set(&|it| {
                        it.rows
                            .iter_mut()
                            .chain([&mut it.columns])
                            .for_each(|row| drop(row.remove(column)))
                    }));
                }
            }
        });
        let is_adding = cx.keyboard.field_to_focus.is_some();
        let height = (ROW_HEIGHT + 3.0) * MOST_ROWS_IN_VIEW;
        let mut rows =
            ScrollArea::vertical().id_salt("rows").max_height(height).min_scrolled_height(height);
        if is_adding {
            rows = rows.vertical_scroll_offset(
                ((ROW_HEIGHT + 3.0) * roster.rows.len() as f32 - height).max(0.0),
            );
        }
        rows.show_rows(ui, ROW_HEIGHT, roster.rows.len(), |ui, in_view| {
            for row in in_view {
                ui.horizontal(|ui| {
                    if widgets::icon_button(ui, X, &format!("Delete row {}", row + 1)).clicked() {
                        cx.edit(set(&|it| drop(it.rows.remove(row))));
                    }
                    for (column, cell) in roster.rows[row].iter().enumerate() {
                        let (id, label) = (
                            egui::Id::new(("cell", row, column)),
                            format!("{} of row {}", roster.columns[column], row + 1),
                        );
                        let help =
                            format!("Its {}. An empty cell sets nothing.", roster.columns[column]);
                        let field = Field::with_id(id, &label, cell)
                            .known_as(FieldId::RosterCell { row, column })
                            .help(&help)
                            .width(width(column))
                            .show(cx, ui, |text| set(&|it| it.rows[row][column] = text.to_owned()));
                        let place = Place::file(path).item("rows", row).item("columns", column);
                        if let Some(problem) = cx.problems().iter().find(|it| it.place == place) {
                            let stroke = (1.5, cx.theme.severity(problem.is_error()).1);
                            ui.painter().rect_stroke(
                                field.rect,
                                4,
                                stroke,
                                egui::StrokeKind::Inside,
                            );
                            field.on_hover_ui(|ui| rows::explain(cx, ui, problem));
                        }
                    }
                });
            }
        });
    });
}

/// The line of a population's form that writes some of its members down.
pub(super) fn draw(cx: &mut Cx, ui: &mut Ui, population: &Population) {
    widgets::heading(ui, "Roster");
    ui.horizontal(|ui| {
        let id = ui.id().with("roster");
        let count: u32 = ui.data(|data| data.get_temp(id)).unwrap_or(12);
        let texts = ["How many to draw", "How many members to write down"];
        let read = |text: &str| widgets::number::whole(text, &(1..=MOST_DRAWN));
        let count =
            widgets::number::entry(ui, texts, 40.0, &count.to_string(), read).unwrap_or(count);
        ui.data_mut(|data| data.insert_temp(id, count));
        ui.weak(format!("members, with seed {}", cx.run.choice.seed));
        if ui.button("Save as a roster…").help("Writes them down as a table to edit").clicked() {
            let roster = cx
                .symbols()
                .table(&cx.symbols().draw(population, cx.run.choice.seed, count), |_| true);
            cx.ask(name_dialog(move |name| Edit::NewRoster {
                name: name.to_owned(),
                roster: roster.clone(),
            }));
        }
    });
}

/// The button that fixes who a scenario's agents are, whatever the seed.
pub(super) fn save_agents_button(cx: &mut Cx, ui: &mut Ui, path: &str, scenario: &Scenario) {
    let help = format!(
        "Writes these agents down as they are with seed {}, and has the scenario use that roster",
        cx.run.choice.seed
    );
    if !ui.button("Save these agents as a roster…").help(help).clicked() {
        return;
    }
    let roster = cx.symbols().table(
        &sandtable_rehearsal::scenario::cast_of(cx.symbols(), scenario, cx.run.choice.seed),
        |_| true,
    );
    let (path, scenario) = (path.to_owned(), scenario.clone());
    cx.ask(name_dialog(move |name| {
        let mut scenario = scenario.clone();
        for agent in &mut scenario.agents {
            name.clone_into(&mut agent.roster);
            // Or they would count over what is typed into the roster.
            agent.set.retain(|global, _| !roster.columns.contains(global));
        }
        let edits = vec![
            Edit::NewRoster { name: name.to_owned(), roster: roster.clone() },
            Edit::SetScenario { path: path.clone(), scenario },
        ];
        Edit::Together { name: format!("add the roster {name}"), edits }
    }));
}

fn name_dialog(make: impl Fn(&str) -> Edit + 'static) -> Request {
    Request::Dialog(Dialog::name("New roster", "Such as lesson-1", "", make))
}
