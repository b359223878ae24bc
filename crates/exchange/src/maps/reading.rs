//! From a file to its text, XML or JSON, or to the reason why not.

use std::collections::BTreeMap;
use std::path::Path;

use sandtable_model::limits::grouped;
use sandtable_model::{decode, read_bytes};
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::xml::{MOST_DEPTH, is_too_deep};

const MOST_BYTES: u64 = 64 << 20;
pub(super) const SAVE_IT_AGAIN: &str = "Save or download it again.";
pub(super) const TAKE_LESS: &str = "Import a smaller part of it.";

/// The keys of a JSON object.
pub(super) type Keys = BTreeMap<String, IgnoredAny>;

#[derive(Debug)]
pub(super) struct Refusal {
    /// A clause about the file, which it calls "it".
    pub cause: String,
    pub remedy: &'static str,
}

pub(super) fn refuse<T>(cause: impl Into<String>, remedy: &'static str) -> Result<T, Refusal> {
    Err(Refusal { cause: cause.into(), remedy })
}

pub(super) fn damaged(cause: impl Into<String>) -> Refusal {
    Refusal { cause: cause.into(), remedy: SAVE_IT_AGAIN }
}

pub(super) fn too_many(things: &str, count: usize, most: usize) -> Refusal {
    Refusal {
        cause: format!("it has {} {things}, and the most is {}", grouped(count), grouped(most)),
        remedy: TAKE_LESS,
    }
}

pub(super) fn text(path: &Path) -> Result<String, Refusal> {
    if path.metadata().is_ok_and(|it| it.len() > MOST_BYTES) {
        return refuse(format!("it is larger than {} MB", MOST_BYTES >> 20), TAKE_LESS);
    }
    match read_bytes(path).map(|bytes| decode(&bytes).text) {
        Ok(text) if text.trim().is_empty() => Err(damaged("it is empty")),
        Ok(text) => Ok(text),
        Err(error) => refuse(
            format!("it cannot be read ({error})"),
            "Check the path, and that you may read it.",
        ),
    }
}

pub(super) fn json<T: DeserializeOwned>(text: &str) -> Result<T, Refusal> {
    serde_json::from_str(text)
        .map_err(|error| damaged(format!("its JSON cannot be read ({error})")))
}

pub(super) fn xml(text: &str) -> Result<roxmltree::Document<'_>, Refusal> {
    // Tiled once named its DTD. Entities could expand without end, and no map has them.
    let options =
        roxmltree::ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..Default::default() };
    if is_too_deep(text) {
        return Err(damaged(format!("its XML nests more than {MOST_DEPTH} levels deep")));
    }
    roxmltree::Document::parse_with_options(text.trim_start(), options)
        .map_err(|error| damaged(format!("it is not well-formed XML ({error})")))
}
