//! The library panel: the project's behaviors and scenarios in their folders, and all else that it declares.

mod cases;
mod filter;
mod folders;

use egui::{Response, Ui};
use filter::Filter;
use folders::{Folder, Listing};
use sandtable_model::experiment::Experiment;
use sandtable_model::{
    Behavior, Catalog, Category, Descriptors, DocumentKind, Globals, Map, Population, Roster,
    Scenario, StandIns, counted,
};
use sandtable_project::{ChartRef, Edit, Symbol};

use crate::ui::shared::callables::{self, Dragged};
use crate::ui::shared::context::{Cx, Dialog, Request};
use crate::ui::shared::dialogs::{self, new_category};
use crate::ui::shared::rows::{EDIT_HELP, inspectable};
use crate::ui::shared::run::Control;
use crate::ui::shared::view::{Navigation, Subject};
use crate::ui::shared::workspace::Workspace;
use crate::ui::shared::{commands, defaults, maps};
use crate::ui::widgets::{self, Notice, Row};

#[derive(Default)]
struct Library {
    filter: String,
    /// The behavior that the list last scrolled to.
    scrolled_to: String,
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let filter = Filter(widgets::filter(
        ui,
        &mut cx.states.get_mut::<Library>().filter,
        "Filter the library",
    ));
    let top = ui.cursor().top();
    let sections: &[fn(&mut Cx, &mut Ui, &Filter)] = match cx.layout.workspace {
        Workspace::Tune if !filter.is_on() => &[experiments, populations, scenarios, rules],
        Workspace::Game if !filter.is_on() => &[rules, variables, descriptors, scenarios],
        _ => &[
            behaviors,
            scenarios,
            experiments,
            cases::show,
            populations,
            map_rows,
            descriptors,
            variables,
            rules,
        ],
    };
    for section in sections {
        section(cx, ui, &filter);
    }
    if ui.cursor().top() == top {
        widgets::hint(ui, widgets::NO_MATCH);
    }
}

fn behaviors(cx: &mut Cx, ui: &mut Ui, filter: &Filter) {
    let all = cx.session.project().all::<Behavior>();
    let shown: Vec<_> = all.filter(|(_, it)| filter.passes(&it.name)).collect();
    let texts = ["Behaviors", "New behavior", "Charts of what agents do."];
    let key = format!("Or press {}", commands::NEW_BEHAVIOR.key_text(ui.ctx()));
    if filter.section(ui, texts, shown.is_empty()).is_some_and(|it| it.on_hover_text(key).clicked())
    {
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
        is_filtered: filter.is_on(),
        item,
        on_folder: &behavior_folder,
    };
    Folder::of(shown.into_iter(), 1).show(cx, ui, &listing);
}

fn descriptors(cx: &mut Cx, ui: &mut Ui, filter: &Filter) {
    let is_wanted = |it: &Category| {
        filter.passes(&it.name) || it.walk().iter().any(|(_, it)| filter.passes(&it.name))
    };
    let mut shown = Vec::new();
    for (path, file) in cx.session.project().all::<Descriptors>() {
        let wanted = file.categories.iter().enumerate().filter(|(_, it)| is_wanted(it));
        shown.extend(wanted.map(|(index, it)| (Subject::Category(path.into(), index), it)));
    }
    let texts = ["Descriptors", "New category", "Kinds of agent, such as Calm or Nervous."];
    if filter.asks_to_add(ui, texts, shown.is_empty()) {
        cx.ask(new_category(cx));
    }
    shown.into_iter().for_each(|(subject, it)| category(cx, ui, subject, it));
}

/// The section of globals. A file of them also passes the filter by any name that it declares.
fn variables(cx: &mut Cx, ui: &mut Ui, filter: &Filter) {
    let project = cx.session.project();
    let mut files: Vec<String> =
        project.all::<Globals>().map(|(path, _)| path.to_owned()).collect();
    files.extend(files.is_empty().then(|| cx.session.home::<Globals>()));
    let mut rows = Vec::new();
    for path in &files {
        let globals = project.get::<Globals>(path);
        let declared = || globals.iter().flat_map(|it| it.constants.iter().chain(&it.variables));
        let text = if files.len() == 1 {
            "Globals and constants"
        } else {
            path.trim_start_matches("behaviors/")
        };
        if filter.passes(text) || declared().any(|it| filter.passes(&it.name)) {
            rows.push((text, declared().count().to_string(), Subject::Globals(path.clone())));
        }
    }
    fixed_section(cx, ui, "Variables", rows);
}

fn rules(cx: &mut Cx, ui: &mut Ui, filter: &Filter) {
    let project = cx.session.project();
    let uses_sandbox = project.manifest().is_some_and(|it| it.world.is_some());
    let mut files: Vec<&str> = project.all::<StandIns>().map(|it| it.0).collect();
    let home = defaults::stand_ins_home(cx);
    let has_own =
        project.all::<Catalog>().any(|(_, it)| it.actions.len() + it.predicates.len() > 0);
    files.extend((files.is_empty() && (has_own || !uses_sandbox)).then_some(home.as_str()));
    let mut rows = Vec::new();
    for path in &files {
        let text = if files.len() == 1 { "Stand-ins" } else { path.trim_start_matches("assets/") };
        rows.push((text, String::new(), Subject::StandIns((*path).to_owned())));
    }
    if uses_sandbox || project.all::<Map>().next().is_some() {
        rows.push(("The sandbox's numbers", String::new(), Subject::Numbers));
    }
    rows.retain(|it| filter.passes(it.0));
    fixed_section(cx, ui, "Rules", rows);
}

/// A section that cannot be added to. Each row has a text, a detail and a subject.
fn fixed_section(cx: &mut Cx, ui: &mut Ui, title: &str, rows: Vec<(&str, String, Subject)>) {
    if !rows.is_empty() {
        widgets::heading(ui, title);
    }
    for (text, detail, subject) in rows {
        inspectable(cx, ui, Row { detail: &detail, help: EDIT_HELP, ..Row::new(text) }, subject);
    }
}

/// The names and paths of the files of one kind that pass the filter.
fn listed<'a, T: DocumentKind + 'a>(cx: &Cx<'a>, filter: &Filter) -> Vec<(&'a str, &'a str)> {
    let all = cx.session.project().by_stem::<T>();
    all.map(|(name, path, _)| (name, path)).filter(|it| filter.passes(it.0)).collect()
}

/// A row for each name and path, which opens that file in the inspector. The kind is for screen readers.
fn file_rows(
    cx: &mut Cx,
    ui: &mut Ui,
    files: &[(&str, &str)],
    [kind, detail]: [&str; 2],
    subject: fn(String) -> Subject,
) {
    for &(name, path) in files {
        let row = Row { detail, help: EDIT_HELP, ..Row::new(name) };
        let row = inspectable(cx, ui, row, subject(path.to_owned()));
        widgets::name(&row, &format!("{kind} {name}"));
    }
}

fn scenarios(cx: &mut Cx, ui: &mut Ui, filter: &Filter) {
    let shown = listed::<Scenario>(cx, filter);
    let texts = ["Scenarios", "New scenario", "Casts of agents to try behaviors on."];
    if filter.asks_to_add(ui, texts, shown.is_empty()) {
        let advice = "Open or add a behavior first, for the scenario's first agent to run.";
        let refusal = || Request::Tell(Notice::passing(advice.into()));
        cx.ask((commands::NEW_SCENARIO.request)(cx).unwrap_or_else(refusal));
    }
    let item = &|cx: &mut Cx, ui: &mut Ui, path: &str, name: &&str, depth| {
        let subject = Subject::Scenario(path.to_owned());
        let help = "Click to edit it. Double-click to make it the one that runs.";
        let row = Row { depth, is_selected: cx.view.subject == subject, help, ..Row::new(name) }
            .show(ui, path);
        cx.requests.extend(row.clicked().then_some(Request::Inspect(subject)));
        cx.requests
            .extend(row.double_clicked().then(|| Request::Run(Control::Scenario(path.to_owned()))));
    };
    let listing = Listing {
        kind: "scenarios",
        current: cx.run.choice.scenario.as_deref(),
        is_filtered: filter.is_on(),
        item,
        on_folder: &|_, _, _| (),
    };
    Folder::of(shown.into_iter().map(|(name, path)| (path, name)), 2).show(cx, ui, &listing);
}

fn experiments(cx: &mut Cx, ui: &mut Ui, filter: &Filter) {
    let shown = listed::<Experiment>(cx, filter);
    let texts = ["Experiments", "New experiment", "Many runs of a scenario, measured."];
    if filter.asks_to_add(ui, texts, shown.is_empty()) {
        cx.ask(defaults::new_experiment(cx));
    }
    file_rows(cx, ui, &shown, ["Experiment", ""], Subject::Experiment);
}

fn populations(cx: &mut Cx, ui: &mut Ui, filter: &Filter) {
    let (shown, rosters) = (listed::<Population>(cx, filter), listed::<Roster>(cx, filter));
    let texts = ["Populations", "New population", "Sorts of people to draw agents from."];
    if filter.asks_to_add(ui, texts, shown.is_empty() && rosters.is_empty()) {
        let make = |name: &str| Edit::NewPopulation { name: name.to_owned() };
        cx.ask(Request::Dialog(Dialog::name("New population", "Such as militia", "", make)));
    }
    file_rows(cx, ui, &shown, ["Population", ""], Subject::Population);
    file_rows(cx, ui, &rosters, ["Roster", "roster"], Subject::Roster);
}

fn map_rows(cx: &mut Cx, ui: &mut Ui, filter: &Filter) {
    let shown = listed::<Map>(cx, filter);
    let texts = ["Maps", "New map", "Places for scenarios to play in."];
    if filter.asks_to_add(ui, texts, shown.is_empty()) {
        cx.ask(maps::new_map(cx));
    }
    let open = maps::current(cx).filter(|_| cx.view.subject == Subject::Map);
    for (name, path) in shown {
        let row = Row {
            is_selected: open.is_some_and(|it| it.1 == path),
            help: "Draw on it in the Map panel",
            ..Row::new(name)
        }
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
            widgets::button(ui, "New behavior here…", "Adds a behavior to this folder")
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
    let help = "Click to open it, or right-click for more. Drag it onto a chart to call it.";
    let row = Row {
        detail: &detail,
        badge,
        help,
        depth,
        is_selected,
        is_draggable: true,
        ..Row::new(&behavior.name)
    }
    .show(ui, file);
    callables::offer_for_dragging(&row, &behavior.name);
    if is_selected && cx.states.get_mut::<Library>().scrolled_to != behavior.name {
        cx.states.get_mut::<Library>().scrolled_to.clone_from(&behavior.name);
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
            widgets::button(ui, "Find uses", "Lists each place that names it")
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
    inspectable(cx, ui, Row { help: EDIT_HELP, ..Row::new(&category.name) }, subject.clone());
    for (depth, descriptor) in category.walk() {
        inspectable(
            cx,
            ui,
            Row { depth, detail: &descriptor.rule, help: EDIT_HELP, ..Row::new(&descriptor.name) },
            subject.clone(),
        );
    }
}
