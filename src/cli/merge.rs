use std::path::{Path, PathBuf};

use sandtable_model::merging::{self, Conflict, Side, Versions};
use sandtable_model::{
    DiskError, MANIFEST_PATH, bytes_for, read_bytes, read_text, replace_document,
};

use super::{Failure, Outcome, report};
use crate::review::wording::Wording;

/// Merge two versions of one file, as git's merge driver. Exits with 1 if a conflict is left.
#[derive(clap::Args)]
#[command(after_help = "Git runs this itself, once you have set it up with `sandtable git-setup`.

Example:
  sandtable merge demo/sandtable.ron demo/sandtable.ron demo/sandtable.ron sandtable.ron")]
pub(super) struct Merge {
    /// The file that both versions come from.
    base: PathBuf,
    /// Our version, which the result replaces.
    ours: PathBuf,
    /// Their version.
    theirs: PathBuf,
    /// The file's path in the repository.
    path: String,
}

impl Merge {
    pub fn run(self) -> Outcome {
        let [base, ours, theirs] =
            [read_text(&self.base)?, read_text(&self.ours)?, read_text(&self.theirs)?];
        let path = self.path_in_a_project();
        let Some(versions) = Versions::new(&path, &base, &ours, &theirs) else {
            return self.by_lines([&base, &ours, &theirs]);
        };
        self.write(&versions.marked_text())?;
        let wording = Wording { path: &path, versions: &versions, symbols: None };
        let conflicts = versions.conflicts(&Conflict::fuller_side);
        for conflict in &conflicts {
            let value =
                |side| wording.value(conflict, side).unwrap_or_else(|| "nothing".to_owned());
            let question = wording.question(conflict);
            report::error(&format!(
                "{question}\nours:   {}\ntheirs: {}",
                value(Side::Ours),
                value(Side::Theirs)
            ));
        }
        match conflicts.is_empty() {
            true => Ok(()),
            false => Err(Failure::Message(format!(
                "{} has conflicts. Settle them in the window's Changes panel, or between the markers in the file.",
                self.path
            ))),
        }
    }

    /// A path at which a project would read such a file. The project may be anywhere in its repository.
    fn path_in_a_project(&self) -> String {
        let name = Path::new(&self.path).file_name().unwrap_or_default().to_string_lossy();
        match name.to_lowercase().ends_with(".csv") {
            true => format!("populations/{name}"),
            false if name == MANIFEST_PATH => name.into_owned(),
            false => self.path.clone(),
        }
    }

    /// For versions that cannot be read as documents.
    fn by_lines(&self, [base, ours, theirs]: [&str; 3]) -> Outcome {
        report::warning(&format!(
            "a version of {} cannot be read, so it is merged line by line. Run `sandtable check` afterwards.",
            self.path
        ));
        // Such a text may be damaged, and writing it back would lose its bytes.
        if [base, ours, theirs].iter().any(|text| text.contains(['\u{fffd}', '\0'])) {
            return Err(Failure::Message(format!(
                "{} is not plain text. Ours is left as it is.",
                self.path
            )));
        }
        let merged = merging::by_lines(base, ours, theirs);
        self.write(merged.as_ref().unwrap_or_else(|marked| marked))?;
        merged.map(drop).map_err(|_| {
            Failure::Message(format!(
                "{} has conflicts. Settle them between the markers in the file.",
                self.path
            ))
        })
    }

    /// Keeps our line ends, or the merge would change every line.
    fn write(&self, text: &str) -> Result<(), DiskError> {
        let before =
            read_bytes(&self.ours).map_err(|error| DiskError::reading(&self.ours, &error))?;
        let ending = if before.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
        replace_document(&self.ours, &bytes_for(&self.path, &text.replace('\n', ending)))
    }
}
