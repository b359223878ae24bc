//! The map panel: draws a map, and places the agents of a scenario on it.

mod gestures;
mod overlay;
mod pictures;
mod tools;

use egui::{PointerButton, Ui};
use gestures::Gesture;
pub use pictures::{height_map, picture_to_trace};
use sandtable_model::map::{Material, Surface};
use sandtable_model::{Choices, Map, Scenario};
use sandtable_project::drafting::{Drawing, Kind, Part};
use sandtable_site::{Numbers, Site};
use tools::Tool;

use crate::picture;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::file_request::{FileRequest, Purpose};
use crate::ui::shared::maps::{self, OpenMap};
use crate::ui::shared::run::Control;
use crate::ui::shared::view::Subject;
use crate::ui::widgets::viewport::Camera;
use crate::ui::widgets::{self, Help};

#[derive(Default)]
pub struct MapEditor {
    pub path: String,
    selection: Vec<Part>,
    pub camera: Camera,
    tool: Tool,
    options: Options,
    gesture: Option<Gesture>,
    /// The site of the map that was shown last, which during a gesture is not the project's.
    built: Option<(Map, Site)>,
    pictures: pictures::Pictures,
}

/// What the tools draw with.
#[derive(Clone, Copy)]
struct Options {
    material: Material,
    surface: Surface,
    brush_m: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self { material: Material::Brick, surface: Surface::Tile, brush_m: 8.0 }
    }
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let Some(open_map) = OpenMap::current(cx) else { return maps::offer_a_new_one(cx, ui) };
    let mut editor = std::mem::take(cx.states.get_mut::<MapEditor>());
    editor.turn_to(open_map.map_path);
    editor.selection.clone_from(cx.view.map_selection.on(open_map.map_path));
    editor.selection.retain(|part| open_map.drawing.shape(*part).is_some());
    widgets::bar(ui, "map", |ui| editor.controls(cx, ui, &open_map));
    egui::Panel::left("tools").resizable(false).exact_size(120.0).show(ui, |ui| editor.toolbox(ui));
    egui::Panel::bottom("hint").resizable(false).show(ui, |ui| {
        ui.add_space(3.0);
        ui.add(egui::Label::new(egui::RichText::new(editor.tool.hint()).weak()).truncate());
    });
    editor.draw(cx, ui, &open_map);
    cx.view.map_selection.parts.clone_from(&editor.selection);
    cx.view.map_selection.floor = editor.camera.floor;
    *cx.states.get_mut::<MapEditor>() = editor;
}

impl MapEditor {
    /// Starts afresh if this is another map.
    pub fn turn_to(&mut self, path: &str) {
        if self.path != path {
            *self = Self { path: path.to_owned(), options: self.options, ..Self::default() };
        }
    }

    fn controls(&mut self, cx: &mut Cx, ui: &mut Ui, open_map: &OpenMap) {
        maps::chooser(cx, ui, open_map.name);
        let options = &mut self.options;
        match self.tool {
            Tool::Room | Tool::Wall | Tool::LowWall => widgets::pick(
                ui,
                "Material to build with",
                "What the new walls are made of",
                &mut options.material,
            ),
            Tool::Ground => widgets::pick(
                ui,
                "Ground to paint",
                "What to cover the ground with",
                &mut options.surface,
            ),
            Tool::Elevation => {
                ui.weak("Brush");
                let (range, help) = (3.0..=60.0, "How far round the pointer the ground moves");
                let slider = egui::Slider::new(&mut options.brush_m, range.clone()).max_decimals(1);
                widgets::name(&ui.add(slider.show_value(false)).help(help), "Radius of the brush");
                let (texts, shown) =
                    (["Radius of the brush, in metres", help], options.brush_m.to_string());
                let read = |text: &str| widgets::number::decimal_within(text, &range);
                options.brush_m = widgets::number::entry(ui, texts, 40.0, &shown, read)
                    .unwrap_or(options.brush_m);
                ui.weak("m");
            }
            _ => {}
        }
        for (label, purpose, help) in [
            (
                "Import…",
                Purpose::ImportMap,
                "Adds a map from Tiled, a floor plan, OpenStreetMap, GeoJSON or a grid of heights",
            ),
            ("Trace a picture…", Purpose::Picture, "Lays a floor plan under the map, to draw over"),
            ("Load heights…", Purpose::Heights, "Shapes the ground from a picture: white is high"),
        ] {
            cx.requests.extend(
                widgets::button(ui, label, help)
                    .clicked()
                    .then_some(Request::File(FileRequest::Pick(purpose))),
            );
        }
        if let Some(path) =
            open_map.scenario_path.filter(|it| Some(*it) != cx.run.choice.scenario.as_deref())
        {
            let button = ui.button("Run on this map").help("Choose its scenario as the one to run");
            cx.requests
                .extend(button.clicked().then(|| Request::Run(Control::Scenario(path.to_owned()))));
        }
    }

    fn toolbox(&mut self, ui: &mut Ui) {
        egui::ScrollArea::vertical().show(ui, |ui| {
            ui.add_space(4.0);
            for tool in Tool::ALL {
                let icon = Some((tool.icon(), ui.visuals().weak_text_color()));
                let row = widgets::Row {
                    icon,
                    is_selected: tool == self.tool,
                    help: tool.hint(),
                    ..widgets::Row::new(tool.name())
                }
                .show(ui, tool.name());
                widgets::name(&row, &format!("{} tool", tool.name()));
                if row.clicked() {
                    (self.tool, self.gesture) = (tool, None);
                }
            }
        });
    }

    fn draw(&mut self, cx: &mut Cx, ui: &mut Ui, open_map: &OpenMap) {
        let frame =
            {
                let site = self.site(cx, &open_map.drawing.map);
                let starts = open_map.drawing.scenario.agents.iter().map(|it| it.at.at.into());
                picture::frame(
                    &site,
                    starts.chain(open_map.drawing.map.pictures.iter().flat_map(|it| {
                        [it.at.into(), [it.at.0 + it.width, it.at.1 + it.width * 0.7]]
                    })),
                )
            };
        let viewport = self.camera.viewport(
            ui,
            "Map canvas",
            frame,
            &[PointerButton::Middle, PointerButton::Secondary],
        );
        let preview = self.gestures(cx, ui, &viewport, open_map);
        let drawing = preview.as_ref().unwrap_or(&open_map.drawing);
        let site = self.site(cx, &drawing.map);
        let (ground, fixtures) = self.camera.scenery(&site);
        viewport.paint(ground);
        self.pictures.paint(cx, &viewport, &drawing.map);
        overlay::grid(&viewport);
        overlay::walls_below(&viewport, &drawing.map);
        viewport.paint(fixtures);
        viewport.paint(&picture::doors(
            &site,
            viewport.floor,
            |door| site.terrain.door_states()[door],
            None,
        ));
        overlay::fittings(&viewport, &drawing.map, &self.selection);
        viewport.paint(&picture::markers(&site, viewport.floor));
        for agent in &drawing.scenario.agents {
            viewport.paint(&picture::tasks(
                &site,
                sandtable_site::position_of(agent.at),
                &agent.orders,
                (0, None),
                viewport.floor,
            ));
        }
        overlay::room_numbers(&viewport, &site);
        overlay::agents(&viewport, &site, &drawing.scenario);
        overlay::problems(cx, &viewport, open_map);
        overlay::selection(&viewport, drawing, &self.selection);
        self.cursor(ui, &viewport, drawing);
        viewport.key([]);
        self.camera.buttons(ui, &viewport, drawing.map.top_floor().saturating_add(1).min(99));
    }

    /// A map's site, without the parts that cannot be built, so that the rest can be seen and mended.
    fn site(&mut self, cx: &Cx, map: &Map) -> Site {
        if let Some((_, site)) = self.built.as_ref().filter(|(built, _)| built == map) {
            return site.clone();
        }
        let numbers = Numbers::of(cx.session.project());
        let mut drawing = Drawing { map: map.clone(), scenario: Scenario::default() };
        let site = loop {
            let problems = match Site::new("", &drawing.map, &numbers) {
                Ok(site) => break site,
                Err(problems) => problems,
            };
            match problems.iter().map(|it| Part::at(&it.place)).collect::<Option<Vec<Part>>>() {
                Some(parts) => drawing.delete(&parts),
                None if drawing.map.relief.take().is_some()
                    | drawing.map.extent.take().is_some() => {}
                None => drawing.map = Map::default(),
            }
        };
        self.built.insert((map.clone(), site)).1.clone()
    }

    fn select(&mut self, cx: &mut Cx, parts: Vec<Part>) {
        if let [Part(Kind::Agent, index)] = parts[..] {
            cx.ask(Request::Run(Control::SelectEntry { map: self.path.clone(), index }));
        }
        self.selection = parts;
        cx.ask(Request::Inspect(Subject::Map));
    }
}

impl Options {
    fn surface_name(self) -> String {
        self.surface.name().to_lowercase()
    }
}
