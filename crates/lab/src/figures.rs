//! What the plots of some results show. The window and the report both draw these.

use crate::results::Slice;
use crate::rounding::{round_step, to_step};
use crate::{Estimate, Results};

const MOST_BINS: f64 = 20.0;

#[derive(Clone, Debug)]
pub struct Figure {
    pub x_label: String,
    pub y_label: String,
    /// The names of the places 0, 1, 2 and so on. With none, x is a number.
    pub x_names: Vec<String>,
    pub style: Style,
    pub series: Vec<Series>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Bars, with those of all series side by side at each named place.
    Bars,
    /// Points with their intervals. Lines join them if x is a number.
    Points,
    /// A line in a band.
    Bands,
}

#[derive(Clone, Debug)]
pub struct Series {
    pub name: String,
    /// The points, in the order of x.
    pub points: Vec<(f64, Estimate)>,
}

impl Figure {
    /// How far a series is drawn beside its x, so as not to hide the others, and how much room it has.
    pub fn lane(&self, series: usize) -> (f64, f64) {
        let width = match self.style {
            Style::Bars => 0.8,
            Style::Points if !self.x_names.is_empty() => 0.3,
            _ => 0.0,
        };
        let own = width / self.series.len() as f64;
        (own * (series as f64 + 0.5) - width / 2.0, own)
    }
}

impl Results {
    fn figure(
        &self,
        style: Style,
        labels: [&str; 2],
        points: impl Fn(usize) -> Vec<(f64, Estimate)>,
    ) -> Figure {
        let series = self
            .combinations()
            .map(|it| Series { name: self.experiment.label(it), points: points(it) })
            .collect();
        let [x_label, y_label] = labels.map(str::to_owned);
        Figure { x_label, y_label, x_names: Vec::new(), style, series }
    }

    /// How many runs have each value, with the values that each place stands for.
    pub fn histogram(&self, column: usize) -> (Figure, Vec<std::ops::Range<f64>>) {
        let all = || self.rows.iter().filter_map(|it| it.value(column));
        let (least, most) =
            (all().reduce(f64::min).unwrap_or(0.0), all().reduce(f64::max).unwrap_or(0.0));
        let is_whole = all().all(|it| it.fract() == 0.0);
        let finest = if is_whole || most == least { 1.0 } else { 0.0 };
        let width = round_step(((most - least) / MOST_BINS).max(finest));
        let bin_of = |value: f64| (value / width + 0.5).floor() as i64;
        let middles = || (bin_of(least)..=bin_of(most)).map(|it| it as f64 * width);
        let figure = self.figure(Style::Bars, [&self.title_of(column), "runs"], |combination| {
            let mut bins = std::collections::BTreeMap::<i64, f64>::new();
            self.values(column, combination)
                .into_iter()
                .for_each(|it| *bins.entry(bin_of(it) - bin_of(least)).or_default() += 1.0);
            bins.into_iter()
                .map(|(bin, mean)| (bin as f64, Estimate { runs: 1, mean, interval: None }))
                .collect()
        });
        let x_names = middles().map(|it| to_step(it, width)).collect();
        (
            Figure { x_names, ..figure },
            middles().map(|it| it - width / 2.0..it + width / 2.0).collect(),
        )
    }

    /// A measure's values over time, or its outcomes side by side. None for one that has a single value.
    pub fn overview(&self, measure: usize) -> Option<Figure> {
        let (columns, name) = (self.columns_of(measure), &self.experiment.measures[measure].name);
        let slices = || columns.iter().map(|it| &self.columns[*it].slice);
        let points = |combination| {
            let xs = slices().zip(0..).map(|(slice, nth)| {
                if let Slice::At(seconds) = slice { *seconds } else { f64::from(nth) }
            });
            xs.zip(&columns)
                .filter_map(|(x, column)| Some((x, self.estimate(*column, combination)?)))
                .collect()
        };
        let x_names = slices()
            .filter_map(|it| if let Slice::Outcome(name) = it { Some(name.clone()) } else { None })
            .collect();
        match slices().next()? {
            Slice::Whole => None,
            Slice::At(_) => Some(self.figure(Style::Bands, ["seconds", name], points)),
            Slice::Outcome(_) => {
                Some(Figure { x_names, ..self.figure(Style::Bars, ["", name], points) })
            }
        }
    }

    /// A series for each combination of the other factors.
    pub fn over_factor(&self, column: usize, factor: usize) -> Figure {
        let (experiment, varied) = (&self.experiment, &self.experiment.factors[factor]);
        let numbers: Option<Vec<f64>> = varied
            .levels
            .iter()
            .map(|it| it.parse().ok().filter(|it: &f64| it.is_finite() && varied.labels.is_empty()))
            .collect();
        let mut series: Vec<Series> = Vec::new();
        for combination in self.combinations() {
            let (name, level) = (
                experiment.label_without(combination, Some(factor)),
                experiment.levels_in(combination)[factor],
            );
            let own = match series.iter().position(|it| it.name == name) {
                Some(index) => &mut series[index],
                None => series.push_mut(Series { name, points: Vec::new() }),
            };
            let x = numbers.as_ref().map_or(level as f64, |it| it[level]);
            own.points.extend(self.estimate(column, combination).map(|it| (x, it)));
            own.points.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let named = (0..varied.levels.len()).filter(|_| numbers.is_none());
        let x_names = named.map(|level| varied.level_name(level)).collect();
        Figure {
            x_label: varied.name.clone(),
            y_label: self.title_of(column),
            x_names,
            style: Style::Points,
            series,
        }
    }
}

/// A series' colour, from Okabe and Ito's palette, which colour-blind readers can tell apart. It reads on dark and on light.
pub fn colour_of_series(series: usize) -> [u8; 3] {
    const COLOURS: [[u8; 3]; 8] = [
        [0, 114, 178],
        [230, 159, 0],
        [0, 158, 115],
        [204, 121, 167],
        [86, 180, 233],
        [213, 94, 0],
        [140, 140, 140],
        [200, 190, 50],
    ];
    COLOURS[series % COLOURS.len()]
}
