//! What can be told from an expression's tokens alone, and so also from one that is half typed.

use std::collections::BTreeSet;
use std::ops::Range;

use sandtable_compiler::{Callable, Reference, Scope, Symbols, Type};
use sandtable_model::Variant;
use sandtable_model::expression::{
    Call, Expr, ExprKind, Name, Statement, Token, TokenKind, parse_statements, quote_name, tokens,
};

/// The names that are operators wherever they name nothing.
pub(crate) const OPERATOR_WORDS: [&str; 3] = ["and", "or", "not"];

/// The punctuation that a token is, or else nothing.
pub(crate) fn punctuation(token: Option<&Token>) -> &'static str {
    match token {
        Some(Token { kind: TokenKind::Symbol(symbol), .. }) => symbol,
        _ => "",
    }
}

/// The names that are neither called nor stand after a dot.
pub(crate) fn plain_names(text: &str) -> Vec<(String, Range<usize>)> {
    let tokens = tokens(text);
    let plain = |(index, token): (usize, &Token)| {
        let TokenKind::Name(name) = &token.kind else { return None };
        let is_plain =
            punctuation(tokens[..index].last()) != "." && punctuation(tokens.get(index + 1)) != "(";
        is_plain.then(|| (name.clone(), token.span.clone()))
    };
    tokens.iter().enumerate().filter_map(plain).collect()
}

/// The references in a text, in order, where a value of this type is wanted. A half-typed text has no tree, but still has names.
pub(crate) fn references(scope: &mut Scope, text: &str, ty: Option<Type>) -> Vec<Reference> {
    match parse_statements(text) {
        Ok(statements) => scope.references(&statements, ty),
        Err(_) => scope.references(&fragments(text), None),
    }
}

/// Each name of a text as an expression of its own: a call without arguments, a member or a plain name.
fn fragments(text: &str) -> Vec<Statement> {
    let tokens = tokens(text);
    let name_at = |index: usize| {
        Some(Name { text: name_of(tokens.get(index))?.into(), span: tokens[index].span.clone() })
    };
    let plain = |name: Name| Box::new(Expr { kind: ExprKind::Name(name.text), span: name.span });
    let fragment = |index: usize| {
        let name = name_at(index)?;
        let span = name.span.clone();
        let kind = match (receiver_at_end(&tokens[..index]), punctuation(tokens.get(index + 1))) {
            (receiver @ (None | Some("Core")), "(") => {
                let receiver = receiver.and_then(|_| name_at(index - 2)).map(plain);
                ExprKind::Call(Call::new(receiver, name, Vec::new()))
            }
            (Some(_), _) => return None,
            (None, ".") => ExprKind::Member(plain(name), name_at(index + 2).unwrap_or("".into())),
            (None, _) => ExprKind::Name(name.text),
        };
        Some(Statement::Expr(Expr { kind, span }))
    };
    (0..tokens.len()).filter_map(fragment).collect()
}

/// Every name on a chart that a local would take for its own.
pub(crate) fn variable_names(variant: &Variant) -> BTreeSet<String> {
    variant.texts().flat_map(|text| plain_names(text)).map(|(name, _)| name).collect()
}

pub(crate) fn rename_variable(text: &mut String, from: &str, to: &str) {
    for (_, span) in plain_names(text).into_iter().rev().filter(|(name, _)| name == from) {
        text.replace_range(span, &quote_name(to));
    }
}

/// A pair of round or square brackets, with what the commas between them divide.
pub(crate) struct Brackets {
    /// The name before an opening round bracket, with its span.
    pub called: Option<(String, Range<usize>)>,
    /// The name before the dot, as in `Core.Min(`.
    pub receiver: Option<String>,
    /// The bytes between the brackets, or up to the end of the text if they are never closed.
    pub inside: Range<usize>,
    pub is_closed: bool,
    pub commas: Vec<usize>,
}

impl Brackets {
    /// Each item without the blanks and comments around it. Empty ones at the end are left out.
    pub fn items(&self, text: &str) -> Vec<Range<usize>> {
        let starts = [self.inside.start].into_iter().chain(self.commas.iter().map(|at| at + 1));
        let ends = self.commas.iter().copied().chain([self.inside.end]);
        let trimmed = |(start, end): (usize, usize)| match tokens(&text[start..end]).as_slice() {
            [] => start..start,
            all @ [first, ..] => start + first.span.start..start + all[all.len() - 1].span.end,
        };
        let mut items: Vec<_> = starts.zip(ends).map(trimmed).collect();
        while items.pop_if(|item| item.start == item.end).is_some() {}
        items
    }

    pub fn callee<'a>(&self, symbols: &'a Symbols) -> Option<&'a Callable> {
        let (name, _) = self.called.as_ref()?;
        match self.receiver.as_deref() {
            None => symbols.callable(name).or_else(|| symbols.event(name)),
            Some("Core") => symbols.built_in(name),
            Some(_) => None,
        }
    }
}

pub(crate) fn name_of(token: Option<&Token>) -> Option<&str> {
    if let TokenKind::Name(name) = &token?.kind { Some(name) } else { None }
}

/// What stands before the dot, if the tokens end in one. It is empty unless it is a name.
pub(crate) fn receiver_at_end(tokens: &[Token]) -> Option<&str> {
    let (dot, before) = tokens.split_last()?;
    (punctuation(Some(dot)) == ".").then(|| name_of(before.last()).unwrap_or_default())
}

/// A text's pairs of brackets, in the order in which they open.
pub(crate) fn brackets(text: &str) -> Vec<Brackets> {
    let tokens = tokens(text);
    let mut found: Vec<Brackets> = Vec::new();
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match (punctuation(Some(token)), open.last().copied()) {
            (bracket @ ("(" | "["), _) => {
                let name = name_of(tokens[..index].last()).filter(|_| bracket == "(");
                open.push(found.len());
                found.push(Brackets {
                    called: name.map(|name| (name.to_owned(), tokens[index - 1].span.clone())),
                    receiver: name
                        .and_then(|_| receiver_at_end(&tokens[..index - 1]))
                        .map(Into::into),
                    inside: token.span.end..text.len(),
                    is_closed: false,
                    commas: Vec::new(),
                });
            }
            (",", Some(innermost)) => found[innermost].commas.push(token.span.start),
            (")" | "]", Some(innermost)) => {
                found[innermost].inside.end = token.span.start;
                found[innermost].is_closed = true;
                open.pop();
            }
            _ => {}
        }
    }
    found
}
