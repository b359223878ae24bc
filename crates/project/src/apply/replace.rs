//! Replaces what a search finds. Declared names go through rename, and nothing is replaced if that would bring an error.

use std::collections::BTreeSet;
use std::ops::Range;

use sandtable_model::{Problem, counted};

use super::{Done, Draft, Outcome};
use crate::fields::{Field, Purpose};
use crate::finding::Query;
use crate::names::{Mention, Names};
use crate::{Edit, Found, Refusal, Session, Symbol};

/// Each rename checks the whole project, and a search that finds more names than this was hardly meant.
const MOST_RENAMES: usize = 25;

struct Replacement<'a> {
    query: Query,
    /// The first letter of what was searched for.
    initial: Option<char>,
    with: &'a str,
    only: Option<&'a Found>,
}

impl Replacement<'_> {
    fn matches(&self, field: &Field) -> Vec<Range<usize>> {
        let is_wanted = self.only.is_none_or(|Found { place, text, .. }| {
            (&place.file, &place.pointer, text)
                == (&field.place.file, &field.place.pointer, &*field.text)
        });
        if is_wanted { self.query.matches(field.text).collect() } else { Vec::new() }
    }

    /// Where a match begins in another case than the query, so does what replaces it.
    fn apply(&self, text: &mut String, matches: &[Range<usize>]) {
        for span in matches.iter().rev() {
            let (initial, mut rest) = (text[span.clone()].chars().next(), self.with.chars());
            let first = rest.next().into_iter();
            let first: String = match initial.filter(|_| initial != self.initial) {
                Some(initial) if initial.is_uppercase() => {
                    first.flat_map(char::to_uppercase).collect()
                }
                Some(_) => first.flat_map(char::to_lowercase).collect(),
                None => first.collect(),
            };
            text.replace_range(span.clone(), &(first + rest.as_str()));
        }
    }
}

impl Draft<'_> {
    pub(super) fn replace(&mut self, query: &str, with: &str, only: Option<&Found>) -> Outcome {
        let initial = query.trim().chars().next();
        let replacement = Replacement { query: Query::new(query), initial, with, only };
        let names = Names::new(self.session.project(), self.session.compiled());
        let renames = renames(&names, &replacement)?;

        let (mut replaced, mut kept) = (0, 0);
        let changed = names.visit(|field, mentions| {
            let is_renamed = |mention: &&Mention| renames.iter().any(|it| it.0 == mention.symbol);
            let mut matches = replacement.matches(&field);
            for Mention { span, .. } in mentions.iter().filter(is_renamed) {
                matches.retain(|it| it.end <= span.start || span.end <= it.start);
            }
            // Other places may spell these too, or two keys may become one, and nothing would follow that up.
            if field.is_key
                || matches!(field.purpose, Purpose::Label | Purpose::Column | Purpose::Cell(_))
            {
                kept += matches.len();
            } else {
                replaced += matches.len();
                replacement.apply(field.text, &matches);
            }
        });
        if replaced + renames.len() == 0 {
            return Err(match kept {
                0 if only.is_none() && !self.session.search(query).is_empty() => Refusal::new(
                    "Only the words of charts have this, and those are made from formulas.",
                    "Replace a name in the formulas, or change the phrase.",
                ),
                0 => Refusal::gone("such text any more"),
                _ => Refusal::new(
                    "Replace cannot follow this name to its uses.",
                    "Change it in the inspector.",
                ),
            });
        }
        changed.into_iter().for_each(|(path, document)| self.project.set(path, document));
        let mut scratch = Session::new(self.project.clone(), self.session.rules);
        self.require_no_new_error(&scratch)?;

        let mut done = Done::named(format!("replace {}", query.trim()));
        for (symbol, to) in &renames {
            scratch.apply(Edit::Rename { symbol: symbol.clone(), to: to.clone() })?;
            if matches!(symbol, Symbol::Callable(name) if self.project.behavior(name).is_some()) {
                done = done.on(to, 0).coming_from(symbol.name(), 0);
            }
        }
        self.project = scratch.project().clone();
        if only.is_none() || !renames.is_empty() {
            done.applied.note = Some(summary(replaced, &renames, kept));
        }
        Ok(done)
    }

    fn require_no_new_error(&self, after: &Session) -> Result<(), Refusal> {
        let errors = |session: &Session| -> Vec<Problem> {
            session.compiled().problems.iter().filter(|it| it.is_error()).cloned().collect()
        };
        let known: BTreeSet<_> =
            errors(self.session).into_iter().map(|it| (it.place.file, it.place.pointer)).collect();
        let is_new = |Problem { place, .. }: &Problem| {
            !known.contains(&(place.file.clone(), place.pointer.clone()))
        };
        errors(after).into_iter().find(is_new).map_or(Ok(()), |Problem { place, cause, .. }| {
            let cause = format!("That would break {}: {cause}.", after.locate(&place).title);
            Err(Refusal::new(
                cause,
                "Nothing was replaced. Narrow the search, or replace one at a time.",
            ))
        })
    }
}

/// The declared names that the replacement changes, each with its new name.
fn renames(names: &Names, replacement: &Replacement) -> Result<Vec<(Symbol, String)>, Refusal> {
    let mut renames: Vec<(Symbol, String)> = Vec::new();
    names.visit(|field, _| {
        if let Purpose::Declares(symbol) = &field.purpose
            && renames.iter().all(|it| it.0 != *symbol)
            && renames.len() <= MOST_RENAMES
        {
            let mut to = field.text.clone();
            replacement.apply(&mut to, &replacement.matches(&field));
            renames.extend((to != *field.text).then(|| (symbol.clone(), to)));
        }
    });
    if renames.len() > MOST_RENAMES {
        let cause = format!("That would rename more than {MOST_RENAMES} declared names.");
        return Err(Refusal::new(cause, "Search for a longer text."));
    }
    // A parameter, a local or a choice is found by its owner's name, so it goes while that still holds.
    renames.sort_by_key(|it| matches!(it.0, Symbol::Callable(_) | Symbol::Type(_)));
    Ok(renames)
}

fn summary(replaced: usize, renames: &[(Symbol, String)], kept: usize) -> String {
    let mut sentences = Vec::new();
    if !renames.is_empty() {
        let names: Vec<String> =
            renames.iter().map(|(from, to)| format!("{} to {to}", from.name())).collect();
        sentences.push(format!("Renamed {}, with every use.", names.join(", ")));
    }
    if replaced > 0 {
        sentences.push(format!("Replaced {}.", counted(replaced, "occurrence")));
    }
    if kept > 0 {
        let kept = counted(kept, "occurrence");
        sentences.push(format!(
            "Left {kept} in names that only the inspector changes, such as an agent's or a cue's."
        ));
    }
    sentences.join(" ")
}
