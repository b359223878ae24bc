//! All the barriers of a layout, indexed by place.

use std::collections::BTreeSet;
use std::f64::consts::SQRT_2;
use std::sync::atomic::Ordering::Relaxed;

use glam::DVec2;

use super::JOINT_TOLERANCE_M;
use super::barrier::{Barrier, Solidity};
use super::occluders::OccluderCache;
use super::rooms::Rooms;
use super::trees::Trees;
use crate::geometry::{Crossings, LineIndex, Polygons, SLACK, Segment, SpatialIndex, sides};
use crate::{FLOOR_HEIGHT_M, Feature, Layout, Obstacle, Point, Position, Wall};

const SILL_M: f64 = 1.0;
const LINTEL_M: f64 = 2.1;
/// What a body needs, beyond its width, to get round a small obstacle by itself.
const ELBOW_ROOM_M: f64 = 0.2;

#[derive(Debug)]
pub(crate) struct Barriers {
    /// All but those of trees.
    all: Vec<Barrier>,
    index: SpatialIndex,
    crossings: Crossings,
    occluders: OccluderCache,
    obstacles: Polygons,
    obstacle_floors: Vec<u8>,
    trees: Trees,
    body_radius_m: f64,
}

impl Barriers {
    pub fn new(layout: &Layout) -> Self {
        let mut all = walls_and_openings(layout);
        for (index, Obstacle { outline, floor, height_m }) in layout.obstacles.iter().enumerate() {
            let barrier =
                |side| Barrier::new(side, *floor, [0.0, *height_m], Feature::Obstacle(index));
            all.extend(sides(outline).map(barrier));
        }
        all.retain(|barrier| barrier.edge.length() > SLACK && barrier.bottom_m <= barrier.top_m);
        all.iter_mut().zip(0..).for_each(|(barrier, number)| barrier.number = number);

        let edges: Vec<Segment> = all.iter().map(|barrier| barrier.edge).collect();
        Self {
            index: SpatialIndex::of_segments(&edges, layout.body_radius_m),
            crossings: Crossings::new(&edges),
            occluders: OccluderCache::new(all.len()),
            obstacles: Polygons::new(layout.obstacles.iter().map(|it| &it.outline[..])),
            obstacle_floors: layout.obstacles.iter().map(|it| it.floor).collect(),
            trees: Trees::new(&layout.trees, all.len() as u32),
            body_radius_m: layout.body_radius_m,
            all,
        }
    }

    /// All but those of trees.
    pub fn all(&self) -> &[Barrier] {
        &self.all
    }

    /// How many numbers the barriers have between them.
    pub fn count(&self) -> usize {
        self.all.len() + self.trees.count()
    }

    /// The barriers of a number that a route must keep clear of.
    pub fn planned(&self, number: usize) -> impl Iterator<Item = Barrier> {
        let tree = number.checked_sub(self.all.len()).filter(|tree| !self.trees.is_small[*tree]);
        let own = self.all.get(number).filter(|barrier| barrier.solidity.is_planned());
        own.copied().into_iter().chain(tree.into_iter().flat_map(|tree| self.trees.trunk(tree)))
    }

    /// The numbers of the barriers that a route must keep clear of, within a distance of a line and perhaps a little more.
    pub fn numbers_near(&self, line: Segment, distance_m: f64) -> Vec<usize> {
        let mut found = self.index.each_near(line, distance_m);
        found.retain(|number| self.all[*number].solidity.is_planned());
        let trees = self.trees.with_trunks_near(line, distance_m + self.body_radius_m);
        found.extend(
            trees.filter(|tree| !self.trees.is_small[*tree]).map(|tree| self.all.len() + tree),
        );
        found
    }

    /// The barriers of [`numbers_near`](Self::numbers_near), each only once.
    pub fn planned_near(&self, line: Segment, distance_m: f64) -> impl Iterator<Item = Barrier> {
        self.numbers_near(line, distance_m).into_iter().flat_map(|number| self.planned(number))
    }

    /// Whether any passes a test that only one across a line can pass.
    #[inline]
    pub fn any_across(&self, line: Segment, passes: impl Fn(&Barrier) -> bool) -> bool {
        let last_occluder = self.occluders.of(line);
        self.all.get(last_occluder.load(Relaxed) as usize).is_some_and(&passes)
            || self.crossings.any(line, |barrier| {
                let is_found = passes(&self.all[barrier]);
                if is_found {
                    last_occluder.store(barrier as u32, Relaxed);
                }
                is_found
            })
            || (self.trees.count() > 0
                && self.trees.in_sight_near(line, SLACK).any(|it| passes(&it)))
    }

    /// Whatever may block sight within a distance of a line, each only once, and perhaps a few more.
    pub fn in_sight_near(&self, line: Segment, distance_m: f64) -> impl Iterator<Item = Barrier> {
        let own = self.index.each_near(line, distance_m).into_iter().map(|number| self.all[number]);
        own.chain(self.trees.in_sight_near(line, distance_m + SLACK))
    }

    /// The barriers on a floor that a body would strike, or would if they were shut. One may be given twice.
    #[inline]
    pub fn within(&self, line: Segment, floor: u8, reach_m: f64) -> impl Iterator<Item = Barrier> {
        // Each is filed wherever it is within a body's radius.
        let further_m = if reach_m > self.body_radius_m { reach_m } else { 0.0 };
        let own =
            self.index.near(line, further_m).map(|number| &self.all[number]).filter(move |it| {
                it.floor == floor
                    && it.solidity != Solidity::Overhead
                    && line.comes_within(it.edge, reach_m)
            });
        let trees = (floor == 0 && self.trees.count() > 0)
            .then(|| self.trees.with_trunks_near(line, reach_m));
        let trunks = trees.into_iter().flatten().flat_map(|tree| self.trees.trunk(tree));
        own.copied().chain(trunks.filter(move |it| line.comes_within(it.edge, reach_m)))
    }

    /// The obstacle or trunk that a position is inside.
    pub fn block_at(&self, position: Position) -> Option<Feature> {
        let mut obstacles = self.obstacles.at(position.at());
        let obstacle = obstacles.find(|obstacle| self.obstacle_floors[*obstacle] == position.floor);
        let trunk = || self.trees.trunk_at(position.at()).filter(|_| position.floor == 0);
        obstacle.map(Feature::Obstacle).or_else(|| trunk().map(Feature::Tree))
    }

    /// Marks what fits a cell and stands clear as small. A row of crates is as good as a wall.
    pub(super) fn mark_the_small(&mut self, layout: &Layout, rooms: &Rooms) {
        let clearance_m = 2.0 * layout.body_radius_m + ELBOW_ROOM_M;
        let is_outdoors = |point: Point| rooms.at(Position::of(point.into(), 0)).is_none();
        let is_small = |index: &usize| {
            let Obstacle { outline, floor, .. } = &layout.obstacles[*index];
            let corners = || outline.iter().copied().map(DVec2::from);
            let stands_clear = |side| {
                self.within(side, 0, clearance_m)
                    .all(|other| other.feature == Feature::Obstacle(*index))
            };
            *floor == 0
                && corners().all(|a| corners().all(|b| a.distance(b) <= SQRT_2 + SLACK))
                && is_outdoors(outline[0])
                && sides(outline).all(stands_clear)
        };
        let small: BTreeSet<Feature> =
            (0..layout.obstacles.len()).filter(is_small).map(Feature::Obstacle).collect();
        for barrier in self.all.iter_mut().filter(|it| small.contains(&it.feature)) {
            barrier.solidity = Solidity::Small;
        }
        let is_small = |(index, tree): (usize, &crate::Tree)| {
            let (middle, reach_m) =
                (Segment::point(tree.at.into()), tree.trunk_radius_m + clearance_m);
            let is_in_the_way = |it: &Barrier| {
                it.floor == 0
                    && it.solidity != Solidity::Overhead
                    && middle.comes_within(it.edge, reach_m)
            };
            2.0 * tree.trunk_radius_m <= SQRT_2 + SLACK
                && self.trees.with_trunks_near(middle, reach_m).all(|other| other == index)
                && !self.index.near(middle, reach_m).any(|number| is_in_the_way(&self.all[number]))
                && is_outdoors(tree.at)
        };
        self.trees.is_small = layout.trees.iter().enumerate().map(is_small).collect();
    }
}

/// The part of a wall, from 0 to 1, that an opening takes out of it.
fn cut(wall: Segment, opening: Segment) -> Option<[f64; 2]> {
    let [a, b] = opening.ends().map(|end| wall.share_at(end));
    let is_in_line = [(a, opening.from), (b, opening.to)]
        .iter()
        .all(|(share, end)| wall.along(*share).distance(*end) <= JOINT_TOLERANCE_M);
    let [from, to] = [a.min(b).max(0.0), a.max(b).min(1.0)];
    (is_in_line && (to - from) * wall.length() > SLACK).then_some([from, to])
}

/// The parts of a line that no cut covers.
fn remains(line: Segment, mut cuts: Vec<[f64; 2]>) -> Vec<Segment> {
    cuts.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut pieces, mut reached) = (Vec::new(), 0.0);
    for [from, to] in cuts.into_iter().chain([[1.0, 1.0]]) {
        if from > reached {
            pieces.push(Segment::new(line.along(reached), line.along(from)));
        }
        reached = to.max(reached);
    }
    pieces
}

struct Opening {
    line: Segment,
    floor: u8,
    feature: Feature,
    /// The height of the walls that it lies on.
    top_m: Option<f64>,
}

fn walls_and_openings(layout: &Layout) -> Vec<Barrier> {
    let opening = |ends: [Point; 2], floor, feature| Opening {
        line: Segment::new(ends[0], ends[1]),
        floor,
        feature,
        top_m: None,
    };
    let doors =
        layout.doors.iter().zip(0..).map(|(it, n)| opening(it.ends, it.floor, Feature::Door(n)));
    let windows = layout
        .windows
        .iter()
        .zip(0..)
        .map(|(it, n)| opening(it.ends, it.floor, Feature::Window(n)));
    let mut openings: Vec<Opening> = doors.chain(windows).collect();

    // Far enough for an opening that several walls have each moved a little.
    let nearby = LineIndex::new(
        openings.iter().map(|it| it.line.ends().map(Point::from)),
        10.0 * JOINT_TOLERANCE_M,
    );

    let mut barriers = Vec::new();
    for (index, Wall { ends, floor, height_m }) in layout.walls.iter().enumerate() {
        let (line, top_m) = (Segment::new(ends[0], ends[1]), height_m.unwrap_or(FLOOR_HEIGHT_M));
        let mut cuts = Vec::new();
        for near in nearby.near(*ends) {
            let opening = &mut openings[near];
            let Some(shares) = cut(line, opening.line).filter(|_| opening.floor == *floor) else {
                continue;
            };
            cuts.push(shares);
            // Set exactly into the wall, or sight would leak past its jambs.
            let [from, to] = opening.line.ends().map(|end| line.along(line.share_at(end)));
            (opening.line, opening.top_m) = (Segment::new(from, to), Some(top_m));
        }
        let piece = |edge| Barrier::new(edge, *floor, [0.0, top_m], Feature::Wall(index));
        barriers.extend(remains(line, cuts).into_iter().map(piece));
    }
    for Opening { line, floor, feature, top_m } in &openings {
        let top_m = top_m.unwrap_or(FLOOR_HEIGHT_M);
        barriers.push(Barrier::new(*line, *floor, [LINTEL_M, top_m], *feature));
        let is_door = |it: &&Opening| matches!(it.feature, Feature::Door(_)) && it.floor == *floor;
        let (pieces, height_m) = match feature {
            Feature::Door(_) => (vec![*line], LINTEL_M),
            // A breach takes a window's sill with it.
            _ => {
                let cuts = nearby
                    .near(line.ends())
                    .into_iter()
                    .map(|near| &openings[near])
                    .filter(is_door)
                    .filter_map(|door| cut(*line, door.line));
                (remains(*line, cuts.collect()), SILL_M)
            }
        };
        let heights = [0.0, height_m.min(top_m)];
        barriers.extend(pieces.into_iter().map(|it| Barrier::new(it, *floor, heights, *feature)));
    }
    barriers
}
