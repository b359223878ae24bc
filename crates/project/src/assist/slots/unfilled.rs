//! The slots that still hold what a template put there, which the author is asked about in turn.

use std::ops::Range;

use sandtable_compiler::{ITEM, Scope, Type, words};
use sandtable_model::expression::{Binary, ExprKind, Role, parse, quote_name};
use sandtable_model::sentence::{Span, words_of};

use super::{Filling, Slot, Wanted};
use crate::assist::arguments::zero;

impl<'a> Slot<'a> {
    /// The bytes of the first such slot that starts in a range of a text, in the order of the text.
    pub fn first_unfilled(
        scope: &Scope<'a>,
        text: &'a str,
        role: Role,
        starts: Range<usize>,
    ) -> Option<Range<usize>> {
        let spans = words::sentence(scope.symbols(), text, role.is_a_test())?;
        let mut slots: Vec<_> = spans.into_iter().filter_map(|span| span.source).collect();
        // An event and a group are asked for as the sentence has them, which is not the formula's order.
        let wants_a_name = |bytes: &&Range<usize>| {
            Self::at(scope.clone(), text, role, (*bytes).clone()).is_some_and(|it| {
                matches!(it.wanted, Wanted::Event(_) | Wanted::Group(_)) && it.is_unfilled()
            })
        };
        if let Some(bytes) = slots.iter().find(wants_a_name) {
            return Some(bytes.clone());
        }
        slots.retain(|bytes| starts.contains(&bytes.start));
        slots.sort_by_key(|bytes| bytes.start);
        slots.into_iter().find(|bytes| {
            Self::at(scope.clone(), text, role, bytes.clone()).is_some_and(|it| it.is_unfilled())
        })
    }

    /// The name of the parameter that it fills, in words.
    pub fn parameter(&self) -> Option<String> {
        match self.wanted {
            Wanted::Argument(_, parameter) => Some(words_of(&parameter.name)),
            Wanted::Event(_) => Some("event".to_owned()),
            Wanted::Group(_) => Some("group".to_owned()),
            _ => None,
        }
    }

    /// A filling whose words have a gap for each slot that the author will be asked about.
    pub(super) fn template(&self, content: &str, kind: &'static str, keywords: &str) -> Filling {
        let (symbols, filling) = (self.scope.symbols(), self.filling(content, kind, keywords));
        let is_test = self.value_type() == Some(Type::Bool);
        let Some(mut spans) = words::sentence(symbols, content, is_test) else { return filling };
        let is_a_gap = |text: &str| {
            let is_unknown = |name: &str| {
                name != ITEM
                    && self.scope.variables().all(|(known, _)| known != name)
                    && self.scope.choices().all(|known| known != name)
                    && symbols.event(name).is_none()
            };
            [Type::Bool, Type::Int, Type::Text, Type::Vector, Type::List]
                .iter()
                .any(|ty| zero(symbols, *ty) == text)
                || parse(text).is_ok_and(|it| it.as_name().is_some_and(is_unknown))
        };
        for span in &mut spans {
            if span.source.clone().is_some_and(|bytes| is_a_gap(&content[bytes])) {
                span.text = "…".to_owned();
            }
        }
        Filling { words: Span::joined(&spans), ..filling }
    }

    pub(super) fn is_unfilled(&self) -> bool {
        let (symbols, content) = (self.scope.symbols(), &self.text[self.bytes.clone()]);
        let is_zero = |ty| content != "null" && content == zero(symbols, ty);
        match (self.wanted, self.parent.as_ref().map(|it| &it.kind)) {
            (Wanted::Argument(_, parameter), _) if parameter.default.is_none() => {
                let is_unknown = self.scope.variables().all(|(name, _)| name != parameter.name);
                is_zero(parameter.ty) || (is_unknown && content == quote_name(&parameter.name))
            }
            (Wanted::Value(Type::Bool), Some(ExprKind::Binary(Binary::And | Binary::Or, ..))) => {
                matches!(content, "true" | "false")
            }
            (Wanted::Value(ty), _) => is_zero(ty),
            (Wanted::Event(_), _) => content == "event" && symbols.event(content).is_none(),
            (Wanted::Group(_), _) => content == "group" && !symbols.is_group(content),
            _ => false,
        }
    }
}
