//! Which map the planner and the map editor show.

use egui::Ui;
use sandtable_model::{Map, Scenario};
use sandtable_project::Edit;
use sandtable_project::drafting::{Drawing, Kind, Part};

use super::context::{Cx, Dialog, Request};
use crate::ui::widgets;

/// The map that was chosen, or else that of the scenario to run, as name, path and document.
pub fn current<'a>(cx: &Cx<'a>) -> Option<(&'a str, &'a str, &'a Map)> {
    let project = cx.session.project();
    let scenario = cx.run.choice.scenario.as_ref().and_then(|path| project.get::<Scenario>(path));
    let maps = || project.by_stem::<Map>();
    (maps().find(|(_, path, _)| Some(*path) == cx.view.map.as_deref()))
        .or_else(|| maps().find(|(name, ..)| scenario.is_some_and(|it| it.map == *name)))
        .or_else(|| maps().next())
}

/// The map that the planner shows. Until one is chosen, that is one with a question of its own.
pub fn for_the_planner<'a>(cx: &Cx<'a>) -> Option<(&'a str, &'a str, &'a Map)> {
    let has_a_question = |it: &(&str, &str, &Map)| it.2.example.is_some() && cx.view.map.is_none();
    (current(cx).filter(has_a_question))
        .or_else(|| cx.session.project().by_stem::<Map>().find(has_a_question))
        .or_else(|| current(cx))
}

pub fn chooser(cx: &mut Cx, ui: &mut Ui, name: &str) {
    let (names, paths): (Vec<&str>, Vec<&str>) =
        cx.session.project().by_stem::<Map>().map(|it| (it.0, it.1)).unzip();
    let texts = ["Map to show", "Choose which map to work on"];
    if let Some(index) =
        widgets::choose_with_help(ui, texts, 124.0, &format!("Map: {name}"), &names)
    {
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

/// The map that is being edited, with the scenario whose agents are shown on it.
pub struct OpenMap<'a> {
    pub name: &'a str,
    pub map_path: &'a str,
    /// The scenario to run, if it is on this map.
    pub scenario_path: Option<&'a str>,
    pub drawing: Drawing,
}

impl<'a> OpenMap<'a> {
    pub fn current(cx: &Cx<'a>) -> Option<Self> {
        let (name, map_path, map) = current(cx)?;
        let on_it = || cx.session.project().all::<Scenario>().filter(|(_, it)| it.map == name);
        let scenario = on_it()
            .find(|(path, _)| Some(*path) == cx.run.choice.scenario.as_deref())
            .or_else(|| on_it().next());
        let drawing = Drawing {
            map: map.clone(),
            scenario: scenario.map(|it| it.1.clone()).unwrap_or_default(),
        };
        Some(Self { name, map_path, scenario_path: scenario.map(|it| it.0), drawing })
    }

    /// The edit that makes the project's drawing into another. A map's first agent brings a scenario with it.
    pub fn edit(&self, cx: &Cx, name: &str, Drawing { map, mut scenario }: Drawing) -> Edit {
        let mut edits = Vec::new();
        if map != self.drawing.map {
            edits.push(Edit::SetMap { path: self.map_path.to_owned(), map: Box::new(map) });
        }
        if scenario != self.drawing.scenario {
            let project = cx.session.project();
            let path = self.scenario_path.map_or_else(
                || {
                    (scenario.map, scenario.seconds) = (self.name.to_owned(), 60.0);
                    project.free_path(&["assets", "scenarios"], self.name)
                },
                str::to_owned,
            );
            edits.push(Edit::SetScenario { path, scenario });
        }
        Edit::Together { name: name.to_owned(), edits }
    }
}

/// Copies the selection beside itself or a floor up, and selects the copies.
pub fn duplicate(cx: &Cx, is_upward: bool) -> Option<Request> {
    let (open_map, parts) = (OpenMap::current(cx)?, &cx.view.map_selection.parts);
    let mut drawing = open_map.drawing.clone();
    let copies = drawing.duplicate(parts, is_upward);
    (!copies.is_empty()).then(|| {
        let edit = open_map.edit(cx, &format!("copy {}", describe(parts)), drawing);
        Request::All(vec![
            Request::Edit(edit),
            Request::EditMap(open_map.map_path.to_owned(), copies),
        ])
    })
}

/// Names some parts, as in "3 walls", or "2 parts" if they differ.
pub fn describe(parts: &[Part]) -> String {
    match parts {
        [Part(Kind::Stairs, _)] => "stairs".to_owned(),
        [Part(kind @ (Kind::Agent | Kind::Obstacle), _)] => format!("an {}", kind.noun()),
        [Part(kind, _)] => format!("a {}", kind.noun()),
        [Part(kind, _), ..] if parts.iter().all(|it| it.0 == *kind) => {
            format!("{} {}", parts.len(), kind.list())
        }
        _ => sandtable_model::counted(parts.len(), "part"),
    }
}
