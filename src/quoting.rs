//! Quoting for the commands that Sandtable prints for a shell.

/// A word, quoted for a shell if it needs to be.
pub fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|it| it.is_alphanumeric() || "-_./:".contains(it));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
