//! The graph that is searched: cells outside, landmarks inside, and the links that join the two.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::cost_model::{CostModel, Footing, PathPoint, RUNS};
use super::cover::CoverCriteria;
use super::footings::{COVERS, Footings};
use super::grid::Grid;
use crate::geometry::{SLACK, Segment};
use crate::neighbours::Ways;
use crate::search::{Graph, Node, Run, Steps};
use crate::terrain::{Landmarks, OUTSIDE, Region};
use crate::{Action, Cover, Position, Survey};

/// How many cells away an exact point finds its links to the grid. The first gives a start that is
/// on a cell's middle that cell's eight neighbours.
const REACH_OF_AN_END: f64 = 1.5;
const REACH_OF_A_LANDMARK: f64 = 2.3;

pub(super) enum Aim {
    Reach(Position),
    Hide(CoverCriteria),
}

/// The start, or a place where the route may end.
struct End {
    position: Position,
    regions: Vec<Region>,
}

/// Nodes are numbered through the cells, then the ends, of which the start is first, and then the
/// landmarks as the search comes upon them. So a short plan costs no more on a large map.
pub(super) struct Space<'a> {
    cost_model: &'a CostModel<'a>,
    landmarks: &'a Landmarks,
    grid: Grid,
    ends: Vec<End>,
    aim: Aim,
    goal: Option<DVec2>,
    first_end: Node,
    first_landmark: Node,
    /// The landmarks that have a node, in the order of their nodes, and the other way round.
    met: Vec<usize>,
    nodes: BTreeMap<usize, Node>,
    /// The links between cells and exact points, both ways. A landmark's are made when the search
    /// first comes near it.
    ramps: BTreeMap<Node, Vec<Node>>,
    ramped: BTreeSet<Node>,
    may_have_ramp: Vec<bool>,
    /// Whether the doors beyond the rim have their ramps to it.
    has_far_ramps: bool,
    /// Each node's footing, which is worked out when the search first asks.
    footings: Footings,
    /// The cost of a step between plain cells and the run after it: by the run before it, whether it
    /// is diagonal, and the kind of cover that it leads to. No other ground is cheaper.
    plain_prices: [[[(f64, Run); COVERS.len()]; 2]; RUNS],
}

impl<'a> Space<'a> {
    pub fn new(cost_model: &'a CostModel<'a>, grid: Grid, start: Position, aim: Aim) -> Self {
        let landmarks = cost_model.terrain.landmarks();
        let (goals, goal) = match &aim {
            Aim::Reach(goal) => (vec![*goal], Some(goal.at())),
            Aim::Hide(refuge) => (refuge.spots_by_obstacles(cost_model), None),
        };
        let end = |position| End { position, regions: cost_model.regions_of(position) };
        let ends: Vec<End> = std::iter::once(start).chain(goals).map(end).collect();
        let count = grid.cell_count() + ends.len();
        let plain_price = |run: usize, way, cover| {
            let to = Footing { altitude_m: 0.0, speed: 1.0, cover };
            let (cost, run) = cost_model.price(grid.step_m(way), 0.0, to, Action::Move, run as Run);
            (cost.total(), run)
        };
        let mut space = Self {
            plain_prices: std::array::from_fn(|run| {
                [0, 1].map(|way| COVERS.map(|cover| plain_price(run, way, cover)))
            }),
            cost_model,
            landmarks,
            first_end: grid.cell_count() as Node,
            first_landmark: count as Node,
            met: Vec::new(),
            nodes: BTreeMap::new(),
            ramps: BTreeMap::new(),
            ramped: BTreeSet::new(),
            may_have_ramp: vec![false; grid.cell_count()],
            has_far_ramps: false,
            footings: Footings::new(count),
            grid,
            ends,
            aim,
            goal,
        };
        if space.is_coarse() {
            landmarks.by_region[OUTSIDE].iter().for_each(|landmark| space.ramp_up(*landmark));
        } else {
            for landmark in space.landmarks_on_the_grid() {
                let at = landmarks.all[landmark].position.at();
                for cells in space.grid.square_round(at, REACH_OF_A_LANDMARK) {
                    space.may_have_ramp[cells].fill(true);
                }
            }
        }
        for node in space.ends_in(OUTSIDE).collect::<Vec<_>>() {
            space.add_ramps(node, REACH_OF_AN_END);
        }
        space
    }

    pub fn start(&self) -> Node {
        self.first_end
    }

    pub fn node_count(&self) -> usize {
        self.footings.len()
    }

    /// The cost of the cheapest step from one cell to the next.
    pub fn step_cost(&self) -> f64 {
        self.plain_prices[0][0][0].0
    }

    fn is_coarse(&self) -> bool {
        self.grid.cell_m > 1.0
    }

    fn node_of(&mut self, landmark: usize) -> Node {
        *self.nodes.entry(landmark).or_insert_with(|| {
            self.met.push(landmark);
            self.footings.add()
        })
    }

    fn landmark_at(&self, node: Node) -> Option<usize> {
        Some(self.met[node.checked_sub(self.first_landmark)? as usize])
    }

    /// The doorsteps, stairs and gaps outside that are within reach of a cell, and perhaps a few more.
    fn landmarks_on_the_grid(&self) -> impl Iterator<Item = usize> + use<'a> {
        let (spine, half_width_m) = self.grid.spine();
        self.landmarks.among_cells_near(spine, half_width_m + REACH_OF_A_LANDMARK)
    }

    /// The doorsteps, stairs and gaps outside that are within reach of a point.
    fn landmarks_near(&self, point: DVec2) -> impl Iterator<Item = usize> + use<'a> {
        let landmarks = self.landmarks;
        let near = landmarks.among_cells_near(Segment::point(point), REACH_OF_A_LANDMARK);
        near.filter(move |near| {
            landmarks.all[*near].position.at().distance(point) <= REACH_OF_A_LANDMARK
        })
    }

    fn ends_in(&self, region: Region) -> impl Iterator<Item = Node> {
        let ends = (self.first_end..).zip(&self.ends);
        ends.filter(move |(_, end)| end.regions.contains(&region)).map(|(node, _)| node)
    }

    fn ramp_up(&mut self, landmark: usize) {
        let node = self.node_of(landmark);
        if self.ramped.insert(node) {
            self.add_ramps(node, REACH_OF_A_LANDMARK);
        }
    }

    /// Links an exact point to the cells near it, or if it is beyond the rim, to the nearest part of that.
    fn add_ramps(&mut self, node: Node, reach: f64) {
        let (position, fixed) = (self.position(node), &self.cost_model.terrain.fixed);
        for cell in self.grid.cells_near(self.grid.brought_within(position.at()), reach) {
            let middle = Position::of(self.grid.middle(cell), 0);
            let distance_m = middle.at().distance(position.at());
            let is_walkable = || {
                (SLACK..=reach * self.grid.cell_m).contains(&distance_m)
                    && fixed.is_on_the_map(middle.at())
                    // A cell in a doorway would be a way round the door.
                    && fixed.is_clear(Segment::point(middle.at()), 0, |_, _| false)
                    && self.cost_model.is_straight_way(position, middle)
            };
            if self.grid.is_on_the_rim(cell) || is_walkable() {
                for (from, to) in [(node, cell), (cell, node)] {
                    self.ramps.entry(from).or_default().push(to);
                }
                self.may_have_ramp[cell as usize] = true;
            }
        }
    }

    /// Links the doors beyond the rim, by which a way round outside may come back through a building.
    fn add_far_ramps(&mut self) {
        self.has_far_ramps = true;
        let landmarks = self.landmarks;
        let entered =
            self.landmarks_on_the_grid().flat_map(|near| landmarks.across(near, |_| true));
        let rooms = entered.filter_map(|inner| landmarks.all[inner].region);
        let rooms = rooms.chain(self.ends.iter().flat_map(|end| end.regions.iter().copied()));
        for room in landmarks.regions_from(rooms.collect(), false, |_| true) {
            let inner = landmarks.by_region[room].iter();
            for outer in inner.flat_map(|inner| landmarks.across(*inner, |_| true)) {
                if landmarks.all[outer].region == Some(OUTSIDE) {
                    self.ramp_up(outer);
                }
            }
        }
    }

    /// Where a node counts as being when the rim stands for what is beyond it.
    #[inline(always)]
    fn place_within(&self, node: Node) -> DVec2 {
        let at = self.position(node).at();
        if node < self.first_landmark { at } else { self.grid.brought_within(at) }
    }

    #[inline(always)]
    fn position(&self, node: Node) -> Position {
        if node < self.first_end {
            Position::of(self.grid.middle(node), 0)
        } else if let Some(landmark) = self.landmark_at(node) {
            self.landmarks.all[landmark].position
        } else {
            self.ends[(node - self.first_end) as usize].position
        }
    }

    #[inline]
    fn footing(&mut self, node: Node) -> Footing {
        self.footings.get(node).unwrap_or_else(|| self.survey(node))
    }

    fn survey(&mut self, node: Node) -> Footing {
        let mut footing = self.cost_model.footing(self.position(node));
        if self.grid.is_on_the_rim(node) {
            (footing.speed, footing.cover) = (1.0, Cover::Concealed);
        }
        self.footings.set(node, footing);
        footing
    }

    fn step(&mut self, node: Node, action: Action) -> PathPoint {
        PathPoint { position: self.position(node), footing: self.footing(node), action }
    }

    /// Every link out of a node, but for those from cell to cell.
    fn links(&mut self, node: Node) -> Vec<(Node, Action)> {
        let (here, all) = (self.position(node), &self.landmarks.all);
        let landmark = self.landmark_at(node);
        let regions: Vec<Region> = match landmark {
            Some(landmark) => all[landmark].region.into_iter().collect(),
            None if node == self.start() => self.ends[0].regions.clone(),
            None => Vec::new(),
        };
        if !self.is_coarse() && node < self.first_end {
            self.landmarks_near(here.at()).for_each(|near| self.ramp_up(near));
        } else if let Some(landmark) = landmark.filter(|_| regions == [OUTSIDE]) {
            self.ramp_up(landmark);
        }
        let (mut moves, mut reached) =
            (self.ramps.get(&node).cloned().unwrap_or_default(), Vec::new());
        for region in regions {
            // Outside, it is for the cells to find the way.
            let is_near_only = region == OUTSIDE && !self.is_coarse();
            let is_linked = |there: Position| {
                (!is_near_only || there.at().distance(here.at()) <= REACH_OF_A_LANDMARK)
                    && self.cost_model.is_straight_way(here, there)
            };
            moves.extend(
                self.ends_in(region).filter(|it| *it != node && is_linked(self.position(*it))),
            );
            let is_reached =
                |other: &usize| Some(*other) != landmark && is_linked(all[*other].position);
            match landmark {
                _ if is_near_only => {
                    reached.extend(self.landmarks_near(here.at()).filter(is_reached))
                }
                Some(landmark) => reached
                    .extend(self.landmarks.straight_ways(&self.cost_model.terrain.fixed, landmark)),
                None => reached
                    .extend(self.landmarks.by_region[region].iter().copied().filter(is_reached)),
            }
        }
        let passages = landmark
            .iter()
            .flat_map(|it| &all[*it].passages)
            .filter(|it| self.cost_model.may(it.1));
        let onward: Vec<(usize, Action)> =
            passages.copied().chain(reached.into_iter().map(|it| (it, Action::Move))).collect();
        let onward = onward.into_iter().map(|(landmark, action)| (self.node_of(landmark), action));
        onward.chain(moves.into_iter().map(|to| (to, Action::Move))).collect()
    }

    /// The steps of a coarse plan's long link outside, which take their cover from the nearest cells.
    fn rough_steps(&mut self, from: PathPoint, to: PathPoint) -> Vec<PathPoint> {
        let line = Segment::new(from.position.at(), to.position.at());
        let count = (line.length() / self.grid.cell_m).ceil() as u32;
        let step = |nth: u32| {
            let position = Position::of(line.along(f64::from(nth) / f64::from(count)), 0);
            let altitude_m = self.cost_model.terrain.altitude(position);
            let nearest = self.footing(self.grid.nearest_cell(position.at()));
            PathPoint { position, footing: Footing { altitude_m, ..nearest }, action: Action::Move }
        };
        (1..count).map(step).chain([to]).collect()
    }

    #[inline]
    fn step_to_neighbours(&mut self, cell: Node, run: Run, steps: &mut impl Steps) {
        let (altitude_m, before) = (self.footing(cell).altitude_m, usize::from(run));
        let helpful = Ways::among(self.grid.exits(cell), |way| {
            let to = self.grid.beside(cell, way);
            let (least_cost, run) = self.plain_prices[before][way % 2][self.footings.kind(to)];
            steps.may_help(to, run, least_cost)
        });
        for way in helpful {
            let to = self.grid.beside(cell, way);
            let footing = self.footing(to);
            let (cost, run) = if altitude_m == 0.0 && self.footings.is_plain(to) {
                self.plain_prices[before][way % 2][self.footings.kind(to)]
            } else if self.grid.is_on_the_rim(cell) && self.grid.is_on_the_rim(to) {
                // The ground beyond may be level.
                self.plain_prices[before][way % 2][0]
            } else {
                let step_m = self.grid.step_m(way);
                let (cost, run) =
                    self.cost_model.price(step_m, altitude_m, footing, Action::Move, run);
                (cost.total(), run)
            };
            steps.offer(self, to, run, cost);
        }
    }

    fn follow_links(&mut self, node: Node, run: Run, steps: &mut impl Steps) {
        let from = self.step(node, Action::Move);
        let is_rough = self.is_coarse()
            && self.cost_model.terrain.fixed.rooms.region_at(from.position) == Some(OUTSIDE);
        let links = self.links(node);
        steps.make_room(self.node_count());
        for (to, action) in links {
            let least_s = self.place_within(to).distance(self.place_within(node))
                / self.cost_model.settings.walk_m_per_s;
            if self.grid.is_on_the_rim(node) || self.grid.is_on_the_rim(to) {
                steps.offer(self, to, 0, least_s);
            } else if steps.may_help(to, 0, least_s) {
                let end = self.step(to, action);
                let (cost, run) = if is_rough && action == Action::Move {
                    self.cost_model.price_all(from, self.rough_steps(from, end).into_iter(), run)
                } else {
                    self.cost_model.price_all(from, self.cost_model.steps_between(from, end), run)
                };
                steps.offer(self, to, run, cost.total());
            }
        }
    }

    /// A path through the graph as steps of about a metre.
    pub fn steps_along(&mut self, path: &[Node]) -> Vec<PathPoint> {
        let mut steps = vec![self.step(path[0], Action::Move)];
        for pair in path.windows(2) {
            let all = &self.landmarks.all;
            let mut passages =
                self.landmark_at(pair[0]).into_iter().flat_map(|it| &all[it].passages);
            let passage = passages.find(|(to, _)| Some(*to) == self.landmark_at(pair[1]));
            let to = self.step(pair[1], passage.map_or(Action::Move, |(_, action)| *action));
            let from = steps[steps.len() - 1];
            steps.extend(self.cost_model.steps_between(from, to));
        }
        steps
    }

    fn visited(&self) -> impl Iterator<Item = (Position, Footing)> {
        let known = (0..self.node_count() as Node)
            .filter_map(|node| Some((node, self.footings.get(node)?)));
        let real = known.filter(|(node, _)| !self.grid.is_on_the_rim(*node));
        real.map(|(node, footing)| (self.position(node), footing))
    }

    pub fn report_to(&self, survey: &mut Survey) {
        if !self.is_coarse() {
            survey.windows.push(self.grid.corners());
            survey.visited.extend(self.visited().map(|(position, it)| (position, it.cover)));
        }
    }

    pub fn touches_the_rim(&self, path: &[Node]) -> bool {
        path.iter().any(|node| self.grid.is_on_the_rim(*node))
    }

    pub fn has_reached_the_edge(&self) -> bool {
        let reach = DVec2::splat(self.grid.cell_m);
        let is_on_the_map = |point| self.cost_model.terrain.fixed.is_on_the_map(point);
        self.visited()
            .any(|(it, _)| !is_on_the_map(it.at() - reach) || !is_on_the_map(it.at() + reach))
    }
}

impl Graph for Space<'_> {
    /// The time to walk straight there on level ground.
    #[inline(always)]
    fn estimate(&self, node: Node) -> f64 {
        let distance_m = self.goal.map_or(0.0, |goal| self.place_within(node).distance(goal));
        distance_m / self.cost_model.settings.walk_m_per_s
    }

    #[inline]
    fn is_goal(&mut self, node: Node) -> bool {
        match &self.aim {
            Aim::Reach(_) => node == self.start() + 1,
            Aim::Hide(refuge) => refuge.posture_at(self.cost_model, self.position(node)).is_some(),
        }
    }

    fn expand(&mut self, node: Node, run: Run, steps: &mut impl Steps) {
        if node < self.first_end {
            self.step_to_neighbours(node, run, steps);
            if !self.has_far_ramps && self.grid.is_on_the_rim(node) {
                self.add_far_ramps();
            }
        }
        if node >= self.first_end || self.may_have_ramp[node as usize] {
            self.follow_links(node, run, steps);
        }
    }
}
