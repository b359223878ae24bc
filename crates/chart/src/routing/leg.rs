//! One stretch of a route, between shapes or the author's bends, found with ever lower standards.

use glam::Vec2;

use super::field::{BEND_COST, Field, SHARING_COST};
use super::grid::{Grid, Spacing};
use super::heading::Heading;
use super::ports::{Flow, Port, offsets, reach};
use super::search::Search;
use super::{MIN_LAST_SEGMENT, patterns};
use crate::{Rect, Shape};

const ROOMY: Spacing = Spacing {
    reach: 50.0,
    stub_length: 20.0,
    margin: 20.0,
    clearance: 10.0,
    lane_gap: 14.0,
    sharing_cost: f32::INFINITY,
};
const TIGHT: Spacing = Spacing {
    reach: 160.0,
    stub_length: MIN_LAST_SEGMENT,
    margin: 6.0,
    clearance: 2.0,
    lane_gap: 10.0,
    sharing_cost: 10.0,
};
/// What a grid node and a search step cost, in the field's measure of effort.
const NODE_EFFORT: usize = 3;
const STEP_EFFORT: usize = 25;

#[derive(Clone, Copy)]
pub(super) enum End<'a> {
    Shape(&'a Shape),
    /// A bend that the route has come to with this heading.
    After(Vec2, Heading),
    /// A bend, and the point that the route makes for next.
    Before(Vec2, Vec2),
}

pub(super) fn find(field: &mut Field, from: End, to: End, has_badge: bool) -> Vec<Vec2> {
    for (spacing, is_dense) in [(ROOMY, false), (TIGHT, true)] {
        if !field.has_budget() {
            break;
        }
        let starts = from.free_ports(field, to, Flow::Out, spacing, is_dense);
        let ends = to.free_ports(field, from, Flow::In, spacing, is_dense);
        if starts.is_empty() || ends.is_empty() {
            continue;
        }
        let ports = [starts.as_slice(), &ends].concat();
        let grid = Grid::new(field, [from.rect(), to.rect()], &ports, spacing);
        let mut search = Search::new(&grid);
        let found = search.run(&starts, &ends, has_badge);
        field.spend(NODE_EFFORT * grid.node_count() + STEP_EFFORT * search.steps);
        if let Some(points) = found {
            return points;
        }
    }
    patterns::plain(field, &from.main_ports(Flow::Out), &to.main_ports(Flow::In))
}

impl End<'_> {
    fn rect(self) -> Rect {
        match self {
            Self::Shape(shape) => shape.rect,
            Self::After(at, _) | Self::Before(at, _) => Rect::spanning(at, at),
        }
    }

    /// The middle of each side of a shape, or every way past a bend.
    fn main_ports(self, flow: Flow) -> Vec<Port> {
        match self {
            Self::Shape(shape) => {
                Heading::ALL.map(|side| Port::on(shape, side, 0.0, flow, ROOMY.stub_length)).into()
            }
            Self::After(at, heading) => vec![Port::waypoint(at, heading, 0.0)],
            Self::Before(at, next) => {
                let port = |heading: Heading| {
                    let bends = Heading::ALL.map(|last| heading.bends_to(next - at, last));
                    Port::waypoint(at, heading, BEND_COST * bends.into_iter().fold(4.0, f32::min))
                };
                Heading::ALL.map(port).into()
            }
        }
    }

    fn free_ports(
        self,
        field: &Field,
        other: End,
        flow: Flow,
        spacing: Spacing,
        is_dense: bool,
    ) -> Vec<Port> {
        let Self::Shape(shape) = self else { return self.main_ports(flow) };
        let mut ports = Vec::new();
        for side in Heading::ALL {
            let facing = (other.rect().centre() - shape.rect.centre())[1 - side.axis()];
            let facing = Some(facing).filter(|offset| offset.abs() <= reach(shape, side));
            // Stubs that face each other must not overshoot, or the route has to double back.
            let half_gap = (shape.rect.gap_to(other.rect())[side.axis()] / 2.0).floor();
            let is_narrow = (MIN_LAST_SEGMENT..spacing.stub_length).contains(&half_gap)
                && side.vector().dot(other.rect().centre() - shape.rect.centre()) > 0.0;
            let stub_length = if is_narrow { half_gap } else { spacing.stub_length };
            for offset in offsets(shape, side, is_dense).chain(facing) {
                let port = Port::on(shape, side, offset, flow, stub_length);
                ports.push((field.penalty(&[port.at, port.stub]), port));
            }
        }
        // Only a shape that has run out of ports shares one.
        let has_free = ports.iter().any(|(penalty, _)| *penalty < SHARING_COST);
        let limit = if has_free || !is_dense { SHARING_COST } else { 9.0 * SHARING_COST };
        ports.retain(|(penalty, _)| *penalty < limit);
        let priced = |(penalty, port): (f32, Port)| Port { cost: port.cost + penalty, ..port };
        ports.into_iter().map(priced).collect()
    }
}
