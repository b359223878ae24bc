//! A chart as a picture, from the geometry that the window paints.

use glam::Vec2;
use maud::{Markup, html};
use sandtable_chart::{BADGE_RADIUS, Font, Line, Rect, Role, Route, Shape, ShapeKind};
use sandtable_compiler::Symbols;
use sandtable_model::sentence::Tone;
use sandtable_model::{Behavior, Variant};

use crate::markup::{title, xml_file};
use crate::sheet::{CONNECTOR_COLOUR, Sheet, colours};

const MARGIN: f32 = 12.0;
const ARROW_LENGTH: f32 = 9.0;
const BEND_RADIUS: f32 = 9.0;
const FONTS: &str = "Inter,'Segoe UI','Helvetica Neue',Arial,sans-serif";

pub(crate) fn file(sheet: &Sheet) -> String {
    xml_file(&picture(sheet, &|_| None))
}

/// `link` gives the address to which a click on a shape leads.
pub(crate) fn picture(sheet: &Sheet, link: &dyn Fn(&Shape) -> Option<String>) -> Markup {
    drawing(sheet, link, &|_| None)
}

/// A chart on which some elements and connectors stand out. `highlight` gives the colour for an id.
pub fn highlighted_chart(
    behavior: &Behavior,
    variant: &Variant,
    symbols: &Symbols,
    highlight: Highlight,
) -> Markup {
    drawing(&Sheet::new(behavior, variant, symbols), &|_| None, highlight)
}

type Highlight<'a> = &'a dyn Fn(&str) -> Option<&'static str>;

fn drawing(sheet: &Sheet, link: &dyn Fn(&Shape) -> Option<String>, highlight: Highlight) -> Markup {
    let (chart, bounds) = (&sheet.chart, sheet.chart.bounds.grown(MARGIN));
    let (Vec2 { x, y }, Vec2 { x: width, y: height }) = (bounds.min, bounds.size());
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox=([x, y, width, height].map(tenths).join(" "))
            width=(format!("{width:.0}")) height=(format!("{height:.0}")) font-family=(FONTS) text-anchor="middle" {
            (title(&sheet.title())) "\n" (rect(bounds, 0.0, ["#fff", "none"], 0.0)) "\n"
            @for it in &chart.shapes {
                @if let Some(colour) = highlight(&it.id) { (rect(it.rect.grown(7.0), it.corner_radius + 7.0, ["none", colour], 3.5)) }
            }
            @for it in &chart.routes { (route(it, highlight(&it.id))) "\n" }
            @for it in &chart.shapes {
                @let group = html! { g { (title(&sheet.tooltip(it))) (shape(it)) } };
                @if let Some(address) = link(it) { a href=(address) { (group) } } @else { (group) } "\n"
            }
            @for it in chart.routes.iter().filter(|it| it.badge.is_some() || it.label.is_some()) {
                g { (title(&sheet.tooltip_of_connector(&it.id))) (annotations(it)) } "\n"
            }
        } "\n"
    }
}

fn shape(shape: &Shape) -> Markup {
    let [fill, line] = colours(shape);
    let ink = if shape.kind == ShapeKind::Choice { 2.6 } else { 1.2 };
    html! {
        @if shape.kind == ShapeKind::Call {
            @let behind = Rect::from_centre(shape.rect.centre() + 4.0, shape.rect.size());
            (rect(behind, shape.corner_radius, [fill, line], 1.0))
        }
        @if shape.kind == ShapeKind::Choice {
            polygon points=(shape.diamond().map(point).join(" ")) fill=(fill) stroke=(line) stroke-width="1.3" {}
        } @else {
            (rect(shape.rect, shape.corner_radius, [fill, line], 1.3))
        }
        @for sign in shape.signs() {
            polyline points=(sign.into_iter().map(point).collect::<Vec<_>>().join(" ")) fill="none" stroke=(line) stroke-width=(ink) {}
        }
        @if let Some(stripe) = shape.stripe() { (rect(stripe, 1.5, [line, "none"], 0.0)) }
        @if shape.kind == ShapeKind::Compound {
            (rect(shape.rect.grown(-3.5), shape.corner_radius / 2.0, ["none", line], 1.0))
        }
        @if shape.marks.initial { (triangle(shape.start_flag(), "#177a45")) }
        @for line in &shape.lines { (text(line)) }
        @for tag in &shape.tags {
            @if shape.kind != ShapeKind::Choice { (rect(tag.rect, 3.0, ["#f2f4f7", "#986200"], 1.0)) }
            (text(&tag.line))
        }
    }
}

fn route(route: &Route, highlight: Option<&str>) -> Markup {
    let (colour, width) = highlight.map_or((CONNECTOR_COLOUR, "1.4"), |colour| (colour, "3"));
    let [first, .., tip] = route.points[..] else { return html! {} };
    let along = (tip - route.points[route.points.len() - 2]).normalize_or_zero() * ARROW_LENGTH;
    let mut path = format!("M{}", point(first));
    for [before, corner, after] in route.points.array_windows().copied() {
        let radius = BEND_RADIUS.min(corner.distance(before).min(corner.distance(after)) / 2.0);
        let [from, to] = [before, after].map(|it| point(corner.move_towards(it, radius)));
        path += &format!("L{from}Q{} {to}", point(corner));
    }
    let (base, wing) = (tip - along, along.perp() / 2.0);
    html! {
        path d={ (path) "L" (point(base)) } fill="none" stroke=(colour) stroke-width=(width)
            stroke-dasharray=[route.interrupt.then_some("6 4")] {}
        (triangle([tip, base - wing, base + wing], colour))
    }
}

fn annotations(route: &Route) -> Markup {
    html! {
        @if let Some(centre) = route.badge {
            @let circle = Rect::from_centre(centre, Vec2::splat(2.0 * BADGE_RADIUS));
            (rect(circle, BADGE_RADIUS, ["#fff", CONNECTOR_COLOUR], 1.2))
            (text(&Line::plain(&route.priority.to_string(), centre, Font { is_bold: true, ..Font::monospace(10.5) })))
        }
        @if let Some(label) = &route.label {
            (rect(label.rect, label.corner_radius(), ["#fff", "#d3d8e0"], 1.0))
            @for line in &label.lines { (text(line)) }
        }
    }
}

fn tenths(number: f32) -> String {
    format!("{number:.1}")
}

fn point(at: Vec2) -> String {
    format!("{:.1},{:.1}", at.x, at.y)
}

fn triangle(corners: [Vec2; 3], colour: &str) -> Markup {
    html! { polygon points=(corners.map(point).join(" ")) fill=(colour) {} }
}

/// A rectangle whose outline lies inside `outer`.
fn rect(outer: Rect, radius: f32, [fill, line]: [&str; 2], line_width: f32) -> Markup {
    let (rect, radius) = (outer.grown(-line_width / 2.0), radius - line_width / 2.0);
    html! {
        rect x=(tenths(rect.min.x)) y=(tenths(rect.min.y)) width=(tenths(rect.size().x)) height=(tenths(rect.size().y))
            rx=(tenths(radius)) fill=(fill) stroke=(line) stroke-width=(line_width) {}
    }
}

/// A line of text with its length given, so that it fits its shape in whichever font the reader has.
fn text(line: &Line) -> Markup {
    let (font, is_main) = (line.font, matches!(line.role, Role::Title | Role::Main));
    html! {
        text x=(tenths(line.centre.x)) y=(tenths(line.centre.y + 0.35 * font.size)) font-size=(font.size)
            textLength=(tenths(line.width())) fill=(if is_main { "#1c222b" } else { "#5c6675" })
            font-weight=[font.is_bold.then_some("bold")] {
            @for run in &line.runs {
                @let words = &line.text[run.bytes.clone()];
                @if let Some(colour) = colour_of(run.tone) { tspan fill=(colour) { (words) } } @else { (words) }
            }
        }
    }
}

fn colour_of(tone: Tone) -> Option<&'static str> {
    match tone {
        Tone::Slot => Some("#1668c9"),
        Tone::Outcome(nth) => Some(["#177a45", "#b0500f", "#0f7d89", "#7350c8"][nth % 4]),
        Tone::Failure => Some("#c4302b"),
        _ => None,
    }
}
