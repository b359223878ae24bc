//! Finds free spots for the badges and labels of routes.

use glam::Vec2;

use crate::index::Index;
use crate::outline::Outline;
use crate::route::{badge_rect, length, segments};
use crate::{BADGE_RADIUS, Label, Rect, Route, Shape};

const BADGE_DISTANCE: f32 = 14.0;
const ARROWHEAD_LENGTH: f32 = 9.0;
const LABEL_DISTANCE: f32 = 5.0;
const MOST_WIDTH_ON_A_LINE: f32 = 90.0;
/// Index entries to look at, for the chart and for each route, before overlaps are accepted.
const BASE_EFFORT: usize = 5_000_000;
const EFFORT_PER_ROUTE: usize = 5_000;

/// Makes routes of the polylines, of which there is one for each link.
pub(crate) fn annotate(outline: &Outline, polylines: Vec<Vec<Vec2>>) -> Vec<Route> {
    let mut space = Space {
        solids: Index::of(outline.shapes.iter().flat_map(Shape::rects)),
        lines: Index::of(polylines.iter().flat_map(|points| segments(points))),
        budget: BASE_EFFORT + EFFORT_PER_ROUTE * polylines.len(),
    };
    let links = outline.links.iter();
    let mut routes: Vec<Route> = (links.clone().zip(polylines))
        .map(|(link, points)| Route {
            id: link.connector.id.clone(),
            ends: [link.from, link.to],
            interrupt: link.connector.interrupt,
            priority: link.priority,
            badge: link.has_badge.then(|| space.place_badge(&points)),
            label: None,
            has_comment: !link.connector.comment.trim().is_empty(),
            bounds: Rect::default(),
            points,
        })
        .collect();
    // Labels come after all badges, because they have more spots to choose from.
    for (link, route) in links.zip(&mut routes) {
        route.label = link.label.clone().map(|label| space.place_label(label, &route.points));
        route.bounds = route.rects().reduce(Rect::union).unwrap_or_default();
    }
    routes
}

struct Space {
    solids: Index,
    lines: Index,
    budget: usize,
}

impl Space {
    fn place_badge(&mut self, points: &[Vec2]) -> Vec2 {
        let last = (length(points) - BADGE_RADIUS - ARROWHEAD_LENGTH).max(BADGE_DISTANCE);
        let on_line = (0..60)
            .map(|step| BADGE_DISTANCE + 3.0 * step as f32)
            .take_while(|&distance| distance <= last)
            .map(|distance| along(points, distance).0);
        let is_clear_of_others = |spot: &Vec2| {
            let mut lines = self.lines.overlapping(badge_rect(*spot));
            lines.all(|line| segments(points).any(|own| own == line))
        };
        let home = along(points, BADGE_DISTANCE).0;
        let spots = (on_line.clone().take(16).take_while(|_| self.has_budget()))
            .filter(is_clear_of_others)
            .chain(on_line)
            .chain(rings(home, Vec2::splat(6.0)));
        let spot = self.first_free(spots, badge_rect(Vec2::ZERO).size()).unwrap_or(home);
        self.solids.insert(badge_rect(spot));
        spot
    }

    fn place_label(&mut self, label: Label, points: &[Vec2]) -> Label {
        let size = label.rect.size();
        let total = length(points);
        // On a long route the label stays near the source, where it is looked for.
        let middle = (total / 2.0).min(60.0 + size.x / 2.0);
        let beside = outward(40)
            .map(|step| middle + 8.0 * step)
            .filter(|distance| (0.0..=total).contains(distance))
            .flat_map(|distance| {
                let (point, direction) = along(points, distance);
                let across = if direction.x == 0.0 { Vec2::X } else { Vec2::NEG_Y };
                let past_badge = BADGE_RADIUS + 3.0;
                [LABEL_DISTANCE, past_badge].into_iter().flat_map(move |gap| {
                    let offset = across * (size / 2.0 + gap);
                    [point + offset, point - offset]
                })
            });
        let home = along(points, middle).0;
        let step = Vec2::new(16.0, 10.0);
        // A short label sits on its line, where no other line passes, and clear of the arrowhead.
        let is_short = label.lines.len() == 1 && size.x <= MOST_WIDTH_ON_A_LINE;
        let on_line = outward(8)
            .filter(|_| is_short)
            .map(|step| along(points, middle + 6.0 * step).0)
            .filter(|spot| {
                let room = Rect::from_centre(*spot, size).grown(4.0);
                let mut lines = self.lines.overlapping(room);
                lines.next().is_some_and(|line| segments(points).any(|own| own == line))
                    && lines.next().is_none()
                    && self.solids.is_free(room.grown(ARROWHEAD_LENGTH - 3.0))
            });
        let clear = (beside.clone().chain(rings(home, step).take(80)))
            .take_while(|_| self.has_budget())
            .filter(|&spot| self.lines.is_free(Rect::from_centre(spot, size).grown(4.0)));
        let spots = on_line.chain(clear).chain(beside).chain(rings(home, step));
        let label = label.moved(self.first_free(spots, size).unwrap_or(home));
        self.solids.insert(label.rect);
        label
    }

    fn first_free(&self, spots: impl Iterator<Item = Vec2>, size: Vec2) -> Option<Vec2> {
        spots
            .take_while(|_| self.has_budget())
            .find(|&spot| self.solids.is_free(Rect::from_centre(spot, size).grown(1.0)))
    }

    fn has_budget(&self) -> bool {
        self.solids.effort() + self.lines.effort() < self.budget
    }
}

/// 0, 1, -1, 2, -2 and so on.
fn outward(reach: i32) -> impl Iterator<Item = f32> + Clone {
    (0..=reach).flat_map(|step| [-step as f32, step as f32]).skip(1)
}

/// Spots in eight directions from the centre, ever farther out.
fn rings(centre: Vec2, step: Vec2) -> impl Iterator<Item = Vec2> {
    let directions = [(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)];
    (1..=60).flat_map(move |ring| {
        directions.map(|(x, y)| centre + step * Vec2::new((x * ring) as f32, (y * ring) as f32))
    })
}

/// The point at a distance along the polyline, and the direction there.
fn along(points: &[Vec2], mut distance: f32) -> (Vec2, Vec2) {
    let mut found = (Vec2::ZERO, Vec2::X);
    for ends in points.windows(2) {
        let (direction, length) = (ends[1] - ends[0]).normalize_and_length();
        found = (ends[0] + direction * distance.min(length), direction);
        if distance <= length {
            break;
        }
        distance -= length;
    }
    found
}
