use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sandtable_exchange::Format;
use sandtable_model::counted;

use super::report::Reporter;
use super::{Failure, Outcome, read_project};
use crate::worlds;

/// Write the library in another format.
#[derive(clap::Args)]
pub(super) struct Export {
    /// The project's folder.
    project: PathBuf,
    /// html is one linked page of the whole library. svg and dot are a file for each chart.
    #[arg(long, value_name = "FORMAT", value_parser = formats())]
    to: Format,
    /// The folder to write. An earlier export there is replaced, and your own files are kept.
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| {
        Format::ALL.into_iter().find(|it| it.name() == name).ok_or("no such format")
    })
}

impl Export {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let (compiled, reporter) = (worlds::compile(&project), Reporter::new(&project, folder));
        // A half-drawn chart is worth reviewing, but one that is silently missing misleads.
        if project.unreadable().next().is_some() {
            reporter.unreadable_files();
            return Err(Failure::Reported);
        }
        reporter.known_errors(&compiled);
        let files = self.to.export(&project, &compiled);
        files.write(&self.out)?;
        Ok(writeln!(out, "Exported {} to {}.", counted(files.0.len(), "file"), self.out.display())?)
    }
}
