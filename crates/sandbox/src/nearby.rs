//! The spatial index of bodies or noises, so that a sense costs what is near and not what exists.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::DVec2;
use sandtable_planner::Position;

use sandtable_site::Planar;

const SQUARE_M: f64 = 8.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Nearby {
    /// The entries, sorted by square and then by body.
    filed: Vec<Filed>,
    /// Each row that has anyone in it, with its part of `filed`.
    rows: Vec<(i32, Range<usize>)>,
    /// Each square that has anyone in it.
    squares: Vec<Square>,
}

#[derive(Clone, Debug)]
struct Square {
    row_and_column: [i32; 2],
    part: Range<usize>,
    /// The side that all in it are on, if there is one.
    only_side: Option<usize>,
}

/// What waits its turn in a search from near to far.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Waiting {
    Square(usize),
    Body(usize),
}

#[derive(Clone, Debug, Default)]
struct Filed {
    /// The row and column of the body's square.
    square: [i32; 2],
    body: usize,
    /// A copy of the body's position, since a look passes over most bodies and entries lie closer in memory.
    position: Position,
}

fn square(point: DVec2) -> [i32; 2] {
    // On most targets, `floor` is a call.
    let floor = |it: f64| (it as i32).saturating_sub((f64::from(it as i32) > it).into());
    [floor(point.y / SQUARE_M), floor(point.x / SQUARE_M)]
}

impl Nearby {
    pub fn of(count: usize, of_body: impl Fn(usize) -> (Position, usize)) -> Self {
        let mut nearby = Self::default();
        nearby.refile(count, of_body);
        nearby
    }

    /// Takes the place and the side of each of a number of bodies. None is ever removed.
    pub fn refile(&mut self, count: usize, of_body: impl Fn(usize) -> (Position, usize)) {
        let newcomers = self.filed.len()..count;
        let mut has_changed = !newcomers.is_empty();
        self.filed.extend(newcomers.map(|body| Filed { body, ..Filed::default() }));
        for it in &mut self.filed {
            it.position = of_body(it.body).0;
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
        self.squares.clear();
        first = 0;
        for square in self.filed.chunk_by(|a, b| a.square == b.square) {
            let side = of_body(square[0].body).1;
            let only_side =
                square.iter().all(|filed| of_body(filed.body).1 == side).then_some(side);
            let part = first..first + square.len();
            first = part.end;
            self.squares.push(Square { row_and_column: square[0].square, part, only_side });
        }
    }

    /// The wanted bodies within a distance, the nearest first. It costs only as much as is taken of
    /// it, and passes over any square that holds just the unwanted side.
    pub fn nearest_first(
        &self,
        from: Position,
        distance_m: f64,
        unwanted_side: Option<usize>,
        is_wanted: impl Fn(usize, Position) -> bool,
    ) -> impl Iterator<Item = usize> {
        // The bits of numbers that are not negative sort as the numbers do.
        let turn = move |away_m: f64, waiting| {
            (away_m <= distance_m).then_some(Reverse((away_m.to_bits(), waiting)))
        };
        let ([south, west], [north, east]) =
            (square(from.at() - distance_m), square(from.at() + distance_m));
        let first_at =
            |place: [i32; 2]| self.squares.partition_point(|square| square.row_and_column < place);
        let rows = self.rows[self.rows.partition_point(|(row, _)| *row < south)..].iter();
        let squares = (rows.take_while(|(row, _)| *row <= north))
            .flat_map(|(row, _)| first_at([*row, west])..first_at([*row, east.saturating_add(1)]))
            .filter(|index| {
                unwanted_side.is_none() || self.squares[*index].only_side != unwanted_side
            });
        let mut queue: BinaryHeap<_> = (squares.filter_map(|index| {
            let [row, column] = self.squares[index].row_and_column;
            let least = DVec2::new(column.into(), row.into()) * SQUARE_M;
            turn(
                from.at().clamp(least, least + SQUARE_M).distance(from.at()),
                Waiting::Square(index),
            )
        }))
        .collect();
        std::iter::from_fn(move || {
            loop {
                let square = match queue.pop()?.0.1 {
                    Waiting::Body(body) => return Some(body),
                    Waiting::Square(square) => &self.squares[square],
                };
                let wanted = self.filed[square.part.clone()]
                    .iter()
                    .filter(|filed| is_wanted(filed.body, filed.position));
                queue.extend(wanted.filter_map(|filed| {
                    turn(filed.position.distance_to(from), Waiting::Body(filed.body))
                }));
            }
        })
    }

    /// The bodies that were within a distance of a point when last filed, and perhaps a few more.
    pub fn around(&self, point: DVec2, distance_m: f64) -> impl Iterator<Item = usize> {
        self.between(point - distance_m, point + distance_m)
    }

    /// The bodies in the squares that a box overlaps, given its least and greatest corners.
    pub fn between(&self, least: DVec2, greatest: DVec2) -> impl Iterator<Item = usize> {
        self.places_between(least, greatest).map(|(body, _)| body)
    }

    /// The bodies of [`between`](Self::between), each with where it was.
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
