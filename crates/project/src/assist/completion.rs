//! The names that could stand at the cursor, best first.

use std::ops::Range;

use sandtable_compiler::{Callable, CallableKind, Scope, Symbols, Type};
use sandtable_model::ProblemKind;
use sandtable_model::expression::{
    Expr, ExprKind, Name, Role, Token, TokenKind, quote_name, tokens,
};

use super::{Class, signature_at};
use crate::syntax::{Brackets, OPERATOR_WORDS, brackets, name_of, punctuation, receiver_at_end};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Completions {
    /// The word at the cursor, which a completion replaces.
    pub replace: Range<usize>,
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    pub label: String,
    pub insert: String,
    /// How many bytes before the end of the inserted text the cursor goes.
    pub cursor_back: usize,
    /// A signature or a type.
    pub detail: String,
    pub help: String,
    pub class: Class,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Expected,
    Likely,
    Possible,
    Unlikely,
}

/// Offers nothing inside a text, a number or a comment.
pub fn complete(
    symbols: &Symbols,
    scope: &Scope,
    text: &str,
    cursor: usize,
    role: Role,
) -> Completions {
    let cursor = text.floor_char_boundary(cursor);
    let all = tokens(text);
    let Some(replace) = word_at(text, &all, cursor) else {
        return Completions { replace: cursor..cursor, items: Vec::new() };
    };
    let before = &all[..all.partition_point(|token| token.span.end <= replace.start)];
    let mut scope = scope.clone();
    let has_an_item = |call: &Brackets| {
        !call.is_closed
            && call.callee(symbols).is_some_and(|it| it.has_an_item_in(call.commas.len()))
    };
    if brackets(&text[..replace.start]).iter().any(has_an_item) {
        scope.know_item(None);
    }
    let site = Site {
        symbols,
        scope: &scope,
        role,
        head: &text[..replace.start],
        before,
        has_bracket: text[replace.end..].trim_start().starts_with('('),
    };
    let candidates = match receiver_at_end(before) {
        Some(receiver) => site.members_of(receiver),
        None => site.names(),
    };
    let typed = text[replace.start..cursor].trim_matches('`').to_lowercase();
    let keyed = |(rank, item): (Rank, Completion)| {
        let label = item.label.to_lowercase();
        let is_substring = label.find(&typed)? > 0;
        Some(((is_substring, rank, label != typed), item))
    };
    let mut found: Vec<_> = candidates.into_iter().filter_map(keyed).collect();
    found.sort_by_key(|(key, _)| *key);
    Completions { replace, items: found.into_iter().map(|(_, item)| item).collect() }
}

/// The word at the cursor. It is empty between words, and there is none where no name can stand.
fn word_at(text: &str, tokens: &[Token], cursor: usize) -> Option<Range<usize>> {
    let last = tokens.iter().rfind(|token| token.span.start < cursor);
    let Some(token) = last.filter(|token| cursor <= token.span.end) else {
        let gap = &text[last.map_or(0, |token| token.span.end)..cursor];
        let is_in_comment = gap.rsplit('\n').next().is_some_and(|line| line.contains("//"))
            || gap.rfind("/*") > gap.rfind("*/");
        return (!is_in_comment).then_some(cursor..cursor);
    };
    match token.kind {
        TokenKind::Name(_) | TokenKind::Keyword(_) => Some(token.span.clone()),
        TokenKind::Symbol(_) => Some(cursor..cursor),
        _ => text[token.span.clone()].starts_with('`').then_some(token.span.start..cursor),
    }
}

/// The place in a text for which names are offered.
struct Site<'a> {
    symbols: &'a Symbols,
    scope: &'a Scope<'a>,
    role: Role,
    /// The text before the word, and its tokens.
    head: &'a str,
    before: &'a [Token],
    has_bracket: bool,
}

impl Site<'_> {
    fn names(&self) -> Vec<(Rank, Completion)> {
        if let Some(names) = self.events_or_groups() {
            return names.into_iter().map(|item| (Rank::Expected, item)).collect();
        }
        let is_at_start = self.is_at_start_of_statement();
        let starts_step = is_at_start && matches!(self.role, Role::Node | Role::Step);
        let value_rank = if starts_step { Rank::Possible } else { Rank::Likely };
        let mut found = Vec::new();
        for (name, ty) in self.scope.variables().filter(|(name, _)| self.allows(&quote_name(name)))
        {
            let detail =
                if self.symbols.is_group(name) { "group" } else { self.symbols.type_name(ty) };
            found.push((value_rank, plain(name, detail, Class::Variable)));
        }
        if is_at_start && self.role == Role::Binding {
            return found;
        }
        let callables: Vec<&Callable> = match self.role {
            Role::Expectation | Role::Watch => self.symbols.watchables().collect(),
            _ => self.symbols.callables().collect(),
        };
        for callable in callables {
            let rank = match callable.kind {
                _ if callable.is_only_for_conditions() && self.role != Role::Condition => continue,
                CallableKind::Predicate(_) => value_rank,
                _ if starts_step => Rank::Likely,
                CallableKind::Action => Rank::Unlikely,
                CallableKind::Behavior | CallableKind::LastingAction => continue,
            };
            if self.allows(&format!("{}()", quote_name(&callable.name))) {
                found.push((rank, self.call(callable)));
            }
        }
        if !starts_step {
            found.extend(self.choices());
            let events = self
                .symbols
                .events()
                .filter(|event| self.allows(&format!("{}.sender", quote_name(&event.name))));
            found.extend(
                events.map(|event| (Rank::Possible, plain(&event.name, "event", Class::Function))),
            );
            let keyword =
                |word: &str| Completion { insert: word.into(), ..plain(word, "", Class::Keyword) };
            found.extend(["true", "false", "null"].map(|word| (Rank::Possible, keyword(word))));
            let is_after_a_value = self.before.last().is_some_and(|last| {
                matches!(punctuation(Some(last)), "" | ")" | "]")
                    && !name_of(Some(last)).is_some_and(|name| OPERATOR_WORDS.contains(&name))
            });
            let operators =
                OPERATOR_WORDS.into_iter().filter(|it| (*it != "not") == is_after_a_value);
            let rank = if is_after_a_value { Rank::Expected } else { Rank::Unlikely };
            found.extend(operators.map(|word| (rank, keyword(word))));
        }
        found
    }

    /// What alone can stand here, if this is an argument that names an event or a group.
    fn events_or_groups(&self) -> Option<Vec<Completion>> {
        let (callable, index) = signature_at(self.symbols, self.head, self.head.len())?;
        ["(", ","].contains(&punctuation(self.before.last())).then_some(())?;
        if callable.takes_an_event(index) {
            let event = |event: &Callable| match callable.sends_an_event() {
                true => self.call(event),
                false => Completion {
                    help: event.help.clone(),
                    ..plain(&event.name, "event", Class::Function)
                },
            };
            return Some(self.symbols.events().map(event).collect());
        }
        let is_only_for_groups = callable.takes_a_group(index) && !callable.sends_an_event();
        is_only_for_groups.then(|| {
            self.symbols.groups().map(|name| plain(name, "group", Class::Variable)).collect()
        })
    }

    fn choices(&self) -> Vec<(Rank, Completion)> {
        let expected = self.expected_type();
        let of_expected = expected.map_or(&[][..], |ty| self.symbols.choices_of(ty));
        let detail = expected.map_or("", |ty| self.symbols.type_name(ty));
        let mut found: Vec<_> = of_expected
            .iter()
            .map(|it| (Rank::Expected, plain(it, detail, Class::Choice)))
            .collect();
        let is_for_descriptor = signature_at(self.symbols, self.head, self.head.len())
            .is_some_and(|(callable, _)| callable.is_built_in() && callable.name == "Is");
        for name in self.scope.choices() {
            if of_expected.iter().any(|it| it == name) || self.variable_type(name).is_some() {
                continue;
            }
            let ty = Scope::global(self.symbols).type_of(&ExprKind::Name(name.into()).into());
            let detail = ty.map_or("", |ty| self.symbols.type_name(ty));
            let is_descriptor = self.scope.choices().any(|root| root == detail);
            let rank =
                if is_for_descriptor && is_descriptor { Rank::Expected } else { Rank::Possible };
            found.push((rank, plain(name, detail, Class::Choice)));
        }
        found
    }

    fn members_of(&self, receiver: &str) -> Vec<(Rank, Completion)> {
        let items: Vec<Completion> = if receiver == "Core" {
            let built_in =
                self.symbols.callables().filter_map(|it| self.symbols.built_in(&it.name));
            built_in.map(|callable| self.call(callable)).collect()
        } else if let Some(event) =
            self.symbols.event(receiver).filter(|_| !self.scope.is_variable(receiver))
        {
            event
                .parts()
                .map(|(name, ty)| plain(name, self.symbols.type_name(ty), Class::Variable))
                .collect()
        } else if self.symbols.type_names().any(|name| name == receiver) {
            let is_member = |name: &&str| {
                let of = Box::new(Expr::from(ExprKind::Name(receiver.into())));
                let member = ExprKind::Member(of, Name { text: (*name).into(), span: 0..0 });
                Scope::global(self.symbols).type_of(&member.into()).is_some()
            };
            self.scope
                .choices()
                .filter(is_member)
                .map(|it| plain(it, receiver, Class::Choice))
                .collect()
        } else {
            ["x", "y", "z"].map(|part| plain(part, "float", Class::Variable)).into()
        };
        items.into_iter().map(|item| (Rank::Likely, item)).collect()
    }

    fn call(&self, callable: &Callable) -> Completion {
        let mut detail = self.symbols.signature(callable);
        if let CallableKind::Predicate(ty) = callable.kind {
            detail = format!("{detail}: {}", self.symbols.type_name(ty));
        }
        let mut item = plain(&callable.name, &detail, Class::of(callable));
        item.help.clone_from(&callable.help);
        if !self.has_bracket {
            item.insert.push_str("()");
            item.cursor_back = usize::from(!callable.parameters.is_empty());
        }
        item
    }

    /// Rules and first values may read only some names, and the compiler knows which.
    fn allows(&self, text: &str) -> bool {
        !matches!(self.role, Role::Rule | Role::FirstValue | Role::Constant | Role::Per)
            || Scope::global(self.symbols).check(text, self.role).iter().all(|mistake| {
                !matches!(mistake.kind, ProblemKind::UnknownName(_) | ProblemKind::NotAllowedHere)
            })
    }

    fn is_at_start_of_statement(&self) -> bool {
        let Some(last) = self.before.last() else { return true };
        let is_on_new_line = self.head[last.span.end..].contains('\n')
            && matches!(punctuation(Some(last)), "" | ")" | "]" | "++" | "--")
            && brackets(self.head).iter().all(|it| it.is_closed);
        punctuation(Some(last)) == ";" || is_on_new_line
    }

    fn variable_type(&self, name: &str) -> Option<Type> {
        self.scope.variables().find(|(it, _)| *it == name).map(|(_, ty)| ty)
    }

    /// The type of what is bound or compared just before the cursor, or else of the argument there.
    fn expected_type(&self) -> Option<Type> {
        let (last, earlier) = self.before.split_last()?;
        if !["=", "==", "!=", "===", "!=="].contains(&punctuation(Some(last))) {
            let (callable, index) = signature_at(self.symbols, self.head, self.head.len())?;
            return Some(callable.parameters.get(index)?.ty);
        }
        if let Some(name) = name_of(earlier.last()) {
            return self.variable_type(name);
        }
        let end = earlier.last()?.span.start;
        let call = brackets(self.head).into_iter().find(|it| it.inside.end == end)?;
        if let CallableKind::Predicate(ty) = call.callee(self.symbols)?.kind {
            Some(ty)
        } else {
            None
        }
    }
}

fn plain(name: &str, detail: &str, class: Class) -> Completion {
    Completion {
        label: name.to_owned(),
        insert: quote_name(name),
        cursor_back: 0,
        detail: detail.to_owned(),
        help: String::new(),
        class,
    }
}
