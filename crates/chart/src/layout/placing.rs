//! Puts shapes at their stored positions, and finds room for those that have none.

use std::collections::VecDeque;

use glam::Vec2;
use sandtable_model::{ElementId, Point, Variant};

use super::{COLUMN_GAP, ROW_GAP, columns, up_to_grid};
use crate::index::Index;
use crate::outline::Outline;
use crate::shape::on_canvas;
use crate::{Lettering, Rect, Shape};

const CLEARANCE: Vec2 = Vec2::new(40.0, 30.0);
/// Shapes with less room between them count as touching. It is more than a sentence keeps clear, so none is wrapped anew.
const LEAST_GAP: f32 = 20.0;

/// The nearest position at which an element touches no other, with formulas or with `words`. It is none if the element is clear already.
pub fn clear_position(
    variant: &Variant,
    id: &ElementId,
    is_behavior: &dyn Fn(&str) -> bool,
    words: Lettering,
) -> Option<Point> {
    let mut others = Outline::new(variant, is_behavior);
    place(&mut others);
    let mut shape = others.shapes.remove(others.shapes.iter().position(|it| it.id == *id)?);
    others.links.clear();
    let mut alone = Outline { variant, shapes: vec![shape.clone()], links: Vec::new() };
    alone.letter(words);
    shape.rect = shape.rect.union(alone.shapes[0].rect);

    let mut taken: Vec<Rect> = others.shapes.iter().map(Shape::footprint).collect();
    others.letter(words);
    taken.extend(others.shapes.iter().map(Shape::footprint));
    let bounds = taken.iter().copied().reduce(Rect::union)?;
    let mut space = Space { taken: Index::of(taken), bounds };
    if space.taken.is_free(shape.footprint().grown(LEAST_GAP)) {
        return None;
    }
    let wanted = shape.rect.centre();
    shape.move_to(Vec2::ZERO);
    space.settle(&mut shape, wanted, 1.0);
    Some(shape.position())
}

pub(crate) fn place(outline: &mut Outline) {
    let mut is_placed = vec![false; outline.shapes.len()];
    for (shape, is_placed) in outline.shapes.iter_mut().zip(&mut is_placed) {
        if let Some(&position) = outline.variant.positions.get(&shape.id) {
            shape.move_to(on_canvas(position));
            *is_placed = true;
        }
    }
    if !is_placed.contains(&true) {
        columns::arrange(outline);
    } else if is_placed.contains(&false) {
        place_the_rest(outline, is_placed);
    }
}

fn place_the_rest(outline: &mut Outline, mut is_placed: Vec<bool>) {
    // Each neighbour, with 1 if it belongs below and -1 if above.
    let mut neighbours = vec![Vec::new(); is_placed.len()];
    for link in &outline.links {
        neighbours[link.from].push((link.to, 1.0));
        neighbours[link.to].push((link.from, -1.0));
    }
    let shapes = &mut outline.shapes;
    let mut anchors: VecDeque<usize> = (0..shapes.len()).filter(|&at| is_placed[at]).collect();
    let footprints = || anchors.iter().map(|&anchor| shapes[anchor].footprint());
    let drawn = footprints().reduce(Rect::union).unwrap_or_default();
    let mut space = Space { taken: Index::new(shapes.len()), bounds: drawn };
    for footprint in footprints() {
        space.taken.insert(footprint);
    }

    let mut margin_top = drawn.min.y;
    for loose in 0..=shapes.len() {
        while let Some(anchor) = anchors.pop_front() {
            for &(neighbour, sign) in &neighbours[anchor] {
                if !std::mem::replace(&mut is_placed[neighbour], true) {
                    let (beside, shape) = (shapes[anchor].rect, &mut shapes[neighbour]);
                    let drop = up_to_grid((beside.size().y + shape.rect.size().y) / 2.0 + ROW_GAP);
                    space.settle(shape, beside.centre() + Vec2::Y * sign * drop, sign);
                    anchors.push_back(neighbour);
                }
            }
        }
        // What connects to nothing that is placed goes in the right margin.
        if is_placed.get(loose) == Some(&false) {
            let shape = &mut shapes[loose];
            let corner = Vec2::new(drawn.max.x + COLUMN_GAP, margin_top);
            space.settle(shape, (corner + shape.rect.size() / 2.0).map(up_to_grid), 1.0);
            margin_top = shape.rect.max.y + ROW_GAP;
            is_placed[loose] = true;
            anchors.push_back(loose);
        }
    }
}

struct Space {
    taken: Index,
    bounds: Rect,
}

impl Space {
    /// Moves a shape from the origin to the nearest free spot: sideways, or onward by `sign`.
    fn settle(&mut self, shape: &mut Shape, wanted: Vec2, sign: f32) {
        let room = shape.footprint().padded(CLEARANCE);
        let ring = |ring: i32| {
            (0..=ring / 3).flat_map(move |down| {
                let offset = Vec2::new((ring - 3 * down) as f32 * 20.0, sign * down as f32 * 40.0);
                [wanted + offset, wanted + offset * Vec2::new(-1.0, 1.0)]
            })
        };
        let outside = Vec2::new(up_to_grid(self.bounds.max.x - room.min.x), wanted.y);
        let spot = (0..30).flat_map(ring).find(|&spot| self.taken.is_free(room.moved(spot)));
        shape.move_to(spot.unwrap_or(outside));
        self.taken.insert(shape.footprint());
        self.bounds = self.bounds.union(shape.footprint());
    }
}
