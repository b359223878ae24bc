//! What is drawn for one connector.

use glam::Vec2;
use sandtable_model::{Connector, ConnectorId};

use crate::lettering::Branch;
use crate::{Lettering, Line, Rect};

/// The radius of the circle round a priority number.
pub const BADGE_RADIUS: f32 = 8.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub id: ConnectorId,
    /// Its source and its target, as positions among the chart's shapes.
    pub ends: [usize; 2],
    /// Two or more, from the source's outline to the target's. Each segment is level or upright.
    pub points: Vec<Vec2>,
    pub interrupt: bool,
    /// Its place among the connectors that leave its source, from 1.
    pub priority: usize,
    /// The centre of the priority number, if the source has several connectors.
    pub badge: Option<Vec2>,
    pub label: Option<Label>,
    pub has_comment: bool,
    /// Holds its line, its badge and its label.
    pub bounds: Rect,
}

/// A connector's title, outcome, weight and bindings.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub rect: Rect,
    pub lines: Vec<Line>,
}

impl Route {
    /// The distance to the line, or zero on the badge or the label.
    pub fn distance_to(&self, point: Vec2) -> f32 {
        let on_badge = self.badge.is_some_and(|badge| badge.distance(point) <= BADGE_RADIUS);
        if on_badge || self.label.as_ref().is_some_and(|label| label.rect.contains(point)) {
            return 0.0;
        }
        segments(&self.points)
            .map(|segment| segment.nearest_to(point).distance(point))
            .fold(f32::INFINITY, f32::min)
    }

    pub(crate) fn rects(&self) -> impl Iterator<Item = Rect> {
        let label = self.label.as_ref().map(|label| label.rect);
        segments(&self.points).chain(self.badge.map(badge_rect)).chain(label)
    }
}

impl Label {
    /// The connector's label, centred on the origin.
    pub(crate) fn new(
        connector: &Connector,
        choice: Option<Branch>,
        outcomes_before: usize,
        lettering: Lettering,
    ) -> Option<Self> {
        let block = lettering.of_connector(connector, choice, outcomes_before);
        let rect = Rect::from_centre(
            Vec2::ZERO,
            block.size().ceil() + Vec2::new(if lettering.is_words { 14.0 } else { 8.0 }, 4.0),
        );
        (!block.is_empty()).then(|| Self { rect, lines: block.into_lines(true) })
    }

    /// A label of one line is a pill.
    pub fn corner_radius(&self) -> f32 {
        if self.lines.len() == 1 { self.rect.size().y / 2.0 } else { 5.0 }
    }

    pub(crate) fn moved(mut self, by: Vec2) -> Self {
        self.rect = self.rect.moved(by);
        for line in &mut self.lines {
            line.centre += by;
        }
        self
    }
}

pub(crate) fn badge_rect(centre: Vec2) -> Rect {
    Rect::from_centre(centre, Vec2::splat(2.0 * BADGE_RADIUS))
}

/// Each segment of a polyline, as a rectangle without thickness.
pub(crate) fn segments(points: &[Vec2]) -> impl Iterator<Item = Rect> {
    points.windows(2).map(|ends| Rect::spanning(ends[0], ends[1]))
}

pub(crate) fn length(points: &[Vec2]) -> f32 {
    segments(points).map(|segment| segment.size().element_sum()).sum()
}
