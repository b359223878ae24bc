//! Variants that follow others: who follows whom, and how a change to a base reaches its followers.

use super::{Behavior, Connector, Element, Overrides, Variant};
use crate::{Key, Place, Variable};

impl Behavior {
    /// The variant that one follows.
    pub fn base_of(&self, variant: usize) -> Option<&Variant> {
        self.variants.get(self.variants.get(variant)?.follows?)
    }

    pub fn overrides_of(&self, variant: usize) -> Option<Overrides> {
        Some(Overrides::between(self.base_of(variant)?, &self.variants[variant]))
    }

    /// The variant that one follows, the one that this follows, and so on.
    pub fn bases_of(&self, variant: usize) -> impl Iterator<Item = usize> {
        bases(self.variants.iter().map(|it| it.follows).collect(), variant)
    }

    /// Brings the followers up to date after an edit, given the behavior as it was before.
    ///
    /// One that the edit has left alone keeps what it overrode, and takes the rest from its base.
    pub fn carry_to_followers(&mut self, before: Option<&Self>) {
        let before = before.filter(|before| before.variants.len() == self.variants.len());
        for index in bases_first(self.variants.iter().map(|it| it.follows).collect()) {
            let whens = self.variants.iter().map(|it| &it.when);
            // A file names a base by its descriptors, so it must be the first that has them.
            let named = self.base_of(index).and_then(|base| base_named(whens, &base.when, index));
            let follows = self.variants[index].follows;
            if named != follows || self.bases_of(index).any(|base| base == index) {
                self.variants[index].follows = None;
            }
            let kept = before.filter(|before| before.variants[index] == self.variants[index]);
            let rebased = |before: &Self| {
                let mut overrides = before.overrides_of(index)?;
                overrides.rebase(before.base_of(index)?, self.base_of(index)?);
                Some(overrides)
            };
            let overrides = kept.and_then(rebased).or_else(|| self.overrides_of(index));
            if let (Some(overrides), Some(base)) = (overrides, self.base_of(index)) {
                let mut variant = Variant { follows, ..overrides.apply(base) };
                // Once more, so that its parts stand in the order in which its file gives them.
                variant = Variant { follows, ..Overrides::between(base, &variant).apply(base) };
                self.variants[index] = variant;
            }
        }
    }

    /// A place in a variant, moved to the furthest base from which the part there comes unchanged.
    pub fn defining_place(&self, place: &Place) -> Place {
        let mut place = place.clone();
        for _ in 0..self.variants.len() {
            let [
                Key::Field("variants"),
                Key::Index(variant),
                Key::Field(list),
                Key::Index(item),
                ..,
            ] = &mut place.pointer[..]
            else {
                break;
            };
            let Some((own, base)) = self.variants.get(*variant).zip(self.base_of(*variant)) else {
                break;
            };
            let Some(found) =
                position_among(own, list, *item, (&base.elements, &base.connectors, &base.locals))
            else {
                break;
            };
            (*variant, *item) = (own.follows.unwrap_or_default(), found);
        }
        place
    }

    /// Where the value at a place stands in the file, which has only what a follower overrides.
    pub fn stored_place(&self, place: &Place) -> Place {
        let mut place = self.defining_place(place);
        if let [Key::Field("variants"), Key::Index(variant), Key::Field(list), Key::Index(item), ..] =
            &mut place.pointer[..]
            && let Some(stored) = self.overrides_of(*variant)
        {
            let lists = (&stored.elements[..], &stored.connectors[..], &stored.locals[..]);
            *item = position_among(&self.variants[*variant], list, *item, lists).unwrap_or(*item);
        }
        place
    }
}

/// Where an item of one of a variant's lists stands in another such list.
fn position_among(
    variant: &Variant,
    list: &str,
    item: usize,
    (elements, connectors, locals): (&[Element], &[Connector], &[Variable]),
) -> Option<usize> {
    match list {
        "elements" => elements.iter().position(|it| Some(it) == variant.elements.get(item)),
        "connectors" => connectors.iter().position(|it| Some(it) == variant.connectors.get(item)),
        "locals" => locals.iter().position(|it| Some(it) == variant.locals.get(item)),
        _ => None,
    }
}

/// The first variant but `own` that has these descriptors.
pub(super) fn base_named<'a, When: PartialEq + 'a>(
    whens: impl Iterator<Item = &'a When>,
    when: &When,
    own: usize,
) -> Option<usize> {
    whens.enumerate().position(|(index, other)| index != own && other == when)
}

/// The chain of a variant's bases. One that runs in a circle is cut after as many steps as there are variants.
pub(super) fn bases(follows: Vec<Option<usize>>, variant: usize) -> impl Iterator<Item = usize> {
    let most = follows.len();
    std::iter::successors(Some(variant), move |at| *follows.get(*at)?).skip(1).take(most)
}

/// The positions of the variants that follow another, each after its base.
pub(super) fn bases_first(follows: Vec<Option<usize>>) -> Vec<usize> {
    let mut followers: Vec<usize> =
        (0..follows.len()).filter(|at| follows[*at].is_some()).collect();
    followers.sort_by_cached_key(|at| bases(follows.clone(), *at).count());
    followers
}
