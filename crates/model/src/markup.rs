//! XML and HTML: the characters that a page can hold, and the seal that marks it as Sandtable's own.

const SEAL_OPENING: &str = "<!-- Sandtable ";

/// A text with U+FFFD in place of the characters that XML has no way to write. Every finished page goes through this.
pub fn printable(text: &str) -> String {
    let is_barred = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    text.replace('\r', "").replace(is_barred, "\u{fffd}")
}

/// A page with a comment above its last line that names its kind and has a checksum of the rest.
pub fn sealed(page: &str, kind: &str) -> String {
    let last_line = page.trim_end().rfind('\n').map_or(0, |at| at + 1);
    let (before, after) = page.split_at(last_line);
    let checksum = xxhash_rust::xxh3::xxh3_64(page.replace('\r', "").as_bytes());
    format!("{before}{SEAL_OPENING}{kind} {checksum:016x} -->\n{after}")
}

/// Whether a page is as [`sealed`] gave it, but for its line ends. The first release's have no seal, and get a test of their own.
pub fn is_sealed(bytes: &[u8], kind: &str, is_of_first_release: fn(&str) -> bool) -> bool {
    let text = String::from_utf8_lossy(bytes).replace('\r', "");
    let Some((before, rest)) = text.rsplit_once(SEAL_OPENING) else {
        return is_of_first_release(&text);
    };
    rest.split_once('\n').is_some_and(|(_, after)| sealed(&[before, after].concat(), kind) == text)
}
