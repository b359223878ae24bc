//! The spatial index of bodies, so that a sense costs what is near and not what exists.

use std::ops::Range;

use glam::DVec2;
use sandtable_planner::Position;

use crate::{Body, Planar};

const SQUARE_M: f64 = 8.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Nearby {
    /// By square, and then by body.
    filed: Vec<Filed>,
    /// Each row that has anyone in it, with its part of `filed`.
    rows: Vec<(i32, Range<usize>)>,
}

#[derive(Clone, Debug, Default)]
struct Filed {
    /// Its row and column.
    square: [i32; 2],
    body: usize,
    /// A copy, as a look passes over most bodies, and these lie closer together than they do.
    position: Position,
}

fn square(point: DVec2) -> [i32; 2] {
    // On most targets, `floor` is a call.
    let floor = |it: f64| (it as i32).saturating_sub((f64::from(it as i32) > it).into());
    [floor(point.y / SQUARE_M), floor(point.x / SQUARE_M)]
}

impl Nearby {
    /// Bodies are never removed.
    pub fn refile(&mut self, bodies: &[Body]) {
        let newcomers = self.filed.len()..bodies.len();
        let mut has_changed = !newcomers.is_empty();
        self.filed.extend(newcomers.map(|body| Filed { body, ..Filed::default() }));
        for it in &mut self.filed {
            it.position = bodies[it.body].position;
            let square = square(it.position.at());
            has_changed |= std::mem::replace(&mut it.square, square) != square;
        }
        if !has_changed {
            return;
        }
        // Few have left their squares, and this sort makes use of the order that is left.
        self.filed.sort_by_key(|it| (it.square, it.body));
        self.rows.clear();
        let mut first = 0;
        for row in self.filed.chunk_by(|a, b| a.square[0] == b.square[0]) {
            self.rows.push((row[0].square[0], first..first + row.len()));
            first += row.len();
        }
    }

    /// At least the bodies that were within a distance of a point when last filed.
    pub fn around(&self, point: DVec2, distance_m: f64) -> impl Iterator<Item = usize> {
        self.between(point - distance_m, point + distance_m)
    }

    /// The same for a box, given its least and greatest corners.
    pub fn between(&self, least: DVec2, greatest: DVec2) -> impl Iterator<Item = usize> {
        self.places_between(least, greatest).map(|(body, _)| body)
    }

    /// The same, each with where it was.
    pub fn places_between(
        &self,
        least: DVec2,
        greatest: DVec2,
    ) -> impl Iterator<Item = (usize, Position)> {
        let ([south, west], [north, east]) = (square(least), square(greatest));
        let rows = self.rows[self.rows.partition_point(|it| it.0 < south)..].iter();
        rows.take_while(move |it| it.0 <= north).flat_map(move |(_, part)| {
            let row = &self.filed[part.clone()];
            let filed = row[row.partition_point(|it| it.square[1] < west)..].iter();
            filed.take_while(move |it| it.square[1] <= east).map(|it| (it.body, it.position))
        })
    }
}
