//! A whole drawing, and what lies under a point of it.

use std::collections::BTreeMap;

use glam::Vec2;
use sandtable_model::{ConnectorId, ElementId, Point, Variant};

use crate::outline::Outline;
use crate::shape::on_canvas;
use crate::{Lettering, Rect, Route, Shape, annotations, layout, routing};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    /// The shapes, in the order of the variant's elements, which is the order to paint them in.
    pub shapes: Vec<Shape>,
    /// The routes, in the order of the variant's connectors, less those with a missing end.
    pub routes: Vec<Route>,
    /// Holds everything that is drawn. An empty chart has a point at the origin.
    pub bounds: Rect,
}

impl Chart {
    /// The chart with plain formulas. Elements without a position are placed near what they connect to.
    pub fn new(variant: &Variant, is_behavior: &dyn Fn(&str) -> bool) -> Self {
        Self::lettered(variant, is_behavior, Lettering::PLAIN)
    }

    /// The chart with other lettering. Each shape has the same centre as in [`Chart::new`].
    pub fn lettered(
        variant: &Variant,
        is_behavior: &dyn Fn(&str) -> bool,
        lettering: Lettering,
    ) -> Self {
        let mut outline = placed(variant, is_behavior);
        outline.letter(lettering);
        let routes = annotations::annotate(&outline, routing::route_all(&outline));
        Self::of(outline.shapes, routes)
    }

    /// The same shapes as [`Chart::new`] gives, without the cost of routes.
    pub fn shapes_only(variant: &Variant, is_behavior: &dyn Fn(&str) -> bool) -> Self {
        Self::of(placed(variant, is_behavior).shapes, Vec::new())
    }

    /// This chart with its shapes at other positions, and its routes as they were.
    pub fn with_shapes_at(&self, positions: &BTreeMap<ElementId, Point>) -> Self {
        let mut chart = self.clone();
        for shape in &mut chart.shapes {
            positions.get(&shape.id).into_iter().for_each(|at| shape.move_to(on_canvas(*at)));
        }
        chart
    }

    fn of(shapes: Vec<Shape>, routes: Vec<Route>) -> Self {
        let rects = shapes.iter().map(Shape::footprint).chain(routes.iter().map(|it| it.bounds));
        let bounds = rects.reduce(Rect::union).unwrap_or_default();
        Self { shapes, routes, bounds }
    }

    pub fn shape(&self, id: &(impl PartialEq<ElementId> + ?Sized)) -> Option<&Shape> {
        self.shapes.iter().find(|shape| *id == shape.id)
    }

    pub fn route(&self, id: &(impl PartialEq<ConnectorId> + ?Sized)) -> Option<&Route> {
        self.routes.iter().find(|route| *id == route.id)
    }

    /// The topmost shape under the point.
    pub fn shape_at(&self, point: Vec2) -> Option<&Shape> {
        self.shapes.iter().rfind(|shape| shape.contains(point))
    }

    /// The nearest route within the tolerance. Its badge and label count as part of it.
    pub fn route_at(&self, point: Vec2, tolerance: f32) -> Option<&Route> {
        self.routes
            .iter()
            .filter(|route| route.bounds.grown(tolerance).contains(point))
            .map(|route| (route.distance_to(point), route))
            .filter(|(distance, _)| *distance <= tolerance)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, route)| route)
    }
}

fn placed<'a>(variant: &'a Variant, is_behavior: &dyn Fn(&str) -> bool) -> Outline<'a> {
    let mut outline = Outline::new(variant, is_behavior);
    layout::place(&mut outline);
    outline
}
