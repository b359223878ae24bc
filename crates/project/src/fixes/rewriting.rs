//! The fixes that change a few letters of a text.

use std::ops::Range;

use sandtable_model::expression::{
    Binary, ExprKind, Role, Statement, TokenKind, parse, parse_statements, quote_name, tokens,
};
use sandtable_model::{Connector, Element, Key, Mark, NameKind, UnknownName};

use super::{Fix, FixFinder, Text, chart_text};
use crate::fields::Purpose;
use crate::names::Spelling;
use crate::syntax::punctuation;
use crate::{ChartEdit, Edit};

impl Text {
    /// The bytes that the problem is about.
    fn span(&self) -> Range<usize> {
        self.place.span.clone().unwrap_or(0..self.whole.len())
    }

    fn written(&self) -> Option<&str> {
        self.whole.get(self.span())
    }

    fn replacing(&self, span: Range<usize>, with: String) -> Edit {
        let place = self.place.within(span);
        if self.is_key {
            Edit::ReplaceKey { place, with }
        } else {
            Edit::ReplaceText { place, with }
        }
    }

    /// Where and how a name is spelt here. It may be in another text of the place, or in a constant that this one reads.
    fn spelling_of(&self, name: &str) -> Option<(Range<usize>, Spelling)> {
        let (written, span) = (self.written()?, self.span());
        let is_it = |kind: &TokenKind| matches!(kind, TokenKind::Name(it) if it == name);
        match (&self.purpose, tokens(written).as_slice()) {
            (Purpose::Label, pattern) if written != name => {
                let token = &pattern.iter().find(|token| is_it(&token.kind))?.span;
                Some((span.start + token.start..span.start + token.end, Spelling::Name))
            }
            (
                Purpose::Names(_)
                | Purpose::Label
                | Purpose::Prose
                | Purpose::Column
                | Purpose::Cell(_),
                _,
            ) => (written == name).then_some((span, Spelling::Bare)),
            (Purpose::Start, _) if !self.whole.contains('(') => {
                (written.trim() == name).then_some((span, Spelling::Start))
            }
            (_, [only]) if is_it(&only.kind) => Some((span, Spelling::Name)),
            (_, [only]) if matches!(&only.kind, TokenKind::Text(it) if it == name) => {
                Some((span, Spelling::Text))
            }
            _ => None,
        }
    }
}

impl FixFinder<'_> {
    pub(super) fn take_suggestion(&self, unknown: &UnknownName) -> Option<Fix> {
        let meant = unknown.meant.as_deref()?;
        let label = format!("Change to {meant}");
        if unknown.of == NameKind::Element {
            return self.on_chart(label, self.lead_to(meant)?);
        }
        let edit = self.texts().iter().find_map(|text| {
            let (span, spelling) = text.spelling_of(&unknown.name)?;
            let with = match meant.strip_suffix("()") {
                Some(callable) => format!("{}()", quote_name(callable)),
                _ => spelling.spell(meant),
            };
            Some(text.replacing(span, with))
        })?;
        Some(Fix { label, edit })
    }

    /// A node that is only an `After` was meant to pause.
    pub(super) fn wait_in_a_node(&self) -> Option<Fix> {
        let (Role::Node | Role::Step, text) = chart_text(self.chart()?.1, &self.problem.place)?
        else {
            return None;
        };
        let name = parse(text).ok()?.as_call()?.name.clone();
        let edit =
            Edit::ReplaceText { place: self.problem.place.within(name.span), with: "Wait".into() };
        (name.text == "After").then(|| Fix { label: "Change to Wait".into(), edit })
    }

    /// The edit that gives the problem's mark, or the end of its connector, another element.
    fn lead_to(&self, id: &str) -> Option<ChartEdit> {
        let (place, (_, variant)) = (&self.problem.place, self.chart()?);
        let connector = || variant.connectors.get(place.index_in("connectors")?).cloned();
        let mark = |mark| ChartEdit::Mark(mark, Some(id.into()));
        Some(match place.pointer.last()? {
            Key::Field("from") => {
                ChartEdit::SetConnector(Connector { from: id.into(), ..connector()? })
            }
            Key::Field("to") => {
                ChartEdit::SetConnector(Connector { to: id.into(), ..connector()? })
            }
            Key::Field("initial") => mark(Mark::Initial),
            Key::Field("catch") => mark(Mark::Catch),
            Key::Field("always") => mark(Mark::Always),
            _ => return None,
        })
    }

    pub(super) fn rewrite(&self, written: &str, meant: &str) -> Option<Fix> {
        let is_it =
            |text: &str| text == written || parse(text).is_ok_and(|it| it.to_string() == written);
        let text = self.texts().into_iter().find(|text| text.written().is_some_and(is_it))?;
        let label =
            if meant.is_empty() { "Delete it".into() } else { format!("Change to {meant}") };
        Some(Fix { label, edit: text.replacing(text.span(), meant.to_owned()) })
    }

    /// Mends a condition that has `=` for `==`.
    pub(super) fn compare_and_not_bind(&self) -> Option<Fix> {
        let text = self.texts().into_iter().find(|text| text.written() == Some("="))?;
        let is_a_condition = match &text.purpose {
            Purpose::Chart => chart_text(self.chart()?.1, &text.place)?.0 == Role::Condition,
            purpose => matches!(purpose, Purpose::Value(type_name) if type_name == "bool"),
        };
        let edit = text.replacing(text.span(), "==".into());
        is_a_condition.then(|| Fix { label: "Change to ==".into(), edit })
    }

    /// Mends a step that has `==` for `=`.
    pub(super) fn bind_and_not_compare(&self) -> Option<Fix> {
        let scope = self.scope();
        let operator = |text: &str| {
            parse_statements(text).ok()?.iter().find_map(|statement| {
                let Statement::Expr(step) = statement else { return None };
                let ExprKind::Binary(Binary::Equal, left, _) = &step.kind else { return None };
                left.as_name().filter(|name| scope.is_variable(name))?;
                let next =
                    tokens(text).into_iter().find(|token| token.span.start >= left.span.end)?;
                (punctuation(Some(&next)) == "==").then_some(next.span)
            })
        };
        let mut element = self.element()?;
        let (index, span) =
            element.texts().enumerate().find_map(|(index, text)| Some((index, operator(text)?)))?;
        element.text_mut(index)?.1.replace_range(span, "=");
        self.on_chart("Change to =", ChartEdit::SetElement(element))
    }

    pub(super) fn wait_for_the_end(&self) -> Option<Fix> {
        let mut element = self.element()?;
        let (_, test) = element.text_mut(element.bindings.len())?;
        if let ExprKind::Binary(Binary::Or, ..) | ExprKind::Choice(_) = parse(test).ok()?.kind {
            // A comment may follow the last token.
            test.insert(tokens(test).last()?.span.end, ')');
            test.insert(0, '(');
        }
        test.insert_str(0, "IsDone() && ");
        self.on_chart("Wait until that is done", ChartEdit::SetElement(element))
    }

    fn element(&self) -> Option<Element> {
        self.chart()?.1.elements.get(self.problem.place.index_in("elements")?).cloned()
    }
}
