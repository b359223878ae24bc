//! Marks as an SVG document, with a panel to each floor.

use std::fmt::Write;

use sandtable_model::{OutputKind, is_sealed, sealed};
use sandtable_planner::Point;

use super::{Ink, Look, Mark, round_length_m};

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

/// `frame` is the part of the map that each panel shows.
pub fn document(title: &str, [least, greatest]: [Point; 2], panels: &[Panel]) -> String {
    let (size, count) = ([0, 1].map(|axis| greatest[axis] - least[axis]), panels.len() as f64);
    let scale = (((WIDTH - GAP) / count.min(2.0) - GAP) / size[0]).min(MOST_HEIGHT / size[1]);
    let [width, height] = size.map(|it| (it * scale).round());
    let bottom = (count / 2.0).ceil() * (HEADING + height);
    let mut page = Page { text: String::new(), corner: [least[0], greatest[1]], scale };
    page.add(format_args!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{0}" viewBox="0 0 {WIDTH} {0}" font-family="sans-serif" font-size="13">"#,
        bottom + LEGEND
    ));
    page.add(format_args!(
        r##"<title>{}</title><rect width="100%" height="100%" fill="#fff"/>"##,
        escaped(title)
    ));
    for (nth, panel) in panels.iter().enumerate() {
        let [x, y] = [
            GAP + (nth % 2) as f64 * (width + GAP),
            HEADING + (nth / 2) as f64 * (HEADING + height),
        ];
        page.caption([x, y - 8.0], "start", &panel.title);
        page.add(format_args!(r#"<svg x="{x}" y="{y}" width="{width}" height="{height}">"#));
        panel.marks.iter().for_each(|mark| page.mark(mark));
        page.add(format_args!("</svg>"));
    }
    page.legend(bottom + LEGEND / 2.0);
    page.add(format_args!("</svg>"));
    sealed(&page.text, SEAL)
}

/// Names are the author's text, and must stay text.
fn escaped(text: &str) -> String {
    let printable =
        text.chars().filter(|it| !it.is_control() && !matches!(it, '\u{fffe}' | '\u{ffff}'));
    sandtable_model::escape_markup(&printable.collect::<String>())
}

fn paint(name: &str, colour: u32) -> String {
    match colour & 0xff {
        0 => format!(r#"{name}="none""#),
        0xff => format!(r##"{name}="#{:06x}""##, colour >> 8),
        alpha => format!(
            r##"{name}="#{:06x}" {name}-opacity="{:.2}""##,
            colour >> 8,
            f64::from(alpha) / 255.0
        ),
    }
}

fn style(Look { fill, line, width, dash }: Look) -> String {
    let ends = dash.map_or(r#"stroke-linecap="round""#.to_owned(), |[on, off]| {
        format!(r#"stroke-dasharray="{on} {off}""#)
    });
    format!(r#"{} {} stroke-width="{width}" {ends}"#, paint("fill", fill), paint("stroke", line))
}

fn outline(points: impl IntoIterator<Item = Point>) -> String {
    let points: Vec<String> = points.into_iter().map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
    format!("M{}", points.join(" "))
}

struct Page {
    text: String,
    /// The point of the map that is at a panel's top left.
    corner: Point,
    scale: f64,
}

impl Page {
    fn add(&mut self, line: std::fmt::Arguments) {
        let _ = writeln!(self.text, "{line}");
    }

    fn at(&self, [x, y]: Point) -> Point {
        [(x - self.corner[0]) * self.scale, (self.corner[1] - y) * self.scale]
    }

    fn path(&mut self, data: &str, look: Look) {
        if !data.is_empty() {
            self.add(format_args!(r#"<path d="{data}" {}/>"#, style(look)));
        }
    }

    fn caption(&mut self, [x, y]: Point, anchor: &str, text: &str) {
        let colour = paint("fill", Ink::Caption.look(false).fill);
        self.add(format_args!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" {colour}>{}</text>"#,
            escaped(text)
        ));
    }

    fn mark(&mut self, mark: &Mark) {
        let placed = |points: &[Point]| outline(points.iter().map(|it| self.at(*it)));
        let unfilled = |ink: &Ink| Look { fill: 0, ..ink.look(false) };
        match mark {
            Mark::Area(points, ink) => self.path(&format!("{}Z", placed(points)), ink.look(false)),
            Mark::Line(points, ink) => self.path(&placed(points), unfilled(ink)),
            Mark::Strokes(lines, ink) => {
                self.path(&lines.iter().map(|it| placed(it)).collect::<String>(), unfilled(ink))
            }
            Mark::Disc(middle, radius_m, ink) => {
                let ([x, y], radius) = (self.at(*middle), radius_m * self.scale);
                self.add(format_args!(
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {}/>"#,
                    style(ink.look(false))
                ));
            }
            Mark::Cells(middles, side_m, ink) => {
                let dots: String =
                    middles.iter().map(|it| format!("{}h0", placed(&[*it]))).collect();
                let width = (side_m * self.scale).min(12.0).ceil() as f32;
                self.path(&dots, Look { fill: 0, line: ink.look(false).fill, width, dash: None });
            }
            Mark::Pin(point, caption, ink) => {
                let [x, y] = self.at(*point);
                let corners =
                    ink.symbol().into_iter().map(|it| [x + f64::from(it[0]), y + f64::from(it[1])]);
                self.path(
                    &format!("{}Z", outline(corners)),
                    Look { dash: None, ..ink.look(false) },
                );
                if !caption.is_empty() {
                    self.caption([x, y - 14.0], "middle", caption);
                }
            }
        }
    }

    fn legend(&mut self, y: f64) {
        let mut x = GAP;
        for (ink, name) in Ink::PACES.into_iter().chain(Ink::CELLS) {
            let shape = if let Ink::Cell(_) = ink { "m10 -6h12v12h-12z" } else { "h22" };
            self.path(&format!("M{x} {y}{shape}"), ink.look(false));
            self.caption([x + 28.0, y + 4.5], "start", name);
            x += 46.0 + 6.8 * name.len() as f64;
        }
        let length_m = round_length_m(120.0 / self.scale);
        let right = WIDTH - GAP - 56.0;
        self.path(
            &outline([[right - length_m * self.scale, y], [right, y]]),
            Ink::Arrow.look(false),
        );
        self.caption([right + 6.0, y + 4.5], "start", &format!("{length_m} m"));
    }
}
