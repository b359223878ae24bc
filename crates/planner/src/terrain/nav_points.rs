//! All the nav points of a terrain.
//!
//! Each belongs to a source, which is a barrier, a flight or an edge of some ground. A source's points are made when
//! a search first comes near it, so a short plan costs no more on a large map.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::nav_sources::NavSource;
use super::{NavId, NavPoint, OUTSIDE, Region, Role, StaticTerrain};
use crate::Action;
use crate::geometry::{Segment, SpatialIndex, box_around};

/// The furthest that a point of a strip is from its edge.
const STRIP_REACH_M: f64 = 2.0;

#[derive(Debug)]
pub(super) struct NavPoints {
    /// By barrier, then by flight, then by edge of ground.
    sources: Vec<OnceLock<Box<[NavPoint]>>>,
    rooms: Vec<OnceLock<Vec<NavId>>>,
    flights: SpatialIndex,
}

impl StaticTerrain {
    fn nav_points(&self) -> &NavPoints {
        self.nav_points.get_or_init(|| {
            let flights: Vec<Segment> =
                self.layout.stairs.iter().map(|it| Segment::new(it.ends[0], it.ends[1])).collect();
            let count = self.barriers.count() + flights.len() + self.grounds.edges.len();
            NavPoints {
                sources: (0..count).map(|_| OnceLock::new()).collect(),
                rooms: self.rooms.all.iter().map(|_| OnceLock::new()).collect(),
                flights: SpatialIndex::of_segments(&flights, 0.0),
            }
        })
    }

    fn points_of(&self, source: usize) -> &[NavPoint] {
        self.nav_points().sources[source].get_or_init(|| {
            let (mut points, flights) = (NavSource::new(self), self.layout.stairs.len());
            match source.checked_sub(self.barriers.count()) {
                None => points.add_barrier(source),
                Some(flight) if flight < flights => points.add_stairs(flight),
                Some(later) => points.add_strips(later - flights),
            }
            points.all.into()
        })
    }

    #[inline]
    pub fn nav_point(&self, id: NavId) -> &NavPoint {
        &self.points_of(id.source as usize)[id.nth as usize]
    }

    /// The nav points on a floor within a distance of a line, but for landings, which are reached by their climbs.
    pub fn nav_points_near(
        &self,
        line: Segment,
        floor: u8,
        distance_m: f64,
    ) -> impl Iterator<Item = (NavId, &NavPoint)> {
        let reach_m = distance_m + self.widest_gap_m();
        let mut sources = self.barriers.numbers_near(line, reach_m);
        sources.retain(|number| {
            self.barriers
                .all()
                .get(*number)
                .map_or(floor == 0, |it| it.floor == floor && line.comes_within(it.edge, reach_m))
        });
        let (first_flight, flights) = (self.barriers.count(), &self.nav_points().flights);
        sources
            .extend(flights.each_near(line, distance_m).iter().map(|flight| first_flight + flight));
        let edges = self.grounds.edge_index.each_near(line, distance_m + STRIP_REACH_M).into_iter();
        let edges = edges.filter(|edge| {
            floor == 0 && line.comes_within(self.grounds.edges[*edge].0, distance_m + STRIP_REACH_M)
        });
        sources.extend(edges.map(|edge| first_flight + self.layout.stairs.len() + edge));
        let points = sources.into_iter().flat_map(|source| {
            self.points_of(source)
                .iter()
                .zip(0..)
                .map(move |(point, nth)| (NavId { source: source as u32, nth }, point))
        });
        points.filter(move |(_, point)| {
            point.position.floor == floor
                && point.role != Role::Landing
                && line.distance_to(point.position.at()) <= distance_m
        })
    }

    /// The nav points of a room that can be walked to.
    pub fn nav_points_in(&self, region: Region) -> &[NavId] {
        let Some(room) = region.checked_sub(1) else { return &[] };
        self.nav_points().rooms[room].get_or_init(|| {
            let room = &self.rooms.all[room];
            let diagonal = box_around(&room.outline);
            let near = self.nav_points_near(diagonal, room.floor, diagonal.vector().min_element());
            near.filter(|(_, point)| point.region == Some(region)).map(|(id, _)| id).collect()
        })
    }

    pub fn passages(&self, from: NavId) -> impl Iterator<Item = (NavId, Action)> {
        self.nav_point(from)
            .passages
            .iter()
            .map(move |&(nth, action)| (NavId { nth, ..from }, action))
    }

    /// The nav points at the far side of each door, flight or climb that may be taken from a room.
    pub fn ways_out_of(
        &self,
        room: Region,
        passes: impl Fn(Action) -> bool,
    ) -> impl Iterator<Item = NavId> {
        let passages = self.nav_points_in(room).iter().flat_map(|inner| self.passages(*inner));
        let entered = passages.filter(move |(_, action)| passes(*action));
        entered.flat_map(|(next, _)| self.passages(next).map(|(far, _)| far).chain([next]))
    }

    /// Some regions, and each that can be reached from them without going outside. The outside is among them if it can be.
    pub fn regions_from(
        &self,
        mut waiting: Vec<Region>,
        passes: impl Fn(Action) -> bool,
    ) -> impl Iterator<Item = Region> {
        let (mut reached, mut last) = (BTreeSet::new(), OUTSIDE);
        std::iter::from_fn(move || {
            waiting
                .extend(self.ways_out_of(last, &passes).filter_map(|id| self.nav_point(id).region));
            last = std::iter::from_fn(|| waiting.pop()).find(|region| reached.insert(*region))?;
            Some(last)
        })
    }

    /// The nav points of the same room that can be walked to in a straight line.
    pub fn straight_ways(&self, from: NavId) -> &[NavId] {
        let here = self.nav_point(from);
        let is_reached = |other: &NavId| {
            let line = Segment::new(here.position.at(), self.nav_point(*other).position.at());
            *other != from && self.is_clear(line, here.position.floor, |_, _| false)
        };
        here.straight_ways.get_or_init(|| {
            let others = here.region.iter().flat_map(|region| self.nav_points_in(*region));
            others.copied().filter(is_reached).collect()
        })
    }
}
