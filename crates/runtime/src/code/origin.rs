//! Who wrote a part of a program.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Authored,
    /// The compiler wrote it for its own use, so tools do not show it.
    Generated,
}

impl Origin {
    /// The origin of a behavior or a variable. A library's file keeps it only in the name.
    pub fn of_name(name: &str) -> Self {
        if name.starts_with("Snap.") { Self::Generated } else { Self::Authored }
    }

    #[inline]
    pub fn is_authored(self) -> bool {
        self == Self::Authored
    }
}
