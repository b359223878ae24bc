//! Paints a chart's geometry, with what is selected, what is wrong and where the selected agent is.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::emath::TSTransform;
use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align2, Color32, FontFamily, FontId, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, pos2, vec2,
};
use egui_phosphor::regular as icons;
use sandtable_chart::{BADGE_RADIUS, Chart, Line, Role, Route, Shape, ShapeKind};
use sandtable_model::sentence::Tone;
use sandtable_model::{Change, ElementId, Project, Variant};
use sandtable_project::Selection;

use super::camera::{self, Camera};
use super::differences::Differences;
use super::scene::{Scene, callee};
use crate::ui::shared::context::Cx;
use crate::ui::theme::{self, Paint, Theme};

/// Text that would be smaller than this is left out, with arrowheads and badges.
const SMALLEST_TEXT: f32 = 4.0;
const CORNER_RADIUS: f32 = 9.0;
/// How much of the canvas's colour is laid over a shape that is inherited.
const INHERITED_VEIL: f32 = 0.4;
const ARROW_LENGTH: f32 = 9.0;

pub(super) struct Painter<'p> {
    /// The element that a text field stands in for.
    pub hidden: Option<ElementId>,
    pub differences: Arc<Differences>,
    painter: egui::Painter,
    theme: &'static Theme,
    to_screen: TSTransform,
    zoom: f32,
    selection: Selection,
    /// Each part that has a problem, with whether one of them is an error.
    troubled: BTreeMap<&'p str, bool>,
    live_nodes: Vec<&'p str>,
    live_path: Vec<&'p str>,
    project: &'p Project,
    variant: &'p Variant,
}

pub(super) fn shape_paint(theme: &Theme, shape: &Shape) -> Paint {
    match shape.kind {
        ShapeKind::Final => theme.end,
        _ if shape.marks.event => theme.event,
        ShapeKind::Action | ShapeKind::Compound | ShapeKind::Each => theme.action,
        ShapeKind::Call => theme.call,
        ShapeKind::Condition => theme.condition,
        ShapeKind::Choice => theme.choice,
        ShapeKind::Note => theme.note,
    }
}

impl<'p> Painter<'p> {
    pub fn new<'a: 'p>(cx: &Cx<'a>, ui: &Ui, scene: &Scene<'p, 'a>, camera: Camera) -> Self {
        let (chart, run, project) = (scene.chart, cx.run, cx.session.project());
        let mut troubled = BTreeMap::new();
        for (id, problem) in
            cx.problems().iter().filter_map(|problem| Some((chart.part_with(problem)?, problem)))
        {
            *troubled.entry(id).or_default() |= problem.is_error();
        }
        Self {
            hidden: None,
            differences: Arc::default(),
            painter: ui.painter().clone(),
            theme: cx.theme,
            to_screen: camera.to_screen(),
            zoom: camera.zoom,
            selection: if scene.is_open { cx.view.selection.clone() } else { Selection::default() },
            troubled,
            live_nodes: run.current_nodes(&chart.at),
            live_path: run.path_in(&chart.at),
            project,
            variant: chart.variant,
        }
    }

    /// Paints a whole chart. `target` is what a drop would land on.
    pub fn chart(&self, geometry: &Chart, target: Option<&str>) {
        self.background();
        let visible = self.to_screen.inverse() * self.painter.clip_rect().expand(40.0 * self.zoom);
        let routes: Vec<&Route> = geometry
            .routes
            .iter()
            .filter(|route| visible.intersects(camera::rect(route.bounds)))
            .collect();
        let colour = |route: &Route| match &route.id {
            id if target == Some(id) || self.selection.connectors.contains(id) => {
                (self.theme.accent, 2.2)
            }
            id if self.live_path.contains(&id.as_str()) => (self.theme.live, 2.2),
            id if self.differences.conflicts.contains(id.as_str()) => (self.theme.error, 2.2),
            id => match self.change_of(id) {
                Some(Some(change)) => (self.colour_of(change), 1.8),
                Some(None) => (self.theme.connector.gamma_multiply(1.0 - INHERITED_VEIL), 1.4),
                None => (self.theme.connector, 1.4),
            },
        };
        for route in &self.differences.removed_routes {
            self.route(route, (self.theme.error.gamma_multiply(0.6), 1.0));
        }
        for shape in &self.differences.removed {
            self.removed_shape(shape);
        }
        routes.iter().for_each(|route| self.route(route, colour(route)));
        for shape in geometry.shapes.iter().filter(|it| {
            visible.intersects(camera::rect(it.rect)) && self.hidden.as_ref() != Some(&it.id)
        }) {
            self.shape(
                shape,
                target == Some(&shape.id) || self.selection.elements.contains(&shape.id),
            );
        }
        if self.shows_detail() {
            routes.iter().for_each(|route| self.annotations(route, colour(route).0));
        }
        if geometry.shapes.len() <= 1 && geometry.routes.is_empty() {
            let hint = "Double-click to add an element, or drag one from the catalog.\nDrag from a dot beside a node to connect it.";
            let at = self.painter.clip_rect().center_bottom() - vec2(0.0, 24.0);
            self.painter.text(
                at,
                Align2::CENTER_BOTTOM,
                hint,
                theme::body_font(),
                self.theme.weak_text,
            );
        }
    }

    /// What has happened to a part, if that is marked. The inner value is absent for one that is inherited.
    fn change_of(&self, id: &str) -> Option<Option<Change>> {
        let change = self.differences.changes.get(id).copied();
        (change.is_some() || self.differences.is_from_its_base).then_some(change)
    }

    fn colour_of(&self, change: Change) -> Color32 {
        match change {
            Change::Added => self.theme.good,
            Change::Changed => self.theme.number,
            Change::Removed => self.theme.error,
        }
    }

    fn veil(&self, rect: Rect, radius: f32, share: f32) {
        self.painter.rect_filled(rect, radius, self.theme.canvas.gamma_multiply(share));
    }

    fn change_tag(&self, rect: Rect, change: Change) {
        self.edge_tag(rect, format!("{change:?}").to_lowercase(), self.colour_of(change));
    }

    /// A word on a shape's lower edge.
    fn edge_tag(&self, rect: Rect, word: String, colour: Color32) {
        let galley = self.painter.layout_no_wrap(word, self.font(9.5, theme::bold()), colour);
        let tag =
            Rect::from_min_size(rect.left_bottom() + vec2(8.0, -5.0) * self.zoom, galley.size());
        let frame = tag.expand2(vec2(3.0, 0.5) * self.zoom);
        self.painter.rect(
            frame,
            3.0 * self.zoom,
            self.theme.canvas,
            self.stroke(1.0, colour),
            StrokeKind::Inside,
        );
        self.painter.galley(tag.min, galley, colour);
    }

    fn removed_shape(&self, shape: &Shape) {
        let (rect, radius) =
            (self.to_screen * camera::rect(shape.rect), shape.corner_radius * self.zoom);
        self.painter.rect_stroke(
            rect,
            radius,
            self.stroke(1.0, self.theme.error),
            StrokeKind::Inside,
        );
        if self.shows_detail() {
            shape.lines.iter().for_each(|line| self.line(line));
            self.veil(rect, radius, 0.65);
            self.change_tag(rect, Change::Removed);
        }
    }

    fn shows_detail(&self) -> bool {
        13.0 * self.zoom >= SMALLEST_TEXT
    }

    fn stroke(&self, width: f32, colour: Color32) -> Stroke {
        Stroke::new((width * self.zoom).max(width.min(1.0)), colour)
    }

    /// A font at the present zoom. Sizes go in steps, since each takes its own room among the glyphs.
    fn font(&self, size: f32, family: FontFamily) -> FontId {
        FontId::new((size * self.zoom * 4.0).floor().max(4.0) / 4.0, family)
    }

    fn background(&self) {
        let screen = self.painter.clip_rect();
        self.painter.rect_filled(screen, 0, self.theme.canvas);
        let spacing = 20.0 * self.zoom * (1.0 / self.zoom).log2().ceil().max(0.0).exp2();
        let origin = self.to_screen * Pos2::ZERO;
        let lines = |from: f32, origin: f32, length: f32| {
            (0..=(length / spacing) as u32)
                .map(move |n| from + (origin - from).rem_euclid(spacing) + n as f32 * spacing)
        };
        let mut dots = egui::Mesh::default();
        for y in lines(screen.top(), origin.y, screen.height()) {
            for x in lines(screen.left(), origin.x, screen.width()) {
                dots.add_colored_rect(
                    Rect::from_min_size(pos2(x, y).round(), Vec2::splat(1.0)),
                    self.theme.control_hovered,
                );
            }
        }
        self.painter.add(dots);
    }

    fn shape(&self, shape: &Shape, is_selected: bool) {
        let (rect, radius) =
            (self.to_screen * camera::rect(shape.rect), shape.corner_radius * self.zoom);
        let paint = shape_paint(self.theme, shape);
        let depth = Vec2::splat(if shape.kind == ShapeKind::Call { 4.0 * self.zoom } else { 0.0 });
        let (whole, is_live) =
            (rect.union(rect.translate(depth)), self.live_nodes.contains(&shape.id.as_str()));
        let gap = (4.5 * self.zoom).max(3.0);
        if is_live {
            let (glow, ring) =
                (self.theme.live.gamma_multiply(0.15), Stroke::new(2.2, self.theme.live));
            self.painter.rect(whole.expand(gap), radius + gap, glow, ring, StrokeKind::Middle);
        }
        if shape.kind == ShapeKind::Call {
            // A second card shows behind it, as a whole chart lies within.
            let (behind, edge) =
                (rect.translate(depth), self.stroke(1.0, paint.line.gamma_multiply(0.7)));
            self.painter.rect(behind, radius, paint.fill, edge, StrokeKind::Inside);
        }
        let (outline, placed) =
            (self.stroke(1.3, paint.line), |point| self.to_screen * camera::pos(point));
        match shape.kind {
            ShapeKind::Choice => self.painter.add(egui::Shape::convex_polygon(
                shape.diamond().map(placed).into(),
                paint.fill,
                outline,
            )),
            _ => self.painter.rect(rect, radius, paint.fill, outline, StrokeKind::Inside),
        };
        if is_selected {
            let gap = if is_live { gap + 3.0 } else { 3.0 };
            self.painter.rect_stroke(
                whole.expand(gap),
                radius + gap,
                Stroke::new(1.5, self.theme.accent),
                StrokeKind::Outside,
            );
        }
        if !self.shows_detail() {
            return;
        }
        if shape.kind == ShapeKind::Compound {
            self.painter.rect_stroke(
                rect.shrink(3.5 * self.zoom),
                radius / 2.0,
                self.stroke(1.0, paint.line),
                StrokeKind::Inside,
            );
        }
        let ink = match shape.kind {
            ShapeKind::Call => self.stroke(1.5, self.theme.weak_text),
            ShapeKind::Choice => self.stroke(2.6, paint.line),
            _ => self.stroke(1.2, paint.line),
        };
        for sign in shape.signs() {
            self.painter.line(sign.into_iter().map(placed).collect(), ink);
        }
        if shape.marks.initial {
            let flag = shape.start_flag().map(placed).into();
            self.painter.add(egui::Shape::convex_polygon(flag, self.theme.good, Stroke::NONE));
        }
        let called = callee(self.project, self.variant, shape);
        if let Some(stripe) = shape.stripe() {
            let colour = called.map_or(paint.line, |it| self.theme.behavior(&it.colour));
            self.painter.rect_filled(
                self.to_screen * camera::rect(stripe),
                1.5 * self.zoom,
                colour,
            );
        }
        if called.is_some_and(|behavior| behavior.non_interruptible) {
            self.badge(rect.right_bottom(), icons::LOCK_SIMPLE, self.theme.warning);
        }
        shape.lines.iter().for_each(|line| self.line(line));
        for tag in &shape.tags {
            let rect = self.to_screen * camera::rect(tag.rect);
            if shape.kind != ShapeKind::Choice {
                let edge = self.stroke(1.0, self.theme.warning);
                self.painter.rect(
                    rect,
                    3.0 * self.zoom,
                    self.theme.panel,
                    edge,
                    StrokeKind::Inside,
                );
            }
            self.line(&tag.line);
        }
        match self.change_of(&shape.id) {
            _ if self.differences.conflicts.contains(shape.id.as_str()) => {
                self.edge_tag(rect, "conflict".into(), self.theme.error)
            }
            Some(Some(change)) => self.change_tag(rect, change),
            Some(None) if !is_selected && !is_live => self.veil(rect, radius, INHERITED_VEIL),
            _ => {}
        }
        let inset = vec2(-radius * 0.3, radius * 0.3);
        self.marks(&shape.id, shape.has_comment, rect.right_top() + inset);
    }

    /// The signs of a problem and of a comment, from a corner leftward.
    fn marks(&self, id: &str, has_comment: bool, mut at: Pos2) {
        let problem = self.troubled.get(id).map(|is_error| self.theme.severity(*is_error));
        for (glyph, colour) in problem
            .into_iter()
            .chain(has_comment.then_some((icons::CHAT_TEXT, self.theme.weak_text)))
        {
            self.badge(at, glyph, colour);
            at.x -= 18.0 * self.zoom;
        }
    }

    fn badge(&self, at: Pos2, glyph: &str, colour: Color32) {
        self.painter.circle_filled(at, 8.0 * self.zoom, self.theme.canvas);
        self.painter.text(
            at,
            Align2::CENTER_CENTER,
            glyph,
            self.font(14.0, theme::icons()),
            colour,
        );
    }

    fn line(&self, line: &Line) {
        let family = match (line.font.is_monospace, line.font.is_bold) {
            (true, true) => theme::bold_monospace(),
            (true, false) => FontFamily::Monospace,
            (false, true) => theme::bold(),
            (false, false) => FontFamily::Proportional,
        };
        let (font, mut job) = (self.font(line.font.size, family), LayoutJob::default());
        for run in &line.runs {
            let colour = match (line.role, run.tone) {
                (Role::Subtitle | Role::Binding | Role::Placeholder, Tone::Plain) => {
                    self.theme.weak_text
                }
                (_, tone) => self.theme.tone(tone),
            };
            job.append(
                &line.text[run.bytes.clone()],
                0.0,
                TextFormat::simple(font.clone(), colour),
            );
        }
        let galley = self.painter.layout_job(job);
        let corner = self.to_screen * camera::pos(line.centre) - galley.size() / 2.0;
        self.painter.galley(corner, galley, self.theme.text);
    }

    /// Shows that the words in an area can be clicked.
    pub fn slot_outline(&self, area: Rect) {
        let area = self.to_screen * area.expand2(vec2(2.0, 0.0));
        self.painter.rect_filled(area, 3.0 * self.zoom, self.theme.slot.gamma_multiply(0.2));
    }

    fn route(&self, route: &Route, (colour, width): (Color32, f32)) {
        let mut points: Vec<Pos2> =
            route.points.iter().map(|point| self.to_screen * camera::pos(*point)).collect();
        let stroke = self.stroke(width, colour);
        if let ([.., before, tip], true) = (points.as_mut_slice(), self.shows_detail()) {
            *tip = self.arrowhead(*before, *tip, ARROW_LENGTH * self.zoom, colour);
            points = rounded(&points, CORNER_RADIUS * self.zoom);
        }
        if route.interrupt && self.shows_detail() {
            self.painter.extend(egui::Shape::dashed_line(
                &points,
                stroke,
                6.0 * self.zoom,
                4.0 * self.zoom,
            ));
        } else {
            self.painter.line(points, stroke);
        }
    }

    /// Paints an arrowhead, and gives the middle of its base, where its line should end.
    fn arrowhead(&self, from: Pos2, tip: Pos2, length: f32, colour: Color32) -> Pos2 {
        let along = (tip - from).normalized() * length;
        let (base, wing) = (tip - along, along.rot90() * 0.5);
        self.painter.add(egui::Shape::convex_polygon(
            vec![tip, base - wing, base + wing],
            colour,
            Stroke::NONE,
        ));
        base
    }

    fn annotations(&self, route: &Route, colour: Color32) {
        if let Some(centre) = route.badge.map(|badge| self.to_screen * camera::pos(badge)) {
            self.painter.circle(
                centre,
                BADGE_RADIUS * self.zoom,
                self.theme.canvas,
                self.stroke(1.2, colour),
            );
            self.painter.text(
                centre,
                Align2::CENTER_CENTER,
                route.priority,
                self.font(10.5, theme::bold()),
                self.theme.text,
            );
        }
        if let Some(label) = &route.label {
            let rect = self.to_screen * camera::rect(label.rect);
            self.painter.rect(
                rect,
                label.corner_radius() * self.zoom,
                self.theme.canvas,
                self.stroke(1.0, colour.gamma_multiply(0.7)),
                StrokeKind::Inside,
            );
            label.lines.iter().for_each(|line| self.line(line));
        }
        if let [.., before, tip] = route.points.as_slice() {
            let beside = (*before - *tip).normalize_or_zero().rotate(glam::vec2(18.0, 14.0));
            self.marks(&route.id, route.has_comment, self.to_screen * camera::pos(*tip + beside));
        }
    }

    pub fn handle(&self, at: Pos2) {
        // Hollow, so that an arrowhead shows through.
        self.painter.circle_stroke(self.to_screen * at, 4.5, Stroke::new(1.6, self.theme.accent));
    }

    pub fn wire(&self, from: Pos2, to: Pos2) {
        let (from, to) = (self.to_screen * from, self.to_screen * to);
        let end = self.arrowhead(from, to, ARROW_LENGTH + 1.0, self.theme.accent);
        self.painter.line_segment([from, end], Stroke::new(2.0, self.theme.accent));
    }

    pub fn guide(&self, from: Pos2, to: Pos2) {
        let stroke = Stroke::new(1.0, self.theme.accent.gamma_multiply(0.6));
        self.painter.line_segment([self.to_screen * from, self.to_screen * to], stroke);
    }

    pub fn selection_box(&self, area: Rect) {
        self.painter.rect(
            self.to_screen * area,
            2,
            self.theme.accent.gamma_multiply(0.1),
            (1.0, self.theme.accent),
            StrokeKind::Inside,
        );
    }
}

/// A path with a curve in place of each corner.
fn rounded(points: &[Pos2], radius: f32) -> Vec<Pos2> {
    const STEPS: u8 = 6;
    let mut path = vec![points[0]];
    for corner in points.windows(3) {
        let (before, at, after) = (corner[0], corner[1], corner[2]);
        let reach = radius.min(at.distance(before) / 2.0).min(at.distance(after) / 2.0);
        let (from, to) =
            (at + (before - at).normalized() * reach, at + (after - at).normalized() * reach);
        let share = |step| f32::from(step) / f32::from(STEPS);
        path.extend(
            (0..=STEPS)
                .map(share)
                .map(|share| from.lerp(at, share).lerp(at.lerp(to, share), share)),
        );
    }
    path.extend(points.last());
    path.dedup();
    path
}
