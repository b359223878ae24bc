use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use sandtable_model::paths::Shown;
use sandtable_model::{DiskError, File, Transaction, bytes_for, counted, read_file};

use super::report::Reporter;
use super::{Failure, Outcome, read_project};

/// Put a project's files into canonical form, keeping their comments.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sandtable fmt demo
  sandtable fmt demo --check")]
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
        let mut untidy = BTreeMap::new();
        for (path, file) in project.files() {
            let canonical = file.canonical_text();
            if canonical != file.text() {
                if let Some(problem) = File::read(path, canonical.as_bytes()).problem() {
                    let cause =
                        format!("is left as it is, because in canonical form {}", problem.cause);
                    return Err(DiskError::new(&folder.join(path), cause, &problem.remedy).into());
                }
                untidy.insert(path.to_owned(), Some(bytes_for(path, &canonical)));
            }
        }
        if !self.check && !untidy.is_empty() {
            let unwatched = &mut |_, _: &_| Ok(());
            let transaction = Transaction::begin(folder, unwatched)?;
            // One that a window has saved meanwhile stays as it is.
            untidy.retain(|path, _| {
                project
                    .file(path)
                    .is_some_and(|it| it.text() == read_file(&folder.join(path), path).text())
            });
            transaction.commit(untidy.clone())?;
        }
        let written = untidy.keys().try_for_each(|it| writeln!(out, "{}", folder.join(it).shown()));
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
