//! A chart for Graphviz. `neato -n` keeps the author's positions, and `dot` finds its own.

use sandtable_chart::{Line, Route, Shape, ShapeKind};
use sandtable_model::printable;

use crate::sheet::{CONNECTOR_COLOUR, Sheet, colours};

const POINTS_PER_INCH: f32 = 72.0;
/// Graphviz refuses a quoted string of more than 16 kB.
const MOST_CHARACTERS: usize = 2_000;

pub(crate) fn file(sheet: &Sheet) -> String {
    let title = quoted(&sheet.title());
    let mut dot = format!(
        "digraph chart {{\n    graph [label={title}, labelloc=t, splines=true, fontname=\"sans-serif\"];\n    \
         node [shape=box, fontname=\"sans-serif\", fontsize=12];\n    \
         edge [color=\"{CONNECTOR_COLOUR}\", fontname=\"sans-serif\", fontsize=10];\n"
    );
    for (number, shape) in sheet.chart.shapes.iter().enumerate() {
        dot += &format!("    n{number} [{}];\n", node(sheet, shape).join(", "));
    }
    dot.extend(sheet.chart.routes.iter().filter_map(|it| edge(sheet, it)));
    dot + "}\n"
}

fn node(sheet: &Sheet, shape: &Shape) -> Vec<String> {
    let ([fill, line], size, at) =
        (colours(shape), shape.rect.size() / POINTS_PER_INCH, shape.position());
    let mut attributes = vec![
        format!("label={}", label(&shape.lines)),
        format!("tooltip={}", quoted(&sheet.tooltip(shape))),
        format!("pos=\"{},{}\", width={:.2}, height={:.2}", at.x, -at.y, size.x, size.y),
        format!("fillcolor=\"{fill}\", color=\"{line}\""),
        match shape.kind {
            ShapeKind::Condition => "style=\"filled,rounded\"",
            ShapeKind::Compound => "style=filled, peripheries=2",
            ShapeKind::Choice => "style=filled, shape=diamond",
            ShapeKind::Each => "style=\"filled,diagonals\"",
            ShapeKind::Note => "style=filled, shape=note",
            ShapeKind::Call => "style=filled, shape=box3d",
            ShapeKind::Action | ShapeKind::Final => "style=filled",
        }
        .to_owned(),
    ];
    let start = shape.marks.initial.then_some("start");
    let marks: Vec<&str> =
        start.into_iter().chain(shape.tags.iter().map(|it| it.line.text.as_str())).collect();
    attributes.extend((!marks.is_empty()).then(|| format!("xlabel={}", quoted(&marks.join(", ")))));
    attributes
}

fn edge(sheet: &Sheet, route: &Route) -> Option<String> {
    let connector = sheet.variant.connector(&route.id)?;
    let number = |id: &str| sheet.chart.shapes.iter().position(|it| it.id == id);
    let attributes = [
        route.badge.map(|_| format!("taillabel=\"{}\"", route.priority)),
        route.label.as_ref().map(|it| format!("label={}", label(&it.lines))),
        route.interrupt.then(|| "style=dashed".to_owned()),
        route.has_comment.then(|| format!("tooltip={}", quoted(&connector.comment))),
    ];
    Some(format!(
        "    n{} -> n{} [{}];\n",
        number(&connector.from)?,
        number(&connector.to)?,
        attributes.into_iter().flatten().collect::<Vec<_>>().join(", ")
    ))
}

fn label(lines: &[Line]) -> String {
    quoted(&lines.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n"))
}

/// Graphviz gives a meaning to backslashes, and to entities such as `&lt;`.
fn quoted(text: &str) -> String {
    let text: String = printable(text).chars().take(MOST_CHARACTERS).collect();
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", text.replace('\n', "\\n"))
}
