//! Which map the planner and the map editor show.

use egui::Ui;
use sandtable_model::{Map, Scenario};
use sandtable_project::Edit;

use super::context::{Cx, Request};
use super::dialogs::Dialog;
use super::widgets;

/// The one that was chosen, or else that of the scenario to run, as name, path and document.
pub fn current<'a>(cx: &Cx<'a>) -> Option<(&'a str, &'a str, &'a Map)> {
    let project = cx.session.project();
    let scenario = cx.run.scenario.as_ref().and_then(|path| project.get::<Scenario>(path));
    let maps = || project.by_stem::<Map>();
    (maps().find(|(_, path, _)| Some(*path) == cx.view.map.as_deref()))
        .or_else(|| maps().find(|(name, ..)| scenario.is_some_and(|it| it.map == *name)))
        .or_else(|| maps().next())
}

/// Until a map is chosen, the planner shows one that has a question of its own.
pub fn for_the_planner<'a>(cx: &Cx<'a>) -> Option<(&'a str, &'a str, &'a Map)> {
    let has_a_question = |it: &(&str, &str, &Map)| it.2.example.is_some() && cx.view.map.is_none();
    (current(cx).filter(has_a_question))
        .or_else(|| cx.session.project().by_stem::<Map>().find(has_a_question))
        .or_else(|| current(cx))
}

pub fn chooser(cx: &mut Cx, ui: &mut Ui, name: &str) {
    let (names, paths): (Vec<&str>, Vec<&str>) =
        cx.session.project().by_stem::<Map>().map(|it| (it.0, it.1)).unzip();
    if let Some(index) = widgets::choose_with_help(
        ui,
        ["Map to show", "Choose which map to work on"],
        124.0,
        &format!("Map: {name}"),
        &names,
    ) {
        cx.view.map = Some(paths[index].to_owned());
    }
}

pub fn new_map() -> Request {
    let make = |name: &str| Edit::NewMap { name: name.to_owned() };
    Request::Dialog(Dialog::name("New map", "Such as farmhouse", "", make))
}

pub fn offer_a_new_one(cx: &mut Cx, ui: &mut Ui) {
    widgets::padded(ui, |ui| {
        widgets::hint(
            ui,
            "This project has no map yet. Add one to draw rooms, place agents and plan routes.",
        );
        let button = widgets::button(ui, "New map…", "Makes a map to draw on");
        cx.requests.extend(button.clicked().then(new_map));
    });
}
