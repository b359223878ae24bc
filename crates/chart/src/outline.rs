//! A variant as a graph of measured shapes, before anything is placed or routed.

use std::collections::BTreeMap;

use glam::Vec2;
use sandtable_model::{Connector, ElementId, Point, Variant};

use crate::{Label, Shape};

pub(crate) struct Outline<'a> {
    pub variant: &'a Variant,
    pub shapes: Vec<Shape>,
    pub links: Vec<Link<'a>>,
}

/// A connector whose ends both exist, as indices of shapes.
pub(crate) struct Link<'a> {
    pub connector: &'a Connector,
    pub from: usize,
    pub to: usize,
    pub priority: usize,
    pub has_badge: bool,
    pub label: Option<Label>,
}

impl<'a> Outline<'a> {
    /// Measures a variant. Of elements that share an id, only the first gets a shape: no edit can reach the others.
    pub fn new(variant: &'a Variant, is_behavior: &dyn Fn(&str) -> bool) -> Self {
        let mut shapes = Vec::new();
        let mut numbers = BTreeMap::new();
        for (position, element) in variant.elements.iter().enumerate() {
            numbers.entry(&element.id).or_insert_with(|| {
                shapes.push(Shape::new(variant, position, is_behavior));
                shapes.len() - 1
            });
        }

        let mut leaving = vec![0; shapes.len()];
        let mut links = Vec::new();
        for connector in &variant.connectors {
            let Some(&from) = numbers.get(&connector.from) else { continue };
            leaving[from] += 1;
            let Some(&to) = numbers.get(&connector.to) else { continue };
            let (priority, label) = (leaving[from], Label::new(connector));
            links.push(Link { connector, from, to, priority, has_badge: false, label });
        }
        for link in &mut links {
            link.has_badge = leaving[link.from] > 1;
        }
        Self { variant, shapes, links }
    }

    pub fn bends(&self, link: &Link) -> &'a [Point] {
        self.variant.bends.get(&link.connector.id).map_or(&[], Vec::as_slice)
    }

    pub fn positions(&self) -> BTreeMap<ElementId, Point> {
        self.shapes.iter().map(|shape| (shape.id.clone(), shape.position())).collect()
    }
}

impl Link<'_> {
    pub fn label_size(&self) -> Vec2 {
        self.label.as_ref().map_or(Vec2::ZERO, |label| label.rect.size())
    }
}
