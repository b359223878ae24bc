//! Draws a figure with egui_plot.

use egui::{Color32, Ui};
use egui_plot::{Bar, BarChart, FilledArea, GridMark, Line, Plot, PlotUi, Points};
use sandtable_lab::{Figure, Style, colour_of_series};

use crate::ui::theme::{self, Theme};
use crate::ui::widgets;

fn colour(series: usize) -> Color32 {
    let [red, green, blue] = colour_of_series(series);
    Color32::from_rgb(red, green, blue)
}

/// Shows a plot, and gives the x that was clicked. Without a height, it takes what is left.
pub fn show(ui: &mut Ui, figure: &Figure, height: Option<f32>) -> Option<f64> {
    if figure.series.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            figure
                .series
                .iter()
                .enumerate()
                .for_each(|(index, it)| key(ui, colour(index), &it.name))
        });
    }
    let (names, ink) = (&figure.x_names, Theme::of(ui).text);
    let mut plot = Plot::new((&figure.x_label, &figure.y_label))
        .height(height.unwrap_or(ui.available_height()).max(120.0))
        .x_axis_label(&figure.x_label)
        .y_axis_label(&figure.y_label)
        .include_y(0.0)
        .grid_color(Theme::of(ui).control_hovered)
        .allow_scroll(false)
        .allow_drag(false)
        .show_crosshair(false)
        .label_formatter(|hovered| match hovered {
            egui_plot::HoverPosition::NearDataPoint { plot_name, position, .. } => {
                let series = figure.series.iter().find(|it| it.name == *plot_name)?;
                let off = |x: f64| (x - position.x).abs();
                let (x, estimate) =
                    series.points.iter().min_by(|a, b| off(a.0).total_cmp(&off(b.0)))?;
                let at = names
                    .get(*x as usize)
                    .cloned()
                    .unwrap_or_else(|| format!("{} {x}", figure.x_label));
                Some(format!("{plot_name}, {at}\n{estimate}"))
            }
            egui_plot::HoverPosition::Elsewhere { .. } => None,
        });
    if !names.is_empty() {
        plot = plot
            .include_x(-0.5)
            .include_x(names.len() as f64 - 0.5)
            .x_grid_spacer(|_| {
                (0..names.len())
                    .map(|it| GridMark { value: it as f64, step_size: names.len() as f64 })
                    .collect()
            })
            .x_axis_formatter(|mark, _| {
                names.get(mark.value as usize).cloned().unwrap_or_default()
            });
    }
    let shown = plot.show(ui, |plot| {
        (0..figure.series.len()).for_each(|index| series(plot, figure, index, ink));
        plot.pointer_coordinate()
    });
    widgets::name(
        &shown.response,
        &format!(
            "Plot of {} by {}",
            figure.y_label,
            if figure.x_label.is_empty() { "outcome" } else { &figure.x_label }
        ),
    );
    shown.inner.filter(|_| shown.response.clicked()).map(|it| it.x)
}

fn key(ui: &mut Ui, colour: Color32, name: &str) {
    let text =
        ui.painter().layout_no_wrap(name.to_owned(), theme::small_font(), Theme::of(ui).text);
    let (_, rect) = ui.allocate_space(text.size() + egui::vec2(20.0, 0.0));
    ui.painter().rect_filled(
        egui::Rect::from_center_size(
            rect.left_center() + egui::vec2(6.0, 0.0),
            egui::Vec2::splat(10.0),
        ),
        2,
        colour,
    );
    ui.painter().galley(rect.min + egui::vec2(16.0, 0.0), text, colour);
}

fn series(plot: &mut PlotUi, figure: &Figure, index: usize, ink: Color32) {
    let (own, colour, (shift, width)) = (&figure.series[index], colour(index), figure.lane(index));
    let means = || own.points.iter().map(|(x, it)| [x + shift, it.mean]).collect::<Vec<_>>();
    let bounds =
        || own.points.iter().map(|(x, it)| (x + shift, it.interval.unwrap_or([it.mean; 2])));
    match figure.style {
        Style::Bands => {
            let [xs, lows, highs]: [Vec<f64>; 3] = [0, 1, 2]
                .map(|part| bounds().map(|(x, [low, high])| [x, low, high][part]).collect());
            plot.add(
                FilledArea::new("", &xs, &lows, &highs)
                    .fill_color(colour.gamma_multiply(0.22))
                    .allow_hover(false),
            );
        }
        Style::Bars => {
            let bar = |(x, estimate): &(f64, sandtable_lab::Estimate)| {
                Bar::new(x + shift, estimate.mean)
                    .width(width)
                    .fill(colour)
                    .name(format!("{}\n{estimate}", own.name))
            };
            let bars = BarChart::new(&own.name, own.points.iter().map(bar).collect());
            plot.bar_chart(
                bars.color(colour).element_formatter(Box::new(|bar, _| bar.name.clone())),
            );
        }
        Style::Points => plot.points(Points::new(&own.name, means()).radius(4.0).color(colour)),
    }
    if figure.x_names.is_empty() {
        plot.line(Line::new(&own.name, means()).color(colour).width(2.0));
    }
    for (x, [low, high]) in bounds().filter(|it| figure.style != Style::Bands && it.1[0] < it.1[1])
    {
        let colour = if figure.style == Style::Points { colour } else { ink };
        plot.line(
            Line::new("", vec![[x, low], [x, high]]).color(colour).width(1.3).allow_hover(false),
        );
    }
}
