//! The whole chart in small, shown while a part of it is out of sight. A press moves the view there.

use std::sync::Arc;

use egui::emath::{GuiRounding, RectTransform};
use egui::{
    Color32, ColorImage, Pos2, Rect, Sense, StrokeKind, TextureHandle, TextureOptions, Ui, Vec2,
    WidgetInfo, WidgetType, pos2, vec2,
};
use sandtable_chart::Chart;

use super::camera::{self, Camera, Framing};
use super::paint::shape_paint;
use crate::ui::shared::context::Cx;
use crate::ui::theme::{RADIUS, Theme};
use crate::ui::widgets::Help;

const LARGEST: Vec2 = vec2(130.0, 110.0);

/// The shapes as one picture, so that a frame costs the same however many they are.
pub(super) struct Thumbnail {
    geometry: Arc<Chart>,
    theme: &'static Theme,
    texture: TextureHandle,
}

pub(super) fn show(
    cx: &Cx,
    ui: &Ui,
    geometry: &Arc<Chart>,
    camera: &mut Camera,
    thumbnail: &mut Option<Thumbnail>,
) {
    let whole = camera::rect(geometry.bounds);
    // In a low panel it would hide much of what it is to help with.
    let has_room = camera.screen.height() >= 3.0 * LARGEST.y;
    if !has_room || geometry.shapes.is_empty() || camera.visible().expand(1.0).contains_rect(whole)
    {
        return;
    }
    let whole = whole.expand(whole.size().max_elem() * 0.06);
    let size = whole.size() * (LARGEST / whole.size()).min_elem();
    let corner = camera.screen.max - vec2(10.0, 10.0);
    let map = Rect::from_min_max(corner - size, corner).round_to_pixels(ui.pixels_per_point());
    let response = ui.interact(map, ui.id().with("minimap"), Sense::CLICK | Sense::DRAG);
    let response = response.help("The whole chart. Click or drag to move the view.");
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Minimap"));
    let to_map = RectTransform::from_to(whole, map);
    if let Some(pointer) = response.interact_pointer_pos() {
        (camera.centre, camera.framing) = (to_map.inverse() * map.clamp(pointer), Framing::Free);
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
    let pixels = (map.size() * ui.pixels_per_point()).round().max(Vec2::splat(1.0));
    thumbnail.take_if(|it| {
        !Arc::ptr_eq(&it.geometry, geometry)
            || !std::ptr::eq(it.theme, cx.theme)
            || it.texture.size_vec2() != pixels
    });
    let Thumbnail { texture, .. } = thumbnail.get_or_insert_with(|| {
        let picture = picture(cx.theme, geometry, whole, pixels);
        let texture = ui.ctx().load_texture("minimap", picture, TextureOptions::LINEAR);
        Thumbnail { geometry: geometry.clone(), theme: cx.theme, texture }
    });
    painter.image(
        texture.id(),
        map,
        Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
        Color32::WHITE,
    );
    let seen = to_map.transform_rect(camera.visible()).intersect(map);
    painter.rect(
        seen,
        2,
        cx.theme.accent.gamma_multiply(0.08),
        (1.0, cx.theme.accent),
        StrokeKind::Inside,
    );
}

fn picture(theme: &Theme, geometry: &Chart, whole: Rect, pixels: Vec2) -> ColorImage {
    let (width, height) = (pixels.x as usize, pixels.y as usize);
    let mut picture = ColorImage::filled([width, height], Color32::TRANSPARENT);
    let to_picture = RectTransform::from_to(whole, Rect::from_min_size(Pos2::ZERO, pixels));
    for shape in &geometry.shapes {
        let rect = to_picture.transform_rect(camera::rect(shape.rect));
        // Or those of a large chart would fade away.
        let rect = Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(1.0)));
        let colour = shape_paint(theme, shape).line;
        for y in rect.top() as usize..height.min(rect.bottom().ceil() as usize) {
            for x in rect.left() as usize..width.min(rect.right().ceil() as usize) {
                let pixel = Rect::from_min_size(pos2(x as f32, y as f32), Vec2::splat(1.0));
                let ink = colour.gamma_multiply(0.7 * pixel.intersect(rect).area());
                picture[(x, y)] = picture[(x, y)].blend(ink);
            }
        }
    }
    picture
}
