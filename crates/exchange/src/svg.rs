//! A chart as a picture, from the geometry that the window paints.

use glam::Vec2;
use sandtable_chart::{BADGE_RADIUS, Line, Rect, Role, Route, Shape, ShapeKind};

use crate::markup::{escaped, tag};
use crate::sheet::{CONNECTOR_COLOUR, Sheet, colours, outline_width};

const MARGIN: f32 = 12.0;
const ARROW_LENGTH: f32 = 9.0;
const BEND_RADIUS: f32 = 9.0;
const FONTS: &str = "'JetBrains Mono','DejaVu Sans Mono',Menlo,Consolas,monospace";

pub(crate) fn file(sheet: &Sheet) -> String {
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", picture(sheet, &|_| None))
}

/// `link` gives the address to which a click on a shape leads.
pub(crate) fn picture(sheet: &Sheet, link: &dyn Fn(&Shape) -> Option<String>) -> String {
    let (chart, bounds) = (&sheet.chart, sheet.chart.bounds.grown(MARGIN));
    let (Vec2 { x, y }, Vec2 { x: width, y: height }) = (bounds.min, bounds.size());
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{x:.1} {y:.1} {width:.1} {height:.1}\" width=\"{width:.0}\" \
         height=\"{height:.0}\" font-family=\"{FONTS}\" text-anchor=\"middle\">{}\n{}\n",
        tag("title", &sheet.title()),
        rect(bounds, 0.0, ["#fff", "none"], 0.0)
    );
    svg.extend(chart.routes.iter().map(|it| route(it) + "\n"));
    for it in &chart.shapes {
        let group = format!("<g>{}{}</g>", tag("title", &sheet.tooltip(it)), shape(it));
        svg += &match link(it) {
            Some(address) => format!("<a href=\"{}\">{group}</a>\n", escaped(&address)),
            None => group + "\n",
        };
    }
    for it in chart.routes.iter().filter(|it| it.badge.is_some() || it.label.is_some()) {
        let title = tag("title", &sheet.tooltip_of_connector(&it.id));
        svg += &format!("<g>{title}{}</g>\n", annotations(it));
    }
    svg + "</svg>\n"
}

fn shape(shape: &Shape) -> String {
    let ([fill, line], width) = (colours(shape), outline_width(shape));
    let mut svg = rect(shape.rect, shape.corner_radius, [fill, line], width);
    if shape.kind == ShapeKind::Compound {
        svg += &rect(shape.rect.grown(-3.5), shape.corner_radius / 2.0, ["none", line], 1.0);
    }
    if shape.marks.initial {
        let flag = [(4.0, 4.0), (11.0, 8.0), (4.0, 12.0)].map(|it| shape.rect.min + Vec2::from(it));
        svg += &triangle(flag, "#177a45");
    }
    svg.extend(shape.lines.iter().map(|it| text(it, shape.kind == ShapeKind::Call)));
    for tag in &shape.tags {
        svg += &(rect(tag.rect, 3.0, ["#f2f4f7", "#986200"], 1.0) + &text(&tag.line, false));
    }
    svg
}

fn route(route: &Route) -> String {
    let [first, .., tip] = route.points[..] else { return String::new() };
    let along = (tip - route.points[route.points.len() - 2]).normalize_or_zero() * ARROW_LENGTH;
    let mut path = format!("M{}", point(first));
    for [before, corner, after] in route.points.array_windows().copied() {
        let radius = BEND_RADIUS.min(corner.distance(before).min(corner.distance(after)) / 2.0);
        let [from, to] = [before, after].map(|it| point(corner.move_towards(it, radius)));
        path += &format!("L{from}Q{} {to}", point(corner));
    }
    let (base, wing) = (tip - along, along.perp() / 2.0);
    format!(
        "<path d=\"{path}L{}\" fill=\"none\" stroke=\"{CONNECTOR_COLOUR}\" stroke-width=\"1.4\"{}/>{}",
        point(base),
        if route.interrupt { " stroke-dasharray=\"6 4\"" } else { "" },
        triangle([tip, base - wing, base + wing], CONNECTOR_COLOUR)
    )
}

fn annotations(route: &Route) -> String {
    let mut svg = String::new();
    if let Some(centre) = route.badge {
        let circle = Rect::from_centre(centre, Vec2::splat(2.0 * BADGE_RADIUS));
        let number =
            Line { text: route.priority.to_string(), role: Role::Main, centre, font_size: 10.5 };
        svg +=
            &(rect(circle, BADGE_RADIUS, ["#fff", CONNECTOR_COLOUR], 1.2) + &text(&number, true));
    }
    if let Some(label) = &route.label {
        svg += &rect(label.rect, 3.0, ["#fff", "#d3d8e0"], 1.0);
        svg.extend(label.lines.iter().map(|it| text(it, false)));
    }
    svg
}

fn point(at: Vec2) -> String {
    format!("{:.1},{:.1}", at.x, at.y)
}

fn triangle(corners: [Vec2; 3], colour: &str) -> String {
    format!("<polygon points=\"{}\" fill=\"{colour}\"/>", corners.map(point).join(" "))
}

/// Its outline lies inside it.
fn rect(outer: Rect, radius: f32, [fill, line]: [&str; 2], line_width: f32) -> String {
    let (rect, radius) = (outer.grown(-line_width / 2.0), radius - line_width / 2.0);
    let (Vec2 { x, y }, Vec2 { x: width, y: height }) = (rect.min, rect.size());
    format!(
        "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"{radius:.1}\" \
         fill=\"{fill}\" stroke=\"{line}\" stroke-width=\"{line_width}\"/>"
    )
}

/// Its length is given, so that it fits its shape in whichever font the reader has.
fn text(line: &Line, is_bold: bool) -> String {
    format!(
        "<text x=\"{:.1}\" y=\"{:.1}\" font-size=\"{}\" textLength=\"{:.1}\" fill=\"{}\"{}>{}</text>",
        line.centre.x,
        line.centre.y + 0.35 * line.font_size,
        line.font_size,
        line.width(),
        if line.role == Role::Main { "#1c222b" } else { "#5c6675" },
        if is_bold && line.role == Role::Main { " font-weight=\"bold\"" } else { "" },
        escaped(&line.text)
    )
}
