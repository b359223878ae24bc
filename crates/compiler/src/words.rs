//! Says a formula in words. Each word knows the part of the formula that it stands for.

mod calls;
mod idioms;

use std::ops::Range;

use sandtable_model::expression::{Binary, Expr, ExprKind, Statement, Unary, parse_as_statements};
use sandtable_model::sentence::{Span, Tone, words_of};
use sandtable_model::{Element, ElementKind};

use crate::{CallableKind, ITEM, Scope, Symbols, Type};

/// The sentence for a text, or none if it is no formula yet. `is_test` says whether it is a condition's.
pub fn sentence(symbols: &Symbols, text: &str, is_test: bool) -> Option<Vec<Span>> {
    let mut writer = Writer { symbols, spans: Vec::new(), tone: Tone::Plain, items: Vec::new() };
    for (index, statement) in parse_as_statements(text, is_test).ok()?.iter().enumerate() {
        if index > 0 {
            writer.spans.push(Span::plain(", then "));
        }
        match statement {
            Statement::Binding(name, value) => writer.binding((&name.text, &name.span), value),
            Statement::Expr(test) if is_test => writer.test(test, false),
            Statement::Expr(other) => writer.value(other),
        }
    }
    Some(writer.spans)
}

/// As [`sentence`], as plain text. What is no formula yet stays as it is.
pub fn in_words(symbols: &Symbols, text: &str, is_test: bool) -> String {
    sentence(symbols, text, is_test).map_or_else(|| text.to_owned(), |spans| Span::joined(&spans))
}

/// A message with each formula that stands between backticks in words.
pub fn of_message(symbols: &Symbols, message: &str) -> String {
    let said = |(index, part): (usize, &str)| match index % 2 == 1 && part.contains(['(', ' ']) {
        true => in_words(symbols, part, false),
        false => part.to_owned(),
    };
    message.split('`').enumerate().map(said).collect::<Vec<_>>().join("`")
}

/// An element on one line, for lists and messages: its title, or else its sentence.
pub fn of_element(symbols: &Symbols, element: &Element) -> String {
    let said = |text: &String| in_words(symbols, text, false);
    let words = match &element.kind {
        _ if !element.title.trim().is_empty() => element.title.clone(),
        ElementKind::Condition(test) => in_words(symbols, test, true),
        ElementKind::Node(text) if !text.trim().is_empty() => said(text),
        ElementKind::Node(_) | ElementKind::Compound(_) => element
            .texts()
            .filter(|text| !text.trim().is_empty())
            .map(said)
            .collect::<Vec<_>>()
            .join(", then "),
        ElementKind::Each(each) => {
            format!("for each {} of {}, {}", words_of(&each.item), said(&each.of), said(&each.body))
        }
        ElementKind::Final(_) | ElementKind::Choice(_) | ElementKind::Note(_) => String::new(),
    };
    if words.trim().is_empty() {
        element.label()
    } else {
        words.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// The words between the two sides of a comparison.
pub fn comparison(operator: Binary) -> Option<&'static str> {
    Some(match operator {
        Binary::Equal => "is",
        Binary::NotEqual => "is not",
        Binary::Identical => "is exactly",
        Binary::NotIdentical => "is not exactly",
        Binary::Less => "is less than",
        Binary::LessOrEqual => "is at most",
        Binary::Greater => "is more than",
        Binary::GreaterOrEqual => "is at least",
        _ => return None,
    })
}

struct Writer<'a> {
    symbols: &'a Symbols,
    spans: Vec<Span>,
    /// Plain for the sentence's own words, and a slot's within whatever fills them in.
    tone: Tone,
    /// What `it` is called in some bytes of the formula. Inner ones come later.
    items: Vec<(Range<usize>, String)>,
}

impl Writer<'_> {
    fn say(&mut self, text: impl Into<String>, source: &Range<usize>) {
        self.spans.push(Span { text: text.into(), tone: self.tone, source: Some(source.clone()) });
    }

    fn in_a_slot(&mut self, write: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.tone, Tone::Slot);
        write(self);
        self.tone = outer;
    }

    fn bracketed_if(&mut self, needs_them: bool, inner: &Expr, write: impl FnOnce(&mut Self)) {
        if !needs_them {
            return write(self);
        }
        self.say("(", &inner.span);
        write(self);
        self.say(")", &inner.span);
    }

    fn slot(&mut self, value: &Expr) {
        self.in_a_slot(|it| it.value(value));
    }

    /// A slot among other words, which brackets keep apart from it if it has operators.
    fn closed_slot(&mut self, value: &Expr) {
        self.in_a_slot(|it| it.bracketed_if(has_operators(value), value, |it| it.value(value)));
    }

    fn binding(&mut self, (name, source): (&str, &Range<usize>), value: &Expr) {
        let variable = |it: &mut Self| it.in_a_slot(|it| it.say(words_of(name), source));
        let built_in = Scope::global(self.symbols).called_by(value).filter(|it| it.is_built_in());
        let change = match (&value.kind, built_in.map(|it| it.name.as_str())) {
            (ExprKind::Binary(operator @ (Binary::Add | Binary::Subtract), old, amount), _) => {
                Some((*operator == Binary::Add, &**old, &**amount))
            }
            (ExprKind::Call(call), Some(function @ ("Append" | "Remove")))
                if let [old, item] = &call.arguments[..] =>
            {
                Some((function == "Append", old, item))
            }
            _ => None,
        };
        match change {
            Some((adds, old, amount)) if old.as_name() == Some(name) => {
                let [verb, link] = if adds { ["add ", " to "] } else { ["take ", " from "] };
                self.spans.push(Span::plain(verb));
                self.slot(amount);
                self.spans.push(Span::plain(link));
                variable(self);
            }
            _ if let ExprKind::Bool(holds) = value.kind
                && is_a_state(name) =>
            {
                self.say("note that it ", &value.span);
                let state = if holds { words_of(name) } else { negated(&words_of(name)) };
                self.in_a_slot(|it| it.say(state, source));
            }
            _ if is_a_state(name) && self.is_a_test(value) => {
                self.spans.push(Span::plain("note whether it "));
                variable(self);
                self.spans.push(Span::plain(": yes if "));
                self.slot(value);
            }
            _ if let ExprKind::Choice(parts) = &value.kind
                && parts[2].as_name() == Some(name) =>
            {
                // The name is written twice, so it is no slot.
                self.say("if ", &value.span);
                self.closed_test(&parts[0]);
                self.spans.push(Span::plain(&format!(", set {} to ", words_of(name))));
                self.closed_slot(&parts[1]);
            }
            _ if let ExprKind::Binary(Binary::Multiply, old, factor) = &value.kind
                && old.as_name() == Some(name) =>
            {
                self.spans.push(Span::plain("multiply "));
                variable(self);
                self.spans.push(Span::plain(" by "));
                self.slot(factor);
            }
            _ => {
                self.spans.push(Span::plain("set "));
                variable(self);
                self.spans.push(Span::plain(if self.is_a_test(value) {
                    " to whether "
                } else {
                    " to "
                }));
                let is_chosen =
                    built_in.is_some_and(|it| ["Best", "OneOf"].contains(&it.name.as_str()));
                self.items.extend(is_chosen.then(|| (value.span.clone(), words_of(name))));
                self.slot(value);
            }
        }
    }

    /// Says that something holds, or that it does not.
    fn test(&mut self, test: &Expr, is_negated: bool) {
        let source = &test.span;
        match &test.kind {
            _ if let Some(inner) = self.symbols.negated_by(test) => self.test(inner, !is_negated),
            _ if self.may_be_null(test) => self.presence(test, is_negated, source),
            ExprKind::Call(call) => self.call(call, source, is_negated),
            ExprKind::Name(name) => {
                let subject = if is_a_state(name) { "it " } else { "" };
                let words =
                    if is_negated { negated(&words_of(name)) } else { self.name(name, source) };
                self.in_a_slot(|it| it.say(format!("{subject}{words}"), source))
            }
            ExprKind::Binary(operator, left, right)
                if operator.is_equality() && right.kind == ExprKind::Null =>
            {
                let is_missing =
                    matches!(operator, Binary::Equal | Binary::Identical) != is_negated;
                self.presence(left, is_missing, source);
            }
            _ if is_negated => {
                self.say("not ", source);
                self.bracketed_if(has_operators(test), test, |it| it.test(test, false));
            }
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
                let side = |it: &mut Self, side: &Expr| {
                    let is_other = match side.kind {
                        ExprKind::Binary(inner @ (Binary::And | Binary::Or), ..) => {
                            inner != *operator
                        }
                        _ => matches!(side.kind, ExprKind::Choice(_) | ExprKind::Sequence(_)),
                    };
                    it.bracketed_if(is_other, side, |it| it.test(side, false));
                };
                side(self, left);
                self.say(if *operator == Binary::And { " and " } else { " or " }, source);
                side(self, right);
            }
            _ if self.parity(test) || self.emptiness(test) => {}
            ExprKind::Binary(operator, left, right) if let Some(words) = comparison(*operator) => {
                let start = self.spans.len();
                self.in_a_slot(|it| it.operand(left, *operator, true));
                let is_ever = *operator == Binary::Greater && right.kind == ExprKind::Int(0);
                if is_ever && left.as_call().is_some() && self.as_ever(start, source) {
                    return;
                }
                let words = match operator {
                    Binary::Equal if self.is_a_test(left) => "agrees with",
                    Binary::NotEqual if self.is_a_test(left) => "disagrees with",
                    _ => words,
                };
                let unit = self
                    .unit_of(start)
                    .filter(|_| matches!(right.kind, ExprKind::Int(_) | ExprKind::Float(_)));
                self.say(format!(" {words} "), source);
                self.in_a_slot(|it| it.operand(right, *operator, true));
                self.spans.extend(unit.filter(|_| left.as_call().is_some()).map(Span::plain));
            }
            _ => self.slot(test),
        }
    }

    /// Whether its words are a clause, such as "the door is open", and not a thing.
    fn is_a_test(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Binary(operator, ..) => {
                matches!(operator, Binary::And | Binary::Or) || comparison(*operator).is_some()
            }
            _ => {
                let called = Scope::global(self.symbols).called_by(value);
                called.is_some_and(|it| it.kind == CallableKind::Predicate(Type::Bool))
            }
        }
    }

    /// Whether it is a global or a call that gives an agent or a handle.
    fn may_be_null(&self, value: &Expr) -> bool {
        let ty = match (&value.kind, Scope::global(self.symbols).called_by(value).map(|it| it.kind))
        {
            (ExprKind::Name(name), _) => self.symbols.code.globals.find(name).map(|slot| slot.ty),
            (_, Some(CallableKind::Predicate(ty))) => Some(ty),
            _ => None,
        };
        matches!(ty, Some(Type::Agent | Type::Handle(_)))
    }

    /// A test among a phrase's words, which brackets keep apart from it if it has several clauses.
    fn closed_test(&mut self, test: &Expr) {
        let has_clauses = match test.kind {
            ExprKind::Binary(operator, ..) => comparison(operator).is_none(),
            _ => has_operators(test),
        };
        self.in_a_slot(|it| it.bracketed_if(has_clauses, test, |it| it.test(test, false)));
    }

    /// Says "there is an enemy in sight", or "there is no enemy in sight".
    fn presence(&mut self, value: &Expr, is_missing: bool, source: &Range<usize>) {
        let opening = self.spans.len();
        self.say("", source);
        self.closed_slot(value);
        let Some(first) = self.spans.get_mut(opening + 1) else { return };
        let noun =
            ["the nearest ", "the ", "a ", "an "].iter().find_map(|it| first.text.strip_prefix(it));
        first.text = noun.unwrap_or(&first.text).to_owned();
        let article = match first.text.starts_with(['a', 'e', 'i', 'o', 'u']) {
            _ if is_missing => "no",
            true => "an",
            false => "a",
        };
        self.spans[opening].text = format!("there is {article} ");
    }

    /// One side of an operator. `wins_a_tie` says whether the operator goes first where both bind alike.
    fn operand(&mut self, side: &Expr, outer: Binary, wins_a_tie: bool) {
        let is_looser = match side.kind {
            ExprKind::Binary(inner, ..) => {
                inner.precedence() < outer.precedence() + u8::from(wins_a_tie)
            }
            _ => has_operators(side),
        };
        self.bracketed_if(is_looser, side, |it| it.value(side));
    }

    fn name(&self, name: &str, source: &Range<usize>) -> String {
        match self.items.iter().rfind(|(bytes, _)| bytes.contains(&source.start)) {
            _ if name != ITEM => words_of(name),
            Some((_, noun)) => format!("that {noun}"),
            None => "the item".to_owned(),
        }
    }

    fn value(&mut self, value: &Expr) {
        let source = &value.span;
        match &value.kind {
            ExprKind::Null => self.say("nothing", source),
            ExprKind::Bool(_) | ExprKind::Int(_) => self.say(value.to_string(), source),
            ExprKind::Float(_) => self.say(value.to_string().trim_end_matches(".0"), source),
            ExprKind::Text(text) => self.say(format!("“{text}”"), source),
            ExprKind::Name(name) => self.say(self.name(name, source), source),
            ExprKind::Call(_) if self.symbols.negated_by(value).is_some() => {
                self.test(value, false)
            }
            ExprKind::Call(call) => self.call(call, source, false),
            ExprKind::Member(of, member)
                if let Some(event) = of.as_name().and_then(|name| self.symbols.event(name)) =>
            {
                self.say(
                    format!("the {}’s {}", words_of(&event.name), words_of(&member.text)),
                    source,
                )
            }
            ExprKind::Member(of, member) => {
                self.say(words_of(&member.text), source);
                if !of.as_name().is_some_and(|name| self.symbols.types.contains_key(name)) {
                    self.say(" of ", source);
                    self.closed_slot(of);
                }
            }
            ExprKind::Index(list, index) if index.kind == ExprKind::Int(0) => {
                self.say("the first of ", source);
                self.closed_slot(list);
            }
            ExprKind::Index(list, index) if self.in_turn(list, index, source) => {}
            ExprKind::Index(list, index) => {
                self.say("item ", source);
                self.closed_slot(index);
                self.say(" of ", source);
                self.closed_slot(list);
            }
            ExprKind::List(items) if items.is_empty() => self.say("an empty list", source),
            ExprKind::List(items) if can_be_enumerated(items) => {
                self.enumeration(items, " and ", source)
            }
            ExprKind::List(items) => {
                self.say("[", source);
                self.series(items, ", ", source);
                self.say("]", source);
            }
            ExprKind::Sequence(items) => self.series(items, ", then ", source),
            ExprKind::Choice(parts) if self.fallback(parts, source) => {}
            ExprKind::Choice(parts) => {
                let [test, then, otherwise] = &**parts;
                self.closed_slot(then);
                self.say(" if ", source);
                self.bracketed_if(matches!(test.kind, ExprKind::Choice(_)), test, |it| {
                    it.test(test, false)
                });
                self.say(", else ", source);
                self.slot(otherwise);
            }
            ExprKind::Unary(Unary::Not, _) => self.test(value, false),
            // A negative number is one slot.
            ExprKind::Unary(Unary::Negate, number)
                if matches!(number.kind, ExprKind::Int(_) | ExprKind::Float(_)) =>
            {
                self.say(format!("−{}", number.to_string().trim_end_matches(".0")), source)
            }
            ExprKind::Unary(operator, inner) => {
                self.say(operator.symbol().replace('-', "−"), source);
                self.closed_slot(inner);
            }
            ExprKind::Binary(operator, ..)
                if matches!(operator, Binary::And | Binary::Or)
                    || comparison(*operator).is_some() =>
            {
                self.test(value, false)
            }
            ExprKind::Binary(operator, left, right) => {
                let symbol = match operator {
                    Binary::Add if self.is_a_list(left) || self.is_a_list(right) => "and",
                    Binary::Subtract => "−",
                    Binary::Multiply => "×",
                    Binary::Divide => "÷",
                    Binary::Remainder => "modulo",
                    other => other.symbol(),
                };
                // Or "a without b and c" would seem to leave c out too.
                let has_a_clause = symbol == "and" && self.source_list(left).is_some();
                self.bracketed_if(has_a_clause, left, |it| it.operand(left, *operator, false));
                self.say(format!(" {symbol} "), source);
                self.operand(right, *operator, true);
            }
        }
    }

    /// Says "a, b and c".
    fn enumeration(&mut self, items: &[Expr], conjunction: &str, source: &Range<usize>) {
        let Some((last, others)) = items.split_last() else { return };
        self.series(others, ", ", source);
        self.say(conjunction, source);
        self.slot(last);
    }

    fn series(&mut self, items: &[Expr], separator: &str, source: &Range<usize>) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.say(separator, source);
            }
            self.in_a_slot(|it| {
                it.bracketed_if(matches!(item.kind, ExprKind::Choice(_)), item, |it| it.value(item))
            });
        }
    }
}

/// Whether a variable's name says something of the agent, as `is_alert` does.
fn is_a_state(name: &str) -> bool {
    ["is_", "has_", "was_", "can_", "needs_"].iter().any(|it| name.starts_with(it))
}

/// Whether a list has several items, all names or literals, so that it needs no brackets.
fn can_be_enumerated(items: &[Expr]) -> bool {
    use ExprKind::{Float, Int, Name, Text};
    items.len() > 1
        && items.iter().all(|it| matches!(it.kind, Name(_) | Text(_) | Int(_) | Float(_)))
}

fn has_operators(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Binary(..) | ExprKind::Choice(_) | ExprKind::Sequence(_))
}

/// The opposite of some words for which the author has given none.
fn negated(words: &str) -> String {
    if let Some(rest) = words.strip_prefix("it ") {
        return format!("it {}", negated(rest));
    }
    // "Has post" takes "no", and "has arrived" takes "not".
    let is_a_thing =
        words.split(' ').count() == 2 && !words.ends_with("ed") && !words.ends_with("en");
    let has_not = if is_a_thing { "has no " } else { "has not " };
    let verbs = [
        ("has ", has_not),
        ("is ", "is not "),
        ("was ", "was not "),
        ("can ", "cannot "),
        ("would ", "would not "),
        ("needs ", "does not need "),
        ("knows ", "does not know "),
        ("holds ", "does not hold "),
        ("wants ", "does not want "),
        ("sees ", "does not see "),
    ];
    let opposite =
        verbs.iter().find_map(|(verb, not)| Some(format!("{not}{}", words.strip_prefix(verb)?)));
    opposite.unwrap_or_else(|| format!("not {words}"))
}
