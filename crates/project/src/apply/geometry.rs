//! Where elements stand.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_chart::{Chart, Shape, arrange};
use sandtable_model::{Id, Point, counted};

use super::chart::{Drawing, Drawn};
use crate::Alignment;
use crate::clip::settle;

/// Within this, the canvas's 32-bit floats hold every position exactly and no sum overflows.
const FARTHEST: i32 = 1_000_000;

pub(super) fn on_canvas(point: Point) -> Point {
    Point { x: point.x.clamp(-FARTHEST, FARTHEST), y: point.y.clamp(-FARTHEST, FARTHEST) }
}

pub(super) fn shifted(point: Point, by: Point) -> Point {
    on_canvas(Point { x: point.x.saturating_add(by.x), y: point.y.saturating_add(by.y) })
}

pub(super) fn offset(from: Point, to: Point) -> Point {
    Point { x: to.x.saturating_sub(from.x), y: to.y.saturating_sub(from.y) }
}

/// The middle of the box around the points, on the grid of the first so that a group stays aligned.
pub(super) fn middle(points: impl Iterator<Item = Point> + Clone) -> Point {
    const GRID: i32 = 10;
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

    pub fn move_elements(&mut self, positions: BTreeMap<Id, Point>) -> Drawn {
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

    pub fn align(&mut self, elements: &BTreeSet<Id>, alignment: Alignment) -> Drawn {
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

    pub fn arrange(&mut self) -> Drawn {
        self.variant.positions = arrange(self.variant, self.is_behavior);
        self.variant.bends.clear();
        Ok("arrange the chart".into())
    }
}
