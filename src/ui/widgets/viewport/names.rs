//! Labels beside things on the map. No two overlap: one that finds no room is left out.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Color32, Pos2, Rect, Vec2, vec2};

use super::MapViewport;
use crate::ui::theme;

/// Where a label goes if there is room.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Above,
    Below,
}

/// The room that is taken in one frame, and the lesser names that wait for what is left.
#[derive(Default)]
pub(super) struct Labels {
    labels: Vec<Rect>,
    figures: Vec<Rect>,
    waiting: Vec<(String, Rect, Side)>,
}

impl MapViewport {
    /// Keeps labels off a figure.
    pub fn reserve(&self, figure: Rect) {
        self.labels.borrow_mut().figures.push(figure);
    }

    /// Names a thing on the map, after all labels have had their pick of the room.
    pub fn name(&self, text: &str, thing: Rect, side: Side) {
        if self.rect().contains(thing.center()) {
            self.labels.borrow_mut().waiting.push((text.to_owned(), thing, side));
        }
    }

    pub(super) fn paint_waiting_names(&self) {
        let waiting = std::mem::take(&mut self.labels.borrow_mut().waiting);
        // Seen from far off, many names would bury the map.
        if waiting.len() > 12 && self.scale < 6.0 {
            return;
        }
        for (text, thing, side) in waiting {
            self.place_label(
                LayoutJob::simple_singleline(text, theme::small_font(), self.theme.text),
                thing,
                side,
                false,
            );
        }
    }

    /// A pill of coloured words beside a thing. One that `may_hide_figures` still covers no other label.
    pub fn label(
        &self,
        words: &[(&str, Color32)],
        thing: Rect,
        side: Side,
        may_hide_figures: bool,
    ) -> Option<Rect> {
        let mut job = LayoutJob::default();
        for (text, colour) in words.iter().filter(|(text, _)| !text.is_empty()) {
            let gap = if job.is_empty() { 0.0 } else { 6.0 };
            job.append(text, gap, TextFormat::simple(theme::heading_font(), *colour));
        }
        self.place_label(job, thing, side, may_hide_figures)
    }

    fn place_label(
        &self,
        job: LayoutJob,
        thing: Rect,
        side: Side,
        may_hide_figures: bool,
    ) -> Option<Rect> {
        let (galley, mut taken) = (self.painter.layout_job(job), self.labels.borrow_mut());
        let (size, room) = (galley.size() + vec2(14.0, 5.0), self.rect().shrink(2.0));
        let mut anchors = [
            (Align2::CENTER_TOP, thing.center_bottom()),
            (Align2::CENTER_BOTTOM, thing.center_top()),
            (Align2::LEFT_CENTER, thing.right_center()),
            (Align2::RIGHT_CENTER, thing.left_center()),
            (Align2::LEFT_TOP, thing.right_bottom()),
            (Align2::RIGHT_TOP, thing.left_bottom()),
            (Align2::LEFT_BOTTOM, thing.right_top()),
            (Align2::RIGHT_BOTTOM, thing.left_top()),
        ];
        anchors[..2].rotate_left((side == Side::Above).into());
        let spots = anchors.map(|(align, at)| {
            let spot = align.anchor_size(at, size);
            spot.translate(
                (room.min - spot.min).max(Vec2::ZERO) + (room.max - spot.max).min(Vec2::ZERO),
            )
        });
        let is_clear = |spot: &Rect, of: &[Rect]| !of.iter().any(|other| other.intersects(*spot));
        let mut free = spots.into_iter().filter(|spot| is_clear(spot, &taken.labels));
        let spot = free
            .clone()
            .find(|spot| is_clear(spot, &taken.figures))
            .or_else(|| free.next().filter(|_| may_hide_figures))?;
        taken.labels.push(spot.expand(1.0));
        self.painter.rect_filled(spot, size.y / 2.0, self.theme.canvas.gamma_multiply(0.88));
        self.painter.galley(spot.center() - galley.size() / 2.0, galley, self.theme.text);
        Some(spot)
    }

    /// A room's name in its corner, if the room is wide enough on the screen.
    pub(super) fn room_name(&self, corner: Pos2, width: f32, name: &str) {
        let colour = self.theme.text.gamma_multiply(0.55);
        let format = TextFormat {
            extra_letter_spacing: 0.8,
            ..TextFormat::simple(theme::heading_font(), colour)
        };
        let galley = self.painter.layout_job(LayoutJob::single_section(name.to_owned(), format));
        let spot = Rect::from_min_size(
            corner + Vec2::splat(6.0 + self.points(0.15).min(8.0)),
            galley.size(),
        );
        if spot.right() + 4.0 < corner.x + width {
            self.reserve(spot);
            self.painter.galley(spot.min, galley, colour);
        }
    }
}
