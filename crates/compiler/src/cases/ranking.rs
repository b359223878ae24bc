//! The rule by which cases are ranked.
//!
//! It is stated once, over any [`Term`]. With syntax trees it gives the code that agents run, and with
//! numbers it gives the scores that the debugger explains.

use sandtable_model::expression::{Binary, Expr};

use super::library::{Fit, KnownCase};

/// More than any case can score, so that urgency comes first.
const RANK_OF_URGENCY: usize = 10_000;

/// A whole number or a truth value, or the code that works one out.
pub trait Term: From<usize> {
    fn and(self, others: impl Iterator<Item = Self>) -> Self;
    fn or(self, other: Self) -> Self;
    fn plus(self, others: impl Iterator<Item = Self>) -> Self;
    fn exceeds_zero(self) -> Self;
    /// A value if `self` is true, and otherwise 0.
    fn then_or_zero(self, value: Self) -> Self;
}

/// How well an observation fits a pattern: 0 if it contradicts it, and otherwise 1 for the cue and 1 for each
/// value that it confirms. `has` says whether an argument of the observation has a value, or with `None`, is unknown.
pub fn score<T: Term>(pattern: &Fit, is_of_cue: T, has: impl Fn(usize, Option<&str>) -> T) -> T {
    let allowed = pattern.asked().map(|(at, value)| has(at, Some(value)).or(has(at, None)));
    let confirmed = pattern.asked().map(|(at, value)| has(at, Some(value)).then_or_zero(1.into()));
    is_of_cue.and(allowed).then_or_zero(T::from(1).plus(confirmed))
}

/// Whether the evidence has all that a case needs. `score_of` gives a pattern's best [`score`] in the evidence.
pub fn fits<T: Term>(case: &KnownCase, score_of: impl Fn(&Fit) -> T) -> T {
    let mut needs = case.needs.iter().map(|pattern| score_of(pattern).exceeds_zero());
    needs.next().map_or(0.into(), |first| first.and(needs))
}

/// A case's rank. Of the cases that fit, the one with the highest is the best match.
pub fn rank<T: Term>(case: &KnownCase, score_of: impl Fn(&Fit) -> T) -> T {
    T::from(usize::from(case.case.urgency) * RANK_OF_URGENCY).plus(case.patterns().map(score_of))
}

impl Term for Expr {
    fn and(self, others: impl Iterator<Item = Self>) -> Self {
        self.chain(Binary::And, others)
    }

    fn or(self, other: Self) -> Self {
        self.binary(Binary::Or, other)
    }

    fn plus(self, others: impl Iterator<Item = Self>) -> Self {
        self.chain(Binary::Add, others)
    }

    fn exceeds_zero(self) -> Self {
        self.binary(Binary::Greater, 0)
    }

    fn then_or_zero(self, value: Self) -> Self {
        self.choose(value, 0)
    }
}

/// True is 1, and false is 0.
impl Term for usize {
    fn and(self, mut others: impl Iterator<Item = Self>) -> Self {
        (self > 0 && others.all(|other| other > 0)).into()
    }

    fn or(self, other: Self) -> Self {
        self | other
    }

    fn plus(self, others: impl Iterator<Item = Self>) -> Self {
        self + others.sum::<Self>()
    }

    fn exceeds_zero(self) -> Self {
        self.min(1)
    }

    fn then_or_zero(self, value: Self) -> Self {
        self * value
    }
}
