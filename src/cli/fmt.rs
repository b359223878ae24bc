use std::io::Write;
use std::path::PathBuf;

use sandtable_model::{counted, write_file};

use super::report::Reporter;
use super::{Failure, Outcome, read_project};

/// Put a project's files into canonical form, keeping their comments.
#[derive(clap::Args)]
pub(super) struct Fmt {
    /// The project's folder.
    project: PathBuf,
    /// Change nothing: list the files that would change, and exit with 1 if there are any.
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let mut untidy = Vec::new();
        for (path, file) in project.files() {
            let canonical = file.canonical_text();
            if canonical != file.text() {
                let path = folder.join(path);
                if !self.check {
                    write_file(&path, &canonical)?;
                }
                untidy.push(path);
            }
        }
        let written = untidy.iter().try_for_each(|path| writeln!(out, "{}", path.display()));
        Reporter::new(&project, folder).unreadable_files();
        if self.check && !untidy.is_empty() {
            let files = counted(untidy.len(), "file");
            return Err(Failure::Message(format!(
                "{files} would change. Run `sandtable fmt` without --check."
            )));
        }
        if project.files().any(|(_, file)| file.problem().is_some()) {
            Err(Failure::Reported)
        } else {
            Ok(written?)
        }
    }
}
