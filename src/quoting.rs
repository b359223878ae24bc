//! Quoting for the commands that Sandtable hands to a shell, or prints for one.

fn is_plain(word: &str) -> bool {
    word.chars().all(|it| it.is_alphanumeric() || "-_./:".contains(it))
}

/// A word, quoted for `sh` if it needs to be.
pub fn for_sh(word: &str) -> String {
    if is_plain(word) { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// Double quotes suit both of Windows' shells, unless one would expand something within them. Then it is quoted for PowerShell.
fn for_windows(word: &str) -> String {
    match word.contains(['"', '$', '`', '%', '!', '\\', '“', '”', '„']) {
        _ if is_plain(word) => word.to_owned(),
        false => format!("\"{word}\""),
        true => format!(
            "'{}'",
            ['\'', '‘', '’', '‚', '‛']
                .iter()
                .fold(word.to_owned(), |word, it| word.replace(*it, &format!("{it}{it}")))
        ),
    }
}

/// A word, quoted for this system's shell if it needs to be.
pub fn quoted(word: &str) -> String {
    if cfg!(windows) { for_windows(word) } else { for_sh(word) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_stays_one_word_on_windows() {
        let quoted = ["yard", "back yard", "$it's"].map(super::for_windows);
        assert_eq!(quoted, ["yard", "\"back yard\"", "'$it''s'"]);
    }
}
