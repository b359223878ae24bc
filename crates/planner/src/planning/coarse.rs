//! The graph of a coarse plan over the whole map.
//!
//! Its nodes outside are the middles of large squares, the nav points, and points along long barriers and the edges of
//! quicker ground. So it finds a road or a gap however narrow. Each link is a straight line, priced by what it crosses.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec2;

use super::cost_model::{CostModel, PathPoint};
use crate::geometry::Segment;
use crate::search::{ExposedRun, Graph, Node, Steps};
use crate::terrain::{MARGIN_M, NavId, OUTSIDE, Region, Role, StaticTerrain};
use crate::{Action, Position};

/// The number of squares along the longer side of a map.
const SQUARES_ACROSS: f64 = 128.0;
const LEAST_SIDE_M: f64 = 2.0;
/// A node is linked to those in the squares up to this many away. That gives 16 directions, so no line is 3% too long.
const REACH: i32 = 2;
/// The points at the edges of ground in one square keep this share of its side apart.
const LEAST_SPACING: f64 = 1.0 / 6.0;
pub(super) const START: Node = 0;
const GOAL: Node = 1;

#[derive(Clone, Copy)]
struct Place {
    position: Position,
    nav_point: Option<NavId>,
}

/// A square's column and row. They are counted from the start, along and across the line to the goal.
type Square = [i32; 2];

pub(super) struct CoarseGraph<'a> {
    cost_model: &'a CostModel<'a>,
    fixed: &'a StaticTerrain,
    along: DVec2,
    side_m: f64,
    places: Vec<Place>,
    /// The regions of the start and the goal.
    regions: [Vec<Region>; 2],
    nodes: BTreeMap<NavId, Node>,
    /// The nodes outside in each square that the search has come near, row by row.
    squares: Vec<Option<Vec<Node>>>,
    /// How many squares that list reaches from the start, each way.
    span: i32,
    pub has_reached_the_edge: bool,
}

impl<'a> CoarseGraph<'a> {
    pub fn new(cost_model: &'a CostModel<'a>, ends: [Position; 2]) -> Self {
        let fixed = &*cost_model.terrain.fixed;
        let size = Segment::new(fixed.layout.extent[0], fixed.layout.extent[1]).vector();
        let side_m = (size.max_element() / SQUARES_ACROSS).max(LEAST_SIDE_M);
        let span = (size.length() / side_m) as i32 + REACH + 2;
        Self {
            cost_model,
            fixed,
            along: (ends[1].at() - ends[0].at()).normalize_or(DVec2::X),
            side_m,
            places: ends.map(|position| Place { position, nav_point: None }).into(),
            regions: ends.map(|end| cost_model.regions_of(end)),
            nodes: BTreeMap::new(),
            squares: vec![None; ((2 * span + 1) * (2 * span + 1)) as usize],
            span,
            has_reached_the_edge: false,
        }
    }

    /// The cost of walking from one square to the next.
    pub fn step_cost(&self) -> f64 {
        self.side_m / self.cost_model.settings.walk_m_per_s
    }

    fn position(&self, node: Node) -> Position {
        self.places[node as usize].position
    }

    fn square_of(&self, point: DVec2) -> Square {
        let offset = (point - self.position(START).at()) / self.side_m;
        [self.along.dot(offset), self.along.perp_dot(offset)].map(|it| it.round() as i32)
    }

    fn node_of(&mut self, id: NavId) -> Node {
        *self.nodes.entry(id).or_insert_with(|| {
            self.places
                .push(Place { position: self.fixed.nav_point(id).position, nav_point: Some(id) });
            self.places.len() as Node - 1
        })
    }

    fn nodes_in(&mut self, square @ [column, row]: Square) -> &[Node] {
        let index = ((row + self.span) * (2 * self.span + 1) + column + self.span) as usize;
        if self.squares[index].is_none() {
            self.squares[index] = Some(self.fill(square));
        }
        self.squares[index].as_deref().unwrap_or_default()
    }

    /// Makes the nodes of a square.
    fn fill(&mut self, square: Square) -> Vec<Node> {
        let (fixed, cost_model, reach_m) =
            (self.fixed, self.cost_model, self.side_m * FRAC_1_SQRT_2);
        let middle = self.position(START).at()
            + self.along.rotate(DVec2::from(square.map(f64::from)) * self.side_m);
        let is_here = |point: &DVec2| self.square_of(*point) == square;
        let around = Segment::point(middle);

        let barriers = fixed.barriers.planned_near(around, reach_m);
        let long = barriers.filter(|it| it.floor == 0 && it.edge.length() > self.side_m);
        let beside_barriers = long.flat_map(|barrier| {
            let aside =
                barrier.edge.vector().perp().normalize() * (fixed.layout.body_radius_m + MARGIN_M);
            [aside, -aside].map(|aside| barrier.edge.nearest(middle) + aside)
        });
        let mut on_quick_ground: Vec<DVec2> = Vec::new();
        let edges = fixed
            .grounds
            .edge_index
            .each_near(around, reach_m)
            .into_iter()
            .map(|it| fixed.grounds.edges[it]);
        for (edge, _) in edges.filter(|(_, floor)| *floor == 0) {
            // Short of its very ends, where the next edge would hide which side is quicker.
            let inset = (0.5 / edge.length()).min(0.5);
            let shares =
                [0.0, 1.0, edge.share_at(middle)].map(|share| share.clamp(inset, 1.0 - inset));
            for foot in shares.map(|share| edge.along(share)).into_iter().filter(is_here) {
                let is_apart = |point: &DVec2| {
                    on_quick_ground
                        .iter()
                        .all(|it| it.distance(*point) > self.side_m * LEAST_SPACING)
                };
                let point = self
                    .on_the_quicker_side(foot, edge.vector().perp().normalize())
                    .filter(is_apart);
                on_quick_ground.extend(point);
            }
        }
        let points =
            [middle].into_iter().chain(beside_barriers.filter(is_here)).chain(on_quick_ground);
        let positions = points
            .map(|point| Position::of(point, 0))
            .filter(|it| fixed.region_if_free(*it) == Some(OUTSIDE));
        let places: Vec<Place> =
            positions.map(|position| Place { position, nav_point: None }).collect();
        let nav_points = fixed.nav_points_near(around, 0, reach_m).filter(|(id, point)| {
            point.region == Some(OUTSIDE)
                && is_here(&point.position.at())
                && cost_model.leads_on(*id)
        });
        let nav_points: Vec<NavId> = nav_points.map(|(id, _)| id).collect();

        let mut nodes: Vec<Node> =
            (self.places.len()..).take(places.len()).map(|it| it as Node).collect();
        self.places.extend(places);
        nodes.extend(nav_points.into_iter().map(|id| self.node_of(id)));
        let has_the_goal = self.regions[1].contains(&OUTSIDE)
            && self.square_of(self.position(GOAL).at()) == square;
        nodes.extend(has_the_goal.then_some(GOAL));
        nodes
    }

    /// A point a little way into the quicker ground at an edge, and no more than halfway across it.
    fn on_the_quicker_side(&self, foot: DVec2, normal: DVec2) -> Option<DVec2> {
        const BESIDE_M: f64 = 0.125;
        let speed_at =
            |offset_m: f64| self.cost_model.speed_at(Position::of(foot + normal * offset_m, 0));
        let (left, right) = (speed_at(BESIDE_M), speed_at(-BESIDE_M));
        let (quick, mut offset_m) =
            if left > right { (left, BESIDE_M) } else { (right, -BESIDE_M) };
        while offset_m.abs() * 2.0 < self.side_m * LEAST_SPACING
            && speed_at(offset_m * 4.0) >= quick
        {
            offset_m *= 2.0;
        }
        (left != right).then(|| foot + normal * offset_m)
    }

    /// The nodes that may be walked to from one, if nothing is in the way.
    fn neighbours(&mut self, node: Node) -> Vec<Node> {
        let (fixed, Place { position, nav_point }) = (self.fixed, self.places[node as usize]);
        let regions = match nav_point.map(|id| fixed.nav_point(id)) {
            Some(point) => {
                point.region.into_iter().filter(|_| point.role != Role::TakeOff).collect()
            }
            None if node == START => self.regions[0].clone(),
            None => vec![OUTSIDE],
        };
        let mut found = Vec::new();
        for region in regions {
            if region == OUTSIDE {
                let [column, row] = self.square_of(position.at());
                for square in (-REACH..=REACH)
                    .flat_map(|up| (-REACH..=REACH).map(move |across| [column + across, row + up]))
                {
                    found.extend(self.nodes_in(square));
                }
            } else {
                found.extend(fixed.nav_points_in(region).iter().map(|id| self.node_of(*id)));
                found.extend(self.regions[1].contains(&region).then_some(GOAL));
            }
        }
        found
    }

    /// The cost of a straight walk, which is infinite if there is none.
    fn cost_of_walking(&self, from: Position, to: Position) -> f64 {
        let cost_model = self.cost_model;
        let step_m = match () {
            () if cost_model.has_steep_ground() => cost_model.step_for_the_ground_m(),
            () if cost_model.minds_sight() => self.side_m / 4.0,
            () => cost_model.step_for_the_ground_m().max(self.side_m / 2.0),
        };
        match cost_model.is_straight_way(from, to) {
            true => cost_model.cost_along(
                Segment::new(from.at(), to.at()),
                from.floor,
                step_m,
                cost_model.minds_sight(),
            ),
            false => f64::INFINITY,
        }
    }

    fn action_between(&self, from: Node, to: Node) -> Action {
        let [from, to] = [from, to].map(|node| self.places[node as usize].nav_point);
        let mut passages = from.into_iter().flat_map(|from| self.fixed.passages(from));
        passages.find(|(next, _)| Some(*next) == to).map_or(Action::Move, |(_, action)| action)
    }

    /// A path through the graph as steps of about a metre, without the turns that gain nothing.
    pub fn steps_along(&self, path: &[Node]) -> Vec<PathPoint> {
        let mut turns = vec![(self.position(START), Action::Move)];
        for pair in path.windows(2) {
            let (to, action) = (self.position(pair[1]), self.action_between(pair[0], pair[1]));
            while let ([.., (before, _), (last, Action::Move)], Action::Move) = (&turns[..], action)
                && self.cost_of_walking(*before, to)
                    < self.cost_of_walking(*before, *last) + self.cost_of_walking(*last, to) + 1e-9
            {
                turns.pop();
            }
            turns.push((to, action));
        }
        let mut steps = vec![self.cost_model.step_to(turns[0].0)];
        for &(position, action) in &turns[1..] {
            let (from, to) =
                (steps[steps.len() - 1], PathPoint { action, ..self.cost_model.step_to(position) });
            steps.extend(self.cost_model.steps_between(from, to));
        }
        steps
    }
}

impl Graph for CoarseGraph<'_> {
    fn estimate(&self, node: Node) -> f64 {
        self.position(node).at().distance(self.position(GOAL).at())
            / self.cost_model.settings.walk_m_per_s
    }

    fn is_goal(&mut self, node: Node) -> bool {
        node == GOAL
    }

    fn expand(&mut self, node: Node, _: ExposedRun, steps: &mut impl Steps) {
        let (cost_model, fixed, Place { position: here, nav_point }) =
            (self.cost_model, self.fixed, self.places[node as usize]);
        self.has_reached_the_edge |= fixed.is_near_the_edge(here.at(), self.side_m);
        let passages = nav_point
            .into_iter()
            .flat_map(|id| fixed.passages(id))
            .filter(|it| cost_model.may(it.1));
        let passages: Vec<(Node, Action)> =
            passages.map(|(id, action)| (self.node_of(id), action)).collect();
        let neighbours = self.neighbours(node);
        steps.make_room(self.places.len());
        for (to, action) in passages {
            let (from, end) = (
                cost_model.step_to(here),
                PathPoint { action, ..cost_model.step_to(self.position(to)) },
            );
            let cost = cost_model.price_all(from, cost_model.steps_between(from, end), 0).0.total();
            if cost.is_finite() {
                steps.offer(self, to, 0, cost);
            }
        }
        for to in neighbours {
            let there = self.position(to);
            if steps.may_help(
                to,
                0,
                there.at().distance(here.at()) / cost_model.settings.walk_m_per_s,
            ) && let cost = self.cost_of_walking(here, there)
                && cost.is_finite()
            {
                steps.offer(self, to, 0, cost);
            }
        }
    }
}
