//! Rosters: which attribute or category each column is, and each individual's values.

use sandtable_model::{self as model, Place, Problem, Remedy, closest, did_you_mean};
use sandtable_runtime::Value;
use sandtable_runtime::code::Type;

use super::Declarer;
use crate::{Individual, Roster};

impl Declarer<'_> {
    pub(super) fn rosters(&mut self) {
        for (name, path, stored) in self.project.by_stem::<model::Roster>() {
            let (file, name_column) = (Place::file(path), stored.name_column());
            let columns = self.columns(stored, &file);
            let mut individuals: Vec<Individual> = Vec::new();
            for (row, cells) in stored.rows.iter().enumerate() {
                let place = |column| file.item("rows", row).item("columns", column);
                let name = cells[name_column].clone();
                let who =
                    if name.is_empty() { format!("individual {}", row + 1) } else { name.clone() };
                let mut values = Vec::new();
                for (index, (global, cell)) in columns.iter().zip(cells).enumerate() {
                    let Some(global) = global.as_ref().filter(|_| !cell.is_empty()) else {
                        continue;
                    };
                    match self.cell(stored, global, cell) {
                        Ok(value) => values.push((global.clone(), value)),
                        Err((fault, remedy)) => {
                            let cause = format!(
                                "in the row of {who} and the column {}, `{cell}` {fault}",
                                stored.columns[index]
                            );
                            let place = place(index);
                            self.problems.push(Problem::error("roster", place, cause, remedy));
                        }
                    }
                }
                individuals.push(Individual { name, values });
            }
            let names = individuals.iter().enumerate().filter(|it| !it.1.name.is_empty());
            let mut seen = std::collections::BTreeSet::new();
            for (row, it) in names.filter(|(_, it)| !seen.insert(&it.name)) {
                let (place, cause) = (
                    file.item("rows", row).item("columns", name_column),
                    format!("two rows are called {}", it.name),
                );
                let remedy = "Rename one of the two.";
                self.problems.push(Problem::warning("duplicate-name", place, cause, remedy));
            }
            let is_a_summary = |name: &str| {
                ["total", "totals", "sum", "average", "mean"].contains(&&*name.to_lowercase())
            };
            for (row, it) in individuals.iter().enumerate().filter(|(_, it)| is_a_summary(&it.name))
            {
                let place = file.item("rows", row).item("columns", name_column);
                let cause = format!("the row {} is read as one more individual", it.name);
                self.problems.push(Problem::warning(
                    "roster",
                    place,
                    cause,
                    "Delete it if it sums up the others.",
                ));
            }
            let globals = columns.into_iter().flatten().collect();
            self.symbols.rosters.push(Roster { name: name.to_owned(), globals, individuals });
        }
    }

    /// The global that each column sets, if it sets one.
    fn columns(&mut self, roster: &model::Roster, file: &Place) -> Vec<Option<String>> {
        let known: Vec<&str> = self.symbols.traits().collect();
        let mut found: Vec<Option<String>> = Vec::new();
        for (index, column) in roster.columns.iter().enumerate() {
            let (place, key) = (file.item("columns", index), model::Roster::key(column));
            let global = self.symbols.trait_of_column(column);
            let is_unused = column.is_empty() && roster.rows.iter().all(|it| it[index].is_empty());
            self.problems.extend(match global {
                _ if index == roster.name_column() || is_unused => None,
                Some(global) if found.iter().flatten().any(|it| it == global) => {
                    let cause = format!("`{global}` has two columns");
                    Some(Problem::error("duplicate-name", place, cause, "Delete one of the two."))
                }
                Some(_) => None,
                None => Some(match closest(&key, known.iter().copied()) {
                    Some(meant) => Problem::error(
                        "unknown-name",
                        place,
                        format!("there is no attribute `{column}`"),
                        Remedy::respell(column, meant),
                    ),
                    None => {
                        let cause = format!(
                            "the column `{column}` is no attribute or category, so it sets nothing"
                        );
                        let remedy = "Declare it among the catalog's attributes, or delete it.";
                        Problem::warning("roster", place, cause, remedy)
                    }
                }),
            });
            found.push(global.filter(|_| index != roster.name_column()).map(str::to_owned));
        }
        found
    }

    /// A cell's value, or else what is wrong with it and the remedy.
    fn cell(
        &self,
        roster: &model::Roster,
        global: &str,
        cell: &str,
    ) -> Result<Value, (&'static str, Remedy)> {
        let code = &self.symbols.code;
        let slot = code.globals.find(global).ok_or(("sets nothing", "".into()))?;
        if let Type::Enum(_) = slot.ty {
            let names = self.symbols.choices_of(slot.ty);
            let index = names
                .iter()
                .position(|it| it == cell)
                .or_else(|| names.iter().position(|it| it.to_lowercase() == cell.to_lowercase()));
            let value =
                index.and_then(|index| code.convert(names[index].as_str().into(), slot.ty).ok());
            let choices = format!("Write one of {}.", names[1..].join(", "));
            return value.ok_or_else(|| {
                (
                    "is not one of its descriptors",
                    did_you_mean(cell, names.iter().map(String::as_str), &choices),
                )
            });
        }
        let unit = self.symbols.attribute(global).map_or("", |attribute| &attribute.unit);
        let cell = cell.strip_suffix(unit).unwrap_or(cell).trim_end();
        let number = model::Roster::number(cell).ok_or((
            "is not a number",
            "Write one such as 0.7 or 70%, or leave the cell empty.".into(),
        ))?;
        let [least, most] = self.symbols.bounds_of(global).unwrap_or([f64::MIN, f64::MAX]);
        let has_own_scale = !self.symbols.is_from_0_to_1(global);
        if has_own_scale && roster.is_ambiguous(cell) {
            let whole = cell.replace([',', '.'], "");
            Err((
                "can be read in two ways",
                format!("Write {whole} for thousands, or {cell}0 for decimals.").into(),
            ))
        } else if (least..=most).contains(&number) {
            Ok(number.into())
        } else if has_own_scale {
            Err((
                "is beyond the attribute's range",
                format!("Give a number from {least} to {most}.").into(),
            ))
        } else {
            Err(("is not from 0 to 1", "Write 70% as 0.7, or with its percent sign.".into()))
        }
    }
}
