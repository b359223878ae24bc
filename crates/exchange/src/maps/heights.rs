//! ESRI ASCII grids. The one crate for them panics on a damaged file, and needs each row on one line.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::DVec2;
use sandtable_model::map::{Obstacle, Outline, Relief};
use sandtable_model::{Map, counted, line_and_column, trimmed};
use sandtable_site::spot_of;

use super::features::metres_to_a_degree;
use super::reading::{Refusal, TAKE_LESS, damaged, refuse, too_many};
use super::{Imported, Report, Request, WIDEST_M, shapes};

const MOST_CELLS: usize = 16_000_000;
/// A finer grid is averaged down to about this many heights, and to no more than so many each way.
const MOST_HEIGHTS: f64 = 250_000.0;
const MOST_ACROSS: f64 = 5_000.0;
/// A cell that is smaller than this is in degrees.
const LEAST_CELL: f64 = 0.01;

/// Heights row by row from the north. A cell that has none holds NaN.
struct Grid {
    columns: usize,
    heights: Vec<f64>,
}

pub(super) fn read(text: &str, request: Request) -> Result<Imported, Refusal> {
    let number = |word: &str| {
        word.parse::<f64>().or_else(|_| word.replace(',', ".").parse()).map_err(|_| {
            let (line, _) = line_and_column(text, word.as_ptr().addr() - text.as_ptr().addr());
            damaged(format!(
                "`{}` in line {line} is not a number",
                word.chars().take(20).collect::<String>().escape_debug()
            ))
        })
    };
    let (mut words, mut header) = (text.split_whitespace().peekable(), BTreeMap::new());
    while let Some(key) =
        words.next_if(|word| word.starts_with(char::is_alphabetic) && word.parse::<f64>().is_err())
    {
        header.insert(key.to_lowercase(), number(words.next().unwrap_or(key))?);
    }
    let first_of = |keys: &[&str]| keys.iter().find_map(|key| header.get(*key).copied());
    let positive = |keys: &[&str]| {
        let value = first_of(keys).filter(|value| *value > 0.0 && value.is_finite());
        value.ok_or_else(|| damaged(format!("its header has no `{}` above 0", keys[0])))
    };
    let [columns, rows] =
        [positive(&["ncols"])?, positive(&["nrows"])?].map(|count| count.ceil() as usize);
    let (count, cell) = (
        columns.saturating_mul(rows),
        DVec2::new(positive(&["cellsize", "dx"])?, positive(&["cellsize", "dy"])?),
    );
    if count > MOST_CELLS {
        return Err(too_many("cells", count, MOST_CELLS));
    }
    let (scale, no_data) =
        (request.options.scale.unwrap_or(1.0), first_of(&["nodata_value"]).unwrap_or(-9_999.0));
    // The least number of 32 bits is a usual mark, and writers round it in their own ways.
    let is_no_data = |value: f64| value == no_data || value.is_nan() || value.abs() > 1e30;
    let height = |word| number(word).map(|it| if is_no_data(it) { f64::NAN } else { it * scale });
    let heights = words.map(height).collect::<Result<Vec<f64>, Refusal>>()?;
    if heights.len() != count {
        return Err(damaged(format!(
            "it has {}, where its header asks for {columns} by {rows}",
            counted(heights.len(), "height")
        )));
    }

    let mut report = Report::default();
    let latitude =
        first_of(&["yllcorner", "yllcenter"]).filter(|it| it.abs() <= 90.0 && cell.x < LEAST_CELL);
    let cell_m = cell
        * latitude.map_or(DVec2::splat(scale), |south| {
            metres_to_a_degree(south + cell.y * rows as f64 / 2.0)
        });
    latitude
        .iter()
        .for_each(|_| report.note("Its cells are in degrees, and were projected to metres."));
    let size_m = cell_m * DVec2::new(columns as f64, rows as f64);
    if size_m.max_element() > WIDEST_M {
        return refuse(
            format!(
                "it is {:.0} km across, and the most is {} km",
                size_m.max_element() / 1_000.0,
                WIDEST_M / 1_000.0
            ),
            TAKE_LESS,
        );
    }
    let needed_m = (size_m.element_product() / MOST_HEIGHTS)
        .sqrt()
        .max(size_m.max_element() / MOST_ACROSS)
        .max(0.1);
    let spacing = (cell_m.min_element() * (needed_m / cell_m.min_element()).ceil() * 1_000.0)
        .round()
        / 1_000.0;
    let mut grid = Grid { columns, heights }.resampled(spacing / cell_m);
    if spacing > cell_m.min_element() + 0.001 {
        report.note(format!(
            "Its cells of {} m were averaged to {spacing} m.",
            trimmed(cell_m.min_element(), 2)
        ));
    }

    let (rows, missing) = (grid.rows(), grid.heights.iter().filter(|it| it.is_nan()).count());
    if missing == grid.heights.len() {
        return refuse("none of its cells has a height", "Check that it covers the right area.");
    }
    let unsurveyed = grid.missing_from_the_edge();
    if missing > 0 {
        report.note(format!(
            "{} no data, and got the height of the nearest data.{}",
            if missing == 1 { "1 cell has".to_owned() } else { format!("{missing} cells have") },
            if unsurveyed.is_empty() {
                ""
            } else {
                " Those that reach the edge are closed to walkers, and drawn as deep water."
            }
        ));
    }
    grid.fill_from_the_nearest();
    let corner = |[row, column]: [i32; 2]| {
        spot_of(DVec2::new(column.into(), rows as f64 - f64::from(row)) * spacing)
    };
    let closed = |cells: [[i32; 2]; 2]| Obstacle {
        outline: Outline(cells.map(corner).into()),
        height: 0.0,
        floor: 0,
        material: Default::default(),
    };
    let to_the_centimetre =
        |row: &[f64]| row.iter().map(|height| (height * 100.0).round() / 100.0).collect();
    let map = Map {
        extent: Some(((0.0, 0.0), corner([0, grid.columns as i32]))),
        obstacles: shapes::boxes_of(unsurveyed).into_iter().map(closed).collect(),
        relief: Some(Relief {
            origin: spot_of(DVec2::splat(spacing / 2.0)),
            spacing,
            rows: grid.heights.chunks(grid.columns).map(to_the_centimetre).collect(),
        }),
        ..Map::default()
    };
    Ok(Imported {
        map,
        notes: report.sentences(),
        scale: Some(("unit", scale)),
        ..Imported::default()
    })
}

impl Grid {
    fn rows(&self) -> usize {
        self.heights.len() / self.columns
    }

    /// A grid whose cells are so many of these wide and high, from the south-west. Each is the mean of those that have a height.
    fn resampled(&self, step: DVec2) -> Self {
        let spans = |count: usize, step: f64| -> Vec<std::ops::Range<usize>> {
            let edge = |nth: usize| ((nth as f64 * step).round() as usize).min(count);
            let span =
                |nth: usize| edge(nth).min(count - 1)..edge(nth + 1).max(edge(nth) + 1).min(count);
            (0..((count as f64 / step).round() as usize).max(1)).map(span).collect()
        };
        let (across, up) = (spans(self.columns, step.x), spans(self.rows(), step.y));
        let mean = |rows: &std::ops::Range<usize>, columns: &std::ops::Range<usize>| {
            let cells = rows.clone().flat_map(|row| {
                &self.heights[(self.rows() - 1 - row) * self.columns..][columns.clone()]
            });
            let (sum, count) = cells
                .filter(|it| !it.is_nan())
                .fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
            sum / count
        };
        Self {
            columns: across.len(),
            heights: up
                .iter()
                .rev()
                .flat_map(|rows| across.iter().map(move |columns| mean(rows, columns)))
                .collect(),
        }
    }

    fn beside(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let (column, below) = (cell % self.columns, cell + self.columns);
        let (left, right) =
            ((column > 0).then(|| cell - 1), (column + 1 < self.columns).then_some(cell + 1));
        [left, right, cell.checked_sub(self.columns), (below < self.heights.len()).then_some(below)]
            .into_iter()
            .flatten()
    }

    /// The cells with no height that lie outside the survey, and are no gap within it.
    fn missing_from_the_edge(&self) -> BTreeSet<[i32; 2]> {
        let mut waiting: Vec<usize> =
            (0..self.heights.len()).filter(|cell| self.beside(*cell).count() < 4).collect();
        let mut found = BTreeSet::new();
        while let Some(cell) = waiting.pop() {
            if self.heights[cell].is_nan()
                && found.insert([cell / self.columns, cell % self.columns].map(|it| it as i32))
            {
                waiting.extend(self.beside(cell));
            }
        }
        found
    }

    fn fill_from_the_nearest(&mut self) {
        let mut known: VecDeque<usize> =
            (0..self.heights.len()).filter(|cell| !self.heights[*cell].is_nan()).collect();
        while let Some(cell) = known.pop_front() {
            for next in self.beside(cell) {
                if self.heights[next].is_nan() {
                    self.heights[next] = self.heights[cell];
                    known.push_back(next);
                }
            }
        }
    }
}
