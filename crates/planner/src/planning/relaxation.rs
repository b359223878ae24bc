//! Path relaxation: waypoints leave the grid for wherever the route is cheapest, and turns that gain little are dropped.
//!
//! Eight directions can climb a steep slope gently only by zigzagging at every cell. This makes a few long traverses of that.

use glam::DVec2;

use super::cost_model::CostModel;
use crate::geometry::Segment;
use crate::neighbours::NEIGHBOURS;

/// A waypoint must save this much, and what slope and ground add to so many metres of the route on average.
const WAYPOINT_S: f64 = 0.2;
const WAYPOINT_M: f64 = 3.0;
/// So few legs are no burden, and are kept for a saving of this share.
const FEW_LEGS: usize = 3;
const FEW_LEGS_SHARE: f64 = 0.002;
/// Up to so many legs, a waypoint that saves this share is always kept, which holds the route near the best.
const SEVERAL_LEGS: usize = 8;
const SEVERAL_LEGS_SHARE: f64 = 0.004;
/// If the legs are shorter than this on average, each must save more in proportion.
const SHORT_LEG_M: f64 = 15.0;
/// How many waypoints a sharp turn counts as.
const HAIRPIN_WEIGHT: f64 = 1.5;
const MOST_ROUNDS: usize = 6;
/// A waypoint is first moved in steps of half its shorter leg, within these, and then in ever finer ones.
const STEPS_M: [f64; 2] = [0.2, 8.0];
const MOST_MOVES: usize = 40;
const LEAST_GAIN_S: f64 = 0.005;
/// How many waypoints on each side make way when a sharp turn is dropped.
const NEIGHBOURHOOD: usize = 2;

pub(super) struct Relaxation<'a> {
    pub cost_model: &'a CostModel<'a>,
    pub floor: u8,
    /// Whether the first of two lines of waypoints may take the place of the second, apart from its cost.
    pub allows: &'a dyn Fn(&[DVec2], &[DVec2]) -> bool,
}

fn is_sharp(turn: &[DVec2]) -> bool {
    (turn[1] - turn[0]).normalize_or_zero().dot((turn[2] - turn[1]).normalize_or_zero()) < 0.5
}

/// Such a turn gains only by how the slope is sampled.
fn is_straight(turn: &[DVec2]) -> bool {
    Segment::new(turn[0], turn[2]).distance_to(turn[1]) <= STEPS_M[0]
}

/// What the turns between some waypoints must save.
fn for_turns(points: &[DVec2], waypoint_s: f64) -> f64 {
    points.windows(3).map(|turn| if is_sharp(turn) { HAIRPIN_WEIGHT } else { 1.0 }).sum::<f64>()
        * waypoint_s
}

impl Relaxation<'_> {
    /// Relaxes waypoints between two that stay. On level, firm ground, straightening has left nothing to gain.
    pub fn relax(&self, points: &mut Vec<DVec2>) {
        if points.len() < 3 && !self.has_slopes() {
            return;
        }
        let length_m: f64 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let cost_s = self.cost(points);
        let added_s = cost_s - length_m / self.cost_model.settings.walk_m_per_s;
        if !(WAYPOINT_S..f64::INFINITY).contains(&added_s) {
            return;
        }
        let among_many_s = WAYPOINT_S + added_s / length_m * WAYPOINT_M;
        let among_several_s = among_many_s.min(cost_s * SEVERAL_LEGS_SHARE);
        let among_few_s = WAYPOINT_S.min(cost_s * FEW_LEGS_SHARE);
        self.settle(points);
        for _ in 0..MOST_ROUNDS {
            let (mut has_changed, mut index) = (false, 1);
            while index < points.len() {
                let crowding = ((points.len() - 1) as f64 * SHORT_LEG_M / length_m).max(1.0);
                let waypoint_s = |legs| match legs {
                    ..=FEW_LEGS => among_few_s,
                    _ if legs <= SEVERAL_LEGS => among_several_s,
                    _ => among_many_s * crowding,
                };
                let legs = points.len() - 1;
                has_changed |= (index + 1 < points.len()
                    && self.drop_if_needless(points, index, waypoint_s(legs)))
                    || self.bend_if_cheaper(points, index, waypoint_s(legs + 1));
                index += 1;
            }
            self.settle(points);
            if !has_changed {
                break;
            }
        }
    }

    fn has_slopes(&self) -> bool {
        self.cost_model.terrain.layout().relief.is_some()
    }

    /// Bends the leg to a waypoint, as a traverse of a round hill needs.
    fn bend_if_cheaper(&self, points: &mut Vec<DVec2>, index: usize, waypoint_s: f64) -> bool {
        let leg = [points[index - 1], points[index]];
        let cost = self.cost(&leg);
        if !self.has_slopes()
            || cost < leg[0].distance(leg[1]) / self.cost_model.settings.walk_m_per_s + waypoint_s
        {
            return false;
        }
        let bent_at = |share: f64| {
            let mut bent = [leg[0], leg[0].lerp(leg[1], share), leg[1]];
            self.settle(&mut bent);
            (!is_straight(&bent) && self.cost(&bent) + for_turns(&bent, waypoint_s) < cost)
                .then_some(bent[1])
        };
        let waypoint = [0.5, 0.2, 0.8].into_iter().find_map(bent_at);
        points.splice(index..index, waypoint);
        waypoint.is_some()
    }

    fn cost(&self, points: &[DVec2]) -> f64 {
        let step_m = self.cost_model.step_for_the_ground_m();
        let leg = |pair: &[DVec2]| {
            self.cost_model.cost_along(Segment::new(pair[0], pair[1]), self.floor, step_m, false)
        };
        points.windows(2).map(leg).sum()
    }

    /// Moves each inner waypoint in turn to where its two legs cost least.
    fn settle(&self, points: &mut [DVec2]) {
        for index in 1..points.len() - 1 {
            let mut turn = [points[index - 1], points[index], points[index + 1]];
            let mut cost = self.cost(&turn);
            let mut step_m = (turn[1].distance(turn[0]).min(turn[1].distance(turn[2])) / 2.0)
                .clamp(0.5, STEPS_M[1]);
            for _ in 0..MOST_MOVES {
                let ways = NEIGHBOURS
                    .iter()
                    .map(|&(across, up)| DVec2::new(across as f64, up as f64).normalize());
                let moved = ways
                    .map(|way| [turn[0], turn[1] + way * step_m, turn[2]])
                    .map(|new| (self.cost(&new), new));
                match { moved }.find(|(new_cost, new)| {
                    *new_cost < cost - LEAST_GAIN_S && (self.allows)(new, &turn)
                }) {
                    Some(better) => (cost, turn) = better,
                    None if step_m / 2.0 < STEPS_M[0] => break,
                    None => step_m /= 2.0,
                }
            }
            points[index] = turn[1];
        }
    }

    /// Drops a waypoint, or at a sharp turn on a slope perhaps the next one too, if the route is then little dearer.
    fn drop_if_needless(&self, points: &mut Vec<DVec2>, index: usize, waypoint_s: f64) -> bool {
        let (turn, direct) =
            (&points[index - 1..=index + 1], [points[index - 1], points[index + 1]]);
        let most_s = if is_straight(turn) && self.has_slopes() {
            f64::INFINITY
        } else {
            self.cost(turn) + waypoint_s
        };
        if self.cost(&direct) < most_s && (self.allows)(&direct, turn) {
            points.remove(index);
            return true;
        } else if !is_sharp(turn) || !self.has_slopes() {
            return false;
        }
        let around =
            index.saturating_sub(NEIGHBOURHOOD + 1)..(index + NEIGHBOURHOOD + 3).min(points.len());
        let (old, own) = (&points[around.clone()], index - around.start);
        let total = |points: &[DVec2]| self.cost(points) + for_turns(points, waypoint_s);
        let without = |count: usize| {
            let mut new =
                [&old[..own], old.get(own + count..).filter(|rest| !rest.is_empty())?].concat();
            (0..3).for_each(|_| self.settle(&mut new));
            Some(new)
        };
        let better = [2, 1]
            .into_iter()
            .filter_map(without)
            .find(|new| total(new) < total(old) && (self.allows)(new, old));
        better.map(|new| points.splice(around, new)).is_some()
    }
}
