//! Reads a sentence that is typed as a chart would say it, such as "wait 3 s" or "go to its post".

use sandtable_compiler::words;
use sandtable_model::Project;
use sandtable_model::sentence::Span;

use super::{Filling, Slot};

impl Slot<'_> {
    /// For an empty text: one of its fillings whose words the sentence begins with, and the rest in its first slot.
    pub fn read(&self, project: &Project, fillings: &[Filling], typed: &str) -> Option<Filling> {
        let (verb, _) = typed.trim().split_once(' ').filter(|_| self.text.trim().is_empty())?;
        let begins_so = |filling: &&Filling| {
            filling.words.split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(verb))
        };
        fillings.iter().filter(begins_so).find_map(|it| self.completed(project, it, typed.trim()))
    }

    fn completed(&self, project: &Project, filling: &Filling, typed: &str) -> Option<Filling> {
        let (symbols, formula) = (self.scope.symbols(), filling.formula.as_str());
        let bytes = Slot::first_unfilled(&self.scope, formula, self.role, 0..formula.len())?;
        let spans = words::sentence(symbols, formula, self.role.is_a_test())?;
        let position = spans.iter().position(|span| span.source.as_ref() == Some(&bytes))?;
        let [before, after] = [&spans[..position], &spans[position + 1..]].map(Span::joined);
        let (opening, rest) = typed.split_at_checked(before.len())?;
        let rest = rest.strip_suffix(&after).unwrap_or(rest);
        if before.is_empty() || !opening.eq_ignore_ascii_case(&before) {
            return None;
        }
        let mut slot = Slot::at(self.scope.clone(), formula, self.role, bytes)?;
        let offered = slot.fillings(project);
        // "go to van" is enough for the marker “van”, or the place of the item of that name.
        let named = || {
            offered.iter().find(|inner| {
                inner.words.ends_with(&format!("“{}”", rest.trim_start_matches("the ")))
            })
        };
        let typed = slot.typed(rest).filter(|inner| inner.name.is_empty());
        let inner = offered
            .iter()
            .find(|inner| inner.words == rest)
            .cloned()
            .or(typed)
            .or_else(|| named().cloned())?;
        let words = words::in_words(symbols, &inner.formula, self.role.is_a_test());
        Some(Filling { words, kind: filling.kind, ..inner })
    }
}
