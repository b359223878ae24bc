//! The outline as a graph: each behavior once, with an arrow for each call.

use std::sync::Arc;
use std::time::Duration;

use egui::{
    FontId, Pos2, Rect, Response, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};
use sandtable_chart::{Chart, Route};
use sandtable_project::outline::{Entry, Outline};

use super::marks;
use crate::ui::shared::background_query::BackgroundQuery;
use crate::ui::shared::camera::{self, Camera, Framing};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::view::Navigation;
use crate::ui::widgets::{self, Help};

/// How long a frame waits for the layout, which is enough for most libraries.
const PATIENCE: Duration = Duration::from_millis(30);
/// Below this zoom the names cannot be read, and are left out.
const LEAST_ZOOM_WITH_NAMES: f32 = 0.35;

#[derive(Default)]
pub(super) struct GraphView {
    layout: BackgroundQuery<Arc<Outline>, (Arc<Outline>, Chart)>,
    camera: Camera,
}

impl GraphView {
    pub fn show(&mut self, cx: &mut Cx, ui: &mut Ui, outline: &Arc<Outline>) {
        let lay_out = |outline: &Arc<Outline>| (outline.clone(), outline.graph());
        self.layout.ask(ui.ctx(), outline.clone(), PATIENCE, || lay_out);
        let Some((outline, chart)) = self.layout.latest() else {
            return widgets::padded_hint(ui, "Laying out the graph…");
        };
        let area = ui.available_rect_before_wrap();
        let open = cx.view.chart.as_ref().and_then(|chart| outline.find(&chart.behavior));
        let open_rect = open.map(|open| camera::rect(chart.shapes[open].rect));
        self.camera.screen = area;
        self.camera.frame(camera::rect(chart.bounds), open_rect, open_rect);
        let canvas = ui.interact(area, ui.id().with("graph"), Sense::CLICK | Sense::DRAG);
        canvas.widget_info(|| WidgetInfo::labeled(WidgetType::Panel, true, "Graph of calls"));
        steer(&mut self.camera, ui, &canvas);

        ui.set_clip_rect(area);
        let (painter, camera) = (ui.painter(), self.camera);
        painter.rect_filled(area, 0, cx.theme.canvas);
        let pointer = ui.ctx().pointer_hover_pos().filter(|_| canvas.contains_pointer());
        let hovered =
            pointer.and_then(|at| chart.shape_at(camera::chart_vector(camera.to_chart() * at)));
        let lit = hovered.map(|shape| shape.element).or(open);
        let is_in_view = |rect| camera.visible().intersects(camera::rect(rect));
        let (own, others): (Vec<&Route>, Vec<&Route>) = (chart.routes.iter())
            .filter(|route| is_in_view(route.bounds))
            .partition(|route| lit.is_some_and(|lit| route.ends.contains(&lit)));
        let faint = cx.theme.connector.gamma_multiply(0.6);
        for (routes, stroke) in [(others, (1.0, faint)), (own, (1.8, cx.theme.accent))] {
            routes.into_iter().for_each(|route| arrow(painter, camera, route, stroke.into()));
        }

        let occupants =
            marks::occupants(cx, |stack| stack.iter().rev().find_map(|name| outline.find(name)));
        for shape in chart.shapes.iter().filter(|shape| is_in_view(shape.rect)) {
            let (entry, rect) =
                (&outline.behaviors[shape.element], camera.to_screen() * camera::rect(shape.rect));
            let agents = occupants.get(&shape.element).map_or(&[][..], Vec::as_slice);
            if camera.zoom < LEAST_ZOOM_WITH_NAMES {
                let colour = if agents.is_empty() {
                    cx.theme.behavior(&entry.colour)
                } else {
                    cx.theme.live
                };
                painter.rect_filled(rect, 0, colour);
                continue;
            }
            card(cx, ui, entry, rect, camera.zoom, open == Some(shape.element));
            marks::paint_tokens(cx, painter, rect.right_top() + vec2(6.0, 0.0), agents);
            let response = ui.interact(rect, ui.id().with(&entry.name), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &entry.name));
            widgets::focus_ring(ui, &response, rect.expand(3.0));
            if response.help(marks::tooltip(entry, agents)).clicked() {
                cx.ask(Request::Go(Navigation::Open(marks::chart_of(cx, entry))));
            }
        }
    }
}

/// Pans and zooms as on a chart. A double click shows the whole graph.
fn steer(camera: &mut Camera, ui: &Ui, canvas: &Response) {
    if canvas.double_clicked() {
        camera.framing = Framing::Whole;
    } else if canvas.dragged() {
        camera.pan(canvas.drag_delta());
    } else if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| canvas.contains_pointer())
    {
        camera.follow_wheel(ui, pointer);
    }
}

fn arrow(painter: &egui::Painter, camera: Camera, route: &Route, stroke: egui::Stroke) {
    let points: Vec<Pos2> =
        route.points.iter().map(|point| camera.to_screen() * camera::pos(*point)).collect();
    if let ([.., before, tip], LEAST_ZOOM_WITH_NAMES..) = (points.as_slice(), camera.zoom) {
        let along = (*tip - *before).normalized() * 8.0 * camera.zoom;
        let (base, wing) = (*tip - along, along.rot90() * 0.5);
        let head = vec![*tip, base - wing, base + wing];
        painter.add(egui::Shape::convex_polygon(head, stroke.color, egui::Stroke::NONE));
    }
    painter.line(points, stroke);
}

/// A behavior's box. One that a scenario starts has the colours of an initial node, and one that none reaches is dim.
fn card(cx: &Cx, ui: &Ui, entry: &Entry, rect: Rect, zoom: f32, is_open: bool) {
    let (theme, painter) = (cx.theme, ui.painter());
    let paint = if entry.is_started { theme.event } else { theme.call };
    let (fill, line) =
        if is_open { (theme.selected, theme.accent) } else { (paint.fill, paint.line) };
    painter.rect(rect, 5.0 * zoom, fill, (1.0, line), StrokeKind::Inside);
    let inner = rect.shrink2(vec2(4.5, 7.0) * zoom);
    marks::paint_stripe(cx, painter, inner.with_max_x(inner.left() + 3.0 * zoom), entry);
    // Sizes go in steps, since each takes its own room among the glyphs.
    let font = FontId::proportional((26.0 * zoom).floor() / 2.0);
    let colour = if entry.is_reached { theme.text } else { theme.weak_text };
    let name = widgets::clipped(ui, &entry.name, font, colour, inner.width() - 6.0 * zoom);
    painter.galley(rect.center() + Vec2::X * 2.0 * zoom - name.size() / 2.0, name, colour);
}
