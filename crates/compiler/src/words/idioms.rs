//! Shorter words for some common formulas, as people would say them.

use std::ops::Range;

use sandtable_model::expression::{Expr, ExprKind, Unary};
use sandtable_model::sentence::words_of;

use super::Writer;
use crate::{ITEM, Scope};

impl Writer<'_> {
    /// Says `Best` as the nearest, the furthest or the least, if its score is of such a kind.
    pub(super) fn best(&mut self, list: &Expr, score: &Expr, source: &Range<usize>) -> bool {
        let (measure, is_least) = match &score.kind {
            ExprKind::Unary(Unary::Negate, inner) => (&**inner, true),
            _ => (score, false),
        };
        let is_distance = Scope::global(self.symbols)
            .called_by(measure)
            .is_some_and(|it| it.is_built_in() && it.name == "Distance");
        let place = match measure.as_call().filter(|_| is_distance).map(|call| &call.arguments[..])
        {
            Some([item, place] | [place, item]) if item.as_name() == Some(ITEM) => Some(place),
            _ => None,
        };
        let (opening, link, last) = match (place, is_least) {
            (Some(place), true) => ("the nearest of ", " to ", place),
            (Some(place), false) => ("the furthest of ", " from ", place),
            (None, true) => ("the lowest of ", " by ", measure),
            (None, false) => return false,
        };
        self.say(opening, source);
        self.closed_slot(list);
        self.say(link, source);
        self.closed_slot(last);
        true
    }

    /// Turns "the distance from its position to the door", which has just been said, into "the distance to the door".
    pub(super) fn drop_own_position(&mut self, start: usize, call: &Range<usize>) {
        let is_there = |at: &usize| {
            let [link, place] = [&self.spans[*at], &self.spans[at + 1]];
            link.source.as_ref() == Some(call)
                && link.text.ends_with(" from ")
                && place.text == "its position"
        };
        if let Some(at) = (start..self.spans.len().saturating_sub(1)).find(is_there) {
            let link = &mut self.spans[at].text;
            link.truncate(link.len() - " from ".len());
            self.spans.remove(at + 1);
        }
    }

    /// Turns a count that has just been said into "it has sent Alert", if it is one of the times that something happened.
    pub(super) fn as_ever(&mut self, start: usize, comparison: &Range<usize>) -> bool {
        const TIMES: &str = "the times ";
        let is_whole = |at: usize| at == start || self.spans[at - 1].text == ", ";
        let count = (start..self.spans.len())
            .find(|at| self.spans[*at].text.starts_with("the times it has "));
        let Some(span) = count.filter(|at| is_whole(*at)).map(|at| &mut self.spans[at]) else {
            return false;
        };
        span.text.drain(..TIMES.len());
        (span.tone, span.source) = (self.tone, Some(comparison.clone()));
        true
    }

    /// Keeps "with stealth {stealth}" from reading "with stealth stealth", given the argument that comes next.
    pub(super) fn avoid_a_repeated_name(&mut self, argument: &Expr) {
        let Some((name, last)) = argument.as_name().zip(self.spans.last_mut()) else { return };
        let before = last.text.strip_suffix(&format!(" {} ", words_of(name)));
        if let Some(before) = before.filter(|it| it.ends_with("with") || it.ends_with("the")) {
            last.text =
                format!("{}{} given ", before, if before.ends_with("the") { "" } else { " the" });
        }
    }

    /// Keeps "wait {seconds} s" from reading "wait the alarm’s seconds s".
    pub(super) fn without_a_repeated_unit<'w>(&self, words: &'w str) -> &'w str {
        let has_its_unit = self.spans.last().is_some_and(|it| it.text.ends_with("seconds"));
        let rest = words.strip_prefix(" s").filter(|it| !it.starts_with(char::is_alphanumeric));
        rest.filter(|_| has_its_unit).unwrap_or(words)
    }
}
