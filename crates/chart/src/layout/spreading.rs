//! Opens up a crowded chart by inserting strips of space, which never reorders anything.

use std::collections::BTreeMap;

use glam::Vec2;

use super::ROW_GAP;
use crate::index::Index;
use crate::outline::Outline;
use crate::{Rect, Shape};

/// Centres this close were meant to line up.
const ALIGNMENT_TOLERANCE: f32 = 14.0;
/// The gap, along either axis, between shapes with and without a connector.
const CONNECTED_GAP: Vec2 = Vec2::new(50.0, ROW_GAP - 4.0);
const LOOSE_GAP: Vec2 = Vec2::new(30.0, 24.0);
/// A chart is left alone while every pair has this share of its gap.
const TOLERATED_SHARE: f32 = 0.7;

/// Two shapes, the later one second, and the gap that they should have along one axis or the other.
type Pair = (usize, usize, Vec2);

pub(super) fn spread(outline: &mut Outline) {
    let connected = connected_gaps(outline);
    let shapes = &mut outline.shapes;
    let lacks_room = |shapes: &[Shape], (a, b, gap): Pair, share: f32| {
        shapes[a].footprint().gap_to(shapes[b].footprint()).cmplt(gap * share).all()
    };
    if !near_pairs(shapes, &connected).any(|pair| lacks_room(shapes, pair, TOLERATED_SHARE)) {
        return;
    }

    let mut axes = [0, 1].map(|axis| Stops::aligned(shapes, axis));
    let column_of = axes[0].stop_of.clone();
    axes[1].part_twins(&column_of);
    move_onto(&axes, shapes);

    // For each stop, the distance that it must keep from earlier ones.
    let mut distances = axes.each_ref().map(|stops| vec![Vec::new(); stops.places.len()]);
    for (a, b, gap) in near_pairs(shapes, &connected).filter(|&pair| lacks_room(shapes, pair, 1.0))
    {
        let apart = (shapes[a].rect.centre() - shapes[b].rect.centre()).abs();
        let needed = clear_distance(&shapes[a], &shapes[b], gap);
        // They part along the axis that has to stretch least.
        let is_one_row = axes[1].stop_of[a] == axes[1].stop_of[b];
        let axis = usize::from(!is_one_row && needed.y * apart.x <= needed.x * apart.y);
        let (first, second) = (axes[axis].stop_of[a], axes[axis].stop_of[b]);
        distances[axis][first.max(second)].push((first.min(second), needed[axis].ceil()));
    }
    for (stops, distances) in axes.iter_mut().zip(&distances) {
        stops.stretch(distances);
    }
    move_onto(&axes, shapes);
}

/// How far apart two centres have to be along each axis to leave the gap, tags included.
fn clear_distance(a: &Shape, b: &Shape, gap: Vec2) -> Vec2 {
    let reach = |shape: &Shape| shape.rect.centre() - shape.footprint().min;
    reach(a) + reach(b) + gap
}

fn connected_gaps(outline: &Outline) -> BTreeMap<(usize, usize), Vec2> {
    let mut gaps = BTreeMap::new();
    for link in outline.links.iter().filter(|link| link.from != link.to) {
        let gap = gaps.entry((link.from.min(link.to), link.from.max(link.to)));
        let gap: &mut Vec2 = gap.or_insert(CONNECTED_GAP);
        *gap = gap.max(link.label_size() + Vec2::new(30.0, 16.0));
    }
    gaps
}

fn near_pairs(
    shapes: &[Shape],
    connected: &BTreeMap<(usize, usize), Vec2>,
) -> impl Iterator<Item = Pair> {
    let footprints: Vec<Rect> = shapes.iter().map(Shape::footprint).collect();
    let index = Index::of(footprints.iter().copied());
    let loose = footprints.into_iter().enumerate().flat_map(move |(a, footprint)| {
        let near = index.numbers_overlapping(footprint.padded(LOOSE_GAP));
        near.into_iter().filter(move |&b| a < b).map(move |b| (a, b, LOOSE_GAP))
    });
    connected.iter().map(|(&(a, b), &gap)| (a, b, gap)).chain(loose)
}

fn move_onto(axes: &[Stops; 2], shapes: &mut [Shape]) {
    for (number, shape) in shapes.iter_mut().enumerate() {
        shape.move_to(axes.each_ref().map(|stops| stops.places[stops.stop_of[number]]).into());
    }
}

/// The distinct coordinates of the centres along one axis.
struct Stops {
    /// The stops' places, in ascending order.
    places: Vec<f32>,
    /// The stop of each shape.
    stop_of: Vec<usize>,
}

impl Stops {
    fn aligned(shapes: &[Shape], axis: usize) -> Self {
        let place = |number: usize| shapes[number].rect.centre()[axis];
        let mut order: Vec<usize> = (0..shapes.len()).collect();
        order.sort_by(|&a, &b| place(a).total_cmp(&place(b)));
        let mut stops = Self { places: Vec::new(), stop_of: vec![0; shapes.len()] };
        let mut rest = order.as_slice();
        while let Some(&first) = rest.first() {
            let count = rest.partition_point(|&at| place(at) - place(first) <= ALIGNMENT_TOLERANCE);
            let (group, after) = rest.split_at(count);
            group.iter().for_each(|&number| stops.stop_of[number] = stops.places.len());
            stops.places.push(place(group[count / 2]));
            rest = after;
        }
        stops
    }

    /// Gives shapes that share both this stop and one on the other axis a stop each.
    fn part_twins(&mut self, other_stop_of: &[usize]) {
        let mut counts = BTreeMap::new();
        let keys: Vec<(usize, usize)> = (self.stop_of.iter().zip(other_stop_of))
            .map(|(&stop, &other)| {
                (stop, *counts.entry((stop, other)).and_modify(|count| *count += 1).or_insert(0))
            })
            .collect();
        let mut distinct = keys.clone();
        distinct.sort_unstable();
        distinct.dedup();
        self.places = distinct.iter().map(|&(stop, _)| self.places[stop]).collect();
        self.stop_of = keys.iter().map(|key| distinct.partition_point(|at| at < key)).collect();
    }

    /// No distance shrinks, so shapes that had room keep it.
    fn stretch(&mut self, distances: &[Vec<(usize, f32)>]) {
        let mut shift = 0.0;
        for (stop, distances) in distances.iter().enumerate() {
            let clear = distances.iter().map(|&(earlier, needed)| self.places[earlier] + needed);
            let place = clear.fold(self.places[stop] + shift, f32::max);
            shift = place - self.places[stop];
            self.places[stop] = place;
        }
    }
}
