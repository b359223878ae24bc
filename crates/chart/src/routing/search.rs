//! The cheapest way over a grid from one set of ports to another, by A*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::field::BEND_COST;
use super::grid::Grid;
use super::heading::Heading;
use super::ports::Port;
use crate::Rect;

/// After this many steps a search stops insisting on the best route and heads for the goal.
const CAREFUL_STEPS: usize = 4_000;
const MAX_STEPS: usize = 30_000;
const HASTE: f32 = 2.5;
/// The cost of a bend right at the first stub, which leaves no room for a badge.
const EARLY_BEND_COST: f32 = 28.0;
const OFF_MIDDLE_COST: f32 = 1.0;
const NO_STATE: u32 = u32::MAX;

/// The ends that share a heading, taken as one for the estimate.
struct Goal {
    area: Rect,
    heading: Heading,
    cost: f32,
}

/// A state is a node and the heading on arrival, numbered `4 * node + heading`.
pub(super) struct Search<'a> {
    grid: &'a Grid,
    goals: Vec<Goal>,
    costs: Vec<f32>,
    parents: Vec<u32>,
    is_done: Vec<bool>,
    /// The open set, by the bits of the estimated total, which order as the positive numbers do.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    haste: f32,
    pub steps: usize,
}

impl<'a> Search<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        let states = 4 * grid.node_count();
        Self {
            grid,
            goals: Vec::new(),
            costs: vec![f32::INFINITY; states],
            parents: vec![NO_STATE; states],
            is_done: vec![false; states],
            open: BinaryHeap::new(),
            haste: 1.0,
            steps: 0,
        }
    }

    pub fn run(&mut self, starts: &[Port], ends: &[Port], has_badge: bool) -> Option<Vec<Vec2>> {
        self.goals = Heading::ALL.into_iter().filter_map(|heading| goal(ends, heading)).collect();
        let end_nodes: Vec<usize> = ends.iter().map(|end| self.grid.node_at(end.stub)).collect();
        for start in starts {
            self.reach(self.state_of(start), start.stub, start.cost, NO_STATE);
        }

        let mut best = None;
        let mut best_cost = f32::INFINITY;
        while let Some(Reverse((estimate, state))) = self.open.pop() {
            if f32::from_bits(estimate) >= best_cost || self.steps >= MAX_STEPS {
                break;
            }
            let state = state as usize;
            if std::mem::replace(&mut self.is_done[state], true) {
                continue;
            }
            let heading = Heading::ALL[state % 4];
            for (end, _) in ends.iter().zip(&end_nodes).filter(|(_, node)| **node == state / 4) {
                let cost = self.costs[state] + end.cost + self.turn(heading, end.heading, end.stub);
                if cost < best_cost {
                    (best, best_cost) = (Some((state, end)), cost);
                }
            }
            self.expand(state, has_badge);
        }
        let (state, end) = best?;
        self.trace(state, starts, end)
    }

    fn expand(&mut self, state: usize, has_badge: bool) {
        let (node, heading) = (state / 4, Heading::ALL[state % 4]);
        let is_early = has_badge && self.parents[state] == NO_STATE;
        for onward in Heading::ALL.into_iter().filter(|&onward| onward != heading.opposite()) {
            let Some((next, point, cost)) = self.grid.step(node, onward) else { continue };
            let early = if is_early && onward != heading { EARLY_BEND_COST } else { 0.0 };
            let cost = self.costs[state] + cost + self.turn(heading, onward, point) + early;
            self.reach(4 * next + onward as usize, point, cost, state as u32);
        }
        self.steps += 1;
        if self.steps == CAREFUL_STEPS {
            self.hurry();
        }
    }

    /// The cost of turning onto the line through the point.
    fn turn(&self, from: Heading, to: Heading, point: Vec2) -> f32 {
        if from == to {
            0.0
        } else if from == to.opposite() {
            f32::INFINITY
        } else if point[from.axis()] == self.grid.middle[from.axis()] {
            BEND_COST
        } else {
            BEND_COST + OFF_MIDDLE_COST
        }
    }

    fn reach(&mut self, state: usize, point: Vec2, cost: f32, parent: u32) {
        if cost < self.costs[state] && !self.is_done[state] {
            self.costs[state] = cost;
            self.parents[state] = parent;
            self.enqueue(state, point);
        }
    }

    fn enqueue(&mut self, state: usize, point: Vec2) {
        let heading = Heading::ALL[state % 4];
        let to_goal = |goal: &Goal| {
            let offset = goal.area.nearest_to(point) - point;
            let bends = heading.bends_to(offset, goal.heading);
            offset.abs().element_sum() + BEND_COST * bends + goal.cost
        };
        let remaining = self.goals.iter().map(to_goal).fold(f32::INFINITY, f32::min);
        let estimate = self.costs[state] + self.haste * remaining;
        self.open.push(Reverse((estimate.to_bits(), state as u32)));
    }

    fn hurry(&mut self) {
        self.haste = HASTE;
        for Reverse((_, state)) in std::mem::take(&mut self.open) {
            self.enqueue(state as usize, self.grid.point(state as usize / 4));
        }
    }

    fn state_of(&self, port: &Port) -> usize {
        4 * self.grid.node_at(port.stub) + port.heading as usize
    }

    fn trace(&self, mut state: usize, starts: &[Port], end: &Port) -> Option<Vec<Vec2>> {
        let mut points = vec![end.at, end.stub];
        while self.parents[state] != NO_STATE {
            state = self.parents[state] as usize;
            points.push(self.grid.point(state / 4));
        }
        points.push(starts.iter().find(|start| self.state_of(start) == state)?.at);
        points.reverse();
        Some(points)
    }
}

fn goal(ends: &[Port], heading: Heading) -> Option<Goal> {
    ends.iter()
        .filter(|end| end.heading == heading)
        .map(|end| Goal { area: Rect::spanning(end.stub, end.stub), heading, cost: end.cost })
        .reduce(|a, b| Goal { area: a.area.union(b.area), heading, cost: a.cost.min(b.cost) })
}
