//! Places a chart's shapes: the author's as they were drawn, and the export's own beside them.

use sandtable_model::{Connector, Element, ElementId, ElementKind, Point, Variant};

use super::chart::{Chart, ShapeKind};

/// SimBionic's canvas has no negative side.
const MARGIN: Point = Point { x: 200, y: 60 };

/// The centre of each shape.
pub(super) fn place(chart: &Chart, initial: usize, source: &Variant) -> Vec<Point> {
    let mut unused = source.positions.clone();
    let mut variant = Variant { initial: Some(initial.to_string().into()), ..Variant::default() };
    for (index, shape) in chart.shapes.iter().enumerate() {
        let id = ElementId::from(index.to_string());
        let kind = match shape.kind {
            ShapeKind::Condition => ElementKind::Condition(shape.text.clone()),
            ShapeKind::Final => ElementKind::DONE,
            _ => ElementKind::Node(shape.text.clone()),
        };
        variant.elements.push(Element::new(&id, kind));
        let position = shape.source_id.as_ref().and_then(|it| unused.remove(it.as_str()));
        variant.positions.extend(position.map(|it| (id.clone(), it)));
        for (order, exit) in shape.exits.iter().enumerate() {
            let (from, to) = (id.clone(), chart.shape_at(exit.to).to_string().into());
            let id = format!("{from}>{order}").into();
            variant.connectors.push(Connector { id, from, to, ..Connector::default() });
        }
    }
    let placed = sandtable_chart::make_room(&variant, &|_| false);
    let least = |part: fn(&Point) -> i32| placed.values().map(part).min().unwrap_or(0);
    let (left, top) = (least(|it| it.x), least(|it| it.y));
    let shifted = |Point { x, y }| Point {
        x: x.saturating_sub(left).saturating_add(MARGIN.x),
        y: y.saturating_sub(top).saturating_add(MARGIN.y),
    };
    variant
        .elements
        .iter()
        .map(|it| shifted(placed.get(&it.id).copied().unwrap_or_default()))
        .collect()
}
