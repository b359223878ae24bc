use std::io::Write;
use std::path::PathBuf;

use sandtable_debugger::Recording;
use sandtable_lab::Inputs;
use sandtable_model::paths::Shown;
use sandtable_model::{Output, Scenario, require_reopenable};

use super::force::Force;
use super::report::Reporter;
use super::{Failure, Outcome, named, read_project};
use crate::recordings;

/// Write a scored scenario as one file, which opens straight into play with no editor.
#[derive(clap::Args)]
#[command(after_help = "Example:
  sandtable lesson demo office --out office.sandlesson")]
pub(super) struct Lesson {
    /// The project's folder.
    project: PathBuf,
    /// The name of the scenario's file, without `.ron`.
    scenario: String,
    /// The file to write, whose name ends in .sandlesson.
    #[arg(long, value_name = "FILE", value_parser = lesson_file)]
    out: PathBuf,
    /// The seed that every trainee gets.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    force: Force,
}

fn lesson_file(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text))
        .filter(|path| recordings::is_named_as_a_lesson(path))
        .ok_or("give a name that ends in .sandlesson")
}

impl Lesson {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let (reporter, compiled) =
            (Reporter::new(&project, folder), super::compile_with_history(&project, folder));
        reporter.unreadable_files();
        let (path, _) =
            named::<Scenario>(&project, "scenario", &self.scenario, "This project has none.")?;
        reporter
            .before_a_run(&compiled, &Inputs::behaviors(&project).with_scenario(&self.scenario))?;
        let file = Output::new(&self.out, Recording::KIND, self.force.is_given)?;
        let text =
            recordings::lesson(&project, &compiled, path, self.seed).map_err(Failure::Message)?;
        require_reopenable(file.path(), &text)?;
        file.write(&text)?;
        Ok(writeln!(
            out,
            "Wrote the lesson {}. A trainee opens it with Sandtable.",
            self.out.shown()
        )?)
    }
}
