//! Puts the [`ranking`] of an agent's cases into words.

use std::cmp::Reverse;

use sandtable_compiler::cases::{Fit, KnownCase, Library, ranking};
use sandtable_model::counted;

use super::{CaseState, Observation};

/// How a case stands, from the best to the furthest from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Best,
    Outranked,
    Shelved,
    /// It would match, but is not in the agent's set.
    NotHeld,
    Unmatched,
    Broken,
}

#[derive(Clone, Debug)]
pub struct Judgement {
    pub case: String,
    pub outcome: Outcome,
    /// Why it has that outcome, as a sentence.
    pub reason: String,
}

impl Observation {
    fn score(&self, pattern: &Fit) -> usize {
        let value_at = |argument: usize| self.cue.values.get(argument).and_then(Option::as_deref);
        let has = |argument, value: Option<&str>| usize::from(value_at(argument) == value);
        ranking::score(pattern, usize::from(self.cue.cue == pattern.cue), has)
    }
}

impl CaseState {
    fn score(&self, pattern: &Fit) -> usize {
        self.evidence.iter().map(|it| it.score(pattern)).max().unwrap_or(0)
    }

    fn fits(&self, known: &KnownCase) -> bool {
        known.can_match && ranking::fits(known, |pattern| self.score(pattern)) > 0
    }

    fn is_running(&self, known: &KnownCase) -> bool {
        self.running.as_ref().is_some_and(|it| it.0 == known.case.name)
    }

    fn total(&self, known: &KnownCase) -> usize {
        known.patterns().map(|it| self.score(it)).sum()
    }

    /// The evidence that neither the running case nor any that matches has a cue for.
    pub(super) fn unmatched(&self, library: &Library) -> Vec<&Observation> {
        let counts = |it: &&KnownCase| {
            self.is_running(it) || self.fits(it) && library.holds(&self.set, &it.case.name)
        };
        let patterns: Vec<&Fit> =
            library.cases.iter().filter(counts).flat_map(KnownCase::patterns).collect();
        self.evidence.iter().filter(|seen| patterns.iter().all(|it| seen.score(it) == 0)).collect()
    }

    /// Why each case does or does not match best, the best first.
    pub fn judge(&self, library: &Library) -> Vec<Judgement> {
        let outcome = |known: &KnownCase| match () {
            () if !known.can_match => Outcome::Broken,
            () if !self.fits(known) => Outcome::Unmatched,
            () if !library.holds(&self.set, &known.case.name) => Outcome::NotHeld,
            () if self.shelved.contains(&known.case.name) => Outcome::Shelved,
            () => Outcome::Outranked,
        };
        let mut cases: Vec<(&KnownCase, Outcome)> =
            library.cases.iter().map(|it| (it, outcome(it))).collect();
        let has_run_on = |known, outcome| outcome == Outcome::Unmatched && self.is_running(known);
        cases.sort_by_key(|(it, outcome)| {
            let rank = ranking::rank(it, |pattern| self.score(pattern));
            (*outcome, Reverse((has_run_on(*it, *outcome), rank)))
        });
        let best = cases.first_mut().filter(|it| it.1 == Outcome::Outranked).map(|first| {
            first.1 = Outcome::Best;
            first.0
        });
        let judgement = |(known, outcome): (&KnownCase, Outcome)| {
            let reason = match (outcome, best) {
                (Outcome::Outranked, Some(best)) => self.why_outranked(known, best),
                (Outcome::Best | Outcome::Outranked, _) => self.why_best(known, library),
                (Outcome::Shelved, _) => {
                    "It matches, but has failed, and is set aside until its evidence has gone."
                        .to_owned()
                }
                (Outcome::NotHeld, _) => {
                    format!("It would match, but is not in the set {}.", self.set)
                }
                (Outcome::Unmatched, _) if self.is_running(known) => {
                    "It matched when it was retrieved, and runs on although that evidence has gone."
                        .to_owned()
                }
                (Outcome::Unmatched, _) => self.why_unmatched(known),
                (Outcome::Broken, _) => {
                    "It needs no cue, or one of its patterns is wrong.".to_owned()
                }
            };
            Judgement { case: known.case.name.clone(), outcome, reason }
        };
        cases.into_iter().map(judgement).collect()
    }

    fn why_best(&self, known: &KnownCase, library: &Library) -> String {
        let met = known.patterns().filter(|it| self.score(it) > 0).map(|pattern| {
            let doubt =
                if self.score(pattern) < pattern.size() { " as far as it can tell" } else { "" };
            format!("`{pattern}`{doubt}")
        });
        let running = self.running.as_ref().and_then(|it| library.case(&it.0));
        let waits = running
            .filter(|it| it.case.name != known.case.name && it.case.urgency >= known.case.urgency);
        let waits = waits.map_or_else(String::new, |it| {
            format!(" It waits for {}, which is running and no less urgent.", it.case.name)
        });
        format!(
            "It matches best, with a score of {}: the evidence has {}.{waits}",
            self.total(known),
            met.collect::<Vec<_>>().join(" and ")
        )
    }

    fn why_outranked(&self, known: &KnownCase, best: &KnownCase) -> String {
        let (own, theirs) = (self.total(known), self.total(best));
        let reason = match () {
            () if best.case.urgency > known.case.urgency => {
                format!("is more urgent: {} against {}", best.case.urgency, known.case.urgency)
            }
            () if theirs > own => format!("is more specific: it scores {theirs} against {own}"),
            () if best.size() < known.size() => format!(
                "scores as much, and asks for {} less",
                counted(known.size() - best.size(), "point")
            ),
            () => "is its equal, and comes first by name".to_owned(),
        };
        format!("It matches, but {} {reason}.", best.case.name)
    }

    fn why_unmatched(&self, known: &KnownCase) -> String {
        let lacks = known.needs.iter().filter(|it| self.score(it) == 0).map(|pattern| {
            let observed = self.observations.iter().find(|it| it.score(pattern) > 0);
            let other = self.observations.iter().find(|it| it.cue.cue == pattern.cue);
            match (observed, other) {
                (Some(it), _) => format!(
                    "`{pattern}`, and `{}` is observed but breaks no constraint of {}",
                    it.cue, self.goal
                ),
                (None, Some(it)) => format!("`{pattern}`, but what is observed is `{}`", it.cue),
                (None, None) => format!("`{pattern}`, and no `{}` is observed", pattern.cue),
            }
        });
        format!("It needs {}.", lacks.collect::<Vec<_>>().join("; also "))
    }
}
