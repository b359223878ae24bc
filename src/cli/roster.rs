use std::io::{self, Write};
use std::path::PathBuf;

use sandtable_model::{Population, Problem};

use super::report::Reporter;
use super::{Failure, Outcome, named, read_project};
use crate::worlds;

/// Draw individuals from a population, and print them as CSV.
#[derive(clap::Args)]
pub(super) struct Roster {
    /// The project's folder.
    project: PathBuf,
    /// The name of the population's file, without `.ron`.
    population: String,
    /// How many to draw.
    #[arg(long, value_name = "N")]
    count: u32,
    /// The same seed gives the same individuals.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

/// A spreadsheet would take a cell that begins so for a formula.
fn as_text(cell: &str) -> String {
    format!("{}{cell}", if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" })
}

impl Roster {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let reporter = Reporter::new(&project, folder);
        reporter.unreadable_files();
        let if_none = "This project has none; add one in the window's library.";
        let (path, _) = named::<Population>(&project, "population", &self.population, if_none)?;
        let compiled = worlds::compile(&project);
        let problems = || compiled.problems.iter().filter(|it| it.place.file == path);
        reporter.problems(problems());
        let code = compiled.program.code();
        let population =
            code.population(&self.population).filter(|_| !problems().any(Problem::is_error));
        let population = population.ok_or(Failure::Reported)?;

        let attributes = compiled.symbols.attributes();
        let mut table = csv::Writer::from_writer(out);
        let mut write = |cells: Vec<String>| {
            table.write_record(cells).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            })
        };
        write(std::iter::once("name".to_owned()).chain(attributes.iter().cloned()).collect())?;
        for nth in 1..=self.count {
            let value = |attribute: &String| match population
                .spreads
                .iter()
                .find(|it| it.attribute == *attribute)
            {
                Some(spread) => spread.draw(self.seed, nth).to_string(),
                None => code
                    .globals
                    .find(attribute)
                    .map(|it| code.print(&code.globals.first_value(it)).into_owned())
                    .unwrap_or_default(),
            };
            write(
                std::iter::once(as_text(&format!("{}-{nth}", self.population)))
                    .chain(attributes.iter().map(value))
                    .collect(),
            )?;
        }
        Ok(table.flush()?)
    }
}
