//! Everything that stands in the way, as upright panels between two heights.

use std::collections::BTreeSet;
use std::f64::consts::{SQRT_2, TAU};
use std::sync::atomic::Ordering::Relaxed;

use glam::DVec2;

use super::JOINT_TOLERANCE_M;
use super::occluders::OccluderCache;
use super::rooms::Rooms;
use crate::geometry::{
    Crossings, LineIndex, SLACK, Segment, SpatialIndex, box_around, contains, direction_of, sides,
};
use crate::{FLOOR_HEIGHT_M, Feature, Layout, Point, Position, Wall};

const SILL_M: f64 = 1.0;
const LINTEL_M: f64 = 2.1;
const CROWN_BOTTOM_M: f64 = 2.5;
/// What a body needs, beyond its width, to get round a small obstacle by itself.
const ELBOW_ROOM_M: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Barrier {
    pub edge: Segment,
    pub floor: u8,
    /// The height of its lower edge above the ground.
    pub bottom_m: f64,
    pub top_m: f64,
    pub feature: Feature,
    pub solidity: Solidity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Solidity {
    Solid,
    /// Solid, but routes leave it to local avoidance.
    Small,
    /// Solid while this door is not open.
    Leaf(usize),
    /// Above any body, so that it blocks only sight.
    Overhead,
}

#[derive(Debug)]
struct Block {
    outline: Vec<Point>,
    floor: u8,
    height_m: f64,
    feature: Feature,
}

#[derive(Debug)]
pub(crate) struct Barriers {
    all: Vec<Barrier>,
    index: SpatialIndex,
    crossings: Crossings,
    occluders: OccluderCache,
    blocks: Vec<Block>,
    block_index: SpatialIndex,
}

impl Barrier {
    fn new(edge: Segment, floor: u8, heights_m: [f64; 2], feature: Feature) -> Self {
        let [bottom_m, top_m] = heights_m.map(|it| it + f64::from(floor) * FLOOR_HEIGHT_M);
        let solidity = match feature {
            _ if heights_m[0] > 0.0 => Solidity::Overhead,
            Feature::Door(door) => Solidity::Leaf(door),
            _ => Solidity::Solid,
        };
        Self { edge, floor, bottom_m, top_m, feature, solidity }
    }
}

impl Barriers {
    pub fn new(layout: &Layout, rooms: &Rooms) -> Self {
        let mut all = walls_and_openings(layout);
        let blocks = blocks(layout);
        for Block { outline, floor, height_m, feature } in &blocks {
            all.extend(
                sides(outline).map(|it| Barrier::new(it, *floor, [0.0, *height_m], *feature)),
            );
        }
        for (index, tree) in layout.trees.iter().enumerate() {
            let (crown, heights) =
                (ring(tree.at, tree.crown_radius_m), [CROWN_BOTTOM_M, tree.height_m]);
            all.extend(
                sides(&crown).map(|side| Barrier::new(side, 0, heights, Feature::Tree(index))),
            );
        }
        all.retain(|barrier| barrier.edge.length() > SLACK && barrier.bottom_m <= barrier.top_m);

        let edges: Vec<Segment> = all.iter().map(|barrier| barrier.edge).collect();
        let boxes: Vec<Segment> = blocks.iter().map(|block| box_around(&block.outline)).collect();
        let index = SpatialIndex::of_segments(&edges, layout.body_radius_m);
        let (crossings, block_index) = (Crossings::new(&edges), SpatialIndex::of_boxes(&boxes));
        let occluders = OccluderCache::new(all.len());
        let mut barriers = Self { all, index, crossings, occluders, blocks, block_index };
        barriers.mark_the_small(rooms, 2.0 * layout.body_radius_m + ELBOW_ROOM_M);
        barriers
    }

    pub fn all(&self) -> &[Barrier] {
        &self.all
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
    }

    /// The barriers within a body's radius of a line and `further_m` beyond, and perhaps a few more.
    pub fn near(&self, line: Segment, further_m: f64) -> impl Iterator<Item = &Barrier> {
        self.index.near(line, further_m).map(|barrier| &self.all[barrier])
    }

    /// The barriers of [`near`](Self::near), each only once.
    pub fn each_near(&self, line: Segment, further_m: f64) -> impl Iterator<Item = &Barrier> {
        let mut found: Vec<usize> = self.index.near(line, further_m).collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|barrier| &self.all[barrier])
    }

    /// The barriers on a floor that a body would strike, or would if they were shut.
    pub fn within(&self, line: Segment, floor: u8, reach_m: f64) -> impl Iterator<Item = &Barrier> {
        self.near(line, reach_m).filter(move |it| {
            it.floor == floor
                && it.solidity != Solidity::Overhead
                && line.comes_within(it.edge, reach_m)
        })
    }

    /// The obstacle or trunk that a position is inside.
    pub fn block_at(&self, position: Position) -> Option<Feature> {
        let mut nearby = self.block_index.at(position.at()).map(|block| &self.blocks[block]);
        let block =
            nearby.find(|it| it.floor == position.floor && contains(&it.outline, position.at()));
        block.map(|block| block.feature)
    }

    /// Marks what fits a cell and stands clear as small. A row of crates is as good as a wall.
    fn mark_the_small(&mut self, rooms: &Rooms, clearance_m: f64) {
        let is_small = |block: &&Block| {
            let first = Position::of(block.outline[0].into(), block.floor);
            let corners = || block.outline.iter().copied().map(DVec2::from);
            let stands_clear = |side| {
                self.within(side, 0, clearance_m).all(|other| other.feature == block.feature)
            };
            block.floor == 0
                && rooms.at(first).is_none()
                && corners().all(|a| corners().all(|b| a.distance(b) <= SQRT_2 + SLACK))
                && sides(&block.outline).all(stands_clear)
        };
        let small: BTreeSet<Feature> =
            self.blocks.iter().filter(is_small).map(|it| it.feature).collect();
        for barrier in &mut self.all {
            if barrier.solidity == Solidity::Solid && small.contains(&barrier.feature) {
                barrier.solidity = Solidity::Small;
            }
        }
    }
}

fn ring(middle: Point, radius_m: f64) -> Vec<Point> {
    let corner = |it: u8| DVec2::from(middle) + direction_of(f64::from(it) * TAU / 8.0) * radius_m;
    (0..8).map(|it| corner(it).to_array()).collect()
}

fn blocks(layout: &Layout) -> Vec<Block> {
    let obstacles = layout.obstacles.iter().enumerate().map(|(index, it)| Block {
        outline: it.outline.clone(),
        floor: it.floor,
        height_m: it.height_m,
        feature: Feature::Obstacle(index),
    });
    let trunks = layout.trees.iter().enumerate().map(|(index, it)| Block {
        outline: ring(it.at, it.trunk_radius_m),
        floor: 0,
        height_m: it.height_m,
        feature: Feature::Tree(index),
    });
    obstacles.chain(trunks).collect()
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
