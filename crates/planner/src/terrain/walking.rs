//! Where a body fits, and how fast it goes. Following a route takes nothing more of the terrain.

use std::f64::consts::TAU;

use glam::DVec2;

use super::barrier::Barrier;
use super::{Region, Solidity, StaticTerrain};
use crate::geometry::{Segment, direction_of};
use crate::{Action, Feature, NoRoute, Point, Position, Subject, Terrain};

/// The share of full speed on stairs, up or down.
pub(crate) const STAIRS_SPEED: f64 = 0.6;

/// The time lost on a slope, as a multiple of the time on the level. It is the uphill half of
/// Tobler's hiking function, and stops growing at 45 degrees.
pub(crate) fn uphill_delay(rise_m: f64, run_m: f64) -> f64 {
    if rise_m > 0.0 { libm::expm1(3.5 * (rise_m / run_m).min(1.0)) } else { 0.0 }
}

/// What a body meets along a straight line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Way {
    /// Nothing is in the way.
    Clear,
    /// Only small obstacles are in the way, which routes ignore and a body must step round.
    Cluttered,
    /// A wall, a large obstacle or a door that is not open.
    Blocked(Feature),
}

impl StaticTerrain {
    /// Whether a route may run along a line. `passes` says which doors are no hindrance.
    pub fn is_clear(
        &self,
        line: Segment,
        floor: u8,
        passes: impl Fn(usize, Segment) -> bool,
    ) -> bool {
        self.struck(line, floor).all(|barrier| match barrier.solidity {
            Solidity::Solid => false,
            Solidity::Leaf(door) => passes(door, barrier.edge),
            Solidity::Small | Solidity::Overhead => true,
        })
    }

    /// The region of a position, if a route may pass through it.
    pub fn region_if_free(&self, position: Position) -> Option<Region> {
        let is_free = self.is_on_the_map(position.at())
            && self.barriers.block_at(position).is_none()
            && self.is_clear(Segment::point(position.at()), position.floor, |_, _| false);
        is_free.then(|| self.rooms.region_at(position))?
    }

    #[inline]
    pub(super) fn struck(&self, line: Segment, floor: u8) -> impl Iterator<Item = Barrier> {
        self.barriers.within(line, floor, self.layout.body_radius_m)
    }
}

impl Terrain {
    /// Says why no body can stand at a position, if none can. The reason names it as `subject`.
    pub fn check_footing(&self, position: Position, subject: Subject) -> Result<(), NoRoute> {
        self.check_on_the_map(position, subject)?;
        let touched = || self.solids(Segment::point(position.at()), position.floor).next();
        if let Some(feature) =
            self.fixed.barriers.block_at(position).or_else(|| Some(touched()?.feature))
        {
            return Err(NoRoute::Inside(subject, feature));
        }
        self.fixed.rooms.region_at(position).map(drop).ok_or(NoRoute::InTheAir(subject))
    }

    pub(crate) fn check_on_the_map(
        &self,
        position: Position,
        subject: Subject,
    ) -> Result<(), NoRoute> {
        match position.at() {
            at if !at.is_finite() => Err(NoRoute::NotANumber(subject)),
            at if !self.fixed.is_on_the_map(at) => Err(NoRoute::OffTheMap(subject)),
            _ => Ok(()),
        }
    }

    /// The position itself if a body can stand there, or else about the nearest where one can, on
    /// the same side of every wall and no more than `within_m` (at most 10) away.
    pub fn nearest_footing(&self, position: Position, within_m: f64) -> Option<Position> {
        const STEP_M: f64 = 0.05;
        const DIRECTIONS: u8 = 16;
        let rings = (1..=(within_m.min(10.0) / STEP_M) as u32).map(|ring| f64::from(ring) * STEP_M);
        let around = rings.flat_map(|radius| {
            let turn = |it| direction_of(f64::from(it) * TAU / f64::from(DIRECTIONS));
            (0..DIRECTIONS).map(move |it| position.at() + turn(it) * radius)
        });
        let is_this_side = |at: DVec2| {
            let line = Segment::new(position.at(), at);
            let is_between =
                |it: &Barrier| line.crossing(it.edge).is_some_and(|share| share > 1e-3);
            let is_block =
                |it: &Barrier| matches!(it.feature, Feature::Obstacle(_) | Feature::Tree(_));
            !self.solids(line, position.floor).any(|it| !is_block(&it) && is_between(&it))
        };
        let mut candidates = std::iter::once(position.at()).chain(around);
        let fits = |at| self.check_footing(Position::of(at, position.floor), Subject::Goal).is_ok();
        candidates
            .find(|at| fits(*at) && is_this_side(*at))
            .map(|at| Position::of(at, position.floor))
    }

    /// What a body meets on a straight line from a position, on that floor.
    pub fn way(&self, from: Position, to: Point) -> Way {
        let line = Segment::new(from.at(), to);
        if !line.vector().is_finite() {
            return Way::Blocked(Feature::Map);
        }
        let mut way = Way::Clear;
        let blocking = self.solids(line, from.floor).find(|barrier| {
            way = Way::Cluttered;
            barrier.solidity != Solidity::Small
        });
        blocking.map_or(way, |barrier| Way::Blocked(barrier.feature))
    }

    /// Where a body ends that heads straight for a point, and slides along whatever it strikes.
    #[doc(hidden)]
    pub fn slide(&self, from: Position, to: Point) -> Position {
        const MOST_PUSHES: usize = 4;
        if !(DVec2::from(to) - from.at()).is_finite() {
            return from;
        }
        let [least, greatest] = self.layout().extent.map(DVec2::from);
        let line = Segment::new(from.at(), DVec2::from(to).clamp(least, greatest));
        // Upstairs, a door or a breach may open onto nothing.
        let has_floor =
            |at| from.floor == 0 || self.room_at(Position::of(at, from.floor)).is_some();
        if self.way(from, line.to.into()) == Way::Clear && has_floor(line.to) {
            return Position::of(line.to, from.floor);
        }
        // In steps shorter than the radius, the middle never gets to the far side of anything.
        let radius_m = self.layout().body_radius_m;
        let steps = (2.0 * line.length() / radius_m).ceil().min(1e6);
        let stride = line.vector().clamp_length_max(steps * radius_m / 2.0) / steps;
        let pushed_clear = |mut at: DVec2| {
            for _ in 0..MOST_PUSHES {
                let touched =
                    self.solids(Segment::point(at), from.floor).map(|it| it.edge.nearest(at));
                let Some(nearest) =
                    touched.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
                else {
                    return (self.fixed.is_on_the_map(at) && has_floor(at)).then_some(at);
                };
                at = nearest + (at - nearest).try_normalize()? * radius_m;
            }
            None
        };
        let path = std::iter::successors(Some(from.at()), |at| pushed_clear(*at + stride));
        Position::of(path.take(steps as usize + 1).last().unwrap_or(from.at()), from.floor)
    }

    /// The share of full speed at which a body gains ground toward a point, given what is underfoot,
    /// the slope just ahead, and what the body is doing.
    #[doc(hidden)]
    pub fn headway(&self, from: Position, toward: Point, action: Action) -> f64 {
        const AHEAD_M: f64 = 0.5;
        if let Action::TakeStairs(flight) = action
            && let Some(stairs) = self.layout().stairs.get(flight)
        {
            let run_m = Segment::new(stairs.ends[0], stairs.ends[1]).length();
            return STAIRS_SPEED * run_m / DVec2::new(run_m, crate::FLOOR_HEIGHT_M).length();
        }
        let ahead = from.at() + (DVec2::from(toward) - from.at()).normalize_or_zero() * AHEAD_M;
        let rise_m = self.elevation(ahead.into()) - self.elevation(from.point());
        let stretch = DVec2::new(AHEAD_M, rise_m).length() / AHEAD_M;
        self.ground_speed(from) / stretch / (1.0 + uphill_delay(rise_m, AHEAD_M))
    }

    fn solids(&self, line: Segment, floor: u8) -> impl Iterator<Item = Barrier> {
        self.fixed.struck(line, floor).filter(|barrier| !self.stands_open(barrier))
    }
}
