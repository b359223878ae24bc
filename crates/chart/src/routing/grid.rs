//! The lines along which one route may run, and the cost of each step between their crossings.

use glam::Vec2;

use super::field::{CROSSING_COST, Field, MIN_LANE_GAP, axis_of};
use super::heading::Heading;
use super::ports::Port;
use crate::Rect;

/// A larger window is searched on a sample of its lines.
const MAX_LINES: usize = 160;
/// Closer to a shape than this, a route looks cramped.
const COMFORT: f32 = 19.0;

/// How much space a search insists on, and how far it looks.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    /// How far the window reaches beyond the two ends.
    pub reach: f32,
    pub stub_length: f32,
    /// The distance from shapes at which lines are offered.
    pub margin: f32,
    /// The distance from shapes that is never undercut.
    pub clearance: f32,
    pub lane_gap: f32,
    /// The cost of each point of length that is run on another route.
    pub sharing_cost: f32,
}

pub(super) struct Grid {
    /// The x of each upright line and the y of each level one, in order.
    lines: [Vec<f32>; 2],
    /// For each axis, what the step from a node to the next costs beyond its length.
    surcharges: [Vec<f32>; 2],
    /// Halfway between the ends, where a jog looks best.
    pub middle: Vec2,
}

impl Grid {
    pub fn new(field: &Field, ends: [Rect; 2], ports: &[Port], spacing: Spacing) -> Self {
        // A shape that juts out of the window would otherwise be a wall with no way round.
        let core = ends[0].union(ends[1]).grown(spacing.reach);
        let window = field.obstacles.overlapping(core).fold(core, Rect::union).grown(spacing.reach);
        let obstacles: Vec<Rect> = field.obstacles.overlapping(window.grown(COMFORT)).collect();
        let lanes: Vec<Rect> = field.lanes.overlapping(window.grown(MIN_LANE_GAP)).collect();
        let middle = ((ends[0].min.max(ends[1].min) + ends[0].max.min(ends[1].max)) / 2.0).round();

        let lines = [0, 1].map(|axis| {
            let sides = |rect: Rect, gap: f32| [rect.min[axis] - gap, rect.max[axis] + gap];
            let required = (ports.iter().map(|port| port.stub[axis]))
                .chain([middle[axis]])
                .chain(sides(window, 0.0));
            let parallel = lanes.iter().filter(|&&lane| axis_of(lane) != axis);
            let offered = (obstacles.iter().flat_map(|&rect| sides(rect, spacing.margin)))
                .chain(sides(ends[0], spacing.margin + 12.0))
                .chain(parallel.flat_map(|&lane| sides(lane, spacing.lane_gap)))
                .filter(|line| (window.min[axis]..window.max[axis]).contains(line));
            let offered = sorted(offered);
            let stride = offered.len().div_ceil(MAX_LINES).max(1);
            sorted(offered.into_iter().step_by(stride).chain(required))
        });
        let surcharges = [0, 1].map(|_| vec![0.0; lines[0].len() * lines[1].len()]);
        let mut grid = Self { lines, surcharges, middle };
        for obstacle in obstacles {
            grid.avoid_obstacle(obstacle, ports, spacing);
        }
        for lane in lanes {
            grid.avoid_lane(lane, spacing);
        }
        grid
    }

    pub fn node_count(&self) -> usize {
        self.surcharges[0].len()
    }

    /// The node at a port's stub.
    pub fn node_at(&self, point: Vec2) -> usize {
        let place = |axis: usize| self.lines[axis].partition_point(|&line| line < point[axis]);
        place(0) + place(1) * self.lines[0].len()
    }

    pub fn point(&self, node: usize) -> Vec2 {
        let columns = self.lines[0].len();
        Vec2::new(self.lines[0][node % columns], self.lines[1][node / columns])
    }

    /// The neighbouring node, its place and the cost of getting there, unless the way is barred.
    pub fn step(&self, node: usize, heading: Heading) -> Option<(usize, Vec2, f32)> {
        let (axis, columns) = (heading.axis(), self.lines[0].len());
        let place = [node % columns, node / columns];
        let stride = [1, columns][axis];
        let (next, next_place) = match heading {
            Heading::Right | Heading::Down => (node + stride, place[axis] + 1),
            Heading::Left | Heading::Up => (node.checked_sub(stride)?, place[axis].checked_sub(1)?),
        };
        let line = *self.lines[axis].get(next_place)?;
        let mut point = Vec2::new(self.lines[0][place[0]], self.lines[1][place[1]]);
        let cost = (line - point[axis]).abs() + self.surcharges[axis][node.min(next)];
        point[axis] = line;
        cost.is_finite().then_some((next, point, cost))
    }

    fn avoid_obstacle(&mut self, obstacle: Rect, ports: &[Port], spacing: Spacing) {
        // The author may put a bend close to a shape, or even inside it.
        let holds_waypoint = |zone: Rect| {
            let mut waypoints = ports.iter().filter(|port| port.at == port.stub);
            waypoints.any(|port| zone.overlaps(Rect::spanning(port.at, port.at)))
        };
        let zones = [obstacle.grown(spacing.clearance), obstacle];
        let barred = zones.into_iter().find(|&zone| !holds_waypoint(zone));
        for axis in [0, 1] {
            self.charge(axis, obstacle.grown(COMFORT), |length| 0.6 * length);
            if let Some(zone) = barred {
                self.charge(axis, zone, |_| f32::INFINITY);
            }
        }
    }

    fn avoid_lane(&mut self, lane: Rect, spacing: Spacing) {
        let axis = axis_of(lane);
        let (along, across) = (Vec2::AXES[axis], Vec2::AXES[1 - axis]);
        self.charge(axis, lane.grown(MIN_LANE_GAP), |length| spacing.sharing_cost * length);
        self.charge(axis, lane.grown(3.0), |length| 8.0 * spacing.sharing_cost * length);
        // Shifted off the grid's lines, so that exactly one step of a crossing route pays.
        self.charge(1 - axis, lane.padded(along).moved(across * 0.25), |_| CROSSING_COST);
    }

    /// Adds a cost, by the length inside, to each step along the axis that enters the zone.
    fn charge(&mut self, axis: usize, zone: Rect, cost: impl Fn(f32) -> f32) {
        let inside = |axis: usize| {
            let lines = &self.lines[axis];
            let first = lines.partition_point(|&line| line <= zone.min[axis]);
            first..lines.partition_point(|&line| line < zone.max[axis])
        };
        let (stops, tracks) = (inside(axis), inside(1 - axis));
        let lines = &self.lines[axis];
        let strides = [1, self.lines[0].len()];
        for step in stops.start.saturating_sub(1)..stops.end.min(lines.len() - 1) {
            let length = lines[step + 1].min(zone.max[axis]) - lines[step].max(zone.min[axis]);
            let cost = cost(length);
            for track in tracks.clone() {
                self.surcharges[axis][step * strides[axis] + track * strides[1 - axis]] += cost;
            }
        }
    }
}

fn sorted(values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_unstable_by(f32::total_cmp);
    values.dedup();
    values
}
