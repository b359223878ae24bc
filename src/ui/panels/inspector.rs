//! The inspector panel: a form for whatever is selected, a file to each kind of thing.

mod agent;
mod arguments;
mod behavior;
mod case;
mod casebook;
mod category;
mod connector;
mod cue;
mod declared;
mod each;
mod element;
mod events;
mod experiment;
mod following;
mod form;
mod lists;
mod map;
mod map_part;
mod numbers;
mod objective;
mod orders;
mod parameters;
mod patterns;
mod population;
mod project;
mod roster;
mod scenario;
mod scoring;
mod sentence;
mod stand_in;
mod stand_ins;
mod test;
mod triggers;

use egui::{Button, Ui};
use egui_phosphor::regular::{MAGNIFYING_GLASS, TRASH};
use sandtable_model::{Document, Place, Project, counted};
use sandtable_project::{Edit, Selection, Symbol, free_name};

use crate::ui::shared::context::{Cx, FieldId, OpenChart, Request};
use crate::ui::shared::field::Field;
use crate::ui::shared::view::{Declared, Subject, only_connector, only_element};
use crate::ui::shared::{callables, commands, rows};
use crate::ui::theme::PADDING;
use crate::ui::widgets::{self, Help};

const RENAMES: &str = "Its name. Changing it here changes every use too.";
/// The width of a list of types that shares its line.
const TYPE_WIDTH: f32 = 84.0;

/// Makes the edit that applies a change to one thing.
type Set<'s, T> = &'s dyn Fn(&dyn Fn(&mut T)) -> Edit;

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let subject = cx.view.subject.clone();
    // Each thing has fields of its own, so that what is typed for one never reaches another.
    let selection = &cx.view.selection;
    let element = selection.elements.first().map(|id| sandtable_project::lasting_part(id));
    let salt =
        format!("{subject:?} {:?} {element:?} {:?}", cx.view.chart, selection.connectors.first());
    let (id, thing) = (ui.id().with("shown"), egui::Id::new(&salt));
    if ui.data_mut(|data| data.get_temp::<egui::Id>(id)) != Some(thing) {
        ui.data_mut(|data| data.insert_temp(id, thing));
        let top = egui::Rect::from_pos(ui.cursor().min).expand(PADDING.into());
        ui.scroll_to_rect_animation(top, None, egui::style::ScrollAnimation::none());
    }
    ui.push_id(salt, |ui| {
        let shown = match &subject {
            Subject::Chart => None,
            Subject::Project => project::settings(cx, ui),
            Subject::Globals(path) => project::globals(cx, ui, path),
            Subject::Category(path, index) => category::show(cx, ui, path, *index),
            Subject::Declared(path, kind, index) => declared::show(cx, ui, path, *kind, *index),
            Subject::Provided(name) => provided(cx, ui, name),
            Subject::Scenario(path) => scenario::show(cx, ui, path),
            Subject::Experiment(path) => experiment::show(cx, ui, path),
            Subject::Case(path) => case::show(cx, ui, path),
            Subject::Cue(path, index) => cue::show(cx, ui, path, *index),
            Subject::Goal(path, index) => casebook::goal(cx, ui, path, *index),
            Subject::CaseSet(path, index) => casebook::case_set(cx, ui, path, *index),
            Subject::Population(path) => population::show(cx, ui, path),
            Subject::Roster(path) => roster::show(cx, ui, path),
            Subject::Test(path, index) => test::show(cx, ui, path, *index),
            Subject::StandIns(path) => stand_ins::show(cx, ui, path),
            Subject::Objective(index) => objective::show(cx, ui, *index),
            Subject::Map => map::show(cx, ui),
            Subject::Numbers => numbers::show(cx, ui),
        };
        if shown.is_none() {
            in_chart(cx, ui);
        }
    });
}

/// The request that shows a place which is on no chart.
pub fn showing(project: &Project, place: &Place) -> Option<Request> {
    let path = place.file.clone();
    let subject = match project.file(&path)?.document()? {
        Document::Manifest(_) => {
            place.index_in("objectives").map_or(Subject::Project, Subject::Objective)
        }
        Document::Globals(_) => Subject::Globals(path),
        Document::Descriptors(_) => Subject::Category(path, place.index_in("categories")?),
        Document::Scenario(_) => match place.index_in("tests") {
            Some(index) => Subject::Test(path, index),
            None => Subject::Scenario(path),
        },
        Document::Catalog(_) => {
            let index =
                |kind: Declared| Some((kind, place.index_in(&format!("{}s", kind.word()))?));
            let (kind, index) = Declared::ALL.into_iter().find_map(index)?;
            Subject::Declared(path, kind, index)
        }
        Document::Population(_) => Subject::Population(path),
        Document::Roster(_) => Subject::Roster(path),
        Document::Numbers(_) => Subject::Numbers,
        Document::StandIns(all) => stand_ins::subject_of(project, all, place),
        Document::Map(_) => {
            return Some(Request::EditMap(
                path,
                sandtable_project::drafting::Part::at(place).into_iter().collect(),
            ));
        }
        Document::Case(_) => Subject::Case(path),
        Document::Casebook(_) => match ["cues", "sets", "goals"].map(|list| place.index_in(list)) {
            [Some(index), ..] => Subject::Cue(path, index),
            [_, Some(index), _] => Subject::CaseSet(path, index),
            [.., index] => Subject::Goal(path, index.unwrap_or(0)),
        },
        Document::Experiment(_) => Subject::Experiment(path),
        Document::Behavior(_) => return None,
    };
    Some(Request::Inspect(subject))
}

fn in_chart(cx: &mut Cx, ui: &mut Ui) {
    let Some(chart) = cx.open_chart() else {
        return widgets::hint(
            ui,
            "Click something in the library or on a chart to see and change it here.",
        );
    };
    let selection = &cx.view.selection;
    if let Some(element) = only_element(selection).and_then(|id| chart.variant.element(id)) {
        element::show(cx, ui, &chart, element);
    } else if let Some(connector) =
        only_connector(selection).and_then(|id| chart.variant.connector(id))
    {
        connector::show(cx, ui, &chart, connector);
    } else if *selection == Selection::default() {
        behavior::show(cx, ui, &chart);
    } else {
        ui.heading(format!(
            "{} selected",
            counted(selection.elements.len() + selection.connectors.len(), "part")
        ));
        for group in
            [commands::ALIGN, &[&commands::EXTRACT, &commands::DUPLICATE, &commands::DELETE]]
        {
            ui.add_space(4.0);
            ui.horizontal_wrapped(|ui| {
                group.iter().for_each(|command| command.button(cx, ui, Button::new(command.name)))
            });
        }
    }
}

fn provided(cx: &mut Cx, ui: &mut Ui, name: &str) -> Option<()> {
    let callable = cx.symbols().callable(name)?;
    title(
        cx,
        ui,
        &widgets::sentence(callables::kind_name(callable)),
        Some(Symbol::Callable(name.to_owned())),
    );
    callables::describe(ui, cx.symbols(), callable);
    ui.add_space(6.0);
    widgets::hint(ui, "Drag it from the catalog onto the chart, or onto a connector.");
    Some(())
}

/// A form's title, with a way to the uses of what it shows.
fn title(cx: &mut Cx, ui: &mut Ui, text: &str, symbol: Option<Symbol>) {
    let uses = |ui: &mut Ui| {
        symbol.filter(|_| {
            widgets::bare_icon_button(ui, MAGNIFYING_GLASS, "Find uses")
                .help("List every place that uses this")
                .clicked()
        })
    };
    let (_, asked) = egui::Sides::new().height(24.0).shrink_left().truncate().show(
        ui,
        |ui| ui.heading(text),
        uses,
    );
    cx.requests.extend(asked.map(Request::FindUses));
}

/// The field of a name. Changing it changes every use too.
fn name_field(cx: &mut Cx, field: Field, ui: &mut Ui, width: f32, symbol: Symbol) {
    field.help(RENAMES).width(width).show(cx, ui, |to| Edit::Rename { symbol, to: to.to_owned() });
}

/// The name of something that has a file of its own, and the button that deletes it.
fn name_and_delete(
    cx: &mut Cx,
    ui: &mut Ui,
    (noun, name): (&str, &str),
    rename: impl FnOnce(String) -> Edit,
    deletion: Edit,
) {
    widgets::labelled(ui, "Name", RENAMES, |ui| {
        Field::new(ui, &format!("Name of the {noun}"), name)
            .width(ui.available_width() - lists::MENU_WIDTH)
            .show(cx, ui, |to| rename(to.to_owned()));
        if widgets::icon_button(ui, TRASH, &format!("Delete this {noun}")).clicked() {
            cx.edit(deletion);
        }
    });
}

fn comment_field(cx: &mut Cx, ui: &mut Ui, comment: &str, make: impl FnOnce(&str) -> Edit) {
    widgets::labelled(ui, "Comment", "A note for other authors, which Search can find", |ui| {
        Field::new(ui, "Comment", comment).prose().show(cx, ui, make)
    });
}

fn title_field(cx: &mut Cx, ui: &mut Ui, title: &str, make: impl FnOnce(&str) -> Edit) {
    widgets::labelled(ui, "Title", "A heading in your own words, shown on the chart", |ui| {
        Field::new(ui, "Title", title).prose().show(cx, ui, make)
    });
}

/// `label` says which of a function's phrases it is.
fn phrase_field(
    cx: &mut Cx,
    ui: &mut Ui,
    label: &str,
    phrase: &str,
    make: impl FnOnce(String) -> Edit,
) {
    let help = "How a call reads on a chart. Put a parameter in curly brackets, and words that go only with an optional one in square brackets: walk to {place}[ at a {pace}]";
    widgets::labelled(ui, label, help, |ui| {
        Field::new(ui, label, phrase)
            .prose()
            .hint("Made from its name")
            .show(cx, ui, |text| make(text.to_owned()))
    });
}

fn help_field(cx: &mut Cx, ui: &mut Ui, help: &str, make: impl FnOnce(String) -> Edit) {
    widgets::labelled(ui, "Help", "A note for other authors. It changes nothing in a run.", |ui| {
        Field::new(ui, "Help", help)
            .prose()
            .hint("What it is for")
            .show(cx, ui, |help| make(help.to_owned()))
    });
}

fn number_field(cx: &mut Cx, ui: &mut Ui, label: &str, value: f64, make: impl FnOnce(f64) -> Edit) {
    Field::new(ui, label, &value.to_string())
        .width(56.0)
        .show_checked(cx, ui, |text| widgets::number::decimal(text).map(make));
}

/// A drop-down list of the types. Gives the one that was just chosen.
fn type_choice(cx: &Cx, ui: &mut Ui, label: &str, width: f32, current: &str) -> Option<String> {
    let mut names: Vec<&str> = cx.symbols().type_names().collect();
    names.sort_by_key(|name| !name.starts_with(char::is_lowercase));
    let items = names.iter().filter(|name| **name != "any");
    let lists: Vec<String> = items.map(|name| format!("list<{name}>")).collect();
    names.extend(lists.iter().map(String::as_str));
    let help = "The kind of value: bool is true or false, int a whole number, float any number";
    widgets::choose_with_help(ui, [label, help], width, current, &names)
        .map(|index| names[index].to_owned())
}

/// The problems that a test picks out, each with its fixes.
fn problems_where(cx: &mut Cx, ui: &mut Ui, is_ours: impl Fn(&sandtable_model::Problem) -> bool) {
    // Those of what is being typed are shown at its field, and would push that field about here.
    for problem in cx.session.compiled().problems.iter().filter(|problem| is_ours(problem)) {
        ui.add_space(4.0);
        rows::explain(cx, ui, problem);
        ui.horizontal_wrapped(|ui| rows::fix_buttons(cx, ui, &[problem], 3));
    }
}

fn problems_of_part(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart, id: &str) {
    problems_where(cx, ui, |problem| chart.part_with(problem) == Some(id));
}

/// What a scenario can set, each with its usual first value: the globals, then the stand-ins' values.
fn settables<'a>(cx: &Cx<'a>) -> Vec<(&'a str, String)> {
    let symbols = cx.symbols();
    let (globals, stand_ins) = (&symbols.code().globals, symbols.stand_ins());
    let own = globals.authored();
    let own = own.map(|(name, slot)| (name.as_str(), symbols.literal(&globals.first_value(*slot))));
    own.chain(
        stand_ins.values.iter().map(|it| (it.name.as_str(), stand_ins.symbols.literal(&it.first))),
    )
    .collect()
}

/// A copy of a value, with a change made to it.
fn changed<T: Clone>(original: &T, change: impl FnOnce(&mut T)) -> T {
    let mut copy = original.clone();
    change(&mut copy);
    copy
}

/// A name for a new row, whose field then takes the focus: `stem`, with a number if that is taken.
fn name_to_type_over(cx: &mut Cx, stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let name = free_name(stem, is_taken);
    cx.keyboard.field_to_focus = Some(FieldId::RowName(name.clone()));
    name
}
