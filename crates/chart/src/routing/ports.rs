//! Where a route may leave or enter a shape.

use glam::Vec2;

use super::heading::Heading;
use crate::{Shape, ShapeKind};

/// One way to begin or end a stretch of a route.
#[derive(Clone, Copy)]
pub(super) struct Port {
    /// The port's place on the shape's rectangle.
    pub at: Vec2,
    /// The nearest point at which the route may bend.
    pub stub: Vec2,
    /// The heading of the route as it passes the port.
    pub heading: Heading,
    pub cost: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Out,
    In,
}

impl Port {
    pub fn on(shape: &Shape, side: Heading, offset: f32, flow: Flow, stub_length: f32) -> Self {
        let middle = shape.rect.centre() + side.vector() * shape.rect.size() / 2.0;
        let at = middle + Vec2::AXES[1 - side.axis()] * offset;
        let heading = if flow == Flow::Out { side } else { side.opposite() };
        // A flow chart reads downward, and an arrow is easiest to find on top of its target.
        let side_cost = match (heading, flow) {
            (Heading::Down, _) => 0.0,
            (Heading::Up, Flow::Out) => 70.0,
            (Heading::Up, Flow::In) => 40.0,
            (_, Flow::Out) => 4.0,
            (_, Flow::In) => 16.0,
        };
        // Length counts from the centre, or the far ends of a wide shape would always win.
        let inside = (at - shape.rect.centre()).abs().element_sum();
        let off_middle = if offset == 0.0 { 0.0 } else { [36.0, 20.0][side.axis()] };
        let cost = side_cost + inside + off_middle + 0.2 * offset.abs();
        Self { at, stub: at + side.vector() * stub_length, heading, cost }
    }

    /// A point in the open that the route has to pass.
    pub fn waypoint(at: Vec2, heading: Heading, cost: f32) -> Self {
        Self { at, stub: at, heading, cost }
    }
}

/// How far from the middle of a side a port may be.
pub(super) fn reach(shape: &Shape, side: Heading) -> f32 {
    let half = shape.rect.size()[1 - side.axis()] / 2.0;
    let margin = if side.axis() == 0 { 6.0 } else { 10.0 };
    half - (shape.corner_radius * 0.3).max(margin)
}

/// The offsets of a side's ports from its middle, nearest first.
pub(super) fn offsets(shape: &Shape, side: Heading, is_dense: bool) -> impl Iterator<Item = f32> {
    let spacing = match (side.axis(), is_dense) {
        (0, _) => 12.0,
        (_, true) => 10.0,
        (_, false) => 20.0,
    };
    let count = (reach(shape, side) / spacing) as i32;
    (0..=count).flat_map(move |step| [-step, step].map(|step| step as f32 * spacing)).skip(1)
}

/// Carries a point on the shape's rectangle inward to its outline.
pub(super) fn onto_outline(shape: &Shape, point: Vec2, inward: Heading) -> Vec2 {
    let radius = shape.corner_radius;
    let from_core = point - shape.rect.grown(-radius).nearest_to(point);
    let aside = from_core[1 - inward.axis()];
    let depth = match shape.kind {
        ShapeKind::Choice => aside.abs(),
        _ => radius - (radius * radius - aside * aside).max(0.0).sqrt(),
    };
    point + inward.vector() * depth
}
