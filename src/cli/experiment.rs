use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use sandtable_lab::{EXTENSION, Export, Inputs, Results, Status, Store};
use sandtable_model::paths::Shown;
use sandtable_model::{DiskError, Output, Project, counted, experiment, require_distinct};

use super::force::Force;
use super::report::{self, Reporter};
use super::terminal::{show_progress, write_table};
use super::{Failure, Outcome, named, numbers, read_project};
use crate::experimenting::Job;

const MOST_FAILURES_TOLD: usize = 3;

/// Run an experiment: a row for each run, and a summary.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sandtable experiment demo reactions --runs 20 --out reactions.csv --report reactions.html")]
pub(super) struct Experiment {
    /// The project's folder.
    project: PathBuf,
    /// The experiment's name, which is its file's.
    name: String,
    /// The CSV file for the rows. Beside it, a `.sandlab` file keeps the finished runs for reuse and for the window.
    #[arg(long, value_name = "FILE.csv")]
    out: PathBuf,
    /// How many runs each combination of factors gets, in place of the experiment's own number.
    #[arg(long, value_name = "N", value_parser = numbers::within(1..=experiment::Experiment::MOST_RUNS))]
    runs: Option<u32>,
    /// The seed of each combination's first run. Each later run has the next.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many runs to make at once. The default is one for each core.
    #[arg(long, value_name = "N", value_parser = numbers::jobs)]
    jobs: Option<NonZeroUsize>,
    /// Also write a CSV file with a row for each value of each run.
    #[arg(long, value_name = "FILE.csv")]
    values: Option<PathBuf>,
    /// Also write a web page with the tables and plots.
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Experiment {
    /// Checks every path, so that a wrong one wastes no runs.
    fn outputs(&self) -> Result<(Store, Vec<(Export, Output)>), DiskError> {
        let (results, force) = (self.out.with_extension(EXTENSION), self.force.is_given);
        let mut asked = vec![(Export::Runs, self.out.as_path())];
        asked.extend(self.values.as_deref().map(|path| (Export::Values, path)));
        asked.extend(self.report.as_deref().map(|path| (Export::Report, path)));
        let store = Store::open(&results, force)?;
        let earlier = store.earlier_folder();
        let paths = [results.as_path(), &earlier].into_iter().chain(asked.iter().map(|it| it.1));
        require_distinct(&paths.collect::<Vec<&Path>>())?;
        let checked = |(export, path): (Export, &Path)| {
            Ok((export, export.output(path, force, store.stored())?))
        };
        let outputs = asked.into_iter().map(checked).collect::<Result<_, DiskError>>()?;
        Ok((store, outputs))
    }

    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let (reporter, compiled) =
            (Reporter::new(&project, folder), super::compile_with_history(&project, folder));
        reporter.unreadable_files();
        let (path, _) = experiment_named(&project, &self.name)?;
        reporter
            .before_a_run(&compiled, &Inputs::behaviors(&project).with_experiment(&self.name))?;
        let mut results = Results::plan(&project, &compiled, path, self.seed, self.runs)
            .map_err(|problems| reporter.failure(&problems))?;
        results.require_storable().map_err(Failure::Message)?;
        let (mut store, outputs) = self.outputs()?;
        store.resume(&mut results);
        tell_of_earlier_runs(&mut store, &results);
        let mut job = Job::start(project.clone(), results, self.jobs, Some(store));
        show_progress(|| (!job.is_finished()).then(|| job.progress()));
        job.finish()?;

        let results = job.results();
        outputs.iter().try_for_each(|(export, file)| file.write(&export.text(&results)))?;
        writeln!(
            out,
            "{}: {}. Means, with 95% confidence intervals over runs:",
            results.name,
            results.tally()
        )?;
        for (index, measure) in results.experiment.measures.iter().enumerate() {
            writeln!(out, "\n{}", measure.name)?;
            write_table(&results.summary_of(index), out)?;
        }
        for ranking in results.rankings() {
            writeln!(out, "\n{}. {}", ranking.title, ranking.remark())?;
            write_table(&ranking.table(), out)?;
        }
        if results.experiment.targets().next().is_some() {
            writeln!(out, "\nTargets")?;
            write_table(&results.targets_table(), out)?;
        }
        results.unmet_margins().iter().try_for_each(|sentence| writeln!(out, "\n{sentence}"))?;
        let failures: Vec<_> =
            results.rows.iter().filter(|it| matches!(it.status, Status::Failed(_))).collect();
        for row in failures.iter().take(MOST_FAILURES_TOLD) {
            report::error(&format!(
                "with {} and seed {}, {}",
                results.experiment.label(row.combination),
                results.seed_of(row),
                row.status.reason()
            ));
        }
        if failures.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn tell_of_earlier_runs(store: &mut Store, results: &Results) {
    let displaced = store.displaced_by(results);
    let (file, kept, planned) = (store.path().shown(), results.rows.len(), results.planned());
    let mut lines = match kept {
        0 => Vec::new(),
        _ if kept == planned => vec![format!("Reusing {} from {file}.", counted(kept, "run"))],
        _ => vec![format!("Resuming after {kept} of {planned} runs.")],
    };
    if let more @ 1.. = results.finished() - kept {
        lines.push(format!("{file} keeps {} besides.", counted(more, "finished run")));
    }
    if displaced > 0 {
        lines.push(format!(
            "{file} has {} of another project, experiment or first seed, which will be kept in {}.",
            counted(displaced, "run"),
            store.earlier_folder().shown()
        ));
    }
    lines.iter().for_each(|line| drop(writeln!(io::stderr(), "{line}")));
}

pub(super) fn experiment_named<'a>(
    project: &'a Project,
    name: &str,
) -> Result<(&'a str, &'a experiment::Experiment), Failure> {
    named(project, "experiment", name, "Add one with the + in the window's library.")
}
