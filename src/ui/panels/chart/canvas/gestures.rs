//! What the pointer does on the canvas. A drag is one edit, made when it ends; Escape abandons it.

use std::collections::BTreeMap;

use egui::{CursorIcon, Key, PointerButton, Pos2, Rect, Ui, Vec2};
use sandtable_chart::{BADGE_RADIUS, Shape, ShapeKind};
use sandtable_model::{Connector, ConnectorId, ElementId, Point, Variant};
use sandtable_project::{ChartEdit, Selection};

use super::super::adding::{Adding, Spot};
use super::super::camera::{self, Camera, Framing};
use super::super::filling::{Filling, PlacedSlot, slots};
use super::super::hit::{Hit, REACH, ends, handled_shape, handles, hit, progress, selected_route};
use super::super::paint::Painter;
use super::super::scene::Scene;
use super::super::snapping;
use super::Canvas;
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::elements::can_lead_on;
use crate::ui::shared::pane::Pane;
use crate::ui::shared::view::{Navigation, only_connector};
use crate::ui::widgets;

/// How fast the view follows a drag that has left the canvas, in points a second.
const EDGE_SPEED: f32 = 500.0;

/// A drag that is under way. Its places are on the chart.
pub(super) enum Gesture {
    Pan,
    Box {
        from: Pos2,
        kept: Selection,
    },
    Move {
        held: ElementId,
        grip: Vec2,
        positions: BTreeMap<ElementId, Point>,
        guides: Vec<Pos2>,
        onto: Option<ConnectorId>,
    },
    Connect {
        from: ElementId,
        start: Pos2,
        onto: Option<ElementId>,
    },
    Reconnect {
        connector: Connector,
        is_head: bool,
        fixed: Pos2,
        onto: Option<ElementId>,
    },
    Bend {
        connector: ConnectorId,
        through: Vec<Point>,
        index: usize,
    },
}

impl Gesture {
    /// The element or connector that a drop would land on.
    pub fn target(&self) -> Option<&str> {
        match self {
            Self::Move { onto, .. } => onto.as_deref(),
            Self::Connect { onto, .. } | Self::Reconnect { onto, .. } => onto.as_deref(),
            _ => None,
        }
    }

    /// The variant as it looks while the gesture is under way.
    pub fn preview(&self, scene: &Scene) -> Option<Variant> {
        let placed = || {
            let positions = scene
                .geometry
                .shapes
                .iter()
                .map(|shape| (shape.id.clone(), shape.position()))
                .collect();
            Variant { positions, ..scene.chart.variant.clone() }
        };
        match self {
            Self::Move { positions, .. } => {
                let mut variant = placed();
                variant.positions.extend(positions.clone());
                Some(variant)
            }
            Self::Bend { connector, through, .. } => {
                let mut variant = placed();
                variant.bends.insert(connector.clone(), through.clone());
                Some(variant)
            }
            _ => None,
        }
    }
}

impl Canvas {
    pub(super) fn read_pointer(&mut self, cx: &mut Cx, ui: &Ui, scene: &Scene) {
        let response = &scene.response;
        self.scroll_and_zoom(ui, scene);
        let to_chart = self.camera.to_chart();
        let (origin, latest, modifiers) = ui.input(|input| {
            (input.pointer.press_origin(), input.pointer.latest_pos(), input.modifiers)
        });
        let at = to_chart * response.interact_pointer_pos().or(latest).unwrap_or_default();
        let extends = modifiers.shift || modifiers.command;
        let is_pressed =
            response.drag_started() || response.clicked() || response.secondary_clicked();
        if is_pressed {
            // Or the chart would shift under the pointer with every edit.
            self.camera.framing = Framing::Free;
            if !scene.is_open {
                cx.view.go(Navigation::Open(scene.chart.at.clone()));
            }
            widgets::drop_focus(ui.ctx());
            ui.ctx().request_repaint();
        }
        if response.drag_started() {
            let origin = origin.map_or(at, |origin| to_chart * origin);
            let pans = !response.drag_started_by(PointerButton::Primary)
                || ui.input(|input| input.key_down(Key::Space));
            self.gesture =
                Some(if pans { Gesture::Pan } else { self.begin(cx, scene, origin, extends) });
        }
        if ui.input(|input| input.key_pressed(Key::Escape))
            && self.gesture.take().is_none()
            && !self.is_busy()
            && cx.keyboard.draft.is_none()
        {
            cx.view.selection = Selection::default();
        }
        if self.gesture.is_some() {
            self.carry_on(cx, ui, scene, at);
        }
        if let Some(gesture) = self.gesture.take_if(|_| !response.dragged()) {
            self.finish(cx, scene, gesture, at);
        }
        if response.clicked() || response.secondary_clicked() {
            self.click(cx, scene, at, extends);
        }
        if response.hovered()
            && matches!(hit(cx, scene, at, self.camera.zoom), Hit::Handle(..) | Hit::End(..))
        {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
    }

    /// A wheel or two fingers pan, and with Ctrl or a pinch they zoom.
    fn scroll_and_zoom(&mut self, ui: &Ui, scene: &Scene) {
        let Some(pointer) =
            scene.response.hover_pos().filter(|_| self.adding.is_none() && self.filling.is_none())
        else {
            return;
        };
        self.camera.follow_wheel(ui, pointer);
    }

    fn click(&mut self, cx: &mut Cx, scene: &Scene, at: Pos2, extends: bool) {
        let route = scene.geometry.route_at(camera::chart_vector(at), REACH / self.camera.zoom);
        let clicked = match (hit(cx, scene, at, self.camera.zoom), route) {
            (Hit::Shape(shape), _) | (Hit::Handle(shape, _), None) => Selection::element(&shape.id),
            (_, Some(route)) => Selection::connector(&route.id),
            _ => {
                if scene.response.double_clicked() {
                    self.adding = Some(Adding::new(Spot::free(at)));
                }
                Selection::default()
            }
        };
        let is_plain =
            !extends && !scene.response.secondary_clicked() && !scene.response.double_clicked();
        if is_plain && let Some(slot) = slots(cx, scene).iter().find(|it| it.area.contains(at)) {
            self.filling = Filling::new(scene, slot);
        }
        let (old, is_nothing) = (&cx.view.selection, clicked == Selection::default());
        cx.view.select(if extends {
            Selection {
                elements: &old.elements ^ &clicked.elements,
                connectors: &old.connectors ^ &clicked.connectors,
            }
        } else if scene.response.secondary_clicked() && !is_nothing && old.includes(&clicked) {
            old.clone()
        } else {
            clicked
        });
        if scene.response.double_clicked() && !extends && !is_nothing {
            match only_connector(&cx.view.selection) {
                Some(connector) => {
                    self.adding = Some(Adding::new(Spot::on_connector(connector, at)))
                }
                None if scene
                    .geometry
                    .shape_at(camera::chart_vector(at))
                    .is_some_and(|it| it.is_folded()) =>
                {
                    cx.ask(Request::Show(Pane::INSPECTOR))
                }
                None if slots(cx, scene).iter().any(PlacedSlot::is_empty) => {
                    self.filling = Filling::first(cx, scene, false)
                }
                None => cx.requests.extend(
                    (commands::ENTER.request)(cx).or_else(|| (commands::EDIT_TEXT.request)(cx)),
                ),
            }
        }
    }

    fn begin(&self, cx: &mut Cx, scene: &Scene, at: Pos2, extends: bool) -> Gesture {
        let variant = scene.chart.variant;
        match hit(cx, scene, at, self.camera.zoom) {
            Hit::Handle(shape, start) => {
                Gesture::Connect { from: shape.id.clone(), start, onto: None }
            }
            Hit::End(route, is_head) => {
                let connector = variant.connector(&route.id).cloned().unwrap_or_default();
                Gesture::Reconnect {
                    connector,
                    is_head,
                    fixed: ends(route)[usize::from(!is_head)],
                    onto: None,
                }
            }
            Hit::Shape(shape) => {
                if extends {
                    cx.view.selection.elements.insert(shape.id.clone());
                } else if !cx.view.selection.elements.contains(&shape.id) {
                    cx.view.select(Selection::element(&shape.id));
                }
                let grip = at - camera::point_pos(shape.position());
                Gesture::Move {
                    held: shape.id.clone(),
                    grip,
                    positions: BTreeMap::new(),
                    guides: Vec::new(),
                    onto: None,
                }
            }
            Hit::Route(route) => {
                cx.view.select(Selection::connector(&route.id));
                let mut through = variant.bends.get(&route.id).cloned().unwrap_or_default();
                let held = through.iter().position(|bend| {
                    camera::point_pos(*bend).distance(at) <= 2.0 * REACH / self.camera.zoom
                });
                let index = held.unwrap_or_else(|| {
                    let index = through
                        .iter()
                        .filter(|bend| {
                            progress(route, camera::point_pos(**bend)) < progress(route, at)
                        })
                        .count();
                    through.insert(index, camera::point(at));
                    index
                });
                Gesture::Bend { connector: route.id.clone(), through, index }
            }
            Hit::Nothing => Gesture::Box {
                from: at,
                kept: if extends { cx.view.selection.clone() } else { Selection::default() },
            },
        }
    }

    fn carry_on(&mut self, cx: &mut Cx, ui: &Ui, scene: &Scene, at: Pos2) {
        let Some(gesture) = &mut self.gesture else { return };
        let (geometry, variant, zoom) = (&scene.geometry, scene.chart.variant, self.camera.zoom);
        match gesture {
            Gesture::Pan => return self.camera.pan(scene.response.drag_delta()),
            Gesture::Box { from, kept } => {
                let area = Rect::from_two_pos(*from, at);
                let mut selection = kept.clone();
                let inside = geometry
                    .shapes
                    .iter()
                    .filter(|shape| area.intersects(camera::rect(shape.rect)));
                selection.elements.extend(inside.map(|shape| shape.id.clone()));
                cx.view.select(selection);
            }
            Gesture::Move { held, grip, positions, guides, onto } => {
                let moving = &cx.view.selection.elements;
                let (centre, found) = match ui.input(|input| input.modifiers.alt) {
                    true => (at - *grip, Vec::new()),
                    false => snapping::snap(at - *grip, geometry, zoom, |id| moving.contains(id)),
                };
                let shift = geometry
                    .shape(held)
                    .map_or(Vec2::ZERO, |shape| centre - camera::point_pos(shape.position()));
                let moved = |shape: &Shape| {
                    (shape.id.clone(), camera::point(camera::point_pos(shape.position()) + shift))
                };
                (*positions, *guides) = (
                    geometry
                        .shapes
                        .iter()
                        .filter(|it| moving.contains(&it.id))
                        .map(moved)
                        .collect(),
                    found,
                );
                let is_loose = moving.len() == 1
                    && variant.element(held).is_some_and(can_lead_on)
                    && variant.connectors.iter().all(|it| it.from != *held && it.to != *held);
                let route = geometry.route_at(camera::chart_vector(centre), 2.0 * REACH / zoom);
                *onto = route.filter(|_| is_loose).map(|route| route.id.clone());
            }
            Gesture::Connect { onto, .. } | Gesture::Reconnect { onto, .. } => {
                let shape = geometry
                    .shape_at(camera::chart_vector(at))
                    .filter(|shape| shape.kind != ShapeKind::Note);
                *onto = shape.map(|shape| shape.id.clone());
            }
            Gesture::Bend { through, index, .. } => through[*index] = snapping::on_grid(at),
        }
        follow_past_the_edge(&mut self.camera, ui, at);
    }

    fn finish(&mut self, cx: &mut Cx, scene: &Scene, gesture: Gesture, at: Pos2) {
        let edit = match gesture {
            Gesture::Move { held, positions, onto: Some(connector), .. } => {
                ChartEdit::Insert { connector, at: positions[&held], element: held }
            }
            Gesture::Move { positions, .. } => ChartEdit::Move(positions),
            Gesture::Connect { from, onto: Some(to), .. } => ChartEdit::Connect { from, to },
            Gesture::Connect { from, .. } => {
                let (at, _) =
                    snapping::snap(at, &scene.geometry, self.camera.zoom / 3.0, |_| false);
                return self.adding = Some(Adding::new(Spot::after(&from, at)));
            }
            Gesture::Reconnect { connector, is_head: true, onto: Some(to), .. } => {
                ChartEdit::SetConnector(Connector { to, ..connector })
            }
            Gesture::Reconnect { connector, onto: Some(from), .. } => {
                ChartEdit::SetConnector(Connector { from, ..connector })
            }
            Gesture::Bend { connector, through, .. } => ChartEdit::Bend { connector, through },
            Gesture::Pan | Gesture::Box { .. } | Gesture::Reconnect { .. } => return,
        };
        cx.edit(scene.chart.edit(edit));
    }

    pub(super) fn paint_gesture(&self, cx: &Cx, painter: &Painter, scene: &Scene) {
        let pointer = scene
            .response
            .interact_pointer_pos()
            .or(scene.response.hover_pos())
            .map(|pos| self.camera.to_chart() * pos);
        match (&self.gesture, pointer) {
            (Some(Gesture::Box { from, .. }), Some(at)) => {
                painter.selection_box(Rect::from_two_pos(*from, at))
            }
            (
                Some(
                    Gesture::Connect { start, .. }
                    | Gesture::Reconnect { fixed: start, is_head: true, .. },
                ),
                Some(at),
            ) => painter.wire(*start, at),
            (Some(Gesture::Reconnect { fixed, .. }), Some(at)) => painter.wire(at, *fixed),
            (Some(Gesture::Move { held, positions, guides, .. }), _) => {
                let centre = positions.get(held).map(|centre| camera::point_pos(*centre));
                centre.into_iter().for_each(|centre| {
                    guides.iter().for_each(|other| painter.guide(centre, *other))
                });
            }
            (None, _) if !self.is_busy() => {
                let shape = pointer.and_then(|at| handled_shape(scene, at, self.camera.zoom));
                if let Some(slot) = slots(cx, scene)
                    .iter()
                    .find(|it| pointer.is_some_and(|at| it.area.contains(at)))
                {
                    painter.slot_outline(slot.area);
                }
                let route = selected_route(cx, scene);
                let badges =
                    scene.geometry.routes.iter().filter_map(|route| route.badge).map(camera::pos);
                let bends = route
                    .and_then(|route| scene.chart.variant.bends.get(&route.id))
                    .into_iter()
                    .flatten();
                let grips = route
                    .into_iter()
                    .flat_map(ends)
                    .chain(bends.map(|bend| camera::point_pos(*bend)));
                shape
                    .into_iter()
                    .flat_map(|shape| handles(shape, self.camera.zoom))
                    .filter(|dot| {
                        badges.clone().all(|badge| badge.distance(*dot) > BADGE_RADIUS + REACH)
                    })
                    .chain(grips)
                    .for_each(|at| painter.handle(at));
            }
            _ => {}
        }
    }
}

fn follow_past_the_edge(camera: &mut Camera, ui: &Ui, at: Pos2) {
    let on_screen = camera.to_screen() * at;
    let beyond = on_screen - camera.screen.clamp(on_screen);
    if beyond != Vec2::ZERO {
        camera.pan(-beyond.normalized() * EDGE_SPEED * ui.input(|input| input.stable_dt).min(0.05));
        ui.ctx().request_repaint();
    }
}
