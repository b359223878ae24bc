//! The whole chart in small, shown while a part of it is out of sight. A press moves the view there.

use egui::emath::RectTransform;
use egui::{Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use sandtable_chart::Chart;

use super::camera::{self, Camera};
use super::paint::shape_paint;
use crate::ui::context::Cx;
use crate::ui::theme::RADIUS;

const LARGEST: Vec2 = vec2(130.0, 110.0);

pub(super) fn show(cx: &Cx, ui: &Ui, geometry: &Chart, camera: &mut Camera) {
    let whole = camera::rect(geometry.bounds);
    if geometry.shapes.is_empty() || camera.visible().expand(1.0).contains_rect(whole) {
        return;
    }
    let whole = whole.expand(whole.size().max_elem() * 0.06);
    let size = whole.size() * (LARGEST / whole.size()).min_elem();
    let corner = camera.screen.max - vec2(10.0, 10.0);
    let map = Rect::from_min_max(corner - size, corner);
    let response = ui.interact(map, ui.id().with("minimap"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Minimap"));
    let to_map = RectTransform::from_to(whole, map);
    if let Some(pointer) = response.interact_pointer_pos() {
        (camera.centre, camera.keeps_fitting) = (to_map.inverse() * map.clamp(pointer), false);
        ui.ctx().request_repaint();
    }
    let painter = ui.painter();
    painter.rect(
        map,
        RADIUS,
        cx.theme.panel.gamma_multiply(0.92),
        (1.0, cx.theme.border),
        StrokeKind::Outside,
    );
    for shape in &geometry.shapes {
        painter.rect_filled(
            to_map.transform_rect(camera::rect(shape.rect)),
            0,
            shape_paint(cx.theme, shape).line.gamma_multiply(0.7),
        );
    }
    let seen = to_map.transform_rect(camera.visible()).intersect(map);
    painter.rect(
        seen,
        2,
        cx.theme.accent.gamma_multiply(0.08),
        (1.0, cx.theme.accent),
        StrokeKind::Inside,
    );
}
