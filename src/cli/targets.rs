use std::io::Write;
use std::path::PathBuf;

use sandtable_lab::targets;
use sandtable_project::Edit;

use super::experiment::experiment_named;
use super::report::Reporter;
use super::{Failure, Outcome, edit_project, read_project};
use crate::{calibrating, worlds};

/// Print an experiment's targets as CSV, after adding some if asked.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sandtable targets demo reactions > figure-7.csv
  sandtable targets demo reactions --read figure-7.csv")]
pub(super) struct Targets {
    /// The project's folder.
    project: PathBuf,
    /// The experiment's name, which is its file's.
    experiment: String,
    /// Add the targets of a CSV file. Each replaces one that is for the same measure and levels.
    #[arg(long, value_name = "FILE.csv")]
    read: Option<PathBuf>,
    /// Add a target in words, such as "30% surrender".
    #[arg(long, value_name = "WORDS")]
    add: Vec<String>,
}

impl Targets {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        Reporter::new(&project, folder).unreadable_files();
        let ((path, stored), compiled) =
            (experiment_named(&project, &self.experiment)?, worlds::compile(&project));
        let mut experiment = stored.clone();
        if let Some(file) = &self.read {
            (experiment, _) =
                calibrating::with_targets_of(file, &experiment).map_err(Failure::Message)?;
        }
        for words in &self.add {
            let read = targets::read_statement(&project, &compiled.symbols, &experiment, words);
            experiment = read.map_err(|reason| {
                Failure::Message(format!("`{words}` makes no target. {reason}"))
            })?;
        }
        let sheet = targets::sheet_of(&experiment);
        if experiment != *stored {
            let mut edited = project.clone();
            edited.set(path, experiment.clone());
            let is_new =
                |it: &sandtable_model::Problem| it.is_error() && !compiled.problems.contains(it);
            if let Some(problem) = worlds::compile(&edited).problems.iter().find(|it| is_new(it)) {
                return Err(Failure::Message(format!(
                    "no target was added, as {}. {}",
                    problem.cause, problem.remedy
                )));
            }
            edit_project(folder, Edit::SetExperiment { path: path.to_owned(), experiment })?;
        }
        Ok(write!(out, "{sheet}")?)
    }
}
