//! The barriers round one pair of eyes, by their direction, for the many sight lines that begin there.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3};

use super::barrier::Barrier;
use crate::geometry::{SLACK, Segment};
use crate::{Posture, Terrain};

const SECTORS: usize = 1024;
const FURTHEST_M: f64 = 500.0;
/// Whatever is this near to a boundary is left to the exact test, so that rounding decides nothing.
const MARGIN_M: f64 = 0.01;
const MARGIN_SECTORS: f64 = 1e-3;

/// A faster [`Terrain::is_in_view`] for one pair of eyes. It must be asked with the terrain that it was made from.
pub(crate) struct RadialIndex {
    eyes: DVec3,
    reach_m2: f64,
    /// The altitudes of the heads that a sector's screen is sure to hide.
    screened_m: RangeInclusive<f64>,
    sectors: Box<[Sector; SECTORS]>,
    /// The barriers, the nearest first, each with no more than its squared distance.
    barriers: Vec<(f64, Barrier)>,
    /// Indexes into `barriers`, sector by sector.
    sighted: Vec<u32>,
}

/// A narrow wedge of the view. Its distances are squared.
#[derive(Clone, Copy)]
struct Sector {
    /// The distance up to which there is no barrier.
    open_m2: f64,
    /// The distance beyond which a barrier screens the sector's whole width.
    screen_m2: f64,
    /// Where the sector's part of `sighted` begins.
    first: u32,
    end: u32,
}

/// A direction, from 0 to `SECTORS` anticlockwise. It needs no trigonometry, and a half turn
/// is always half of the whole.
#[inline]
fn bearing(offset: DVec2) -> f64 {
    let eastward = offset.x / (offset.x.abs() + offset.y.abs());
    (2.0 - (1.0 + eastward).copysign(offset.y)) * (SECTORS / 4) as f64
}

/// The bearings from which and to which an edge is seen. The second may be in the next turn.
fn bearings(edge: Segment, eyes: DVec2) -> [f64; 2] {
    let [a, b] = edge.ends().map(|end| bearing(end - eyes) + SECTORS as f64);
    let (low, high) = (a.min(b), a.max(b));
    if high - low <= (SECTORS / 2) as f64 { [low, high] } else { [high, low + SECTORS as f64] }
}

impl RadialIndex {
    pub fn new(terrain: &Terrain, eyes: DVec3, range_m: f64) -> Self {
        let (at, reach_m) = (eyes.truncate(), range_m.min(FURTHEST_M));
        let barriers = terrain.fixed.barriers.in_sight_near(Segment::point(at), reach_m);
        let mut nearby: Vec<(f64, Barrier)> = (barriers.filter(|it| !terrain.stands_open(it)))
            .map(|it| (it.edge.distance_to(at) - MARGIN_M - it.edge.length() * SLACK, it))
            .collect();
        nearby.sort_by(|a, b| a.0.total_cmp(&b.0));

        let screened_m = Posture::Prone.height_m()..=Posture::Standing.height_m();
        let (lowest_m, highest_m) =
            (eyes.z.min(*screened_m.start()), eyes.z.max(*screened_m.end()));
        let empty = Sector { open_m2: f64::INFINITY, screen_m2: f64::INFINITY, first: 0, end: 0 };
        let (mut sectors, mut barriers, mut spans) =
            (Box::new([empty; SECTORS]), Vec::new(), Vec::new());
        for (nearest_m, barrier) in nearby {
            let nearest_m2 = nearest_m.max(0.0) * nearest_m;
            // As a crossing counts it, it is a hair longer.
            let [from, to] = [-2.0 * SLACK, 1.0 + 2.0 * SLACK].map(|it| barrier.edge.along(it));
            let [from, to] = bearings(Segment::new(from, to), at);
            let touched = match nearest_m > 0.0 {
                true => (from - MARGIN_SECTORS) as usize..(to + MARGIN_SECTORS) as usize + 1,
                false => 0..SECTORS,
            };
            for sector in touched.clone() {
                let sector = &mut sectors[sector % SECTORS];
                (sector.open_m2, sector.end) = (sector.open_m2.min(nearest_m2), sector.end + 1);
            }
            if terrain.layout().relief.is_none()
                && barrier.bottom_m + MARGIN_M < lowest_m
                && barrier.top_m - MARGIN_M > highest_m
                && nearest_m > 0.0
            {
                let [a, b] = barrier.edge.ends().map(|end| end.distance(at) + MARGIN_M);
                let [from, to] = bearings(barrier.edge, at);
                for sector in (from + MARGIN_SECTORS) as usize + 1..(to - MARGIN_SECTORS) as usize {
                    let screen_m2 = &mut sectors[sector % SECTORS].screen_m2;
                    *screen_m2 = screen_m2.min(a.max(b) * a.max(b));
                }
            }
            barriers.push((nearest_m2, barrier));
            spans.push(touched);
        }

        let mut count = 0;
        for sector in sectors.iter_mut() {
            (sector.first, sector.end, count) = (count, count, count + sector.end);
        }
        let mut sighted = vec![0; count as usize];
        for (it, touched) in (0..).zip(spans) {
            for sector in touched {
                let end = &mut sectors[sector % SECTORS].end;
                (sighted[*end as usize], *end) = (it, *end + 1);
            }
        }
        Self { eyes, reach_m2: reach_m * reach_m, screened_m, sectors, barriers, sighted }
    }

    #[inline(always)]
    pub fn is_in_view(&self, terrain: &Terrain, head: DVec3) -> bool {
        let offset = (head - self.eyes).truncate();
        let distance_m2 = offset.length_squared();
        if !(MARGIN_M..=self.reach_m2).contains(&distance_m2) {
            return terrain.is_in_view(self.eyes, head);
        }
        let sector = &self.sectors[bearing(offset) as u32 as usize % SECTORS];
        if distance_m2 > sector.screen_m2 && self.screened_m.contains(&head.z) {
            return false;
        }
        (distance_m2 < sector.open_m2 || !self.is_barred(terrain, sector, head, distance_m2))
            && terrain.clears_the_levels(self.eyes, head)
    }

    #[inline(never)]
    fn is_barred(&self, terrain: &Terrain, sector: &Sector, head: DVec3, distance_m2: f64) -> bool {
        let sighted = self.sighted[sector.first as usize..sector.end as usize].iter();
        let mut between =
            sighted.map(|it| &self.barriers[*it as usize]).take_while(|it| it.0 <= distance_m2);
        between.any(|it| terrain.share_barred_by(&it.1, self.eyes, head).is_some())
    }
}
