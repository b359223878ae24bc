//! Lays connectors one after another, each clear of the shapes and of those laid before.
//!
//! Straight ones go first and then short ones, so that long ones take the outer lanes.
//! All coordinates are whole numbers until the ends are carried onto rounded outlines.

mod fans;
mod field;
mod grid;
mod heading;
mod leg;
mod patterns;
mod ports;
mod router;
mod search;

use std::collections::BTreeMap;

use glam::Vec2;

use self::heading::Heading;
use self::router::Router;
use crate::Shape;
use crate::outline::{Link, Outline};

/// Room for the arrowhead and a rounded corner.
const MIN_LAST_SEGMENT: f32 = 14.0;

/// A polyline for each link, in the links' order.
pub(crate) fn route_all(outline: &Outline) -> Vec<Vec<Vec2>> {
    let Outline { shapes, links, .. } = outline;
    let ends = |number: usize| (&shapes[links[number].from], &shapes[links[number].to]);
    let is_free = |number: usize| outline.bends(&links[number]).is_empty();
    let distance = |number: usize| {
        let (from, to) = ends(number);
        (to.rect.centre() - from.rect.centre()).abs()
    };
    let mut router = Router::new(outline);
    let mut order: Vec<usize> = (0..links.len()).collect();

    let slots = slots(links);
    order.sort_by_key(|&number| distance(number).min_element() as u32);
    for &number in order.iter().filter(|&&number| is_free(number)) {
        let (from, to) = ends(number);
        if let Some(points) = patterns::straight(&router.field, from, to, slots[number]) {
            router.lay(number, points);
        }
    }

    // A bent connector has the least choice, so it goes before the others.
    order.retain(|&number| router.polylines[number].is_empty());
    order.sort_by_key(|&number| (is_free(number), distance(number).element_sum() as u32));
    for &number in &order {
        let points = router.find(number);
        router.lay(number, points);
    }
    order.retain(|&number| is_free(number));
    fans::untangle(&mut router, &order);

    let mut polylines = router.polylines;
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

fn touch_outlines(points: &mut [Vec2], from: &Shape, to: &Shape) {
    if let [first, second, ..] = points {
        *first = ports::onto_outline(from, *first, Heading::of(*first - *second));
    }
    if let [.., before, last] = points {
        *last = ports::onto_outline(to, *last, Heading::of(*last - *before));
    }
}
