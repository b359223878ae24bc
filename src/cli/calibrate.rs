use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use sandtable_lab::{Calibration, Fit, Inputs};
use sandtable_model::experiment::Experiment;
use sandtable_model::{DiskError, counted, private_folder};
use sandtable_project::Edit;

use super::experiment::experiment_named;
use super::force::Force;
use super::report::Reporter;
use super::terminal::{show_progress, write_table};
use super::{Failure, Outcome, edit_project, numbers, read_project};
use crate::calibrating::Job;

/// Search for values that meet an experiment's targets, and check them on fresh seeds.
#[derive(clap::Args)]
#[command(
    after_help = "It can be stopped at any time, and the same command resumes it. The exit code is 1 unless the targets are met.

Example:
  sandtable calibrate demo surrender --apply"
)]
pub(super) struct Calibrate {
    /// The project's folder.
    project: PathBuf,
    /// The experiment's name, which is its file's.
    experiment: String,
    /// Write the values into the project, if they meet the targets. With --force, also if they only come nearest.
    #[arg(long)]
    apply: bool,
    /// Print one JSON object in place of the tables.
    #[arg(long)]
    json: bool,
    /// The most runs of each combination in one round or check. The default is 1,000.
    #[arg(long, value_name = "N", value_parser = numbers::within(Calibration::FEWEST_RUNS..=Experiment::MOST_RUNS_FOR_A_MARGIN))]
    runs: Option<u32>,
    /// The first seed. Each round and the fresh check have their own seeds, which are far beyond it.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many runs to make at once. The default is one for each core.
    #[arg(long, value_name = "N", value_parser = numbers::jobs)]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    force: Force,
}

impl Calibrate {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let (reporter, compiled) =
            (Reporter::new(&project, folder), super::compile_with_history(&project, folder));
        reporter.unreadable_files();
        let (path, _) = experiment_named(&project, &self.experiment)?;
        reporter.before_a_run(
            &compiled,
            &Inputs::behaviors(&project).with_experiment(&self.experiment),
        )?;
        let mut calibration = Calibration::plan(&project, &compiled, path, self.seed, self.runs)
            .map_err(|problems| reporter.failure(&problems))?;
        let home = private_folder(folder).map_err(|error| DiskError::writing(folder, &error))?;
        let file = calibration.resume(
            &home.join(format!("{}.{}", self.experiment, Calibration::EXTENSION)),
            self.force.is_given,
        )?;
        if let made @ 1.. = calibration.runs_made() {
            let _ = writeln!(io::stderr(), "Resuming after {}.", counted(made, "run"));
        }
        let mut job = Job::start(project.clone(), calibration, self.jobs, Some(file));
        show_progress(|| (!job.is_finished()).then(|| job.calibration().progress().1));
        let (fit, saved) = job.finish();
        let fit =
            fit.ok_or_else(|| Failure::Message(job.calibration().failure().unwrap_or_default()))?;
        let applies = self.apply && (fit.is_met() || self.force.is_given);
        if self.json {
            let mut json = fit.json();
            json["applied"] = applies.into();
            writeln!(out, "{json:#}")?;
        } else {
            write_fit(&fit, out)?;
        }
        saved?;
        if applies {
            edit_project(
                folder,
                Edit::ApplyValues { experiment: path.to_owned(), values: fit.changes() },
            )?;
            let _ = writeln!(io::stderr(), "Applied {}.", counted(fit.changes().len(), "value"));
        } else if self.apply {
            return Err(Failure::Message("nothing was applied, as a target is missed. Add --force to apply the nearest values.".to_owned()));
        }
        if fit.is_met() { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn write_fit(fit: &Fit, out: &mut impl Write) -> io::Result<()> {
    fit.findings().iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
    for table in [fit.numbers_table(), fit.values_table(), fit.distances_table()]
        .iter()
        .filter(|table| table.len() > 1)
    {
        writeln!(out)?;
        write_table(table, out)?;
    }
    writeln!(out, "\nBrackets are 95% confidence intervals over runs.")
}
