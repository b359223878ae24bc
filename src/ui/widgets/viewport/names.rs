//! Names beside things on the map, kept clear of one another.

use egui::{Align2, Rect, Vec2, vec2};

use super::MapViewport;

/// Where a name goes if there is room.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Above,
    Below,
}

impl MapViewport {
    /// Names a thing on the map, unless earlier names are in the way on every side.
    pub fn name(&self, text: &str, thing: Rect, side: Side) {
        if self.rect().contains(thing.center()) {
            let earlier = self.names.borrow().clone();
            self.name_clear_of(text, thing, side, &earlier, false);
        }
    }

    /// Goes on the side that covers the least of what is `taken`, and then of earlier names. Unless it
    /// must be shown, it is left out if every side covers something taken.
    pub fn name_clear_of(
        &self,
        text: &str,
        thing: Rect,
        side: Side,
        taken: &[Rect],
        must_show: bool,
    ) -> Rect {
        let (room, mut names) = (self.rect().shrink(2.0), self.names.borrow_mut());
        let placed = self.tag(text, self.theme.text, |size| {
            let mut sides = [
                Align2::CENTER_TOP.anchor_size(thing.center_bottom(), size),
                Align2::LEFT_CENTER.anchor_size(thing.right_center(), size),
                Align2::RIGHT_CENTER.anchor_size(thing.left_center(), size),
                Align2::CENTER_BOTTOM.anchor_size(thing.center_top() - vec2(0.0, 5.0), size),
            ];
            if side == Side::Above {
                sides.reverse();
            }
            let on_screen = sides.map(|it| {
                let past = (room.max - it.max).min(Vec2::ZERO);
                it.translate((room.min - it.min).max(Vec2::ZERO) + past)
            });
            (on_screen.into_iter())
                .min_by_key(|it| (covered(*it, taken), covered(*it, &names)))
                .filter(|it| must_show || covered(*it, taken) == 0)
                .unwrap_or(Rect::NOTHING)
        });
        names.extend(placed.is_positive().then_some(placed));
        placed
    }
}

fn covered(plate: Rect, others: &[Rect]) -> u32 {
    let met = others.iter().filter(|it| it.intersects(plate));
    met.map(|it| it.intersect(plate).area() as u32).sum()
}
