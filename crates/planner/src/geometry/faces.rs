//! The areas that a heap of segments encloses.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::{SLACK, Segment, SpatialIndex, angle_of, signed_area};
use crate::Point;

/// Points that round to the same multiple of its inverse are one vertex. With a power of two, no
/// coordinate typed in millimetres lies halfway between two of them.
const VERTICES_PER_M: f64 = 8192.0;

type Vertex = [i64; 2];

/// The outline of each enclosed area, anticlockwise. A gap of up to `tolerance` counts as shut.
pub(crate) fn faces(segments: &[Segment], tolerance: f64) -> Vec<Vec<Point>> {
    let mut neighbours = network(&with_gaps_bridged(segments, tolerance));
    drop_loose_ends(&mut neighbours);
    let around = |(vertex, others): (&Vertex, &BTreeSet<Vertex>)| {
        let bearing = |other: &Vertex| angle_of(place(*other) - place(*vertex));
        let mut others: Vec<Vertex> = others.iter().copied().collect();
        others.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
        (*vertex, others)
    };
    let fans: BTreeMap<Vertex, Vec<Vertex>> = neighbours.iter().map(around).collect();

    let mut unwalked: BTreeSet<(Vertex, Vertex)> =
        fans.iter().flat_map(|(from, fan)| fan.iter().map(|to| (*from, *to))).collect();
    let mut faces = Vec::new();
    while let Some(&(mut from, mut to)) = unwalked.first() {
        let mut outline = Vec::new();
        // Taking the sharpest left turn at each vertex keeps one face on the left.
        while unwalked.remove(&(from, to)) {
            outline.push(place(from).to_array());
            let fan = &fans[&to];
            let back = fan.iter().position(|other| *other == from).unwrap_or(0);
            (from, to) = (to, fan[(back + fan.len() - 1) % fan.len()]);
        }
        if signed_area(&outline) > 0.0 {
            faces.push(outline);
        }
    }
    faces
}

fn place(vertex: Vertex) -> DVec2 {
    DVec2::new(vertex[0] as f64, vertex[1] as f64) / VERTICES_PER_M
}

fn with_gaps_bridged(segments: &[Segment], tolerance: f64) -> Vec<Segment> {
    let index = SpatialIndex::of_segments(segments, tolerance);
    let bridges = segments.iter().flat_map(|it| it.ends()).flat_map(|end| {
        index.at(end).map(move |other| Segment::new(end, segments[other].nearest(end)))
    });
    let bridges = bridges.filter(|bridge| (SLACK..=tolerance).contains(&bridge.length()));
    segments.iter().copied().chain(bridges).collect()
}

/// Cuts the segments wherever they meet, and gives each vertex's neighbours.
fn network(segments: &[Segment]) -> BTreeMap<Vertex, BTreeSet<Vertex>> {
    let index = SpatialIndex::of_segments(segments, SLACK);
    let mut neighbours: BTreeMap<Vertex, BTreeSet<Vertex>> = BTreeMap::new();
    for segment in segments {
        let mut cuts = segment.ends().to_vec();
        for other in index.near(*segment, 0.0).map(|other| segments[other]) {
            cuts.extend(segment.crossing(other).map(|share| segment.along(share)));
            cuts.extend(other.ends().into_iter().filter(|end| segment.distance_to(*end) <= SLACK));
        }
        cuts.sort_by(|a, b| segment.share_at(*a).total_cmp(&segment.share_at(*b)));
        let vertex = |cut: DVec2| (cut * VERTICES_PER_M).round().to_array().map(|it| it as i64);
        let mut vertices: Vec<Vertex> = cuts.into_iter().map(vertex).collect();
        vertices.dedup();
        for pair in vertices.windows(2) {
            neighbours.entry(pair[0]).or_default().insert(pair[1]);
            neighbours.entry(pair[1]).or_default().insert(pair[0]);
        }
    }
    neighbours
}

fn drop_loose_ends(neighbours: &mut BTreeMap<Vertex, BTreeSet<Vertex>>) {
    let mut unchecked: Vec<Vertex> = neighbours.keys().copied().collect();
    while let Some(vertex) = unchecked.pop() {
        if neighbours.get(&vertex).is_some_and(|others| others.len() < 2) {
            for other in neighbours.remove(&vertex).into_iter().flatten() {
                neighbours.entry(other).or_default().remove(&vertex);
                unchecked.push(other);
            }
        }
    }
}
