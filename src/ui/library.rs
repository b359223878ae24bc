//! The library panel: the project's behaviors and scenarios in their folders, and all else that it declares.

mod cases;
mod folders;

pub use cases::new_case;
use egui::{Response, Ui};
use folders::{Folder, Listing};
use sandtable_model::{
    Behavior, Catalog, Category, Descriptors, Globals, Map, Population, Roster, Scenario, StandIns,
    counted,
};
use sandtable_project::{ChartRef, Edit, Symbol};

use super::chart::Dragged;
use super::context::{Cx, Request};
use super::dialogs::{self, Dialog};
use super::run::Control;
use super::view::{Navigation, Subject};
use super::widgets::{self, Row};
use super::{catalog, commands, maps};

const MOST_WITHOUT_FILTER: usize = 15;

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let project = cx.session.project();
    let is_long = project.all::<Behavior>().count() > MOST_WITHOUT_FILTER;
    let filter = if is_long {
        widgets::filter(ui, &mut cx.view.library_filter, "Filter the behaviors")
    } else {
        String::new()
    };
    if widgets::heading_with_add(ui, "Behaviors", "New behavior").clicked() {
        cx.ask(dialogs::new_behavior(String::new()));
    }
    // The chart of a running agent changes too often for folders to follow it.
    let open = cx.open_chart().filter(|_| !cx.view.follows_agent).map(|it| it.path);
    let item = &|cx: &mut Cx, ui: &mut Ui, file: &str, it: &&Behavior, depth| {
        behavior(cx, ui, file, it, depth)
    };
    let listing = Listing {
        kind: "behaviors",
        current: open,
        is_filtered: !filter.is_empty(),
        item,
        on_folder: &behavior_folder,
    };
    Folder::of(
        project.all::<Behavior>().filter(|(_, it)| it.name.to_lowercase().contains(&filter)),
        1,
    )
    .show(cx, ui, &listing);

    scenarios(cx, ui);
    experiments(cx, ui);
    cases::show(cx, ui);
    populations(cx, ui);
    map_rows(cx, ui);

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

    let uses_sandbox = project.manifest().is_some_and(|it| it.world.is_some());
    let mut files: Vec<&str> = project.all::<StandIns>().map(|it| it.0).collect();
    let home = super::inspector::stand_ins_home(cx);
    let has_own =
        project.all::<Catalog>().any(|(_, it)| it.actions.len() + it.predicates.len() > 0);
    files.extend((files.is_empty() && (has_own || !uses_sandbox)).then_some(home.as_str()));
    if uses_sandbox || !files.is_empty() {
        widgets::heading(ui, "Rules");
    }
    for path in &files {
        let text = if files.len() == 1 { "Stand-ins" } else { path.trim_start_matches("assets/") };
        inspectable(cx, ui, Row::new(text), Subject::StandIns((*path).to_owned()));
    }
    if uses_sandbox || project.all::<Map>().next().is_some() {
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

fn scenarios(cx: &mut Cx, ui: &mut Ui) {
    if widgets::heading_with_add(ui, "Scenarios", "New scenario").clicked() {
        cx.requests.extend((commands::NEW_SCENARIO.request)(cx));
    }
    let item = &|cx: &mut Cx, ui: &mut Ui, path: &str, name: &&str, depth| {
        let subject = Subject::Scenario(path.to_owned());
        let row =
            Row { depth, is_selected: cx.view.subject == subject, ..Row::new(name) }.show(ui, path);
        cx.requests.extend(row.clicked().then_some(Request::Inspect(subject)));
        cx.requests
            .extend(row.double_clicked().then(|| Request::Run(Control::Scenario(path.to_owned()))));
    };
    let listing = Listing {
        kind: "scenarios",
        current: cx.run.scenario.as_deref(),
        is_filtered: false,
        item,
        on_folder: &|_, _, _| (),
    };
    Folder::of(cx.session.project().by_stem::<Scenario>().map(|(name, path, _)| (path, name)), 2)
        .show(cx, ui, &listing);
}

fn experiments(cx: &mut Cx, ui: &mut Ui) {
    if widgets::heading_with_add(ui, "Experiments", "New experiment").clicked() {
        cx.ask(super::inspector::new_experiment(cx));
    }
    for (name, path, _) in cx.session.project().by_stem::<sandtable_model::experiment::Experiment>()
    {
        let row = inspectable(cx, ui, Row::new(name), Subject::Experiment(path.to_owned()));
        widgets::name(&row, &format!("Experiment {name}"));
    }
}

fn populations(cx: &mut Cx, ui: &mut Ui) {
    if widgets::heading_with_add(ui, "Populations", "New population").clicked() {
        let make = |name: &str| Edit::NewPopulation { name: name.to_owned() };
        cx.ask(Request::Dialog(Dialog::name("New population", "Such as militia", "", make)));
    }
    for (name, path, _) in cx.session.project().by_stem::<Population>() {
        let row = inspectable(cx, ui, Row::new(name), Subject::Population(path.to_owned()));
        widgets::name(&row, &format!("Population {name}"));
    }
    for (name, path, _) in cx.session.project().by_stem::<Roster>() {
        let row = inspectable(
            cx,
            ui,
            Row { detail: "roster", ..Row::new(name) },
            Subject::Roster(path.to_owned()),
        );
        widgets::name(&row, &format!("Roster {name}"));
    }
}

fn map_rows(cx: &mut Cx, ui: &mut Ui) {
    if widgets::heading_with_add(ui, "Maps", "New map").clicked() {
        cx.ask(maps::new_map());
    }
    let open = maps::current(cx).filter(|_| cx.view.subject == Subject::Map);
    for (name, path, _) in cx.session.project().by_stem::<Map>() {
        let row = Row { is_selected: open.is_some_and(|it| it.1 == path), ..Row::new(name) }
            .show(ui, path);
        widgets::name(&row, &format!("Map {name}"));
        cx.requests.extend(row.clicked().then(|| Request::EditMap(path.to_owned(), Vec::new())));
    }
}

fn behavior_folder(cx: &mut Cx, row: &Response, path: &str) {
    if let Some(dragged) =
        row.dnd_release_payload::<Dragged>().filter(|it| cx.symbols().is_behavior(&it.0))
    {
        cx.edit(Edit::MoveBehavior { behavior: dragged.0.clone(), folder: path.to_owned() });
    }
    row.context_menu(|ui| {
        cx.requests.extend(
            ui.button("New behavior here…")
                .clicked()
                .then(|| dialogs::new_behavior(path.to_owned())),
        )
    });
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
