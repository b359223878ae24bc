use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Arguments, Outcome};

/// Print the script with which a shell completes Sandtable's commands and options.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sandtable completions bash > sandtable.bash
  sandtable completions zsh > _sandtable")]
pub(super) struct Completions {
    /// The shell that is to read the script.
    shell: Shell,
}

impl Completions {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        // The generator panics if it cannot write, as onto a full disk.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "sandtable", &mut script);
        Ok(out.write_all(&script)?)
    }
}
