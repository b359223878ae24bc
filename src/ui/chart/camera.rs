//! Which part of a chart is on screen. Shapes are painted in screen space, so text is sharp at every zoom.

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Vec2, pos2};
use sandtable_model::Point;

const ZOOMS: (f32, f32) = (0.02, 4.0);
const FIT_MARGIN: f32 = 22.0;

pub fn pos(point: glam::Vec2) -> Pos2 {
    pos2(point.x, point.y)
}

pub fn rect(rect: sandtable_chart::Rect) -> Rect {
    Rect::from_min_max(pos(rect.min), pos(rect.max))
}

pub fn chart_vector(pos: Pos2) -> glam::Vec2 {
    glam::vec2(pos.x, pos.y)
}

pub fn point(pos: Pos2) -> Point {
    Point { x: pos.x.round() as i32, y: pos.y.round() as i32 }
}

pub fn point_pos(point: Point) -> Pos2 {
    pos2(point.x as f32, point.y as f32)
}

#[derive(Clone, Copy)]
pub struct Camera {
    /// The place on the chart that is in the middle of the screen.
    pub centre: Pos2,
    pub zoom: f32,
    pub screen: Rect,
    /// It keeps the whole chart in view until the author takes over.
    pub keeps_fitting: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: Pos2::ZERO, zoom: 1.0, screen: Rect::ZERO, keeps_fitting: true }
    }
}

impl Camera {
    pub fn to_screen(self) -> TSTransform {
        TSTransform::new(
            self.screen.center().to_vec2() - self.centre.to_vec2() * self.zoom,
            self.zoom,
        )
    }

    pub fn to_chart(self) -> TSTransform {
        self.to_screen().inverse()
    }

    pub fn visible(self) -> Rect {
        self.to_chart() * self.screen
    }

    pub fn fit(&mut self, bounds: Rect) {
        let room = self.screen.size() - Vec2::splat(2.0 * FIT_MARGIN);
        self.zoom = (room / bounds.size().max(Vec2::splat(1.0))).min_elem().clamp(ZOOMS.0, 1.0);
        self.centre = bounds.center();
    }

    pub fn pan(&mut self, on_screen: Vec2) {
        self.centre -= on_screen / self.zoom;
        self.keeps_fitting = false;
    }

    /// Keeps what is under one point of the screen in place.
    pub fn zoom_by(&mut self, factor: f32, anchor: Pos2) {
        let held = self.to_chart() * anchor;
        self.zoom = (self.zoom * factor).clamp(ZOOMS.0, ZOOMS.1);
        self.pan(anchor - self.to_screen() * held);
    }

    /// Moves no further than it must to show a part of the chart.
    pub fn reveal(&mut self, part: Rect) {
        let visible = self.visible().shrink(FIT_MARGIN / self.zoom);
        if part.size().max(self.visible().size()) != self.visible().size() {
            self.keeps_fitting = false;
            return self.fit(part);
        }
        let shift =
            (part.min - visible.min).min(Vec2::ZERO) + (part.max - visible.max).max(Vec2::ZERO);
        if !self.visible().contains_rect(part) {
            self.pan(-shift * self.zoom);
        }
    }
}
