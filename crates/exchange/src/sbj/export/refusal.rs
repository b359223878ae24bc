//! Why a part of a project cannot be exported, and which part it is.

/// Why a part cannot be exported.
pub(super) struct Refusal {
    pub cause: String,
    pub remedy: &'static str,
}

pub(super) fn refuse<T>(cause: impl Into<String>, remedy: &'static str) -> Result<T, Refusal> {
    Err(Refusal { cause: cause.into(), remedy })
}

/// The part of a variant that a refusal is about.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Node(u32),
    Condition(u32),
    Connector(u32),
}

pub(super) struct Refused {
    pub variant: u32,
    pub part: Part,
    pub refusal: Refusal,
}
