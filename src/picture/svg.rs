//! Marks as an SVG document, with a panel to each floor.

use maud::{Markup, html};
use sandtable_model::{OutputKind, is_sealed, printable, sealed};
use sandtable_planner::Point;

use super::{Appearance, MapStyle, Mark, round_length_m};

const WIDTH: f64 = 880.0;
const MOST_HEIGHT: f64 = 620.0;
const GAP: f64 = 12.0;
const HEADING: f64 = 26.0;
const LEGEND: f64 = 32.0;

/// The kind of page, as its seal names it.
const SEAL: &str = "route";
pub const KIND: OutputKind = OutputKind {
    name: "a picture of a route",
    recognises: |bytes| {
        is_sealed(bytes, SEAL, |page| {
            page.starts_with(r#"<svg xmlns="http://www.w3.org/2000/svg" width="880" height=""#)
                && page.contains("font-size=\"13\">\n<title>A route on ")
                && page.ends_with(" m</text>\n</svg>\n")
        })
    },
};

pub struct Panel {
    pub title: String,
    pub marks: Vec<Mark>,
}

/// The text of an SVG file. The two corners bound the part of the map that each panel shows.
pub fn document(title: &str, [least, greatest]: [Point; 2], panels: &[Panel]) -> String {
    let (size, count) = ([0, 1].map(|axis| greatest[axis] - least[axis]), panels.len() as f64);
    let scale = (((WIDTH - GAP) / count.min(2.0) - GAP) / size[0]).min(MOST_HEIGHT / size[1]);
    let [width, height] = size.map(|it| (it * scale).round());
    let bottom = (count / 2.0).ceil() * (HEADING + height);
    let projection = Projection { corner: [least[0], greatest[1]], scale };
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(WIDTH) height=(bottom + LEGEND)
            viewBox={ "0 0 " (WIDTH) " " (bottom + LEGEND) } font-family="sans-serif" font-size="13" {
            "\n" title { (title) } rect width="100%" height="100%" fill="#fff" {} "\n"
            @for (nth, panel) in panels.iter().enumerate() {
                @let x = GAP + (nth % 2) as f64 * (width + GAP);
                @let y = HEADING + (nth / 2) as f64 * (HEADING + height);
                (caption([x, y - 8.0], "start", &panel.title))
                svg x=(x) y=(y) width=(width) height=(height) {
                    "\n" @for mark in &panel.marks { (projection.mark(mark)) }
                } "\n"
            }
            (legend(bottom + LEGEND / 2.0, scale))
        } "\n"
    };
    sealed(&printable(&svg.0), SEAL)
}

/// One picture of a part of a map, for a web page.
pub fn figure(title: &str, [least, greatest]: [Point; 2], marks: &[Mark]) -> Markup {
    let (width, size) = (WIDTH / 2.0, [0, 1].map(|axis| greatest[axis] - least[axis]));
    let projection = Projection { corner: [least[0], greatest[1]], scale: width / size[0] };
    html! {
        svg viewBox={ "0 0 " (width) " " (tenths(size[1] * projection.scale)) } font-size="13" role="img" aria-label=(title) {
            "\n" @for mark in marks { (projection.mark(mark)) }
        }
    }
}

/// A colour as SVG gives it, and its opacity if it is translucent.
fn paint(rgba: u32) -> (String, Option<String>) {
    let (rgb, alpha) = (format!("#{:06x}", rgba >> 8), rgba & 0xff);
    match alpha {
        0 => ("none".to_owned(), None),
        0xff => (rgb, None),
        _ => (rgb, Some(format!("{:.2}", f64::from(alpha) / 255.0))),
    }
}

fn tenths(number: f64) -> String {
    format!("{number:.1}")
}

fn outline(points: impl IntoIterator<Item = Point>) -> String {
    let points: Vec<String> = points.into_iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
    format!("M{}", points.join(" "))
}

enum Shape<'a> {
    Path(&'a str),
    Circle(Point, f64),
}

fn draw(shape: Shape, appearance: Appearance) -> Markup {
    let [(fill, fill_opacity), (stroke, stroke_opacity)] =
        [appearance.fill, appearance.line].map(paint);
    let dashes = appearance.dash.map(|[on, off]| format!("{on} {off}"));
    let cap = dashes.is_none().then_some("round");
    match shape {
        Shape::Path("") => html! {},
        Shape::Path(data) => html! {
            path d=(data) fill=(fill) fill-opacity=[fill_opacity] stroke=(stroke) stroke-opacity=[stroke_opacity]
                stroke-width=(appearance.width) stroke-linecap=[cap] stroke-dasharray=[dashes] {} "\n"
        },
        Shape::Circle([x, y], radius) => html! {
            circle cx=(tenths(x)) cy=(tenths(y)) r=(tenths(radius))
                fill=(fill) fill-opacity=[fill_opacity] stroke=(stroke) stroke-opacity=[stroke_opacity]
                stroke-width=(appearance.width) stroke-linecap=[cap] stroke-dasharray=[dashes] {} "\n"
        },
    }
}

fn path(data: &str, appearance: Appearance) -> Markup {
    draw(Shape::Path(data), appearance)
}

fn caption([x, y]: Point, anchor: &str, text: &str) -> Markup {
    let (fill, opacity) = paint(MapStyle::Caption.appearance(false).fill);
    html! {
        text x=(tenths(x)) y=(tenths(y)) text-anchor=(anchor) fill=(fill) fill-opacity=[opacity] { (text) } "\n"
    }
}

/// Maps metres on the map to pixels in a panel.
struct Projection {
    /// The point of the map that is at a panel's top left.
    corner: Point,
    scale: f64,
}

impl Projection {
    fn at(&self, [x, y]: Point) -> Point {
        [(x - self.corner[0]) * self.scale, (self.corner[1] - y) * self.scale]
    }

    fn mark(&self, mark: &Mark) -> Markup {
        let placed = |points: &[Point]| outline(points.iter().map(|it| self.at(*it)));
        let unfilled = |style: &MapStyle| Appearance { fill: 0, ..style.appearance(false) };
        match mark {
            // A page is for reading a route off, and these would only crowd it.
            Mark::Strokes(_, MapStyle::Seam) | Mark::Shading { .. } => html! {},
            Mark::Credit(credit) => caption([6.0, 16.0], "start", credit),
            Mark::RoomName(corner, _, name) => {
                let [x, y] = self.at(*corner);
                caption([x + 8.0, y + 18.0], "start", name)
            }
            Mark::Area(points, style) => {
                path(&format!("{}Z", placed(points)), style.appearance(false))
            }
            Mark::Line(points, style) => path(&placed(points), unfilled(style)),
            Mark::Strokes(lines, style) => {
                path(&lines.iter().map(|it| placed(it)).collect::<String>(), unfilled(style))
            }
            Mark::Disc(middle, radius_m, style) => draw(
                Shape::Circle(self.at(*middle), radius_m * self.scale),
                style.appearance(false),
            ),
            Mark::Cells(middles, side_m, style) => {
                let dots: String =
                    middles.iter().map(|it| format!("{}h0", placed(&[*it]))).collect();
                let width = (side_m * self.scale).min(12.0).ceil() as f32;
                path(
                    &dots,
                    Appearance { fill: 0, line: style.appearance(false).fill, width, dash: None },
                )
            }
            Mark::Pin(point, name, style) => {
                let [x, y] = self.at(*point);
                let corners = style
                    .symbol()
                    .into_iter()
                    .map(|it| [x + f64::from(it[0]), y + f64::from(it[1])]);
                html! {
                    (path(&format!("{}Z", outline(corners)), Appearance { dash: None, ..style.appearance(false) }))
                    @if !name.is_empty() { (caption([x, y - 14.0], "middle", name)) }
                }
            }
        }
    }
}

fn legend(y: f64, scale: f64) -> Markup {
    let mut left = GAP;
    let keys = MapStyle::PACES.into_iter().chain(MapStyle::CELLS).map(|(style, name)| {
        let (x, shape) = (left, if let MapStyle::Cell(_) = style { "m10 -6h12v12h-12z" } else { "h22" });
        left += 46.0 + 6.8 * name.len() as f64;
        html! { (path(&format!("M{x} {y}{shape}"), style.appearance(false))) (caption([x + 28.0, y + 4.5], "start", name)) }
    });
    let (length_m, right) = (round_length_m(120.0 / scale), WIDTH - GAP - 56.0);
    html! {
        @for key in keys { (key) }
        (path(&outline([[right - length_m * scale, y], [right, y]]), MapStyle::Arrow.appearance(false)))
        (caption([right + 6.0, y + 4.5], "start", &format!("{length_m} m")))
    }
}
