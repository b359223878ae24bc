//! The library panel: the project's behaviors in their folders, its descriptors, globals, scenarios and maps.

use std::collections::BTreeMap;

use egui::{Response, Ui};
use egui_phosphor::regular::{CARET_DOWN, CARET_RIGHT};
use sandtable_model::{
    Behavior, Category, Descriptors, Globals, Map, Population, Scenario, counted,
};
use sandtable_project::{ChartRef, Edit, Symbol};

use super::chart::Dragged;
use super::context::{Cx, Request};
use super::dialogs::{self, Dialog};
use super::view::{Navigation, Subject};
use super::widgets::{self, Row};
use super::{catalog, commands, maps};

const MOST_WITHOUT_FILTER: usize = 15;

#[derive(Default)]
struct Folder<'a> {
    folders: BTreeMap<&'a str, Folder<'a>>,
    behaviors: Vec<(&'a str, &'a Behavior)>,
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let project = cx.session.project();
    let is_long = project.all::<Behavior>().count() > MOST_WITHOUT_FILTER;
    let filter = if is_long {
        widgets::filter(ui, &mut cx.view.library_filter, "Filter the behaviors")
    } else {
        String::new()
    };
    let mut root = Folder::default();
    for (path, behavior) in
        project.all::<Behavior>().filter(|(_, it)| it.name.to_lowercase().contains(&filter))
    {
        let folders = path.split('/').skip(1).take(path.matches('/').count().saturating_sub(1));
        folders
            .fold(&mut root, |folder, name| folder.folders.entry(name).or_default())
            .behaviors
            .push((path, behavior));
    }
    if widgets::heading_with_add(ui, "Behaviors", "New behavior").clicked() {
        cx.ask(dialogs::new_behavior(String::new()));
    }
    folder(cx, ui, &root, "", 0);

    if widgets::heading_with_add(ui, "Descriptors", "New category").clicked() {
        cx.ask(new_category(cx));
    }
    for (path, descriptors) in project.all::<Descriptors>() {
        descriptors
            .categories
            .iter()
            .enumerate()
            .for_each(|(index, it)| category(cx, ui, Subject::Category(path.into(), index), it));
    }

    widgets::heading(ui, "Variables");
    let mut files: Vec<String> =
        project.all::<Globals>().map(|(path, _)| path.to_owned()).collect();
    files.extend(files.is_empty().then(|| cx.session.home::<Globals>()));
    for path in &files {
        let number = project
            .get::<Globals>(path)
            .map_or(0, |globals| globals.constants.len() + globals.variables.len())
            .to_string();
        let text = if files.len() == 1 {
            "Globals and constants"
        } else {
            path.trim_start_matches("behaviors/")
        };
        inspectable(
            cx,
            ui,
            Row { detail: &number, ..Row::new(text) },
            Subject::Globals(path.clone()),
        );
    }

    if widgets::heading_with_add(ui, "Populations", "New population").clicked() {
        let make = |name: &str| Edit::NewPopulation { name: name.to_owned() };
        cx.ask(Request::Dialog(Dialog::name("New population", "Such as militia", "", make)));
    }
    for (name, path, _) in project.by_stem::<Population>() {
        let row = inspectable(cx, ui, Row::new(name), Subject::Population(path.to_owned()));
        widgets::name(&row, &format!("Population {name}"));
    }

    if widgets::heading_with_add(ui, "Scenarios", "New scenario").clicked() {
        cx.requests.extend((commands::NEW_SCENARIO.request)(cx));
    }
    for (name, path, _) in project.by_stem::<Scenario>() {
        inspectable(cx, ui, Row::new(name), Subject::Scenario(path.to_owned()));
    }

    if widgets::heading_with_add(ui, "Maps", "New map").clicked() {
        cx.ask(maps::new_map());
    }
    let open = maps::current(cx).filter(|_| cx.view.subject == Subject::Map);
    for (name, path, _) in project.by_stem::<Map>() {
        let row = Row { is_selected: open.is_some_and(|it| it.1 == path), ..Row::new(name) }
            .show(ui, path);
        widgets::name(&row, &format!("Map {name}"));
        cx.requests.extend(row.clicked().then(|| Request::EditMap(path.to_owned(), Vec::new())));
    }
    if project.manifest().is_some_and(|it| it.world.is_some()) {
        widgets::heading(ui, "Rules");
        inspectable(cx, ui, Row::new("The sandbox's numbers"), Subject::Numbers);
    }
}

/// A row that shows something in the inspector.
pub fn inspectable(cx: &mut Cx, ui: &mut Ui, row: Row, subject: Subject) -> Response {
    let salt = (format!("{subject:?}"), row.text);
    let response =
        Row { is_selected: row.depth == 0 && cx.view.subject == subject, ..row }.show(ui, salt);
    if response.clicked() {
        cx.ask(Request::Inspect(subject));
    }
    response
}

fn folder(cx: &mut Cx, ui: &mut Ui, contents: &Folder, path: &str, depth: usize) {
    for (name, inner) in &contents.folders {
        let path = if depth == 0 { (*name).to_owned() } else { format!("{path}/{name}") };
        let id = ui.id().with(("folder", &path));
        let is_shut = ui.data(|data| data.get_temp(id)).unwrap_or(false);
        let icon = Some((if is_shut { CARET_RIGHT } else { CARET_DOWN }, cx.theme.weak_text));
        let row = Row { icon, depth, ..Row::new(name) }.show(ui, &path);
        if row.clicked() {
            ui.data_mut(|data| data.insert_temp(id, !is_shut));
        }
        if let Some(dragged) =
            row.dnd_release_payload::<Dragged>().filter(|it| cx.symbols().is_behavior(&it.0))
        {
            cx.edit(Edit::MoveBehavior { behavior: dragged.0.clone(), folder: path.clone() });
        }
        row.context_menu(|ui| {
            cx.requests.extend(
                ui.button("New behavior here…")
                    .clicked()
                    .then(|| dialogs::new_behavior(path.clone())),
            )
        });
        if !is_shut {
            folder(cx, ui, inner, &path, depth + 1);
        }
    }
    contents.behaviors.iter().for_each(|(file, it)| behavior(cx, ui, file, it, depth));
}

fn behavior(cx: &mut Cx, ui: &mut Ui, file: &str, behavior: &Behavior, depth: usize) {
    use commands::{ASSIGN, DELETE_BEHAVIOR, DUPLICATE_BEHAVIOR, MOVE_BEHAVIOR, RENAME_BEHAVIOR};
    let is_selected = cx.view.chart.as_ref().is_some_and(|chart| chart.behavior == behavior.name);
    let worst = cx
        .problems()
        .iter()
        .filter(|problem| problem.place.file == file)
        .map(|problem| problem.is_error())
        .max();
    let variants = if behavior.variants.len() > 1 {
        counted(behavior.variants.len(), "variant")
    } else {
        String::new()
    };
    let detail = if cx.session.is_file_dirty(file) { format!("{variants} •") } else { variants };
    let badge = worst.map(|is_error| cx.theme.severity(is_error));
    let row = Row {
        detail: &detail,
        badge,
        depth,
        is_selected,
        is_draggable: true,
        ..Row::new(&behavior.name)
    }
    .show(ui, file);
    catalog::offer_for_dragging(&row, &behavior.name);
    if is_selected && cx.view.library_shows != behavior.name {
        cx.view.library_shows.clone_from(&behavior.name);
        row.scroll_to_me(None);
    }
    if row.clicked() || row.secondary_clicked() {
        let open = cx.view.chart.clone().filter(|_| is_selected);
        let chart = open
            .or_else(|| cx.run.stack().into_iter().find(|chart| chart.behavior == behavior.name));
        cx.view.select(Default::default());
        cx.ask(Request::Go(Navigation::Open(
            chart.unwrap_or(ChartRef { behavior: behavior.name.clone(), variant: 0 }),
        )));
    }
    row.context_menu(|ui| {
        cx.requests.extend(
            ui.button("Find uses")
                .clicked()
                .then(|| Request::FindUses(Symbol::Callable(behavior.name.clone()))),
        );
        commands::context_menu(
            cx,
            ui,
            &[
                &[&RENAME_BEHAVIOR, &DUPLICATE_BEHAVIOR, &MOVE_BEHAVIOR],
                &[&ASSIGN],
                &[&DELETE_BEHAVIOR],
            ],
        );
    });
}

fn category(cx: &mut Cx, ui: &mut Ui, subject: Subject, category: &Category) {
    inspectable(cx, ui, Row::new(&category.name), subject.clone());
    for (depth, descriptor) in category.walk() {
        inspectable(
            cx,
            ui,
            Row { depth, detail: &descriptor.rule, ..Row::new(&descriptor.name) },
            subject.clone(),
        );
    }
}

pub fn new_category(cx: &Cx) -> Request {
    let path = cx.session.home::<Descriptors>();
    let old = cx.session.project().get::<Descriptors>(&path).cloned().unwrap_or_default();
    let subject = Subject::Category(path.clone(), old.categories.len());
    let make = move |name: &str| {
        let mut descriptors = old.clone();
        descriptors.categories.push(Category { name: name.to_owned(), ..Category::default() });
        Edit::SetDescriptors { path: path.clone(), descriptors }
    };
    Request::Dialog(
        Dialog::name("New category of descriptors", "Such as Calmness", "", make)
            .then(Request::Inspect(subject)),
    )
}
