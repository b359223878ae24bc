//! Sight lines, in three dimensions.

use std::cell::Cell;

use glam::DVec3;

use super::barrier::Barrier;
use crate::geometry::{SLACK, Segment};
use crate::{FLOOR_HEIGHT_M, Feature, Point, Position, Terrain, Viewpoint};

/// To either side of a flight, the floor above it is open this far.
const STAIRWELL_M: f64 = 0.6;
const LONGEST_STRIDE_M: f64 = 4.0;
/// The narrowest strips of sight that are found: between two barriers' shadows, and in the shadow of the ground or a floor.
const NARROWEST_SLIT_M: f64 = 0.001;
const NARROWEST_DIP_M: f64 = 0.4;

/// Something that a sight line meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstruction {
    /// The part of the layout that is in the way.
    pub feature: Feature,
    /// How far along the line, from 0 to 1.
    pub share: f64,
    /// A unit vector square to its face. It is zero for the ground, a floor or a roof.
    pub normal: Point,
}

impl Terrain {
    /// Whether nothing lies between two viewpoints.
    pub fn can_see(&self, from: Viewpoint, to: Viewpoint) -> bool {
        self.is_in_view(self.in_space(from), self.in_space(to))
    }

    /// All that lies between two viewpoints, nearest first. Each feature is named once, where the
    /// line first meets it.
    pub fn obstructions(&self, from: Viewpoint, to: Viewpoint) -> Vec<Obstruction> {
        let (from, to) = (self.in_space(from), self.in_space(to));
        let mut found: Vec<Obstruction> =
            self.upright_between(from, to).chain(self.level_between(from, to)).collect();
        found.sort_by(|a, b| a.feature.cmp(&b.feature).then(a.share.total_cmp(&b.share)));
        found.dedup_by_key(|it| it.feature);
        found.sort_by(|a, b| a.share.total_cmp(&b.share));
        found
    }

    pub(crate) fn in_space(&self, viewpoint: Viewpoint) -> DVec3 {
        viewpoint.position.at().extend(self.altitude(viewpoint.position) + viewpoint.height_m)
    }

    pub(crate) fn is_in_view(&self, from: DVec3, to: DVec3) -> bool {
        let line = Segment::new(from.truncate(), to.truncate());
        let bars = |it: &Barrier| self.share_barred_by(it, from, to).is_some();
        !(line.vector().is_finite() && self.fixed.barriers.any_across(line, bars))
            && self.clears_the_levels(from, to)
    }

    /// The share of a level or evenly sloping line at which it is in view, if it is anywhere between its ends.
    ///
    /// A barrier's shadow is convex, so one that hides both ends hides all between them. `screen` is the one that last hid anything.
    pub(crate) fn glimpse(
        &self,
        eyes: DVec3,
        [from, to]: [DVec3; 2],
        screen: &Cell<Option<Barrier>>,
    ) -> Option<f64> {
        let hides = |barrier: &Barrier, head| self.share_barred_by(barrier, eyes, head).is_some();
        let hides_all = || screen.get().is_some_and(|it| hides(&it, from) && hides(&it, to));
        if hides_all() {
            return None;
        }
        let middle = from.midpoint(to);
        let is_screened = screen.get().is_some_and(|it| hides(&it, middle))
            || self
                .fixed
                .barriers
                .any_across(Segment::new(eyes.truncate(), middle.truncate()), |it| {
                    hides(it, middle).then(|| screen.set(Some(*it))).is_some()
                });
        if !is_screened && self.clears_the_levels(eyes, middle) {
            return Some(0.5);
        }
        let finest_m = if is_screened { NARROWEST_SLIT_M } else { NARROWEST_DIP_M };
        if from.distance(to) < 2.0 * finest_m || hides_all() {
            return None;
        }
        let in_the_first_half = self.glimpse(eyes, [from, middle], screen).map(|it| it / 2.0);
        in_the_first_half.or_else(|| Some(0.5 + self.glimpse(eyes, [middle, to], screen)? / 2.0))
    }

    /// Whether a line meets no ground, floor or roof.
    #[inline]
    pub(super) fn clears_the_levels(&self, from: DVec3, to: DVec3) -> bool {
        let is_downstairs = |end: DVec3| (SLACK..FLOOR_HEIGHT_M - SLACK).contains(&end.z);
        (self.layout().relief.is_none() && is_downstairs(from) && is_downstairs(to))
            || self.level_between(from, to).is_none()
    }

    /// How far along a line a barrier stops it.
    #[inline]
    pub(super) fn share_barred_by(&self, barrier: &Barrier, from: DVec3, to: DVec3) -> Option<f64> {
        let line = Segment::new(from.truncate(), to.truncate());
        // Whoever is in the very plane of a door is seen from both sides.
        let share = line.crossing(barrier.edge).filter(|it| (SLACK..1.0 - SLACK).contains(it))?;
        let height_m = self.height_above_ground(from.lerp(to, share));
        let is_level_with_it = (barrier.bottom_m..=barrier.top_m).contains(&height_m);
        (is_level_with_it && !self.stands_open(barrier)).then_some(share)
    }

    fn height_above_ground(&self, point: DVec3) -> f64 {
        point.z - self.elevation([point.x, point.y])
    }

    fn upright_between(&self, from: DVec3, to: DVec3) -> impl Iterator<Item = Obstruction> {
        let line = Segment::new(from.truncate(), to.truncate());
        let nearby =
            line.vector().is_finite().then(|| self.fixed.barriers.in_sight_near(line, 0.0));
        nearby.into_iter().flatten().filter_map(move |barrier| {
            let share = self.share_barred_by(&barrier, from, to)?;
            let normal = barrier.edge.vector().perp().normalize().into();
            Some(Obstruction { feature: barrier.feature, share, normal })
        })
    }

    /// The first place where a line meets the ground, a floor or a roof.
    fn level_between(&self, from: DVec3, to: DVec3) -> Option<Obstruction> {
        let length_m = from.truncate().distance(to.truncate());
        let closing_rate = self.fixed.steepest * length_m + (to.z - from.z).abs();
        let (mut share, mut height_m) = (0.0, self.height_above_ground(from));
        while share < 1.0 && length_m < 1e6 {
            // The line cannot reach the ground sooner than the steepest slope would bring it there.
            let stride = self.layout().relief.as_ref().map_or(1.0, |relief| {
                let safe = (height_m / closing_rate).min(LONGEST_STRIDE_M / length_m);
                safe.max(relief.spacing_m.min(1.0) / 2.0 / length_m)
            });
            let next = (share + stride).min(1.0);
            let next_height_m = self.height_above_ground(from.lerp(to, next));
            let share_at = |level_m: f64| {
                share + (next - share) * (level_m - height_m) / (next_height_m - height_m)
            };
            let [was, is] = [height_m, next_height_m].map(|it| (it / FLOOR_HEIGHT_M) as u8);
            for passed in 0..was.abs_diff(is) {
                let floor = if is > was { was + passed + 1 } else { was - passed };
                let share = share_at(f64::from(floor) * FLOOR_HEIGHT_M);
                if let Some(room) =
                    self.slab_at(Position::of(from.lerp(to, share).truncate(), floor))
                {
                    return Some(Obstruction {
                        feature: Feature::Room(room),
                        share,
                        normal: [0.0; 2],
                    });
                }
            }
            if next_height_m < 0.0 {
                return Some(Obstruction {
                    feature: Feature::Relief,
                    share: share_at(0.0).max(0.0),
                    normal: [0.0; 2],
                });
            }
            (share, height_m) = (next, next_height_m);
        }
        None
    }

    /// The room whose floor, or whose ceiling, is at the level of an upper floor here.
    fn slab_at(&self, position: Position) -> Option<usize> {
        let below = position.on_floor(position.floor - 1);
        let is_stairwell = || {
            let mut flights = self.layout().stairs.iter().filter(|it| it.floor == below.floor);
            flights.any(|it| {
                Segment::new(it.ends[0], it.ends[1]).distance_to(below.at()) < STAIRWELL_M
            })
        };
        let ceiling = || self.room_at(below).filter(|room| self.rooms()[*room].has_ceiling);
        self.room_at(position).or_else(ceiling).filter(|_| !is_stairwell())
    }
}
