//! Who wrote a part of a program.

use crate::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Authored,
    /// The compiler wrote it for its own use, so tools do not show it.
    Generated,
}

/// An element or connector of a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site<'a> {
    /// The behavior's name.
    pub behavior: &'a str,
    /// Who wrote the behavior.
    #[doc(hidden)]
    pub origin: Origin,
    /// The variant's position in its behavior, counted from 0.
    pub variant: usize,
    /// The id that it has in the behavior's file.
    pub id: &'a str,
}

impl Origin {
    /// How a generated name begins. Those of cases begin with `Snap.`, as stored libraries have them.
    pub const PREFIX: &str = "Core.";
    /// How the names of the variables begin in which Each nodes keep their progress.
    pub const EACH_PREFIX: &str = "Core.Each.";

    /// The origin of a behavior or a variable. A library's file keeps it only in the name.
    pub fn of_name(name: &str) -> Self {
        let is_generated = name.starts_with("Snap.") || name.starts_with(Self::PREFIX);
        if is_generated { Self::Generated } else { Self::Authored }
    }

    #[inline]
    pub fn is_authored(self) -> bool {
        self == Self::Authored
    }
}

impl From<Site<'_>> for Location {
    fn from(site: Site) -> Self {
        Self { behavior: site.behavior.into(), variant: site.variant, id: site.id.into() }
    }
}
