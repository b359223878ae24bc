//! Targets as a table that a spreadsheet saves.

use std::collections::BTreeMap;

use sandtable_model::experiment::{Across, Aim, Experiment, MeasureTiming, Target};
use sandtable_model::{Roster, csv_of, did_you_mean, table_rows};

use super::statement::percent_of;

/// The columns besides the factors'. Those from `value` on say what is wanted, and how.
const COLUMNS: [&str; 9] =
    ["measure", "outcome", "time_s", "value", "low", "high", "tolerance", "source", "held_out"];
const OTHER_NAMES: [(&str, &str); 8] = [
    ("seconds", "time_s"),
    ("time", "time_s"),
    ("time_(s)", "time_s"),
    ("target", "value"),
    ("from", "low"),
    ("to", "high"),
    ("min", "low"),
    ("max", "high"),
];

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
enum Column<'a> {
    Own(&'static str),
    Factor(usize),
    /// The values of a measure, or of one of its outcomes.
    Values(usize, Option<&'a str>),
}

fn outcomes(experiment: &Experiment, measure: usize) -> Vec<&str> {
    match &experiment.measures[measure].take {
        MeasureTiming::FirstOf { outcomes, otherwise } => {
            outcomes.iter().map(|it| it.name.as_str()).chain([otherwise.as_str()]).collect()
        }
        _ => Vec::new(),
    }
}

/// Every header that means something, with what it means.
fn known_columns(experiment: &Experiment) -> Vec<(String, Column<'_>)> {
    let factors = experiment
        .factors
        .iter()
        .enumerate()
        .map(|(index, it)| (it.name.clone(), Column::Factor(index)));
    let own = COLUMNS
        .map(|name| (name, name))
        .into_iter()
        .chain(OTHER_NAMES)
        .map(|(name, meant)| (name.to_owned(), Column::Own(meant)));
    let mut all: Vec<_> = factors.chain(own).collect();
    for (index, measure) in experiment.measures.iter().enumerate() {
        all.push((measure.name.clone(), Column::Values(index, None)));
        for outcome in outcomes(experiment, index) {
            all.extend(
                [outcome.to_owned(), format!("{}: {outcome}", measure.name)]
                    .map(|name| (name, Column::Values(index, Some(outcome)))),
            );
        }
    }
    all
}

/// The experiment's targets, with a row for each value.
pub fn sheet_of(experiment: &Experiment) -> String {
    let factors = || experiment.factors.iter().map(|it| it.name.clone());
    let mut rows = vec![factors().chain(COLUMNS.map(str::to_owned)).collect()];
    for (measure, Target { at, aim, tolerance, source, held_out }) in experiment.targets() {
        let (none, text) = (String::new, f64::to_string);
        let wanted: Vec<[String; 5]> = match aim {
            Aim::Value(value) => vec![[none(), none(), text(value), none(), none()]],
            Aim::Range(low, high) => vec![[none(), none(), none(), text(low), text(high)]],
            Aim::Curve(points) => points
                .iter()
                .map(|(seconds, value)| [none(), text(seconds), text(value), none(), none()])
                .collect(),
            Aim::Shares(shares) => shares
                .iter()
                .map(|(name, share)| [name.clone(), none(), text(share), none(), none()])
                .collect(),
        };
        for cells in wanted {
            let levels = factors().map(|name| at.get(&name).cloned().unwrap_or_default());
            let rest =
                [text(tolerance), source.clone(), if *held_out { "yes" } else { "" }.to_owned()];
            rows.push(
                levels
                    .chain([experiment.measures[measure].name.clone()])
                    .chain(cells)
                    .chain(rest)
                    .collect(),
            );
        }
    }
    csv_of(rows.into_iter())
}

/// The experiment with a table's targets, each in place of any that its measure had for the same levels, and how many they are.
///
/// `source` is for the targets that name none. A refusal is worded to follow the file's name.
pub fn read_sheet(
    experiment: &Experiment,
    text: &str,
    source: &str,
) -> Result<(Experiment, usize), String> {
    let known = known_columns(experiment);
    let column = |header: &String| {
        known
            .iter()
            .find(|(name, _)| Roster::key(name) == Roster::key(header))
            .map(|(_, column)| *column)
    };
    let has_values = |cells: &[String]| {
        cells
            .iter()
            .filter_map(column)
            .any(|it| matches!(it, Column::Own("value" | "low") | Column::Values(..)))
    };
    let (rows, thousands) =
        table_rows(text, has_values).map_err(|reason| format!("cannot be read: {reason}"))?;
    let Some(((first_line, header), rows)) =
        rows.split_first().filter(|(_, rows)| !rows.is_empty())
    else {
        return Err("has no targets. Give it a header such as `measure,value,tolerance`, and a row for each target.".to_owned());
    };
    let understood = |header: &String| match column(header) {
        None if !header.is_empty()
            && !["note", "comment", "remark", "description"]
                .iter()
                .any(|it| Roster::key(header).starts_with(it)) =>
        {
            let remedy = did_you_mean(
                header,
                known.iter().map(|(name, _)| name.as_str()),
                "Name it after a factor, a measure or an outcome, or call it `notes`.",
            );
            Err(format!(
                "has a column `{header}` in line {first_line}, which means nothing here. {remedy}"
            ))
        }
        column => Ok(column),
    };
    let columns: Vec<Option<Column>> = header.iter().map(understood).collect::<Result<_, _>>()?;
    let mut found = BTreeMap::new();
    for (line, cells) in rows {
        let in_line = |reason| format!("has a mistake in line {line}: {reason}");
        if cells.len() > columns.len() {
            return Err(in_line("it has more cells than the header. Put a number with a decimal comma in quotation marks.".to_owned()));
        }
        let cells = columns
            .iter()
            .zip(cells)
            .filter_map(|(column, cell)| Some(((*column)?, cell.as_str())))
            .filter(|(_, cell)| !cell.is_empty());
        Line { experiment, cells: cells.collect(), thousands }
            .add_to(&mut found)
            .map_err(in_line)?;
    }
    let (mut edited, count) = (experiment.clone(), found.len());
    for ((measure, at), (mut target, is_in_percent)) in found {
        let measure = &mut edited.measures[measure];
        if is_in_percent {
            target.tolerance = percent_of(&target.aim, target.tolerance);
        } else if target.tolerance.is_nan() {
            let is_small = match &target.aim {
                Aim::Value(most) | Aim::Range(_, most) => (0.0..=1.0).contains(most),
                Aim::Curve(points) => points.iter().all(|(_, value)| (0.0..=1.0).contains(value)),
                Aim::Shares(_) => true,
            };
            target.tolerance =
                Target::new(target.aim.clone(), is_small && measure.across == Across::Mean)
                    .tolerance;
        }
        if target.source.is_empty() {
            source.clone_into(&mut target.source);
        }
        match measure.targets.iter_mut().find(|old| old.at == at) {
            Some(old) => *old = target,
            None => measure.targets.push(target),
        }
    }
    Ok((edited, count))
}

/// The targets so far, by their measures and levels. A tolerance is NaN until a row gives it.
/// Each is with whether that is in percent, which for a curve is worked out only when all its points are known.
type Found = BTreeMap<(usize, BTreeMap<String, String>), (Target, bool)>;

/// The cells of a row that are not empty.
struct Line<'a> {
    experiment: &'a Experiment,
    cells: Vec<(Column<'a>, &'a str)>,
    thousands: char,
}

impl<'a> Line<'a> {
    fn cell(&self, name: &'static str) -> Option<&'a str> {
        self.cells.iter().find(|(column, _)| *column == Column::Own(name)).map(|(_, cell)| *cell)
    }

    fn number(&self, cell: &str) -> Result<f64, String> {
        if Roster::may_have_thousands(cell, self.thousands) {
            return Err(format!(
                "`{cell}` can be read in two ways. Write {} for thousands, or {cell}0 for decimals.",
                cell.replace(self.thousands, "")
            ));
        }
        Roster::number(cell)
            .ok_or_else(|| format!("`{cell}` is not a number. Write one such as 0.3 or 30%."))
    }

    fn number_in(&self, name: &'static str) -> Result<Option<f64>, String> {
        self.cell(name).map(|cell| self.number(cell)).transpose()
    }

    fn levels(&self) -> Result<BTreeMap<String, String>, String> {
        let factors = self.cells.iter().filter_map(|(column, cell)| {
            if let Column::Factor(index) = column {
                Some((&self.experiment.factors[*index], *cell))
            } else {
                None
            }
        });
        let level = |(factor, cell): (&sandtable_model::experiment::Factor, &str)| {
            let names: Vec<String> =
                (0..factor.levels.len()).map(|level| factor.level_name(level)).collect();
            let by_value = || {
                factor.levels.iter().position(|level| {
                    Roster::number(cell).is_some_and(|it| Some(it) == Roster::number(level))
                })
            };
            let index = match factor.level_called(cell).or_else(by_value) {
                Some(index) => index,
                None => position(
                    &format!("level of `{}` called", factor.name),
                    cell,
                    names.iter().map(String::as_str).collect(),
                )?,
            };
            Ok((factor.name.clone(), names[index].clone()))
        };
        factors.map(level).collect()
    }

    /// The measure and the outcome that its cells name. An experiment's only measure needs no name.
    fn measure(&self) -> Result<(usize, Option<&'a str>), String> {
        let (measures, outcome) = (&self.experiment.measures, self.cell("outcome"));
        let has_outcome = |index: &usize| {
            outcome.is_some_and(|cell| {
                outcomes(self.experiment, *index)
                    .iter()
                    .any(|it| Roster::key(it) == Roster::key(cell))
            })
        };
        let measure = match self.cell("measure") {
            Some(cell) => {
                position("measure", cell, measures.iter().map(|it| it.name.as_str()).collect())?
            }
            None if measures.len() == 1 => 0,
            None => (0..measures.len())
                .find(has_outcome)
                .ok_or("it names no measure. Name one in a column `measure`.")?,
        };
        let all = outcomes(self.experiment, measure);
        Ok((
            measure,
            outcome
                .map(|cell| position("outcome", cell, all.clone()))
                .transpose()?
                .map(|index| all[index]),
        ))
    }

    fn add_to(&self, found: &mut Found) -> Result<(), String> {
        let mut wanted = Vec::new();
        for (column, cell) in &self.cells {
            match column {
                Column::Values(measure, outcome) => {
                    wanted.push(((*measure, *outcome), Aim::Value(self.number(cell)?)))
                }
                Column::Own("value") => {
                    wanted.push((self.measure()?, Aim::Value(self.number(cell)?)))
                }
                _ => {}
            }
        }
        match (self.number_in("low")?, self.number_in("high")?) {
            (Some(_), Some(_)) if self.cell("value").is_some() => {
                return Err("it has both a value and a range. Keep one of the two.".to_owned());
            }
            (Some(low), Some(high)) => wanted.push((self.measure()?, Aim::Range(low, high))),
            (None, None) if !wanted.is_empty() => {}
            _ => {
                return Err(
                    "it needs a value, or both `low` and `high`. Fill that in, or delete the row."
                        .to_owned(),
                );
            }
        }
        let held_out = match self.cell("held_out").map(str::to_lowercase).as_deref() {
            None | Some("no" | "false" | "0") => false,
            Some("yes" | "true" | "1" | "x") => true,
            Some(other) => {
                return Err(format!(
                    "`{other}` does not say whether it is held out. Write yes or no."
                ));
            }
        };
        let (at, tolerance) = (self.levels()?, self.number_in("tolerance")?);
        let time = self
            .cell("time_s")
            .map(|cell| self.number(cell.trim_end_matches(['s', ' '])))
            .transpose()?;
        for ((measure, outcome), aim) in wanted {
            let aim = match (aim, outcome, time) {
                (aim, None, None) => aim,
                (Aim::Value(share), Some(outcome), None) => {
                    Aim::Shares([(outcome.to_owned(), share)].into())
                }
                (Aim::Value(value), None, Some(seconds)) => Aim::Curve(vec![(seconds, value)]),
                _ => {
                    return Err(
                        "an outcome or a time takes one value. Give that, and a tolerance."
                            .to_owned(),
                    );
                }
            };
            let is_a_sum =
                outcome.is_none() && self.experiment.measures[measure].across == Across::Sum;
            let is_its_value = |column: &Column| {
                matches!(column, Column::Own("value" | "low" | "high"))
                    || *column == Column::Values(measure, None)
            };
            if is_a_sum
                && self
                    .cells
                    .iter()
                    .any(|(column, cell)| is_its_value(column) && cell.ends_with('%'))
            {
                return Err(format!(
                    "`{}` is a sum, and not a share. Give a plain number, or take its Mean.",
                    self.experiment.measures[measure].name
                ));
            }
            let is_in_percent = self.cell("tolerance").is_some_and(|it| it.ends_with('%'));
            let key = (measure, at.clone());
            let differs = |(earlier, was_in_percent): &(Target, bool)| {
                tolerance.is_some_and(|it| {
                    (it, is_in_percent) != (earlier.tolerance, *was_in_percent)
                        && !earlier.tolerance.is_nan()
                }) || self
                    .cell("source")
                    .is_some_and(|it| it != earlier.source && !earlier.source.is_empty())
                    || (self.cell("held_out").is_some() && held_out != earlier.held_out)
            };
            if found.get(&key).is_some_and(differs) {
                return Err("an earlier row of this target has another tolerance or source, or differs in being held out. Make them the same.".to_owned());
            }
            match (found.get_mut(&key).map(|(target, _)| &mut target.aim), aim) {
                (None, aim) => {
                    _ = found.insert(
                        key.clone(),
                        (
                            Target {
                                at: at.clone(),
                                tolerance: f64::NAN,
                                ..Target::new(aim, false)
                            },
                            false,
                        ),
                    )
                }
                (Some(Aim::Shares(old)), Aim::Shares(new))
                    if new.keys().all(|name| !old.contains_key(name)) =>
                {
                    old.extend(new)
                }
                (Some(Aim::Curve(old)), Aim::Curve(new))
                    if old.len() < Experiment::MOST_SAMPLES as usize
                        && old.iter().all(|it| it.0 != new[0].0) =>
                {
                    old.extend(new)
                }
                _ => {
                    return Err(format!(
                        "an earlier row has a target for `{}` too, or its curve has over 1,000 points. Delete this row.",
                        self.experiment.measures[measure].name
                    ));
                }
            }
            found.entry(key).and_modify(|(target, was_in_percent)| {
                *was_in_percent |= is_in_percent;
                target.held_out |= held_out;
                target.tolerance = tolerance.unwrap_or(target.tolerance);
                self.cell("source").inspect(|source| (**source).clone_into(&mut target.source));
            });
        }
        Ok(())
    }
}

/// The position of the name that a cell has, whatever its capitals.
fn position(kind: &str, cell: &str, names: Vec<&str>) -> Result<usize, String> {
    names.iter().position(|name| Roster::key(name) == Roster::key(cell)).ok_or_else(|| {
        format!(
            "there is no {kind} `{cell}`. {}",
            did_you_mean(
                cell,
                names.iter().copied(),
                &format!("Choose one of: {}.", names.join(", "))
            )
        )
    })
}
