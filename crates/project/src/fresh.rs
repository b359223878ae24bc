//! Ids and names that nothing else has.

use std::hash::{BuildHasher, RandomState};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_model::expression::{TokenKind, last_called_name, tokens};
use sandtable_model::sentence::words_of;
use sandtable_model::{Element, ElementId, ElementKind, Variant};

/// The characters with which an id ends. There are no vowels, so that they never make a word.
const ALPHABET: &[u8] = b"bcdfghjkmnpqrstvwxz23456789";
const RANDOM_CHARACTERS: usize = 4;
const MOST_WORDS: usize = 3;

/// Ids end at random, because two branches that each counted up would allocate the same one.
#[derive(Clone)]
pub(crate) struct Ids(Pcg32);

impl Ids {
    pub fn unpredictable() -> Self {
        Self::seeded(RandomState::new().hash_one(()))
    }

    pub fn seeded(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// An id that says what its element is or calls, such as `move-to-k7x2`.
    pub fn fresh(&mut self, variant: &Variant, kind: &ElementKind) -> ElementId {
        let stem = stem(kind);
        loop {
            let letter = |_| char::from(ALPHABET[self.0.random_range(0..ALPHABET.len())]);
            let id = ElementId::from(format!(
                "{stem}-{}",
                (0..RANDOM_CHARACTERS).map(letter).collect::<String>()
            ));
            if variant.element(&id).is_none() {
                return id;
            }
        }
    }
}

/// The word for a kind of element, which is all that the id of a blank one can say.
fn noun(kind: &ElementKind) -> &'static str {
    match kind {
        ElementKind::Node(_) => "do",
        ElementKind::Compound(_) => "steps",
        ElementKind::Each(_) => "each",
        ElementKind::Final(_) => "end",
        ElementKind::Condition(_) => "if",
        ElementKind::Choice(_) => "choice",
        ElementKind::Note(_) => "note",
    }
}

/// What an element's id begins with: the first name in a node, or `if` and the first in a condition.
fn stem(kind: &ElementKind) -> String {
    let (prefix, text) = match kind {
        ElementKind::Node(text) => (None, text),
        ElementKind::Condition(text) => (Some(noun(kind)), text),
        _ => return noun(kind).to_owned(),
    };
    let first_name = || {
        tokens(text)
            .into_iter()
            .find_map(|it| if let TokenKind::Name(name) = it.kind { Some(name) } else { None })
    };
    let name = words_of(&last_called_name(text).or_else(first_name).unwrap_or_default());
    let words =
        name.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).take(MOST_WORDS);
    let words: Vec<&str> = prefix.into_iter().chain(words).collect();
    if words.is_empty() { noun(kind).to_owned() } else { words.join("-") }
}

/// The random ending of an id, which stays when a blank element is named after its first text. An id with none is given whole.
pub fn lasting_part(id: &str) -> &str {
    let is_random = |ending: &&str| {
        ending.len() == RANDOM_CHARACTERS && ending.bytes().all(|it| ALPHABET.contains(&it))
    };
    id.rsplit('-').next().filter(is_random).unwrap_or(id)
}

/// An id that says more, for an element that was given its own while it was blank.
pub(crate) fn fuller_id(element: &Element) -> Option<ElementId> {
    let [blank, full] = [noun(&element.kind), &stem(&element.kind)]
        .map(|stem| format!("{stem}-{}", lasting_part(&element.id)));
    (element.id.as_str() == blank && full != blank).then(|| full.into())
}

/// The name itself, or else with the first number after it that makes it new.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut free = name.to_owned();
    let mut count = 1;
    while is_taken(&free) {
        count += 1;
        free = format!("{name}{count}");
    }
    free
}
