//! Which map the planner and the map editor show.

use egui::Ui;
use sandtable_model::{Behavior, Map, Participant, Scenario, file_name};
use sandtable_project::Edit;
use sandtable_project::drafting::{Drawing, Kind, Part};

use super::context::{Cx, Dialog, Request};
use crate::ui::widgets;

const IDLE: &str = "Idle";
const FIRST_SECONDS: f64 = 60.0;

/// The map that was chosen, or else that of the scenario to run, as name, path and document.
pub fn current<'a>(cx: &Cx<'a>) -> Option<(&'a str, &'a str, &'a Map)> {
    let project = cx.session.project();
    let scenario = cx.run.choice.scenario.as_ref().and_then(|path| project.get::<Scenario>(path));
    let maps = || project.by_stem::<Map>();
    (maps().find(|(_, path, _)| Some(*path) == cx.view.map.as_deref()))
        .or_else(|| maps().find(|(name, ..)| scenario.is_some_and(|it| it.map == *name)))
        .or_else(|| maps().next())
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

/// The dialog for a new map. In a project with nothing to run, an idle agent comes with it.
pub fn new_map(cx: &Cx) -> Request {
    let project = cx.session.project().clone();
    let is_blank =
        project.all::<Behavior>().next().is_none() && project.all::<Scenario>().next().is_none();
    let make = move |name: &str| {
        let map = Edit::NewMap { name: name.to_owned() };
        if !is_blank {
            return map;
        }
        let agent = Participant {
            name: "agent".into(),
            side: "blue".into(),
            at: (2.0, 2.0).into(),
            weapons: Some(Vec::new()),
            behavior: IDLE.into(),
            ..Participant::default()
        };
        let scenario = Scenario {
            map: file_name(name),
            seconds: FIRST_SECONDS,
            agents: vec![agent],
            ..Scenario::default()
        };
        let idle =
            Edit::NewBehavior { name: IDLE.into(), folder: String::new(), parameters: Vec::new() };
        let scenario =
            Edit::SetScenario { path: project.free_path(&["assets", "scenarios"], name), scenario };
        Edit::Together { name: format!("add the map {name}"), edits: vec![map, idle, scenario] }
    };
    Request::Dialog(Dialog::name("New map", "Such as farmhouse", "", make))
}

pub fn offer_a_new_one(cx: &mut Cx, ui: &mut Ui) {
    widgets::padded(ui, |ui| {
        widgets::hint(
            ui,
            "This project has no map yet. Add one to draw rooms, place agents and plan routes.",
        );
        let button = widgets::button(ui, "New map…", "Makes a map to draw on");
        let request = button.clicked().then(|| new_map(cx));
        cx.requests.extend(request);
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
            if project.all::<Behavior>().next().is_none()
                && scenario.agents.iter().any(|agent| agent.behavior.is_empty())
            {
                edits.push(Edit::NewBehavior {
                    name: IDLE.into(),
                    folder: String::new(),
                    parameters: Vec::new(),
                });
                scenario
                    .agents
                    .iter_mut()
                    .filter(|agent| agent.behavior.is_empty())
                    .for_each(|agent| agent.behavior = IDLE.into());
            }
            let path = self.scenario_path.map_or_else(
                || {
                    (scenario.map, scenario.seconds) = (self.name.to_owned(), FIRST_SECONDS);
                    project.free_path(&["assets", "scenarios"], self.name)
                },
                str::to_owned,
            );
            edits.push(Edit::SetScenario { path, scenario });
        }
        Edit::Together { name: name.to_owned(), edits }
    }
}

/// Changes the map that is being edited, and selects the parts that `change` gives. `verb` begins the edit's name.
fn changing(
    cx: &Cx,
    verb: &str,
    change: impl FnOnce(&mut Drawing, &[Part]) -> Vec<Part>,
) -> Option<Request> {
    let (open_map, selected) = (OpenMap::current(cx)?, &cx.view.map_selection.parts);
    let mut drawing = open_map.drawing.clone();
    let new = change(&mut drawing, selected);
    (drawing != open_map.drawing).then(|| {
        let name = format!("{verb} {}", describe(if new.is_empty() { selected } else { &new }));
        Request::All(vec![
            open_map.edit(cx, &name, drawing).into(),
            Request::EditMap(open_map.map_path.to_owned(), new),
        ])
    })
}

/// Copies the selection beside itself or a floor up.
pub fn duplicate(cx: &Cx, is_upward: bool) -> Option<Request> {
    changing(cx, "copy", |drawing, parts| drawing.duplicate(parts, is_upward))
}

pub fn delete(cx: &Cx) -> Option<Request> {
    changing(cx, "delete", |drawing, parts| {
        drawing.delete(parts);
        Vec::new()
    })
}

pub fn paste(cx: &Cx, text: &str) -> Option<Request> {
    changing(cx, "paste", |drawing, _| drawing.paste(text, cx.view.map_selection.floor))
}

pub fn copy(cx: &Cx) -> Option<Request> {
    let parts = Some(&cx.view.map_selection.parts).filter(|parts| !parts.is_empty())?;
    Some(Request::Copy(OpenMap::current(cx)?.drawing.copy(parts)))
}

pub fn select_all(cx: &Cx) -> Option<Request> {
    let OpenMap { map_path, drawing, .. } = OpenMap::current(cx)?;
    let parts = drawing.parts_on(cx.view.map_selection.floor).map(|(part, _)| part);
    Some(Request::EditMap(map_path.to_owned(), parts.collect()))
}

/// Names some parts, as in "3 walls", or "2 parts" if they differ.
pub fn describe(parts: &[Part]) -> String {
    match parts {
        [Part(Kind::Stairs, _)] => "stairs".to_owned(),
        [Part(kind @ (Kind::Agent | Kind::Obstacle | Kind::Item), _)] => {
            format!("an {}", kind.noun())
        }
        [Part(kind, _)] => format!("a {}", kind.noun()),
        [Part(kind, _), ..] if parts.iter().all(|it| it.0 == *kind) => {
            format!("{} {}", parts.len(), kind.list())
        }
        _ => sandtable_model::counted(parts.len(), "part"),
    }
}
