//! Writes a chart as the XML of one of SimBionic's polymorphisms.

use maud::Markup;
use sandtable_model::{Point, Variant};
use sandtable_runtime::code::Code;

use super::chart::{Chart, Edge, End, Shape, ShapeKind};
use super::layout;
use super::scope::{Binding, Local};
use super::xml::{described, field, record};

/// Half the height of a shape with one line of text, in pixels.
const HALF_HEIGHT: i32 = 17;

pub(super) struct Poly<'a> {
    pub chart: Chart,
    pub initial: usize,
    pub catch: Option<usize>,
    pub always: Option<usize>,
    /// A descriptor for each category.
    pub indices: Vec<String>,
    /// The author's variant, for its positions, comments and help.
    pub source: &'a Variant,
}

fn bindings(all: &[Binding]) -> Markup {
    let binding =
        |it: &Binding| record("binding", [field("var", &it.variable), field("expr", &it.value)]);
    record("bindings", all.iter().map(binding))
}

fn is_condition(shape: &Shape) -> bool {
    shape.kind == ShapeKind::Condition
}

impl Poly<'_> {
    pub fn write(&self, code: &Code) -> Markup {
        let shapes = &self.chart.shapes;
        let centres = layout::place(&self.chart, self.initial, self.source);
        // Nodes and conditions are numbered apart, each from 0.
        let mut counts = [0_usize; 2];
        let mut next_id = |shape| {
            let count = &mut counts[usize::from(is_condition(shape))];
            *count += 1;
            *count - 1
        };
        let ids: Vec<usize> = shapes.iter().map(&mut next_id).collect();
        let list = |tag: &'static str, item: &'static str, kinds: &[ShapeKind]| {
            let chosen = (0..shapes.len()).filter(|it| kinds.contains(&shapes[*it].kind));
            record(tag, chosen.map(|it| record(item, self.shape(it, ids[it], centres[it]))))
        };
        let nodes = [
            field("initial", ids[self.initial]),
            list(
                "actionNodes",
                "actionNode",
                &[ShapeKind::Action, ShapeKind::Call, ShapeKind::Final],
            ),
            list("compoundActionNode", "compoundActionNode", &[ShapeKind::Compound]),
        ];
        let mut count = 0;
        let mut starts = Vec::new();
        for (from, shape) in shapes.iter().enumerate().filter(|(_, it)| !it.exits.is_empty()) {
            let connector = |(order, edge): (usize, &Edge)| {
                let to = self.chart.shape_at(edge.to);
                let source = edge
                    .source
                    .and_then(|it| self.source.connector(&*code.connectors[it as usize].id));
                let down = (centres[to].y - centres[from].y).signum() * HALF_HEIGHT;
                record(
                    "connector",
                    [
                        field("id", count + order),
                        field("endId", ids[to]),
                        field("endType", u8::from(is_condition(&shapes[to]))),
                        field("priority", order + 1),
                        field("interrupt", matches!(edge.to, End::Handler(_))),
                        field("startX", centres[from].x),
                        field("startY", centres[from].y.saturating_add(down)),
                        field("endX", centres[to].x),
                        field("endY", centres[to].y.saturating_sub(down)),
                        field("comment", source.map_or("", |it| &it.comment)),
                        field("labelMode", 1),
                        bindings(&edge.bindings),
                    ],
                )
            };
            let connectors = record("connectors", shape.exits.iter().enumerate().map(connector));
            starts.push(record(
                "start",
                [field("id", ids[from]), field("type", u8::from(is_condition(shape))), connectors],
            ));
            count += shape.exits.len();
        }
        record(
            "poly",
            [
                record("indices", self.indices.iter().map(|it| field("index", it))),
                record("locals", self.chart.locals.iter().map(|it| self.local(it))),
                record("nodes", nodes),
                list("conditions", "condition", &[ShapeKind::Condition]),
                record("connectors", starts),
            ],
        )
    }

    fn local(&self, local: &Local) -> Markup {
        let description = match &local.purpose {
            Ok(original) => {
                let source = self.source.locals.iter().find(|it| it.name == *original);
                described(&local.name, original, source.map_or("", |it| &it.help))
            }
            Err(purpose) => field("description", purpose),
        };
        record(
            "local",
            [field("name", &local.name), field("type", local.storage.class()), description],
        )
    }

    fn shape(&self, index: usize, id: usize, centre: Point) -> Vec<Markup> {
        let shape = &self.chart.shapes[index];
        let source = shape.source_id.as_ref().and_then(|it| self.source.element(it.as_str()));
        let mut fields = vec![
            field("id", id),
            field("expr", &shape.text),
            field("cx", centre.x),
            field("cy", centre.y),
            field("comment", source.map_or("", |it| &it.comment)),
            field("labelMode", 0),
            bindings(&shape.bindings),
        ];
        let flags = [
            ("isBehavior", shape.kind == ShapeKind::Call),
            ("isFinal", shape.kind == ShapeKind::Final),
            ("isCatch", self.catch == Some(index)),
            ("isAlways", self.always == Some(index)),
        ];
        fields.extend(flags.into_iter().filter(|it| it.1).map(|(tag, _)| field(tag, true)));
        fields
    }
}
