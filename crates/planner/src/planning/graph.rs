//! The graph that is searched: cells, nav points, and the links that join the two.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::SQRT_2;

use glam::DVec2;

use super::cost_model::{CostModel, Footing, PathPoint, RUNS};
use super::cover::Objective;
use super::grid::Grid;
use super::node_cache::{COVERS, NodeCache};
use crate::geometry::{SLACK, Segment};
use crate::neighbours::Ways;
use crate::search::{ExposedRun, Graph, Node, Steps};
use crate::terrain::{NavId, OUTSIDE, Region, Role, StaticTerrain};
use crate::{Action, Cover, Position, Survey};

/// How many cells away an exact point finds its links to the grid. The first gives a start that is
/// on a cell's middle that cell's eight neighbours.
const REACH_OF_AN_END: f64 = 1.5;
const REACH_OF_A_NAV_POINT: f64 = 2.3;

/// Up to this rise in a metre, the straight way up is the best, and straightening finds it.
const GENTLE_SLOPE: f64 = 0.1;

/// The start, or a place where the route may end.
struct End {
    position: Position,
    regions: Vec<Region>,
}

/// What is known of the links between a cell and exact points.
#[derive(Clone, Copy, PartialEq)]
enum Links {
    /// The nav points near its block have not been looked for.
    Unknown,
    None,
    /// A nav point is near it, and may not be linked yet.
    Possible,
    Made,
}

/// Nodes are numbered through the cells, then the ends, of which the start is first, and then the
/// nav points as the search comes upon them. So a short plan costs no more on a large map.
pub(super) struct RouteGraph<'a> {
    cost_model: &'a CostModel<'a>,
    fixed: &'a StaticTerrain,
    grid: Grid,
    ends: Vec<End>,
    objective: Objective,
    goal: Option<DVec2>,
    first_end: Node,
    first_nav_point: Node,
    /// The nav points that have a node, in the order of their nodes, and the other way round.
    met: Vec<(NavId, Position)>,
    nodes: BTreeMap<NavId, Node>,
    /// The links between cells and exact points. A nav point's are made when the search first comes near it.
    grid_links: BTreeMap<Node, Vec<Node>>,
    linked_to_grid: BTreeSet<Node>,
    cell_links: Vec<Links>,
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
            fixed: &cost_model.terrain.fixed,
            first_end: grid.cell_count() as Node,
            first_nav_point: count as Node,
            met: Vec::new(),
            nodes: BTreeMap::new(),
            grid_links: BTreeMap::new(),
            linked_to_grid: BTreeSet::new(),
            cell_links: vec![Links::Unknown; grid.cell_count()],
            has_far_links: false,
            node_cache: NodeCache::new(count),
            grid,
            ends,
            objective,
            goal,
        };
        for (node, nth) in (graph.first_end..).zip(0..graph.ends.len()) {
            if graph.ends[nth].regions.iter().any(|region| cost_model.has_cells(*region)) {
                let is_outside = graph.ends[nth].regions.contains(&OUTSIDE);
                graph.add_grid_links(node, REACH_OF_AN_END, is_outside, Role::Entrance);
            }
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

    fn node_of(&mut self, nav_point: NavId) -> Node {
        *self.nodes.entry(nav_point).or_insert_with(|| {
            self.met.push((nav_point, self.fixed.nav_point(nav_point).position));
            self.node_cache.add()
        })
    }

    fn nav_point_at(&self, node: Node) -> Option<NavId> {
        Some(self.met[node.checked_sub(self.first_nav_point)? as usize].0)
    }

    /// The nav points that cells cannot stand in for, within a distance of a place. Some may be in rooms that have no cells.
    fn nav_points_near(
        &self,
        place: Position,
        distance_m: f64,
    ) -> impl Iterator<Item = NavId> + use<'a> {
        let cost_model = self.cost_model;
        let near = self.fixed.nav_points_near(Segment::point(place.at()), place.floor, distance_m);
        let wanted = near.filter(move |(id, point)| {
            let has_cells =
                point.region.is_some_and(|it| it == OUTSIDE || cost_model.may_have_cells_indoors());
            has_cells && point.role != Role::Corner && cost_model.leads_on(*id)
        });
        wanted.map(|(id, _)| id)
    }

    /// Notes which cells of a block are near a nav point.
    fn look_for_nav_points(&mut self, cell: Node) {
        let (runs, middle, reach_m) = self.grid.block_of(cell);
        let block: Vec<usize> =
            runs.flatten().filter(|cell| self.cell_links[*cell] == Links::Unknown).collect();
        let near = self.nav_points_near(middle, reach_m + REACH_OF_A_NAV_POINT);
        let near: Vec<DVec2> = near.map(|id| self.fixed.nav_point(id).position.at()).collect();
        for cell in block {
            let at = self.grid.middle(cell as Node).at();
            let is_near = near
                .iter()
                .any(|it| it.distance_squared(at) <= REACH_OF_A_NAV_POINT.powi(2) + SLACK);
            self.cell_links[cell] = if is_near { Links::Possible } else { Links::None };
        }
    }

    fn link_what_is_near(&mut self, cell: Node) {
        let middle = self.grid.middle(cell);
        let region = self.fixed.rooms.region_at(middle);
        for near in self.nav_points_near(middle, REACH_OF_A_NAV_POINT) {
            if [Some(OUTSIDE), region].contains(&self.fixed.nav_point(near).region) {
                self.link_to_grid(near);
            }
        }
        self.cell_links[cell as usize] = Links::Made;
    }

    fn ends_in(&self, region: Region) -> impl Iterator<Item = Node> {
        let ends = (self.first_end..).zip(&self.ends);
        ends.filter(move |(_, end)| end.regions.contains(&region)).map(|(node, _)| node)
    }

    fn link_to_grid(&mut self, nav_point: NavId) {
        let (node, point) = (self.node_of(nav_point), self.fixed.nav_point(nav_point));
        if point.region.is_some_and(|region| self.cost_model.has_cells(region))
            && self.linked_to_grid.insert(node)
        {
            self.add_grid_links(
                node,
                REACH_OF_A_NAV_POINT,
                point.region == Some(OUTSIDE),
                point.role,
            );
        }
    }

    /// Links an exact point to the cells near it, or if it is outside and beyond the rim, to the nearest part of that.
    fn add_grid_links(&mut self, node: Node, reach_m: f64, is_outside: bool, role: Role) {
        let (position, fixed) = (self.position(node), self.fixed);
        let within = if is_outside {
            Position::of(self.grid.brought_within(position.at()), 0)
        } else {
            position
        };
        for cell in self.grid.cells_near(within, reach_m) {
            let middle = self.grid.middle(cell);
            let is_walkable = || {
                (SLACK..=reach_m).contains(&middle.at().distance(position.at()))
                    && fixed.is_on_the_map(middle.at())
                    // A cell in a doorway would be a way round the door.
                    && fixed.is_clear(Segment::point(middle.at()), middle.floor, |_, _| false)
                    && self.cost_model.is_straight_way(position, middle)
            };
            if (is_outside && self.grid.is_on_the_rim(cell)) || is_walkable() {
                if role != Role::TakeOff {
                    self.grid_links.entry(node).or_default().push(cell);
                }
                // Cells stand in for a corner, so a way by them never needs to come back to one.
                if !matches!(role, Role::Landing | Role::Corner) {
                    self.grid_links.entry(cell).or_default().push(node);
                    let links = &mut self.cell_links[cell as usize];
                    *links = if *links == Links::Made { Links::Made } else { Links::Possible };
                }
            }
        }
    }

    /// Links the ways into the buildings that the rim crosses. A way round outside may come back through one.
    fn add_far_links(&mut self) {
        self.has_far_links = true;
        let (fixed, sides) = (self.fixed, self.grid.sides());
        let crossed =
            sides.iter().flat_map(|side| fixed.rooms.outlines.near(*side, REACH_OF_A_NAV_POINT));
        let rooms = crossed.map(|room| fixed.rooms.region_of(room)).collect();
        for room in fixed.regions_from(rooms, |_| true) {
            for outer in fixed.ways_out_of(room, |action| self.cost_model.may(action)) {
                let point = fixed.nav_point(outer);
                if point.region != Some(OUTSIDE) {
                    continue;
                }
                // The way in by a window begins where the way out ends.
                for near in self
                    .nav_points_near(point.position, 0.5)
                    .filter(|_| point.role == Role::Landing)
                    .chain([outer])
                {
                    self.link_to_grid(near);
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
            self.grid.middle(node)
        } else if let Some(nth) = node.checked_sub(self.first_nav_point) {
            self.met[nth as usize].1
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
        let (here, fixed, nav_point) = (self.position(node), self.fixed, self.nav_point_at(node));
        let regions: Vec<Region> = match nav_point.map(|id| fixed.nav_point(id)) {
            Some(point) => {
                point.region.into_iter().filter(|_| point.role != Role::TakeOff).collect()
            }
            None if node == self.start() => self.ends[0].regions.clone(),
            None => Vec::new(),
        };
        nav_point.into_iter().for_each(|nav_point| self.link_to_grid(nav_point));
        let (mut moves, mut reached) =
            (self.grid_links.get(&node).cloned().unwrap_or_default(), Vec::new());
        for region in regions {
            // Outside, it is for the cells to find the way.
            let is_linked = |there: Position| {
                (region != OUTSIDE || there.at().distance(here.at()) <= REACH_OF_A_NAV_POINT)
                    && self.cost_model.is_straight_way(here, there)
            };
            moves.extend(
                self.ends_in(region).filter(|it| *it != node && is_linked(self.position(*it))),
            );
            let is_reached = |other: &NavId| {
                let point = fixed.nav_point(*other);
                Some(*other) != nav_point
                    && point.region == Some(region)
                    && is_linked(point.position)
            };
            match nav_point {
                _ if region == OUTSIDE => reached
                    .extend(self.nav_points_near(here, REACH_OF_A_NAV_POINT).filter(is_reached)),
                Some(nav_point) => reached.extend(fixed.straight_ways(nav_point)),
                None => {
                    reached.extend(fixed.nav_points_in(region).iter().copied().filter(is_reached))
                }
            }
        }
        let cost_model = self.cost_model;
        let passages = nav_point
            .into_iter()
            .flat_map(|it| fixed.passages(it))
            .filter(|it| cost_model.may(it.1));
        let walks =
            reached.into_iter().filter(|it| cost_model.leads_on(*it)).map(|it| (it, Action::Move));
        let onward =
            passages.chain(walks).map(|(nav_point, action)| (self.node_of(nav_point), action));
        onward.chain(moves.into_iter().map(|to| (to, Action::Move))).collect()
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
            } else if footing.speed == 0.0 {
                continue;
            } else {
                let step_m = self.grid.step_m(way);
                let (cost, run) =
                    self.cost_model.price(step_m, altitude_m, footing, Action::Move, run);
                (cost.total(), run)
            };
            steps.offer(self, to, run, cost);
        }
    }

    /// Steps as a knight does in chess. Eight directions are too few to find the best angle up a slope.
    #[inline]
    fn step_aslant(&mut self, cell: Node, run: ExposedRun, steps: &mut impl Steps) {
        if self.fixed.steepest * SQRT_2 <= GENTLE_SLOPE {
            return;
        }
        let (from, step_m) = (self.footing(cell), 5_f64.sqrt());
        let least_s = step_m / self.cost_model.settings.walk_m_per_s;
        for ways in (0..8).map(|way| [way, (way + 1) % 8]) {
            let leads = |cell, way: usize| self.grid.exits(cell) & (1 << way) != 0;
            let [left, right] = ways.map(|way| self.grid.beside(cell, way));
            let is_open = ways.iter().all(|way| leads(cell, *way))
                && leads(left, ways[1])
                && leads(right, ways[0]);
            let to = self.grid.beside(left, ways[1]);
            if !is_open || !steps.may_help(to, 0, least_s) || self.grid.is_on_the_rim(to) {
                continue;
            }
            let (footing, passed) = (self.footing(to), [left, right].map(|it| self.footing(it)));
            // The cells that it passes are not priced, so they must be as the one that it reaches.
            if footing.speed > 0.0
                && passed.iter().all(|it| (it.speed, it.cover) == (footing.speed, footing.cover))
                && passed.iter().any(|it| (it.altitude_m - from.altitude_m).abs() > GENTLE_SLOPE)
            {
                let (cost, run) =
                    self.cost_model.price(step_m, from.altitude_m, footing, Action::Move, run);
                steps.offer(self, to, run, cost.total());
            }
        }
    }

    /// If a node is the start, and is outside: the cell in whose middle it is. It has no link to that, so it takes that cell's moves.
    fn cell_of_the_start(&self, node: Node) -> Option<Node> {
        (node == self.start() && self.ends[0].regions.contains(&OUTSIDE)).then_some(())?;
        self.grid
            .cells_near(self.position(node), 0.5)
            .find(|cell| self.grid.middle(*cell).at().distance(self.position(node).at()) < SLACK)
    }

    fn follow_links(&mut self, node: Node, run: ExposedRun, steps: &mut impl Steps) {
        let from = self.step(node, Action::Move);
        let links = self.links(node);
        steps.make_room(self.node_count());
        for (to, action) in links {
            let least_s = self.place_within(to).distance(self.place_within(node))
                / self.cost_model.settings.walk_m_per_s;
            if self.grid.is_on_the_rim(node) || self.grid.is_on_the_rim(to) {
                steps.offer(self, to, 0, least_s);
            } else if steps.may_help(to, 0, least_s) {
                let end = self.step(to, action);
                let (cost, run) =
                    self.cost_model.price_all(from, self.cost_model.steps_between(from, end), run);
                if cost.distance.is_finite() {
                    steps.offer(self, to, run, cost.total());
                }
            }
        }
    }

    /// A path through the graph as steps of about a metre.
    pub fn steps_along(&mut self, path: &[Node]) -> Vec<PathPoint> {
        let mut steps = vec![self.step(path[0], Action::Move)];
        for pair in path.windows(2) {
            let fixed = self.fixed;
            let mut passages =
                self.nav_point_at(pair[0]).into_iter().flat_map(|it| fixed.passages(it));
            let passage = passages.find(|(to, _)| Some(*to) == self.nav_point_at(pair[1]));
            let to = self.step(pair[1], passage.map_or(Action::Move, |(_, action)| action));
            let from = steps[steps.len() - 1];
            // A step between cells is priced whole, and so is a knight's move from the start.
            let is_from_a_cell = pair[0] < self.first_end
                || (self.cell_of_the_start(pair[0]).is_some()
                    && from.position.at().distance(to.position.at()) > REACH_OF_AN_END);
            if is_from_a_cell && pair[1] < self.first_end {
                steps.push(to);
            } else {
                steps.extend(self.cost_model.steps_between(from, to));
            }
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
        survey.windows.push(self.grid.corners());
        survey.visited.extend(self.visited().map(|(position, it)| (position, it.cover)));
    }

    pub fn touches_the_rim(&self, path: &[Node]) -> bool {
        path.iter().any(|node| self.grid.is_on_the_rim(*node))
    }

    pub fn has_reached_the_edge(&self) -> bool {
        self.visited().any(|(position, _)| self.fixed.is_near_the_edge(position.at(), 1.0))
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
            if !self.grid.is_on_the_rim(node) {
                self.step_aslant(node, run, steps);
            } else if !self.has_far_links {
                self.add_far_links();
            }
        } else if let Some(cell) = self.cell_of_the_start(node) {
            self.step_aslant(cell, run, steps);
        }
        if self.cell_links.get(node as usize) == Some(&Links::Unknown) {
            self.look_for_nav_points(node);
        }
        match self.cell_links.get(node as usize) {
            Some(Links::None) => return,
            Some(Links::Possible) => self.link_what_is_near(node),
            _ => {}
        }
        self.follow_links(node, run, steps);
    }
}
