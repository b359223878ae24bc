//! Where to stand outdoors, and which ways to watch from there.

use std::f64::consts::TAU;

use glam::DVec2;
use sandtable_planner::geometry::direction_of;
use sandtable_planner::{Position, Posture, Way};

use super::Site;
use crate::Planar;

const RAYS: usize = 72;
const RAY_STEP_M: f64 = 2.0;
/// A way that is open for this far is an approach.
const APPROACH_M: f64 = 16.0;
/// The most rays that one look takes in.
const SECTOR_RAYS: usize = 18;
const SPACING_M: f64 = 0.7;
/// How near cover must be to count as one's own.
const COVER_M: f64 = 2.0;

impl Site {
    /// A place in the middle of each sector that is open to view from a place: one for a street, and several for a field.
    pub fn approaches(&self, from: Position) -> Vec<Position> {
        let along = |ray: f64, distance_m: f64| {
            from.moved_to(from.at() + direction_of(ray * TAU / RAYS as f64) * distance_m)
        };
        let is_open: Vec<bool> = (0..RAYS)
            .map(|ray| {
                let end = along(ray as f64, APPROACH_M);
                self.clamped(end) == end
                    && self
                        .terrain
                        .can_see(from.eyes(Posture::Standing), end.eyes(Posture::Standing))
            })
            .collect();
        // The count starts at a ray that is shut, so that no sector is cut in two.
        let first = is_open.iter().position(|it| !it).unwrap_or(0);
        let rays: Vec<usize> = (first..first + RAYS).collect();
        let runs = rays
            .chunk_by(|a, b| is_open[a % RAYS] == is_open[b % RAYS])
            .filter(|run| is_open[run[0] % RAYS]);
        let sectors =
            runs.flat_map(|run| run.chunks(run.len().div_ceil(run.len().div_ceil(SECTOR_RAYS))));
        let middle = |sector: &[usize]| (sector[0] + sector[sector.len() - 1]) as f64 / 2.0;
        sectors.map(|sector| along(middle(sector), APPROACH_M - RAY_STEP_M)).collect()
    }

    /// The places round one, and like it indoors or out, from which someone standing sees another place and
    /// has cover from it at hand: by getting down, or by one step aside. The nearest come first.
    pub fn firing_positions(
        &self,
        near: Position,
        toward: Position,
        within_m: f64,
    ) -> Vec<Position> {
        let (terrain, room, steps) =
            (&self.terrain, self.terrain.room_at(near), (within_m / SPACING_M) as i32);
        let (enemy, offsets) = (toward.eyes(Posture::Standing), -steps..=steps);
        let grid = offsets
            .clone()
            .flat_map(|x| offsets.clone().map(move |y| DVec2::new(x.into(), y.into()) * SPACING_M));
        let mut offsets: Vec<DVec2> = grid.filter(|it| it.length() <= within_m).collect();
        offsets.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let is_covered = |place: Position, posture: Posture| {
            let ahead = place.at() + (toward.at() - place.at()).normalize_or_zero() * COVER_M;
            terrain.way(place, ahead.into()) != Way::Clear
                && !terrain.can_see(place.eyes(posture), enemy)
        };
        let is_fit = |place: &Position| {
            let aside = (toward.at() - place.at()).normalize_or_zero().perp() * SPACING_M;
            let beside = [aside, -aside].map(|step| place.moved_to(place.at() + step));
            self.can_stand(*place, room)
                && (is_covered(*place, Posture::Prone)
                    || beside
                        .iter()
                        .any(|it| self.can_stand(*it, room) && is_covered(*it, Posture::Standing)))
                && terrain.can_see(place.eyes(Posture::Standing), enemy)
        };
        offsets.into_iter().map(|offset| near.moved_to(near.at() + offset)).filter(is_fit).collect()
    }
}
