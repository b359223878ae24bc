//! The types of lists' items, the functions that go through a list, and the `it` within them.
//!
//! The run knows no item types. An item is checked where it is written out, and converted where it is read.

use std::fmt::Display;
use std::ops::Range;

use sandtable_model::expression::{self as syntax, Binary, Call, ExprKind};
use sandtable_runtime::code::{Expr, Op, Over, Pure, Type};

use super::{Mistake, Scope, can_convert};
use crate::symbols::Target;

/// The name of the item that a function has come to.
pub const ITEM: &str = "it";

impl Scope<'_> {
    /// Puts `it` in sight as an item of a list, for a part of a text that is checked or completed on its own.
    pub fn know_item(&mut self, list: Option<&syntax::Expr>) {
        self.item = Some(list.and_then(|list| self.item_type_of(list)).unwrap_or(Type::Any));
    }

    pub(crate) fn wanting_items(self, wanted_items: Option<Type>) -> Self {
        Self { wanted_items, ..self }
    }

    /// Checks something with `it` as an item of a list, if there is one.
    pub(super) fn with_item_of<T>(
        &mut self,
        list: Option<&syntax::Expr>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.item;
        if list.is_some() {
            self.know_item(list);
        }
        let checked = check(self);
        self.item = outer;
        checked
    }

    pub(super) fn item_type_of_variable(&self, name: &str) -> Option<Type> {
        let is_local = self.locals.find(name).is_some();
        if is_local { &self.item_types } else { &self.symbols.item_types }.get(name).copied()
    }

    /// The type of a list's items, if a declaration gives it.
    pub(super) fn item_type_of(&self, list: &syntax::Expr) -> Option<Type> {
        let shared = |a, b| self.item_type_of(a).filter(|ty| self.item_type_of(b) == Some(*ty));
        match &list.kind {
            ExprKind::Name(name) if self.item.is_some() && name == ITEM => None,
            ExprKind::Name(name) => self.item_type_of_variable(name),
            ExprKind::Member(of, part) => {
                let mut parameters = self.event_before_a_dot(of)?.parameters.iter();
                parameters.find(|parameter| parameter.name == part.text)?.item_type
            }
            ExprKind::Binary(Binary::Add, left, right) => shared(&**left, &**right),
            _ if let Some([then, otherwise]) = self.branches(list) => shared(then, otherwise),
            ExprKind::Call(call) => match self.called_by(list)? {
                keeps
                    if matches!(
                        keeps.target,
                        Target::Over(Over::Where) | Target::Pure(Pure::Append | Pure::Remove)
                    ) =>
                {
                    self.item_type_of(call.arguments.first()?)
                }
                callable => callable.item_type,
            },
            _ => None,
        }
    }

    /// The type of an expression that takes an item from a list, if the list's items have one.
    pub(super) fn type_as_an_item(&self, source: &syntax::Expr) -> Option<Type> {
        match &source.kind {
            ExprKind::Name(name) if name == ITEM => self.item,
            ExprKind::Index(list, _) => self.item_type_of(list),
            ExprKind::Call(call) => {
                let (list, callable) = (call.arguments.first()?, self.called_by(source)?);
                let takes_one =
                    callable.gives_an_item() || callable.target == Target::Pure(Pure::Item);
                takes_one.then(|| self.item_type_of(list))?
            }
            _ => None,
        }
    }

    /// As [`Self::expect`], for a place that may say what its items must be.
    pub(super) fn expect_with_items(
        &mut self,
        source: &syntax::Expr,
        (ty, item_type): (Type, Option<Type>),
        purpose: impl Display,
    ) -> Expr {
        if let (ExprKind::List(items), Some(wanted)) = (&source.kind, item_type) {
            let each = |item| self.expect(item, wanted, format_args!("an item of {purpose}"));
            let items = items.iter().map(each).collect();
            let span = source.span.start as u32..source.span.end as u32;
            return Expr { span, ..self.folded(Op::List(items), Type::List) };
        }
        let list = self.expect(source, ty, &purpose);
        let misfit = self.check_items(self.item_type_of(source), item_type, &source.span, &purpose);
        misfit.map_or(list, |broken| Expr { ty, ..broken })
    }

    /// Gives what is broken, if items of one type cannot go where those of another are wanted.
    pub(super) fn check_items(
        &mut self,
        found: Option<Type>,
        wanted: Option<Type>,
        span: &Range<usize>,
        purpose: &dyn Display,
    ) -> Option<Expr> {
        let (found, wanted) = found.zip(wanted).filter(|(from, to)| !can_convert(*from, *to))?;
        let (found, wanted) = (self.type_name(found), self.type_name(wanted));
        let cause = format!("{purpose} needs items of type {wanted}, and not {found}");
        Some(self.mistake(
            "wrong-type",
            span.clone(),
            cause,
            format!("Give only values of type {wanted}."),
        ))
    }

    pub(super) fn item(&mut self, span: &Range<usize>) -> Expr {
        if self.lookup(ITEM).is_some() {
            let cause = "here `it` is the list's item, which hides the variable of the same name";
            let warning = Mistake::new("hidden-name", span.clone(), cause, "Rename the variable.");
            self.warnings.push(warning);
        }
        Expr::new(Op::Item, Type::Any)
    }

    /// A function that fails on an empty list is also given the list's text, for its error.
    pub(super) fn over(
        &mut self,
        function: Over,
        mut values: Vec<Expr>,
        ty: Type,
        call: &Call,
    ) -> Expr {
        if function.needs_an_item() {
            let list = &call.arguments[0];
            if matches!(&list.kind, ExprKind::List(items) if items.is_empty()) {
                let cause = "this list is always empty, so it has no item to give";
                self.warnings.push(Mistake::new(
                    "out-of-range",
                    list.span.clone(),
                    cause,
                    "Choose a list.",
                ));
            }
            values.push(Expr::constant(list.to_string().into(), Type::Text));
        }
        Expr::new(Op::Over(function, values), ty)
    }
}
