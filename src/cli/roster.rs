use std::io::Write;
use std::path::{Path, PathBuf};

use sandtable_compiler::Compiled;
use sandtable_lab::Inputs;
use sandtable_model::{self as model, File, Population, Problem, Project, read_file};

use super::report::{self, Reporter};
use super::{Failure, Outcome, named, numbers, read_project};
use crate::worlds;

const PATH: &str = "populations/.csv";
const MOST_INDIVIDUALS: u32 = 1_000_000;

/// Draw individuals from a population, or read a roster, and print them as CSV.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sandtable roster demo veteran --count 20 --seed 7 > lesson.csv
  sandtable roster demo --read lesson.csv")]
pub(super) struct Roster {
    /// The project's folder.
    project: PathBuf,
    /// The name of the population's file, without `.ron`.
    #[arg(required_unless_present = "read", requires = "count")]
    population: Option<String>,
    /// How many to draw.
    #[arg(long, value_name = "N", value_parser = numbers::within(0..=MOST_INDIVIDUALS))]
    count: Option<u32>,
    /// The same seed gives the same individuals.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Add a column for each category in which the population gives a descriptor.
    #[arg(long)]
    descriptors: bool,
    /// Print this roster as it was understood.
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["population", "count", "seed", "descriptors"])]
    read: Option<PathBuf>,
}

/// Shows a file's problems, and fails if one is an error.
fn require_sound(reporter: &Reporter, compiled: &Compiled, path: &str) -> Outcome {
    let problems = || compiled.problems.iter().filter(|it| it.place.file == path);
    reporter.problems(problems());
    if problems().any(Problem::is_error) { Err(Failure::Reported) } else { Ok(()) }
}

impl Roster {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (mut project, folder) = read_project(&self.project)?;
        // No roster bears on this command, and the shell may just have made an empty one for its output.
        let rosters =
            project.files().map(|(path, _)| path).filter(|path| model::Roster::is_at(path));
        for path in rosters.map(str::to_owned).collect::<Vec<_>>() {
            project.replace(&path, None);
        }
        let table = match &self.read {
            Some(file) => read_roster(project, folder, file)?,
            None => self.drawn(&project, folder)?,
        };
        let text = table.to_csv();
        if let Some(problem) = File::read(PATH, text.as_bytes()).problem() {
            report::warning(&format!("{}, so a project could not use it.", problem.cause));
        }
        Ok(out.write_all(text.as_bytes())?)
    }

    fn drawn(&self, project: &Project, folder: &Path) -> Result<model::Roster, Failure> {
        let (reporter, name) =
            (Reporter::new(project, folder), self.population.as_deref().unwrap_or(""));
        reporter.unreadable_files();
        let if_none = "This project has none; add one in the window's library.";
        let (path, _) = named::<Population>(project, "population", name, if_none)?;
        let compiled = worlds::compile(project);
        reporter.caveats(&compiled, &Inputs::none(project).with_population(name));
        require_sound(&reporter, &compiled, path)?;
        let (population, symbols) =
            (compiled.program.code().population(name).ok_or(Failure::Reported)?, &compiled.symbols);
        let individuals = symbols.draw(population, self.seed, self.count.unwrap_or(0));
        Ok(symbols.table(&individuals, |name| {
            self.descriptors || symbols.attributes().iter().any(|it| it == name)
        }))
    }
}

/// Reads a file as the project's only roster, wherever it lies, and gives the table that it means.
fn read_roster(mut project: Project, folder: &Path, file: &Path) -> Result<model::Roster, Failure> {
    std::fs::metadata(file).map_err(|error| model::DiskError::reading(file, &error))?;
    project.replace(PATH, Some(read_file(file, PATH)));
    let compiled = worlds::compile(&project);
    require_sound(&Reporter::new(&project, folder).showing(PATH, file), &compiled, PATH)?;
    let roster =
        compiled.symbols.rosters().iter().find(|it| it.name.is_empty()).ok_or(Failure::Reported)?;
    Ok(compiled
        .symbols
        .table(&roster.individuals, |name| roster.globals.iter().any(|it| it == name)))
}
