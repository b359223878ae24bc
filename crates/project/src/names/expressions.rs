//! Finds the symbols that one expression mentions.

use std::ops::Range;

use sandtable_compiler::{Callable, Type};
use sandtable_model::expression::{
    Call, Expr, ExprKind, Name, Statement, TokenKind, parse_statements, tokens,
};

use super::{Mention, NameScope, Names, Spelling};
use crate::Symbol;
use crate::syntax::{callee, name_of, punctuation, receiver_at_end};

/// What an expression's place takes, which says whose name a text or a bare choice is.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    Anything,
    Type(Type),
    BehaviorName,
    /// Of a behavior or an action.
    DeedName,
    GlobalName,
    /// The list that a built-in function passes on to a behavior.
    ArgumentsOf(&'a Callable),
}

pub(super) struct Reader<'r, 'a, 's> {
    names: &'r Names<'a>,
    name_scope: &'r mut NameScope<'s>,
    found: Vec<Mention>,
}

impl<'r, 'a, 's> Reader<'r, 'a, 's> {
    pub fn read(
        names: &'r Names<'a>,
        name_scope: &'r mut NameScope<'s>,
        text: &str,
        wanted: Wanted<'a>,
    ) -> Vec<Mention> {
        let mut reader = Self { names, name_scope, found: Vec::new() };
        match parse_statements(text) {
            Ok(statements) => statements.iter().for_each(|it| reader.statement(it, wanted)),
            Err(_) => reader.loose_tokens(text),
        }
        let mut found = reader.found;
        found.sort_by_key(|mention| mention.span.start);
        // `count += 1` arrives written out, with the one name twice.
        found.dedup_by_key(|mention| mention.span.start);
        found
    }

    fn note(&mut self, symbol: Option<Symbol>, span: &Range<usize>, spelling: Spelling) {
        self.found.extend(symbol.map(|symbol| Mention { symbol, span: span.clone(), spelling }));
    }

    fn variable(&self, name: &str) -> Option<(Symbol, Type)> {
        self.name_scope.locals.get(name).cloned().or_else(|| self.names.global(name))
    }

    fn statement(&mut self, statement: &Statement, wanted: Wanted<'a>) {
        match statement {
            Statement::Expr(expression) => self.expression(expression, wanted),
            Statement::Binding(name, value) => {
                let (symbol, ty) = self.variable(&name.text).unzip();
                self.note(symbol, &name.span, Spelling::Name);
                self.expression(value, ty.map_or(Wanted::Anything, Wanted::Type));
            }
        }
    }

    fn expression(&mut self, expression: &Expr, wanted: Wanted<'a>) {
        let span = &expression.span;
        match (&expression.kind, wanted) {
            (ExprKind::Name(name), _) => self.name(name, span, wanted),
            (ExprKind::Text(text), _) => self.text(text, span, wanted),
            (ExprKind::Call(call), _) => self.call(call, wanted),
            (ExprKind::Member(of, member), _) => match of.as_name() {
                Some(name) => self.member(name, &of.span, member),
                None => self.expression(of, Wanted::Anything),
            },
            (ExprKind::Binary(operator, left, right), _) if operator.is_equality() => {
                self.comparison(left, right)
            }
            (ExprKind::Choice(parts), _) => {
                for (part, wanted) in parts.iter().zip([Wanted::Anything, wanted, wanted]) {
                    self.expression(part, wanted);
                }
            }
            (ExprKind::Sequence(items), _) => {
                items.iter().for_each(|it| self.expression(it, wanted))
            }
            (ExprKind::List(items), Wanted::ArgumentsOf(behavior)) => {
                for (index, item) in items.iter().enumerate() {
                    let parameter = behavior.parameters.get(index);
                    self.expression(
                        item,
                        parameter.map_or(Wanted::Anything, |it| Wanted::Type(it.ty)),
                    );
                }
            }
            _ => {
                for child in expression.children() {
                    self.expression(child, Wanted::Anything);
                }
            }
        }
    }

    fn name(&mut self, name: &str, span: &Range<usize>, wanted: Wanted) {
        let names = self.names;
        let hinted = || if let Wanted::Type(ty) = wanted { names.choice(ty, name) } else { None };
        let only = || {
            let mut all = names.enums.values().filter_map(|ty| names.choice(*ty, name));
            all.next().filter(|_| all.next().is_none())
        };
        let symbol = self.variable(name).map(|(symbol, _)| symbol).or_else(hinted).or_else(only);
        self.note(symbol, span, Spelling::Name);
    }

    fn text(&mut self, text: &str, span: &Range<usize>, wanted: Wanted) {
        let symbol = match wanted {
            Wanted::Type(ty) => self.names.choice(ty, text),
            Wanted::GlobalName => self.names.global(text).map(|(symbol, _)| symbol),
            Wanted::DeedName if self.names.symbols.callable(text).is_some() => {
                Some(Symbol::Callable(text.into()))
            }
            Wanted::BehaviorName if self.names.symbols.is_behavior(text) => {
                Some(Symbol::Callable(text.into()))
            }
            _ => None,
        };
        self.note(symbol, span, Spelling::Text);
    }

    fn member(&mut self, of: &str, span: &Range<usize>, member: &Name) {
        let is_vector = matches!(self.variable(of), Some((_, Type::Vector | Type::Any)));
        match self.names.enums.get(of).filter(|_| !is_vector) {
            Some(ty) => {
                self.note(Some(Symbol::Type(of.into())), span, Spelling::Name);
                self.note(self.names.choice(*ty, &member.text), &member.span, Spelling::Name);
            }
            None => self.name(of, span, Wanted::Anything),
        }
    }

    fn comparison(&mut self, left: &Expr, right: &Expr) {
        let is_reversed = matches!(left.kind, ExprKind::Text(_))
            || left.as_name().is_some_and(|name| self.variable(name).is_none());
        let (leader, follower) = if is_reversed { (right, left) } else { (left, right) };
        let ty = self.name_scope.scope.type_of(leader);
        self.expression(leader, Wanted::Anything);
        self.expression(follower, ty.map_or(Wanted::Anything, Wanted::Type));
    }

    fn called(&mut self, receiver: Option<&str>, name: &Name) -> Option<&'a Callable> {
        let symbols = self.names.symbols;
        let callable = callee(symbols, receiver, &name.text)?;
        // `Core.Min` is not the project's own `Min`.
        if receiver.is_none() || symbols.callable(&name.text).is_some_and(Callable::is_built_in) {
            self.note(Some(Symbol::Callable(name.text.clone())), &name.span, Spelling::Name);
        }
        Some(callable)
    }

    fn call(&mut self, call: &Call, wanted: Wanted<'a>) {
        let receiver = call.receiver.as_ref().map(|it| it.as_name().unwrap_or_default());
        if let Some(value) = call.receiver.as_ref().filter(|_| receiver != Some("Core")) {
            self.expression(value, Wanted::Anything);
        }
        let callable = self.called(receiver, &call.name);
        for (index, argument) in call.arguments.iter().enumerate() {
            let wanted = callable.and_then(|it| self.wanted_by(it, call, index, wanted));
            self.expression(argument, wanted.unwrap_or(Wanted::Anything));
        }
    }

    fn wanted_by(
        &self,
        callable: &Callable,
        call: &Call,
        index: usize,
        of_result: Wanted<'a>,
    ) -> Option<Wanted<'a>> {
        let parameter = callable.parameters.get(index)?;
        if !callable.is_built_in() {
            return Some(Wanted::Type(parameter.ty));
        }
        let named_before = || match &call.arguments[..index].last()?.kind {
            ExprKind::Text(name) => Some(name.as_str()),
            _ => None,
        };
        Some(match (callable.name.as_str(), parameter.name.as_str()) {
            (_, "name") if callable.is_only_for_watching() => Wanted::DeedName,
            (_, "behavior") => Wanted::BehaviorName,
            (_, "global") => Wanted::GlobalName,
            (_, "arguments") => Wanted::ArgumentsOf(self.names.symbols.callable(named_before()?)?),
            ("SetAgentGlobal", "value") => Wanted::Type(self.names.global(named_before()?)?.1),
            ("If", "then" | "otherwise") | ("Any" | "Text", "value") => of_result,
            _ => Wanted::Type(parameter.ty),
        })
    }

    /// A half-typed text has no tree, but a rename should not leave it behind.
    fn loose_tokens(&mut self, text: &str) {
        let tokens = tokens(text);
        for (index, token) in tokens.iter().enumerate() {
            let TokenKind::Name(text) = &token.kind else { continue };
            let receiver = receiver_at_end(&tokens[..index]);
            match (receiver, punctuation(tokens.get(index + 1)), name_of(tokens.get(index + 2))) {
                (_, "(", _) => {
                    self.called(receiver, &Name { text: text.clone(), span: token.span.clone() });
                }
                (Some(_), ..) => {}
                (None, ".", Some(member)) => {
                    let member = Name { text: member.into(), span: tokens[index + 2].span.clone() };
                    self.member(text, &token.span, &member);
                }
                (None, ..) => self.name(text, &token.span, Wanted::Anything),
            }
        }
    }
}
