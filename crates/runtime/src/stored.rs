//! What libraries, snapshots and traces share as JSON text.

use serde::Serialize;

use crate::Fault;

pub(crate) fn json(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("it is plain data")
}

/// The 64-bit FNV-1a hash, as 16 hexadecimal digits.
pub(crate) fn digest(bytes: impl Iterator<Item = u8>) -> String {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", bytes.fold(0xcbf2_9ce4_8422_2325, step))
}

/// Gives the text without a byte-order mark, if it has a version that can be read.
///
/// A newer file may hold anything, so nothing else of it is parsed if the version comes first. A game's own saving may have sorted the keys.
pub(crate) fn check_version<'a>(
    text: &'a str,
    field: &str,
    what: &str,
    newest: u32,
) -> Result<&'a str, Fault> {
    let text = text.trim_start_matches('\u{feff}');
    let version = ["{", &format!("\"{field}\""), ":"]
        .iter()
        .try_fold(text, |rest, word| rest.trim_start().strip_prefix(word))
        .and_then(|rest| rest.trim_start().split(|it: char| !it.is_ascii_digit()).next())
        .and_then(|digits| digits.parse::<u64>().ok())
        .or_else(|| serde_json::from_str::<serde_json::Value>(text).ok()?.get(field)?.as_u64());
    match version {
        None | Some(0) => Err(Fault::new(format!(
            "this is not a Sandtable {what}, which begins with {{\"{field}\""
        ))),
        Some(version) if version > newest.into() => Err(Fault::new(format!(
            "this {what} has version {version}, and this runtime reads up to version {newest}; use the runtime of a newer Sandtable"
        ))),
        Some(_) => Ok(text),
    }
}
