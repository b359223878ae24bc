//! The option of every command that writes files.

#[derive(clap::Args)]
pub(super) struct Force {
    /// Replace a file that is in the way, even if it is not Sandtable's own output of that kind.
    #[arg(long = "force", id = "force")]
    pub is_given: bool,
}
