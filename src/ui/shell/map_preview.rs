//! The dialog that shows what an import would make, with its scale and its choices.

use std::sync::Arc;
use std::time::Duration;

use egui::ecolor::Hsva;
use egui::{Mesh, PointerButton, Rect, TextEdit, Ui, Vec2, vec2};
use sandtable_exchange::maps::TileChoices;
use sandtable_site::{Numbers, Site};

use crate::importing::maps::{MapImport, NewMap};
use crate::picture;
use crate::ui::shared::background_query::BackgroundQuery;
use crate::ui::shared::context::{Cx, DialogForm, Request};
use crate::ui::shared::file_request::FileRequest;
use crate::ui::widgets::viewport::{Camera, MapViewport};
use crate::ui::widgets::{self, Help, number};

const WIDTH: f32 = 640.0;
/// The share of the window's height that the picture takes.
const PICTURE_SHARE: f32 = 0.4;
const NOTES_HEIGHT: f32 = 110.0;
/// Most imports take less, and so are shown in the frame that asked for them.
const PATIENCE: Duration = Duration::from_millis(150);

type Made = Result<(Arc<NewMap>, Option<Site>), String>;

pub struct MapPreview {
    import: MapImport,
    query: BackgroundQuery<MapImport, Made>,
    /// The last map that could be made. Its controls stay while a choice is wrong, so that it can be changed back.
    shown: Option<(Arc<NewMap>, Option<Site>)>,
    /// What the present choices make, once that is known.
    ready: Option<Arc<NewMap>>,
    camera: Camera,
}

impl MapPreview {
    pub fn new(import: MapImport) -> Self {
        Self {
            import,
            query: BackgroundQuery::default(),
            shown: None,
            ready: None,
            camera: Camera::default(),
        }
    }

    fn controls(&mut self, ui: &mut Ui, new: Option<&NewMap>) {
        ui.weak("Name");
        let name = ui.add(TextEdit::singleline(&mut self.import.name).desired_width(150.0));
        widgets::name(
            &name.help("A map of this name is renewed, and keeps what you have added to it"),
            "Name of the map",
        );
        let options = &mut self.import.options;
        if let Some((unit, scale)) = new.and_then(|it| it.imported.scale) {
            ui.weak(format!("A {unit} is"));
            let (texts, shown) = (
                ["Scale", "The file's scale, in metres"],
                options.scale.unwrap_or(scale).to_string(),
            );
            let read = |text: &str| number::decimal_within(text, &(0.001..=1_000.0));
            options.scale = number::entry(ui, texts, 52.0, &shown, read).or(options.scale);
            ui.weak("m");
        }
        if new.is_some_and(|it| it.imported.uses_the_seed) {
            let (texts, seed) = (
                ["Seed of the map", "The same seed always makes up the same"],
                options.seed.unwrap_or(1),
            );
            options.seed = number::seed(ui, "Seed", texts, seed).or(options.seed);
            if widgets::button(ui, "Another", "Tries the next seed").clicked() {
                options.seed = Some(seed.wrapping_add(1));
            }
        }
    }

    fn layers(&mut self, ui: &mut Ui, choices: &TileChoices) {
        ui.weak("Solid layers");
        for (name, mut is_solid) in choices.layers.iter().cloned() {
            if ui
                .checkbox(&mut is_solid, &name)
                .help("Makes every tile and shape of this layer solid")
                .changed()
            {
                self.import.options.solid_layers.insert(name, is_solid);
            }
        }
    }

    fn picture(&mut self, ui: &mut Ui, site: &Site, choices: Option<&TileChoices>) {
        let viewport = self.camera.viewport(
            ui,
            "Preview of the map",
            picture::frame(site, []),
            &[PointerButton::Primary],
        );
        let (ground, fixtures) = self.camera.scenery(site);
        viewport.paint(ground);
        choices.into_iter().for_each(|choices| paint_tiles(&viewport, choices));
        viewport.paint(fixtures);
        viewport.paint(&picture::doors(
            site,
            viewport.floor,
            |door| site.terrain.door_states()[door],
            None,
        ));
        viewport.paint(&picture::markers(site, viewport.floor));
        viewport.key([]);
        let under = viewport.response.hover_pos().map(|pointer| viewport.place(pointer));
        let tile = choices.zip(under).and_then(|(choices, place)| {
            let (_, tile) = choices
                .cells
                .iter()
                .find(|(middle, _)| (*middle - place).abs().cmple(choices.cell_m / 2.0).all())?;
            choices.tiles.get(*tile)
        });
        if let Some((name, is_solid)) = tile {
            viewport.message(
                &format!(
                    "Tile {name}: click to make it {}",
                    if *is_solid { "open" } else { "solid" }
                ),
                viewport.theme.text,
            );
            self.import
                .options
                .solid_tiles
                .extend(viewport.response.clicked().then(|| (name.clone(), !is_solid)));
        }
        self.camera.buttons(ui, &viewport, site.map.top_floor());
    }
}

/// Gives each kind of tile a tint of its own, as the tileset's pictures are not read.
fn paint_tiles(viewport: &MapViewport, choices: &TileChoices) {
    const MOST_SHOWN: usize = 60_000;
    const GOLDEN_TURN: f32 = 0.618_034;
    let (mut mesh, size) =
        (Mesh::default(), Vec2::from(choices.cell_m.to_array().map(|it| viewport.points(it))));
    let squares = choices
        .cells
        .iter()
        .map(|(middle, tile)| (Rect::from_center_size(viewport.at(*middle), size), *tile));
    for (square, tile) in
        squares.filter(|(square, _)| square.intersects(viewport.rect())).take(MOST_SHOWN)
    {
        mesh.add_colored_rect(
            square,
            Hsva::new((tile as f32 * GOLDEN_TURN).fract(), 0.75, 0.35, 0.3).into(),
        );
    }
    viewport.painter.add(mesh);
}

impl DialogForm for MapPreview {
    fn show(&mut self, cx: &Cx, ui: &mut Ui) {
        ui.set_width(WIDTH);
        let shown = self.shown.clone();
        let choices = shown.as_ref().and_then(|(new, _)| new.imported.tiles.as_ref());
        let options = self.import.options.clone();
        ui.horizontal_wrapped(|ui| self.controls(ui, shown.as_ref().map(|(new, _)| &**new)));
        if options != self.import.options {
            // The Enter that ends a number shows its effect, and does not add the map unseen.
            ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
        }
        if let Some(choices) = choices {
            ui.horizontal_wrapped(|ui| self.layers(ui, choices));
            widgets::hint(ui, "Click a tile in the picture to make all like it solid or open.");
        }
        if let Some((_, Some(site))) = &shown {
            let (area, _) = ui.allocate_exact_size(
                vec2(WIDTH, ui.ctx().content_rect().height() * PICTURE_SHARE),
                egui::Sense::hover(),
            );
            self.picture(&mut ui.new_child(egui::UiBuilder::new().max_rect(area)), site, choices);
        }

        self.query.ask(ui.ctx(), self.import.clone(), PATIENCE, || {
            let project = cx.session.project().clone();
            move |import: &MapImport| {
                let new = import.carry_out(&project)?;
                let site = Site::new(&new.path, &new.imported.map, &Numbers::of(&project)).ok();
                Ok((Arc::new(new), site))
            }
        });
        self.ready = None;
        match self.query.answer_to(&self.import) {
            None => widgets::hint(ui, "Reading…"),
            Some(Err(reason)) => _ = ui.colored_label(cx.theme.error, reason.as_str()),
            Some(Ok(made)) => {
                if !shown.is_some_and(|(new, _)| Arc::ptr_eq(&new, &made.0)) {
                    ui.ctx().request_repaint();
                }
                (self.shown, self.ready) = (Some(made.clone()), Some(made.0.clone()));
                egui::ScrollArea::vertical()
                    .max_height(NOTES_HEIGHT)
                    .show(ui, |ui| report(cx, ui, &made.0));
            }
        }
    }

    fn answer(&self, _: &Cx) -> Option<(&'static str, Request)> {
        let new = self.ready.clone()?;
        let label = match (new.is_renewed, &new.loss) {
            (_, Some(_)) => "Replace the map",
            (true, _) => "Renew the map",
            _ => "Add the map",
        };
        Some((label, Request::File(FileRequest::AddMap(new, self.import.file.clone()))))
    }
}

fn report(cx: &Cx, ui: &mut Ui, new: &NewMap) {
    if let Some(loss) = &new.loss {
        let text = format!(
            "The map {} would lose some of your work, as {loss}. Choose another name to keep both.",
            new.name()
        );
        ui.colored_label(cx.theme.warning, text);
    }
    ui.label(format!(
        "{}.{}",
        new.contents(),
        if new.is_renewed { " Your markers and patrols are kept." } else { "" }
    ));
    new.imported.notes.iter().for_each(|note| widgets::hint(ui, note));
}
