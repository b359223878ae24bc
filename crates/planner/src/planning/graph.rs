//! The graph that is searched: cells outside, nav points inside, and the links that join the two.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::cost_model::{CostModel, Footing, PathPoint, RUNS};
use super::cover::Objective;
use super::grid::Grid;
use super::node_cache::{COVERS, NodeCache};
use crate::geometry::{SLACK, Segment};
use crate::neighbours::Ways;
use crate::search::{ExposedRun, Graph, Node, Steps};
use crate::terrain::{NavPoints, OUTSIDE, Region};
use crate::{Action, Cover, Position, Survey};

/// How many cells away an exact point finds its links to the grid. The first gives a start that is
/// on a cell's middle that cell's eight neighbours.
const REACH_OF_AN_END: f64 = 1.5;
const REACH_OF_A_NAV_POINT: f64 = 2.3;

/// The start, or a place where the route may end.
struct End {
    position: Position,
    regions: Vec<Region>,
}

/// Nodes are numbered through the cells, then the ends, of which the start is first, and then the
/// nav points as the search comes upon them. So a short plan costs no more on a large map.
pub(super) struct RouteGraph<'a> {
    cost_model: &'a CostModel<'a>,
    nav_points: &'a NavPoints,
    grid: Grid,
    ends: Vec<End>,
    objective: Objective,
    goal: Option<DVec2>,
    first_end: Node,
    first_nav_point: Node,
    /// The nav points that have a node, in the order of their nodes, and the other way round.
    met: Vec<usize>,
    nodes: BTreeMap<usize, Node>,
    /// The links between cells and exact points, both ways. A nav point's are made when the search
    /// first comes near it.
    grid_links: BTreeMap<Node, Vec<Node>>,
    linked_to_grid: BTreeSet<Node>,
    may_have_link: Vec<bool>,
    /// Whether the doors beyond the rim have their links to it.
    has_far_links: bool,
    /// Each node's footing, which is worked out when the search first asks.
    node_cache: NodeCache,
    /// The cost of a step between plain cells and the run after it: by the run before it, whether it
    /// is diagonal, and the kind of cover that it leads to. No other ground is cheaper.
    plain_prices: [[[(f64, ExposedRun); COVERS.len()]; 2]; RUNS],
}

impl<'a> RouteGraph<'a> {
    pub fn new(
        cost_model: &'a CostModel<'a>,
        grid: Grid,
        start: Position,
        objective: Objective,
    ) -> Self {
        let nav_points = cost_model.terrain.nav_points();
        let (goals, goal) = match &objective {
            Objective::Reach(goal) => (vec![*goal], Some(goal.at())),
            Objective::Hide(criteria) => (criteria.spots_by_obstacles(cost_model), None),
        };
        let end = |position| End { position, regions: cost_model.regions_of(position) };
        let ends: Vec<End> = std::iter::once(start).chain(goals).map(end).collect();
        let count = grid.cell_count() + ends.len();
        let plain_price = |run: usize, way, cover| {
            let to = Footing { altitude_m: 0.0, speed: 1.0, cover };
            let (cost, run) =
                cost_model.price(grid.step_m(way), 0.0, to, Action::Move, run as ExposedRun);
            (cost.total(), run)
        };
        let mut graph = Self {
            plain_prices: std::array::from_fn(|run| {
                [0, 1].map(|way| COVERS.map(|cover| plain_price(run, way, cover)))
            }),
            cost_model,
            nav_points,
            first_end: grid.cell_count() as Node,
            first_nav_point: count as Node,
            met: Vec::new(),
            nodes: BTreeMap::new(),
            grid_links: BTreeMap::new(),
            linked_to_grid: BTreeSet::new(),
            may_have_link: vec![false; grid.cell_count()],
            has_far_links: false,
            node_cache: NodeCache::new(count),
            grid,
            ends,
            objective,
            goal,
        };
        if graph.is_coarse() {
            nav_points.by_region[OUTSIDE]
                .iter()
                .for_each(|nav_point| graph.link_to_grid(*nav_point));
        } else {
            for nav_point in graph.nav_points_on_the_grid() {
                let at = nav_points.all[nav_point].position.at();
                for cells in graph.grid.square_round(at, REACH_OF_A_NAV_POINT) {
                    graph.may_have_link[cells].fill(true);
                }
            }
        }
        for node in graph.ends_in(OUTSIDE).collect::<Vec<_>>() {
            graph.add_grid_links(node, REACH_OF_AN_END);
        }
        graph
    }

    pub fn start(&self) -> Node {
        self.first_end
    }

    pub fn node_count(&self) -> usize {
        self.node_cache.len()
    }

    /// The cost of the cheapest step from one cell to the next.
    pub fn step_cost(&self) -> f64 {
        self.plain_prices[0][0][0].0
    }

    fn is_coarse(&self) -> bool {
        self.grid.cell_m > 1.0
    }

    fn node_of(&mut self, nav_point: usize) -> Node {
        *self.nodes.entry(nav_point).or_insert_with(|| {
            self.met.push(nav_point);
            self.node_cache.add()
        })
    }

    fn nav_point_at(&self, node: Node) -> Option<usize> {
        Some(self.met[node.checked_sub(self.first_nav_point)? as usize])
    }

    /// The doorsteps, stairs and gaps outside that are within reach of a cell, and perhaps a few more.
    fn nav_points_on_the_grid(&self) -> impl Iterator<Item = usize> + use<'a> {
        let (spine, half_width_m) = self.grid.spine();
        self.nav_points.among_cells_near(spine, half_width_m + REACH_OF_A_NAV_POINT)
    }

    /// The doorsteps, stairs and gaps outside that are within reach of a point.
    fn nav_points_near(&self, point: DVec2) -> impl Iterator<Item = usize> + use<'a> {
        let nav_points = self.nav_points;
        let near = nav_points.among_cells_near(Segment::point(point), REACH_OF_A_NAV_POINT);
        near.filter(move |near| {
            nav_points.all[*near].position.at().distance(point) <= REACH_OF_A_NAV_POINT
        })
    }

    fn ends_in(&self, region: Region) -> impl Iterator<Item = Node> {
        let ends = (self.first_end..).zip(&self.ends);
        ends.filter(move |(_, end)| end.regions.contains(&region)).map(|(node, _)| node)
    }

    fn link_to_grid(&mut self, nav_point: usize) {
        let node = self.node_of(nav_point);
        if self.linked_to_grid.insert(node) {
            self.add_grid_links(node, REACH_OF_A_NAV_POINT);
        }
    }

    /// Links an exact point to the cells near it, or if it is beyond the rim, to the nearest part of that.
    fn add_grid_links(&mut self, node: Node, reach: f64) {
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
                    self.grid_links.entry(from).or_default().push(to);
                }
                self.may_have_link[cell as usize] = true;
            }
        }
    }

    /// Links the doors beyond the rim, by which a way round outside may come back through a building.
    fn add_far_links(&mut self) {
        self.has_far_links = true;
        let nav_points = self.nav_points;
        let entered =
            self.nav_points_on_the_grid().flat_map(|near| nav_points.across(near, |_| true));
        let rooms = entered.filter_map(|inner| nav_points.all[inner].region);
        let rooms = rooms.chain(self.ends.iter().flat_map(|end| end.regions.iter().copied()));
        for room in nav_points.regions_from(rooms.collect(), false, |_| true) {
            let inner = nav_points.by_region[room].iter();
            for outer in inner.flat_map(|inner| nav_points.across(*inner, |_| true)) {
                if nav_points.all[outer].region == Some(OUTSIDE) {
                    self.link_to_grid(outer);
                }
            }
        }
    }

    /// Where a node counts as being when the rim stands for what is beyond it.
    #[inline(always)]
    fn place_within(&self, node: Node) -> DVec2 {
        let at = self.position(node).at();
        if node < self.first_nav_point { at } else { self.grid.brought_within(at) }
    }

    #[inline(always)]
    fn position(&self, node: Node) -> Position {
        if node < self.first_end {
            Position::of(self.grid.middle(node), 0)
        } else if let Some(nav_point) = self.nav_point_at(node) {
            self.nav_points.all[nav_point].position
        } else {
            self.ends[(node - self.first_end) as usize].position
        }
    }

    #[inline]
    fn footing(&mut self, node: Node) -> Footing {
        self.node_cache.get(node).unwrap_or_else(|| self.survey(node))
    }

    fn survey(&mut self, node: Node) -> Footing {
        let mut footing = self.cost_model.footing(self.position(node));
        if self.grid.is_on_the_rim(node) {
            (footing.speed, footing.cover) = (1.0, Cover::Concealed);
        }
        self.node_cache.set(node, footing);
        footing
    }

    fn step(&mut self, node: Node, action: Action) -> PathPoint {
        PathPoint { position: self.position(node), footing: self.footing(node), action }
    }

    /// Every link out of a node, but for those from cell to cell.
    fn links(&mut self, node: Node) -> Vec<(Node, Action)> {
        let (here, all) = (self.position(node), &self.nav_points.all);
        let nav_point = self.nav_point_at(node);
        let regions: Vec<Region> = match nav_point {
            Some(nav_point) => all[nav_point].region.into_iter().collect(),
            None if node == self.start() => self.ends[0].regions.clone(),
            None => Vec::new(),
        };
        if !self.is_coarse() && node < self.first_end {
            self.nav_points_near(here.at()).for_each(|near| self.link_to_grid(near));
        } else if let Some(nav_point) = nav_point.filter(|_| regions == [OUTSIDE]) {
            self.link_to_grid(nav_point);
        }
        let (mut moves, mut reached) =
            (self.grid_links.get(&node).cloned().unwrap_or_default(), Vec::new());
        for region in regions {
            // Outside, it is for the cells to find the way.
            let is_near_only = region == OUTSIDE && !self.is_coarse();
            let is_linked = |there: Position| {
                (!is_near_only || there.at().distance(here.at()) <= REACH_OF_A_NAV_POINT)
                    && self.cost_model.is_straight_way(here, there)
            };
            moves.extend(
                self.ends_in(region).filter(|it| *it != node && is_linked(self.position(*it))),
            );
            let is_reached =
                |other: &usize| Some(*other) != nav_point && is_linked(all[*other].position);
            match nav_point {
                _ if is_near_only => {
                    reached.extend(self.nav_points_near(here.at()).filter(is_reached))
                }
                Some(nav_point) => reached.extend(
                    self.nav_points.straight_ways(&self.cost_model.terrain.fixed, nav_point),
                ),
                None => reached
                    .extend(self.nav_points.by_region[region].iter().copied().filter(is_reached)),
            }
        }
        let passages = nav_point
            .iter()
            .flat_map(|it| &all[*it].passages)
            .filter(|it| self.cost_model.may(it.1));
        let onward: Vec<(usize, Action)> =
            passages.copied().chain(reached.into_iter().map(|it| (it, Action::Move))).collect();
        let onward =
            onward.into_iter().map(|(nav_point, action)| (self.node_of(nav_point), action));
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
    fn step_to_neighbours(&mut self, cell: Node, run: ExposedRun, steps: &mut impl Steps) {
        let (altitude_m, before) = (self.footing(cell).altitude_m, usize::from(run));
        let helpful = Ways::among(self.grid.exits(cell), |way| {
            let to = self.grid.beside(cell, way);
            let (least_cost, run) = self.plain_prices[before][way % 2][self.node_cache.kind(to)];
            steps.may_help(to, run, least_cost)
        });
        for way in helpful {
            let to = self.grid.beside(cell, way);
            let footing = self.footing(to);
            let (cost, run) = if altitude_m == 0.0 && self.node_cache.is_plain(to) {
                self.plain_prices[before][way % 2][self.node_cache.kind(to)]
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

    fn follow_links(&mut self, node: Node, run: ExposedRun, steps: &mut impl Steps) {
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
            let all = &self.nav_points.all;
            let mut passages =
                self.nav_point_at(pair[0]).into_iter().flat_map(|it| &all[it].passages);
            let passage = passages.find(|(to, _)| Some(*to) == self.nav_point_at(pair[1]));
            let to = self.step(pair[1], passage.map_or(Action::Move, |(_, action)| *action));
            let from = steps[steps.len() - 1];
            steps.extend(self.cost_model.steps_between(from, to));
        }
        steps
    }

    fn visited(&self) -> impl Iterator<Item = (Position, Footing)> {
        let known = (0..self.node_count() as Node)
            .filter_map(|node| Some((node, self.node_cache.get(node)?)));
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

impl Graph for RouteGraph<'_> {
    /// The time to walk straight there on level ground.
    #[inline(always)]
    fn estimate(&self, node: Node) -> f64 {
        let distance_m = self.goal.map_or(0.0, |goal| self.place_within(node).distance(goal));
        distance_m / self.cost_model.settings.walk_m_per_s
    }

    #[inline]
    fn is_goal(&mut self, node: Node) -> bool {
        match &self.objective {
            Objective::Reach(_) => node == self.start() + 1,
            Objective::Hide(criteria) => {
                criteria.posture_at(self.cost_model, self.position(node)).is_some()
            }
        }
    }

    fn expand(&mut self, node: Node, run: ExposedRun, steps: &mut impl Steps) {
        if node < self.first_end {
            self.step_to_neighbours(node, run, steps);
            if !self.has_far_links && self.grid.is_on_the_rim(node) {
                self.add_far_links();
            }
        }
        if node >= self.first_end || self.may_have_link[node as usize] {
            self.follow_links(node, run, steps);
        }
    }
}
