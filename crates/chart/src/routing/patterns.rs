//! Routes of a known form, which need no search.

use glam::Vec2;

use super::MIN_LAST_SEGMENT;
use super::field::{Field, SHARING_COST, form_cost};
use super::heading::Heading;
use super::ports::{Flow, Port, offsets, reach};
use crate::Shape;

/// One segment between facing sides, if they have a free one.
///
/// `slot` spreads the connectors between one pair of shapes: 0 for one alone, ±0.5 for two.
pub(super) fn straight(field: &Field, from: &Shape, to: &Shape, slot: f32) -> Option<Vec<Vec2>> {
    let gap = from.rect.gap_to(to.rect);
    if gap.max_element() < MIN_LAST_SEGMENT || gap.min_element() >= 0.0 {
        return None;
    }
    let axis = usize::from(gap.y > gap.x);
    let between = to.rect.centre() - from.rect.centre();
    let side = Heading::of(between * Vec2::AXES[axis]);
    let shift = between[1 - axis];
    let wanted = slot * if axis == 0 { 20.0 } else { 28.0 };
    // Off the middle, a line shows less on the larger shape.
    let is_target_smaller = reach(to, side) <= reach(from, side);
    let wanted = if is_target_smaller { wanted + shift } else { wanted };

    let candidates = std::iter::once(wanted.round())
        .chain(offsets(from, side, false))
        .chain(offsets(to, side, false).map(|offset| offset + shift))
        .filter(|offset| offset.abs() <= reach(from, side))
        .filter(|offset| (offset - shift).abs() <= reach(to, side))
        .map(|offset| {
            let start = Port::on(from, side, offset, Flow::Out, 0.0).at;
            ((offset - wanted).abs(), vec![start, start + side.vector() * gap[axis]])
        });
    let (penalty, points) = field.cheapest(candidates.collect())?;
    (penalty < SHARING_COST).then_some(points)
}

/// A loop round one corner of the shape, if one is free.
pub(super) fn self_loop(field: &Field, shape: &Shape) -> Option<Vec<Vec2>> {
    use Heading::{Down, Left, Right, Up};
    let mut candidates = Vec::new();
    for (rank, (exit, entry)) in
        [(Right, Up), (Left, Up), (Right, Down), (Left, Down)].into_iter().enumerate()
    {
        for ring in [0.0, 1.0, 2.0] {
            for exit_offset in offsets(shape, exit, false) {
                let inset = (reach(shape, entry) - 10.0 - 12.0 * ring).max(10.0);
                let start = Port::on(shape, exit, exit_offset, Flow::Out, 30.0 + 12.0 * ring);
                let entry_offset = inset.round() * exit.vector().x;
                let end = Port::on(shape, entry, entry_offset, Flow::In, 20.0 + 12.0 * ring);
                let corner = Vec2::new(start.stub.x, end.stub.y);
                let cost = 10.0 * rank as f32 + 50.0 * ring + start.cost;
                candidates.push((cost, vec![start.at, start.stub, corner, end.stub, end.at]));
            }
        }
    }
    let (penalty, points) = field.cheapest(candidates)?;
    (penalty < SHARING_COST).then_some(points)
}

/// The least bad way to join the ports with at most two bends between their stubs.
pub(super) fn plain(field: &Field, starts: &[Port], ends: &[Port]) -> Vec<Vec2> {
    let mut candidates = Vec::new();
    for (start, end) in starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end))) {
        let (a, b) = (start.stub, end.stub);
        let middle = ((a + b) / 2.0).round();
        let by_x = |x| [Vec2::new(x, a.y), Vec2::new(x, b.y)];
        let by_y = |y| [Vec2::new(a.x, y), Vec2::new(b.x, y)];
        for [first, second] in [by_y(middle.y), by_x(middle.x), by_x(a.x), by_y(a.y)] {
            let points = simplified([start.at, a, first, second, b, end.at]);
            let turns_back =
                points.windows(3).any(|run| (run[1] - run[0]).dot(run[2] - run[1]) < 0.0);
            let form = form_cost(&points) + SHARING_COST * f32::from(turns_back);
            candidates.push((start.cost + end.cost + form, points));
        }
    }
    field.cheapest(candidates).map(|(_, points)| points).unwrap_or_default()
}

/// The same line without repeated points or points in the middle of a segment.
pub(super) fn simplified(points: impl IntoIterator<Item = Vec2>) -> Vec<Vec2> {
    let mut kept: Vec<Vec2> = Vec::new();
    for point in points {
        match kept.as_mut_slice() {
            [.., last] if *last == point => {}
            [.., before, last] if Heading::of(*last - *before) == Heading::of(point - *last) => {
                *last = point;
            }
            _ => kept.push(point),
        }
    }
    kept
}
