//! Which part of a chart is on screen. Shapes are painted in screen space, so text is sharp at every zoom.

use egui::emath::TSTransform;
use egui::{Pos2, Rect, Vec2, pos2};
use sandtable_model::Point;

const ZOOMS: (f32, f32) = (0.02, 4.0);
const FIT_MARGIN: f32 = 22.0;
/// A chart that would have to be smaller than this to fit is shown in part.
const LEAST_READABLE_ZOOM: f32 = 0.6;
const PART_ZOOM: f32 = 0.8;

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

/// What a camera keeps in view, as the chart and the panel change.
#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    /// All of the chart, or as much as can be read.
    Readable,
    Whole,
    /// The author has taken over.
    Free,
}

#[derive(Clone, Copy)]
pub struct Camera {
    /// The place on the chart that is in the middle of the screen.
    pub centre: Pos2,
    pub zoom: f32,
    pub screen: Rect,
    pub framing: Framing,
}

impl Default for Camera {
    fn default() -> Self {
        Self { centre: Pos2::ZERO, zoom: 1.0, screen: Rect::ZERO, framing: Framing::Readable }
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

    /// Where only a part can be read, it begins at `first`, and moves as it must to show what is `live`.
    pub fn frame(&mut self, bounds: Rect, first: Option<Rect>, live: Option<Rect>) {
        if self.framing == Framing::Free {
            return;
        }
        let before = Some(self.centre).filter(|_| self.zoom == PART_ZOOM);
        self.fit(bounds);
        if self.framing == Framing::Whole || self.zoom >= LEAST_READABLE_ZOOM {
            return;
        }
        self.zoom = PART_ZOOM;
        let reach = (self.screen.size() / 2.0 - Vec2::splat(FIT_MARGIN)) / PART_ZOOM;
        let centre = before.unwrap_or(first.unwrap_or(bounds).center());
        let centre = live.map_or(centre, |it| centre.max(it.max - reach).min(it.min + reach));
        let slack = (bounds.size() - 2.0 * reach).max(Vec2::ZERO);
        self.centre = Rect::from_center_size(bounds.center(), slack).clamp(centre);
    }

    fn fit(&mut self, bounds: Rect) {
        let room = self.screen.size() - Vec2::splat(2.0 * FIT_MARGIN);
        self.zoom = (room / bounds.size().max(Vec2::splat(1.0))).min_elem().clamp(ZOOMS.0, 1.0);
        self.centre = bounds.center();
    }

    pub fn pan(&mut self, on_screen: Vec2) {
        self.centre -= on_screen / self.zoom;
        self.framing = Framing::Free;
    }

    /// Keeps what is under one point of the screen in place.
    pub fn zoom_by(&mut self, factor: f32, anchor: Pos2) {
        let held = self.to_chart() * anchor;
        self.zoom = (self.zoom * factor).clamp(ZOOMS.0, ZOOMS.1);
        self.pan(anchor - self.to_screen() * held);
    }

    /// Zooms or pans as the wheel or the fingers ask.
    pub fn follow_wheel(&mut self, ui: &egui::Ui, pointer: Pos2) {
        let (scroll, zoom) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
        if zoom != 1.0 {
            self.zoom_by(zoom, pointer);
        } else if scroll != Vec2::ZERO {
            self.pan(scroll);
        }
    }

    /// Moves no further than it must to show a part of the chart.
    pub fn reveal(&mut self, part: Rect) {
        let visible = self.visible().shrink(FIT_MARGIN / self.zoom);
        if part.size().max(self.visible().size()) != self.visible().size() {
            self.framing = Framing::Free;
            return self.fit(part);
        }
        let shift =
            (part.min - visible.min).min(Vec2::ZERO) + (part.max - visible.max).max(Vec2::ZERO);
        if !self.visible().contains_rect(part) {
            self.pan(-shift * self.zoom);
        }
    }
}
