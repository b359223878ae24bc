//! Lays connectors one after another, each clear of the shapes and of those laid before.
//!
//! Straight ones go first and then short ones, so that long ones take the outer lanes.
//! All coordinates are whole numbers until the ends are carried onto rounded outlines.

mod field;
mod grid;
mod heading;
mod leg;
mod patterns;
mod ports;
mod search;

use std::collections::BTreeMap;

use glam::Vec2;

use self::field::Field;
use self::heading::Heading;
use self::leg::End;
use crate::Shape;
use crate::outline::{Link, Outline};
use crate::shape::on_canvas;

/// Room for the arrowhead and a rounded corner.
const MIN_LAST_SEGMENT: f32 = 14.0;

/// A polyline for each link, in the links' order.
pub(crate) fn route_all(outline: &Outline) -> Vec<Vec<Vec2>> {
    let Outline { shapes, links, variant } = outline;
    let ends = |number: usize| (&shapes[links[number].from], &shapes[links[number].to]);
    let bends = |number: usize| {
        variant.bends.get(&links[number].connector.id).map_or(&[][..], Vec::as_slice)
    };
    let distance = |number: usize| {
        let (from, to) = ends(number);
        (to.rect.centre() - from.rect.centre()).abs()
    };
    let mut field = Field::new(shapes, links.len());
    let mut polylines = vec![Vec::new(); links.len()];
    let mut order: Vec<usize> = (0..links.len()).collect();

    let slots = slots(links);
    order.sort_by_key(|&number| distance(number).min_element() as u32);
    for &number in order.iter().filter(|&&number| bends(number).is_empty()) {
        let (from, to) = ends(number);
        if let Some(points) = patterns::straight(&field, from, to, slots[number]) {
            field.lay(&points);
            polylines[number] = points;
        }
    }

    // A bent connector has the least choice, so it goes before the others.
    order.retain(|&number| polylines[number].is_empty());
    order.sort_by_key(|&number| (bends(number).is_empty(), distance(number).element_sum() as u32));
    for number in order {
        let (from, to) = ends(number);
        let bends: Vec<Vec2> = bends(number).iter().copied().map(on_canvas).collect();
        let is_loop = links[number].from == links[number].to && bends.is_empty();
        let points = is_loop.then(|| patterns::self_loop(&field, from)).flatten();
        let points = points
            .unwrap_or_else(|| through(&mut field, from, &bends, to, links[number].has_badge));
        field.lay(&points);
        polylines[number] = points;
    }

    for (number, points) in polylines.iter_mut().enumerate() {
        let (from, to) = ends(number);
        touch_outlines(points, from, to);
    }
    polylines
}

/// Each link's place among those between the same two shapes, counted from the middle one.
fn slots(links: &[Link]) -> Vec<f32> {
    let mut bundles: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (number, link) in links.iter().enumerate() {
        bundles.entry((link.from.min(link.to), link.from.max(link.to))).or_default().push(number);
    }
    let mut slots = vec![0.0; links.len()];
    for bundle in bundles.values() {
        for (place, &number) in bundle.iter().enumerate() {
            slots[number] = place as f32 - (bundle.len() - 1) as f32 / 2.0;
        }
    }
    slots
}

fn through(
    field: &mut Field,
    from: &Shape,
    bends: &[Vec2],
    to: &Shape,
    has_badge: bool,
) -> Vec<Vec2> {
    let mut points = Vec::new();
    let mut start = End::Shape(from);
    let mut heading = Heading::Down;
    for (place, &bend) in bends.iter().enumerate() {
        let next = bends.get(place + 1).copied().unwrap_or(to.rect.centre());
        let leg = leg::find(field, start, End::Before(bend, next), has_badge && place == 0);
        let leg = patterns::simplified(leg);
        if let [.., before, last] = leg[..] {
            heading = Heading::of(last - before);
        }
        start = End::After(bend, heading);
        points.extend(leg);
    }
    points.extend(leg::find(field, start, End::Shape(to), has_badge && bends.is_empty()));
    patterns::simplified(points)
}

fn touch_outlines(points: &mut [Vec2], from: &Shape, to: &Shape) {
    if let [first, second, ..] = points {
        *first = ports::onto_outline(from, *first, Heading::of(*first - *second));
    }
    if let [.., before, last] = points {
        *last = ports::onto_outline(to, *last, Heading::of(*last - *before));
    }
}
