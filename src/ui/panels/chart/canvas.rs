//! One chart on screen: its state between frames, and the order in which its parts act.

mod gestures;

use std::sync::Arc;

use egui::{Pos2, Rect, Sense, Ui};
use gestures::Gesture;
use sandtable_chart::{Chart, Lettering};
use sandtable_compiler::words;
use sandtable_model::{ElementKind, Variant};
use sandtable_project::{Selection, assist};

use super::adding::{self, Adding};
use super::camera::{self, Camera, Framing};
use super::differences::Differences;
use super::filling::{Filling, slots};
use super::paint::Painter;
use super::scene::{Scene, callee};
use super::typing::Typing;
use super::{accessibility, debugging, minimap, snapping};
use crate::review::Review;
use crate::ui::shared::context::{CanvasRequest, Cx, OpenChart};
use crate::ui::shared::view::only_element;
use crate::ui::shared::{commands, coverage, rows};

#[derive(Default)]
pub struct Canvas {
    /// The requests that wait until the canvas is next shown, as they need its geometry.
    pub requests: Vec<CanvasRequest>,
    camera: Camera,
    gesture: Option<Gesture>,
    typing: Option<Typing>,
    adding: Option<Adding>,
    filling: Option<Filling>,
    /// What is marked on the chart, at the revision of `drawn` and for a review if one is shown.
    differences: Option<(Option<Arc<Review>>, Arc<Differences>)>,
    /// Where on the chart the context menu was opened.
    menu_at: Option<Pos2>,
    /// The geometry at a revision of the project, with formulas or in words.
    drawn: Option<((u64, bool), Arc<Chart>)>,
    /// The geometry of a gesture under way, with the variant that it was made from.
    dragged: Option<(Variant, Arc<Chart>)>,
    thumbnail: Option<minimap::Thumbnail>,
}

/// Routing all connectors again would be too slow to follow the pointer in a larger chart.
const MOST_ELEMENTS_ROUTED_LIVE: usize = 150;

impl Canvas {
    pub fn is_busy(&self) -> bool {
        self.gesture.is_some() || self.has_a_field()
    }

    /// Whether a field is open on it, or may be about to open.
    pub fn expects_typing(&self) -> bool {
        !self.requests.is_empty() || self.has_a_field()
    }

    fn has_a_field(&self) -> bool {
        self.typing.is_some() || self.adding.is_some() || self.filling.is_some()
    }

    pub(super) fn show(&mut self, cx: &mut Cx, ui: &mut Ui, chart: &OpenChart) {
        let geometry = self.geometry(cx, chart);
        self.camera.screen = ui.max_rect();
        self.frame(cx, chart, &geometry);
        let is_open = cx.view.chart.as_ref() == Some(&chart.at);
        accessibility::describe(cx, ui, chart, &geometry, &mut self.camera, is_open);
        let response =
            ui.interact(ui.max_rect(), ui.id().with("canvas"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Panel, true, "Canvas"));
        let scene = Scene { chart, geometry, is_open, response };

        for request in std::mem::take(&mut self.requests) {
            self.carry_out(cx, ui, &scene, request);
        }
        self.read_pointer(cx, ui, &scene);
        let target = adding::take_drop(cx, &scene, &mut self.camera);
        let shown = self.geometry_with_gesture(cx, &scene);
        let mut painter = Painter::new(cx, ui, &scene, self.camera);
        painter.differences = self.differences(cx, chart);
        painter.hidden = self.typing.as_ref().map(|typing| typing.element.clone());
        painter
            .chart(&shown, target.as_deref().or(self.gesture.as_ref().and_then(Gesture::target)));
        coverage::paint_coverage(cx, ui, &chart.at, &shown, self.camera.to_screen());
        debugging::paint(cx, ui, chart, &shown, self.camera);
        self.paint_gesture(cx, &painter, &scene);
        self.explain_what_is_hovered(cx, &scene);
        minimap::show(cx, ui, &shown, &mut self.camera, &mut self.thumbnail);

        self.context_menu(cx, &scene);
        let is_free = is_open && self.typing.is_none();
        self.filling = self
            .filling
            .take()
            .filter(|_| is_free)
            .and_then(|it| it.show(cx, ui, &scene, self.camera));
        self.typing = self
            .typing
            .take()
            .filter(|_| is_open)
            .and_then(|it| it.show(cx, ui, &scene, self.camera));
        self.adding = self
            .adding
            .take()
            .filter(|_| is_open)
            .and_then(|it| it.show(cx, ui, &scene, self.camera));
    }

    fn frame(&mut self, cx: &Cx, chart: &OpenChart, geometry: &Chart) {
        let current = cx.run.current_nodes(&chart.at);
        let live = geometry.shapes.iter().find(|it| current.contains(&it.id.as_str()));
        let [first, live] = [geometry.shapes.iter().find(|it| it.marks.initial), live]
            .map(|shape| shape.map(|it| camera::rect(it.rect)));
        let is_following = cx.view.follows_agent && cx.view.selection == Selection::default();
        self.camera.frame(camera::rect(geometry.bounds), first, live.filter(|_| is_following));
    }

    fn geometry(&mut self, cx: &Cx, chart: &OpenChart) -> Arc<Chart> {
        let revision = (cx.session.revision(), cx.view.shows_formulas);
        let make = || {
            self.differences = None;
            (revision, Arc::new(lettered(cx, chart, chart.variant)))
        };
        self.drawn.take_if(|(drawn_at, _)| *drawn_at != revision);
        self.drawn.get_or_insert_with(make).1.clone()
    }

    fn differences(&mut self, cx: &Cx, chart: &OpenChart) -> Arc<Differences> {
        let review = cx.view.review.clone();
        self.differences.take_if(|(known, _)| {
            known.as_ref().map(Arc::as_ptr) != review.as_ref().map(Arc::as_ptr)
        });
        let make = || {
            let unmerged = cx.session.project().file(chart.path).and_then(|file| file.unmerged());
            let differences = Differences::of(chart, review.as_deref(), unmerged, |other| {
                lettered(cx, chart, other)
            });
            (review.clone(), Arc::new(differences))
        };
        self.differences.get_or_insert_with(make).1.clone()
    }

    fn geometry_with_gesture(&mut self, cx: &Cx, scene: &Scene) -> Arc<Chart> {
        let Some(variant) = self.gesture.as_ref().and_then(|gesture| gesture.preview(scene)) else {
            self.dragged = None;
            return scene.geometry.clone();
        };
        self.dragged.take_if(|(old, _)| *old != variant);
        let make = || {
            let chart = match variant.elements.len() {
                ..=MOST_ELEMENTS_ROUTED_LIVE => lettered(cx, scene.chart, &variant),
                _ => scene.geometry.with_shapes_at(&variant.positions),
            };
            (variant, Arc::new(chart))
        };
        self.dragged.get_or_insert_with(make).1.clone()
    }

    fn carry_out(&mut self, cx: &mut Cx, ui: &Ui, scene: &Scene, request: CanvasRequest) {
        let pointer = self
            .menu_at
            .take()
            .or(scene.response.hover_pos().map(|pos| self.camera.to_chart() * pos));
        let geometry = &scene.geometry;
        let selected = || {
            geometry.shapes.iter().filter(|shape| cx.view.selection.elements.contains(&shape.id))
        };
        let selected_bounds = selected().map(|shape| camera::rect(shape.rect)).reduce(Rect::union);
        match request {
            CanvasRequest::Add(kind) => cx.ask(
                adding::Spot::for_command(cx, scene, pointer, self.camera).add(scene, kind, true),
            ),
            CanvasRequest::SearchAndAdd => {
                self.adding =
                    Some(Adding::new(adding::Spot::for_command(cx, scene, pointer, self.camera)))
            }
            CanvasRequest::EditText | CanvasRequest::FillIn => {
                let is_new = matches!(request, CanvasRequest::FillIn);
                self.filling = if is_new { Filling::first(cx, scene, true) } else { None };
                // A sentence with slots that needs nothing more is left as it is.
                let is_worded = is_new && !slots(cx, scene).is_empty();
                let typed = only_element(&cx.view.selection).filter(|_| !is_worded);
                self.typing = typed.map(|id| Typing::new(id, is_new));
            }
            CanvasRequest::Paste(clip) => {
                cx.edit(
                    scene.chart.edit(
                        clip.paste_at(snapping::on_grid(pointer.unwrap_or(self.camera.centre))),
                    ),
                );
            }
            CanvasRequest::SelectAll => {
                let elements = geometry.shapes.iter().map(|shape| shape.id.clone()).collect();
                cx.view.select(Selection { elements, ..Selection::default() });
            }
            CanvasRequest::RevealSelection => {
                let routes = geometry
                    .routes
                    .iter()
                    .filter(|route| cx.view.selection.connectors.contains(&route.id));
                let route_start = routes
                    .map(|route| Rect::from_pos(camera::pos(route.points[0])).expand(20.0))
                    .next();
                selected_bounds
                    .or(route_start)
                    .into_iter()
                    .for_each(|bounds| self.camera.reveal(bounds));
            }
            CanvasRequest::Reveal(id) => {
                let shapes = geometry.shape(&id).into_iter();
                shapes.for_each(|it| self.camera.reveal(camera::rect(it.rect)));
            }
            CanvasRequest::Fit => {
                self.camera.framing = Framing::Whole;
                self.frame(cx, scene.chart, geometry);
            }
            CanvasRequest::Zoom(factor) => self
                .camera
                .zoom_by(factor.unwrap_or(1.0 / self.camera.zoom), self.camera.screen.center()),
        }
        ui.ctx().request_repaint();
    }

    fn explain_what_is_hovered(&self, cx: &Cx, scene: &Scene) {
        let Some(pointer) = scene.response.hover_pos().filter(|_| !self.is_busy()) else { return };
        let (variant, at) =
            (scene.chart.variant, camera::chart_vector(self.camera.to_chart() * pointer));
        let element = scene
            .geometry
            .shape_at(at)
            .and_then(|shape| variant.element(&shape.id))
            .map(|it| (it.id.as_str(), &it.comment));
        let connector = || {
            Some(variant.connector(&scene.geometry.route_at(at, 5.0)?.id)?)
                .map(|it| (it.id.as_str(), &it.comment))
        };
        let Some((id, comment)) = element.or_else(connector) else { return };
        let problems: Vec<_> = cx
            .problems()
            .iter()
            .filter(|problem| scene.chart.part_with(problem) == Some(id))
            .collect();
        let callee = scene
            .geometry
            .shape_at(at)
            .and_then(|shape| callee(cx.session.project(), variant, shape));
        let help = callee.map_or("", |behavior| &behavior.help);
        let folded = scene
            .geometry
            .shape_at(at)
            .filter(|it| it.is_folded())
            .map(|it| &variant.elements[it.element]);
        let sentences = folded.map_or_else(String::new, |element| {
            let is_test = |text: &String| matches!(&element.kind, ElementKind::Condition(test) if test == text);
            let said = element.texts().filter(|it| !it.is_empty()).map(|it| words::in_words(cx.symbols(), it, is_test(it)));
            said.collect::<Vec<_>>().join("\n") + "\nDouble-click to change it in the inspector."
        });
        if folded.is_some() || !help.is_empty() || !comment.is_empty() || !problems.is_empty() {
            scene.response.clone().on_hover_ui_at_pointer(|ui| {
                ui.set_max_width(340.0);
                for text in [&sentences, help, comment].into_iter().filter(|text| !text.is_empty())
                {
                    ui.label(text);
                }
                problems.iter().for_each(|problem| rows::explain(cx, ui, problem));
            });
        }
    }

    fn context_menu(&mut self, cx: &mut Cx, scene: &Scene) {
        use commands::*;
        if scene.response.secondary_clicked() {
            self.menu_at =
                scene.response.interact_pointer_pos().map(|pos| self.camera.to_chart() * pos);
        } else if !scene.response.context_menu_opened() {
            self.menu_at = None;
        }
        let groups: &[&[_]] = match &cx.view.selection {
            selection if *selection == Selection::default() => {
                &[ADDITIONS, &[&PASTE, &SELECT_ALL], &[&ARRANGE, &FIT]]
            }
            selection if selection.elements.is_empty() => &[
                &[&ADD],
                &[&WHY, &BREAKPOINT, &RUN_TO],
                &[&INTERRUPT, &EARLIER, &LATER, &STRAIGHTEN],
                &[&DELETE],
            ],
            _ => &[
                &[&EDIT_TEXT, &ENTER, &CONNECT, &FIND_USES],
                &[&WHY, &BREAKPOINT, &RUN_TO],
                &[&MARK_INITIAL, &MARK_CATCH, &MARK_ALWAYS],
                ALIGN,
                &[&CUT, &COPY, &DUPLICATE, &EXTRACT, &DELETE],
            ],
        };
        scene.response.context_menu(|ui| context_menu(cx, ui, groups));
    }
}

/// The geometry of a chart's variant, or of a changed copy of it, in the view that the author has chosen.
fn lettered(cx: &Cx, chart: &OpenChart, variant: &Variant) -> Chart {
    let (symbols, scope, is_words) = (cx.symbols(), cx.scope(chart), !cx.view.shows_formulas);
    let spans = &|text: &str, is_test| {
        let sentence = is_words.then(|| words::sentence(symbols, text, is_test)).flatten();
        sentence.unwrap_or_else(|| assist::coloured(&scope, text))
    };
    Chart::lettered(variant, &|name| symbols.is_behavior(name), Lettering { spans, is_words })
}
