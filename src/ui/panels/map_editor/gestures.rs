//! From the pointer and the keys to edits of a drawing. A gesture is one edit, and Escape abandons it.

use egui::{Align2, Key, PointerButton, Rect, Ui, vec2};
use glam::DVec2;
use sandtable_model::map::{Location, Relief, Spot};
use sandtable_project::drafting::{Drawing, Kind, Part, sculpt, to_the_centimetre};
use sandtable_site::position_of;

use super::MapEditor;
use super::overlay::{facing_handle, grid_m};
use super::tools::{Stroke, Tool, ToolContext};
use crate::ui::shared::context::{Cx, FieldId};
use crate::ui::shared::maps::{self, OpenMap, describe};
use crate::ui::shared::pane::Pane;
use crate::ui::widgets;
use crate::ui::widgets::viewport::MapViewport;

/// How near the pointer must be to a thing, in points.
const REACH: f64 = 8.0;
const LASSO_STEP: f64 = 12.0;
/// How fast the brush raises the ground, as a share of its radius in a second.
const RISE_RATE: f64 = 0.3;

pub enum Gesture {
    Move {
        from: DVec2,
    },
    Reshape(Part, usize),
    Turn(usize),
    Box {
        from: DVec2,
    },
    /// The points so far. The pointer's is the next.
    Points {
        points: Vec<Spot>,
        is_drag: bool,
    },
    Sculpt(Option<Relief>),
}

struct Pointer {
    place: DVec2,
    snapped: Spot,
    reach_m: f64,
    is_shifted: bool,
    is_free: bool,
}

impl MapEditor {
    fn pointer(
        &self,
        ui: &Ui,
        viewport: &MapViewport,
        drawing: &Drawing,
        on_screen: egui::Pos2,
    ) -> Pointer {
        let (place, reach_m, modifiers) =
            (viewport.place(on_screen), REACH / viewport.scale, ui.input(|input| input.modifiers));
        let is_free = modifiers.alt
            || matches!(self.tool, Tool::Door | Tool::Window)
            || (self.tool == Tool::Ground && !modifiers.shift);
        let joins_walls = !matches!(
            self.tool,
            Tool::Agent
                | Tool::Group
                | Tool::Tree
                | Tool::Patrol
                | Tool::Item
                | Tool::Device
                | Tool::Lamp
                | Tool::RoomName
        );
        let snapped = match is_free {
            true => to_the_centimetre(place),
            false => drawing.snapped(
                place,
                viewport.floor,
                grid_m(viewport),
                if joins_walls { reach_m } else { 0.0 },
            ),
        };
        Pointer { place, snapped, reach_m, is_shifted: modifiers.shift, is_free }
    }

    /// Gives the drawing as the gesture would leave it, if that differs from the project's.
    pub(super) fn gestures(
        &mut self,
        cx: &mut Cx,
        ui: &Ui,
        viewport: &MapViewport,
        open_map: &OpenMap,
    ) -> Option<Drawing> {
        let response = &viewport.response;
        let is_finishing = self.keys(cx, ui, viewport, open_map)
            || response.double_clicked()
            || response.secondary_clicked();
        let pointer = self.pointer(ui, viewport, &open_map.drawing, ui.ctx().pointer_latest_pos()?);
        let starts_a_brush = self.tool == Tool::Elevation
            && response.is_pointer_button_down_on()
            && ui.input(|it| it.pointer.primary_pressed());
        if self.gesture.is_none()
            && (response.drag_started_by(PointerButton::Primary) || starts_a_brush)
        {
            let origin = ui
                .input(|input| input.pointer.press_origin())
                .or(response.interact_pointer_pos())?;
            self.gesture = self.begin(
                cx,
                viewport,
                open_map,
                &self.pointer(ui, viewport, &open_map.drawing, origin),
            );
        }
        if self.tool != Tool::Select && response.clicked() || self.gesture.is_some() {
            self.camera.hold(viewport);
        }
        let is_released = !ui.input(|input| input.pointer.primary_down());
        let is_click = response.clicked() || response.drag_stopped_by(PointerButton::Primary);
        let behavior = cx.starting_call().unwrap_or_default();
        let context = ToolContext {
            floor: viewport.floor,
            options: self.options,
            reach_m: 2.0 * pointer.reach_m,
            behavior,
        };
        let (mut drawing, stroke, mut added) =
            (open_map.drawing.clone(), self.tool.stroke(), Vec::new());

        let (name, is_over) = match &mut self.gesture {
            None if stroke == Stroke::Select => {
                if response.clicked() {
                    self.click(cx, &open_map.drawing, viewport.floor, &pointer);
                }
                return None;
            }
            // Where an opening will land is worth showing ahead. Anything else would hide the one just placed.
            None if stroke == Stroke::Click
                && (response.clicked()
                    || (response.hovered() && matches!(self.tool, Tool::Door | Tool::Window))) =>
            {
                added = self.tool.add(&mut drawing, &[pointer.snapped], &context);
                (self.tool.undo_name(self.options), response.clicked())
            }
            None if stroke == Stroke::Lasso && response.clicked() => {
                let terrain = self.site(cx, &open_map.drawing.map).terrain;
                let room = terrain.room_at(position_of(Location {
                    at: pointer.snapped,
                    floor: viewport.floor,
                }))?;
                let outline: Vec<Spot> = terrain.rooms()[room]
                    .outline
                    .iter()
                    .map(|it| to_the_centimetre((*it).into()))
                    .collect();
                drawing
                    .map
                    .grounds
                    .retain(|it| (&it.outline.0, it.floor) != (&outline, viewport.floor));
                added = self.tool.add(&mut drawing, &outline, &context);
                (self.tool.undo_name(self.options), true)
            }
            None => {
                let begins = matches!(stroke, Stroke::Span | Stroke::Chain)
                    && response.clicked()
                    && !is_finishing;
                self.gesture = begins
                    .then(|| Gesture::Points { points: vec![pointer.snapped], is_drag: false });
                return None;
            }
            Some(Gesture::Points { points, is_drag }) => {
                let is_closed = points.len() > 2 && points[0] == pointer.snapped && is_click;
                let is_far = points.last().is_some_and(|it| {
                    DVec2::from(*it).distance(pointer.place) * viewport.scale > LASSO_STEP
                });
                if stroke == Stroke::Lasso && pointer.is_shifted {
                    points.truncate(1);
                } else if (stroke == Stroke::Lasso && is_far)
                    || (is_click && points.last() != Some(&pointer.snapped))
                {
                    points.push(pointer.snapped);
                }
                let mut all = points.clone();
                all.extend(
                    Some(pointer.snapped).filter(|it| !is_finishing && points.last() != Some(it)),
                );
                added = self.tool.add(&mut drawing, &all, &context);
                let is_over = if *is_drag {
                    is_released
                } else {
                    is_finishing || is_closed || (stroke == Stroke::Span && points.len() > 1)
                };
                (self.tool.undo_name(self.options), is_over)
            }
            Some(Gesture::Sculpt(relief)) => {
                let (radius_m, seconds) =
                    (self.options.brush_m, f64::from(ui.input(|input| input.stable_dt).min(0.1)));
                sculpt(
                    relief,
                    pointer.place,
                    radius_m,
                    RISE_RATE * radius_m * seconds * if pointer.is_shifted { -1.0 } else { 1.0 },
                );
                drawing.map.relief.clone_from(relief);
                ui.ctx().request_repaint();
                (self.tool.undo_name(self.options), is_released)
            }
            Some(Gesture::Move { from }) => {
                let step_m = if pointer.is_free { 0.01 } else { grid_m(viewport) };
                drawing.shift(&self.selection, ((pointer.place - *from) / step_m).round() * step_m);
                (format!("move {}", describe(&self.selection)), is_released)
            }
            Some(Gesture::Reshape(part, point)) => {
                drawing.reshape(*part, *point, pointer.snapped);
                (format!("reshape {}", describe(&[*part])), is_released)
            }
            Some(Gesture::Turn(agent)) => {
                let agent = drawing.scenario.agents.get_mut(*agent)?;
                agent.facing = ((pointer.place - DVec2::from(agent.at.at)).to_angle().to_degrees()
                    / 5.0)
                    .round()
                    * 5.0
                    + 0.0;
                ("turn an agent".to_owned(), is_released)
            }
            Some(Gesture::Box { from }) => {
                let area = Rect::from_two_pos(viewport.at(*from), viewport.at(pointer.place));
                if is_released {
                    let inside = drawing.parts_on(viewport.floor).filter(|(_, shape)| {
                        shape.points.iter().all(|it| area.contains(viewport.at(*it)))
                    });
                    let kept = self.selection.iter().copied().filter(|_| pointer.is_shifted);
                    let parts: std::collections::BTreeSet<Part> =
                        inside.map(|it| it.0).chain(kept).collect();
                    self.gesture = None;
                    self.select(cx, parts.into_iter().collect());
                }
                return None;
            }
        };
        if is_over {
            self.gesture = None;
            cx.edit(open_map.edit(cx, &name, drawing.clone()));
            if matches!(self.tool, Tool::RoomName | Tool::Item | Tool::Device) && !added.is_empty()
            {
                cx.keyboard.field_to_focus = Some(FieldId::MapPartName);
            }
            if !added.is_empty() {
                self.select(cx, added);
            }
        }
        Some(drawing).filter(|it| *it != open_map.drawing)
    }

    fn begin(
        &mut self,
        cx: &mut Cx,
        viewport: &MapViewport,
        open_map: &OpenMap,
        origin: &Pointer,
    ) -> Option<Gesture> {
        let drawing = &open_map.drawing;
        match self.tool.stroke() {
            Stroke::Select => {}
            Stroke::Click => return None,
            Stroke::Brush => return Some(Gesture::Sculpt(drawing.map.relief.clone())),
            _ => return Some(Gesture::Points { points: vec![origin.snapped], is_drag: true }),
        }
        let is_under = |place: DVec2| place.distance(origin.place) <= origin.reach_m;
        match self.selection[..] {
            [Part(Kind::Agent, agent)]
                if is_under(facing_handle(viewport, &drawing.scenario.agents[agent])) =>
            {
                return Some(Gesture::Turn(agent));
            }
            [part] => {
                let points = drawing
                    .shape(part)
                    .map(|it| it.points)
                    .filter(|it| it.len() > 1)
                    .unwrap_or_default();
                if let Some(point) = points.iter().position(|it| is_under((*it).into())) {
                    return Some(Gesture::Reshape(part, point));
                }
            }
            _ => {}
        }
        // A floor covers its whole room, which would leave nowhere to begin a box.
        let part = drawing.part_at(origin.place, viewport.floor, origin.reach_m);
        match part.filter(|it| it.0 != Kind::Ground || self.selection.contains(it)) {
            Some(part) if !self.selection.contains(&part) => self.select(cx, vec![part]),
            Some(_) => {}
            None => return Some(Gesture::Box { from: origin.place }),
        }
        Some(Gesture::Move { from: origin.place })
    }

    fn click(&mut self, cx: &mut Cx, drawing: &Drawing, floor: u8, pointer: &Pointer) {
        let mut parts = if pointer.is_shifted { self.selection.clone() } else { Vec::new() };
        match drawing.part_at(pointer.place, floor, pointer.reach_m) {
            Some(part) if parts.contains(&part) => parts.retain(|it| *it != part),
            part => parts.extend(part),
        }
        self.select(cx, parts);
    }

    /// Acts on the keys, and says whether Enter was pressed.
    fn keys(&mut self, cx: &mut Cx, ui: &Ui, viewport: &MapViewport, open_map: &OpenMap) -> bool {
        let ctx = ui.ctx();
        if cx.layout.active != Pane::MAP
            || cx.layout.is_covered
            || ctx.text_edit_focused()
            || ctx.any_popup_open()
        {
            return false;
        }
        if viewport.response.clicked() || viewport.response.drag_started() {
            viewport.response.request_focus();
        }
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        if pressed(Key::Escape)
            && self.gesture.take().is_none()
            && std::mem::take(&mut self.tool) == Tool::Select
        {
            self.select(cx, Vec::new());
        }
        let (mut drawing, what) = (open_map.drawing.clone(), describe(&self.selection));
        let nudge = if viewport.response.has_focus() {
            widgets::arrow_keys(ui, &viewport.response) * grid_m(viewport)
        } else {
            DVec2::ZERO
        };
        if self.gesture.is_none() && !self.selection.is_empty() {
            if pressed(Key::Delete) || pressed(Key::Backspace) {
                cx.requests.extend(maps::delete(cx));
            } else if nudge != DVec2::ZERO {
                drawing.shift(&self.selection, nudge);
                cx.edit(open_map.edit(cx, &format!("move {what}"), drawing));
            }
        }
        pressed(Key::Enter)
    }

    /// What the tool would take hold of or draw, and where the pointer is in metres.
    pub(super) fn cursor(&self, ui: &Ui, viewport: &MapViewport, drawing: &Drawing) {
        let is_here = viewport.response.hovered() || self.gesture.is_some();
        let Some(on_screen) = ui.ctx().pointer_latest_pos().filter(|_| is_here) else { return };
        let (pointer, stroke) =
            (self.pointer(ui, viewport, drawing, on_screen), (1.0, viewport.theme.accent));
        let mut readout = format!("{}, {}", pointer.snapped.0, pointer.snapped.1);
        match (&self.gesture, self.tool.stroke()) {
            (Some(Gesture::Box { from }), _) => {
                let area = Rect::from_two_pos(viewport.at(*from), on_screen);
                viewport.painter.rect(
                    area,
                    0,
                    viewport.theme.accent.gamma_multiply(0.1),
                    stroke,
                    egui::StrokeKind::Inside,
                );
            }
            (Some(Gesture::Points { points, .. }), how) if how != Stroke::Lasso => {
                let last = points.last().map_or(pointer.place, |it| DVec2::from(*it));
                let size = to_the_centimetre((DVec2::from(pointer.snapped) - last).abs());
                readout = match self.tool {
                    Tool::Room | Tool::Furniture => format!("{} by {} m", size.0, size.1),
                    _ => format!("{:.1} m", size.0.hypot(size.1)),
                };
                points.iter().for_each(|it| {
                    _ = viewport.painter.circle_stroke(viewport.at(*it), 3.0, stroke)
                });
            }
            (_, Stroke::Brush) => {
                _ = viewport.painter.circle_stroke(
                    on_screen,
                    viewport.points(self.options.brush_m),
                    stroke,
                )
            }
            (None, Stroke::Span | Stroke::Chain | Stroke::Click) => {
                _ = viewport.painter.circle_stroke(viewport.at(pointer.snapped), 4.0, stroke)
            }
            _ => {}
        }
        viewport.tag(&readout, viewport.theme.weak_text, |size| {
            Align2::LEFT_BOTTOM.anchor_size(viewport.rect().left_bottom() + vec2(8.0, -8.0), size)
        });
    }
}
