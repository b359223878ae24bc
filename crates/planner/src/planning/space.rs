//! The graph that is searched: cells outside, landmarks inside, and the links that join the two.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use super::cover::Refuge;
use super::grid::Grid;
use super::surveyor::{Footing, Step, Surveyor};
use crate::geometry::{SLACK, Segment};
use crate::search::{Graph, Node, Run, Steps};
use crate::terrain::{Landmarks, OUTSIDE, Region, Role};
use crate::{Action, Position, Survey};

/// How many cells away an exact point finds its links to the grid. The first gives a start that is
/// on a cell's middle that cell's eight neighbours.
const REACH_OF_AN_END: f64 = 1.5;
const REACH_OF_A_LANDMARK: f64 = 2.3;

pub(super) enum Aim {
    Reach(Position),
    Hide(Refuge),
}

/// The start, or a place where the route may end.
struct End {
    position: Position,
    regions: Vec<Region>,
}

/// Nodes are numbered through the cells, then the landmarks, then the ends, of which the start is first.
pub(super) struct Space<'a> {
    surveyor: &'a Surveyor<'a>,
    landmarks: &'a Landmarks,
    grid: Grid,
    ends: Vec<End>,
    aim: Aim,
    goal: Option<DVec3>,
    first_landmark: Node,
    first_end: Node,
    /// The links between cells and exact points, both ways.
    ramps: BTreeMap<Node, Vec<Node>>,
    has_ramp: Vec<bool>,
    /// Worked out when the search first asks.
    footings: Vec<Option<Footing>>,
}

impl<'a> Space<'a> {
    pub fn new(surveyor: &'a Surveyor<'a>, grid: Grid, start: Position, aim: Aim) -> Self {
        let (terrain, landmarks) = (surveyor.terrain, surveyor.terrain.landmarks());
        let (goals, goal) = match &aim {
            Aim::Reach(goal) => (vec![*goal], Some(goal.at().extend(terrain.altitude(*goal)))),
            Aim::Hide(refuge) => (refuge.spots_by_obstacles(surveyor), None),
        };
        let end = |position| End { position, regions: surveyor.regions_of(position) };
        let ends: Vec<End> = std::iter::once(start).chain(goals).map(end).collect();
        let first_landmark = grid.cell_count() as Node;
        let first_end = first_landmark + landmarks.all.len() as Node;
        let count = first_end as usize + ends.len();
        let (ramps, has_ramp, footings) = (BTreeMap::new(), vec![false; count], vec![None; count]);
        let mut space = Self {
            surveyor,
            landmarks,
            grid,
            ends,
            aim,
            goal,
            first_landmark,
            first_end,
            ramps,
            has_ramp,
            footings,
        };
        for node in space.landmarks_in(OUTSIDE).collect::<Vec<_>>() {
            space.add_ramps(node, REACH_OF_A_LANDMARK);
        }
        for node in space.ends_in(&[OUTSIDE]).collect::<Vec<_>>() {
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

    fn is_coarse(&self) -> bool {
        self.grid.cell_m > 1.0
    }

    /// Corners outside serve only a coarse plan, whose cells are too large to find the gaps between them.
    fn landmarks_in(&self, region: Region) -> impl Iterator<Item = Node> {
        let serves = move |it: &&usize| {
            region != OUTSIDE || self.is_coarse() || self.landmarks.all[**it].role == Role::Entrance
        };
        self.landmarks.by_region[region]
            .iter()
            .filter(serves)
            .map(|it| self.first_landmark + *it as Node)
    }

    fn ends_in(&self, regions: &[Region]) -> impl Iterator<Item = Node> {
        let is_there = |end: &End| end.regions.iter().any(|region| regions.contains(region));
        (self.first_end..)
            .zip(&self.ends)
            .filter(move |(_, end)| is_there(end))
            .map(|(node, _)| node)
    }

    fn add_ramps(&mut self, node: Node, reach: f64) {
        let position = self.position(node);
        for cell in self.grid.cells_near(position.at(), reach) {
            let middle = Position::of(self.grid.middle(cell), 0);
            // A cell in a doorway would be a way round the door.
            let fixed = &self.surveyor.terrain.fixed;
            if middle.at().distance(position.at()) > SLACK
                && fixed.is_on_the_map(middle.at())
                && fixed.is_clear(Segment::point(middle.at()), 0, |_, _| false)
                && self.surveyor.is_straight_way(position, middle)
            {
                for (from, to) in [(node, cell), (cell, node)] {
                    self.ramps.entry(from).or_default().push(to);
                    self.has_ramp[from as usize] = true;
                }
            }
        }
    }

    #[inline]
    fn position(&self, node: Node) -> Position {
        if node < self.first_landmark {
            Position::of(self.grid.middle(node), 0)
        } else if node < self.first_end {
            self.landmarks.all[(node - self.first_landmark) as usize].position
        } else {
            self.ends[(node - self.first_end) as usize].position
        }
    }

    #[inline]
    fn footing(&mut self, node: Node) -> Footing {
        self.footings[node as usize].unwrap_or_else(|| {
            let footing = self.surveyor.footing(self.position(node));
            *self.footings[node as usize].insert(footing)
        })
    }

    fn step(&mut self, node: Node, action: Action) -> Step {
        Step { position: self.position(node), footing: self.footing(node), action }
    }

    /// Every link out of a node, but for those from cell to cell.
    fn links(&self, node: Node) -> Vec<(Node, Action)> {
        let mut moves = self.ramps.get(&node).cloned().unwrap_or_default();
        let mut links = Vec::new();
        let here = self.position(node);
        // Outside, it is for the cells to find the way.
        let is_linkable = |other: Node, region: Region| {
            region != OUTSIDE
                || self.is_coarse()
                || self.position(other).at().distance(here.at()) <= REACH_OF_A_LANDMARK
        };
        let straight = |others: &mut dyn Iterator<Item = Node>, region| -> Vec<Node> {
            let others = others.filter(|other| *other != node && is_linkable(*other, region));
            others
                .filter(|other| self.surveyor.is_straight_way(here, self.position(*other)))
                .collect()
        };
        if node == self.start() {
            for region in self.ends[0].regions.iter().copied() {
                moves.extend(straight(&mut self.landmarks_in(region), region));
                moves.extend(straight(&mut self.ends_in(&[region]), region));
            }
        } else if (self.first_landmark..self.first_end).contains(&node) {
            let index = (node - self.first_landmark) as usize;
            let landmark = &self.landmarks.all[index];
            let passages =
                landmark.passages.iter().filter(|(_, action)| self.surveyor.may(*action));
            links.extend(passages.map(|(to, action)| (self.first_landmark + *to as Node, *action)));
            if let Some(region) = landmark.region {
                moves.extend(straight(&mut self.ends_in(&[region]), region));
                if region != OUTSIDE || self.is_coarse() {
                    let ways = self.landmarks.straight_ways(&self.surveyor.terrain.fixed, index);
                    moves.extend(ways.iter().map(|to| self.first_landmark + *to as Node));
                } else {
                    moves.extend(straight(&mut self.landmarks_in(region), region));
                }
            }
        }
        links.extend(moves.into_iter().map(|to| (to, Action::Move)));
        links
    }

    /// A coarse plan's long links outside take their cover from the nearest cells.
    fn rough_steps(&mut self, from: Step, to: Step) -> Vec<Step> {
        let line = Segment::new(from.position.at(), to.position.at());
        let count = (line.length() / self.grid.cell_m).ceil() as u32;
        let step = |nth: u32| {
            let position = Position::of(line.along(f64::from(nth) / f64::from(count)), 0);
            let altitude_m = self.surveyor.terrain.altitude(position);
            let nearest = self.footing(self.grid.nearest_cell(position.at()));
            Step { position, footing: Footing { altitude_m, ..nearest }, action: Action::Move }
        };
        (1..count).map(step).chain([to]).collect()
    }

    fn follow_links(&mut self, node: Node, run: Run, steps: &mut impl Steps) {
        let from = self.step(node, Action::Move);
        let is_rough = self.is_coarse()
            && self.surveyor.terrain.fixed.rooms.region_at(from.position) == Some(OUTSIDE);
        for (to, action) in self.links(node) {
            let least_s = self.position(to).at().distance(from.position.at())
                / self.surveyor.settings.walk_m_per_s;
            if steps.may_help(to, least_s) {
                let end = self.step(to, action);
                let (cost, run) = if is_rough && action == Action::Move {
                    self.surveyor.price_all(from, self.rough_steps(from, end).into_iter(), run)
                } else {
                    self.surveyor.price_all(from, self.surveyor.steps_between(from, end), run)
                };
                steps.offer(self, to, run, cost.total());
            }
        }
    }

    /// A path through the graph as steps of about a metre.
    pub fn steps_along(&mut self, path: &[Node]) -> Vec<Step> {
        let mut steps = vec![self.step(path[0], Action::Move)];
        for pair in path.windows(2) {
            let landmark = pair[0].checked_sub(self.first_landmark);
            let landmark = landmark.and_then(|index| self.landmarks.all.get(index as usize));
            let mut passages = landmark.iter().flat_map(|it| &it.passages);
            let passage = passages.find(|(to, _)| self.first_landmark + *to as Node == pair[1]);
            let to = self.step(pair[1], passage.map_or(Action::Move, |(_, action)| *action));
            let from = steps[steps.len() - 1];
            steps.extend(self.surveyor.steps_between(from, to));
        }
        steps
    }

    fn visited(&self) -> impl Iterator<Item = (Position, Footing)> {
        (0..).zip(&self.footings).filter_map(|(node, it)| it.map(|it| (self.position(node), it)))
    }

    pub fn report_to(&self, survey: &mut Survey) {
        if !self.is_coarse() {
            survey.windows.push(self.grid.corners());
            survey.visited.extend(self.visited().map(|(position, it)| (position, it.cover)));
        }
    }

    pub fn has_reached_the_edge(&self) -> bool {
        let reach = DVec2::splat(self.grid.cell_m);
        let is_on_the_map = |point| self.surveyor.terrain.fixed.is_on_the_map(point);
        self.visited()
            .any(|(it, _)| !is_on_the_map(it.at() - reach) || !is_on_the_map(it.at() + reach))
    }
}

impl Graph for Space<'_> {
    /// The time to walk straight there, through the air if need be.
    #[inline]
    fn estimate(&self, node: Node) -> f64 {
        let (Some(goal), Some(footing)) = (self.goal, self.footings[node as usize]) else {
            return 0.0;
        };
        let here = self.position(node).at().extend(footing.altitude_m);
        here.distance(goal) / self.surveyor.settings.walk_m_per_s
    }

    #[inline]
    fn is_goal(&mut self, node: Node) -> bool {
        match &self.aim {
            Aim::Reach(_) => node > self.start(),
            Aim::Hide(refuge) => refuge.posture_at(self.surveyor, self.position(node)).is_some(),
        }
    }

    fn expand(&mut self, node: Node, run: Run, steps: &mut impl Steps) {
        if node < self.first_landmark {
            let altitude_m = self.footing(node).altitude_m;
            for (to, distance_m) in self.grid.neighbours(node) {
                if steps.may_help(to, 0.0) {
                    let footing = self.footing(to);
                    let (cost, run) =
                        self.surveyor.price(distance_m, altitude_m, footing, Action::Move, run);
                    steps.offer(self, to, run, cost.total());
                }
            }
        }
        if node >= self.first_landmark || self.has_ramp[node as usize] {
            self.follow_links(node, run, steps);
        }
    }
}
