//! The one place where bytes become text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::{Place, Problem};

/// The detector takes a country's domain as its hint. A few Western names can look just like Polish or Baltic
/// ones, and with this hint they are read as Windows-1252. Other scripts are still told apart.
const WESTERN_DOMAIN: &[u8] = b"fr";
/// The detector is slow, and more than this would not change its mind.
const SAMPLE_BYTES: usize = 1 << 16;

/// A file's text, with LF line ends and no byte-order mark.
pub struct Decoded {
    pub text: String,
    /// The encoding that was guessed, if the bytes are not Unicode.
    pub guess: Option<GuessedEncoding>,
    /// Where in the text the first bytes stand that mean nothing in the file's encoding.
    pub damage: Option<usize>,
}

/// The encoding in which a file that is not Unicode was read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GuessedEncoding(&'static Encoding);

pub fn decode(bytes: &[u8]) -> Decoded {
    let is_unicode = Encoding::for_bom(bytes).is_some() || str::from_utf8(bytes).is_ok();
    let guess = (!is_unicode).then(|| guess_encoding(bytes));
    // A byte-order mark counts over the encoding that is given here.
    let (text, _, is_damaged) = guess.unwrap_or(UTF_8).decode(bytes);
    // ron would keep the carriage return inside a string that spans lines, and would not end a comment at one.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let damage = is_damaged.then(|| text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
    Decoded { text, guess: guess.map(GuessedEncoding), damage }
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Deny)
}

impl GuessedEncoding {
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// What the author is told. `file` is the subject of the sentence, such as `this file`.
    pub fn warning(self, file: &str, place: Place) -> Problem {
        let cause = format!("{file} is not in Unicode, and was read as {}", self.name());
        let remedy = "Check that its letters look right. Save it as UTF-8 to leave no doubt.";
        Problem::warning("encoding", place, cause, remedy)
    }
}
