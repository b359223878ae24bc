//! Trees, whose sixteen sides are made only when they are asked for, as a wood has very many.

use std::f64::consts::TAU;

use glam::DVec2;

use super::barrier::{Barrier, Solidity};
use crate::geometry::{Segment, SpatialIndex, contains, direction_of};
use crate::{Feature, Tree};

const CROWN_BOTTOM_M: f64 = 2.5;
const SIDES: usize = 8;

#[derive(Debug)]
pub(super) struct Trees {
    all: Vec<Tree>,
    /// Whether routes leave each trunk to local avoidance.
    pub is_small: Vec<bool>,
    /// The first tree's number among the barriers.
    first_number: u32,
    /// Each tree by its middle.
    index: SpatialIndex,
    thickest_m: f64,
    widest_m: f64,
    directions: [DVec2; SIDES],
}

impl Trees {
    pub fn new(trees: &[Tree], first_number: u32) -> Self {
        let middles: Vec<Segment> =
            trees.iter().map(|tree| Segment::point(tree.at.into())).collect();
        let greatest = |radius_m: fn(&Tree) -> f64| trees.iter().map(radius_m).fold(0.0, f64::max);
        Self {
            all: trees.to_vec(),
            is_small: vec![false; trees.len()],
            first_number,
            index: SpatialIndex::for_long_lines(&middles, 0.0),
            thickest_m: greatest(|tree| tree.trunk_radius_m),
            widest_m: greatest(|tree| tree.crown_radius_m.max(tree.trunk_radius_m)),
            directions: std::array::from_fn(|nth| direction_of(nth as f64 * TAU / SIDES as f64)),
        }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    fn ring(&self, tree: usize, radius_m: f64, bottom_m: f64) -> impl Iterator<Item = Barrier> {
        let Tree { at, height_m, .. } = self.all[tree];
        let corner = move |nth: usize| DVec2::from(at) + self.directions[nth % SIDES] * radius_m;
        (0..SIDES).map(move |nth| {
            let edge = Segment::new(corner(nth), corner(nth + 1));
            let side = Barrier::new(edge, 0, [bottom_m, height_m], Feature::Tree(tree));
            let is_small = self.is_small[tree] && side.solidity == Solidity::Solid;
            let solidity = if is_small { Solidity::Small } else { side.solidity };
            Barrier { solidity, number: self.first_number + tree as u32, ..side }
        })
    }

    pub fn trunk(&self, tree: usize) -> impl Iterator<Item = Barrier> {
        self.ring(tree, self.all[tree].trunk_radius_m, 0.0)
    }

    pub fn with_trunks_near(&self, line: Segment, distance_m: f64) -> impl Iterator<Item = usize> {
        self.index.near(line, distance_m + self.thickest_m).filter(move |tree| {
            let tree = &self.all[*tree];
            line.distance_to(tree.at.into()) < distance_m + tree.trunk_radius_m
        })
    }

    /// The sides of the trunks and crowns that come within a distance of a line.
    pub fn in_sight_near(&self, line: Segment, distance_m: f64) -> impl Iterator<Item = Barrier> {
        let rings = self.index.near(line, distance_m + self.widest_m).flat_map(move |number| {
            let tree = &self.all[number];
            let gap_m = line.distance_to(tree.at.into()) - distance_m;
            let rings =
                [(tree.trunk_radius_m, 0.0), (tree.crown_radius_m, CROWN_BOTTOM_M)].into_iter();
            let near = rings.filter(move |(radius_m, bottom_m)| {
                gap_m < *radius_m && *bottom_m <= tree.height_m
            });
            near.map(move |(radius_m, bottom_m)| (number, radius_m, bottom_m))
        });
        rings.flat_map(|(tree, radius_m, bottom_m)| self.ring(tree, radius_m, bottom_m))
    }

    pub fn trunk_at(&self, point: DVec2) -> Option<usize> {
        self.with_trunks_near(Segment::point(point), 0.0).find(|tree| {
            contains(
                &self.trunk(*tree).map(|side| side.edge.from.into()).collect::<Vec<_>>(),
                point,
            )
        })
    }
}
