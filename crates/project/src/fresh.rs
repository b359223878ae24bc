//! Ids and names that nothing else has.

use std::hash::{BuildHasher, RandomState};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_model::{ElementId, Variant};

/// The characters of an id. There are no vowels, so that an id is never a word.
const ALPHABET: &[u8] = b"bcdfghjkmnpqrstvwxz23456789";
const ID_LENGTH: usize = 5;

/// Ids are random because two branches that each counted up would allocate the same one.
#[derive(Clone)]
pub(crate) struct Ids(Pcg32);

impl Ids {
    pub fn unpredictable() -> Self {
        Self::seeded(RandomState::new().hash_one(()))
    }

    pub fn seeded(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn fresh(&mut self, variant: &Variant) -> ElementId {
        loop {
            let letter = |_| char::from(ALPHABET[self.0.random_range(0..ALPHABET.len())]);
            let id = ElementId::from((0..ID_LENGTH).map(letter).collect::<String>());
            if variant.element(&id).is_none() {
                return id;
            }
        }
    }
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
