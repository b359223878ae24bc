//! Where elements stand.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_chart::{COORDINATE_LIMIT, Chart, Lettering, Rect, Shape, arrange, clear_position};
use sandtable_compiler::{Symbols, words};
use sandtable_model::sentence::Span;
use sandtable_model::{ElementId, Point, Variant, counted};

use super::chart::{Drawing, Drawn};
use crate::clip::settle;
use crate::{Alignment, Refusal};

const GRID: i32 = 10;
/// The room that a connector with its number needs between two shapes.
const GAP: f32 = 34.0;

/// A length, rounded up to the grid.
fn grid_steps(length: f32) -> i32 {
    ((length / GRID as f32).ceil() as i32).saturating_mul(GRID)
}

pub(super) fn on_canvas(point: Point) -> Point {
    let limited = |value: i32| value.clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT);
    Point { x: limited(point.x), y: limited(point.y) }
}

pub(super) fn shifted(point: Point, by: Point) -> Point {
    on_canvas(Point { x: point.x.saturating_add(by.x), y: point.y.saturating_add(by.y) })
}

pub(super) fn offset(from: Point, to: Point) -> Point {
    Point { x: to.x.saturating_sub(from.x), y: to.y.saturating_sub(from.y) }
}

/// The middle of the box around the points, on the grid of the first so that a group stays aligned.
pub(super) fn middle(points: impl Iterator<Item = Point> + Clone) -> Point {
    let along = |axis: fn(Point) -> i32| {
        let values = points.clone().map(on_canvas).map(axis);
        let (low, high) = (values.clone().min().unwrap_or(0), values.max().unwrap_or(0));
        low + (high - low) / 2 / GRID * GRID
    };
    Point { x: along(|point| point.x), y: along(|point| point.y) }
}

impl Drawing<'_> {
    pub fn settle(&mut self) {
        settle(self.variant, self.is_behavior);
    }

    pub fn move_elements(&mut self, positions: BTreeMap<ElementId, Point>) -> Drawn {
        let name = format!("move {}", counted(positions.len(), "element"));
        let mut shifts = BTreeMap::new();
        for (id, position) in positions {
            self.element(&id)?;
            let new = on_canvas(position);
            let old = self.variant.positions.insert(id.clone(), new).unwrap_or(new);
            shifts.insert(id, offset(old, new));
        }
        for connector in &self.variant.connectors {
            if let Some(shift) = shifts.get(&connector.from)
                && shifts.get(&connector.to) == Some(shift)
                && let Some(bends) = self.variant.bends.get_mut(&connector.id)
            {
                bends.iter_mut().for_each(|bend| *bend = shifted(*bend, *shift));
            }
        }
        Ok(name)
    }

    pub fn align(&mut self, elements: &BTreeSet<ElementId>, alignment: Alignment) -> Drawn {
        let chart = Chart::shapes_only(self.variant, self.is_behavior);
        let mut shapes: Vec<&Shape> =
            chart.shapes.iter().filter(|shape| elements.contains(&shape.id)).collect();
        let is_vertical = matches!(alignment, Alignment::Row | Alignment::SpreadDown);
        let axis = usize::from(is_vertical);
        shapes.sort_by(|a, b| a.rect.centre()[axis].total_cmp(&b.rect.centre()[axis]));
        let middle = middle(shapes.iter().map(|shape| shape.position()));
        let low = shapes.iter().map(|it| it.rect.min[axis]).fold(f32::INFINITY, f32::min);
        let high = shapes.iter().map(|it| it.rect.max[axis]).fold(f32::NEG_INFINITY, f32::max);
        let filled: f32 = shapes.iter().map(|shape| shape.rect.size()[axis]).sum();
        let gap = (high - low - filled) / (shapes.len() as f32 - 1.0).max(1.0);

        let mut edge = low;
        let mut positions = BTreeMap::new();
        for shape in &shapes {
            let size = shape.rect.size()[axis];
            let centre = match alignment {
                Alignment::Column => middle.x,
                Alignment::Row => middle.y,
                Alignment::Left => (low + size / 2.0).round() as i32,
                Alignment::Right => (high - size / 2.0).round() as i32,
                Alignment::SpreadAcross | Alignment::SpreadDown => {
                    (edge + size / 2.0).round() as i32
                }
            };
            edge += size + gap;
            let old = shape.position();
            let new =
                if is_vertical { Point { y: centre, ..old } } else { Point { x: centre, ..old } };
            positions.insert(shape.id.clone(), new);
        }
        self.move_elements(positions)?;
        let is_spread = matches!(alignment, Alignment::SpreadAcross | Alignment::SpreadDown);
        let verb = if is_spread { "spread" } else { "align" };
        Ok(format!("{verb} {}", counted(shapes.len(), "element")))
    }

    /// A shift that goes on to the right until a clip touches nothing that is on the chart.
    pub(super) fn clear_of_others(&self, clip: &Variant, mut shift: Point) -> Point {
        let [ours, theirs] =
            [&*self.variant, clip].map(|variant| Chart::shapes_only(variant, self.is_behavior));
        for _ in 0..ours.shapes.len() {
            let moved = |shape: &Shape| {
                let (mut centre, size) = (shape.rect.centre(), shape.rect.size());
                (centre.x, centre.y) = (centre.x + shift.x as f32, centre.y + shift.y as f32);
                Rect::from_centre(centre, size)
            };
            let overlaps = theirs.shapes.iter().map(moved).flat_map(|new| {
                let touched =
                    ours.shapes.iter().filter(move |old| old.rect.grown(GAP / 2.0).overlaps(new));
                touched.map(move |old| old.rect.max.x + GAP - new.min.x)
            });
            let Some(needed) = overlaps.reduce(f32::max) else { break };
            shift.x = shift.x.saturating_add(grid_steps(needed));
        }
        shift
    }

    /// Moves what is below an element, and then the element too, down until there is room for connectors above and below it.
    pub(super) fn part_round(&mut self, id: &ElementId) -> Result<(), Refusal> {
        let chart = Chart::shapes_only(self.variant, self.is_behavior);
        let Some(new) = chart.shape(id).map(|shape| shape.rect) else { return Ok(()) };
        let is_below = |shape: &Shape| shape.id != *id && shape.rect.centre().y > new.centre().y;
        let in_column = || {
            chart
                .shapes
                .iter()
                .filter(|it| it.id != *id && it.rect.min.x < new.max.x && new.min.x < it.rect.max.x)
        };
        let above = in_column()
            .filter(|it| !is_below(it))
            .map(|it| it.rect.max.y + GAP - new.min.y)
            .fold(0.0, f32::max);
        let below = in_column()
            .filter(|it| is_below(it))
            .map(|it| new.max.y + GAP - it.rect.min.y + grid_steps(above) as f32)
            .fold(0.0, f32::max);
        let moved = |shape: &Shape| {
            let down = grid_steps(if is_below(shape) { below } else { above });
            (shape.id.clone(), shifted(shape.position(), Point { x: 0, y: down }))
        };
        self.move_elements(
            chart.shapes.iter().filter(|it| is_below(it) || it.id == *id).map(moved).collect(),
        )
        .map(drop)
    }

    /// Moves an element aside if it touches another, in either view.
    pub(super) fn keep_clear(&mut self, id: ElementId, symbols: &Symbols) {
        let spans = &|text: &str, is_test| {
            words::sentence(symbols, text, is_test).unwrap_or_else(|| vec![Span::plain(text)])
        };
        let words = Lettering { spans, is_words: true };
        if let Some(position) = clear_position(self.variant, &id, self.is_behavior, words) {
            self.variant.positions.insert(id, on_canvas(position));
        }
    }

    pub fn arrange(&mut self) -> Drawn {
        self.variant.positions = arrange(self.variant, self.is_behavior);
        self.variant.bends.clear();
        Ok("arrange the chart".into())
    }
}
