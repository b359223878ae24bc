//! The spatial index of bodies, so that a sense costs what is near and not what exists.

use glam::DVec2;

use crate::{Body, Planar};

const SQUARE_M: f64 = 8.0;

/// Each body's square, as row and column, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Nearby(Vec<([i32; 2], usize)>);

fn square(point: DVec2) -> [i32; 2] {
    [point.y, point.x].map(|it| (it / SQUARE_M).floor() as i32)
}

impl Nearby {
    pub fn refile(&mut self, bodies: &[Body]) {
        self.0.clear();
        self.0.extend(bodies.iter().map(|body| square(body.position.at())).zip(0..));
        self.0.sort_unstable();
    }

    /// At least the bodies that were within a distance of a point when last filed.
    pub fn around(&self, point: DVec2, distance_m: f64) -> impl Iterator<Item = usize> {
        self.between(point - distance_m, point + distance_m)
    }

    /// The same for a box, given its least and greatest corners.
    pub fn between(&self, least: DVec2, greatest: DVec2) -> impl Iterator<Item = usize> {
        let ([south, west], [north, east]) = (square(least), square(greatest));
        (south..=north).flat_map(move |row| {
            let first = self.0.partition_point(|(square, _)| *square < [row, west]);
            let filed =
                self.0[first..].iter().take_while(move |(square, _)| *square <= [row, east]);
            filed.map(|(_, body)| *body)
        })
    }
}
