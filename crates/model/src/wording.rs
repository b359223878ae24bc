//! The wording that messages share: plurals, decimals, and the name that an author probably meant.

use unicode_normalization::UnicodeNormalization;

use crate::Remedy;

/// The candidate nearest to `name`, if any is near enough to be a slip of the hand.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (written, name) = (name, name.to_lowercase());
    let length = name.chars().count();
    let most_slips = (length / 3).max(1).min(length.saturating_sub(1));
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= most_slips)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|(slips, _)| *slips <= most_slips)
        .min_by_key(|(slips, candidate)| {
            (*slips, strsim::osa_distance(written, candidate), *candidate)
        })
        .map(|(_, candidate)| candidate)
}

/// A remedy that suggests the nearest candidate, or else says `otherwise`.
pub fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> Remedy {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    let looks_the_same = |it: &&&str| **it != name && it.nfc().eq(name.nfc());
    if !name.is_ascii()
        && let Some(twin) = candidates.iter().find(looks_the_same)
    {
        return Remedy::for_unknown(
            name,
            format!(
                "`{twin}` looks the same, but its accents are encoded differently, as in file names from macOS. Type both names anew."
            ),
        );
    }
    match closest(name, candidates) {
        Some(meant) => Remedy::respell(name, meant),
        None => Remedy::for_unknown(name, otherwise),
    }
}

/// A number with at most so many decimals, and no zeros at the end.
pub fn trimmed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text =
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0" } else { text }.to_owned()
}

/// A count with its noun, as in `1 error` and `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
