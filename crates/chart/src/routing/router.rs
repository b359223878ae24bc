//! The routes laid so far, and the finding of one more.

use glam::Vec2;

use super::field::{Field, MIN_LANE_GAP};
use super::heading::Heading;
use super::leg::{self, End};
use super::patterns;
use crate::outline::Outline;
use crate::shape::on_canvas;

/// Links go by their number in the outline.
pub(super) struct Router<'a> {
    pub outline: &'a Outline<'a>,
    pub field: Field,
    /// The points of each link's route, or none while it is not laid.
    pub polylines: Vec<Vec<Vec2>>,
    lanes: Vec<Vec<usize>>,
}

impl<'a> Router<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let count = outline.links.len();
        let field = Field::new(&outline.shapes, count);
        Self { outline, field, polylines: vec![Vec::new(); count], lanes: vec![Vec::new(); count] }
    }

    pub fn lay(&mut self, number: usize, points: Vec<Vec2>) {
        self.lanes[number] = self.field.lay(&points);
        self.polylines[number] = points;
    }

    pub fn lift(&mut self, number: usize) -> Vec<Vec2> {
        self.field.lift(&self.lanes[number]);
        std::mem::take(&mut self.polylines[number])
    }

    pub fn find(&mut self, number: usize) -> Vec<Vec2> {
        let link = &self.outline.links[number];
        let (from, to) = (&self.outline.shapes[link.from], &self.outline.shapes[link.to]);
        let bends = self.outline.bends(link);
        if link.from == link.to
            && bends.is_empty()
            && let Some(points) = patterns::self_loop(&self.field, from)
        {
            return points;
        }

        let mut points = Vec::new();
        let mut own_lanes = Vec::new();
        let mut start = End::Shape(from);
        let mut heading = Heading::Down;
        for (place, bend) in bends.iter().copied().map(on_canvas).enumerate() {
            let next = bends.get(place + 1).copied().map_or(to.rect.centre(), on_canvas);
            let end = End::Before(bend, next);
            let leg = leg::find(&mut self.field, start, end, link.has_badge && place == 0);
            let mut leg = patterns::simplified(leg);
            points.extend(&leg);
            // Later legs keep off this one, but for its last bit, where they join it.
            if let [.., before, last] = &mut leg[..] {
                heading = Heading::of(*last - *before);
                *last = last.move_towards(*before, MIN_LANE_GAP + 1.0).round();
            }
            own_lanes.extend(self.field.lay(&leg));
            start = End::After(bend, heading);
        }
        let has_badge = link.has_badge && bends.is_empty();
        points.extend(leg::find(&mut self.field, start, End::Shape(to), has_badge));
        self.field.lift(&own_lanes);
        patterns::simplified(points)
    }
}
