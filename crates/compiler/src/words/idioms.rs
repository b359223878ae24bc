//! Shorter words for some common formulas, as people would say them.

use std::ops::Range;

use sandtable_model::expression::{Binary, Expr, ExprKind, Unary};
use sandtable_model::sentence::words_of;

use sandtable_model::sentence::Span;

use super::{Writer, can_be_enumerated};
use crate::{CallableKind, ITEM, Scope, Type};

impl Writer<'_> {
    /// Says a call of a built-in in fewer words than its phrase, if its arguments allow.
    pub(super) fn idiom(
        &mut self,
        built_in: &str,
        arguments: &[Expr],
        source: &Range<usize>,
    ) -> bool {
        match (built_in, arguments) {
            ("Best", [list, score]) => return self.best(list, score, source),
            ("Contains", [Expr { kind: ExprKind::List(items), span, .. }, item])
                if can_be_enumerated(items) =>
            {
                self.closed_slot(item);
                self.say(" is ", source);
                self.in_a_slot(|it| it.enumeration(items, " or ", span));
            }
            ("Length", [list]) if self.is_a_list(list) => {
                self.words(source, &[("the number of ", list)])
            }
            ("Toward", [from, to, Expr { kind: ExprKind::Unary(Unary::Negate, distance), .. }]) => {
                self.words(
                    source,
                    &[("the place ", distance), (" m from ", from), (" away from ", to)],
                )
            }
            _ => return false,
        }
        true
    }

    /// Says some words, each before its slot.
    fn words(&mut self, source: &Range<usize>, parts: &[(&str, &Expr)]) {
        for (words, value) in parts {
            self.say(*words, source);
            self.closed_slot(value);
        }
    }

    /// The arguments of a value that is a call of a built-in.
    fn arguments_of<'e>(&self, built_in: &str, value: &'e Expr) -> &'e [Expr] {
        let called = Scope::global(self.symbols).called_by(value);
        let is_it = called.is_some_and(|it| it.is_built_in() && it.name == built_in);
        value.as_call().filter(|_| is_it).map_or(&[], |call| &call.arguments)
    }

    pub(super) fn is_a_list(&self, value: &Expr) -> bool {
        let mut scope = Scope::global(self.symbols);
        scope.called_by(value).is_some_and(|it| it.kind == CallableKind::Predicate(Type::List))
            || scope.type_of(value) == Some(Type::List)
            || self.source_list(value).is_some()
    }

    /// The list that a value is made from, if it is that list with some items added or left out.
    pub(super) fn source_list<'e>(&self, value: &'e Expr) -> Option<&'e Expr> {
        ["Where", "Append", "Remove"].iter().find_map(|it| self.arguments_of(it, value).first())
    }

    /// What one item is called, if the list's name has a plural: "corner" for `CornersOfRoom(post)`.
    pub(super) fn noun_of_items(&self, list: &Expr) -> Option<String> {
        if let Some(source) = self.source_list(list) {
            return self.noun_of_items(source);
        }
        let name = words_of(list.as_name().or(list.as_call().map(|it| it.name.text.as_str()))?);
        let is_plural = |word: &&str| {
            word.len() > 3
                && word.ends_with('s')
                && !["ss", "us", "is"].iter().any(|it| word.ends_with(it))
        };
        let plural = name.split(' ').find(is_plural)?;
        // These endings have more than one singular, as "caches" and "benches" show.
        let is_unsure = ["ches", "ses", "ves"].iter().any(|it| plural.ends_with(it));
        let endings = [("ies", "y"), ("xes", "x"), ("shes", "sh"), ("s", "")];
        let singular =
            |(ending, new): &(&str, &str)| Some(format!("{}{new}", plural.strip_suffix(ending)?));
        endings.iter().find_map(singular).filter(|_| !is_unsure)
    }

    /// Says `Length(VisibleEnemies()) > 0` as "there are enemies in sight".
    pub(super) fn emptiness(&mut self, test: &Expr) -> bool {
        let ExprKind::Binary(operator @ (Binary::Greater | Binary::Equal), count, zero) =
            &test.kind
        else {
            return false;
        };
        let [list] = self.arguments_of("Length", count) else { return false };
        // A local's type is not known here, so its plural has to do.
        let is_a_list = self.is_a_list(list) || list.as_name().is_some();
        if zero.kind != ExprKind::Int(0) || !is_a_list || self.noun_of_items(list).is_none() {
            return false;
        }
        self.say(
            if *operator == Binary::Equal { "there are no " } else { "there are " },
            &test.span,
        );
        let start = self.spans.len();
        self.closed_slot(list);
        if let Some(first) = self.spans.get_mut(start).filter(|it| it.text.starts_with("the ")) {
            first.text.drain(.."the ".len());
        }
        true
    }

    /// Says `corners[rank % Length(corners)]` as "item rank of corners, going round".
    pub(super) fn in_turn(&mut self, list: &Expr, index: &Expr, source: &Range<usize>) -> bool {
        let ExprKind::Binary(Binary::Remainder, number, count) = &index.kind else { return false };
        let Some(name) = list.as_name() else { return false };
        let is_it =
            matches!(self.arguments_of("Length", count), [it] if it.as_name() == Some(name));
        if is_it {
            self.words(source, &[("item ", number)]);
            // The list is written twice, so it is no slot.
            self.say(format!(" of {}, counting round", words_of(name)), source);
        }
        is_it
    }

    /// Says `Best` as the nearest, the furthest, the smallest or the first, if its score is of such a kind.
    fn best(&mut self, list: &Expr, score: &Expr, source: &Range<usize>) -> bool {
        let (measure, is_least) = match &score.kind {
            ExprKind::Unary(Unary::Negate, inner) => (&**inner, true),
            _ => (score, false),
        };
        let is_the_item =
            |arguments: &[Expr]| matches!(arguments, [item] if item.as_name() == Some(ITEM));
        match (self.arguments_of("Distance", measure), &measure.kind) {
            ([item, place] | [place, item], _) if item.as_name() == Some(ITEM) => {
                let is_here = place.as_call().is_some_and(|it| it.name.text == "MyPosition");
                match (is_here, is_least) {
                    (true, true) => self.words(source, &[("the nearest of ", list)]),
                    (true, false) => self.words(source, &[("the furthest of ", list)]),
                    (false, true) => {
                        self.words(source, &[("the nearest to ", place), (" of ", list)])
                    }
                    (false, false) => {
                        self.words(source, &[("the furthest from ", place), (" of ", list)])
                    }
                }
            }
            (_, ExprKind::Choice(parts))
                if !is_least
                    && parts[1].kind == ExprKind::Int(1)
                    && parts[2].kind == ExprKind::Int(0) =>
            {
                self.words(source, &[("the first of ", list)]);
                self.say(", if possible where ", source);
                self.closed_test(&parts[0]);
            }

            _ if !is_least => return false,
            _ if ["Abs", "Length"]
                .iter()
                .any(|size| is_the_item(self.arguments_of(size, measure))) =>
            {
                self.words(source, &[("the smallest of ", list)])
            }
            _ => self.words(source, &[("the lowest of ", list), (" by ", measure)]),
        }
        true
    }

    /// Says `Length(a) > 0 ? a : b` as "a, or failing that b".
    pub(super) fn fallback(
        &mut self,
        [test, then, otherwise]: &[Expr; 3],
        source: &Range<usize>,
    ) -> bool {
        let ExprKind::Binary(Binary::Greater, count, zero) = &test.kind else { return false };
        // The list is written twice, so it is no slot: a menu would change only one of the two.
        let is_it = zero.kind == ExprKind::Int(0)
            && matches!(self.arguments_of("Length", count), [list] if list.as_name().is_some() && list.as_name() == then.as_name());
        if is_it {
            self.say(
                format!("{}, or failing that ", words_of(then.as_name().unwrap_or_default())),
                source,
            );
            self.closed_slot(otherwise);
        }
        is_it
    }

    /// Says `Random(1, 2)` as "1 to 2", which is enough before a unit.
    pub(super) fn range(&mut self, value: &Expr) -> bool {
        let [least, most] = self.arguments_of("Random", value) else { return false };
        self.closed_slot(least);
        self.in_a_slot(|it| it.say(" to ", &value.span));
        self.closed_slot(most);
        true
    }

    /// Says `n % 2 == 0` as "n is even".
    pub(super) fn parity(&mut self, test: &Expr) -> bool {
        let ExprKind::Binary(Binary::Equal, left, zero) = &test.kind else { return false };
        let ExprKind::Binary(Binary::Remainder, number, two) = &left.kind else { return false };
        let is_it = (&two.kind, &zero.kind) == (&ExprKind::Int(2), &ExprKind::Int(0));
        if is_it {
            self.closed_slot(number);
            self.say(" is even", &test.span);
        }
        is_it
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

    /// Turns "the room at its position", which has just been said, into "this room".
    pub(super) fn name_own_room(&mut self) {
        let [.., link, place] = &mut self.spans[..] else { return };
        for noun in ["room", "building"].into_iter().filter(|_| place.text == "its position") {
            if let Some(before) = link.text.strip_suffix(&format!("the {noun} at ")) {
                // The whole call is the slot, if nothing else is left of its words.
                place.source =
                    if before.is_empty() { link.source.clone() } else { place.source.clone() };
                link.text = before.to_owned();
                return place.text = format!("this {noun}");
            }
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

    /// The unit of a quantity that has just been said, if its words tell.
    pub(super) fn unit_of(&self, start: usize) -> Option<&'static str> {
        let units = [("the distance ", " m"), ("the angle ", "°"), ("the time since ", " s")];
        let said = Span::joined(&self.spans[start..]);
        units.into_iter().find(|(opening, _)| said.starts_with(opening)).map(|(_, unit)| unit)
    }

    /// Keeps "at a {pace}" from reading "at a pace", which would pass for plain English, given the argument that comes next.
    pub(super) fn mark_as_given(&mut self, argument: &Expr, parameter: &str) {
        if let Some(last) = self.spans.last_mut().filter(|_| argument.as_name() == Some(parameter))
            && let Some(before) = last.text.strip_suffix(" a ")
        {
            last.text = format!("{before} the given ");
        }
    }

    /// Turns "−2", which has just been said, and " m to the left" into "2" and " m to the right".
    pub(super) fn on_the_other_side(&mut self, words: &str) -> Option<&'static str> {
        const SIDES: [&str; 2] = [" m to the left", " m to the right"];
        let side = SIDES.iter().position(|it| *it == words)?;
        let last = self.spans.last_mut()?;
        last.text = last.text.strip_prefix('−').filter(|it| it.parse::<f64>().is_ok())?.to_owned();
        Some(SIDES[1 - side])
    }

    /// Keeps a phrase from reading "wait the alarm’s seconds s", or "within close range m".
    pub(super) fn without_a_repeated_unit<'w>(&self, words: &'w str) -> &'w str {
        let units = [("seconds", " s"), ("delay", " s"), ("range", " m"), ("metres", " m")];
        let unit = units
            .iter()
            .find(|(name, _)| self.spans.last().is_some_and(|it| it.text.ends_with(name)));
        let rest = unit.and_then(|(_, unit)| words.strip_prefix(unit));
        rest.filter(|it| !it.starts_with(char::is_alphanumeric)).unwrap_or(words)
    }
}
