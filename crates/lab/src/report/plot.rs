//! A figure as SVG.

use maud::{Markup, html};

use crate::figures::{Figure, Style};
use crate::rounding::{round_step, to_step};
use crate::{Estimate, colour_of_series};

const SIZE: [f64; 2] = [860.0, 320.0];
/// Left, right, top and bottom.
const MARGINS: [f64; 4] = [64.0, 16.0, 12.0, 46.0];
const TICKS: f64 = 7.0;

/// Maps numbers to one axis of the picture.
struct Axis {
    values: [f64; 2],
    pixels: [f64; 2],
}

impl Axis {
    fn new(values: impl Iterator<Item = f64>, margin: f64, pixels: [f64; 2]) -> Self {
        let [low, high] =
            values.fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it), high.max(it)]);
        let values = if high > low {
            [low - (high - low) * margin, high + (high - low) * margin]
        } else if high == low {
            [low - 1.0, low + 1.0]
        } else {
            [0.0, 1.0]
        };
        Self { values, pixels }
    }

    fn at(&self, value: f64) -> f64 {
        let share = (value - self.values[0]) / (self.values[1] - self.values[0]);
        ((self.pixels[0] + share * (self.pixels[1] - self.pixels[0])) * 10.0).round() / 10.0
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let step = round_step((self.values[1] - self.values[0]) / TICKS);
        let first = (self.values[0] / step).ceil();
        let ticks = (0..=TICKS as u8)
            .map(move |it| (first + f64::from(it)) * step)
            .filter(|it| *it <= self.values[1]);
        ticks.map(move |it| (it, to_step(it, step)))
    }
}

fn bounds(estimate: &Estimate) -> [f64; 2] {
    estimate.interval.unwrap_or([estimate.mean; 2])
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> Markup {
    html! { text x=(x) y=(y) text-anchor=(anchor) fill="#5c6675" { (words) } }
}

fn colour(series: usize) -> String {
    let [red, green, blue] = colour_of_series(series);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(super) fn figure(figure: &Figure) -> Markup {
    let ([width, height], [left, right, top, bottom]) = (SIZE, MARGINS);
    let points = || figure.series.iter().flat_map(|it| &it.points);
    let places = (0..figure.x_names.len()).flat_map(|it| [it as f64 - 0.5, it as f64 + 0.5]);
    let xs = Axis::new(points().map(|it| it.0).chain(places), 0.02, [left, width - right]);
    let ys =
        Axis::new(points().flat_map(|it| bounds(&it.1)).chain([0.0]), 0.03, [height - bottom, top]);
    let named = (0..).map(f64::from).zip(figure.x_names.iter().cloned());
    html! {
        figure {
            svg viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(figure.y_label) {
                @for (value, name) in ys.ticks() {
                    path d={ "M" (left) " " (ys.at(value)) "H" (width - right) } stroke="#e2e6ec" {}
                    (text(left - 8.0, ys.at(value) + 4.0, "end", &name))
                }
                @for (value, name) in named.chain(xs.ticks().filter(|_| figure.x_names.is_empty())) {
                    (text(xs.at(value), height - bottom + 16.0, "middle", &name))
                }
                (text((left + width - right) / 2.0, height - 8.0, "middle", &figure.x_label))
                g transform="rotate(-90)" { (text(-(height - bottom + top) / 2.0, 14.0, "middle", &figure.y_label)) }
                @for index in 0..figure.series.len() { (series(figure, index, [&xs, &ys])) }
            }
            figcaption.key {
                @for (index, series) in figure.series.iter().enumerate().filter(|_| figure.series.len() > 1) {
                    span { i style={ "background:" (colour(index)) } {} (series.name) } " "
                }
            }
        } "\n"
    }
}

fn series(figure: &Figure, index: usize, [xs, ys]: [&Axis; 2]) -> Markup {
    let (series, colour, (shift, own)) = (&figure.series[index], colour(index), figure.lane(index));
    let path = |y: &dyn Fn(&Estimate) -> f64| {
        series
            .points
            .iter()
            .map(|(x, it)| format!("{},{}", xs.at(*x), ys.at(y(it))))
            .collect::<Vec<_>>()
    };
    html! {
        @if figure.style == Style::Bands {
            @let edge = path(&|it| bounds(it)[0]).into_iter().chain(path(&|it| bounds(it)[1]).into_iter().rev());
            polygon points=(Vec::from_iter(edge).join(" ")) fill=(colour) opacity=".2" {}
        }
        @if figure.x_names.is_empty() {
            polyline points=(path(&|it| it.mean).join(" ")) fill="none" stroke=(colour) stroke-width="2" {}
        }
        @for (x, estimate) in series.points.iter().filter(|_| figure.style != Style::Bands) {
            @let (middle, y) = (xs.at(x + shift), ys.at(estimate.mean));
            @let [from, to] = [-own, own].map(|it| xs.at(x + shift + it / 2.0));
            @let [low, high] = bounds(estimate).map(|it| ys.at(it));
            @let whisker = format!("M{middle} {low}V{high}");
            @let title = html! { title { (series.name) ": " (estimate) } };
            @if figure.style == Style::Bars {
                path d=(format!("M{from} {}V{y}H{to}V{0}", ys.at(0.0))) fill=(colour) { (title) }
                path d=(whisker) stroke="#1c222b" {}
            } @else {
                path d=(whisker) stroke=(colour) stroke-width="1.5" {}
                circle cx=(middle) cy=(y) r="4" fill=(colour) { (title) }
            }
        }
    }
}
