use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sandtable_exchange::{Format, traces};
use sandtable_lab::Inputs;
use sandtable_model::limits;
use sandtable_model::paths::Shown;

use super::force::Force;
use super::report::Reporter;
use super::{Failure, Outcome, read_project};
use crate::exporting;

/// Write the library for a game, for another tool, or for review.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sandtable export shop --to unity --out for-unity
  sandtable export demo --to html --out book")]
pub(super) struct Export {
    /// The project's folder.
    project: PathBuf,
    /// What to write.
    #[arg(long, value_name = "FORMAT", value_parser = formats())]
    to: Format,
    /// The folder to write, or for json and sbj the file. An earlier export is replaced, and your own files are kept.
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Export a project that has errors. An agent that reaches a broken part then meets that error.
    #[arg(long)]
    despite_errors: bool,
    /// The room for traces: about so many megabytes for each scenario. The default is 0.5.
    #[arg(long, value_name = "MB", value_parser = megabytes)]
    trace_mb: Option<usize>,
    /// The prefix, namespace or package of the generated code, so that two libraries can live in one program.
    #[arg(long)]
    name: Option<String>,
    /// Write nothing, and fail if the export there is out of date.
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    force: Force,
}

/// Reads a number of megabytes, and gives it in bytes.
fn megabytes(text: &str) -> Result<usize, String> {
    let most = limits::FILE_BYTES >> 20;
    let given = text.parse().ok().filter(|it| (0.0..=most as f64).contains(it));
    given.map(|it: f64| (it * 1e6) as usize).ok_or_else(|| {
        format!(
            "give a number from 0 to {most}, since Sandtable opens no trace of more than {most} MB"
        )
    })
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let described = |it: Format| PossibleValue::new(it.name()).help(it.help());
    PossibleValuesParser::new(Format::ALL.map(described)).try_map(|name| {
        Format::ALL.into_iter().find(|it| it.name() == name).ok_or("no such format")
    })
}

impl Export {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let (compiled, reporter) =
            (super::compile_with_history(&project, folder), Reporter::new(&project, folder));
        // A half-drawn chart is worth reviewing, but one that is silently missing misleads.
        if project.unreadable().next().is_some() {
            reporter.unreadable_files();
            return Err(Failure::Reported);
        }
        let errors = sandtable_exchange::errors(&project, &compiled);
        if self.to.is_run() && !self.despite_errors && !errors.is_empty() {
            reporter.problems(errors);
            return Err(Failure::Message(
                "a project with errors is not exported to run. Mend them, or add --despite-errors."
                    .into(),
            ));
        }
        reporter.caveats(&compiled, &Inputs::library(&project));
        let name = self.name.as_deref();
        if self.check {
            let outdated = exporting::outdated_files(self.to, &project, &compiled, name, &self.out)
                .map_err(|refusals| reporter.failure(&refusals))?;
            outdated.iter().try_for_each(|file| writeln!(out, "{}", file.shown()))?;
            return match outdated.is_empty() {
                true => Ok(writeln!(out, "{} is up to date.", self.out.shown())?),
                false => Err(Failure::Message(format!(
                    "{} is out of date. Export again without --check.",
                    self.out.shown()
                ))),
            };
        }
        self.to.require_place(&self.out, self.force.is_given)?;
        let most_bytes = self.trace_mb.unwrap_or(traces::USUAL_BYTES);
        let made = exporting::export(self.to, &project, &compiled, name, most_bytes)
            .map_err(|refusals| reporter.failure(&refusals))?;
        Ok(writeln!(out, "{}", made.write(&self.out, self.force.is_given)?)?)
    }
}
