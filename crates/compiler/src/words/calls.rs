//! Says a call by its function's phrase, or else by its name.

use std::ops::Range;

use sandtable_model::expression::{Call, Expr, ExprKind, Unary};
use sandtable_model::phrase::{Piece, clauses};
use sandtable_model::sentence::{Span, capitalised, words_of};

use super::{Writer, negated};
use crate::{Callable, CallableKind, Parameter};

const MOST_SPANS: usize = 2_000;

impl Writer<'_> {
    pub(super) fn call(&mut self, call: &Call, source: &Range<usize>, is_negated: bool) {
        let callable = match call.receiver.as_deref().map(Expr::as_name) {
            None => self.symbols.callable(&call.name.text),
            Some(Some("Core")) => self.symbols.built_in(&call.name.text),
            Some(_) => None,
        };
        let built_in = callable.filter(|it| it.is_built_in()).map(|it| it.name.as_str());
        if let (Some("Where" | "Some" | "All" | "Sum" | "Best"), [list, body]) =
            (built_in, &call.arguments[..])
            && let Some(noun) = self.noun_of_items(list)
        {
            self.items.push((body.span.clone(), noun));
        }
        let start = self.spans.len();
        if is_negated || !built_in.is_some_and(|name| self.idiom(name, &call.arguments, source)) {
            self.call_of(callable, call, source, is_negated);
        }
        if matches!(built_in, Some("Distance" | "Toward")) {
            self.drop_own_position(start, source);
        }
        // A place that is given by its numbers is one slot, as it is chosen or typed whole.
        if built_in == Some("Vector") && call.arguments.iter().all(is_a_number) {
            let place = Span::joined(&self.spans.split_off(start));
            self.say(place, source);
        }
    }

    /// An event by its phrase, or else by its name with its capital.
    fn event(&mut self, event: &Expr) {
        let symbols = self.symbols;
        self.in_a_slot(|it| match (event.as_call(), event.as_name()) {
            (Some(call), _) if let Some(declared) = symbols.event(&call.name.text) => {
                let start = it.spans.len();
                it.call_of(Some(declared), call, &event.span, false);
                if let Some(first) =
                    it.spans.get_mut(start).filter(|_| declared.phrase.trim().is_empty())
                {
                    first.text = capitalised(&first.text);
                }
            }
            (_, Some(name)) => it.say(capitalised(&words_of(name)), &event.span),
            _ => it.value(event),
        });
    }

    fn call_of(
        &mut self,
        callable: Option<&Callable>,
        call: &Call,
        source: &Range<usize>,
        is_negated: bool,
    ) {
        let parameters = callable.map_or(&[][..], |it| &it.parameters);
        let start = self.spans.len();
        let negation =
            callable.map(|it| it.negation.trim()).filter(|it| is_negated && !it.is_empty());
        let mut unsaid: Vec<usize> = (0..call.arguments.len()).collect();
        match negation.or(callable.map(|it| it.phrase.trim()).filter(|it| !it.is_empty())) {
            Some(phrase) => self.phrase(phrase, callable, (call, source), &mut unsaid),
            None => self.say(words_of(&call.name.text), source),
        }
        unsaid.retain(|index| {
            !self.is_at_default(parameters.get(*index), call.arguments.get(*index))
        });
        let has_only_its_name = self.spans.len() == start + 1;
        for (nth, &index) in unsaid.iter().enumerate() {
            let (argument, is_first) = (&call.arguments[index], nth == 0 && has_only_its_name);
            // The first argument, and a variable that is named like its parameter, need no label.
            let label = parameters.get(index).map(|it| it.name.as_str());
            let label = label.filter(|name| index > 0 && argument.as_name() != Some(name));
            let label = label.map(|name| words_of(name) + " ").unwrap_or_default();
            self.say(format!("{} {label}", if is_first { ":" } else { "," }), source);
            self.closed_slot(argument);
        }
        self.finish_opening(start, callable, is_negated && negation.is_none(), source);
    }

    /// Writes a phrase, and takes the arguments that it names out of `unsaid`.
    fn phrase(
        &mut self,
        phrase: &str,
        callable: Option<&Callable>,
        (call, source): (&Call, &Range<usize>),
        unsaid: &mut Vec<usize>,
    ) {
        let parameters = callable.map_or(&[][..], |it| &it.parameters);
        let position = |name: &str| parameters.iter().position(|parameter| parameter.name == name);
        for clause in clauses(phrase) {
            let says_something = |piece: &Piece| match piece {
                Piece::Slot(slot) => position(slot.name).is_some_and(|at| {
                    !self.is_at_default(parameters.get(at), call.arguments.get(at))
                }),
                Piece::Words(_) => false,
            };
            if clause.is_optional && !clause.pieces.iter().any(says_something) {
                continue;
            }
            for piece in clause.pieces {
                let (name, slot) = match &piece {
                    Piece::Words(words) => (*words, None),
                    Piece::Slot(slot) => {
                        (slot.name, position(slot.name).map(|index| (slot, index)))
                    }
                };
                let Some((slot, index)) = slot else {
                    let words = self.on_the_other_side(name).unwrap_or(name);
                    self.say(self.without_a_repeated_unit(words), source);
                    continue;
                };
                unsaid.retain(|other| *other != index);
                match (call.arguments.get(index), &parameters[index].default) {
                    // An argument that is named twice would double the sentence at each level of nesting.
                    (Some(argument), _) if self.spans.len() > MOST_SPANS => {
                        self.say("…", &argument.span)
                    }
                    (Some(argument), _)
                        if let Some(words) = slot.words_for(&argument.to_string()) =>
                    {
                        self.in_a_slot(|it| it.say(words, &argument.span))
                    }
                    (Some(argument), _)
                        if callable.is_some_and(|it| it.takes_a_test(&parameters[index])) =>
                    {
                        self.closed_test(argument)
                    }
                    (Some(argument @ Expr { kind: ExprKind::Binary(..), .. }), _)
                        if callable.is_some_and(Callable::speaks_for_another) =>
                    {
                        self.closed_test(argument)
                    }
                    (Some(argument), _) if callable.is_some_and(|it| it.takes_an_event(index)) => {
                        self.event(argument)
                    }
                    (Some(argument), _)
                        if callable.is_some_and(|it| it.takes_a_group(index))
                            && argument
                                .as_name()
                                .is_some_and(|name| self.symbols.is_group(name)) =>
                    {
                        self.say("the ", source);
                        self.closed_slot(argument)
                    }
                    (Some(argument), _)
                        if phrase.starts_with(&format!("{{{name}}} "))
                            && argument.as_call().is_some_and(|it| it.name.text == "Me") =>
                    {
                        self.in_a_slot(|it| it.say("it", &argument.span))
                    }
                    // Keeps "with {stealth} stealth" from reading "with stealth stealth".
                    (Some(argument), _)
                        if argument.as_name() == Some(name)
                            && phrase.contains(&format!("}} {}", words_of(name))) =>
                    {
                        self.in_a_slot(|it| it.say("the given", &argument.span))
                    }
                    (Some(argument), _) => {
                        self.avoid_a_repeated_name(argument);
                        self.mark_as_given(argument, name);
                        let after_its_unit =
                            phrase.split_once(&format!("{{{name}}} s")).map(|it| it.1);
                        let is_in_seconds =
                            after_its_unit.is_some_and(|it| !it.starts_with(char::is_alphanumeric));
                        if !(is_in_seconds && self.range(argument)) {
                            self.closed_slot(argument)
                        }
                        self.name_own_room();
                    }
                    (None, default) => {
                        let literal = default.as_ref().map(|value| self.symbols.literal(value));
                        let words = literal.map(|text| {
                            slot.words_for(&text)
                                .map_or_else(|| default_in_words(&text), str::to_owned)
                        });
                        self.in_a_slot(|it| {
                            it.say(words.unwrap_or_else(|| "…".to_owned()), source)
                        });
                    }
                }
            }
        }
    }

    fn is_at_default(&self, parameter: Option<&Parameter>, argument: Option<&Expr>) -> bool {
        let default = parameter.and_then(|it| it.default.as_ref());
        argument.is_none_or(|argument| {
            default.is_some_and(|default| self.symbols.literal(default) == argument.to_string())
        })
    }

    /// Negates the words from `start` on, and gives a behavior that begins the sentence its capital.
    fn finish_opening(
        &mut self,
        start: usize,
        callable: Option<&Callable>,
        needs_a_not: bool,
        source: &Range<usize>,
    ) {
        let is_own = |span: &&mut Span| span.source.as_ref() == Some(source);
        match self.spans.get_mut(start).filter(is_own) {
            Some(first) if needs_a_not => first.text = negated(&first.text),
            Some(first)
                if start == 0 && callable.is_some_and(|it| it.kind == CallableKind::Behavior) =>
            {
                first.text = capitalised(&first.text)
            }
            None if needs_a_not => {
                self.say("it is not so that ", source);
                self.spans[start..].rotate_right(1);
            }
            _ => {}
        }
    }
}

fn is_a_number(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Unary(Unary::Negate, inner) => is_a_number(inner),
        other => matches!(other, ExprKind::Int(_) | ExprKind::Float(_)),
    }
}

/// A default is a plain value, so only an enum's has a name to split.
fn default_in_words(literal: &str) -> String {
    if literal.chars().all(char::is_alphabetic) { words_of(literal) } else { literal.to_owned() }
}
