//! Finds any command, panel or named thing of the project.

use sandtable_model::cases::{Case, Casebook};
use sandtable_model::experiment::Experiment;
use sandtable_model::{Behavior, Map, Scenario};
use sandtable_project::ChartRef;

use crate::ui::panels::PANELS;
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Dialog, Request};
use crate::ui::shared::run::Control;
use crate::ui::shared::view::{Navigation, Subject};
use crate::ui::widgets::Item;

pub fn open(cx: &Cx, ctx: &egui::Context) -> Dialog {
    let commands = commands::all().filter(|command| !std::ptr::eq(*command, &commands::PALETTE));
    let commands = commands
        .filter_map(|it| Some((Item::new(&it.label(cx), &it.key_text(ctx)), (it.request)(cx)?)));
    let behaviors = cx.session.project().all::<Behavior>().map(|(_, behavior)| {
        let chart = ChartRef { behavior: behavior.name.clone(), variant: 0 };
        (Item::new(&behavior.name, "behavior"), Request::Go(Navigation::Open(chart)))
    });
    let panes = PANELS
        .iter()
        .map(|it| it.pane)
        .map(|pane| (Item::new(&format!("Show {pane}"), "panel"), Request::Show(pane)));
    let scenarios = cx.session.project().by_stem::<Scenario>().map(|(name, path, _)| {
        let run = Request::Run(Control::Scenario(path.to_owned()));
        let inspect = Request::Inspect(Subject::Scenario(path.to_owned()));
        (Item::new(name, "scenario"), Request::All(vec![run, inspect]))
    });
    let maps = cx.session.project().by_stem::<Map>().map(|(name, path, _)| {
        (Item::new(name, "map"), Request::EditMap(path.to_owned(), Vec::new()))
    });
    let all =
        commands.chain(behaviors).chain(inspectables(cx)).chain(scenarios).chain(panes).chain(maps);
    Dialog::choice("Type a command, a behavior or a scenario", all.collect())
}

fn inspectables(cx: &Cx) -> Vec<(Item, Request)> {
    let (project, mut all) = (cx.session.project(), Vec::new());
    let mut add =
        |name, kind, subject| all.push((Item::new(name, kind), Request::Inspect(subject)));
    for (path, case) in project.all::<Case>() {
        add(case.name.as_str(), "case", Subject::Case(path.to_owned()));
    }
    for (path, book) in project.all::<Casebook>() {
        for (index, cue) in book.cues.iter().enumerate() {
            add(&cue.name, "cue", Subject::Cue(path.to_owned(), index));
        }
        for (index, goal) in book.goals.iter().enumerate() {
            add(&goal.name, "goal", Subject::Goal(path.to_owned(), index));
        }
    }
    for (name, path, _) in project.by_stem::<Experiment>() {
        add(name, "experiment", Subject::Experiment(path.to_owned()));
    }
    all
}
