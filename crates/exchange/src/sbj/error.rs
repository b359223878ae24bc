//! Why an import is refused.

use std::fmt;

use sandtable_model::limits;

/// Why a file is no project that can be imported.
#[derive(Debug)]
pub struct ImportError {
    pub cause: String,
    pub remedy: &'static str,
}

impl ImportError {
    pub(super) const SPLIT_IT: &str = "Split the project in SimBionic first.";

    pub(super) fn too_many(most: usize, what: &str) -> Self {
        Self {
            cause: format!("it has more than {} {what}", limits::grouped(most)),
            remedy: Self::SPLIT_IT,
        }
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}. {}", self.cause, self.remedy)
    }
}

impl std::error::Error for ImportError {}
